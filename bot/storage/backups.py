"""Making a backup, and reading servers back out of a backup or a database of any format.

A backup is a SQLite file that holds each server's own file, compressed, in parts. Their rows cannot share tables,
because two servers may use the same ids.
"""

import sqlite3
import zlib
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from bot.errors import Damaged, Refusal
from bot.storage import catalogue, files, meta, schema, servers, splitting
from bot.storage.connections import connect, explained_troubles
from bot.storage.server_file import connect_to_server
from bot.workers import Progress, no_progress

_PART_BYTES = 4 << 20
_TABLES = """
    CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL);
    -- A server whose file could not be read is listed with no parts, so that a restore does not take it for new.
    CREATE TABLE backup (server_id INTEGER PRIMARY KEY);
    CREATE TABLE parts (server_id INTEGER NOT NULL REFERENCES backup, data BLOB NOT NULL);
    CREATE INDEX parts_by_server ON parts (server_id)"""


class Source(NamedTuple):
    """A backup or a database that has been opened, so that its servers can be copied out one at a time."""

    path: Path
    server_ids: list[int]
    # Writes one server's data to a new file. Raises Damaged if the source has lost that server.
    write: Callable[[int, Path], None]
    is_one_chosen: bool = False  # The source is one server picked out, so it must not replace a whole database.

    def only(self, server_id: int) -> "Source":
        if server_id not in self.server_ids:
            raise Refusal(f"{self.path} holds nothing for server {server_id}. Check the id.")
        return self._replace(server_ids=[server_id], is_one_chosen=True)


def _copy_live(path: Path, server_id: int, target: Path) -> None:
    """Copies a server's live file to `target`, and gives the copy the same check that a restore will give it."""
    file = files.server_path(path, server_id)
    with closing(connect_to_server(file, server_id, "thorough")) as db:
        files.copy(db, target)
    try:
        connect_to_server(target, server_id, "quick").close()
    except Damaged:
        target.unlink()
        raise Damaged(server_id, f"{file} is damaged (it cannot be copied soundly).") from None


def _unpack(db: sqlite3.Connection, path: Path, server_id: int, target: Path) -> None:
    """Decompresses one server's file from a backup into `target`, and checks it."""
    if not db.execute("SELECT 1 FROM parts WHERE server_id = ?", (server_id,)).fetchall():
        raise Damaged(server_id, f"{path} lacks it, since its file could not be read when that backup was made.")
    try:
        with target.open("wb") as file:
            for (data,) in db.execute("SELECT data FROM parts WHERE server_id = ? ORDER BY rowid", (server_id,)):
                file.write(zlib.decompress(data))
        connect_to_server(target, server_id, "quick").close()
    except (zlib.error, Damaged):
        raise files.Unsound(f"{path} is damaged (in the part for server {server_id}).") from None


def _source_from_rows(db: sqlite3.Connection, path: Path, working_copy: Path) -> Source:
    """Opens a file of rows (one server's, or a whole database of format 1 or 2) by migrating a copy of it."""
    files.copy(db, working_copy)
    with closing(connect(working_copy, 0)) as shared:
        schema.migrate(shared)
        write = partial(splitting.write_server, working_copy, splitting.statements(shared))
        # From format 3 on, a file of rows is one server's own.
        return Source(path, servers.ids(shared), write, is_one_chosen=schema.format_of(db) >= 3)


def _source_from_folder(folder: Path) -> Source:
    """Opens a folder of servers' files.

    The servers are listed from the catalogue beside the folder, which also knows of lost files. If the catalogue cannot
    be read, they are listed from the files' names.
    """
    path = folder.with_suffix("")
    if folder == files.servers_folder(path):
        with suppress(Refusal, sqlite3.Error):
            return Source(folder, list(catalogue.change_marks(path)), partial(_copy_live, path))
        if server_ids := sorted(catalogue.in_folder(path)):
            return Source(folder, server_ids, partial(_copy_live, path))
    raise files.Unsound(f"{folder} is a folder, and not one of servers' files.")


@contextmanager
def source(path: Path, scratch: Path, check: files.Check = "thorough") -> Iterator[Source]:
    """Opens a backup, a database of any format, a folder of servers' files, or one file from such a folder.

    `scratch` is a folder for temporary files.
    """
    if path.is_dir():
        yield _source_from_folder(path)
        return
    working_copy = scratch / "shared.db"
    with closing(files.connect_checked(path, check)) as db:
        match schema.kind(db):
            case "rows":
                yield _source_from_rows(db, path, working_copy)
                working_copy.unlink()
            case "backup":
                server_ids = [server_id for (server_id,) in db.execute("SELECT server_id FROM backup")]
                yield Source(path, server_ids, partial(_unpack, db, path), meta.recall(db, "servers") == "one")
            case "catalogue":
                if not (folder := files.servers_folder(path)).is_dir():
                    raise files.Unsound(f"{path} only lists its servers, and their folder {folder} is missing.")
                yield Source(path, list(catalogue.change_marks(path)), partial(_copy_live, path))


def counting(server_ids: list[int], doing: str, progress: Progress) -> Iterator[int]:
    """Yields each server id, and reports progress about twenty times on the way."""
    for done, server_id in enumerate(server_ids):
        if done % max(1, len(server_ids) // 20) == 0:
            progress(f"{doing}: server {done + 1} of {len(server_ids)}")
        yield server_id


def _pack(live: Source, scratch: Path, target: Path, progress: Progress) -> list[Damaged]:
    """Writes every server of `live` into a new backup at `target`. Returns an error for each that is unreadable."""
    lost, server_copy = [], scratch / "server.db"
    with closing(connect(target, 0)) as db:
        db.executescript(f"PRAGMA journal_mode = MEMORY; BEGIN; {_TABLES}; {schema.header()}")
        meta.remember(db, "servers", "one" if live.is_one_chosen else "all")
        for server_id in counting(live.server_ids, "Backing up", progress):
            db.execute("INSERT INTO backup VALUES (?)", (server_id,))
            try:
                live.write(server_id, server_copy)
            except Damaged as damaged:
                lost.append(damaged)
                continue
            with server_copy.open("rb") as file:
                while part := file.read(_PART_BYTES):
                    db.execute("INSERT INTO parts VALUES (?, ?)", (server_id, zlib.compress(part, 1)))
            server_copy.unlink()
        db.execute("COMMIT")
    return lost


def make(path: Path, target: Path, server_id: int | None = None, progress: Progress = no_progress) -> list[Damaged]:
    """Backs up every server, or only `server_id`. Skips each unreadable server, and returns an error for each."""
    if target.exists():
        raise Refusal(f"{target} exists already, and a backup overwrites nothing. Choose another name.")
    files.require(path)
    with (
        explained_troubles(f"Check {path} and the folder of {target}."),
        files.advising(lambda: f"No backup was made. {catalogue.repair_advice(path)}"),
        files.whole_or_nothing(target) as partial_file,
    ):
        with closing(files.connect_checked(path, "thorough")) as db:
            # A database that has not been upgraded is copied as it is, so that its own release can restore it.
            if schema.kind(db) == "rows" and server_id is None:
                files.copy(db, partial_file)
                return []
        partial_file.touch()  # If the folder cannot be written, this fails before the slow work begins.
        with (
            TemporaryDirectory(prefix=f"{target.name}.partial-", dir=target.parent) as scratch,
            source(path, Path(scratch), "none") as live,
        ):
            chosen = live if server_id is None else live.only(server_id)
            lost = _pack(chosen, Path(scratch), partial_file, progress)
            if lost and len(lost) == len(chosen.server_ids):
                raise Refusal(f"No backup was made. {lost[0].for_the_host}")
            return lost
