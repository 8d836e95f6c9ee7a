"""A document as one HTML file, which fetches nothing and runs no script."""

from collections.abc import Sequence
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined, Template

from bot.language import spoken, tr
from bot.render import widths
from bot.render.document import INK, MUTED, RULE, Column, Document, Label, Point

MOST_ROWS = 5000
_THEMED = {INK: "ink", MUTED: "muted", RULE: "rule"}
_LETTERING = 0.9  # Labels are set a little small, since the reader's font may be wider than the estimate.


def _path(points: Sequence[Point]) -> str:
    return " ".join(f"{x:g},{y:g}" for x, y in points)


def _trend(ratings: Sequence[float]) -> str:
    """In a box of 100 by 24. A steady rating stays a steady line."""
    middle, reach = (max(ratings) + min(ratings)) / 2, max(20, (max(ratings) - min(ratings)) / 2)
    step = 96 / (len(ratings) - 1)
    return _path(
        [(round(2 + n * step, 1), round(12 - 10 * (rating - middle) / reach, 1)) for n, rating in enumerate(ratings)]
    )


def _trend_in_words(ratings: Sequence[float]) -> str:
    return tr("From {first} to {last}", context="two ratings", first=round(ratings[0]), last=round(ratings[-1]))


def _font_size(label: Label) -> float:
    fitting = label.room / widths.width(label.text, is_bold=label.is_bold) if label.room else label.size
    return round(_LETTERING * min(label.size, fitting), 1)


def _details(row: Sequence[str], columns: Sequence[Column]) -> list[str]:
    """Returns what a phone shows under a row for its detail columns. A text, such as a date, needs no heading."""
    return [
        value if column.kind == "text" else f"{column.heading} {value}"
        for column, value in zip(columns, row, strict=True)
        if column.is_detail and value
    ]


@cache
def _template() -> Template:
    loader = PackageLoader("bot.render", ".")
    environment = Environment(
        loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters.update(
        path=_path,
        trend=_trend,
        trend_in_words=_trend_in_words,
        themed=_THEMED.get,
        font_size=_font_size,
        details=_details,
    )
    return environment.get_template("page.html")


def html(document: Document) -> bytes:
    page = _template().render(document=document.cut(MOST_ROWS), language=spoken().code, trend_heading=tr("Trend"))
    return page.encode()
