"""A member's presses on a queue: Join, Ready and Leave."""

from collections.abc import Collection
from typing import NamedTuple

from bot.durations import MINUTE
from bot.errors import Refusal
from bot.language import tr
from bot.services.core import people
from bot.services.core.context import Context
from bot.services.queues.advancing import PLACE_LASTS, advance
from bot.services.queues.line import Line, find, load
from bot.storage import challenges, queues
from bot.storage.queues import Place

MOST_WAITING = 100
MOST_LOOKED_UP = 3
SECOND_TAP_WITHIN = MINUTE


class Joined(NamedTuple):
    line: Line
    place: Place | None  # None if the member has been paired.
    was_waiting: bool


def possible_opponents(ctx: Context, queue_id: int) -> list[int]:
    """Returns the accounts that the caller may be paired with at once.

    A queue for two has no ready check, so the cog must ask Discord whether these have left the server.
    """
    queue = find(ctx, queue_id)
    if queue.size != 2:
        return []
    me, waiting = people.me(ctx), load(ctx, queue).waiting
    return [one.discord_id for one in waiting if one.discord_id and one.player.id != me][:MOST_LOOKED_UP]


def _was_just_paired(ctx: Context, player_id: int) -> bool:
    """Whether a press is a second tap on the Join that paired the player. No ready check would catch that."""
    return any(
        challenge.is_from_queue and player_id in challenge.players and challenge.issued_at > ctx.now - SECOND_TAP_WITHIN
        for challenge in challenges.live(ctx.db, ctx.server.id)
    )


def join(ctx: Context, queue_id: int, departed: Collection[int] = ()) -> Joined:
    """Gives the caller a place, or another hour on the one that they have.

    Someone who has been asked if they are ready gets no more time, and must still press Ready.
    `departed` holds the accounts in the queue that are known to have left the server.
    """
    queue, record = find(ctx, queue_id), people.enrol(ctx, ctx.person)
    people.check_caller(ctx)
    if departed:
        queues.remove_places(ctx.db, (one.place for one in load(ctx, queue).waiting if one.discord_id in departed))
    line, until = load(ctx, queue), ctx.now + PLACE_LASTS
    if line.pause:
        raise Refusal(tr("This queue is paused. {reason}", reason=line.pause))
    if own := line.of(record.counts_as):
        queues.save_places(ctx.db, [] if own.place.call_id else [own.place._replace(until=until)])
    elif queue.size == 2 and _was_just_paired(ctx, record.counts_as):
        return Joined(line, None, was_waiting=True)
    elif len(line.waiting) >= MOST_WAITING:
        raise Refusal(tr("{most} are waiting already. Try again when a match has started.", most=MOST_WAITING))
    else:
        queues.remove_player(ctx.db, record.counts_as, queue.id)  # Upkeep may not have seen to a lapsed place yet.
        queues.add_place(ctx.db, queue.id, record.id, until)
    queues.note_use(ctx.db, queue.id, ctx.now)
    advance(ctx, queue)
    line = load(ctx, queue)
    now_own = line.of(record.counts_as)
    return Joined(line, now_own.place if now_own else None, was_waiting=own is not None)


def say_ready(ctx: Context, queue_id: int) -> Line:
    queue = find(ctx, queue_id)
    own = load(ctx, queue).of(people.me(ctx))
    if own is None:
        raise Refusal(
            tr("You are not in the queue: your match has started, or your place has lapsed. Join puts you in.")
        )
    if not own.place.call_id:
        raise Refusal(tr("You have a place, and it is not your turn yet. I will mention you when it is."))
    queues.save_places(ctx.db, [own.place._replace(until=ctx.now + PLACE_LASTS, is_ready=True)])
    advance(ctx, queue)
    return load(ctx, queue)


def leave(ctx: Context, queue_id: int) -> Line:
    queue = find(ctx, queue_id)
    own = load(ctx, queue).of(people.me(ctx))
    if own is None:
        raise Refusal(tr("You are not in this queue, so there is nothing to leave."))
    queues.remove_player(ctx.db, own.player.id, queue.id)
    advance(ctx, queue)
    return load(ctx, queue)
