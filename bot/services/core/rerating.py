"""Brings the ratings into line with the facts. Every write that changes a fact ends by calling `rerate`."""

from collections.abc import Collection

from bot.ladder.facts import END
from bot.services.core import costs, podiums
from bot.services.core.context import Context
from bot.storage import cache, history, messages, players, servers, trails
from bot.storage.ladders import Ladder

# This many of the newest match messages are redrawn after a replay. An older message says where today's figures are.
RECENT_MESSAGES = 15


def foresee_replay(ctx: Context, seats: int) -> None:
    """Raises TooSlow now if replaying matches with so many `seats_taken` would, which spares storing them in vain."""
    ctx.check_has_time(seats / 2 * costs.REPLAYED_MATCH)


def _expect_replay(ctx: Context, ladder: Ladder, since: int) -> None:
    """Tells `ctx.expect` how long a replay from `since` will take.

    Its matches are counted only until they are too many to replay here. Otherwise a server with no share left could
    have its whole history read again for every command that is refused.
    """
    enough = ctx.seconds_left / costs.REPLAYED_MATCH
    rating = history.replay_length(ctx.db, ladder.id, since, enough) * costs.REPLAYED_MATCH
    ctx.check_has_time(rating)
    # Taking facts away, as reopening a season does, may leave nothing to rate and every player's trail to rewrite.
    ctx.expect(max(rating, costs.if_slow(trails.pages_since(ctx.db, ladder.id, since) * costs.REWRITTEN_PAGE)))


def rerate(ctx: Context, ladder: Ladder, since: int = END, new_starts: Collection[int] = ()) -> None:
    """Replays `ladder` from `since`, the earliest time at which a fact changed, and adds to `ctx.effects`.

    Name the players whose starting rating has changed as `new_starts`, and leave those ratings out of `since`. They
    stand before all history, but move nobody else until the player's first match.
    """
    alias = players.aliases(ctx.db, ctx.server.id) if new_starts else {}
    restarted = {*new_starts, *(alias[player] for player in new_starts if player in alias)}
    since = min(since, cache.first_played(ctx.db, ladder.id, restarted))
    _expect_replay(ctx, ladder, since)
    podiums_before = podiums.since(ctx, ladder, since)
    ctx.effects.append(cache.refresh(ctx.db, ladder, since, ctx.caller.progress, restarted))
    podiums.note_changes(ctx, ctx.effects[-1], podiums_before)
    messages.touch_results(ctx.db, ctx.server.id, ladder.id, since, RECENT_MESSAGES)
    servers.touch(ctx.db, ctx.server.id, ctx.now)
