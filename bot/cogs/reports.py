"""Entering matches, and the buttons on a result."""

from dataclasses import replace
from typing import cast

from discord import Attachment, Interaction
from discord.app_commands import command
from discord.ext import commands

from bot.cogs import proofs
from bot.cogs.call import Call, on_click
from bot.cogs.options import (
    GuestName,
    LadderName,
    Member,
    Name,
    Places,
    SideOption,
    Text,
    TitleName,
    described,
    read_finish,
    read_members,
)
from bot.cogs.previews import propose
from bot.cogs.settling import answered_privately
from bot.errors import Refusal
from bot.formats.table_numbers import Meaning
from bot.language import tr
from bot.ratings.games import SCORES, Result
from bot.ratings.shape import places_for
from bot.services.core import proposals
from bot.services.core.changes import Change, NewProof
from bot.services.core.context import LadderChoice, Person, Who
from bot.services.matches import report_form, reporting, second_reports, table_results, views
from bot.services.matches.entries import Entry, Question
from bot.services.matches.reporting import Entered
from bot.ui import actions
from bot.ui.cards import notice
from bot.ui.matches import questions
from bot.ui.matches.message import MOST_WORKINGS, full_working, private_result
from bot.ui.matches.report_form import blank_form, blank_table
from bot.ui.setting_up import numbered_language

_MINE = {
    "result": "Your result",
    "score": "Like 3-1 or 11-7 9-11 11-5, yours first",
    "side": "Your side, if it matters",
}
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
        raise Refusal(tr("Doubles needs both partner and opponent_partner. For uneven sides, use /report-group."))
    return (player,), (opponent,)


async def announce(call: Call, result: Entered, *, in_place: bool = False) -> None:
    """`in_place` replaces the private question whose button was pressed."""
    if isinstance(result, Change):
        await propose(call, result, in_place=in_place)
    elif isinstance(result, Question):
        await (call.update if in_place else call.send)(questions.before_entering(result))
    elif result.is_one_line:
        await (call.update if in_place else call.send)(private_result(result))
        if not result.needs_no_message:
            await proofs.post_report(call, result)
    else:
        if in_place:
            await call.update(notice(tr("Entered as #{number}.", number=result.match.number)))
        await proofs.post_report(call, result)


async def _report(call: Call, entry: Entry, proof: Attachment | None) -> None:
    if address := await proofs.checked(call, proof):
        entry = entry.model_copy(update={"proof": address})
    await announce(call, await call.write(reporting.enter, entry))


def table_form(call: Call) -> table_results.TableForm:
    typed = call.answers.text
    return table_results.TableForm(typed("numbers"), cast(Meaning, typed("meaning")), typed("game").strip())


async def open_report_form(call: Call, ladder: LadderChoice, opponent: Person | None = None) -> None:
    await call.responder.open(blank_form(await call.read(report_form.blank, ladder), opponent))


class Reports(commands.Cog):
    @command(description="Report a match that you played; your opponent confirms it")
    @described(opponent="Whom you played", **_MINE, **_PARTNERS)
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
        side: SideOption | None = None,
        game: TitleName | None = None,
        proof: Attachment | None = None,
    ) -> None:
        call = Call(interaction)
        sides = _two_sides(call.person, opponent, partner, opponent_partner)
        places = places_for(SCORES[result])
        entry = Entry(sides=sides, places=places, score=score, title=game, when=when, ladder=ladder, side=side)
        await _report(call, entry, proof)

    @command(name="report-guest", description="Report a match against someone with no Discord account here")
    @described(guest="Whom you played; an organiser confirms a new name", **_MINE)
    async def report_guest(
        self,
        interaction: Interaction,
        guest: GuestName,
        result: Result,
        score: Text | None = None,
        when: Text | None = None,
        side: SideOption | None = None,
        ladder: LadderName | None = None,
        game: TitleName | None = None,
        proof: Attachment | None = None,
    ) -> None:
        call = Call(interaction)
        sides, places = ((call.person,), (guest,)), places_for(SCORES[result])
        entry = Entry(
            sides=sides,
            places=places,
            score=score,
            title=game,
            when=when,
            ladder=ladder,
            side=side,
            expects_guests=True,
        )
        await _report(call, entry, proof)

    @command(name="report-group", description="Report a team or free-for-all match, in finishing order or by points")
    @described(lowest_wins="With points: the fewest win, as in golf")
    async def report_group(
        self,
        interaction: Interaction,
        places: Places,
        when: Text | None = None,
        ladder: LadderName | None = None,
        lowest_wins: bool = False,
        game: TitleName | None = None,
        proof: Attachment | None = None,
    ) -> None:
        call, finish = Call(interaction), await read_finish(interaction, places, lowest_wins)
        entry = Entry(
            sides=finish.sides,
            places=finish.places,
            points=finish.points,
            points_may_be_places=finish.may_be_places,
            title=game,
            when=when,
            ladder=ladder,
        )
        await _report(call, entry, proof)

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
        side: SideOption | None = None,
        game: TitleName | None = None,
    ) -> None:
        call = Call(interaction)
        sides = _two_sides(player, opponent, partner, opponent_partner)
        entry = Entry(
            sides=sides,
            places=places_for(SCORES[result]),
            score=score,
            title=game,
            when=when,
            ladder=ladder,
            side=side,
            is_record=True,
        )
        await announce(call, await call.write(reporting.enter, entry))

    @on_click(actions.OpenReport)
    async def open_form(self, call: Call, action: actions.OpenReport) -> None:
        await open_report_form(call, action.ladder_id)

    @on_click(actions.SubmitReport)
    async def submit_form(self, call: Call, action: actions.SubmitReport) -> None:
        answers, known = call.answers, [action.opponent_account] if action.opponent_account else []
        filled = report_form.FilledForm(
            await read_members(call.interaction, [*known, *answers.chosen("opponents")]),
            answers.text("guests"),
            await read_members(call.interaction, answers.chosen("partners")),
            cast(Result, answers.text("result")),
            answers.text("score"),
            answers.text("game"),
            numbered_language(action.language),
        )
        await announce(call, await call.write(report_form.enter, action.ladder_id, filled))

    @on_click(actions.AskTable)
    async def ask_table(self, call: Call, action: actions.AskTable) -> None:
        table = await call.read(proposals.recall, action.proposal_id, table_results.FriendlyTable)
        blank = await call.read(report_form.blank, table.ladder)
        await call.responder.open(blank_table(action.proposal_id, table, blank))

    @on_click(actions.SayTable)
    async def say_table(self, call: Call, action: actions.SayTable) -> None:
        entered = await call.write(table_results.report_friendly, action.proposal_id, table_form(call))
        await announce(call, entered, in_place=True)

    @on_click(actions.SayName)
    async def say_name(self, call: Call, action: actions.SayName) -> None:
        result = await call.write(reporting.say_name, action.proposal_id, action.player_id or None)
        await announce(call, result, in_place=True)

    @on_click(actions.SameGame)
    async def same_game(self, call: Call, action: actions.SameGame) -> None:
        which = views.MatchRef(action.number, action.tag)
        address = await call.read(second_reports.proof_of, action.proposal_id)
        proof = NewProof(*which, address) if address else None
        result = await call.write(second_reports.answer_same_game, action.proposal_id, which)
        if isinstance(result, views.MatchView) and result.match.number == which.number:
            await answered_privately(call, result)
            if proof:
                await proofs.post_apart(call, proof)
        else:
            result = result.model_copy(update={"new_proof": proof}) if isinstance(result, Change) else result
            await announce(call, result, in_place=True)

    @on_click(actions.AnotherGame)
    async def another_game(self, call: Call, action: actions.AnotherGame) -> None:
        await announce(call, await call.write(reporting.enter_answered, action.proposal_id), in_place=True)

    @on_click(actions.EarlierGames)
    async def earlier_games(self, call: Call, action: actions.EarlierGames) -> None:
        await announce(call, await call.write(reporting.earlier_games, action.proposal_id), in_place=True)

    @on_click(actions.ReadNumbers)
    async def read_numbers(self, call: Call, action: actions.ReadNumbers) -> None:
        result = await call.write(reporting.read_numbers, action.proposal_id, as_places=action.as_places)
        await announce(call, result, in_place=True)

    @on_click(actions.EventGame)
    async def event_game(self, call: Call, action: actions.EventGame) -> None:
        answers = {"pairing_id": action.pairing_id or None, "is_friendly": not action.pairing_id}
        await announce(call, await call.write(reporting.enter_answered, action.proposal_id, **answers), in_place=True)

    @on_click(actions.SaySide)
    async def say_side(self, call: Call, action: actions.SaySide) -> None:
        result = await call.write(reporting.enter_answered, action.proposal_id, side=action.side, asks_side=False)
        await announce(call, result, in_place=True)

    @on_click(actions.Working)
    async def working(self, call: Call, action: actions.Working) -> None:
        view = await call.read(views.working, action.match, MOST_WORKINGS)
        await call.send(replace(full_working(view), private=True))

    @on_click(actions.Rematch)
    async def rematch(self, call: Call, action: actions.Rematch) -> None:
        await call.send(questions.rematch_question(*await call.read(reporting.rematch_of, action.match)))

    @on_click(actions.ReportRematch)
    async def report_rematch(self, call: Call, action: actions.ReportRematch) -> None:
        result = await call.write(reporting.enter_rematch, action.match, action.result)
        await announce(call, result, in_place=True)
