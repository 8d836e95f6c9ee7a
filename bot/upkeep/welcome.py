"""The one message that the bot posts when it is added to a server."""

import logging
from datetime import timedelta
from operator import attrgetter

import discord

from bot.services.core.runner import Runner
from bot.ui.setting_up import welcome
from bot.upkeep.posting import OutOfReach, Poster, open_channel, writable_channels

log = logging.getLogger(__name__)

# Discord may announce a server again, as after an outage. Within this time, the post's nonce prevents a repeat.
JUST_ADDED = timedelta(minutes=3)


async def greet(poster: Poster, guild: discord.Guild, runner: Runner) -> None:
    """Welcomes a server that has just added the bot, unless it has used it before. Nothing is stored."""
    joined_at = guild.me.joined_at if guild.me else None
    if joined_at is None or discord.utils.utcnow() - joined_at > JUST_ADDED:
        return
    channel_id = open_channel(guild) or next((channel.id for channel in writable_channels(guild)), None)
    if channel_id and await runner.read(attrgetter("is_new_server")):
        try:
            await poster.post(guild.id, channel_id, welcome(), ("welcome", joined_at))
        except OutOfReach as refusal:
            log.info("Could not welcome server %d: %s", guild.id, refusal.problem)
