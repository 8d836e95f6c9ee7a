"""What a player's standings over time say about them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise, takewhile
from typing import NamedTuple

from bot.figures import whole
from bot.ladder.replay import Breakdown, Standing
from bot.language import tr
from bot.ratings.fide_calculators import performance_rating
from bot.ratings.games import Game
from bot.ratings.shape import score_against

FORM_GAMES = 10
PERFORMANCE_GAMES = 5  # With fewer, one result swings it by hundreds.
UPSET_GAP = 150  # Elo expects the winner to score under 30%.
GAMES_BEFORE_A_PEAK = 5  # Until then nearly every win would be one.


class Finish(NamedTuple):
    """How one match went for one player: the rival sides beaten, tied with and lost to."""

    beaten: int
    tied: int
    lost_to: int
    after: Standing

    @property
    def rivals(self) -> int:
        return self.beaten + self.tied + self.lost_to

    @property
    def place(self) -> int:
        return self.lost_to + 1


@dataclass(frozen=True)
class Career:
    form: list[Finish]
    streak: int  # Matches in a row that ended as the newest did.
    performance: int | None
    best_win: Standing | None
    field_places: list[int]  # In every free-for-all.


def _finishes(trail: Sequence[Standing]) -> list[Finish]:
    played = [Standing(0, 0, 0, 0), *(standing for standing in trail if standing.from_match)]
    return [
        Finish(after.wins - before.wins, after.draws - before.draws, after.losses - before.losses, after)
        for before, after in pairwise(played)
    ]


def _ended_alike(one: Finish, other: Finish) -> bool:
    if one.rivals == other.rivals == 1:
        return one.after.cause == other.after.cause
    return min(one.rivals, other.rivals) > 1 and one.place == other.place


def career(trail: Sequence[Standing]) -> Career | None:
    finishes = _finishes(trail)
    if not finishes:
        return None
    recent = finishes[-FORM_GAMES:]
    games = [Game(finish.after.faced, finish.after.cause) for finish in recent]
    wins = [finish.after for finish in finishes if finish.beaten == finish.rivals]
    return Career(
        form=recent,
        streak=sum(1 for _ in takewhile(lambda finish: _ended_alike(finish, recent[-1]), reversed(finishes))),
        performance=performance_rating(games) if sum(f.rivals for f in recent) >= PERFORMANCE_GAMES else None,
        best_win=max(wins, key=lambda win: win.faced, default=None),
        field_places=[finish.place for finish in finishes if finish.rivals > 1],
    )


def gained(trail: Sequence[Standing], after: tuple[int, int], until: tuple[int, int]) -> float:
    """Points won by play between two facts. Resets and set ratings are no improvement."""
    return sum(s.rating - s.before for s in trail if s.from_match and after < (s.at, s.entry) < until)


def highlights(breakdown: Breakdown, took_the_lead: bool) -> list[str]:
    before, after, _ = breakdown
    marks = [
        (tr("first game", context="highlight"), before.games == 0),
        (tr("upset win", context="highlight"), after.cause == 1 and after.faced - before.rating >= UPSET_GAP),
        (
            tr("new peak", context="highlight"),
            before.games >= GAMES_BEFORE_A_PEAK and whole(after.peak) > whole(before.peak),
        ),
        (tr("new leader", context="highlight"), took_the_lead),
    ]
    return [mark for mark, earned in marks if earned]


class SidesAndPoints(NamedTuple):
    """Each record is of wins, draws and losses."""

    at_home: list[int]
    away: list[int]
    points: tuple[float, float] | None  # For, and against.
    most_points: float  # The most that either side had in one game.


def sides_and_points(games: Iterable[tuple[int, int, int | None, float | None, float | None]]) -> SidesAndPoints:
    """From each game's two places, whether the player was at home, and its two points."""
    at_home, away, scored = [0, 0, 0], [0, 0, 0], []
    for own_place, other_place, was_at_home, own, other in games:
        if was_at_home is not None:
            record = at_home if was_at_home else away
            record[(1.0, 0.5, 0.0).index(score_against(own_place, other_place))] += 1
        if own is not None and other is not None:
            scored.append((own, other))
    points = (sum(own for own, _ in scored), sum(other for _, other in scored)) if scored else None
    return SidesAndPoints(at_home, away, points, max(map(max, scored), default=0))
