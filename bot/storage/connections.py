"""Opens SQLite connections, runs transactions on them, and puts SQLite's errors into plain words."""

import os
import sqlite3
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from bot.errors import Damaged, Refusal, Unavailable
from bot.language import ENGLISH, Phrase, speaking

T = TypeVar("T")
Job = Callable[[sqlite3.Connection], T]

OLDEST_SQLITE = (3, 35, 5)  # RETURNING came in 3.35.0, and DROP COLUMN was safe from here.
_TRY_AGAIN = Phrase("Try again in a minute, and tell whoever hosts the bot if it goes on.")
_TROUBLES = {
    sqlite3.SQLITE_BUSY: Phrase("The database is locked by another program, so nothing was saved."),
    sqlite3.SQLITE_FULL: Phrase("The host's disk is full, so nothing was saved."),
    sqlite3.SQLITE_IOERR: Phrase("The host's disk is full or failing, so nothing was saved."),
    sqlite3.SQLITE_READONLY: Phrase("The database file is read-only, so nothing was saved."),
    sqlite3.SQLITE_CANTOPEN: Phrase("The database file cannot be opened, so nothing was saved."),
    sqlite3.SQLITE_NOTADB: Phrase("That file is not a database, so nothing was saved."),
    sqlite3.SQLITE_CORRUPT: Phrase("The database file is damaged, so nothing was saved."),
}


class _Trouble(Unavailable):
    """A database failure, made of its cause and the advice. Both are worded in the language of whoever is shown it."""

    def __str__(self) -> str:
        return " ".join(map(str, self.args))


def error_code(error: sqlite3.Error) -> int:
    return int(getattr(error, "sqlite_errorcode", 0)) & 0xFF


def is_damage(error: sqlite3.Error) -> bool:
    """Returns whether the error means that the file is damaged.

    SQLite does not check stored text. A changed byte there is found by Python's decoder, whose error has no code.
    """
    return error_code(error) in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB) or "not decode to UTF-8" in str(error)


@contextmanager
def explained_troubles(advice: Phrase | str = _TRY_AGAIN) -> Iterator[None]:
    """Turns SQLite errors such as a full disk or a locked file into Unavailable, with `advice` on what to do."""
    try:
        yield
    except sqlite3.Error as error:
        trouble = _TROUBLES.get(error_code(error))
        if trouble is None:
            raise
        raise _Trouble(trouble, advice) from error


def for_the_host(error: BaseException) -> str:
    """Words an error in English. A database error includes SQLite's own message, and omits the advice to members."""
    if isinstance(error, Damaged):
        return error.for_the_host
    cause = error.__cause__
    trouble = _TROUBLES.get(error_code(cause)) if isinstance(cause, sqlite3.Error) else None
    if trouble:
        return f"{trouble.english.removesuffix(', so nothing was saved.')} ({cause})"
    with speaking(ENGLISH):
        return str(error)


def check_sqlite() -> None:
    if sqlite3.sqlite_version_info < OLDEST_SQLITE:
        raise Refusal(
            f"Club Ladder needs SQLite {'.'.join(map(str, OLDEST_SQLITE))} or later, and this Python has "
            f"{sqlite3.sqlite_version}. Use a newer Python or system, or the Docker image."
        )


def inode(path: Path | str) -> int | None:
    """Returns the file's inode, or None if there is no such file. A new inode shows that the file was replaced."""
    try:
        return os.stat(path).st_ino
    except FileNotFoundError:
        return None


def copy_owner(model: Path | str, made: Path | str) -> None:
    """Gives `made` the owner of `model` when run as root, so that the bot's own user can still write the file."""
    if os.name == "posix" and os.geteuid() == 0:
        found = os.stat(model)
        with suppress(OSError):  # Some containers and network shares refuse even root.
            os.chown(made, found.st_uid, found.st_gid)


def connect(path: Path | None, wait_seconds: float, *, create: bool = True) -> sqlite3.Connection:
    """Opens a connection with the bot's settings for durability and erasure.

    With no path, the database is temporary: SQLite keeps it in memory, and any overflow in an already deleted file.
    """
    check_sqlite()
    address = f"{path.absolute().as_uri()}?mode={'rwc' if create else 'rw'}" if path else ""
    db = sqlite3.connect(address, timeout=wait_seconds, isolation_level=None, cached_statements=256, uri=True)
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


@contextmanager
def larger_cache(db: sqlite3.Connection) -> Iterator[None]:
    """Lets SQLite keep 8 MB of pages during the block. Its usual 2 MB suit the many connections that stay open."""
    ((usual,),) = db.execute("PRAGMA cache_size")
    db.execute("PRAGMA cache_size = -8000")
    try:
        yield
    finally:
        db.execute(f"PRAGMA cache_size = {usual}")


class WritingTurn:
    """A lock between processes, which a writer holds until the checkpoint at the end of its commit is done.

    SQLite releases its own lock before that checkpoint. Up to 3.51.2, another process's commit at that instant can
    corrupt the file: see "The WAL-Reset Bug" at sqlite.org/wal.html. This lock is a transaction on an empty database
    beside the real one. It is waited for like any SQLite lock, and costs a tenth of what a lock file would.
    """

    def __init__(self, path: Path, wait_seconds: float) -> None:
        self.path, self._wait_seconds = f"{path}.writing", wait_seconds
        self._lock: sqlite3.Connection | None = None
        self._inode: int | None = None

    def __enter__(self) -> None:
        while True:
            if self._lock is None:
                self._lock = sqlite3.connect(
                    self.path, self._wait_seconds, isolation_level=None, check_same_thread=False
                )
                self._inode = inode(self.path)
                copy_owner(os.path.dirname(self.path), self.path)
                self._lock.execute("PRAGMA journal_mode = MEMORY")
            self._lock.execute("BEGIN IMMEDIATE")
            if inode(self.path) == self._inode:
                return
            self.close()  # A purge has deleted the lock's file, so holding it keeps nobody out.

    def __exit__(self, *_: object) -> None:
        assert self._lock
        self._lock.execute("ROLLBACK")

    def close(self) -> None:
        if self._lock:
            self._lock.close()
        self._lock = None


def _drop_cursors(error: BaseException | None) -> None:
    """Clears the error's traceback frames, whose half-read cursors would keep the connection on its old snapshot."""
    while error:
        traceback.clear_frames(error.__traceback__)
        error = error.__context__


def transaction(db: sqlite3.Connection, job: Job[T], *, read_only: bool = False) -> T:
    try:
        db.execute("BEGIN" if read_only else "BEGIN IMMEDIATE")
        changes_before = db.total_changes
        result = job(db)
        # Reads and writes share connections, and switching PRAGMA query_only would drop every prepared statement.
        if read_only and db.total_changes != changes_before:
            raise RuntimeError("A job that was run as a read has written")
        db.execute("COMMIT")
    except BaseException as error:
        _drop_cursors(error)
        raise
    finally:
        if db.in_transaction:
            db.execute("ROLLBACK")
    return result


def start_over(db: sqlite3.Connection) -> None:
    """Rolls back everything that the current transaction has written, and begins a new write transaction.

    A savepoint is not used because, before SQLite 3.50.2, rolling a large one back left the write-ahead log in a state
    that lost later commits in a crash. The test that kills the process during a correction guards this.
    """
    db.execute("ROLLBACK")
    db.execute("BEGIN IMMEDIATE")
