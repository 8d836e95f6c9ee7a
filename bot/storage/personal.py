"""Reads what is stored about a player besides their games, for the copy of their data that they may ask for."""

from sqlite3 import Connection

from bot.storage.players import FAMILY


def removed_from(db: Connection, player: int) -> list[str]:
    """Returns the names of the events that an organiser took the player out of."""
    sql = f"SELECT name FROM events WHERE id IN (SELECT event_id FROM removals WHERE player_id IN {FAMILY}) ORDER BY id"
    return [name for (name,) in db.execute(sql, {"player": player})]


def asked_about(db: Connection, player: int) -> list[tuple[int, int]]:
    """Returns the number of each match that the player was asked about, and whether they said theirs was another."""
    sql = f"""SELECT number, other_id IS NOT NULL FROM acknowledgements CROSS JOIN matches ON id = match_id
        WHERE player_id IN {FAMILY} ORDER BY number"""
    return db.execute(sql, {"player": player}).fetchall()
