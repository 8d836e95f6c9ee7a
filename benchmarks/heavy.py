"""Made-up servers that are as large as the limits allow, and the small one that must not notice them."""

import random
import time
from pathlib import Path

from benchmarks.events import swiss_in_progress
from benchmarks.ladders import FIRST_MEMBER, stock
from benchmarks.measuring import PLAYERS
from bot.services.core import changes
from bot.services.core.context import Caller, Context, Person
from bot.services.core.runner import Runner
from bot.services.events import rounds
from bot.services.events.creating import CreateEvent
from bot.services.events.ending import EndEvent
from bot.services.events.entering import AddEntrants
from bot.services.events.loading import load
from bot.services.imports.importing import ImportFile
from bot.services.organising.settings import ChangeLadder, CreateLadder
from bot.storage import pairings, players
from bot.storage.database import Database

NEIGHBOUR, PUBLISHED = 1, 2
# Of each kind, one server works alone, and then four do at once.
EMPTY, FULL, TUNED, SWISS, CROWDED = (range(first, first + 5) for first in (10, 20, 30, 40, 50))
HOARDING, OVERDRAWN = range(60, 68), range(70, 90)
SERVERS = [NEIGHBOUR, PUBLISHED, *EMPTY, *FULL, *TUNED, *SWISS, *CROWDED, *HOARDING, *OVERDRAWN]
PUBLISHED_LADDERS = 25


def _host(database: Database, server: int) -> Runner:
    return Runner(database, Caller(server, int(time.time() * 1000), manages_server=True))


async def _start(runner: Runner, event: CreateEvent, entrants: int) -> None:
    field = tuple((Person(n, f"P{n}"),) for n in range(FIRST_MEMBER, FIRST_MEMBER + entrants))
    await changes.submit(runner, event)
    await changes.submit(runner, AddEntrants(teams=field))


def _add_guests_and_results(ctx: Context) -> None:
    dice = random.Random(4)
    for pairing in load(ctx, None).unplayed:
        pairings.save(ctx.db, pairing._replace(verdict=dice.choice(["forfeit-win", "forfeit-loss"])))
    for number in range(19_900 - players.count(ctx.db, ctx.server.id)):
        players.add(ctx.db, ctx.server.id, f"Guest {number}")


async def _crowd(runner: Runner) -> None:
    """19,900 names, and an ended event of 62 rounds, with nearly as many games as a draw may have."""
    await _start(runner, CreateEvent(name="Long", format="boxes", box_size=32, rounds=62), 256)
    await changes.submit(runner, await runner.read(rounds.next_round, None), approved=True)
    await runner.write(_add_guests_and_results)
    await changes.submit(runner, EndEvent(), approved=True)


async def _publish(runner: Runner) -> None:
    roster = "\n".join(["name,rating", *(f"P{n},{n}" for n in range(FIRST_MEMBER, FIRST_MEMBER + 2500))]).encode()
    for name in ("main", *(f"l{n}" for n in range(1, PUBLISHED_LADDERS))):
        if name != "main":
            await changes.submit(runner, CreateLadder(name=name))
        await changes.submit(runner, ImportFile(data=roster, ladder=name), approved=True)
        await changes.submit(runner, ChangeLadder(ladder=name, publish=True), approved=True)


async def stock_all(path: Path) -> None:
    async with Database(path) as database:
        sizes = {NEIGHBOUR: 1000, PUBLISHED: 1000} | dict.fromkeys(FULL, 500_000) | dict.fromkeys(TUNED, 100_000)
        for server, count in (sizes | dict.fromkeys(SWISS, 2000) | dict.fromkeys(OVERDRAWN, 30_000)).items():
            await stock(database, server, count, PLAYERS)
        await _start(_host(database, NEIGHBOUR), CreateEvent(name="Night", format="night"), 4)
        await _publish(_host(database, PUBLISHED))
        for server in CROWDED:
            await _crowd(_host(database, server))
        for server in SWISS:
            # This seed leaves an odd number of winners, which takes gacrux over twenty times as long as an even one.
            await swiss_in_progress(database, server, 512, 1, seed=0)
