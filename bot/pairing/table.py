"""An event's table, derived from its boards."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date
from typing import Literal, NamedTuple

from bot.pairing import fide
from bot.pairing.boards import ALL_PLAY_ALL, KNOCKOUTS, Board, Format, Points, TieBreak, totals
from bot.pairing.brackets import Bracket
from bot.pairing.fide import Figure

# The rules that an event is ranked by. "played first" puts last whoever has not turned up.
# "results only" is for the events of version 0.2, which had no such rule and added up scores as they were entered.
Ranking = Literal["played first", "results only"]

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
    ranking: Ranking = "played first"
    has_ended: bool = False


class Line(NamedTuple):
    entrant: int
    rank: int
    points: float
    figures: Sequence[Figure] = ()  # One for each of the event's tie-breaks.
    is_placed: bool = True  # False for whoever has not turned up, and so takes no medal and no promotion.


def _score_differences(entrants: Sequence[int], boards: Sequence[Board]) -> dict[int, Figure]:
    margins: dict[int, dict[int, float]] = {entrant: defaultdict(float) for entrant in entrants}
    for board in boards:
        if board.black is not None and board.margin:
            margins[board.white][board.round] += board.margin
            margins[board.black][board.round] -= board.margin
    return {entrant: Figure(round(sum(by_round.values()), 6), dict(by_round)) for entrant, by_round in margins.items()}


def turned_up(boards: Sequence[Board], kind: Format) -> set[int]:
    """Whoever has played, or was there and had no opponent: they won by forfeit, or had the bye of an odd field.

    A bracket's byes go to seeds, and an all-play-all's leaver forfeits to everyone, so neither shows who was there.
    """
    found = set()
    for board in boards:
        for entrant in board.entrants:
            ending, is_owed = board.ending_for(entrant), kind in ALL_PLAY_ALL and board.is_by_leaving
            was_waiting = (ending == "forfeit-win" and not is_owed) or (ending == "bye" and kind not in KNOCKOUTS)
            if ending in ("win", "draw", "loss") or was_waiting:
                found.add(entrant)
    return found


def _by_results(entrants: Sequence[int], boards: Sequence[Board], scoring: Scoring) -> list[Line]:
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


def table(entrants: Sequence[int], boards: Sequence[Board], scoring: Scoring) -> list[Line]:
    """Best first. Those who are level share a rank, and stand in the order of their seeds.

    Those who have not turned up share the last rank, whatever points they were given. Until a knock-out ends,
    those who are still in it stay on top.
    """
    lines = _by_results(entrants, boards, scoring)
    if scoring.ranking == "results only":
        return lines
    placed = turned_up(boards, scoring.format)
    if scoring.format in KNOCKOUTS and not scoring.has_ended:
        placed.update(line.entrant for line in lines if line.rank == 1)
    ranks = [line.rank for line in lines if line.entrant in placed]
    ranked = [line._replace(rank=ranks.index(line.rank) + 1) for line in lines if line.entrant in placed]
    rest = {line.entrant: line._replace(rank=len(ranks) + 1, is_placed=False) for line in lines}
    return ranked + [rest[entrant] for entrant in entrants if entrant not in placed]
