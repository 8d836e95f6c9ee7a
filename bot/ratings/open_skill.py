"""Weng and Lin's Plackett-Luce model, from the `openskill` package, on a scale like Elo's.

The rating shown is the mean, mu. The cautious figure, mu - 3 sigma, can rise after a loss.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import exp, sqrt

from openskill.models import PlackettLuce

from bot.ratings.figures import fixed, plain, signed
from bot.ratings.games import check_range
from bot.ratings.shape import Shape
from bot.ratings.steps import Step
from bot.ratings.system import Rated, System, Update

# At 30 points to one mu, a gap between two settled players means about what it means in Elo.
POINTS = 30.0
START_MU = 25.0


@dataclass(frozen=True)
class OpenSkill(System):
    key = "openskill"
    title = "OpenSkill"
    rates_groups = True

    sigma: float = 250.0
    beta: float = 125.0
    tau: float = 2.5
    provisional_sigma: float = 175.0

    def __post_init__(self) -> None:
        super().__post_init__()
        check_range("Sigma", self.sigma, 50, 500)
        check_range("Beta", self.beta, 100, 500)

    @cached_property
    def _model(self) -> PlackettLuce:
        return PlackettLuce(beta=self.beta / POINTS, tau=self.tau / POINTS)

    def _mu(self, player: Rated) -> float:
        return START_MU + (player.rating - self.start) / POINTS

    def first_uncertainty(self) -> tuple[float, float]:
        return self.sigma, 0.0

    def rate(
        self,
        players: Sequence[Rated],
        strengths: Sequence[float],
        shape: Shape,
        at: int,
        workings: list[list[Step]] | None,
    ) -> list[Update]:
        before = [self._model.rating(self._mu(player), player.deviation / POINTS) for player in players]
        teams = self._model.rate(shape.split(before), ranks=list(shape.places))
        after = [rating for team in teams for rating in team]
        updates = [
            ((new.mu - old.mu) * POINTS, new.sigma * POINTS, 0.0) for old, new in zip(before, after, strict=True)
        ]
        for seat, steps in enumerate(workings or ()):
            steps += self._steps(players, shape, seat, updates[seat])
        return updates

    def _steps(self, players: Sequence[Rated], shape: Shape, seat: int, update: Update) -> list[Step]:
        """The package gives only the outcome, so the surprise is read back from it."""
        change, new_sigma, _ = update
        variances = [player.deviation**2 + self.tau**2 for player in players]
        spread = sqrt(sum(variances) + len(shape.sizes) * self.beta**2)
        surprise = fixed(change * spread / variances[seat], 5)
        sigma = plain(sqrt(variances[seat]), 3)
        steps = [
            Step("Uncertainty", "", sigma, f"now {plain(new_sigma, 1)}"),
            Step(
                "Spread",
                f"√({plain(sum(variances), 1)} + {len(shape.sizes)} × {plain(self.beta)}^2)",
                fixed(spread, 3),
                "all uncertainties squared, and luck",
            ),
        ]
        side, games, score = shape.seats[seat]
        if len(games) == 1:
            totals = [POINTS * sum(map(self._mu, team)) for team in shape.split(players)]
            gap = totals[1 - side] - totals[side]
            expected = fixed(1 / (1 + exp(gap / spread)), 5)
            steps += [
                Step("Expected score", f"1 / (1 + e^({plain(gap, 3)}/{fixed(spread, 3)}))", expected),
                Step("Surprise", f"{plain(score)} - {expected}", surprise),
            ]
        else:
            steps.append(Step("Surprise", "", surprise, f"place {shape.places[side]} against the model's forecast"))
        return [*steps, Step("Change", f"{surprise} × {sigma}^2 / {fixed(spread, 3)}", signed(change, 2))]

    def is_provisional(self, games: int, deviation: float) -> bool:
        return deviation >= self.provisional_sigma

    def parameters(self) -> str:
        return f"uncertainty {self.sigma:g}"
