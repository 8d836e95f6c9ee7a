"""When a sheet's games were played, and in which order: what only all its rows together can decide."""

import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import date, datetime, time
from functools import lru_cache
from itertools import groupby, pairwise
from sys import intern
from typing import get_args

from bot.errors import quoted
from bot.formats.dates import Order, When, possible_orders, read_date, read_instant
from bot.formats.files.questions import Asking, Choice, Question
from bot.formats.files.reading import Fact, FileRow, GameRow, Reading, SeasonRow, check_seats
from bot.formats.files.sheets import CLOCK, count_filled, narrowed, squashed
from bot.ladder.facts import seats_taken
from bot.language import Phrase, tr
from bot.words import date_name

# A knock-out's stages, by how many are left in it.
_STAGES = {
    **dict.fromkeys(("f", "final", "finals", "thefinal"), 2),
    **dict.fromkeys(("br", "3rdplace", "thirdplace"), 3),
    **dict.fromkeys(("sf", "semi", "semifinal", "semifinals"), 4),
    **dict.fromkeys(("qf", "quarterfinal", "quarterfinals"), 8),
    **{f"{word}{left}": left for word in ("r", "roundof", "last") for left in (16, 32, 64, 128)},
    **dict.fromkeys(("rr", "group", "roundrobin"), 1000),
}
_ORDER_NOTES: dict[Order, Phrase] = {
    "day-first": Phrase("Dates: day-first"),
    "month-first": Phrase("Dates: month-first"),
    "year-first": Phrase("Dates: year-first"),
}


def order_of(texts: Iterable[str], reading: Reading) -> Order:
    hints = reading.hints
    possible = {} if hints.dates else possible_orders(texts, reading.today)
    if len(possible) > 1 and hints.usual_dates not in possible:
        first, *others = possible.values()
        text = next((text for text in first if any(other.get(text) != first[text] for other in others)), min(first))
        choices = [
            Choice(date_name(date(d.year, d.month, d.day), "yMMMMd"), order)
            for order, found in possible.items()
            if (d := found.get(text))
        ]
        raise Asking([Question(tr("Dates"), tr("Which day is {date}?", date=quoted(text)), "dates", tuple(choices))])
    order = hints.dates or (hints.usual_dates if len(possible) > 1 else next(iter(possible), None))
    if len(possible) == 1 and any(when.day != when.month for found in possible.values() for when in found.values()):
        reading.date_order = order
    if order:
        note = str(_ORDER_NOTES[order])
        reading.notes.append(tr("{note}, as in an earlier file", note=note) if len(possible) > 1 else note)
    return order or "day-first"


def check_all_dated(reading: Reading) -> None:
    """Marks undated games as unreadable if others have dates, since they cannot be put in order among those."""
    has_dates = any(row.when and isinstance(row.fact, GameRow) for row in reading.rows)
    for row in reading.rows if has_dates else ():
        if row.when is None and isinstance(row.fact, GameRow):
            reading.lacks_dates = True
            reading.cannot_read(row.number, tr("The date is missing, though other games have one. Fill it in."))


def _comparable(when: When) -> datetime:
    if not isinstance(when, datetime):
        return datetime.combine(when, time.max)
    return (when - offset if (offset := when.utcoffset()) else when).replace(tzinfo=None)


def put_oldest_first(reading: Reading) -> None:
    """Turns a file that runs newest first upside down, so that games on one date keep their order."""
    moments = (_comparable(when) for when, _ in groupby(row.when for row in reading.rows) if when)
    steps = [later > earlier for earlier, later in pairwise(moments) if later != earlier]
    # One late entry among many does not change which way a sheet runs.
    if steps and steps.count(False) >= 4 * steps.count(True):
        reading.rows.reverse()
        reading.notes.append(tr("Newest first, so read from the bottom up"))


def order_within_days(reading: Reading, position: Mapping[int, float], note: str) -> None:
    """Of the games that share a date, where each has a `position`, by its row's number."""
    if not position or not any(row.when for row in reading.rows):
        return

    def moment(row: FileRow) -> datetime:
        return _comparable(row.when or datetime.min)

    by_day = sorted(reading.rows, key=moment)
    ordered: list[FileRow] = []
    for _, group in groupby(by_day, moment):
        rows = list(group)
        is_known = all(row.number in position for row in rows)
        ordered += sorted(rows, key=lambda row: position[row.number]) if is_known else rows
    if ordered != by_day:
        reading.rows = ordered
        reading.notes.append(note)


@lru_cache(maxsize=16)
def _day_in(cell: str) -> str:
    return narrowed(cell).strip("'")  # A database's dump may keep its quotes.


class Calendar:
    """Collects a sheet's facts with their dates as written."""

    def __init__(self, reading: Reading, is_our_export: bool) -> None:
        self._reading, self._is_ours = reading, is_our_export
        # These four have an item for each fact. A record for each would take three times the memory.
        self._numbers: list[int] = []
        self._facts: list[Fact] = []
        self._written: list[str] = []
        self._clocks: list[str] = []
        self._instants: dict[int, datetime] = {}  # By row.
        self._stages: dict[int, float] = {}
        self._days: dict[str, str] = {}  # Each once, to spare memory.
        self._night = ""

    def is_heading(self, row: Sequence[str], cells: Mapping[str, str]) -> bool:
        """A date on a row of its own heads the games below it."""
        day = _day_in(cells.get("date", ""))
        if day not in self._days and any(map(str.isdigit, day)):  # Not a word such as Total.
            self._days[day] = day
        if day and count_filled(row) == 1 and any(read_date(day, way, self._reading.today) for way in get_args(Order)):
            self._night = day
            return True
        return False

    def add(self, number: int, fact: Fact, cells: Mapping[str, str]) -> None:
        day = _day_in(cells.get("date", ""))
        day = self._days.setdefault(day, day) or self._night
        if isinstance(fact, GameRow):
            self._reading.seats += seats_taken(sum(map(len, fact.sides)), len(fact.sides))
            check_seats(self._reading.seats)
        self._numbers.append(number)
        self._facts.append(fact)
        self._written.append(day)
        self._clocks.append(intern(narrowed(cells["time"])) if "time" in cells else "")
        if "instant" in cells and (instant := read_instant(cells["instant"], self._reading.today)):
            self._instants[number] = instant
        if cells.get("round") and (left := _STAGES.get(squashed(cells["round"]))):
            self._stages[number] = -left

    def _filled_down(self, days: list[str]) -> list[str]:
        """A sheet that writes each date once, on its first game. A stray gap among full rows is not that."""
        written = count_filled(days)
        is_once_a_night = written == len(self._days.keys() - {""}) <= len(days) / 2
        if self._is_ours or not (written and days[0] and is_once_a_night and len(days) > 2):
            return days
        self._reading.notes.append(tr("A row with no date has the date above it"))
        filled = days[:1]
        for day in days[1:]:
            filled.append(day or filled[-1])
        return filled

    def _with_clocks(self, days: list[str]) -> list[str]:
        """A time column is used whole or not at all: it may be a time control, and half of it would reorder games."""
        plain = {clock: re.sub("[.hH]", ":", clock) for clock in dict.fromkeys(self._clocks) if clock}
        if odd := next((clock for clock in plain if not CLOCK.fullmatch(clock)), None):
            self._reading.notes.append(
                tr("The time column is ignored, because {text} is not a time of day", text=quoted(odd))
            )
            return days
        if not plain:
            return days
        return [
            f"{day} {plain[clock]}" if clock and day and ":" not in day else day
            for day, clock in zip(days, self._clocks, strict=True)
        ]

    def _finish_without_dates(self) -> None:
        """Ignored dates serve only to find repeats, so they raise no question."""
        reading, when = self._reading, None
        usual = reading.hints.dates or reading.hints.usual_dates or "day-first"
        readings = [
            {day: read_date(day, way, reading.today) for day in self._days} for way in (usual, *get_args(Order))
        ]
        dates = max(readings, key=lambda found: sum(map(bool, found.values())))
        written = [day for day in self._written if day]
        is_once_a_night = len(set(written)) == len(written)  # Then a blank has the date above it.
        for number, fact, day in zip(self._numbers, self._facts, self._written, strict=True):
            when = dates.get(day) if day or not is_once_a_night else when
            reading.add(FileRow(number, when, fact))

    def finish(self) -> None:
        reading = self._reading
        if reading.ignored_dates is not None:
            self._finish_without_dates()
            return
        order = order_of(self._days, reading)
        moments = self._with_clocks(self._filled_down(self._written))
        dates = {text: read_date(text, order, reading.today) for text in set(moments)}
        for number, fact, text in zip(self._numbers, self._facts, moments, strict=True):
            if dates[text] or not (text or isinstance(fact, SeasonRow)):
                reading.rows.append(FileRow(number, dates[text], fact, self._instants.get(number)))
            else:
                reading.lacks_dates = True
                cause = (
                    tr("I could not read the date {text}.", text=quoted(text)) if text else tr("The date is missing.")
                )
                advice = tr("Write it in numbers, with its year, like 2026-03-14.")
                reading.cannot_read(number, f"{cause} {advice}")
        check_all_dated(reading)
        if not self._is_ours:
            put_oldest_first(reading)
            order_within_days(reading, self._stages, tr("On one date, earlier rounds count before the final"))
