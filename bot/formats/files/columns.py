"""Which column of a sheet holds what."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from bot.errors import Refusal, quoted

_FIRST = "player1 playera playerone p1 team1 teama teamone white home side1 name1 spieler1 weiss heim blancs blancas"
_SECOND = "player2 playerb playertwo p2 team2 teamb teamtwo black away side2 name2 spieler2 schwarz gast noirs negras"
_DATE = "date dateplayed playedon playedat matchdate gamedate datetime when datum fecha"


def _sides(words: str) -> list[str]:
    return [f"{word}{suffix}" for word in words.split() for suffix in ("", "name", "player", "team")]


def _points(words: str, digit: str, letter: str) -> list[str]:
    kinds = ("score", "goals", "points", "pts", "sets", "games", "result")
    owners = (digit, letter, *words.split())
    return [name for kind in kinds for owner in owners for name in (f"{owner}{kind}", f"{kind}{owner}")]


STANDINGS_HEADER = ("rank", "player", "rating", "games", "wins", "draws", "losses", "status")
FINISHERS = [f"place{n}" for n in range(1, 13)]
SETS = [f"set{n}" for n in range(1, 8)]
_ORDINALS = ["1st", "2nd", "3rd", *(f"{n}th" for n in range(4, 13))]

# For each role, its usual headings without spaces or punctuation, the likeliest first.
HEADINGS: dict[str, list[str]] = {
    "date": _DATE.split(),
    "time": ["time", "starttime", "uhrzeit"],
    "player1": ["team1player1", *_sides(_FIRST), "challenger", "player", "name", "team"],
    "player2": ["team2player1", *_sides(_SECOND), "opponent", "opponentname", "opponent1", "visitor", "defender"],
    "partner1": ["partner1", "partner", "player1partner", "team1player2", "winner2"],
    "partner2": ["partner2", "opponentpartner", "player2partner", "team2player2", "loser2", "opponent2"],
    "winner": ["winner", "winner1", "winnername", "wonby", "winningteam", "sieger"],
    "loser": ["loser", "loser1", "losername", "losingteam", "verlierer"],
    "draw": ["draw", "tie", "isdraw", "drawn"],
    "result": ["result", "results", "outcome", "res", "wl", "wld", "wdl", "ergebnis", "resultat", "resultado"],
    "score": ["score", "scores", "finalscore", "sets", "ft"],
    "score1": [*_points(f"{_FIRST} winner player", "1", "a"), "fthg", "for", "goalsfor"],
    "score2": [*_points(f"{_SECOND} loser opponent opp", "2", "b"), "ftag", "against", "goalsagainst"],
    "rating": ["rating", "elo", "startrating", "startingrating", "initialrating", "currentrating", "elorating", "rtg"],
    "places": ["places"],
    "status": ["status", "notes", "note", "comment", "comments", "remarks"],
    "forfeit": ["forfeit", "walkover"],
    "colour": ["colour", "color", "side", "homeaway", "venue"],
    "neutral": ["neutral", "neutralvenue", "neutralsite", "neutralground"],
    **{role: [role, f"game{role[3:]}"] for role in SETS},
    **{role: [nth, f"{nth}place", role] for role, nth in zip(FINISHERS, _ORDINALS, strict=True)},
    "kind": ["recordkind"],
    "detail": ["recorddetail"],
    "points": ["recordpoints"],
    "instant": ["recordtime"],
}
_ROLES_SHOWN = "player1, player2, partner1, partner2, winner, loser, result, score, score1, score2, date, time, rating"
_ANOTHER_PLAYER = re.compile("(player|team|opponent|partner|winner|loser|name|p)[0-9](name|player[0-9])?|opponent")
_PAIRED = ("player", "team", "name", "score", "goals", "points")
_KNOWN = frozenset(heading for headings in HEADINGS.values() for heading in headings)
_EXAMPLE = "player1=Host, player2=Visitor, result=D"


class Layout(NamedTuple):
    header: Sequence[str]  # Empty when the columns were given by position.
    columns: dict[str, int]
    doubtful: Sequence[int] = ()  # Unread columns that may hold another player, or the rest of a score.

    @property
    def is_ratings(self) -> bool:
        return self.columns.keys() == {"player1", "rating"}

    @property
    def is_our_export(self) -> bool:
        """Then nothing about it is guessed."""
        return "kind" in self.columns or tuple(self.header) == STANDINGS_HEADER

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
            raise Refusal(
                f"I could not read {quoted(pair)} in columns. Write it like: {_EXAMPLE}. Roles: {_ROLES_SHOWN}."
            )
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
        dated = dated or [free[heading] for heading in ("timestamp", "day") if heading in free][:1]
        columns |= {"date": dated[0]} if len(dated) == 1 else {}
    if "time" not in choices and abs(columns.get("time", 0) - columns.get("date", 0)) > 1:
        columns.pop("time", None)  # Away from the date, it is likelier a duration or a time control.
    if "score2" in columns and "score1" not in columns and "score" in columns:
        columns["score1"] = columns.pop("score")  # Score, Opponent's score
    columns = _needed(columns)
    if not columns:
        return None
    repeats = Counter(headings)
    for role in columns.keys() - choices.keys():
        if repeats[headings[columns[role]]] > 1 and role not in ("status", "colour"):
            raise Refusal(
                f"Two columns are headed {quoted(header[columns[role]])}. "
                f"Say which one to read with the columns option, like: {role}=C"
            )
    is_header = any(heading in _KNOWN for heading in headings) or not all(map(_position_given, choices.values()))
    return Layout(header if is_header else (), columns, () if choices else _doubtful(headings, columns))


def _doubtful(headings: Sequence[str], columns: dict[str, int]) -> list[int]:
    """A heading that spans two cells leaves the second one blank."""
    spanning = {columns[role] + 1 for role in ("player1", "player2", "winner", "loser", "score") if role in columns}
    return [
        index
        for index, heading in enumerate(headings)
        if index not in columns.values()
        and (_ANOTHER_PLAYER.fullmatch(heading) if heading else index in spanning)
        and columns.keys() & {"player2", "loser"}
        and not ("loser" in columns and heading in (*HEADINGS["player1"], *HEADINGS["player2"]))
    ]


def _position_given(choice: str) -> bool:
    return _position(choice) is not None or choice.casefold() == "none"


def _needed(columns: dict[str, int]) -> dict[str, int]:
    """The columns that will be read: none unless they add up to games or to ratings."""
    roles = set(columns)
    if not {"score1", "score2"} <= roles:
        roles -= {"score1", "score2"}
    if "kind" not in roles:
        roles -= {"detail", "instant", "points"}
    if "date" not in roles:
        roles -= {"time"}
    if {"player1", "player2"} <= roles and roles & {"result", "winner", "score", "score1", "set1"}:
        roles -= {"loser", *FINISHERS} if "kind" in roles else {"loser", "rating", *FINISHERS}
    elif {"winner", "loser"} <= roles:
        roles -= {"player1", "player2", "rating", *FINISHERS}
    elif {"player1", "rating"} <= roles and not roles & {"player2", "result"}:
        roles = {"player1", "rating"}
    elif "places" in roles or {"place1", "place2"} <= roles:
        roles &= {"places", "date", "time", *FINISHERS}
    else:
        return {}
    return {role: columns[role] for role in roles}


def not_recognised(first_rows: Sequence[Sequence[str]], choices: dict[str, str]) -> Refusal:
    if not any(first_rows):
        return Refusal("The file is empty. Attach a CSV, TSV, xlsx, ods or PGN file with results in it.")
    widest = max(first_rows, key=lambda row: sum(any(map(str.isalpha, cell)) for cell in row))
    seen = {_squashed(cell) for row in first_rows for cell in row}
    missing = [choice for choice in choices.values() if not _position_given(choice) and _squashed(choice) not in seen]
    cause = f"No column is headed {quoted(missing[0])}" if missing else "I could not tell the players and the result"
    return Refusal(
        f"{cause} among {quoted(', '.join(widest), 200)}. Each game needs a row, under headings such as "
        "player1, player2, result and date, or 1st, 2nd, 3rd; ratings need name and rating. "
        f"Or point them out by heading or letter with the columns option, like: {_EXAMPLE}"
    )
