"""A queue, a report with a picture, and Lichess through its loopback stand-in, in a small and a large club."""

import asyncio
import time
from collections import defaultdict
from itertools import islice
from pathlib import Path
from statistics import median

from benchmarks.ladders import FIRST_MEMBER, stock
from benchmarks.measuring import UNLIMITED, dice, expect, redrawn, row
from bot.demo.lichess import made_up_game
from bot.storage.database import Database
from tests.standin import ORGANISER, Exchange, Member, StandIn, until

CLUBS = {1: (1000, 30), 2: (100_000, 2000)}  # By server: matches and players.
LINKED = 24
Times = defaultdict[str, list[float]]


async def _posted(discord: StandIn, server: int, title: str, since: int) -> Exchange:
    def found() -> list[dict]:
        return [post for post in discord.posts[since:] if post["embeds"][0].get("title", "").startswith(title)]

    await until(found)
    return discord.posted(found()[0], server)


async def _queue(discord: StandIn, server: int, size: int, times: Times) -> None:
    since = len(discord.posts)
    await discord.ask(server, ORGANISER, "queue open", size=size)
    card = await _posted(discord, server, "Queue", since)
    members = range(FIRST_MEMBER, FIRST_MEMBER + CLUBS[server][1])
    unpaired = iter(dice.sample(members, 10))  # A Join just after being paired would count as a second tap.
    for _ in range(5):
        since, playing = len(discord.posts), list(islice(unpaired, 2)) if size == 2 else dice.sample(members, size)
        joins = []
        for member in playing:
            await redrawn(discord)
            joins.append((await discord.press(card, member, "Join")).answered_after)
        if size == 2:
            times["The **Join** that pairs two"].append(joins[-1])
            continue
        times[f"**Join**, in a queue of {size}"] += joins
        check = await _posted(discord, server, "Are you ready", since)
        presses = [(await discord.press(check, member, "Ready")).answered_after for member in playing]
        await _posted(discord, server, "The fairest", since)
        times[f"The last **Ready** of {size}, which makes the teams"].append(presses[-1])
    await discord.ask(server, ORGANISER, "queue close")


async def _reports(discord: StandIn, server: int, times: Times) -> None:
    members = iter(range(FIRST_MEMBER, FIRST_MEMBER + 30))
    for what, proof in (
        ("`/report`", {}),
        ("The same with a picture of 400 KB", {"proof": b"GIF89a" + bytes(400_000)}),
    ):
        for _ in range(7):
            await redrawn(discord)
            said = await discord.ask(
                server, next(members), "report", opponent=Member(dice.randrange(10**6, 10**7)), result="win", **proof
            )
            times[what].append(expect("waits for confirmation", said).answered_after)


async def _lichess(discord: StandIn, server: int, times: Times) -> None:
    """Its players are newcomers, whose games cannot be taken for any of the club's made-up ones."""
    members = range(10**5, 10**5 + LINKED)
    for member in members:
        asked = await discord.ask(server, member, "lichess link", username=f"user{member}")
        discord.lichess.set_bio(f"user{member}", asked.text)
        expect("is linked", await discord.press(asked, member, "Check"))
    for white, black in zip(members[::2], members[1::2], strict=True):
        now = int(time.time() * 1000) + 1
        game = made_up_game(f"{server}g{white}", f"user{white}", f"user{black}", now, "white", lastMoveAt=now)
        await redrawn(discord)
        said = await discord.ask(server, white, "lichess report", game=discord.lichess.add(game)["id"])
        times["`/lichess report` of a link, which counts it"].append(expect("The ladder now", said).answered_after)
    for count in (200, 2000):
        began, names = int(time.time() * 1000) - 7_200_000, [f"user{member}" for member in members]
        games = [
            made_up_game(f"{count:04}{n:04}", *dice.sample(names, 2), began + n * 1000, "black") for n in range(count)
        ]
        discord.lichess.tournaments["tournament", f"made{count:04}"] = games
        said = await discord.ask(server, ORGANISER, "lichess import", tournament=f"made{count:04}")
        times[f"`/lichess import`: the preview of {count:,} games"].append(expect("Preview", said).answered_after)


async def online(folder: Path) -> None:
    async with Database(folder / "ladder.db") as database:
        for server, (matches, players) in CLUBS.items():
            await stock(database, server, matches, players)
    times: dict[int, Times] = {server: defaultdict(list) for server in CLUBS}
    async with StandIn(list(CLUBS)) as discord:
        await discord.launch(folder / "ladder.db", **UNLIMITED)
        await asyncio.sleep(5)
        for server, own in times.items():
            for size in (2, 10, 20):
                await _queue(discord, server, size, own)
            await _reports(discord, server, own)
            await _lichess(discord, server, own)
    for what in times[1]:
        row(what, "; ".join(f"{median(own[what]) * 1000:.1f} ms" for own in times.values()) + " (small club; large)")
