"""Numbered migrations. The file's `user_version` is the number of the last one applied."""

import sqlite3
from importlib.resources import files
from pathlib import Path

from bot.errors import Refusal
from bot.storage import format_1

APPLICATION_ID = 0x436C4C64  # "ClLd"


def migrations() -> list[str]:
    scripts = sorted((files("bot.storage") / "migrations").iterdir(), key=lambda script: script.name)
    return [script.read_text(encoding="utf-8") for script in scripts if script.name.endswith(".sql")]


def version(db: sqlite3.Connection, path: Path) -> int:
    """Refuses another program's database, and one from a newer release."""
    if db.execute("PRAGMA application_id").fetchall() != [(APPLICATION_ID,)]:
        raise Refusal(f"{path} is not a Club Ladder database. Check the path.")
    found: int = db.execute("PRAGMA user_version").fetchone()[0]
    if found > len(migrations()):
        raise Refusal(f"{path} was written by a newer Club Ladder (format {found}). Upgrade Club Ladder to open it.")
    return found


def begin_migrations(db: sqlite3.Connection, current: int) -> None:
    """Applies those after `current`, and leaves their transaction open."""
    scripts = migrations()
    format_1.register(db)
    stamp = f"PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {len(scripts)}"
    # executescript commits first, so the transaction has to begin inside the script.
    db.executescript(";\n".join(["BEGIN IMMEDIATE", *scripts[current:], stamp]))
