"""When upkeep runs. What there is to do is read from the database each time, so a crash loses nothing.

A server's deadlines, notices, new posts, edits and roles each run in their own task, so none waits for another.
"""

import asyncio
from collections.abc import Callable, Coroutine
from pathlib import Path
from sqlite3 import Connection
from typing import Any, NamedTuple, TypeVar

import discord

from bot.services import due
from bot.services.context import Caller, Context
from bot.services.hosting import pages
from bot.services.organising import publishing
from bot.services.running import Runner
from bot.services.sharing import Sharing, SharingRunner
from bot.storage import deadlines, displays, erasing, messages, outbox, servers
from bot.upkeep import clock, roles
from bot.upkeep.failures import logged
from bot.upkeep.messages import Shown
from bot.upkeep.notices import Notices
from bot.upkeep.posting import Poster
from bot.upkeep.redrawing import Edits, Outcome, Posts

T = TypeVar("T")
GATHER_SECONDS = 3.0  # Changes within this long of each other make one edit.
RETRY_SECONDS = 60.0  # At the latest, after a failure.


class _Survey(NamedTuple):
    behind: set[int]  # Servers whose messages or roles may be out of date.
    undelivered: set[int]  # Servers with notices in the outbox.
    deadlines: dict[int, int]
    is_erasing: bool

    @classmethod
    def read(cls, db: Connection) -> "_Survey":
        return cls(
            {*displays.servers_behind(db), *messages.servers_behind(db)},
            outbox.servers_waiting(db),
            deadlines.earliest(db),
            erasing.is_unfinished(db),
        )


def _revision(ctx: Context) -> int:
    return ctx.server.revision


class _Queues(NamedTuple):
    notices: Notices
    posts: Posts
    edits: Edits


class Upkeep:
    def __init__(self, client: discord.Client, sharing: Sharing, gather_seconds: float) -> None:
        self._sharing, self._folder = sharing, sharing.settings.publish_folder
        self._client, self._database, self._gather = client, sharing.database, gather_seconds
        self.poster = Poster(client)
        self._alarm: tuple[float, asyncio.TimerHandle] | None = None
        self._tasks: set[asyncio.Task[None]] = set()
        self._queues: dict[int, _Queues] = {}
        self._under_way: set[tuple[object, object]] = set()  # Each a job that must not overlap itself, and its subject.
        self._tending: dict[int, bool] = {}  # Servers whose roles are being changed, and whether more has come since.
        self._stopped = False

    def soon(self) -> None:
        self._wake_in(self._gather)

    def note_shown(self, server_id: int, message_id: int, shown: Shown) -> None:
        """Kept only in memory, to spare each click a second write. After a crash, the message is edited once more."""
        self._of(server_id).edits.shown[message_id] = shown

    def edit_soon(self, server_id: int) -> None:
        """What a change touched is redrawn at once. Boards and roles wait for more to gather."""
        self._start(self._edit(server_id))

    async def post_after_use(self, server_id: int, channel_id: int, *, has_touched: bool) -> None:
        """Posts what a command or a click has made, and what was blocked in its channel and can now follow it up."""
        may_be_blocked = self.poster.may_have_refused(server_id, channel_id)

        async def post() -> None:
            if (may_be_blocked and await self.retry(server_id, channel_id)) or has_touched:
                await self._post(server_id)

        if may_be_blocked or has_touched:
            await asyncio.wait([self._start(post())])

    async def retry(self, server_id: int, used_channel: int | None = None) -> bool:
        """Has what Discord refused tried again, and returns whether there was any.

        After a channel is used, that is the posts and notices there. Otherwise the server's settings may have changed.
        """

        def blocked(db: Connection) -> tuple[list[messages.Message], list[int]]:
            found = (messages.unposted if used_channel else messages.out_of_reach)(db, server_id)
            return [message for message in found if message.is_blocked], outbox.blocked(db, server_id, used_channel)

        def unblock(db: Connection) -> None:
            messages.retry(db, hopeful)
            outbox.unblock(db, notice_ids)

        found, notice_ids = await self._database.read(blocked)
        for message in found:
            self.poster.note_refused(message.channel_id)
        if used_channel:
            hopeful = [message for message in found if message.channel_id == used_channel]
        else:  # Discord bans a bot that sends too many requests which it must refuse.
            hopeful = [message for message in found if not self.poster.lacking_in(server_id, message.channel_id)]
        if hopeful or notice_ids:
            await self._database.write(unblock)
            self.soon()
        return bool(hopeful or notice_ids)

    async def redraw(self, server_id: int) -> None:
        """For a caller that must know afterwards whether a message could be edited."""
        await asyncio.wait([self._start(self._post(server_id)), self._start(self._edit(server_id))])

    async def stop(self) -> None:
        self._stopped = True
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    def _wake_in(self, seconds: float) -> None:
        """Alarms are compared by the loop's clock, which they run on. The wall clock may step, as it does in sleep."""
        loop = asyncio.get_running_loop()
        at = loop.time() + seconds
        if self._alarm:
            if self._alarm[0] <= at:
                return
            self._alarm[1].cancel()
        self._alarm = at, loop.call_later(seconds, self._wake)

    def _wake(self) -> None:
        self._alarm = None
        self._start(self._survey())

    def _start(self, work: Coroutine[Any, Any, object]) -> asyncio.Task[None]:
        async def guarded() -> None:
            with logged() as attempt:
                if not self._stopped:
                    await work
            if attempt.has_failed:
                self._wake_in(RETRY_SECONDS)

        task = asyncio.create_task(guarded())
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        task.add_done_callback(lambda _: work.close())  # It may never have begun.
        return task

    def _start_once(self, job: Callable[[T], Coroutine[Any, Any, None]], subject: T) -> None:
        if (job, subject) not in self._under_way:
            self._under_way.add((job, subject))
            self._start(job(subject)).add_done_callback(lambda _: self._under_way.remove((job, subject)))

    def _runner(self, server_id: int) -> Runner:
        return SharingRunner(self._sharing, Caller(server_id, clock.now()))

    def _of(self, server_id: int) -> _Queues:
        if server_id not in self._queues:
            both = self.poster, server_id
            self._queues[server_id] = _Queues(Notices(*both), Posts(*both), Edits(*both))
        return self._queues[server_id]

    def _follow(self, outcome: Outcome) -> Outcome:
        if outcome.has_sent:
            self.soon()  # Its subject may have changed meanwhile.
        if outcome.has_failed:
            self._wake_in(RETRY_SECONDS)
        return outcome

    async def _post(self, server_id: int) -> None:
        while self._follow(await self._of(server_id).posts.run(self._runner(server_id))).has_sent:
            pass  # A post may have left further mentions to send.

    async def _edit(self, server_id: int, *, live_too: bool = False) -> Outcome:
        with logged():
            return self._follow(await self._of(server_id).edits.run(self._runner(server_id), live_too=live_too))
        return self._follow(Outcome(has_sent=False, has_skipped=False, has_failed=True))

    async def _survey(self) -> None:
        survey, now = await self._database.read(_Survey.read), clock.now()
        self.poster.forget_expired()
        if self._folder:
            self._start_once(self._publish_pages, self._folder)
        overdue = {server_id for server_id, deadline in survey.deadlines.items() if deadline <= now}
        for server_id in overdue | survey.undelivered:
            guild = self._client.get_guild(server_id)
            # A server that Discord does not list has the commands without the bot's user, or has removed it.
            if not guild.unavailable if guild else self._client.is_ready():
                self._start_once(self._meet_deadlines if server_id in overdue else self._tell, server_id)
        for server_id in survey.behind | {server_id for server_id, its in self._queues.items() if its.edits.shown}:
            self._catch_up(server_id)
        if later := [deadline for deadline in survey.deadlines.values() if deadline > now]:
            self._wake_in((min(later) - now) / 1000)
        if survey.is_erasing:
            await self._database.finish_erasing()

    def _catch_up(self, server_id: int) -> None:
        guild = self._client.get_guild(server_id)
        if guild is None:
            self._of(server_id).edits.shown.clear()
        elif not guild.unavailable:
            self._start(self._post(server_id))
            if server_id in self._tending:
                self._tending[server_id] = True
                self._start(self._edit(server_id, live_too=True))
            else:
                self._tending[server_id] = False
                self._start(self._tend(guild))

    async def _publish_pages(self, folder: Path) -> None:
        if await pages.publish(self._database, folder, self._runner):
            self.soon()  # Something may have changed meanwhile.

    async def _meet_deadlines(self, server_id: int) -> None:
        runner = self._runner(server_id)
        await due.meet_deadlines(runner)
        if runner.traces.touched:
            self._catch_up(server_id)
        self._start_once(self._tell, server_id)
        self.soon()  # For the next deadline.

    async def _tell(self, server_id: int) -> None:
        is_whole = await self._of(server_id).notices.run(self._runner(server_id))
        self._wake_in(self._gather if is_whole else RETRY_SECONDS)

    async def _tend(self, guild: discord.Guild) -> None:
        """Brings live messages and roles up to the server's revision."""
        runner = self._runner(guild.id)
        try:
            # Read first, so that neither the messages nor the roles are older than the revision that is marked.
            revision = await runner.read(_revision)
            edited, has_given = await asyncio.gather(
                self._edit(guild.id, live_too=True), self._give_roles(guild, runner)
            )
            if has_given and not (edited.has_failed or edited.has_skipped):
                await self._database.write(lambda db: servers.mark_published(db, guild.id, revision))
        finally:
            if self._tending.pop(guild.id):
                self.soon()

    async def _give_roles(self, guild: discord.Guild, runner: Runner) -> bool:
        with logged() as attempt:
            await roles.publish(self.poster, guild, runner, await runner.read_slowly(publishing.publication))
        return not attempt.has_failed
