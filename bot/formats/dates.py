"""Dates as people write them. Only the order of day and month is decided here; the rest is dateutil's."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta, timezone
from typing import Literal

from dateutil import parser

from bot.errors import Refusal, quoted

Order = Literal["day-first", "month-first"]
# A date alone, a time on the server's clock, or a time with its own offset.
When = date | datetime

EARLIEST_YEAR = 1800
_YEAR_FIRST = re.compile(r"([0-9]{4})\s?[-./年]\s?([0-9]{1,2})\s?[-./月]\s?([0-9]{1,2})[.日]?(?![0-9])(.*)")
_YEAR_LAST = re.compile(
    r"(?:[^\W\d]+\.?,? )?([0-9]{1,2})(?:[-./] ?| )([0-9]{1,2})(?:[-./] ?| )([0-9]{4}|[0-9]{2})(?![0-9:])\.?(.*)"
)
_SPREADSHEET_EPOCH = datetime(1899, 12, 30)


def _candidate(text: str, order: Order, today: date) -> When:
    if re.fullmatch(r"[1-7][0-9]{4}([.,][0-9]+)?", text):  # A date cell that lost its format.
        days = float(text.replace(",", "."))
        moment = _SPREADSHEET_EPOCH + timedelta(seconds=round(days * 86_400))
        return moment if days % 1 else moment.date()
    if re.fullmatch(r"1[0-9]{9}([0-9]{3})?", text):  # Unix time, in seconds or milliseconds.
        return datetime.fromtimestamp(int(text) / (1000 if len(text) == 13 else 1), UTC)
    with suppress(ValueError):
        return (date if len(text) <= 10 else datetime).fromisoformat(text)
    if found := _YEAR_FIRST.fullmatch(text):
        day, rest = date(*map(int, found.groups()[:3])), found[4]
    elif found := _YEAR_LAST.fullmatch(text):
        first, second, year = map(int, found.groups()[:3])
        if year < 100:
            year += 2000 if year <= today.year % 100 + 1 else 1900
        day, rest = date(year, *((second, first) if order == "day-first" else (first, second))), found[4]
    elif re.search(r"(?i)jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec", text):
        return _spelled_out(text)
    else:
        raise ValueError(text)
    return _spelled_out(f"{day} {rest.strip(' ,T')}") if rest.strip() else day


def _offset(name: str | None, seconds: int | None) -> timezone | None:
    if name and seconds is None:
        raise ValueError(name)  # An abbreviation such as CST means different things in different places.
    return None if seconds is None else timezone(timedelta(seconds=seconds))


def _spelled_out(text: str) -> When:
    text = re.sub(r"(?i)(UTC|GMT) ?(?=[+-])", "", text)  # dateutil reads UTC+2 the POSIX way, as two hours behind.
    # Read twice with different defaults: a part that differs was not in the text.
    defaults = datetime(1904, 1, 1, 0), datetime(1908, 3, 2, 1)
    one, other = (parser.parse(text, default=default, tzinfos=_offset) for default in defaults)
    if one.date() != other.date():
        raise ValueError(text)
    return one if one.hour == other.hour else one.date()


def read_date(text: str, order: Order, today: date) -> When | None:
    try:
        when = _candidate(text, order, today) if len(text) <= 60 else None
    except (ValueError, ArithmeticError):
        return None
    return when if when and EARLIEST_YEAR <= when.year < 9000 else None


def read_instant(text: str | None, today: date) -> datetime | None:
    when = read_date(text, "day-first", today) if text else None
    return when if isinstance(when, datetime) and when.tzinfo else None


def column_order(cells: Iterable[tuple[int, str]], today: date) -> Order | None:
    """The one order that fits a whole column of (row number, text). None if no date depends on it."""
    proof: dict[Order, str] = {}
    doubt = None
    for row, text in cells:
        if not _YEAR_LAST.fullmatch(text):
            continue
        day_first, month_first = read_date(text, "day-first", today), read_date(text, "month-first", today)
        where = f"{quoted(text)} in row {row}"
        if day_first and month_first and day_first != month_first:
            doubt = doubt or f"{where} could be {day_first.day} {day_first:%B} or {month_first.day} {month_first:%B}"
        elif bool(day_first) != bool(month_first):
            proof.setdefault("day-first" if day_first else "month-first", where)
    if len(proof) == 2:
        raise Refusal(
            f"The dates mix two orders: {proof['day-first']} has the day first, and {proof['month-first']} "
            "the month. Write them all one way."
        )
    if doubt and not proof:
        raise Refusal(f"The date {doubt}. Set the dates option to day-first or month-first.")
    return next(iter(proof), None)
