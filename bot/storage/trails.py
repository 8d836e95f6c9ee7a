"""Trails: each player's standing after every fact. They are a cache of the replay, packed into pages.

With a row for each standing, rewriting a long history takes several times longer than working out the ratings.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from sqlite3 import Connection
from struct import Struct

from bot.ladder.facts import END, FOUNDING
from bot.ladder.replay import SEASON_ENDED, Figures, Standing

RECORD = Struct("<4d4I2qIf2d")  # The fields of Standing, in order.
PER_PAGE = 45  # One row then fits one 4 KiB page of SQLite's.
_FULL = PER_PAGE * RECORD.size
_AT, _CAUSE = map(Standing._fields.index, ("at", "cause"))
_OF_PLAYER = "FROM trails WHERE ladder_id = ? AND player_id = ?"
_NEWEST_FIRST = "ORDER BY last_at DESC, last_entry DESC"


def _unpacked(page: bytes) -> Iterator[Standing]:
    return map(Standing._make, RECORD.iter_unpack(page))


def _last(page: bytes) -> Standing:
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


def pages_since(db: Connection, ladder_id: int, since: int) -> int:
    sql = "SELECT count(*) FROM trails INDEXED BY trails_by_time WHERE ladder_id = ? AND last_at >= ?"
    return int(db.execute(sql, (ladder_id, since)).fetchone()[0])


def remove(db: Connection, ladder_id: int, players: Iterable[int]) -> None:
    db.executemany(f"DELETE {_OF_PLAYER}", ((ladder_id, player) for player in players))


class Rewrite:
    """Replaces the trails of `players` from `since` on. `table` starts as their standings just before that time.

    `players` must include everyone who has a standing from then on. The old pages stay until `save` has ended, and new
    ones take over their rows. If they were deleted first, SQLite would write each to its log twice, once as zeros.
    """

    def __init__(self, db: Connection, ladder_id: int, since: int, players: Iterable[int]) -> None:
        self._db, self._ladder_id = db, ladder_id
        self._pages: defaultdict[int, list[bytes]] = defaultdict(list)  # The records of each player's open page.
        # For each player, the rows that are yet to be taken over: by their last standing's time and entry number.
        self._old_rows: defaultdict[int, dict[tuple[int, int], int]] = defaultdict(dict)
        self.table: dict[int, Standing] = {}
        for player in players:
            if page := self._page_cut_by(player, since) or self._last_page_before(player, since):
                self.table[player] = _last(page)
                if len(page) < _FULL:
                    self._pages[player] = [page[n : n + RECORD.size] for n in range(0, len(page), RECORD.size)]

    def _page_cut_by(self, player: int, since: int) -> bytes:
        """Notes the player's pages that reach `since` as old. Returns the earlier standings on the first of them."""
        sql = f"SELECT last_at, last_entry, rowid {_OF_PLAYER} AND last_at >= ? ORDER BY last_at, last_entry"
        rows = self._db.execute(sql, (self._ladder_id, player, since)).fetchall()
        if not rows:
            return b""
        self._old_rows[player] = {(at, entry): row for at, entry, row in rows}
        page: bytes = self._db.execute("SELECT page FROM trails WHERE rowid = ?", rows[0][2:]).fetchall()[0][0]
        offsets = range(0, len(page), RECORD.size)
        earlier = bisect_left(offsets, since, key=lambda offset: RECORD.unpack_from(page, offset)[_AT])
        return page[: earlier * RECORD.size]

    def _last_page_before(self, player: int, since: int) -> bytes:
        """Returns the player's last page that ends before `since`. One with room is noted as old, to be rewritten."""
        sql = f"SELECT last_at, last_entry, rowid, page {_OF_PLAYER} AND last_at < ? {_NEWEST_FIRST} LIMIT 1"
        for at, entry, row, page in self._db.execute(sql, (self._ladder_id, player, since)).fetchall():
            if len(page) < _FULL:
                self._old_rows[player][at, entry] = row
            return bytes(page)
        return b""

    def _flush(self, player: int) -> None:
        page, old = b"".join(self._pages.pop(player)), self._old_rows[player]
        last = _last(page)
        key = last.at, last.entry
        if key in old:  # After a correction most pages end where they did, and then no index needs to change.
            self._db.execute("UPDATE trails SET page = ? WHERE rowid = ?", (page, old.pop(key)))
        elif old:
            sql = "UPDATE trails SET (last_at, last_entry, page) = (?, ?, ?) WHERE rowid = ?"
            self._db.execute(sql, (*key, page, old.popitem()[1]))
        else:
            self._db.execute("INSERT INTO trails VALUES (?, ?, ?, ?, ?)", (self._ladder_id, player, *key, page))

    def save(self, standings: Iterable[tuple[int, Figures]]) -> list[tuple[int, Standing]]:
        """Appends the standings to their players' trails. Returns those made by a season's end, for its final table."""
        pages, pack, finals = self._pages, RECORD.pack, []
        for player, figures in standings:
            page = pages[player]
            page.append(pack(*figures))
            if len(page) == PER_PAGE:
                self._flush(player)
            if figures[_CAUSE] == SEASON_ENDED:
                finals.append((player, Standing._make(figures)))
        for player in list(pages):
            self._flush(player)
        unused = ((row,) for rows in self._old_rows.values() for row in rows.values())
        self._db.executemany("DELETE FROM trails WHERE rowid = ?", unused)
        return finals
