"""How every organiser's action runs: authorised, previewed if it rewrites history, logged, all or nothing.

A preview is the change itself, rolled back, so it cannot differ from what Apply does to the same history.
"""

import hashlib
from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from bot.errors import Refusal
from bot.ladder import names
from bot.services import deeds, log, people, requests
from bot.services.context import Context, Runner
from bot.services.deeds import Deed
from bot.storage import servers
from bot.storage.cache import Effect
from bot.storage.connections import start_over

Remark = tuple[str, Sequence[str]]  # A heading, and lines of plain text.


@dataclass(frozen=True)
class ChangeResult:
    """A change's account of itself. A feature that has more to say extends it."""

    deed: Deed
    needs_preview: bool = True
    is_public: bool = True
    reason: str | None = None
    notes: Sequence[Remark] = ()  # For the organiser.
    news: Sequence[Remark] = ()  # For everyone.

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


class Change(requests.Request):
    def authorise(self, ctx: Context) -> None:
        ctx.require_organiser()

    async def prepare(self, runner: Runner) -> None:
        """Slow work, done before the writer is taken."""

    @abstractmethod
    def make(self, ctx: Context) -> ChangeResult:
        """Changes facts, and replays what they touch."""


@dataclass(frozen=True)
class Attempt:
    result: ChangeResult
    summary: str
    promise: str  # A digest of what the summary names, to which Apply is held.
    effects: Sequence[Effect]
    names: dict[int, str] = field(default_factory=dict)
    applied: bool = True
    request_id: int | None = None


def _perform(ctx: Context, change: Change) -> Attempt:
    actor = people.enrol(ctx, ctx.person).id if ctx.caller.person else None
    done = change.make(ctx)
    reason = names.tidy(done.reason or "") or None
    log.note(ctx, actor, done.deed, reason)
    servers.touch(ctx.db, ctx.server.id)
    moved = people.by_ids(ctx, {move.player for effect in ctx.effects for move in effect.moves})
    returning = [f"{player.name} was retired, and is on the boards again." for player in ctx.returning]
    return Attempt(
        replace(
            done,
            reason=reason,
            notes=[*done.notes, ("No longer fits", list(ctx.misfits.values()))],
            news=[*done.news, ("Listed again", returning)],
        ),
        deeds.sentence(ctx, done.deed),
        _promise(ctx, done.deed),
        ctx.effects,
        {player.id: player.name for player in moved.values()},
    )


def _promise(ctx: Context, deed: Deed) -> str:
    named = {name: words for name, words in deeds.worded_details(ctx, deed).items() if not name.startswith("new_")}
    return hashlib.sha256(repr((deed.kind.name, named)).encode()).hexdigest()


def attempt(ctx: Context, change: Change, approved: bool = False) -> Attempt:
    """Applies the change, unless it needs a preview that has not been `approved`."""
    change.authorise(ctx)
    change = change.resolved(ctx)
    outcome = _perform(ctx, change)
    done = outcome.result
    if not done.is_empty and (approved or not done.needs_preview):
        return outcome
    start_over(ctx.db)
    request_id = None
    if ctx.caller.person and (done.can_be_amended or not done.is_empty):
        ctx.found_server()
        request_id = requests.hold(ctx, done.to_hold(change), outcome.promise)
    return replace(outcome, applied=False, request_id=request_id)


async def submit(runner: Runner, change: Change, *, approved: bool = False) -> Attempt:
    await runner.read(lambda ctx: change.authorise(ctx))
    await change.prepare(runner)
    return await runner.write(attempt, change, approved)


async def apply(runner: Runner, request_id: int, **amendments: object) -> Attempt:
    """Does what a preview showed, to the history as it is now. Authority is checked again."""
    change = await runner.read_slowly(requests.recall, request_id, Change)
    change = change.model_copy(update=amendments)
    await change.prepare(runner)

    def claim_and_attempt(ctx: Context) -> Attempt:
        held = requests.claim(ctx, request_id)
        outcome = attempt(ctx, change, approved=not amendments)
        if outcome.applied and outcome.promise != held.promised:
            raise Refusal(
                "Things have changed since that preview, and Apply would no longer do what it says. "
                "Nothing was saved. Run the command again for a new one."
            )
        return outcome

    return await runner.write(claim_and_attempt)
