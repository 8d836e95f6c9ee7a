import asyncio
import sqlite3
import threading
from contextlib import closing

import pytest

from bot.errors import Refusal, Unavailable
from bot.storage import meta, schema
from bot.storage.connections import Overrun, WritingTurn, explained_troubles
from bot.storage.database import Database


def pragma(name):
    return lambda db: db.execute(f"PRAGMA {name}").fetchone()[0]


def recall(db):
    return meta.recall(db, "n")


async def test_commits_are_durable_and_keys_are_enforced(database):
    wanted = {"journal_mode": "wal", "synchronous": 2, "fullfsync": 1, "foreign_keys": 1}
    assert {name: await database.write(pragma(name)) for name in wanted} == wanted


async def test_concurrent_writes_take_turns(database):
    def increment(db):
        meta.remember(db, "n", str(int(recall(db) or 0) + 1))

    await asyncio.gather(*(database.write(increment) for _ in range(100)))
    assert await database.read(recall) == "100"


async def test_a_failed_write_saves_nothing(database):
    def half(db):
        meta.remember(db, "n", "half")
        raise ZeroDivisionError

    with pytest.raises(ZeroDivisionError):
        await database.write(half)
    assert await database.write(recall) is None


async def test_a_read_does_not_wait_for_a_write_and_a_cancelled_write_ends_whole(database):
    started, release = threading.Event(), threading.Event()

    def slow(db):
        meta.remember(db, "n", "first half")
        started.set()
        release.wait(180)
        meta.remember(db, "n", "whole")

    writing = asyncio.create_task(database.write(slow))
    await asyncio.to_thread(started.wait)
    assert await database.read(recall) is None
    writing.cancel()
    release.set()
    assert await database.write(recall) == "whole"


async def test_a_full_disk_is_explained(database):
    await database.write(pragma("max_page_count = 1"))
    with pytest.raises(Unavailable, match="disk is full"):
        await database.write(lambda db: meta.remember(db, "n", "x" * 100_000))


@pytest.mark.parametrize(
    ("change", "cause"), [("user_version = 99", "newer Club Ladder"), ("application_id = 7", "not a Club Ladder")]
)
async def test_a_newer_or_foreign_file_is_refused(database, change, cause):
    await database.write(lambda db: db.execute(f"PRAGMA {change}").close())
    with pytest.raises(Refusal, match=cause):
        await Database(database.path).open()


async def test_a_migration_is_backed_up_first_and_is_atomic(database, monkeypatch):
    await database.write(lambda db: meta.remember(db, "n", "kept"))
    await database.close()
    first = schema.migrations()
    monkeypatch.setattr(schema, "migrations", lambda: [*first, "DELETE FROM meta; SELECT nonsense FROM nowhere"])
    with pytest.raises(sqlite3.OperationalError):
        await database.open()
    monkeypatch.setattr(schema, "migrations", lambda: [*first, "UPDATE meta SET value = value || ' and moved'"])
    await database.open()
    assert await database.read(recall) == "kept and moved"
    with closing(sqlite3.connect(f"{database.path}.format-{len(first)}.bak")) as backup:
        assert recall(backup) == "kept"


async def test_two_processes_never_write_or_checkpoint_at_once(database):
    def in_the_checkpoint_after_a_commit(db):
        db.execute("COMMIT")  # SQLite's own lock is free from here.
        other = WritingTurn(database.path, 0)
        with closing(other), pytest.raises(Unavailable, match="locked"), explained_troubles(), other:
            pass
        db.execute("BEGIN")
        return "kept out"

    assert await database.write(in_the_checkpoint_after_a_commit) == "kept out"


async def test_a_job_that_fails_with_a_half_read_cursor_leaves_no_old_snapshot(database):
    def fail_half_way(db):
        rows = db.execute("SELECT * FROM meta, sqlite_master")
        next(rows)
        raise Overrun

    def note(db):
        return db.execute("SELECT value FROM meta WHERE key = 'note'").fetchall()

    failures = await asyncio.gather(database.write(fail_half_way), database.read(fail_half_way), return_exceptions=True)
    with closing(sqlite3.connect(database.path, isolation_level=None)) as worker:
        worker.execute("INSERT INTO meta VALUES ('note', 'new')")
    assert [await database.write(note), await database.read(note)] == [[("new",)]] * 2
    assert all(isinstance(failure, Overrun) for failure in failures)
