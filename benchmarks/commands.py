"""Everyday commands, against a bare bot and against the last release."""

import asyncio
from collections import defaultdict
from pathlib import Path
from statistics import median

from benchmarks import release
from benchmarks.ladders import FIRST_MEMBER, stock
from benchmarks.measuring import LARGE, MATCHES, PLAYERS, SMALL, elo, expect, play, ratio_row, row
from bot.storage.database import Database
from bot.storage.pool import MOST_IDLE
from tests.standin import Member, StandIn

CLUBS = range(10, 10 + 2 * MOST_IDLE)  # Visited in a circle, so each one's file has been closed since its last visit.
Times = defaultdict[str, list[float]]


async def _everyday(discord: StandIn, times: Times) -> None:
    times["`/elo`"] += [(await elo(discord, LARGE)).answered_after for _ in range(25)]
    times["`/leaderboard`"] += [(await discord.ask(LARGE, 5, "leaderboard")).answered_after for _ in range(25)]
    for name, server in (("small Confirm", SMALL), ("Confirm", LARGE)):
        times[name] += [result.answered_after for result in (await play(discord, server, PLAYERS, 15))[15:]]


async def _first_commands(folder: Path) -> None:
    async with Database(folder / "clubs.db") as database:
        for server in CLUBS:
            await stock(database, server, 100, 30)
    commands = {"leaderboard": ("P10", {}), "report": ("waits", {"opponent": Member(5), "result": "win"})}
    async with StandIn(CLUBS) as discord:
        await discord.launch(folder / "clubs.db")
        await asyncio.sleep(5)
        for name, (answer, values) in commands.items():
            pairs = []
            for server in CLUBS:
                both = [expect(answer, await discord.ask(server, FIRST_MEMBER + n, name, **values)) for n in (0, 1)]
                pairs.append([exchange.answered_after * 1000 for exchange in both])
                await asyncio.sleep(0.03)
            closed, opened = map(median, zip(*pairs, strict=True))
            row(f"`/{name}` on a small club whose file was closed", f"{closed:.1f} ms; the next one {opened:.1f} ms")


async def commands(folder: Path) -> None:
    servers, old_code = {server: MATCHES[server] for server in (SMALL, LARGE)}, release.unpacked(folder)
    release.stock(old_code, folder / "old.db", servers, PLAYERS)
    async with Database(folder / "ladder.db") as database:
        for server, count in servers.items():
            await stock(database, server, count, PLAYERS)
    floors, today, before = Times(list), Times(list), Times(list)
    async with StandIn() as bare, StandIn() as discord, StandIn() as old:
        await bare.launch(folder / "bare.db", ["benchmarks.floor_bot"])
        await discord.launch(folder / "ladder.db")
        await old.launch(folder / "old.db", PYTHONPATH=str(old_code))
        await asyncio.sleep(3)
        turns = [(discord, today), (old, before)]
        for _ in range(40):  # In turns, so that a noisy moment falls on all alike.
            floors["embed"] += [(await elo(bare, LARGE)).answered_after for _ in range(25)]
            floors["commit"] += [(await bare.ask(LARGE, 5, "commit")).answered_after for _ in range(15)]
            for turn in turns:
                await _everyday(*turn)
            turns.reverse()
    floor, now, then = ({name: median(values) for name, values in times.items()} for times in (floors, today, before))
    row("Floor: a bare bot's embed", f"{floor['embed'] * 1000:.2f} ms")
    ratio_row("`/elo`", now["`/elo`"], floor["embed"], 1.2)
    ratio_row("`/leaderboard`", now["`/leaderboard`"], floor["embed"], 2)
    row("Writing floor: the same after one synced row", f"{floor['commit'] * 1000:.2f} ms")
    ratio_row("Confirm", now["Confirm"], floor["commit"], 2, "writing floor")
    ratio_row("Confirm", now["Confirm"], now["small Confirm"], 1.3, "its time at 1,000 matches")
    for name in ("`/elo`", "`/leaderboard`", "Confirm"):
        ratio_row(name, now[name], then[name], 1, f"version {release.VERSION}'s")
    await _first_commands(folder)
