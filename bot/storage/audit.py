"""The log of what organisers did."""

from sqlite3 import Connection
from typing import NamedTuple


class Line(NamedTuple):
    at: int
    actor_id: int | None
    summary: str
    reason: str | None = None
    match_number: int | None = None


_COLUMNS = ", ".join(Line._fields)


def add(db: Connection, server_id: int, line: Line) -> None:
    db.execute(f"INSERT INTO audit (server_id, {_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?)", (server_id, *line))


def count(db: Connection, server_id: int) -> int:
    return int(db.execute("SELECT count(*) FROM audit WHERE server_id = ?", (server_id,)).fetchone()[0])


def newest_first(db: Connection, server_id: int, offset: int = 0, limit: int = -1) -> list[Line]:
    sql = f"SELECT {_COLUMNS} FROM audit WHERE server_id = ? ORDER BY id DESC LIMIT ? OFFSET ?"
    return [Line(*row) for row in db.execute(sql, (server_id, limit, offset))]


def of_match(db: Connection, server_id: int, number: int) -> list[Line]:
    sql = f"SELECT {_COLUMNS} FROM audit INDEXED BY audit_by_match WHERE server_id = ? AND match_number = ? ORDER BY id"
    return [Line(*row) for row in db.execute(sql, (server_id, number))]


def with_reasons(db: Connection, server_id: int) -> dict[int, Line]:
    rows = db.execute(f"SELECT id, {_COLUMNS} FROM audit WHERE server_id = ? AND reason NOT NULL", (server_id,))
    return {line_id: Line(*line) for line_id, *line in rows}


def set_reason(db: Connection, line_id: int, reason: str) -> None:
    db.execute("UPDATE audit SET reason = ? WHERE id = ?", (reason, line_id))
