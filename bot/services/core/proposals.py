"""Proposals: actions that wait in the database for their author to press a button."""

from typing import ClassVar, Self, TypeVar

from pydantic import BaseModel, ConfigDict

from bot.errors import Refusal
from bot.language import tr
from bot.services.core.context import Context, LadderChoice, WhenChoice
from bot.storage import proposals as stored_proposals
from bot.storage.proposals import Header

LIFETIME = 3_600_000  # A proposal lapses after this many milliseconds.
MOST_HELD = 10  # One member may have this many proposals waiting.
# A proposal smaller than this is exempt from the limit on stored megabytes. Anything typed is smaller, so files that
# wait in previews cannot keep a player from being asked a question.
SMALL_BYTES = 20_000


class Proposal(BaseModel):
    model_config = ConfigDict(frozen=True, ser_json_bytes="base64", val_json_bytes="base64", defer_build=True)
    kinds: ClassVar[dict[str, type["Proposal"]]] = {}

    def __init_subclass__(cls) -> None:
        Proposal.kinds[cls.__name__] = cls

    def resolved(self, ctx: Context) -> Self:
        """Returns a copy in which choices such as "yesterday" and "this channel's ladder" have fixed values.

        The button is pressed later and perhaps elsewhere, and those choices must keep their meaning.
        """
        return self


class OnLadder(Proposal):
    ladder: LadderChoice = None

    def resolved(self, ctx: Context) -> Self:
        if ctx.is_new_server:  # A new server's one ladder gets its id only when something is saved.
            return super().resolved(ctx)
        return super().resolved(ctx).model_copy(update={"ladder": ctx.ladder(self.ladder).id})


class AtTime(Proposal):
    when: WhenChoice = None
    # If this is set, a bare date falls after that day's matches, as a season's end must.
    closes_its_day: ClassVar[bool] = False

    def resolved(self, ctx: Context) -> Self:
        moment = ctx.moment(self.when, closing=self.closes_its_day)
        return super().resolved(ctx).model_copy(update={"when": moment.stored()})


R = TypeVar("R", bound=Proposal)


def _free_space_for(ctx: Context, size: int) -> None:
    """Deletes lapsed proposals, and as many of the caller's oldest as a new one of `size` needs to fit the limits.

    Other members' proposals that have not lapsed are never deleted. If they leave too little space, this refuses.
    """
    most_mb, author = ctx.caller.limits.max_held_mb, ctx.person.discord_id
    stored_proposals.remove_before(ctx.db, ctx.caller.now - LIFETIME)
    stored_proposals.keep_newest(ctx.db, ctx.server.id, author, MOST_HELD - 1)
    if size < SMALL_BYTES:
        return
    files = stored_proposals.sizes(ctx.db, ctx.server.id, SMALL_BYTES)
    excess = size + sum(file.size for file in files) - (most_mb << 20)
    for file in files:
        if excess > 0 and file.author_discord_id == author:
            stored_proposals.remove(ctx.db, ctx.server.id, file.id)
            excess -= file.size
    if excess > 0:
        raise Refusal(
            tr(
                "A server keeps at most {megabytes} MB of files waiting in previews. Send a smaller file, or have the "
                "other organisers Apply or Cancel theirs; they lapse after an hour.",
                megabytes=most_mb,
            )
        )


def hold(ctx: Context, proposal: Proposal, promised: str | None = None) -> int:
    """Stores a proposal and returns its id, for a button. The caller must have called `resolved` on it."""
    payload = proposal.model_dump_json()
    _free_space_for(ctx, len(payload))
    header = Header(ctx.person.discord_id, ctx.caller.now, type(proposal).__name__, promised)
    return stored_proposals.add(ctx.db, ctx.server.id, header, payload)


def _own_header(ctx: Context, proposal_id: int) -> Header:
    """Returns a proposal's header. Refuses if the proposal is gone, has lapsed or is someone else's."""
    header = stored_proposals.get(ctx.db, ctx.server.id, proposal_id)
    if header is None or header.asked_at < ctx.caller.now - LIFETIME:
        raise Refusal(
            tr(
                "That has been answered already, or has lapsed: it is over an hour old, or a player's name has since "
                "been erased or passed to someone else. Run the command again if you need to."
            )
        )
    if header.author_discord_id != ctx.person.discord_id:
        raise Refusal(tr("That button belongs to someone else. Run the command yourself."))
    return header


def exact_kind(ctx: Context, proposal_id: int, kind: type[R]) -> type[R]:
    """Returns the proposal's own class, which must be `kind` or a subclass, without reading a file that it may hold."""
    header = _own_header(ctx, proposal_id)
    exact = Proposal.kinds.get(header.kind)
    if exact is None or not issubclass(exact, kind):
        raise Refusal(tr("That button is out of date. Run the command again."))
    return exact


def recall(ctx: Context, proposal_id: int, kind: type[R]) -> R:
    return exact_kind(ctx, proposal_id, kind).model_validate_json(stored_proposals.payload(ctx.db, proposal_id))


def claim(ctx: Context, proposal_id: int) -> Header:
    """Deletes the proposal, so that a second press of its button finds nothing, and returns its header."""
    header = _own_header(ctx, proposal_id)
    stored_proposals.remove(ctx.db, ctx.server.id, proposal_id)
    return header
