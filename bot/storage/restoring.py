"""Putting a backup in place, for every server or for one. An upgrade restores the old database over itself.

All the new files are made in a scratch folder first, so a kill or a full disk until then changes nothing.
"""

import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from glob import escape
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from bot.errors import Damaged, Refusal
from bot.storage import backups, cache, catalogue, files, ladders, schema, servers
from bot.storage.backups import Progress, Source
from bot.storage.connections import WritingTurn, connect, explained_troubles, transaction
from bot.storage.server_file import use_wal

_OTHER_BACKUP = "Choose another backup."


class Restored(NamedTuple):
    kept: Path | None  # Where what was replaced now lies.
    lost: list[Damaged]  # Servers that the source lists but lacks. They stay stopped.


def clear_scratch(path: Path) -> None:
    """Deletes what a killed restore or upgrade left. It holds names, and no erasure would reach them."""
    for left in path.parent.glob(f"{escape(path.name)}.restoring-*"):
        shutil.rmtree(left, ignore_errors=True)


@contextmanager
def _scratch(path: Path) -> Iterator[Path]:
    """Beside the database, so that its files can be renamed into place."""
    with TemporaryDirectory(prefix=f"{path.name}.restoring-", dir=path.parent) as scratch:
        yield Path(scratch)


def replaced_name(path: Path, server_id: int | None = None) -> Path:
    server = f"{server_id}-" if server_id else ""
    return path.with_name(f"{path.name}.replaced-{server}{datetime.now(UTC):%Y%m%d-%H%M%S-%f}")


def kept_copies(path: Path) -> list[Path]:
    """What upgrades and restores have kept. They are backups, so no erasure changes them."""
    kept = [file for mark in ("format-*.bak", "replaced-*") for file in path.parent.glob(f"{escape(path.name)}.{mark}")]
    return sorted(file for file in kept if not file.name.endswith((*files.JOURNALS, ".servers")))


def _stage_server(source: Source, server_id: int, target: Path) -> None:
    source.write(server_id, target)
    with closing(connect(target, 0)) as db:
        db.executescript("PRAGMA synchronous = OFF; PRAGMA journal_mode = MEMORY")  # `use_wal` syncs it.
        schema.migrate(db)
        transaction(db, cache.rebuild_if_stale)
        ladders.forget_pages(db)  # Those in the host's folder were drawn from another state.
        if not source.is_whole:
            servers.set_present(db, server_id)  # The days since it left another host must not count towards a purge.
    use_wal(target)


def _swap(staged: Path, path: Path, kept: Path) -> None:
    """The order leaves no step after which a server could be taken for new.

    A catalogue with no folder refuses to open, an old format's file is upgraded again, and a folder with no catalogue
    is listed afresh.
    """
    folder = files.servers_folder(path)
    if folder.exists():
        folder.rename(files.servers_folder(kept))
    files.servers_folder(staged).rename(folder)
    files.sync_folder(path.parent)
    files.move(path, kept)
    staged.rename(path)
    files.sync_folder(path.parent)


def replace_all(path: Path, origin: Path, kept: Path, check: files.Check, doing: str, progress: Progress) -> Restored:
    """The caller has sole use of the database."""
    clear_scratch(path)
    with _scratch(path) as scratch:
        staged, lost = scratch / "catalogue.db", []
        folder = files.servers_folder(staged)
        folder.mkdir()
        with backups.source(origin, scratch, check) as source:
            if not source.is_whole:
                (server_id,) = source.server_ids
                raise Refusal(f"{origin} holds one server alone. Use club-ladder restore with --server {server_id}.")
            for server_id in backups.counting(source.server_ids, doing, progress):
                try:
                    _stage_server(source, server_id, files.server_path(staged, server_id))
                except Damaged as damaged:
                    lost.append(damaged)
        catalogue.create(staged, source.server_ids)
        if path.exists():  # A host who kept other users out of the one file must not find the folder open to them.
            shutil.copymode(path, staged)
            mode = path.stat().st_mode & 0o777
            folder.chmod(mode | (mode & 0o444) >> 2 | 0o700)
        files.sync_folder(folder)
        was_there = path.exists() or files.servers_folder(path).exists()
        _swap(staged, path, kept)
    return Restored(kept if was_there else None, lost)


def restore_all(path: Path, origin: Path, progress: Progress = lambda _: None) -> Restored:
    files.require(origin)
    with files.sole_use(path), explained_troubles(_OTHER_BACKUP), files.advising(_OTHER_BACKUP):
        return replace_all(path, origin, replaced_name(path), "thorough", "Restoring", progress)


def restore_server(path: Path, origin: Path, server_id: int, wait_seconds: float) -> Restored:
    """The bot may be running. Each of its jobs first checks that the server's file is still the one that it opened."""
    files.require(origin)
    file, kept = files.server_path(path, server_id), replaced_name(path, server_id)
    with explained_troubles(_OTHER_BACKUP), files.advising(_OTHER_BACKUP), _scratch(path) as scratch:
        with backups.source(origin, scratch) as source:
            try:
                _stage_server(source.only(server_id), server_id, scratch / file.name)
            except Damaged as damaged:
                raise files.Unsound(f"Server {server_id} cannot be restored: {damaged.cause}") from None
        # The catalogue is held too, so that the bot cannot find the file missing between the two renames.
        with closing(WritingTurn(file, wait_seconds)) as turn, turn, catalogue.opened(path, "BEGIN EXCLUSIVE") as db:
            was_there = file.exists()
            files.move(file, kept)
            (scratch / file.name).rename(file)
            files.sync_folder(file.parent)
            catalogue.stamp(db, server_id)
    return Restored(kept if was_there else None, [])
