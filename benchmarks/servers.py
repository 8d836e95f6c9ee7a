"""Many small servers at once, on a database that the last release wrote."""

import asyncio
import os
import resource
import sys
import time
from pathlib import Path

from benchmarks import release
from benchmarks.ladders import FIRST_MEMBER
from benchmarks.measuring import dice, elo, expect, peak_megabytes, play, row
from bot.storage import files
from tests.standin import Exchange, StandIn, until

CLUBS, MEMBERS = range(1, 2501), 30
DESCRIPTORS = 1024


async def _command_line(path: Path, *arguments: str) -> float:
    started = time.perf_counter()
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-m", "bot", *arguments),
        env=os.environ | {"DATABASE_PATH": str(path)},
        stdout=asyncio.subprocess.DEVNULL,
        stderr=asyncio.subprocess.PIPE,
    )
    _, said = await process.communicate()
    if process.returncode:
        raise RuntimeError(said.decode())
    return time.perf_counter() - started


def _megabytes(*files: Path) -> int:
    return sum(file.stat().st_size for file in files) >> 20


async def _upgrade_and_back_up(folder: Path, path: Path) -> None:
    before = _megabytes(path)
    seconds = await _command_line(path, "export", "standings", "--server", "1")
    row(
        "Upgrading 2,500 servers",
        f"{seconds:.0f} s; from {before} MB to {_megabytes(*(files.server_path(path, club) for club in CLUBS))} MB",
    )
    seconds = await _command_line(path, "backup", str(folder / "copy.db"))
    row("Backing up 2,500 servers", f"{seconds:.0f} s; {_megabytes(folder / 'copy.db')} MB")


async def _visit(discord: StandIn, server: int, number: int) -> list[Exchange]:
    member, kind = FIRST_MEMBER + number % MEMBERS, number % 50
    if kind < 20:
        return await play(discord, server, MEMBERS)
    if kind < 30:
        return [await elo(discord, server)]
    return [await discord.ask(server, member, "profile" if kind == 30 else "history" if kind < 36 else "leaderboard")]


async def servers(folder: Path) -> None:
    path, seconds, a_second = folder / "ladder.db", 60, 100
    release.stock(release.unpacked(folder), path, dict.fromkeys(CLUBS, 100), MEMBERS)
    await _upgrade_and_back_up(folder, path)
    async with StandIn(CLUBS) as discord:
        launched, process = time.monotonic(), await discord.launch(path)
        await until(lambda: b"Ready in" in process.said)
        row("Checking 2,500 servers' files at a quiet start, in the background", f"{time.monotonic() - launched:.0f} s")
    async with StandIn(CLUBS) as discord:
        launched, process = time.monotonic(), await discord.launch(path)
        resource.prlimit(process.pid, resource.RLIMIT_NOFILE, (DESCRIPTORS, DESCRIPTORS))
        expect("P10", await discord.ask(CLUBS[-1], FIRST_MEMBER, "leaderboard"))
        visits, started, descriptors = [], time.monotonic(), 0
        for number in range(seconds * a_second):
            visits.append(asyncio.create_task(_visit(discord, dice.choice(CLUBS), number)))
            await asyncio.sleep(started + number / a_second - time.monotonic())
            if number % 10 == 0:
                descriptors = max(descriptors, len(os.listdir(f"/proc/{process.pid}/fd")))
        done = [exchange for exchanges in await asyncio.gather(*visits) for exchange in exchanges]
        megabytes = peak_megabytes(process.pid)
    if b"WARNING bot." in process.said or b"ERROR" in process.said:
        raise RuntimeError(process.said.decode())
    first = started - launched
    row("2,500 servers: the first answer", f"{first:.1f} s after the start", "within 10 s", first < 10)
    late, slowest = sum(e.acknowledged_after > 3 for e in done), max(e.acknowledged_after for e in done)
    measured = f"{len(done):,} interactions, {late} late or lost, slowest {slowest:.2f} s; {megabytes} MB"
    target = f"none; under 250 MB and {DESCRIPTORS:,}"
    row("2,500 servers for a minute", f"{measured}; {descriptors} descriptors", target, not late and megabytes < 250)
