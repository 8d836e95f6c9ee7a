"""Runs the named parts, or all: python -m benchmarks [commands] [corrections] [servers] [imports] [events]"""

import asyncio
import gc
import os
import random
import re
import sys
import time
from collections.abc import Awaitable
from datetime import date
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory

from benchmarks import floor_loop
from benchmarks.events import swiss_round
from benchmarks.ladders import FIRST_MEMBER, made_up_games, stock
from bot.ratings.registry import SYSTEMS
from bot.storage.database import Database
from tests.standin import ORGANISER, Exchange, Member, StandIn

PLAYERS = 1000
SMALL, LARGE, HUGE = 1, 2, 3  # Servers.
MATCHES = {SMALL: 1000, LARGE: 100_000, HUGE: 1_000_000}
dice = random.Random(2)


def row(what: str, measured: str, target: str = "", met: bool | None = None) -> None:
    print(f"| {what} | {measured} | {target}{'' if met is None else ': met' if met else ': **missed**'} |", flush=True)


def ratio_row(what: str, seconds: float, floor: float, most: float, of: str = "floor") -> None:
    row(what, f"{seconds * 1000:.2f} ms, {seconds / floor:.2f} × {of}", f"at most {most} ×", seconds <= most * floor)


def peak_megabytes(pid: int) -> int:
    return int(re.findall(r"VmHWM:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[0]) // 1024


def elo(discord: StandIn, server: int) -> Awaitable[Exchange]:
    return discord.ask(server, 5, "elo", rating=float(dice.randrange(1000, 2000)), opponent=1600.0, result="win")


async def play(discord: StandIn, server: int, players: int, games: int = 1) -> list[Exchange]:
    """Some reports, then their confirmations."""
    pairs = [[FIRST_MEMBER + n for n in dice.sample(range(players), 2)] for _ in range(games)]
    reports = [await discord.another(server, a, "report", opponent=Member(b), result="win") for a, b in pairs]
    await asyncio.sleep(0.005)  # Nobody presses before the bot has noted the message.
    results = [await discord.press(report, b, "Confirm") for report, (_, b) in zip(reports, pairs, strict=True)]
    if not all("The ladder now" in result.text for result in results):
        raise RuntimeError([result.text for result in results])
    return [*reports, *results]


async def commands(folder: Path) -> None:
    async with Database(folder / "ladder.db") as database:
        for server in (SMALL, LARGE):
            await stock(database, server, MATCHES[server], PLAYERS)
    async with StandIn() as bare, StandIn() as discord:
        await bare.launch(folder / "none", ["benchmarks.floor_bot"])
        await discord.launch(folder / "ladder.db")
        await asyncio.sleep(3)
        times: dict[object, list[float]] = {name: [] for name in ("floor", "elo", "leaderboard", SMALL, LARGE)}
        for _ in range(20):  # In turns, so that a noisy moment falls on all alike.
            times["floor"] += [(await elo(bare, LARGE)).answered_after for _ in range(25)]
            times["elo"] += [(await elo(discord, LARGE)).answered_after for _ in range(25)]
            times["leaderboard"] += [(await discord.ask(LARGE, 5, "leaderboard")).answered_after for _ in range(25)]
            for server in (SMALL, LARGE):
                times[server] += [result.answered_after for result in (await play(discord, server, PLAYERS, 15))[15:]]
    middle = {name: median(values) for name, values in times.items()}
    row("Floor: a bare bot's embed", f"{middle['floor'] * 1000:.2f} ms")
    ratio_row("`/elo`", middle["elo"], middle["floor"], 1.5)
    ratio_row("`/leaderboard`", middle["leaderboard"], middle["floor"], 3)
    ratio_row("Confirm", middle[LARGE], middle["floor"], 5)
    ratio_row("Confirm", middle[LARGE], middle[SMALL], 1.3, "its time at 1,000 matches")


async def void_oldest(discord: StandIn, server: int, number: int) -> float:
    preview = await discord.ask(server, ORGANISER, "fix void", match=number)
    await asyncio.sleep(1)
    applied = await discord.press(preview, ORGANISER, "Apply")
    if "Void" not in applied.text:
        raise RuntimeError(applied.text)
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
        await discord.launch(folder / "ladder.db")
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

        voiding, sums, games = asyncio.create_task(void_oldest(discord, HUGE, 6)), [], []
        while not voiding.done():
            sums.append(asyncio.ensure_future(elo(discord, SMALL)))
            if len(sums) % 10 == 0:
                games.append(asyncio.create_task(play(discord, SMALL, PLAYERS)))
            await asyncio.sleep(0.02)
        slowest = max(exchange.acknowledged_after for game in await asyncio.gather(*games) for exchange in game)
        p99 = quantiles([exchange.answered_after for exchange in await asyncio.gather(*sums)], n=100)[98]
    row(
        "Another server during the 1,000,000 void: reports",
        f"slowest acknowledged in {slowest:.2f} s",
        "under 3 s",
        slowest < 3,
    )
    row("The same: `/elo`", f"p99 {p99 * 1000:.0f} ms", "under 100 ms", p99 < 0.1)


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


async def imports(folder: Path) -> None:
    for count in (100_000, 200_000):
        rows = (
            f"{date.fromtimestamp(1_400_000_000 + n * 1000)},Player {a},Player {b},{score}-{1 - score}"
            for n, (a, b, score) in enumerate(made_up_games(count, PLAYERS))
        )
        data = "\n".join(["date,white,black,result", *rows]).encode()
        async with StandIn() as discord:
            process = await discord.launch(folder / f"{count}.db")
            applied = await discord.press(await discord.ask(1, ORGANISER, "import", file=data), ORGANISER, "Apply")
            if f"{count} matches" not in applied.text:
                raise RuntimeError(applied.text)
            megabytes = peak_megabytes(process.pid)
        target = ("under 300 MB", megabytes < 300) if count == 100_000 else ()
        row(f"Import {count:,} rows", f"Apply {applied.answered_after:.1f} s; {megabytes} MB", *target)


async def events(folder: Path) -> None:
    taken, bare = await swiss_round(folder)
    measured = f"{taken:.2f} s; the bare call {bare:.2f} s"
    row("A Swiss round for 200", measured, "at most 1.5 × and 50 ms", taken <= 1.5 * bare + 0.05)


PARTS = {part.__name__: part for part in (commands, corrections, servers, imports, events)}

print(f"Python {sys.version.split()[0]}, {os.cpu_count()} cores\n\n| What | Measured | Target |\n|---|---|---|")
gc.disable()  # The stand-in's own pauses would be charged to the bot.
for name in sys.argv[1:] or PARTS:
    with TemporaryDirectory() as scratch:
        asyncio.run(PARTS[name](Path(scratch)))
    gc.collect()
