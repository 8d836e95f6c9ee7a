"""/lichess. Each command checks what it can, then asks Lichess outside any transaction, and only then saves."""

from discord import Interaction
from discord.app_commands import command
from discord.ext import commands

from bot.cogs.call import Call, on_click
from bot.cogs.options import LadderName, Member, Text, described
from bot.cogs.previews import propose
from bot.cogs.reports import announce
from bot.cogs.settling import answered_privately
from bot.errors import Busy, Refusal, Unavailable
from bot.formats import lichess, online
from bot.formats.lichess import Game
from bot.language import tr
from bot.services.core import proposals
from bot.services.core.context import LadderChoice, Person
from bot.services.lichess import linking, reports, tournaments
from bot.services.lichess.client import Lichess
from bot.services.lichess.tournaments import ImportTournament
from bot.services.matches.views import MatchView
from bot.ui import actions
from bot.ui import lichess as cards
from bot.ui.responding import explained


def _client(call: Call) -> Lichess:
    if call.shared.lichess is None:
        raise Refusal(tr("Whoever hosts the bot has turned Lichess off. Use /report, or /import a PGN file."))
    return call.shared.lichess


def _as_on_lichess(call: Call, typed: str) -> str:
    """Lets a link to the site at LICHESS_URL be read as a link to Lichess."""
    return typed.replace(f"{_client(call).base_url}/", online.on_lichess(""), 1)


async def _enter(call: Call, game: Game, ladder: LadderChoice, opponent: Person | None = None) -> bool:
    """Enters the game and replies. Returns whether that is done, and was no question or preview."""
    first_since = None
    if search := await call.read(reports.search_before, game, ladder):
        with call.one_at_a_time():
            first_since = reports.first_since(game, search, await _client(call).recent_games(call.caller, *search))
    result = await call.write(reports.enter, game, ladder, opponent, first_since)
    if isinstance(result, reports.Answered):
        await answered_privately(call, result.view, in_place=False)
    else:
        await announce(call, result)
    return isinstance(result, reports.Answered | MatchView)


async def _list_games(call: Call, ladder: LadderChoice, opponent: Person | None = None) -> None:
    search = await call.read(reports.search, opponent, ladder)
    with call.one_at_a_time():
        games = await _client(call).recent_games(call.caller, *search)
    await call.send(cards.game_list(await call.write(reports.offer, games, ladder)))


class LichessGames(commands.GroupCog, group_name="lichess", group_description="Let Lichess report your games"):
    @command(description="Prove your Lichess account once, so that your games there can be reported")
    @described(username="Your name on Lichess (leave it out to see your link)", undo="Unlink your account")
    async def link(self, interaction: Interaction, username: Text | None = None, undo: bool = False) -> None:
        call = Call(interaction)
        if undo:
            await call.write(linking.unlink)
            await call.send(cards.unlinked())
            return
        own = await (call.write(linking.begin, _as_on_lichess(call, username)) if username else call.read(linking.own))
        await call.send(cards.links(own, _client(call).base_url))

    @on_click(actions.CheckAccount)
    async def check(self, call: Call, action: actions.CheckAccount) -> None:
        client, own = _client(call), await call.read(linking.own)
        if own.unproven:
            with call.one_at_a_time():
                profile = await client.profile(call.caller, own.unproven.username)
            own = await call.write(linking.prove, profile)
        await call.update(cards.links(own, client.base_url))

    @command(description="Report a game that you played on Lichess against a linked member")
    @described(game="Its link (leave it out to pick from your recent games)", opponent="Only games against this member")
    async def report(
        self,
        interaction: Interaction,
        game: Text | None = None,
        opponent: Member | None = None,
        ladder: LadderName | None = None,
    ) -> None:
        call = Call(interaction)
        if game:
            game_id = lichess.game_id(_as_on_lichess(call, game))
            await call.read(reports.check_before_asking, game_id, ladder)
            with call.one_at_a_time():
                played = await _client(call).game(call.caller, game_id)
            await _enter(call, played, ladder, opponent)
        else:
            await _list_games(call, ladder, opponent)

    @on_click(actions.ListGames)
    async def list_games(self, call: Call, action: actions.ListGames) -> None:
        await _list_games(call, action.ladder_id)

    @on_click(actions.PickGames)
    async def pick(self, call: Call, action: actions.PickGames) -> None:
        held = await call.read(proposals.recall, action.proposal_id, reports.RecentGames)
        picked = [game for index, game in enumerate(held.games) if index in call.chosen]
        await call.responder.acknowledge()
        for game in sorted(picked, key=lambda game: game.ended_at):
            try:
                if not await _enter(call, game, held.ladder):
                    break  # Its answer may decide what is asked about the later games, which stay on the list.
            except (Unavailable, Busy):
                raise  # The rest would fail too.
            except Refusal as refusal:
                await call.send(explained(refusal))
        remaining = await call.read(reports.remaining, action.proposal_id, held)
        await call.update(cards.game_list(remaining, action.picks + 1))

    @command(name="import", description="Organisers: preview the games of an arena or a Swiss, and import them")
    @described(tournament="Its link on Lichess")
    async def import_tournament(
        self, interaction: Interaction, tournament: Text, ladder: LadderName | None = None
    ) -> None:
        call = Call(interaction)
        await call.read(tournaments.check_may_import, ladder)
        kinds, tournament_id = lichess.tournament_id(_as_on_lichess(call, tournament))
        with call.heavy():
            games = await _client(call).tournament_games(call.caller, kinds, tournament_id)
        if not games:
            raise Refusal(tr("That tournament has no games yet. Import it when it has finished."))
        await propose(call, ImportTournament(games=tuple(games), ladder=ladder))
