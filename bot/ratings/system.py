"""What every ladder system provides."""

import dataclasses
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Annotated, ClassVar, NamedTuple, Protocol

from pydantic import ConfigDict, Field
from pydantic.dataclasses import dataclass

from bot.errors import Refusal
from bot.figures import general
from bot.language import Phrase, tr
from bot.ratings.games import A_RATING, MAX_RATING
from bot.ratings.shape import Shape
from bot.ratings.steps import Step, parted

# An imported file can carry rules, so every parameter states its type and its range. A Phrase names it in a refusal.
PARAMETERS = ConfigDict(strict=True, extra="forbid", allow_inf_nan=False)
Rating = Annotated[float, A_RATING, Field(ge=0, le=MAX_RATING)]
Quantity = Annotated[int | float, Field(ge=0, le=10_000)]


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


@dataclasses.dataclass(slots=True)
class Contest:
    """One match, as a rating system sees it. A system must not keep it, since a replay reuses it and its players."""

    players: Sequence[Rated]  # One a seat.
    strengths: Sequence[float]  # Each side's mean rating.
    shape: Shape
    at: int
    home: int | None  # The side that had White or played at home.
    points: tuple[float, ...] | None  # One a side.


class Update(NamedTuple):
    change: float
    deviation: float = 0.0
    volatility: float = 0.0


Updates = Sequence[tuple[float, float, float]]  # One a seat: an Update, or its fields bare, which is quicker to make.
Workings = list[list[Step]]  # One list a seat.


@dataclass(frozen=True, config=PARAMETERS)
class System(ABC):
    """A system's fields are its parameters. A ladder stores them all, so a new default moves no rating."""

    key: ClassVar[str]
    title: ClassVar[str | Phrase]  # A proper name is the same in every language.
    rates_draws: ClassVar[bool] = True
    rates_groups: ClassVar[bool] = False

    start: Rating = 1500.0
    floor: Rating | None = None

    def __post_init__(self) -> None:
        if self.floor is not None and self.floor > self.start:
            raise Refusal(
                tr(
                    "The floor cannot be above the starting rating, {start}. Choose a lower one.",
                    start=general(self.start),
                )
            )

    @abstractmethod
    def rate(self, contest: Contest, workings: Workings | None) -> Updates:
        """One update a seat. Steps go to `workings`, if given."""

    @abstractmethod
    def forecast(self, contest: Contest) -> float:
        """The first of two sides' expected score. How the match ended plays no part."""

    @abstractmethod
    def parameters(self) -> str:
        """The system's own rules, in a few words."""

    def first_uncertainty(self) -> tuple[float, float]:
        """A newcomer's deviation and volatility."""
        return 0.0, 0.0

    def is_provisional(self, games: int, deviation: float) -> bool:
        return False

    @property
    def counts_sides(self) -> bool:
        return False

    @property
    def counts_scores(self) -> bool:
        return False

    def describe(self) -> str:
        start = tr("start {rating}", context="a ladder's rules", rating=general(self.start))
        if self.floor is None:
            return parted(str(self.title), start, self.parameters())
        floor = tr("floor {rating}", context="a ladder's rules", rating=general(self.floor))
        return parted(str(self.title), start, self.parameters(), floor)

    def check(self, shape: Shape) -> None:
        if not (shape.is_duel or self.rates_groups):
            raise Refusal(
                tr(
                    "{system} rates one player against one. Teams and free-for-all need a ladder on elo or openskill.",
                    system=self.title,
                )
            )
        if not self.rates_draws and len(set(shape.places)) < len(shape.places):
            raise Refusal(tr("{system} has no draws. Play it out, and enter a win or a loss.", system=self.title))


@dataclass(frozen=True, config=PARAMETERS)
class DuelSystem(System):
    """A system for one against one, in which each player's update is worked out alone."""

    @abstractmethod
    def update(self, own: Rated, other: Rated, score: float, at: int, steps: list[Step] | None) -> Update: ...

    def rate(self, contest: Contest, workings: Workings | None) -> list[Update]:
        first, second = contest.players
        score, at = contest.shape.seats[0].outcome, contest.at
        return [
            self.update(first, second, score, at, workings[0] if workings else None),
            self.update(second, first, 1 - score, at, workings[1] if workings else None),
        ]
