"""Trying rules on a ladder's own history. They are chosen on its first four fifths, and judged on the last."""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from math import inf, log, sqrt
from statistics import fmean, median, stdev
from typing import Any, NamedTuple

from bot.errors import Refusal
from bot.ladder.facts import Played, RuleChange, Ruling
from bot.ladder.replay import replay
from bot.ratings.elo import Elo
from bot.ratings.registry import SYSTEMS
from bot.ratings.shape import Shape
from bot.ratings.system import System

FEWEST_MATCHES = 50
MOST_TRIALS = 26  # With the other systems, that keeps a search within sixty plain replays.
CLEAR_GAIN = 2.0  # In standard errors.
_SUREST = 1e-4  # A table's certainty would otherwise cost an infinite loss.
_KS = (8.0, 12.0, 16.0, 24.0, 32.0, 48.0, 64.0, 96.0, 128.0)
_ADVANTAGES = (-200.0, -150.0, -100.0, -65.0, -35.0, 0.0, 35.0, 65.0, 100.0, 150.0, 200.0)
_PROVISIONAL_GAMES = (0, 10, 30, 100)


class Trial(NamedTuple):
    system: System
    fitted: float  # The log loss on the first four fifths.
    losses: list[float]  # One a match, of the last fifth.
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
    tuned: Trial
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
                f"Tuning needs {FEWEST_MATCHES} matches between two sides, and this ladder has {len(positions)}. "
                "Until then, the usual rules are as good as any."
            )
        self.seen = len(positions) * 4 // 5
        self._early, self._progress = self.facts[: positions[self.seen]], progress
        self._fitted: dict[System, float] = {}

    def _note(self, score: float, home: int | None, points: tuple[float, ...] | None) -> None:
        self.scores.append(score)
        self.has_sides |= home is not None
        if points and score != 0.5 and points[0] != points[1]:
            self.margins.append(abs(points[0] - points[1]))

    def forecasts(self, system: System, *, early_only: bool = False) -> list[float]:
        self._progress(f"Trying {system.title}, {system.parameters()}")
        made: list[float] = []
        deque(replay(self._early if early_only else self.facts, system, {}, forecasts=made), maxlen=0)
        return made

    def fitted(self, system: System) -> float:
        if system not in self._fitted and len(self._fitted) < MOST_TRIALS:
            self._fitted[system] = fmean(_losses(self.forecasts(system, early_only=True), self.scores))
        return self._fitted.get(system, inf)

    def trial(self, system: System, forecasts: Sequence[float] | None = None) -> Trial:
        forecasts = forecasts or self.forecasts(system)
        losses, unseen = (
            _losses(forecasts, self.scores),
            zip(forecasts[self.seen :], self.scores[self.seen :], strict=True),
        )
        picks = [0.5 if p == 0.5 else float((p > 0.5) == (score == 1)) for p, score in unseen if score != 0.5]
        return Trial(system, fmean(losses[: self.seen]), losses[self.seen :], fmean(picks) if picks else None)

    def can_be_rated_by(self, system: System) -> bool:
        try:
            for shape in self.shapes:
                system.check(shape)
        except Refusal:
            return False
        return True


def _climb(history: _History, best: Elo, name: str, steps: Sequence[Any]) -> Elo:
    """Steps one parameter up, or else down, for as long as that helps. A provisional K stays at twice K."""

    def with_value(value: Any) -> Elo:
        changed = replace(best, **{name: value})
        return replace(
            changed, provisional_k=min(200.0, 2 * changed.k) if changed.provisional_games else best.provisional_k
        )

    now = getattr(best, name)
    for way in ([step for step in steps if step > now], [step for step in reversed(steps) if step < now]):
        found = best
        for candidate in map(with_value, way):
            if history.fitted(candidate) >= history.fitted(found):
                break
            found = candidate
        if found is not best:
            return found
    return best


def _tuned_elo(history: _History, today: System) -> Elo:
    best = today if isinstance(today, Elo) else Elo(start=today.start, floor=today.floor)
    history.fitted(best)
    grids: dict[str, Sequence[Any]] = {
        "advantage": _ADVANTAGES if history.has_sides else (),
        "margin": (0.0, min(100_000.0, median(history.margins))) if history.margins else (),
        "k": _KS,
        "provisional_games": _PROVISIONAL_GAMES,
    }
    for name in (*grids, "k", "advantage", "provisional_games"):
        best = _climb(history, best, name, grids[name])
    return best


def tune(facts: Sequence[Played | Ruling], system: System, progress: Callable[[str], object]) -> Tuning:
    history = _History(facts, progress)
    forecasts = history.forecasts(system)
    today, tuned = history.trial(system, forecasts), history.trial(_tuned_elo(history, system))
    rivals = [
        kind(start=system.start, floor=system.floor)
        for key, kind in SYSTEMS.items()
        if key not in (system.key, Elo.key)
    ]
    others = [history.trial(rival) for rival in rivals if history.can_be_rated_by(rival)]
    best = min([tuned, *others], key=lambda trial: trial.fitted)
    beats_a_coin = _standard_errors([log(2)] * len(best.losses), best.losses) > CLEAR_GAIN
    gain = _standard_errors(today.losses, best.losses)
    return Tuning(
        len(history.scores), today, tuned, others, best, gain, beats_a_coin, _bands(forecasts, history.scores)
    )
