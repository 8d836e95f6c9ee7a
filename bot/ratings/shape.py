"""The shape of a match: how many play on each side, and where each side finished."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import accumulate, pairwise, starmap
from typing import NamedTuple, TypeVar

T = TypeVar("T")

_PLACES = {1.0: (1, 2), 0.5: (1, 1), 0.0: (2, 1)}


def score_against(own_place: float, other_place: float) -> float:
    if own_place == other_place:
        return 0.5
    return 1.0 if own_place < other_place else 0.0


class Seat(NamedTuple):
    """One player's view. `games` holds each other side, and the score against it."""

    side: int
    games: tuple[tuple[int, float], ...]
    outcome: float  # Their mean: against one other side, 1, 0.5 or 0.


# A Seat with its number before it, and after it the sides beaten, tied with and lost to. A bare tuple unpacks three
# times as fast.
PlainSeat = tuple[int, int, tuple[tuple[int, float], ...], float, int, int, int]


class Shape:
    """Made by `shape_of`, which shares instances, so that a long replay works each shape out once.

    The seats are worked out when first needed. Those of a field of 64 take 60 KB, and a file may hold thousands.
    """

    def __init__(self, sizes: tuple[int, ...], places: tuple[int, ...]) -> None:
        self.sizes = sizes
        finish = sorted(places)
        self.places = tuple(1 + bisect_left(finish, place) for place in places)
        self.solo = max(sizes) == 1
        self.is_duel = sizes == (1, 1)
        self.side_of_seat = tuple(side for side, size in enumerate(sizes) for _ in range(size))

    @cached_property
    def spans(self) -> tuple[slice, ...]:
        """The seats of each side."""
        return tuple(starmap(slice, pairwise(accumulate(self.sizes, initial=0))))

    @cached_property
    def plain_seats(self) -> tuple[PlainSeat, ...]:
        places, finish = self.places, sorted(self.places)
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
        return tuple((number, *views[side]) for number, side in enumerate(self.side_of_seat))

    @cached_property
    def seats(self) -> tuple[Seat, ...]:
        return tuple(Seat(*seat[1:4]) for seat in self.plain_seats)

    def __reduce__(self) -> tuple[object, ...]:
        """One that comes from another process is the shared instance here too."""
        return shape_of, (self.sizes, self.places)

    def split(self, seated: Sequence[T]) -> list[list[T]]:
        """Groups one item a seat into one list a side."""
        return [list(seated[seats]) for seats in self.spans]


@lru_cache(maxsize=256)
def shape_of(sizes: tuple[int, ...], places: tuple[int, ...]) -> Shape:
    return Shape(sizes, places)


def places_for(score: float) -> tuple[int, int]:
    """The places of two sides, from the first one's score."""
    return _PLACES[score]
