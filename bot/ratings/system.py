"""What every ladder system provides."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, Protocol

from bot.errors import Refusal
from bot.ratings.games import check_ratings
from bot.ratings.shape import Shape
from bot.ratings.steps import Step

DAY = 86_400_000  # Times are milliseconds since 1970, UTC.

# A player's change of rating, new deviation and new volatility.
Update = tuple[float, float, float]


class Rated(Protocol):
    @property
    def rating(self) -> float: ...
    @property
    def deviation(self) -> float: ...
    @property
    def volatility(self) -> float: ...
    @property
    def peak(self) -> float: ...
    @property
    def games(self) -> int: ...
    @property
    def last_played(self) -> int: ...


@dataclass(frozen=True)
class System(ABC):
    """A system's fields are its parameters. A ladder stores them all, so a new default moves no rating."""

    key: ClassVar[str]
    title: ClassVar[str]
    rates_draws: ClassVar[bool] = True
    rates_groups: ClassVar[bool] = False

    start: float = 1500.0
    floor: float | None = None

    def __post_init__(self) -> None:
        check_ratings(self.start, self.floor)
        if self.floor is not None and self.floor > self.start:
            raise Refusal(f"The floor cannot be above the starting rating, {self.start:g}. Choose a lower one.")

    @abstractmethod
    def rate(
        self,
        players: Sequence[Rated],
        strengths: Sequence[float],
        shape: Shape,
        at: int,
        workings: list[list[Step]] | None,
    ) -> list[Update]:
        """One update a seat. `strengths` are the sides' mean ratings. Steps go to `workings`, if given."""

    @abstractmethod
    def parameters(self) -> str:
        """The system's own rules, in a few words."""

    def first_uncertainty(self) -> tuple[float, float]:
        """A newcomer's deviation and volatility."""
        return 0.0, 0.0

    def is_provisional(self, games: int, deviation: float) -> bool:
        return False

    def describe(self) -> str:
        floor = "" if self.floor is None else f", floor {self.floor:g}"
        return f"{self.title}, start {self.start:g}, {self.parameters()}{floor}"

    def check(self, shape: Shape) -> None:
        if not (shape.is_duel or self.rates_groups):
            raise Refusal(
                f"{self.title} rates one player against one. Teams and free-for-all need a ladder on elo or openskill."
            )
        if not self.rates_draws and len(set(shape.places)) < len(shape.places):
            raise Refusal(f"{self.title} has no draws. Play it out, and enter a win or a loss.")


@dataclass(frozen=True)
class DuelSystem(System):
    """A system for one against one, in which each player's update is worked out alone."""

    @abstractmethod
    def update(self, own: Rated, other: Rated, score: float, at: int, steps: list[Step] | None) -> Update: ...

    def rate(
        self,
        players: Sequence[Rated],
        strengths: Sequence[float],
        shape: Shape,
        at: int,
        workings: list[list[Step]] | None,
    ) -> list[Update]:
        first, second = players
        score = shape.seats[0].outcome
        return [
            self.update(first, second, score, at, workings[0] if workings else None),
            self.update(second, first, 1 - score, at, workings[1] if workings else None),
        ]
