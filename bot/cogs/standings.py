"""Looking at the ladder: tables, matches, profiles and histories."""

from collections.abc import Sequence
from dataclasses import replace

from discord import Interaction
from discord.app_commands import Range, command
from discord.ext import commands

from bot.cogs.call import Call, on_click
from bot.cogs.options import LadderName, MatchNumber, Name, SeasonName, TagName, TitleName, described
from bot.errors import Refusal
from bot.services.core.context import LadderChoice, Who
from bot.services.core.tags import TagChoice
from bot.services.core.titles import TitleChoice
from bot.services.lichess import reports as lichess_reports
from bot.services.matches import views
from bot.services.viewing import leaderboards, profiles
from bot.ui import actions, tables
from bot.ui import profiles as profile_cards
from bot.ui.cards import Reply, Row
from bot.ui.lichess import games_button
from bot.ui.matches.message import full_working
from bot.ui.responding import explained

_PLAYER = "A name or an @mention (default: you)"
_GAME = "Ratings from the matches of this game alone"


async def send_profile(
    call: Call,
    player: Who | None,
    ladder: LadderChoice,
    game: str | None = None,
    *,
    private: bool,
    rows: Sequence[Row] = (),
) -> None:
    with call.heavy():
        view = await call.read_slowly(profiles.profile, player, ladder, game)
        await call.send(replace(profile_cards.profile(view), private=private, rows=rows))


async def _table(
    call: Call, ladder: LadderChoice, season: str | int | None, page: int | None, tag: TagChoice, title: TitleChoice
) -> Reply:
    if not title:
        return tables.leaderboard(await call.read(leaderboards.leaderboard, ladder, season, page, tag))
    with call.one_at_a_time():  # A title's table is a replay, which must not hold up the server's quick reads.
        return tables.leaderboard(await call.read_slowly(leaderboards.leaderboard, ladder, season, page, tag, title))


class Standings(commands.Cog):
    @command(description="The ladder's table")
    @described(season="An ended season, for its final table", page="Which page", game=_GAME)
    async def leaderboard(
        self,
        interaction: Interaction,
        ladder: LadderName | None = None,
        season: SeasonName | None = None,
        page: Range[int, 1] = 1,
        private: bool = False,
        tag: TagName | None = None,
        game: TitleName | None = None,
    ) -> None:
        call = Call(interaction)
        await call.send(replace(await _table(call, ladder, season, page, tag, game), private=private))

    @on_click(actions.TurnLeaderboard)
    async def turn_leaderboard(self, call: Call, action: actions.TurnLeaderboard) -> None:
        table = await _table(call, action.ladder_id, action.season, action.page, action.tag_id, action.title_id)
        await call.update(table)

    @on_click(actions.FindMe)
    async def find_me(self, call: Call, action: actions.FindMe) -> None:
        await call.send(await _table(call, action.ladder_id, action.season, None, action.tag_id, action.title_id))

    @on_click(actions.ShowTitle)
    async def show_title(self, call: Call, action: actions.ShowTitle) -> None:
        await call.send(replace(await _table(call, action.ladder_id, None, 1, None, action.title_id), private=True))

    @command(description="The working of any match as it stands now, and what was corrected")
    @described(id="The match's number, like 12", player="In a large field: whose working to show")
    async def match(self, interaction: Interaction, id: MatchNumber, player: Name | None = None) -> None:
        call = Call(interaction)
        await call.send(full_working(await call.read(views.show, id, player)))

    @command(description="Rating, rank, record, form and a chart")
    @described(player=_PLAYER, game=_GAME)
    async def profile(
        self,
        interaction: Interaction,
        player: Name | None = None,
        ladder: LadderName | None = None,
        private: bool = False,
        game: TitleName | None = None,
    ) -> None:
        await send_profile(Call(interaction), player, ladder, game, private=private)

    @on_click(actions.Me)
    async def me(self, call: Call, action: actions.Me) -> None:
        is_linked = call.shared.settings.has_lichess and await call.read(
            lichess_reports.has_games_to_list, action.ladder_id
        )
        rows = [[games_button(action.ladder_id)]] if is_linked else []
        try:
            await send_profile(call, None, action.ladder_id, private=True, rows=rows)
        except Refusal as refusal:  # A member with no profile yet needs the button for their first game.
            await call.send(replace(explained(refusal), rows=rows))

    @command(description="Head to head: meetings, odds, stakes and both rating lines")
    @described(opponent="A name or an @mention", player=_PLAYER)
    async def versus(
        self,
        interaction: Interaction,
        opponent: Name,
        player: Name | None = None,
        ladder: LadderName | None = None,
        private: bool = False,
    ) -> None:
        call = Call(interaction)
        with call.heavy():
            view = await call.read_slowly(profiles.versus, player, opponent, ladder)
            await call.send(replace(profile_cards.versus(view), private=private))

    @command(description="A player's matches, newest first")
    @described(player=_PLAYER)
    async def history(
        self,
        interaction: Interaction,
        player: Name | None = None,
        ladder: LadderName | None = None,
        private: bool = False,
    ) -> None:
        call = Call(interaction)
        history = await call.read(profiles.history, player, ladder)
        await call.send(replace(profile_cards.history(history), private=private))

    @on_click(actions.TurnHistory)
    async def turn_history(self, call: Call, action: actions.TurnHistory) -> None:
        history = await call.read(profiles.history, action.player_id, action.ladder_id, action.page)
        await call.update(profile_cards.history(history))
