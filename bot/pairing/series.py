"""A series' table: points for the final ranks in several events."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from fractions import Fraction
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

MOST_EVENTS = 200
USUAL_POINTS = (10.0, 8.0, 6.0, 5.0, 4.0, 3.0, 2.0, 1.0)

# An event's placed entrants, each with their box and their rank in it, and their players.
Finish = Sequence[tuple[tuple[int, int], Sequence[int]]]


class Result(NamedTuple):
    """One player's result in one event."""

    event: int  # Its index among the events that were given.
    place: int
    sharing: int  # How many entrants finished in that place.
    points: Fraction | int  # Exact, so that level totals are level.


class SeriesLine(NamedTuple):
    player: int
    rank: int
    points: float
    firsts: int
    seconds: int
    counted: list[Result]  # The best first.
    dropped: list[Result]


def _results(event: int, finish: Finish, scale: Sequence[Fraction]) -> dict[int, Result]:
    """Returns each player's best result. A higher box finishes above a lower one, and a shared rank splits points."""
    found: dict[int, Result] = {}
    place = 1
    for _, level in groupby(sorted(finish), itemgetter(0)):
        teams = [team for _, team in level]
        points = sum(scale[place - 1 : place - 1 + len(teams)], Fraction()) / len(teams) if place <= len(scale) else 0
        result = Result(event, place, len(teams), points)
        for team in teams:
            for player in team:
                found.setdefault(player, result)
        place += len(teams)
    return found


def table(finishes: Sequence[Finish], points: Sequence[float], best: int | None) -> list[SeriesLine]:
    """Returns the table, best first. Level totals go by most firsts, then most seconds, and then share a rank."""
    scale, by_player = [Fraction(str(figure)) for figure in points], defaultdict(list)
    for event, finish in enumerate(finishes):
        for player, result in _results(event, finish, scale).items():
            by_player[player].append(result)
    merits = {}
    for player, results in by_player.items():
        results.sort(key=lambda result: (-float(result.points), result.place))
        places = Counter(result.place for result in results)
        merits[player] = sum(result.points for result in results[:best] if result.points), places[1], places[2]
    lines: list[SeriesLine] = []
    for (total, firsts, seconds), level in groupby(
        sorted(merits, key=merits.__getitem__, reverse=True), merits.__getitem__
    ):
        rank = len(lines) + 1
        for player in level:
            counted = by_player[player][:best]
            dropped = by_player[player][len(counted) :]
            lines.append(SeriesLine(player, rank, round(float(total), 6), firsts, seconds, counted, dropped))
    return lines
