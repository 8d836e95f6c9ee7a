"""One command or click, with everything that its handler needs."""

from collections.abc import Awaitable, Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass, field
from typing import Any, TypeVar

import discord

from bot.config import Settings
from bot.errors import Busy, Refusal, Unavailable
from bot.language import tr
from bot.services import posts
from bot.services.core.context import Caller, Person, may_organise
from bot.services.core.dispatch import BotRunner, Dispatcher
from bot.services.lichess.client import Lichess
from bot.storage import servers
from bot.storage.messages import Problem
from bot.ui.actions import Action
from bot.ui.cards import Reply
from bot.ui.forms import Answers
from bot.ui.help import invitation
from bot.ui.notices import channel_question, refused_post
from bot.ui.responding import Responder
from bot.upkeep import clock, messages
from bot.upkeep.failures import logged
from bot.upkeep.messages import Followed, Shown
from bot.upkeep.scheduler import Upkeep

MOST_QUESTIONS = 3
T = TypeVar("T")
A = TypeVar("A", bound=Action)
Handler = Callable[[Any, "Call", A], Awaitable[None]]


@dataclass
class Shared:
    """What all calls share. The client carries it as `shared`."""

    dispatcher: Dispatcher
    upkeep: Upkeep
    settings: Settings
    lichess: Lichess | None  # None if the host has turned it off.
    invite_url: str = ""
    invited: set[tuple[int, bool]] = field(default_factory=set)  # Servers, and whether a manager was told.
    channels_reported: set[int] = field(default_factory=set)  # Those that organisers have been told are out of reach.
    busy_members: set[int] = field(default_factory=set)


def shared_of(interaction: discord.Interaction[Any]) -> Shared:
    shared: Shared = interaction.client.shared
    return shared


def person_of(user: discord.User | discord.Member) -> Person:
    if user.bot:
        raise Refusal(tr("{name} is a bot, and bots have no rating. Choose a person.", name=user.display_name))
    return Person(user.id, user.display_name)


def member_of(interaction: discord.Interaction) -> discord.Member:
    if not isinstance(interaction.user, discord.Member):
        raise Refusal(tr("Ladders belong to a server, so use this command there. /elo and /calc work anywhere."))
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


class Call(BotRunner):
    def __init__(self, interaction: discord.Interaction) -> None:
        self.interaction, self.shared = interaction, shared_of(interaction)
        self.responder = responder = Responder.of(interaction)
        self.update = responder.update
        self.member, self.person = member_of(interaction), person_of(interaction.user)
        caller = caller_of(interaction)._replace(progress=responder.progress)
        super().__init__(self.shared.dispatcher, caller, responder.answer_by)
        self.upkeep = self.shared.upkeep.of(caller.server_id)
        interaction.extras["call"] = self

    async def send(self, reply: Reply) -> int | None:
        if reply.picture:
            async with self.turn_to_draw():
                reply = await reply.drawn()
        return await self.responder.send(reply)

    async def finish(self) -> None:
        """After the reply, whether or not that was a refusal."""
        upkeep, touched = self.upkeep, self.activity.touched
        self.shared.upkeep.poster.note_interaction(self.interaction)
        if self.activity.has_written:
            upkeep.soon()
        if touched:
            upkeep.edit_soon()
        await upkeep.post_after_use(self.caller.channel_id or 0, has_touched=bool(touched))
        with suppress(Unavailable, Busy):  # The next use notes its presence, and /pending lists refused posts.
            await self._note_presence()
            server = self.activity.server
            if touched and server and may_organise(server, self.caller.manages_server, self.caller.role_ids):
                await self._explain_refused_posts()

    async def _explain_refused_posts(self) -> None:
        """An organiser must not read "Done" and believe that the players have been told."""
        refused = await self.read(posts.refused, set(self.activity.touched))
        for channel_id, problem in refused.items():
            if problem != "channel deleted":
                await self.send(refused_post(channel_id, self.obstacle(channel_id, problem)))
        if "channel deleted" in refused.values():
            await self.ask_for_channels()

    async def ask_for_channels(self) -> None:
        """Of an organiser, for the events that have lost theirs."""
        for event in (await self.read(posts.stranded_events))[:MOST_QUESTIONS]:
            await self.send(channel_question(event))

    def obstacle(self, channel_id: int, problem: Problem) -> posts.Obstacle:
        return self.shared.upkeep.poster.obstacle(self.caller.server_id, channel_id, problem)

    async def _note_presence(self) -> None:
        """Any use shows that a server is alive, even one that Discord does not list."""
        server = self.activity.server
        if server is None:
            return
        lacks_bot = self.interaction.client.get_guild(server.id) is None
        if server.left_at is not None or server.lacks_bot != lacks_bot:
            await self.file.write(lambda db: servers.set_present(db, server.id, lacks_bot=lacks_bot))
            self.upkeep.soon()
        told = server.id, self.caller.manages_server
        if lacks_bot and told not in self.shared.invited:
            self.shared.invited.add(told)
            await self.send(invitation(self.shared.invite_url))

    @property
    def answers(self) -> Answers:
        return Answers(self.interaction)

    @property
    def chosen(self) -> list[int]:
        """The numbers in the values of the menu that was used."""
        data: Any = self.interaction.data
        return [int(number) for value in data.get("values", ()) for number in value.split(":")]

    @property
    def chosen_before(self) -> list[int]:
        """The values that were ticked in the menu that was used, as its message showed it."""
        data: Any = self.interaction.data
        rows: Any = self.interaction.message.components if self.interaction.message else ()
        menus = (control for row in rows for control in row.children if isinstance(control, discord.SelectMenu))
        used = (menu for menu in menus if menu.custom_id == data["custom_id"])
        return [int(option.value) for menu in used for option in menu.options if option.default]

    async def post(self, followed: Followed[T], subject_id: int, view: T) -> None:
        """Replies with a public message that follows its subject from then on."""
        reply = followed.draw(view)
        await self.keep_up(followed, subject_id, reply, await self.send(reply))

    async def keep_up(self, followed: Followed[T], subject_id: int, reply: Reply, message_id: int | None) -> None:
        """Has a reply that was sent follow its subject. `message_id` is None if Discord did not take it."""
        self.activity.touched.discard((followed.kind, subject_id))
        if message_id:
            # The member must not be told that nothing was saved, when only this note failed.
            with logged("A reply went out, but will not be kept up to date"):
                await self.write(messages.note_posted, Shown(followed.kind, subject_id, reply.digest), message_id)

    async def show(self, followed: Followed[T], subject_id: int, view: T) -> None:
        """Redraws the message whose button was pressed, sooner than upkeep would."""
        reply, pressed = followed.draw(view), self.interaction.message
        if await self.update(reply) and pressed and not reply.is_spent:
            self.activity.touched.discard((followed.kind, subject_id))
            shown = Shown(followed.kind, subject_id, reply.digest)
            self.upkeep.note_shown(pressed.id, shown)

    def heavy(self) -> AbstractContextManager[None]:
        """For a job that is sure to be slow."""
        self.require_quota()
        return self.one_at_a_time()

    @contextmanager
    def one_at_a_time(self) -> Iterator[None]:
        """For each member, so that nobody's burst can fill the queues."""
        busy, member = self.shared.busy_members, self.interaction.user.id
        if member in busy:
            raise Refusal(tr("I am still working on your last request. Try this again when it has finished."))
        busy.add(member)
        try:
            yield
        finally:
            busy.remove(member)


def on_click(action: type[A]) -> Callable[[Handler[A]], Handler[A]]:
    """Marks a cog's method as the handler of a button, menu or form."""

    def mark(handler: Handler[A]) -> Handler[A]:
        handler.__dict__["action"] = action
        return handler

    return mark
