"""Whether “Ann, Bob” is one name or two."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache

from bot.errors import quoted
from bot.formats.files.columns import Layout
from bot.formats.files.questions import Asking, Choice, Question
from bot.formats.files.reading import Unskippable
from bot.formats.lineups import parse_side
from bot.ladder import names

_SIGNS = ("&", "+", ",")
_JOINING_WORD = re.compile(r"\S ([a-zи]{1,3}) \S")  # Such as and, und or y; or van, which is why it is asked.


def _parts(cell: str, sign: str) -> list[str]:
    pattern = rf" {re.escape(sign)} " if sign.isalpha() else re.escape(sign)
    parts = [part.strip() for part in re.split(pattern, cell)]
    return parts if all(parts) and not cell.startswith('"') else [cell]


def _seems_to_join(sign: str, rows: Counter[tuple[str, ...]], cells: set[str], is_chess: bool) -> str | None:
    """A cell in which it may join partners. Teams face teams, and partners also play alone or with others."""
    split = {cell: parts for cell in cells if " + " not in cell and len(parts := _parts(cell, sign)) > 1}
    facing = [row for row in rows if len(row) > 1 and all(cell in split for cell in row)]
    firsts, lasts = ({parts[end] for parts in split.values()} for end in (0, -1))
    recurring = cells | (firsts & lasts)
    mixed = [cell for cell, parts in split.items() if all(part in recurring for part in parts)]
    if sign.isalpha():
        is_usual = 10 * sum(rows[row] for row in facing) >= rows.total()
        return next((row[0] for row in facing if is_usual or set(row) <= set(mixed)), None)
    if sign == "&":
        return min(split, default=None)
    if sign == "," and is_chess:
        return min(mixed, default=None)
    return facing[0][0] if facing else min(mixed, default=None)


def _answers(said: str | None) -> dict[str, bool]:
    """For each sign that the partners option names, whether it joins."""
    return {
        item.strip().removeprefix("not "): not item.strip().startswith("not ")
        for item in (said or "").split(";")
        if item.strip()
    }


def ask_about_partners(layout: Layout, roles: Sequence[str], said: str | None) -> None:
    answers = _answers(said)
    if "none" in answers:
        return
    indexes = [layout.columns[role] for role in roles if role in layout.columns]
    rows = Counter(tuple(row[i][:200] for i in indexes if i < len(row) and row[i]) for _, row in layout.sheet.rows())
    cells = {cell for row in rows for cell in row}
    words = Counter(word for cell in cells for word in _JOINING_WORD.findall(cell))
    is_chess = layout.heading("player1").startswith("white")
    signs = [sign for sign in _SIGNS if any(sign in cell for cell in cells)] + [
        word for word, _ in words.most_common(2)
    ]
    for sign in signs:
        if sign not in answers and (cell := _seems_to_join(sign, rows, cells, is_chess)):
            choices = Choice(f"Partners: {' + '.join(_parts(cell, sign))}", sign), Choice("One name", f"not {sign}")
            raise Asking([Question("Names", f"Is {quoted(cell)} one name, or partners?", "partners", choices)])


def side_reader(said: str | None) -> Callable[[str], tuple[str, ...]]:
    """From a cell to the players in it."""
    signs = [sign for sign, joins in _answers(said).items() if joins and sign != "none"]

    @cache
    def side(cell: str) -> tuple[str, ...]:
        cell = names.tidy(cell)
        if re.search(r"\w ?&$|\w \+$", cell):
            raise Unskippable(
                f"The name {quoted(cell)} ends in {cell[-1]}, as if the partner were on the next row. "
                "Put both in one cell, like Ann + Bob."
            )
        parts = [cell]
        for sign in signs:
            parts = [part for whole in parts for part in _parts(whole, sign)]
        return tuple(names.clean(name) for part in parts for name in parse_side(part))

    return side
