"""The Discord client: it opens the database, loads the cogs, and routes every interaction."""

import logging
from collections.abc import Awaitable, Callable

import discord
from discord import app_commands
from discord.ext import commands

from bot.cogs import (
    attendance,
    calculators,
    challenges,
    corrections,
    event_buttons,
    event_options,
    event_results,
    events,
    files,
    helping,
    ladder_card,
    ladders,
    lichess,
    organise,
    players,
    previews,
    proofs,
    queues,
    reports,
    series,
    server,
    settling,
    standings,
    teams,
)
from bot.cogs.call import Call, Shared
from bot.cogs.languages import speak_language_of
from bot.cogs.member_menus import member_menus
from bot.config import Settings
from bot.services.core.dispatch import Dispatcher
from bot.services.hosting import presence
from bot.services.lichess.client import Lichess
from bot.storage import servers
from bot.storage.database import Database
from bot.syncing import sync_if_different
from bot.ui.actions import Action
from bot.ui.responding import Responder
from bot.upkeep import clock
from bot.upkeep.scheduler import GATHER_SECONDS, Upkeep
from bot.upkeep.welcome import Greeter

log = logging.getLogger(__name__)

COGS = (
    calculators.Basics,
    calculators.Calc,
    reports.Reports,
    settling.Settling,
    proofs.Proofs,
    standings.Standings,
    challenges.Challenges,
    teams.Teams,
    queues.Queues,
    lichess.LichessGames,
    events.Events,
    event_buttons.EventButtons,
    event_options.EventOptions,
    event_results.EventResults,
    attendance.Attendance,
    series.Series,
    helping.Help,
    previews.Previews,
    corrections.Fix,
    players.Players,
    players.Privacy,
    files.Files,
    ladders.Ladders,
    ladder_card.LadderCard,
    ladders.Seasons,
    organise.Organise,
    server.Server,
    server.SettingUp,
)
PERMISSIONS = discord.Permissions(
    view_channel=True,
    send_messages=True,
    send_messages_in_threads=True,
    embed_links=True,
    attach_files=True,
    read_message_history=True,
    manage_roles=True,
)


async def _after_use(interaction: discord.Interaction) -> None:
    if call := interaction.extras.get("call"):
        await call.finish()


class Tree(app_commands.CommandTree["LadderBot"]):
    async def interaction_check(self, interaction: discord.Interaction) -> bool:
        if interaction.type is discord.InteractionType.application_command:
            Responder.of(interaction)  # Its clock must run while options are still being looked up.
        await speak_language_of(interaction)
        return True

    async def on_error(self, interaction: discord.Interaction, error: app_commands.AppCommandError) -> None:
        await Responder.of(interaction).fail(error)
        await _after_use(interaction)


class LadderBot(commands.AutoShardedBot):
    def __init__(self, settings: Settings, gather_seconds: float = GATHER_SECONDS) -> None:
        discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False  # The bot has no voice.
        super().__init__(
            command_prefix=(),
            help_command=None,
            tree_cls=Tree,
            intents=discord.Intents(guilds=True),
            max_messages=None,
            allowed_mentions=discord.AllowedMentions.none(),
            allowed_contexts=app_commands.AppCommandContext(guild=True),
            allowed_installs=app_commands.AppInstallationType(guild=True),
            shard_count=settings.shard_count,
            shard_ids=settings.shard_ids,  # type: ignore[arg-type]
        )
        self.settings = settings
        self.database = Database(settings.database_path, settings.database_wait_seconds)
        dispatcher = Dispatcher(self.database, settings)
        self.upkeep = Upkeep(self, dispatcher, gather_seconds)
        self._greeter = Greeter(self.upkeep.poster, self.database)
        self.shared = Shared(
            dispatcher, self.upkeep, settings, Lichess(settings.lichess_url) if settings.has_lichess else None
        )
        self.click_handlers: dict[str, Callable[[Call, Action], Awaitable[None]]] = {}

    async def setup_hook(self) -> None:
        await self.database.open(log.info)  # Here, because commands arrive before on_ready.
        for cog in (kind() for kind in COGS):
            await self.add_cog(cog)
            for name, member in vars(type(cog)).items():
                action = getattr(member, "action", None)
                if action and action.name in self.click_handlers:
                    raise TypeError(f"The action {action.name} has two handlers")
                if action:
                    self.click_handlers[action.name] = getattr(cog, name)
        if not self.settings.has_lichess:
            self.tree.remove_command("lichess")
        for menu in member_menus():
            self.tree.add_command(menu)
        if unhandled := Action.by_name.keys() - self.click_handlers.keys():
            raise TypeError(f"These actions have no handler: {unhandled}")
        await sync_if_different(self, self.tree)
        self.shared.invite_url = discord.utils.oauth_url(self.application_id or 0, permissions=PERMISSIONS)
        log.info("Invite link: %s", self.shared.invite_url)

    async def close(self) -> None:
        await self.upkeep.stop()
        self.shared.dispatcher.stop()
        try:
            await super().close()
        finally:
            await self.database.close()

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        """Buttons and forms. Their ids hold all their state, so those sent before a restart still work."""
        if interaction.type not in (discord.InteractionType.component, discord.InteractionType.modal_submit):
            return
        responder = Responder.of(interaction)
        try:
            await speak_language_of(interaction)
            action = Action.parse(str(dict(interaction.data or {})["custom_id"]))
            await self.click_handlers[action.name](Call(interaction), action)
        except Exception as error:
            await responder.fail(error)
        await _after_use(interaction)

    async def on_app_command_completion(self, interaction: discord.Interaction, _: object) -> None:
        await _after_use(interaction)

    async def on_ready(self) -> None:
        await self.upkeep.make_round(afresh=True)  # Its servers and its permissions may have changed while it was away.
        log.info("Ready in %d servers", len(self.guilds))

    async def on_guild_join(self, guild: discord.Guild) -> None:
        self.upkeep.of(guild.id).note(lambda db: servers.set_present(db, guild.id))
        await self._greeter.greet(guild)

    async def on_guild_available(self, guild: discord.Guild) -> None:
        """A server that invited the bot back while one shard was disconnected arrives here, not as a join."""
        if self.is_ready():
            self.upkeep.of(guild.id).note(lambda db: presence.reconcile(db, guild.id, True, clock.now()))
        await self._greeter.greet(guild)

    async def on_guild_remove(self, guild: discord.Guild) -> None:
        """Deletes nothing: only the host's `purge` does. Its pages go, since no organiser can turn them off now."""
        self.upkeep.of(guild.id).note(lambda db: servers.set_left(db, guild.id, clock.now()))

    async def on_guild_role_update(self, _: discord.Role, role: discord.Role) -> None:
        """A tier on hold may be free to go on, or a tier's role may have gained powers."""
        self.upkeep.of(role.guild.id).note(lambda db: servers.touch(db, role.guild.id))

    async def on_guild_channel_update(self, _: object, channel: discord.abc.GuildChannel) -> None:
        self.upkeep.retry(channel.guild.id)

    async def on_member_update(self, _: object, member: discord.Member) -> None:
        """Without the members intent, this is only ever the bot itself, which may have been given a role."""
        self.upkeep.retry(member.guild.id)

    async def on_thread_join(self, thread: discord.Thread) -> None:
        """Also how a thread that was archived comes back."""
        self.upkeep.retry(thread.guild.id)

    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        """What was blocked there is tried once more, to learn that it is gone."""
        self.upkeep.poster.forget_channel(channel.id)
        self.upkeep.retry(channel.guild.id)

    async def on_raw_thread_delete(self, deleted: discord.RawThreadDeleteEvent) -> None:
        self.upkeep.poster.forget_channel(deleted.thread_id)
        self.upkeep.retry(deleted.guild_id)
