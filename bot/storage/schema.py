"""Numbered migrations. A file's `user_version` is the number of the last one applied."""

import sqlite3
import threading
from contextlib import closing
from functools import cache as cached
from importlib.resources import files
from pathlib import Path
from typing import Literal

from bot.errors import Refusal
from bot.storage import cache, format_1

APPLICATION_ID = 0x436C4C64  # "ClLd"
# "rows" is one server's file, or in formats 1 and 2 the whole database.
FileKind = Literal["rows", "catalogue", "backup"]
_copying = threading.Lock()


@cached
def migrations() -> list[str]:
    scripts = sorted((files("bot.storage") / "migrations").iterdir(), key=lambda script: script.name)
    return [script.read_text(encoding="utf-8") for script in scripts if script.name.endswith(".sql")]


def header() -> str:
    """Returns SQL that marks a file as a Club Ladder database of the current format."""
    return f"PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {len(migrations())}"


def format_of(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def require_ours(db: sqlite3.Connection, path: Path) -> None:
    """Refuses another program's database, and a database written by a newer release."""
    if db.execute("PRAGMA application_id").fetchall() != [(APPLICATION_ID,)]:
        raise Refusal(f"{path} is not a Club Ladder database. Check the path.")
    if (found := format_of(db)) > len(migrations()):
        raise Refusal(f"{path} was written by a newer Club Ladder (format {found}). Upgrade Club Ladder to open it.")


def kind(db: sqlite3.Connection) -> FileKind:
    found: tuple[FileKind] | None = db.execute(
        "SELECT name FROM sqlite_master WHERE name IN ('catalogue', 'backup')"
    ).fetchone()
    return found[0] if found else "rows"


def is_current(db: sqlite3.Connection) -> bool:
    return format_of(db) == len(migrations()) and not cache.is_stale(db)


def migrate(db: sqlite3.Connection) -> None:
    """Applies the migrations that a file of rows lacks. Call it only on a copy, never on a live file."""
    if missing := migrations()[format_of(db) :]:
        format_1.register(db)
        # executescript commits first, so the transaction has to begin inside the script.
        db.executescript(";\n".join(["BEGIN IMMEDIATE", *missing, header(), "COMMIT"]))


@cached
def _template(_format: int) -> sqlite3.Connection:
    """Returns an in-memory database with a server's tables and no server. `_format` is only the cache key."""
    db = sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False)
    migrate(db)
    cache.rebuild_if_stale(db)
    return db


def fill_with_tables(db: sqlite3.Connection) -> sqlite3.Connection:
    """Gives an empty database a server's tables. Copying a template is many times quicker than migrating."""
    with _copying:
        _template(len(migrations())).backup(db)
    return db


def _layout(db: sqlite3.Connection) -> set[tuple[str, str | None]]:
    """Returns the name of every table and index, with each of the tables' columns."""
    sql = "SELECT lower(made.name), lower(c.name) FROM sqlite_master made LEFT JOIN pragma_table_info(made.name) c"
    return set(db.execute(sql))


@cached
def _todays_layout(_format: int) -> set[tuple[str, str | None]]:
    with closing(fill_with_tables(sqlite3.connect(":memory:"))) as db:
        return _layout(db)


def has_every_column(db: sqlite3.Connection) -> bool:
    """Returns whether a file has every table, column and index. A file of an older format always passes.

    One changed byte can rename any of these, and SQLite's own checks would still pass.
    """
    return format_of(db) < len(migrations()) or _layout(db) >= _todays_layout(len(migrations()))
