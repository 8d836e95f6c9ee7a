"""Made-up ladders to measure on."""

import random
import time
from collections.abc import Iterator

from bot.ladder.facts import FOUNDING, Lineup, Moment
from bot.ratings.registry import SystemKey
from bot.ratings.shape import places_for
from bot.services import people
from bot.services.context import Caller, Context, Person
from bot.services.organising.settings import ChangeLadder
from bot.services.rerating import rerate
from bot.services.running import Runner
from bot.storage import matches
from bot.storage.database import Database
from bot.storage.matches import NewMatch, Origin

FIRST_MEMBER = 1000
SPAN = 60 * 86_400_000  # Recent enough that every player is ranked.


def made_up_games(count: int, players: int) -> Iterator[tuple[int, int, int]]:
    dice = random.Random(1)
    for number in range(count):
        first = number % players
        yield first, (first + dice.randrange(1, players)) % players, dice.randrange(2)


async def stock(database: Database, server: int, count: int, players: int, system: SystemKey = "elo") -> None:
    def fill(ctx: Context) -> None:
        ChangeLadder(system=system, rerate=True).make(ctx)
        ids = [people.enrol(ctx, Person(n, f"P{n}")).id for n in range(FIRST_MEMBER, FIRST_MEMBER + players)]
        entry, _ = ctx.take_numbers(count, count)
        new = [
            NewMatch(
                n + 1,
                entry + n,
                Moment(ctx.now - SPAN + n * SPAN // count),
                Lineup.of([[ids[a]], [ids[b]]], places_for(score)),
                None,
            )
            for n, (a, b, score) in enumerate(made_up_games(count, players))
        ]
        matches.add(ctx.db, server, ctx.ladder().id, new, Origin("counted", ctx.now))
        rerate(ctx, ctx.ladder(), FOUNDING)

    await Runner(database, Caller(server, int(time.time() * 1000))).write(fill)
