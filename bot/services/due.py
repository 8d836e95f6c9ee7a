"""What happens when a deadline comes."""

from collections.abc import Callable

from bot.services import challenges
from bot.services.context import Context
from bot.services.matches import confirming
from bot.storage import deadlines

_WHEN_DUE: dict[deadlines.Kind, Callable[[Context, int], None]] = {
    "count": confirming.count_unanswered,
    "challenge": challenges.expire,
}


def meet_deadlines(ctx: Context) -> None:
    for kind, subject_id in deadlines.take_due(ctx.db, ctx.server.id, ctx.now):
        _WHEN_DUE[kind](ctx, subject_id)
