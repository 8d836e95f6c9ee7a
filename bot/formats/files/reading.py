"""What any imported file comes to: plain rows, and an account of how they were read."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import TYPE_CHECKING, NamedTuple

from bot.errors import Refusal
from bot.formats.dates import When
from bot.formats.files.questions import Asking, Choice, Hints, Question
from bot.formats.lineups import Sides
from bot.ladder.facts import Reset
from bot.ratings.figures import counted
from bot.ratings.system import System

if TYPE_CHECKING:
    from bot.formats.files.trf import Tournament

MAX_FILE_BYTES = 50 << 20
MAX_ROWS = 250_000
MAX_SEATS = 4 * MAX_ROWS  # A full file of doubles.
FEW_UNREADABLE = 3  # Or a tenth of the rows. With more, the reading itself is likely to be wrong.
MOST_UNREADABLE = 1000


class GameRow(NamedTuple):
    sides: Sides
    places: tuple[int, ...]
    score: str | None = None
    home: int | None = None
    points: tuple[float, ...] | None = None  # Where they are not those of a score.


class RatingRow(NamedTuple):
    """With no date, a starting rating."""

    name: str
    rating: float


class MemberRow(NamedTuple):
    name: str
    discord_id: int
    rating: float | None


class SeasonRow(NamedTuple):
    name: str
    reset: Reset
    qualify_games: int
    inactive_days: int
    qualify_opponents: int = 0


class NotedRating(NamedTuple):
    """A rating in brackets beside a name on a typed sheet."""

    rating: float
    written: str  # The name with its brackets, which may be what a player is called.


Fact = GameRow | RatingRow | MemberRow | SeasonRow | System


class FileRow(NamedTuple):
    number: int
    when: When | None
    fact: Fact
    counts_from: datetime | None = None  # In our own export, the instant that orders a bare date.


class LeftOut(Exception):
    """A row that is no game, with the reason that the preview gives."""


class Unskippable(Refusal):
    """A fault in one row that shows others to be wrong too."""


def check_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise Refusal(f"The file is larger than {MAX_FILE_BYTES >> 20} MB. Split it, and import the parts in turn.")


def check_rows(count: int) -> None:
    if count > MAX_ROWS:
        raise Refusal(f"The file has more than {MAX_ROWS} rows. Split it, and import the parts in turn.")


def check_seats(count: int) -> None:
    if count > MAX_SEATS:
        raise Unskippable(
            f"By here the file has more than {MAX_SEATS} seats: each player in each game is one, and more in a field "
            "of over eight. Split it, and import the parts in turn."
        )


@dataclass
class Reading:
    today: date
    hints: Hints = field(default_factory=Hints)
    unit: str = "Row"  # What the file's own program calls the things that are numbered.
    may_skip: bool = True  # A typed sheet is mended instead.
    rows: list[FileRow] = field(default_factory=list)
    noted_ratings: dict[tuple[int, str], NotedRating] = field(default_factory=dict)  # By row and name.
    tournament: "Tournament | None" = None
    notes: list[str] = field(default_factory=list)
    columns: list[str] = field(default_factory=list)  # What each was taken for.
    offers: list[Question] = field(default_factory=list)  # Ways to have it read otherwise.
    headings: str | None = None  # The key under which its answers are remembered.
    left_out: defaultdict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    unreadable: dict[int, str] = field(default_factory=dict)

    def blame(self, number: int, cause: object) -> Refusal:
        return Refusal(f"{self.unit} {number}: {cause} Nothing was saved.")

    def cannot_read(self, number: int, cause: object) -> None:
        if isinstance(cause, Unskippable):
            raise self.blame(number, cause)
        self.unreadable[number] = str(cause)
        if len(self.unreadable) > MOST_UNREADABLE:
            raise self.blame(*min(self.unreadable.items()))

    @contextmanager
    def at(self, number: int, label: str = "") -> Iterator[None]:
        """Notes a row that is left out, or that cannot be read."""
        try:
            yield
        except LeftOut as reason:
            self.left_out[str(reason)].append(label or str(number))
        except Refusal as refusal:
            self.cannot_read(number, refusal)

    def settle_unreadable(self, readable: int) -> None:
        """A few are left out, but only if the organiser says so."""
        causes = sorted(self.unreadable.items())
        if not causes:
            return
        if self.hints.unreadable and readable:
            self.left_out["Could not be read"] += [str(number) for number, _ in causes]
            self.unreadable.clear()
            return
        if not (self.may_skip and readable) or len(causes) > max(FEW_UNREADABLE, readable // 10):
            raise self.blame(*causes[0])
        lines = [f"{self.unit} {number}: {cause}" for number, cause in causes[:5]]
        count = counted(len(causes), self.unit.lower())
        text = "\n".join([f"I cannot read {count}. Mend the file, or import the other {readable}?", *lines])
        raise Asking([Question("Unreadable rows", text, "unreadable", (Choice(f"Leave out {count}", "skip"),))])
