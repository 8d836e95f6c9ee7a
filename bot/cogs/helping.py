"""/help, which works anywhere, and its menu."""

from operator import attrgetter

from discord import Interaction
from discord.app_commands import Choice, choices, command
from discord.ext import commands

from bot.cogs.call import Call, on_click, shared_of
from bot.cogs.options import any_install, any_place, described
from bot.ui import actions
from bot.ui import help as pages
from bot.ui.rating_help import TOPICS
from bot.ui.responding import Responder


async def _reader(call: Call) -> pages.Reader:
    is_organiser, may_play_chess = await call.read(attrgetter("is_organiser", "server.style.may_play_chess"))
    return pages.Reader(is_organiser, may_play_chess, has_lichess=call.shared.settings.has_lichess and may_play_chess)


class Help(commands.Cog):
    @command(description="How to do what you came for, and how ratings work")
    @described(topic="Something about ratings to have explained")
    @choices(topic=[Choice(name=topic, value=topic) for topic in TOPICS])
    @any_place
    @any_install
    async def help(self, interaction: Interaction, topic: str | None = None) -> None:
        shared = shared_of(interaction)
        if topic:
            reply = pages.rating_topic(topic)
        elif interaction.client.get_guild(interaction.guild_id or 0) is None:
            reply = pages.outside_a_server(shared.invite_url, shared.settings.privacy_url)
        else:
            reply = pages.first_page(await _reader(Call(interaction)), shared.settings.privacy_url)
        await Responder.of(interaction).send(reply)

    @on_click(actions.ChooseHelp)
    async def choose(self, call: Call, action: actions.ChooseHelp) -> None:
        await call.update(pages.chosen_page(call.chosen[0], await _reader(call)))
