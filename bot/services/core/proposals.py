"""A proposal that waits in the database for its author to press a button."""

from typing import ClassVar, Self, TypeVar

from pydantic import BaseModel, ConfigDict

from bot.errors import Refusal
from bot.services.core.context import Context, LadderChoice, WhenChoice
from bot.storage import proposals as stored_proposals
from bot.storage.proposals import Header

LIFETIME = 3_600_000
MOST_HELD = 10  # For one member.
SMALL_BYTES = 20_000  # More than anything typed, so that no file can keep a player from being asked a question.


class Proposal(BaseModel):
    model_config = ConfigDict(frozen=True, ser_json_bytes="base64", val_json_bytes="base64", defer_build=True)
    kinds: ClassVar[dict[str, type["Proposal"]]] = {}

    def __init_subclass__(cls) -> None:
        Proposal.kinds[cls.__name__] = cls

    def resolved(self, ctx: Context) -> Self:
        """A button acts later and elsewhere, but "yesterday" and "this ladder" must keep their meaning."""
        return self


class OnLadder(Proposal):
    ladder: LadderChoice = None

    def resolved(self, ctx: Context) -> Self:
        if ctx.is_new_server:  # Its one ladder gets its id only when something is saved.
            return super().resolved(ctx)
        return super().resolved(ctx).model_copy(update={"ladder": ctx.ladder(self.ladder).id})


class AtTime(Proposal):
    when: WhenChoice = None
    closes_its_day: ClassVar[bool] = False

    def resolved(self, ctx: Context) -> Self:
        moment = ctx.moment(self.when, closing=self.closes_its_day)
        return super().resolved(ctx).model_copy(update={"when": moment.stored()})


R = TypeVar("R", bound=Proposal)


def _make_room(ctx: Context, size: int) -> None:
    """A member's own earlier files give way. Someone else's do not."""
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
            f"A server keeps at most {most_mb} MB of files waiting in previews. Send a smaller file, or have the "
            "other organisers Apply or Cancel theirs; they lapse after an hour."
        )


def hold(ctx: Context, proposal: Proposal, promised: str | None = None) -> int:
    """`proposal` has been resolved."""
    payload = proposal.model_dump_json()
    _make_room(ctx, len(payload))
    header = Header(ctx.person.discord_id, ctx.caller.now, type(proposal).__name__, promised)
    return stored_proposals.add(ctx.db, ctx.server.id, header, payload)


def _held(ctx: Context, proposal_id: int) -> Header:
    header = stored_proposals.get(ctx.db, ctx.server.id, proposal_id)
    if header is None or header.asked_at < ctx.caller.now - LIFETIME:
        raise Refusal(
            "That has been answered already, or has lapsed: it is over an hour old, or a player's name has since "
            "been erased or passed to someone else. Run the command again if you need to."
        )
    if header.author_discord_id != ctx.person.discord_id:
        raise Refusal("That button belongs to someone else. Run the command yourself.")
    return header


def exact_kind(ctx: Context, proposal_id: int, kind: type[R]) -> type[R]:
    """The proposal's own class, found without reading the file that it may hold."""
    header = _held(ctx, proposal_id)
    exact = Proposal.kinds.get(header.kind)
    if exact is None or not issubclass(exact, kind):
        raise Refusal("That button is out of date. Run the command again.")
    return exact


def recall(ctx: Context, proposal_id: int, kind: type[R]) -> R:
    return exact_kind(ctx, proposal_id, kind).model_validate_json(stored_proposals.payload(ctx.db, proposal_id))


def claim(ctx: Context, proposal_id: int) -> Header:
    """Uses a header up, so that a second press finds nothing."""
    header = _held(ctx, proposal_id)
    stored_proposals.remove(ctx.db, ctx.server.id, proposal_id)
    return header
