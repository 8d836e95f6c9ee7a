"""One page of a long list."""

from typing import NamedTuple


class Page(NamedTuple):
    number: int
    last: int
    offset: int
    total: int


def page_of(number: int, total: int, size: int) -> Page:
    """Returns page `number`, or the nearest that exists, since a list may have shrunk after its button was drawn."""
    last = max(1, -(-total // size))
    number = max(1, min(number, last))
    return Page(number, last, (number - 1) * size, total)
