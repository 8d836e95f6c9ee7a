"""What a player's standings over time say about them."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile

from bot.ladder.replay import Breakdown, Standing
from bot.ratings.fide_calculators import performance_rating
from bot.ratings.figures import whole
from bot.ratings.games import Game

FORM_GAMES = 10
UPSET_GAP = 150  # Elo expects the winner to score under 30%.
GAMES_BEFORE_A_PEAK = 5  # Until then nearly every win would be one.


@dataclass(frozen=True)
class Career:
    form: list[float]
    streak: int
    performance: int
    best_win: Standing | None


def career(trail: Sequence[Standing]) -> Career | None:
    matches = [standing for standing in trail if standing.from_match]
    if not matches:
        return None
    recent = matches[-FORM_GAMES:]
    return Career(
        form=[match.cause for match in recent],
        streak=sum(1 for _ in takewhile(lambda match: match.cause == matches[-1].cause, reversed(matches))),
        performance=performance_rating([Game(match.faced, match.cause) for match in recent]),
        best_win=max((match for match in matches if match.cause == 1), key=lambda m: m.faced, default=None),
    )


def gained(trail: Sequence[Standing], after: tuple[int, int], until: tuple[int, int]) -> float:
    """Points won by play between two facts. Resets and set ratings are no improvement."""
    return sum(s.rating - s.before for s in trail if s.from_match and after < (s.at, s.entry) < until)


def highlights(breakdown: Breakdown, took_the_lead: bool) -> list[str]:
    before, after, _ = breakdown
    marks = {
        "first game": before.games == 0,
        "upset win": after.cause == 1 and after.faced - before.rating >= UPSET_GAP,
        "new peak": before.games >= GAMES_BEFORE_A_PEAK and whole(after.peak) > whole(before.peak),
        "new leader": took_the_lead,
    }
    return [mark for mark, earned in marks.items() if earned]
