"""The options of an event: reading them, and refusing those that its format does not take."""

import re
from collections.abc import Mapping
from typing import Any, get_args

from bot.errors import Refusal, check_range, quoted
from bot.pairing import registry
from bot.pairing.boards import (
    FEWEST_AT_A_TABLE,
    MOST_AT_A_TABLE,
    MOST_BEST_OF,
    MOST_COURTS,
    MOST_ENTRANTS,
    MOST_IN_A_BOX,
    MOST_ROUNDS,
    MOST_TOP_VALUE,
    Points,
    TieBreak,
)
from bot.pairing.format import Format, Option

_RANGES: dict[Option, tuple[str, int, int]] = {
    "rounds": ("The number of rounds", 1, MOST_ROUNDS),
    "box_size": ("The size of a box", 2, MOST_IN_A_BOX),
    "top": ("The number who go through", 1, MOST_ENTRANTS),
    "best_of": ("The length of a best of", 1, MOST_BEST_OF),
    "top_value": ("The top value", 2, MOST_TOP_VALUE),
    "reach": ("The reach", 1, MOST_ENTRANTS),
    "courts": ("The number of courts", 1, MOST_COURTS),
    "table_size": ("The size of a table", FEWEST_AT_A_TABLE, MOST_AT_A_TABLE),
}


def split_figures(text: str) -> list[str]:
    """Splits a list such as 10/8/6. A comma is a decimal sign only where something else separates the figures."""
    text = re.sub(r"(?<![0-9])½", "0.5", text.strip().strip("/;, ")).replace("½", ".5")
    parts = re.split(r"\s*[/;–-]\s*|,\s+|\s+", text)
    return parts[0].split(",") if len(parts) == 1 else parts


def parse_points(text: str) -> Points:
    parts = split_figures(text)
    if len(parts) == 3 and all(re.fullmatch(r"[0-9]{1,2}([.,][0-9])?", part) for part in parts):
        win, draw, loss = (float(part.replace(",", ".")) for part in parts)
        if win >= draw >= loss and win > loss:
            return Points(win, draw, loss)
    raise Refusal(f"I could not read the points {quoted(text)}. Give a win's, a draw's and a loss's, like 3/1/0.")


def parse_tiebreaks(text: str, rules: Format) -> tuple[TieBreak, ...]:
    known: dict[str, TieBreak] = {name: name for name in rules.tiebreaks}
    typed = [re.sub(r"[-\s]+", "_", part.strip().casefold()) for part in text.split(",") if part.strip()]
    if typed == ["none"]:
        return ()
    for name in typed:
        if name not in known:
            raise Refusal(f"I know no tie-break {quoted(name)}. Choose from: {', '.join(known)}; or none.")
    return tuple(dict.fromkeys(known[name] for name in typed))


def with_bye(points: Points, worth: float | None) -> Points:
    """Returns the points with what the odd field's bye is worth. None makes that a win."""
    check_range("A bye's points", worth, 0, points.win)
    if worth is not None and round(worth, 1) != worth:
        raise Refusal("A bye's points have at most one decimal, like 0.5.")
    return points._replace(bye=None if worth == points.win else worth)


def check(rules: Format, given: Mapping[str, Any], *, is_cut: bool = False) -> None:
    """Refuses an option that is out of range, or that the format does not take. None stands for one left out.

    With `is_cut`, `top` is how many are taken from an earlier event, which any format can do.
    """
    for option, (what, least, most) in _RANGES.items():
        check_range(what, given.get(option), least, most)
    if given.get("check_in") is False and rules.checks_in_each_round:
        raise Refusal(f"In {rules.noun} only those who are here are paired, so check_in is always on. Leave it out.")
    for option in get_args(Option):
        is_given = given.get(option) is not None and given[option] is not False
        if is_given and not (rules.takes(option) or (option == "top" and is_cut)):
            takers = [key for key, other in registry.FORMATS.items() if other.takes(option)]
            usual = f"The format {rules.key} takes no {option}. Leave it out."
            if option == "top":
                usual = "top takes the best of an earlier event. Name that event in like, or leave top out."
            elif len(takers) == 1:
                usual = f"Only the format {takers[0]} has a {option}. Leave it out."
            raise Refusal(rules.option_refusals.get(option, usual))
