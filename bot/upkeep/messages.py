"""Keeping public messages equal to what is stored. A use case only marks a subject as changed."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypeVar

import discord

from bot.services import challenges
from bot.services.context import Context
from bot.services.events import ending
from bot.services.events import views as event_views
from bot.services.events.state import State, load
from bot.services.matches import views
from bot.services.running import Runner
from bot.services.viewing import leaderboards
from bot.storage import messages
from bot.storage.messages import Kind, Message, Problem
from bot.ui.cards import Reply
from bot.ui.challenges import challenge_message
from bot.ui.events import messages as event_messages
from bot.ui.matches.message import match_message
from bot.ui.responding import BAD_BODY_CODES, UPLOAD_REFUSED_CODES, is_passing
from bot.ui.tables import live_board, stopped_board

V = TypeVar("V")


@dataclass(frozen=True)
class Followed(Generic[V]):
    kind: Kind
    load: Callable[[Context, int], V]
    draw: Callable[[V], Reply]


MATCH = Followed("match", views.for_its_message, match_message)
CHALLENGE = Followed("challenge", challenges.view, challenge_message)
BOARD = Followed("board", leaderboards.leaderboard, live_board)
STOPPED_BOARD = Followed("stopped board", Context.ladder, stopped_board)
EVENT: Followed[State] = Followed("event", load, event_messages.event_card)
ROUND = Followed("round", event_views.round_page, event_messages.round_page)
PODIUM = Followed("podium", ending.podium, event_messages.podium)
_EVERY: tuple[Followed[Any], ...] = (MATCH, CHALLENGE, BOARD, STOPPED_BOARD, EVENT, ROUND, PODIUM)
_BY_KIND = {followed.kind: followed for followed in _EVERY}
_PROBLEMS: dict[int, Problem] = {
    10003: "channel deleted",
    10008: "message deleted",
    50083: "archived",
    160005: "archived",
}


def _as_it_should_be(ctx: Context, message: Message) -> Reply:
    followed = _BY_KIND[message.kind]
    return followed.draw(followed.load(ctx, message.subject_id))


class Shown(NamedTuple):
    """What an interaction has put in a message, from a state that may have changed again since."""

    kind: Kind
    subject_id: int
    digest: str


def note_posted(ctx: Context, shown: Shown, message_id: int) -> None:
    channel_id = ctx.caller.channel_id or 0
    messages.add(ctx.db, ctx.server.id, shown.kind, shown.subject_id, channel_id, (message_id, shown.digest))


def _behind(ctx: Context, shown: dict[int, Shown], live_too: bool) -> list[tuple[Message, Reply]]:
    found = {*messages.stale(ctx.db, ctx.server.id), *(messages.live(ctx.db, ctx.server.id) if live_too else ())}
    for kind, subject_id, _ in shown.values():
        found.update(m for m in messages.of_subject(ctx.db, ctx.server.id, kind, subject_id) if m.message_id in shown)
    behind = []
    for message in sorted(found):
        reply, by_interaction = _as_it_should_be(ctx, message), shown.get(message.message_id or 0)
        if by_interaction:
            behind.append((message._replace(shown=by_interaction.digest, problem=None), reply))
        elif message.stale or (message.shown, message.live) != (reply.digest, reply.is_live):
            behind.append((message, reply))
    return behind


async def _with_its_picture(reply: Reply, deliver: Callable[[Reply], Awaitable[discord.Message]]) -> discord.Message:
    try:
        return await deliver(await reply.drawn())
    except discord.HTTPException as error:
        if not (reply.picture and error.code in UPLOAD_REFUSED_CODES):
            raise
        return await deliver(reply)


async def _deliver(client: discord.Client, message: Message, reply: Reply) -> Message:
    done = message._replace(shown=reply.digest, stale=0, live=reply.is_live)
    channel = client.get_partial_messageable(message.channel_id)
    try:
        if message.message_id is None:
            posted = await _with_its_picture(reply, lambda ready: channel.send(**ready.for_sending()))
            return done._replace(message_id=posted.id)
        if message.shown != reply.digest:
            earlier = channel.get_partial_message(message.message_id)
            await _with_its_picture(reply, lambda ready: earlier.edit(**ready.for_editing()))
    except discord.HTTPException as error:
        if is_passing(error) or error.code in BAD_BODY_CODES:
            raise  # It may pass, or is our own fault, so the next round tries again.
        return message._replace(problem=_PROBLEMS.get(error.code, "forbidden"))
    return done


def _save(ctx: Context, delivered: list[tuple[Message, Message]]) -> None:
    for old, new in delivered:
        messages.save(ctx.db, old, new)


async def redraw(client: discord.Client, runner: Runner, shown: dict[int, Shown], *, live_too: bool) -> None:
    """`shown` is by message id."""
    delivered = []
    try:
        for message, reply in await runner.read(_behind, shown, live_too):
            delivered.append((message, await _deliver(client, message, reply)))
            if message.message_id is None:  # At once, since after a crash it would be posted again.
                await runner.write(_save, [delivered.pop()])
    finally:
        if delivered:
            await runner.write(_save, delivered)
