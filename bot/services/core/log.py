"""The log of organisers' actions."""

from collections.abc import Sequence
from typing import NamedTuple

from bot.ladder.facts import Moment
from bot.language import tr
from bot.services.core import log_wording, people
from bot.services.core.context import Context
from bot.services.core.log_entries import LogEntry
from bot.services.core.paging import Page, page_of
from bot.storage import log as stored_log

PAGE_SIZE = 8


class LogLine(NamedTuple):
    when: str
    actor: str
    summary: str
    reason: str | None


def note(ctx: Context, actor_id: int | None, log_entry: LogEntry, reason: str | None = None) -> None:
    """Adds an entry to the log. `actor_id` is the organiser's player id, or None for the host's command line."""
    match_number = log_entry.details.get("match") or log_entry.details.get("new_match")
    line = stored_log.LogRow(ctx.now, actor_id, log_entry.kind.name.lower(), log_entry.details, reason, match_number)
    stored_log.add(ctx.db, ctx.server.id, line)


def is_about(line: stored_log.LogRow, players: set[int]) -> bool:
    """Returns whether one of `players` made the log entry or is named in its details."""
    return line.actor_id in players or not players.isdisjoint(LogEntry.stored_as(line.kind, line.details).players())


def readable(ctx: Context, lines: Sequence[stored_log.LogRow]) -> list[LogLine]:
    actors = people.by_ids(ctx, {line.actor_id for line in lines if line.actor_id})
    entries = [LogEntry.stored_as(line.kind, line.details) for line in lines]
    return [
        LogLine(
            ctx.time_label(Moment(line.at)),
            actors[line.actor_id].name if line.actor_id else tr("The host"),
            log_wording.sentence(ctx, entry),
            line.reason and log_wording.reason(entry.kind, line.reason),
        )
        for line, entry in zip(lines, entries, strict=True)
    ]


def of_match(ctx: Context, number: int, *, amendments_only: bool = False) -> list[LogLine]:
    """Returns the log entries about a match, worded for display.

    `amendments_only` leaves out recording or accepting the match, unless the organiser overruled a player in doing so.
    """
    lines = stored_log.of_match(ctx.db, ctx.server.id, number)
    if amendments_only:
        lines = [line for line in lines if line.kind not in ("record", "accept") or line.details.get("overruled")]
    return readable(ctx, lines)


def log_page(ctx: Context, number: int) -> tuple[Page, list[LogLine]]:
    ctx.require_organiser(tr("Only an organiser can read the log."))
    page = page_of(number, stored_log.count(ctx.db, ctx.server.id), PAGE_SIZE)
    return page, readable(ctx, stored_log.newest_first(ctx.db, ctx.server.id, page.offset, PAGE_SIZE))
