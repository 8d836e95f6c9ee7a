"""The deadlines of an open report. It is always somebody's turn, and if they do not act, the organisers are told."""

from bot.durations import DAY, MINUTE
from bot.services.core import people
from bot.services.core.context import Context
from bot.services.events import holdups
from bot.services.matches import turns
from bot.storage import deadlines, matches
from bot.storage.ladders import Ladder
from bot.storage.matches import Match

REMINDER = 2 * DAY
TIME_TO_CORRECT = 10 * MINUTE  # How long a disputer has to give a result before the organisers are told.
OVERDUE = "overdue"  # Stored among a match's `turns.calls` once the organisers have been told that it is overdue.


def keep_deadlines(ctx: Context, ladder: Ladder, old: Match | None, new: Match) -> None:
    """Sets or clears the deadlines for a match's notices and reminders. `old` is None for a new report."""
    db, server_id = ctx.db, ctx.server.id
    if not new.is_open:
        deadlines.clear(db, new.id, "count", "tell match", "remind match", "tell holdup")
        return
    if new.status == "disputed":
        deadlines.clear(db, new.id, "count")
    turn = turns.turn_of(new, ladder, people.by_ids(ctx, new.lineup.players))
    calls = turns.calls(new, turn)
    if old is None and turn and turn.move == "confirm":  # The report's own message mentions those who must confirm.
        matches.set_told(db, new.id, calls)
        deadlines.put(db, server_id, "remind match", new.id, ctx.now + REMINDER)
    elif calls <= (told := matches.told(db, new.id)):
        deadlines.clear(db, new.id, "tell match")
        if OVERDUE not in told:
            deadlines.put_unless_set(db, server_id, "remind match", new.id, ctx.now + REMINDER)
    else:
        deadlines.clear(db, new.id, "remind match")  # The notice of the new turn sets the reminder again.
        is_unexplained = new.status == "disputed" and new.correction is None
        at = ctx.now + TIME_TO_CORRECT if is_unexplained else ctx.now
        deadlines.put_unless_sooner(db, server_id, "tell match", new.id, at)


def put_off_notice(ctx: Context, ladder: Ladder, match: Match) -> None:
    """Gives an organiser at an event time to confirm a guest's game, before a notice is posted about it."""
    turn = turns.turn_of(match, ladder, people.by_ids(ctx, match.lineup.players))
    if turn and turn.move == "settle":
        deadlines.put(ctx.db, ctx.server.id, "tell match", match.id, ctx.now + holdups.TIME_TO_CONFIRM)


def note_answer(ctx: Context, before: Match) -> None:
    """Forgets that the caller was told of a report that they have answered, so that their next turn mentions them.

    If it was the caller's turn, the same goes for the organisers. So a player who keeps changing their answer out of
    turn cannot have anyone else mentioned again.
    """
    me, told = people.me(ctx), matches.told(ctx.db, before.id)
    turn = turns.turn_of(before, ctx.ladder(before.ladder_id), people.by_ids(ctx, before.lineup.players))
    answered = {str(me), "settle", OVERDUE} if turn and me in turn.players else {str(me)}
    matches.set_told(ctx.db, before.id, {call for call in told if call.split()[0] not in answered})
