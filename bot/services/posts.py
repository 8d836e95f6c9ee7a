"""Messages that wait to be posted: whether they are still news, and what stands in their way."""

from collections.abc import Collection
from functools import cache, partial
from typing import NamedTuple

from bot.ratings.system import MINUTE
from bot.services.context import Context
from bot.services.events import following
from bot.services.events.state import State, load
from bot.storage import messages, pairings
from bot.storage.messages import Message, Problem

PODIUM_IS_NEWS_FOR = 7 * 24 * 60 * MINUTE


class Obstacle(NamedTuple):
    """Why the bot's messages do not reach a channel. Only `problem` is stored."""

    problem: Problem
    permission: str | None = None  # One that the bot lacks there, under Discord's name for it.
    code: int | None = None  # Discord's code for its latest refusal there.


def _pages_in_play(state: State) -> set[tuple[int, int]]:
    boxes = len(state.boxes())
    return {following.page_of(state, game, boxes) for game in state.unplayed if state.event.status == "running"}


def old_news(ctx: Context, waiting: Collection[Message]) -> list[Message]:
    """Those with nothing left to announce. A round needs a game still to play, and a podium a recent end."""
    state_of = cache(partial(load, ctx))

    def is_news(message: Message) -> bool:
        if message.kind == "round":
            page = pairings.page(ctx.db, message.subject_id)
            return not page.is_taken_back and (page.round, page.part) in _pages_in_play(state_of(page.event_id))
        if message.kind == "podium":
            recent = messages.podiums_since(ctx.db, ctx.server.id, ctx.now - PODIUM_IS_NEWS_FOR)
            return message.id in recent and state_of(message.subject_id).event.status == "ended"
        return True

    return [message for message in waiting if not is_news(message)]


def give_up(ctx: Context, old: Collection[Message]) -> None:
    for message in old:
        messages.give_up(ctx.db, message)


def refused(ctx: Context, subjects: Collection[tuple[str, int]]) -> dict[int, Problem]:
    """The channels in which a message about one of these subjects could not be posted."""
    unposted = messages.unposted(ctx.db, ctx.server.id)
    return {m.channel_id: m.problem for m in unposted if m.problem and (m.kind, m.subject_id) in subjects}
