"""Made-up ladders to measure on."""

import random
import time
from collections.abc import Iterator
from datetime import date

from bot.ladder.facts import FOUNDING, Lineup, Moment
from bot.ratings.registry import SystemKey
from bot.ratings.shape import places_for
from bot.services.core import people
from bot.services.core.context import Caller, Context, Person
from bot.services.core.rerating import rerate
from bot.services.core.runner import Runner
from bot.services.organising.settings import ChangeLadder
from bot.storage import match_entry, servers
from bot.storage.database import Database
from bot.storage.match_entry import NewMatch, Origin

FIRST_MEMBER = 1000
SPAN = 60 * 86_400_000  # Recent enough that every player is ranked.


def made_up_games(count: int, players: int) -> Iterator[tuple[int, int, int]]:
    dice = random.Random(1)
    for number in range(count):
        first = number % players
        yield first, (first + dice.randrange(1, players)) % players, dice.randrange(2)


def made_up_file(count: int, players: int = 1000) -> bytes:
    rows = (
        f"{date.fromtimestamp(1_400_000_000 + n * 1000)},Player {a},Player {b},{score}-{1 - score}"
        for n, (a, b, score) in enumerate(made_up_games(count, players))
    )
    return "\n".join(["date,white,black,result", *rows]).encode()


def made_up_fields(count: int) -> bytes:
    """64 places with random ties, so that no two rows share a shape."""
    dice = random.Random(1)
    rows = ("".join(f"{dice.choice('>=') * bool(n)}Player {n}" for n in range(64)) for _ in range(count))
    return "\n".join(["places", *rows]).encode()


def made_up_seasons(count: int) -> bytes:
    detail = '""reset"": ""half"", ""qualify_games"": 0, ""inactive_days"": 0'
    played = (f"2010-01-01,Player {n},Player {n + 1},1-0,," for n in range(0, 500, 2))
    ended = (f'2011-01-01,,,,season,"{{""name"": ""S{n}"", {detail}}}"' for n in range(count))
    return "\n".join(["date,player1,player2,result,record_kind,record_detail", *played, *ended]).encode()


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
        servers.take_seats(ctx.db, server, 2 * count)
        match_entry.add(ctx.db, server, ctx.ladder().id, new, Origin("counted", ctx.now))
        rerate(ctx, ctx.ladder(), FOUNDING)

    await Runner(database, Caller(server, int(time.time() * 1000))).write(fill)
