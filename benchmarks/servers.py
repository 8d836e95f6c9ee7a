"""Many small servers at once."""

import asyncio
import time
from pathlib import Path

from benchmarks.ladders import FIRST_MEMBER, stock
from benchmarks.measuring import (
    dice,
    elo,
    peak_megabytes,
    play,
    row,
)
from bot.storage.database import Database
from tests.standin import Exchange, StandIn


async def servers(folder: Path) -> None:
    clubs, members, seconds, a_second = range(1, 2501), 30, 60, 100
    async with Database(folder / "ladder.db") as database:
        for server in clubs:
            await stock(database, server, 100, members)

    async def visit(discord: StandIn, server: int, number: int) -> list[Exchange]:
        member, kind = FIRST_MEMBER + number % members, number % 50
        if kind < 20:
            return await play(discord, server, members)
        if kind < 30:
            return [await elo(discord, server)]
        return [
            await discord.ask(server, member, "profile" if kind == 30 else "history" if kind < 36 else "leaderboard")
        ]

    async with StandIn(clubs) as discord:
        process = await discord.launch(folder / "ladder.db")
        await asyncio.sleep(5)
        visits, started = [], time.monotonic()
        for number in range(seconds * a_second):
            visits.append(asyncio.create_task(visit(discord, dice.choice(clubs), number)))
            await asyncio.sleep(started + number / a_second - time.monotonic())
        done = [exchange for exchanges in await asyncio.gather(*visits) for exchange in exchanges]
        megabytes = peak_megabytes(process.pid)
    late = sum(exchange.acknowledged_after > 3 or "went wrong" in exchange.text for exchange in done)
    slowest = max(exchange.acknowledged_after for exchange in done)
    measured = f"{len(done):,} interactions, {late} late or lost, slowest {slowest:.2f} s; {megabytes} MB"
    row("2,500 servers for a minute", measured, "none; under 250 MB", not late and megabytes < 250)
