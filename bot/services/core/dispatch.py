"""Sharing the processor between servers: slow work goes to workers, and each server pays for the time that it takes.

A use case begins on its server's own thread. If it says there, before its work, that it will be slow, it is given to a
worker instead. Small and large jobs have separate workers, so a small one never waits behind large ones.
"""

import asyncio
import math
import os
import time
from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from bot import workers
from bot.config import Settings
from bot.errors import Busy, Refusal, Unavailable
from bot.services.core.context import Caller, TooSlow
from bot.services.core.quotas import Quota
from bot.services.core.runner import WAITING_TO_WRITE, Access, Activity, BoundUseCase, Runner, T
from bot.storage.database import STOPPING, Database, in_turn

THREAD_SECONDS = 0.1  # The most that a use case may expect to take on a thread, where it slows every server's.
OVERDRAWN_THREAD_SECONDS = 0.02
TURN_WAIT_SECONDS = 0.5  # How long a worker may stand idle while its server saves something else.
_NO_FREE_WORKER = "Other slow work has kept me too busy to finish that in time, so nothing was saved. Try again soon."


class Size(NamedTuple):
    """A class of jobs with workers of its own."""

    most_expected_seconds: float
    most_seconds: float  # A job is stopped after this long, so it must begin this long before its answer is due.
    niceness: int


SMALL = Size(2, most_seconds=120, niceness=0)
LARGE = Size(math.inf, most_seconds=600, niceness=10)


class Dispatcher:
    def __init__(self, database: Database, settings: Settings) -> None:
        self.database, self.settings = database, settings
        self.worker_places = {size: asyncio.Semaphore(settings.workers) for size in (SMALL, LARGE)}
        # Upkeep has a quota of its own, so that a large published page does not use up the organisers'.
        self.quotas: defaultdict[tuple[int, bool], Quota] = defaultdict(lambda: Quota(settings.limits))
        self.is_stopping = False

    def stop(self) -> None:
        """Ends the workers' jobs, so that the reports which wait behind them are saved before the bot exits."""
        self.is_stopping = True
        workers.interrupt_all()


def _processor_seconds() -> float:
    return sum(os.times()[:4])  # With those of the process that opens a workbook.


class _WorkerJob(NamedTuple):
    path: Path
    wait_seconds: float
    caller: Caller
    access: Access
    most_seconds: float

    def run(self, use_case: BoundUseCase[T], progress: workers.Progress) -> tuple[T | Refusal | TooSlow, Activity]:
        """This runs in the worker."""

        async def transact() -> T | Refusal | TooSlow:
            database.open_in_worker(self.caller.server_id)
            try:
                return await runner.transact(self.access, use_case, self.most_seconds)
            except (Refusal, TooSlow) as error:
                return error
            finally:
                await database.close()

        database, started = Database(self.path, self.wait_seconds), _processor_seconds()
        runner = Runner(database, self.caller._replace(progress=progress))
        result = asyncio.run(transact())
        runner.activity.seconds = _processor_seconds() - started
        return result, runner.activity


class BotRunner(Runner):
    """The running bot's. A use case that may be slow must be fit to pickle, with its arguments and its result."""

    def __init__(self, dispatcher: Dispatcher, caller: Caller, answer_by: float | None = None) -> None:
        """`answer_by` is on the event loop's clock. What cannot be done by then is refused."""
        super().__init__(dispatcher.database, caller._replace(limits=dispatcher.settings.limits))
        self._dispatcher, self._quota = dispatcher, dispatcher.quotas[caller.server_id, caller.person is None]
        self._answer_by, self._has_large_place = answer_by, False

    def require_quota(self) -> None:
        cause = "This server has had its share of slow work for now. /report and /leaderboard still work."
        self._quota.seconds.require(cause)

    def pay(self, seconds: float) -> None:
        self._quota.seconds.spend(seconds)

    def _begin_by(self, seconds_needed: float) -> float | None:
        return None if self._answer_by is None else self._answer_by - seconds_needed

    @asynccontextmanager
    async def _paying_for_the_wait(self) -> AsyncIterator[None]:
        started = time.perf_counter()
        try:
            yield
        finally:
            self.pay(time.perf_counter() - started)

    @asynccontextmanager
    async def turn_to_draw(self) -> AsyncIterator[None]:
        async with self._quota.turns["drawing"], self._paying_for_the_wait():
            yield

    async def finish_erasing(self) -> bool:
        """It rewrites the server's whole file, so it is paid for. Without a quota, upkeep does it soon."""
        if self._quota.seconds.seconds_to_wait:
            return False
        async with self._paying_for_the_wait():
            return await self.file.finish_erasing()

    async def run(self, access: Access, use_case: BoundUseCase[T]) -> T:
        quota, seconds_before = self._quota, self.activity.seconds
        if access == "write":
            quota.writes.require(f"A server saves at most {self.caller.limits.max_daily_writes} actions a day.")
            quota.writes.spend(1)
        most = OVERDRAWN_THREAD_SECONDS if quota.seconds.seconds_to_wait else THREAD_SECONDS
        try:
            return await self.transact(access, use_case, most, self._begin_by(self.database.wait_seconds))
        except TooSlow as too_slow:
            expected = too_slow.seconds
        finally:
            self.pay(self.activity.seconds - seconds_before)
        if expected <= SMALL.most_expected_seconds and not self._has_large_place:
            with suppress(TooSlow):  # A short file can still call for a long replay.
                return await self._in_worker(SMALL, access, use_case)
        return await self._in_worker(LARGE, access, use_case)

    @asynccontextmanager
    async def _place(self, size: Size) -> AsyncIterator[None]:
        if self._has_large_place:
            yield
            return
        until = self._begin_by(size.most_seconds)
        self.caller.progress("Waiting for my turn")
        async with in_turn(self._quota.turns[size], until, _NO_FREE_WORKER):
            self.require_quota()
            async with in_turn(self._dispatcher.worker_places[size], until, _NO_FREE_WORKER):
                yield

    @asynccontextmanager
    async def place_if_large(self, expected_seconds: float) -> AsyncIterator[None]:
        """Takes a large job's place before its file is downloaded, which bounds the files in memory."""
        async with AsyncExitStack() as held:
            if expected_seconds > SMALL.most_expected_seconds:
                await held.enter_async_context(self._place(LARGE))
                self._has_large_place = True
                held.callback(setattr, self, "_has_large_place", False)
            yield

    async def _in_worker(self, size: Size, access: Access, use_case: BoundUseCase[T]) -> T:
        self.require_quota()
        async with AsyncExitStack() as held:
            if access == "write":
                await self._take_place_and_turn_to_write(size, held)
                self.activity.has_written = True  # A worker that dies may have committed first, so upkeep must look.
            else:
                await held.enter_async_context(self._place(size))
            result = await self._hand_over(size, access, use_case)
        if isinstance(result, Refusal | TooSlow):
            raise result
        return result

    async def _take_place_and_turn_to_write(self, size: Size, held: AsyncExitStack) -> None:
        """Takes a worker's place and the server's turn to write, and never holds one while waiting long for the other.

        Holding the turn would stop the server's reports behind other servers' jobs. Holding the place would stop other
        servers' jobs behind this server's long change.
        """
        while True:
            await held.enter_async_context(self._place(size))
            with suppress(Busy):
                soon = asyncio.get_running_loop().time() + TURN_WAIT_SECONDS
                await held.enter_async_context(self.file.turn_to_write(soon))
                return
            await held.aclose()
            self.caller.progress(WAITING_TO_WRITE)
            async with self.file.turn_to_write(self._begin_by(size.most_seconds)):
                pass

    async def _hand_over(self, size: Size, access: Access, use_case: BoundUseCase[T]) -> T | Refusal | TooSlow:
        def progress(text: str) -> None:
            self.caller.progress(text or "Working")

        if self._dispatcher.is_stopping:
            raise Unavailable(STOPPING)
        progress("")
        caller = self.caller._replace(progress=workers.no_progress)  # The member's own cannot be pickled.
        job = _WorkerJob(self.database.path, self.database.wait_seconds, caller, access, size.most_expected_seconds)
        limits = workers.Limits(self._dispatcher.settings.worker_mb, size.niceness)
        started = time.perf_counter()
        try:
            result, activity = await workers.run(partial(job.run, use_case), progress, limits, size.most_seconds)
        except Exception:
            self.pay(time.perf_counter() - started)
            raise
        self.activity.add(activity)
        self.pay(activity.seconds)
        return result
