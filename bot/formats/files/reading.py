"""What any imported file comes to: plain rows, and an account of how they were read."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import date, datetime
from itertools import chain
from typing import Literal, NamedTuple

from bot.errors import Refusal
from bot.formats.dates import Order, When
from bot.formats.files import units
from bot.formats.files.questions import NO_DATES, Asking, Choice, Hints, Question, without_dates
from bot.formats.files.reasons import Reason, Why
from bot.formats.files.tournament import Tournament
from bot.formats.files.units import Unit
from bot.formats.lineups import Sides
from bot.ladder.facts import Reset
from bot.language import tr
from bot.ratings.system import System
from bot.words import capitalised, listed, with_label

MAX_FILE_BYTES = 50 << 20
MAX_ROWS = 250_000
MAX_SEATS = 4 * MAX_ROWS  # A full file of doubles.
MOST_UNREADABLE = 1000
MOST_QUESTIONS = 12
MOST_NAMED = 15  # Rows, or runs of them, for one reason.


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


class NameParts(NamedTuple):
    """The cells of a name that a table spreads over several columns."""

    given: str
    family: str  # Without any second surname that has a column of its own.


Fact = GameRow | RatingRow | MemberRow | SeasonRow | System


class FileRow(NamedTuple):
    number: int
    when: When | None
    fact: Fact
    counts_from: datetime | None = None  # In our own export, the instant that orders a bare date.


class LeftOut(Exception):
    """A row that is no game, with the reason that the preview gives."""

    def __init__(self, reason: Reason) -> None:
        self.reason = reason


class Unskippable(Refusal):
    """A fault in one row that shows others to be wrong too."""


def check_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise Refusal(
            tr("The file is larger than {most} MB. Split it, and import the parts in turn.", most=MAX_FILE_BYTES >> 20)
        )


def check_rows(count: int) -> None:
    if count > MAX_ROWS:
        raise Refusal(tr("The file has more than {most} rows. Split it, and import the parts in turn.", most=MAX_ROWS))


def check_seats(count: int) -> None:
    if count > MAX_SEATS:
        raise Unskippable(
            tr(
                "By here the file has more than {most} seats: each player in each game is one, and more in a field "
                "of over eight. Split it, and import the parts in turn.",
                most=MAX_SEATS,
            )
        )


def fault_in(unit: Unit, number: int, cause: object) -> Refusal:
    return Refusal(tr("{row}: {cause} Nothing was saved.", row=units.heading(unit, number), cause=cause))


def _runs(numbers: Collection[int]) -> list[str]:
    """2, 3, 4, 9 as 2–4, 9."""
    starts, ends = ([n for n in sorted(numbers) if n + step not in numbers] for step in (-1, 1))
    return [str(start) if start == end else f"{start}–{end}" for start, end in zip(starts, ends, strict=True)]


def _no_label(_number: int) -> None:
    return None


Source = Literal["file", "form", "lichess"]


@dataclass
class Reading:
    """Once it is closed, each of its `numbers` is in just one of `rows`, `parts` and `dropped`."""

    today: date
    hints: Hints = field(default_factory=Hints)
    unit: Unit = "Row"
    source: Source = "file"  # Advice goes by this, since only a file has options, and Lichess's games cannot be mended.
    may_skip: bool = True  # A typed sheet is mended instead.
    numbers: Sequence[int] = ()  # Of everything in the file that is not blank.
    rows: list[FileRow] = field(default_factory=list)
    handed_over: list[int] = field(default_factory=list)  # The numbers of the `rows` that `hand_over` has taken.
    seats: int = 0  # Those of a sheet's games so far, as the limits count them.
    parts: dict[int, int] = field(default_factory=dict)  # A game's further rows, by its first; a heading, by itself.
    dropped: dict[Reason, list[int]] = field(default_factory=dict)
    # What was played, where rows are too many to label.
    dropped_titles: dict[Reason, str] = field(default_factory=dict)
    label: Callable[[int], str | None] = _no_label  # Where a number alone is hard to find in the file.
    noted_ratings: dict[tuple[int, str], NotedRating] = field(default_factory=dict)  # By row and name.
    name_parts: dict[str, NameParts] = field(default_factory=dict)  # By each name that was joined from columns.
    tournament: Tournament | None = None
    notes: list[str] = field(default_factory=list)
    columns: list[str] = field(default_factory=list)  # What each was taken for.
    other_ways: list[Choice] = field(default_factory=list)  # To read the file.
    headings: str | None = None  # The key under which its answers are remembered,
    date_order: Order | None = None  # with the order that its dates have shown.
    questions: dict[tuple[str, ...], Question] = field(default_factory=dict)  # Raised by rows, by their answers.
    unreadable: dict[int, str] = field(default_factory=dict)
    lacks_dates: bool = False  # That is why some rows are unreadable.
    ignored_dates: dict[int, When] | None = None  # By row, if it is read without dates. They still show repeats.

    @property
    def offers(self) -> list[Question]:
        ways = tuple(dict.fromkeys(self.other_ways))
        return [Question(tr("Read it differently"), "", "columns", ways)] if ways else []

    @property
    def left_out(self) -> dict[str, list[int]]:
        """The dropped rows under their reasons in words, for showing."""
        worded: dict[str, list[int]] = {}
        for reason, numbers in self.dropped.items():
            titles = self.dropped_titles.get(reason)
            worded.setdefault(f"{reason} ({titles})" if titles else str(reason), []).extend(numbers)
        return worded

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
        """Such as “rows 2–4 and 9”, with any further rows of those games."""
        own = self._with_parts(numbers)
        has_labels = len(own) <= MOST_NAMED and all(map(self.label, own))
        shown = [f"{n} ({self.label(n)})" for n in sorted(own)] if has_labels else _runs(own)
        if len(shown) <= MOST_NAMED:
            return units.numbered(self.unit, listed(shown, MOST_NAMED), len(own))
        first = units.numbered(self.unit, ", ".join(shown[:MOST_NAMED]), len(own))
        return tr("{first_few}… ({total} in all)", first_few=first, total=len(own))

    def add(self, row: FileRow) -> None:
        if self.ignored_dates is not None and row.when:
            self.ignored_dates[row.number], row = row.when, row._replace(when=None)
        self.rows.append(row)

    def leave_out(self, reason: Reason, numbers: Iterable[int]) -> None:
        if gone := set(numbers):
            self.dropped.setdefault(reason, []).extend(sorted(gone))
            self.rows = [row for row in self.rows if row.number not in gone]
            self.handed_over = [number for number in self.handed_over if number not in gone]

    def blame(self, number: int, cause: object) -> Refusal:
        return fault_in(self.unit, number, cause)

    def cannot_read(self, number: int, cause: object) -> None:
        if isinstance(cause, Unskippable):
            raise self.blame(number, cause)
        self.unreadable[number] = str(cause)
        if len(self.unreadable) > MOST_UNREADABLE:
            raise self.blame(*min(self.unreadable.items()))

    @contextmanager
    def at(self, number: int) -> Iterator[None]:
        """Passes what a row raises to `set_aside`."""
        try:
            yield
        except (LeftOut, Refusal) as trouble:
            self.set_aside(number, trouble)

    def set_aside(self, number: int, trouble: LeftOut | Refusal) -> None:
        """Notes a row that is left out, that raises a question, or that cannot be read."""
        if isinstance(trouble, LeftOut):
            self.dropped.setdefault(trouble.reason, []).append(number)
        elif isinstance(trouble, Asking):
            (question,) = trouble.questions
            if (answers := tuple(choice.value for choice in question.choices)) not in self.questions:
                self.questions[answers] = question._replace(
                    text=with_label(units.heading(self.unit, number), question.text)
                )
            if len(self.questions) >= MOST_QUESTIONS:
                raise Asking(list(self.questions.values())) from None
        else:
            self.cannot_read(number, trouble)

    def hand_over(self) -> Iterator[FileRow]:
        """Yields the rows and keeps only their numbers, so that a long file is not in memory beside what it becomes."""
        waiting, self.rows = self.rows, []
        self.handed_over = [row.number for row in waiting]
        waiting.reverse()
        while waiting:
            yield waiting.pop()

    def settle_unreadable(self) -> None:
        """Rows that cannot be read are left out only if the organiser says so."""
        if not (count := len(self.unreadable)):
            return
        numbers = chain((row.number for row in self.rows), self.handed_over)
        readable = sum(number not in self.unreadable for number in numbers)
        if self.hints.unreadable and readable:
            self.leave_out(Why.UNREADABLE, self.unreadable)
            self.unreadable.clear()
            return
        how_many = len(self._with_parts(self.unreadable))
        choices = [Choice(units.leave_out(self.unit, how_many), "skip")] if readable else []
        if self.lacks_dates and any(way.value == NO_DATES for way in self.other_ways):
            choices.insert(0 if count > readable else 1, without_dates())
        if not (self.may_skip and choices):
            raise self.blame(*min(self.unreadable.items()))
        by_cause: dict[str, list[int]] = {}
        for number, cause in sorted(self.unreadable.items()):
            by_cause.setdefault(cause, []).append(number)
        advice = tr("Mend the file, or go on?") if self.source == "file" else tr("Go on with the rest?")
        lines = [f"{units.cannot_read(self.unit, how_many)} {advice}"]
        for cause in list(by_cause)[:5]:
            lines.append(with_label(capitalised(self.named(by_cause[cause])), cause))
        raise Asking([Question(tr("Unreadable rows"), "\n".join(lines), "unreadable", tuple(choices))])

    def close(self) -> None:
        """Asks what is open, and leaves out copies of an online game. Then names any row that is unaccounted for."""
        if self.questions:
            raise Asking(list(self.questions.values()))
        self.settle_unreadable()
        first: dict[str, int] = {}
        online = [(r.number, r.fact.online_id) for r in self.rows if isinstance(r.fact, GameRow) and r.fact.online_id]
        self.leave_out(
            Why.COPY, (number for number, online_id in online if first.setdefault(online_id, number) != number)
        )
        settled = [*(row.number for row in self.rows), *self.parts, *chain(*self.dropped.values())]
        is_settled = bytearray(max(chain(settled, self.numbers), default=0) + 1)  # A set would take 50 bytes a row.
        for number in settled:
            is_settled[number] = True
        self.leave_out(Why.NOT_READ, (number for number in self.numbers if not is_settled[number]))
