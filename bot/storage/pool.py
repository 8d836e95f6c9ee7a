"""The pool of connections to servers' files. Recently used ones stay open, as opening takes longer than a command."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from contextvars import copy_context

import aiosqlite

from bot.storage.connections import T
from bot.storage.server_file import Reopen, ServerFile

# A connection takes a thread, up to four file descriptors and about a megabyte.
MOST_IDLE = 32
MOST_BUSY = 32
# Threads that compete for the interpreter lock waste time handing it over: thirty need twice the processor time of
# three. So only two jobs that must open a file run at once, not counting jobs that have already run for 50 ms. A job
# that has an idle connection skips this queue, because under load that connection would be closed while it waited.
MOST_OPENING, OPENING_SECONDS = 2, 0.05
UNUSED_SECONDS = 300  # A connection idle this long is closed: Windows cannot purge or restore an open file.


class _Thread(aiosqlite.Connection):
    """Runs a whole job as one item on aiosqlite's thread, so a cancelled await cannot leave it half done."""

    def __init__(self, file: ServerFile) -> None:
        super().__init__(file.connect, iter_chunk_size=64)
        self.file, self.used_at = file, 0.0

    async def run(self, job: Callable[[ServerFile], T]) -> T:
        """The job runs in a copy of its caller's context, since aiosqlite would not carry the language over."""
        result: T = await self._execute(copy_context().run, job, self.file)  # type: ignore[no-untyped-call]
        return result

    async def close(self) -> None:
        try:
            # A thread that failed to connect is ending, and must do so before the event loop does.
            if self._connection is None and self._thread.is_alive():
                await asyncio.to_thread(self._thread.join)
            await super().close()
        finally:
            self.file.close_lock()


class Pool:
    def __init__(self, file_of: Callable[[int], ServerFile]) -> None:
        self._file_of = file_of
        self._idle: list[_Thread] = []  # The most recently used connection is last.
        self._places = asyncio.Semaphore(MOST_BUSY)  # A connection holds a place while it opens, works or closes.
        self._opening = asyncio.Semaphore(MOST_OPENING)
        self._closing: set[asyncio.Task[None]] = set()

    async def run(self, server_id: int, job: Callable[[ServerFile], T]) -> T:
        def release_opening_place() -> None:
            if not timer.cancelled():
                timer.cancel()
                self._opening.release()

        if any(thread.file.server_id == server_id for thread in reversed(self._idle)):
            return await self._run(server_id, job)
        await self._opening.acquire()
        timer = asyncio.get_running_loop().call_later(OPENING_SECONDS, release_opening_place)
        try:
            return await self._run(server_id, job)
        finally:
            release_opening_place()

    async def _run(self, server_id: int, job: Callable[[ServerFile], T]) -> T:
        while True:
            await self._places.acquire()
            thread = self._take(server_id)
            try:
                if thread is None:
                    await (thread := _Thread(self._file_of(server_id)))
                with suppress(Reopen):
                    return await thread.run(job)
            finally:
                self._give_back(thread)

    def _take(self, server_id: int) -> _Thread | None:
        for index in reversed(range(len(self._idle))):
            if self._idle[index].file.server_id == server_id:
                return self._idle.pop(index)
        return None

    def _give_back(self, thread: _Thread | None) -> None:
        """Keeps the connection for later, if it can be used again.

        Otherwise it is closed in the background, as is the oldest idle connection if too many are kept. A connection
        counts as busy until it has closed.
        """
        if thread and thread.file.is_reusable and thread._connection:
            thread.used_at = time.monotonic()
            self._idle.append(thread)
            thread = self._idle.pop(0) if len(self._idle) > MOST_IDLE else None
        if thread is None:
            self._places.release()
            return
        closing = asyncio.create_task(thread.close())
        self._closing.add(closing)
        closing.add_done_callback(self._closing.discard)
        closing.add_done_callback(lambda _: self._places.release())

    async def close_unused(self) -> None:
        while self._idle and self._idle[0].used_at < time.monotonic() - UNUSED_SECONDS:
            await self._idle.pop(0).close()

    async def close_all(self) -> None:
        """Waits for running jobs to finish, then closes every connection."""
        for _ in range(MOST_BUSY):
            await self._places.acquire()
        try:
            await asyncio.gather(*(self._idle.pop().close() for _ in range(len(self._idle))))
        finally:
            for _ in range(MOST_BUSY):
                self._places.release()
