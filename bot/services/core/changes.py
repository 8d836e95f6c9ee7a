"""How every organiser's action runs: authorised, previewed if it rewrites history, logged, all or nothing.

A preview is the change itself, rolled back, so it cannot differ from what Apply does to the same history.
"""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TypeVar

from bot.errors import Refusal
from bot.ladder import names
from bot.services.core import costs, log, log_entries, people, proposals
from bot.services.core.context import Context
from bot.services.core.log_entries import LogEntry
from bot.services.core.promises import Promise, Term
from bot.services.core.runner import Runner
from bot.storage import proposals as stored_proposals
from bot.storage import servers
from bot.storage.cache import Effect

Section = tuple[str, Sequence[str]]  # A heading, and lines of plain text.
THINGS_HAVE_CHANGED = (
    "Things have changed since that preview, and Apply would no longer do what it says. "
    "Nothing was saved. Run the command again for a new one."
)


@dataclass(frozen=True)
class ChangeResult:
    """A change's account of itself. A feature that has more to say extends it."""

    log_entry: LogEntry
    needs_preview: bool = True
    is_public: bool = True
    reason: str | None = None
    notes: Sequence[Section] = ()  # For the organiser.
    news: Sequence[Section] = ()  # For everyone.
    terms: Sequence[Term] = ()  # Apply is held to these, as it is to the log_entry.

    @property
    def is_empty(self) -> bool:
        """There is nothing to apply."""
        return False

    @property
    def can_be_amended(self) -> bool:
        """Its preview has buttons besides Apply."""
        return False

    def to_hold(self, change: "Change") -> "Change":
        """What those buttons will act on."""
        return change


class Change(proposals.Proposal):
    def authorise(self, ctx: Context) -> None:
        ctx.require_organiser()

    @abstractmethod
    def make(self, ctx: Context) -> ChangeResult:
        """Changes facts, and replays what they touch."""


C = TypeVar("C", bound=Change)


@dataclass(frozen=True)
class ChangeOutcome:
    result: ChangeResult
    summary: str
    promise: str  # A digest of the log entry's details, to which Apply is held.
    effects: Sequence[Effect]
    names: dict[int, str] = field(default_factory=dict)
    applied: bool = True
    proposal_id: int | None = None


def _perform(ctx: Context, change: Change) -> ChangeOutcome:
    actor = people.enrol(ctx, ctx.person).id if ctx.caller.person else None
    promise = Promise(ctx, getattr(change, "event", None))
    done = change.make(ctx)
    reason = names.tidy(done.reason or "") or None
    log.note(ctx, actor, done.log_entry, reason)
    servers.touch(ctx.db, ctx.server.id)
    moved = people.by_ids(ctx, {move.player for effect in ctx.effects for move in effect.moves})
    notes = [*done.notes, ("No longer fits", ctx.notes.texts("outdated bracket"))]
    news = [
        *done.news,
        ("Listed again", ctx.notes.texts("unretired player")),
        ("Events", sorted(ctx.notes.texts("ended event"))),
    ]
    return ChangeOutcome(
        replace(done, reason=reason, notes=notes, news=news),
        log_entries.sentence(ctx, done.log_entry),
        promise.digest(done.log_entry, done.terms),
        ctx.effects,
        {player.id: player.name for player in moved.values()},
    )


def _authorise(ctx: Context, change: Change) -> None:
    change.authorise(ctx)


def _attempt(ctx: Context, change: Change, approved: bool) -> ChangeOutcome:
    """Applies the change, unless it needs a preview that has not been `approved`."""
    change.authorise(ctx)
    change = change.resolved(ctx)
    outcome = _perform(ctx, change)
    done, proposal_id = outcome.result, None
    if not done.is_empty and (approved or not done.needs_preview):
        return outcome
    ctx.start_over()
    if ctx.caller.person and (done.can_be_amended or not done.is_empty):  # The command line has no button to press.
        ctx.ensure_server()
        proposal_id = proposals.hold(ctx, done.to_hold(change), outcome.promise)
    return replace(outcome, applied=False, proposal_id=proposal_id)


async def submit(runner: Runner, change: Change, *, approved: bool = False) -> ChangeOutcome:
    await runner.read(_authorise, change)  # So that a refusal neither waits to write nor counts as a write.
    return await runner.write(_attempt, change, approved)


def instead(ctx: Context, change: C) -> C:
    """For a use case that turns out to need a preview. It saves nothing, and its caller submits the change."""
    ctx.start_over()
    return change


def _keep_promise(ctx: Context, proposal_id: int, kind: type[Change]) -> ChangeOutcome:
    ctx.expect(stored_proposals.size(ctx.db, proposal_id) * costs.HELD_BYTE)
    change = proposals.recall(ctx, proposal_id, kind)
    held = proposals.claim(ctx, proposal_id)
    outcome = _attempt(ctx, people.as_called_now(ctx, change), approved=True)
    if outcome.applied and outcome.promise != held.promised:
        raise Refusal(THINGS_HAVE_CHANGED)
    return outcome


async def apply(runner: Runner, proposal_id: int) -> ChangeOutcome:
    """Does what a preview showed, to the history as it is now. Authority is checked again."""
    # A worker knows only the kinds that it has imported. Passing this one makes it import that too.
    kind = await runner.read(proposals.exact_kind, proposal_id, Change)
    return await runner.write(_keep_promise, proposal_id, kind)
