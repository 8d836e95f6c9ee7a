"""One result in a box league of 256 that is half played, against the last release."""

import re
from collections import defaultdict
from pathlib import Path
from statistics import median

from benchmarks import release
from benchmarks.ladders import FIRST_MEMBER, stock
from benchmarks.measuring import UNLIMITED, expect, redrawn, row
from bot.storage.database import Database
from tests.standin import ORGANISER, Exchange, Member, StandIn, until

ENTRANTS = 256
BOX_SIZES = {1: 5, 2: 32}  # By server: the usual size, and the largest.
MEASURED_GAMES = 80
Times = defaultdict[str, list[float]]


async def _open_sheet(discord: StandIn, server: int) -> tuple[Exchange, list[tuple[int, int]]]:
    """Returns the form, and the members of the unplayed games that it lists."""
    form = await discord.command(server, ORGANISER, "sheet")
    await until(lambda: form.requests)
    return form, [(int(white), int(black)) for white, black in re.findall(r"P(\d+) - P(\d+)", str(form.requests))]


async def _play_half(discord: StandIn, server: int) -> list[tuple[int, int]]:
    """Makes the draw, enters half of its games by sheets, and returns the next ones."""
    await discord.ask(server, ORGANISER, "event create", name="League", format="boxes", box_size=BOX_SIZES[server])
    everyone = ", ".join(f"P{n}" for n in range(FIRST_MEMBER, FIRST_MEMBER + ENTRANTS))
    expect("Done", await discord.ask(server, ORGANISER, "event add", players=everyone))
    drawn = expect("Done", await discord.press(await discord.ask(server, ORGANISER, "event next"), ORGANISER, "Apply"))
    to_enter = ENTRANTS * (BOX_SIZES[server] - 1) // 4
    while to_enter:
        form, games = await _open_sheet(discord, server)
        lines = [f"P{white} - P{black} 3-1" for white, black in games[:to_enter]]
        preview = await (await discord.submit(drawn, ORGANISER, form, "\n".join(lines)))
        if "repeats" in str(preview.body):  # Some look like the ladder's own made-up matches.
            preview = await discord.press(preview, ORGANISER, "Count the repeats too")
        expect("Done", await discord.press(preview, ORGANISER, "Apply"))
        to_enter -= len(lines)
    return (await _open_sheet(discord, server))[1][:MEASURED_GAMES]


async def _by_an_organiser(discord: StandIn, server: int, white: int, black: int, times: Times) -> None:
    before = await redrawn(discord)
    game = {"player": f"P{white}", "opponent": f"P{black}", "result": "win", "score": "3-1"}
    answer = expect("The ladder now", await discord.another(server, ORGANISER, "event result", **game))
    times["`/event result`"].append(answer.answered_after)
    times["the same with its redrawing, in processor time"].append(await redrawn(discord) - before)


async def _by_the_players(discord: StandIn, server: int, white: int, black: int, times: Times) -> None:
    question = await discord.ask(server, white, "report", opponent=Member(black), result="win")
    report = await discord.press(question, white, "Event game")
    await report.followed_up.wait()
    report.body = report.later[0]
    await redrawn(discord)
    times["Confirm"].append(expect("beat", await discord.press(report, black, "Confirm")).answered_after)
    await redrawn(discord)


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
            games = zip(await _play_half(discord, server), await _play_half(old, server), strict=True)
            for number, (game, old_game) in enumerate(games):
                enter = _by_the_players if number % 2 else _by_an_organiser
                await enter(discord, server, *game, today)
                await enter(old, server, *old_game, before)
            for name in today:
                now, then = median(today[name]), median(before[name])
                measured = f"{now * 1000:.1f} ms, {then / now:.1f} × as quick as version {release.VERSION}"
                row(f"A league of {ENTRANTS} in boxes of {size}: {name}", measured, "at least 4 ×", then >= 4 * now)
