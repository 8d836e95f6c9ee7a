"""An event's table, derived from its boards."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from bot.pairing import fide
from bot.pairing.boards import ALL_PLAY_ALL, KNOCKOUTS, Board, Format, Points, TieBreak, totals
from bot.pairing.brackets import Bracket
from bot.pairing.fide import Figure

DEFAULT_TIEBREAKS: dict[Format, tuple[TieBreak, ...]] = {
    "swiss": ("buchholz_cut1", "buchholz", "sonneborn_berger", "wins"),
    "round-robin": ("direct", "score_difference", "sonneborn_berger", "wins"),
    "boxes": ("direct", "score_difference", "sonneborn_berger", "wins"),
}


class Scoring(NamedTuple):
    format: Format
    points: Points
    tiebreaks: tuple[TieBreak, ...]
    started: date


class Line(NamedTuple):
    entrant: int
    rank: int
    points: float
    figures: Sequence[Figure] = ()  # One for each of the event's tie-breaks.


def _score_differences(entrants: Sequence[int], boards: Sequence[Board]) -> dict[int, Figure]:
    margins: dict[int, dict[int, float]] = {entrant: defaultdict(float) for entrant in entrants}
    for board in boards:
        if board.black is not None and board.margin:
            margins[board.white][board.round] += board.margin
            margins[board.black][board.round] -= board.margin
    return {entrant: Figure(round(sum(by_round.values()), 6), dict(by_round)) for entrant, by_round in margins.items()}


def table(entrants: Sequence[int], boards: Sequence[Board], scoring: Scoring) -> list[Line]:
    """Best first. Those who are level share a rank, and stand in the order of their seeds."""
    points, finished = totals(entrants, boards, scoring.points), [board for board in boards if board.ending]
    if scoring.format in KNOCKOUTS:
        ranks = Bracket(entrants, boards, double=scoring.format == "double-knockout").ranks()
        won = totals(entrants, [board for board in boards if board.black is not None], scoring.points)
        lines = [Line(entrant, ranks[entrant], won[entrant]) for entrant in entrants]
    elif scoring.tiebreaks and finished:
        differences = _score_differences(entrants, finished)
        lots = {entrant: figure.value for entrant, figure in differences.items()}
        all_play_all = scoring.format in ALL_PLAY_ALL
        found = fide.ranked(entrants, finished, scoring.points, scoring.tiebreaks, lots, scoring.started, all_play_all)
        lines = []
        for entrant in entrants:
            rank, figures = found[entrant]
            if "score_difference" in scoring.tiebreaks:
                figures[scoring.tiebreaks.index("score_difference")] = differences[entrant]
            lines.append(Line(entrant, rank, points[entrant], figures))
    else:
        order, zeros = sorted(points.values(), reverse=True), [Figure(0.0)] * len(scoring.tiebreaks)
        lines = [Line(entrant, order.index(points[entrant]) + 1, points[entrant], zeros) for entrant in entrants]
    return sorted(lines, key=lambda line: line.rank)
