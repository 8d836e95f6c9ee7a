"""Setting a challenge's status, with the deadlines that go with it."""

from bot.durations import DAY
from bot.services.core.context import Context
from bot.storage import challenges, deadlines
from bot.storage.challenges import Challenge, Status

DAYS_FOR_A_PLACE = 14  # To play a challenge ladder's challenge, from when it is made.
_DAYS_FROM_A_QUEUE = 1  # Its players wanted a game there and then.
_DAYS_ALLOWED = {"open": 2, "accepted": 7}  # For any other.


def last_day(challenge: Challenge) -> int:
    """Returns when the time to play a challenge ladder's challenge runs out."""
    return challenge.issued_at + DAYS_FOR_A_PLACE * DAY


def may_be_revived(ctx: Context, challenge: Challenge) -> bool:
    """Whether a played challenge is live again when its match is taken back. A queue's is not, after its day."""
    return not challenge.is_from_queue or ctx.now < challenge.issued_at + _DAYS_FROM_A_QUEUE * DAY


def set_status(ctx: Context, challenge: Challenge, status: Status, match_id: int | None = None) -> None:
    db, server_id, new = ctx.db, ctx.server.id, challenge._replace(status=status)
    challenges.set_status(db, new.id, status, match_id)
    deadlines.clear(db, new.id, "challenge", "tell challenge", "remind challenge", "tell forfeit", "remind forfeit")
    if new.is_live:
        days = _DAYS_FROM_A_QUEUE if new.is_from_queue else _DAYS_ALLOWED[status]
        until = last_day(new) if new.event_id else ctx.now + days * DAY
        deadlines.put(db, server_id, "challenge", new.id, until)
        if new.event_id and status == "open":  # Silence costs a place, so it gets a reminder half way.
            deadlines.put(db, server_id, "remind challenge", new.id, (ctx.now + until) // 2)
    elif new.awaits_organiser:
        deadlines.put(db, server_id, "tell forfeit", new.id, ctx.now)
    ctx.touch("challenge", new.id)
