"""The options of an event: reading them, and refusing those that its format does not take."""

import re
from collections.abc import Mapping
from typing import Any, get_args

from bot.errors import Refusal, check_range, quoted
from bot.figures import plain
from bot.language import Phrase, tr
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

_NO_TIEBREAKS = "none"  # It is typed so in every language.
_RANGES: dict[Option, tuple[Phrase, int, int]] = {
    "rounds": (Phrase("The number of rounds"), 1, MOST_ROUNDS),
    "box_size": (Phrase("The size of a box"), 2, MOST_IN_A_BOX),
    "top": (Phrase("The number who go through"), 1, MOST_ENTRANTS),
    "best_of": (Phrase("The length of a best of"), 1, MOST_BEST_OF),
    "top_value": (Phrase("The top value"), 2, MOST_TOP_VALUE),
    "reach": (Phrase("The reach"), 1, MOST_ENTRANTS),
    "courts": (Phrase("The number of courts"), 1, MOST_COURTS),
    "table_size": (Phrase("The size of a table"), FEWEST_AT_A_TABLE, MOST_AT_A_TABLE),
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
    raise Refusal(
        tr("I could not read the points {text}. Give a win's, a draw's and a loss's, like 3/1/0.", text=quoted(text))
    )


def parse_tiebreaks(text: str, rules: Format) -> tuple[TieBreak, ...]:
    known: dict[str, TieBreak] = {name: name for name in rules.tiebreaks}
    typed = [re.sub(r"[-\s]+", "_", part.strip().casefold()) for part in text.split(",") if part.strip()]
    if typed == [_NO_TIEBREAKS]:
        return ()
    for name in typed:
        if name not in known:
            raise Refusal(
                tr(
                    "I know no tie-break {name}. Choose from: {choices}; or {none}.",
                    name=quoted(name),
                    choices=", ".join(known),
                    none=_NO_TIEBREAKS,
                )
            )
    return tuple(dict.fromkeys(known[name] for name in typed))


def with_bye(points: Points, worth: float | None) -> Points:
    """Returns the points with what the odd field's bye is worth. None makes that a win."""
    check_range(tr("A bye's points"), worth, 0, points.win)
    if worth is not None and round(worth, 1) != worth:
        raise Refusal(tr("A bye's points have at most one decimal, like {example}.", example=plain(0.5)))
    return points._replace(bye=None if worth == points.win else worth)


def _why_not(rules: Format, option: Option) -> str:
    if option in rules.option_refusals:
        return str(rules.option_refusals[option])
    if option == "top":
        return tr("top takes the best of an earlier event. Name that event in like, or leave top out.")
    takers = [key for key, other in registry.FORMATS.items() if other.takes(option)]
    if len(takers) == 1:
        return tr("Only the format {format} has a {option}. Leave it out.", format=takers[0], option=option)
    return tr("The format {format} takes no {option}. Leave it out.", format=rules.key, option=option)


def check(rules: Format, given: Mapping[str, Any], *, is_cut: bool = False) -> None:
    """Refuses an option that is out of range, or that the format does not take. None stands for one left out.

    With `is_cut`, `top` is how many are taken from an earlier event, which any format can do.
    """
    for option, (what, least, most) in _RANGES.items():
        check_range(what, given.get(option), least, most)
    if given.get("check_in") is False and rules.checks_in_each_round:
        raise Refusal(
            tr(
                "In the format {format} only those who are here are paired, so check_in is always on. Leave it out.",
                format=rules.title,
            )
        )
    for option in get_args(Option):
        is_given = given.get(option) is not None and given[option] is not False
        if is_given and not (rules.takes(option) or (option == "top" and is_cut)):
            raise Refusal(_why_not(rules, option))
