"""A calculation's working, as data for the one renderer."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from bot.figures import fixed, plain, rounded, signed, whole


class Step(NamedTuple):
    """`formula` is arithmetic that gives `result`. It is empty for a value that is given or looked up."""

    label: str
    formula: str
    result: str
    remark: str = ""
    gist: str = ""  # On the step that gives the change: the whole working in one line.


@dataclass(frozen=True)
class Working:
    """A calculator's whole answer. `tables` are titled lists, such as the games as understood."""

    title: str
    headline: str
    steps: Sequence[Step]
    method: str
    tables: Sequence[tuple[str, Sequence[str]]] = ()
    notes: Sequence[str] = ()


def change_headline(rating: float, change: float) -> str:
    return f"{signed(change)} · {whole(rating)} → {whole(rating + change)}"


def surprise_gist(score: float, expected: float, uncertainty: float, change: float, margin_weight: float = 1.0) -> str:
    """For a system whose arithmetic does not fit a line."""
    game = f"Scored {plain(score)}, expected {fixed(expected, 2)}, at ±{whole(uncertainty)}"
    margin = "" if margin_weight == 1 else f", × {plain(margin_weight)} for the margin"
    return f"{game}{margin}: {signed(change, 2)}"


def new_rating_step(rating: float, change: float) -> Step:
    new = rating + change
    # 1520.497 must not be shown as 1520.50 and then rounded down.
    places = next((p for p in range(2, 9) if whole(float(rounded(new, p))) == whole(new)), 9)
    formula = f"{plain(rating, places)} {'-' if change < 0 else '+'} {fixed(abs(change), places)}"
    return Step("New rating", formula, plain(new, places), "" if new == whole(new) else f"shown as {whole(new)}")
