"""Results and games, and the range of numbers that count as ratings."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from bot.errors import check_range
from bot.figures import plain
from bot.language import Phrase

Result = Literal["win", "draw", "loss"]
SCORES: dict[Result, float] = {"win": 1.0, "draw": 0.5, "loss": 0.0}
RESULTS = {score: result for result, score in SCORES.items()}
MAX_RATING = 4000
A_RATING = Phrase("A rating")
_RESULT_NAMES = {
    1.0: Phrase("win", context="result"),
    0.5: Phrase("draw", context="result"),
    0.0: Phrase("loss", context="result"),
}


def result_name(score: float) -> str:
    """Returns the word to show. `RESULTS` has the keys, which stay English."""
    return str(_RESULT_NAMES[score])


class Game(NamedTuple):
    opponent: float
    score: float
    deviation: float = 0.0

    def __str__(self) -> str:
        deviation = f"/{plain(self.deviation)}" if self.deviation else ""
        return f"{plain(self.opponent)}{deviation} {result_name(self.score)}"


def total_score(games: Sequence[Game]) -> float:
    return sum(game.score for game in games)


def check_ratings(*ratings: float | None) -> None:
    for rating in ratings:
        check_range(A_RATING, rating, 0, MAX_RATING)


def check_k(k: float | None) -> None:
    check_range("K", k, 1, 200)
