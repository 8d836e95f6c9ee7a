"""Results and games, and the range of numbers that count as ratings."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from bot.errors import check_range
from bot.figures import plain

Result = Literal["win", "draw", "loss"]
SCORES: dict[Result, float] = {"win": 1.0, "draw": 0.5, "loss": 0.0}
RESULTS = {score: result for result, score in SCORES.items()}
MAX_RATING = 4000


class Game(NamedTuple):
    opponent: float
    score: float
    deviation: float = 0.0

    def __str__(self) -> str:
        deviation = f"/{plain(self.deviation)}" if self.deviation else ""
        return f"{plain(self.opponent)}{deviation} {RESULTS[self.score]}"


def total_score(games: Sequence[Game]) -> float:
    return sum(game.score for game in games)


def check_ratings(*ratings: float | None) -> None:
    for rating in ratings:
        check_range("A rating", rating, 0, MAX_RATING)


def check_k(k: float | None) -> None:
    check_range("K", k, 1, 200)
