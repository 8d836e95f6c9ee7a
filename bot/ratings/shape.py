"""The shape of a match: how many play on each side, and where each side finished."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple, TypeVar

T = TypeVar("T")


def score_against(own_place: float, other_place: float) -> float:
    if own_place == other_place:
        return 0.5
    return 1.0 if own_place < other_place else 0.0


class Seat(NamedTuple):
    """One player's view. `games` holds each other side, and the score against it."""

    side: int
    games: tuple[tuple[int, float], ...]
    outcome: float  # Their mean: against one other side, 1, 0.5 or 0.


class Shape:
    """Made by `shape_of`, which shares instances, so that a long replay works each shape out once."""

    __slots__ = ("places", "plain_seats", "seats", "sizes", "solo")

    def __init__(self, sizes: tuple[int, ...], places: tuple[int, ...]) -> None:
        self.sizes = sizes
        finish = sorted(places)
        self.places = tuple(1 + bisect_left(finish, place) for place in places)
        self.solo = max(sizes) == 1
        # In finishing order, so that tied players add up the same numbers in the same order.
        order = sorted(range(len(places)), key=places.__getitem__)
        # Sides share these, since a field of 64 has 4,032 games but only 192 different ones.
        losses, ties, wins = (tuple((side, score) for side in order) for score in (0.0, 0.5, 1.0))
        views = {}
        for own, side in enumerate(order):
            first, end = bisect_left(finish, places[side]), bisect_right(finish, places[side])
            games = losses[:first] + ties[first:own] + ties[own + 1 : end] + wins[end:]
            won, tied = len(order) - end, end - first - 1
            views[side] = side, games, (won + tied / 2) / len(games), won, tied, first
        seated = [views[side] for side, size in enumerate(sizes) for _ in range(size)]
        self.seats = tuple(Seat(*view[:3]) for view in seated)
        # Each with its number, and the sides beaten, tied with and lost to. A plain tuple unpacks three times as fast.
        self.plain_seats = tuple((number, *view) for number, view in enumerate(seated))

    def __reduce__(self) -> tuple[object, ...]:
        """One that comes from another process is the shared instance here too."""
        return shape_of, (self.sizes, self.places)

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
