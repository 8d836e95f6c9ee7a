"""Glickman's Glicko-2: the calculator follows the paper, and the ladder rates game by game as Lichess does."""

from collections.abc import Sequence
from math import exp, hypot, log, sqrt
from typing import Annotated

from pydantic import Field
from pydantic.dataclasses import dataclass

from bot.durations import DAY
from bot.errors import check_range
from bot.figures import fixed, plain
from bot.ratings import glicko
from bot.ratings.games import Game
from bot.ratings.glicko import SCALE, Evidence
from bot.ratings.steps import Step, Working, surprise_gist
from bot.ratings.system import PARAMETERS, Contest, DuelSystem, Quantity, Rated, Update

TOLERANCE = 1e-6
MAX_ITERATIONS = 100
DEFAULT_VOLATILITY = 0.06
DEFAULT_TAU = 0.5
Deviation = Annotated[float, Field(title="RD", ge=1, le=glicko.MAX_DEVIATION)]
Volatility = Annotated[float, Field(title="Volatility", ge=0.001, le=0.5)]


def new_volatility(deviation: float, volatility: float, tau: float, evidence: Evidence) -> float:
    """Step 5 of the paper: the Illinois method."""
    variance = 1 / max(evidence.information, 1e-12)
    delta_squared = (variance * evidence.surprise) ** 2
    spread = (deviation / SCALE) ** 2 + variance
    origin = 2 * log(volatility)

    def f(x: float) -> float:
        grown = exp(x)
        return grown * (delta_squared - spread - grown) / (2 * (spread + grown) ** 2) - (x - origin) / tau**2

    a = origin
    if delta_squared > spread:
        b = log(delta_squared - spread)
    else:
        b = origin - tau
        while f(b) < 0:
            b -= tau
    f_a, f_b = f(a), f(b)
    for _ in range(MAX_ITERATIONS):
        if abs(b - a) <= TOLERANCE:
            break
        c = a + (a - b) * f_a / (f_b - f_a)
        f_c = f(c)
        a, f_a = (b, f_b) if f_c * f_b <= 0 else (a, f_a / 2)
        b, f_b = c, f_c
    return exp(a / 2)


def _grown(deviation: float, volatility: float, periods: float) -> float:
    return sqrt(deviation**2 + periods * (volatility * SCALE) ** 2)


def period(
    rating: float, deviation: float, games: Sequence[Game], volatility: float | None, tau: float | None
) -> Working:
    glicko.check_player(rating, deviation)
    check_range("Volatility", volatility, 0.001, 0.5)
    check_range("Tau", tau, 0.1, 2)
    defaults = [(volatility, f"volatility {DEFAULT_VOLATILITY}"), (tau, f"tau {DEFAULT_TAU}")]
    assumed = ", ".join(text for given, text in defaults if given is None)
    evidence = glicko.weigh(rating, games)
    volatility = new_volatility(deviation, volatility or DEFAULT_VOLATILITY, tau or DEFAULT_TAU, evidence)
    grown = _grown(deviation, volatility, 1)
    steps = [
        *glicko.evidence_steps(evidence),
        Step("New volatility", "", fixed(volatility, 6), "solved by iteration"),
        Step(
            "RD with volatility",
            f"√({plain(deviation)}^2 + (173.7178 × {fixed(volatility, 6)})^2)",
            fixed(grown, 3),
        ),
    ]
    notes = [f"Assumed: {assumed}."] if assumed else []
    return glicko.period_working("Glicko-2", rating, grown, games, steps, notes)


@dataclass(frozen=True, config=PARAMETERS)
class Glicko2(DuelSystem):
    key = "glicko2"
    title = "Glicko-2"

    deviation: Deviation = 500.0
    least_deviation: Deviation = 45.0
    provisional_deviation: Quantity = 110.0
    volatility: Volatility = 0.09
    most_volatility: Volatility = 0.1
    tau: Annotated[float, Field(title="Tau", ge=0.1, le=2)] = 0.75
    periods_a_day: Quantity = 0.21436

    def first_uncertainty(self) -> tuple[float, float]:
        return self.deviation, self.volatility

    def deviation_at(self, player: Rated, at: int) -> float:
        idle_days = (at - player.last_played) / DAY if player.games else 0
        return min(self.deviation, _grown(player.deviation, player.volatility, idle_days * self.periods_a_day))

    def update(self, own: Rated, other: Rated, score: float, at: int, steps: list[Step] | None) -> Update:
        deviation = self.deviation_at(own, at)
        game = Game(other.rating, score, self.deviation_at(other, at))
        evidence = glicko.weigh(own.rating, (game,))
        if steps is not None:
            steps += _game_steps(own.rating, deviation, game, evidence)
        change, new_deviation = glicko.learn(deviation, evidence, steps)
        if steps is not None:
            _, expected = glicko.weight_and_expected(own.rating, game.opponent, game.deviation)
            steps[-1] = steps[-1]._replace(gist=surprise_gist(score, expected, deviation, change))
        if steps is not None and new_deviation < self.least_deviation:
            steps.append(Step("RD kept", "", plain(self.least_deviation), "the least allowed"))
        volatility = new_volatility(deviation, own.volatility, self.tau, evidence)
        return Update(change, max(new_deviation, self.least_deviation), min(volatility, self.most_volatility))

    def forecast(self, contest: Contest) -> float:
        """Glickman's expected outcome, which is weighed by both players' deviations."""
        own, other = contest.players
        deviation = hypot(self.deviation_at(own, contest.at), self.deviation_at(other, contest.at))
        _, expected = glicko.weight_and_expected(own.rating, other.rating, deviation)
        return expected

    def is_provisional(self, games: int, deviation: float) -> bool:
        return deviation >= self.provisional_deviation

    def parameters(self) -> str:
        return f"RD {self.deviation:g}, tau {self.tau:g}"


def _game_steps(rating: float, deviation: float, game: Game, evidence: Evidence) -> list[Step]:
    weight, expected = glicko.weight_and_expected(rating, game.opponent, game.deviation)
    g, e = fixed(weight, 6), fixed(expected, 6)
    return [
        Step("RD", "", plain(deviation, 3), "uncertainty, grown by time away"),
        Step("Weight", f"1 / √(1 + 3 × ({plain(game.deviation, 4)}/545.7506)^2)", g, "from the opponent's RD"),
        Step("Expected score", f"1 / (1 + 10^({plain(game.opponent - rating, 4)} × {g}/400))", e),
        Step("Information", f"{g}^2 × {e} × (1 - {e})", fixed(evidence.information, 6)),
        Step("Surprise", f"{g} × ({plain(game.score)} - {e})", fixed(evidence.surprise, 6)),
    ]
