"""Wipes the remains of erased names from a server's file. The stage reached is stored, so a crash only delays this."""

from sqlite3 import Connection

from bot.storage import meta

_WAIT_FOR_READERS_MS = 200  # This is short because the server's writes wait meanwhile.


def begin(db: Connection) -> None:
    """Records that the file must be wiped. Call it in the transaction that erases the names."""
    meta.remember(db, "erasing", "file")


def is_unfinished(db: Connection) -> bool:
    return meta.recall(db, "erasing") is not None


def _empty_journal(db: Connection) -> bool:
    """Moves the write-ahead log into the file and truncates the log. Returns False if a reader prevented that."""
    (usual_wait,) = db.execute("PRAGMA busy_timeout").fetchone()
    db.execute(f"PRAGMA busy_timeout = {_WAIT_FOR_READERS_MS}")
    try:
        ((was_blocked, _, _),) = db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    finally:
        db.execute(f"PRAGMA busy_timeout = {usual_wait}")
    return not was_blocked


def finish(db: Connection) -> bool:
    """Vacuums the file and empties its journal, and returns whether both are done. Call it outside any transaction."""
    if meta.recall(db, "erasing") == "file":
        # When SQLite splits a page it leaves copies of rows in the unused part, where no DELETE reaches them.
        db.execute("VACUUM")
        meta.remember(db, "erasing", "journal")
    if is_unfinished(db) and _empty_journal(db):
        meta.forget(db, "erasing")
    return not is_unfinished(db)
