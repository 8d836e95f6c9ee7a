"""One title's table, which is replayed each time that it is asked for.

The replay goes into a database in memory that has the cache's tables, so `standings.py` ranks it and `trails.py` reads
it with the same queries as the whole ladder's. Nothing is kept, so no change of history can leave it behind.
"""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping
from contextlib import closing, contextmanager

from bot.ladder.facts import FOUNDING, Played, Ruling, SeasonEnd
from bot.ladder.replay import Figures, Standing, replay_figures
from bot.ratings.registry import DEFAULT_SYSTEM
from bot.storage import history, standings, trails
from bot.storage.ladders import Ladder
from bot.storage.standings import Scope, Stored


class _Replay:
    """Replays a title's facts, and collects the rows of the tables that a scope reads."""

    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self.table: dict[int, Standing] = {}
        self.rows: list[Stored] = []
        self._met: defaultdict[int, dict[int, int]] = defaultdict(dict)  # When each player last met each opponent.

    def _note_meetings(self, played: Played) -> None:
        at, _, ids, shape, _, _ = played
        for player, seat in zip(ids, shape.seats, strict=True):
            self._met[player] |= {
                rival: at for rival, own in zip(ids, shape.seats, strict=True) if own.side != seat.side
            }

    def _watched(self, facts: Iterable[Played | Ruling]) -> Iterator[Played | Ruling]:
        """Passes the facts on. The replay has applied each one by the time that it asks for the next."""
        scope = self._scope
        for fact in facts:
            yield fact
            if isinstance(fact, SeasonEnd) and fact.entry in (scope.season, scope.previous_season):
                self._add_rows(self.table, is_final=True)
            elif scope.qualify_opponents and isinstance(fact, tuple):
                self._note_meetings(fact)

    def _add_rows(self, table: Mapping[int, Standing], *, is_final: bool) -> None:
        needed = self._scope.qualify_opponents
        for player, standing in table.items():
            varied = standings.varied_at(needed, sorted(self._met[player].values(), reverse=True) if needed else ())
            self.rows.append(standings.row_of(player, standing, standing.last_played, varied, is_final=is_final))

    def run(self, facts: Iterable[Played | Ruling]) -> Iterator[tuple[int, Figures]]:
        yield from replay_figures(self._watched(facts), DEFAULT_SYSTEM, self.table)
        self._add_rows(self.table, is_final=False)


def _create_tables(db: sqlite3.Connection, memory: sqlite3.Connection) -> None:
    cached = "SELECT sql FROM sqlite_master WHERE tbl_name IN ('standings', 'trails') AND sql NOT NULL ORDER BY rowid"
    for (definition,) in db.execute(cached):
        memory.execute(definition)
    memory.execute("CREATE TABLE players (id INTEGER PRIMARY KEY, name TEXT, forgotten INTEGER, discord_id INTEGER)")


@contextmanager
def replayed(
    db: sqlite3.Connection, ladder: Ladder, title_id: int, scope: Scope, followed: Container[int] | None
) -> Iterator[sqlite3.Connection]:
    """Yields a database with the title's table for `scope`, and the trails of the `followed` players or of everyone."""
    with closing(sqlite3.connect(":memory:")) as memory:
        _create_tables(db, memory)
        done = _Replay(scope)
        steps = done.run(history.facts_of_title(db, ladder, title_id))
        kept = steps if followed is None else (step for step in steps if step[0] in followed)
        trails.Rewrite(memory, ladder.id, FOUNDING, ()).save(kept)
        standings.save(memory, ladder.id, done.rows)
        named = "SELECT p.id, name, forgotten, discord_id FROM json_each(?) CROSS JOIN players p ON p.id = value"
        memory.executemany("INSERT INTO players VALUES (?, ?, ?, ?)", db.execute(named, (json.dumps([*done.table]),)))
        yield memory


def standing_of(db: sqlite3.Connection, ladder: Ladder, title_id: int, player: int) -> Standing:
    """Returns today's standing at the title, of a player who has a counted match of it."""
    table: dict[int, Standing] = {}
    for _ in replay_figures(history.facts_of_title(db, ladder, title_id), DEFAULT_SYSTEM, table):
        pass
    return table[player]
