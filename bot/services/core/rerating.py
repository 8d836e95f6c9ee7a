"""Bringing the ratings into line with the facts. Every write that touches a fact ends here."""

from bot.services.core import costs
from bot.services.core.context import Context
from bot.storage import cache, history, messages, servers
from bot.storage.ladders import Ladder

RECENT_MESSAGES = 15  # Redrawn when history changes under them. An older one says where today's figures are.


def rerate(ctx: Context, ladder: Ladder, since: int) -> None:
    """Replays `ladder` from the earliest time at which a fact has changed, and notes the effect."""
    ctx.expect(history.replay_length(ctx.db, ladder.id, since) * costs.REPLAYED_MATCH)
    ctx.effects.append(cache.refresh(ctx.db, ladder, since, ctx.caller.progress))
    messages.touch_results(ctx.db, ctx.server.id, ladder.id, since, RECENT_MESSAGES)
    servers.touch(ctx.db, ctx.server.id, ctx.now)
