"""The open database: one writer, and readers that never wait for it."""

import asyncio
import sqlite3
from functools import partial
from pathlib import Path
from typing import Self

import aiosqlite

from bot.config import DEFAULT_WAIT_SECONDS
from bot.storage import erasing, opening
from bot.storage.connections import Job, T, WritingTurn, connect, explained_troubles, transaction


class _Worker(aiosqlite.Connection):
    """Runs a whole job as one item on aiosqlite's thread.

    That queue is the lock: jobs cannot interleave, a cancelled await cannot leave a transaction half
    done, and a long replay stays off the event loop.
    """

    async def run(self, job: Job[T]) -> T:
        with explained_troubles():
            result: T = await self._execute(job, self._conn)  # type: ignore[no-untyped-call]
        return result


class Database:
    def __init__(self, path: Path, wait_seconds: float = DEFAULT_WAIT_SECONDS) -> None:
        self.path, self._wait_seconds = path, wait_seconds
        self._turn: WritingTurn | None = None
        self._workers: dict[str, _Worker] = {}

    async def __aenter__(self) -> Self:
        await self.open()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def open(self) -> None:
        try:
            with explained_troubles(f"Check DATABASE_PATH, which is {self.path}."):
                await asyncio.to_thread(self.path.parent.mkdir, parents=True, exist_ok=True)
                self._turn = WritingTurn(self.path, self._wait_seconds)
                await asyncio.to_thread(opening.make_ready, self.path, self._turn)
                for role in ("writer", "reader", "slow reader"):
                    worker = _Worker(partial(connect, self.path, self._wait_seconds), iter_chunk_size=64)
                    self._workers[role] = worker
                    await worker
                    # Room for a long replay's pages, which would otherwise each be written twice.
                    await worker.execute("PRAGMA cache_size = -24000" if role == "writer" else "PRAGMA query_only = ON")
                if await self.read(erasing.is_unfinished):
                    await self.finish_erasing()
        except BaseException:
            await self.close()
            raise

    async def close(self) -> None:
        """Lets queued jobs finish first."""
        while self._workers:
            await self._workers.popitem()[1].close()
        if self._turn:
            self._turn.close()

    async def _in_turn(self, job: Job[T]) -> T:
        def taking_the_turn(db: sqlite3.Connection) -> T:
            assert self._turn
            with self._turn:
                return job(db)

        return await self._workers["writer"].run(taking_the_turn)

    async def write(self, job: Job[T]) -> T:
        """All of `job` or none of it, on disk before this returns."""
        return await self._in_turn(partial(transaction, job=job))

    async def read(self, job: Job[T], *, slow: bool = False) -> T:
        """`job` sees one snapshot. Exports and charts are `slow`, and have a queue of their own."""
        worker = self._workers["slow reader" if slow else "reader"]
        return await worker.run(partial(transaction, job=job, begin="BEGIN"))

    async def finish_erasing(self) -> bool:
        """Whether the erased bytes are gone. A long read keeps them in the journal until it ends."""
        return await self._in_turn(erasing.finish)
