"""Posting in a channel: as the bot, or else as a follow-up to a recent interaction there, which needs no permission."""

import hashlib
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

import discord

from bot.durations import MINUTE
from bot.formats.times import milliseconds
from bot.language import Phrase
from bot.services.posts import Obstacle
from bot.storage.messages import Problem
from bot.ui.cards import Reply
from bot.ui.notices import VIEW_CHANNEL, with_missing_permission
from bot.ui.responding import BAD_BODY_CODES, UPLOAD_REFUSED_CODES, is_passing
from bot.upkeep import clock

FOLLOW_UP_WITHIN = 14 * MINUTE  # Discord allows fifteen.
_PROBLEMS: dict[int, Problem] = {
    10003: "channel deleted",
    10008: "message deleted",
    50083: "archived",
    160005: "archived",
}
_SEND_MESSAGES = Phrase("Send Messages", context="Discord permission")
_SEND_IN_THREADS = Phrase("Send Messages in Threads", context="Discord permission")
_EMBED_LINKS = Phrase("Embed Links", context="Discord permission")


class OutOfReach(Exception):
    """Discord has refused, and will do so again until something changes on the server."""

    def __init__(self, problem: Problem, code: int | None = None) -> None:
        self.problem, self.code = problem, code


@contextmanager
def _refusals() -> Iterator[None]:
    """Raises OutOfReach for what Discord will refuse again. Any other error is worth another try."""
    try:
        yield
    except discord.HTTPException as error:
        if is_passing(error) or error.code in BAD_BODY_CODES:
            raise
        raise OutOfReach(_PROBLEMS.get(error.code, "forbidden"), error.code) from error


async def request(reply: Reply, send: Callable[[Reply], Awaitable[discord.Message]]) -> discord.Message:
    """Sends or edits, without the picture if only that is refused."""
    with _refusals():
        try:
            return await send(await reply.drawn())
        except discord.HTTPException as error:
            if not (reply.picture and error.code in UPLOAD_REFUSED_CODES):
                raise
            return await send(reply)


def _lacking(permissions: discord.Permissions, *, in_thread: bool) -> Phrase | None:
    """The first that posting needs. Discord withholds the later ones along with it, whether or not they are given."""
    needed = (
        (VIEW_CHANNEL, permissions.view_channel),
        (_SEND_MESSAGES, in_thread or permissions.send_messages),
        (_SEND_IN_THREADS, not in_thread or permissions.send_messages_in_threads),
        (_EMBED_LINKS, permissions.embed_links),
    )
    return next((name for name, is_held in needed if not is_held), None)


def writable_channels(guild: discord.Guild) -> Iterator[discord.TextChannel]:
    """The channels where the bot may post, the system channel first."""
    for channel in sorted(guild.text_channels, key=lambda channel: channel != guild.system_channel):
        if not _lacking(channel.permissions_for(guild.me), in_thread=False):
            yield channel


def open_channel(guild: discord.Guild) -> int | None:
    """The first channel where both the bot and every member may post."""
    return next((c.id for c in writable_channels(guild) if c.permissions_for(guild.default_role).send_messages), None)


class Posted(NamedTuple):
    message: discord.Message
    problem: Problem | None = None  # Why it went as a follow-up, which the bot cannot edit either.


class _Interaction(NamedTuple):
    followup: discord.Webhook
    expires_at: int
    lacking: Phrase | None


class Poster:
    def __init__(self, client: discord.Client) -> None:
        self.client = client
        self._codes: dict[int, int | None] = {}  # By channel that has refused: Discord's latest code, if known.
        self._newest: dict[int, _Interaction] = {}  # By channel.

    def note_interaction(self, interaction: discord.Interaction) -> None:
        """Call it after the reply, since the first follow-up to a deferral takes the reply's place."""
        if interaction.channel_id and interaction.response.type not in (None, discord.InteractionResponseType.modal):
            self._newest[interaction.channel_id] = _Interaction(
                interaction.followup,
                milliseconds(interaction.created_at) + FOLLOW_UP_WITHIN,
                _lacking(interaction.app_permissions, in_thread=isinstance(interaction.channel, discord.Thread)),
            )

    def forget_expired(self) -> None:
        now = clock.now()
        self._newest = {channel: newest for channel, newest in self._newest.items() if newest.expires_at > now}

    def forget_channel(self, channel_id: int) -> None:
        self._newest.pop(channel_id, None)

    def lacking_in(self, server_id: int, channel_id: int) -> Phrase | None:
        guild = self.client.get_guild(server_id)
        channel = guild.get_channel_or_thread(channel_id) if guild and guild.me else None
        if guild and channel:
            return _lacking(channel.permissions_for(guild.me), in_thread=isinstance(channel, discord.Thread))
        newest = self._newest.get(channel_id)  # Discord does not list a thread that the bot cannot see.
        return newest.lacking if newest else None

    def may_have_refused(self, server_id: int, channel_id: int) -> bool:
        """Whether a post may be blocked in the channel. It spares most commands a look in the database.

        Refusals from before a restart are noted when Discord lists the server, so an unlisted one may have any.
        """
        return channel_id in self._codes or self.client.get_guild(server_id) is None

    def note_refused(self, channel_id: int) -> None:
        """Marks a channel where the database holds a blocked message, since a restart forgets Discord's refusal."""
        self._codes.setdefault(channel_id, None)

    def obstacle(self, server_id: int, channel_id: int, problem: Problem) -> Obstacle:
        return Obstacle(problem, self.lacking_in(server_id, channel_id), self._codes.get(channel_id))

    async def post(self, server_id: int, channel_id: int, reply: Reply, key: object) -> Posted:
        """`key` names this post. Discord answers a repeat within a few minutes with the first message, and no other."""
        nonce = hashlib.sha256(repr((channel_id, key)).encode()).hexdigest()[:25]
        channel, lacking = self.client.get_partial_messageable(channel_id), self.lacking_in(server_id, channel_id)
        is_member = not self.client.is_ready() or self.client.get_guild(server_id) is not None
        try:
            if lacking or not is_member:
                raise OutOfReach("forbidden")
            return Posted(await request(reply, lambda ready: channel.send(nonce=nonce, **ready.for_sending())))
        except OutOfReach as refusal:
            self._codes[channel_id] = refusal.code
            if message := await self._follow_up(channel_id, with_missing_permission(reply, lacking)):
                return Posted(message, refusal.problem)
            raise

    async def edit(self, channel_id: int, message_id: int, reply: Reply) -> None:
        with self._earlier(channel_id, message_id) as earlier:
            await request(reply, lambda ready: earlier.edit(**ready.for_editing()))

    async def delete(self, channel_id: int, message_id: int) -> None:
        with self._earlier(channel_id, message_id) as earlier, _refusals():
            await earlier.delete()

    @contextmanager
    def _earlier(self, channel_id: int, message_id: int) -> Iterator[discord.PartialMessage]:
        """Gives one of the bot's messages to work on, and notes Discord's code if that is forbidden."""
        try:
            yield self.client.get_partial_messageable(channel_id).get_partial_message(message_id)
        except OutOfReach as refusal:
            if refusal.problem == "forbidden":
                self._codes[channel_id] = refusal.code
            raise

    async def _follow_up(self, channel_id: int, reply: Reply) -> discord.Message | None:
        newest = self._newest.get(channel_id)
        if newest is None or newest.expires_at <= clock.now():
            return None
        try:
            return await request(reply, lambda ready: newest.followup.send(wait=True, **ready.for_sending()))
        except OutOfReach:
            self.forget_channel(channel_id)  # Discord punishes repeated calls to a webhook that is gone.
            return None
