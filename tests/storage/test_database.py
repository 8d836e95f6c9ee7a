import asyncio
import sqlite3
import threading
from contextlib import closing

import pytest

from bot.errors import Refusal, Unavailable
from bot.services.core.context import Caller, Context
from bot.services.core.runner import Runner
from bot.storage import files, meta, schema
from bot.storage.connections import WritingTurn, explained_troubles
from bot.storage.database import Database
from tests.club import sql

pytestmark = pytest.mark.durable


@pytest.fixture
async def file(database):
    """The file of server 1, which its first write makes."""
    await Runner(database, Caller(1, 0)).write(Context.next_entry)
    return database.of(1)


def pragma(name):
    return lambda db: db.execute(f"PRAGMA {name}").fetchone()[0]


def recall(db):
    return meta.recall(db, "n")


async def test_commits_are_durable_and_keys_are_enforced(database, file):
    wanted = {"journal_mode": "wal", "synchronous": 2, "fullfsync": 1, "foreign_keys": 1}
    assert {name: await file.write(pragma(name)) for name in wanted} == wanted


async def test_concurrent_writes_take_turns(database, file):
    def increment(db):
        meta.remember(db, "n", str(int(recall(db) or 0) + 1))

    await asyncio.gather(*(file.write(increment) for _ in range(100)))
    assert await file.read(recall) == "100"


async def test_a_failed_write_saves_nothing(database, file):
    def half(db):
        meta.remember(db, "n", "half")
        raise ZeroDivisionError

    with pytest.raises(ZeroDivisionError):
        await file.write(half)
    assert await file.write(recall) is None


async def test_a_read_does_not_wait_for_a_write_and_a_cancelled_write_ends_whole(database, file):
    started, release = threading.Event(), threading.Event()

    def slow(db):
        meta.remember(db, "n", "first half")
        started.set()
        release.wait(180)
        meta.remember(db, "n", "whole")

    writing = asyncio.create_task(file.write(slow))
    await asyncio.to_thread(started.wait)
    assert await file.read(recall) is None
    writing.cancel()
    release.set()
    assert await file.write(recall) == "whole"


async def test_a_full_disk_is_explained(database, file):
    await file.write(pragma("max_page_count = 1"))
    with pytest.raises(Unavailable, match="disk is full"):
        await file.write(lambda db: meta.remember(db, "n", "x" * 100_000))


@pytest.mark.parametrize(
    ("change", "cause"), [("user_version = 99", "newer Club Ladder"), ("application_id = 7", "not a Club Ladder")]
)
async def test_a_newer_or_foreign_file_is_refused(database, file, change, cause):
    sql(database.path, f"PRAGMA {change}")
    with pytest.raises(Refusal, match=cause):
        await Database(database.path).open()


async def test_a_migration_is_backed_up_first_and_is_atomic(database, file, monkeypatch):
    await file.write(lambda db: meta.remember(db, "n", "kept"))
    await database.close()
    first = schema.migrations()
    monkeypatch.setattr(schema, "migrations", lambda: [*first, "DELETE FROM meta; SELECT nonsense FROM nowhere"])
    with pytest.raises(sqlite3.OperationalError):
        await database.open()
    monkeypatch.setattr(
        schema, "migrations", lambda: [*first, "UPDATE meta SET value = value || ' and moved' WHERE key = 'n'"]
    )
    await database.open()
    assert await file.read(recall) == "kept and moved"
    with closing(sqlite3.connect(*database.path.parent.glob("*.replaced-*.servers/1.db"))) as backup:
        assert recall(backup) == "kept"


async def test_two_processes_never_write_or_checkpoint_at_once(database, file):
    def in_the_checkpoint_after_a_commit(db):
        db.execute("COMMIT")  # SQLite's own lock is free from here.
        other = WritingTurn(files.server_path(database.path, 1), 0)
        with closing(other), pytest.raises(Unavailable, match="locked"), explained_troubles(), other:
            pass
        db.execute("BEGIN")
        return "kept out"

    assert await file.write(in_the_checkpoint_after_a_commit) == "kept out"


async def test_a_job_that_fails_with_a_half_read_cursor_leaves_no_old_snapshot(database, file):
    def fail_half_way(db):
        rows = db.execute("SELECT * FROM meta, sqlite_master")
        next(rows)
        raise ZeroDivisionError

    def note(db):
        return db.execute("SELECT value FROM meta WHERE key = 'note'").fetchall()

    failures = await asyncio.gather(file.write(fail_half_way), file.read(fail_half_way), return_exceptions=True)
    with closing(sqlite3.connect(files.server_path(database.path, 1), isolation_level=None)) as worker:
        worker.execute("INSERT INTO meta VALUES ('note', 'new')")
    assert [await file.write(note), await file.read(note)] == [[("new",)]] * 2
    assert all(isinstance(failure, ZeroDivisionError) for failure in failures)
