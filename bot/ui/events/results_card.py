"""The card on which an organiser taps an event's results in."""

from typing import cast

import discord
from discord import ButtonStyle

from bot.language import tr, tr_count
from bot.ratings.games import Result
from bot.services.events.state import State
from bot.services.events.steps import next_step
from bot.services.matches.entries import EventBoard
from bot.services.matches.results_card import ResultsPage
from bot.storage.pairings import Pairing
from bot.ui import actions, results
from bot.ui.cards import MOST_IN_A_ROW, Button, Reply, card, footer_of
from bot.ui.events.private import places_form
from bot.ui.events.steps import onward_buttons, step_line
from bot.ui.events.wording import board_line, legend
from bot.ui.forms import form, score_field
from bot.ui.text import bold
from bot.words import capitalised, side_name

_ON_A_BUTTON = 20


def _style(game: Pairing, result: Result) -> ButtonStyle:
    """Returns green for the result that stands, and blue for one that waits for confirmation."""
    if result == game.ending:
        return ButtonStyle.success
    return ButtonStyle.primary if game.game and result == game.game.ending else ButtonStyle.secondary


def _form_row(state: State, game: Pairing) -> list[Button]:
    """Returns the buttons of a game that no tap can enter: one for its form, and one to confirm a waiting report."""
    board = capitalised(state.style.board_name(game.board))
    label = tr("{board}: places", board=board) if len(game.sides) > 2 else tr("{board}: score", board=board)
    style = ButtonStyle.success if game.ending else ButtonStyle.secondary
    row = [Button(label, actions.AskPairingResult(game.event_id, game.id), style)]
    if game.game and not game.ending:
        confirm = actions.SetPairing(game.event_id, game.id, cast(Result, game.game.ending))
        row.append(Button(tr("Confirm #{number}", number=game.game.number), confirm, ButtonStyle.primary))
    return row


def _row(state: State, game: Pairing) -> list[Button]:
    """Returns a game's result buttons. A game that was drawn has Draw even where the club offers none."""
    if len(game.sides) > 2 or state.format.needs_scores:
        return _form_row(state, game)
    first, second = (side_name(state.names(*side), _ON_A_BUTTON) for side in game.sides)
    labels = results.named_results(first, second, f"{state.style.draw} ({game.board})")
    if first == second:  # Their names differ only where they were cut.
        labels |= {"win": tr("First-named won"), "loss": tr("Second-named won")}
    is_drawn = "draw" in (game.ending, game.game and game.game.ending)
    row = [
        Button(label, actions.SetPairing(game.event_id, game.id, result), _style(game, result))
        for result, label in results.offered(labels, state.offers_draws or is_drawn).items()
    ]
    with_a_score = Button(f"{tr('Score')} ({game.board})", actions.AskPairingResult(game.event_id, game.id))
    return [*row, with_a_score] if state.counts_sets else row


def result_form(game: EventBoard) -> discord.ui.Modal:
    """Returns the form on which an organiser types a table's places, or a game's score."""
    roster, pairing = game
    action = actions.SayPairingResult(pairing.event_id, pairing.id)
    if len(pairing.sides) > 2:
        return places_form(roster, pairing, action)
    field = score_field(
        roster.style,
        tr("{name} first", context="whose points to type first", name=side_name(roster.names(*pairing.sides[0]), 30)),
    )
    return form(roster.game_title(pairing), action, field)


def results_page(view: ResultsPage, news: str = "") -> Reply:
    """`news` says what the button that was just pressed has done. It is one line, so that the buttons stay put."""
    state, event_id = view.state, view.state.event.id
    lines = [
        f"{bold(state.event.name)}, {state.format.round_name(view.games[0].round)}",
        *(board_line(state, g) for g in view.games),
        news
        or (
            tr("Tap each game's result.") if state.format.is_one_against_one else tr("Tap a game to enter its result.")
        ),
    ]
    last_row = []
    if before := view.previous:
        label = tr("Previous") if before.round == view.games[0].round else state.round_title(before.round)
        last_row.append(Button(label, actions.EnterResults(event_id, before.id)))
    if view.following and view.following != view.previous:
        last_row.append(Button(tr("More games"), actions.EnterResults(event_id, view.following.id)))
    if state.unplayed:
        last_row.append(
            Button(
                tr("Type them all") if state.format.has_tables else tr("Scores and forfeits"),
                actions.EventSheet(event_id),
            )
        )
    left, step, onward = len(state.undecided), next_step(state), []
    if not left or (step == "next round" and all(pairing.is_postponed for pairing in state.undecided)):
        lines.append(step_line(state, step))
        onward = onward_buttons(state, step)
    to_go = tr_count("{count} game to go", "{count} games to go", left) if left else None
    footer = footer_of(to_go, legend(state, view.games))
    embed = card(tr("Enter results"), lines, footer=footer)
    return Reply(
        embed, [*(_row(state, game) for game in view.games), (last_row + onward)[:MOST_IN_A_ROW]], private=True
    )
