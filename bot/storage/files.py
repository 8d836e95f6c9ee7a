"""Database files on disk: their paths, the lock that a running bot holds, checks for damage, and atomic writes."""

import os
import shutil
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import Literal

from filelock import FileLock, Timeout

from bot.config import DEFAULT_WAIT_SECONDS
from bot.errors import Refusal
from bot.storage import schema
from bot.storage.connections import connect, copy_owner, error_code, is_damage

# A quick check reads every page. A thorough one also compares each index with its table, which is slower.
Check = Literal["none", "quick", "thorough"]
JOURNALS = ("-wal", "-shm", "-journal")  # SQLite adds these to a file's name.


def servers_folder(path: Path) -> Path:
    """Returns the folder of the servers' files, for the database whose catalogue is at `path`."""
    return path.with_name(f"{path.name}.servers")


def server_path(path: Path, server_id: int) -> Path:
    return servers_folder(path) / f"{server_id}.db"


@contextmanager
def sole_use(path: Path) -> Iterator[None]:
    """Locks the database against a second bot, an upgrade or a full restore, or refuses if it is locked already.

    The operating system releases the lock however the process ends.
    """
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
    if not (path.exists() or servers_folder(path.resolve()).is_dir()):
        raise Refusal(f"There is no database at {path}. Check the path; DATABASE_PATH says where the bot's is.")


class Unsound(Refusal):
    """A file is damaged, missing or unreadable. The caller adds advice on what to do, with `advising`."""


def _damage(db: sqlite3.Connection, check: Check) -> str | None:
    """Runs the check, and returns a description of the first damage found, or None."""
    if check == "none":
        return None
    (verdict,) = db.execute(f"PRAGMA {'integrity_check' if check == 'thorough' else 'quick_check'}(1)").fetchone()
    if verdict != "ok":
        return " ".join(verdict.removeprefix("*** in database main ***").split())
    orphan = db.execute("PRAGMA foreign_key_check").fetchone() if check == "thorough" else None
    return f"a row of {orphan[0]} has lost its parent" if orphan else None


def connect_checked(path: Path, check: Check, wait_seconds: float = DEFAULT_WAIT_SECONDS) -> sqlite3.Connection:
    """Connects to a file. Raises Unsound if it is missing or fails `check`, and refuses one that is not the bot's."""
    if not path.is_file():
        raise Unsound(f"{path} is missing.")
    if not os.access(path, os.R_OK):
        raise Unsound(f"{path} cannot be read by this user.")
    if path.stat().st_size == 0:  # SQLite would take it for a new database, and delete its journal.
        raise Unsound(f"{path} is damaged (it is empty).")
    with ExitStack() as on_failure:
        try:
            db = on_failure.enter_context(closing(connect(path, wait_seconds, create=False)))
            if damage := _damage(db, check):
                raise Unsound(f"{path} is damaged ({damage}).")
            schema.require_ours(db, path)
        except UnicodeDecodeError:  # SQLite's message quotes the bytes that it could not read.
            raise Unsound(f"{path} is damaged (its list of tables cannot be read).") from None
        except sqlite3.DatabaseError as error:
            # A plain SQL error counts too, since the checks' own SQL is right for any sound file.
            if is_damage(error) or error_code(error) == sqlite3.SQLITE_ERROR:
                raise Unsound(f"{path} is damaged ({error}).") from None
            raise
        on_failure.pop_all()
    return db


@contextmanager
def advising(advice: Callable[[], str]) -> Iterator[None]:
    """Turns an Unsound error into a Refusal that ends with `advice` on what to do."""
    try:
        yield
    except Unsound as unsound:
        raise Refusal(f"{unsound} {advice()}") from None


def sync_folder(folder: Path) -> None:
    """Makes a new name in the folder survive a power cut. Windows cannot open a folder, and has no such step."""
    if os.name == "posix":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


@contextmanager
def whole_or_nothing(target: Path) -> Iterator[Path]:
    """Yields a temporary path to write to, and renames the file to `target` once it is complete and on disk."""
    partial = target.with_name(f"{target.name}.partial")
    partial.unlink(missing_ok=True)
    try:
        yield partial
        with partial.open("rb+") as written:
            os.fsync(written.fileno())
        os.replace(partial, target)
        sync_folder(target.parent)
    finally:
        partial.unlink(missing_ok=True)


def copy(db: sqlite3.Connection, target: Path) -> None:
    """Writes a consistent copy of the database as one file. It copies row by row, so erased data is left out."""
    db.execute("VACUUM INTO ?", (str(target.absolute()),))


def duplicate(source: Path, target: Path) -> None:
    """Copies a database that has no journal and that nobody has open."""
    with whole_or_nothing(target) as partial:
        shutil.copyfile(source, partial)
        copy_access(source, partial)


def copy_access(model: Path, made: Path) -> None:
    """Gives `made` the permissions and owner of `model`.

    A host who has kept other users out of DATABASE_PATH must not find a new file or folder open to them.
    """
    mode = model.stat().st_mode & 0o666 | 0o600
    may_enter = (mode & 0o444) >> 2  # Whoever may read the file may enter the folder.
    with suppress(OSError):  # Some disks have no permissions.
        made.chmod(mode | may_enter if made.is_dir() else mode)
    copy_owner(model, made)


def move(source: Path, target: Path) -> None:
    """Renames a database and its journals, or whichever of them exist, without opening it, since it may be damaged."""
    for suffix in ("", *JOURNALS):
        if (part := Path(f"{source}{suffix}")).exists():
            part.rename(f"{target}{suffix}")
