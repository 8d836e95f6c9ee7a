"""Puts a date or a time that is typed in another language into the English that `dates` and `times` read."""

import re
from collections.abc import Mapping
from functools import cache
from typing import Literal, NamedTuple

from bot.formats.typed_words import any_of, folded, meanings, spellings, words
from bot.language import LANGUAGES

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_EARLIEST_HOURS = {"evening": 5, "night": 7}  # An earlier hour, or twelve, may belong to the next day.
_DAYS_WITH_PARTS = {
    "this afternoon": ("today", "afternoon"),
    "this evening": ("today", "evening"),
    "tonight": ("today", "night"),
    "last night": ("yesterday", "night"),
}


class _Patterns(NamedTuple):
    length: re.Pattern[str]
    clock: re.Pattern[str]
    day_part: re.Pattern[str]
    leading: re.Pattern[str]
    which: re.Pattern[str]
    day_first: re.Pattern[str]
    month_first: re.Pattern[str]
    in_numbers: re.Pattern[str]
    hours: re.Pattern[str]


@cache
def _patterns() -> _Patterns:
    direction, which, part = (any_of(meanings(kind)) for kind in ("directions", "which", "day_parts"))
    at, leading, of = (any_of(words(kind)) for kind in ("at", "leading", "of"))
    hours = any_of(words("hours") | words("o_clock"))
    day, month = rf"(?P<day>[0-9]{{1,2}}){any_of(words('ordinals'))}?", r"(?P<month>[a-z]{3,})\.?"
    weekday = rf"(?:(?P<weekday>[a-z]+)(?:[- ]feira)?\.?,? (?:{leading} )?)?"
    year = rf"(?:[-./, ]+(?:{of} )?(?P<year>[0-9]{{4}}|[0-9]{{2}}))?"
    patterns = (
        rf"(?:(?P<before>{direction}) )?(?P<count>[0-9]{{1,4}}|{any_of(meanings('counts'))}\b) ?"
        rf"(?P<unit>{any_of(meanings('units'))})\.?(?: (?P<after>{direction}))?",
        rf"(?:(?P<day>.*?),? )??(?:(?P<at>{at}) )?(?P<hour>[0-9]{{1,2}})"
        rf"(?:(?::|\.(?(at)|(?=[0-9]{{2}} ?[a-z]))| ?{hours} ?)(?P<rest>[0-9]{{2}}(?::[0-9]{{2}})?))?"
        rf"(?P<unit> ?(?:{hours}|min)\.?)?(?P<half> ?[ap]m)?(?: (?P<part>{part}))?"
        r"(?P<zone>(?: ?(?:utc|gmt))?(?: ?[+-][0-9:]{1,5})?)",
        rf"(?P<day>.+?) (?P<part>{part})",
        rf"^(?:{leading}(?: |(?<=')))+",
        rf"(?:(?P<before>{which}) )?(?P<name>[a-z -]+?)\.?(?: (?P<after>{which}))?",
        rf"{weekday}{day}[-./ ]*(?:{of} )?{month}{year}",
        rf"{weekday}{month} {day}(?:,? (?:{of} )?(?P<year>[0-9]{{4}}))?",
        rf"{weekday}(?P<day>[0-9]{{1,2}})(?P<sign>[-./])(?P<month>0?[1-9]|1[0-2])(?![0-9]|[-./] ?[0-9]+(?![0-9:]))"
        r"(?P<stop>\.)?",
        rf"(?:[01]?[0-9]|2[0-4])(?:[.,][0-9]+)? ?{any_of(words('hours'))}\.?(?: ?[0-9]{{2}}(?: ?min)?)?",
    )
    return _Patterns(*map(re.compile, patterns))


def _names(kind: Literal["months", "days"], by_number: Mapping[int, str]) -> dict[str, str]:
    """Returns the English for every language's long and short names, by the folded name."""
    names = {name: own for name, own in meanings("calendar").items() if own in by_number.values()}
    for language in LANGUAGES.values():
        for use in getattr(language.locale, kind).values():
            for number, name in (*use["wide"].items(), *use["abbreviated"].items()):
                typed = spellings(name.rstrip(".").lower()) | spellings(name.rstrip(".").partition("-")[0])
                names |= dict.fromkeys(typed, by_number[number])
    return names


@cache
def _months() -> Mapping[str, str]:
    return _names("months", dict(enumerate(_MONTHS, 1)))


@cache
def _weekdays() -> Mapping[str, str]:
    return _names("days", dict(enumerate(WEEKDAYS)))


def long_weekdays() -> set[str]:
    """Returns the folded names, without the short ones such as Sam or Dom."""
    return {name for name in _weekdays() if len(name) > len("sept")}


def _tidied(text: str) -> str:
    return " ".join(folded(text).split())


def length_in_english(text: str) -> str | None:
    """Returns “3 days ago” for “vor 3 Tagen”, “in 2 weeks” for “dans 2 semaines”, and “2 weeks” for “2 semanas”."""
    if not (found := _patterns().length.fullmatch(_tidied(text))):
        return None
    length = f"{meanings('counts').get(found['count'], found['count'])} {meanings('units')[found['unit']]}s"
    directions = {meanings("directions")[word] for word in found.group("before", "after") if word}
    if len(directions) == 1:
        return f"{length} ago" if "ago" in directions else f"in {length}"
    return None if directions or found["unit"] == "h" else length  # “19h” is a time of day.


def _named_day(text: str) -> str | None:
    """Reads a weekday, or the next week, month or year. Alone, “mar” could be a Tuesday or March, and is not read."""
    if not (found := _patterns().which.fullmatch(text)):
        return None
    which = meanings("which").get(found["before"] or found["after"], "")
    if which == "next" and (unit := meanings("units").get(found["name"])):
        return f"next {unit}"
    if found["name"] in _weekdays() and (which or found["name"] not in _months()):
        return f"{which} {_weekdays()[found['name']]}".strip()
    return None


def has_weekday_first(text: str) -> bool:
    """Whether a date begins like “mar 30/12”, which is a Tuesday in Spanish, but a day in March 2012 in English."""
    found = _patterns().in_numbers.match(_tidied(text))
    return bool(found and found["weekday"] in _weekdays())


def is_length_or_clock(text: str) -> bool:
    """Whether the text is like “2h” or “1h30”, with no word to say which of the two is meant."""
    return bool(_patterns().hours.fullmatch(_tidied(text)))


def _day_in_numbers(found: re.Match[str], is_day_first: bool) -> str | None:
    """Returns “13 mar” for “13.03.”, and None for “13.03”, which could be a time of day."""
    is_a_day = found.group("sign", "stop") == (".", ".") or (found["sign"] == "/" and is_day_first)
    if is_a_day and (not found["weekday"] or found["weekday"] in _weekdays()):
        return f"{found['day']} {_MONTHS[int(found['month']) - 1]}"
    return None


def _calendar_day(text: str, is_day_first: bool) -> str | None:
    if found := _patterns().in_numbers.fullmatch(text):
        return _day_in_numbers(found, is_day_first)
    for pattern in (_patterns().day_first, _patterns().month_first):
        found = pattern.fullmatch(text)
        if found and found["month"] in _months() and (not found["weekday"] or found["weekday"] in _weekdays()):
            return f"{found['day']} {_months()[found['month']]} {found['year'] or ''}".strip()
    return None


def _day(text: str, is_day_first: bool) -> str | None:
    for own in dict.fromkeys((text, _patterns().leading.sub("", text))):
        if day := meanings("days").get(own) or _named_day(own) or _calendar_day(own, is_day_first):
            return day
    return length_in_english(text)


def _day_and_part(text: str, is_day_first: bool) -> tuple[str | None, str | None]:
    """Returns a day and its part, such as the evening, in English.

    The whole text is tried first, since “morgen” and “mañana” are both a day and a part of one.
    """
    if day := _day(text, is_day_first):
        return _DAYS_WITH_PARTS.get(day, (day, None))
    if found := _patterns().day_part.fullmatch(text):
        return _day_and_part(found["day"], is_day_first)[0], meanings("day_parts")[found["part"]]
    return None, None


def _clock(found: re.Match[str], part: str | None) -> str | None:
    hour, part = int(found["hour"]), meanings("day_parts").get(found["part"], part)
    if part and part != "morning" and not found["half"]:
        if part in _EARLIEST_HOURS and (hour < _EARLIEST_HOURS[part] or hour == 12):
            return None
        hour += 12 if hour < 12 else 0
    return f"{hour}:{found['rest'] or '00'}{found['half'] or ''}{found['zone'].upper()}"


def in_english(text: str, *, is_day_first: bool = False) -> str | None:
    """Returns “yesterday 19:30” for “hier à 19h30”, and “14 mar 2026” for “14 de março de 2026”.

    A date in numbers is left as it is, since its order is not decided here. `is_day_first` lets “14/03” be read.
    """
    day, _ = _day_and_part(typed := _tidied(text), is_day_first)
    found = None if day else _patterns().clock.fullmatch(typed)
    if not (found and any(found.group("at", "rest", "unit", "half", "part"))):
        return day
    if (written := found["day"] or "") in meanings("directions"):  # “Em 1h30” is a length.
        return None
    day, part = _day_and_part(written, is_day_first)
    clock = _clock(found, part)
    return clock and f"{day or _patterns().leading.sub('', f'{written} ').strip()} {clock}".strip()
