"""A private copy of one server's rows, on which a change can be tried while others write."""

import sqlite3
from contextlib import closing
from pathlib import Path

from bot.storage.connections import Job, T, transaction

_NOT_NEEDED = {"proposals"}  # They may hold whole files.


def _belongs_to_the_server(db: sqlite3.Connection, table: str) -> str:
    """A condition, from the schema itself, so that a new table cannot be forgotten."""
    required = {name for _, name, _, not_null, _, key in db.execute(f"PRAGMA table_info({table})") if not_null or key}
    if table == "servers":
        return "id = :server"
    if "server_id" in required:
        return "server_id = :server"
    parents = {column: parent for _, _, parent, column, *_ in db.execute(f"PRAGMA foreign_key_list({table})")}
    # A match's seats are found far sooner through the match than through their players.
    owner = min(required & parents.keys(), key=lambda column: parents[column] == "players", default=None)
    return f"{owner} IN (SELECT id FROM main.{parents[owner]})" if owner else "1"


def _fill(db: sqlite3.Connection, server_id: int) -> None:
    """The schema lists a table after those that it belongs to."""
    sql = "SELECT type, name, sql FROM shared.sqlite_master WHERE name NOT LIKE 'sqlite%' ORDER BY type DESC, rowid"
    for kind, name, definition in db.execute(sql).fetchall():
        db.execute(definition)
        if kind == "table" and name not in _NOT_NEEDED:
            rows = f"SELECT * FROM shared.{name} WHERE {_belongs_to_the_server(db, name)}"
            db.execute(f"INSERT INTO main.{name} {rows}", {"server": server_id})
    db.execute("DELETE FROM main.sqlite_sequence")
    db.execute("INSERT INTO main.sqlite_sequence SELECT * FROM shared.sqlite_sequence")


def on_a_copy(path: Path, server_id: int, job: Job[T]) -> T:
    # With no name, SQLite keeps it in memory, and what does not fit in a file that it has deleted already.
    with closing(sqlite3.connect("", isolation_level=None, cached_statements=256)) as db:
        db.execute("PRAGMA cache_size = -64000")
        db.execute("ATTACH ? AS shared", (str(path),))
        transaction(db, lambda db: _fill(db, server_id), "BEGIN")  # IMMEDIATE would lock the shared file too.
        db.execute("DETACH shared")
        db.execute("PRAGMA foreign_keys = ON")
        return transaction(db, job)
