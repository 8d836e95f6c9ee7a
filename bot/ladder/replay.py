"""The one function that turns facts into ratings."""

from collections.abc import Callable, Iterable, Iterator, Mapping, MutableMapping
from functools import partial
from typing import NamedTuple

from bot.figures import plain
from bot.ladder.facts import Lineup, Played, RatingSet, RuleChange, Ruling, SeasonEnd
from bot.language import tr
from bot.ratings.shape import Shape
from bot.ratings.steps import Step, new_rating_step, parted
from bot.ratings.system import Contest, System, Workings

# Causes of a standing other than a match, whose cause is the player's share of the points, from 0 to 1.
SET_BY_ORGANISER = -1.0
SEASON_ENDED = -2.0


class Standing(NamedTuple):
    """A player just after one fact."""

    rating: float
    deviation: float
    volatility: float
    peak: float
    games: int = 0
    wins: int = 0  # These three count rival sides, of which a free-for-all has several.
    draws: int = 0
    losses: int = 0
    last_played: int = 0
    at: int = 0
    entry: int = 0
    cause: float = SET_BY_ORGANISER
    before: float = 0.0
    faced: float = 0.0  # The mean rating of the other sides.

    @property
    def from_match(self) -> bool:
        return self.cause >= 0


Table = MutableMapping[int, Standing]
# A Standing's fields as a bare tuple, which takes a third of the time to make and to pack.
Figures = tuple[float, float, float, float, int, int, int, int, int, int, int, float, float, float]
_standing: Callable[[Figures], Standing] = partial(tuple.__new__, Standing)  # Skips the Python-level constructor.


class _Career:
    """A player's running totals during a stretch of matches. Unlike a Standing, it is changed in place."""

    __slots__ = (*Standing._fields[:9], "latest")

    def __init__(self, start: Standing) -> None:
        self.rating, self.deviation, self.volatility, self.peak = start[:4]
        self.games, self.wins, self.draws, self.losses, self.last_played = start[4:9]
        self.latest: Figures = start


def _settle(careers: dict[int, _Career], table: Table) -> None:
    """Ends a stretch of matches, by moving its players' latest figures to `table`."""
    for player, career in careers.items():
        table[player] = _standing(career.latest)
    careers.clear()


def newcomer(system: System) -> Standing:
    return Standing(system.start, *system.first_uncertainty(), peak=system.start)


def _side_means(shape: Shape, ratings: list[float]) -> list[float]:
    return [sum(ratings[seats]) / size for seats, size in zip(shape.spans, shape.sizes, strict=True)]


def forecast(lineup: Lineup, at: int, system: System, table: Mapping[int, Standing]) -> float:
    """The first of two sides' expected score."""
    players = [table.get(player) or newcomer(system) for player in lineup.players]
    strengths = _side_means(lineup.shape, [player.rating for player in players])
    return system.forecast(Contest(players, strengths, lineup.shape, at, lineup.home, None))


def replay(
    facts: Iterable[Played | Ruling],
    system: System,
    table: Table,
    workings: Workings | None = None,
    forecasts: list[float] | None = None,
) -> Iterator[tuple[int, Standing]]:
    """`replay_figures`, for a caller that reads the figures by name."""
    for player, figures in replay_figures(facts, system, table, workings, forecasts):
        yield player, _standing(figures)


def replay_figures(
    facts: Iterable[Played | Ruling],
    system: System,
    table: Table,
    workings: Workings | None = None,
    forecasts: list[float] | None = None,
) -> Iterator[tuple[int, Figures]]:
    """Applies `facts` to `table`, and yields each player's figures after each fact that touches them.

    `table` is up to date after each ruling and at the end, but not between matches.
    `workings`, one list a seat, receives the steps of a match. Long replays leave it out and pay nothing.
    `forecasts` receives, before each match between two sides, the first one's expected score.
    """
    # This loop may run a million times, so it works on locals, and fills in one Contest again for each match.
    careers: dict[int, _Career] = {}
    contest = Contest.__new__(Contest)
    fresh, rate, floor = newcomer(system), system.rate, system.floor
    for fact in facts:
        if not isinstance(fact, tuple):
            _settle(careers, table)
            if isinstance(fact, RuleChange):
                system = fact.system
                fresh, rate, floor = newcomer(system), system.rate, system.floor
            else:
                yield from _apply_ruling(fact, table, fresh)
            continue
        at, entry, ids, shape, contest.home, contest.points = fact
        players, strengths, total = [], [], 0.0
        for player in ids:
            try:
                own = careers[player]
            except KeyError:
                own = careers[player] = _Career(table.get(player, fresh))
            players.append(own)
            strengths.append(own.rating)
            total += own.rating
        if not shape.solo:
            strengths = _side_means(shape, strengths)
            total = sum(strengths)
        contest.players, contest.strengths = players, strengths
        contest.shape, contest.at = shape, at
        if forecasts is not None and len(strengths) == 2:
            forecasts.append(system.forecast(contest))
        updates = rate(contest, workings)
        for seat, side, rivals, outcome, won, drawn, lost in shape.plain_seats:
            own = players[seat]
            before = own.rating
            change, own.deviation, own.volatility = updates[seat]
            rating = before + change
            if floor is not None and change < 0 and rating < floor:
                rating = min(before, floor)
            if workings:
                workings[seat] += _closing_steps(before, change, rating)
            own.rating, own.last_played = rating, at
            if rating > own.peak:
                own.peak = rating
            own.games += 1
            own.wins += won
            own.draws += drawn
            own.losses += lost
            own.latest = (
                rating, own.deviation, own.volatility, own.peak, own.games, own.wins, own.draws, own.losses,
                at, at, entry, outcome, before, (total - strengths[side]) / len(rivals),
            )  # fmt: skip
            yield ids[seat], own.latest
    _settle(careers, table)


def _closing_steps(before: float, change: float, rating: float) -> Iterator[Step]:
    yield new_rating_step(before, change)
    if rating != before + change:
        yield Step(tr("Held by the floor"), "", plain(rating), gist=tr("held by the floor"))


def _apply_ruling(fact: RatingSet | SeasonEnd, table: Table, fresh: Standing) -> Iterable[tuple[int, Standing]]:
    if isinstance(fact, RatingSet):
        return [(fact.player, _set_rating(fact, table, fresh))]
    return _end_season(fact, table, fresh)


def _set_rating(fact: RatingSet, table: Table, fresh: Standing) -> Standing:
    old = table.get(fact.player, fresh)
    table[fact.player] = new = old._replace(
        rating=fact.rating,
        peak=max(old.peak, fact.rating) if old.games else fact.rating,
        at=fact.at,
        entry=fact.entry,
        cause=SET_BY_ORGANISER,
        before=old.rating,
    )
    return new


def _end_season(fact: SeasonEnd, table: Table, fresh: Standing) -> Iterator[tuple[int, Standing]]:
    for player, old in table.items():
        if not old.games:
            continue  # A starting rating waits for the player's first match, in whichever season.
        # `_replace` would read better, but takes most of the time of a game's table in a club with many seasons.
        strength = fresh[:3] if fact.reset == "full" else old[:3]
        if fact.reset == "half":
            strength = ((old.rating + fresh.rating) / 2, old.deviation, old.volatility)
        ended = (fact.at, fact.entry, SEASON_ENDED, old.rating, old.faced)
        table[player] = new = _standing(strength + old[3:9] + ended)
        yield player, new


class Breakdown(NamedTuple):
    """What one match does to one player."""

    before: Standing
    after: Standing
    steps: list[Step]

    @property
    def gist(self) -> str:
        return parted(*(step.gist for step in self.steps if step.gist))


def explain(lineup: Lineup, at: int, system: System, table: Table) -> list[Breakdown]:
    """A replay of one match that keeps its steps and leaves `table` alone. Stakes come from here too."""
    workings: Workings = [[] for _ in lineup.players]
    after = dict(replay([(at, 0, *lineup)], system, dict(table), workings))
    return [
        Breakdown(table.get(player) or newcomer(system), after[player], steps)
        for player, steps in zip(lineup.players, workings, strict=True)
    ]
