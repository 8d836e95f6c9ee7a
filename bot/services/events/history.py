"""What an event's entrants bring from its ladder: their ratings, and what they have played there before."""

from collections import Counter
from collections.abc import Iterable
from itertools import chain, combinations, groupby, islice, product
from statistics import fmean

from bot.durations import DAY
from bot.pairing.snapshot import History
from bot.services.core.context import Context
from bot.services.events.state import State
from bot.storage import matches, pairings, players, standings, trails
from bot.storage.pairings import PastBoard

MET_LATELY_DAYS = 14


def strengths(ctx: Context, state: State, before: tuple[int, int] | None = None) -> dict[int, float]:
    """Returns each entrant's mean rating: today's, or from just `before` the match with that key."""
    start = ctx.system(state.ladder).start

    def rating(player: int) -> float:
        if before:
            standing = trails.before(ctx.db, state.ladder.id, player, before)
            return standing.rating if standing else start
        found = standings.rating(ctx.db, state.ladder.id, player)
        return start if found is None else found

    return {entrant: fmean(map(rating, state.ids(entrant))) for entrant in state.entrants}


def _past_boards(ctx: Context, state: State) -> list[PastBoard]:
    """Returns the boards of the ladder's events of this format, with each player as they count now, after merges."""
    alias = players.aliases(ctx.db, ctx.server.id)
    return [
        board._replace(sides=[[alias.get(player, player) for player in side] for side in board.sides])
        for board in pairings.history(ctx.db, ctx.server.id, state.ladder.id, state.event.format)
    ]


def _meetings(state: State, boards: Iterable[PastBoard]) -> set[frozenset[int]]:
    """Returns each two of today's entrants whose players were opponents on those boards."""
    opponents = (both for board in boards for sides in combinations(board.sides, 2) for both in product(*sides))
    return {frozenset(state.entrant_of(player) or 0 for player in both) for both in opponents}


def history(ctx: Context, state: State) -> History:
    if not state.format.remembers:
        return History()
    past, whites, byes = _past_boards(ctx, state), Counter[int](), Counter[int]()
    for board in past:
        first, *others = board.sides
        (whites if others else byes).update(first)
        whites.subtract(chain(*others))
    by_event = groupby((board for board in past if board.event_id != state.event.id), lambda board: board.event_id)
    of_those_events = {board.match_id for board in past}
    recent = matches.counted_between(ctx.db, state.ladder.id, ctx.now - MET_LATELY_DAYS * DAY, ctx.now)
    return History(
        whites={entrant: sum(whites[player] for player in state.ids(entrant)) for entrant in state.entrants},
        byes={entrant: max(byes[player] for player in state.ids(entrant)) for entrant in state.entrants},
        met_in_events=[_meetings(state, boards) for _, boards in islice(by_event, state.format.remembers)],
        met_lately=Counter(
            frozenset(state.entrant_of(player) or 0 for player in match.lineup.players)
            for match in recent
            if match.id not in of_those_events
        ),
    )
