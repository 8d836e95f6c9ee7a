"""One result in a box league of 256, against the last release."""

import asyncio
import re
from collections import defaultdict
from pathlib import Path
from statistics import median

from benchmarks import release
from benchmarks.ladders import FIRST_MEMBER, stock
from benchmarks.measuring import UNLIMITED, expect, row
from bot.storage.database import Database
from tests.standin import ORGANISER, Member, StandIn

ENTRANTS = 256
BOX_SIZES = {1: 5, 2: 32}  # By server: the usual size, and the largest.
SETTLE_SECONDS = 0.05
Times = defaultdict[str, list[float]]


async def _start(discord: StandIn, server: int) -> list[tuple[int, int]]:
    """Makes the draw, and returns the members of its first games."""
    await discord.ask(server, ORGANISER, "event create", name="League", format="boxes", box_size=BOX_SIZES[server])
    everyone = ", ".join(f"P{n}" for n in range(FIRST_MEMBER, FIRST_MEMBER + ENTRANTS))
    expect("Done", await discord.ask(server, ORGANISER, "event add", players=everyone))
    expect("Done", await discord.press(await discord.ask(server, ORGANISER, "event next"), ORGANISER, "Apply"))
    shown = [(await discord.ask(server, ORGANISER, "event show", round=number)).message for number in (1, 2)]
    text = "\n".join(message["embeds"][0]["description"] for message in shown)
    return [(int(white), int(black)) for white, black in re.findall(r"P(\d+) – P(\d+)", text)]


async def _redrawn(discord: StandIn) -> float:
    """Waits until the bot is idle again, and returns all the processor time that it has used so far."""
    used, before = 0.0, -1.0
    while used - before > SETTLE_SECONDS / 50:
        await asyncio.sleep(SETTLE_SECONDS)
        threads = Path(f"/proc/{discord.process.pid}/task").glob("*/schedstat")
        used, before = sum(int(thread.read_text().split()[0]) for thread in threads) / 1e9, used
    return used


async def _by_an_organiser(discord: StandIn, server: int, white: int, black: int, times: Times) -> None:
    before = await _redrawn(discord)
    game = {"player": f"P{white}", "opponent": f"P{black}", "result": "win", "score": "3-1"}
    answer = expect("The ladder now", await discord.another(server, ORGANISER, "event result", **game))
    times["`/event result`"].append(answer.answered_after)
    times["the same with its redrawing, in processor time"].append(await _redrawn(discord) - before)


async def _by_the_players(discord: StandIn, server: int, white: int, black: int, times: Times) -> None:
    question = await discord.ask(server, white, "report", opponent=Member(black), result="win")
    report = await discord.press(question, white, "Event game")
    await report.followed_up.wait()
    report.body = report.later[0]
    await _redrawn(discord)
    times["Confirm"].append(expect("The ladder now", await discord.press(report, black, "Confirm")).answered_after)
    await _redrawn(discord)


async def results(folder: Path) -> None:
    old_code, servers = release.unpacked(folder), dict.fromkeys(BOX_SIZES, 1000)
    release.stock(old_code, folder / "old.db", servers, ENTRANTS)
    async with Database(folder / "ladder.db") as database:
        for server, count in servers.items():
            await stock(database, server, count, ENTRANTS)
    async with StandIn() as discord, StandIn() as old:
        await discord.launch(folder / "ladder.db", **UNLIMITED)
        await old.launch(folder / "old.db", PYTHONPATH=str(old_code), **UNLIMITED)
        for server, size in BOX_SIZES.items():
            today, before = Times(list), Times(list)
            games = zip(await _start(discord, server), await _start(old, server), strict=True)
            for number, (game, old_game) in enumerate(games):
                enter = _by_the_players if number % 2 else _by_an_organiser
                await enter(discord, server, *game, today)
                await enter(old, server, *old_game, before)
            for name in today:
                now, then = median(today[name]), median(before[name])
                measured = f"{now * 1000:.1f} ms, {then / now:.1f} × as quick as version {release.VERSION}"
                row(f"A league of {ENTRANTS} in boxes of {size}: {name}", measured, "at least 4 ×", then >= 4 * now)
