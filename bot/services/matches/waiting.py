"""The deadlines of an open report. It is always somebody's turn, and if they do not act, the organisers are told."""

from bot.durations import DAY, MINUTE
from bot.services.core import people
from bot.services.core.context import Context
from bot.services.matches import turns
from bot.storage import deadlines, matches
from bot.storage.ladders import Ladder
from bot.storage.matches import Match

REMINDER = 2 * DAY
TIME_TO_CORRECT = 10 * MINUTE  # Before organisers are told of a dispute that gives no other result.
OVERDUE = "overdue"  # Stored among a match's calls, once the organisers have been told for that reason.


def keep_deadlines(ctx: Context, ladder: Ladder, old: Match | None, new: Match) -> None:
    db, server_id = ctx.db, ctx.server.id
    if not new.is_open:
        deadlines.clear(db, new.id, "count", "tell match", "remind match", "tell holdup")
        return
    if new.status == "disputed":
        deadlines.clear(db, new.id, "count")
    turn = turns.turn_of(new, ladder, people.by_ids(ctx, new.lineup.players))
    calls = turns.calls(new, turn)
    if old is None and turn and turn.move == "confirm":  # The report itself mentions them.
        matches.set_told(db, new.id, calls)
        deadlines.put(db, server_id, "remind match", new.id, ctx.now + REMINDER)
    elif calls <= (told := matches.told(db, new.id)):
        deadlines.clear(db, new.id, "tell match")
        if OVERDUE not in told:
            deadlines.put_unless_set(db, server_id, "remind match", new.id, ctx.now + REMINDER)
    else:
        deadlines.clear(db, new.id, "remind match")  # Telling them sets it again.
        is_unexplained = new.status == "disputed" and new.correction is None
        at = ctx.now + TIME_TO_CORRECT if is_unexplained else ctx.now
        deadlines.put_unless_sooner(db, server_id, "tell match", new.id, at)


def note_move(ctx: Context, before: Match) -> None:
    """The caller has answered a report, so they are mentioned afresh when it is their turn again.

    So are the organisers, if it was the caller's turn. One player who keeps changing their story mentions nobody again.
    """
    me, told = people.me(ctx), matches.told(ctx.db, before.id)
    turn = turns.turn_of(before, ctx.ladder(before.ladder_id), people.by_ids(ctx, before.lineup.players))
    answered = {str(me), "settle", OVERDUE} if turn and me in turn.players else {str(me)}
    matches.set_told(ctx.db, before.id, {call for call in told if call.split()[0] not in answered})
