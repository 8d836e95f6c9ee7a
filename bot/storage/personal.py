"""Reads what is stored about a player besides their games, for the copy of their data that they may ask for."""

from sqlite3 import Connection

from bot.storage.players import FAMILY


def removed_from(db: Connection, player: int) -> list[str]:
    """Returns the names of the events that an organiser took the player out of."""
    sql = f"SELECT name FROM events WHERE id IN (SELECT event_id FROM removals WHERE player_id IN {FAMILY}) ORDER BY id"
    return [name for (name,) in db.execute(sql, {"player": player})]


def byes(db: Connection, player: int) -> list[tuple[str, int, str]]:
    """Returns the event, the round and the kind of each of the player's byes, which include announced absences."""
    sql = f"""SELECT name, round, verdict FROM events v CROSS JOIN entrants e ON e.event_id = v.id
        CROSS JOIN pairings p ON p.event_id = v.id AND sides = json_array(json_array(e.id))
        WHERE EXISTS (SELECT 1 FROM json_each(e.players) WHERE value IN {FAMILY}) ORDER BY v.id, round"""
    return db.execute(sql, {"player": player}).fetchall()


def asked_about(db: Connection, player: int) -> list[tuple[int, int]]:
    """Returns the number of each match that the player was asked about, and whether they said theirs was another."""
    sql = f"""SELECT number, other_id IS NOT NULL FROM acknowledgements CROSS JOIN matches ON id = match_id
        WHERE player_id IN {FAMILY} ORDER BY number"""
    return db.execute(sql, {"player": player}).fetchall()
