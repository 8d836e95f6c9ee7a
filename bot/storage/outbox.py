"""Notices that are due and that Discord has not yet taken."""

from collections.abc import Iterable
from sqlite3 import Connection

from bot.storage.deadlines import Deadline


def add(db: Connection, server_id: int, deadline: Deadline, channel_id: int) -> int:
    """Queues a notice, in place of any undelivered one of the same kind and subject. Returns the new notice's id."""
    sql = "REPLACE INTO outbox (server_id, kind, subject_id, channel_id) VALUES (?, ?, ?, ?)"
    return db.execute(sql, (server_id, *deadline, channel_id)).lastrowid or 0


def waiting(db: Connection, server_id: int) -> dict[int, Deadline]:
    """Returns the server's notices that are not blocked, by id, oldest first."""
    sql = "SELECT id, kind, subject_id FROM outbox WHERE server_id = ? AND NOT is_blocked ORDER BY id"
    return {notice_id: Deadline(*deadline) for notice_id, *deadline in db.execute(sql, (server_id,))}


def remove(db: Connection, ids: Iterable[int]) -> None:
    db.executemany("DELETE FROM outbox WHERE id = ?", zip(ids))


def block(db: Connection, ids: Iterable[int]) -> None:
    """Marks notices whose channel the bot may not post in, so that they are not tried again until `unblock`."""
    db.executemany("UPDATE outbox SET is_blocked = 1 WHERE id = ?", zip(ids))


def blocked(db: Connection, server_id: int, channel_id: int | None = None) -> list[int]:
    """Returns the ids of the blocked notices for one channel, or with no `channel_id` for the whole server."""
    sql = "SELECT id FROM outbox WHERE server_id = ? AND is_blocked AND channel_id = coalesce(?, channel_id)"
    return [notice_id for (notice_id,) in db.execute(sql, (server_id, channel_id))]


def unblock(db: Connection, ids: Iterable[int]) -> None:
    db.executemany("UPDATE outbox SET is_blocked = 0 WHERE id = ?", zip(ids))
