"""Ranks, lists and dates, as the spoken language writes them."""

from collections.abc import Sequence
from datetime import date
from functools import lru_cache

from babel.dates import format_skeleton
from babel.lists import format_list

from bot.language import Language, spoken, tr, tr_count

MEDALS = {1: "🥇", 2: "🥈", 3: "🥉"}
_SHORTEST_NAME = 5


def ordinal(number: int) -> str:
    """Returns a rank such as 2nd. Babel knows which form a number takes, and the catalogue has the forms."""
    match spoken().locale.ordinal_form(number):
        case "one":
            return tr("{number}st", context="ordinal: one", number=number)
        case "two":
            return tr("{number}nd", context="ordinal: two", number=number)
        case "few":
            return tr("{number}rd", context="ordinal: few", number=number)
    return tr("{number}th", context="ordinal: other", number=number)


def date_name(day: date, parts: str = "yMMMd") -> str:
    """Returns a date such as 14 Mar 2026. `parts` is a CLDR skeleton: "MMMd" leaves out the year, "yMMM" the day."""
    return _date_name(day, parts, spoken())


@lru_cache(maxsize=1024)  # A history has many games on each day.
def _date_name(day: date, parts: str, language: Language) -> str:
    return format_skeleton(parts, day, locale=language.locale)


def capitalised(text: str) -> str:
    """Unlike `str.capitalize`, this keeps later capitals, as in “With White”."""
    return text[:1].upper() + text[1:]


def with_label(label: object, value: object) -> str:
    """Returns "label: value". French puts a space before the colon."""
    return tr("{label}: {value}", label=label, value=value)


def shortened(text: str, room: int) -> str:
    return text if len(text) <= room else f"{text[: room - 1].rstrip()}…"


def side_name(players: Sequence[str], room: int) -> str:
    """Joins a side's names in about `room` characters. The longest are cut first, so that every partner shows."""
    if len(whole := " + ".join(players)) <= room:
        return whole
    shown = players[: max(2, room // (_SHORTEST_NAME + 3))]
    spare = room - 3 * (len(shown) - 1)
    fitting = (most for most in range(spare, _SHORTEST_NAME, -1) if sum(min(len(n), most) for n in shown) <= spare)
    each, rest = next(fitting, _SHORTEST_NAME), len(players) - len(shown)
    return " + ".join([*(shortened(name, each) for name in shown), *_more(rest)])


def _more(count: int) -> list[str]:
    return [tr_count("{count} more", "{count} more", count, context="ends a list")] if count > 0 else []


def listed(items: Sequence[str], most: int = 10) -> str:
    """Returns "A, B and C", or the first few and how many more. Items that have commas are parted by semicolons."""
    shown, more = items[:most], _more(len(items) - most)
    if any("," in item for item in shown):
        shown = ["; ".join(shown)]
    return format_list([*shown, *more], locale=spoken().locale)


def joined(items: Sequence[str]) -> str:
    """Returns "A, B, C", with semicolons instead if an item has a comma of its own."""
    return ("; " if any("," in item for item in items) else ", ").join(items)


def and_more(count: int) -> str:
    """Returns the last line of a list that is cut short."""
    return tr_count("and {count} more", "and {count} more", count)


def one_of(items: Sequence[str]) -> str:
    """Returns "A, B or C"."""
    return format_list(items, "or", spoken().locale)
