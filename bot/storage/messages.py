"""The public messages that follow stored state. `upkeep/messages.py` says how each kind is drawn."""

from sqlite3 import Connection
from typing import Literal, NamedTuple

Kind = Literal["match", "challenge", "board"]
Problem = Literal["channel deleted", "message deleted", "archived", "forbidden"]


class Message(NamedTuple):
    id: int
    kind: Kind
    subject_id: int
    channel_id: int
    message_id: int | None
    shown: str | None
    stale: int
    live: bool
    problem: Problem | None


def _select(db: Connection, rest: str, *values: object) -> list[Message]:
    return [Message(*row) for row in db.execute(f"SELECT {', '.join(Message._fields)} FROM messages {rest}", values)]


def of_subject(db: Connection, server_id: int, kind: Kind, subject_id: int) -> list[Message]:
    return _select(db, "WHERE server_id = ? AND kind = ? AND subject_id = ? ORDER BY id", server_id, kind, subject_id)


def stale(db: Connection, server_id: int) -> list[Message]:
    return _select(db, "INDEXED BY messages_stale WHERE server_id = ? AND stale AND problem IS NULL", server_id)


def live(db: Connection, server_id: int) -> list[Message]:
    return _select(db, "INDEXED BY messages_live WHERE server_id = ? AND live AND problem IS NULL", server_id)


def servers_behind(db: Connection) -> list[int]:
    """Those with a message that may not show the latest change."""
    rows = db.execute(
        """SELECT server_id FROM messages INDEXED BY messages_stale WHERE stale AND problem IS NULL
        UNION SELECT id FROM servers WHERE revision != published_revision AND EXISTS (
            SELECT 1 FROM messages INDEXED BY messages_live
            WHERE server_id = servers.id AND live AND problem IS NULL)"""
    )
    return [server_id for (server_id,) in rows]


def add(
    db: Connection, server_id: int, kind: Kind, subject_id: int, channel_id: int, message_id: int | None = None
) -> None:
    """With no `message_id`, upkeep posts it."""
    db.execute(
        "INSERT INTO messages (server_id, kind, subject_id, channel_id, message_id, stale) VALUES (?, ?, ?, ?, ?, 1)",
        (server_id, kind, subject_id, channel_id, message_id),
    )


def touch(db: Connection, server_id: int, kind: Kind, subject_id: int) -> None:
    """Its subject has changed. One that Discord would not let us edit is tried again."""
    db.execute(
        """UPDATE messages SET stale = stale + 1, problem = iif(problem IN ('archived', 'forbidden'), NULL, problem)
        WHERE server_id = ? AND kind = ? AND subject_id = ?""",
        (server_id, kind, subject_id),
    )


def save(db: Connection, old: Message, new: Message) -> None:
    """It stays stale if its subject has changed again since `old` was read."""
    db.execute(
        """UPDATE messages SET message_id = ?, shown = ?, live = ?, problem = ?, stale = iif(stale = ?, ?, stale + 1)
        WHERE id = ?""",
        (new.message_id, new.shown, new.live, new.problem, old.stale, new.stale, old.id),
    )


def remove(db: Connection, message: Message) -> None:
    db.execute("DELETE FROM messages WHERE id = ?", (message.id,))
