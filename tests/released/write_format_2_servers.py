"""Writes format_2_servers.sqlite, in which two made-up clubs take turns to do all that write_format_2.py's does.

It runs only against release 0.2.0: from a checkout of 5b06153, `PYTHONPATH=. python PATH/TO/THIS/FILE`.
"""

import asyncio
import sqlite3
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from write_format_2 import HERE, HISTORY, LEFT_WAITING, LINES

from bot.demo.club import simulated
from tests.club import Club


async def main(folder):
    async with simulated(folder / "ladder.db") as env:
        first = await Club.found(env)
        clubs = first, await Club.found(env, first.users)
        for club in clubs:
            await club.load(HISTORY, words="B+R=second")
        for line in [*LINES.splitlines(), *LEFT_WAITING]:
            for club in clubs:
                await club(line)
            await env.advance_time(60)
        await first("/player add Zebulon")
        (HERE / "format_2_servers.sqlite").unlink(missing_ok=True)
        with closing(sqlite3.connect(first.path)) as db:
            db.execute("VACUUM INTO ?", (str(HERE / "format_2_servers.sqlite"),))


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        asyncio.run(main(Path(scratch)))
