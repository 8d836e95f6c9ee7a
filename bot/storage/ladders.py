"""Ladders and their settings. A ladder's rating rules are facts, so they are stored by `rulings.py`."""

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


def every(db: Connection) -> list[Ladder]:
    return [Ladder(*row) for row in db.execute(f"SELECT {_COLUMNS} FROM ladders")]


def add(db: Connection, ladder: Ladder) -> Ladder:
    ladder = ladder._replace(id=fresh_id(db, "ladders"))
    db.execute(f"INSERT INTO ladders ({_COLUMNS}) VALUES ({', '.join('?' for _ in ladder)})", ladder)
    return ladder


def save(db: Connection, ladder: Ladder) -> None:
    assignments = ", ".join(f"{column} = :{column}" for column in Ladder._fields[2:])
    db.execute(f"UPDATE ladders SET {assignments} WHERE id = :id", ladder._asdict())
    touch(db, ladder.id)


def touch(db: Connection, ladder_id: int | None = None) -> None:
    """Marks a published ladder's web page as out of date. With no `ladder_id`, marks every published ladder's."""
    db.execute("UPDATE ladders SET revision = revision + 1 WHERE publish AND id = coalesce(?, id)", (ladder_id,))


def touch_those_with_a_series(db: Connection) -> None:
    """Marks as out of date the web pages that may show a series, which can span several ladders."""
    sql = "SELECT ladder_id FROM events WHERE series_id NOT NULL"
    db.execute(f"UPDATE ladders SET revision = revision + 1 WHERE publish AND id IN ({sql})")


def touch_those_of(db: Connection, player_id: int) -> None:
    """Marks as out of date the web pages that may show the player: ladders that rate them, and ladders with events."""
    db.execute(
        """UPDATE ladders SET revision = revision + 1 WHERE publish AND (
            EXISTS (SELECT 1 FROM trails WHERE ladder_id = ladders.id AND player_id = ?)
            OR id IN (SELECT ladder_id FROM events))""",
        (player_id,),
    )


def note_erasure(db: Connection) -> None:
    """Records that every web page that is out of date may show an erased name.

    Call it after the erasure has marked the pages that it affects with `touch` or `touch_those_of`.
    """
    db.execute("UPDATE ladders SET erased_revision = revision")


class Page(NamedTuple):
    """The web page of a ladder that is published, or once was."""

    ladder_id: int
    name: str
    is_public: bool
    is_behind: bool
    may_show_erased: bool


def pages(db: Connection, server_id: int) -> list[Page]:
    sql = """SELECT l.id, page, publish AND left_at IS NULL, page_revision IS NOT l.revision,
            coalesce(coalesce(page_revision, -1) < erased_revision, 0)
        FROM ladders l JOIN servers s ON s.id = server_id WHERE s.id = ? AND page IS NOT NULL"""
    return [Page(*row) for row in db.execute(sql, (server_id,))]


def revision(db: Connection, ladder_id: int) -> int:
    return int(db.execute("SELECT revision FROM ladders WHERE id = ?", (ladder_id,)).fetchone()[0])


def may_show_page(db: Connection, ladder_id: int, revision: int) -> bool:
    """Returns whether a page drawn at `revision` may be published: it is still wanted, and has no name erased since."""
    sql = """SELECT 1 FROM ladders l JOIN servers s ON s.id = server_id
        WHERE l.id = ? AND publish AND left_at IS NULL AND coalesce(erased_revision, 0) <= ?"""
    return bool(db.execute(sql, (ladder_id, revision)).fetchall())


def mark_page_written(db: Connection, ladder_id: int, revision: int) -> None:
    db.execute("UPDATE ladders SET page_revision = ? WHERE id = ?", (revision, ladder_id))


def forget_pages(db: Connection) -> None:
    """Marks every web page as never written, so that upkeep draws them all again."""
    db.execute("UPDATE ladders SET page_revision = NULL")
