"""Glickman's Glicko. Glicko-2 is the same update on another scale, with a volatility step before it."""

from collections.abc import Iterable, Sequence
from math import exp, log, pi, sqrt
from typing import NamedTuple

from bot.errors import check_range
from bot.figures import fixed, plain, rounded, signed
from bot.language import tr
from bot.ratings.games import Game, check_ratings
from bot.ratings.steps import Step, Working, change_headline, new_rating_step, period_title

SCALE = 400 / log(10)  # 173.7178, which is 1/q in the Glicko paper.
MAX_DEVIATION = 500
_SCALE_SQUARED = SCALE**2
_make = tuple.__new__  # Skips Evidence's Python-level constructor, in the replay's inner loop.


class Evidence(NamedTuple):
    """What games say about a player: the sums of g²E(1 - E) and of g(s - E)."""

    information: float
    surprise: float


def weight_and_expected(rating: float, opponent: float, opponent_deviation: float) -> tuple[float, float]:
    weight = 1 / sqrt(1 + 3 * (opponent_deviation / SCALE / pi) ** 2)
    return weight, 1 / (1 + exp(weight * (opponent - rating) / SCALE))


def weigh(rating: float, games: Iterable[tuple[float, float, float]]) -> Evidence:
    """Each game is a `Game`, or a plain tuple of its fields, which a replay makes faster."""
    information = surprise = 0.0
    for opponent, score, deviation in games:
        weight, expected = weight_and_expected(rating, opponent, deviation)
        information += weight * weight * expected * (1 - expected)
        surprise += weight * (score - expected)
    return _make(Evidence, (information, surprise))


def learn(
    deviation: float, evidence: Evidence, steps: list[Step] | None, margin_weight: float = 1.0
) -> tuple[float, float]:
    """Returns the change of rating, and the new deviation. `margin_weight` multiplies only the change."""
    information, surprise = evidence
    new_deviation = 1 / sqrt(1 / deviation**2 + information / _SCALE_SQUARED)
    change = new_deviation**2 / SCALE * surprise * margin_weight
    if steps is not None:
        narrowed = f"1 / √(1/{plain(deviation, 3)}^2 + {fixed(information, 6)}/{fixed(SCALE, 4)}^2)"
        steps += [
            Step(tr("New RD"), narrowed, fixed(new_deviation, 2)),
            Step(
                tr("Change", context="of a rating"),
                _change_formula(margin_weight, surprise, new_deviation, change),
                signed(change, 2),
            ),
        ]
    return change, new_deviation


def _change_formula(margin_weight: float, surprise: float, new_deviation: float, change: float) -> str:
    """Writes the change's factors with enough decimals that multiplying them gives the change shown."""
    for more in range(6):
        weight, scale = rounded(margin_weight, 4 + more), rounded(SCALE, 4 + more)
        moved, deviation = rounded(surprise, min(9, 6 + more)), rounded(new_deviation, 3 + more)
        if rounded(float(weight) * float(moved) * float(deviation) ** 2 / float(scale), 2) == rounded(change, 2):
            break
    formula = f"{fixed(surprise, min(9, 6 + more))} × {plain(new_deviation, 3 + more)}^2 / {plain(SCALE, 4 + more)}"
    return formula if margin_weight == 1 else f"{plain(margin_weight, 4 + more)} × {formula}"


def evidence_steps(evidence: Evidence) -> list[Step]:
    return [
        Step(tr("Information"), "", fixed(evidence.information, 6), tr("sum of g² × E × (1 - E)")),
        Step(tr("Surprise"), "", fixed(evidence.surprise, 6), tr("sum of g × (score - E)")),
    ]


def check_player(rating: float, deviation: float) -> None:
    check_ratings(rating)
    check_range("RD", deviation, 1, MAX_DEVIATION)


def period_working(
    name: str, rating: float, deviation: float, games: Sequence[Game], steps: list[Step], notes: Sequence[str]
) -> Working:
    """Ends a rating period whose first `steps` have brought the player's RD to `deviation`."""
    change, new_deviation = learn(deviation, weigh(rating, games), steps)
    lines = []
    for game in games:
        weight, expected = weight_and_expected(rating, game.opponent, game.deviation)
        lines.append(f"{game} · {fixed(weight, 4)} · {fixed(expected, 4)}")
    return Working(
        period_title(name, len(games), rating),
        f"{change_headline(rating, change)} · RD {fixed(new_deviation, 1)}",
        [*steps, new_rating_step(rating, change)],
        tr("Glickman's {system}, one rating period", system=name),
        [(tr("Game · weight g · expected E"), lines)],
        notes,
    )


def period(rating: float, deviation: float, games: Sequence[Game]) -> Working:
    check_player(rating, deviation)
    notes = [tr("Assumed: your RD already includes any growth from time away.")]
    return period_working("Glicko", rating, deviation, games, evidence_steps(weigh(rating, games)), notes)
