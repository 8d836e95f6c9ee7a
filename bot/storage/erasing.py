"""Getting erased names out of the file's bytes. The stage is stored, so a crash only delays it."""

from sqlite3 import Connection

from bot.storage import meta
from bot.storage.connections import transaction

# When SQLite splits a page it leaves copies of rows in the unused part, where no DELETE reaches them.
_TABLES_WITH_NAMES = ("players", "former_names", "reasons", "proposals", "answers")
_WAIT_FOR_READERS_MS = 200  # Every server's writes wait meanwhile.


def begin(db: Connection) -> None:
    """Part of the transaction that erases."""
    meta.remember(db, "erasing", "tables")


def is_unfinished(db: Connection) -> bool:
    return meta.recall(db, "erasing") is not None


def _rewrite_tables(db: Connection) -> None:
    for table in _TABLES_WITH_NAMES:
        db.execute(f"CREATE TEMP TABLE kept AS SELECT * FROM {table}")
        db.execute(f"DELETE FROM {table}")
        db.execute(f"INSERT INTO {table} SELECT * FROM kept")
        db.execute("DROP TABLE kept")
    meta.remember(db, "erasing", "journal")


def _empty_journal(db: Connection) -> bool:
    (usual_wait,) = db.execute("PRAGMA busy_timeout").fetchone()
    db.execute(f"PRAGMA busy_timeout = {_WAIT_FOR_READERS_MS}")
    try:
        ((was_blocked, _, _),) = db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    finally:
        db.execute(f"PRAGMA busy_timeout = {usual_wait}")
    return not was_blocked


def finish(db: Connection) -> bool:
    """Runs outside any transaction. Returns whether nothing is left."""
    if meta.recall(db, "erasing") == "tables":
        db.execute("PRAGMA foreign_keys = OFF")  # Or emptying a table would take the matches with it.
        try:
            transaction(db, _rewrite_tables)
        finally:
            db.execute("PRAGMA foreign_keys = ON")
    if is_unfinished(db) and _empty_journal(db):
        meta.forget(db, "erasing")
    return not is_unfinished(db)
