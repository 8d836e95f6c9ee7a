"""Counts, ranks and lists, as a sentence has them."""

from collections.abc import Sequence

MEDALS = {1: "🥇", 2: "🥈", 3: "🥉"}
_SHORTEST_NAME = 5


def counted(number: int, noun: str) -> str:
    if number == 1:
        return f"1 {noun}"
    return f"{number} {noun}es" if noun.endswith(("ch", "s", "x")) else f"{number} {noun}s"


def ordinal(number: int) -> str:
    is_teen = 11 <= number % 100 <= 13
    suffix = "th" if is_teen else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{suffix}"


def capitalised(text: str) -> str:
    """Unlike `str.capitalize`, this keeps later capitals, as in “With White”."""
    return text[:1].upper() + text[1:]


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
    return " + ".join([*(shortened(name, each) for name in shown), *([f"{rest} more"] if rest else [])])


def listed(items: Sequence[str], most: int = 10) -> str:
    """The first few, and how many more."""
    separator = "; " if any("," in item for item in items[:most]) else ", "
    return separator.join(items[:most]) + (f" and {len(items) - most} more" if len(items) > most else "")
