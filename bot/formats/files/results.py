"""Who won, from the cells of one row."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from bot.errors import Refusal, quoted
from bot.formats.files.columns import SETS, SETS_IN_HALVES, Layout
from bot.formats.files.questions import Choice
from bot.formats.files.reading import LeftOut, Unskippable
from bot.formats.files.reasons import Why
from bot.formats.files.sheets import kind_of, narrowed
from bot.formats.files.sides import home_by_headings, words_for_black
from bot.formats.files.words import DRAWS, Vocabulary, result_in_another_language, word_of
from bot.formats.files.writing import unguarded
from bot.formats.scores import REMEMBERED, Score, agrees, read_score, shown_score, with_dashes
from bot.formats.typed_words import folded, results, results_beside_d
from bot.ladder import names
from bot.language import Phrase, tr

_VERBS = ("", " win", " wins", " won")
_SIDES = {
    **dict.fromkeys(DRAWS, 0.5),
    **{f"{side}{verb}": 1.0 for side in ("player 1", "player1", "p1", "team 1") for verb in _VERBS},
    **{f"{side}{verb}": 0.0 for side in ("player 2", "player2", "p2", "team 2") for verb in _VERBS},
}
_WORDS = {
    "winner": {**_SIDES, "1": 1.0, "2": 0.0},
    "result": {
        **_SIDES,
        **dict.fromkeys(("win", "won", "w", "1", "1.0", "1.00"), 1.0),
        **dict.fromkeys(("loss", "lost", "lose", "l", "0", "0.0", "0.00"), 0.0),
    },
}
_MEANT = {"first": 1.0, "win": 1.0, "draw": 0.5, "second": 0.0, "loss": 0.0}
_UNPLAYED = re.compile(
    r"[-*?: ]*|p-p|vs?|n/?a|null|none|tb[ad]|bye|void|unplayed|not played|postponed|cancell?ed|abandoned"
)
_FORFEIT = re.compile(r"\+ ?[-/:]+ ?-?|- ?[-/:]* ?\+|-/-|.*(forfeit|walkover|w/o|w\.o\.|default|\b[01]?ff?\b|\bwo\b).*")
_MONTH = r"(jan|ene|f[eé][bv]|m[aä]r|mrz|a[pbv]r|ma[iy]|ju[inl]|aug|a[og]|sep|o[ck]t|nov|d[eéi][cz])[^\W\d]{0,6}\.?"
_DATE = re.compile(
    rf"[0-9]{{1,2}}[-./ ] ?{_MONTH}([-./ ][0-9]{{2,4}})?|{_MONTH}[-./ ][0-9]{{1,4}}"
    r"|[0-9]{1,4}([-./:][0-9]{1,4}){2}([ t].*)?|[34][0-9]{4}"
)
_NOT_PLAYED = ("postponed", "cancelled", "canceled", "abandoned", "void", "unplayed", "not played", "scheduled")
_UNRATED = ("unrated", "not rated")
_BY_FORFEIT = re.compile(r"(.*\b(by|on) )?(forfeit|walkover|w/o|default)( win| loss)?")
_HALVES = [("score1", "score2"), *SETS_IN_HALVES]
_SCORE_ROLES = frozenset(("score", "score1", *SETS))
_STATING = frozenset(("result", "winner", "draw", "colour", *_SCORE_ROLES, *chain(*_HALVES)))
_DISAGREE = Phrase("The result and the score disagree. Mend one of them.")


class Outcome(NamedTuple):
    """From the first player's side."""

    result: float
    score: Score | None = None


def _check_is_a_game(cell: str) -> None:
    """Of a cell that holds no result."""
    word = word_of(cell)
    if _UNPLAYED.fullmatch(word):
        raise LeftOut(Why.UNPLAYED)
    if _FORFEIT.fullmatch(word):
        raise LeftOut(Why.FORFEIT)
    if _DATE.fullmatch(word):
        raise Refusal(
            tr(
                "The result {cell} is a date or a time: the spreadsheet has turned a score into one. "
                "Format that column as text, and type the score again.",
                cell=quoted(cell),
            )
        )


@lru_cache(maxsize=4096)
def _scored(cell: str) -> Outcome | None:
    cell = narrowed(cell[:200])
    score = read_score(cell) or read_score(re.sub(r"(?<=[0-9]) ?\([0-9]{1,2}\)", "", cell))  # A stray bracket.
    score = score or read_score(with_dashes(cell))
    found = None if score else re.fullmatch(r"(.+?) ?\((.+)\)", cell)  # 3-1 (11-7, 9-11, ...)
    if found and not (_FORFEIT.fullmatch(word_of(found[2])) or word_of(found[2]) in (*_NOT_PLAYED, *_UNRATED)):
        score = overall if (overall := read_score(found[1])) and overall.outcome != 0.5 else None
    return Outcome(score.outcome, score) if score else None


@lru_cache(maxsize=4096)
def _names_said(cell: str) -> tuple[str, str]:
    return names.key(cell), re.sub(" (wins?|won)$", "", names.key(cell))


def _is_called(cell: str, name: str) -> bool:
    return cell == name or names.key(name) in _names_said(cell)


def _by_name(cell: str, first: str, second: str) -> Outcome | None:
    if _is_called(cell, first):
        return Outcome(1.0)
    return Outcome(0.0) if _is_called(cell, second) else None


def plain_result(cell: str) -> Outcome:
    """Where only the usual forms can stand, as in PGN."""
    result = _WORDS["result"].get(word_of(cell))
    if found := _scored(cell) if result is None else Outcome(result):
        return found
    _check_is_a_game(cell)
    raise Refusal(tr("I could not read the result {cell}. Write 1-0, ½-½ or 0-1.", cell=quoted(cell)))


def _joined(own: str, other: str) -> str:
    """A score from its two halves; empty if neither is filled in."""
    if _scored(text := f"{own}-{other}"):
        return text
    blank = [bool(_UNPLAYED.fullmatch(word_of(cell))) for cell in (own, other)]
    if all(blank):
        return ""
    if "+" in (own, other):
        raise LeftOut(Why.FORFEIT)
    for cell, is_blank in zip((own, other), blank, strict=True):
        if not (is_blank or _scored(f"{cell}-0")):
            _check_is_a_game(cell)
            raise Refusal(tr("I could not read the points {cell}. Write a number.", cell=quoted(cell)))
    raise Refusal(tr("One of the two scores is missing. Fill it in, or empty both."))


def score_text(cells: Mapping[str, str]) -> str:
    """From two columns, or one, or a column a set."""
    if _SCORE_ROLES.isdisjoint(cells):
        return ""
    if "score1" in cells and "score2" in cells:
        sets = [_joined(cells[own], cells.get(other, "")) for own, other in _HALVES if own in cells]
        if any(sets):
            return " ".join(filter(None, sets))
    return cells.get("score") or " ".join(cells[role] for role in SETS if role in cells and cells[role].strip("-–"))


class _Column(NamedTuple):
    words: Mapping[str, float]
    names_all: bool  # Then a 1 is the player called 1.
    names_most: bool
    has_translations: bool = False  # Then Victoria may be a win, though a player is called so.


def _side_words(layout: Layout) -> dict[str, float]:
    headings = layout.heading("player1"), layout.heading("player2")
    home, away = ["white", "home", "h"], ["black", "away"]
    if any(heading.startswith("white") for heading in headings):
        home, away = [*home, "w"], [*away, "b"]
    if any(heading.startswith("away") for heading in headings):
        away.append("a")
    result = 0.0 if home_by_headings(layout) == 1 else 1.0
    return {
        f"{word}{verb}": won for words, won in ((home, result), (away, 1 - result)) for word in words for verb in _VERBS
    }


def _beside_players(column: list[str], naming: list[list[str]]) -> Iterator[tuple[str, tuple[str, ...], int]]:
    """Yields a column's cells, each with its row's players and the number of rows that it stands for.

    A cell that can be nobody's name comes once, with no players, which spares going through most sheets' rows.
    """
    known, counts = set(map(unguarded, set(chain(*naming)))), Counter(column)
    personal = {cell for cell in counts if cell and (unguarded(cell) in known or _is_win_or_loss(unguarded(cell)))}
    yield from ((unguarded(cell), (), count) for cell, count in counts.items() if cell not in personal)
    for cell, *players in zip(column, *naming, strict=True) if personal else ():
        if cell in personal:
            yield unguarded(cell), tuple(map(unguarded, players)), 1


def _survey(layout: Layout, role: str, sides: Mapping[str, float], whole: Mapping[int, list[str]]) -> _Column:
    """What only the whole column can tell. Beside a digit or a letter that is not understood, no other is either."""
    words, named, others = {**_WORDS.get(role, _WORDS["result"]), **sides}, 0, Counter[str]()
    has_translations = False
    naming = [whole[index] for index in layout.indexes(("player1", "player2"))]
    for cell, players, count in _beside_players(whole[layout.columns[role]], naming):
        if cell and cell in players:
            named += count
        elif cell:
            others[word_of(cell)] += count
            has_translations |= _is_win_or_loss(cell) and not any(_is_called(cell, name) for name in players)
    names_all = named > 0 and all(word in DRAWS or _UNPLAYED.fullmatch(word) for word in others)
    for kind in ("-?[0-9]", "[a-z]"):
        if any(re.fullmatch(kind, word) and word not in words for word in others):
            words = {word: result for word, result in words.items() if not re.fullmatch(kind, word)}
    if not results_beside_d().isdisjoint(map(folded, others)):
        words.pop("d", None)
    has_translations |= not named and any(map(_is_win_or_loss, others))
    return _Column(words, names_all, named >= others.total(), has_translations and role != "winner")


@lru_cache(maxsize=4096)
def _is_win_or_loss(cell: str) -> bool:
    """Whether a cell is another language's word for a win or a loss."""
    return results().get(folded(word_of(cell))) in ("win", "loss")


class Results:
    """Reads the results of one sheet."""

    def __init__(self, layout: Layout, vocabulary: Vocabulary, whole: Mapping[int, list[str]]) -> None:
        """`whole` has the sheet's `whole_columns` for its players, its winner, its result and its score."""
        self._vocabulary, self._black = vocabulary, words_for_black(layout)
        sides = _side_words(layout)
        stating = [
            role for role in _WORDS if role in layout.columns and (role == "result" or "player1" in layout.columns)
        ]
        self._columns = {role: _survey(layout, role, sides, whole) for role in stating}
        has_words = not stating and layout.has("score") and "text" in map(kind_of, layout.values("score"))
        self._columns["score"] = (
            _survey(layout, "score", sides, whole)
            if has_words
            else _Column({**_WORDS["result"], **sides}, False, False)
        )
        self._has_several = len(layout.indexes(("result", "winner", "score", "score1", "set1"))) > 1
        self._stating = [role for role in layout.columns if role in _STATING]
        self._known: dict[tuple[str, ...], Outcome] = {}  # By those cells, where the players made no difference.
        self._has_used_names = False  # In the row that is being worked out.
        self.odd_scores: list[str] = []  # Beside a clear result, and not kept.

    def _understood(self, role: str, cell: str, first: str, second: str) -> Outcome | None:
        column = self._columns[role]
        if meaning := self._vocabulary.meaning(cell):
            self._has_used_names |= meaning not in _MEANT
            return Outcome(_MEANT[meaning]) if meaning in _MEANT else _by_name(meaning, first, second)
        result = column.words.get(word_of(cell))
        by_word = Outcome(result) if result is not None else _scored(cell) if role != "winner" else None
        if by_word and not (column.names_all or cell in (first, second)):
            return by_word
        self._has_used_names = True
        by_name = _by_name(cell, first, second)
        if by_name and column.has_translations and _is_win_or_loss(cell):
            by_word = Outcome(_MEANT[results()[folded(word_of(cell))]])
        if by_name and by_word and not column.names_all:
            return by_name if by_name == by_word else None
        return by_name or by_word or self._translated(role, cell, first, second)

    def _translated(self, role: str, cell: str, first: str, second: str) -> Outcome | None:
        is_among_names = role == "winner" or self._columns[role].names_most
        result = result_in_another_language(cell, (first, second), is_among_names=is_among_names)
        return None if result is None else Outcome(result)

    def _stated(self, role: str, cell: str, first: str, second: str) -> Outcome:
        if found := self._understood(role, cell, first, second):
            return found
        # Between two names a v is versus, but as a result it may be victory.
        if word_of(cell) != "v" or (role == "score" and "d" in self._columns[role].words):
            _check_is_a_game(cell)
        by_name = [Choice(tr("{name} won, on whichever side", name=name), name) for name in (first, second)]
        by_side = [
            Choice(tr("The first player won: here {name}", name=first), "first"),
            Choice(tr("The second player won: here {name}", name=second), "second"),
        ]
        names_most, draw = self._columns[role].names_most, Choice(tr("A draw", context="result"), "draw")
        meanings = [*by_name, draw, *by_side] if names_most else [*by_side, draw, *by_name]
        raise self._vocabulary.unknown(role, cell, *meanings, is_needed=names_most or not self._has_several)

    def _score_beside_a_result(self, text: str) -> Score | None:
        if not text:
            return None
        if found := _scored(text):
            return found.score
        if not _UNPLAYED.fullmatch(word_of(text)):
            _check_is_a_game(text)
            self.odd_scores.append(text)
        return None

    def _statements(self, cells: Mapping[str, str], first: str, second: str) -> list[Outcome]:
        stated = [Outcome(0.5)] if self._vocabulary.is_marked(cells, "draw") else []
        if cells.get("result"):
            stated.append(self._stated("result", cells["result"], first, second))
        winner = cells.get("winner")
        if winner and (winner in (first, second) or not _UNPLAYED.fullmatch(word_of(winner))):
            stated.append(self._stated("winner", winner, first, second))
        return stated

    def between(self, cells: Mapping[str, str], first: str, second: str) -> Outcome:
        """For a row that names two sides. Every cell that states the result must agree."""
        said = tuple(map(cells.__getitem__, self._stating))
        if (first and first in said) or (second and second in said):
            return self._work_out(cells, first, second)
        if known := self._known.get(said):
            return known
        self._has_used_names, odd = False, len(self.odd_scores)
        outcome = self._work_out(cells, first, second)
        if not self._has_used_names and len(self.odd_scores) == odd and len(self._known) < REMEMBERED:
            self._known[said] = outcome
        return outcome

    def _work_out(self, cells: Mapping[str, str], first: str, second: str) -> Outcome:
        stated, text = self._statements(cells, first, second), score_text(cells)
        if not stated:
            outcome = _scored(text) or self._stated("score", text, first, second)
        else:
            result, score = stated[-1].result, self._score_beside_a_result(text) or stated[0].score
            if score and "winner" in cells and "score1" not in cells and not agrees(score, result):
                score = score.reversed()  # Beside a winner's name, a score is often written winner first.
            for other in stated:
                is_level_score = other.score and other.result == 0.5
                if other.result != result and not is_level_score:
                    raise Refusal(str(_DISAGREE))
            outcome = Outcome(result, score)
        _check_score(outcome, had_black=word_of(cells.get("colour", "")) in self._black)
        return outcome

    def of_winner(self, cells: Mapping[str, str], winner: str, loser: str) -> Outcome:
        """For a row that names a winner and a loser."""
        stated = self._stated("result", cells["result"], winner, loser) if cells.get("result") else Outcome(1.0)
        score = self._score_beside_a_result(score_text(cells)) or stated.score
        is_level = bool(score and score.outcome == 0.5)
        if self._vocabulary.is_marked(cells, "draw") or stated == Outcome(0.5):
            return Outcome(0.5, score if is_level else None)
        if score and is_level:
            if not score.is_bare_result:
                raise Refusal(
                    tr(
                        "It names a winner, but the score {score} is level. Mark it {word} in a result column.",
                        score=shown_score(score),
                        word="draw",
                    )
                )
            return Outcome(0.5)
        return Outcome(1.0, score.reversed() if score and score.outcome == 0 else score)


def check_played(cells: Mapping[str, str], vocabulary: Vocabulary) -> None:
    """A column of its own may say that the result beside it is no game."""
    status = word_of(cells["status"]).removesuffix(" yet") if "status" in cells else ""
    if (status and _BY_FORFEIT.fullmatch(status)) or vocabulary.is_marked(cells, "forfeit"):
        raise LeftOut(Why.FORFEIT)
    if status in _UNRATED:
        raise LeftOut(Why.NOT_RATED)
    if status in _NOT_PLAYED:
        raise LeftOut(Why.UNPLAYED)


def _check_score(outcome: Outcome, *, had_black: bool) -> None:
    score = outcome.score
    if score and not agrees(score, outcome.result):
        raise Refusal(str(_DISAGREE))
    if had_black and score and score.is_bare_result and outcome.result != 0.5:
        raise Unskippable(
            tr(
                "The player had Black, so 1-0 or 0-1 could be read from either side. Write {win} or {loss}; "
                "or, if the player's own score always comes first, have the colour column ignored.",
                win="win",
                loss="loss",
            )
        )
