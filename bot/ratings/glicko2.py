"""Glickman's Glicko-2: the calculator follows the paper, and the ladder rates game by game as Lichess does."""

from collections.abc import Sequence
from math import exp, hypot, log, sqrt
from typing import Annotated

from pydantic import Field
from pydantic.dataclasses import dataclass

from bot.durations import DAY
from bot.errors import check_range
from bot.figures import fixed, general, plain
from bot.language import Phrase, tr, tr_count
from bot.ratings import glicko
from bot.ratings.games import Game
from bot.ratings.glicko import SCALE, Evidence
from bot.ratings.sides_and_margins import SideAndMarginSystem
from bot.ratings.steps import Step, Working, assumptions, parted, surprise_gist
from bot.ratings.system import PARAMETERS, Contest, Quantity, Rated, Updates, Workings

TOLERANCE = 1e-6
MAX_ITERATIONS = 100
DEFAULT_VOLATILITY = 0.06
DEFAULT_TAU = 0.5
USUAL_GROWTH = 100.0
Deviation = Annotated[float, Phrase("RD", context="rating deviation"), Field(ge=1, le=glicko.MAX_DEVIATION)]
Volatility = Annotated[float, Phrase("Volatility"), Field(ge=0.001, le=0.5)]


def new_volatility(deviation: float, volatility: float, tau: float, evidence: Evidence) -> float:
    """Step 5 of the paper: the Illinois method."""
    information, surprise = evidence
    variance = 1 / (information if information > 1e-12 else 1e-12)
    delta_squared = (variance * surprise) ** 2
    spread = (deviation / SCALE) ** 2 + variance
    excess, origin, tau_squared = delta_squared - spread, 2.0 * log(volatility), tau**2

    def f(x: float) -> float:
        grown = exp(x)
        return grown * (excess - grown) / (2.0 * (spread + grown) ** 2) - (x - origin) / tau_squared

    a, b = origin, log(excess) if excess > 0 else origin - tau
    f_a, f_b = f(a), f(b)
    while excess <= 0 and f_b < 0:
        b -= tau
        f_b = f(b)
    for _ in range(MAX_ITERATIONS):
        if abs(b - a) <= TOLERANCE:
            break
        c = a + (a - b) * f_a / (f_b - f_a)
        f_c = f(c)
        if f_c * f_b <= 0.0:
            a, f_a = b, f_b
        else:
            f_a /= 2.0
        b, f_b = c, f_c
    return exp(a / 2.0)


def _grown(deviation: float, volatility: float, periods: float) -> float:
    return sqrt(deviation**2 + periods * (volatility * SCALE) ** 2)


def period(
    rating: float, deviation: float, games: Sequence[Game], volatility: float | None, tau: float | None
) -> Working:
    glicko.check_player(rating, deviation)
    check_range(tr("Volatility"), volatility, 0.001, 0.5)
    check_range(tr("Tau"), tau, 0.1, 2)
    defaults = [
        (volatility, tr("volatility {number}", number=general(DEFAULT_VOLATILITY))),
        (tau, f"tau {general(DEFAULT_TAU)}"),
    ]
    notes = assumptions([text for given, text in defaults if given is None])
    evidence = glicko.weigh(rating, games)
    volatility = new_volatility(deviation, volatility or DEFAULT_VOLATILITY, tau or DEFAULT_TAU, evidence)
    grown = _grown(deviation, volatility, 1)
    steps = [
        *glicko.evidence_steps(evidence),
        Step(tr("New volatility"), "", fixed(volatility, 6), tr("solved by iteration")),
        Step(
            tr("RD with volatility"),
            f"√({plain(deviation)}^2 + ({fixed(SCALE, 4)} × {fixed(volatility, 6)})^2)",
            fixed(grown, 3),
        ),
    ]
    return glicko.period_working("Glicko-2", rating, grown, games, steps, notes)


@dataclass(frozen=True, config=PARAMETERS)
class Glicko2(SideAndMarginSystem):
    key = "glicko2"
    title = "Glicko-2"

    deviation: Deviation = 500.0
    least_deviation: Deviation = 45.0
    provisional_deviation: Quantity = 110.0
    volatility: Volatility = 0.09
    most_volatility: Volatility = 0.1
    tau: Annotated[float, Phrase("Tau"), Field(ge=0.1, le=2)] = 0.75
    periods_a_day: Quantity = 0.21436
    # The percentage of a player's time away that counts. Organisers set this, and not the paper's rating periods.
    growth: Annotated[float, Phrase("The growth of RD"), Field(ge=0, le=1000)] = USUAL_GROWTH

    def first_uncertainty(self) -> tuple[float, float]:
        return self.deviation, self.volatility

    def deviation_at(self, player: Rated, at: int) -> float:
        idle_days = (at - player.last_played) / DAY if player.games else 0
        periods = idle_days * self.periods_a_day * (self.growth / USUAL_GROWTH)
        grown = _grown(player.deviation, player.volatility, periods)
        return grown if grown < self.deviation else self.deviation

    def rate(self, contest: Contest, workings: Workings | None) -> Updates:
        players, shape, at = contest.players, contest.shape, contest.at
        ratings = self._with_advantage(contest) if self.advantage else contest.strengths
        margin_weight = self._margin_weight(contest) if self.margin else 1.0
        deviations = self.deviation_at(players[0], at), self.deviation_at(players[1], at)
        least, most = self.least_deviation, self.most_volatility
        updates = []
        for seat, _, ((other, score),), _, _, _, _ in shape.plain_seats:
            deviation, game = deviations[seat], (ratings[other], score, deviations[other])
            evidence = glicko.weigh(ratings[seat], (game,))
            learning: list[Step] | None = [] if workings else None
            change, narrowed = glicko.learn(deviation, evidence, learning, margin_weight)
            volatility = new_volatility(deviation, players[seat].volatility, self.tau, evidence)
            held = change, least if narrowed < least else narrowed, most if volatility > most else volatility
            updates.append(held)
            if workings and learning:
                _, expected = glicko.weight_and_expected(ratings[seat], ratings[other], deviations[other])
                gist = surprise_gist(score, expected, deviation, change, margin_weight)
                workings[seat] += [
                    *self._side_and_margin_steps(contest, seat, tr("weighs the change")),
                    *_game_steps(ratings[seat], deviation, Game(*game), evidence),
                    *learning[:-1],
                    learning[-1]._replace(gist=gist),
                    *([Step(tr("RD kept"), "", plain(least), tr("the least allowed"))] if narrowed < least else []),
                ]
        return updates

    def forecast(self, contest: Contest) -> float:
        """Glickman's expected outcome, which is weighed by both players' deviations."""
        (own, other), at = contest.players, contest.at
        rating, opponent = self._with_advantage(contest)
        deviation = hypot(self.deviation_at(own, at), self.deviation_at(other, at))
        _, expected = glicko.weight_and_expected(rating, opponent, deviation)
        return expected

    def is_provisional(self, games: int, deviation: float) -> bool:
        return deviation >= self.provisional_deviation

    def parameters(self) -> str:
        periods = self.periods_a_day
        named_if_unusual = {
            "growth": tr("RD grows with time away at {percent}% of the usual pace", percent=general(self.growth)),
            "periods_a_day": tr_count(
                "{number} rating period a day", "{number} rating periods a day", periods, number=general(periods)
            ),
            "least_deviation": tr("RD at least {number}", number=general(self.least_deviation)),
            "provisional_deviation": tr("provisional from RD {number}", number=general(self.provisional_deviation)),
            "volatility": tr("volatility {number}", number=general(self.volatility)),
            "most_volatility": tr("volatility at most {number}", number=general(self.most_volatility)),
        }
        unusual = [words for name, words in named_if_unusual.items() if getattr(self, name) != getattr(_USUAL, name)]
        return parted(
            f"RD {general(self.deviation)}", f"tau {general(self.tau)}", *unusual, *self._side_and_margin_rules()
        )


_USUAL = Glicko2()


def _game_steps(rating: float, deviation: float, game: Game, evidence: Evidence) -> list[Step]:
    weight, expected = glicko.weight_and_expected(rating, game.opponent, game.deviation)
    g, e = fixed(weight, 6), fixed(expected, 6)
    return [
        Step("RD", "", plain(deviation, 3), tr("uncertainty, grown by time away")),
        Step(
            tr("Weight", context="of a game in a formula"),
            f"1 / √(1 + 3 × ({plain(game.deviation, 4)}/{fixed(545.7506, 4)})^2)",
            g,
            tr("from the opponent's RD"),
        ),
        Step(tr("Expected score"), f"1 / (1 + 10^({plain(game.opponent - rating, 4)} × {g}/400))", e),
        Step(tr("Information"), f"{g}^2 × {e} × (1 - {e})", fixed(evidence.information, 6)),
        Step(tr("Surprise"), f"{g} × ({plain(game.score)} - {e})", fixed(evidence.surprise, 6)),
    ]
