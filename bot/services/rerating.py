"""Bringing the ratings into line with the facts. Every write that touches a fact ends here."""

from bot.services.context import Context
from bot.storage import cache, servers, trails
from bot.storage.ladders import Ladder


def rerate(ctx: Context, ladder: Ladder, since: int) -> None:
    """Replays `ladder` from the earliest time at which a fact has changed, and notes the effect."""
    ctx.effects.append(cache.refresh(ctx.db, ladder, since, ctx.caller.progress))
    servers.touch(ctx.db, ctx.server.id, ctx.now)


def rerate_player(ctx: Context, player: int) -> None:
    """Replays each ladder from the first fact that it holds about the player."""
    for ladder in ctx.ladders:
        if first := next(trails.of_player(ctx.db, ladder.id, player), None):
            rerate(ctx, ladder, first.at)
