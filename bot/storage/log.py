"""The log of what organisers did."""

import json
from sqlite3 import Connection
from typing import Any, NamedTuple


class LogRow(NamedTuple):
    at: int
    actor_id: int | None
    kind: str
    details: dict[str, Any]
    reason: str | None = None
    match_number: int | None = None


def _select(db: Connection, rest: str, *values: object) -> dict[int, LogRow]:
    rows = db.execute(
        f"""SELECT id, at, actor_id, kind, details, (SELECT reason FROM reasons WHERE log_id = id), match_number
        FROM log {rest}""",
        values,
    )
    return {
        line_id: LogRow(at, actor_id, kind, json.loads(details), reason, match_number)
        for line_id, at, actor_id, kind, details, reason, match_number in rows
    }


def add(db: Connection, server_id: int, line: LogRow) -> None:
    ((line_id,),) = db.execute(
        "INSERT INTO log (server_id, at, actor_id, kind, details, match_number) VALUES (?, ?, ?, ?, ?, ?) RETURNING id",
        (server_id, line.at, line.actor_id, line.kind, json.dumps(line.details), line.match_number),
    )
    if line.reason:
        set_reason(db, line_id, line.reason)


def count(db: Connection, server_id: int) -> int:
    return int(db.execute("SELECT count(*) FROM log WHERE server_id = ?", (server_id,)).fetchone()[0])


def newest_first(db: Connection, server_id: int, offset: int = 0, limit: int = -1) -> list[LogRow]:
    rest = "WHERE server_id = ? ORDER BY id DESC LIMIT ? OFFSET ?"
    return list(_select(db, rest, server_id, limit, offset).values())


def of_match(db: Connection, server_id: int, number: int) -> list[LogRow]:
    rest = "INDEXED BY log_by_match WHERE server_id = ? AND match_number = ? ORDER BY id"
    return list(_select(db, rest, server_id, number).values())


def recent_actors(db: Connection, server_id: int) -> list[int]:
    """Returns the Discord ids of the organisers in the newest 200 log entries, the most recent first."""
    rows = db.execute(
        """SELECT discord_id FROM (SELECT id, actor_id FROM log WHERE server_id = ? ORDER BY id DESC LIMIT 200) l
        JOIN players p ON p.id = l.actor_id WHERE discord_id IS NOT NULL GROUP BY discord_id ORDER BY max(l.id) DESC""",
        (server_id,),
    )
    return [discord_id for (discord_id,) in rows]


def with_reasons(db: Connection, server_id: int) -> dict[int, LogRow]:
    """Returns the log entries for which a reason was given, by id."""
    return _select(db, "WHERE server_id = ? AND EXISTS (SELECT 1 FROM reasons WHERE log_id = id)", server_id)


def set_reason(db: Connection, line_id: int, reason: str) -> None:
    db.execute("REPLACE INTO reasons VALUES (?, ?)", (line_id, reason))
