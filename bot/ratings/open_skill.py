"""Weng and Lin's Plackett-Luce model, from the `openskill` package, on a scale like Elo's.

The rating shown is the mean, mu. The cautious figure, mu - 3 sigma, can rise after a loss.
"""

from functools import cached_property
from math import exp, sqrt
from typing import Annotated

from openskill.models import PlackettLuce
from pydantic import Field
from pydantic.dataclasses import dataclass

from bot.figures import fixed, general, plain, signed, whole
from bot.language import Phrase, tr
from bot.ratings.steps import Step, surprise_gist
from bot.ratings.system import PARAMETERS, Contest, Quantity, Rated, System, Update, Workings
from bot.words import ordinal

# At 30 points to one mu, a gap between two settled players means about what it means in Elo.
POINTS = 30.0
START_MU = 25.0


@dataclass(frozen=True, config=PARAMETERS)
class OpenSkill(System):
    key = "openskill"
    title = "OpenSkill"
    rates_groups = True

    sigma: Annotated[float, Phrase("Sigma"), Field(ge=50, le=500)] = 250.0
    beta: Annotated[float, Phrase("Beta"), Field(ge=100, le=500)] = 125.0
    tau: Quantity = 2.5
    provisional_sigma: Quantity = 175.0

    @cached_property
    def _model(self) -> PlackettLuce:
        return PlackettLuce(beta=self.beta / POINTS, tau=self.tau / POINTS)

    def _mu(self, player: Rated) -> float:
        return START_MU + (player.rating - self.start) / POINTS

    def first_uncertainty(self) -> tuple[float, float]:
        return self.sigma, 0.0

    def rate(self, contest: Contest, workings: Workings | None) -> list[Update]:
        shape = contest.shape
        before = [self._model.rating(self._mu(player), player.deviation / POINTS) for player in contest.players]
        teams = self._model.rate(shape.split(before), ranks=list(shape.places))
        after = [rating for team in teams for rating in team]
        updates = [
            Update((new.mu - old.mu) * POINTS, new.sigma * POINTS) for old, new in zip(before, after, strict=True)
        ]
        for seat, steps in enumerate(workings or ()):
            steps += self._steps(contest, seat, updates[seat])
        return updates

    def _variances(self, contest: Contest) -> list[float]:
        return [player.deviation**2 + self.tau**2 for player in contest.players]

    def _spread(self, contest: Contest) -> float:
        return sqrt(sum(self._variances(contest)) + len(contest.shape.sizes) * self.beta**2)

    def _gap(self, contest: Contest, side: int) -> float:
        totals = [POINTS * sum(map(self._mu, team)) for team in contest.shape.split(contest.players)]
        return totals[1 - side] - totals[side]

    def _expected(self, contest: Contest, side: int) -> float:
        return 1 / (1 + exp(self._gap(contest, side) / self._spread(contest)))

    def forecast(self, contest: Contest) -> float:
        return self._expected(contest, 0)

    def _steps(self, contest: Contest, seat: int, update: Update) -> list[Step]:
        """The package gives only the outcome, so the surprise is read back from it."""
        change, new_sigma, _ = update
        shape, variances, spread = contest.shape, self._variances(contest), self._spread(contest)
        surprise = fixed(change * spread / variances[seat], 5)
        sigma = plain(sqrt(variances[seat]), 3)
        steps = [
            Step(tr("Uncertainty"), "", sigma, tr("now {uncertainty}", uncertainty=plain(new_sigma, 1))),
            Step(
                tr("Spread", context="of a probability distribution"),
                f"√({plain(sum(variances), 1)} + {len(shape.sizes)} × {plain(self.beta)}^2)",
                fixed(spread, 3),
                tr("all uncertainties squared, and luck"),
            ),
        ]
        side, games, score = shape.seats[seat]
        if len(games) == 1:
            gap, expected = self._gap(contest, side), fixed(self._expected(contest, side), 5)
            gist = surprise_gist(score, self._expected(contest, side), sqrt(variances[seat]), change)
            steps += [
                Step(tr("Expected score"), f"1 / (1 + e^({plain(gap, 3)}/{fixed(spread, 3)}))", expected),
                Step(tr("Surprise"), f"{plain(score)} - {expected}", surprise),
            ]
        else:
            gist = tr(
                "{ordinal} place, at ±{uncertainty}: {change}",
                ordinal=ordinal(shape.places[side]),
                uncertainty=whole(sqrt(variances[seat])),
                change=signed(change, 2),
            )
            remark = tr("place {number} against the model's forecast", number=shape.places[side])
            steps.append(Step(tr("Surprise"), "", surprise, remark))
        formula = f"{surprise} × {sigma}^2 / {fixed(spread, 3)}"
        return [*steps, Step(tr("Change", context="of a rating"), formula, signed(change, 2), gist=gist)]

    def is_provisional(self, games: int, deviation: float) -> bool:
        return deviation >= self.provisional_sigma

    def parameters(self) -> str:
        return tr("uncertainty {number}", number=general(self.sigma))
