"""The options of an event: reading them, and refusing those that its format does not take."""

import re
from collections.abc import Mapping
from typing import Any, get_args

from bot.errors import Refusal, check_range, quoted
from bot.pairing import registry
from bot.pairing.boards import MOST_ENTRANTS, MOST_IN_A_BOX, MOST_ROUNDS, MOST_TOP_VALUE, Points, TieBreak
from bot.pairing.format import Format, Option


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


def check(rules: Format, given: Mapping[str, Any]) -> None:
    """Refuses an option that is out of range, or that the format does not take. None stands for one left out."""
    check_range("The number of rounds", given.get("rounds"), 1, MOST_ROUNDS)
    check_range("The size of a box", given.get("box_size"), 2, MOST_IN_A_BOX)
    check_range("The top value", given.get("top_value"), 2, MOST_TOP_VALUE)
    check_range("The reach", given.get("reach"), 1, MOST_ENTRANTS)
    if given.get("check_in") is False and rules.checks_in_each_round:
        raise Refusal(f"In {rules.noun} only those who are here are paired, so check_in is always on. Leave it out.")
    for option in get_args(Option):
        if given.get(option) and not rules.takes(option):
            takers = [key for key, other in registry.FORMATS.items() if other.takes(option)]
            usual = f"The format {rules.key} takes no {option}. Leave it out."
            if len(takers) == 1:
                usual = f"Only the format {takers[0]} has a {option}. Leave it out."
            raise Refusal(rules.option_refusals.get(option, usual))
