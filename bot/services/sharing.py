"""Sharing one bot between servers: each takes turns, and pays for the time that it takes.

A use case has a moment on a shared connection. One that needs longer is taken back and run again in a worker.
"""

import asyncio
import os
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable
from contextlib import asynccontextmanager
from functools import partial
from math import ceil
from pathlib import Path

from bot import workers
from bot.config import Limits, Settings
from bot.errors import Busy, Refusal
from bot.ratings.figures import counted
from bot.services.context import Caller
from bot.services.running import MOMENT, Bound, Lane, P, Runner, T, Traces, Work
from bot.storage.connections import Overrun
from bot.storage.database import Database

OVERDRAWN_MOMENT = 0.05  # For an organiser's change: enough for one that replays little.
WRITING_WEIGHT = 5  # For a write that outlasts a moment, since every server waits for it.
SLOW_SECONDS_RETURN_IN = 4 * 60
WRITES_RETURN_IN = 24 * 60 * 60


class Allowance:
    """It may be overdrawn, since a job's cost is known only afterwards. It comes back evenly."""

    def __init__(self, most: float, returns_in_seconds: int) -> None:
        self._seconds_each, self._returns_in = returns_in_seconds / most, returns_in_seconds
        self._whole_at = 0.0

    def spend(self, amount: float) -> None:
        self._whole_at = max(self._whole_at, time.monotonic()) + amount * self._seconds_each

    @property
    def seconds_to_wait(self) -> int:
        return max(0, ceil(self._whole_at - self._returns_in - time.monotonic()))

    def require(self, cause: str) -> None:
        if seconds := self.seconds_to_wait:
            wait = counted(seconds, "second") if seconds < 100 else counted(ceil(seconds / 60), "minute")
            raise Busy(f"{cause} Try again in {wait}.")


class Share:
    """One server's. It has one job at a time in each queue, so servers take turns there."""

    def __init__(self, limits: Limits) -> None:
        self.seconds = Allowance(limits.slow_seconds, SLOW_SECONDS_RETURN_IN)
        self.writes = Allowance(limits.max_daily_writes, WRITES_RETURN_IN)
        self.turns: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)


class Sharing:
    def __init__(self, database: Database, settings: Settings) -> None:
        self.database, self.settings = database, settings
        self.worker_places = asyncio.Semaphore(settings.workers)
        # Upkeep has a share of its own, so that a large published page does not use up the organisers'.
        self.shares: defaultdict[tuple[int, bool], Share] = defaultdict(lambda: Share(settings.limits))


def _processor_seconds() -> float:
    return sum(os.times()[:4])  # With those of the process that opens a workbook.


def _in_a_worker(
    path: Path, wait_seconds: float, caller: Caller, work: Bound[Awaitable[T]], progress: workers.Progress
) -> tuple[T | Refusal, Traces, float]:
    async def with_the_database() -> T | Refusal:
        try:
            async with runner.database:
                return await work(runner)
        except Refusal as refusal:
            return refusal

    database, started = Database(path, wait_seconds, is_ready=True), _processor_seconds()
    runner = Runner(database, caller._replace(progress=progress), caller.limits.longest_write_seconds)
    return asyncio.run(with_the_database()), runner.traces, _processor_seconds() - started


class SharingRunner(Runner):
    """The running bot's. Use cases, their arguments and their results must be fit to pickle."""

    def __init__(self, sharing: Sharing, caller: Caller) -> None:
        super().__init__(sharing.database, caller._replace(limits=sharing.settings.limits))
        self._sharing, self._share = sharing, sharing.shares[caller.server_id, caller.person is None]
        self._has_a_place = False

    def require_share(self) -> None:
        cause = "This server has had its share of slow work for now. /report and /leaderboard still work."
        self._share.seconds.require(cause)

    def pay(self, seconds: float, *, writing: float = 0.0) -> None:
        """`writing` is the part of them that held the writer."""
        self._share.seconds.spend(seconds + writing * (WRITING_WEIGHT - 1))

    @asynccontextmanager
    async def turn_to_draw(self) -> AsyncIterator[None]:
        async with self._share.turns["drawing"]:
            started = time.perf_counter()
            try:
                yield
            finally:
                self.pay(time.perf_counter() - started)

    @asynccontextmanager
    async def place_for_a_worker(self) -> AsyncIterator[None]:
        if self._has_a_place:
            yield
            return
        self.require_share()
        self.caller.progress("Waiting for my turn")
        async with self._share.turns["place"]:
            self.require_share()
            async with self._sharing.worker_places:
                self.caller.progress("Working")
                self._has_a_place = True
                try:
                    yield
                finally:
                    self._has_a_place = False

    async def aside(self, work: Work[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        database, caller = self.database, self.caller._replace(progress=str)
        job = partial(_in_a_worker, database.path.absolute(), database.wait_seconds, caller, Bound(work, args, kwargs))
        async with self.place_for_a_worker():
            started, memory_mb = time.perf_counter(), self._sharing.settings.worker_mb
            try:
                result, traces, seconds = await workers.run(job, self.caller.progress, memory_mb)
            except Exception:
                self.pay(time.perf_counter() - started)
                raise
        self.traces.add(traces)
        self.pay(seconds, writing=traces.seconds["writer"])  # Not for waiting on another server's write.
        if isinstance(result, Refusal):
            raise result
        return result

    async def finish_erasing(self) -> bool:
        """It rewrites every server's names, so it is paid for as a write. Without a share, upkeep does it soon."""
        if self._share.seconds.seconds_to_wait:
            return False
        started = time.perf_counter()
        is_wiped = await self.database.finish_erasing()
        taken = time.perf_counter() - started
        self.pay(taken, writing=taken)
        return is_wiped

    @property
    def brief_seconds(self) -> float:
        return OVERDRAWN_MOMENT if self._share.seconds.seconds_to_wait else MOMENT

    async def run(self, lane: Lane, use_case: Bound[T]) -> T:
        try:
            return await self._transact(lane, use_case, MOMENT)
        except Overrun:
            return await self.aside(Runner.run, lane, use_case)

    async def _transact(self, lane: Lane, use_case: Bound[T], most_seconds: float | None) -> T:
        share = self._share
        if lane == "writer":
            share.writes.require(f"A server saves at most {self.caller.limits.max_daily_writes} actions a day.")
            share.writes.spend(1)
        async with share.turns[lane]:
            before = self.traces.seconds[lane]
            try:
                return await super()._transact(lane, use_case, most_seconds)
            finally:
                self.pay(self.traces.seconds[lane] - before)
