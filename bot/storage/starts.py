"""Starting ratings by the record that they were entered under, with those that do not count at present."""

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
    set_aside_by: int | None  # The entry number of the merge in which it lost.
    is_spare: bool  # It takes over if the batch that gave the player's start is undone.

    @property
    def counts(self) -> bool:
        return self.set_aside_by is None and not self.is_spare


_ONE = f"ladder_id = ? AND at = {BEGINNING} AND entry = ?"


def of_player(db: Connection, ladder_id: int, player: int) -> list[Start]:
    """Of all the player's records, in the order of entry."""
    sql = f"""SELECT entry, player_id, value, entered_at, batch_id, set_aside_by, is_spare
        FROM rulings INDEXED BY rulings_by_player
        WHERE player_id IN {FAMILY} AND ladder_id = :ladder AND at = {BEGINNING} ORDER BY entry"""
    rows = db.execute(sql, {"ladder": ladder_id, "player": player})
    return [Start(entry, record, json.loads(value), *rest) for entry, record, value, *rest in rows]


def holding(starts: Iterable[Start]) -> float | None:
    """Of those that count, the one that was entered last holds."""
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
    """The time and the entry number of the earliest counted match that was entered under one of the records."""
    sql = """SELECT m.played_at, m.entry
        FROM participants INDEXED BY participants_by_player CROSS JOIN matches m ON m.id = match_id
        WHERE player_id IN (SELECT value FROM json_each(?)) AND m.ladder_id = ? AND m.status = 'counted'
        ORDER BY +m.played_at, m.entry LIMIT 1"""
    found: tuple[int, int] | None = db.execute(sql, (json.dumps([*records]), ladder_id)).fetchone()
    return found


def has_game_before(db: Connection, ladder_id: int, records: Collection[int], start: Start) -> bool:
    """Whether a counted match was entered under one of the records before the start's batch."""
    sql = """SELECT 1 FROM participants INDEXED BY participants_by_player CROSS JOIN matches m ON m.id = match_id
        WHERE player_id IN (SELECT value FROM json_each(?)) AND m.ladder_id = ? AND m.status = 'counted'
            AND m.entry < ? AND m.batch_id IS NOT ?"""
    return db.execute(sql, (json.dumps([*records]), ladder_id, start.entry, start.batch_id)).fetchone() is not None


def imported_and_set_aside(db: Connection, ladder_id: int) -> set[tuple[int, float]]:
    """The starts from files and sheets that lost in a merge, each as its record and its rating."""
    sql = f"""SELECT player_id, value FROM rulings
        WHERE ladder_id = ? AND at = {BEGINNING} AND set_aside_by IS NOT NULL AND batch_id IS NOT NULL"""
    return {(record, json.loads(value)) for record, value in db.execute(sql, (ladder_id,))}


def affected_by(db: Connection, server_id: int, batch_id: int) -> dict[int, int]:
    """The players whose start may depend on a batch, each with the entry number of their first fact in it.

    It gave them one, or it has a game of theirs and they are several records.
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
