"""The pages of an event: which round, or which part of one, each of its messages shows."""

from sqlite3 import Connection
from typing import NamedTuple


class RoundPage(NamedTuple):
    """One message of pairings: a part of a round, or with round 0, a part of the whole draw."""

    id: int
    event_id: int
    round: int
    part: int
    is_taken_back: bool


_PAGE_MESSAGES = """round_pages g JOIN events v ON v.id = event_id
    CROSS JOIN messages m ON m.server_id = v.server_id AND kind = 'round' AND subject_id = g.id"""


def of_event(db: Connection, event_id: int) -> list[RoundPage]:
    sql = "SELECT * FROM round_pages WHERE event_id = ? AND NOT is_taken_back ORDER BY id"
    return [RoundPage(*row) for row in db.execute(sql, (event_id,))]


def get(db: Connection, page_id: int) -> RoundPage:
    return RoundPage(*db.execute("SELECT * FROM round_pages WHERE id = ?", (page_id,)).fetchone())


def newest(db: Connection, event_id: int) -> int | None:
    """Returns the id of the page that was posted last, even if it has been taken back, unless its message is gone."""
    sql = f"""SELECT max(g.id) FROM {_PAGE_MESSAGES} WHERE event_id = ? AND problem IS NOT 'message deleted'"""
    page_id: int | None = db.execute(sql, (event_id,)).fetchone()[0]
    return page_id


def is_round_up(db: Connection, event_id: int, round_number: int) -> bool:
    """Whether the round, or the whole draw, has messages and the bot can still edit them all."""
    sql = f"""SELECT min(problem IS NULL) FROM {_PAGE_MESSAGES}
        WHERE event_id = ? AND round IN (0, ?) AND NOT is_taken_back"""
    return bool(db.execute(sql, (event_id, round_number)).fetchone()[0])


def add(db: Connection, event_id: int, round_number: int, part: int) -> int:
    sql = "INSERT INTO round_pages (event_id, round, part) VALUES (?, ?, ?) RETURNING id"
    ((page_id,),) = db.execute(sql, (event_id, round_number, part))
    return int(page_id)


def take_back(db: Connection, page_id: int) -> None:
    db.execute("UPDATE round_pages SET is_taken_back = 1 WHERE id = ?", (page_id,))
