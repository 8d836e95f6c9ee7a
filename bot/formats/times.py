"""Instants: the `when` option, and times as a server's clock shows them."""

import re
from datetime import UTC, date, datetime, time, timedelta
from functools import cache, lru_cache
from zoneinfo import ZoneInfo, available_timezones

from bot.errors import Refusal, quoted
from bot.formats.dates import When, read_date
from bot.ladder.facts import Moment
from bot.ladder.names import nearest

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MILLISECOND = timedelta(milliseconds=1)
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_RELATIVE = re.compile(
    r"(?:(?P<word>today|tonight|yesterday|last night)|(?P<count>[0-9]{1,4}|a) (?P<unit>day|week)s? ago"
    rf"|(?P<last>last )?(?P<weekday>{'|'.join(day[:3] for day in _WEEKDAYS)})(?:[a-z]{{0,3}}day|s|rs?)?)?,? ?(?:at )?"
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
    day = calendar_day(moment, zone)
    return f"{day.day} {day:%b %Y}"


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
    raise Refusal(f"{time_label(moment, zone)} is in the future. Check the date, and the zone in /server settings.")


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


def _relative_day(found: re.Match[str], today: date) -> date:
    if found["unit"]:
        count = 1 if found["count"] == "a" else int(found["count"])
        back = 7 * count if found["unit"] == "week" else count
    elif found["weekday"]:
        back = (today.weekday() - [day[:3] for day in _WEEKDAYS].index(found["weekday"])) % 7
        if found["last"] and not back:
            back = 7
    else:
        back = 1 if found["word"] in ("yesterday", "last night") else 0
    return today - timedelta(days=back)


def parse_when(text: str, zone: ZoneInfo, now: int) -> When:
    today = local(now, zone).date()
    typed = " ".join(text.split())
    if typed.casefold() == "now":
        return local(now, zone)
    if found := re.fullmatch(r"(?i)([0-9]{1,4}|an?) (hour|minute)s? ago", typed):
        count = int(found[1]) if found[1].isdigit() else 1
        return local(now - count * (3_600_000 if found[2].casefold() == "hour" else 60_000), zone)
    if found := _RELATIVE.fullmatch(typed.casefold()):
        typed = f"{_relative_day(found, today)} {found['clock'] or ''}".strip()
    elif found := re.fullmatch(r"([0-9]{1,2}[a-z]{0,2} [A-Za-z]+|[A-Za-z]+ [0-9]{1,2}[a-z]{0,2})( \S+:.*)?", typed):
        this_year = read_date(f"{found[1]} {today.year}", "day-first", today)
        year = today.year - 1 if this_year and this_year > today else today.year
        typed = f"{found[1]} {year}{found[2] or ''}"
    readings = {read_date(typed, "day-first", today), read_date(typed, "month-first", today)}
    match [when for when in readings if when]:
        case [when]:
            return when
        case []:
            raise Refusal(
                f"I could not read {quoted(text)} as a date. Write 2026-03-14, 2026-03-14 19:30 or yesterday."
            )
    raise Refusal(f"{quoted(text)} could be day-first or month-first. Write the year first, like 2026-03-14.")


@cache
def zone_names() -> list[str]:
    return sorted(name for name in available_timezones() if name == "UTC" or ("/" in name and "Etc/" not in name))


def parse_zone(text: str) -> str:
    """A zone's full name, or its city alone."""
    wanted = text.strip().casefold().replace(" ", "_")
    for name in zone_names():
        if wanted in (name.casefold(), name.casefold().rpartition("/")[2]):
            return name
    close = ", ".join(nearest(text, zone_names())) or "Europe/Berlin"
    raise Refusal(f"I know no time zone {quoted(text)}. Pick one from the list, such as {close}.")
