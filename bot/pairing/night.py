"""A club night's round: the best pairing overall, by networkx's weighted matching."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

from bot.pairing.boards import Board

MOST_ENTRANTS = 200
LAST_NIGHTS = (4, 2, 1)  # How many recent games a meeting on each of them counts as, the newest night first.
# Costs are whole numbers, so that the matching is exact. A rating gap costs its square.
_AGAIN_TONIGHT = 10**12
_EARLIER_BYE = 10**9
_MET_LATELY = 200**2
_SAME_COLOUR_DUE = 50**2
_BYE = -1


class Attender(NamedTuple):
    entrant: int
    strength: float
    whites: int = 0  # Less Blacks, over all of the ladder's nights.
    byes: int = 0  # Over the same.


def _colour_cost(one: Attender, other: Attender) -> int:
    return _SAME_COLOUR_DUE * min(abs(one.whites), abs(other.whites)) if one.whites * other.whites > 0 else 0


def pair(
    number: int, attenders: Sequence[Attender], tonight: Sequence[Board], lately: Mapping[frozenset[int], int]
) -> list[Board]:
    """Round `number`, the strongest board first. In an odd field, one entrant is left with a bye."""
    import networkx  # Late: it costs a sixth of a second and 20 MB, and many servers never pair a round.

    met = Counter(frozenset(board.entrants) for board in tonight)
    costs = {}
    for one, other in combinations(attenders, 2):
        both = frozenset((one.entrant, other.entrant))
        gap = round(min(abs(one.strength - other.strength), 4000))
        history = _AGAIN_TONIGHT * met[both] + _MET_LATELY * lately.get(both, 0)
        costs[one.entrant, other.entrant] = gap**2 + history + _colour_cost(one, other)
    for attender in attenders if len(attenders) % 2 else ():
        # A second bye tonight weighs more than any rematches that it would spare.
        again = _AGAIN_TONIGHT * MOST_ENTRANTS * met[frozenset([attender.entrant])]
        costs[attender.entrant, _BYE] = again + _EARLIER_BYE * min(attender.byes, 900)
    graph, dearest = networkx.Graph(), max(costs.values(), default=0) + 1
    graph.add_weighted_edges_from((*edge, dearest - cost) for edge, cost in costs.items())
    by_id = {attender.entrant: attender for attender in attenders}
    order = {attender.entrant: seed for seed, attender in enumerate(attenders)}
    boards = []
    for matched in networkx.max_weight_matching(graph, maxcardinality=True):
        if _BYE in matched:
            boards.append(Board(number, max(matched), None, "bye"))
        else:  # White goes to whoever is owed it, else to the weaker.
            white, black = sorted(matched, key=lambda e: (by_id[e].whites, by_id[e].strength, order[e]))
            boards.append(Board(number, white, black))

    def position(board: Board) -> tuple[bool, float, int]:
        return board.black is None, -max(by_id[entrant].strength for entrant in board.entrants), order[board.white]

    return sorted(boards, key=position)
