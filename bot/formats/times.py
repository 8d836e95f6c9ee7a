"""Instants: the `when` option, and times as a server's clock shows them."""

import re
from collections.abc import Iterator
from datetime import UTC, date, datetime, time, timedelta
from functools import cache, lru_cache
from itertools import chain
from typing import Any
from zlib import crc32
from zoneinfo import ZoneInfo, available_timezones

from dateutil.relativedelta import relativedelta

from bot.errors import Refusal, quoted
from bot.formats.date_words import WEEKDAYS, has_weekday_first, in_english, is_length_or_clock
from bot.formats.dates import LONGEST_DATE, When, read_date
from bot.formats.typed_words import folded
from bot.ladder.facts import Moment
from bot.ladder.names import nearest
from bot.language import ENGLISH, LANGUAGES, spoken, tr
from bot.words import date_name

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MILLISECOND = timedelta(milliseconds=1)
_DAYS_FROM_TODAY = {"yesterday": -1, "last night": -1, "today": 0, "tonight": 0, "tomorrow": 1}
_RELATIVE = re.compile(
    rf"(?:(?P<word>{'|'.join(_DAYS_FROM_TODAY)})|(?P<count>[0-9]{{1,4}}|a) (?P<unit>day|week)s? ago"
    r"|next (?P<next>week|month|year)|in (?P<ahead>[0-9]{1,3}|a) (?P<span>day|week|month|year)s?"
    rf"|(?:(?P<which>last|next|this) )?(?P<weekday>{'|'.join(WEEKDAYS)})"
    r"(?:[a-z]{0,3}day|s|rs?)?)?,? ?(?:at )?"
    r"(?P<clock>[0-9]{1,2}(?::[0-9]{2}(?: ?[ap]m)?| ?[ap]m))?"
)


def milliseconds(moment: datetime) -> int:
    return (moment - _EPOCH) // _MILLISECOND


def local(at: int, zone: ZoneInfo) -> datetime:
    return (_EPOCH + at * _MILLISECOND).astimezone(zone)


def calendar_day(moment: Moment, zone: ZoneInfo) -> date:
    written = moment.written or local(moment.at, zone)
    return written.date() if isinstance(written, datetime) else written


def day_label(moment: Moment, zone: ZoneInfo) -> str:
    return date_name(calendar_day(moment, zone))


def time_label(moment: Moment, zone: ZoneInfo) -> str:
    if moment.is_date_only:
        return day_label(moment, zone)
    return f"{day_label(moment, zone)} {moment.written or local(moment.at, zone):%H:%M} {zone.key}"


@lru_cache(maxsize=1024)
def end_of_day(day: date, zone: ZoneInfo) -> int:
    """The day's last millisecond."""
    return milliseconds(datetime.combine(day + timedelta(days=1), time(), zone)) - 1


def _as_moment(when: When, zone: ZoneInfo, closing: bool) -> Moment:
    if not isinstance(when, datetime):
        return Moment(end_of_day(when, zone) - (0 if closing else 999), when)
    if when.tzinfo:
        return Moment(milliseconds(when))
    return Moment(milliseconds(when.replace(tzinfo=zone)), when)


def moment_of(when: When, zone: ZoneInfo, now: int, *, closing: bool = False) -> Moment:
    """A bare date counts from that day's last second, or from now if it is today.

    `closing` is for a season's end, which must fall after a match that has the same bare date.
    """
    moment = _as_moment(when, zone, closing)
    if moment.at <= now:
        return moment
    if when == local(now, zone).date():
        return Moment(now, when)
    raise Refusal(
        tr("{time} is in the future. Check the date, and the zone in /server settings.", time=time_label(moment, zone))
    )


def instant_in(zone: ZoneInfo, moment: Moment, old_zone: ZoneInfo, now: int, *, closing: bool = False) -> int:
    """Where a moment falls once the server is in another zone."""
    if moment.written is None:
        return moment.at
    at = _as_moment(moment.written, zone, closing).at
    was_the_days_end = moment.at % 1000 in (0, 999) and local(moment.at, old_zone).second == 59
    if moment.is_date_only and not was_the_days_end:
        # It was entered on its own day, and keeps its place among that day's games as far as it can.
        day_begins = end_of_day(moment.written - timedelta(days=1), zone) + 1
        at = min(at, max(day_begins, moment.at))
    return min(at, now)


def _named_weekday(found: re.Match[str], today: date, is_future: bool) -> date:
    """Today's own name means today in the past, and a week on in the future."""
    ahead = (WEEKDAYS.index(found["weekday"]) - today.weekday()) % 7
    if found["which"] == "next" or (is_future and found["which"] != "last"):
        return today + timedelta(days=ahead or (0 if found["which"] == "this" else 7))
    return today - timedelta(days=-ahead % 7 or (7 if found["which"] == "last" else 0))


def _relative_day(found: re.Match[str], today: date, is_future: bool) -> date:
    if found["weekday"]:
        return _named_weekday(found, today, is_future)
    if unit := found["unit"] or found["next"] or found["span"]:
        count = found["count"] or found["ahead"] or "a"
        steps: dict[str, Any] = {f"{unit}s": (1 if count == "a" else int(count)) * (-1 if found["unit"] else 1)}
        return today + relativedelta(**steps)
    return today + timedelta(days=_DAYS_FROM_TODAY[found["word"] or "today"])


def _nearest_year(day_and_month: str, today: date, is_future: bool) -> int:
    this_year = read_date(f"{day_and_month} {today.year}", "day-first", today)
    if this_year and (this_year < today if is_future else this_year > today):
        return today.year + (1 if is_future else -1)
    return today.year


def _readings(typed: str, zone: ZoneInfo, now: int, is_future: bool) -> list[When]:
    """Returns what an English text can mean, with the day-first reading before any other."""
    today = local(now, zone).date()
    if typed.casefold() == "now":
        return [local(now, zone)]
    if found := re.fullmatch(r"(?i)(in |for )?([0-9]{1,4}|an?) (hour|minute)s?( ago)?", typed):
        length = (int(found[2]) if found[2].isdigit() else 1) * (3_600_000 if found[3].casefold() == "hour" else 60_000)
        if found[4] or found[1] or is_future:
            return [local(now - length if found[4] else now + length, zone)]
    if found := _RELATIVE.fullmatch(typed.casefold()):
        typed = f"{_relative_day(found, today, is_future)} {found['clock'] or ''}".strip()
        if is_future and not any(found.groups()[:-1]):  # The next time that it strikes.
            strikes = read_date(typed, "day-first", today)
            if isinstance(strikes, datetime) and milliseconds(strikes.replace(tzinfo=zone)) <= now:
                return [strikes + timedelta(days=1)]
    elif found := re.fullmatch(r"([0-9]{1,2}[a-z]{0,2} [A-Za-z]+|[A-Za-z]+ [0-9]{1,2}[a-z]{0,2})( \S+:.*)?", typed):
        typed = f"{found[1]} {_nearest_year(found[1], today, is_future)}{found[2] or ''}"
    readings = read_date(typed, "day-first", today), read_date(typed, "month-first", today)
    return [when for when in dict.fromkeys(readings) if when]


def _readings_in_another_language(typed: str, zone: ZoneInfo, now: int, is_future: bool) -> list[When]:
    english = in_english(typed, is_day_first=spoken() is not ENGLISH) if len(typed) <= LONGEST_DATE else None
    if not english:
        return []
    if is_future and is_length_or_clock(typed):
        raise Refusal(
            tr("{text} could be a length of time or a time of day. Write in 2 hours, or 14:00.", text=quoted(typed))
        )
    if is_future and re.fullmatch("[0-9]+ (day|week|month|year)s", english):
        english = f"in {english}"
    return _readings(english, zone, now, is_future)


def parse_when(text: str, zone: ZoneInfo, now: int, *, is_future: bool = False) -> When:
    """`is_future` says which Friday or which 14 March is meant. Whether a future is allowed is up to `moment_of`.

    Only English leaves the order of 03/04/2026 open. So a proposal must fix its time when it is resolved.
    """
    typed = " ".join(text.split())
    typed = typed.removesuffix(f" {zone.key}") if "/" in zone.key else typed  # As `time_label` writes it.
    may_be_english = spoken() is ENGLISH or not has_weekday_first(typed)
    readings = _readings(typed, zone, now, is_future) if may_be_english else []
    readings = readings or _readings_in_another_language(typed, zone, now, is_future)
    if len(readings) > 1 and spoken() is ENGLISH:
        raise Refusal(
            tr("{text} could be day-first or month-first. Write the year first, like 2026-03-14.", text=quoted(text))
        )
    if readings:
        return readings[0]
    raise Refusal(
        tr("I could not read {text} as a date. Write 2026-03-14, 2026-03-14 19:30 or tomorrow.", text=quoted(text))
        if is_future
        else tr(
            "I could not read {text} as a date. Write 2026-03-14, 2026-03-14 19:30 or yesterday.", text=quoted(text)
        )
    )


@cache
def zone_names() -> list[str]:
    return sorted(name for name in available_timezones() if name == "UTC" or ("/" in name and "Etc/" not in name))


def zone_number(name: str) -> int:
    """Returns a number for a button's id. Unlike a place in the list, it stays the same when zones are added."""
    return crc32(name.encode())


def numbered_zone(number: int) -> str:
    if zone := next((name for name in zone_names() if zone_number(name) == number), None):
        return zone
    raise Refusal(tr("I no longer know that time zone. Choose another with /server settings."))


def _zone_key(text: str) -> str:
    return re.sub("[ -]", "_", folded(text.strip()))


def _zones_by_translated_city() -> Iterator[tuple[str, str]]:
    for language in LANGUAGES.values():
        for name, names in language.locale.time_zones.items():
            if "city" in names and name in zone_names():
                yield names["city"], name


def parse_zone(text: str) -> str:
    """A zone's full name, or its city alone in any of the languages."""
    wanted = _zone_key(text)
    english = ((own, name) for name in zone_names() for own in (name, name.rpartition("/")[2]))
    for own, name in chain(english, _zones_by_translated_city()):
        if _zone_key(own) == wanted:
            return name
    close = ", ".join(nearest(text, zone_names())) or "Europe/Berlin"
    raise Refusal(
        tr(
            "I know no time zone {text}. Give one of the list, or a large city near you, such as {zones}.",
            text=quoted(text),
            zones=close,
        )
    )
