"""Whether “Ann, Bob” is one name or two."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cache, lru_cache
from itertools import chain, filterfalse

from bot.errors import quoted
from bot.formats.files.questions import ASK, Asking, Choice, Hints, Question
from bot.formats.files.reading import Unskippable
from bot.formats.lineups import NOBODY, parse_side
from bot.ladder import names
from bot.language import tr

# Signs that are seldom inside one name. Quotes keep the spaces that tell a dash from a hyphen.
_JOINING = ("&", "+", "/", '" - "', "–", "—", "・", "、")
_WORD = "[a-zи]{1,3}"  # Such as and, und or y; or van, which is why it is asked.
_GAP = re.compile(rf"""(?<=[\w.])(?: {_WORD} |[^\w.'’"]+)(?=\w)""")
MOST_SPLITS = 74  # Three menus, with the answer that none is meant.

_Rows = Callable[
    [], list[tuple[str, ...]]
]  # Each row's names. Most sheets never need them, so they are made on demand.


def offer_to_split() -> Choice:
    return Choice(tr("Split a name into partners"), ASK, "partners")


def _parts(cell: str, sign: str) -> list[str]:
    parts = [part.strip() for part in cell.split(f" {sign} " if sign.isalpha() else sign.strip('"') or sign)]
    return parts if all(parts) and not cell.startswith('"') else [cell]


def names_in(cell: str) -> list[str]:
    """The sides of a finishing order, such as Ann > Bob = Cy. Any other cell is one."""
    return re.split(" [>=] ", cell)


def _answers(hints: Hints) -> dict[str, bool]:
    """For each item of the partners option, whether it joins: a sign, or one name as in Ann Bob=Ann + Bob."""
    return {item.removeprefix("not "): not item.startswith("not ") for item in hints.said("partners")}


def _seems_to_join(sign: str, rows: _Rows, cells: set[str], is_chess: bool) -> str | None:
    """A cell in which it may join partners. Teams face teams, and partners also play alone or with others."""
    split = {cell: parts for cell in cells if " + " not in cell and len(parts := _parts(cell, sign)) > 1}
    if sign in _JOINING or not split:
        return min(split, default=None)
    facing = [row for row in rows() if len(row) > 1 and all(map(split.__contains__, row))]
    firsts, lasts = ({parts[end] for parts in split.values()} for end in (0, -1))
    shared = {part for part, uses in Counter(chain(*split.values())).items() if uses > 1}
    recurring = cells | (firsts & lasts if sign == "," else shared)  # Two people may share a first or a last name.
    mixed = {cell for cell, parts in split.items() if all(part in recurring for part in parts)}
    if sign.isalpha():
        is_usual = 10 * len(facing) >= len(rows())
        return next((row[0] for row in facing if is_usual or set(row) <= mixed), None)
    return facing[0][0] if facing and sign == "," and not is_chess else min(mixed, default=None)


def ask_about_partners(columns: Sequence[Sequence[str]], hints: Hints, is_chess: bool) -> None:
    """Asks about the first sign that may join partners in these columns of names. In chess, commas seldom do."""
    answers = _answers(hints)
    if "none" in answers:
        return

    @cache
    def rows() -> list[tuple[str, ...]]:
        return [tuple(cell[:200] for cell in row if cell) for row in zip(*columns, strict=True)]

    written = {cell[:200] for cell in set(chain(*columns)) if cell}
    slashed = {cell for cell in written if "/" in cell}
    with_slashes = filterfalse(slashed.isdisjoint, rows() if slashed else ())
    if all(len(row) == 2 and row[0].count("/") == row[1].count("/") == 1 for row in with_slashes):
        answers.setdefault("/", True)  # Ann/Bob against Cy/Di is the usual way to write doubles.
    cells = {name for cell in written for name in names_in(cell) if name.casefold() not in NOBODY}
    words = Counter(word for cell in cells for word in re.findall(rf"\S ({_WORD}) \S", cell))
    for sign in [*_JOINING, ",", "-", *(word for word, _ in words.most_common(2))]:
        if sign.strip('" ') in answers or sign in answers or (sign == "-" and '" - "' in answers):
            continue
        if cell := _seems_to_join(sign, rows, cells, is_chess):
            apart = Choice(tr("Partners: {names}", names=" + ".join(_parts(cell, sign))), sign)
            text = tr("Is {cell} one name, or partners?", cell=quoted(cell))
            raise Asking([Question(tr("Names"), text, "partners", (apart, Choice(tr("One name"), f"not {sign}")))])


def _at_every(gap: str, example: str) -> str:
    if gap == " ":
        return tr("At every space: {example}", example=example)
    return tr("At every {sign}: {example}", sign=quoted(gap), example=example)


def ask_where_to_split(cells: Iterable[str], hints: Hints) -> None:
    """If `offer_to_split` was taken, offers each sign in the names, and then single names, the longest first."""
    if hints.said("partners")[-1:] != [ASK]:
        return
    everywhere, singly, side = dict[str, Choice](), list[Choice](), side_reader(hints)
    plain = {names.tidy(cell) for cell in set(cells) if len(cell) <= names.MAX_LENGTH and not re.search('[;="]', cell)}
    for cell in sorted(plain, key=lambda cell: (-len(cell), cell)):
        for gap in _GAP.finditer(cell) if len(side(cell)) == 1 else ():
            sign = f'"{gap[0]}"' if gap[0] in (" ", " - ") else gap[0].strip()
            apart = f"{cell[: gap.start()]} + {cell[gap.end() :]}"
            if sign not in everywhere:
                everywhere[sign] = Choice(_at_every(gap[0], apart), sign)
            if len(singly) < MOST_SPLITS:
                singly.append(Choice(tr("Only {partners}", partners=apart), f"{cell}={apart}"))
    choices = Choice(tr("None of these"), "done"), *[*everywhere.values(), *singly][:MOST_SPLITS]
    raise Asking([Question(tr("Partners"), tr("Which names are partners?"), "partners", choices, many=True)])


def side_reader(hints: Hints) -> Callable[[str], tuple[str, ...]]:
    """From a cell to the players in it."""
    joining = [item for item, joins in _answers(hints).items() if joins and item not in ("none", "done", ASK)]
    apart = {whole.strip(): partners for item in joining for whole, _, partners in [item.partition("=")] if partners}

    clean = cache(names.clean)  # A player's name is then one string, whoever their partner is.

    @lru_cache(maxsize=20_000)
    def side(cell: str) -> tuple[str, ...]:
        cell = names.tidy(cell)
        if re.search(r"\w ?&$|\w \+$", cell):
            raise Unskippable(
                tr(
                    "The name {name} ends in {sign}, as if the partner were on the next row. "
                    "Put both in one cell, like Ann + Bob.",
                    name=quoted(cell),
                    sign=cell[-1],
                )
            )
        parts = list(parse_side(apart.get(cell, cell).strip()))
        for sign in joining if '"' not in cell else ():
            parts = [part for whole in parts for part in _parts(whole, sign)]
        return tuple(map(clean, parts))

    return side
