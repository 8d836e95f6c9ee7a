"""Which column of a sheet holds what."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from bot.errors import Refusal, quoted

_FIRST = "player1 playera playerone p1 team1 teama teamone white home side1 name1 spieler1 weiss heim blancs blancas"
_SECOND = "player2 playerb playertwo p2 team2 teamb teamtwo black away side2 name2 spieler2 schwarz gast noirs negras"
_DATE = "date dateplayed playedon playedat matchdate gamedate datetime timestamp when datum fecha day"


def _sides(words: str) -> list[str]:
    return [f"{word}{suffix}" for word in words.split() for suffix in ("", "name", "player", "team")]


def _points(words: str, digit: str, letter: str) -> list[str]:
    kinds = ("score", "goals", "points", "pts", "sets", "games", "result")
    owners = (digit, letter, *words.split())
    return [name for kind in kinds for owner in owners for name in (f"{owner}{kind}", f"{kind}{owner}")]


# For each role, its usual headings without spaces or punctuation, the likeliest first.
HEADINGS: dict[str, list[str]] = {
    "date": _DATE.split(),
    "time": ["time", "starttime", "uhrzeit"],
    "player1": [*_sides(_FIRST), "challenger", "player", "name", "team"],
    "player2": [*_sides(_SECOND), "opponent", "opponentname", "visitor", "visitors", "defender"],
    "partner1": ["partner1", "partner", "player1partner"],
    "partner2": ["partner2", "opponentpartner", "player2partner"],
    "winner": ["winner", "winnername", "wonby", "winningteam", "winners", "sieger"],
    "loser": ["loser", "losername", "losingteam", "losers", "verlierer"],
    "draw": ["draw", "tie", "isdraw", "drawn"],
    "result": ["result", "results", "outcome", "res", "wl", "wld", "wdl", "ergebnis", "resultat", "resultado"],
    "score": ["score", "scores", "finalscore", "sets", "ft"],
    "score1": [*_points(f"{_FIRST} winner player", "1", "a"), "fthg"],
    "score2": [*_points(f"{_SECOND} loser opponent", "2", "b"), "ftag"],
    "rating": ["rating", "elo", "startrating", "startingrating", "initialrating", "currentrating", "elorating", "rtg"],
    "places": ["places"],
    "kind": ["recordkind"],
    "detail": ["recorddetail"],
}  # fmt: skip
_PAIRED = ("player", "team", "name", "score", "goals", "points")
_KNOWN = frozenset(heading for headings in HEADINGS.values() for heading in headings)
_EXAMPLE = "player1=Host, player2=Visitor, result=D"


class Layout(NamedTuple):
    header: Sequence[str]  # Empty when the columns were given by position.
    columns: dict[str, int]

    @property
    def is_ratings(self) -> bool:
        return self.columns.keys() == {"player1", "rating"}

    def heading(self, role: str) -> str:
        index = self.columns.get(role)
        return _squashed(self.header[index]) if index is not None and index < len(self.header) else ""

    def describe(self) -> str:
        def label(role: str, index: int) -> str:
            heading = self.header[index] if index < len(self.header) else f"column {index + 1}"
            role = "name" if self.is_ratings and role == "player1" else role
            return role if _squashed(heading) == role else f"{role} = {heading[:30]}"

        return ", ".join(label(*column) for column in sorted(self.columns.items(), key=lambda column: column[1]))


def _squashed(heading: str) -> str:
    """Lower-case letters and digits, without a hint such as “(DD/MM/YYYY)” at the end."""
    heading = re.sub(r"(?<=\w)\s*\([^)]{2,}\)\s*$", "", heading[:100])
    return "".join(c for c in unicodedata.normalize("NFKD", heading.casefold()) if c.isalnum())


def parse_choices(text: str | None) -> dict[str, str]:
    """The `columns` option: role=heading pairs, where a heading may be a column's letter or number, or none."""
    choices = {}
    for pair in filter(str.strip, re.split("[,;]", text or "")):
        left, _, right = (part.strip() for part in pair.replace(":", "=", "=" not in pair).partition("="))
        role = next((role for role, headings in HEADINGS.items() if _squashed(left) in (role, *headings)), None)
        if not role or not right:
            roles = ", ".join(list(HEADINGS)[:-2])
            raise Refusal(f"I could not read {quoted(pair)} in columns. Write it like: {_EXAMPLE}. Roles: {roles}.")
        choices[role] = right
    return choices


def _position(choice: str) -> int | None:
    if re.fullmatch("[1-9][0-9]?", choice):
        return int(choice) - 1
    return ord(choice.upper()) - ord("A") if re.fullmatch("[A-Za-z]", choice) else None


def recognise(header: Sequence[str], choices: dict[str, str]) -> Layout | None:
    """The layout, if this row is a header that, with the organiser's choices, names enough columns."""
    headings = [_squashed(cell) for cell in header]
    for word in _PAIRED:  # Player, Score, Player, Score
        if headings.count(word) == 2:
            for digit in "12":
                headings[headings.index(word)] = word + digit
    chosen = {
        role: headings.index(_squashed(choice)) if _squashed(choice) in filter(None, headings) else _position(choice)
        for role, choice in choices.items()
        if choice.casefold() != "none"
    }
    if None in chosen.values():
        return None
    columns = {role: index for role, index in chosen.items() if index is not None}
    free = {heading: index for index, heading in enumerate(headings) if index not in columns.values()}
    for role in HEADINGS.keys() - choices.keys():
        if (heading := next((heading for heading in HEADINGS[role] if heading in free), None)) is not None:
            columns[role] = free[heading]
    if "date" not in columns and "date" not in choices:
        dated = [i for i, cell in enumerate(header) if re.search(r"(?i)(?<![a-z])date(?![a-z])", cell[:100])]
        columns |= {"date": dated[0]} if len(dated) == 1 else {}
    columns = _needed(columns)
    if not columns:
        return None
    repeats = Counter(headings)
    for role in columns.keys() - choices.keys():
        if repeats[headings[columns[role]]] > 1:
            raise Refusal(
                f"Two columns are headed {quoted(header[columns[role]])}. "
                f"Say which one to read with the columns option, like: {role}=C"
            )
    is_header = any(heading in _KNOWN for heading in headings) or not all(map(_position_given, choices.values()))
    return Layout(header if is_header else (), columns)


def _position_given(choice: str) -> bool:
    return _position(choice) is not None or choice.casefold() == "none"


def _needed(columns: dict[str, int]) -> dict[str, int]:
    """The columns that will be read: none unless they add up to games or to ratings."""
    roles = set(columns)
    if not {"score1", "score2"} <= roles:
        roles -= {"score1", "score2"}
    if "kind" not in roles:
        roles -= {"detail"}
    if "date" not in roles:
        roles -= {"time"}
    if {"player1", "player2"} <= roles and roles & {"result", "winner", "score", "score1"}:
        roles -= {"loser"} if "kind" in roles else {"loser", "rating"}
    elif {"winner", "loser"} <= roles:
        roles -= {"player1", "player2", "rating"}
    elif {"player1", "rating"} <= roles and not roles & {"player2", "result"}:
        roles = {"player1", "rating"}
    elif "places" in roles:
        roles &= {"places", "date", "time"}
    else:
        return {}
    return {role: columns[role] for role in roles}


def not_recognised(first_rows: Sequence[Sequence[str]], choices: dict[str, str]) -> Refusal:
    if not any(first_rows):
        return Refusal("The file is empty. Attach a CSV, TSV, xlsx, ods or PGN file with results in it.")
    widest = max(first_rows, key=lambda row: sum(map(bool, row)))
    seen = {_squashed(cell) for row in first_rows for cell in row}
    missing = [choice for choice in choices.values() if not _position_given(choice) and _squashed(choice) not in seen]
    cause = f"No column is headed {quoted(missing[0])}" if missing else "I could not tell the players and the result"
    return Refusal(
        f"{cause} among {quoted(', '.join(widest), 200)}. Head the columns player1, player2, result and date, "
        f"or point them out by heading or letter with the columns option, like: {_EXAMPLE}"
    )
