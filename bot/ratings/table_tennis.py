"""USATT's point exchange: the winner takes points from the loser, by the gap between them."""

from bisect import bisect_left
from collections.abc import Sequence

from pydantic.dataclasses import dataclass

from bot.errors import Refusal, quoted
from bot.figures import signed, term, whole
from bot.language import Phrase, tr, tr_count
from bot.ratings.games import Game, check_ratings
from bot.ratings.steps import Step, Working, change_headline, new_rating_step
from bot.ratings.system import PARAMETERS, Contest, DuelSystem, Rated, Update

# fmt: off
_LARGEST_GAP = (12, 37, 62, 87, 112, 137, 162, 187, 212, 237)
_FAVOURITE =   ( 8,  7,  6,  5,   4,   3,   2,   2,   1,   1,  0)
_UPSET =       ( 8, 10, 13, 16,  20,  25,  30,  35,  40,  45, 50)
# fmt: on
_UPSET_ROW = Phrase("upset", context="the weaker player won")
_FAVOURITE_ROW = Phrase("favourite won")
_EVEN_ROW = Phrase("even match")


def exchange(own: int, opponent: int, won: bool) -> tuple[int, Phrase]:
    """The points won or lost, and the row of the chart that gave them."""
    band = bisect_left(_LARGEST_GAP, abs(own - opponent))
    upset = (own < opponent) == won
    points = (_UPSET if upset else _FAVOURITE)[band]
    row = _UPSET_ROW if upset else _FAVOURITE_ROW
    return points if won else -points, row if band else _EVEN_ROW


def first_pass(rating: int, games: Sequence[Game]) -> Working:
    check_ratings(rating)
    lines, changes = [], []
    for game in games:
        if game.score == 0.5:
            raise Refusal(
                tr("Table tennis has no draws, so {game} cannot be rated. Write win or loss.", game=quoted(str(game)))
            )
        points, row = exchange(rating, whole(game.opponent), game.score == 1)
        lines.append(f"{game} · {points:+} · {row}")
        changes.append(points)
    won, lost = sum(c for c in changes if c > 0), -sum(c for c in changes if c < 0)
    return Working(
        tr_count(
            "Table tennis: {count} match at {rating}",
            "Table tennis: {count} matches at {rating}",
            len(games),
            rating=rating,
        ),
        change_headline(rating, won - lost),
        [
            Step(tr("Points won less lost"), f"{won} - {lost}", signed(won - lost, 0)),
            new_rating_step(rating, won - lost),
        ],
        tr("USATT point exchange"),
        [(tr("Match · points"), lines)],
        [tr("An estimate: official events add further passes, whose rules are unconfirmed.")],
    )


@dataclass(frozen=True, config=PARAMETERS)
class TableTennis(DuelSystem):
    key = "table-tennis"
    title = Phrase("Table tennis")
    rates_draws = False

    def update(self, own: Rated, other: Rated, score: float, at: int, steps: list[Step] | None) -> Update:
        rating, opponent = whole(own.rating), whole(other.rating)
        points, row = exchange(rating, opponent, score == 1)
        if steps is not None:
            gist = tr(
                "Gap {gap}, {outcome}: {change}", gap=abs(opponent - rating), outcome=row, change=signed(points, 0)
            )
            steps += [
                Step(tr("Gap", context="between ratings"), f"{opponent} - {term(rating)}", str(opponent - rating)),
                Step(
                    tr("Change", context="of a rating"),
                    "",
                    signed(points, 0),
                    tr("USATT's chart: {outcome}", outcome=row),
                    gist,
                ),
            ]
        return Update(points)

    def forecast(self, contest: Contest) -> float:
        """USATT publishes no odds. These are the ones at which its chart is a fair bet."""
        rating, opponent = map(whole, contest.strengths)
        gain, _ = exchange(rating, opponent, won=True)
        loss, _ = exchange(rating, opponent, won=False)
        return -loss / (gain - loss)

    def parameters(self) -> str:
        return tr("USATT point exchange")
