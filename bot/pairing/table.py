"""The lines of an event's table, and the ways to rank them that several formats share."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from datetime import date
from typing import Literal, NamedTuple

from bot.pairing import fide
from bot.pairing.boards import Board, Points, TieBreak
from bot.pairing.fide import Figure

# The rules that an event is ranked by. "played first" puts last whoever has not turned up.
# "results only" is for the events of version 0.2, which had no such rule and added up scores as they were entered.
Ranking = Literal["played first", "results only"]


class Scoring(NamedTuple):
    points: Points
    tiebreaks: tuple[TieBreak, ...]
    started: date  # It chooses the edition of FIDE's tie-break rules.
    ranking: Ranking = "played first"
    has_ended: bool = False


class Line(NamedTuple):
    entrant: int
    rank: int
    points: float
    figures: Sequence[Figure] = ()  # One for each of the event's tie-breaks.
    is_placed: bool = True  # False for whoever has not turned up, and so takes no medal and no promotion.
    parts: Sequence[float] = ()  # One for each of the format's `parts`.


class Part(NamedTuple):
    """A column that a format adds to its table."""

    key: str  # Its heading in CSV and xlsx.
    heading: str
    is_in_chat: bool = True  # Otherwise only pictures and files have it, since a line on a phone would wrap.


def _score_differences(entrants: Collection[int], boards: Sequence[Board]) -> dict[int, Figure]:
    margins: dict[int, dict[int, float]] = {entrant: defaultdict(float) for entrant in entrants}
    for board in boards:
        if board.black is not None and board.margin:
            margins[board.white][board.round] += board.margin
            margins[board.black][board.round] -= board.margin
    return {entrant: Figure(round(sum(by_round.values()), 6), dict(by_round)) for entrant, by_round in margins.items()}


def rank_by_points(
    totals: Mapping[int, float], boards: Sequence[Board], scoring: Scoring, *, all_play_all: bool
) -> list[Line]:
    """Ranks each entrant by their total, and then by the event's tie-breaks. The lines keep the order of `totals`."""
    finished = [board for board in boards if board.ending]
    if not (scoring.tiebreaks and finished):
        order, zeros = sorted(totals.values(), reverse=True), [Figure(0.0)] * len(scoring.tiebreaks)
        return [Line(entrant, order.index(total) + 1, total, zeros) for entrant, total in totals.items()]
    differences = _score_differences(totals, finished)
    lots = {entrant: figure.value for entrant, figure in differences.items()}
    found = fide.ranked(list(totals), finished, scoring.points, scoring.tiebreaks, lots, scoring.started, all_play_all)
    lines = []
    for entrant, total in totals.items():
        rank, figures = found[entrant]
        if "score_difference" in scoring.tiebreaks:
            figures[scoring.tiebreaks.index("score_difference")] = differences[entrant]
        lines.append(Line(entrant, rank, total, figures))
    return lines


def best_first(lines: Sequence[Line], placed: Collection[int], ranking: Ranking) -> list[Line]:
    """Sorts lines that come in the order of their seeds. Those who are level keep that order.

    Whoever is not among the `placed` shares the last rank, whatever points they were given.
    """
    by_rank = sorted(lines, key=lambda line: line.rank)
    if ranking == "results only":
        return by_rank
    ranks = [line.rank for line in by_rank if line.entrant in placed]
    ranked = [line._replace(rank=ranks.index(line.rank) + 1) for line in by_rank if line.entrant in placed]
    return ranked + [
        line._replace(rank=len(ranks) + 1, is_placed=False) for line in lines if line.entrant not in placed
    ]
