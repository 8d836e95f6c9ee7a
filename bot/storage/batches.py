"""Imports, each of which can be undone as a whole."""

from sqlite3 import Connection
from typing import NamedTuple


class Batch(NamedTuple):
    id: int
    ladder_id: int
    number: int
    imported_at: int
    dated: bool
    undone: bool


_COLUMNS = ", ".join(Batch._fields)


def add(db: Connection, server_id: int, ladder_id: int, now: int, dated: bool) -> Batch:
    (row,) = db.execute(
        f"""INSERT INTO batches (server_id, ladder_id, number, imported_at, dated)
        SELECT ?1, ?2, coalesce(max(number), 0) + 1, ?3, ?4 FROM batches WHERE server_id = ?1 RETURNING {_COLUMNS}""",
        (server_id, ladder_id, now, dated),
    )
    return Batch(*row)


def of_server(db: Connection, server_id: int) -> list[Batch]:
    rows = db.execute(f"SELECT {_COLUMNS} FROM batches WHERE server_id = ? ORDER BY number", (server_id,))
    return [Batch(*row) for row in rows]


def undo(db: Connection, batch_id: int) -> tuple[int, int | None]:
    """Voids the batch's matches. Returns how many had counted, and the time of the earliest."""
    counted = "batch_id = ? AND status = 'counted'"
    count, earliest = db.execute(
        f"SELECT count(*), min(played_at) FROM matches WHERE {counted}", (batch_id,)
    ).fetchone()
    db.execute(f"UPDATE matches SET status = 'void' WHERE {counted}", (batch_id,))
    db.execute("UPDATE batches SET undone = 1 WHERE id = ?", (batch_id,))
    return count, earliest
