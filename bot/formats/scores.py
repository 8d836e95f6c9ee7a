"""Scores as people write them: 3-1, 2½:1½, or the sets of a match, 11-7 9-11 11-5."""

import re
from functools import lru_cache
from typing import NamedTuple

from bot.errors import Refusal, quoted
from bot.ratings.games import RESULTS

_POINTS = r"(?:1/2|[0-9]{0,6}½|[0-9]{1,6}(?:\.[0-9]{1,4}|,[05]0?(?![0-9]*\s*-[0-9]+,[0-9]+-))?|\.5)"
_PAIR = re.compile(rf"({_POINTS})\s*-\s*({_POINTS})(?:[\s,;/]+|$)")
MAX_SETS = 9


class Score(NamedTuple):
    sets: tuple[tuple[float, float], ...]

    def __str__(self) -> str:
        return " ".join(f"{own:.10g}-{other:.10g}" for own, other in self.sets)

    @property
    def outcome(self) -> float:
        lead = sum((own > other) - (own < other) for own, other in self.sets)
        if lead == 0:
            return 0.5
        return 1.0 if lead > 0 else 0.0

    @property
    def points(self) -> tuple[float, float]:
        """For a list of sets, the sets won."""
        if len(self.sets) == 1:
            return self.sets[0]
        return sum(own > other for own, other in self.sets), sum(own < other for own, other in self.sets)

    @property
    def is_bare_result(self) -> bool:
        """1-0, ½-½ and 0-1 say who won, and nothing more."""
        return len(self.sets) == 1 and sum(self.sets[0]) == 1

    def reversed(self) -> "Score":
        return Score(tuple((other, own) for own, other in self.sets))


def dashes(text: str) -> str:
    return re.sub("[–—−‑]", "-", text)


def _points(text: str) -> float:
    return 0.5 if text == "1/2" else float(text.replace("½", ".5").replace(",", "."))


@lru_cache(maxsize=4096)
def read_score(text: str) -> Score | None:
    text, position = dashes(text).replace(":", "-").strip(), 0
    sets: list[tuple[float, float]] = []
    while len(sets) < MAX_SETS and (found := _PAIR.match(text, position)):
        sets.append((_points(found[1]), _points(found[2])))
        position = found.end()
    return Score(tuple(sets)) if sets and position == len(text) else None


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
    score = _shorthand(text) or read_score(text)
    if score is None:
        raise Refusal(f"I could not read the score {quoted(text)}. Write it like 3-1, or set by set: 11-7 9-11 11-5")
    return score


def reversed_score(score: str) -> str:
    return str(parse_score(score).reversed())


def points_of(score: str | None) -> tuple[float, float] | None:
    return parse_score(score).points if score else None


def agrees(score: Score, outcome: float) -> bool:
    """A level score fits any result, since a tie-break may have settled it."""
    return score.outcome in (outcome, 0.5)


def checked_score(text: str | None, outcome: float) -> str | None:
    if not text:
        return None
    score = parse_score(text)
    if outcome == 0 and score.outcome == 1:
        score = score.reversed()  # "I lost 3-1" is how people say it.
    if not agrees(score, outcome):
        raise Refusal(
            f"The score {score} is a {RESULTS[score.outcome]} for the first-named player, but the result says "
            f"{RESULTS[outcome]}. Put that player's points first, or change the result."
        )
    return str(score)


def parse_goals(text: str) -> tuple[int, int]:
    score = read_score(text)
    if score is None or len(score.sets) > 1 or any(goals % 1 for goals in score.sets[0]):
        raise Refusal(f"I could not read the score {quoted(text)}. Write it like 2-1, your side's goals first.")
    return int(score.sets[0][0]), int(score.sets[0][1])
