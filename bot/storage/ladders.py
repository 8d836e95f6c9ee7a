"""Ladders and their settings. Their rating rules are facts, in `rulings`."""

from sqlite3 import Connection
from typing import Literal, NamedTuple

from bot.storage.meta import fresh_id

Confirmation = Literal["opponent", "anyone", "none", "automatic"]


class Ladder(NamedTuple):
    id: int
    server_id: int
    name: str
    channel_id: int | None = None
    archived: bool = False
    confirmation: Confirmation = "opponent"
    confirm_hours: int = 48
    qualify_games: int = 0
    inactive_days: int = 90
    repeat_limit: int = 0
    qualify_opponents: int = 0
    publish: bool = False
    page: str | None = None


_COLUMNS = ", ".join(Ladder._fields)


def of_server(db: Connection, server_id: int) -> list[Ladder]:
    rows = db.execute(f"SELECT {_COLUMNS} FROM ladders WHERE server_id = ? ORDER BY id", (server_id,))
    return [Ladder(*row) for row in rows]


def of_all_servers(db: Connection) -> list[Ladder]:
    return [Ladder(*row) for row in db.execute(f"SELECT {_COLUMNS} FROM ladders")]


def add(db: Connection, ladder: Ladder) -> Ladder:
    ladder = ladder._replace(id=fresh_id(db, "ladders"))
    db.execute(f"INSERT INTO ladders ({_COLUMNS}) VALUES ({', '.join('?' for _ in ladder)})", ladder)
    return ladder


def save(db: Connection, ladder: Ladder) -> None:
    assignments = ", ".join(f"{column} = :{column}" for column in Ladder._fields[2:])
    db.execute(f"UPDATE ladders SET {assignments} WHERE id = :id", ladder._asdict())


class PublishedPage(NamedTuple):
    ladder_id: int
    server_id: int
    name: str
    is_behind: bool


def published(db: Connection) -> list[PublishedPage]:
    sql = """SELECT l.id, s.id, page, page_revision IS NOT revision FROM ladders l JOIN servers s ON s.id = server_id
        WHERE publish AND left_at IS NULL"""
    return [PublishedPage(*row) for row in db.execute(sql)]


def mark_page_written(db: Connection, ladder_id: int, revision: int) -> None:
    db.execute("UPDATE ladders SET page_revision = ? WHERE id = ?", (revision, ladder_id))
