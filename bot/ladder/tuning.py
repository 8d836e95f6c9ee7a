"""Trying rules on a ladder's own history. They are chosen on its first four fifths, and judged on the last."""

from array import array
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import log, sqrt
from statistics import fmean, median, stdev
from typing import NamedTuple

from bot.errors import Refusal
from bot.ladder import rule_search
from bot.ladder.facts import Played, RuleChange, Ruling
from bot.ladder.replay import replay
from bot.language import tr
from bot.ratings.elo import Elo
from bot.ratings.glicko2 import Glicko2
from bot.ratings.registry import SYSTEMS, switched, usual
from bot.ratings.shape import Shape
from bot.ratings.system import System

FEWEST_MATCHES = 50
CLEAR_GAIN = 2.0  # In standard errors.
_MOST_REPLAYS = rule_search.MOST_ELO_TRIALS + rule_search.MOST_GLICKO2_TRIALS + len(SYSTEMS) + 2
_SUREST = 1e-4  # A table's certainty would otherwise cost an infinite loss.


class Trial(NamedTuple):
    system: System
    early_losses: Sequence[float]  # One a match, of the first four fifths.
    losses: Sequence[float]  # The same, of the last fifth.
    picked: float | None  # The share of its winners whom the rules had favoured.

    @property
    def log_loss(self) -> float:
        return fmean(self.losses)


class Band(NamedTuple):
    """Matches whose favourites had about the same forecast."""

    expected: float
    scored: float
    matches: int


@dataclass(frozen=True)
class Tuning:
    matches: int
    today: Trial
    tuned: list[Trial]  # Elo, and then Glicko-2 if that can rate the history.
    others: list[Trial]
    best: Trial  # On the first four fifths, so that the last is a fair test of it.
    gain: float  # Its lead over today's rules, in standard errors.
    beats_a_coin: bool
    bands: list[Band]

    @property
    def is_worth_applying(self) -> bool:
        """Where results are chance, a smaller K always looks better, and means nothing."""
        return self.gain > CLEAR_GAIN and self.beats_a_coin


def _losses(forecasts: Sequence[float], scores: Sequence[float]) -> list[float]:
    held = (_SUREST if p < _SUREST else 1 - _SUREST if p > 1 - _SUREST else p for p in forecasts)
    return [-score * log(p) - (1 - score) * log(1 - p) for p, score in zip(held, scores, strict=False)]


def _standard_errors(old: Sequence[float], new: Sequence[float]) -> float:
    gains = [before - after for before, after in zip(old, new, strict=True)]
    spread = stdev(gains)
    return fmean(gains) / spread * sqrt(len(gains)) if spread > 1e-12 else 0.0


def _bands(forecasts: Sequence[float], scores: Sequence[float]) -> list[Band]:
    tenths: dict[int, list[tuple[float, float]]] = {}
    for p, score in zip(forecasts, scores, strict=True):
        favourite = (p, score) if p >= 0.5 else (1 - p, 1 - score)
        if p != 0.5:
            tenths.setdefault(min(9, int(10 * favourite[0])), []).append(favourite)
    found = (list(zip(*games, strict=True)) for _, games in sorted(tenths.items()) if len(games) >= 5)
    return [Band(fmean(expected), fmean(scored), len(scored)) for expected, scored in found]


class _History:
    def __init__(self, facts: Sequence[Played | Ruling], progress: Callable[[str], object]) -> None:
        self.facts = [fact for fact in facts if not isinstance(fact, RuleChange)]
        self.shapes: set[Shape] = set()
        self.scores: list[float] = []
        self.margins: list[float] = []
        self.has_sides = False
        positions = []
        for position, fact in enumerate(self.facts):
            if isinstance(fact, tuple):
                _, _, _, shape, home, points = fact
                self.shapes.add(shape)
                if len(shape.sizes) == 2:
                    positions.append(position)
                    self._note(shape.seats[0].outcome, home, points)
        if len(positions) < FEWEST_MATCHES:
            raise Refusal(
                tr(
                    "Tuning needs {fewest} matches between two sides, and this ladder has {number}. "
                    "Until then, the usual rules are as good as any.",
                    fewest=FEWEST_MATCHES,
                    number=len(positions),
                )
            )
        self.seen = len(positions) * 4 // 5
        self._early, self._progress = self.facts[: positions[self.seen]], progress
        self._replays = 0

    def _note(self, score: float, home: int | None, points: tuple[float, ...] | None) -> None:
        self.scores.append(score)
        self.has_sides |= home is not None
        if points and score != 0.5 and points[0] != points[1]:
            self.margins.append(abs(points[0] - points[1]))

    def forecasts(self, system: System, *, early_only: bool = False) -> list[float]:
        self._replays += 1
        self._progress(
            tr(
                "Trying {system}, {rules} (trial {number} of at most {most})",
                system=system.title,
                rules=system.parameters(),
                number=self._replays,
                most=_MOST_REPLAYS,
            )
        )
        made: list[float] = []
        deque(replay(self._early if early_only else self.facts, system, {}, forecasts=made), maxlen=0)
        return made

    def fitted(self, system: System) -> float:
        """Returns the log loss on the first four fifths."""
        return fmean(_losses(self.forecasts(system, early_only=True), self.scores))

    def trial(self, system: System, forecasts: Sequence[float] | None = None) -> Trial:
        forecasts = forecasts or self.forecasts(system)
        losses, unseen = (
            array("d", _losses(forecasts, self.scores)),  # A quarter of the memory of a list.
            zip(forecasts[self.seen :], self.scores[self.seen :], strict=True),
        )
        picks = [0.5 if p == 0.5 else float((p > 0.5) == (score == 1)) for p, score in unseen if score != 0.5]
        return Trial(system, losses[: self.seen], losses[self.seen :], fmean(picks) if picks else None)

    def can_be_rated_by(self, system: System) -> bool:
        try:
            for shape in self.shapes:
                system.check(shape)
        except Refusal:
            return False
        return True


def _searched(history: _History, today: System) -> tuple[Elo, Glicko2 | None]:
    """Returns the best Elo, and the best Glicko-2 if that can rate the history."""
    advantages = rule_search.ADVANTAGES if history.has_sides else ()
    margins = (0.0, min(100_000.0, median(history.margins))) if history.margins else ()
    elo = today if isinstance(today, Elo) else switched(today, Elo)
    elo = rule_search.best_elo(elo, history.fitted, advantages, margins)
    # Glicko-2's trials are the slow ones, so they begin from the advantage and margin that suited Elo.
    glicko2 = today if isinstance(today, Glicko2) else switched(elo, Glicko2)
    if not history.can_be_rated_by(glicko2):
        return elo, None
    return elo, rule_search.best_glicko2(glicko2, history.fitted, advantages, margins)


def _chosen(trials: Sequence[Trial], today: System) -> Trial:
    """Chooses on the first four fifths. Another system must lead clearly there, since it would re-rate everyone."""
    best = min(trials, key=lambda trial: fmean(trial.early_losses))
    own = next((trial for trial in trials if trial.system.key == today.key), best)
    return best if _standard_errors(own.early_losses, best.early_losses) > CLEAR_GAIN else own


def tune(facts: Sequence[Played | Ruling], system: System, progress: Callable[[str], object]) -> Tuning:
    history = _History(facts, progress)
    forecasts = history.forecasts(system)
    today = history.trial(system, forecasts)
    tuned = [today if found == system else history.trial(found) for found in _searched(history, system) if found]
    rivals = [usual(system, kind) for key, kind in SYSTEMS.items() if key not in (system.key, Elo.key)]
    others = [history.trial(rival) for rival in rivals if history.can_be_rated_by(rival)]
    best = _chosen([*tuned, *others], system)
    beats_a_coin = _standard_errors([log(2)] * len(best.losses), best.losses) > CLEAR_GAIN
    gain = _standard_errors(today.losses, best.losses)
    return Tuning(
        len(history.scores), today, tuned, others, best, gain, beats_a_coin, _bands(forecasts, history.scores)
    )
