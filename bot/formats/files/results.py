"""Who won, from the cells of one row."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from bot.errors import Refusal, quoted
from bot.formats.files.reading import LeftOut
from bot.formats.scores import Score, agrees, dashes, read_score
from bot.ladder import names

UNPLAYED = "Unplayed"
FORFEIT = "Forfeit"
NO_OPPONENT = "Bye, or an unknown player"

_DRAWS = ("draw", "drawn", "drew", "d", "tie", "tied", "t", "x", "=", "remis", "½", "1/2", "0.5", ".5", "0.50")
_SIDES = {
    **dict.fromkeys(_DRAWS, 0.5),
    **dict.fromkeys(("white", "home", "h", "player 1", "player1", "p1", "team 1", "1"), 1.0),
    **dict.fromkeys(("black", "away", "player 2", "player2", "p2", "team 2"), 0.0),
}
_IN_RESULT = {
    **_SIDES,
    **dict.fromkeys(("win", "won", "w", "1.0", "1.00"), 1.0),
    **dict.fromkeys(("loss", "lost", "lose", "l", "0", "0.0", "0.00"), 0.0),
}
_IN_WINNER = {**_SIDES, "2": 0.0}
_UNPLAYED = re.compile(
    r"[-*?: ]*|p-p|vs?|n/?a|null|none|tb[ad]|bye|void|unplayed|not played|postponed|cancell?ed|abandoned"
)
_FORFEIT = re.compile(r"\+ ?[-/:]+ ?-?|- ?[-/:]* ?\+|-/-|.*(forfeit|walkover|w/o|w\.o\.|default|\b[01]?ff?\b|\bwo\b).*")
_MONTH = r"(jan|ene|f[eé][bv]|m[aä]r|mrz|a[pbv]r|ma[iy]|ju[inl]|aug|a[og]|sep|o[ck]t|nov|d[eéi][cz])[^\W\d]{0,6}\.?"
_DATE = re.compile(
    rf"[0-9]{{1,2}}[-./ ] ?{_MONTH}([-./ ][0-9]{{2,4}})?|{_MONTH}[-./ ][0-9]{{1,4}}"
    r"|[0-9]{1,4}([-./:][0-9]{1,4}){2}([ t].*)?|[34][0-9]{4}"
)


class Outcome(NamedTuple):
    """From the first player's side."""

    result: float
    score: Score | None = None


@lru_cache(maxsize=4096)
def _word(cell: str) -> str:
    return re.sub(r" (wins?|won)$", "", dashes(cell.casefold()).replace(",", "."))


def _unreadable(cell: str) -> Exception:
    word = _word(cell[:100])
    if _UNPLAYED.fullmatch(word):
        return LeftOut(UNPLAYED)
    if _FORFEIT.fullmatch(word):
        return LeftOut(FORFEIT)
    if _DATE.fullmatch(word):
        return Refusal(
            f"The result {quoted(cell)} is a date or a time: the spreadsheet has turned a score into one. "
            "Format that column as text, and type the score again."
        )
    return Refusal(f"I could not read the result {quoted(cell)}. Write 1-0, ½-½, 0-1, a score, or the winner's name.")


def _scored(cell: str) -> Outcome | None:
    score = read_score(cell[:200])
    if not score and (found := re.fullmatch(r"(.+?) ?\(.+\)", cell[:200])):  # 3-1 (11-7, 9-11, ...)
        score = overall if (overall := read_score(found[1])) and overall.outcome != 0.5 else None
    return Outcome(score.outcome, score) if score else None


def _by_name(cell: str, first: str, second: str) -> Outcome | None:
    for name, result in ((first, 1.0), (second, 0.0)):
        if names.key(name) in (names.key(cell), _word(cell)):
            return Outcome(result)
    return None


def _by_word(cell: str, words: Mapping[str, float], initials: Mapping[str, float]) -> Outcome | None:
    result = words.get(_word(cell), initials.get(_word(cell)))
    return None if result is None else Outcome(result)


def _points(cells: Mapping[str, str]) -> Outcome | None:
    """The score, from two columns or from one."""
    pair = cells.get("score1", ""), cells.get("score2", "")
    if all(_UNPLAYED.fullmatch(_word(cell)) for cell in pair):
        return _scored(cells.get("score", ""))
    if found := _scored("-".join(pair)):
        return found
    for cell in pair:
        if not _scored(f"{cell}-0") and not isinstance(problem := _unreadable(cell), LeftOut) and cell != "+":
            raise problem
    if any(cell == "+" or _FORFEIT.fullmatch(_word(cell)) for cell in pair):
        raise LeftOut(FORFEIT)
    raise Refusal("One of the two scores is missing. Fill it in, or empty both.")


def check_played(cells: Mapping[str, str]) -> None:
    """A column of its own may say that the result beside it is no game."""
    status = _word(cells.get("status", "")[:100]).removesuffix(" yet")
    if _is_marked(cells.get("forfeit", "")) or status in ("forfeit", "by forfeit", "walkover", "w/o", "default"):
        raise LeftOut(FORFEIT)
    if status in ("postponed", "cancelled", "canceled", "abandoned", "void", "unplayed", "not played", "scheduled"):
        raise LeftOut(UNPLAYED)


def between_sides(cells: Mapping[str, str], first: str, second: str, initials: Mapping[str, float]) -> Outcome:
    """For a row that names two sides. Every cell that states the result must agree."""
    stated = [Outcome(0.5)] if _is_marked(cells.get("draw", "")) else []
    for role in ("result", "winner"):
        if cell := cells.get(role):
            if role == "winner":
                found = _by_name(cell, first, second) or _by_word(cell, _IN_WINNER, initials)
            else:
                found = _by_word(cell, _IN_RESULT, initials) or _scored(cell) or _by_name(cell, first, second)
            if found:
                stated.append(found)
            elif role == "result" or not _UNPLAYED.fullmatch(_word(cell)):
                raise _unreadable(cell)
    points = _points(cells)
    if any(o and o.score and o.score.is_bare_result and o.result != 0.5 for o in (*stated, points)) and _word(
        cells.get("colour", "")
    ) in ("black", "b"):
        raise Refusal(
            "The player had Black, so 1-0 or 0-1 could be read from either side. Write win or loss; "
            "or, if the player's own score always comes first, set the columns option to colour=none."
        )
    if not stated:
        if found := points or _by_word(cells.get("score", ""), _IN_RESULT, initials):
            return found
        raise _unreadable(cells.get("score", ""))
    _check_score_cell(cells, points)
    result = stated[-1].result
    score = points.score if points else stated[0].score
    if score and not agrees(score, result) and "winner" in cells and "score1" not in cells:
        score = score.reversed()  # Beside a winner's name, a score is often written winner first.
    if any(s.result != result and not (s.score and s.result == 0.5) for s in stated) or (
        score and not agrees(score, result)
    ):
        raise Refusal("The result and the score disagree. Mend one of them.")
    return Outcome(result, score)


def of_winner(cells: Mapping[str, str]) -> Outcome:
    """For a row that names a winner and a loser."""
    cell = cells.get("result", "")
    stated = (_by_word(cell, _IN_RESULT, {}) or _scored(cell)) if cell else None
    if cell and not stated:
        raise _unreadable(cell)
    points = _points(cells)
    _check_score_cell(cells, points)
    score = points.score if points else stated.score if stated else None
    if _is_marked(cells.get("draw", "")) or (stated and stated.result == 0.5 and not stated.score):
        return Outcome(0.5, score if score and score.outcome == 0.5 else None)
    if score and score.outcome == 0.5:
        if not score.is_bare_result:
            raise Refusal(f"It names a winner, but the score {score} is level. Mark it draw in a result column.")
        return Outcome(0.5)
    return Outcome(1.0, score.reversed() if score and score.outcome == 0 else score)


def _check_score_cell(cells: Mapping[str, str], points: Outcome | None) -> None:
    """An odd score beside a clear result is only a remark, unless it marks a forfeit or has become a date."""
    cell = cells.get("score", "")
    if not points and (_FORFEIT.fullmatch(_word(cell[:100])) or _DATE.fullmatch(_word(cell[:100]))):
        raise _unreadable(cell)


def _is_marked(cell: str) -> bool:
    return _word(cell) in ("yes", "y", "true", "1", *_DRAWS)
