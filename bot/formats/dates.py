"""Dates as people write them. Only the order of day and month is decided here; the rest is dateutil's."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, timezone
from typing import Literal, get_args

from dateutil import parser

from bot.errors import Refusal, quoted
from bot.formats.date_words import has_weekday_first, in_english
from bot.formats.typed_words import any_of, words
from bot.language import tr

Order = Literal["day-first", "month-first", "year-first"]
# A date alone, a time on the server's clock, or a time with its own offset.
When = date | datetime

EARLIEST_YEAR = 1800
LONGEST_DATE = 60
_YEAR_FIRST = re.compile(r"([0-9]{4})\s?[-./年]\s?([0-9]{1,2})\s?[-./月]\s?([0-9]{1,2})[.日]?(?![0-9])(.*)")
_YEAR_LAST = re.compile(
    rf"(?i)(?:[^\W\d]+(?:-feira)?\.?,? (?:{any_of(words('leading'))} )?)?"
    r"([0-9]{1,2})(?:[-./] ?| )([0-9]{1,2})(?:[-./] ?| )([0-9]{4}|[0-9]{2})(?![0-9:])\.?(.*)"
)
_SHORT = re.compile(r"([0-9]{2})([-./]?)([0-9]{2})\2([0-9]{2})")  # Any of its three parts may be the year.
# A date with words has a letter, and its year. This spares the search for them in most cells that are no date.
_WORDY = re.compile(r"(?=.*[^\W\d])(?:.*?[0-9]+[^0-9]+[0-9]{2})")
_PLAIN_CLOCK = re.compile(r"[ ,T]+([01]?[0-9]|2[0-3]):([0-5][0-9])(?::([0-5][0-9]))?")
_SPREADSHEET_DAYS = re.compile(r"[1-7][0-9]{4}([.,][0-9]+)?")  # A date cell that lost its format.
_UNIX_TIME = re.compile(r"1[0-9]{9}([0-9]{3})?")  # In seconds or milliseconds.
_MONTH = re.compile("(?i)jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec")
_SPREADSHEET_EPOCH = datetime(1899, 12, 30)


def _day(parts: Iterable[str], order: Order, today: date) -> date:
    first, second, third = map(int, parts)
    year, month, day = {
        "day-first": (third, second, first),
        "month-first": (third, first, second),
        "year-first": (first, second, third),
    }[order]
    if year < 100:
        year += 2000 if year <= today.year % 100 + 1 else 1900
    return date(year, month, day)


def _candidate(text: str, order: Order, today: date) -> When:
    if found := _SHORT.fullmatch(text):
        return _day(found.group(1, 3, 4), order, today)
    if _SPREADSHEET_DAYS.fullmatch(text):
        days = float(text.replace(",", "."))
        moment = _SPREADSHEET_EPOCH + timedelta(seconds=round(days * 86_400))
        return moment if days % 1 else moment.date()
    if _UNIX_TIME.fullmatch(text):
        return datetime.fromtimestamp(int(text) / (1000 if len(text) == 13 else 1), UTC)
    with suppress(ValueError):
        return (date if len(text) <= 10 else datetime).fromisoformat(text)
    if found := _YEAR_FIRST.fullmatch(text):
        day, rest = date(*map(int, found.groups()[:3])), found[4]
    elif found := _YEAR_LAST.fullmatch(text):
        day, rest = _day(found.groups()[:3], order, today), found[4]
    elif _MONTH.search(text) and not (text[0].islower() and has_weekday_first(text)):
        return _spelled_out(text)
    else:
        raise ValueError(text)
    if clock := _PLAIN_CLOCK.fullmatch(rest):  # dateutil would take twenty times as long over it.
        return datetime.combine(day, time(int(clock[1]), int(clock[2]), int(clock[3] or 0)))
    return _spelled_out(f"{day} {rest.strip(' ,T')}") if rest.strip() else day


def _offset(name: str | None, seconds: int | None) -> timezone | None:
    if name and seconds is None:
        raise ValueError(name)  # An abbreviation such as CST means different things in different places.
    return None if seconds is None else timezone(timedelta(seconds=seconds))


def _spelled_out(text: str) -> When:
    text = re.sub(r"(?i)@|(UTC|GMT) ?(?=[+-])", "", text)  # dateutil reads UTC+2 the POSIX way, as two hours behind.
    text = re.sub(r"(?i)(?<= )([0-9]{1,2})\.([0-9]{2}) ?h$", r"\1:\2", text)  # To dateutil, 19.30 h is 19:18.
    # Read twice with different defaults: a part that differs was not in the text.
    defaults = datetime(1904, 1, 1, 0), datetime(1908, 3, 2, 1)
    one, other = (parser.parse(text, default=default, tzinfos=_offset) for default in defaults)
    if one.date() != other.date():
        raise ValueError(text)
    return one if one.hour == other.hour else one.date()


def _read(text: str, order: Order, today: date) -> When | None:
    try:
        when = _candidate(text, order, today)
    except (ValueError, ArithmeticError):
        return None
    return when if when and EARLIEST_YEAR <= when.year < 9000 else None


def read_date(text: str, order: Order, today: date) -> When | None:
    if len(text) > LONGEST_DATE:
        return None
    if when := _read(text, order, today):
        return when
    english = in_english(text) if _WORDY.match(text) else None
    return _read(english, order, today) if english else None


def read_instant(text: str | None, today: date) -> datetime | None:
    when = read_date(text, "day-first", today) if text else None
    return when if isinstance(when, datetime) and when.tzinfo else None


def _span(days: Iterable[When]) -> int:
    ordinals = [day.toordinal() for day in days]
    return max(ordinals) - min(ordinals)


def possible_orders(texts: Iterable[str], today: date) -> dict[Order, dict[str, When]]:
    """The orders that read the most of a column's dates, each with its readings. Empty if none depends on it."""
    open_texts = [text for text in texts if _YEAR_LAST.fullmatch(text) or _SHORT.fullmatch(text)]
    readings: dict[Order, dict[str, When]] = {
        order: {text: when for text in open_texts if (when := read_date(text, order, today))}
        for order in get_args(Order)
    }
    day_first, month_first, year_first = readings.values()
    if (
        day_first.keys() - month_first.keys()
        and month_first.keys() - day_first.keys()
        and len(year_first) < len(open_texts)
    ):
        raise Refusal(
            tr(
                "The dates mix two orders: {one} has the day first, and {other} the month. Write them all one way.",
                one=quoted(min(day_first.keys() - month_first.keys())),
                other=quoted(min(month_first.keys() - day_first.keys())),
            )
        )
    most = max(map(len, readings.values()))
    best = {order: found for order, found in readings.items() if most and len(found) == most}
    others = [_span(found.values()) for order, found in best.items() if order != "year-first"]
    # Between separators the year seldom comes first, unless that is what brings the dates together.
    if "year-first" in best and others and not open_texts[0].isdigit() and _span(year_first.values()) >= min(others):
        del best["year-first"]
    return {order: found for i, (order, found) in enumerate(best.items()) if found not in list(best.values())[:i]}
