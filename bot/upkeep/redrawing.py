"""Posting and editing the messages that are behind. A slow or failing one holds up no later run."""

import asyncio
import logging
import sqlite3
from collections.abc import Collection
from typing import NamedTuple

from bot.services import posts
from bot.services.core.context import Context
from bot.services.core.runner import Runner
from bot.storage import messages
from bot.storage.messages import Message
from bot.ui.cards import MOST_MENTIONS, Reply, message_link
from bot.upkeep.failures import logged
from bot.upkeep.messages import Shown, as_it_should_be
from bot.upkeep.posting import OutOfReach, Poster

log = logging.getLogger(__name__)


class Outcome(NamedTuple):
    has_sent: bool  # Discord was asked for something, so time has passed.
    has_skipped: bool  # Another run was at work on some of the messages.
    has_failed: bool


class _Behind(NamedTuple):
    drawn: list[tuple[Message, Reply]]
    skipped: list[Message]
    has_failed: bool
    old_news: Collection[Message] = ()


def _draw(ctx: Context, found: Collection[Message], claimed: Collection[int]) -> _Behind:
    drawn, has_failed = [], False
    for message in sorted(found):
        try:
            if message.id not in claimed:
                drawn.append((message, as_it_should_be(ctx, message)))
        except (sqlite3.Error, MemoryError):
            raise  # These are no fault of this message.
        except Exception:
            log.exception("Could not draw %s %d", message.kind, message.subject_id)
            has_failed = True
    return _Behind(drawn, [message for message in found if message.id in claimed], has_failed)


def _to_post(ctx: Context, claimed: Collection[int]) -> _Behind:
    waiting = [message for message in messages.unposted(ctx.db, ctx.server.id) if message.id not in claimed]
    old = posts.old_news(ctx, waiting)
    return _draw(ctx, [m for m in waiting if m.problem is None and m not in old], ())._replace(old_news=old)


def _to_edit(ctx: Context, claimed: Collection[int], shown: dict[int, Shown], live_too: bool) -> _Behind:
    db, server_id = ctx.db, ctx.server.id
    found = {m.id: m for m in (*messages.stale(db, server_id), *(messages.live(db, server_id) if live_too else ()))}
    for message_id, (kind, subject_id, digest) in shown.items():
        for message in messages.of_subject(db, server_id, kind, subject_id):
            if message.message_id == message_id:
                found[message.id] = message._replace(shown=digest, problem=None)
    return _draw(ctx, [message for message in found.values() if message.is_posted], claimed)


def _save(ctx: Context, changes: list[tuple[Message, Message | None]]) -> None:
    for old, new in changes:
        if new is None:
            messages.remove(ctx.db, old)
            continue
        messages.save(ctx.db, old, new)
        if new.problem == "channel deleted" and not new.is_posted:
            posts.note_stranded(ctx)


def _showing(message: Message, reply: Reply) -> Message:
    return message._replace(shown=reply.digest, stale=0, live=reply.is_live)


class _Queue:
    """One server's messages. Runs may overlap: each claims the messages that it finds, and skips those of the others.

    A message stays claimed until what became of it is saved. So while the disk is full, it is not sent again.
    """

    def __init__(self, poster: Poster, server_id: int) -> None:
        self._poster, self._server_id = poster, server_id
        self._finding = asyncio.Lock()
        self._claimed: set[int] = set()
        self._unsaved: list[tuple[Message, Message | None]] = []
        self._failing: set[int] = set()

    async def _deliver(self, message: Message, reply: Reply) -> Message | None:
        """Returns the message as it then is, or None if it has been deleted."""
        raise NotImplementedError

    async def _save_unsaved(self, runner: Runner) -> bool:
        changes, self._unsaved = self._unsaved, []
        with logged() as attempt:
            if changes:
                await runner.write(_save, changes)
                self._claimed -= {old.id for old, _ in changes}
        if attempt.has_failed:
            self._unsaved += changes
        return not attempt.has_failed

    async def _work_through(self, runner: Runner, jobs: list[tuple[Message, Reply]], behind: _Behind) -> Outcome:
        has_sent, has_failed = False, behind.has_failed
        # Last come those that failed before, since discord.py may spend 25 s on its own retries of each.
        for message, reply in sorted(jobs, key=lambda job: job[0].id in self._failing):
            with logged() as attempt:
                try:
                    delivered = await self._deliver(message, reply)
                except OutOfReach as refusal:
                    delivered = message._replace(problem=refusal.problem)
                self._unsaved.append((message, delivered))
            if attempt.has_failed:
                self._failing.add(message.id)
                self._claimed.discard(message.id)
            else:
                self._failing.discard(message.id)
            is_done = not attempt.has_failed and await self._save_unsaved(runner)
            has_sent, has_failed = has_sent or is_done, has_failed or not is_done
        return Outcome(has_sent, bool(behind.skipped), has_failed or bool(self._unsaved))


class Posts(_Queue):
    async def run(self, runner: Runner) -> Outcome:
        await self._save_unsaved(runner)
        async with self._finding:
            behind = await runner.read(_to_post, set(self._claimed))
            if behind.old_news:
                await runner.write(posts.give_up, behind.old_news)
            self._claimed |= {message.id for message, _ in behind.drawn}
        return await self._work_through(runner, behind.drawn, behind)

    async def _deliver(self, message: Message, reply: Reply) -> Message:
        """Sends the message, or else the next of its further mentions. It stays stale, for `Edits` to check."""
        done, link = message.mentioned or 0, message_link(self._server_id, message.channel_id, message.message_id)
        sending = reply.further_mentions(link, done) if done else reply
        key = message.id, message.kind, message.subject_id, done
        posted, problem = await self._poster.post(self._server_id, message.channel_id, sending, key)
        if not done:
            # A repeat is answered with the first message, which may be out of date. A follow-up has a warning added.
            is_current = not problem and [embed.description for embed in posted.embeds] == [reply.embed.description]
            message = message._replace(message_id=posted.id, shown=reply.digest if is_current else None)
        if done + MOST_MENTIONS < len(reply.ping):
            return message._replace(mentioned=done + MOST_MENTIONS)
        return message._replace(mentioned=None, problem=problem)


class Edits(_Queue):
    def __init__(self, poster: Poster, server_id: int) -> None:
        super().__init__(poster, server_id)
        self.shown: dict[int, Shown] = {}  # By Discord's id: what interactions have put in messages since the last run.

    async def run(self, runner: Runner, *, live_too: bool) -> Outcome:
        async with self._finding:
            shown, self.shown = self.shown, {}
            behind = await runner.read(_to_edit, set(self._claimed), shown, live_too)
            jobs = []
            for message, reply in reversed(behind.drawn):  # Newest first, since Discord limits edits of old messages.
                if message.shown != reply.digest:
                    jobs.append((message, reply))
                    self._claimed.add(message.id)
                elif _showing(message, reply) != message or message.message_id in shown:
                    self._unsaved.append((message, _showing(message, reply)))
                    self._claimed.add(message.id)
            for message in behind.skipped:
                if message.message_id in shown:  # The other run's edit may land after the interaction's.
                    self.shown[message.message_id] = shown[message.message_id]._replace(digest="")
            await self._save_unsaved(runner)
        return await self._work_through(runner, jobs, behind)

    async def _deliver(self, message: Message, reply: Reply) -> Message | None:
        if reply.is_spent:
            await self._poster.delete(message.channel_id, message.message_id or 0)
            return None
        await self._poster.edit(message.channel_id, message.message_id or 0, reply)
        return _showing(message, reply)
