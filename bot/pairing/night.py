"""A club night: each round is the best pairing overall of whoever is free, by networkx's weighted matching."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import ClassVar, NamedTuple

from bot.language import Phrase
from bot.pairing.boards import Board, bye, duel
from bot.pairing.format import Format, Option
from bot.pairing.matching import cheapest_pairs
from bot.pairing.snapshot import NextRound, Snapshot

MOST_ENTRANTS = 200
LAST_NIGHTS = (4, 2, 1)  # How many recent games a meeting on each of them counts as, the newest night first.
# What a pairing costs. A rating gap costs its square.
_AGAIN_TONIGHT = 10**12
_BYE_WHEN_AHEAD = 5 * 10**11
_EARLIER_BYE = 10**9
_MET_LATELY = 200**2
_SAME_COLOUR_DUE = 50**2
_BYE = -1


class Attender(NamedTuple):
    entrant: int
    strength: float
    whites: int = 0  # Their Whites less their Blacks, over all of the ladder's nights.
    byes: int = 0  # Their byes on those nights.
    is_ahead: bool = False  # They have more than tonight's average, so a bye's free win could decide the night.


def _colour_cost(one: Attender, other: Attender) -> int:
    return _SAME_COLOUR_DUE * min(abs(one.whites), abs(other.whites)) if one.whites * other.whites > 0 else 0


def pair(
    number: int, attenders: Sequence[Attender], tonight: Sequence[Board], lately: Mapping[frozenset[int], int]
) -> list[Board]:
    """Pairs round `number`, the strongest board first. `lately` says how much to avoid each two entrants meeting."""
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
        costs[attender.entrant, _BYE] = (
            again + _BYE_WHEN_AHEAD * attender.is_ahead + _EARLIER_BYE * min(attender.byes, 400)
        )
    by_id = {attender.entrant: attender for attender in attenders}
    order = {attender.entrant: seed for seed, attender in enumerate(attenders)}
    boards = []
    for matched in cheapest_pairs(costs):
        if _BYE in matched:
            boards.append(bye(number, max(matched)))
        else:  # White goes to whoever is owed it, else to the weaker.
            white, black = sorted(matched, key=lambda e: (by_id[e].whites, by_id[e].strength, order[e]))
            boards.append(duel(number, white, black))

    def position(board: Board) -> tuple[bool, float, int]:
        return board.is_bye, -max(by_id[entrant].strength for entrant in board.entrants), order[board.white]

    return sorted(boards, key=position)


class Night(Format):
    key = "night"
    title = Phrase("Club night")
    summary = Phrase("Close ratings meet, and players come and go")
    options = ("rounds", "bye_points")
    option_refusals: ClassVar[Mapping[Option, Phrase]] = {
        "seeding": Phrase("A club night pairs close ratings, so it has no seeding. /event pair makes two meet.")
    }
    most_entrants = MOST_ENTRANTS
    waits_for_results = False
    remembers = len(LAST_NIGHTS)
    copies_leavers = True  # Going home early is no reason to be left out next week.

    def _ahead(self, event: Snapshot, entrants: Sequence[int]) -> set[int]:
        """Returns those with more points than the average of `entrants`. A game that is not confirmed may be a win."""
        points = event.scoring.points
        totals = self.totals(event.entrants, event.boards, points)
        for entrant in (entrant for board in event.boards if not board.ending for entrant in board.entrants):
            totals[entrant] += points.win
        together = sum(totals[entrant] for entrant in entrants)
        return {entrant for entrant in entrants if totals[entrant] * len(entrants) > together + 1e-6}

    def pair(self, event: Snapshot, wanted: NextRound) -> list[Board]:
        history = wanted.history
        lately = Counter(history.met_lately)
        for weight, meetings in zip(LAST_NIGHTS, history.met_in_events, strict=False):
            lately.update(dict.fromkeys(meetings, weight))
        ahead = self._ahead(event, wanted.entrants)
        attenders = [
            Attender(e, wanted.ratings[e], history.whites.get(e, 0), history.byes.get(e, 0), e in ahead)
            for e in wanted.entrants
        ]
        boards = pair(wanted.number, attenders, event.boards, lately)
        if not any(board.is_unplayed for board in event.boards):
            return boards
        # While others play, waiting for the next to finish is better than a bye or a rematch.
        met = {frozenset(board.entrants) for board in event.boards}
        return [board for board in boards if not board.is_bye and frozenset(board.entrants) not in met]
