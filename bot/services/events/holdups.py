"""Reports that keep an event waiting. The organisers hear of these in minutes, and of other reports in days."""

from bot.durations import MINUTE
from bot.services.core.context import Context
from bot.services.events.state import State
from bot.storage import deadlines, matches

TIME_TO_CONFIRM = 10 * MINUTE
TOLD = "holdup"  # Stored with a match once the organisers have been told, so that they are told only once.


def holding_up(state: State) -> list[int]:
    """Returns the ids of the matches that an event waits for: the disputed, and the unconfirmed if all is played."""
    reported = [(p.match_id, p.game.status) for p in state.posted if p.match_id and p.game and not p.ending]
    if not reported or state.event.status != "running":
        return []
    is_played_out = not state.unplayed
    return [match_id for match_id, status in reported if is_played_out or status == "disputed"]


def set_deadlines(ctx: Context, state: State) -> None:
    for match_id in holding_up(state):
        if TOLD not in matches.told(ctx.db, match_id):
            deadlines.put_unless_set(ctx.db, ctx.server.id, "tell holdup", match_id, ctx.now + TIME_TO_CONFIRM)
