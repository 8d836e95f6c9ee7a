"""USATT's point exchange: the winner takes points from the loser, by the gap between them."""

from bisect import bisect_left
from collections.abc import Sequence

from pydantic.dataclasses import dataclass

from bot.errors import Refusal
from bot.figures import signed, term, whole
from bot.ratings.games import Game, check_ratings
from bot.ratings.steps import Step, Working, change_headline, new_rating_step
from bot.ratings.system import PARAMETERS, Contest, DuelSystem, Rated, Update
from bot.words import counted

# fmt: off
_LARGEST_GAP = (12, 37, 62, 87, 112, 137, 162, 187, 212, 237)
_FAVOURITE =   ( 8,  7,  6,  5,   4,   3,   2,   2,   1,   1,  0)
_UPSET =       ( 8, 10, 13, 16,  20,  25,  30,  35,  40,  45, 50)
# fmt: on


def exchange(own: int, opponent: int, won: bool) -> tuple[int, str]:
    """The points won or lost, and the row of the chart that gave them."""
    band = bisect_left(_LARGEST_GAP, abs(own - opponent))
    upset = (own < opponent) == won
    points = (_UPSET if upset else _FAVOURITE)[band]
    row = "upset" if upset else "favourite won"
    return points if won else -points, row if band else "even match"


def first_pass(rating: int, games: Sequence[Game]) -> Working:
    check_ratings(rating)
    lines, changes = [], []
    for game in games:
        if game.score == 0.5:
            raise Refusal(f"Table tennis has no draws, so “{game}” cannot be rated. Write win or loss.")
        points, row = exchange(rating, whole(game.opponent), game.score == 1)
        lines.append(f"{game} · {points:+} · {row}")
        changes.append(points)
    won, lost = sum(c for c in changes if c > 0), -sum(c for c in changes if c < 0)
    return Working(
        f"Table tennis: {counted(len(games), 'match')} at {rating}",
        change_headline(rating, won - lost),
        [
            Step("Points won less lost", f"{won} - {lost}", signed(won - lost, 0)),
            new_rating_step(rating, won - lost),
        ],
        "USATT point exchange",
        [("Match · points", lines)],
        ["An estimate: official events add further passes, whose rules are unconfirmed."],
    )


@dataclass(frozen=True, config=PARAMETERS)
class TableTennis(DuelSystem):
    key = "table-tennis"
    title = "Table tennis"
    rates_draws = False

    def update(self, own: Rated, other: Rated, score: float, at: int, steps: list[Step] | None) -> Update:
        rating, opponent = whole(own.rating), whole(other.rating)
        points, row = exchange(rating, opponent, score == 1)
        if steps is not None:
            gist = f"Gap {abs(opponent - rating)}, {row}: {signed(points, 0)}"
            steps += [
                Step("Gap", f"{opponent} - {term(rating)}", str(opponent - rating)),
                Step("Change", "", signed(points, 0), f"USATT's chart: {row}", gist),
            ]
        return Update(points)

    def forecast(self, contest: Contest) -> float:
        """USATT publishes no odds. These are the ones at which its chart is a fair bet."""
        rating, opponent = map(whole, contest.strengths)
        gain, _ = exchange(rating, opponent, won=True)
        loss, _ = exchange(rating, opponent, won=False)
        return -loss / (gain - loss)

    def parameters(self) -> str:
        return "USATT point exchange"
