"""Numbered migrations. The file's `user_version` is the number of the last one applied."""

import os
import sqlite3
from contextlib import closing
from importlib.resources import files
from pathlib import Path

from bot.errors import Refusal

APPLICATION_ID = 0x436C4C64  # "ClLd"


def migrations() -> list[str]:
    scripts = sorted((files("bot.storage") / "migrations").iterdir(), key=lambda script: script.name)
    return [script.read_text(encoding="utf-8") for script in scripts if script.name.endswith(".sql")]


def version(db: sqlite3.Connection, path: Path) -> int:
    """0 for an empty file. Refuses another program's database, and one from a newer release."""
    if not db.execute("SELECT 1 FROM sqlite_schema").fetchone():
        return 0
    if db.execute("PRAGMA application_id").fetchall() != [(APPLICATION_ID,)]:
        raise Refusal(f"{path} is not a Club Ladder database. Check the path.")
    found: int = db.execute("PRAGMA user_version").fetchone()[0]
    if found > len(migrations()):
        raise Refusal(f"{path} was written by a newer Club Ladder (format {found}). Upgrade Club Ladder to open it.")
    return found


def copy(db: sqlite3.Connection, target: Path) -> None:
    """A consistent single-file copy, which takes its name only once it is whole."""
    partial = target.with_name(f"{target.name}.partial")
    partial.unlink(missing_ok=True)
    try:
        with closing(sqlite3.connect(partial)) as destination:
            db.backup(destination)
            destination.execute("PRAGMA journal_mode = DELETE")
        os.replace(partial, target)
    finally:
        partial.unlink(missing_ok=True)


def migrate(db: sqlite3.Connection, path: Path) -> None:
    current = version(db, path)
    db.execute("PRAGMA journal_mode = WAL")
    due = migrations()[current:]
    if current and due:
        copy(db, path.with_name(f"{path.name}.format-{current}.bak"))
    for number, script in enumerate(due, current + 1):
        # executescript commits first, so the transaction has to be inside the script.
        stamp = f"PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {number};"
        db.executescript(f"BEGIN IMMEDIATE; {script}; {stamp} COMMIT;")
