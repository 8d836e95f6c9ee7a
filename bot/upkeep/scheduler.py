"""When upkeep runs. What there is to do is read from the database each time, so a crash loses nothing."""

import asyncio
import logging
from collections.abc import Coroutine
from typing import Any

import discord

from bot.errors import Unavailable
from bot.services import challenges
from bot.services.context import Caller, Runner
from bot.services.matches import confirming
from bot.services.organising import publishing
from bot.storage import displays, erasing, servers
from bot.storage.database import Database
from bot.ui.challenges import redraw_challenge
from bot.ui.matches import redraw_match
from bot.ui.responding import NETWORK_ERRORS
from bot.upkeep import boards, clock, roles

log = logging.getLogger(__name__)

GATHER_SECONDS = 3.0  # Changes within this long of each other make one edit.


class Upkeep:
    def __init__(self, client: discord.Client, database: Database, gather_seconds: float) -> None:
        self._client, self._database, self._gather = client, database, int(gather_seconds * 1000)
        self._alarm: tuple[int, asyncio.TimerHandle] | None = None
        self._tasks: set[asyncio.Task[None]] = set()
        self._busy: set[int] = set()
        self._stopped = False

    def soon(self) -> None:
        self._wake_at(clock.now() + self._gather)

    async def stop(self) -> None:
        self._stopped = True
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    def _wake_at(self, at: int) -> None:
        if self._alarm:
            if self._alarm[0] <= at:
                return
            self._alarm[1].cancel()
        self._alarm = at, asyncio.get_running_loop().call_later(max(0, at - clock.now()) / 1000, self._wake)

    def _wake(self) -> None:
        self._alarm = None
        if not self._stopped:
            self._start(self._survey())

    def _start(self, work: Coroutine[Any, Any, None]) -> None:
        self._tasks.add(task := asyncio.create_task(work))
        task.add_done_callback(self._finished)

    def _finished(self, task: asyncio.Task[None]) -> None:
        self._tasks.discard(task)
        error = None if task.cancelled() else task.exception()
        if isinstance(error, (Unavailable, *NETWORK_ERRORS)):
            log.warning("Upkeep will try again: %s", error)
        elif error:
            log.error("Upkeep failed", exc_info=error)

    async def _survey(self) -> None:
        behind, deadlines, is_erasing = await self._database.read(
            lambda db: (displays.servers_behind(db), displays.next_deadlines(db), erasing.is_unfinished(db))
        )
        if is_erasing:
            await self._database.finish_erasing()
        now = clock.now()
        due = {server_id for server_id, deadline in deadlines.items() if deadline <= now}
        for server_id in due.union(behind) - self._busy:
            if (guild := self._client.get_guild(server_id)) and not guild.unavailable:
                self._busy.add(server_id)
                self._start(self._tend(guild, server_id in due))
        if later := [deadline for deadline in deadlines.values() if deadline > now]:
            self._wake_at(min(later))

    async def _tend(self, guild: discord.Guild, has_due: bool) -> None:
        """One task a server, so that a long run of role changes holds up no other."""
        runner = Runner(self._database, Caller(guild.id, clock.now()))
        try:
            if has_due:
                await self._meet_deadlines(runner)
            publication = await runner.read_slowly(publishing.publication)
            for board, table in publication.boards:
                await boards.publish(self._client, runner, board, table)
            await roles.publish(self._client, guild, runner, publication)
            await self._database.write(lambda db: servers.mark_published(db, guild.id, publication.revision))
        finally:
            self._busy.discard(guild.id)
        self.soon()  # Something may have changed meanwhile.

    async def _meet_deadlines(self, runner: Runner) -> None:
        for result in await runner.write(confirming.count_due):
            await redraw_match(self._client, result)
        for view in await runner.write(challenges.expire_due):
            await redraw_challenge(self._client, view)
