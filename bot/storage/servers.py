"""Servers, their counters, and the few values that belong to no server."""

from sqlite3 import Connection
from typing import NamedTuple
from zoneinfo import ZoneInfo


class Server(NamedTuple):
    id: int
    timezone: str = "UTC"
    organiser_role_id: int | None = None
    default_ladder_id: int = 0
    revision: int = 0

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.timezone)


class Holding(NamedTuple):
    """How much a server has stored."""

    server_id: int
    left_at: int | None
    players: int
    matches: int


def get(db: Connection, server_id: int) -> Server | None:
    row = db.execute(
        "SELECT id, timezone, organiser_role_id, default_ladder_id, revision FROM servers WHERE id = ?", (server_id,)
    ).fetchone()
    return Server(*row) if row else None


def save(db: Connection, server: Server) -> None:
    db.execute(
        """INSERT INTO servers (id, timezone, organiser_role_id, default_ladder_id) VALUES (?, ?, ?, ?)
        ON CONFLICT (id) DO UPDATE SET timezone = excluded.timezone, organiser_role_id = excluded.organiser_role_id,
            default_ladder_id = excluded.default_ladder_id""",
        server[:4],
    )


def take_numbers(db: Connection, server_id: int, entries: int, matches: int = 0) -> tuple[int, int]:
    """Reserves runs of entry and match numbers, and returns the first of each."""
    ((last_entry, last_match),) = db.execute(
        """UPDATE servers SET last_entry = last_entry + ?, last_match = last_match + ? WHERE id = ?
        RETURNING last_entry, last_match""",
        (entries, matches, server_id),
    )
    return last_entry - entries + 1, last_match - matches + 1


def touch(db: Connection, server_id: int) -> None:
    """Marks the server's boards and roles as behind."""
    db.execute("UPDATE servers SET revision = revision + 1 WHERE id = ?", (server_id,))


def mark_published(db: Connection, server_id: int, revision: int) -> None:
    db.execute("UPDATE servers SET published_revision = ? WHERE id = ?", (revision, server_id))


def set_left(db: Connection, server_id: int, left_at: int | None) -> None:
    db.execute("UPDATE servers SET left_at = ? WHERE id = ?", (left_at, server_id))


def presence(db: Connection) -> dict[int, bool]:
    """For every stored server, whether the bot was in it when last seen."""
    return {server_id: bool(present) for server_id, present in db.execute("SELECT id, left_at IS NULL FROM servers")}


def holdings(db: Connection) -> list[Holding]:
    rows = db.execute(
        """SELECT id, left_at, (SELECT count(*) FROM players WHERE server_id = s.id), last_match
        FROM servers s ORDER BY id"""
    )
    return [Holding(*row) for row in rows]


def erase(db: Connection, server_ids: list[int]) -> None:
    db.executemany("DELETE FROM servers WHERE id = ?", zip(server_ids))


def recall(db: Connection, key: str) -> str | None:
    row = db.execute("SELECT value FROM meta WHERE key = ?", (key,)).fetchone()
    return row[0] if row else None


def remember(db: Connection, key: str, value: str) -> None:
    db.execute("INSERT OR REPLACE INTO meta VALUES (?, ?)", (key, value))
