"""Copies one server's rows out of a file that holds many servers, as files of formats 1 and 2 do."""

import sqlite3
from contextlib import closing
from pathlib import Path

from bot.storage import schema


def _belongs_to_the_server(db: sqlite3.Connection, table: str) -> str:
    """Returns an SQL condition for one server's rows of `table`, derived from the schema so that no table is missed."""
    required = {name for _, name, _, not_null, _, key in db.execute(f"PRAGMA table_info({table})") if not_null or key}
    if table == "servers":
        return "id = :server"
    if "server_id" in required:
        return "server_id = :server"
    parents = {column: parent for _, _, parent, column, *_ in db.execute(f"PRAGMA foreign_key_list({table})")}
    # A match's seats are found far faster through the match than through their players.
    owner = min(required & parents.keys(), key=lambda column: (parents[column] == "players", column), default=None)
    return f"{owner} IN (SELECT id FROM main.{parents[owner]})" if owner else "1"


def statements(db: sqlite3.Connection) -> list[str]:
    """Returns SQL that copies a server's rows from the attached database `shared`, parent tables before their children.

    Rows keep their ids, and counters their values, so every button that was posted still names the same row.
    """
    tables = "SELECT name, sql FROM sqlite_master WHERE type = 'table' ORDER BY name = 'sqlite_sequence', rowid"
    copying = []
    for table, definition in db.execute(tables).fetchall():
        # The rows must keep their order, because link offers are listed by rowid.
        order = "" if definition.endswith("WITHOUT ROWID") else "ORDER BY rowid"
        rows = f"SELECT * FROM shared.{table} WHERE {_belongs_to_the_server(db, table)} {order}"
        copying += [f"DELETE FROM main.{table}", f"INSERT INTO main.{table} {rows}"]
    return copying


def write_server(shared: Path, copying: list[str], server_id: int, target: Path) -> None:
    """Writes one server's rows from `shared` into a new file at `target`.

    `shared` must have been migrated to the current format, and `copying` is what `statements` returned for it.
    """
    with closing(sqlite3.connect(target, isolation_level=None)) as db:
        db.executescript("PRAGMA synchronous = OFF; PRAGMA journal_mode = MEMORY")  # The file is synced later.
        schema.fill_with_tables(db)
        db.execute("ATTACH ? AS shared", (str(shared),))
        db.execute("BEGIN")
        for statement in copying:
            db.execute(statement, {"server": server_id})
        db.execute("COMMIT")
