"""The few values that belong to a file as a whole, and the ids of rows that buttons name."""

import secrets
from sqlite3 import Connection


def recall(db: Connection, key: str) -> str | None:
    row = db.execute("SELECT value FROM meta WHERE key = ?", (key,)).fetchone()
    return row[0] if row else None


def remember(db: Connection, key: str, value: str) -> None:
    db.execute("INSERT OR REPLACE INTO meta VALUES (?, ?)", (key, value))


def forget(db: Connection, key: str) -> None:
    db.execute("DELETE FROM meta WHERE key = ?", (key,))


def fresh_id(db: Connection, table: str) -> int:
    """Returns the id for a new row of `table`, for rows whose ids appear in buttons.

    Ids rise by a random step, so that a restored backup does not give an old button's id to a new row.
    """
    last = db.execute("SELECT seq FROM sqlite_sequence WHERE name = ?", (table,)).fetchone()
    return int(last[0] if last else 0) + 1 + secrets.randbelow(1 << 20)
