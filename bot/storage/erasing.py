"""Getting erased names out of a server's file. The stage is stored, so a crash only delays it."""

from sqlite3 import Connection

from bot.storage import meta

_WAIT_FOR_READERS_MS = 200  # The server's writes wait meanwhile.


def begin(db: Connection) -> None:
    """Part of the transaction that erases."""
    meta.remember(db, "erasing", "file")


def is_unfinished(db: Connection) -> bool:
    return meta.recall(db, "erasing") is not None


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
    if meta.recall(db, "erasing") == "file":
        # When SQLite splits a page it leaves copies of rows in the unused part, where no DELETE reaches them.
        db.execute("VACUUM")
        meta.remember(db, "erasing", "journal")
    if is_unfinished(db) and _empty_journal(db):
        meta.forget(db, "erasing")
    return not is_unfinished(db)
