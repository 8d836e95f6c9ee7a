"""What the commands share: their options, the open database, and a runner for the host."""

import asyncio
import sys
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from functools import partial
from typing import Annotated

import typer

from bot.config import Settings
from bot.errors import Damaged, Refusal, Unavailable
from bot.formats.times import milliseconds
from bot.language import ENGLISH
from bot.services.core.context import Caller
from bot.services.core.runner import Access, BoundUseCase, Runner, T
from bot.storage import catalogue, files
from bot.storage.connections import for_the_host
from bot.storage.database import Database
from bot.storage.servers import Holding
from bot.workers import Progress, no_progress

LARGEST_ID = 2**63 - 1
Server = Annotated[int, typer.Option(help="The Discord server's id", min=1, max=LARGEST_ID)]
Yes = Annotated[bool, typer.Option("--yes", help="Do it; without this, only show what would happen")]


def now() -> int:
    return milliseconds(datetime.now(UTC))


def counted(number: int, noun: str) -> str:
    """Returns "2 matches" with English plurals, since the command line is not translated."""
    if number == 1:
        return f"1 {noun}"
    return f"{number} {noun}es" if noun.endswith("ch") else f"{number} {noun}s"


def tell(text: str) -> None:
    """For progress and remarks, which must stay out of an export."""
    print(text, file=sys.stderr)


def with_database(work: Callable[[Database], Awaitable[T]], *, create: bool = False) -> T:
    settings = Settings()
    if not create:
        files.require(settings.database_path)

    async def opened() -> T:
        database = Database(settings.database_path, settings.database_wait_seconds)
        await database.open(tell)
        try:
            return await work(database)
        finally:
            await database.close()

    return asyncio.run(opened())


class HostRunner(Runner):
    """Whoever can read the database is an organiser of every server in it."""

    def __init__(self, database: Database, server: int, progress: Progress = no_progress) -> None:
        caller = Caller(
            server, now(), manages_server=True, progress=progress, limits=Settings().limits, language=ENGLISH
        )
        super().__init__(database, caller)

    async def run(self, access: Access, use_case: BoundUseCase[T]) -> T:
        if access != "write":
            return await super().run(access, use_case)
        # A running bot hears of the write beforehand too, in case this process is killed just after the commit.
        tell_the_bot = partial(asyncio.to_thread, catalogue.note_change, self.database.path, self.caller.server_id)
        await tell_the_bot()
        result = await super().run(access, use_case)
        with suppress(Unavailable):  # It is saved, so this must not say that nothing was.
            await tell_the_bot()
        return result


def label(held: Holding) -> str:
    return f"Server {held.server.id} ({counted(held.players, 'player')}, {counted(held.matches, 'match')})"


@contextmanager
def noting_failure(server_id: int, failures: list[str]) -> Iterator[None]:
    """Notes one server's failure, so that a command goes on with the others.

    Any error counts, because a changed byte can leave a file that passes SQLite's checks and holds nonsense.
    """
    try:
        yield
    except Damaged as damaged:
        failures.append(damaged.for_the_host)
    except Unavailable as trouble:
        failures.append(f"Server {server_id}: {for_the_host(trouble)}")
    except Exception as error:
        failures.append(f"Server {server_id}: its file may be damaged, since this failed: {error!r}")


def fail_if_any(failures: list[str], consequence: str) -> None:
    """Ends a command that has done its work for all the other servers. The status tells a scheduled job's owner."""
    if failures:
        raise Refusal("\n".join([*failures, f"{counted(len(failures), 'server')} {consequence}."]))
