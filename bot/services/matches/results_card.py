"""An organiser's card of an event's games, on which one tap enters a result."""

from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from bot.errors import Refusal
from bot.formats.scores import parse_score
from bot.language import Phrase, tr
from bot.ratings.games import RESULTS, Result
from bot.services.core import people
from bot.services.core.context import Context
from bot.services.events.finding import find
from bot.services.events.loading import check_is_running, load_in_play, load_roster
from bot.services.events.state import State
from bot.services.matches import confirming, event_results, table_results
from bot.services.matches.entries import EventBoard
from bot.services.matches.event_results import SetResult
from bot.services.matches.reporting import Entered
from bot.services.matches.table_results import SetPlaces, TableForm
from bot.services.matches.views import MatchRef
from bot.storage import matches, pairings
from bot.storage.pairings import Pairing

GAMES_A_PAGE = 4  # A row of buttons each, and one row to go on.
_ORGANISERS_ONLY = Phrase("Only an organiser can enter an event's results; a player presses My game.")


class ResultsPage(NamedTuple):
    """One page of the card. Decided games keep their rows, so that a second tap cannot land on another game."""

    state: State
    games: list[Pairing]
    previous: Pairing | None  # The first game of the page before.
    following: Pairing | None  # The first game of the next page that has one open, going round to the start.


def _pages(state: State) -> list[list[Pairing]]:
    posted = (pairing for pairing in state.posted if not pairing.is_bye)
    rounds = [list(games) for _, games in groupby(posted, attrgetter("round"))]
    return [games[start : start + GAMES_A_PAGE] for games in rounds for start in range(0, len(games), GAMES_A_PAGE)]


def page(ctx: Context, event_id: int, pairing_id: int = 0) -> ResultsPage:
    """Returns the page that has the pairing, or else the first with a game open."""
    ctx.require_organiser(str(_ORGANISERS_ONLY))
    event, wanted_pairing = find(ctx, event_id), pairings.get(ctx.db, ctx.server.id, pairing_id)
    check_is_running(ctx, event)
    shown = {wanted_pairing.round} if wanted_pairing else {event.posted, *pairings.open_rounds(ctx.db, event_id)}
    state = load_in_play(ctx, event_id, {number + step for number in shown for step in (-1, 0, 1)})
    pages = _pages(state)
    if not pages:
        raise Refusal(tr("{event} has no game to enter. /event next posts a round.", event=state.event.name))
    unfinished = [index for index, games in enumerate(pages) if not all(game.ending for game in games)]
    due = [index for index in unfinished if not all(game.ending or game.is_postponed for game in pages[index])]
    wanted = [index for index, games in enumerate(pages) if any(game.id == pairing_id for game in games)]
    index = [*wanted, *due, *unfinished, len(pages) - 1][0]
    onward = [
        *(i for i in unfinished if i > index),
        *(i for i in unfinished if i < index),
        *range(index + 1, len(pages)),
    ]
    return ResultsPage(
        state, pages[index], pages[index - 1][0] if index else None, pages[onward[0]][0] if onward else None
    )


def board(ctx: Context, pairing_id: int) -> EventBoard:
    """Returns the board that a button or a form of the card is for."""
    ctx.require_organiser(str(_ORGANISERS_ONLY))
    pairing = pairings.get(ctx.db, ctx.server.id, pairing_id)
    if pairing is None or pairing.is_bye:
        raise Refusal(tr("That pairing has been changed or taken back. Press Enter results for those that hold."))
    roster = load_roster(ctx, pairing.event_id)
    check_is_running(ctx, roster.event)
    return EventBoard(roster, pairing)


def enter_places(ctx: Context, pairing_id: int, form: TableForm) -> Entered:
    """Enters what was typed on a table's form. Whoever has no number did not play."""
    table = board(ctx, pairing_id)
    finish, _ = table_results.read_form(table, form)
    return SetPlaces(event=table.pairing.event_id, pairing_id=pairing_id, **finish).enter(ctx)


def enter_score(ctx: Context, pairing_id: int, score: str) -> Entered:
    """Enters a score that has the points of the pairing's first side first."""
    return _set_result(ctx, board(ctx, pairing_id), RESULTS[parse_score(score).outcome], score)


def enter(ctx: Context, pairing_id: int, result: Result) -> Entered:
    """Does what /event result does, for the pairing's first side. A report that says the same is only confirmed."""
    pairing = (tapped := board(ctx, pairing_id)).pairing
    if pairing.game and pairing.ending == result:
        raise Refusal(tr("That is the result already."))
    if pairing.game and pairing.match_id and not pairing.ending and pairing.game.ending == result:
        match = matches.by_id(ctx.db, pairing.match_id)
        which = MatchRef(match.number, match.tag)
        if match.status == "waiting" and confirming.may_confirm(ctx, match, people.me(ctx)):
            return confirming.confirm(ctx, which, match.version)
        return confirming.uphold(ctx, which, match.version)
    return _set_result(ctx, tapped, result)


def _set_result(ctx: Context, game: EventBoard, result: Result, score: str | None = None) -> Entered:
    roster, pairing = game
    if len(pairing.sides) > 2:
        raise Refusal(
            tr("That report has changed or been taken back. Press the table's own button to enter its result.")
        )
    player, opponent = (roster.names(*side)[0] for side in pairing.sides)
    change = SetResult(
        event=pairing.event_id, player=player, opponent=opponent, result=result, score=score, round=pairing.round,
        is_a_tap=True,
    )  # fmt: skip
    return event_results.enter(ctx, change)
