"""Brackets, single and double. A bracket's shape follows from its size; who stands in it, from the results."""

from collections.abc import Sequence
from functools import cache
from typing import Literal, NamedTuple

from bot.language import Phrase, tr
from bot.pairing.boards import Board, bye, duel

Part = Literal["winners", "losers", "final", "replay", "third place"]

_FINAL = Phrase("Final", context="stage of a knock-out")
_LAST_STAGES = {0: _FINAL, 1: Phrase("Semi-final"), 2: Phrase("Quarter-final")}  # By the rounds that follow.
_DOUBLE_STAGES = {"losers": Phrase("Losers' side"), "final": _FINAL, "replay": Phrase("Final, replayed")}


class Source(NamedTuple):
    """Where one of a game's entrants comes from: a seed's number, or the node whose winner or loser they are."""

    kind: Literal["seed", "winner", "loser"]
    number: int


class Node(NamedTuple):
    round: int
    side: Part
    sources: tuple[Source, Source]


def size_for(entrants: int) -> int:
    return 1 << max(1, (entrants - 1).bit_length())


def seed_order(size: int) -> list[int]:
    """Returns the seeds from the top of the bracket down, placed so that the best two can meet only in the final."""
    order = [1]
    while len(order) < size:
        order = [seed for top in order for seed in (top, 2 * len(order) + 1 - top)]
    return order


@cache
def shape(size: int, *, double: bool, third_place: bool = False) -> tuple[Node, ...]:
    """Returns a bracket's games. One for third place is the last, so that adding it renumbers no other."""
    nodes: list[Node] = []

    def play(side: Part, sources: Sequence[Source]) -> list[int]:
        first = len(nodes)
        for pair in zip(sources[::2], sources[1::2], strict=True):
            after = max((nodes[source.number].round for source in pair if source.kind != "seed"), default=0)
            nodes.append(Node(after + 1, side, pair))
        return list(range(first, len(nodes)))

    def winners(played: Sequence[int]) -> list[Source]:
        return [Source("winner", node) for node in played]

    stages = [play("winners", [Source("seed", seed) for seed in seed_order(size)])]
    while len(stages[-1]) > 1:
        stages.append(play("winners", winners(stages[-1])))
    if third_place and len(stages) > 1:
        play("third place", [Source("loser", node) for node in stages[-2]])
    if double:
        alive = [Source("loser", node) for node in stages[0]]
        for number, stage in enumerate(stages[1:]):
            alive = winners(play("losers", alive))
            # Those who drop come in from alternate ends, which puts off rematches.
            dropping = [Source("loser", node) for node in (stage if number % 2 else stage[::-1])]
            alive = winners(play("losers", [source for pair in zip(dropping, alive, strict=True) for source in pair]))
        (final,) = play("final", [*winners(stages[-1]), *alive])
        play("replay", [Source("winner", final), Source("loser", final)])
    return tuple(nodes)


class _Decided(NamedTuple):
    winner: int | None  # None where nobody comes through.
    loser: int | None


def _decision(board: Board) -> _Decided | None:
    if board.ending is None:
        return None
    if board.ending == "double-forfeit":
        return _Decided(None, None)
    if board.ending in ("loss", "forfeit-loss"):
        return _Decided(board.black, board.white)
    return _Decided(board.white, board.black)


class Bracket:
    """A bracket, filled in from the posted `boards`. A board with other entrants than are due there is ignored."""

    def __init__(
        self, entrants: Sequence[int], boards: Sequence[Board], *, double: bool, third_place: bool = False
    ) -> None:
        self.entrants, self.nodes = entrants, shape(size_for(len(entrants)), double=double, third_place=third_place)
        self.due: dict[int, Board] = {}  # By node: the boards that the results so far call for.
        self.known: dict[int, list[int | None]] = {}  # By node: who is in it so far.
        self._posted = {board.node: board for board in boards}
        self._decided: dict[int, _Decided] = {}
        for number, node in enumerate(self.nodes):
            self._settle(number, node)

    def _occupant(self, source: Source) -> int | None:
        if source.kind == "seed":
            return self.entrants[source.number - 1] if source.number <= len(self.entrants) else None
        decided = self._decided.get(source.number, _Decided(None, None))
        return decided.winner if source.kind == "winner" else decided.loser

    def _needs_no_replay(self, final: int) -> bool:
        return self._decided[final].winner == self.known[final][0] or None in self.known[final]

    def _settle(self, number: int, node: Node) -> None:
        self.known[number] = [self._occupant(source) for source in node.sources]
        present = [entrant for entrant in self.known[number] if entrant is not None]
        if all(source.kind == "seed" or source.number in self._decided for source in node.sources):
            if node.side == "replay" and self._needs_no_replay(number - 1):
                self._decided[number], self.known[number] = self._decided[number - 1], [None, None]
            elif len(present) == 2:
                self.due[number] = duel(node.round, present[0], present[1], node=number)
            else:
                self._decided[number] = _Decided(next(iter(present), None), None)
                if present and node.round == 1:
                    self.due[number] = bye(1, present[0], node=number)
        posted = self._posted.get(number)
        if posted and posted.black is not None and self.fits(posted) and (decision := _decision(posted)):
            self._decided[number] = decision

    def fits(self, board: Board) -> bool:
        due = self.due.get(-1 if board.node is None else board.node)
        return due is not None and set(due.entrants) == set(board.entrants)

    def has_game(self, number: int) -> bool:
        """Whether a game is played at the node, or may yet be. A final's replay has one only once it is called for."""
        if number in self.due:
            return self.due[number].black is not None
        if number in self._decided or self.nodes[number].side == "replay":
            return False
        return all(map(self._may_fill, self.nodes[number].sources))

    def _may_fill(self, source: Source) -> bool:
        if source.number in self._decided or source.kind == "seed":
            return self._occupant(source) is not None
        if source.kind == "loser":
            return self.has_game(source.number)
        return any(map(self._may_fill, self.nodes[source.number].sources))

    def stage(self, number: int) -> str:
        node, last = self.nodes[number], self.nodes[-1]
        if node.side == "third place":
            return tr("Third place")
        if last.side != "replay":
            return str(_LAST_STAGES.get(last.round - node.round, ""))
        return str(_DOUBLE_STAGES.get(node.side, ""))

    def ranks(self) -> dict[int, int]:
        """Ranks the entrants by how long each lasted. Those who are still in share first place."""
        has_next = {source for node in self.nodes if node.side != "third place" for source in node.sources}
        lasted: dict[int | None, float] = dict.fromkeys(self.entrants, float("inf"))
        for number, decided in self._decided.items():
            if self.nodes[number].side == "third place":  # Both are out already, but its winner has lasted longer.
                lasted[decided.winner] = self.nodes[number].round - 0.5
                continue
            posted = self._posted.get(number)
            playing = [decided.loser, *(posted.entrants if posted else ())]
            for entrant in playing:
                is_out = Source("loser", number) not in has_next or entrant != decided.loser
                if entrant != decided.winner and is_out:
                    lasted[entrant] = self.nodes[number].round
        order = sorted((lasted[entrant] for entrant in self.entrants), reverse=True)
        return {entrant: order.index(lasted[entrant]) + 1 for entrant in self.entrants}
