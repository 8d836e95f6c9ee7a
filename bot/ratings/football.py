"""The FIFA women's world ranking."""

from typing import Literal

from bot.errors import check_range
from bot.figures import fixed, plain, signed
from bot.language import tr
from bot.ratings.elo import expectation_steps, expected_score
from bot.ratings.games import check_ratings
from bot.ratings.steps import Step, Working, assumptions, change_headline, new_rating_step

Venue = Literal["neutral", "home", "away"]
HOME_ADVANTAGE = 100
BASE_K = 15

# The percentage for the side that did not win: a row for each of its goals, a column for each margin.
# fmt: off
_SHARE = (
    (47,   15,  8,    4,   3,   2,   1),
    (50,   16,  8.9,  4.8, 3.7, 2.6, 1.5),
    (51,   17,  9.8,  5.6, 4.4, 3.2, 2),
    (52,   18, 10.7,  6.4, 5.1, 3.8, 2.5),
    (52.5, 19, 11.6,  7.2, 5.8, 4.4, 3),
    (53,   20, 12.5,  8,   6.5, 5,   3.5),
)
# fmt: on


def actual_result(scored: int, conceded: int) -> float:
    share = _SHARE[min(scored, conceded, 5)][min(abs(scored - conceded), 6)]
    return (100 - share if scored > conceded else share) / 100


def match(
    rating: float, opponent: float, goals: tuple[int, int], venue: Venue | None, importance: float | None
) -> Working:
    check_ratings(rating, opponent)
    check_range(tr("Importance"), importance, 1, 4)
    defaults = [(venue, tr("a neutral venue")), (importance, tr("importance 1, a friendly"))]
    assumed = [text for given, text in defaults if given is None]
    importance = importance or 1
    advantage = {"home": HOME_ADVANTAGE, "away": -HOME_ADVANTAGE}.get(venue or "neutral", 0)
    expected, actual = expected_score(opponent - rating - advantage), actual_result(*goals)
    change = BASE_K * importance * (actual - expected)
    venue_steps = []
    if advantage:
        formula = f"{plain(rating)} {'+' if advantage > 0 else '-'} {HOME_ADVANTAGE}"
        label = tr("Playing home") if advantage > 0 else tr("Playing away")
        venue_steps.append(Step(label, formula, plain(rating + advantage)))
    return Working(
        tr(
            "Football: {rating} against {opponent}, {score}",
            rating=plain(rating),
            opponent=plain(opponent),
            score=f"{goals[0]}-{goals[1]}",
        ),
        change_headline(rating, change),
        [
            *venue_steps,
            *expectation_steps(rating + advantage, opponent),
            Step(
                tr("Actual result"),
                "",
                plain(actual, 3),
                tr("{percent}%, by goals and margin", percent=plain(100 * actual, 1)),
            ),
            Step(
                tr("Change", context="of a rating"),
                f"15 × {plain(importance)} × ({plain(actual, 3)} - {fixed(expected, 4)})",
                signed(change, 2),
            ),
            new_rating_step(rating, change),
        ],
        tr("FIFA women's ranking. Its table of results has one source, so is unconfirmed"),
        notes=assumptions(assumed),
    )
