"""Restores a backup, for every server or for one. An upgrade works by restoring the old database over itself.

All the new files are first made in a scratch folder, so a kill or a full disk during that stage changes nothing.
"""

import os
import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from glob import escape
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from bot.errors import Damaged, Refusal
from bot.storage import backups, cache, catalogue, files, ladders, messages, schema, servers
from bot.storage.backups import Source
from bot.storage.connections import WritingTurn, connect, explained_troubles, transaction
from bot.storage.server_file import use_wal
from bot.workers import Progress, no_progress

REDRAWN_MESSAGES = 10  # Of each kind, the newest. Discord limits edits, so older ones are left as they are.


class Restored(NamedTuple):
    kept: list[Path]  # The new paths of the files and folders that were replaced. Each can itself be restored.
    lost: list[Damaged]  # An error for each server that the source lists but has no data for. These stay stopped.


def clear_scratch(path: Path) -> None:
    """Deletes the scratch folders left by a killed restore or upgrade. They hold names that no erasure would reach."""
    for left in path.parent.glob(f"{escape(path.name)}.restoring-*"):
        shutil.rmtree(left, ignore_errors=True)


@contextmanager
def _scratch(path: Path) -> Iterator[Path]:
    """Yields a temporary folder beside the database, on the same disk, so that its files can be renamed into place."""
    if (folder := files.servers_folder(path)).is_symlink() or os.path.ismount(folder):
        raise Refusal(f"{folder} is a link or a disk of its own. Move it beside {path}, or move both together.")
    with TemporaryDirectory(prefix=f"{path.name}.restoring-", dir=path.parent) as scratch:
        yield Path(scratch)


def replaced_name(path: Path, server_id: int | None = None) -> Path:
    """Returns a timestamped path at which to keep the database, or one server's file, when it is replaced."""
    server = f"{server_id}-" if server_id else ""
    return path.with_name(f"{path.name}.replaced-{server}{datetime.now(UTC):%Y%m%d-%H%M%S-%f}")


def kept_copies(path: Path) -> list[Path]:
    """Lists the old copies that upgrades and restores have kept or left behind. Erasing a name does not change them."""
    marks = ("format-*", "replaced-*", "restoring-*")
    kept = [file for mark in marks for file in path.parent.glob(f"{escape(path.name)}.{mark}")]
    return sorted(file for file in kept if not file.name.endswith(files.JOURNALS))


def _stage_server(source: Source, server_id: int, target: Path, *, is_upgrade: bool = False) -> None:
    """Writes one server's file at `target`, migrated to the current format and ready to be renamed into place."""
    source.write(server_id, target)
    with closing(connect(target, 0)) as db:
        db.executescript("PRAGMA synchronous = OFF; PRAGMA journal_mode = MEMORY")  # `use_wal` syncs the file.
        schema.migrate(db)
        transaction(db, cache.rebuild_if_stale)
        ladders.forget_pages(db)  # The web pages in the host's folder show the data that is being replaced.
        if not is_upgrade:
            messages.forget_shown(db, server_id, REDRAWN_MESSAGES)
        server = servers.get(db, server_id)
        if source.is_one_chosen and server and server.left_at is not None:
            # The days since the server left another host must not count towards a purge here.
            servers.set_present(db, server_id)
    use_wal(target)


def _stage_all(source: Source, staged: Path, progress: Progress, *, is_upgrade: bool = False) -> list[Damaged]:
    """Builds a whole database at `staged`. Returns an error for each server that the source has lost."""
    if source.is_one_chosen:
        advice = f"Use club-ladder restore with --server {source.server_ids[0]}."
        raise Refusal(f"{source.path} holds one server alone. {advice}")
    files.servers_folder(staged).mkdir()
    lost = []
    for server_id in backups.counting(source.server_ids, "Upgrading" if is_upgrade else "Restoring", progress):
        try:
            _stage_server(source, server_id, files.server_path(staged, server_id), is_upgrade=is_upgrade)
        except Damaged as damaged:
            lost.append(damaged)
    if lost and len(lost) == len(source.server_ids):
        raise files.Unsound(f"None of its servers can be read: {lost[0].cause}")
    catalogue.create(staged, source.server_ids)
    files.sync_folder(files.servers_folder(staged))
    return lost


def _put_folder_in_place(staged: Path, path: Path, kept: Path) -> list[Path]:
    """Replaces the folder of servers' files with the staged one. Returns the old folder's new path, if there was one.

    A kill between the two renames leaves a catalogue with no folder, which refuses to open. A kill after them leaves
    the new folder beside the old file at `path`. If that file is a catalogue, it works with the new folder; if it is of
    an older format, it is upgraded again.
    """
    folder, new_folder = files.servers_folder(path), files.servers_folder(staged)
    for made in (staged, new_folder, *new_folder.iterdir()) if path.exists() else ():
        files.copy_access(path, made)
    old = [folder.rename(files.servers_folder(kept))] if folder.exists() else []
    new_folder.rename(folder)
    files.sync_folder(path.parent)
    return old


def upgrade(path: Path, kept: Path, progress: Progress) -> Restored:
    """Upgrades the database, keeping the old file at `kept`. The caller must hold `sole_use` and have checked the file.

    The old file is copied and not moved, since an older release that found no file would start an empty database.
    """
    clear_scratch(path)
    with _scratch(path) as scratch:
        staged = scratch / "catalogue.db"
        with backups.source(path, scratch, "none") as source:
            lost = _stage_all(source, staged, progress, is_upgrade=True)
        files.duplicate(path, kept)
        old_folder = _put_folder_in_place(staged, path, replaced_name(path))
        os.replace(staged, path)
        files.sync_folder(path.parent)
    return Restored([kept, *old_folder], lost)


@contextmanager
def _explained(path: Path, origin: Path) -> Iterator[None]:
    files.require(origin)
    advice = f"Check {origin}, and the free space beside {path}."
    try:
        with explained_troubles(advice), files.advising(lambda: "Choose another backup."):
            yield
    except OSError as error:
        raise Refusal(f"The restore did not finish ({error.strerror}). {advice}") from error


def require_ours(path: Path, origin: Path) -> None:
    """Refuses a file that is plainly no backup, before anything is made for it."""
    with _explained(path, origin):
        if not origin.is_dir():
            files.connect_checked(origin, "none").close()


def restore_all(path: Path, origin: Path, progress: Progress = no_progress) -> Restored:
    with _explained(path, origin), files.sole_use(path):
        clear_scratch(path)
        with _scratch(path) as scratch:
            staged, kept = scratch / "catalogue.db", replaced_name(path)
            with backups.source(origin, scratch) as source:
                lost = _stage_all(source, staged, progress)
            old_folder = _put_folder_in_place(staged, path, kept)
            files.move(path, kept)  # After a kill here, the catalogue is made again from the new folder.
            staged.rename(path)
            files.sync_folder(path.parent)
    return Restored([kept, *old_folder] if kept.exists() else old_folder, lost)


def restore_server(path: Path, origin: Path, server_id: int, wait_seconds: float) -> Restored:
    """Replaces one server's file with that server's data from `origin`.

    The bot may be running, because each of its jobs first checks that the server's file is still the one it opened.
    """
    file, kept = files.server_path(path, server_id), replaced_name(path, server_id)
    with _explained(path, origin), _scratch(path) as scratch:
        staged = scratch / file.name
        with backups.source(origin, scratch) as source:
            try:
                _stage_server(source.only(server_id), server_id, staged)
            except Damaged as damaged:
                raise files.Unsound(f"Server {server_id} cannot be restored: {damaged.cause}") from None
        files.copy_access(path, staged)
        # The catalogue is locked too, so that the bot cannot find the file missing between the two renames.
        with closing(WritingTurn(file, wait_seconds)) as turn, turn, catalogue.opened(path, "BEGIN EXCLUSIVE") as db:
            files.move(file, kept)
            staged.rename(file)
            files.sync_folder(file.parent)
            catalogue.mark_changed(db, server_id)
    if not kept.exists():
        return Restored([], [])
    files.copy_access(path, kept)
    return Restored([kept], [])
