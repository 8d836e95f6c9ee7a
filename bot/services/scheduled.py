"""What happens when a deadline comes."""

import logging
from collections.abc import Callable, Collection
from typing import NamedTuple

from bot.durations import MINUTE
from bot.errors import Busy, Unavailable
from bot.services import challenges, notices
from bot.services.core.context import Context
from bot.services.core.runner import Runner, UseCase
from bot.services.events import checking_in, late_games
from bot.services.matches import confirming
from bot.services.notices import Notice
from bot.services.organising import fair_play
from bot.services.queues import advancing
from bot.storage import deadlines, outbox
from bot.storage.deadlines import Deadline

log = logging.getLogger(__name__)

RETRY = 60 * MINUTE  # How long a deadline is put off after it has raised an error, which will not pass soon.
_WHEN_DUE: dict[deadlines.DeadlineKind, Callable[[Context, int], None]] = {
    "count": confirming.count_unanswered,
    "challenge": challenges.expire,
    "check-in": checking_in.end_check_in,
    "latecomers": late_games.stop_waiting,
    "queue": advancing.when_due,
    "queue start": advancing.start_if_ready,
    "suspension": fair_play.end_suspension,
}


class Due(NamedTuple):
    """A notice to deliver. It stays in the outbox until `note_delivered` is given its id."""

    id: int | None  # None if it has no channel to go to.
    notice: Notice


def _due_now(ctx: Context, kinds: list[deadlines.DeadlineKind], most: int = -1) -> list[Deadline]:
    return deadlines.due(ctx.db, ctx.server.id, ctx.now, kinds, most)


def _meet(ctx: Context, deadline: Deadline) -> Due | None:
    """Carries out a deadline that is still due. If it calls for a notice, adds that to the outbox and returns it."""
    if not deadlines.take(ctx.db, deadline, ctx.now):
        return None
    if deadline.kind in _WHEN_DUE:
        _WHEN_DUE[deadline.kind](ctx, deadline.subject_id)
        return None
    notice = notices.WHEN_DUE[deadline.kind](ctx, deadline.subject_id)
    if notice is None:
        return None
    return Due(outbox.add(ctx.db, ctx.server.id, deadline, notice.channel_id) if notice.channel_id else None, notice)


def _recall(ctx: Context, deadline: Deadline, notice_id: int) -> Due | None:
    """Works an undelivered notice out again, since its subject may have changed or been settled."""
    if notice := notices.WHEN_DUE[deadline.kind](ctx, deadline.subject_id):
        return Due(notice_id, notice)
    outbox.remove(ctx.db, [notice_id])
    return None


def _postpone(ctx: Context, deadline: Deadline, *notice_ids: int) -> None:
    outbox.remove(ctx.db, notice_ids)
    deadlines.put(ctx.db, ctx.server.id, *deadline, ctx.now + RETRY)


async def _or_postpone(runner: Runner, use_case: UseCase[..., Due | None], deadline: Deadline, *ids: int) -> Due | None:
    """Runs the use case for one deadline, and postpones that deadline if it fails.

    Each deadline has its own transaction, since each may be a long replay, and one that fails must not stop the rest.
    """
    try:
        return await runner.write(use_case, deadline, *ids)
    except (Unavailable, Busy):
        raise  # The rest would fail too.
    except Exception:
        log.exception("Could not meet the deadline %s %d", *deadline)
        await runner.write(_postpone, deadline, *ids)
        return None


async def meet_deadlines(runner: Runner) -> list[Due]:
    """Carries out all the deadlines that are due, and returns the notices to deliver.

    The notices are worked out last, so that nobody hears of something that another deadline has just settled.
    """
    while oldest := await runner.read(_due_now, [*_WHEN_DUE], most=1):
        await _or_postpone(runner, _meet, oldest[0])
    met = [await _or_postpone(runner, _meet, deadline) for deadline in await runner.read(_due_now, [*notices.WHEN_DUE])]
    return [due for due in met if due]


def _waiting(ctx: Context) -> dict[int, Deadline]:
    return outbox.waiting(ctx.db, ctx.server.id)


async def undelivered(runner: Runner) -> list[Due]:
    """Returns the notices in the outbox that are not blocked, each worked out afresh. Drops the settled ones."""
    waiting = await runner.read(_waiting)
    recalled = [await _or_postpone(runner, _recall, deadline, notice_id) for notice_id, deadline in waiting.items()]
    return [due for due in recalled if due]


def note_delivered(ctx: Context, ids: Collection[int]) -> None:
    outbox.remove(ctx.db, ids)


def note_blocked(ctx: Context, ids: Collection[int]) -> None:
    """Holds these notices back until their channel is next used, or the bot's permissions change."""
    outbox.block(ctx.db, ids)
