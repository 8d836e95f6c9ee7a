"""Deadlines for everything that must happen at a set time. `services/scheduled.py` says what each kind does."""

import json
from collections.abc import Iterable
from sqlite3 import Connection
from typing import Literal, NamedTuple

DeadlineKind = Literal[
    "count", "challenge", "suspension", "check-in", "latecomers", "queue", "queue start",
    "tell match", "remind match", "tell challenge", "remind challenge", "tell offer", "remind offer",
    "tell pairing", "tell leavers", "tell holdup", "tell stranded", "tell forfeit", "remind forfeit",
]  # fmt: skip


class Deadline(NamedTuple):
    kind: DeadlineKind
    subject_id: int


def due_at(kind: DeadlineKind, subject: str) -> str:
    """Returns an SQL subquery for a deadline's time, to use as a column. `subject` is SQL for the subject's id."""
    return f"(SELECT due_at FROM deadlines WHERE kind = '{kind}' AND subject_id = {subject})"


def put(db: Connection, server_id: int, kind: DeadlineKind, subject_id: int, at: int) -> None:
    db.execute("REPLACE INTO deadlines VALUES (?, ?, ?, ?)", (server_id, kind, subject_id, at))


def put_unless_sooner(db: Connection, server_id: int, kind: DeadlineKind, subject_id: int, at: int) -> None:
    sql = "INSERT INTO deadlines VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET due_at = min(due_at, excluded.due_at)"
    db.execute(sql, (server_id, kind, subject_id, at))


def put_unless_set(db: Connection, server_id: int, kind: DeadlineKind, subject_id: int, at: int) -> None:
    db.execute("INSERT OR IGNORE INTO deadlines VALUES (?, ?, ?, ?)", (server_id, kind, subject_id, at))


def bring_forward(db: Connection, kind: DeadlineKind, subject_id: int, at: int) -> None:
    """Moves an existing deadline to `at`. Does nothing if the subject has no deadline of that kind."""
    db.execute("UPDATE deadlines SET due_at = ? WHERE kind = ? AND subject_id = ?", (at, kind, subject_id))


def clear(db: Connection, subject_id: int, *kinds: DeadlineKind) -> None:
    db.executemany("DELETE FROM deadlines WHERE kind = ? AND subject_id = ?", [(kind, subject_id) for kind in kinds])


def due(db: Connection, server_id: int, now: int, kinds: Iterable[DeadlineKind], most: int = -1) -> list[Deadline]:
    """Returns the deadlines of these kinds whose time has come, oldest first."""
    rows = db.execute(
        """SELECT kind, subject_id FROM deadlines WHERE server_id = ? AND due_at <= ?
        AND +kind IN (SELECT value FROM json_each(?)) ORDER BY due_at, subject_id, kind LIMIT ?""",
        (server_id, now, json.dumps([*kinds]), most),
    )
    return [Deadline(*row) for row in rows]


def take(db: Connection, deadline: Deadline, now: int) -> bool:
    """Deletes the deadline if it is still due, and returns whether it was."""
    sql = "DELETE FROM deadlines WHERE kind = ? AND subject_id = ? AND due_at <= ?"
    return db.execute(sql, (*deadline, now)).rowcount > 0


def earliest(db: Connection, server_id: int) -> int | None:
    at: int | None = db.execute("SELECT min(due_at) FROM deadlines WHERE server_id = ?", (server_id,)).fetchone()[0]
    return at
