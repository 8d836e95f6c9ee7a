"""backup, restore and verify."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console

from bot.cli.common import LARGEST_ID, HostRunner, counted, fail_if_any, label, noting_failure, tell, with_database
from bot.config import Settings
from bot.errors import Refusal
from bot.services.hosting import verifying
from bot.storage import backups, opening, restoring
from bot.storage.database import Database
from bot.workers import Progress

OneServer = Annotated[int | None, typer.Option(help="This server alone; no other is touched", min=1, max=LARGEST_ID)]


@contextmanager
def _showing_progress() -> Iterator[Progress]:
    """Also makes SIGTERM an exception, since it would skip every `finally` and leave half-made copies."""
    usual = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        with Console(stderr=True).status("Checking") as status:
            yield status.update
    finally:
        signal.signal(signal.SIGTERM, usual)


def backup(file: Path, server: OneServer = None) -> None:
    """Copy every server, or one, into a single file. The bot may be running."""
    with _showing_progress() as progress:
        lost = backups.make(Settings().database_path.resolve(), file, server, progress)
    print(f"Backed up {f'server {server} ' if server else ''}to {file}")
    fail_if_any([one.for_the_host for one in lost], "could not be backed up. Keep your older backups")


def restore(file: Path, server: OneServer = None) -> None:
    """Check a backup and put it in place. The bot must be stopped, unless you name a server."""
    settings, origin = Settings(), file.resolve()
    path = settings.database_path.resolve()
    with _showing_progress() as progress:
        if server:
            restoring.require_ours(path, origin)
            opening.make_ready(path, tell)
            done = restoring.restore_server(path, origin, server, settings.database_wait_seconds)
        else:
            done = restoring.restore_all(path, origin, progress)
    print(f"Restored {f'server {server} from ' if server else ''}{file}.")
    if done.kept:
        print(f"What it replaced is kept as {' and '.join(map(str, done.kept))}")
    if server and not settings.serves(server):
        print("Discord sends that server to a shard outside this host's SHARD_IDS.")
    fail_if_any([one.for_the_host for one in done.lost], "could not be restored from it")


async def _verify_server(database: Database, server_id: int, repair: bool) -> int:
    """Returns on how many ladders the ratings still differ."""
    runner = HostRunner(database, server_id)
    held, unsound = await verifying.check_server(runner)
    if held:
        verdict = f"ratings differ on {', '.join(ladder.name for ladder in unsound)}" if unsound else "ok"
        print(f"{label(held)}: {verdict}")
    for ladder in unsound if repair else ():
        await runner.write(verifying.rebuild, ladder)
        print(f"Rebuilt {ladder.name}")
    return 0 if repair else len(unsound)


def verify(repair: Annotated[bool, typer.Option("--repair", help="Rebuild the ratings that differ")] = False) -> None:
    """Check every server's file and ratings. Each stored rating is compared with a full rebuild."""
    failures: list[str] = []

    async def work(database: Database) -> int:
        wrong = 0
        for server_id in await database.change_marks():
            with noting_failure(server_id, failures):
                wrong += await _verify_server(database, server_id, repair)
        return wrong

    wrong = with_database(work)
    fail_if_any(failures, "could not be checked")
    if wrong:
        raise Refusal(f"Stored ratings differ from a rebuild on {counted(wrong, 'ladder')}. Run verify --repair.")
    print("Every stored rating equals a full rebuild.")
