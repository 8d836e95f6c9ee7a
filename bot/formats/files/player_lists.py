"""A list of players as it is typed or pasted: a name on each line, perhaps with a rating, or names with commas."""

import re
from datetime import date
from itertools import pairwise
from typing import NamedTuple

from bot.errors import Refusal, quoted
from bot.formats.files import columns, typed_duels
from bot.formats.files.name_columns import split_names
from bot.formats.files.questions import Hints
from bot.formats.files.reading import FileRow, LeftOut, Reading, fault_in
from bot.formats.files.reasons import Why
from bot.formats.files.rosters import listed_rating
from bot.formats.files.sheets import squashed
from bot.formats.lineups import check_spaced_thousands
from bot.ladder import names
from bot.language import tr

_GAP = r"[\s,;:|=–—-]"
_RATING = r"[1-9](?:[.,'’][0-9]{3}|[0-9]{2,3}(?:[.,][0-9]{1,2})?)"
_BULLET = re.compile(r"^(?:[-–—•]|\*\s)\s*")
_PLACE = re.compile(rf"^(?:#[0-9]{{1,3}}(?![0-9])[.)]?{_GAP}*|[0-9]{{1,3}}[.)](?:\s+|(?=\D)))")  # "#1" or "1."
_NUMBER = re.compile(rf"^([0-9]{{1,3}}){_GAP}+(?=[^\W\d]|[@\"])")
_RATING_LAST = re.compile(rf"(?P<name>.+?)(?:{_GAP}+|\s*[(\[])(?P<rating>{_RATING})[?)\]]*")
_RATING_FIRST = re.compile(rf"(?P<rating>{_RATING}){_GAP}+(?P<name>.+)")
_UNRATED = re.compile(rf"(?i)(?:{_GAP}*[\s(,;](?:unr\.?|unrated|n/a)\)?|[\t,;]\s*[-0]?)$")
_HEADING = "names?|players?|rating|elo|spieler|nombre|jugador(?:es)?|nom|joueurs?|nome|jogador(?:es)?"
_HEADINGS = re.compile(rf"(?i)\W*(?:(?:no|rank|full|{_HEADING})\W+){{0,4}}(?:{_HEADING})\W*")
_RATING_HEADINGS = {*columns.HEADINGS["rating"], "dwz", "ttr", "wertung", "classement"}
_BETWEEN_NAMES = re.compile(r"(?i)[,;](?!\s*(?:[\d,;]|unr\b|unrated|n/a|$))")  # A comma before a rating parts no names.
_ENDS_IN_RATING = re.compile(rf"[^\W\d] {_RATING}$")
_FURTHER_CELL = re.compile(rf"\t|[,;]\s*[0-9]|[^\W\d] {_RATING}[,;]")  # The last is as in "Ann 1650, GER".


class _Entry(NamedTuple):
    line: int
    text: str
    had_place: bool  # It began with "#1" or "1.", so a number that follows is no place.


def _entry(line: int, typed: str) -> _Entry:
    text, places = _PLACE.subn("", _BULLET.sub("", typed.strip()))
    return _Entry(line, text.rstrip(",; "), bool(places))


def _commas_part_names(lines: list[_Entry]) -> bool:
    """Whether the list's commas stand between names, as against inside names such as “Lee, Ann”."""
    parts = [_BETWEEN_NAMES.split(_NUMBER.sub("", line.text)) for line in lines]
    runs, pairs = sum(len(own) > 2 for own in parts), sum(len(own) == 2 for own in parts)
    has_rated_run = any(len(own) > 1 and all(map(_ENDS_IN_RATING.search, own)) for own in parts)
    return len(lines) == 1 or has_rated_run or (runs > 0 and runs >= pairs)


def _more_than_a_player(typed: str) -> Refusal:
    return Refusal(
        tr("{text} has more than a name and a rating. For a whole table, import the spreadsheet.", text=quoted(typed))
    )


def _table_entries(text: str) -> list[_Entry] | None:
    """Returns a table's rows as a name and a rating each, if its headings spread a name over several columns."""
    lines = [(number, line) for number, line in enumerate(text.splitlines(), 1) if line.strip()]
    rows = [(number, typed_duels.cells(line, header=lines[0][1])) for number, line in lines]
    header = rows[0][1] if rows else []
    if len(found := split_names(header)) != 1:
        return None
    rated = [index for index, heading in enumerate(header) if squashed(heading) in _RATING_HEADINGS]
    if len(rated) > 1 or (not rated and sum(map(bool, header)) > len(found[0].indexes)):
        raise fault_in("Line", lines[0][0], _more_than_a_player(lines[0][1]))  # A year of birth looks like a rating.
    entries = [_Entry(rows[0][0], "name", had_place=True)]
    for number, cells in rows[1:]:
        if not rated and (last := _RATING_LAST.fullmatch(cells[-1])):  # As in “Lee, Ann 1650”.
            cells[-1:] = last["name"], last["rating"]
        kept = [found[0].whole(cells), *(cells[i] for i in rated or [len(header)] if i < len(cells))]
        entries.append(_Entry(number, "\t".join(filter(None, kept)), had_place=True))
    return [entry for entry in entries if entry.text]


def _entries(text: str) -> list[_Entry]:
    lines = [entry for number, line in enumerate(text.splitlines(), 1) if (entry := _entry(number, line)).text]
    if not _commas_part_names(lines):
        return lines
    entries = []
    for line in lines:
        first, *others = _BETWEEN_NAMES.split(line.text)
        entries += [line._replace(text=first.strip()), *(_entry(line.line, other) for other in others)]
    return entries


def _is_numbered(entries: list[_Entry]) -> bool:
    """Whether a bare number before a name is a place in the list, as against a rating or a part of the name."""
    numbers = [int(found[1]) for entry in entries if not entry.had_place and (found := _NUMBER.match(entry.text))]
    is_rising = all(earlier <= later for earlier, later in pairwise(numbers))
    placed = len(numbers) + sum(entry.had_place for entry in entries)
    return bool(numbers) and 2 * placed >= len(entries) and numbers[0] < 100 and is_rising


def _name(typed: str) -> str:
    if _FURTHER_CELL.search(typed.strip()):
        raise _more_than_a_player(typed)
    name = names.clean(typed.strip(' "').removeprefix("@"))
    if name.isdecimal():
        raise Refusal(tr("{text} is no name. Write one on each line, like: Ann Lee 1650", text=quoted(name)))
    return name


def read_players(text: str, today: date, hints: Hints) -> tuple[Reading, list[tuple[int, str]]]:
    """Returns the ratings as a reading, and the names that have none, each with its line's number."""
    reading, unrated = Reading(today, hints, "Line", source="form", may_skip=False), []
    entries = _table_entries(text) or _entries(text)
    is_numbered = _is_numbered(entries)
    for number, entry, had_place in entries:
        with reading.at(number):
            if len(entry) > 2 * names.MAX_LENGTH:  # The patterns would be slow on it.
                raise Refusal(
                    tr("{text} is too long for a name and a rating. Write one player on each line.", text=quoted(entry))
                )
            if _HEADINGS.fullmatch(entry):
                raise LeftOut(Why.HEADING)
            entry = _UNRATED.sub("", _NUMBER.sub("", entry) if is_numbered and not had_place else entry)
            if rated := _RATING_LAST.fullmatch(entry) or _RATING_FIRST.fullmatch(entry):
                if re.search(r"\s[12]$", rated["name"]):  # No rating begins with another figure and a space.
                    check_spaced_thousands([(rated["name"], rated["rating"])])
                reading.rows.append(FileRow(number, None, listed_rating(_name(rated["name"]), rated["rating"])))
            else:
                unrated.append((number, _name(entry)))
    reading.close()
    return reading, unrated
