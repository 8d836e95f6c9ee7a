"""Entrants who leave an event, and the forfeits that come of it."""

from collections.abc import Sequence

from bot.durations import MINUTE
from bot.pairing.boards import Ending
from bot.services.core.context import Context
from bot.services.events.state import State
from bot.storage import deadlines, events, pairings
from bot.storage.events import Event
from bot.storage.pairings import Pairing

TIME_TO_RETURN = 10 * MINUTE  # Before organisers are told of a leaver.


def verdict_for(state: State, pairing: Pairing) -> Ending | None:
    """Returns the forfeit that a pairing is due if someone on it has left, for its first side."""
    has_left = [not all(state.entrants[entrant].is_present for entrant in side) for side in pairing.sides]
    if all(has_left):
        return "double-forfeit"
    if any(has_left):
        return "forfeit-loss" if has_left[0] else "forfeit-win"
    return None


def _unplayed_by_leavers(state: State) -> list[Pairing]:
    left = set(state.left)
    return [pairing for pairing in state.unplayed if not left.isdisjoint(pairing.entrants)] if left else []


def forfeits(state: State) -> list[Pairing]:
    """Returns the unplayed games of those who have left, each with the verdict that an organiser has yet to confirm."""
    if state.format.has_challenges:  # A leaver's challenge is called off instead.
        return []
    return [p._replace(verdict=verdict_for(state, p)) for p in _unplayed_by_leavers(state) if len(p.sides) == 2]


def confirm_forfeits(ctx: Context, state: State, confirmed: Sequence[Pairing]) -> tuple[str, list[str]]:
    """Saves the verdicts of `forfeits`, and returns the section of the preview that names them."""
    for pairing in confirmed:
        pairings.save(ctx.db, pairing._replace(match_id=None, is_by_leaving=True))
    return "Forfeited by leaving", [state.labels(confirmed)] if confirmed else []


def leave_tables(ctx: Context, state: State) -> bool:
    """Takes leavers off unplayed boards of more than two sides, so that the others play on. Returns whether it did.

    Two sides always stay, so that a board with fewer left to play becomes an ordinary forfeit.
    """
    left, tables = set(state.left), [pairing for pairing in _unplayed_by_leavers(state) if len(pairing.sides) > 2]
    for table in tables:
        staying_first = sorted(table.sides, key=lambda side: not left.isdisjoint(side))
        kept = staying_first[: max(2, sum(map(left.isdisjoint, table.sides)))]
        pairings.save(ctx.db, table._replace(sides=tuple(kept), match_id=None))
    return bool(tables)


def tell_organisers(ctx: Context, event: Event, delay: int = 0) -> None:
    deadlines.put_unless_sooner(ctx.db, ctx.server.id, "tell leavers", event.id, ctx.now + delay)


def withdraw(ctx: Context, state: State, entrant: int) -> None:
    """Takes an entrant out. Their results and their place in the table stay, and what was only planned for them goes.

    One who was never in a posted round is deleted, unless the others' places depend on theirs.
    """
    theirs = [pairing for pairing in state.pairings if entrant in pairing.entrants]
    planned = [pairing for pairing in theirs if pairing.round > state.event.posted and not pairing.game]
    is_listed = state.format.lists_leavers and state.entrants[entrant].first_round <= state.event.posted
    if len(planned) == len(theirs) and not (is_listed or (state.event.posted and state.format.follows_results)):
        events.remove_entrant(ctx.db, state.event.id, entrant)
        return
    pairings.remove(ctx.db, planned)
    events.save_entrants(
        ctx.db, [state.entrants[entrant]._replace(is_present=False, checked_in=0, late_for=0, is_away=False)]
    )
    tell_organisers(ctx, state.event, TIME_TO_RETURN)
