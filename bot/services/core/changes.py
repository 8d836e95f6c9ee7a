"""Runs every organiser's change: authorises it, previews it if needed, logs it, and saves all of it or nothing.

A preview is the change itself, rolled back, so it cannot differ from what Apply does to the same history.
"""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, TypeVar
from zlib import crc32

from bot.errors import Refusal
from bot.ladder import names
from bot.language import Phrase, speak, spoken, tr
from bot.services.core import costs, log, log_wording, people, proposals
from bot.services.core.context import Context
from bot.services.core.log_entries import LogEntry
from bot.services.core.promises import Promise, Term
from bot.services.core.runner import Runner
from bot.storage import events, servers
from bot.storage import proposals as stored_proposals
from bot.storage.cache import Effect

Section = tuple[str, Sequence[str]]  # A heading, and lines of plain text.
MOST_POSITIONS = 10  # Lines on what a change does to challenge ladders.
MOST_PODIUMS = 3  # Of the newest seasons whose podium a change alters.
THINGS_HAVE_CHANGED = Phrase(
    "Things have changed since that preview, and Apply would no longer do what it says. "
    "Nothing was saved. Run the command again for a new one."
)


class NewProof(NamedTuple):
    """A picture that came with an organiser's report, and is shown once their change is applied."""

    number: int  # The match's.
    tag: int
    address: str


@dataclass(frozen=True)
class ChangeResult:
    """What a change reports about what it did. A feature that has more to report subclasses this."""

    log_entry: LogEntry
    needs_preview: bool = True
    is_public: bool = True
    reason: str | None = None
    notes: Sequence[Section] = ()  # These are shown to the organiser, once.
    reminders: Sequence[Section] = ()  # These are shown to the organiser once the change is saved.
    news: Sequence[Section] = ()  # These are shown to everyone.
    terms: Sequence[Term] = ()  # Apply is refused if these, or the log entry, differ from the preview's.
    event_id: int = 0  # The event that it concerns, if that is running afterwards.
    new_proof: NewProof | None = None  # A picture for the cog to post, now that the change is saved.

    @property
    def is_empty(self) -> bool:
        """Whether the change turned out to have nothing to apply."""
        return False

    @property
    def can_be_amended(self) -> bool:
        """Whether the preview has buttons that alter the change, besides Apply."""
        return False

    def to_hold(self, change: "Change") -> "Change":
        """Returns the change to store as the proposal that the preview's buttons will act on."""
        return change


class Change(proposals.Proposal):
    """An organiser's action. A subclass holds the arguments as fields and implements `make`; `submit` runs it."""

    new_proof: NewProof | None = None  # The picture that came with the report which led to this change.

    def authorise(self, ctx: Context) -> None:
        ctx.require_organiser()

    @abstractmethod
    def make(self, ctx: Context) -> ChangeResult:
        """Carries the change out, replays any ratings that it affects, and reports what it did."""


C = TypeVar("C", bound=Change)


@dataclass(frozen=True)
class ChangeOutcome:
    """The outcome of running a change once: either applied, or rolled back to be shown as a preview."""

    result: ChangeResult
    summary: str
    promise: str  # A digest of the log entry and the terms. Apply must arrive at the same digest as the preview.
    effects: Sequence[Effect]
    names: dict[int, str] = field(default_factory=dict)
    applied: bool = True
    proposal_id: int | None = None


def _perform(ctx: Context, change: Change) -> ChangeOutcome:
    """Makes the change and logs it, in the current transaction."""
    actor = people.enrol(ctx, ctx.person).id if ctx.caller.person else None
    about = getattr(change, "event", None)
    promise = Promise(ctx, about)
    done = change.make(ctx)
    reason = names.tidy(done.reason or "") or None
    log.note(ctx, actor, done.log_entry, reason)
    servers.touch(ctx.db, ctx.server.id)
    moved = people.by_ids(ctx, {move.player for effect in ctx.effects for move in effect.moves})
    notes = [
        *done.notes,
        (tr("Who plays where"), ctx.notes.texts("seats")),
        (tr("The bracket"), ctx.notes.texts("changed bracket")),
        (tr("No longer fits"), ctx.notes.texts("outdated bracket")),
    ]
    news = [
        *done.news,
        (tr("Listed again"), ctx.notes.texts("unretired player")),
        (tr("Events"), [*sorted(ctx.notes.texts("ended event")), *ctx.notes.texts("lost board")]),
        (tr("Seasons"), ctx.notes.texts("season podium")[-MOST_PODIUMS:]),
        (tr("Positions"), ctx.notes.texts("positions")[:MOST_POSITIONS]),
    ]
    candidates = events.running(ctx.db, ctx.server.id) if done.event_id or about else []
    running = next((event.id for event in candidates if event.id in (done.event_id, about)), 0)
    return ChangeOutcome(
        replace(
            done, reason=reason, notes=notes, news=news, event_id=running, new_proof=done.new_proof or change.new_proof
        ),
        log_wording.sentence(ctx, done.log_entry),
        promise.digest(done.log_entry, done.terms),
        ctx.effects,
        {player.id: player.name for player in moved.values()},
    )


def _checksum(note: Section) -> str:
    """Returns a note's checksum. A preview stores these with their language, so that Apply repeats no note."""
    heading, lines = note
    return str(crc32(ascii([heading, *lines]).encode()))


def _authorise(ctx: Context, change: Change) -> None:
    change.authorise(ctx)


def _apply_or_preview(ctx: Context, change: Change, approved: bool) -> ChangeOutcome:
    """Applies the change, unless it is empty or needs a preview that has not been `approved`.

    In those cases the change is rolled back, and is stored as a proposal if its preview will have buttons.
    """
    change.authorise(ctx)
    change = change.resolved(ctx)
    outcome = _perform(ctx, change)
    done, proposal_id = outcome.result, None
    if not done.is_empty and (approved or not done.needs_preview):
        if ctx.language is spoken():
            return outcome
        speak(ctx.language)  # This change has set the language, so its own receipt is the first to use it.
        return replace(outcome, summary=log_wording.sentence(ctx, done.log_entry))
    ctx.start_over()
    if ctx.caller.person and (done.can_be_amended or not done.is_empty):  # The command line has no button to press.
        ctx.ensure_server()
        proposal_id = proposals.hold(
            ctx, done.to_hold(change), " ".join([outcome.promise, spoken().code, *map(_checksum, done.notes)])
        )
    return replace(outcome, applied=False, proposal_id=proposal_id)


async def submit(runner: Runner, change: Change, *, approved: bool = False) -> ChangeOutcome:
    # Authority is checked first in a read, so that a refusal neither waits to write nor uses the quota of writes.
    await runner.read(_authorise, change)
    return await runner.write(_apply_or_preview, change, approved)


def preview_instead(ctx: Context, change: C) -> C:
    """Rolls back a use case that turns out to need a preview, and returns `change` for its caller to submit."""
    ctx.start_over()
    return change


def _apply_proposal(ctx: Context, proposal_id: int, kind: type[Change]) -> ChangeOutcome:
    """Applies a stored proposal. Refuses if the result is not what its preview promised."""
    ctx.expect(stored_proposals.size(ctx.db, proposal_id) * costs.HELD_BYTE)
    change = proposals.recall(ctx, proposal_id, kind)
    held = proposals.claim(ctx, proposal_id)
    language = spoken()  # The change may set another.
    outcome = _apply_or_preview(ctx, people.as_called_now(ctx, change), approved=True)
    if not outcome.applied:
        return outcome
    promised, *previewed = (held.promised or "").split(" ")
    if outcome.promise != promised:
        raise Refusal(THINGS_HAVE_CHANGED)
    # Notes in two languages cannot be compared, so after a change of language the preview's stand as read.
    comparable = outcome.result.notes if language.code in previewed else []
    unread = [note for note in comparable if _checksum(note) not in previewed]
    return replace(outcome, result=replace(outcome.result, notes=unread))


async def apply(runner: Runner, proposal_id: int) -> ChangeOutcome:
    """Applies a previewed change to the history as it is now. The caller's authority is checked again."""
    # A worker knows only the proposal classes that it has imported. Unpickling this class makes it import the module.
    kind = await runner.read(proposals.exact_kind, proposal_id, Change)
    return await runner.write(_apply_proposal, proposal_id, kind)
