"""Scores as people write them: 3-1, 2½:1½, or the sets of a match, 11-7 9-11 11-5 or 6-4 6-7(5) [10-8].

Card players write games won, lost and drawn: 1-1-1.
"""

import re
from functools import lru_cache
from itertools import starmap
from operator import gt, lt
from typing import NamedTuple

from bot.errors import Refusal, quoted
from bot.figures import with_decimal_mark
from bot.formats.typed_words import any_of, folded, words
from bot.language import Phrase, tr

_POINTS = r"(?:1/2|[0-9]{0,6}½|[0-9]{1,6}(?:\.[0-9]{1,4}|,[05]0?(?![0-9]*\s*-[0-9]+,[0-9]+-))?|\.5)"
_SET = re.compile(rf"({_POINTS})\s*-\s*({_POINTS})(?: ?\(([0-9]{{1,2}})(?: ?- ?([0-9]{{1,2}}))?\))?(?:[\s,;/]+|$)")
_MATCH_TIE_BREAK = re.compile(
    r"(.+?)(?:[\s,;/]*\[([0-9]{1,2}) ?- ?([0-9]{1,2})\]|[\s,;/]+\(([0-9]{1,2}) ?- ?([0-9]{1,2})\))"
)
WITH_DRAWN_GAMES = "[0-9]-[0-9]-[0-9]"  # With longer figures it would be a date.
_IN_A_LINE = r"(?:[0-9]+(?:\.[0-9]{1,2}|,5|½)?|½|1/2)"
_TIE_BREAK = r"(?: ?\([0-9]{1,2}(?:[-:][0-9]{1,2})?\))?"
# A comma in the first number alone may end a name, as in “Team 2,3-1”.
SCORE_IN_A_LINE = (
    rf"{WITH_DRAWN_GAMES}|[0-9]+(?:,[0-9]{{1,2}})? ?[-:] ?[0-9]+,[0-9]{{1,2}}"
    rf"|{_IN_A_LINE} ?[-:] ?{_IN_A_LINE}{_TIE_BREAK}(?:,? {_IN_A_LINE}[-:]{_IN_A_LINE}{_TIE_BREAK})*"
    r"(?:,? ?\[[0-9]{1,2}[-:][0-9]{1,2}\]|,? \([0-9]{1,2}[-:][0-9]{1,2}\))?"
)
# With only one dash, a comma cannot stand between sets. Three digits after it could be thousands.
_WITH_DECIMAL_COMMAS = re.compile(r"[0-9]+,[0-9]{1,2} ?- ?[0-9]+(?:,[0-9]{1,2})?|[0-9]+ ?- ?[0-9]+,[27]5")
_SIGN = re.compile(f"(?<=[0-9½]) ?{any_of(words('score_signs'))} ?(?=[0-9½])")
_BETWEEN_SETS = re.compile(f"(?<=[0-9]),? {any_of(words('joining'))} (?=[0-9])")
# Within a score a comma may part two sets, so it marks thousands only in a number that stands alone.
THOUSANDS = re.compile(r"(?<![0-9.])[1-9][0-9]{0,2}(?:\.[0-9]{3})+(?![0-9])|^-?[1-9][0-9]{0,2}(?:,[0-9]{3})+$")
REMEMBERED = 4096  # Scores. Even a long file has few different ones, so each is worked out once.
MAX_SETS = 9
TIE_BREAK_GAMES = range(4, 14)  # From a short set's 4-3 to 13-12.
TIE_BREAK_POINTS = 7
MATCH_TIE_BREAK_POINTS = 10
# By the outcome of the score, and that of the result.
_DISAGREEMENTS = {
    (1.0, 0.5): Phrase("The score {score} is a win for the first-named player, but the result says draw."),
    (0.0, 0.5): Phrase("The score {score} is a loss for the first-named player, but the result says draw."),
    (0.0, 1.0): Phrase("The score {score} is a loss for the first-named player, but the result says win."),
}


class Notation(NamedTuple):
    """How a set is written beyond its games. None of it depends on which side is named first."""

    tie_break: tuple[int, ...] = ()  # The loser's points; or the winner's and the loser's.
    is_match_tie_break: bool = False  # It was played instead of a last set, and counts as one.

    def written(self, own: float, other: float) -> str:
        games = f"{own:.10g}-{other:.10g}"
        if self.is_match_tie_break:
            return f"[{games}]"
        points = "-".join(map(str, self.tie_break if own > other else self.tie_break[::-1]))
        return f"{games}({points})" if points else games


class Score(NamedTuple):
    sets: tuple[tuple[float, float], ...]
    notation: tuple[Notation, ...] = ()  # One for each set, or none if all are plain.
    drawn: int | None = None  # The drawn games, if it gives them. Its one "set" is then the games won and lost.

    def __str__(self) -> str:
        """The form that is stored and exported, which is the same in every language. People read `shown_score`."""
        notation = self.notation or [Notation()] * len(self.sets)
        sets = " ".join(how.written(*games) for games, how in zip(self.sets, notation, strict=True))
        return sets if self.drawn is None else f"{sets}-{self.drawn}"

    @property
    def outcome(self) -> float:
        own, other = self.points
        if own == other:
            return 0.5
        return 1.0 if own > other else 0.0

    @property
    def points(self) -> tuple[float, float]:
        """For a list of sets, the sets won."""
        if len(self.sets) == 1:
            return self.sets[0]
        return sum(starmap(gt, self.sets)), sum(starmap(lt, self.sets))

    @property
    def is_bare_result(self) -> bool:
        """1-0, ½-½ and 0-1 say who won, and nothing more."""
        return len(self.sets) == 1 and sum(self.sets[0]) == 1 and self.drawn is None

    def reversed(self) -> "Score":
        return self._replace(sets=tuple((other, own) for own, other in self.sets))


@lru_cache(maxsize=REMEMBERED)
def stored_score(score: Score) -> str:
    """Returns `str(score)`, as one string for all the rows of a file that have that score."""
    return str(score)


def shown_score(score: Score | str) -> str:
    """Returns a score with the spoken language's decimal mark, as in 2,5-1,5."""
    return with_decimal_mark(str(score))


def dashes(text: str) -> str:
    return re.sub("[–—−‑]", "-", text)


def with_dashes(score: str) -> str:
    """Returns 3-1 for 3x1, 3 a 1 or 3 zu 1. It is only for what must be a score, since 3x3 may be a kind of game."""
    return _BETWEEN_SETS.sub(" ", _SIGN.sub("-", folded(score)))


@lru_cache(maxsize=REMEMBERED)
def doubtful_thousands(*texts: str) -> str | None:
    """Returns a number such as 1.200, unless another, such as 0.875, shows that the point is a decimal one."""
    found = next(filter(None, map(THOUSANDS.search, texts)), None)
    if not found or any(re.search(r"[0-9]\.[0-9]", THOUSANDS.sub("", text)) for text in texts):
        return None
    return found[0]


def thousands_refusal(number: str) -> Refusal:
    return Refusal(
        tr("{number} could be thousands or decimals. Write it like 1200, or like 1.2.", number=quoted(number))
    )


def check_thousands(*texts: str) -> None:
    """Refuses a typed number such as 1.200. Stored scores need no check, since their points are always decimal."""
    if number := doubtful_thousands(*texts):
        raise thousands_refusal(number)


def _points(text: str) -> float:
    return 0.5 if text == "1/2" else float(text.replace("½", ".5").replace(",", "."))


def _tie_break(games: tuple[float, float], written: list[int], is_first: bool) -> Notation | None:
    """Only a set that was won by one game had one. In other sports a bracket holds the score at half time."""
    if not written:
        return Notation()
    points = sorted(written, reverse=True)
    is_whole = len(points) == 2 and points[0] >= max(TIE_BREAK_POINTS, points[1] + 2)
    is_tennis = max(games) in TIE_BREAK_GAMES or (max(games) == 1 and not is_first)  # A decider may be 1-0(8).
    if is_tennis and abs(games[0] - games[1]) == 1 and (len(points) == 1 or is_whole):
        return Notation(tuple(points))
    return None


def _read_sets(text: str) -> Score | None:
    sets: list[tuple[float, float]] = []
    notation: list[Notation] = []
    position = 0
    while len(sets) < MAX_SETS and (found := _SET.match(text, position)):
        sets.append((_points(found[1]), _points(found[2])))
        how = _tie_break(sets[-1], [int(points) for points in found.groups()[2:] if points], is_first=not notation)
        if how is None:
            return None
        notation.append(how)
        position = found.end()
    if not sets or position < len(text):
        return None
    return Score(tuple(sets), tuple(notation) if any(how.tie_break for how in notation) else ())


def _with_match_tie_break(text: str) -> Score | None:
    """It decides a match that is level in sets. In round brackets, it is told from a set's by reaching ten."""
    found = _MATCH_TIE_BREAK.fullmatch(text)
    before = _read_sets(found[1]) if found else None
    if not (found and before and 1 < len(before.sets) < MAX_SETS and before.outcome == 0.5):
        return None
    own, other = (float(points) for points in found.groups()[1:] if points)
    if own == other or (found[4] and max(own, other) < MATCH_TIE_BREAK_POINTS):
        return None
    notation = before.notation or (Notation(),) * len(before.sets)
    return Score((*before.sets, (own, other)), (*notation, Notation(is_match_tie_break=True)))


@lru_cache(maxsize=REMEMBERED)
def read_score(text: str) -> Score | None:
    if re.fullmatch(WITH_DRAWN_GAMES, text := dashes(text).strip()):
        return Score(((float(text[0]), float(text[2])),), drawn=int(text[4]))
    if _WITH_DECIMAL_COMMAS.fullmatch(text := text.replace(":", "-")):
        text = text.replace(",", ".")
    if len(text) > 200 or not ("(" in text or "[" in text):
        return _read_sets(text)
    # Some write the points beside each player's games, as in 6(5)-7 and 7(7)-6(5).
    text = re.sub(r"([0-9])\(([0-9]{1,2})\)-([0-9]{1,2})\(([0-9]{1,2})\)", r"\1-\3(\2-\4)", text)
    text = re.sub(r"([0-9])(\([0-9]{1,2}\))(-[0-9]{1,2})", r"\1\3\2", text)
    return _with_match_tie_break(text) or _read_sets(text)


def _shorthand(text: str) -> Score | None:
    """Table tennis notes only the loser's points in each set, with a minus where the first-named side lost it."""
    sets = []
    for written in re.split(r"[\s,;]+", dashes(text).strip()):
        if not re.fullmatch(r"[-+]?[0-9]{1,2}", written):
            return None
        fewer = abs(int(written))
        more = max(11, fewer + 2)
        sets.append((fewer, more) if written.startswith("-") else (more, fewer))
    return Score(tuple(sets)) if 3 <= len(sets) <= MAX_SETS else None  # "3,1" is likelier a slip for 3-1.


def parse_score(text: str) -> Score:
    score = _shorthand(text) or read_score(text) or read_score(with_dashes(text))
    if score is None:
        raise Refusal(
            tr(
                "I could not read the score {score}. Write it like 3-1, or set by set: 11-7 9-11 11-5",
                score=quoted(text),
            )
        )
    return score


def reversed_score(score: str) -> str:
    return str(parse_score(score).reversed())


@lru_cache(maxsize=REMEMBERED)
def points_of(score: str | None) -> tuple[float, float] | None:
    return parse_score(score).points if score else None


def agrees(score: Score, outcome: float) -> bool:
    """A level score fits any result, since a tie-break may have settled it."""
    return score.outcome in (outcome, 0.5)


def is_best_of(score: Score, most: int) -> bool:
    """Whether a score is that of a finished best of `most`. One that gives drawn games may have run out of time."""
    fewer, more = sorted(score.points)
    if most == 1 and score.drawn is None:
        return len(score.sets) == 1
    if more > most // 2 + 1 or fewer + more > most:
        return False
    if score.drawn is not None:
        return True
    if len(score.sets) > 1 and (len(score.sets) > most or score.outcome not in (0.5, Score(score.sets[-1:]).outcome)):
        return False  # It went on after it was won.
    return more > most / 2 or fewer == more == most / 2


def checked_score(text: str | None, outcome: float) -> str | None:
    if not text:
        return None
    check_thousands(text)
    score = parse_score(text)
    if outcome == 0 and score.outcome == 1:
        score = score.reversed()  # "I lost 3-1" is how people say it.
    if not agrees(score, outcome):
        cause = _DISAGREEMENTS[score.outcome, outcome].format(score=shown_score(score))
        raise Refusal(" ".join([cause, tr("Put that player's points first, or change the result.")]))
    return str(score)


def parse_goals(text: str) -> tuple[int, int]:
    check_thousands(text)
    score = read_score(with_dashes(text))
    if score is None or len(score.sets) > 1 or score.drawn is not None or any(goals % 1 for goals in score.sets[0]):
        raise Refusal(
            tr("I could not read the score {score}. Write it like 2-1, your side's goals first.", score=quoted(text))
        )
    return int(score.sets[0][0]), int(score.sets[0][1])
