"""The shape of a match: how many play on each side, and where each side finished."""

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import NamedTuple, TypeVar

T = TypeVar("T")


def score_against(own_place: float, other_place: float) -> float:
    if own_place == other_place:
        return 0.5
    return 1.0 if own_place < other_place else 0.0


@cache
def _game(side: int, score: float) -> tuple[int, float]:
    """Shared, since a field of 64 has 4,032 games but only 192 different ones."""
    return side, score


class Seat(NamedTuple):
    """One player's view. `games` holds each other side, and the score against it."""

    side: int
    games: tuple[tuple[int, float], ...]
    outcome: float  # Their mean: against one other side, 1, 0.5 or 0.

    @property
    def record(self) -> tuple[int, int, int]:
        """The other sides beaten, tied with, and lost to."""
        scores = [score for _, score in self.games]
        return scores.count(1.0), scores.count(0.5), scores.count(0.0)


class Shape:
    """Made by `shape_of`, which shares instances, so that a long replay works each shape out once."""

    __slots__ = ("places", "plain_seats", "seats", "sizes", "solo")

    def __init__(self, sizes: tuple[int, ...], places: tuple[int, ...]) -> None:
        self.sizes = sizes
        self.places = tuple(1 + sum(other < place for other in places) for place in places)
        self.solo = max(sizes) == 1
        self.seats = tuple(seat for side, size in enumerate(sizes) for seat in [self._seat(side)] * size)
        # Each with its number first. The replay unpacks a plain tuple three times as fast as a named one.
        self.plain_seats = tuple((n, *seat, *seat.record) for n, seat in enumerate(self.seats))

    def __reduce__(self) -> tuple[object, ...]:
        """One that comes from another process is the shared instance here too."""
        return shape_of, (self.sizes, self.places)

    def _seat(self, side: int) -> Seat:
        own = self.places[side]
        # In finishing order, so that tied players add up the same numbers in the same order.
        others = sorted((place, other) for other, place in enumerate(self.places) if other != side)
        games = tuple(_game(other, score_against(own, place)) for place, other in others)
        return Seat(side, games, sum(score for _, score in games) / len(games))

    @property
    def is_duel(self) -> bool:
        return self.sizes == (1, 1)

    def split(self, seated: Sequence[T]) -> list[list[T]]:
        """Groups one item a seat into one list a side."""
        items = iter(seated)
        return [[next(items) for _ in range(size)] for size in self.sizes]


@lru_cache(maxsize=256)
def shape_of(sizes: tuple[int, ...], places: tuple[int, ...]) -> Shape:
    return Shape(sizes, places)


def places_for(score: float) -> tuple[int, int]:
    """The places of two sides, from the first one's score."""
    return {1.0: (1, 2), 0.5: (1, 1), 0.0: (2, 1)}[score]
