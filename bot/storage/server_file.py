"""One connection to one server's file, and what it does when that file is new, lost, damaged or replaced."""

import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

from bot.config import DEFAULT_WAIT_SECONDS
from bot.errors import Damaged, Refusal, Unavailable
from bot.language import Phrase
from bot.storage import catalogue, erasing, files, schema, servers
from bot.storage.connections import Job, T, WritingTurn, connect, explained_troubles, inode, is_damage, transaction


class Reopen(Exception):
    """The connection is out of date for the server's file. Nothing was saved, and the job needs a new connection."""


@contextmanager
def _as_damaged(server_id: int, file: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        if not is_damage(error):
            raise
        # SQLite's own words are left out, since they may quote a name.
        raise Damaged(server_id, f"{file} is damaged (part of it cannot be read).") from None


def connect_to_server(
    file: Path, server_id: int, check: files.Check, wait_seconds: float = DEFAULT_WAIT_SECONDS
) -> sqlite3.Connection:
    """Connects to a server's file. Raises Damaged unless the file passes `check` and holds this server and no other."""
    with ExitStack() as on_failure, _as_damaged(server_id, file):
        try:
            db = on_failure.enter_context(closing(files.connect_checked(file, check, wait_seconds)))
        except Refusal as refusal:
            raise Damaged(server_id, str(refusal)) from None
        is_own = schema.kind(db) == "rows"
        if is_own and check != "none" and not schema.has_every_column(db):
            raise Damaged(server_id, f"{file} is damaged (it lacks a table, a column or an index).")
        if not is_own or servers.ids(db) != [server_id]:
            raise Damaged(server_id, f"{file} is not this server's own file.")
        on_failure.pop_all()
    return db


def use_wal(file: Path) -> None:
    """Switches a new server's file to WAL mode. Call it last, since its commit also syncs all earlier writes."""
    with closing(connect(file, 0)) as db:
        db.execute("PRAGMA journal_mode = WAL")


class ServerFile:
    """One connection to a server's file. Its reads and writes block, and all run on one thread.

    A server that has stored nothing has no file. Its connection is to an empty temporary database, which is copied to a
    file once a write stores the server in it. So neither a read nor a refused write leaves a file behind.
    """

    def __init__(self, path: Path, server_id: int, wait_seconds: float, checked: dict[int, int]) -> None:
        """`path` is the catalogue's path.

        `checked` is shared by all connections. It maps a server's id to its file's inode once that file has passed a
        check.
        """
        self.server_id, self._file = server_id, files.server_path(path, server_id)
        self._path, self._wait_seconds, self._checked = path, wait_seconds, checked
        self._turn = WritingTurn(self._file, wait_seconds)
        self._inode: int | None = None
        self.is_reusable = False

    def connect(self) -> sqlite3.Connection:
        self._inode = inode(self._file)
        with self._explained():
            self._db = self._connect_to_temporary() if self._inode is None else self._connect_to_file(self._inode)
        return self._db

    def _connect_to_temporary(self) -> sqlite3.Connection:
        """Connects to an empty temporary database. Raises Damaged if the catalogue says that a file should exist."""
        try:
            is_lost = catalogue.has_lost_file(self._path, self.server_id)
        except files.Unsound as unsound:
            raise Unavailable(
                Phrase("The host's list of servers cannot be read, so nothing was saved. Tell the host.")
            ) from unsound
        if is_lost:
            raise Damaged(self.server_id, f"{self._file} is missing.")
        return schema.fill_with_tables(connect(None, 0))

    def _connect_to_file(self, found: int) -> sqlite3.Connection:
        is_checked = self._checked.get(self.server_id) == found
        db = connect_to_server(self._file, self.server_id, "none" if is_checked else "quick", self._wait_seconds)
        if not is_checked:
            if not schema.is_current(db):
                db.close()
                raise Damaged(self.server_id, f"{self._file} was written by an older Club Ladder.")
            self._add_to_catalogue()
            self._checked[self.server_id] = found
        self.is_reusable = True
        return db

    def _add_to_catalogue(self) -> None:
        """Adds the server to the catalogue. If that fails, the server still works, and is added at a later start."""
        with suppress(Refusal):
            catalogue.add(self._path, self.server_id)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            if is_damage(error):
                # No further job may run until the whole file has passed a check.
                self._checked.pop(self.server_id, None)
            with explained_troubles(), _as_damaged(self.server_id, self._file):
                raise

    def _require_same_file(self) -> None:
        """Raises Reopen if the file was created, deleted or replaced since connecting, or needs a new check.

        The command line can create, purge or restore the file at any time, and a write to a deleted file would be lost.
        """
        found = inode(self._file)
        if found != self._inode or (found and found != self._checked.get(self.server_id)):
            self.is_reusable = False
            raise Reopen

    def read(self, job: Job[T]) -> T:
        with self._explained():
            self._require_same_file()
            return transaction(self._db, job, read_only=True)

    def write(self, job: Job[T]) -> T:
        with self._explained():
            if self._inode is None:
                return self._write_first(job)
            with self._turn:
                self._require_same_file()
                return transaction(self._db, job)

    def _write_first(self, job: Job[T]) -> T:
        """Runs a write on the temporary database, and copies that to the server's file if the server was stored."""
        result = transaction(self._db, job)
        if servers.ids(self._db):
            with self._turn:
                self._require_same_file()
                try:
                    with files.whole_or_nothing(self._file) as partial:
                        files.copy(self._db, partial)
                        use_wal(partial)
                        files.copy_access(self._path, partial)
                except OSError as error:
                    raise Unavailable(Phrase("The host's disk is full or failing, so nothing was saved.")) from error
                self._add_to_catalogue()
        return result

    def finish_erasing(self) -> bool:
        if self._inode is None:
            return True
        with self._explained(), self._turn:
            self._require_same_file()
            return erasing.finish(self._db)

    def close_lock(self) -> None:
        self._turn.close()
