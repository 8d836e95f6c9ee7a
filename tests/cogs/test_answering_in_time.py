"""Discord takes an answer for fifteen minutes, so what could not finish by then is refused, with nothing saved."""

import asyncio

import pytest

from bot.config import Settings
from bot.errors import Busy
from bot.services.core import changes, dispatch
from bot.services.core.context import Caller
from bot.services.imports.importing import ImportFile
from bot.services.organising.roster import AddPlayer
from bot.ui import responding

LARGE_FILE = b"winner,loser,note\n" + b"A,B,%s\n" % (b"x" * 90_000) * 20


@pytest.mark.parametrize(("waits_for", "seconds_needed"), [("a worker", 600), ("its server", 120)])
async def test_a_wait_ends_while_the_refusal_can_still_be_sent(database, waits_for, seconds_needed):
    shared = dispatch.Dispatcher(database, Settings(workers=1))
    answer_by = asyncio.get_running_loop().time() + seconds_needed + 0.5
    runner = dispatch.BotRunner(shared, Caller(1, 10**12, manages_server=True), answer_by)
    is_large = waits_for == "a worker"
    async with shared.worker_places[dispatch.LARGE] if is_large else runner.file.writing:
        with pytest.raises(Busy, match="nothing was saved"):
            await changes.submit(
                runner, ImportFile(data=LARGE_FILE) if is_large else AddPlayer(who="Ivo"), approved=True
            )
    assert await database.change_marks() == {}


async def test_a_large_job_does_not_begin_too_late_even_if_a_worker_is_free(club, monkeypatch):
    (await club.upload(LARGE_FILE)).shows("Preview")
    monkeypatch.setattr(responding, "ANSWER_SECONDS", 599)
    (await club("Apply")).refuses("too busy to finish that in time")
    (await club("Ann: /report @Bob win")).shows("#1 waits")
