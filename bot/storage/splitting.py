"""Taking one server's rows out of a file that holds many, as formats 1 and 2 did."""

import sqlite3
from contextlib import closing
from pathlib import Path

from bot.storage import schema


def _belongs_to_the_server(db: sqlite3.Connection, table: str) -> str:
    """A condition, from the schema itself, so that no table can be forgotten."""
    required = {name for _, name, _, not_null, _, key in db.execute(f"PRAGMA table_info({table})") if not_null or key}
    if table == "servers":
        return "id = :server"
    if "server_id" in required:
        return "server_id = :server"
    parents = {column: parent for _, _, parent, column, *_ in db.execute(f"PRAGMA foreign_key_list({table})")}
    # A match's seats are found far sooner through the match than through their players.
    owner = min(required & parents.keys(), key=lambda column: (parents[column] == "players", column), default=None)
    return f"{owner} IN (SELECT id FROM main.{parents[owner]})" if owner else "1"


def statements(db: sqlite3.Connection) -> list[str]:
    """SQL that copies a server's rows from the attached `shared`, a parent's table before its children's.

    Rows keep their ids, and counters their values, so every button that was posted still names the same row.
    """
    tables = "SELECT name, sql FROM sqlite_master WHERE type = 'table' ORDER BY name = 'sqlite_sequence', rowid"
    copying = []
    for table, definition in db.execute(tables).fetchall():
        order = "" if definition.endswith("WITHOUT ROWID") else "ORDER BY rowid"  # Link offers are listed by it.
        rows = f"SELECT * FROM shared.{table} WHERE {_belongs_to_the_server(db, table)} {order}"
        copying += [f"DELETE FROM main.{table}", f"INSERT INTO main.{table} {rows}"]
    return copying


def write_server(shared: Path, copying: list[str], server_id: int, target: Path) -> None:
    """`shared` has today's tables, and `copying` is its `statements`."""
    with closing(sqlite3.connect(target, isolation_level=None)) as db:
        db.executescript("PRAGMA synchronous = OFF; PRAGMA journal_mode = MEMORY")  # It is synced when it is whole.
        schema.fill_with_tables(db)
        db.execute("ATTACH ? AS shared", (str(shared),))
        db.execute("BEGIN")
        for statement in copying:
            db.execute(statement, {"server": server_id})
        db.execute("COMMIT")
