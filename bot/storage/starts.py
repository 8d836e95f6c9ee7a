"""Starting ratings, each under the player record that it was entered for, including those that do not count."""

import json
from collections.abc import Collection, Iterable
from sqlite3 import Connection
from typing import NamedTuple

from bot.ladder.facts import BEGINNING
from bot.storage.players import FAMILY


class Start(NamedTuple):
    entry: int
    record: int
    rating: float
    entered_at: int
    batch_id: int | None
    set_aside_by: int | None  # The entry number of the merge that chose another starting rating over this one.
    is_spare: bool  # A spare counts only once the batch that gave the player's starting rating is undone.

    @property
    def counts(self) -> bool:
        return self.set_aside_by is None and not self.is_spare


_ONE = f"ladder_id = ? AND at = {BEGINNING} AND entry = ?"


def of_player(db: Connection, ladder_id: int, player: int) -> list[Start]:
    """Returns the starting ratings of the player and of every record merged into them, in order of entry."""
    sql = f"""SELECT entry, player_id, value, entered_at, batch_id, set_aside_by, is_spare
        FROM rulings INDEXED BY rulings_by_player
        WHERE player_id IN {FAMILY} AND ladder_id = :ladder AND at = {BEGINNING} ORDER BY entry"""
    rows = db.execute(sql, {"ladder": ladder_id, "player": player})
    return [Start(entry, record, json.loads(value), *rest) for entry, record, value, *rest in rows]


def holding(starts: Iterable[Start]) -> float | None:
    """Returns the starting rating in effect, which is the last one entered of those that count, or None."""
    return next((start.rating for start in reversed([*starts]) if start.counts), None)


def save(db: Connection, ladder_id: int, starts: Iterable[Start]) -> None:
    db.executemany(
        f"UPDATE rulings SET player_id = ?, value = ?, batch_id = ?, set_aside_by = ? WHERE {_ONE}",
        ((s.record, json.dumps(s.rating), s.batch_id, s.set_aside_by, ladder_id, s.entry) for s in starts),
    )


def make_spare(db: Connection, ladder_id: int, entries: Iterable[int]) -> None:
    db.executemany(f"UPDATE rulings SET is_spare = 1 WHERE {_ONE}", ((ladder_id, entry) for entry in entries))


def remove(db: Connection, ladder_id: int, starts: Iterable[Start]) -> None:
    db.executemany(f"DELETE FROM rulings WHERE {_ONE}", ((ladder_id, start.entry) for start in starts))


def first_game(db: Connection, ladder_id: int, records: Collection[int]) -> tuple[int, int] | None:
    """Returns the time and entry number of the earliest counted match that was entered under one of the records."""
    sql = """SELECT m.played_at, m.entry
        FROM participants INDEXED BY participants_by_player CROSS JOIN matches m ON m.id = match_id
        WHERE player_id IN (SELECT value FROM json_each(?)) AND m.ladder_id = ? AND m.status = 'counted'
        ORDER BY +m.played_at, m.entry LIMIT 1"""
    found: tuple[int, int] | None = db.execute(sql, (json.dumps([*records]), ladder_id)).fetchone()
    return found


def has_game_before(db: Connection, ladder_id: int, records: Collection[int], start: Start) -> bool:
    """Returns whether one of the records has a counted match that was entered before `start`, outside its batch."""
    sql = """SELECT 1 FROM participants INDEXED BY participants_by_player CROSS JOIN matches m ON m.id = match_id
        WHERE player_id IN (SELECT value FROM json_each(?)) AND m.ladder_id = ? AND m.status = 'counted'
            AND m.entry < ? AND m.batch_id IS NOT ?"""
    return db.execute(sql, (json.dumps([*records]), ladder_id, start.entry, start.batch_id)).fetchone() is not None


def imported_and_set_aside(db: Connection, ladder_id: int) -> set[tuple[int, float]]:
    """Returns the record id and rating of each starting rating that came from a batch and that a merge set aside."""
    sql = f"""SELECT player_id, value FROM rulings
        WHERE ladder_id = ? AND at = {BEGINNING} AND set_aside_by IS NOT NULL AND batch_id IS NOT NULL"""
    return {(record, json.loads(value)) for record, value in db.execute(sql, (ladder_id,))}


def affected_by(db: Connection, server_id: int, batch_id: int) -> dict[int, int]:
    """Maps each player whose starting rating may depend on the batch to the entry number of their first fact in it.

    These are the players to whom the batch gave a starting rating, and merged players who have a match in the batch.
    """
    sql = f"""WITH merged(id) AS (
            SELECT counts_as FROM players WHERE server_id = :server AND merge_entry IS NOT NULL),
        facts(record, entry) AS (
            SELECT player_id, entry FROM rulings WHERE batch_id = :batch AND at = {BEGINNING}
            UNION ALL SELECT p.id, m.entry FROM players p
                CROSS JOIN participants INDEXED BY participants_by_player ON player_id = p.id
                CROSS JOIN matches m ON m.id = match_id
            WHERE p.server_id = :server AND coalesce(p.counts_as, p.id) IN merged AND m.batch_id = :batch)
        SELECT coalesce(counts_as, id), min(entry) FROM facts CROSS JOIN players ON id = record GROUP BY 1"""
    return dict(db.execute(sql, {"server": server_id, "batch": batch_id}))
