"""Running use cases for one caller, each in a transaction of its own."""

import time
from collections import defaultdict
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from functools import partial
from sqlite3 import Connection
from typing import Any, Concatenate, Generic, Literal, ParamSpec, TypeVar

from bot.errors import Refusal
from bot.services.context import Caller, Context
from bot.storage.connections import Overrun, within
from bot.storage.database import Database
from bot.storage.servers import Server

P = ParamSpec("P")
T = TypeVar("T")
UseCase = Callable[Concatenate[Context, P], T]
Work = Callable[Concatenate["Runner", P], Awaitable[T]]  # Several use cases, and what is computed between them.
Lane = Literal["reader", "slow reader", "writer", "copy"]

MOMENT = 0.2  # The seconds for which a use case may keep others waiting.


@dataclass(frozen=True)
class Bound(Generic[T]):
    """A function with all its arguments but the first. Unlike a closure, it can be sent to a worker."""

    function: Callable[..., T]
    args: tuple[Any, ...]
    kwargs: dict[str, Any]

    def __call__(self, first: object) -> T:
        return self.function(first, *self.args, **self.kwargs)


@dataclass
class Traces:
    """What a runner's use cases have seen and done."""

    server: Server | None = None
    touched: set[tuple[str, int]] = field(default_factory=set)  # Subjects whose messages must be redrawn.
    has_written: bool = False
    seconds: defaultdict[Lane, float] = field(default_factory=lambda: defaultdict(float))

    def add(self, more: "Traces") -> None:
        self.server = more.server or self.server
        self.touched |= more.touched
        self.has_written |= more.has_written


class Runner:
    """This one does everything in its own process, as the command line and a worker do."""

    def __init__(self, database: Database, caller: Caller, longest_write: float | None = None) -> None:
        self.database, self.caller, self.traces = database, caller, Traces()
        self._longest_write = longest_write

    async def read(self, use_case: UseCase[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        return await self.run("reader", Bound(use_case, args, kwargs))

    async def read_slowly(self, use_case: UseCase[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        return await self.run("slow reader", Bound(use_case, args, kwargs))

    async def write(self, use_case: UseCase[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        return await self.run("writer", Bound(use_case, args, kwargs))

    async def rehearse(self, use_case: UseCase[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """A write on a private copy, of which nothing is kept."""
        return await self.run("copy", Bound(use_case, args, kwargs))

    async def write_briefly(self, use_case: UseCase[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Raises Overrun, with nothing saved, if it takes more than a moment."""
        return await self._transact("writer", Bound(use_case, args, kwargs), self.brief_seconds)

    @property
    def brief_seconds(self) -> float:
        return MOMENT

    async def aside(self, work: Work[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """For work that is known to be slow."""
        return await work(self, *args, **kwargs)

    async def run(self, lane: Lane, use_case: Bound[T]) -> T:
        most = self._longest_write if lane in ("writer", "copy") else None
        try:
            return await self._transact(lane, use_case, most)
        except Overrun:
            raise Refusal(
                f"That would keep other servers waiting for over {most:g} seconds, so nothing was saved. "
                "Do it in smaller parts, or ask the host to raise LONGEST_WRITE_SECONDS."
            ) from None

    async def _transact(self, lane: Lane, use_case: Bound[T], most_seconds: float | None) -> T:
        def whole(db: Connection) -> tuple[Context, T]:
            started, ctx = time.thread_time(), Context(db, self.caller)
            self.traces.server = ctx.server
            if lane in ("writer", "copy"):
                ctx.found_server()
            try:
                return ctx, use_case(ctx)
            finally:
                self.traces.seconds[lane] += time.thread_time() - started

        job = whole if most_seconds is None else partial(within, most_seconds, whole)
        if lane == "writer":
            ctx, result = await self.database.write(job)
            self.traces.add(Traces(touched={*ctx.touched}, has_written=True))
        elif lane == "copy":
            _, result = await self.database.rehearse(self.caller.server_id, job)
        else:
            _, result = await self.database.read(job, slow=lane == "slow reader")
        return result
