"""Runs the named parts, or all: python -m benchmarks [PART...]"""

import asyncio
import gc
import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.commands import commands
from benchmarks.corrections import corrections
from benchmarks.evenings import evenings
from benchmarks.events import events
from benchmarks.front_door import front_door
from benchmarks.games import games
from benchmarks.growth import growth
from benchmarks.languages import languages
from benchmarks.neighbours import neighbours
from benchmarks.online import online
from benchmarks.results import results
from benchmarks.season import season
from benchmarks.servers import servers
from benchmarks.slow_work import slow_work
from benchmarks.sweep.run import sweep

PARTS = {
    part.__name__: part
    for part in (
        commands,
        sweep,
        languages,
        front_door,
        corrections,
        servers,
        neighbours,
        growth,
        events,
        results,
        season,
        evenings,
        games,
        online,
        slow_work,
    )
}

print(f"Python {sys.version.split()[0]}, {os.cpu_count()} cores\n\n| What | Measured | Target |\n|---|---|---|")
gc.disable()  # The stand-in's own pauses would be charged to the bot.
for name in sys.argv[1:] or PARTS:
    with TemporaryDirectory() as scratch:
        asyncio.run(PARTS[name](Path(scratch)))
    gc.collect()
