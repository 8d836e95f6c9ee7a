"""The board's buttons, in a small club and in a large one."""

import asyncio
from collections import defaultdict
from pathlib import Path
from statistics import median

from benchmarks.ladders import FIRST_MEMBER, stock
from benchmarks.measuring import UNLIMITED, dice, expect, row
from bot.storage.database import Database
from tests.standin import ORGANISER, Exchange, Member, StandIn, until

CLUBS = {1: (1000, 30), 2: (100_000, 2000)}  # By server: its matches and its players.
MOST_IN_A_NIGHT = 200
REPEATS = 15
Times = defaultdict[str, list[float]]


async def _report(discord: StandIn, board: Exchange, member: int, times: Times, **answers: object) -> float:
    form = await discord.click(board, member, "Report")
    await until(lambda: form.requests)
    times["**Report** opens its form"].append(form.acknowledged_after)
    answer = await (await discord.submit(board, member, form, result="win", **answers))
    if "same game?" not in answer.text:
        expect("waits", answer)
    return float(answer.answered_after)


async def _play(discord: StandIn, server: int, players: int, times: Times) -> None:
    board = await discord.ask(server, ORGANISER, "help")  # It has the board's buttons.
    for number in range(REPEATS):
        member, opponent, third = (FIRST_MEMBER + n for n in dice.sample(range(players), 3))
        times["The form, against a member"].append(
            await _report(discord, board, member, times, opponents=Member(opponent))
        )
        typed = await discord.ask(server, third, "report", opponent=Member(opponent), result="win")
        times["`/report`, to compare"].append(typed.answered_after)
        guest = f"Visitor {number}"
        times["The form, against a first-time guest"].append(await _report(discord, board, member, times, guests=guest))
        times["**Organise**"].append(
            expect("Organise", await discord.press(board, ORGANISER, "Organise")).answered_after
        )


async def _tap_results(discord: StandIn, server: int, entrants: int, times: Times) -> None:
    card = await discord.ask(server, ORGANISER, "event create", name="Night", format="night")
    everyone = ", ".join(f"P{n}" for n in range(FIRST_MEMBER, FIRST_MEMBER + entrants))
    await discord.ask(server, ORGANISER, "event add", players=everyone)
    expect("Done", await discord.press(await discord.press(card, ORGANISER, "Start"), ORGANISER, "Apply"))
    organise = await discord.press(await discord.ask(server, ORGANISER, "help"), ORGANISER, "Organise")
    controls = await discord.press(organise, ORGANISER, "Run Night")
    for _ in range(REPEATS):
        page = await discord.press(controls, ORGANISER, "Enter results")
        times["**Enter results** opens"].append(page.answered_after)
        games = (buttons["components"] for buttons in page.body["components"])
        label = next(game[0]["label"] for game in games if all(button["style"] == 2 for button in game))
        answer = await discord.press(page, ORGANISER, label)
        if "same game?" in answer.text:  # It looks like one of the ladder's own made-up matches.
            answer = await discord.press(answer, ORGANISER, "Another game")
        times["A tap on it"].append(expect("#", answer).answered_after)
        await asyncio.sleep(0.05)


async def front_door(folder: Path) -> None:
    async with Database(folder / "ladder.db") as database:
        for server, (matches, players) in CLUBS.items():
            await stock(database, server, matches, players)
    measured = {server: Times(list) for server in CLUBS}
    async with StandIn() as discord:
        await discord.launch(folder / "ladder.db", **UNLIMITED)
        for server, (_, players) in CLUBS.items():
            await _play(discord, server, players, measured[server])
            await _tap_results(discord, server, min(players, MOST_IN_A_NIGHT), measured[server])
    for name in measured[1]:
        row(name, "; ".join(f"{median(measured[s][name]) * 1000:.1f} ms among {CLUBS[s][1]:,}" for s in CLUBS))
