"""Who knows of which match, so that nobody is asked about one that they have seen."""

from collections.abc import Iterable
from sqlite3 import Connection
from typing import NamedTuple

from bot.storage.players import FAMILY


class Answer(NamedTuple):
    """To the question whether a game was a certain match."""

    was_another: bool
    pairing_id: int | None  # The board whose game was being entered.


def add_known(db: Connection, match_id: int, player: int) -> None:
    db.execute("REPLACE INTO acknowledgements VALUES (?, ?, NULL, NULL)", (match_id, player))


def add_told_apart(
    db: Connection, server_id: int, pairs: Iterable[tuple[int, int]], player: int, pairing_id: int | None = None
) -> None:
    """Each pair is the number of a match that the player was asked about, and that of the match that they then made."""
    db.executemany(
        """REPLACE INTO acknowledgements SELECT asked.id, ?4, made.id, ?5 FROM matches asked, matches made
        WHERE asked.server_id = ?1 AND asked.number = ?2 AND made.server_id = ?1 AND made.number = ?3""",
        [(server_id, *pair, player, pairing_id) for pair in pairs],
    )


def answer_of(db: Connection, match_id: int, player: int) -> Answer | None:
    """An answer of "another game" lapses when that game is taken back, since the answer may have been the mistake."""
    sql = f"""SELECT other_id IS NOT NULL, pairing_id FROM acknowledgements
        WHERE match_id = :match AND player_id IN {FAMILY}
        AND NOT EXISTS (SELECT 1 FROM matches WHERE id = other_id AND status IN ('void', 'cancelled'))"""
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
