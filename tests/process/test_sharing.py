"""One server's heaviest requests against the real process, with its memory capped."""

import asyncio
import os
import signal
import sys

import pytest

from benchmarks.ladders import made_up_fields
from tests.process.test_faults import HISTORY, report, statuses
from tests.standin import ORGANISER, OTHER_ORGANISER, until, workers_of

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's limits and process list")


def cap_memory(pid, megabytes):
    import resource

    resource.prlimit(pid, resource.RLIMIT_DATA, (megabytes << 20,) * 2)


async def test_large_fields_are_refused_past_the_limit_and_read_below_it(discord, path):
    cap_memory((await discord.launch(path)).pid, 1500)
    assert "seats" in (await discord.ask(1, ORGANISER, "import", file=made_up_fields(6000))).text
    assert "300 matches" in (await discord.ask(1, ORGANISER, "import", file=made_up_fields(300))).text
    assert "waits" in (await report(discord, server=2)).text


async def test_a_stuck_worker_delays_no_other_server_and_its_death_is_survived(discord, path):
    process = await discord.launch(path)
    await discord.press(await report(discord, server=2), 11, "Confirm")
    await discord.ask(1, ORGANISER, "export", what="matches")
    (worker,) = workers_of(process.pid)
    os.kill(worker, signal.SIGSTOP)
    stuck = await discord.command(1, ORGANISER, "export", what="matches")
    try:
        await until(lambda: stuck.progress)
        assert "Profile" in (await discord.ask(2, 11, "profile")).text
        preview = await discord.ask(2, OTHER_ORGANISER, "import", file=b"winner,loser\nA,B")
        await discord.press(preview, OTHER_ORGANISER, "Apply")
        assert (statuses(path, 2), stuck.body) == ({"counted": 2}, None)
    finally:
        os.kill(worker, signal.SIGKILL)  # As the kernel does when memory runs out.
    assert "lack of memory" in (await stuck).text
    assert "ready" in (await discord.ask(1, ORGANISER, "export", what="matches")).text


async def test_a_worker_that_reaches_its_memory_is_replaced(discord, path):
    process = await discord.launch(path)
    await discord.ask(1, ORGANISER, "export", what="matches")
    (worker,) = workers_of(process.pid)
    cap_memory(worker, 1)
    assert "lack of memory" in (await discord.ask(1, ORGANISER, "import", file=HISTORY)).text
    assert "Preview" in (await discord.ask(1, ORGANISER, "import", file=HISTORY)).text


async def test_a_bot_that_is_out_of_memory_exits_or_goes_on_answering(discord, path):
    async def keep_asking():
        """Whether a download's failure is the bot's end depends on which allocation is refused."""
        for _ in range(5):
            assert "Preview" not in (await discord.ask(1, ORGANISER, "import", file=HISTORY * 100)).text

    process = await discord.launch(path)
    await report(discord)
    cap_memory(process.pid, 1)
    exiting, asking = asyncio.create_task(process.wait()), asyncio.create_task(keep_asking())
    await asyncio.wait([exiting, asking], return_when=asyncio.FIRST_COMPLETED)
    if exiting.done():
        assert exiting.result() != 0
        asking.cancel()
    else:
        await asking
    assert statuses(path) == {"waiting": 1}
