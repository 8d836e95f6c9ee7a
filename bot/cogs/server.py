"""/setup and /server, and the buttons on their cards."""

import discord
from discord import Interaction
from discord.app_commands import command
from discord.ext import commands

from bot.cogs.call import Call, on_click
from bot.cogs.languages import proposed_language
from bot.cogs.options import LanguageCode, ZoneName, check_board_channel, described, named
from bot.cogs.previews import conclude, propose
from bot.errors import Refusal
from bot.formats import times
from bot.language import speak, tr
from bot.services.core import changes
from bot.services.core.context import Context
from bot.services.organising.server_settings import ChangeServer, SetUp, server_settings
from bot.storage.messages import Message
from bot.ui import actions, setting_up
from bot.ui import settings as cards
from bot.ui.cards import Reply
from bot.ui.setting_up import Choices


async def _still_stands(board: Message | None, channel: discord.TextChannel) -> bool:
    """Whether the board is in that channel. The bot is not told of a deleted message, so it asks Discord."""
    if board is None or board.channel_id != channel.id or board.message_id is None:
        return False
    try:
        await channel.fetch_message(board.message_id)
    except (discord.NotFound, discord.Forbidden):
        return False
    return True


def _card(call: Call, choices: Choices) -> Reply:
    speak(choices.language)
    channel = call.member.guild.get_channel(choices.channel_id)
    return setting_up.set_up_card(choices, channel.name if channel else None, call.caller.now)


async def _show_choices(call: Call, choices: Choices) -> None:
    await call.update(_card(call, choices))


async def _choices_of(call: Call, action: actions.SetUpChoices) -> Choices:
    """Returns the set-up card's choices to an organiser, and speaks the language chosen there before it is saved."""
    await call.read(Context.require_organiser)
    choices = Choices.of(action)
    speak(choices.language)
    return choices


class SettingUp(commands.Cog):
    @command(description="Organisers: choose the language, the kind of club, the time zone and the board's channel")
    async def setup(self, interaction: Interaction) -> None:
        await self.open(Call(interaction), actions.OpenSetUp())

    @on_click(actions.OpenSetUp)
    async def open(self, call: Call, action: actions.OpenSetUp) -> None:
        (server, board), caller = await call.read(server_settings), call.caller
        is_in_thread = isinstance(call.interaction.channel, discord.Thread)
        here = caller.parent_channel_id if is_in_thread else caller.channel_id
        language = proposed_language(call.interaction, server, call.member.guild)
        choices = Choices(server.kind, server.timezone, board.channel_id if board else here or 0, language)
        await call.send(_card(call, choices))

    @on_click(actions.ChooseKind)
    async def choose_kind(self, call: Call, action: actions.ChooseKind) -> None:
        choices = await _choices_of(call, action)
        await _show_choices(call, choices._replace(kind=setting_up.numbered_kind(*call.chosen)))

    @on_click(actions.ChooseLanguage)
    async def choose_language(self, call: Call, action: actions.ChooseLanguage) -> None:
        choices = await _choices_of(call, action)
        await _show_choices(call, choices._replace(language=setting_up.numbered_language(*call.chosen)))

    @on_click(actions.ChooseZone)
    async def choose_zone(self, call: Call, action: actions.ChooseZone) -> None:
        choices = await _choices_of(call, action)
        if call.chosen == [setting_up.ANOTHER_CITY]:
            await call.responder.open(setting_up.city_form(choices))
        else:
            await _show_choices(call, choices._replace(zone=times.numbered_zone(*call.chosen)))

    @on_click(actions.TypeZone)
    async def type_zone(self, call: Call, action: actions.TypeZone) -> None:
        choices = await _choices_of(call, action)
        await _show_choices(call, choices._replace(zone=times.parse_zone(call.answers.text("city"))))

    @on_click(actions.ChooseChannel)
    async def choose_channel(self, call: Call, action: actions.ChooseChannel) -> None:
        choices = await _choices_of(call, action)
        await _show_choices(call, choices._replace(channel_id=call.chosen[0]))

    @on_click(actions.ApplySetUp)
    async def apply(self, call: Call, action: actions.ApplySetUp) -> None:
        (server, board), choices = await call.read(server_settings), Choices.of(action)
        speak(choices.language)
        channel = check_board_channel(call.member.guild.get_channel(choices.channel_id), call.member)
        new_board = None if await _still_stands(board, channel) else named(channel)
        language = choices.language.code
        is_same = (choices.zone, language) == (server.timezone, server.language_code)
        if new_board or not is_same or choices.kind not in (None, server.kind):
            with call.one_at_a_time():
                change = SetUp(kind=choices.kind, timezone=choices.zone, language=language, channel=new_board)
                outcome = await changes.submit(call, change)
            if not outcome.applied:
                await conclude(call, outcome, in_place=True)
                return
        await call.update(setting_up.finished_card(choices.zone, channel.name))


class Server(commands.GroupCog, group_name="server", group_description="Organisers: this server's settings"):
    @command(name="settings", description="Organisers: see or change the language, time zone, words and organiser role")
    @described(
        timezone="Like Europe/Berlin",
        organiser_role="Members with this role are organisers",
        no_organiser_role="Leave organising to Manage Server alone",
        language="The language that I speak on this server",
    )
    async def change_settings(
        self,
        interaction: Interaction,
        timezone: ZoneName | None = None,
        organiser_role: discord.Role | None = None,
        no_organiser_role: bool = False,
        language: LanguageCode | None = None,
    ) -> None:
        call, role = Call(interaction), named(organiser_role)
        if timezone or role or no_organiser_role or language:
            await propose(
                call,
                ChangeServer(
                    timezone=timezone, organiser_role=role, no_organiser_role=no_organiser_role, language=language
                ),
            )
        else:
            await self.open(call, actions.OpenSettings(0))

    @on_click(actions.OpenSettings)
    async def open(self, call: Call, action: actions.OpenSettings) -> None:
        await call.send(cards.server_settings((await call.read(server_settings)).server, action.ladder_id))

    @on_click(actions.ChooseStyle)
    async def choose_style(self, call: Call, action: actions.ChooseStyle) -> None:
        await call.read(Context.require_organiser)
        name, value = cards.STYLE_SETTINGS[call.chosen[0]]
        await changes.submit(call, ChangeServer.model_validate({name: value}))
        await call.update(cards.server_settings((await call.read(server_settings)).server, action.ladder_id))

    @on_click(actions.ChooseOrganisers)
    async def choose_organisers(self, call: Call, action: actions.ChooseOrganisers) -> None:
        await call.read(Context.require_organiser)
        role = call.member.guild.get_role(call.chosen[0])
        if role is None:
            raise Refusal(tr("I cannot see that role. Choose another, or use /server settings organiser_role:"))
        await propose(call, ChangeServer(organiser_role=named(role)), in_place=True)
