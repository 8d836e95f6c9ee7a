"""Reading the log of organisers' actions."""

from collections.abc import Sequence
from typing import NamedTuple

from bot.services import people
from bot.services.context import Context
from bot.services.paging import Page, page_of
from bot.storage import audit

PAGE_SIZE = 8


class LogLine(NamedTuple):
    when: str
    actor: str
    summary: str
    reason: str | None


def readable(ctx: Context, lines: Sequence[audit.Line]) -> list[LogLine]:
    return [
        LogLine(
            ctx.time_label(line.at),
            people.with_names(ctx, people.token(line.actor_id)) if line.actor_id else "The host",
            people.with_names(ctx, line.summary),
            line.reason,
        )
        for line in lines
    ]


def log_page(ctx: Context, number: int) -> tuple[Page, list[LogLine]]:
    ctx.require_organiser("read the log")
    page = page_of(number, audit.count(ctx.db, ctx.server.id), PAGE_SIZE)
    return page, readable(ctx, audit.newest_first(ctx.db, ctx.server.id, page.offset, PAGE_SIZE))
