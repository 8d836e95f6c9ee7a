"""Brings the ratings into line with the facts. Every write that changes a fact ends by calling `rerate`."""

from bot.services.core import costs
from bot.services.core.context import Context
from bot.storage import cache, history, messages, servers
from bot.storage.ladders import Ladder

# This many of the newest match messages are redrawn after a replay. An older message says where today's figures are.
RECENT_MESSAGES = 15


def foresee_replay(ctx: Context, seats: int) -> None:
    """Raises TooSlow now if replaying matches with so many `seats_taken` would, which spares storing them in vain."""
    seconds = seats / 2 * costs.REPLAYED_MATCH
    ctx.expect(seconds)
    ctx.expect(-seconds)  # `rerate` will count them.


def rerate(ctx: Context, ladder: Ladder, since: int) -> None:
    """Replays `ladder` from `since`, the earliest time at which a fact changed, and adds to `ctx.effects`."""
    ctx.expect(history.replay_length(ctx.db, ladder.id, since) * costs.REPLAYED_MATCH)
    ctx.effects.append(cache.refresh(ctx.db, ladder, since, ctx.caller.progress))
    messages.touch_results(ctx.db, ctx.server.id, ladder.id, since, RECENT_MESSAGES)
    servers.touch(ctx.db, ctx.server.id, ctx.now)
