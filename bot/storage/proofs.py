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
    """Returns a match's proofs, oldest first, each under the player that its record counts as."""
    sql = """SELECT coalesce(counts_as, p.id), channel_id, message_id, is_on_report
        FROM proofs CROSS JOIN players p ON p.id = player_id WHERE match_id = ? ORDER BY message_id"""
    return list(map(Proof._make, db.execute(sql, (match_id,))))


def shown_by(db: Connection, player: int) -> list[tuple[int, int, int]]:
    """Returns the match's number, the channel and the message of each picture that the player has shown."""
    sql = f"""SELECT number, f.channel_id, message_id FROM proofs f CROSS JOIN matches m ON m.id = match_id
        WHERE player_id IN {FAMILY} ORDER BY message_id"""
    return db.execute(sql, {"player": player}).fetchall()


def erase(db: Connection, player: int) -> None:
    """Forgets the pictures that the player showed, and those of their matches, since a picture may name its players."""
    sql = f"""DELETE FROM proofs WHERE player_id IN {FAMILY}
        OR match_id IN (SELECT match_id FROM participants WHERE player_id IN {FAMILY})"""
    db.execute(sql, {"player": player})
