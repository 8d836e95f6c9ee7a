"""The one function that turns facts into ratings."""

from collections.abc import Iterable, Iterator, Mapping, MutableMapping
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


def newcomer(system: System) -> Standing:
    return Standing(system.start, *system.first_uncertainty(), peak=system.start)


def _side_means(shape: Shape, ratings: list[float]) -> list[float]:
    return [sum(side) / len(side) for side in shape.split(ratings)]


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
    """Applies `facts` to `table`, and yields each player's standing after each fact that touches them.

    `workings`, one list a seat, receives the steps of a match. Long replays leave it out and pay nothing.
    `forecasts` receives, before each match between two sides, the first one's expected score.
    """
    # This loop may run a million times, so it works on locals, unpacks tuples, and skips their constructors.
    make = tuple.__new__
    fresh, rate, floor = newcomer(system), system.rate, system.floor
    for fact in facts:
        if not isinstance(fact, tuple):
            if isinstance(fact, RuleChange):
                system = fact.system
                fresh, rate, floor = newcomer(system), system.rate, system.floor
            elif isinstance(fact, RatingSet):
                yield fact.player, _set_rating(fact, table, fresh)
            else:
                yield from _end_season(fact, table, fresh)
            continue
        at, entry, ids, shape, home, points = fact
        players, strengths, total = [], [], 0.0
        for player in ids:
            standing = table.get(player, fresh)
            players.append(standing)
            rating = standing.rating
            strengths.append(rating)
            total += rating
        if not shape.solo:
            strengths = _side_means(shape, strengths)
            total = sum(strengths)
        contest = make(Contest, (players, strengths, shape, at, home, points))
        if forecasts is not None and len(strengths) == 2:
            forecasts.append(system.forecast(contest))
        updates = rate(contest, workings)
        for seat, side, rivals, outcome, won, drawn, lost in shape.plain_seats:
            before, _, _, peak, games, wins, draws, losses, _, _, _, _, _, _ = players[seat]
            change, deviation, volatility = updates[seat]
            rating = before + change
            if floor is not None and change < 0 and rating < floor:
                rating = min(before, floor)
            if workings:
                workings[seat].append(new_rating_step(before, change))
                if rating != before + change:
                    workings[seat].append(
                        Step(tr("Held by the floor"), "", plain(rating), gist=tr("held by the floor"))
                    )
            player = ids[seat]
            table[player] = standing = make(
                Standing,
                (
                    rating, deviation, volatility, rating if rating > peak else peak, games + 1,
                    wins + won, draws + drawn, losses + lost,
                    at, at, entry, outcome, before, (total - strengths[side]) / len(rivals),
                ),
            )  # fmt: skip
            yield player, standing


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
        new = old._replace(at=fact.at, entry=fact.entry, cause=SEASON_ENDED, before=old.rating)
        if fact.reset == "half":
            new = new._replace(rating=(old.rating + fresh.rating) / 2)
        elif fact.reset == "full":
            new = new._replace(rating=fresh.rating, deviation=fresh.deviation, volatility=fresh.volatility)
        table[player] = new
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
