"""One server's heaviest requests against the real process, with its memory capped."""

import asyncio
import os
import signal
import sys
from contextlib import asynccontextmanager

import pytest

from benchmarks.ladders import made_up_fields
from tests.process.test_faults import HISTORY, locked, report, statuses
from tests.process.test_upkeep import round_preview
from tests.standin import ORGANISER, OTHER_ORGANISER, Member, organiser_of, until, workers_of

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


LARGE_FILE = b"winner,loser,note\n" + b"".join(
    b"A%d,B,%s\n" % (n, b"x" * 90_000) for n in range(20)
)  # Its size makes it a large job, though it is read quickly.


@asynccontextmanager
async def large_job_stuck(discord, process, server=1):
    """The server's large import holds its worker and its turn to write, until the block ends."""
    await discord.ask(server, organiser_of(server), "import", file=LARGE_FILE)
    worker = workers_of(process.pid)[-1]
    os.kill(worker, signal.SIGSTOP)
    try:
        stuck = await discord.command(server, organiser_of(server), "import", file=LARGE_FILE)
        await until(lambda: "⏳ Working…" in stuck.progress)
        yield
    finally:
        os.kill(worker, signal.SIGCONT)
    assert "Preview" in (await stuck).text


async def test_a_write_that_is_stuck_on_one_server_delays_nothing_on_another(discord, path):
    await discord.launch(path)
    await report(discord)
    with locked(path):
        stuck = await discord.command(1, 12, "report", opponent=Member(13), result="win")
        await discord.press(await report(discord, server=2), 11, "Confirm")
        assert "Erased" in (await discord.press(await discord.ask(2, 10, "privacy forget"), 10, "Apply")).text
        await until(lambda: stuck.progress)
    assert ("#2 waits" in (await stuck).text, "busy with a long change" in stuck.progress[0]) == (True, True)


async def test_members_of_a_busy_server_are_told_and_outwait_its_long_change(discord, path):
    process = await discord.launch(path, DATABASE_WAIT_SECONDS="0.5")
    waiting = await report(discord)
    async with large_job_stuck(discord, process):
        sent = [
            await discord.click(waiting, 11, "Confirm"),
            await discord.command(1, 12, "report", opponent=Member(13), result="win"),
        ]
        await until(lambda: all(exchange.progress for exchange in sent))
        assert all("busy with a long change" in exchange.progress[0] for exchange in sent)
        assert sent[0].requests[-1][1]["flags"] == 64  # Only whoever pressed the public button sees the note.
        assert "Nobody has played" in (await discord.ask(1, 10, "leaderboard")).text
    assert ("1500 → 1516" in (await sent[0]).text, "#2 waits" in (await sent[1]).text) == (True, True)
    assert statuses(path) == {"counted": 1, "waiting": 1}


async def test_small_jobs_do_not_wait_behind_large_ones(discord, path):
    process = await discord.launch(path, WORKERS="1")
    async with large_job_stuck(discord, process):
        large = await discord.command(2, OTHER_ORGANISER, "import", file=LARGE_FILE)
        await until(lambda: large.progress)
        assert "1 game" in (await round_preview(discord, server=2)).text
        assert "Preview" in (await discord.ask(2, ORGANISER, "import", file=b"winner,loser\nA,B")).text
        assert (large.progress, large.body) == (["⏳ Waiting for my turn…"], None)
    assert "Preview" in (await large).text


async def small_import_queued(discord, process):
    """Server 1's waits behind server 2's export, whose worker is stopped. Returns that worker, and the import."""
    await discord.ask(2, organiser_of(2), "export", what="matches")
    (worker,) = workers_of(process.pid)
    os.kill(worker, signal.SIGSTOP)
    exporting = await discord.command(2, organiser_of(2), "export", what="matches")
    await until(lambda: exporting.progress)
    importing = await discord.command(1, OTHER_ORGANISER, "import", file=b"winner,loser\nA,B")
    await until(lambda: importing.progress)
    return worker, importing


async def test_reports_go_on_while_their_servers_small_change_waits_for_a_worker(discord, path):
    worker, importing = await small_import_queued(discord, await discord.launch(path, WORKERS="1"))
    try:
        assert "#1 waits" in (await report(discord)).text
    finally:
        os.kill(worker, signal.SIGCONT)
    assert "Preview" in (await importing).text


async def test_a_small_change_keeps_no_worker_idle_behind_its_servers_large_one(discord, path):
    process = await discord.launch(path, WORKERS="1")
    small, importing = await small_import_queued(discord, process)
    async with large_job_stuck(discord, process):
        os.kill(small, signal.SIGCONT)
        assert "ready" in (await discord.ask(2, ORGANISER, "export", what="matches")).text
        assert importing.body is None
    assert "Preview" in (await importing).text


async def test_sigterm_ends_a_long_change_and_saves_the_report_behind_it(discord, path):
    process = await discord.launch(path)
    await discord.ask(1, ORGANISER, "import", file=LARGE_FILE)
    os.kill(*workers_of(process.pid), signal.SIGSTOP)
    stuck = await discord.command(1, ORGANISER, "import", file=LARGE_FILE)
    await until(lambda: "⏳ Working…" in stuck.progress)
    waiting = await discord.command(1, 10, "report", opponent=Member(11), result="win")
    await until(lambda: waiting.progress)
    process.terminate()
    assert (await process.wait(), statuses(path)) == (0, {"waiting": 1})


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


async def test_long_pdfs_one_after_another_do_not_use_up_a_workers_memory(discord, path):
    await discord.launch(path, WORKER_MB="400")
    games = "\n".join(["winner,loser", *(f"Winner {n},Loser {n}" for n in range(500))]).encode()
    await discord.press(await discord.ask(1, ORGANISER, "import", file=games), ORGANISER, "Apply")
    for n in range(5):
        await discord.ask(1, ORGANISER, "ladder settings", name=f"Ladder {n}")
        assert "ready" in (await discord.ask(1, ORGANISER, "export", what="standings", format="pdf")).text
