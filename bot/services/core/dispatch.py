"""Divides the processor between servers: slow work goes to workers, and its time is charged to the server's quota.

A use case begins on its server's own thread. If it says there, before its work, that it will be slow, it is given to a
worker instead. Small and large jobs have separate workers, so a small job never waits behind large ones. A job's
"place" is its claim on one of those workers.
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
from bot.language import Language, Phrase, speak, tr, tr_count
from bot.services.core.context import Caller, TooSlow
from bot.services.core.costs import THREAD_SECONDS
from bot.services.core.quotas import Quota
from bot.services.core.runner import WAITING_TO_WRITE, Access, Activity, BoundUseCase, Runner, T
from bot.storage.database import STOPPING, Database, in_turn

OVERDRAWN_THREAD_SECONDS = 0.02  # In place of THREAD_SECONDS, for a server that has used up its quota of time.
TURN_WAIT_SECONDS = 0.5  # How long a worker may stand idle while its server saves something else.
_NO_FREE_WORKER = Phrase(
    "Other slow work has kept me too busy to finish that in time, so nothing was saved. Try again soon."
)


class Size(NamedTuple):
    """A class of jobs with workers of its own."""

    most_expected_seconds: float
    most_seconds: float  # A job is stopped after this long, so it must begin this long before its answer is due.
    niceness: int


SMALL = Size(2, most_seconds=120, niceness=0)
LARGE = Size(math.inf, most_seconds=600, niceness=10)


class Dispatcher:
    """Holds what all of the bot's runners share: the workers' places, and each server's quotas and language."""

    def __init__(self, database: Database, settings: Settings) -> None:
        self.database, self.settings = database, settings
        self.worker_places = {size: asyncio.Semaphore(settings.workers) for size in (SMALL, LARGE)}
        # Quotas are keyed by server id and by whether the caller is upkeep. Upkeep has a quota of its own, so that
        # drawing a large web page does not use up the quota of the server's members.
        self.quotas: defaultdict[tuple[int, bool], Quota] = defaultdict(lambda: Quota(settings.limits))
        # By server id, as last read. It spares a command from reading the server's file before it can say anything.
        self.languages: dict[int, Language] = {}
        self.is_stopping = False

    def stop(self) -> None:
        """Interrupts the workers' jobs, so that the reports which wait behind them are saved before the bot exits."""
        self.is_stopping = True
        workers.interrupt_all()


def _processor_seconds() -> float:
    return sum(os.times()[:4])  # This includes child processes, such as the one that opens a workbook.


class _WorkerJob(NamedTuple):
    path: Path
    wait_seconds: float
    caller: Caller
    access: Access
    most_seconds: float

    def run(self, use_case: BoundUseCase[T], progress: workers.Progress) -> tuple[T | Refusal | TooSlow, Activity]:
        """Runs the use case in the worker process. Returns its result or its Refusal or TooSlow, and its activity."""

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
    """The runner of the live bot, which enforces the server's quota and sends slow use cases to workers.

    A use case that may be slow must be picklable, and so must its arguments and its result.
    """

    def __init__(self, dispatcher: Dispatcher, caller: Caller, answer_by: float | None = None) -> None:
        """`answer_by` is a deadline on the event loop's clock. Work that cannot be done by then is refused."""
        super().__init__(dispatcher.database, caller._replace(limits=dispatcher.settings.limits))
        self._dispatcher, self._quota = dispatcher, dispatcher.quotas[caller.server_id, caller.person is None]
        self._answer_by, self._has_large_place = answer_by, False

    def require_quota(self) -> None:
        self._quota.seconds.require(
            lambda: tr("This server has had its share of slow work for now. /report and /leaderboard still work.")
        )

    def pay(self, seconds: float) -> None:
        """Charges `seconds` to the server's quota of time."""
        self._quota.seconds.spend(seconds)

    def _begin_by(self, seconds_needed: float) -> float | None:
        return None if self._answer_by is None else self._answer_by - seconds_needed

    @asynccontextmanager
    async def _charging_elapsed_time(self) -> AsyncIterator[None]:
        """Charges the time that the block takes, by the clock, to the server's quota."""
        started = time.perf_counter()
        try:
            yield
        finally:
            self.pay(time.perf_counter() - started)

    @asynccontextmanager
    async def turn_to_draw(self) -> AsyncIterator[None]:
        async with self._quota.turns["drawing"], self._charging_elapsed_time():
            yield

    async def finish_erasing(self) -> bool:
        """Wipes erased data from the server's file, and returns whether all of it is gone.

        This rewrites the whole file, so it is charged to the quota. If the quota is used up, upkeep does it soon after.
        """
        if self._quota.seconds.seconds_to_wait:
            return False
        async with self._charging_elapsed_time():
            return await self.file.finish_erasing()

    async def run(self, access: Access, use_case: BoundUseCase[T]) -> T:
        """Runs the use case. The calling task then speaks the server's language, which it may have changed."""
        try:
            return await self._run_where_it_fits(access, use_case)
        finally:
            if server := self.activity.server:
                known = self._dispatcher.languages
                if access == "write" or server.id not in known:  # A slow read may have begun before a change.
                    known[server.id] = server.language
                speak(server.language)

    async def _run_where_it_fits(self, access: Access, use_case: BoundUseCase[T]) -> T:
        quota, seconds_before = self._quota, self.activity.seconds
        if access == "write":
            most_writes = self.caller.limits.max_daily_writes
            quota.writes.require(
                lambda: tr_count(
                    "A server saves at most {count} action a day.",
                    "A server saves at most {count} actions a day.",
                    most_writes,
                )
            )
            quota.writes.spend(1)
        most = OVERDRAWN_THREAD_SECONDS if quota.seconds.seconds_to_wait else THREAD_SECONDS
        try:
            return await self.transact(access, use_case, most, self._begin_by(self.database.wait_seconds))
        except TooSlow as too_slow:
            expected = too_slow.seconds
        finally:
            self.pay(self.activity.seconds - seconds_before)
        if expected <= SMALL.most_expected_seconds and not self._has_large_place:
            with suppress(TooSlow):  # `expected` is a lower bound, so the job may yet need a large job's worker.
                return await self._in_worker(SMALL, access, use_case)
        return await self._in_worker(LARGE, access, use_case)

    @asynccontextmanager
    async def _place(self, size: Size) -> AsyncIterator[None]:
        """Holds a place for a job of this size, after waiting behind the server's own jobs and then other servers'."""
        if self._has_large_place:
            yield
            return
        until = self._begin_by(size.most_seconds)
        self.caller.progress(tr("Waiting for my turn"))
        async with in_turn(self._quota.turns[size], until, _NO_FREE_WORKER):
            self.require_quota()
            async with in_turn(self._dispatcher.worker_places[size], until, _NO_FREE_WORKER):
                yield

    @asynccontextmanager
    async def place_if_large(self, expected_seconds: float) -> AsyncIterator[None]:
        """Holds a worker's place if the job is large.

        Call it before downloading the job's file, so that only a few large files are in memory at once.
        """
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
            self.caller.progress(str(WAITING_TO_WRITE))
            async with self.file.turn_to_write(self._begin_by(size.most_seconds)):
                pass

    async def _hand_over(self, size: Size, access: Access, use_case: BoundUseCase[T]) -> T | Refusal | TooSlow:
        """Runs the use case in a worker, and charges the time to the server's quota even if the job fails."""
        working = tr("Working", context="progress")  # Worded here, since `progress` is called on another thread.

        def progress(text: str) -> None:
            self.caller.progress(text or working)

        if self._dispatcher.is_stopping:
            raise Unavailable(STOPPING)
        progress("")
        caller = self.caller._replace(progress=workers.no_progress)  # The caller's callback cannot be pickled.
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
