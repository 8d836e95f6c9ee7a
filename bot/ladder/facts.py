"""What a ladder stores. Facts take effect in order of time (`at`), then of entry."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from bot.errors import Refusal
from bot.ratings.shape import Shape, shape_of
from bot.ratings.system import System

BEGINNING = -(2**60)  # Starting ratings stand here, before any match.
FOUNDING = BEGINNING - 1  # A ladder's first rules stand before those.
END = 2**60
MAX_PLAYERS_A_MATCH = 64

Reset = Literal["none", "half", "full"]


def check_field_size(players: int) -> None:
    if players > MAX_PLAYERS_A_MATCH:
        raise Refusal(f"A match holds at most {MAX_PLAYERS_A_MATCH} players. Enter it as several.")


class Lineup(NamedTuple):
    """Who played and how it ended: one player a seat, side after side."""

    players: tuple[int, ...]
    shape: Shape

    @classmethod
    def of(cls, sides: Sequence[Sequence[int]], places: Sequence[int]) -> "Lineup":
        players = tuple(player for side in sides for player in side)
        check_field_size(len(players))
        return cls(players, shape_of(tuple(map(len, sides)), tuple(places)))

    @property
    def sides(self) -> list[list[int]]:
        return self.shape.split(self.players)

    def side_of(self, player: int | None) -> int | None:
        return self.shape.seats[self.players.index(player)].side if player in self.players else None

    def result_key(self) -> tuple[tuple[int, ...], ...]:
        """Equal for the same result, whichever side is named first."""
        return tuple(sorted((place, *sorted(side)) for place, side in zip(self.shape.places, self.sides, strict=True)))


# Time, entry, players, shape. A bare tuple, because a replay may make a million of them.
Played = tuple[int, int, tuple[int, ...], Shape]


@dataclass(frozen=True)
class RatingSet:
    at: int
    entry: int
    player: int
    rating: float


@dataclass(frozen=True)
class RuleChange:
    at: int
    entry: int
    system: System


@dataclass(frozen=True)
class SeasonEnd:
    at: int
    entry: int
    name: str
    reset: Reset
    # The board's rules on that day, so that a later setting cannot change who won.
    qualify_games: int
    inactive_days: int
    retired: Sequence[int] = ()


Event = RatingSet | RuleChange | SeasonEnd
