"""The three made-up clubs. They have some of everything, and a few very busy members."""

import random
import time
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, chain, islice, product

from bot.durations import DAY
from bot.ladder.facts import FOUNDING, Lineup, Moment
from bot.pairing.boards import duel
from bot.services import challenges
from bot.services.core import changes, people, titles
from bot.services.core.context import Caller, Context, Person
from bot.services.core.rerating import rerate
from bot.services.core.runner import Runner
from bot.services.events import boards, updates
from bot.services.events.creating import CreateEvent
from bot.services.events.finding import find
from bot.services.organising.seasons import EndSeason
from bot.services.organising.settings import ChangeLadder, CreateLadder
from bot.storage import events, match_entry, players, series, servers, tags
from bot.storage.database import Database
from bot.storage.match_entry import NewMatch, Origin

REGULARS = 24  # The busiest members, who do the playing in the sweep, since theirs are the longest histories.
SEASONS, SEASON_DAYS = 12, 91
QUIET_DAYS = 8  # Those who play in the scenes have not played for so long, or their reports would meet questions.
EVENTS_A_SERIES, IN_A_PAST_EVENT = 50, 12
TAGS = [f"{age} {level}" for age in ("Juniors", "Students", "Adults", "Veterans") for level in "ABCDEF"]
_SYLLABLES = [consonant + vowel for consonant in "bklmrst" for vowel in ("a", "é", "in", "or")]


def _made_up_names(count: int, seed: int) -> list[str]:
    dice = random.Random(seed)
    given, family = (["".join(parts).title() for parts in product(_SYLLABLES, repeat=n)] for n in (2, 3))
    return [f"{dice.choice(given)} {name}" if n % 4 else name for n, name in enumerate(dice.sample(family, count))]


@dataclass(frozen=True)
class Size:
    title: str
    server: int
    players: int
    matches: int
    past_events: int
    games: int
    entrants: int  # In the events that the sweep runs, unless the format takes fewer.
    repeats: int  # Of an organiser's scene.

    @cached_property
    def names(self) -> list[str]:
        """The busiest player's first. The last tenth are guests."""
        return _made_up_names(self.players, self.server)

    @cached_property
    def members(self) -> dict[int, str]:
        return dict(enumerate(self.names[: self.players * 9 // 10], self.server * 100_000))

    @cached_property
    def guests(self) -> list[str]:
        return self.names[len(self.members) :]

    @cached_property
    def game_names(self) -> list[str]:
        """The most played first."""
        return [f"{name} Quest" for name in _made_up_names(self.games, 0)]


SMALL = Size("30 players", 1, 30, matches=1000, past_events=20, games=10, entrants=24, repeats=3)
LARGE = Size("2,000 players", 2, 2000, matches=100_000, past_events=500, games=500, entrants=128, repeats=3)
# 400,000 of these matches have 960,000 of the 1,000,000 seats that a server may hold.
FULL = Size("At the limits", 3, 19_500, matches=400_000, past_events=4900, games=4900, entrants=512, repeats=1)
SIZES = (SMALL, LARGE, FULL)


def _popularity(count: int) -> list[float]:
    """Cumulative weights, by which the most popular of 2,000 is chosen once in fifty times."""
    return list(accumulate(1 / (rank + 10) for rank in range(count)))


def _lineups(ids: list[int], dice: random.Random) -> Iterator[tuple[Lineup, str | None]]:
    """Yields duels, and one match in ten each of doubles and of four against all. The stronger mostly win."""
    weights, strength = _popularity(len(ids)), {player: dice.gauss(0, 1) for player in ids}
    while True:
        kind = dice.random()
        playing = dice.choices(ids, cum_weights=weights, k=2 if kind < 0.8 else 4)
        if len(set(playing)) < len(playing):
            continue
        playing.sort(key=lambda player: dice.gauss(strength[player], 1), reverse=True)
        sides = [playing[:2], playing[2:]] if kind > 0.9 else [[player] for player in playing]
        yield Lineup.of(sides, range(1, len(sides) + 1)), f"3-{dice.randrange(3)}" if kind < 0.4 else None


def _add_matches(ctx: Context, size: Size, ids: list[int], dice: random.Random) -> None:
    title_ids = list(titles.ensure_all(ctx, size.game_names).values())
    played = dice.choices(title_ids, cum_weights=_popularity(size.games), k=size.matches)
    (entry, _), span = ctx.take_numbers(size.matches, size.matches), (SEASONS + 1) * SEASON_DAYS * DAY
    began, lately = ctx.now - span, size.matches * QUIET_DAYS * DAY // span + 1
    earlier = islice(_lineups(ids, dice), size.matches - lately)
    lineups = chain(earlier, _lineups(ids[max(REGULARS, size.entrants) :], dice))
    new = [
        NewMatch(n + 1, entry + n, Moment(began + n * span // size.matches), *match, title_id=title)
        for n, (title, match) in enumerate(zip(played, lineups, strict=False))
    ]
    servers.take_seats(ctx.db, ctx.server.id, sum(len(match.lineup.players) for match in new))
    match_entry.add(ctx.db, ctx.server.id, ctx.ladder().id, new, Origin("counted", began))
    rerate(ctx, ctx.ladder(), FOUNDING)


def _add_past_events(ctx: Context, size: Size, ids: list[int], dice: random.Random) -> None:
    """Each is one round of forfeits, which gives it a table without adding to the matches."""
    template = find(ctx, CreateEvent(name="Club night", format="night").make(ctx).event_id)
    events.save(ctx.db, template._replace(status="ended"))
    for number in range(size.past_events):
        if number % EVENTS_A_SERIES == 0:
            tour = series.add(ctx.db, ctx.server.id, f"Tour {number // EVENTS_A_SERIES + 1}")
        event = events.add(ctx.db, template._replace(name=f"Night {number + 1}", series_id=tour.id, posted=1))
        entrants = [events.enter(ctx.db, event.id, [player]) for player in dice.sample(ids[:200], IN_A_PAST_EVENT)]
        boards.add(
            ctx, event, [duel(1, *two, "forfeit-win") for two in zip(entrants[::2], entrants[1::2], strict=True)]
        )
        events.save(ctx.db, event._replace(status="ended"))
        updates.refresh(ctx, event.id)


def _fill(ctx: Context, size: Size) -> None:
    dice = random.Random(size.server)
    ChangeLadder(inactive_days=0).make(ctx)
    ids = [people.enrol(ctx, Person(*member)).id for member in size.members.items()]
    ids += [players.add(ctx.db, size.server, name).id for name in size.guests]
    for number, name in enumerate(TAGS):
        tags.give(ctx.db, tags.add(ctx.db, size.server, name).id, ids[:REGULARS] + ids[:: 2 + number])
    _add_matches(ctx, size, ids, dice)
    _add_past_events(ctx, size, ids, dice)


async def stock(database: Database, size: Size) -> None:
    runner = Runner(database, Caller(size.server, int(time.time() * 1000), manages_server=True))
    await runner.write(_fill, size)
    for age in range(SEASONS, 0, -1):
        ending = EndSeason(name=f"Season {SEASONS - age + 1}", reset="half", when=f"{age * SEASON_DAYS} days ago")
        await changes.submit(runner, ending, approved=True)
    idle = list(size.members.items())[size.entrants :]
    for (member, name), opponent in zip(idle[: size.players // 40 * 2 : 2], idle[1::2], strict=False):
        caller = runner.caller._replace(person=Person(member, name))
        await Runner(database, caller).write(challenges.issue, Person(*opponent), None)
    for name in ("blitz", "rapid", "doubles"):
        await changes.submit(runner, CreateLadder(name=name))
