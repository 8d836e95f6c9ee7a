"""Americano, Mexicano, tables and groups at their limits, with every round paired through Discord."""

import time
from pathlib import Path
from statistics import median

from benchmarks.ladders import FIRST_MEMBER, stock
from benchmarks.measuring import UNLIMITED, dice, expect, redrawn, row
from bot.pairing.boards import MOST_ENTRANTS, MOST_ROUNDS
from bot.pairing.registry import FORMATS
from bot.services.core import changes
from bot.services.core.context import Caller
from bot.services.core.runner import Runner
from bot.services.events.creating import CreateEvent
from bot.services.events.entering import AddEntrants
from bot.services.events.loading import load
from bot.services.events.state import State
from bot.services.imports.typed import ImportSheet
from bot.storage.database import Database
from bot.storage.pairings import Pairing
from tests.standin import ORGANISER, StandIn

EVENINGS = {
    "an Americano of 128": CreateEvent(name="Evening", format="americano"),
    "an Americano of 128 on 20 courts": CreateEvent(name="Evening", format="americano", courts=20),
    "a Mexicano of 128": CreateEvent(name="Evening", format="mexicano"),
    "128 at tables of four": CreateEvent(name="Evening", format="tables"),
    "128 at tables of six": CreateEvent(name="Evening", format="tables", table_size=6),
}
GROUPS = len(EVENINGS) + 1  # Its server. Each evening has one too.
A_SHEET = 64  # Games.


def _runner(database: Database, server: int) -> Runner:
    return Runner(database, Caller(server, int(time.time() * 1000), manages_server=True))


def _line(state: State, game: Pairing) -> str:
    sides = [" + ".join(state.names(*side)) for side in game.sides]
    if len(sides) > 2:
        return ", ".join(f"{side}: {dice.randint(10, 99)}" for side in sides)
    sets = [f"11-{dice.randint(0, 9)}"[:: dice.choice([1, -1])] for _ in range(1 if state.format.needs_scores else 3)]
    return f"{' - '.join(sides)} {' '.join(sets)}"


async def _play(database: Database, server: int) -> None:
    """Enters made-up results beside the running bot, as its command line would."""
    state = await _runner(database, server).read(load, None)
    lines = [f"{game.board}. {_line(state, game)}" for game in state.unplayed]
    for start in range(0, len(lines), A_SHEET):
        runner, text = _runner(database, server), "\n".join(lines[start : start + A_SHEET])
        sheet = ImportSheet(text=text, moment=(runner.caller.now, None), event=state.event.id, keep_repeats=True)
        await changes.submit(runner, sheet, approved=True)


async def _post(discord: StandIn, database: Database, server: int) -> float:
    """Posts and plays the next round or the draw, and returns how long its preview took."""
    preview = expect("games", await discord.ask(server, ORGANISER, "event next"))
    expect("Done", await discord.press(preview, ORGANISER, "Apply"))
    await redrawn(discord)
    await _play(database, server)
    return float(preview.answered_after)


async def _table(discord: StandIn, server: int) -> str:
    shown = [expect("Rank", await discord.ask(server, ORGANISER, "event show")).answered_after for _ in range(5)]
    return f"{median(shown):.2f} s"


async def evenings(folder: Path) -> None:
    made = dict(enumerate([*EVENINGS.values(), CreateEvent(name="Cup", format="groups")], 1))
    async with Database(folder / "ladder.db") as database, StandIn(list(made)) as discord:
        for server, change in made.items():
            members = range(FIRST_MEMBER, FIRST_MEMBER + FORMATS[change.format].most_entrants)
            await stock(database, server, 1000, len(members))
            for step in (change, AddEntrants(teams=tuple((f"P{n}",) for n in members))):
                await changes.submit(_runner(database, server), step)
        await discord.launch(folder / "ladder.db", **UNLIMITED)
        drawn = await _post(discord, database, GROUPS)  # This starts the worker too.
        row(f"Groups for {MOST_ENTRANTS}", f"the draw {drawn:.2f} s; the table {await _table(discord, GROUPS)}")
        for server, what in enumerate(EVENINGS, 1):
            taken = [await _post(discord, database, server) for _ in range(MOST_ROUNDS)]
            measured = (
                f"median {median(taken):.2f} s, worst {max(taken):.2f} s; the table {await _table(discord, server)}"
            )
            row(f"Pairing {what}", measured, "each round within 1 s", max(taken) <= 1)
