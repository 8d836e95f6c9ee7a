"""Keeping public messages equal to what is stored. A use case only marks a subject as changed."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import discord

from bot.services import challenges
from bot.services.context import Context, Runner
from bot.services.matches import views
from bot.services.viewing import leaderboards
from bot.storage import messages
from bot.storage.messages import Kind, Message, Problem
from bot.ui.cards import Reply
from bot.ui.challenges import challenge_message
from bot.ui.matches import match_message
from bot.ui.responding import BAD_BODY_CODES
from bot.ui.tables import live_board

V = TypeVar("V")


@dataclass(frozen=True)
class Followed(Generic[V]):
    kind: Kind
    load: Callable[[Context, int], V]
    draw: Callable[[V], Reply]


MATCH = Followed("match", views.for_its_message, match_message)
CHALLENGE = Followed("challenge", challenges.view, challenge_message)
BOARD = Followed("board", leaderboards.leaderboard, live_board)
_EVERY: tuple[Followed[Any], ...] = (MATCH, CHALLENGE, BOARD)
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


def note_shown(ctx: Context, kind: Kind, subject_id: int, message_id: int, shown: Reply) -> None:
    """An interaction has drawn the message, from a state that may have changed again since."""
    for message in messages.of_subject(ctx.db, ctx.server.id, kind, subject_id):
        if message.message_id == message_id:
            is_outdated = _as_it_should_be(ctx, message).digest != shown.digest
            new = message._replace(shown=shown.digest, stale=is_outdated, live=shown.is_live, problem=None)
            messages.save(ctx.db, message, new)


def note_posted(ctx: Context, kind: Kind, subject_id: int, message_id: int, shown: Reply) -> None:
    messages.add(ctx.db, ctx.server.id, kind, subject_id, ctx.caller.channel_id or 0, message_id)
    note_shown(ctx, kind, subject_id, message_id, shown)


def _behind(ctx: Context, live_too: bool) -> list[tuple[Message, Reply]]:
    found = {*messages.stale(ctx.db, ctx.server.id), *(messages.live(ctx.db, ctx.server.id) if live_too else ())}
    drawn = [(message, _as_it_should_be(ctx, message)) for message in sorted(found)]
    return [(message, reply) for message, reply in drawn if message.stale or message.shown != reply.digest]


async def _deliver(client: discord.Client, message: Message, reply: Reply) -> Message:
    done = message._replace(shown=reply.digest, stale=0, live=reply.is_live)
    channel = client.get_partial_messageable(message.channel_id)
    try:
        if message.message_id is None:
            return done._replace(message_id=(await channel.send(**reply.for_sending())).id)
        if message.shown != reply.digest:
            await channel.get_partial_message(message.message_id).edit(**reply.for_editing())
    except discord.HTTPException as error:
        if error.status >= 429 or error.code in BAD_BODY_CODES:
            raise  # It may pass, or is our own fault, so the next round tries again.
        return message._replace(problem=_PROBLEMS.get(error.code, "forbidden"))
    return done


def _save(ctx: Context, old: Message, new: Message) -> None:
    messages.save(ctx.db, old, new)


async def redraw(client: discord.Client, runner: Runner, *, live_too: bool) -> None:
    for message, reply in await runner.read(_behind, live_too):
        await runner.write(_save, message, await _deliver(client, message, reply))
