"""The database as a file: who may run on it, whether it is sound, backups, and putting one back."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from datetime import datetime
from pathlib import Path

from filelock import FileLock, Timeout

from bot.config import DEFAULT_WAIT_SECONDS
from bot.errors import Refusal
from bot.storage import schema
from bot.storage.connections import connect, error_code, explained_troubles

RESTORE_ADVICE = "Put a backup in its place with club-ladder restore."


@contextmanager
def sole_use(path: Path) -> Iterator[None]:
    """Held by a running bot. The system lets go of it however the process ends."""
    path.parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(f"{path.resolve()}.lock", thread_local=False, is_singleton=True)  # One process may nest it.
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise Refusal(f"A bot is already running on {path}. Stop it first.") from None
    try:
        yield
    finally:
        lock.release()


def require(path: Path) -> None:
    if not path.is_file():
        raise Refusal(f"There is no database at {path}. Check the path; DATABASE_PATH says where the bot's is.")


def _damage(db: sqlite3.Connection, thoroughly: bool) -> str | None:
    """Every page is read. Going `thoroughly` also compares each index with its table, which is slower."""
    (verdict,) = db.execute(f"PRAGMA {'integrity_check' if thoroughly else 'quick_check'}(1)").fetchone()
    if verdict != "ok":
        return " ".join(verdict.removeprefix("*** in database main ***").split())
    orphan = db.execute("PRAGMA foreign_key_check").fetchone() if thoroughly else None
    return f"a row of {orphan[0]} has lost its parent" if orphan else None


@contextmanager
def checked(path: Path, advice: str, *, thoroughly: bool = True) -> Iterator[sqlite3.Connection]:
    """A connection to a file that is ours and is sound."""
    require(path)
    if path.stat().st_size == 0:  # SQLite would take it for a new database, and delete its journal.
        raise Refusal(f"{path} is damaged (it is empty). {advice} To start afresh instead, delete it.")
    with ExitStack() as stack:
        try:
            db = stack.enter_context(closing(connect(path, DEFAULT_WAIT_SECONDS)))
            damage = _damage(db, thoroughly)
        except sqlite3.DatabaseError as error:
            if error_code(error) not in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
                raise
            damage = str(error)
        if damage:
            raise Refusal(f"{path} is damaged ({damage}). {advice}")
        schema.version(db, path)
        yield db


@contextmanager
def whole_or_nothing(target: Path) -> Iterator[Path]:
    """A file to write, which takes the name `target` only once it is whole and on disk."""
    partial = target.with_name(f"{target.name}.partial")
    partial.unlink(missing_ok=True)
    try:
        yield partial
        with partial.open("rb+") as written:
            os.fsync(written.fileno())
        os.replace(partial, target)
    finally:
        partial.unlink(missing_ok=True)


def copy(db: sqlite3.Connection, target: Path) -> None:
    """A consistent single-file copy. It is made row by row, so nothing that was erased comes along."""
    with whole_or_nothing(target) as partial:
        db.execute("VACUUM INTO ?", (str(partial),))


def backup(path: Path, target: Path) -> None:
    if target.exists():
        raise Refusal(f"{target} exists already, and a backup overwrites nothing. Choose another name.")
    with (
        explained_troubles(f"Check {path} and the folder of {target}."),
        checked(path, f"No backup was made. {RESTORE_ADVICE}") as db,
    ):
        copy(db, target)


def restore(path: Path, source: Path, now: datetime) -> Path | None:
    """Returns where the replaced database was kept."""
    staged, advice = path.with_name(f"{path.name}.restoring"), "Choose another backup."
    with sole_use(path), explained_troubles(advice), ExitStack() as stack:
        stack.callback(staged.unlink, missing_ok=True)
        with checked(source, advice) as db:
            copy(db, staged)
        kept = path.with_name(f"{path.name}.replaced-{now:%Y%m%d-%H%M%S-%f}") if path.exists() else None
        # Moved, not opened: the file being replaced may be the damaged one. Its journal goes with it.
        for suffix in ("", "-wal", "-shm"):
            if (part := Path(f"{path}{suffix}")).exists():
                part.rename(f"{kept or staged.with_suffix('.orphan')}{suffix}")
        os.replace(staged, path)
    return kept
