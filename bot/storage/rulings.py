"""The facts that are not matches: set ratings, rule changes and seasons' ends."""

import json
from collections.abc import Iterable
from sqlite3 import Connection
from typing import Any

from bot.ladder.facts import END, FOUNDING, Moment, RatingSet, RuleChange, Ruling, SeasonEnd
from bot.ratings import registry
from bot.ratings.system import System
from bot.storage.players import FAMILY

_COUNTS = "set_aside_by IS NULL AND NOT is_spare"  # starts.py also reads the starting ratings that do not count.
_SELECT = f"""SELECT kind, at, written, entry, (SELECT coalesce(counts_as, id) FROM players WHERE id = player_id), value
    FROM rulings WHERE ladder_id = :ladder AND {_COUNTS}"""


def _ruling(kind: str, at: int, written: str | None, entry: int, player: int, value: str) -> Ruling:
    moment = Moment.from_stored(at, written)
    if kind == "rating":
        return RatingSet(at, entry, player, json.loads(value), written=moment.written)
    if kind == "rules":
        return RuleChange(at, entry, registry.loads(value))
    return SeasonEnd(at, entry, **json.loads(value), written=moment.written)


def _select(db: Connection, condition: str, **values: object) -> list[Any]:
    return [_ruling(*row) for row in db.execute(f"{_SELECT} AND {condition} ORDER BY at, entry", values)]


def since(db: Connection, ladder_id: int, at: int = FOUNDING) -> list[Ruling]:
    return _select(db, "at >= :at", ladder=ladder_id, at=at)


def of_batch(db: Connection, ladder_id: int, batch_id: int) -> list[Ruling]:
    return _select(db, "batch_id = :batch", ladder=ladder_id, batch=batch_id)


def seasons(db: Connection, ladder_id: int, since: int = FOUNDING) -> list[SeasonEnd]:
    return _select(db, "kind = 'season' AND at >= :since", ladder=ladder_id, since=since)


def season_before(db: Connection, ladder_id: int, key: tuple[int, int]) -> int | None:
    """Returns the entry number of the last season's end before `key`, which is a fact's time and entry number."""
    row = db.execute(
        """SELECT entry FROM rulings INDEXED BY rulings_by_kind WHERE ladder_id = ? AND kind = 'season'
        AND (at, entry) < (?, ?) ORDER BY at DESC, entry DESC LIMIT 1""",
        (ladder_id, *key),
    ).fetchone()
    return row[0] if row else None


def season_counts(db: Connection, server_id: int) -> dict[int, int]:
    """Returns the number of ended seasons by ladder id, for the ladders that have any."""
    sql = """SELECT ladder_id, count(*) FROM rulings INDEXED BY rulings_by_kind
        WHERE ladder_id IN (SELECT id FROM ladders WHERE server_id = ?) AND kind = 'season' GROUP BY ladder_id"""
    return dict(db.execute(sql, (server_id,)))


def rule_changes(db: Connection, ladder_id: int) -> list[RuleChange]:
    return _select(db, "kind = 'rules'", ladder=ladder_id)


def ratings_set(db: Connection, ladder_id: int, player: int) -> list[RatingSet]:
    return _select(db, f"player_id IN {FAMILY}", ladder=ladder_id, player=player)


def last_seeded(db: Connection, ladder_id: int, player: int) -> int:
    """Returns when an organiser last entered a rating for the player."""
    sql = f"SELECT max(entered_at) FROM rulings WHERE player_id IN {FAMILY} AND +ladder_id = :ladder AND {_COUNTS}"
    return int(db.execute(sql, {"ladder": ladder_id, "player": player}).fetchone()[0])


def first_seeded(db: Connection, ladder_id: int, player: int) -> int:
    """Returns when an organiser first entered a rating for the player."""
    sql = f"SELECT min(entered_at) FROM rulings WHERE player_id IN {FAMILY} AND +ladder_id = :ladder AND {_COUNTS}"
    return int(db.execute(sql, {"ladder": ladder_id, "player": player}).fetchone()[0])


def system_before(db: Connection, ladder_id: int, key: tuple[int, int] = (END, 0)) -> System:
    """Returns the rating system in force just before `key`, a fact's time and entry number; by default, today's."""
    row = db.execute(
        """SELECT value FROM rulings INDEXED BY rulings_by_kind WHERE ladder_id = ? AND kind = 'rules'
        AND (at, entry) < (?, ?) ORDER BY at DESC, entry DESC LIMIT 1""",
        (ladder_id, *key),
    ).fetchone()
    return registry.loads(row[0]) if row else registry.DEFAULT_SYSTEM


def _stored(ruling: Ruling) -> tuple[str, int | None, str]:
    if isinstance(ruling, RatingSet):
        return "rating", ruling.player, json.dumps(ruling.rating)
    if isinstance(ruling, RuleChange):
        return "rules", None, registry.dumps(ruling.system)
    return "season", None, json.dumps({k: v for k, v in vars(ruling).items() if k not in ("at", "entry", "written")})


def add(db: Connection, ladder_id: int, rulings: Iterable[Ruling], now: int, batch_id: int | None = None) -> None:
    db.executemany(
        """INSERT INTO rulings (ladder_id, at, written, entry, kind, player_id, value, entered_at, batch_id)
        VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)""",
        ((ladder_id, *ruling.moment.stored(), ruling.entry, *_stored(ruling), now, batch_id) for ruling in rulings),
    )


def set_instant(db: Connection, ladder_id: int, ruling: Ruling, at: int) -> None:
    sql = "UPDATE rulings SET at = ? WHERE ladder_id = ? AND at = ? AND entry = ?"
    db.execute(sql, (at, ladder_id, ruling.at, ruling.entry))


def remove(db: Connection, ladder_id: int, rulings: Iterable[Ruling]) -> None:
    db.executemany(
        "DELETE FROM rulings WHERE ladder_id = ? AND at = ? AND entry = ?",
        ((ladder_id, ruling.at, ruling.entry) for ruling in rulings),
    )
