"""What any imported file comes to: plain rows, and an account of how they were read."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Literal, NamedTuple

from bot.errors import Refusal
from bot.formats.dates import Order, When
from bot.formats.files.questions import WITHOUT_DATES, Asking, Choice, Hints, Question
from bot.formats.files.tournament import Tournament
from bot.formats.lineups import Sides
from bot.ladder.facts import Reset
from bot.ratings.system import System
from bot.words import capitalised, counted, listed

MAX_FILE_BYTES = 50 << 20
MAX_ROWS = 250_000
MAX_SEATS = 4 * MAX_ROWS  # A full file of doubles.
MOST_UNREADABLE = 1000
MOST_QUESTIONS = 12
MOST_NAMED = 15  # Rows, or runs of them, for one reason.
COPY = "A copy of another game"


class GameRow(NamedTuple):
    sides: Sides
    places: tuple[int, ...]
    score: str | None = None
    home: int | None = None
    points: tuple[float, ...] | None = None  # Where they are not those of a score.
    online_id: str | None = None
    title: str | None = None  # What was played, as the file writes it.
    has_usernames: bool = False  # Lichess itself has named its sides, so they are accounts there.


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


def _runs(numbers: Collection[int]) -> list[str]:
    """2, 3, 4, 9 as 2–4, 9."""
    starts, ends = ([n for n in sorted(numbers) if n + step not in numbers] for step in (-1, 1))
    return [str(start) if start == end else f"{start}–{end}" for start, end in zip(starts, ends, strict=True)]


Source = Literal["file", "form", "lichess"]


@dataclass
class Reading:
    """Once it is closed, each of its `numbers` is in just one of `rows`, `parts` and `left_out`."""

    today: date
    hints: Hints = field(default_factory=Hints)
    unit: str = "Row"  # What the file's own program calls the things that are numbered.
    source: Source = "file"  # Advice goes by this, since only a file has options, and Lichess's games cannot be mended.
    may_skip: bool = True  # A typed sheet is mended instead.
    numbers: Sequence[int] = ()  # Of everything in the file that is not blank.
    rows: list[FileRow] = field(default_factory=list)
    parts: dict[int, int] = field(default_factory=dict)  # A game's further rows, by its first; a heading, by itself.
    left_out: dict[str, list[int]] = field(default_factory=dict)  # By reason.
    labels: dict[int, str] = field(default_factory=dict)  # Where a number alone is hard to find in the file.
    noted_ratings: dict[tuple[int, str], NotedRating] = field(default_factory=dict)  # By row and name.
    tournament: Tournament | None = None
    notes: list[str] = field(default_factory=list)
    columns: list[str] = field(default_factory=list)  # What each was taken for.
    other_ways: list[Choice] = field(default_factory=list)  # To read the file.
    headings: str | None = None  # The key under which its answers are remembered,
    date_order: Order | None = None  # with the order that its dates have shown.
    questions: dict[str, Question] = field(default_factory=dict)  # Those that rows have raised, by topic.
    unreadable: dict[int, str] = field(default_factory=dict)
    lacks_dates: bool = False  # That is why some rows are unreadable.
    ignored_dates: dict[int, When] | None = None  # By row, if it is read without dates. They still show repeats.

    @property
    def offers(self) -> list[Question]:
        ways = tuple(dict.fromkeys(self.other_ways))
        return [Question("Read it differently", "", "columns", ways)] if ways else []

    @contextmanager
    def offering(self) -> Iterator[None]:
        """Puts the other ways to read the file beside any question, and makes a question of any refusal."""
        try:
            yield
        except Refusal as refusal:
            if not (self.other_ways or isinstance(refusal, Asking)):
                raise
            asking = refusal if isinstance(refusal, Asking) else Asking([Question("", str(refusal), "columns", ())])
            asking.offers, asking.hints = self.offers, self.hints
            raise asking from None

    def _with_parts(self, numbers: Iterable[int]) -> set[int]:
        own = set(numbers)
        return own | {part for part, whole in self.parts.items() if whole in own}

    def named(self, numbers: Iterable[int]) -> str:
        """Such as “rows 2–4, 9”, with any further rows of those games."""
        own = self._with_parts(numbers)
        has_labels = len(own) <= MOST_NAMED and own <= self.labels.keys()
        shown = [f"{n} ({self.labels[n]})" for n in sorted(own)] if has_labels else _runs(own)
        total = f"… ({len(own)} in all)" if len(shown) > MOST_NAMED else ""
        return f"{self.unit.lower()}{'s' * (len(own) > 1)} {listed(shown[:MOST_NAMED], MOST_NAMED)}{total}"

    def add(self, row: FileRow) -> None:
        if self.ignored_dates is not None and row.when:
            self.ignored_dates[row.number], row = row.when, row._replace(when=None)
        self.rows.append(row)

    def leave_out(self, reason: str, numbers: Iterable[int]) -> None:
        if gone := set(numbers):
            self.left_out.setdefault(reason, []).extend(sorted(gone))
            self.rows = [row for row in self.rows if row.number not in gone]

    def blame(self, number: int, cause: object) -> Refusal:
        return Refusal(f"{self.unit} {number}: {cause} Nothing was saved.")

    def cannot_read(self, number: int, cause: object) -> None:
        if isinstance(cause, Unskippable):
            raise self.blame(number, cause)
        self.unreadable[number] = str(cause)
        if len(self.unreadable) > MOST_UNREADABLE:
            raise self.blame(*min(self.unreadable.items()))

    @contextmanager
    def at(self, number: int) -> Iterator[None]:
        """Notes a row that is left out, that raises a question, or that cannot be read."""
        try:
            yield
        except LeftOut as reason:
            self.left_out.setdefault(str(reason), []).append(number)
        except Asking as asking:
            (question,) = asking.questions
            self.questions.setdefault(question.topic, question._replace(text=f"{self.unit} {number}: {question.text}"))
            if len(self.questions) >= MOST_QUESTIONS:
                raise Asking(list(self.questions.values())) from None
        except Refusal as refusal:
            self.cannot_read(number, refusal)

    def settle_unreadable(self) -> None:
        """Rows that cannot be read are left out only if the organiser says so."""
        readable, count = sum(row.number not in self.unreadable for row in self.rows), len(self.unreadable)
        if not count or (self.hints.unreadable and readable):
            self.leave_out("Could not be read", self.unreadable)
            self.unreadable.clear()
            return
        how_many = counted(len(self._with_parts(self.unreadable)), self.unit.lower())
        choices = [Choice(f"Leave out {how_many}", "skip")] if readable else []
        if self.lacks_dates and WITHOUT_DATES in self.other_ways:
            choices.insert(0 if count > readable else 1, WITHOUT_DATES)
        if not (self.may_skip and choices):
            raise self.blame(*min(self.unreadable.items()))
        by_cause: dict[str, list[int]] = {}
        for number, cause in sorted(self.unreadable.items()):
            by_cause.setdefault(cause, []).append(number)
        advice = "Mend the file, or go on?" if self.source == "file" else "Go on with the rest?"
        lines = [f"I cannot read {how_many}. {advice}"]
        for cause in list(by_cause)[:5]:
            lines.append(f"{capitalised(self.named(by_cause[cause]))}: {cause}")
        raise Asking([Question("Unreadable rows", "\n".join(lines), "unreadable", tuple(choices))])

    def close(self) -> None:
        """Asks what is open, and leaves out copies of an online game. Then names any row that is unaccounted for."""
        if self.questions:
            raise Asking(list(self.questions.values()))
        self.settle_unreadable()
        first: dict[str, int] = {}
        online = [(n, game.online_id) for n, _, game, _ in self.rows if isinstance(game, GameRow) and game.online_id]
        self.leave_out(COPY, (number for number, online_id in online if first.setdefault(online_id, number) != number))
        settled = {row.number for row in self.rows}.union(self.parts, *self.left_out.values())
        self.leave_out("Not read", (number for number in self.numbers if number not in settled))
