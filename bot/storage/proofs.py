"""Where the pictures are that players have shown for a match. Discord keeps the pictures, and this only their place."""

from sqlite3 import Connection
from typing import NamedTuple

from bot.storage.players import FAMILY


class Proof(NamedTuple):
    player_id: int  # Who showed it.
    channel_id: int
    message_id: int
    is_on_report: bool  # It is on the match's own message, and not on one of its own.


def add(db: Connection, match_id: int, proof: Proof) -> None:
    sql = f"INSERT INTO proofs (match_id, {', '.join(Proof._fields)}) VALUES (?, ?, ?, ?, ?)"
    db.execute(sql, (match_id, *proof))


def of_match(db: Connection, match_id: int) -> list[Proof]:
    """Returns a match's proofs, oldest first, but none whose message is known to have been deleted."""
    sql = """SELECT coalesce(counts_as, p.id), f.channel_id, f.message_id, is_on_report
        FROM proofs f CROSS JOIN players p ON p.id = player_id WHERE match_id = ?1 AND NOT EXISTS (
            SELECT 1 FROM messages g WHERE g.server_id = p.server_id AND kind = 'match' AND subject_id = ?1
                AND g.message_id = f.message_id AND problem IN ('message deleted', 'channel deleted'))
        ORDER BY f.message_id"""
    return list(map(Proof._make, db.execute(sql, (match_id,))))


def has_any(db: Connection, match_id: int) -> bool:
    return db.execute("SELECT 1 FROM proofs WHERE match_id = ?", (match_id,)).fetchone() is not None


def shown_by(db: Connection, player: int) -> list[tuple[int, int, int]]:
    """Returns the match's number, the channel and the message of each picture that the player has shown."""
    sql = f"""SELECT number, f.channel_id, message_id FROM proofs f CROSS JOIN matches m ON m.id = match_id
        WHERE player_id IN {FAMILY} ORDER BY message_id"""
    return db.execute(sql, {"player": player}).fetchall()


def erase(db: Connection, player: int) -> None:
    """Stops all links to the pictures that the player showed, and to those of their matches, which may name them.

    The rows stay, since an event's game keeps its message only while that may have a picture.
    """
    sql = f"""UPDATE proofs SET player_id = NULL WHERE player_id IN {FAMILY}
        OR match_id IN (SELECT match_id FROM participants WHERE player_id IN {FAMILY})"""
    db.execute(sql, {"player": player})
