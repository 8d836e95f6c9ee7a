"""Splitting players into even teams."""

import heapq
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import combinations, islice, product

Split = tuple[tuple[int, ...], ...]

MOST_PLAYERS = 20
KEPT = 10
_MOST_LISTED = 100_000  # Two teams of twenty can be made in 92,378 ways.
_SHORTLIST = 60


def sizes_of(players: int, teams: int) -> tuple[int, ...]:
    return tuple(len(range(team, players, teams)) for team in range(teams))


def _every(players: tuple[int, ...], sizes: tuple[int, ...]) -> Iterator[Split]:
    """Yields every split once, by always making the next team that of the first player who is left."""
    if len(sizes) == 1:
        yield (players,)
        return
    for size in sorted(set(sizes)):
        others = list(sizes)
        others.remove(size)
        for partners in combinations(players[1:], size - 1):
            rest = tuple(player for player in players[1:] if player not in partners)
            for split in _every(rest, tuple(others)):
                yield (players[0], *partners), *split


def _swaps(split: Split) -> Iterator[Split]:
    for one, other in combinations(range(len(split)), 2):
        for leaving, joining in product(split[one], split[other]):
            exchanged = {leaving: joining, joining: leaving}
            yield tuple(sorted(tuple(sorted(exchanged.get(player, player) for player in team)) for team in split))


def _improved(order: Sequence[int], teams: int, spread: Callable[[Split], float]) -> set[Split]:
    """Picks teams in turn, there and back, and then swaps two players for as long as that helps."""
    turns = [*range(teams), *reversed(range(teams))]
    best: Split = tuple(tuple(p for n, p in enumerate(order) if turns[n % len(turns)] == team) for team in range(teams))
    seen = {tuple(sorted(tuple(sorted(team)) for team in best))}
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

    def spread_of_totals(split: Split) -> float:
        totals = [sum(map(ratings.__getitem__, team)) for team in split]
        return max(totals) - min(totals)

    def spread_of_means(split: Split) -> float:
        means = [sum(map(ratings.__getitem__, team)) / len(team) for team in split]
        return max(means) - min(means)

    def unfairness(split: Split) -> tuple[float, Split]:
        return round(max(abs(forecast(one, other) - 0.5) for one, other in combinations(split, 2)), 9), split

    players = tuple(sorted(ratings))
    sizes = sizes_of(len(players), teams)
    # With uneven teams, some systems go by the mean and some by the total.
    spreads = [spread_of_means, spread_of_totals] if len(set(sizes)) > 1 else [spread_of_totals]
    most = _MOST_LISTED if teams == 2 else _MOST_LISTED // 10
    listed = list(islice(_every(players, sizes), most))
    shortlist: set[Split] = set()
    for spread in spreads:
        candidates: Iterable[Split] = listed
        if len(listed) == most:
            candidates = sorted(_improved(sorted(players, key=ratings.__getitem__), teams, spread))
        shortlist.update(heapq.nsmallest(_SHORTLIST, candidates, key=spread))
    return sorted(shortlist, key=unfairness)[:KEPT]
