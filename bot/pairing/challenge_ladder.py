"""A challenge ladder: positions, as squash clubs keep them. A challenger who wins takes the opponent's place.

Each challenge is a board in a round of its own, with the challenger first. Its `node` is its turn in the replay, which
it is given when its result first counts.
"""

from collections import Counter
from collections.abc import Callable, Container, Mapping, Sequence
from dataclasses import replace
from typing import ClassVar, NamedTuple

from bot.language import Phrase, tr, tr_count
from bot.pairing.boards import Board, Ending
from bot.pairing.format import Option, WholeDraw
from bot.pairing.snapshot import Changes, EarlierPlace, Entrant, NextRound, Snapshot, Working
from bot.pairing.table import Line, Part
from bot.words import listed, ordinal

USUAL_REACH = 3
MOST_NAMED = 4  # Of those who drop a place.
_WINS = ("win", "forfeit-win")
_BY_POSITIONS = Phrase("A challenge ladder has positions, and no rounds, points or tiebreaks. Leave those out.")


class _Move(NamedTuple):
    place: int  # The one that the challenger took.
    dropped: list[int]  # Those who were passed, from the top.


def _replay(event: Snapshot, watched: Container[int] = ()) -> tuple[list[int], dict[int, _Move]]:
    """Returns everyone from the top, and the move that each `watched` board made, by its id.

    Latecomers are in the list from the start, at the bottom, where they are in nobody's way. Leavers stay in it too.
    """
    order, moves, present = list(event.entrants), {}, set(event.present)
    for board in sorted((board for board in event.boards if board.ending), key=lambda board: board.node or 0):
        if board.black is None:  # A leaver has come back, and stands above only those who entered later still.
            order.remove(board.white)
            earlier = (n for n, e in enumerate(order, 1) if event.entrants[e].first_round <= board.round)
            order.insert(max(earlier, default=0), board.white)
        elif board.ending in _WINS and (new := order.index(board.black)) < (old := order.index(board.white)):
            if board.id in watched:
                above, passed = ([e for e in part if e in present] for part in (order[:new], order[new:old]))
                moves[board.id] = _Move(len(above) + 1, passed)
            order.insert(new, order.pop(old))
    return order, moves


def _is_newcomer(event: Snapshot, entrant: int) -> bool:
    """Whether they entered after the start, and have yet to use their one challenge of any reach."""
    has_challenged = any(board.white == entrant and board.ending != "double-forfeit" for board in event.boards)
    return event.entrants[entrant].first_round > 1 and not has_challenged


class ChallengeLadder(WholeDraw):
    key = "challenge"
    title = Phrase("Challenge ladder")
    summary = Phrase("Beat someone above you, and take their place")
    options = ("reach",)
    option_refusals: ClassVar[Mapping[Option, Phrase]] = {
        "rounds": _BY_POSITIONS,
        "points": _BY_POSITIONS,
        "tiebreaks": _BY_POSITIONS,
        "check_in": Phrase("A challenge ladder has no rounds to be here for, so it takes no check_in. Leave it out."),
    }
    tiebreaks = ()
    allows_late_join = True
    allows_teams = False
    has_colours = False
    ranks_by_points = False
    caption = Phrase("Place · won / lost")
    layout = "positions"
    parts = (
        Part("wins", Phrase("Won", context="column: games won")),
        Part("losses", Phrase("Lost", context="column: games lost")),
    )
    unplaced_rule = Phrase("Whoever has left has no place.")
    bye_names: ClassVar[Mapping[Ending | None, Phrase]] = {"zero-bye": Phrase("came back, and started last")}
    has_challenges = True
    lists_leavers = True

    def round_name(self, number: int) -> str:
        return tr("challenge {number}", number=number)

    def seed(self, event: Snapshot, ratings: Mapping[int, float]) -> list[Entrant]:
        """Returns the starting positions: any that were carried over keep their order, as an earlier table's do."""
        carried = (entrant.id for entrant in event.entrants.values() if entrant.last_box)
        places = event.earlier_places or {entrant: EarlierPlace(place, 0) for place, entrant in enumerate(carried, 1)}
        return super().seed(replace(event, earlier_places=places), ratings)

    def carry_over(self, earlier: Snapshot, box_size: int) -> list[Entrant] | None:
        if not earlier.posted:
            return list(earlier.entrants.values())
        return [earlier.entrants[entrant]._replace(last_box=1) for entrant in _replay(earlier)[0]]

    def pair(self, event: Snapshot, wanted: NextRound) -> list[Board]:
        """Returns no boards: the start only fixes the positions."""
        return []

    def add_late(self, event: Snapshot, late: Sequence[int], ratings: Mapping[int, float]) -> Changes:
        return Changes()

    def in_reach(self, event: Snapshot, entrant: int) -> list[int]:
        """Returns whom an entrant can challenge. Paused players use up no reach, so nobody is stuck below them."""
        order = _replay(event)[0]
        above = (event.entrants[other] for other in reversed(order[: order.index(entrant)]))
        playing = [other.id for other in above if other.is_present and not other.is_away]
        return playing if _is_newcomer(event, entrant) else playing[: event.reach or USUAL_REACH]

    def outcome(self, event: Snapshot, board: Board, name: Callable[[int], str]) -> str:
        move = _replay(event, [board.id])[1].get(board.id)
        if move is None or not move.dropped:
            return tr("Nobody moves in {event}.", event=event.name)
        dropped = listed(list(map(name, move.dropped)), MOST_NAMED)
        return tr_count(
            "{name} takes {nth} place in {event}. {others} drops one.",
            "{name} takes {nth} place in {event}. {others} drop one.",
            len(move.dropped),
            name=name(board.white),
            nth=ordinal(move.place),
            event=event.name,
            others=dropped,
        )

    def tables(self, event: Snapshot) -> dict[int, list[Line]]:
        won, lost = Counter[int](), Counter[int]()
        for board in event.boards:
            if board.black is not None and board.ending in (*_WINS, "loss", "forfeit-loss"):
                winner, loser = board.entrants if board.ending in _WINS else reversed(board.entrants)
                won[winner] += 1
                lost[loser] += 1
        present = set(event.present)
        order = sorted(_replay(event)[0], key=lambda entrant: entrant not in present)
        lines = [
            Line(
                entrant,
                min(place, len(present) + 1),
                won[entrant],
                (),
                entrant in present,
                (won[entrant], lost[entrant]),
            )
            for place, entrant in enumerate(order, 1)
        ]
        return {0: lines} if lines else {}

    def final_tables(self, event: Snapshot) -> dict[int, list[Line]]:
        return self.tables(event)

    def working(self, event: Snapshot, entrant: int) -> Working:
        moves = _replay(event, {board.id for board in event.boards if entrant in board.entrants})[1]
        seed = event.entrants[entrant]
        challenged = {board.id for board in event.boards if board.white == entrant}
        if seed.first_round == 1:
            start = tr("Started {nth}.", nth=ordinal(seed.seed))
        else:
            start = tr("Joined later, and started last.")
        return Working(
            [start],
            {
                key: tr("took {nth}", nth=ordinal(move.place)) if key in challenged else tr("dropped one")
                for key, move in moves.items()
            },
            tr("A challenger who wins takes that place, and those between drop one."),
        )
