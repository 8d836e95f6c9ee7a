"""Delivering notices, in as few messages as can mention everyone and tell each what it is about."""

import asyncio
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import discord

from bot.services import scheduled
from bot.services.core.context import Context, may_organise
from bot.services.core.runner import Runner
from bot.services.notices import Notice
from bot.storage import log as stored_log
from bot.storage.servers import Server
from bot.ui.cards import Reply
from bot.ui.notices import batches, notice_message, pointer
from bot.upkeep.failures import logged
from bot.upkeep.posting import OutOfReach, Poster, open_channel

MOST_ORGANISERS = 3


def _known_organisers(ctx: Context) -> tuple[Server, list[int]]:
    return ctx.server, stored_log.recent_actors(ctx.db, ctx.server.id)


async def _still_organisers(guild: discord.Guild, server: Server, actors: list[int]) -> list[int]:
    found = []
    for actor in actors:
        with suppress(discord.NotFound):
            member = await guild.fetch_member(actor)
            if may_organise(server, member.guild_permissions.manage_guild, {role.id for role in member.roles}):
                found.append(actor)
    return found or [guild.owner_id or 0]


async def calling_organisers(guild: discord.Guild | None, runner: Runner, reply: Reply) -> Reply:
    """Adds the mentions that reach them. The bot cannot list members, so it goes by who has acted as one.

    It prefers those whom the reply does not mention yet, since the others are concerned themselves.
    """
    server, actors = await runner.read(_known_organisers)
    actors = sorted(actors, key=lambda actor: actor in reply.ping)[: 2 * MOST_ORGANISERS]
    if guild is None:  # Without the bot's user, neither the role nor the members can be looked at.
        reply = replace(reply, ping_role=server.organiser_role_id)
    elif (role := guild.get_role(server.organiser_role_id or 0)) and role.mentionable:
        return replace(reply, ping_role=role.id)
    else:
        actors = await _still_organisers(guild, server, actors)
    called = [actor for actor in actors if actor and actor not in reply.ping]
    return replace(reply, ping=[*reply.ping, *called[:MOST_ORGANISERS]])


class Notices:
    """One server's. A notice leaves the outbox only after Discord has taken it, so a crash loses none."""

    def __init__(self, poster: Poster, server_id: int) -> None:
        self._poster, self._server_id = poster, server_id
        self._unsaved: set[int] = set()  # Delivered, but still in the outbox because the disk is full.

    async def run(self, runner: Runner) -> bool:
        """Delivers all that waits. Returns whether nothing failed."""
        await self._save(runner)
        by_channel: defaultdict[int, dict[int, Notice]] = defaultdict(dict)
        for notice_id, notice in await scheduled.undelivered(runner):
            if notice_id and notice.channel_id:
                by_channel[notice.channel_id][notice_id] = notice
        return all(await asyncio.gather(*(self._to_channel(runner, *item) for item in by_channel.items())))

    async def _save(self, runner: Runner) -> None:
        if delivered := set(self._unsaved):
            await runner.write(scheduled.note_delivered, delivered)
            self._unsaved -= delivered

    async def _to_channel(self, runner: Runner, channel_id: int, notices: dict[int, Notice]) -> bool:
        is_whole = True
        for ids in batches(self._server_id, notices):
            with logged() as attempt:
                try:
                    await self._deliver(runner, channel_id, [notices[notice_id] for notice_id in ids], tuple(ids))
                except OutOfReach:
                    await runner.write(scheduled.note_blocked, ids)
                else:
                    self._unsaved.update(ids)
                    await self._save(runner)
            is_whole &= not attempt.has_failed
        return is_whole

    async def _deliver(self, runner: Runner, channel_id: int, notices: Sequence[Notice], key: object) -> None:
        guild, reply = self._poster.client.get_guild(self._server_id), notice_message(self._server_id, notices)
        if any(notice.is_for_organisers for notice in notices):
            reply = await calling_organisers(guild, runner, reply)
        try:
            await self._poster.post(self._server_id, channel_id, reply, key)
        except OutOfReach as refusal:
            elsewhere = open_channel(guild) if guild else None
            if elsewhere is None or elsewhere == channel_id:
                raise
            obstacle = self._poster.obstacle(self._server_id, channel_id, refusal.problem)
            await self._poster.post(self._server_id, elsewhere, pointer(reply, channel_id, obstacle), key)
