"""The last release, taken from git history, to measure beside today's code."""

import io
import subprocess
import sys
import tarfile
from pathlib import Path

COMMIT, VERSION = "5b06153", "0.2.0"
_STOCK = """
import asyncio, pathlib
from benchmarks.ladders import stock
from bot.storage.database import Database

async def main():
    async with Database(pathlib.Path({path!r})) as database:
        for server, count in {matches!r}.items():
            await stock(database, server, count, {players})

asyncio.run(main())
"""


def unpacked(folder: Path) -> Path:
    """Returns the folder to give a process as its PYTHONPATH."""
    archive = subprocess.run(["git", "archive", COMMIT], cwd=Path(__file__).parents[1], capture_output=True, check=True)
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(folder / "release", filter="data")
    return folder / "release"


def stock(source: Path, path: Path, matches: dict[int, int], players: int) -> None:
    """Has the release's own code write a database, with so many matches for each server."""
    script = _STOCK.format(path=str(path), matches=matches, players=players)
    subprocess.run([sys.executable, "-"], input=script.encode(), cwd=source, check=True)
