"""Titles: what matches were plays of, such as Azul. Members call them games."""

from collections.abc import Iterable
from sqlite3 import Connection
from typing import NamedTuple

from bot.ladder import names
from bot.storage.meta import fresh_id

# A title is never deleted, since void matches keep it. One that has only such matches is no longer offered or counted.
_IN_USE = """(
    EXISTS (SELECT 1 FROM matches WHERE title_id = titles.id AND status IN ('counted', 'waiting', 'disputed'))
    OR titles.id IN (SELECT title_id FROM events WHERE status = 'running'))"""


class Title(NamedTuple):
    id: int
    name: str


def get(db: Connection, server_id: int, title_id: int) -> Title | None:
    row = db.execute("SELECT id, name FROM titles WHERE server_id = ? AND id = ?", (server_id, title_id)).fetchone()
    return Title(*row) if row else None


def by_name(db: Connection, server_id: int, name: str) -> Title | None:
    sql = "SELECT id, name FROM titles WHERE server_id = ? AND name_key = ?"
    row = db.execute(sql, (server_id, names.title_key(name))).fetchone()
    return Title(*row) if row else None


def in_use(db: Connection, server_id: int, typed: str = "", most: int = -1) -> list[str]:
    """Returns the names that contain the `typed` text: an equal one first, and then the most recently used."""
    sql = f"""SELECT name FROM titles WHERE server_id = ?1 AND instr(name_key, ?2) AND {_IN_USE}
        ORDER BY name_key = ?2 DESC, used_at DESC, id DESC LIMIT ?3"""
    return [name for (name,) in db.execute(sql, (server_id, names.title_key(typed), most))]


def is_in_use(db: Connection, title_id: int) -> bool:
    return db.execute(f"SELECT 1 FROM titles WHERE id = ? AND {_IN_USE}", (title_id,)).fetchone() is not None


def count_in_use(db: Connection, server_id: int) -> int:
    return int(db.execute(f"SELECT count(*) FROM titles WHERE server_id = ? AND {_IN_USE}", (server_id,)).fetchone()[0])


def add(db: Connection, server_id: int, name: str, now: int) -> Title:
    new = Title(fresh_id(db, "titles"), name)
    db.execute("INSERT INTO titles VALUES (?, ?, ?, ?, ?)", (new.id, server_id, name, names.title_key(name), now))
    return new


def save(db: Connection, title: Title, now: int) -> Title:
    """Saves the title's spelling, which must have the key that it had, and marks the title as just used."""
    db.execute("UPDATE titles SET name = ?, used_at = ? WHERE id = ?", (title.name, now, title.id))
    return title


def give(db: Connection, titled: Iterable[tuple[int, int | None]], batch_id: int | None = None) -> None:
    """Sets matches' titles. Each pair is a match's id and a title's, or None to clear it."""
    sql = "UPDATE matches SET title_id = ?, titled_by_batch = ? WHERE id = ?"
    db.executemany(sql, ((title_id, batch_id, match_id) for match_id, title_id in titled))


def take_back(db: Connection, batch_id: int) -> int:
    """Clears the titles that an import gave to matches that were stored already, and returns how many."""
    sql = """UPDATE matches SET title_id = NULL, titled_by_batch = NULL
        WHERE title_id IS NOT NULL AND titled_by_batch = ?"""
    return db.execute(sql, (batch_id,)).rowcount
