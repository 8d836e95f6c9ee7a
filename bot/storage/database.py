"""The open database: one writer, and readers that never wait for it."""

import asyncio
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Self, TypeVar

import aiosqlite

from bot.config import DEFAULT_WAIT_SECONDS
from bot.errors import Unavailable
from bot.storage import schema

T = TypeVar("T")
Job = Callable[[sqlite3.Connection], T]

_TROUBLES = {
    sqlite3.SQLITE_BUSY: "The database is locked by another program",
    sqlite3.SQLITE_FULL: "The host's disk is full",
    sqlite3.SQLITE_IOERR: "The host's disk is full or failing",
    sqlite3.SQLITE_READONLY: "The database file is read-only",
    sqlite3.SQLITE_CANTOPEN: "The database file cannot be opened",
    sqlite3.SQLITE_NOTADB: "That file is not a database",
    sqlite3.SQLITE_CORRUPT: "The database file is damaged",
}


@contextmanager
def explained_troubles(advice: str) -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        trouble = _TROUBLES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)
        if trouble is None:
            raise
        raise Unavailable(f"{trouble}, so nothing was saved. {advice}") from error


def connect(path: Path, wait_seconds: float) -> sqlite3.Connection:
    db = sqlite3.connect(path, timeout=wait_seconds, isolation_level=None, cached_statements=256)
    db.execute("PRAGMA foreign_keys = ON")
    db.execute("PRAGMA synchronous = FULL")  # In WAL mode, anything less can lose a commit in a power cut.
    db.execute("PRAGMA secure_delete = ON")  # An erased name must not linger in a free page.
    db.execute(f"PRAGMA journal_size_limit = {16 << 20}")
    return db


def start_over(db: sqlite3.Connection) -> None:
    """Takes back all of a write so far, and begins again.

    Not a savepoint: on SQLite 3.40, rolling a large one back left the write-ahead log in a state that lost
    later commits in a crash. The test that kills the process during a correction guards this.
    """
    db.execute("ROLLBACK")
    db.execute("BEGIN IMMEDIATE")


def _transaction(db: sqlite3.Connection, begin: str, job: Job[T]) -> T:
    with explained_troubles("Try again in a minute, and tell whoever hosts the bot if it goes on."):
        try:
            db.execute(begin)
            result = job(db)
            db.execute("COMMIT")
        finally:
            if db.in_transaction:
                db.execute("ROLLBACK")
    return result


class _Worker(aiosqlite.Connection):
    """Runs a whole job as one item on aiosqlite's thread.

    That queue is the lock: jobs cannot interleave, a cancelled await cannot leave a transaction half
    done, and a long replay stays off the event loop.
    """

    async def run(self, job: Job[T]) -> T:
        result: T = await self._execute(job, self._conn)  # type: ignore[no-untyped-call]
        return result


class Database:
    def __init__(self, path: Path, wait_seconds: float = DEFAULT_WAIT_SECONDS) -> None:
        self.path = path
        self._connect = partial(connect, path, wait_seconds)
        self._workers: dict[str, _Worker] = {}

    async def __aenter__(self) -> Self:
        await self.open()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def open(self) -> None:
        await asyncio.to_thread(self.path.parent.mkdir, parents=True, exist_ok=True)
        try:
            with explained_troubles(f"Check DATABASE_PATH, which is {self.path}."):
                for role in ("writer", "reader", "slow reader"):
                    worker = self._workers[role] = _Worker(self._connect, iter_chunk_size=64)
                    await worker
                    if role == "writer":
                        await worker.run(partial(schema.migrate, path=self.path))
                        # Room for a long replay's pages, which would otherwise each be written twice.
                        await worker.execute("PRAGMA cache_size = -24000")
                    else:
                        await worker.execute("PRAGMA query_only = ON")
        except BaseException:
            await self.close()
            raise

    async def close(self) -> None:
        """Lets queued jobs finish first."""
        while self._workers:
            await self._workers.popitem()[1].close()

    async def write(self, job: Job[T]) -> T:
        """All of `job` or none of it, on disk before this returns."""
        return await self._workers["writer"].run(partial(_transaction, begin="BEGIN IMMEDIATE", job=job))

    async def read(self, job: Job[T], *, slow: bool = False) -> T:
        """`job` sees one snapshot. Exports and charts are `slow`, and have a queue of their own."""
        worker = self._workers["slow reader" if slow else "reader"]
        return await worker.run(partial(_transaction, begin="BEGIN", job=job))

    async def empty_journal(self) -> None:
        """Erased rows stay readable in the write-ahead log until this runs."""
        await self._workers["writer"].run(lambda db: db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall())
