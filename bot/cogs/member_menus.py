"""The commands in a member's context menu."""

import discord
from discord import Interaction
from discord.app_commands import ContextMenu

from bot.cogs.call import Call, person_of
from bot.cogs.reports import open_report_form
from bot.cogs.standings import send_profile
from bot.errors import Refusal
from bot.language import tr


async def _report(interaction: Interaction, member: discord.Member) -> None:
    call = Call(interaction)
    if member.id == call.member.id:
        raise Refusal(tr("That is you. Open the menu of the member whom you played."))
    await open_report_form(call, None, person_of(member))


async def _profile(interaction: Interaction, member: discord.Member) -> None:
    await send_profile(Call(interaction), person_of(member), None, private=True)


def member_menus() -> list[ContextMenu]:
    return [ContextMenu(name="Report a game", callback=_report), ContextMenu(name="Profile", callback=_profile)]
