"""What any imported file comes to: plain rows, and an account of how they were read."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime, time
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

from bot.errors import Refusal
from bot.formats.dates import When
from bot.formats.lineups import Sides
from bot.ladder.facts import Reset
from bot.ratings.system import System

if TYPE_CHECKING:
    from bot.formats.files.trf import Tournament

MAX_FILE_BYTES = 50 << 20
MAX_ROWS = 250_000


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


class SeasonRow(NamedTuple):
    name: str
    reset: Reset
    qualify_games: int
    inactive_days: int


Fact = GameRow | RatingRow | SeasonRow | System


class FileRow(NamedTuple):
    number: int
    when: When | None
    fact: Fact
    counts_from: datetime | None = None  # In our own export, the instant that orders a bare date.


class LeftOut(Exception):
    """A row that is no game, with the reason that the preview gives."""


def check_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise Refusal(f"The file is larger than {MAX_FILE_BYTES >> 20} MB. Split it, and import the parts in turn.")


def check_rows(count: int) -> None:
    if count > MAX_ROWS:
        raise Refusal(f"The file has more than {MAX_ROWS} rows. Split it, and import the parts in turn.")


@dataclass
class Reading:
    unit: str = "Row"  # What the file's own program calls the things that are numbered.
    caveat: str = ""  # Ends every refusal.
    rows: list[FileRow] = field(default_factory=list)
    tournament: "Tournament | None" = None
    notes: list[str] = field(default_factory=list)
    left_out: defaultdict[str, list[str]] = field(default_factory=lambda: defaultdict(list))

    def blame(self, number: int, refusal: Refusal) -> Refusal:
        return Refusal(f"{self.unit} {number}: {refusal} Nothing was saved. {self.caveat}".strip())

    @contextmanager
    def at(self, number: int, label: str = "") -> Iterator[None]:
        """Names the row in any refusal, and notes it if it is left out."""
        try:
            yield
        except LeftOut as reason:
            self.left_out[str(reason)].append(label or str(number))
        except Refusal as refusal:
            raise self.blame(number, refusal) from None

    def put_oldest_first(self) -> None:
        """Turns a file that runs newest first upside down, so that games on one date keep their order."""
        moments = (_comparable(row.when) for row in self.rows if row.when)
        steps = [later > earlier for earlier, later in pairwise(moments) if later != earlier]
        # One late entry among many does not change which way a sheet runs.
        if steps and steps.count(False) >= 4 * steps.count(True):
            self.rows.reverse()
            self.notes.append("Newest first, so read from the bottom up")


def _comparable(when: When) -> datetime:
    if not isinstance(when, datetime):
        return datetime.combine(when, time.max)
    return (when - offset if (offset := when.utcoffset()) else when).replace(tzinfo=None)
