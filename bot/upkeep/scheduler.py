"""When upkeep runs. What there is to do is read from the database each time, so a crash loses nothing."""

import asyncio
import logging
from collections.abc import Coroutine
from pathlib import Path
from sqlite3 import Connection
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

import discord

from bot.errors import Refusal
from bot.services import due
from bot.services.context import Caller
from bot.services.hosting import pages
from bot.services.organising import publishing
from bot.services.running import Runner
from bot.services.sharing import Sharing, SharingRunner
from bot.storage import deadlines, displays, erasing, servers
from bot.storage import messages as stored_messages
from bot.ui.responding import NETWORK_ERRORS
from bot.upkeep import clock, messages, notices, roles

log = logging.getLogger(__name__)

GATHER_SECONDS = 3.0  # Changes within this long of each other make one edit.


class _Survey(NamedTuple):
    behind: set[int]  # Servers whose messages or roles may be out of date.
    deadlines: dict[int, int]
    is_erasing: bool

    @classmethod
    def read(cls, db: Connection) -> "_Survey":
        behind = {*displays.servers_behind(db), *stored_messages.servers_behind(db)}
        return cls(behind, deadlines.earliest(db), erasing.is_unfinished(db))


class Upkeep:
    def __init__(self, client: discord.Client, sharing: Sharing, gather_seconds: float) -> None:
        self._sharing, self._folder, self._publishing = sharing, sharing.settings.publish_folder, False
        self._client, self._database, self._gather = client, sharing.database, int(gather_seconds * 1000)
        self._alarm: tuple[int, asyncio.TimerHandle] | None = None
        self._tasks: set[asyncio.Task[None]] = set()
        self._busy: set[int] = set()
        self._drawing: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()
        self._shown: dict[int, dict[int, messages.Shown]] = {}
        self._stopped = False

    def soon(self) -> None:
        self._wake_at(clock.now() + self._gather)

    def note_shown(self, server_id: int, message_id: int, shown: messages.Shown) -> None:
        """Kept only in memory, to spare each click a second write. After a crash, the message is edited once more."""
        self._shown.setdefault(server_id, {})[message_id] = shown

    def redraw_soon(self, server_id: int) -> None:
        """What a change touched is redrawn at once. Boards and roles wait for more to gather."""
        if not self._stopped:
            self._start(self.redraw(server_id))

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
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._finished)

    def _finished(self, task: asyncio.Task[None]) -> None:
        self._tasks.discard(task)
        error = None if task.cancelled() else task.exception()
        if isinstance(error, (Refusal, *NETWORK_ERRORS)):
            log.warning("Upkeep will try again: %s", error)
        elif error:
            log.error("Upkeep failed", exc_info=error)

    def _runner(self, server_id: int) -> Runner:
        return SharingRunner(self._sharing, Caller(server_id, clock.now()))

    async def redraw(self, server_id: int, *, live_too: bool = False) -> None:
        async with self._drawing.setdefault(server_id, asyncio.Lock()):  # Or an older state could land last.
            shown = self._shown.pop(server_id, {})
            await messages.redraw(self._client, self._runner(server_id), shown, live_too=live_too)

    async def _survey(self) -> None:
        survey = await self._database.read(_Survey.read)
        if survey.is_erasing:
            await self._database.finish_erasing()
        if self._folder and not self._publishing:
            self._publishing = True
            self._start(self._publish_pages(self._folder))
        now = clock.now()
        overdue = {server_id for server_id, deadline in survey.deadlines.items() if deadline <= now}
        for server_id in (overdue | survey.behind | self._shown.keys()) - self._busy:
            guild = self._client.get_guild(server_id)
            if guild is None:
                self._shown.pop(server_id, None)
                if server_id in overdue:  # It has the commands without the bot's user, or has removed it.
                    self._start(self._meet_deadlines_silently(server_id))
            elif not guild.unavailable:
                self._busy.add(server_id)
                self._start(self._tend(guild, server_id in overdue))
        if later := [deadline for deadline in survey.deadlines.values() if deadline > now]:
            self._wake_at(min(later))

    async def _publish_pages(self, folder: Path) -> None:
        try:
            has_written = await pages.publish(self._database, folder, self._runner)
        finally:
            self._publishing = False
        if has_written:
            self.soon()  # Something may have changed meanwhile.

    async def _meet_deadlines_silently(self, server_id: int) -> None:
        if self._client.is_ready():
            await due.meet_deadlines(self._runner(server_id))

    async def _tend(self, guild: discord.Guild, is_overdue: bool) -> None:
        """One task a server, so that a long run of role changes holds up no other."""
        runner = self._runner(guild.id)
        try:
            if is_overdue:
                await notices.deliver(self._client, guild, runner, await due.meet_deadlines(runner))
            publication = await runner.read_slowly(publishing.publication)
            await self.redraw(guild.id, live_too=True)
            await roles.publish(self._client, guild, runner, publication)
            await self._database.write(lambda db: servers.mark_published(db, guild.id, publication.revision))
        finally:
            self._busy.discard(guild.id)
        self.soon()  # Something may have changed meanwhile.
