"""One command or click, with everything that its handler needs."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from sqlite3 import Connection
from typing import Any, TypeVar

import discord

from bot.errors import Refusal
from bot.services.context import Caller, Context, P, Person, Runner, UseCase
from bot.storage import servers
from bot.storage.database import Database
from bot.storage.servers import Server
from bot.ui.help import invitation
from bot.ui.responding import Responder
from bot.upkeep import clock
from bot.upkeep.scheduler import Upkeep

T = TypeVar("T")
Handler = Callable[..., Awaitable[None]]
H = TypeVar("H", bound=Handler)


@dataclass
class Shared:
    """What all calls share. The client carries it as `shared`."""

    database: Database
    upkeep: Upkeep
    privacy_url: str | None
    invite_url: str = ""
    invited: set[tuple[int, bool]] = field(default_factory=set)  # Servers, and whether a manager was told.
    busy_members: set[int] = field(default_factory=set)
    chart_lock: asyncio.Lock = field(default_factory=asyncio.Lock)  # matplotlib draws one chart at a time.
    uploads: asyncio.Semaphore = field(default_factory=lambda: asyncio.Semaphore(2))  # Bounds memory.


def shared_of(interaction: discord.Interaction[Any]) -> Shared:
    shared: Shared = interaction.client.shared
    return shared


def person_of(user: discord.User | discord.Member) -> Person:
    if user.bot:
        raise Refusal(f"{user.display_name} is a bot, and bots have no rating. Choose a person.")
    return Person(user.id, user.display_name)


def member_of(interaction: discord.Interaction) -> discord.Member:
    if not isinstance(interaction.user, discord.Member):
        raise Refusal("Ladders belong to a server, so use this command there. /elo and /calc work anywhere.")
    return interaction.user


def caller_of(interaction: discord.Interaction) -> Caller:
    member = member_of(interaction)
    return Caller(
        member.guild.id,
        clock.now(),
        person_of(member),
        manages_server=interaction.permissions.manage_guild or interaction.permissions.administrator,
        role_ids={role.id for role in member.roles},
        channel_id=interaction.channel_id,
        parent_channel_id=getattr(interaction.channel, "parent_id", None),
    )


class Call(Runner):
    def __init__(self, interaction: discord.Interaction) -> None:
        self.interaction, self.shared = interaction, shared_of(interaction)
        self.responder = responder = Responder.of(interaction)
        self.send, self.update = responder.send, responder.update
        self.member, self.person = member_of(interaction), person_of(interaction.user)
        super().__init__(self.shared.database, caller_of(interaction)._replace(progress=responder.progress))

        self._server_seen: Server | None = None
        interaction.extras["call"] = self

    def _context(self, db: Connection) -> Context:
        ctx = super()._context(db)
        self._server_seen = ctx.server
        return ctx

    async def note_presence(self) -> None:
        """After the reply. Any use shows that a server is alive, even one that Discord does not list."""
        server = self._server_seen
        if server is None:
            return
        lacks_bot = self.interaction.client.get_guild(server.id) is None
        if server.left_at is not None or server.lacks_bot != lacks_bot:
            await self.database.write(lambda db: servers.set_present(db, server.id, lacks_bot=lacks_bot))
        told = server.id, self.caller.manages_server
        if lacks_bot and told not in self.shared.invited:
            self.shared.invited.add(told)
            await self.send(invitation(self.shared.invite_url))

    async def write(self, use_case: UseCase[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        result = await super().write(use_case, *args, **kwargs)
        self.shared.upkeep.soon()
        return result

    @contextmanager
    def heavy(self) -> Iterator[None]:
        """One slow job a member at a time, so that nobody's burst can fill the queues."""
        busy, member = self.shared.busy_members, self.interaction.user.id
        if member in busy:
            raise Refusal("I am still working on your last request. Try this again when it has finished.")
        busy.add(member)
        try:
            yield
        finally:
            busy.remove(member)


def on_click(action: str) -> Callable[[H], H]:
    """Marks a cog's method as the handler of a button or form. It takes the Call, then the numbers in the id."""

    def mark(handler: H) -> H:
        handler.__dict__["action"] = action
        return handler

    return mark
