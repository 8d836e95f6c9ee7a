"""The open database: one writer, and readers that never wait for it."""

import asyncio
import sqlite3
from functools import partial
from pathlib import Path
from typing import Self

import aiosqlite

from bot.config import DEFAULT_WAIT_SECONDS
from bot.storage import copies, erasing, opening
from bot.storage.connections import Job, T, WritingTurn, connect, explained_troubles, transaction


class _Thread(aiosqlite.Connection):
    """Runs a whole job as one item on aiosqlite's thread.

    That queue is the lock: jobs cannot interleave, a cancelled await cannot leave a transaction half
    done, and a long replay stays off the event loop.
    """

    async def run(self, job: Job[T]) -> T:
        with explained_troubles():
            result: T = await self._execute(job, self._conn)  # type: ignore[no-untyped-call]
        return result


class Database:
    def __init__(self, path: Path, wait_seconds: float = DEFAULT_WAIT_SECONDS, *, is_ready: bool = False) -> None:
        """It `is_ready` if the bot has it open, and so has checked it."""
        self.path, self.wait_seconds, self._is_ready = path, wait_seconds, is_ready
        self._turn: WritingTurn | None = None
        self._threads: dict[str, _Thread] = {}

    async def __aenter__(self) -> Self:
        await self.open()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def open(self) -> None:
        try:
            with explained_troubles(f"Check DATABASE_PATH, which is {self.path}."):
                await asyncio.to_thread(self.path.parent.mkdir, parents=True, exist_ok=True)
                self._turn = WritingTurn(self.path, self.wait_seconds)
                if not self._is_ready:
                    await asyncio.to_thread(opening.make_ready, self.path, self._turn)
                for role in ("writer", "reader", "slow reader"):
                    thread = _Thread(partial(connect, self.path, self.wait_seconds), iter_chunk_size=64)
                    self._threads[role] = thread
                    await thread
                    # Room for a long replay's pages, which would otherwise each be written twice.
                    await thread.execute("PRAGMA cache_size = -24000" if role == "writer" else "PRAGMA query_only = ON")
                if not self._is_ready and await self.read(erasing.is_unfinished):
                    await self.finish_erasing()
        except BaseException:
            await self.close()
            raise

    async def close(self) -> None:
        """Lets queued jobs finish first."""
        while self._threads:
            await self._threads.popitem()[1].close()
        if self._turn:
            self._turn.close()

    async def _in_turn(self, job: Job[T]) -> T:
        def taking_the_turn(db: sqlite3.Connection) -> T:
            assert self._turn
            with self._turn:
                return job(db)

        return await self._threads["writer"].run(taking_the_turn)

    async def write(self, job: Job[T]) -> T:
        """All of `job` or none of it, on disk before this returns."""
        return await self._in_turn(partial(transaction, job=job))

    async def read(self, job: Job[T], *, slow: bool = False) -> T:
        """`job` sees one snapshot. Charts and events' tables are `slow`, and have a queue of their own."""
        thread = self._threads["slow reader" if slow else "reader"]
        return await thread.run(partial(transaction, job=job, begin="BEGIN"))

    async def rehearse(self, server_id: int, job: Job[T]) -> T:
        """Runs a write on a copy of one server's rows, and throws that away."""
        return await self._threads["slow reader"].run(lambda _: copies.on_a_copy(self.path, server_id, job))

    async def finish_erasing(self) -> bool:
        """Whether the erased bytes are gone. A long read keeps them in the journal until it ends."""
        return await self._in_turn(erasing.finish)
