"""Replaying a long history, against a bare loop."""

import asyncio
from pathlib import Path
from statistics import median

from benchmarks import floor_loop
from benchmarks.ladders import stock
from benchmarks.measuring import (
    HUGE,
    LARGE,
    MATCHES,
    PLAYERS,
    UNLIMITED,
    expect,
    row,
)
from bot.ratings.registry import SYSTEMS
from bot.storage.database import Database
from tests.standin import ORGANISER, StandIn


async def void_oldest(discord: StandIn, server: int, number: int) -> float:
    preview = await discord.ask(server, ORGANISER, "fix void", match=number)
    await asyncio.sleep(1)
    applied = expect("Done", await discord.press(preview, ORGANISER, "Apply"))
    await asyncio.sleep(1)  # The checkpoint that follows must not slow the next floor.
    return float(applied.answered_after)


async def corrections(folder: Path) -> None:
    others = dict(enumerate(list(SYSTEMS)[1:], 10))
    async with Database(folder / "ladder.db") as database:
        for server, count in MATCHES.items():
            await stock(database, server, count, PLAYERS)
        for server, system in others.items():
            await stock(database, server, MATCHES[LARGE], PLAYERS, system)
    async with StandIn([*MATCHES, *others]) as discord:
        await discord.launch(folder / "ladder.db", **UNLIMITED)
        taken, floors = {}, {}
        for server in (LARGE, HUGE):
            floor_loop.prepare(bare := folder / f"floor{server}.db", MATCHES[server], PLAYERS)
            pairs = [(floor_loop.seconds(bare), await void_oldest(discord, server, n)) for n in range(1, 6)]
            floors[server], taken[server] = map(median, zip(*pairs, strict=True))
            ratio = taken[server] / floors[server]
            measured = f"{taken[server]:.2f} s, {ratio:.2f} × the bare loop's {floors[server]:.2f} s"
            row(f"Void the oldest of {MATCHES[server]:,}", measured, "at most 2 ×", ratio <= 2)
        growth = taken[HUGE] / taken[LARGE]
        row("Ten times the matches", f"{growth:.1f} × the time", "linear (under 12 ×)", growth < 12)
        for server, system in others.items():
            seconds = await void_oldest(discord, server, 1)
            row(
                f"Void the oldest of 100,000 on `{system}`",
                f"{seconds:.2f} s, {seconds / floors[LARGE]:.1f} × the bare loop",
            )
