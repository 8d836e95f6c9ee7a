"""Counts, ranks and lists, as a sentence has them."""

from collections.abc import Sequence

MEDALS = {1: "🥇", 2: "🥈", 3: "🥉"}


def counted(number: int, noun: str) -> str:
    if number == 1:
        return f"1 {noun}"
    return f"{number} {noun}es" if noun.endswith(("ch", "s", "x")) else f"{number} {noun}s"


def ordinal(number: int) -> str:
    is_teen = 11 <= number % 100 <= 13
    suffix = "th" if is_teen else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{suffix}"


def listed(items: Sequence[str], most: int = 10) -> str:
    """The first few, and how many more."""
    separator = "; " if any("," in item for item in items[:most]) else ", "
    return separator.join(items[:most]) + (f" and {len(items) - most} more" if len(items) > most else "")
