"""Prepares the database for use: creates it, or else checks it and upgrades it if needed."""

from contextlib import closing
from functools import partial
from pathlib import Path

from bot.config import DEFAULT_WAIT_SECONDS
from bot.errors import Refusal
from bot.storage import catalogue, files, restoring, schema
from bot.storage.connections import WritingTurn, copy_owner, explained_troubles
from bot.workers import Progress, no_progress


def _create(path: Path, progress: Progress) -> None:
    """Creates the catalogue, listing any servers' files that exist already.

    The catalogue gets its name only once it is complete, so an empty file with that name always means damage.
    """
    if Path(f"{path}-wal").exists():
        raise Refusal(f"{path} is gone, but its journal is still there. Restore a backup, or delete {path}-wal.")
    (folder := files.servers_folder(path)).mkdir(exist_ok=True)
    if found := catalogue.in_folder(path):
        progress(
            f"{path} was missing, and is made again from the {len(found)} servers' files in {folder}. "
            "If a server's file was lost as well, that server now counts as new: restore it with --server."
        )
    with files.whole_or_nothing(path) as new:
        catalogue.create(new, found)
        copy_owner(folder, new)


def _is_ready(path: Path) -> bool:
    """Returns whether the database exists and needs no upgrade. Refuses if it is damaged or its folder is missing."""
    if not path.exists():
        return False
    with closing(files.connect_checked(path, "none")) as db:
        if schema.kind(db) != "catalogue" or not schema.is_current(db):
            return False
    files.connect_checked(path, "quick").close()
    if not (folder := files.servers_folder(path)).is_dir():
        raise Refusal(f"{folder} is missing, and holds every server's data. Put it back, or use club-ladder restore.")
    return True


def _upgrade(path: Path, progress: Progress) -> None:
    with closing(files.connect_checked(path, "quick")) as db:
        old_format = schema.format_of(db)
        # This folds the journal into the file, and fails while another program still has that open.
        db.execute("PRAGMA journal_mode = DELETE")
    kept = path.with_name(f"{path.name}.format-{old_format}.bak")
    if kept.exists():
        kept = restoring.replaced_name(path)
    progress(f"Upgrading {path} from format {old_format}")
    done = restoring.upgrade(path, kept, progress)
    for lost in done.lost:
        progress(lost.for_the_host)
    progress(f"Upgraded. The old database is kept as {' and '.join(map(str, done.kept))}")


def make_ready(path: Path, progress: Progress = no_progress) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with (
        explained_troubles(f"Check DATABASE_PATH, which is {path}."),
        files.advising(partial(catalogue.repair_advice, path)),
    ):
        if _is_ready(path):
            return
        # Another process may be creating or upgrading the database at the same time.
        with closing(WritingTurn(path, DEFAULT_WAIT_SECONDS)) as turn, turn:
            if not path.exists():
                _create(path, progress)
            elif not _is_ready(path):
                with files.sole_use(path):  # A bot of the older release would go on writing in its own format.
                    _upgrade(path, progress)
