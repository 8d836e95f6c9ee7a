"""Tuning and printing."""

import time
from collections import deque
from pathlib import Path
from statistics import median

from benchmarks.ladders import stock
from benchmarks.measuring import PLAYERS, UNLIMITED, expect, row
from bot.ladder.facts import FOUNDING
from bot.ladder.replay import replay
from bot.services.core.context import Caller, Context
from bot.services.core.runner import Runner
from bot.storage import history
from bot.storage.database import Database
from tests.standin import ORGANISER, StandIn

TUNED, PRINTED = 1, 2


def _plain_replay_seconds(ctx: Context) -> float:
    started = time.perf_counter()
    deque(replay(history.facts_since(ctx.db, ctx.ladder(), FOUNDING), ctx.system(ctx.ladder()), {}), maxlen=0)
    return time.perf_counter() - started


async def slow_work(folder: Path) -> None:
    async with Database(folder / "ladder.db") as database:
        await stock(database, TUNED, 100_000, PLAYERS)
        await stock(database, PRINTED, 1000, 30)
        plain = median([await Runner(database, Caller(TUNED, 0)).read(_plain_replay_seconds) for _ in range(3)])
    async with StandIn() as discord:
        await discord.launch(folder / "ladder.db", **UNLIMITED)
        printed = [await discord.ask(PRINTED, ORGANISER, "export", what="standings", format="pdf") for _ in range(8)]
        tuned = (await discord.ask(TUNED, ORGANISER, "ladder tune")).answered_after
    first, *later = (expect("ready", pdf).answered_after for pdf in printed)
    row("A PDF of 30 players", f"{median(later):.2f} s; {first:.2f} s if a worker must start")
    row("Tuning 100,000", f"{tuned:.1f} s, {tuned / plain:.0f} × a plain replay", "at most 150 ×", tuned <= 150 * plain)
