"""The open database: a file for each server, with queues of its own, so that no server waits for another."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager, nullcontext
from pathlib import Path
from typing import Self

from bot.config import DEFAULT_WAIT_SECONDS
from bot.errors import Busy, Unavailable
from bot.language import Phrase
from bot.storage import catalogue, files, opening
from bot.storage.connections import Job, T, inode
from bot.storage.pool import Pool
from bot.storage.server_file import ServerFile
from bot.workers import Progress, no_progress

STOPPING = Phrase("The bot is stopping, so nothing was saved. Try again when it is back.")
_NO_TURN = Phrase("This server has been busy with long changes for too long, so nothing was saved. Try again.")


@asynccontextmanager
async def in_turn(queue: asyncio.Lock | asyncio.Semaphore, until: float | None, refusal: Phrase) -> AsyncIterator[None]:
    """Waits for a lock or semaphore and holds it. Raises Busy if the event loop's clock passes `until` first."""
    if until is not None and asyncio.get_running_loop().time() > until:
        raise Busy(refusal)
    try:
        async with asyncio.timeout_at(until) if queue.locked() else nullcontext():  # A free queue needs no timer.
            await queue.acquire()
    except TimeoutError:
        raise Busy(refusal) from None
    try:
        yield
    finally:
        queue.release()


class ServerDatabase:
    """One server's file. It runs one write, one quick read and one slow read at a time, each in order of arrival."""

    def __init__(self, database: "Database", server_id: int) -> None:
        self._database, self._server_id = database, server_id
        self.writing = asyncio.Lock()  # The bot also holds this lock while a worker writes for the server.
        self._reading, self._reading_slowly = asyncio.Lock(), asyncio.Lock()

    async def read(self, job: Job[T], *, slow: bool = False) -> T:
        """Runs `job` on one snapshot of the file, without waiting for any write.

        `slow` reads, such as charts and events' tables, have a queue of their own.
        """
        async with self._reading_slowly if slow else self._reading:
            return await self._database.run(self._server_id, lambda file: file.read(job))

    def turn_to_write(self, until: float | None = None) -> AbstractAsyncContextManager[None]:
        return in_turn(self.writing, until, _NO_TURN)

    async def write(self, job: Job[T], until: float | None = None) -> T:
        """Runs `job` as one transaction, which is on disk before this returns.

        Raises Busy if the server's turn to write has not come by `until`.
        """
        async with self.turn_to_write(until):
            return await self._database.run(self._server_id, lambda file: file.write(job))

    async def finish_erasing(self) -> bool:
        """Wipes erased data from the file and its journal, and returns whether all of it is gone.

        A long read keeps the data in the journal until that read ends.
        """
        async with self.writing:
            return await self._database.run(self._server_id, ServerFile.finish_erasing)


class Database:
    def __init__(self, path: Path, wait_seconds: float = DEFAULT_WAIT_SECONDS) -> None:
        self.path, self.wait_seconds = path.resolve(), wait_seconds
        self._servers: dict[int, ServerDatabase] = {}
        self._checked: dict[int, int] = {}  # By server id, the inode of each file that has passed its check.
        self.pool = Pool(lambda server_id: ServerFile(self.path, server_id, wait_seconds, self._checked))
        self._is_open = False

    async def __aenter__(self) -> Self:
        await self.open()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def open(self, progress: Progress = no_progress) -> None:
        """Creates, checks or upgrades the database as needed. `progress` is told of an upgrade or a repair."""
        await asyncio.to_thread(opening.make_ready, self.path, progress)
        self._checked.clear()
        self._is_open = True

    def open_in_worker(self, server_id: int) -> None:
        """Opens the database in a worker, skipping the checks that the bot has made of it and of the server's file."""
        if found := inode(files.server_path(self.path, server_id)):
            self._checked[server_id] = found
        self._is_open = True

    async def close(self) -> None:
        """Waits for queued writes to finish, then closes every connection."""
        for server in list(self._servers.values()):
            async with server.writing:
                pass
        self._is_open = False
        await self.pool.close_all()

    def of(self, server_id: int) -> ServerDatabase:
        if server_id not in self._servers:
            self._servers[server_id] = ServerDatabase(self, server_id)
        return self._servers[server_id]

    async def run(self, server_id: int, job: Callable[[ServerFile], T]) -> T:
        if not self._is_open:
            raise Unavailable(STOPPING)
        return await self.pool.run(server_id, job)

    async def change_marks(self) -> dict[int, int]:
        """Returns every server that has a file, with a number that changes when the command line writes to it."""
        return await asyncio.to_thread(catalogue.change_marks, self.path)
