"""A Swiss round for 200, against the bare gacrux call that pairs it."""

import random
import time
from pathlib import Path
from statistics import median

from gacrux import pairingdutch

from benchmarks.ladders import FIRST_MEMBER, stock
from benchmarks.measuring import expect, row
from bot.pairing import fide
from bot.services.core import changes
from bot.services.core.context import Caller, Person
from bot.services.core.runner import Runner
from bot.services.events import rounds
from bot.services.events.creating import CreateEvent
from bot.services.events.entering import AddEntrants
from bot.services.events.loading import load
from bot.services.events.state import State
from bot.services.imports.typed import ImportSheet
from bot.storage.database import Database
from tests.standin import ORGANISER, StandIn


async def swiss_in_progress(database: Database, server: int, entrants: int, played: int, seed: int = 3) -> State:
    runner, dice = Runner(database, Caller(server, int(time.time() * 1000), manages_server=True)), random.Random(seed)
    await changes.submit(runner, CreateEvent(name="Open", format="swiss", rounds=9))
    field = tuple((Person(n, f"P{n}"),) for n in range(FIRST_MEMBER, FIRST_MEMBER + entrants))
    await changes.submit(runner, AddEntrants(teams=field))
    for _ in range(played):
        await changes.submit(runner, await runner.read(rounds.next_round, None), approved=True)
        state = await runner.read(load, None)
        lines = [
            f"{' - '.join(map(state.name, p.entrants))} {dice.choice(['1-0', '½-½', '0-1'])}" for p in state.unplayed
        ]
        sheet = ImportSheet(
            text="\n".join(lines), moment=(runner.caller.now, None), event=state.event.id, keep_repeats=True
        )
        await changes.submit(runner, sheet, approved=True)
    return await runner.read(load, None)


def _bare_seconds(state: State) -> float:
    tournament = fide._tournament(list(state.entrants), state.boards, state.event.points, 9) | {"topColor": "w"}
    started = time.perf_counter()
    pairingdutch.pairing_dutch(tournament, state.event.posted + 1, {"experimental": [], "verbose": 0}).compute_pairing(
        False
    )
    return time.perf_counter() - started


async def events(folder: Path) -> None:
    async with Database(folder / "ladder.db") as database:
        await stock(database, 1, 2000, 200)
        state = await swiss_in_progress(database, 1, 200, 4)
    async with StandIn() as discord:
        await discord.launch(folder / "ladder.db")
        pairs = []
        for _ in range(7):
            preview = expect("100 games", await discord.ask(1, ORGANISER, "event next"))
            pairs.append((preview.answered_after, _bare_seconds(state)))
    taken, bare = map(median, zip(*pairs, strict=True))
    measured = f"{taken:.2f} s; the bare call {bare:.2f} s"
    row("A Swiss round for 200", measured, "at most 1.5 × and 50 ms", taken <= 1.5 * bare + 0.05)
