"""Everyday commands, against a bare bot."""

import asyncio
from pathlib import Path
from statistics import median

from benchmarks.ladders import stock
from benchmarks.measuring import (
    LARGE,
    MATCHES,
    PLAYERS,
    SMALL,
    elo,
    play,
    ratio_row,
    row,
)
from bot.storage.database import Database
from tests.standin import StandIn


async def commands(folder: Path) -> None:
    async with Database(folder / "ladder.db") as database:
        for server in (SMALL, LARGE):
            await stock(database, server, MATCHES[server], PLAYERS)
    async with StandIn() as bare, StandIn() as discord:
        await bare.launch(folder / "bare.db", ["benchmarks.floor_bot"])
        await discord.launch(folder / "ladder.db")
        await asyncio.sleep(3)
        times: dict[object, list[float]] = {
            name: [] for name in ("floor", "commit", "elo", "leaderboard", SMALL, LARGE)
        }
        for _ in range(20):  # In turns, so that a noisy moment falls on all alike.
            times["floor"] += [(await elo(bare, LARGE)).answered_after for _ in range(25)]
            times["elo"] += [(await elo(discord, LARGE)).answered_after for _ in range(25)]
            times["leaderboard"] += [(await discord.ask(LARGE, 5, "leaderboard")).answered_after for _ in range(25)]
            times["commit"] += [(await bare.ask(LARGE, 5, "commit")).answered_after for _ in range(15)]
            for server in (SMALL, LARGE):
                times[server] += [result.answered_after for result in (await play(discord, server, PLAYERS, 15))[15:]]
    middle = {name: median(values) for name, values in times.items()}
    row("Floor: a bare bot's embed", f"{middle['floor'] * 1000:.2f} ms")
    ratio_row("`/elo`", middle["elo"], middle["floor"], 1.3)
    ratio_row("`/leaderboard`", middle["leaderboard"], middle["floor"], 2.5)
    row("Writing floor: the same after one synced row", f"{middle['commit'] * 1000:.2f} ms")
    ratio_row("Confirm", middle[LARGE], middle["commit"], 2.5, "writing floor")
    ratio_row("Confirm", middle[LARGE], middle[SMALL], 1.3, "its time at 1,000 matches")
