"""A name that a table spreads over several columns, such as Name and Vorname. One part alone makes two Müllers one."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from bot.formats.files.sheets import Cells, Sheet, squashed
from bot.formats.typed_words import any_of

# By the part of a name that they head. A plain “name” is whichever part the other column is not.
_HEADINGS = {
    "given": "firstname firstnames givenname forename vorname prenom prenoms primeironome",
    "plain": "name nom nombre nombres nome",
    "family": "lastname surname familyname nachname familienname nomdefamille apellido apellidos primerapellido "
    "apellido1 apellidopaterno sobrenome ultimonome",
    "second family": "segundoapellido apellido2 apellidomaterno",
}
_PARTS = {word: part for part, listing in _HEADINGS.items() for word in listing.split()}
_HEADING = re.compile(rf"(?P<before>.*?)(?P<word>{any_of(_PARTS)})(?P<after>.*)")
_FIRST_AND_LAST = {"first": "firstname", "last": "lastname"}


class SplitName(NamedTuple):
    indexes: tuple[int, ...]  # Its columns, with the given name first.
    heading: str  # What one column for it would be called: “name”, or for one side's player “whitename”.

    def whole(self, cells: Sequence[str]) -> str:
        """Returns a row's name. A cell that only repeats words of a longer one adds nothing."""
        parts = [cells[index].split() for index in self.indexes if index < len(cells)]
        return " ".join(word for part in parts if not any(set(part) < set(other) for other in parts) for word in part)


def split_names(header: Sequence[str]) -> list[SplitName]:
    """Returns the names that the headings spread out. Beside both parts, a plain “name” is taken to be whole."""
    headings = list(map(squashed, header))
    if _FIRST_AND_LAST.keys() <= set(headings) and "second" not in headings:  # Otherwise they are places.
        headings = [_FIRST_AND_LAST.get(heading, heading) for heading in headings]
    seen = Counter[tuple[str, str]]()
    people: defaultdict[tuple[str, int], dict[str, int]] = defaultdict(dict)
    for index, heading in enumerate(headings):
        if found := _HEADING.fullmatch(heading):
            whole, part = f"{found['before']}name{found['after']}", _PARTS[found["word"]]
            seen[whole, part] += 1  # Each side may have the same headings.
            people[whole, seen[whole, part]][part] = index
    return [
        SplitName(tuple(parts[part] for part in _HEADINGS if part in parts), whole)
        for (whole, _), parts in people.items()
        if len(parts.keys() - {"second family"}) == 2
    ]


def _stands_alone_elsewhere(sheet: Sheet, name: SplitName, all_parts: Collection[int]) -> bool:
    """Whether another column calls these people by one part alone, so that joining would make two players of each."""
    others = [set(sheet.values(i)) for i, kind in sheet.kinds.items() if kind == "text" and i not in all_parts]
    parts = [set(sheet.values(index)) for index in name.indexes]
    return any(2 * len(other & part) > len(other) for other in others for part in parts)


def with_whole_names(sheet: Sheet, chosen: Collection[str]) -> Sheet:
    """Returns the sheet with each split name in the first of its columns. The others are empty, so letters still hold.

    A name is left apart if the organiser has `chosen` one of its columns by its heading.
    """
    found, spoken_of = split_names(sheet.header), set(map(squashed, chosen))
    all_parts = {index for name in found for index in name.indexes}
    found = [name for name in found if spoken_of.isdisjoint(squashed(sheet.header[i]) for i in name.indexes)]
    found = [name for name in found if not _stands_alone_elsewhere(sheet, name, all_parts)]
    if not found:
        return sheet

    def joined(cells: Sequence[str], *, is_header: bool = False) -> list[str]:
        row = [*cells, *[""] * (len(sheet.header) - len(cells))]
        for name in found:
            parts = " + ".join(sheet.header[index] for index in name.indexes).replace(")", "")
            for index in name.indexes:
                row[index] = ""
            # A heading's role is told without what stands in brackets at its end.
            row[min(name.indexes)] = f"{name.heading} ({parts})" if is_header else name.whole(cells)
        return row

    def source() -> Iterator[Cells]:
        for number, cells in sheet.source():
            yield number, cells if number < sheet.first_row else joined(cells, is_header=cells == sheet.header)

    return Sheet(source, joined(sheet.header, is_header=True), sheet.first_row)
