"""What happens before the database is used: it is created, or else checked and brought up to date."""

import sqlite3
from contextlib import closing
from pathlib import Path

from bot.errors import Refusal
from bot.storage import cache, files, schema
from bot.storage.connections import WritingTurn, connect


def _upgrade(db: sqlite3.Connection, current: int) -> None:
    """One transaction, so that a crash leaves the old format whole."""
    try:
        schema.begin_migrations(db, current)
        cache.rebuild_if_stale(db)
        db.execute("COMMIT")
    finally:
        if db.in_transaction:
            db.execute("ROLLBACK")


def _create(path: Path) -> None:
    """It takes its name only once it is whole, so an empty file at that name is always damage."""
    if Path(f"{path}-wal").exists():
        raise Refusal(f"{path} is gone, but its journal is still there. Restore a backup, or delete {path}-wal.")
    with files.whole_or_nothing(path) as partial, closing(connect(partial, 0)) as db:
        _upgrade(db, 0)


def make_ready(path: Path, turn: WritingTurn) -> None:
    if not path.exists():
        with turn:
            if not path.exists():
                _create(path.resolve())
    with files.checked(path, files.RESTORE_ADVICE, thoroughly=False) as db:
        current = schema.version(db, path)
        db.execute("PRAGMA journal_mode = WAL")
        is_old = current < len(schema.migrations())
        if is_old or cache.is_stale(db):
            # A bot of the older release would go on writing in its own format.
            with files.sole_use(path), turn:
                if is_old:
                    files.copy(db, path.with_name(f"{path.name}.format-{current}.bak"))
                _upgrade(db, current)
