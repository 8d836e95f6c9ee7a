"""The one message that the bot posts when it is added to a server."""

from contextlib import suppress
from datetime import datetime, timedelta
from operator import attrgetter

import discord

from bot.language import language_of_locale, speak
from bot.services.core.context import Caller
from bot.services.core.runner import Runner
from bot.storage.database import Database
from bot.ui.setting_up import welcome
from bot.upkeep import clock
from bot.upkeep.failures import logged
from bot.upkeep.posting import OutOfReach, Poster, open_channel, writable_channels

JUST_ADDED = timedelta(minutes=5)


class Greeter:
    """Posts the welcome. It stores nothing, since a server that never uses the bot must leave no file on the host."""

    def __init__(self, poster: Poster, database: Database) -> None:
        self._poster, self._database = poster, database
        self._seen: set[tuple[int, datetime]] = set()  # Servers that were new when first listed, and when they joined.

    async def greet(self, guild: discord.Guild) -> None:
        """Welcomes a server that has just added the running bot, unless it has used the bot before.

        Discord announces a server in the same way after a reconnect or an outage, so this goes by the time of joining.
        """
        joined_at = guild.me.joined_at if guild.me else None
        if joined_at is None or discord.utils.utcnow() - joined_at > JUST_ADDED or (guild.id, joined_at) in self._seen:
            return
        self._seen.add((guild.id, joined_at))
        channel_id = open_channel(guild) or next((channel.id for channel in writable_channels(guild)), None)
        if not (channel_id and self._poster.client.is_ready()):
            return
        with logged("Could not welcome a server"), suppress(OutOfReach):
            if await Runner(self._database, Caller(guild.id, clock.now())).read(attrgetter("is_new_server")):
                speak(language_of_locale(guild.preferred_locale))  # The one that set-up will propose.
                await self._poster.post(guild.id, channel_id, welcome(), ("welcome", joined_at))
