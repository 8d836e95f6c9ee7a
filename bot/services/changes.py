"""How every organiser's action runs: authorised, previewed if it rewrites history, logged, all or nothing.

A preview is the change itself, rolled back, so it cannot differ from what Apply does to the same history.
"""

import asyncio
from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from bot.ladder import names
from bot.services import people, requests
from bot.services.context import Caller, Context, Desk, Effect
from bot.storage import audit, servers
from bot.storage.database import start_over
from bot.storage.displays import Grant
from bot.storage.ladders import Ladder
from bot.storage.standings import Row

Section = tuple[str, Sequence[str]]  # A heading, and lines of plain text.


@dataclass(frozen=True)
class Done:
    """A change's account of itself. `summary` is logged, so it holds players as tokens, never as names."""

    summary: str
    ladder: Ladder | None = None
    needs_preview: bool = True
    is_empty: bool = False
    reason: str | None = None
    match_number: int | None = None
    notes: Sequence[Section] = ()  # For the organiser.
    news: Sequence[Section] = ()  # For everyone.
    top: Sequence[Row] = ()
    has_repeats: bool = False
    is_public: bool = True
    erased: bool = False
    revoked: Sequence[Grant] = ()


class Change(requests.Request):
    def authorise(self, ctx: Context) -> None:
        ctx.require_organiser()

    def prepare(self, caller: Caller) -> None:
        """Slow work that needs no database, done before the writer is taken."""

    @abstractmethod
    def make(self, ctx: Context) -> Done:
        """Changes facts, and replays what they touch."""


@dataclass(frozen=True)
class Outcome:
    done: Done
    effects: Sequence[Effect]
    names: dict[int, str] = field(default_factory=dict)
    applied: bool = True
    request_id: int | None = None


def _perform(ctx: Context, change: Change) -> Outcome:
    actor = people.enrol(ctx, ctx.person).id if ctx.caller.person else None
    done = change.make(ctx)
    reason = names.tidy(done.reason or "") or None
    audit.add(ctx.db, ctx.server.id, audit.Line(ctx.now, actor, done.summary, reason, done.match_number))
    servers.touch(ctx.db, ctx.server.id)
    moved = people.by_ids(ctx, {move.player for effect in ctx.effects for move in effect.moves})
    done = replace(done, summary=people.with_names(ctx, done.summary), reason=reason)
    return Outcome(done, ctx.effects, {player.id: player.name for player in moved.values()})


def attempt(ctx: Context, change: Change, approved: bool = False) -> Outcome:
    """Applies the change, unless it needs a preview that has not been `approved`."""
    change.authorise(ctx)
    outcome = _perform(ctx, change)
    done = outcome.done
    if not done.is_empty and (approved or not done.needs_preview):
        return outcome
    start_over(ctx.db)
    request_id = None
    if ctx.caller.person and (done.has_repeats or not done.is_empty):
        ctx.found_server()
        request_id = requests.hold(ctx, change, None if ctx.is_new_server else done.ladder)
    return replace(outcome, applied=False, request_id=request_id)


async def submit(desk: Desk, change: Change, *, approved: bool = False) -> Outcome:
    await desk.read(lambda ctx: change.authorise(ctx))
    await asyncio.to_thread(change.prepare, desk.caller)
    return await desk.write(attempt, change, approved)


async def apply(desk: Desk, request_id: int, **amendments: object) -> Outcome:
    """Does what a preview showed, to the history as it is now. Authority is checked again."""
    change = await desk.read_slowly(requests.recall, request_id, Change)
    change = change.model_copy(update=amendments)
    await asyncio.to_thread(change.prepare, desk.caller)

    def claim_and_attempt(ctx: Context) -> Outcome:
        requests.claim(ctx, request_id)
        return attempt(ctx, change, approved=not amendments)

    return await desk.write(claim_and_attempt)
