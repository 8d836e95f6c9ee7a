"""The buttons with which an event's results are entered: a player's My game, and an organiser's Enter results."""

from collections.abc import Awaitable
from operator import attrgetter

from discord.ext import commands

from bot.cogs.call import Call, on_click
from bot.cogs.files import open_sheet
from bot.cogs.reports import announce, table_form
from bot.cogs.settling import make_public
from bot.errors import Refusal, Unavailable
from bot.formats.scores import parse_score
from bot.language import tr
from bot.ratings.games import RESULTS
from bot.services.events import views
from bot.services.imports import typed
from bot.services.matches import event_results, results_card, table_results
from bot.services.matches.reporting import Entered
from bot.services.matches.views import MatchView
from bot.ui import actions
from bot.ui.events import private
from bot.ui.events.results_card import result_form, results_page
from bot.ui.text import escape

_OnTheCard = actions.SetPairing | actions.SayPairingResult


async def _show_page(call: Call, action: _OnTheCard, news: str) -> None:
    await call.update(results_page(await call.read(results_card.page, action.event_id, action.pairing_id), news))


async def _enter_from_the_card(call: Call, action: _OnTheCard, entering: Awaitable[Entered]) -> None:
    """Enters an organiser's result. A refusal mostly means that the card is stale, so it is shown on a fresh card."""
    try:
        entered = await entering
    except Unavailable:
        raise
    except Refusal as refusal:
        await _show_page(call, action, f"⚠️ {escape(str(refusal))}")
        return
    if not isinstance(entered, MatchView):
        await announce(call, entered)
        return
    if entered.match.is_open:
        news = tr("#{number} still waits.", number=entered.match.number)
    else:
        news = "✅ " + tr("#{number} counts.", number=entered.match.number)
    await _show_page(call, action, news)
    await make_public(call, entered)


class EventResults(commands.Cog):
    @on_click(actions.MyGame)
    async def my_game(self, call: Call, action: actions.MyGame) -> None:
        await call.send(private.my_game(await call.read(views.my_games, action.event_id)))

    @on_click(actions.ChooseGame)
    async def choose_game(self, call: Call, action: actions.ChooseGame) -> None:
        await call.update(private.my_game(await call.read(views.my_games, action.event_id), *call.chosen))

    @on_click(actions.ReportPairing)
    async def report(self, call: Call, action: actions.ReportPairing) -> None:
        entered = await call.write(event_results.report, action.pairing_id, action.result)
        await announce(call, entered, in_place=True)

    @on_click(actions.ChooseRound)
    async def choose_round(self, call: Call, action: actions.ChooseRound) -> None:
        await announce(
            call, await call.write(event_results.enter_in_round, action.proposal_id, action.round), in_place=True
        )

    @on_click(actions.AskPairingScore)
    async def ask_score(self, call: Call, action: actions.AskPairingScore) -> None:
        await call.responder.open(private.score_form(action.pairing_id, await call.read(attrgetter("server.style"))))

    @on_click(actions.SayPairingScore)
    async def say_score(self, call: Call, action: actions.SayPairingScore) -> None:
        score = call.answers.text("score")
        result = RESULTS[parse_score(score).outcome]
        await announce(call, await call.write(event_results.report, action.pairing_id, result, score), in_place=True)

    @on_click(actions.AskPlaces)
    async def ask_places(self, call: Call, action: actions.AskPlaces) -> None:
        roster, table = await call.read(table_results.own_table, action.pairing_id)
        await call.responder.open(private.places_form(roster, table, actions.SayPlaces(table.id)))

    @on_click(actions.SayPlaces)
    async def say_places(self, call: Call, action: actions.SayPlaces) -> None:
        entered = await call.write(table_results.report, action.pairing_id, table_form(call))
        await announce(call, entered, in_place=True)

    @on_click(actions.EnterResults)
    async def enter_results(self, call: Call, action: actions.EnterResults) -> None:
        reply = results_page(await call.read(results_card.page, action.event_id, action.pairing_id))
        await (call.update if action.pairing_id else call.send)(reply)

    @on_click(actions.SetPairing)
    async def set_pairing(self, call: Call, action: actions.SetPairing) -> None:
        await _enter_from_the_card(call, action, call.write(results_card.enter, action.pairing_id, action.result))

    @on_click(actions.AskPairingResult)
    async def ask_result(self, call: Call, action: actions.AskPairingResult) -> None:
        await call.responder.open(result_form(await call.read(results_card.board, action.pairing_id)))

    @on_click(actions.SayPairingResult)
    async def say_result(self, call: Call, action: actions.SayPairingResult) -> None:
        if score := call.answers.text("score"):
            entering = call.write(results_card.enter_score, action.pairing_id, score)
        else:
            entering = call.write(results_card.enter_places, action.pairing_id, table_form(call))
        await _enter_from_the_card(call, action, entering)

    @on_click(actions.EventSheet)
    async def event_sheet(self, call: Call, action: actions.EventSheet) -> None:
        await open_sheet(call, await call.read(typed.blank_sheet, None, None, action.event_id))
