"""The bot's time."""

import discord

from bot.formats.times import milliseconds


def now() -> int:
    # Through discord.py, which is where a simulated Discord sets its clock.
    return milliseconds(discord.utils.utcnow())
