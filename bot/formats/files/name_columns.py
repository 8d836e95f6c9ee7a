"""A name that a table spreads over several columns, such as Name and Vorname. One part alone makes two Müllers one."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from bot.errors import quoted
from bot.formats.files.columns import PARTS, Choices
from bot.formats.files.questions import Asking, Choice, Question
from bot.formats.files.reading import NameParts
from bot.formats.files.sheets import Cells, Sheet, squashed
from bot.formats.typed_words import any_of
from bot.ladder.names import tidy
from bot.language import tr
from bot.words import listed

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
_JOINED, _APART = "joined", "apart"
_NEW = "new"  # Joined, and the players whom the ladder has under one part of these names are other people.


class SplitName(NamedTuple):
    indexes: tuple[int, ...]  # Its columns, with the given name first.
    heading: str  # What one column for it would be called: “name”, or for one side's player “whitename”.
    plain: int | None  # Its column that is headed just “name”, and so may hold all of it.

    def whole(self, cells: Sequence[str]) -> str:
        """Returns a row's name. A cell that only repeats words of a longer plain name adds nothing."""
        parts = {index: cells[index].split() for index in self.indexes if index < len(cells)}
        plain = set(() if self.plain is None else parts.get(self.plain, ()))
        return " ".join(word for part in parts.values() if not set(part) < plain for word in part)


def split_names(header: Sequence[str]) -> list[SplitName]:
    """Returns the names that the headings spread out. Beside both parts, a plain “name” is taken to be whole."""
    headings = list(map(squashed, header))
    is_side_by_side = any(set(two) == _FIRST_AND_LAST.keys() for two in pairwise(headings))
    if is_side_by_side and "second" not in headings:  # Otherwise they are places.
        headings = [_FIRST_AND_LAST.get(heading, heading) for heading in headings]
    seen = Counter[tuple[str, str]]()
    people: defaultdict[tuple[str, int], dict[str, int]] = defaultdict(dict)
    for index, heading in enumerate(headings):
        if found := _HEADING.fullmatch(heading):
            whole, part = f"{found['before']}name{found['after']}", _PARTS[found["word"]]
            seen[whole, part] += 1  # Each side may have the same headings.
            people[whole, seen[whole, part]][part] = index
    return [
        SplitName(tuple(parts[part] for part in _HEADINGS if part in parts), whole, parts.get("plain"))
        for (whole, _), parts in people.items()
        if len(parts.keys() - {"second family"}) == 2
    ]


def _to_join(sheet: Sheet, choices: Choices) -> list[SplitName]:
    """Returns the split names whose columns may be joined: none, if the organiser has said to keep them apart.

    A name is also left alone if an answer names one of its headings, as `ignore=Vorname` does. Joining replaces those
    headings, so the answer would no longer find its column.
    """
    answered = {squashed(column) for _, column in choices}
    found = [] if dict(choices).get(PARTS) == _APART else split_names(sheet.header)
    return [name for name in found if answered.isdisjoint(squashed(sheet.header[index]) for index in name.indexes)]


def keep_apart() -> Choice:
    return Choice(tr("Keep them apart"), f"{PARTS}={_APART}")


def join_as_new_players() -> Choice:
    return Choice(tr("They are other players"), f"{PARTS}={_NEW}")


def ask_whether_to_join(sheet: Sheet, choices: Choices) -> None:
    """Asks once for a file's headings. Its cells cannot tell, as the ladder may know these people by one part alone."""
    for name in [] if dict(choices).get(PARTS) in (_JOINED, _NEW) else _to_join(sheet, choices):
        for _, cells in sheet.rows():
            if (whole := name.whole(cells)) and whole not in map(tidy, cells):
                text = tr(
                    "Do {headings} make one name, as in {name}? If the ladder or another column has these players "
                    "under one part alone, keep them apart, or each will become two players.",
                    headings=listed([quoted(sheet.header[index]) for index in name.indexes]),
                    name=quoted(whole),
                )
                answers = Choice(tr("Join them"), f"{PARTS}={_JOINED}"), keep_apart()
                raise Asking([Question(tr("Parts of a name"), text, "columns", answers)])


def with_whole_names(sheet: Sheet, choices: Choices, name_parts: dict[str, NameParts]) -> Sheet:
    """Returns the sheet with each split name in the first of its columns. The others are empty, so letters hold.

    Reading its rows fills `name_parts`, by which the import finds players whom the ladder has under one part alone.
    """
    found = _to_join(sheet, choices)
    if not found:
        return sheet
    notes_parts = dict(choices).get(PARTS) != _NEW

    def whole(name: SplitName, row: Sequence[str]) -> str:
        text = name.whole(row)
        if notes_parts and text not in name_parts:
            name_parts[tidy(text)] = NameParts(*(row[index] for index in name.indexes[:2]))
        return text

    def heading(name: SplitName) -> str:
        """A heading's role is told without what stands in brackets at its end."""
        parts = " + ".join(sheet.header[index] for index in name.indexes).replace(")", "")
        return f"{name.heading} ({parts})"

    def joined(cells: Sequence[str], *, is_header: bool = False) -> list[str]:
        row = [*cells, *[""] * (len(sheet.header) - len(cells))]
        for name in found:
            text = heading(name) if is_header else whole(name, row)
            for index in name.indexes:
                row[index] = ""
            row[min(name.indexes)] = text
        return row

    def source() -> Iterator[Cells]:
        for number, cells in sheet.source():
            yield number, cells if number < sheet.first_row else joined(cells, is_header=cells == sheet.header)

    titles = {min(name.indexes): " + ".join(map(sheet.title, name.indexes)) for name in found}
    return Sheet(source, joined(sheet.header, is_header=True), sheet.first_row, titles)
