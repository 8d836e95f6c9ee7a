"""A whole sheet: its header, and what only all its rows together can decide."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, datetime
from itertools import chain, islice
from typing import get_args

from bot.errors import Refusal, quoted
from bot.formats.dates import Order, column_order, read_date, read_instant
from bot.formats.files import columns, results
from bot.formats.files.columns import Layout
from bot.formats.files.reading import Fact, FileRow, GameRow, Reading, SeasonRow, check_rows
from bot.formats.files.rows import RowReader
from bot.formats.files.writing import unguarded

Cells = tuple[int, list[str]]  # A row's number, and its cells.

HEADER_SEARCH_ROWS = 30
_CLOCK = re.compile(r"(?i)([01]?[0-9]|2[0-3])([:.h][0-5][0-9](:[0-5][0-9])?( ?[ap]m)?| ?[ap]m)")


def find_header(rows: Iterable[Cells], choices: dict[str, str]) -> tuple[Layout, Iterator[Cells]]:
    """The layout, and the rows below the header. A title may stand above it."""
    filled = ((number, cells) for number, cells in rows if any(cells))
    top = list(islice(filled, HEADER_SEARCH_ROWS))
    layouts = [(i, layout) for i, (_, cells) in enumerate(top) if (layout := columns.recognise(cells, choices))]
    if not layouts:
        raise columns.not_recognised([cells for _, cells in top], choices)
    index, layout = next((found for found in layouts if found[1].header), layouts[0])
    return layout, chain(top[index + bool(layout.header) :], filled)


def read_table(layout: Layout, rows: Iterable[Cells], order: Order | None, today: date, reading: Reading) -> None:
    reading.notes.append(f"Columns: {layout.describe()}")
    reader = RowReader(layout)
    facts: list[tuple[int, Fact]] = []
    days, clocks = [], []
    instants: dict[int, datetime] = {}
    first_row_of_day: dict[str, int] = {}
    night = ""  # A date on a row of its own heads the games below it.
    for count, (number, row) in enumerate(rows, 1):
        check_rows(count)
        cells = {role: unguarded(row[i]) if i < len(row) else "" for role, i in layout.columns.items()}
        first_row_of_day.setdefault(day := cells.get("date", ""), number)
        if day and sum(map(bool, row)) == 1 and any(read_date(day, way, today) for way in get_args(Order)):
            night = day
            continue
        with reading.at(number):
            facts.append((number, reader.fact(row, cells, is_first=count == 1)))
            days.append(day or night)
            clocks.append(cells.get("time", ""))
            if instant := read_instant(cells.get("instant"), today):
                instants[number] = instant
    proven = order or column_order(((number, text) for text, number in first_row_of_day.items()), today)
    if proven:
        reading.notes.append(f"Dates: {proven}")
    if not layout.is_our_export:
        days = _filled_down(days, len(first_row_of_day) - 1, reading)
    moments = _with_clocks(days, clocks, reading)
    dates = {text: read_date(text, proven or "day-first", today) for text in set(moments)}
    dated = any(text for (_, fact), text in zip(facts, moments, strict=True) if isinstance(fact, GameRow))
    for (number, fact), text in zip(facts, moments, strict=True):
        if isinstance(fact, GameRow) and fact.score == "0-0" and reader.is_chess and not layout.is_our_export:
            reading.left_out[results.FORFEIT].append(str(number))
            continue
        if text and not dates[text]:
            problem = f"I could not read the date {quoted(text)}. Write it with its year, like 2026-03-14."
            raise reading.blame(number, Refusal(problem))
        if not text and ((dated and isinstance(fact, GameRow)) or isinstance(fact, SeasonRow)):
            raise reading.blame(number, Refusal("The date is missing, though other rows have one. Fill it in."))
        reading.rows.append(FileRow(number, dates[text], fact, instants.get(number)))
    if layout.heading("player2").startswith("opponent"):
        _drop_mirror_images(reading)
    if not layout.is_our_export:
        reading.put_oldest_first()


def _filled_down(days: list[str], dates_in_sheet: int, reading: Reading) -> list[str]:
    """A sheet that writes each date once, on its first game. A stray gap among full rows is not that."""
    written = [day for day in days if day]
    if not (written and days[0] and len(written) == dates_in_sheet <= len(days) / 2 and len(days) > 2):
        return days
    reading.notes.append("A row with no date has the date above it")
    above = days[0]
    return [above := day or above for day in days]


def _with_clocks(days: list[str], clocks: Sequence[str], reading: Reading) -> list[str]:
    """A time column is used whole or not at all: it may be a time control, and half of it would reorder games."""
    if odd := next((clock for clock in clocks if clock and not _CLOCK.fullmatch(clock)), None):
        reading.notes.append(f"The time column is ignored, because {quoted(odd)} is not a time of day")
        return days
    return [
        f"{day} {re.sub('[.hH]', ':', clock)}" if clock and day and ":" not in day else day
        for day, clock in zip(days, clocks, strict=True)
    ]


def _drop_mirror_images(reading: Reading) -> None:
    """Under “player” and “opponent”, some sheets list every game twice, once from each side."""
    unpaired: Counter[tuple[object, ...]] = Counter()
    mirrors = set()
    for number, when, game, _ in reading.rows:
        if not isinstance(game, GameRow):
            return
        if unpaired[mirror := (when, game.sides[::-1], game.places[::-1])]:
            unpaired[mirror] -= 1
            mirrors.add(number)
        else:
            unpaired[when, game.sides, game.places] += 1
    if len(mirrors) > 1 and not unpaired.total():
        reading.left_out["The same game from the other side"] = [str(number) for number in sorted(mirrors)]
        reading.rows = [row for row in reading.rows if row.number not in mirrors]
