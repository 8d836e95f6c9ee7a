"""Batches. A batch is one import or one sheet of results, and can be undone as a whole."""

import json
from collections.abc import Iterable
from sqlite3 import Connection
from typing import NamedTuple


class Batch(NamedTuple):
    id: int
    ladder_id: int
    number: int
    imported_at: int
    dated: bool
    undone: bool


_COLUMNS = ", ".join(Batch._fields)


def add(db: Connection, server_id: int, ladder_id: int, now: int, dated: bool, author_id: int | None) -> Batch:
    (row,) = db.execute(
        f"""INSERT INTO batches (server_id, ladder_id, number, imported_at, dated, author_id)
        SELECT ?1, ?2, coalesce(max(number), 0) + 1, ?3, ?4, ?5 FROM batches WHERE server_id = ?1
        RETURNING {_COLUMNS}""",
        (server_id, ladder_id, now, dated, author_id),
    )
    return Batch(*row)


def of_server(db: Connection, server_id: int) -> list[Batch]:
    rows = db.execute(f"SELECT {_COLUMNS} FROM batches WHERE server_id = ? ORDER BY number", (server_id,))
    return [Batch(*row) for row in rows]


def size(db: Connection, batch_id: int) -> int:
    return int(db.execute("SELECT count(*) FROM matches WHERE batch_id = ?", (batch_id,)).fetchone()[0])


def undated(db: Connection, server_id: int) -> set[int]:
    """Returns the ids of the batches whose files had no dates, so that their matches have only the import's time."""
    return {batch for (batch,) in db.execute("SELECT id FROM batches WHERE server_id = ? AND NOT dated", (server_id,))}


def imported_among(db: Connection, server_id: int, numbers: Iterable[int]) -> set[int]:
    """Returns those of these match numbers whose matches came in a batch."""
    sql = """SELECT number FROM matches WHERE server_id = ? AND number IN (SELECT value FROM json_each(?))
        AND +batch_id IS NOT NULL"""
    return {number for (number,) in db.execute(sql, (server_id, json.dumps([*numbers])))}


def undo(db: Connection, batch_id: int) -> tuple[int, int | None]:
    """Voids the batch's counted matches and marks it undone. Returns their number and the time of the earliest."""
    counted = "batch_id = ? AND status = 'counted'"
    count, earliest = db.execute(
        f"SELECT count(*), min(played_at) FROM matches WHERE {counted}", (batch_id,)
    ).fetchone()
    db.execute(f"UPDATE matches SET status = 'void' WHERE {counted}", (batch_id,))
    db.execute("UPDATE batches SET undone = 1 WHERE id = ?", (batch_id,))
    return count, earliest


def note_links(db: Connection, batch_id: int, merged: Iterable[int]) -> None:
    """Records that the batch merged these player records, so that undoing the batch can separate them."""
    db.executemany("UPDATE players SET merged_by_batch = ? WHERE id = ?", ((batch_id, player) for player in merged))


def links(db: Connection, server_id: int, batch_id: int) -> list[int]:
    """Returns the ids of the player records that the batch merged into others, and that are still merged."""
    sql = "SELECT id FROM players WHERE server_id = ? AND merged_by_batch = ? ORDER BY id"
    return [player for (player,) in db.execute(sql, (server_id, batch_id))]


def left_behind(db: Connection, server_id: int) -> set[int]:
    """Returns the ids of the guests who played in an undone batch and have nothing else to their name.

    Such a guest has no open or counted match, no set rating and no part in a merge, and has not been erased.
    """
    rows = db.execute(
        """WITH played(id) AS (
            SELECT DISTINCT player_id FROM batches b CROSS JOIN matches m ON m.batch_id = b.id
            CROSS JOIN participants ON match_id = m.id WHERE b.server_id = ? AND undone)
        SELECT p.id FROM played CROSS JOIN players p ON p.id = played.id
        WHERE discord_id IS NULL AND merged_into IS NULL AND NOT forgotten
            AND NOT EXISTS (SELECT 1 FROM players WHERE counts_as = p.id)
            AND NOT EXISTS (SELECT 1 FROM rulings WHERE player_id = p.id)
            AND NOT EXISTS (SELECT 1 FROM participants CROSS JOIN matches m ON m.id = match_id
                WHERE player_id = p.id AND status NOT IN ('void', 'cancelled'))""",
        (server_id,),
    )
    return {player for (player,) in rows}
