"""One game's table among 500, and a profile with its best games, against the whole ladder's."""

import asyncio
import time
from collections import defaultdict
from pathlib import Path
from statistics import median

from benchmarks.ladders import FIRST_MEMBER, SPAN, stock
from benchmarks.measuring import PLAYERS, UNLIMITED, dice, expect, play, ratio_row, row
from bot.ladder.facts import FOUNDING, Lineup, Moment
from bot.services.core import titles
from bot.services.core.context import Caller, Context
from bot.services.core.rerating import rerate
from bot.services.core.runner import Runner
from bot.storage import match_entry, players
from bot.storage.database import Database
from bot.storage.match_entry import NewMatch, Origin
from tests.standin import StandIn

MATCHES, GAMES, REPEATS = 100_000, 500, 200
DUELS, TABLES, ONE_GAME, NO_GAMES = 1, 2, 3, 4  # Servers.
KEEN = 20  # The first member plays in one match of this many.


def _fill(ctx: Context, seats: int, games: int) -> None:
    ids = [player.id for player in players.of_server(ctx.db, ctx.server.id)]
    named = list(titles.ensure_all(ctx, (f"Game {n}" for n in range(games))).values())
    entry, number = ctx.take_numbers(MATCHES, MATCHES)
    new = []
    for n in range(MATCHES):
        playing = dice.sample(ids[1:], seats)
        if dice.randrange(KEEN) == 0:
            playing[dice.randrange(seats)] = ids[0]
        lineup = Lineup.of([[player] for player in playing], range(1, seats + 1))
        moment = Moment(ctx.now - SPAN + n * SPAN // MATCHES)
        new.append(NewMatch(number + n, entry + n, moment, lineup, None, title_id=named[n % games] if games else None))
    match_entry.add(ctx.db, ctx.server.id, ctx.ladder().id, new, Origin("counted", ctx.now))
    rerate(ctx, ctx.ladder(), FOUNDING)


async def _tables(discord: StandIn, server: int, what: str) -> None:
    whole, own = [], []
    for n in range(REPEATS):  # In turns, so that a noisy moment falls on both alike.
        whole += [(await discord.ask(server, 5, "leaderboard")).answered_after for _ in range(3)]
        own.append(expect(f"Game {n}", await discord.ask(server, 5, "leaderboard", game=f"Game {n}")).answered_after)
    ratio_row(f"The table of one game in {GAMES}, {what}", median(own), median(whole), 10, "`/leaderboard`")


async def _median(discord: StandIn, server: int, answer: str, command: str, **values: str) -> str:
    taken = [
        expect(answer, await discord.ask(server, FIRST_MEMBER, command, **values)).answered_after for _ in range(9)
    ]
    return f"{median(taken) * 1000:.0f} ms"


async def games(folder: Path) -> None:
    async with Database(folder / "ladder.db") as database:
        for server, seats, count in ((DUELS, 2, GAMES), (TABLES, 4, GAMES), (ONE_GAME, 2, 1), (NO_GAMES, 2, 0)):
            await stock(database, server, 0, PLAYERS)
            await Runner(database, Caller(server, int(time.time() * 1000))).write(_fill, seats, count)
    async with StandIn([DUELS, TABLES, ONE_GAME, NO_GAMES]) as discord:
        await discord.launch(folder / "ladder.db", **UNLIMITED)
        await asyncio.sleep(5)
        await _tables(discord, DUELS, "two players a match")
        await _tables(discord, TABLES, "four players a match")
        row(
            "The table of a game that has all the matches",
            await _median(discord, ONE_GAME, "Game 0", "leaderboard", game="Game 0"),
        )
        profile = f"`/profile` of a player with {MATCHES // KEEN:,} matches"
        row(f"{profile}, in a club with no games", await _median(discord, NO_GAMES, "Peak", "profile"))
        row(f"The same with the best of {GAMES} games", await _median(discord, DUELS, "Best games", "profile"))
        row("The same where one game has all the matches", await _median(discord, ONE_GAME, "Best games", "profile"))
        confirmed = defaultdict(list)
        for server in (DUELS, NO_GAMES) * 10:
            confirmed[server] += [result.answered_after for result in (await play(discord, server, PLAYERS, 15))[15:]]
        own, plain = median(confirmed[DUELS]), median(confirmed[NO_GAMES])
        ratio_row(f"Confirm in a club with {GAMES} games", own, plain, 1.1, "that in a club with none")
