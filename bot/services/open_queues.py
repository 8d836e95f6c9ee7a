"""The queues that a member who looks for a game is pointed to, since their cards scroll away."""

from typing import NamedTuple

from bot.services.core.context import Context
from bot.services.queues.line import pause_of
from bot.storage import messages, queues
from bot.storage.queues import Queue


class QueueCard(NamedTuple):
    queue: Queue
    server_id: int
    message_id: int | None  # None if the card is not in its channel.
    is_here: bool  # The queue is that of the caller's channel.


def of_ladder(ctx: Context, ladder_id: int) -> list[QueueCard]:
    """Returns the ladder's queues that can be joined: the channel's own first, and then those joined last."""
    found = []
    for queue in reversed(queues.of_server(ctx.db, ctx.server.id)):
        if queue.ladder_id == ladder_id and not pause_of(ctx, queue):
            cards = messages.of_subject(ctx.db, ctx.server.id, "queue", queue.id)
            standing = (card for card in cards if card.problem is None or card.is_blocked)
            message_id = next((card.message_id for card in standing), None)
            is_here = queue.channel_id == ctx.caller.channel_id
            if message_id or is_here:
                found.append(QueueCard(queue, ctx.server.id, message_id, is_here))
    return sorted(found, key=lambda card: not card.is_here)
