"""Entrants who leave an event, and the forfeits that come of it."""

from collections.abc import Sequence

from bot.durations import MINUTE
from bot.language import tr
from bot.pairing.boards import Ending, Side
from bot.services.core.context import Context
from bot.services.events import late_byes
from bot.services.events.state import State
from bot.storage import deadlines, events, pairings
from bot.storage.events import Event
from bot.storage.pairings import Pairing

TIME_TO_RETURN = 10 * MINUTE  # Before organisers are told of a leaver.


def _has_left(state: State, side: Side) -> bool:
    return not all(state.entrants[entrant].is_present for entrant in side)


def verdict_for(state: State, pairing: Pairing) -> Ending | None:
    """Returns the forfeit that a pairing is due if at most one of its sides is still there, for its first side."""
    stays = [not _has_left(state, side) for side in pairing.sides]
    if not any(stays):
        return "double-forfeit"
    if stays.count(True) == 1 < len(stays):
        return "forfeit-win" if stays[0] else "forfeit-loss"
    return None


def _unplayed_by_leavers(state: State) -> list[Pairing]:
    left = set(state.left)
    return [pairing for pairing in state.unplayed if not left.isdisjoint(pairing.entrants)] if left else []


def forfeits(state: State) -> list[Pairing]:
    """Returns the unplayed games of those who have left, each with the verdict that an organiser has yet to confirm."""
    if state.format.has_challenges:  # A leaver's challenge is called off instead.
        return []
    found = []
    for pairing in _unplayed_by_leavers(state):
        if len(pairing.sides) > 2:  # A verdict is for the first side, and its opposite for all the others.
            pairing = pairing._replace(sides=tuple(sorted(pairing.sides, key=lambda side: _has_left(state, side))))
        if verdict := verdict_for(state, pairing):
            found.append(pairing._replace(verdict=verdict))
    return found


def confirm_forfeits(ctx: Context, state: State, confirmed: Sequence[Pairing]) -> tuple[str, list[str]]:
    """Saves the verdicts of `forfeits`, and returns the section of the preview that names them."""
    for pairing in confirmed:
        pairings.save(ctx.db, pairing._replace(match_id=None, is_by_leaving=True))
    return tr("Forfeited by leaving"), [state.labels(confirmed)] if confirmed else []


def tell_organisers(ctx: Context, event: Event, delay: int = 0) -> None:
    deadlines.put_unless_sooner(ctx.db, ctx.server.id, "tell leavers", event.id, ctx.now + delay)


def withdraw(ctx: Context, state: State, entrant: int, *, stays_listed: bool = False) -> None:
    """Takes an entrant out. Their results and their place in the table stay, and what was only planned for them goes.

    One who was never in a posted round is deleted, unless the others' places depend on theirs, or `stays_listed`.
    """
    theirs = [pairing for pairing in state.pairings if entrant in pairing.entrants]
    theirs += late_byes.keep_if_earned(ctx, state, [entrant])
    planned = [pairing for pairing in theirs if pairing.round > state.event.posted and not pairing.game]
    is_listed = stays_listed or (
        state.format.lists_leavers and state.entrants[entrant].first_round <= state.event.posted
    )
    if len(planned) == len(theirs) and not (is_listed or (state.event.posted and state.format.follows_results)):
        events.remove_entrant(ctx.db, state.event.id, entrant)
        return
    pairings.remove(ctx.db, planned)
    events.save_entrants(
        ctx.db, [state.entrants[entrant]._replace(is_present=False, checked_in=(), late_for=0, is_away=False)]
    )
    tell_organisers(ctx, state.event, TIME_TO_RETURN)
