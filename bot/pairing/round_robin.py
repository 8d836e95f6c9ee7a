"""A round robin: all play all, by Berger's tables. Where the entrants are in boxes, each box plays its own."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations, count
from statistics import fmean
from typing import ClassVar

from bot.errors import Refusal
from bot.language import Phrase, tr
from bot.pairing.boards import MOST_IN_A_BOX, Board, TieBreak, duel
from bot.pairing.format import Option, WholeDraw
from bot.pairing.snapshot import Changes, NextRound, Snapshot, by_box


def cycle_length(entrants: int) -> int:
    return entrants if entrants % 2 else entrants - 1


def _cycles(rounds: int | None, entrants: int) -> int:
    """Returns the number of whole cycles that is nearest to `rounds`, and at least one."""
    return max(1, round((rounds or 0) / cycle_length(entrants)))


def berger(entrants: Sequence[int], rounds: int) -> list[Board]:
    """Returns so many rounds. Each further cycle reverses the colours, and in an odd field one rests each round."""
    circle, boards = cycle_length(len(entrants)), []
    for number in range(rounds):
        cycle, turn = divmod(number, circle)
        first = turn * (circle + 1) // 2 % circle
        pairs = [(circle, first) if turn % 2 else (first, circle)]
        pairs += [((first + step) % circle, (first - step) % circle) for step in range(1, (circle + 1) // 2)]
        for white, black in (pair[::-1] if cycle % 2 else pair for pair in pairs):
            if max(white, black) < len(entrants):
                boards.append(duel(number + 1, entrants[white], entrants[black]))
    return boards


def missing_games(entrants: Sequence[int], boards: Sequence[Board], cycles: int) -> list[Board]:
    """Returns the games that are needed for all to meet all, each in the first round in which both are free."""
    busy = {(board.round, entrant) for board in boards for entrant in board.entrants}
    met = Counter(frozenset(board.entrants) for board in boards)
    whites = Counter(board.white for board in boards if board.black is not None)
    drawn = {(board.white, board.black) for board in boards}
    added = []
    for cycle in range(cycles):
        for pair in combinations(entrants, 2):
            if met[frozenset(pair)] <= cycle:
                white, black = sorted(pair, key=lambda entrant: whites[entrant])
                if (white, black) in drawn:
                    white, black = black, white
                free = next(n for n in count(1) if (n, white) not in busy and (n, black) not in busy)
                added.append(duel(free, white, black))
                busy |= {(free, white), (free, black)}
                drawn.add((white, black))
                whites[white] += 1
    return added


def nearest_box(ratings: Mapping[int, float], boxes: Mapping[int, Sequence[int]], entrant: int) -> int:
    """Returns the box whose mean rating is nearest to the entrant's, and the smallest if several are as near."""
    gaps = {box: round(abs(fmean(ratings[e] for e in own) - ratings[entrant])) for box, own in boxes.items()}
    return min(boxes, key=lambda box: (gaps[box], len(boxes[box])))


class RoundRobin(WholeDraw):
    key = "round-robin"
    title = Phrase("Round robin")
    summary = Phrase("Everyone plays everyone, in any order")
    trf_type: ClassVar[str | None] = "Individual: Round-Robin"
    options: ClassVar[tuple[Option, ...]] = ("rounds",)
    default_tiebreaks: ClassVar[tuple[TieBreak, ...]] = ("direct", "score_difference", "sonneborn_berger", "wins")
    most_entrants = MOST_IN_A_BOX
    layout = "crosstable"
    is_all_play_all = True

    def pair(self, event: Snapshot, wanted: NextRound) -> list[Board]:
        """One box plays exactly the rounds that were asked for. Several all play the same number of whole cycles."""
        boxes = list(by_box(event.entrants.values()).values())
        if event.rounds and len(boxes) == 1:
            return berger(boxes[0], event.rounds)
        cycles = _cycles(event.rounds, max(map(len, boxes)))
        return [board for entrants in boxes for board in berger(entrants, cycles * cycle_length(len(entrants)))]

    def box_for(
        self, event: Snapshot, boxes: Mapping[int, Sequence[int]], late: int, ratings: Mapping[int, float]
    ) -> int:
        """Returns which of the `boxes` a `late` entrant joins."""
        return nearest_box(ratings, boxes, late)

    def add_late(self, event: Snapshot, late: Sequence[int], ratings: Mapping[int, float]) -> Changes:
        """Puts each in a box, and adds their games against whoever is still there."""
        boxes = by_box([entrant for entrant in event.entrants.values() if entrant.id not in late])
        placed = []
        for entrant in late:
            box = self.box_for(event, boxes, entrant, ratings)
            boxes[box].append(entrant)
            if len(boxes[box]) > MOST_IN_A_BOX:
                raise Refusal(
                    tr("A group holds at most {most} entrants, and theirs is full.", most=MOST_IN_A_BOX)
                    if self.has_groups
                    else tr("A box holds at most {most} entrants, and theirs is full.", most=MOST_IN_A_BOX)
                )
            placed.append(event.entrants[entrant]._replace(box=box))
        cycles = max(Counter(frozenset(board.entrants) for board in event.boards).values(), default=1)
        added = []
        for box in sorted({entrant.box for entrant in placed}):
            here = [entrant for entrant in boxes[box] if event.entrants[entrant].is_present]
            games = missing_games(here, event.boards, cycles)
            added += [game for game in games if not set(late).isdisjoint(game.entrants)]
        return Changes(entrants=placed, added=added)

    def pair_by_hand(self, event: Snapshot, white: int, black: int) -> Changes:
        """Sets the colours of the next game that the two have open, or else reopens one that they forfeited."""
        theirs = [board for board in event.boards if set(board.entrants) == {white, black} and not board.is_reported]
        if not theirs:
            raise Refusal(tr("Here everyone in a group meets everyone, and these two have no game left to play."))
        board = next((board for board in theirs if board.is_unplayed), theirs[0])
        return Changes(reopened=[board._replace(sides=((white,), (black,)))])

    def missing_games(self, event: Snapshot) -> list[Board]:
        return missing_games(event.present, [*event.boards, *event.planned], _cycles(event.rounds, len(event.entrants)))

    def turned_up(self, boards: Iterable[Board]) -> set[int]:
        """A leaver forfeits to everyone, so such a win does not show that the winner was there."""
        return super().turned_up(board for board in boards if not board.is_by_leaving)
