"""What happens when a deadline comes."""

from collections.abc import Callable

from bot.ratings.system import MINUTE
from bot.services import challenges, notices
from bot.services.context import Context
from bot.services.matches import confirming
from bot.services.notices import Notice
from bot.services.organising import fair_play
from bot.services.running import Runner
from bot.storage import deadlines
from bot.storage.deadlines import Deadline

RETRY = 5 * MINUTE
_WHEN_DUE: dict[deadlines.Kind, Callable[[Context, int], None]] = {
    "count": confirming.count_unanswered,
    "challenge": challenges.expire,
    "suspension": fair_play.end_suspension,
}


def _act_on_the_oldest(ctx: Context) -> bool:
    due = deadlines.take_due(ctx.db, ctx.server.id, ctx.now, _WHEN_DUE, most=1)
    for kind, subject_id in due:
        _WHEN_DUE[kind](ctx, subject_id)
    return bool(due)


def _take_notices(ctx: Context) -> list[tuple[Deadline, Notice]]:
    due = deadlines.take_due(ctx.db, ctx.server.id, ctx.now, notices.WHEN_DUE)
    told = [(deadline, notices.WHEN_DUE[deadline.kind](ctx, deadline.subject_id)) for deadline in due]
    return [(deadline, notice) for deadline, notice in told if notice]


async def meet_deadlines(runner: Runner) -> list[tuple[Deadline, Notice]]:
    """Returns who is to be told what. That is decided last, so nobody hears of what has just settled itself."""
    while await runner.write(_act_on_the_oldest):  # A transaction each, since each may be a long replay.
        pass
    return await runner.write(_take_notices)


def try_again(ctx: Context, undelivered: list[Deadline]) -> None:
    for kind, subject_id in undelivered:
        deadlines.put(ctx.db, ctx.server.id, kind, subject_id, ctx.now + RETRY)
