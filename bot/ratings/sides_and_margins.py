"""The rules `advantage` and `margin`, which mean the same on every system that takes them."""

from collections.abc import Sequence
from math import sqrt
from typing import Annotated

from pydantic import Field
from pydantic.dataclasses import dataclass

from bot.figures import general, plain, term
from bot.language import Phrase, tr
from bot.ratings.steps import Step
from bot.ratings.system import PARAMETERS, Contest, System

LEAST_WEIGHT, MOST_WEIGHT = 0.5, 2.0  # Of a winning margin.


@dataclass(frozen=True, config=PARAMETERS)
class SideAndMarginSystem(System):
    """A system in which White or home can be worth points, and a wide win can count for more. Zero turns either off."""

    advantage: Annotated[float, Phrase("The advantage"), Field(ge=-400, le=400)] = 0.0
    margin: Annotated[float, Phrase("The usual margin"), Field(ge=0, le=100_000)] = 0.0

    def _with_advantage(self, contest: Contest) -> Sequence[float]:
        """Returns each side's rating as the expected score counts it. The advantage enters nothing else."""
        if contest.home is None:
            return contest.strengths
        first, second = contest.strengths
        return (first, second + self.advantage) if contest.home else (first + self.advantage, second)

    def _winning_margin(self, contest: Contest) -> float | None:
        points, places = contest.points, contest.shape.places
        if not (self.margin and points and len(points) == 2) or places[0] == places[1]:
            return None
        return abs(points[0] - points[1])

    def _margin_weight(self, contest: Contest) -> float:
        """Returns what the change is multiplied by. It is always positive, so that a winner never loses points."""
        won_by = self._winning_margin(contest)
        return 1.0 if won_by is None else max(LEAST_WEIGHT, min(MOST_WEIGHT, sqrt(won_by / self.margin)))

    def _side_and_margin_steps(self, contest: Contest, side: int, weighing: str) -> list[Step]:
        """Explains both rules to `side`. `weighing` is the remark that says what the margin multiplies."""
        steps, home, won_by = [], contest.home, self._winning_margin(contest)
        if self.advantage and home is not None:
            raised = f"{plain(contest.strengths[home])} + {term(self.advantage)}"
            whose = tr("for having White or home") if home == side else tr("the opponent had White or home")
            steps.append(Step(tr("Advantage"), raised, plain(self._with_advantage(contest)[home]), whose))
        if won_by is not None:
            weight, free = self._margin_weight(contest), sqrt(won_by / self.margin)
            remark = weighing if weight == free else tr("counts as {number}", number=plain(weight))
            formula = f"√({plain(won_by)} / {plain(self.margin)})"
            steps.append(Step(tr("Margin", context="of a win"), formula, plain(free, 4), remark))
        return steps

    def _side_and_margin_rules(self) -> list[str]:
        """Returns the words for `parameters` of whichever rule is on."""
        points = ("+" if self.advantage > 0 else "") + general(self.advantage)
        rules = [tr("{points} for White or home", points=points)] if self.advantage else []
        return [*rules, tr("usual margin {margin}", margin=general(self.margin))] if self.margin else rules

    @property
    def counts_sides(self) -> bool:
        return bool(self.advantage)

    @property
    def counts_scores(self) -> bool:
        return bool(self.margin)
