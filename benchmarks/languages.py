"""Everyday commands in each language, against the same in English."""

import asyncio
from collections import defaultdict
from pathlib import Path
from statistics import median

from benchmarks.ladders import stock
from benchmarks.measuring import PLAYERS, elo, play, ratio_row
from bot.language import ENGLISH, LANGUAGES, Language, speaking
from bot.services.core import changes
from bot.services.core.context import Caller
from bot.services.core.runner import Runner
from bot.services.organising.server_settings import ChangeServer
from bot.storage.database import Database
from bot.upkeep import clock
from tests.standin import StandIn

SERVERS = dict(enumerate(LANGUAGES.values(), 1))


async def languages(folder: Path) -> None:
    async with Database(folder / "ladder.db") as database:
        for server, language in SERVERS.items():
            await stock(database, server, 1000, PLAYERS)
            runner = Runner(database, Caller(server, clock.now(), manages_server=True))
            await changes.submit(runner, ChangeServer(language=language.code))
    times: defaultdict[tuple[str, Language], list[float]] = defaultdict(list)
    async with StandIn(list(SERVERS)) as discord:
        await discord.launch(folder / "ladder.db")
        await asyncio.sleep(3)
        for _ in range(40):  # In turns, so that a noisy moment falls on all alike.
            for server, language in SERVERS.items():
                times["`/elo`", language] += [(await elo(discord, server)).answered_after for _ in range(25)]
                with speaking(language):
                    played = await play(discord, server, PLAYERS, 15)
                times["Confirm", language] += [result.answered_after for result in played[15:]]
    for name in ("`/elo`", "Confirm"):
        medians = {language: median(times[name, language]) for language in LANGUAGES.values()}
        english = medians.pop(ENGLISH)
        slowest = max(medians, key=medians.__getitem__)
        ratio_row(f"{name} in the slowest language, `{slowest.code}`", medians[slowest], english, 1.1, "English")
