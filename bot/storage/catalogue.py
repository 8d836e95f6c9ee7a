"""The catalogue: the small file at DATABASE_PATH, which lists the servers that have a file.

The list is how a lost file is told from a new server. A member's command reads the catalogue only if the server's file
has not been opened before, or is missing. The catalogue uses a rollback journal, so SQLite's WAL-reset bug (see
`WritingTurn`) cannot affect it.
"""

import re
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from bot.storage import cache, files, meta, schema
from bot.storage.connections import connect, explained_troubles

_TABLES = """
    CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL);
    CREATE TABLE catalogue (
        server_id INTEGER PRIMARY KEY,
        change_mark INTEGER NOT NULL DEFAULT (random()),  -- new whenever the command line writes
        due_at INTEGER DEFAULT 0  -- when upkeep is next due, or NULL for never; only a hint of what to read first
    )"""
_SERVER_FILE = re.compile(r"([0-9]+)\.db(-wal)?")


def create(target: Path, server_ids: Iterable[int]) -> None:
    with closing(connect(target, 0)) as db:
        db.executescript(f"PRAGMA journal_mode = MEMORY; BEGIN; {_TABLES}; {schema.header()}")
        db.executemany("INSERT INTO catalogue (server_id) VALUES (?)", zip(server_ids))
        meta.remember(db, "cache", cache.STAMP)
        db.execute("COMMIT")


@contextmanager
def opened(path: Path, begin: str = "BEGIN") -> Iterator[sqlite3.Connection]:
    """Opens the catalogue for one transaction. While even a read is open, nobody else can commit a change to it."""
    with explained_troubles(), closing(files.connect_checked(path, "none")) as db:
        db.execute(begin)
        yield db
        db.execute("COMMIT")


def repair_advice(path: Path) -> str:
    """Tells the host how to repair a missing or damaged file at DATABASE_PATH.

    In formats 1 and 2 that file is the whole database, so only a backup can replace it.
    """
    folder = files.servers_folder(path)
    if not path.exists():
        return f"club-ladder verify makes it again from {folder}."
    with suppress(OSError), path.open("rb") as file:
        user_version = int.from_bytes(file.read(64)[60:])  # See "The Database Header" at sqlite.org/fileformat.html.
        if folder.is_dir() and user_version not in (1, 2):
            return f"It only lists the servers: move it away, and club-ladder verify makes it again from {folder}."
    return "Put a backup in its place with club-ladder restore."


def in_folder(path: Path) -> set[int]:
    """Returns the ids of the servers that have a file in the folder, or only the journal of a lost file."""
    names = (file.name for file in files.servers_folder(path).glob("*.db*"))
    return {int(found[1]) for found in map(_SERVER_FILE.fullmatch, names) if found}


def change_marks(path: Path) -> dict[int, int]:
    """Returns every server's change mark, a number that changes when the command line writes, in order of id.

    A server whose file is not in the catalogue yet, as after a crash, has the mark 0.
    """
    with opened(path) as db:
        listed = dict(db.execute("SELECT server_id, change_mark FROM catalogue"))
        return {server_id: listed.get(server_id, 0) for server_id in sorted(listed.keys() | in_folder(path))}


def due_times(path: Path) -> dict[int, int | None]:
    """Returns when each server's upkeep is next due, or None for never. This is only a hint of what to read first."""
    with opened(path) as db:
        return dict(db.execute("SELECT server_id, due_at FROM catalogue"))


def save_due_times(path: Path, times: dict[int, int | None]) -> None:
    with opened(path, "BEGIN IMMEDIATE") as db:
        db.executemany("UPDATE catalogue SET due_at = ?2 WHERE server_id = ?1 AND due_at IS NOT ?2", times.items())


def _is_listed(db: sqlite3.Connection, server_id: int) -> bool:
    return bool(db.execute("SELECT 1 FROM catalogue WHERE server_id = ?", (server_id,)).fetchall())


def has_lost_file(path: Path, server_id: int) -> bool:
    with opened(path) as db:
        return _is_listed(db, server_id) and not files.server_path(path, server_id).exists()


def add(path: Path, server_id: int) -> None:
    """Adds a server that has a file to the catalogue. If it is listed already, as is usual, nothing is written."""
    with opened(path) as db:
        is_listed = _is_listed(db, server_id)
    if not is_listed:
        note_change(path, server_id)


def mark_changed(db: sqlite3.Connection, server_id: int) -> None:
    """Gives the server a new random change mark, and adds it to the catalogue if it is not there."""
    db.execute("REPLACE INTO catalogue (server_id) VALUES (?)", (server_id,))


def note_change(path: Path, server_id: int) -> None:
    """Tells a running bot that another program has changed the server's file."""
    with opened(path, "BEGIN EXCLUSIVE") as db:
        if files.server_path(path, server_id).exists():
            mark_changed(db, server_id)


def remove(path: Path, server_id: int) -> None:
    """Deletes the server's file, then its catalogue row, so that a second purge still finds it after a crash."""
    file = files.server_path(path, server_id)
    with opened(path, "BEGIN EXCLUSIVE") as db:
        for suffix in ("", *files.JOURNALS, ".partial"):
            Path(f"{file}{suffix}").unlink(missing_ok=True)
        files.sync_folder(file.parent)
        db.execute("DELETE FROM catalogue WHERE server_id = ?", (server_id,))
