"""Series, and how each scores. An event names the series that it counts for."""

import json
from sqlite3 import Connection
from typing import NamedTuple

from bot.pairing.series import USUAL_POINTS
from bot.storage.meta import fresh_id


class Series(NamedTuple):
    id: int
    name: str
    points: tuple[float, ...] = USUAL_POINTS  # For first place, second place and so on.
    best: int | None = None  # How many of a player's events count; None for all.


def _select(db: Connection, condition: str, *values: object) -> list[Series]:
    rows = db.execute(
        f"""SELECT id, name, points, best FROM series WHERE {condition}
        ORDER BY (SELECT max(id) FROM events WHERE series_id = series.id) DESC, id DESC""",
        values,
    )
    return [Series(series_id, name, tuple(json.loads(points)), best) for series_id, name, points, best in rows]


def of_server(db: Connection, server_id: int) -> list[Series]:
    """Returns the server's series, first the one with the newest event."""
    return _select(db, "server_id = ?", server_id)


def get(db: Connection, series_id: int) -> Series:
    return _select(db, "id = ?", series_id)[0]


def add(db: Connection, server_id: int, name: str) -> Series:
    new = Series(fresh_id(db, "series"), name)
    db.execute("INSERT INTO series VALUES (?, ?, ?, ?, NULL)", (new.id, server_id, name, json.dumps(new.points)))
    return new


def save(db: Connection, series: Series) -> None:
    values = json.dumps(series.points), series.best, series.id
    db.execute("UPDATE series SET points = ?, best = ? WHERE id = ?", values)


def remove_unused(db: Connection) -> None:
    """Deletes each series that has no event and no setting of its own, as one that was made by a typo has not."""
    db.execute(
        """DELETE FROM series WHERE points = ? AND best IS NULL
        AND NOT EXISTS (SELECT 1 FROM events WHERE series_id = series.id)""",
        (json.dumps(USUAL_POINTS),),
    )
