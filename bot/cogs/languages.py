"""Which language an interaction is answered in, and which one set-up proposes."""

from contextlib import suppress
from operator import attrgetter

import discord

from bot.cogs.call import shared_of
from bot.errors import Refusal
from bot.language import ENGLISH, Language, language_of_locale, speak
from bot.services.core.context import Caller
from bot.services.core.dispatch import BotRunner
from bot.storage.servers import Server
from bot.upkeep import clock


async def speak_language_of(interaction: discord.Interaction) -> None:
    """Sets the server's language, or the member's own in a chat or a server that has not added the bot."""
    server_id, dispatcher = interaction.guild_id, shared_of(interaction).dispatcher
    if server_id is None or (interaction.is_user_integration() and not interaction.is_guild_integration()):
        speak(language_of_locale(interaction.locale))
    elif language := dispatcher.languages.get(server_id):
        speak(language)
    else:
        speak(language_of_locale(interaction.guild_locale))  # The best guess, if the server's file cannot be read.
        with suppress(Refusal):  # A command that needs the file says so itself. A calculator does not need it.
            speak(await BotRunner(dispatcher, Caller(server_id, clock.now())).read(attrgetter("language")))


def proposed_language(interaction: discord.Interaction, server: Server, guild: discord.Guild) -> Language:
    """Returns the server's choice if it has made one, and otherwise its language in Discord.

    Only a Community server can set that, and others mostly have English. So a server that is being set up for the first
    time is then offered its organiser's language.
    """
    if server.language_code:
        return server.language
    discords = language_of_locale(guild.preferred_locale)
    if discords is ENGLISH and "COMMUNITY" not in guild.features and not server.default_ladder_id:
        return language_of_locale(interaction.locale)
    return discords
