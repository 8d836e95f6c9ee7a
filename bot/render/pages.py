"""A document as one HTML file, which fetches nothing and runs no script."""

from collections.abc import Sequence
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined, Template

from bot.render.document import INK, MUTED, RULE, Document, Point

MOST_ROWS = 5000
_THEMED = {INK: "ink", MUTED: "muted", RULE: "rule"}


def _path(points: Sequence[Point]) -> str:
    return " ".join(f"{x:g},{y:g}" for x, y in points)


def _trend(ratings: Sequence[float]) -> str:
    """In a box of 100 by 24. A steady rating stays a steady line."""
    middle, reach = (max(ratings) + min(ratings)) / 2, max(20, (max(ratings) - min(ratings)) / 2)
    step = 96 / (len(ratings) - 1)
    return _path(
        [(round(2 + n * step, 1), round(12 - 10 * (rating - middle) / reach, 1)) for n, rating in enumerate(ratings)]
    )


@cache
def _template() -> Template:
    loader = PackageLoader("bot.render", ".")
    environment = Environment(
        loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters.update(path=_path, trend=_trend, themed=_THEMED.get)
    return environment.get_template("page.html")


def html(document: Document) -> bytes:
    return _template().render(document=document.cut(MOST_ROWS)).encode()
