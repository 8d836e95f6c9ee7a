"""What happens when a deadline comes."""

from collections.abc import Callable

from bot.ratings.system import MINUTE
from bot.services import challenges, notices
from bot.services.context import Context
from bot.services.matches import confirming
from bot.services.notices import Notice
from bot.services.organising import fair_play
from bot.storage import deadlines
from bot.storage.deadlines import Deadline

RETRY = 5 * MINUTE
_WHEN_DUE: dict[deadlines.Kind, Callable[[Context, int], None]] = {
    "count": confirming.count_unanswered,
    "challenge": challenges.expire,
    "suspension": fair_play.end_suspension,
}


def meet_deadlines(ctx: Context) -> list[tuple[Deadline, Notice]]:
    """Returns who is to be told what. That is decided last, so nobody hears of what has just settled itself."""
    due = deadlines.take_due(ctx.db, ctx.server.id, ctx.now)
    for kind, subject_id in due:
        if kind in _WHEN_DUE:
            _WHEN_DUE[kind](ctx, subject_id)
    told = [(d, notices.WHEN_DUE[d.kind](ctx, d.subject_id)) for d in due if d.kind in notices.WHEN_DUE]
    return [(deadline, notice) for deadline, notice in told if notice]


def try_again(ctx: Context, undelivered: list[Deadline]) -> None:
    for kind, subject_id in undelivered:
        deadlines.put(ctx.db, ctx.server.id, kind, subject_id, ctx.now + RETRY)
