"""Storing the boards that a format or an organiser has made."""

from collections.abc import Iterable, Sequence

from bot.pairing.boards import Board
from bot.pairing.snapshot import Changes
from bot.services.core.context import Context
from bot.services.events.state import State
from bot.storage import deadlines, events, pairings
from bot.storage.events import Event
from bot.storage.pairings import Pairing


def add(ctx: Context, event: Event, boards: Sequence[Board]) -> list[Pairing]:
    """Stores boards as pairings, each under the lowest board number that its round has free."""
    if not boards:
        return []
    taken = pairings.taken_boards(ctx.db, event.id)
    lowest: dict[int, int] = {}
    numbered = []
    for board in boards:
        number = 0
        if not board.is_bye:
            number = lowest.get(board.round, 1)
            while (board.round, number) in taken:
                number += 1
            lowest[board.round] = number + 1
        new = Pairing(0, event.id, board.round, number, board.sides, board.node, board.ending, paired_at=ctx.now)
        numbered.append(new._replace(is_by_leaving=board.is_by_leaving, is_postponed=board.is_postponed))
    return pairings.add(ctx.db, event, numbered)


def apply(ctx: Context, state: State, changes: Changes) -> list[Pairing]:
    """Stores what a format has asked for, and returns the new pairings."""
    events.save_entrants(ctx.db, changes.entrants)
    for board, pairing in zip(changes.advanced, state.pairings_of(changes.advanced), strict=True):
        pairings.save(ctx.db, pairing._replace(advanced=board.advanced))
    for board, pairing in zip(changes.reopened, state.pairings_of(changes.reopened), strict=True):
        pairings.save(ctx.db, pairing._replace(sides=board.sides, match_id=None, verdict=None))
    pairings.remove(ctx.db, state.pairings_of(changes.removed))
    return add(ctx, state.event, changes.added)


def post_up_to(ctx: Context, event: Event, added: Iterable[Pairing]) -> None:
    """Counts the rounds of games that were added to a whole draw as posted."""
    events.save(ctx.db, event._replace(posted=max([event.posted, *(pairing.round for pairing in added)])))


def tell_players(ctx: Context, added: Iterable[Pairing]) -> None:
    """Has players told of new games on a page that is posted already, since editing a message mentions nobody."""
    for pairing in added:
        if pairing.is_unplayed:
            deadlines.put(ctx.db, ctx.server.id, "tell pairing", pairing.id, ctx.now)
