"""A list of players as it is typed or pasted: a name on each line, perhaps with a rating, or names with commas."""

import re
from datetime import date

from bot.errors import Refusal, quoted
from bot.formats.files.questions import Hints
from bot.formats.files.reading import FileRow, LeftOut, Reading
from bot.formats.files.rosters import rating_row
from bot.ladder import names

_NUMBERING = re.compile(r"^(?:[0-9]{1,3}(?:[.)] ?|\t| (?=[^\W\d]))|[-•*] )")
_RATED = re.compile(r"(.+?)(?:[\s,;:|–-]+|\s*[(\[])([1-9][0-9]{2,3}(?:[.,][0-9]+)?)[?)\]]*")
_UNRATED = re.compile(r"(?i)(?:[\t,;]\s*(?:-|0|unr|unrated|n/a)?|\s*\((?:unr\.?|unrated)\))$")
_HEADINGS = re.compile(r"(?i)\W*(?:(?:no|rank)\W+)?(?:names?|players?)(?:\W+(?:rating|elo))?\W*")
_BETWEEN_NAMES = re.compile(r"[,;](?=\s*[^\d\s,;])")  # A comma before a number only leads to a rating.


def _entries(text: str) -> list[tuple[int, str]]:
    """Returns each entry with its line's number. In a list with a name a line, “Lee, Ann” is one name."""
    lines = [(number, line.strip()) for number, line in enumerate(text.splitlines(), 1) if line.strip()]
    if len(lines) == 1 or any(len(_BETWEEN_NAMES.findall(line)) > 1 for _, line in lines):
        return [(number, entry.strip()) for number, line in lines for entry in _BETWEEN_NAMES.split(line)]
    return lines


def _name(typed: str) -> str:
    if "\t" in typed.strip():
        raise Refusal(f"{quoted(typed)} has more than a name and a rating. For a whole table, import the spreadsheet.")
    name = names.clean(typed.strip(' "').removeprefix("@"))
    if name.isdecimal():
        raise Refusal(f"{quoted(name)} is no name. Write one on each line, like: Ann Lee 1650")
    return name


def read_players(text: str, today: date, hints: Hints) -> tuple[Reading, list[tuple[int, str]]]:
    """Returns the ratings as a reading, and the names that have none, each with its line's number."""
    reading, unrated = Reading(today, hints, "Line", is_typed=True, may_skip=False), []
    entries = _entries(text)
    # A bare number may begin a name, unless most entries have one.
    is_numbered = 2 * sum(bool(_NUMBERING.match(entry)) for _, entry in entries) > len(entries)
    for number, entry in entries:
        with reading.at(number):
            if _HEADINGS.fullmatch(entry):
                raise LeftOut("A heading")
            entry = _UNRATED.sub("", _NUMBERING.sub("", entry) if is_numbered else entry)
            if rated := _RATED.fullmatch(entry):
                reading.rows.append(FileRow(number, None, rating_row(_name(rated[1]), rated[2])))
            else:
                unrated.append((number, _name(entry)))
    reading.close()
    return reading, unrated
