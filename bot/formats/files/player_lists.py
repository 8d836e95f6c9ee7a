"""A list of players as it is typed or pasted: a name on each line, perhaps with a rating, or names with commas."""

import re
from datetime import date
from itertools import pairwise

from bot.errors import Refusal, quoted
from bot.formats.files.questions import Hints
from bot.formats.files.reading import FileRow, LeftOut, Reading
from bot.formats.files.rosters import listed_rating
from bot.ladder import names

_GAP = r"[\s,;:|=–—-]"
_RATING = r"[1-9](?:[.,'’][0-9]{3}|[0-9]{2,3}(?:[.,][0-9]{1,2})?)"
_MARKER = re.compile(r"^(?:[-–—•*]\s*|#[0-9]{1,3}[.):]?\s*|[0-9]{1,3}[.)](?:\s+|(?=\D)))")  # A bullet, or "1."
_NUMBER = re.compile(rf"^([0-9]{{1,3}}){_GAP}+(?=[^\W\d]|[@\"])")
_RATING_LAST = re.compile(rf"(?P<name>.+?)(?:{_GAP}+|\s*[(\[])(?P<rating>{_RATING})[?)\]]*")
_RATING_FIRST = re.compile(rf"(?P<rating>{_RATING}){_GAP}+(?P<name>.+)")
_UNRATED = re.compile(rf"(?i)(?:{_GAP}*[\s(,;](?:unr\.?|unrated|n/a)\)?|[\t,;]\s*[-0]?)$")
_HEADINGS = re.compile(
    r"(?i)\W*(?:(?:no|rank|full|players?|names?|rating|elo)\W+){0,4}(?:names?|players?|rating|elo)\W*"
)
_BETWEEN_NAMES = re.compile(r"(?i)[,;](?!\s*(?:[\d,;]|unr\b|unrated|n/a|$))")  # A comma before a rating parts no names.
_RATED_THEN_MORE = re.compile(rf"[^\W\d] {_RATING}[,;] ?[^\W\d]")  # As in "Ann 1650, Bob".
_FURTHER_CELL = re.compile(r"\t|[,;]\s*[0-9]")


def _entries(text: str) -> list[tuple[int, str]]:
    """Returns each entry with its line's number. In a list with a name a line, “Lee, Ann” is one name."""
    lines = [(n, _MARKER.sub("", line.strip()).rstrip(",; ")) for n, line in enumerate(text.splitlines(), 1)]
    lines = [(number, line) for number, line in lines if line]
    parts = [_BETWEEN_NAMES.split(_NUMBER.sub("", line)) for _, line in lines]
    is_surname_first = 2 * sum(len(own) == 2 for own in parts) > len(lines)
    has_a_run = any(len(own) > 2 for own in parts) and not is_surname_first
    if len(lines) == 1 or has_a_run or any(_RATED_THEN_MORE.search(line) for _, line in lines):
        return [(n, _MARKER.sub("", entry.strip())) for n, line in lines for entry in _BETWEEN_NAMES.split(line)]
    return lines


def _is_numbered(entries: list[tuple[int, str]]) -> bool:
    """Whether most entries begin with a bare place in the list, as against a rating or a part of a name."""
    numbers = [int(found[1]) for _, entry in entries if (found := _NUMBER.match(entry))]
    is_rising = all(earlier <= later for earlier, later in pairwise(numbers))
    return 2 * len(numbers) >= len(entries) > 0 and numbers[0] < 100 and is_rising


def _name(typed: str) -> str:
    if _FURTHER_CELL.search(typed.strip()):
        raise Refusal(f"{quoted(typed)} has more than a name and a rating. For a whole table, import the spreadsheet.")
    name = names.clean(typed.strip(' "').removeprefix("@"))
    if name.isdecimal():
        raise Refusal(f"{quoted(name)} is no name. Write one on each line, like: Ann Lee 1650")
    return name


def read_players(text: str, today: date, hints: Hints) -> tuple[Reading, list[tuple[int, str]]]:
    """Returns the ratings as a reading, and the names that have none, each with its line's number."""
    reading, unrated = Reading(today, hints, "Line", is_typed=True, may_skip=False), []
    entries = _entries(text)
    is_numbered = _is_numbered(entries)
    for number, entry in entries:
        with reading.at(number):
            if len(entry) > 2 * names.MAX_LENGTH:  # The patterns would be slow on it.
                raise Refusal(f"{quoted(entry)} is too long for a name and a rating. Write one player on each line.")
            if _HEADINGS.fullmatch(entry):
                raise LeftOut("A heading")
            entry = _UNRATED.sub("", _NUMBER.sub("", entry) if is_numbered else entry)
            if rated := _RATING_LAST.fullmatch(entry) or _RATING_FIRST.fullmatch(entry):
                reading.rows.append(FileRow(number, None, listed_rating(_name(rated["name"]), rated["rating"])))
            else:
                unrated.append((number, _name(entry)))
    reading.close()
    return reading, unrated
