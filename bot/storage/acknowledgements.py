"""Who knows of which match, so that nobody is asked about one that they have seen."""

from collections.abc import Iterable
from sqlite3 import Connection
from typing import NamedTuple

from bot.storage.players import FAMILY


class Answer(NamedTuple):
    """To the question whether a game was a certain match."""

    was_another: bool
    pairing_id: int | None = None  # The board whose game was being entered.


def add(db: Connection, server_id: int, numbers: Iterable[int], player: int, answer: Answer) -> None:
    db.executemany(
        "REPLACE INTO acknowledgements SELECT id, ?, ?, ? FROM matches WHERE server_id = ? AND number = ?",
        [(player, *answer, server_id, number) for number in numbers],
    )


def answer_of(db: Connection, match_id: int, player: int) -> Answer | None:
    sql = f"SELECT was_another, pairing_id FROM acknowledgements WHERE match_id = :match AND player_id IN {FAMILY}"
    row = db.execute(sql, {"match": match_id, "player": player}).fetchone()
    return Answer(*row) if row else None


def has_handled(db: Connection, match_id: int, player: int | None) -> bool:
    """Whether an organiser imported the match, or recorded, accepted or corrected it. None is the host."""
    sql = f"""SELECT EXISTS (SELECT 1 FROM batches
            WHERE id = m.batch_id AND (author_id IS :player OR author_id IN {FAMILY}))
        OR EXISTS (SELECT 1 FROM log INDEXED BY log_by_match
            WHERE server_id = m.server_id AND match_number = m.number AND actor_id IN {FAMILY})
        FROM matches m WHERE id = :match"""
    return bool(db.execute(sql, {"match": match_id, "player": player}).fetchone()[0])
