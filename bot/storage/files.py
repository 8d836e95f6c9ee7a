"""The database as a file: who may run on it, backups, and putting one back."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import datetime
from pathlib import Path

from filelock import FileLock, Timeout

from bot.errors import Refusal
from bot.storage import schema
from bot.storage.database import explained_troubles


@contextmanager
def sole_use(path: Path) -> Iterator[None]:
    """Held by a running bot. The system lets go of it however the process ends."""
    path.parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(f"{path.resolve()}.lock")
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


def damage(db: sqlite3.Connection) -> list[str]:
    found = [line for (line,) in db.execute("PRAGMA integrity_check(5)") if line != "ok"]
    return found + [f"a row of {row[0]} has lost its parent" for row in db.execute("PRAGMA foreign_key_check")][:5]


def backup(path: Path, target: Path) -> None:
    require(path)
    if target.exists():
        raise Refusal(f"{target} exists already, and a backup overwrites nothing. Choose another name.")
    with explained_troubles(f"Check {path} and the folder of {target}."), closing(sqlite3.connect(path)) as db:
        schema.version(db, path)
        schema.copy(db, target)


def restore(path: Path, source: Path, now: datetime) -> Path | None:
    """Returns where the replaced database was kept."""
    require(source)
    staged = path.with_name(f"{path.name}.restoring")
    with sole_use(path), explained_troubles("Choose another backup."), closing(sqlite3.connect(source)) as db:
        if not schema.version(db, source):
            raise Refusal(f"{source} is empty. Choose another backup.")
        if problems := damage(db):
            raise Refusal(f"{source} is damaged ({' '.join(problems[0].split())}). Choose another backup.")
        schema.copy(db, staged)
        kept = path.with_name(f"{path.name}.replaced-{now:%Y%m%d-%H%M%S-%f}") if path.exists() else None
        # Moved, not opened: the file being replaced may be the damaged one. Its journal goes with it.
        for suffix in ("", "-wal", "-shm"):
            if (part := Path(f"{path}{suffix}")).exists():
                part.rename(f"{kept or staged.with_suffix('.orphan')}{suffix}")
        os.replace(staged, path)
    return kept
