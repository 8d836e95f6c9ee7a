"""What one server's heaviest work does to another server's reports."""

import asyncio
import itertools
import time
from collections.abc import Awaitable
from pathlib import Path
from statistics import median

from benchmarks.events import swiss_in_progress
from benchmarks.ladders import made_up_fields, made_up_file, made_up_seasons, stock
from benchmarks.measuring import PLAYERS, UNLIMITED, expect, ratio_row, row
from bot.storage.database import Database
from tests.standin import ORGANISER, Member, StandIn

NEIGHBOUR, FULL, EMPTY, TUNED, OPEN = SERVERS = range(1, 6)
_newcomers = itertools.count(10_000, 2)


async def _reports_during(discord: StandIn, work: Awaitable[object]) -> list[float]:
    """Five a second, each sent on time whether or not the last was answered."""
    working, sent = asyncio.ensure_future(work), []
    while not working.done():
        member = next(_newcomers)
        sent.append(await discord.command(NEIGHBOUR, member, "report", opponent=Member(member + 1), result="win"))
        await asyncio.wait([working], timeout=0.2)
    await working
    return [expect("waits", await report).answered_after for report in sent]


async def _each_kind(discord: StandIn) -> None:
    async def ask(server: int, name: str, answer: str, values: dict[str, object]) -> None:
        expect(answer, await discord.ask(server, ORGANISER, name, **values))

    jobs: dict[str, tuple[int, str, str, dict[str, object]]] = {
        "a preview of 250,000 rows": (EMPTY, "import", "Preview", {"file": made_up_file(250_000)}),
        "a preview of 1,950 fields of 64": (EMPTY, "import", "Preview", {"file": made_up_fields(1950)}),
        "a preview of 1,000 seasons": (EMPTY, "import", "Preview", {"file": made_up_seasons(1000)}),
        "a preview of voiding the oldest of 500,000": (FULL, "fix void", "Preview", {"match": 1}),
        "a CSV of 500,000": (FULL, "export", "zipped", {"what": "matches"}),
        "an xlsx of 100,000": (TUNED, "export", "ready", {"what": "matches", "format": "xlsx"}),
        "tuning 100,000": (TUNED, "ladder tune", "", {}),
        "pairing a Swiss of 512": (OPEN, "event next", "256 games", {}),
    }
    for name, job in jobs.items():
        started = time.perf_counter()
        worst = max(await _reports_during(discord, ask(*job)))
        what = f"Another server's report during {name} ({time.perf_counter() - started:.0f} s)"
        row(what, f"worst {worst:.2f} s", "within 2 s", worst < 2)


async def _keep_asking(discord: StandIn, seconds: float) -> None:
    """The longest Apply there is, and others, for as long as the bot allows."""
    until, file = time.monotonic() + seconds, made_up_file(250_000)
    for number in itertools.count(1):
        if time.monotonic() > until:
            return
        if number % 2:
            preview = await discord.ask(OPEN, ORGANISER, "import", file=file)
        else:
            preview = await discord.ask(OPEN, ORGANISER, "fix void", match=number)
        if "Preview" in preview.text and "Nothing to add" not in preview.text:  # The file goes in only once.
            await discord.press(preview, ORGANISER, "Apply")
        await asyncio.sleep(0.1)


async def neighbours(folder: Path) -> None:
    path = folder / "ladder.db"
    async with Database(path) as database:
        for server, count in {NEIGHBOUR: 1000, FULL: 500_000, TUNED: 100_000, OPEN: 2000}.items():
            await stock(database, server, count, PLAYERS)
        await swiss_in_progress(database, OPEN, 512, 4)
    async with StandIn(SERVERS) as discord:
        await discord.launch(path, **UNLIMITED)
        await _each_kind(discord)
    async with StandIn(SERVERS) as discord:
        await discord.launch(path)
        await asyncio.sleep(3)
        quiet = await _reports_during(discord, asyncio.sleep(20))
        pressed = await _reports_during(discord, _keep_asking(discord, 60))
    what = "The same through a minute of heaviest requests, Apply included"
    ratio_row(f"{what}: median", median(pressed), median(quiet), 2, "its quiet time")
    row(f"{what}: worst", f"{max(pressed):.1f} s")
