"""Which column of a sheet holds what."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from itertools import chain
from typing import NamedTuple

from bot.errors import Refusal, quoted
from bot.formats.files import units
from bot.formats.files.questions import ASK, Asking, Choice, Hints, Question
from bot.formats.files.reading import LeftOut
from bot.formats.files.reasons import Why
from bot.formats.files.sheets import Sheet, Source, count_filled, kind_of, least_cells, squashed, top_rows
from bot.formats.files.writing import unguarded
from bot.language import tr
from bot.words import with_label

WHITE = ("white", "weiss", "blancs", "blancas", "brancas")
BLACK = ("black", "schwarz", "noirs", "negras", "pretas")
OPPONENT = ("opponent", "gegner", "adversaire", "rival", "oponente", "adversario")
_PLAYER = ("player", "spieler", "joueur", "jugador", "jogador")
_FIRST = (
    "player1 playera playerone p1 team1 teama teamone white home side1 name1 spieler1 weiss heim blancs blancas "
    "brancas joueur1 jugador1 jogador1 equipe1 equipo1"
)
_SECOND = (
    "player2 playerb playertwo p2 team2 teamb teamtwo black away side2 name2 spieler2 schwarz gast noirs negras "
    "pretas joueur2 jugador2 jogador2 equipe2 equipo2"
)
_WINNER = "sieger gewinner vainqueur gagnant ganador vencedor"
_DATE = "date dateplayed playedon playedat matchdate gamedate datetime when datum fecha"


def _sides(words: str) -> list[str]:
    return [f"{word}{suffix}" for word in words.split() for suffix in ("", "name", "player", "team")]


def _points(words: str, digit: str, letter: str) -> list[str]:
    kinds = ("score", "goals", "points", "pts", "sets", "games", "result", "marcador", "placar")
    owners = (digit, letter, *words.split())
    return [name for kind in kinds for owner in owners for name in (f"{owner}{kind}", f"{kind}{owner}")]


STANDINGS_HEADER = ("rank", "player", "rating", "games", "wins", "draws", "losses", "status")
FINISHERS = [f"place{n}" for n in range(1, 13)]
SETS = [f"set{n}" for n in range(1, 8)]
SETS_IN_HALVES = [(f"set{n}a", f"set{n}b") for n in range(2, 8)]  # After `score1` and `score2`, which are the first.
RIVALS = [(f"player{n}", f"score{n}") for n in range(1, 9)]
NAMING = ("player1", "player2", "partner1", "partner2", "winner", "loser", *FINISHERS, *dict(RIVALS[2:]))
_ORDINALS = ["1st", "2nd", "3rd", *(f"{n}th" for n in range(4, 13))]

# For each role, its usual headings without spaces or punctuation, the likeliest first.
HEADINGS: dict[str, list[str]] = {
    "date": _DATE.split(),
    "time": ["time", "starttime", "uhrzeit"],
    "player1": ["team1player1", *_sides(_FIRST), "challenger", *_PLAYER, "name", "team"],
    "player2": ["team2player1", *_sides(_SECOND), *OPPONENT, "opponentname", "opponent1", "visitor", "defender"],
    "partner1": ["partner1", "partner", "player1partner", "team1player2", "winner2"],
    "partner2": ["partner2", "opponentpartner", "player2partner", "team2player2", "loser2", "opponent2"],
    "winner": ["winner", "winner1", "winnername", "wonby", "winningteam", *_WINNER.split()],
    "loser": ["loser", "loser1", "losername", "losingteam", "verlierer", "perdant", "perdedor"],
    "draw": ["draw", "tie", "isdraw", "drawn"],
    "result": ["result", "results", "outcome", "res", "wl", "wld", "wdl", "ergebnis", "resultat", "resultado"],
    "score": ["score", "scores", "finalscore", "sets", "ft", "marcador", "placar"],
    "score1": [*_points(f"{_FIRST} winner {' '.join(_PLAYER)}", "1", "a"), "fthg", "for", "goalsfor"],
    "score2": [*_points(f"{_SECOND} loser {' '.join(OPPONENT)} opp", "2", "b"), "ftag", "against", "goalsagainst"],
    "rating": ["rating", "elo", "startrating", "startingrating", "initialrating", "currentrating", "elorating", "rtg"],
    "places": ["places"],
    "status": ["status", "notes", "note", "comment", "comments", "remarks"],
    "forfeit": ["forfeit", "walkover"],
    "colour": ["colour", "color", "side", "homeaway", "venue", "farbe", "couleur", "cor"],
    "neutral": ["neutral", "neutralvenue", "neutralsite", "neutralground"],
    **{role: [role, f"game{role[3:]}"] for role in SETS},
    **{role: [nth, f"{nth}place", role] for role, nth in zip(FINISHERS, _ORDINALS, strict=True)},
    "round": ["round", "stage"],
    "title": ["gamename", "gametitle", "boardgame", "game", "spiel", "jeu", "juego", "jogo", "title", "titel"],
    "place": ["place", "rank", "position", "finish"],
    "link": ["link", "url", "gamelink", "gameurl", "site"],
    "kind": ["recordkind"],
    "detail": ["recorddetail"],
    "record_points": ["recordpoints"],
    "instant": ["recordtime"],
    # No heading says these: the data does, or the organiser.
    **{role: [] for role in ("game", "points", "side_name", "discord_id", *chain(*SETS_IN_HALVES, *RIVALS[2:]))},
}
_ROLES_SHOWN = (
    "player1, player2, partner1, partner2, winner, loser, result, score, score1, score2, date, rating, title, ignore"
)
_PAIRED = ("player", "team", "name", "score", "goals", "points")
# A title's headings are no sign of a row of headings, since a line such as “Game, Azul” may stand above the table.
_KNOWN = frozenset(heading for role, headings in HEADINGS.items() if role != "title" for heading in headings)
_EXAMPLE = "player1=Host, player2=Visitor, result=D"

PARTS = "parts"  # In `columns`, it says whether a name that is spread over several columns is joined.
Choices = list[tuple[str, str]]  # Each a role, or ignore, ask or header; and a column, or none.


class Layout(NamedTuple):
    sheet: Sheet
    columns: dict[str, int]  # By role.
    chosen: Collection[str] = ()  # The roles that the organiser has given to a column, or to none,
    answered: Collection[int] = ()  # and the columns that they have given a role, or have had ignored.
    reopened: Collection[int] = ()  # They want to be asked about these.

    @property
    def is_our_export(self) -> bool:
        """Then nothing about it is guessed."""
        return "kind" in self.columns or tuple(self.sheet.header) == STANDINGS_HEADER

    def has(self, *roles: str) -> bool:
        return all(role in self.columns for role in roles)

    def indexes(self, roles: Iterable[str]) -> list[int]:
        return [self.columns[role] for role in roles if role in self.columns]

    def heading(self, role: str) -> str:
        return squashed(self.sheet.heading(self.columns[role])) if role in self.columns else ""

    def values(self, role: str) -> list[str]:
        return self.sheet.values(self.columns.get(role, -1))

    def cells(self, row: Sequence[str]) -> dict[str, str]:
        cells, width = {}, len(row)
        for role, index in self.columns.items():
            cell = row[index] if index < width else ""
            cells[role] = unguarded(cell) if "'" in cell else cell
        return cells

    def check_is_data(self, row: Sequence[str]) -> None:
        header = self.sheet.header
        is_longer = 0 < len(header) < len(row)
        if is_longer and any(row[index] and index not in self.answered for index in range(len(header), len(row))):
            raise Refusal(tr("It has more cells than the header. Put quotes around any cell that holds the separator."))
        if row == header:
            raise LeftOut(Why.HEADER_AGAIN)


def parse_choices(hints: Hints) -> Choices:
    roles = {heading: role for role in reversed(HEADINGS) for heading in HEADINGS[role]}
    roles |= {squashed(role): role for role in (*HEADINGS, "ignore", ASK, "header", PARTS)}
    choices: Choices = []
    for pair in filter(str.strip, ",".join(hints.said("columns")).split(",")):
        left, _, right = (part.strip() for part in pair.replace(":", "=", "=" not in pair).partition("="))
        if squashed(left) not in roles or not right:
            raise Refusal(
                tr(
                    "I could not read {text} in {option}. Write it like: {example}. Roles: {roles}.",
                    text=quoted(pair),
                    option="columns",
                    example=_EXAMPLE,
                    roles=_ROLES_SHOWN,
                )
            )
        choices.append((roles[squashed(left)], right))
    return choices


def _position(choice: str) -> int | None:
    if re.fullmatch("#?[1-9][0-9]{0,2}", choice):
        return int(choice.removeprefix("#")) - 1
    return ord(choice.upper()) - ord("A") if re.fullmatch("[A-Za-z]", choice) else None


def _headings(header: Sequence[str]) -> list[str]:
    headings = [squashed(cell) for cell in header]
    for word in _PAIRED:  # Player, Score, Player, Score
        if headings.count(word) == 2:
            for digit in "12":
                headings[headings.index(word)] = word + digit
    return headings


def _index(choice: str, header: Sequence[str]) -> int | None:
    for headings in (list(map(squashed, header)), _headings(header)):
        if squashed(choice) in filter(None, headings) and not re.fullmatch("#[0-9]+", choice):
            return headings.index(squashed(choice))
    return _position(choice)


def _as_chosen(header: Sequence[str], choices: Choices) -> dict[int, str]:
    """By column. A later choice overrides an earlier one, for its role and for its column."""
    given: dict[int, str] = {}
    for role, choice in choices:
        if role not in ("ignore", ASK):
            given = {index: other for index, other in given.items() if other != role}
        if role not in ("header", PARTS) and choice.casefold() != "none":
            if (index := _index(choice, header)) is not None:
                given[index] = role
            elif header:
                raise Refusal(
                    tr(
                        "No column is headed {heading}. The headings are {headings}.",
                        heading=quoted(choice),
                        headings=quoted(", ".join(header), 200),
                    )
                )
    return given


def by_headings(header: Sequence[str], taken: Collection[int] = ()) -> dict[str, int]:
    headings = _headings(header)
    repeats = Counter(heading for index, heading in enumerate(headings) if index not in taken)
    free = {heading: index for index, heading in enumerate(headings) if index not in taken and repeats[heading] == 1}
    found = {role: free[heading] for role, usual in HEADINGS.items() for heading in reversed(usual) if heading in free}
    if "date" not in found:
        dated = [i for i in free.values() if re.search(r"(?i)(?<![a-z])date(?![a-z])", header[i][:100])]
        dated = dated or [free[heading] for heading in ("timestamp", "day") if heading in free][:1]
        found |= {"date": dated[0]} if len(dated) == 1 else {}
    if "score2" in found and "score1" not in found and "score" in found:
        found["score1"] = found.pop("score")  # Score, Opponent's score
    return found


def assign(sheet: Sheet, choices: Choices) -> Layout:
    given = _as_chosen(sheet.header, choices)
    own = {role: index for index, role in given.items() if role not in ("ignore", ASK)}
    silenced = {role for role, choice in choices if choice.casefold() == "none"} - own.keys()
    usual = by_headings(sheet.header, given)
    columns = {role: index for role, index in usual.items() if role not in silenced} | own
    if "time" not in own and abs(columns.get("time", 0) - columns.get("date", 0)) > 1:
        columns.pop("time", None)  # Away from the date, it is likelier a duration or a time control.
    answered = {*given, *(usual[role] for role in silenced & usual.keys())}
    return Layout(sheet, columns, silenced | own.keys(), answered, [i for i, role in given.items() if role == ASK])


def _score(cells: Sequence[str], choices: Choices) -> int:
    """How much a row looks like the headings."""
    own = set(map(squashed, cells))
    named = sum(squashed(choice) in own for _, choice in choices if _position(choice) is None)
    return len(own & _KNOWN) + 10 * named if count_filled(cells) >= least_cells(cells) else 0


def _is_surely_headings(first: Sequence[str], below: Sequence[Sequence[str]]) -> bool | None:
    """None if its words could as well be the names of a first game."""
    others = {cell for cells in below if cells != first for cell in cells}
    if any(cell and (kind_of(cell) != "text" or cell in others) for cell in first):
        return False
    return True if any(cell and kind_of(cell) != "text" for cell in others) else None


def find_header(source: Source, choices: Choices) -> Sheet:
    """A title may stand above the headings. With none, a title has two cells at most, and neither comes again."""
    top = top_rows(source)
    if not top:
        raise Refusal(tr("The file is empty. Attach a CSV, TSV, xlsx, ods, JSON, PGN or TRF file with results in it."))
    stated = dict(choices).get("header")
    if stated == ASK:
        answers = [
            Choice(with_label(units.heading("Row", n), ", ".join(cells)), f"header={n}") for n, cells in top[:10]
        ]
        answers.append(Choice(tr("There are none", context="headings"), "header=none"))
        raise Asking([Question(tr("Headings"), tr("Which row has the headings?"), "columns", tuple(answers))])
    number, cells = max(top, key=lambda row: _score(row[1], choices))
    score = _score(cells, choices)
    width = Counter(count_filled(cells) for _, cells in top if count_filled(cells) > 1).most_common(1)
    first = next((row for row in top if width and count_filled(row[1]) >= width[0][0]), top[0])
    if stated is None and (score > 1 or (score and number <= first[0])):
        return Sheet(source, cells, number + 1)
    number, cells = next((row for row in top if str(row[0]) == stated), first)
    is_headings = stated != "none" if stated else _is_surely_headings(cells, [c for n, c in top if n > number])
    if is_headings is None and width:
        answers = [Choice(tr("Headings"), f"header={number}"), Choice(tr("A game"), "header=none")]
        text = tr("Is {row} the headings, or a game?", row=quoted(", ".join(cells)))
        raise Asking([Question(tr("The first row"), text, "columns", tuple(answers))])
    if is_headings:
        return Sheet(source, cells, number + 1)
    known = {cell for other, cells in top if other >= number for cell in cells if cell}
    games = (n for n, cells in top if stated or count_filled(cells) > 2 or not known.isdisjoint(cells))
    return Sheet(source, (), next(games, number))
