"""Trails: each player's standing after every fact. They are a cache of the replay, packed into pages.

With a row for each standing, rewriting a long history takes several times longer than working out the ratings.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import takewhile
from sqlite3 import Connection
from struct import Struct

from bot.ladder.facts import END, FOUNDING
from bot.ladder.replay import SEASON_ENDED, Standing

RECORD = Struct("<4d4I2qIf2d")  # The fields of Standing, in order.
PER_PAGE = 45  # One row then fits one 4 KiB page of SQLite's.
_FULL = PER_PAGE * RECORD.size
_OF_PLAYER = "FROM trails WHERE ladder_id = ? AND player_id = ?"
_NEWEST_FIRST = "ORDER BY last_at DESC, last_entry DESC"


def _unpacked(page: bytes) -> Iterator[Standing]:
    return map(Standing._make, RECORD.iter_unpack(page))


def _last(page: bytes | bytearray) -> Standing:
    return Standing._make(RECORD.unpack_from(page, len(page) - RECORD.size))


def of_player(db: Connection, ladder_id: int, player: int) -> Iterator[Standing]:
    """Yields the player's standings, oldest first. No cursor stays open, so thousands can be read side by side."""
    after = (FOUNDING, 0)
    sql = f"SELECT page {_OF_PLAYER} AND (last_at, last_entry) > (?, ?) ORDER BY last_at, last_entry LIMIT 1"
    while rows := db.execute(sql, (ladder_id, player, *after)).fetchall():
        yield from _unpacked(rows[0][0])
        last = _last(rows[0][0])
        after = (last.at, last.entry)


def newest_first(db: Connection, ladder_id: int, player: int) -> Iterator[Standing]:
    for (page,) in db.execute(f"SELECT page {_OF_PLAYER} {_NEWEST_FIRST}", (ladder_id, player)):
        yield from reversed(list(_unpacked(page)))


def before(db: Connection, ladder_id: int, player: int, key: tuple[int, int] = (END, 0)) -> Standing | None:
    """Returns the player's standing just before `key`, a fact's time and entry number; by default, today's."""
    for side, order in ((">=", "ORDER BY last_at, last_entry"), ("<", _NEWEST_FIRST)):
        sql = f"SELECT page {_OF_PLAYER} AND (last_at, last_entry) {side} (?, ?) {order} LIMIT 1"
        for (page,) in db.execute(sql, (ladder_id, player, *key)).fetchall():
            for offset in range(len(page) - RECORD.size, -1, -RECORD.size):
                standing = Standing._make(RECORD.unpack_from(page, offset))
                if (standing.at, standing.entry) < key:
                    return standing
    return None


def table_before(
    db: Connection, ladder_id: int, players: Iterable[int], key: tuple[int, int] = (END, 0)
) -> dict[int, Standing]:
    return {player: standing for player in players if (standing := before(db, ladder_id, player, key))}


def players_since(db: Connection, ladder_id: int, since: int = FOUNDING) -> set[int]:
    sql = "SELECT DISTINCT player_id FROM trails INDEXED BY trails_by_time WHERE ladder_id = ? AND last_at >= ?"
    return {player for (player,) in db.execute(sql, (ladder_id, since))}


class Rewrite:
    """Replaces the trails of `players` from `since` on. `table` starts as their standings just before that time."""

    def __init__(self, db: Connection, ladder_id: int, since: int, players: Iterable[int]) -> None:
        self._db, self._ladder_id = db, ladder_id
        self._pages: defaultdict[int, bytearray] = defaultdict(bytearray)
        self.table: dict[int, Standing] = {}
        for player in players:
            if page := self._reopen(player, since):
                self.table[player] = _last(page)
                self._pages[player] = page
                if len(page) == _FULL:
                    self._flush(player)

    def _reopen(self, player: int, since: int) -> bytearray:
        """Deletes the player's standings from `since` on. Also removes and returns the last page left, to add to."""
        db, key = self._db, (self._ladder_id, player)
        cut = db.execute(
            f"SELECT page {_OF_PLAYER} AND last_at >= ? ORDER BY last_at, last_entry LIMIT 1", (*key, since)
        )
        for (page,) in cut.fetchall():
            db.execute(f"DELETE {_OF_PLAYER} AND last_at >= ?", (*key, since))
            if kept := sum(1 for _ in takewhile(lambda standing: standing.at < since, _unpacked(page))):
                return bytearray(page[: kept * RECORD.size])
        sql = f"DELETE FROM trails WHERE rowid = (SELECT rowid {_OF_PLAYER} {_NEWEST_FIRST} LIMIT 1) RETURNING page"
        rows = db.execute(sql, key).fetchall()
        return bytearray(rows[0][0] if rows else b"")

    def _flush(self, player: int) -> None:
        page = self._pages.pop(player)
        last = _last(page)
        row = (self._ladder_id, player, last.at, last.entry, page)
        self._db.execute("INSERT INTO trails VALUES (?, ?, ?, ?, ?)", row)

    def save(self, standings: Iterable[tuple[int, Standing]]) -> list[tuple[int, Standing]]:
        """Appends the standings to their players' trails. Returns those made by a season's end, for its final table."""
        pages, pack, finals = self._pages, RECORD.pack, []
        for player, standing in standings:
            page = pages[player]
            page += pack(*standing)
            if len(page) == _FULL:
                self._flush(player)
            if standing.cause == SEASON_ENDED:
                finals.append((player, standing))
        for player in list(pages):
            self._flush(player)
        return finals
