"""The Discord client: it opens the database, loads the cogs, and routes every interaction."""

import hashlib
import inspect
import json
import logging
from sqlite3 import Connection

import discord
from discord import app_commands
from discord.ext import commands

from bot.cogs import calculators, challenges, corrections, files, ladders, players, previews, reports, standings
from bot.cogs.call import Call, Handler, Shared
from bot.config import Settings
from bot.errors import Refusal
from bot.storage import servers
from bot.storage.database import Database
from bot.ui.responding import Responder
from bot.upkeep import clock
from bot.upkeep.scheduler import GATHER_SECONDS, Upkeep

log = logging.getLogger(__name__)

COGS = (
    calculators.Basics,
    calculators.Calc,
    reports.Reports,
    standings.Standings,
    challenges.Challenges,
    previews.Previews,
    corrections.Fix,
    players.Players,
    players.Privacy,
    files.Files,
    ladders.Ladders,
    ladders.Seasons,
    ladders.Server,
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


class Tree(app_commands.CommandTree["LadderBot"]):
    async def interaction_check(self, interaction: discord.Interaction) -> bool:
        if interaction.type is discord.InteractionType.application_command:
            Responder.of(interaction)  # Its clock must run while options are still being looked up.
        return True

    async def on_error(self, interaction: discord.Interaction, error: app_commands.AppCommandError) -> None:
        await Responder.of(interaction).fail(error)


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
        self.upkeep = Upkeep(self, self.database, gather_seconds)
        self.shared = Shared(self.database, self.upkeep, settings.privacy_url)
        self.click_handlers: dict[str, Handler] = {}

    async def setup_hook(self) -> None:
        await self.database.open()  # Here, because commands arrive before on_ready.
        for cog in (kind() for kind in COGS):
            await self.add_cog(cog)
            for _, method in inspect.getmembers(cog, inspect.ismethod):
                if action := getattr(method, "action", None):
                    self.click_handlers[action] = method
        await self._sync_if_changed()
        log.info("Invite link: %s", discord.utils.oauth_url(self.application_id or 0, permissions=PERMISSIONS))

    async def _sync_if_changed(self) -> None:
        definitions = json.dumps([command.to_dict(self.tree) for command in self.tree.get_commands()], sort_keys=True)
        digest = f"{self.application_id}:{hashlib.sha256(definitions.encode()).hexdigest()}"
        if await self.database.read(lambda db: servers.recall(db, "commands")) == digest:
            return
        try:
            await self.tree.sync()
        except discord.HTTPException as error:
            log.warning(
                "Discord did not take the new commands, so the old ones stay until the next start. "
                "Check that both install types are on under Installation in the developer portal. (%s)",
                " ".join(str(error).split()),
            )
        else:
            await self.database.write(lambda db: servers.remember(db, "commands", digest))

    async def close(self) -> None:
        await self.upkeep.stop()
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
            action, *numbers = str(dict(interaction.data or {})["custom_id"]).split(":")
            if action not in self.click_handlers:
                raise Refusal("That button is out of date. Run the command again.")
            await self.click_handlers[action](Call(interaction), *map(int, numbers))
        except Exception as error:
            await responder.fail(error)

    async def on_ready(self) -> None:
        """Notes the servers that were joined or left while the bot was down."""
        present, now = {guild.id for guild in self.guilds}, clock.now()

        def reconcile(db: Connection) -> None:
            for server_id, was_present in servers.presence(db).items():
                if self.settings.serves(server_id) and was_present != (server_id in present):
                    servers.set_left(db, server_id, now if was_present else None)

        await self.database.write(reconcile)
        log.info("Ready in %d servers", len(present))
        self.upkeep.soon()

    async def on_guild_join(self, guild: discord.Guild) -> None:
        await self.database.write(lambda db: servers.set_left(db, guild.id, None))
        self.upkeep.soon()

    async def on_guild_remove(self, guild: discord.Guild) -> None:
        """Deletes nothing: only the host's `purge` does."""
        await self.database.write(lambda db: servers.set_left(db, guild.id, clock.now()))

    async def on_guild_role_update(self, _: discord.Role, role: discord.Role) -> None:
        """A tier on hold may be free to go on, or a tier's role may have gained powers."""
        await self.database.write(lambda db: servers.touch(db, role.guild.id))
        self.upkeep.soon()
