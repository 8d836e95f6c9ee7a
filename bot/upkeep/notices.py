"""Delivering notices: one message a channel, however many have fallen due."""

import logging
from collections import defaultdict
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace

import discord

from bot.services import due
from bot.services.context import Context, may_organise
from bot.services.notices import Notice
from bot.services.running import Runner
from bot.storage import audit
from bot.storage.deadlines import Deadline
from bot.storage.servers import Server
from bot.ui.cards import Reply
from bot.ui.notices import notice_message
from bot.ui.responding import NETWORK_ERRORS, is_passing

log = logging.getLogger(__name__)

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


async def deliver(
    client: discord.Client, guild: discord.Guild, runner: Runner, notices: list[tuple[Deadline, Notice]]
) -> None:
    by_channel = defaultdict(list)
    for deadline, notice in notices:
        if notice.channel_id:
            by_channel[notice.channel_id].append((deadline, notice))
    for channel_id, batch in by_channel.items():
        told = [notice for _, notice in batch]
        try:
            reply = notice_message(guild.id, told)
            if any(notice.is_for_organisers for notice in told):
                reply = await calling_organisers(guild, runner, reply, reply.ping)
            await client.get_partial_messageable(channel_id).send(**reply.for_sending())
        except NETWORK_ERRORS as error:
            log.warning("Could not deliver a notice: %s", error)
            if is_passing(error):
                await runner.write(due.try_again, [deadline for deadline, _ in batch])
