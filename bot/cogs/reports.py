"""Entering matches, and settling those that wait."""

from dataclasses import replace

from discord import Interaction
from discord.app_commands import command
from discord.ext import commands

from bot.cogs.call import Call, on_click
from bot.cogs.options import LadderName, Member, Name, Places, Text, described
from bot.cogs.previews import conclude
from bot.errors import Refusal
from bot.ratings.games import SCORES, Result
from bot.ratings.shape import places_for
from bot.services.changes import Attempt
from bot.services.context import Who
from bot.services.matches import confirming, reporting, views
from bot.services.matches.reporting import Entry, MaybeRepeat
from bot.services.matches.views import MatchView
from bot.ui import actions, matches
from bot.ui.cards import notice
from bot.upkeep.messages import MATCH

_PARTNERS = {
    "partner": "For doubles: the first player's partner",
    "opponent_partner": "For doubles: the opponent's partner",
}


def _two_sides(
    player: Who, opponent: Who, partner: Who | None, opponent_partner: Who | None
) -> tuple[tuple[Who, ...], ...]:
    if partner and opponent_partner:
        return (player, partner), (opponent, opponent_partner)
    if partner or opponent_partner:
        raise Refusal("Doubles needs both partner and opponent_partner. For uneven sides, use /report-group.")
    return (player,), (opponent,)


async def announce(call: Call, result: MatchView | MaybeRepeat | Attempt) -> None:
    if isinstance(result, Attempt):
        await conclude(call, result)
    elif isinstance(result, MaybeRepeat):
        await call.send(matches.repeat_question(result))
    else:
        await call.post(MATCH, result.match.id, result)


async def _post_if_lost(call: Call, view: MatchView) -> None:
    if not await call.read(views.has_message, view.match):
        await call.post(MATCH, view.match.id, view)


async def _settled(call: Call, view: MatchView, page: int) -> None:
    if page == actions.ON_ITS_MESSAGE:
        await call.show(MATCH, view.match.id, view)
    else:
        await call.update(matches.pending_list(await call.read(confirming.pending, page)))
        await _post_if_lost(call, view)


class Reports(commands.Cog):
    @command(description="Report a match that you played; your opponent confirms it")
    @described(
        opponent="Whom you played", result="Your result", score="Like 3-1 or 11-7 9-11 11-5, yours first", **_PARTNERS
    )
    async def report(
        self,
        interaction: Interaction,
        opponent: Member,
        result: Result,
        score: Text | None = None,
        when: Text | None = None,
        partner: Member | None = None,
        opponent_partner: Member | None = None,
        ladder: LadderName | None = None,
    ) -> None:
        call = Call(interaction)
        sides = _two_sides(call.person, opponent, partner, opponent_partner)
        entry = Entry(sides=sides, places=places_for(SCORES[result]), score=score, when=when, ladder=ladder)
        await announce(call, await call.write(reporting.enter, entry))

    @command(name="report-group", description="Report a team or free-for-all match, in finishing order")
    @described()
    async def report_group(
        self, interaction: Interaction, places: Places, when: Text | None = None, ladder: LadderName | None = None
    ) -> None:
        call = Call(interaction)
        await announce(
            call, await call.write(reporting.enter, Entry(sides=places[0], places=places[1], when=when, ladder=ladder))
        )

    @command(description="Organisers: enter a match that counts at once, for members or guests")
    @described(
        player="A name or an @mention",
        opponent="A name or an @mention",
        result="The first player's result",
        **_PARTNERS,
    )
    async def record(
        self,
        interaction: Interaction,
        player: Name,
        opponent: Name,
        result: Result,
        score: Text | None = None,
        when: Text | None = None,
        partner: Name | None = None,
        opponent_partner: Name | None = None,
        ladder: LadderName | None = None,
    ) -> None:
        call = Call(interaction)
        sides = _two_sides(player, opponent, partner, opponent_partner)
        entry = Entry(
            sides=sides, places=places_for(SCORES[result]), score=score, when=when, ladder=ladder, is_record=True
        )
        await announce(call, await call.write(reporting.enter, entry))

    @command(description="Reports that wait for you; organisers see them all")
    async def pending(self, interaction: Interaction) -> None:
        call = Call(interaction)
        await call.send(matches.pending_list(await call.read(confirming.pending)))

    @on_click(actions.TurnPending)
    async def turn_page(self, call: Call, action: actions.TurnPending) -> None:
        await call.update(matches.pending_list(await call.read(confirming.pending, action.page)))

    @on_click(actions.Confirm)
    async def confirm(self, call: Call, action: actions.Confirm) -> None:
        await _settled(call, await call.write(confirming.confirm, action.match), action.page)

    @on_click(actions.Dispute)
    async def dispute(self, call: Call, action: actions.Dispute) -> None:
        await _settled(call, await call.write(confirming.dispute, action.match), action.page)

    @on_click(actions.Cancel)
    async def cancel(self, call: Call, action: actions.Cancel) -> None:
        await _settled(call, await call.write(confirming.cancel, action.match), action.page)

    @on_click(actions.SameGame)
    async def same_game(self, call: Call, action: actions.SameGame) -> None:
        view = await call.write(reporting.same_game, action.request_id, views.MatchRef(action.number, action.tag))
        await call.update(notice(f"It is one game, #{action.number}, and it is {view.match.status}."))
        await _post_if_lost(call, view)

    @on_click(actions.AnotherGame)
    async def another_game(self, call: Call, action: actions.AnotherGame) -> None:
        result = await call.write(reporting.another_game, action.request_id)
        await call.update(notice("Entered as another game."))
        await announce(call, result)

    @on_click(actions.MyWorking)
    async def my_working(self, call: Call, action: actions.MyWorking) -> None:
        view = await call.read(views.show, action.match, call.person)
        await call.send(replace(matches.match_message(view), private=True))
