"""One server's upkeep, with an alarm of its own.

Its deadlines, notices, new posts, edits, roles and pages each run in their own task, so none waits for another.
"""

import asyncio
import logging
from collections.abc import Callable, Coroutine
from functools import cached_property
from typing import Any

from bot.errors import Damaged
from bot.language import speak
from bot.services import scheduled
from bot.services.core.context import Caller, Context
from bot.services.core.dispatch import BotRunner, Dispatcher
from bot.services.hosting import pages, unblocking
from bot.services.hosting.survey import Survey, drop_lapsed_proposals, take_survey
from bot.services.organising import publishing
from bot.storage import servers
from bot.storage.connections import Job
from bot.storage.ladders import Page
from bot.upkeep import clock, roles
from bot.upkeep.failures import logged
from bot.upkeep.messages import Shown
from bot.upkeep.notices import Notices
from bot.upkeep.posting import Poster
from bot.upkeep.redrawing import Edits, Outcome, Posts

log = logging.getLogger(__name__)

RETRY_SECONDS = 60.0  # At the latest, after a failure.


def _revision(ctx: Context) -> int:
    return ctx.server.revision


class ServerUpkeep:
    def __init__(self, poster: Poster, dispatcher: Dispatcher, server_id: int, gather_seconds: float) -> None:
        self._poster, self._dispatcher, self._id, self._gather = poster, dispatcher, server_id, gather_seconds
        self._client, self._database = poster.client, dispatcher.database
        self._file = self._database.of(server_id)
        self._edits = Edits(poster, server_id)
        self.survey: Survey | None = None  # The latest one.
        self.is_damaged = False
        self._alarm: tuple[float, asyncio.TimerHandle] | None = None
        self._tasks: set[asyncio.Task[None]] = set()
        self._under_way: set[object] = set()  # Jobs that must not overlap themselves.
        self._to_draw: list[Page] = []
        self._has_looked = self._has_more_to_tend = self._is_stopped = False

    # These two queues are made on first use, since thousands of idle servers' would take megabytes.
    @cached_property
    def _notices(self) -> Notices:
        return Notices(self._poster, self._id)

    @cached_property
    def _posts(self) -> Posts:
        return Posts(self._poster, self._id)

    def soon(self) -> None:
        self._wake_in(self._gather)

    def note_shown(self, message_id: int, shown: Shown) -> None:
        """Kept only in memory, to spare each click a second write. After a crash, the message is edited once more."""
        self._edits.shown[message_id] = shown

    def edit_soon(self) -> None:
        """What a change touched is redrawn at once. Boards and roles wait for more to gather."""
        self._start(self._edit())

    async def post_after_use(self, channel_id: int, *, has_touched: bool) -> None:
        """Posts what a command or a click has made, and what was blocked in its channel and can now follow it up."""
        may_be_blocked = self._poster.may_have_refused(self._id, channel_id)

        async def post() -> None:
            if (may_be_blocked and await self._retry(channel_id)) or has_touched:
                await self._post()

        if may_be_blocked or has_touched:
            await asyncio.wait([self._start(post())])

    async def redraw(self) -> None:
        """Posts and edits what is behind, and waits, so that the caller can see whether Discord took it."""
        await asyncio.wait([self._start(self._post()), self._start(self._edit())])

    def retry(self) -> None:
        """Has what Discord refused tried again, since the server's settings may have changed."""
        self._start(self._retry())

    def note(self, news: Job[object]) -> asyncio.Task[None]:
        """Saves something that Discord has said about the server, and then acts on it."""

        async def save() -> None:
            await self._file.write(news)
            await self._look(afresh=True)

        return self._start(save())

    async def look(self, *, afresh: bool) -> None:
        """`afresh` is for when anything may have changed: at the start, or after the command line has written."""
        await asyncio.wait([self._start(self._look(afresh=afresh))])

    @property
    def due_at(self) -> int | None:
        """When a round should look at this server, by the latest survey. 0 is now, and None is never."""
        if self.is_damaged or not self._has_looked:
            return 0
        if self.survey is None:
            return None
        return self.survey.due_at(has_bot=self._client.get_guild(self._id) is not None)

    def stop(self) -> set[asyncio.Task[None]]:
        """Returns the tasks to wait for."""
        self._is_stopped = True
        for task in self._tasks:
            task.cancel()
        return set(self._tasks)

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
        self._start(self._look(afresh=False))

    def _start(self, work: Coroutine[Any, Any, object]) -> asyncio.Task[None]:
        async def guarded() -> None:
            with logged() as attempt:
                try:
                    if not self._is_stopped:
                        await work
                except Damaged as damaged:  # Each round tries again, and the host is told only once.
                    if not self.is_damaged:
                        log.warning("%s", damaged.for_the_host)
                    self.is_damaged = True
            if attempt.has_failed:
                self._wake_in(RETRY_SECONDS)

        task = asyncio.create_task(guarded())
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        task.add_done_callback(lambda _: work.close())  # It may never have begun.
        return task

    def _start_once(self, job: Callable[[], Coroutine[Any, Any, object]]) -> None:
        if job not in self._under_way:
            self._under_way.add(job)
            self._start(job()).add_done_callback(lambda _: self._under_way.remove(job))

    def _runner(self) -> BotRunner:
        return BotRunner(self._dispatcher, Caller(self._id, clock.now()))

    async def _take_survey(self) -> Survey | None:
        self.survey = await take_survey(self._database, self._id)
        self._has_looked, self.is_damaged = True, False
        server = self.survey.server if self.survey else servers.Server(self._id)
        self._dispatcher.languages[self._id] = server.language  # The command line may have restored or purged it.
        speak(server.language)
        return self.survey

    async def _look(self, *, afresh: bool) -> None:
        """Reads what there is to do, and starts it."""
        afresh |= self.is_damaged or not self._has_looked
        survey, now = await self._take_survey(), clock.now()
        if survey is None:
            return
        guild = self._client.get_guild(self._id)
        # A server that Discord does not list has the commands without the bot's user, or has removed it.
        is_reachable = not guild.unavailable if guild else self._client.is_ready()
        if is_reachable and (survey.is_overdue(now) or survey.has_notices):
            self._start_once(self._meet_deadlines if survey.is_overdue(now) else self._tell)
        self._catch_up(survey)
        if afresh and survey.has_blocked and guild:
            self.retry()
        if survey.deadline is not None and survey.deadline > now:
            self._wake_in((survey.deadline - now) / 1000)
        if survey.has_lapsed_proposal(now):
            self._start_once(self._drop_lapsed_proposals)
        if survey.is_erasing:
            self._start_once(self._finish_erasing)
        if survey.pages and (folder := self._dispatcher.settings.publish_folder):
            self._to_draw = await asyncio.to_thread(pages.take_down, folder, survey.pages)
            if self._to_draw:
                self._start_once(self._draw_pages)

    def _catch_up(self, survey: Survey) -> None:
        guild = self._client.get_guild(self._id)
        if guild is None:
            self._edits.shown.clear()
        elif not guild.unavailable and (survey.has_stale or survey.has_stale_boards or self._edits.shown):
            if survey.has_unposted:
                self._start(self._post())
            if survey.has_stale_boards and self._tend not in self._under_way:
                self._start_once(self._tend)
            else:
                self._has_more_to_tend |= survey.has_stale_boards
                self._start(self._edit_and_survey(live_too=survey.has_stale_boards))

    async def _retry(self, used_channel: int | None = None) -> bool:
        """Returns whether anything that Discord had refused is tried again. After a channel's use, only its own is."""
        found, notice_ids = await unblocking.find_blocked(self._database, self._id, used_channel)
        for message in found:
            self._poster.note_refused(message.channel_id)
        if used_channel:
            hopeful = [message for message in found if message.channel_id == used_channel]
        else:  # Discord bans a bot that sends too many requests which it must refuse.
            hopeful = [message for message in found if not self._poster.lacking_in(self._id, message.channel_id)]
        if hopeful or notice_ids:
            await unblocking.unblock(self._database, self._id, hopeful, notice_ids)
            self.soon()
        return bool(hopeful or notice_ids)

    def _follow(self, outcome: Outcome) -> Outcome:
        if outcome.has_sent:
            self.soon()  # Its subject may have changed meanwhile.
        if outcome.has_failed:
            self._wake_in(RETRY_SECONDS)
        return outcome

    async def _post(self) -> None:
        while self._follow(await self._posts.run(self._runner())).has_sent:
            pass  # A post may have left further mentions to send.

    async def _edit(self, *, live_too: bool = False) -> Outcome:
        with logged():
            return self._follow(await self._edits.run(self._runner(), live_too=live_too))
        return self._follow(Outcome(has_sent=False, has_skipped=False, has_failed=True))

    async def _edit_and_survey(self, *, live_too: bool) -> None:
        await self._edit(live_too=live_too)
        await self._take_survey()  # While its file is still open, which spares the next round from opening it.

    async def _meet_deadlines(self) -> None:
        runner = self._runner()
        await scheduled.meet_deadlines(runner)
        if runner.activity.touched:
            await self._look(afresh=False)
        self._start_once(self._tell)
        self.soon()  # For the next deadline.

    async def _tell(self) -> None:
        is_whole = await self._notices.run(self._runner())
        self._wake_in(self._gather if is_whole else RETRY_SECONDS)

    async def _tend(self) -> None:
        """Brings live messages and roles up to the server's revision."""
        runner, self._has_more_to_tend = self._runner(), False
        try:
            # Read first, so that neither the messages nor the roles are older than the revision that is marked.
            revision = await runner.read(_revision)
            edited, has_given = await asyncio.gather(self._edit(live_too=True), self._give_roles(runner))
            if has_given and not (edited.has_failed or edited.has_skipped):
                await self._file.write(lambda db: servers.mark_boards_current(db, self._id, revision))
        finally:
            if self._has_more_to_tend:
                self.soon()

    async def _give_roles(self, runner: BotRunner) -> bool:
        guild = self._client.get_guild(self._id)
        with logged() as attempt:
            if guild:
                await roles.publish(self._poster, guild, runner, await runner.read_slowly(publishing.publication))
        return guild is not None and not attempt.has_failed

    async def _drop_lapsed_proposals(self) -> None:
        await drop_lapsed_proposals(self._database, self._id, clock.now)
        self.soon()

    async def _finish_erasing(self) -> None:
        await self._runner().finish_erasing()

    async def _draw_pages(self) -> None:
        """A page that cannot be drawn holds up none of the others."""
        folder, has_drawn = self._dispatcher.settings.publish_folder, False
        assert folder
        for page in list(self._to_draw):
            with logged() as attempt:
                await pages.draw(self._runner(), folder, page)
                has_drawn = True
            if attempt.has_failed:
                self._wake_in(RETRY_SECONDS)
        if has_drawn:
            self.soon()  # Something may have changed meanwhile.
