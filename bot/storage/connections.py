"""One connection to the file, its transactions, and SQLite's errors in plain words."""

import sqlite3
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from bot.errors import Refusal, Unavailable

T = TypeVar("T")
Job = Callable[[sqlite3.Connection], T]

OLDEST_SQLITE = (3, 35, 5)  # RETURNING came in 3.35.0, and DROP COLUMN was safe from here.
_TRY_AGAIN = "Try again in a minute, and tell whoever hosts the bot if it goes on."
_TROUBLES = {
    sqlite3.SQLITE_BUSY: "The database is locked by another program",
    sqlite3.SQLITE_FULL: "The host's disk is full",
    sqlite3.SQLITE_IOERR: "The host's disk is full or failing",
    sqlite3.SQLITE_READONLY: "The database file is read-only",
    sqlite3.SQLITE_CANTOPEN: "The database file cannot be opened",
    sqlite3.SQLITE_NOTADB: "That file is not a database",
    sqlite3.SQLITE_CORRUPT: "The database file is damaged",
}


def error_code(error: sqlite3.Error) -> int:
    return int(getattr(error, "sqlite_errorcode", 0)) & 0xFF


@contextmanager
def explained_troubles(advice: str = _TRY_AGAIN) -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        trouble = _TROUBLES.get(error_code(error))
        if trouble is None:
            raise
        raise Unavailable(f"{trouble}, so nothing was saved. {advice}") from error


def for_the_host(error: BaseException) -> str:
    """An error as the log words it: a trouble with the database has SQLite's words, and no advice to a member."""
    cause = error.__cause__
    trouble = _TROUBLES.get(error_code(cause)) if isinstance(cause, sqlite3.Error) else None
    return f"{trouble} ({cause})" if trouble else str(error)


def check_sqlite() -> None:
    if sqlite3.sqlite_version_info < OLDEST_SQLITE:
        raise Refusal(
            f"Club Ladder needs SQLite {'.'.join(map(str, OLDEST_SQLITE))} or later, and this Python has "
            f"{sqlite3.sqlite_version}. Use a newer Python or system, or the Docker image."
        )


def connect(path: Path, wait_seconds: float) -> sqlite3.Connection:
    check_sqlite()
    db = sqlite3.connect(path, timeout=wait_seconds, isolation_level=None, cached_statements=256)
    try:
        db.execute("PRAGMA foreign_keys = ON")
        db.execute("PRAGMA synchronous = FULL")  # In WAL mode, anything less can lose a commit in a power cut.
        db.execute("PRAGMA fullfsync = ON")  # On macOS, a plain fsync leaves the data in the drive's cache.
        db.execute("PRAGMA secure_delete = ON")  # An erased name must not linger in a free page.
        db.execute(f"PRAGMA journal_size_limit = {16 << 20}")
    except sqlite3.Error:
        db.close()
        raise
    return db


class WritingTurn:
    """Held by whichever process writes, through the checkpoint that ends a commit.

    SQLite's own lock is let go before that checkpoint. Up to 3.51.2, another process's commit at that instant can
    corrupt the file: see "The WAL-Reset Bug" at sqlite.org/wal.html. The lock is a transaction on an empty
    database beside ours, which waits as any other does and costs a tenth of what a lock file would.
    """

    def __init__(self, path: Path, wait_seconds: float) -> None:
        lock = f"{path.resolve()}.writing"
        self._lock = sqlite3.connect(lock, timeout=wait_seconds, isolation_level=None, check_same_thread=False)
        self._lock.execute("PRAGMA journal_mode = MEMORY")

    def __enter__(self) -> None:
        self._lock.execute("BEGIN IMMEDIATE")

    def __exit__(self, *_: object) -> None:
        self._lock.execute("ROLLBACK")

    def close(self) -> None:
        self._lock.close()


def _drop_cursors(error: BaseException | None) -> None:
    """A traceback keeps half-read cursors alive, and through them the connection on its old snapshot."""
    while error:
        traceback.clear_frames(error.__traceback__)
        error = error.__context__


def transaction(db: sqlite3.Connection, job: Job[T], begin: str = "BEGIN IMMEDIATE") -> T:
    try:
        db.execute(begin)
        result = job(db)
        db.execute("COMMIT")
    except BaseException as error:
        _drop_cursors(error)
        raise
    finally:
        if db.in_transaction:
            db.execute("ROLLBACK")
    return result


class Overrun(Exception):
    """A job has had its time, and is taken back."""


def within(seconds: float, job: Job[T], db: sqlite3.Connection) -> T:
    """Processor time, so that a busy host stops nobody. It is looked at while SQL runs."""
    deadline = time.thread_time() + seconds
    db.set_progress_handler(lambda: time.thread_time() > deadline, 10_000)
    try:
        return job(db)
    except sqlite3.Error as error:
        if error_code(error) == sqlite3.SQLITE_INTERRUPT:
            raise Overrun from None
        raise
    finally:
        db.set_progress_handler(None, 0)


def start_over(db: sqlite3.Connection) -> None:
    """Takes back all of a write so far, and begins again.

    Not a savepoint: before SQLite 3.50.2, rolling a large one back left the write-ahead log in a state that lost
    later commits in a crash. The test that kills the process during a correction guards this.
    """
    db.execute("ROLLBACK")
    db.execute("BEGIN IMMEDIATE")
