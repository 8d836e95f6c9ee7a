"""Searches a system's parameters one at a time, for the rules with the least loss."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from math import inf
from typing import Any, Generic, TypeVar

from bot.ratings.elo import Elo
from bot.ratings.glicko2 import Glicko2
from bot.ratings.system import System

S = TypeVar("S", bound=System)
Loss = Callable[[System], float]
Grid = Sequence[Any]  # The values that a parameter may take, in rising order.

# A trial of Glicko-2 costs about four of Elo. With the other systems, these keep tuning within 150 plain replays.
MOST_ELO_TRIALS, MOST_GLICKO2_TRIALS = 26, 18
ADVANTAGES = (-200.0, -150.0, -100.0, -65.0, -35.0, 0.0, 35.0, 65.0, 100.0, 150.0, 200.0)
_KS = (8.0, 12.0, 16.0, 24.0, 32.0, 48.0, 64.0, 96.0, 128.0)
_PROVISIONAL_GAMES = (0, 10, 30, 100)
_DEVIATIONS = (150.0, 200.0, 250.0, 350.0, 500.0)
_GROWTHS = (3.0, 6.0, 12.0, 25.0, 50.0, 100.0, 200.0)  # At 400, a game a week would never end a provisional rating.


class _Search(Generic[S]):
    def __init__(self, start: S, loss: Loss, most_trials: int) -> None:
        self.best, self._loss, self._most_trials = start, loss, most_trials
        self._tried = {start: loss(start)}

    def _loss_of(self, system: S) -> float:
        if system not in self._tried and len(self._tried) < self._most_trials:
            self._tried[system] = self._loss(system)
        return self._tried.get(system, inf)

    def _with_value(self, name: str, value: Any) -> S:
        return replace(self.best, **{name: value})

    def climb(self, name: str, grid: Grid) -> None:
        """Steps one parameter up, or else down, for as long as that helps."""
        now = getattr(self.best, name)
        for way in ([step for step in grid if step > now], [step for step in reversed(grid) if step < now]):
            found = self.best
            for value in way:
                candidate = self._with_value(name, value)
                if self._loss_of(candidate) >= self._loss_of(found):
                    break
                found = candidate
            if found is not self.best:
                self.best = found
                return


class _EloSearch(_Search[Elo]):
    def _with_value(self, name: str, value: Any) -> Elo:
        """Keeps a provisional K at twice K, which saves searching it."""
        changed = super()._with_value(name, value)
        return replace(changed, provisional_k=min(200.0, 2 * changed.k)) if changed.provisional_games else changed


def best_elo(start: Elo, loss: Loss, advantages: Grid, margins: Grid) -> Elo:
    search = _EloSearch(start, loss, MOST_ELO_TRIALS)
    grids = {"advantage": advantages, "margin": margins, "k": _KS, "provisional_games": _PROVISIONAL_GAMES}
    for name in (*grids, "k", "advantage", "provisional_games"):
        search.climb(name, grids[name])
    return search.best


def best_glicko2(start: Glicko2, loss: Loss, advantages: Grid, margins: Grid) -> Glicko2:
    """Tries only starting RDs at which a newcomer is provisional, or one lucky game could earn a role."""
    search = _Search(start, loss, MOST_GLICKO2_TRIALS)
    deviations = [deviation for deviation in _DEVIATIONS if start.is_provisional(0, deviation)]
    grids = {"growth": _GROWTHS, "deviation": deviations, "advantage": advantages, "margin": margins}
    for name in (*grids, "growth", "deviation"):
        search.climb(name, grids[name])
    return search.best
