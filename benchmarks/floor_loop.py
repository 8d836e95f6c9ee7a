"""The floor for corrections: read the matches from SQLite, apply Elo, write two rows a match."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from benchmarks.ladders import made_up_games


def prepare(path: Path, matches: int, players: int) -> None:
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("PRAGMA journal_mode = WAL")
        db.execute("CREATE TABLE matches (id INTEGER PRIMARY KEY, first, second, score)")
        db.execute("CREATE TABLE changes (match, player, before, after)")
        db.executemany("INSERT INTO matches VALUES (NULL, ?, ?, ?)", made_up_games(matches, players))


def _changes(db: sqlite3.Connection) -> Iterator[tuple[int, int, float, float]]:
    ratings: dict[int, float] = {}
    for match, first, second, score in db.execute("SELECT * FROM matches ORDER BY id"):
        own, other = ratings.get(first, 1500.0), ratings.get(second, 1500.0)
        change = 32 * (score - 1 / (1 + 10 ** ((other - own) / 400)))
        ratings[first], ratings[second] = own + change, other - change
        yield match, first, own, own + change
        yield match, second, other, other - change


def seconds(path: Path) -> float:
    with closing(sqlite3.connect(path)) as db:
        db.execute("PRAGMA synchronous = FULL")
        started = time.perf_counter()
        with db:
            db.execute("DELETE FROM changes")
            db.executemany("INSERT INTO changes VALUES (?, ?, ?, ?)", _changes(db))
        return time.perf_counter() - started
