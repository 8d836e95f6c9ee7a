"""SQL functions for the migration to format 2, which work out values that format 1 did not store.

This module imports nothing else from the bot, so that no later change can alter how an old file is read.
"""

import json
import re
from collections import defaultdict
from datetime import UTC, datetime, time, timedelta
from functools import cached_property
from math import ceil
from sqlite3 import Connection
from zoneinfo import ZoneInfo

_ZONE_CHANGE = re.compile(r"Change the server's settings: time zone ([^;]+)")
_PLAYER = re.compile("\x02([0-9]+)\x03")
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_EARLIEST = -(2**43)  # Times before this belong to starting ratings, which have no date.


class _Dates:
    def __init__(self, db: Connection) -> None:
        self._db = db

    @cached_property
    def _zones(self) -> defaultdict[int, list[tuple[int, str]]]:
        """Returns every time zone that each server has had, with the time when it was set, newest first."""
        zones: defaultdict[int, list[tuple[int, str]]] = defaultdict(lambda: [(_EARLIEST, "UTC")])
        for server_id, at, summary in self._db.execute("SELECT server_id, at, summary FROM audit ORDER BY id"):
            if change := _ZONE_CHANGE.match(summary):
                zones[server_id].insert(0, (at, change[1]))
        return zones

    @cached_property
    def _batches(self) -> dict[int, tuple[int, bool]]:
        """Returns, for each batch with dates, when it was imported and whether its times look typed by a person.

        Times recorded by a machine would have seconds.
        """
        rows = self._db.execute(
            """SELECT b.id, imported_at, min(played_at % 60000 IN (0, 59000, -1000) OR played_at = imported_at)
            FROM batches b JOIN matches m ON m.batch_id = b.id WHERE dated GROUP BY b.id"""
        )
        return {batch_id: (imported_at, bool(is_typed)) for batch_id, imported_at, is_typed in rows}

    def written(self, server_id: int, at: int | None, batch_id: int | None) -> str | None:
        """Infers the date, or date and time, that was typed for the stored instant `at`. Returns None if none was."""
        if at is None or at < _EARLIEST:
            return None
        # A bare date was stored as that day's last second, or for a season its last millisecond.
        for _, zone in self._zones[server_id] if at % 1000 in (0, 999) else ():
            if _local(at, zone).time().replace(microsecond=0) == time(23, 59, 59):
                return _local(at, zone).date().isoformat()
        if batch_id is None or batch_id not in self._batches:
            return None
        imported_at, is_typed = self._batches[batch_id]
        moment = _local(at, next(zone for since, zone in self._zones[server_id] if since <= imported_at))
        if at == imported_at:  # The file gave only a date, and that was the day of the import.
            return moment.date().isoformat()
        return moment.replace(tzinfo=None).isoformat() if is_typed and at % 60_000 == 0 else None


def _local(at: int, zone: str) -> datetime:
    return (_EPOCH + timedelta(milliseconds=at)).astimezone(ZoneInfo(zone))


def _rules(stored: str) -> str:
    """Converts stored rules to the values that they acted as, since an import could give any rule any number."""
    rules = {name: int(value) if isinstance(value, bool) else value for name, value in json.loads(stored).items()}
    if rules["system"] == "elo":
        rules |= {"cap": bool(rules["cap"]), "provisional_games": ceil(rules["provisional_games"])}
    return json.dumps(rules)


def _points(score: str, side: int) -> float:
    """Returns one side's points in a score, or the number of sets that it won if the score lists several."""
    sets = [[float(points) for points in pair.split("-")] for pair in score.split()]
    if len(sets) == 1:
        return sets[0][side]
    return sum(points[side] > points[1 - side] for points in sets)


def _sentence(summary: str) -> str:
    """Converts a format 1 log sentence to a log entry's details: the players' ids, and the text around them."""
    parts = _PLAYER.split(summary)
    return json.dumps({"sentence": {"text": parts[::2], "players": [int(player) for player in parts[1::2]]}})


def register(db: Connection) -> None:
    db.create_function("format_1_written", 3, _Dates(db).written)
    db.create_function("format_1_rules", 1, _rules)
    db.create_function("format_1_points", 2, _points)
    db.create_function("format_1_sentence", 1, _sentence)
