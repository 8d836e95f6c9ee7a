"""Splitting players into even teams."""

import heapq
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from itertools import combinations, filterfalse, islice, product
from math import factorial, prod

Split = tuple[tuple[int, ...], ...]

MOST_PLAYERS = 20
KEPT = 10
_MOST_LISTED = 10_000  # With more ways than this to make three or more teams, not every one is tried.
_SHORTLIST = 60


def sizes_of(players: int, teams: int) -> tuple[int, ...]:
    return tuple(len(range(team, players, teams)) for team in range(teams))


def _every(players: tuple[int, ...], sizes: tuple[int, ...]) -> Iterator[Split]:
    """Yields every split once, by always making the next team that of the first player who is left."""
    for size in sorted(set(sizes)):
        others = list(sizes)
        others.remove(size)
        for partners in combinations(players[1:], size - 1):
            team, rest = (players[0], *partners), tuple(filterfalse(partners.__contains__, players[1:]))
            for split in _every(rest, tuple(others)) if len(others) > 1 else [(rest,)]:
                yield team, *split


def _ways(sizes: tuple[int, ...]) -> int:
    """Counts the splits that `_every` yields."""
    return factorial(sum(sizes)) // prod(map(factorial, [*sizes, *Counter(sizes).values()]))


def _nearest_two(ratings: Mapping[int, float], sizes: tuple[int, ...], share: float) -> Iterator[Split]:
    """Yields every split into two, in order of how near the larger team comes to `share` of all the ratings.

    Twenty players can be split in 92,378 ways, but each half of them has only 1,024 subsets. So this sorts one half's
    subsets by their totals, and finds the best partners for each subset of the other half by bisection.
    """
    players, size = sorted(ratings), max(sizes)
    fixed = tuple(players[: len(set(sizes)) == 1])  # Fixing one player's team keeps out each split's mirror image.
    free, wanted = players[len(fixed) :], share * sum(ratings.values())

    def subsets(half: Sequence[int], count: int) -> list[tuple[float, tuple[int, ...]]]:
        return sorted((sum(map(ratings.__getitem__, some)), some) for some in combinations(half, count))

    # Each entry is a team's distance from `wanted`, and where to find the team that is next furthest on that side.
    queue = []
    for count in range(size - len(fixed) + 1):
        others = subsets(free[1::2], size - len(fixed) - count)
        for total, some in subsets(free[::2], count):
            lacking = wanted - total - sum(map(ratings.__getitem__, fixed))
            middle = bisect_left(others, (lacking,))
            for index, step in ((middle, 1), (middle - 1, -1)):
                if 0 <= index < len(others):
                    queue.append((abs(others[index][0] - lacking), some, step, index, lacking, others))
    heapq.heapify(queue)
    while queue:
        _, some, step, index, lacking, others = heapq.heappop(queue)
        team = {*fixed, *some, *others[index][1]}
        yield tuple(sorted((tuple(sorted(team)), tuple(player for player in players if player not in team))))
        if 0 <= (index := index + step) < len(others):
            heapq.heappush(queue, (abs(others[index][0] - lacking), some, step, index, lacking, others))


def _swaps(split: Split) -> Iterator[Split]:
    for one, other in combinations(range(len(split)), 2):
        rest = [team for index, team in enumerate(split) if index not in (one, other)]
        for swapped in map(set, product(split[one], split[other])):
            changed = (tuple(sorted(swapped.symmetric_difference(split[index]))) for index in (one, other))
            yield tuple(sorted([*rest, *changed]))


def _improved(order: Sequence[int], teams: int, spread: Callable[[Split], float]) -> set[Split]:
    """Picks teams in turn, there and back, and then swaps two players for as long as that helps."""
    turns = [*range(teams), *reversed(range(teams))]
    picked = ([p for n, p in enumerate(order) if turns[n % len(turns)] == team] for team in range(teams))
    best: Split = tuple(sorted(tuple(sorted(team)) for team in picked))
    seen = {best}
    while True:
        near = list(_swaps(best))
        seen.update(near)
        if spread(better := min(near, key=spread)) >= spread(best):
            return seen
        best = better


def fairest(
    ratings: Mapping[int, float], teams: int, forecast: Callable[[Sequence[int], Sequence[int]], float]
) -> list[Split]:
    """Ranks splits by the `forecast` between their two most unequal teams. Ratings only make the shortlist."""

    total = cache(lambda team: sum(map(ratings.__getitem__, team)))

    def spread_of_totals(split: Split) -> float:
        totals = list(map(total, split))
        return float(max(totals) - min(totals))

    def spread_of_means(split: Split) -> float:
        means = [total(team) / len(team) for team in split]
        return float(max(means) - min(means))

    def unfairness(split: Split) -> tuple[float, Split]:
        return round(max(abs(odds(one, other) - 0.5) for one, other in combinations(split, 2)), 9), split

    players, odds = tuple(sorted(ratings)), cache(forecast)
    sizes = sizes_of(len(players), teams)
    # With uneven teams, some systems go by the total and some by the mean. Each comes with the larger of two teams'
    # share of all the ratings when it is level.
    spreads = {spread_of_totals: 1 / 2} | ({spread_of_means: sizes[0] / len(players)} if len(set(sizes)) > 1 else {})
    shortlist: set[Split] = set()
    for spread, share in spreads.items():
        if teams == 2:
            shortlist.update(islice(_nearest_two(ratings, sizes, share), _SHORTLIST))
        elif _ways(sizes) < _MOST_LISTED:
            shortlist.update(heapq.nsmallest(_SHORTLIST, _every(players, sizes), key=spread))
        else:
            improved = _improved(sorted(players, key=ratings.__getitem__), teams, spread)
            shortlist.update(heapq.nsmallest(_SHORTLIST, sorted(improved), key=spread))
    return sorted(shortlist, key=unfairness)[:KEPT]
