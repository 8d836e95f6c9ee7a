"""Runs use cases for one caller, each in a transaction of its own on the file of the caller's server."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from sqlite3 import Connection
from typing import Any, Concatenate, Generic, Literal, ParamSpec, TypeVar

from bot.language import Phrase, speak
from bot.services.core.context import Caller, Context
from bot.storage.database import Database
from bot.storage.servers import Server

P = ParamSpec("P")
T = TypeVar("T")
UseCase = Callable[Concatenate[Context, P], T]
Access = Literal["read", "slow read", "write"]

WAITING_TO_WRITE = Phrase("This server is busy with a long change. Yours will be saved after it")


@dataclass(frozen=True)
class BoundUseCase(Generic[T]):
    """A use case with all its arguments but the Context. Unlike a closure, it can be sent to a worker."""

    function: Callable[..., T]
    args: tuple[Any, ...]
    kwargs: dict[str, Any]

    def __call__(self, ctx: Context) -> T:
        return self.function(ctx, *self.args, **self.kwargs)


@dataclass
class Activity:
    """What a runner's use cases have seen and done."""

    server: Server | None = None
    touched: set[tuple[str, int]] = field(default_factory=set)  # Subjects whose messages must be redrawn.
    has_written: bool = False
    seconds: float = 0.0  # The processor time that the use cases have taken.

    def add(self, more: "Activity") -> None:
        self.server = more.server or self.server
        self.touched |= more.touched
        self.has_written |= more.has_written


class Runner:
    """Runs use cases in the current process, as the command line and a worker do. The live bot uses `BotRunner`."""

    def __init__(self, database: Database, caller: Caller) -> None:
        self.database, self.caller, self.activity = database, caller, Activity()
        self.file = database.of(caller.server_id)

    async def read(self, use_case: UseCase[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        return await self.run("read", BoundUseCase(use_case, args, kwargs))

    async def read_slowly(self, use_case: UseCase[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        return await self.run("slow read", BoundUseCase(use_case, args, kwargs))

    async def write(self, use_case: UseCase[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        return await self.run("write", BoundUseCase(use_case, args, kwargs))

    async def run(self, access: Access, use_case: BoundUseCase[T]) -> T:
        return await self.transact(access, use_case)

    async def transact(
        self, access: Access, use_case: BoundUseCase[T], most_seconds: float = math.inf, until: float | None = None
    ) -> T:
        """Runs the use case in one transaction.

        Raises TooSlow if it expects to take over `most_seconds`, and Busy if a write cannot begin by `until`.
        """

        def run_use_case(db: Connection) -> tuple[Context, T]:
            started, ctx = time.thread_time(), Context(db, self.caller, most_seconds)
            self.activity.server = ctx.server
            speak(ctx.language)
            if access == "write":
                self.caller.progress("")
                ctx.ensure_server()
            try:
                return ctx, use_case(ctx)
            finally:
                self.activity.seconds += time.thread_time() - started

        if access != "write":
            return (await self.file.read(run_use_case, slow=access == "slow read"))[1]
        self.caller.progress(str(WAITING_TO_WRITE))  # The member sees this only if the wait is long.
        ctx, result = await self.file.write(run_use_case, until)
        self.activity.add(Activity(ctx.server, touched={*ctx.touched}, has_written=True))
        return result
