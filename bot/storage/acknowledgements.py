"""Records which matches a player knows of, so that nobody is asked about a match that they have already seen."""

from collections.abc import Iterable
from sqlite3 import Connection
from typing import NamedTuple

from bot.storage.players import FAMILY


class Answer(NamedTuple):
    """What a player answered when asked whether the game that they were entering was an existing match."""

    was_another: bool
    pairing_id: int | None  # The board whose game was being entered.


def add_known(db: Connection, match_id: int, player: int) -> None:
    """Records that the player knows of the match, in place of any earlier answer of theirs about it."""
    db.execute("REPLACE INTO acknowledgements VALUES (?, ?, NULL, NULL)", (match_id, player))


def add_told_apart(
    db: Connection, server_id: int, pairs: Iterable[tuple[int, int]], player: int, pairing_id: int | None = None
) -> None:
    """Records that the player said that their game was not an existing match.

    Each pair holds two match numbers: the match that they were asked about, and the match that they then entered.
    """
    db.executemany(
        """REPLACE INTO acknowledgements SELECT asked.id, ?4, made.id, ?5 FROM matches asked, matches made
        WHERE asked.server_id = ?1 AND asked.number = ?2 AND made.server_id = ?1 AND made.number = ?3""",
        [(server_id, *pair, player, pairing_id) for pair in pairs],
    )


def answer_of(db: Connection, match_id: int, player: int) -> Answer | None:
    """Returns what the player answered about the match, or None.

    An answer of "another game" is ignored once that game is voided or cancelled, as it may have been the mistake.
    """
    sql = f"""SELECT other_id IS NOT NULL, pairing_id FROM acknowledgements
        WHERE match_id = :match AND player_id IN {FAMILY}
        AND NOT EXISTS (SELECT 1 FROM matches WHERE id = other_id AND status IN ('void', 'cancelled'))"""
    row = db.execute(sql, {"match": match_id, "player": player}).fetchone()
    return Answer(*row) if row else None


def has_handled(db: Connection, match_id: int, player: int | None) -> bool:
    """Returns whether `player` imported the match, or has a log entry about it, such as for accepting or editing it.

    A `player` of None stands for the host's command line.
    """
    sql = f"""SELECT EXISTS (SELECT 1 FROM batches
            WHERE id = m.batch_id AND (author_id IS :player OR author_id IN {FAMILY}))
        OR EXISTS (SELECT 1 FROM log INDEXED BY log_by_match
            WHERE server_id = m.server_id AND match_number = m.number AND actor_id IN {FAMILY})
        FROM matches m WHERE id = :match"""
    return bool(db.execute(sql, {"match": match_id, "player": player}).fetchone()[0])
