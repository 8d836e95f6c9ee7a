"""Reading what format 1 left unsaid, for the migration to format 2.

It imports nothing of ours, so that no later change can alter how an old file is read.
"""

import json
import re
from collections import defaultdict
from datetime import UTC, datetime, timedelta
from functools import cached_property
from sqlite3 import Connection
from zoneinfo import ZoneInfo

_ZONE_CHANGE = re.compile(r"Change the server's settings: time zone ([^;]+)")
_PLAYER = re.compile("\x02([0-9]+)\x03")
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_EARLIEST = -(2**43)  # Starting ratings stand far before any date.


class _Dates:
    def __init__(self, db: Connection) -> None:
        self._db = db

    @cached_property
    def _zones(self) -> defaultdict[int, list[str]]:
        """Every zone that each server has had, the newest first."""
        zones: defaultdict[int, list[str]] = defaultdict(lambda: ["UTC"])
        for server_id, summary in self._db.execute("SELECT server_id, summary FROM audit ORDER BY id").fetchall():
            if change := _ZONE_CHANGE.match(summary):
                zones[server_id].insert(0, change[1])
        return zones

    def date(self, server_id: int, at: int | None) -> str | None:
        """A bare date was stored as that day's last second, or for a season its last millisecond."""
        if at is None or at < _EARLIEST or at % 1000 not in (0, 999):
            return None
        for zone in self._zones[server_id]:
            moment = (_EPOCH + timedelta(milliseconds=at)).astimezone(ZoneInfo(zone))
            if (moment.hour, moment.minute, moment.second) == (23, 59, 59):
                return moment.date().isoformat()
        return None


def _points(score: str, side: int) -> float:
    sets = [[float(points) for points in pair.split("-")] for pair in score.split()]
    if len(sets) == 1:
        return sets[0][side]
    return sum(points[side] > points[1 - side] for points in sets)


def _sentence(summary: str) -> str:
    """The text around the players, and their ids."""
    parts = _PLAYER.split(summary)
    return json.dumps({"sentence": {"text": parts[::2], "players": [int(player) for player in parts[1::2]]}})


def register(db: Connection) -> None:
    db.create_function("format_1_date", 2, _Dates(db).date)
    db.create_function("format_1_points", 2, _points)
    db.create_function("format_1_sentence", 1, _sentence)
