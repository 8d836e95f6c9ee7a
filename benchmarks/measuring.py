"""What the parts share: the table that they print, and a member's usual requests."""

import asyncio
import random
import re
from collections.abc import Awaitable
from contextlib import suppress
from pathlib import Path

from benchmarks.ladders import FIRST_MEMBER
from bot.language import tr
from tests.standin import Exchange, Member, StandIn, workers_of

PLAYERS = 1000
SMALL, LARGE, HUGE = 1, 2, 3  # Servers.
MATCHES = {SMALL: 1000, LARGE: 100_000, HUGE: 1_000_000}
UNLIMITED = {"SLOW_SECONDS": "1e6"}  # So that a job can be repeated at once.
SETTLE_SECONDS = 0.01
dice = random.Random(2)


def row(what: str, measured: str, target: str = "", met: bool | None = None) -> None:
    print(f"| {what} | {measured} | {target}{'' if met is None else ': met' if met else ': **missed**'} |", flush=True)


def ratio_row(what: str, seconds: float, floor: float, most: float, of: str = "floor") -> None:
    row(what, f"{seconds * 1000:.2f} ms, {seconds / floor:.2f} × {of}", f"at most {most} ×", seconds <= most * floor)


def peak_megabytes(pid: int) -> int:
    """With that of its workers."""
    workers = sum(map(peak_megabytes, workers_of(pid)))
    return workers + int(re.findall(r"VmHWM:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[0]) // 1024


def _processor_seconds(pid: int) -> float:
    """With that of its workers."""
    own = sum(int(thread.read_text().split()[0]) for thread in Path(f"/proc/{pid}/task").glob("*/schedstat")) / 1e9
    return own + sum(map(_processor_seconds, workers_of(pid)))


def _is_at_work(pid: int) -> bool:
    """A thread that waits for a core or for the disk uses no processor time, but is not idle."""
    states = (thread.read_text().rpartition(")")[2].split()[0] for thread in Path(f"/proc/{pid}/task").glob("*/stat"))
    return not {"R", "D"}.isdisjoint(states) or any(map(_is_at_work, workers_of(pid)))


async def redrawn(discord: StandIn) -> float:
    """Waits until the bot is idle again, and returns all the processor time that it has used so far."""
    pid, before = discord.process.pid, 0.0
    while True:
        await asyncio.sleep(SETTLE_SECONDS)
        with suppress(FileNotFoundError, ProcessLookupError):  # A thread or a worker has just ended.
            used = _processor_seconds(pid)
            if used - before < SETTLE_SECONDS / 50 and not _is_at_work(pid):
                return used
            before = used


def expect(text: str, exchange: Exchange) -> Exchange:
    """A refusal is quick, and must not be taken for the work."""
    if text not in exchange.text:
        raise RuntimeError(exchange.text)
    return exchange


def elo(discord: StandIn, server: int) -> Awaitable[Exchange]:
    return discord.ask(server, 5, "elo", rating=float(dice.randrange(1000, 2000)), opponent=1600.0, result="win")


async def play(discord: StandIn, server: int, players: int, games: int = 1) -> list[Exchange]:
    """Some reports, then their confirmations, on a server that has the spoken language."""
    pairs = [[FIRST_MEMBER + n for n in dice.sample(range(players), 2)] for _ in range(games)]
    reports = [await discord.another(server, a, "report", opponent=Member(b), result="win") for a, b in pairs]
    await asyncio.sleep(0.005)  # Nobody presses before the bot has noted the message.
    results = [await discord.press(report, b, tr("Confirm")) for report, (_, b) in zip(reports, pairs, strict=True)]
    if not all(tr("**The ladder now**") in result.text for result in results):
        raise RuntimeError([result.text for result in results])
    return [*reports, *results]
