"""Stored proposals. A proposal holds what a private button will do when its author presses it."""

from sqlite3 import Connection
from typing import NamedTuple

from bot.storage.meta import fresh_id


class Header(NamedTuple):
    """A proposal without its payload, which may hold a whole file."""

    author_discord_id: int
    asked_at: int
    kind: str
    promised: str | None  # A digest of what the preview said would be done.


class Size(NamedTuple):
    id: int
    author_discord_id: int
    size: int


_COLUMNS = ", ".join(Header._fields)


def add(db: Connection, server_id: int, header: Header, payload: str) -> int:
    proposal_id = fresh_id(db, "proposals")
    sql = f"INSERT INTO proposals (id, server_id, {_COLUMNS}, size, payload) VALUES (?, ?, ?, ?, ?, ?, ?, ?)"
    db.execute(sql, (proposal_id, server_id, *header, len(payload), payload))
    return proposal_id


def payload(db: Connection, proposal_id: int) -> str:
    return str(db.execute("SELECT payload FROM proposals WHERE id = ?", (proposal_id,)).fetchone()[0])


def size(db: Connection, proposal_id: int) -> int:
    """Returns the length of the proposal's payload, or 0 if the proposal no longer exists."""
    return int(db.execute("SELECT total(size) FROM proposals WHERE id = ?", (proposal_id,)).fetchone()[0])


def sizes(db: Connection, server_id: int, least: int) -> list[Size]:
    """Returns the id, author and size of each proposal whose size is at least `least`, oldest first."""
    sql = "SELECT id, author_discord_id, size FROM proposals WHERE server_id = ? AND size >= ? ORDER BY id"
    return [Size(*row) for row in db.execute(sql, (server_id, least))]


def get(db: Connection, server_id: int, proposal_id: int) -> Header | None:
    sql = f"SELECT {_COLUMNS} FROM proposals WHERE server_id = ? AND id = ?"
    row = db.execute(sql, (server_id, proposal_id)).fetchone()
    return Header(*row) if row else None


def remove(db: Connection, server_id: int, proposal_id: int) -> None:
    db.execute("DELETE FROM proposals WHERE server_id = ? AND id = ?", (server_id, proposal_id))


def kinds(db: Connection, server_id: int) -> dict[int, str]:
    return dict(db.execute("SELECT id, kind FROM proposals WHERE server_id = ?", (server_id,)))


def has_any_by(db: Connection, author_discord_id: int) -> bool:
    return bool(db.execute("SELECT 1 FROM proposals WHERE author_discord_id = ?", (author_discord_id,)).fetchall())


def remove_by(db: Connection, author_discord_id: int) -> int:
    """Deletes all of a member's proposals, and returns how many there were."""
    return db.execute("DELETE FROM proposals WHERE author_discord_id = ?", (author_discord_id,)).rowcount


def oldest(db: Connection) -> int | None:
    asked_at: int | None = db.execute("SELECT min(asked_at) FROM proposals").fetchone()[0]
    return asked_at


def remove_before(db: Connection, asked_at: int) -> None:
    db.execute("DELETE FROM proposals WHERE asked_at < ?", (asked_at,))


def keep_newest(db: Connection, server_id: int, author_discord_id: int, most: int) -> None:
    db.execute(
        """DELETE FROM proposals WHERE id IN (SELECT id FROM proposals WHERE server_id = ? AND author_discord_id = ?
        ORDER BY id DESC LIMIT -1 OFFSET ?)""",
        (server_id, author_discord_id, most),
    )
