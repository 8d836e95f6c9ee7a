"""What a ladder stores. Facts take effect in order of time (`at`), then of entry."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from itertools import chain
from typing import Literal, NamedTuple

from bot.errors import Refusal
from bot.language import tr
from bot.ratings.shape import Shape, shape_of
from bot.ratings.system import System

BEGINNING = -(2**60)  # Starting ratings stand here, before any match.
FOUNDING = BEGINNING - 1  # A ladder's first rules stand before those.
END = 2**60
MAX_PLAYERS_A_MATCH = 64

Reset = Literal["none", "half", "full"]
# Whether the first-named side had White or home, or Black or away; and so, which side was at home.
Side = Literal["first", "second"]
ResultKey = tuple[tuple[int, ...], ...]  # For each side, its place and then its players.
HOME_SIDES: dict[Side, int] = {"first": 0, "second": 1}


def check_field_size(players: int) -> None:
    if players > MAX_PLAYERS_A_MATCH:
        raise Refusal(tr("A match holds at most {most} players. Enter it as several.", most=MAX_PLAYERS_A_MATCH))


def seats_taken(players: int, sides: int) -> int:
    """What a match counts for against a limit. Everyone is rated against every other side, so a field costs more."""
    return players * -(-sides // 8)


class Moment(NamedTuple):
    """`written` is the date, or date and time, that was given with no zone. It stays so in any zone.

    `at` is the instant that orders it among other facts.
    """

    at: int
    written: date | datetime | None = None

    @property
    def is_date_only(self) -> bool:
        return self.written is not None and not isinstance(self.written, datetime)

    def stored(self) -> tuple[int, str | None]:
        return self.at, self.written.isoformat() if self.written else None

    @classmethod
    def from_stored(cls, at: int, written: str | None) -> "Moment":
        if written is None:
            return cls(at)
        return cls(at, datetime.fromisoformat(written) if "T" in written else date.fromisoformat(written))


class Lineup(NamedTuple):
    """Who played and how it ended: one player a seat, side after side."""

    players: tuple[int, ...]
    shape: Shape
    home: int | None = None  # The side that had White or played at home. Being named first is not that.
    points: tuple[float, ...] | None = None  # One a side.

    @classmethod
    def of(
        cls,
        sides: Sequence[Sequence[int]],
        places: Sequence[int],
        home: int | None = None,
        points: tuple[float, ...] | None = None,
    ) -> "Lineup":
        players = tuple(chain.from_iterable(sides))
        check_field_size(len(players))
        return cls(players, shape_of(tuple(map(len, sides)), tuple(places)), home, points)

    @property
    def sides(self) -> list[list[int]]:
        return self.shape.split(self.players)

    def side_of(self, player: int | None) -> int | None:
        return self.shape.side_of_seat[self.players.index(player)] if player in self.players else None

    def result_key(self) -> ResultKey:
        """Equal for the same result, whichever side is named first."""
        return tuple(sorted((place, *sorted(side)) for place, side in zip(self.shape.places, self.sides, strict=True)))


# Time, entry, and a Lineup's fields. A bare tuple, because a replay may make a million of them.
Played = tuple[int, int, tuple[int, ...], Shape, int | None, tuple[float, ...] | None]


@dataclass(frozen=True)
class _Dated:
    at: int
    entry: int
    written: date | datetime | None = field(default=None, kw_only=True)

    @property
    def moment(self) -> Moment:
        return Moment(self.at, self.written)


@dataclass(frozen=True)
class RatingSet(_Dated):
    player: int
    rating: float


@dataclass(frozen=True)
class RuleChange(_Dated):
    system: System


@dataclass(frozen=True)
class SeasonEnd(_Dated):
    name: str
    reset: Reset
    # The board's rules on that day, so that a later setting cannot change who won.
    qualify_games: int
    inactive_days: int
    qualify_opponents: int = 0
    retired: Sequence[int] = ()
    suspended: Sequence[int] = ()
    visitors: Sequence[int] = ()


Ruling = RatingSet | RuleChange | SeasonEnd
