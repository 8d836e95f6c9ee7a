"""A calculation's working, as data for the one renderer."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from bot.figures import fixed, plain, rounded, signed, whole
from bot.language import spoken, tr, tr_count
from bot.words import joined, with_label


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


def parted(*items: str) -> str:
    """Joins a function's arguments, or other items that end in numbers. A decimal comma calls for semicolons."""
    return ("; " if spoken().decimal_mark == "," else ", ").join(items)


def assumptions(assumed: Sequence[str]) -> list[str]:
    """Returns the note that lists what a calculator was not told, or no note."""
    return [tr("Assumed: {assumptions}.", assumptions=joined(assumed))] if assumed else []


def period_title(system: str, games: int, rating: float) -> str:
    return tr_count(
        "{system}: {count} game at {rating}",
        "{system}: {count} games at {rating}",
        games,
        system=system,
        rating=plain(rating),
    )


def change_headline(rating: float, change: float) -> str:
    return f"{signed(change)} · {whole(rating)} → {whole(rating + change)}"


def surprise_gist(score: float, expected: float, uncertainty: float, change: float, margin_weight: float = 1.0) -> str:
    """For a system whose arithmetic does not fit a line."""
    game = tr(
        "Scored {score}, expected {expected}, at ±{uncertainty}",
        score=plain(score),
        expected=fixed(expected, 2),
        uncertainty=whole(uncertainty),
    )
    margin = [] if margin_weight == 1 else [tr("× {weight} for the margin", weight=plain(margin_weight))]
    return with_label(parted(game, *margin), signed(change, 2))


def new_rating_step(rating: float, change: float) -> Step:
    new = rating + change
    # 1520.497 must not be shown as 1520.50 and then rounded down.
    places = next((p for p in range(2, 9) if whole(float(rounded(new, p))) == whole(new)), 9)
    formula = f"{plain(rating, places)} {'-' if change < 0 else '+'} {fixed(abs(change), places)}"
    remark = "" if new == whole(new) else tr("shown as {rating}", rating=whole(new))
    return Step(tr("New rating"), formula, plain(new, places), remark)
