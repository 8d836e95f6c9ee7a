"""Reports that keep an event waiting. The organisers hear of these in minutes, and of other reports in days."""

from bot.durations import MINUTE
from bot.services.core.context import Context
from bot.storage import deadlines, matches, pairings
from bot.storage.events import Event

TIME_TO_CONFIRM = 10 * MINUTE
TOLD = "holdup"  # Stored with a match once the organisers have been told, so that they are told only once.


def holding_up(ctx: Context, event: Event) -> list[int]:
    """Returns the ids of the matches that an event waits for: the disputed, and the unconfirmed if all is played."""
    may_wait = event.status == "running" and not event.rules.has_challenges
    reported = pairings.unconfirmed(ctx.db, event) if may_wait else {}
    is_played_out = reported and not pairings.has_unplayed(ctx.db, event)
    return [match_id for match_id, status in reported.items() if is_played_out or status == "disputed"]


def set_deadlines(ctx: Context, event: Event) -> None:
    for match_id in holding_up(ctx, event):
        if TOLD not in matches.told(ctx.db, match_id):
            deadlines.put_unless_set(ctx.db, ctx.server.id, "tell holdup", match_id, ctx.now + TIME_TO_CONFIRM)
