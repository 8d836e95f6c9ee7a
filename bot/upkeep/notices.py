"""Delivering notices, in as few messages as can mention everyone and tell each what it is about."""

import asyncio
from collections import defaultdict
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace

import discord

from bot.services import due
from bot.services.context import Context, may_organise
from bot.services.notices import Notice
from bot.services.running import Runner
from bot.storage import audit
from bot.storage.servers import Server
from bot.ui.cards import MOST_MENTIONS, Reply, message_link
from bot.ui.notices import batches, notice_message, pointer
from bot.upkeep.failures import logged
from bot.upkeep.posting import OutOfReach, Poster, open_channel

MOST_ORGANISERS = 3


def _known_organisers(ctx: Context) -> tuple[Server, list[int]]:
    return ctx.server, audit.recent_actors(ctx.db, ctx.server.id)


async def calling_organisers(guild: discord.Guild, runner: Runner, reply: Reply, busy: Collection[int] = ()) -> Reply:
    """Adds the mentions that reach them. The bot cannot list members, so it goes by who has acted as one.

    `busy` are the accounts of those concerned, who are called only if there is nobody else.
    """
    server, actors = await runner.read(_known_organisers)
    role = guild.get_role(server.organiser_role_id or 0)
    if role and role.mentionable:
        return replace(reply, ping_role=role.id)
    found = []
    for actor in sorted(actors, key=lambda actor: actor in busy)[: 2 * MOST_ORGANISERS]:
        with suppress(discord.NotFound):
            member = await guild.fetch_member(actor)
            if may_organise(server, member.guild_permissions.manage_guild, {role.id for role in member.roles}):
                found.append(actor)
    called = [actor for actor in found if actor not in busy] or found or [guild.owner_id or 0]
    return replace(reply, ping=list(dict.fromkeys([*reply.ping, *filter(None, called[:MOST_ORGANISERS])])))


class Notices:
    """One server's. A notice leaves the outbox only after Discord has taken it, so a crash loses none."""

    def __init__(self, poster: Poster, server_id: int) -> None:
        self._poster, self._server_id = poster, server_id
        self._unsaved: set[int] = set()  # Delivered, but still in the outbox because the disk is full.
        # For each message whose further mentions are unfinished: its link, and how many people have been mentioned.
        self._unfinished: dict[object, tuple[str, int]] = {}

    async def run(self, runner: Runner) -> bool:
        """Meets the server's deadlines, and delivers all that waits. Returns whether nothing failed."""
        await self._save(runner)
        fresh = await due.meet_deadlines(runner)
        by_channel: defaultdict[int, dict[int, Notice]] = defaultdict(dict)
        for notice_id, notice in [*await due.undelivered(runner, but={new.id for new in fresh}), *fresh]:
            if notice_id and notice.channel_id:
                by_channel[notice.channel_id][notice_id] = notice
        return all(await asyncio.gather(*(self._to_channel(runner, *item) for item in by_channel.items())))

    async def _save(self, runner: Runner) -> None:
        if delivered := set(self._unsaved):
            await runner.write(due.note_delivered, delivered)
            self._unsaved -= delivered

    async def _to_channel(self, runner: Runner, channel_id: int, notices: dict[int, Notice]) -> bool:
        is_whole = True
        for ids in batches(self._server_id, notices):
            with logged() as attempt:
                try:
                    await self._deliver(runner, channel_id, [notices[notice_id] for notice_id in ids], tuple(ids))
                except OutOfReach:
                    await runner.write(due.note_blocked, ids)
                else:
                    self._unsaved.update(ids)
                    await self._save(runner)
            is_whole &= not attempt.has_failed
        return is_whole

    async def _deliver(self, runner: Runner, channel_id: int, notices: Sequence[Notice], key: object) -> None:
        guild, reply = self._poster.client.get_guild(self._server_id), notice_message(self._server_id, notices)
        if guild and any(notice.is_for_organisers for notice in notices):
            reply = await calling_organisers(guild, runner, reply, reply.ping)
        try:
            await self._post(channel_id, reply, key)
        except OutOfReach as refusal:
            elsewhere = open_channel(guild) if guild else None
            if elsewhere is None or elsewhere == channel_id:
                raise
            missing = self._poster.missing_permissions(self._server_id, channel_id)
            await self._post(elsewhere, pointer(reply, channel_id, refusal.problem, missing), key)

    async def _post(self, channel_id: int, reply: Reply, key: object) -> None:
        if key not in self._unfinished:
            posted = await self._poster.post(self._server_id, channel_id, reply, key)
            self._unfinished[key] = message_link(self._server_id, channel_id, posted.message.id), MOST_MENTIONS
        link, start = self._unfinished[key]
        for mentioned in range(start, len(reply.ping), MOST_MENTIONS):
            further = reply.further_mentions(link, mentioned)
            await self._poster.post(self._server_id, channel_id, further, (key, mentioned))
            self._unfinished[key] = link, mentioned + MOST_MENTIONS
        del self._unfinished[key]
