"""The real `club-ladder run` process, against the loopback stand-in."""

import asyncio
import os
import re
import signal
import sqlite3
import sys
from contextlib import closing, contextmanager

import pytest

from bot.storage import files, restoring
from bot.storage.database import Database
from tests import club
from tests.standin import ORGANISER, Member, until

ROWS = 15_000
HISTORY = ("date,winner,loser\n" + "\n".join(f"{1_500_000_000 + n},G{n % 50},H{n % 37}" for n in range(ROWS))).encode()


def file_of(path, server=1):
    return files.server_path(path, server)


def sql(path, statement, server=1):
    return club.sql(file_of(path, server), statement)


def statuses(path, server=1):
    return dict(sql(path, "SELECT status, count(*) FROM matches GROUP BY status", server))


@contextmanager
def locked(path, server=1):
    """As by another program that is writing to the server's file."""
    with closing(sqlite3.connect(file_of(path, server), isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        yield


async def verify(cli):
    assert "equals a full rebuild" in await asyncio.to_thread(cli, "verify")


async def report(discord, winner=10, loser=11, server=1):
    return await discord.ask(server, winner, "report", opponent=Member(loser), result="win")


async def test_twenty_clicks_at_once_count_once(discord, path, cli):
    await discord.launch(path)
    waiting = await report(discord)
    clicks = await asyncio.gather(*[await discord.click(waiting, 11, "Confirm") for _ in range(20)])
    assert all("1500 → 1516" in click.text for click in clicks)
    assert sql(path, "SELECT rating, games FROM standings ORDER BY rating") == [(1484, 1), (1516, 1)]
    await verify(cli)


async def test_a_dropped_gateway_resumes_and_gets_what_it_missed(discord, path):
    await discord.launch(path)
    waiting = await report(discord)
    await discord.socket.close(code=4000)
    assert "1500 → 1516" in (await discord.press(waiting, 11, "Confirm")).text
    assert (discord.resumes, len(discord.identities), statuses(path)) == (1, 1, {"counted": 1})


@pytest.mark.parametrize("status", [429, 500])
async def test_a_reply_that_is_retried_doubles_nothing(discord, path, status):
    await discord.launch(path)
    discord.faults.append(status)
    waiting = await report(discord)
    discord.faults.append(status)
    await discord.press(waiting, 11, "Confirm")
    assert statuses(path) == {"counted": 1}


async def test_a_reply_lost_after_the_commit_neither_loses_nor_doubles_the_match(discord, path):
    async def lost(sending):
        """The acknowledgement of a slow command may be lost too, and says nothing of whether it has been saved."""
        discord.loses_next = True
        exchange = await sending
        await until(lambda: any(body.get("embeds") for body in exchange.lost))

    await discord.launch(path)
    await lost(discord.command(1, 10, "report", opponent=Member(11), result="win"))
    again = await report(discord)
    assert "same game" in again.text
    await discord.press(again, 10, "Same game")
    pending = await discord.ask(1, 11, "pending")
    await lost(discord.click(pending, 11, "Confirm #1"))
    assert statuses(path) == {"counted": 1}
    await discord.press(pending, 11, "Confirm #1")
    assert sql(path, "SELECT max(games) FROM standings") == [(1,)]


async def test_a_locked_database_gives_a_clear_reply_and_recovers(discord, path):
    await discord.launch(path, DATABASE_WAIT_SECONDS="2.5")
    await discord.ask(1, ORGANISER, "player add", name="Ivo")
    with locked(path):
        refused = await report(discord)
        assert "locked by another program, so nothing was saved" in refused.text
        assert "Nobody has played" in (await discord.ask(1, 10, "leaderboard")).text
    assert "#1 waits" in (await report(discord)).text


async def test_long_work_shows_its_progress(discord, path):
    await discord.launch(path)
    await discord.ask(1, ORGANISER, "player add", name="Ivo")
    with locked(path):
        importing = await discord.command(1, ORGANISER, "import", file=b"winner,loser\nA,B")
        await until(lambda: importing.progress)
    assert "Preview" in (await importing).text
    assert re.fullmatch("⏳ [A-Z].+…", importing.progress[0])


@pytest.mark.skipif(sys.platform != "linux", reason="fills the disk with a Linux file size limit")
async def test_a_full_disk_gives_a_clear_reply_and_recovers(discord, path, cli):
    import resource

    process = await discord.launch(path)
    waiting = await report(discord)
    resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (1, resource.RLIM_INFINITY))
    assert "disk is full" in (await discord.press(waiting, 11, "Confirm")).text
    assert statuses(path) == {"waiting": 1}
    resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
    assert "1500 → 1516" in (await discord.press(waiting, 11, "Confirm")).text
    await verify(cli)


@pytest.mark.parametrize(
    ("name", "values"), [("profile", {"player": "P10"}), ("import", {"file": HISTORY})], ids=["charts", "imports"]
)
async def test_one_members_burst_does_not_queue_ahead_of_others(discord, path, name, values):
    process = await discord.launch(path)
    await discord.press(await report(discord), 11, "Confirm")
    process.send_signal(signal.SIGSTOP)  # So that they arrive together, however slowly they are sent.
    burst = [await discord.command(1, ORGANISER, name, **values) for _ in range(30)]
    process.send_signal(signal.SIGCONT)
    others = await asyncio.gather(discord.ask(1, 11, "profile"), report(discord, server=2))
    assert ["Profile" in others[0].text, "waits" in others[1].text] == [True, True]
    assert sum("still working" not in exchange.text for exchange in await asyncio.gather(*burst)) <= 2


async def test_a_second_bot_and_a_restore_are_refused_but_backup_and_import_work(discord, path, cli, tmp_path):
    await discord.launch(path)
    await discord.press(await report(discord), 11, "Confirm")
    second = await discord.spawn(path)
    assert (await second.wait(), (await second.log).decode()) == (
        1,
        f"A bot is already running on {path}. Stop it first.\n",
    )
    cli("backup", "copy.db")
    restoring.restore_all(tmp_path / "other.db", tmp_path / "copy.db")
    assert statuses(tmp_path / "other.db") == {"counted": 1}
    with pytest.raises(SystemExit, match="already running"):
        cli("restore", "copy.db")
    (tmp_path / "old.csv").write_bytes(HISTORY)
    importing = asyncio.create_task(asyncio.to_thread(cli, "import", "old.csv", "--server", 1, "--yes"))
    played = 1
    while not importing.done():
        await discord.press(await report(discord, winner=100 + played), 11, "Confirm")
        played += 1
    assert "Saved." in importing.result()
    assert statuses(path) == {"counted": ROWS + played}
    await verify(cli)


async def test_sigterm_closes_the_database_and_exits_0(discord, path):
    process = await discord.launch(path, SHARD_COUNT="2", SHARD_IDS="0")
    await report(discord)
    process.send_signal(signal.SIGTERM)
    assert await process.wait() == 0
    log = (await process.log).decode()
    assert str(path) in log.splitlines()[0]
    assert "Invite link" in log
    assert not any(word in log for word in ("WARNING", "ERROR", "Traceback"))
    assert not list(path.parent.rglob("*-wal"))
    assert (discord.identities[0]["intents"], discord.identities[0]["shard"]) == (1, [0, 2])


@pytest.mark.parametrize(("token", "cause"), [("", "no bot token"), ("wrong", "rejected the bot token")])
async def test_a_missing_or_rejected_token_says_what_to_do(discord, path, token, cause):
    process = await discord.spawn(path, DISCORD_TOKEN=token)
    assert await process.wait() == 1
    (line,) = [line for line in (await process.log).decode().splitlines() if " INFO " not in line]
    assert cause in line
    assert "DISCORD_TOKEN" in line


@pytest.mark.parametrize("size", [0, 6000])
async def test_the_bot_does_not_start_on_a_damaged_catalogue(discord, path, size):
    async with Database(path):
        pass
    os.truncate(path, size)
    process = await discord.spawn(path)
    assert await process.wait() == 1
    assert "ladder.db is damaged" in (await process.log).decode().splitlines()[-1]


async def test_a_server_without_the_bots_user_is_invited_and_never_purged(discord, path, cli):
    process = await discord.launch(path)
    waiting = await report(discord, server=3)
    await until(lambda: waiting.later)
    assert "oauth2/authorize?client_id=1" in str(waiting.later[0])
    process.kill()
    await process.wait()
    club.sql(path, "DELETE FROM meta WHERE key = 'connected_at'")
    await discord.launch(path)
    await until(lambda: club.sql(path, "SELECT * FROM meta WHERE key = 'connected_at'"))
    assert sql(path, "SELECT id, left_at FROM servers", 3) == [(3, None)]
