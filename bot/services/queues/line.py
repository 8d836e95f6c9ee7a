"""A queue as it stands: who waits in it, whether it can start matches, and who would play next."""

from dataclasses import dataclass
from itertools import combinations, islice
from typing import NamedTuple

from bot.errors import Refusal
from bot.language import tr
from bot.services import teams
from bot.services.core import people
from bot.services.core.context import Context
from bot.services.matches.reporting import is_past_the_repeat_limit
from bot.storage import queues
from bot.storage.ladders import Ladder
from bot.storage.players import Player
from bot.storage.queues import Place, Queue, ReadyCall

MOST_TRIED = 50  # How many sets of players are tried against the repeat limit, from the front.


class Waiting(NamedTuple):
    place: Place
    player: Player  # Whom the member counts as.
    discord_id: int | None  # The account that pressed Join.


@dataclass(frozen=True)
class Line:
    queue: Queue
    ladder: Ladder
    pause: str | None  # Why the ladder cannot take the queue's matches for now.
    waiting: list[Waiting]
    next_match: list[Waiting]  # Empty if too few wait, or if those who do have reached the repeat limit together.
    calls: list[ReadyCall]  # Those of the ready check, if one is running.

    @property
    def is_all_ready(self) -> bool:
        return bool(self.next_match) and all(one.place.is_ready for one in self.next_match)

    @property
    def is_at_the_repeat_limit(self) -> bool:
        return len(self.waiting) >= self.queue.size and not self.next_match

    def of(self, player_id: int | None) -> Waiting | None:
        return next((one for one in self.waiting if one.player.id == player_id), None)


class CallView(NamedTuple):
    call: ReadyCall
    line: Line
    dropped: list[Player]


def find(ctx: Context, queue_id: int) -> Queue:
    """Returns the queue with that id, or with 0 the channel's. Refuses if it is not open."""
    db, server_id = ctx.db, ctx.server.id
    queue = queues.get(db, server_id, queue_id) if queue_id else queues.in_channel(db, server_id, ctx.caller.channel_id)
    if queue is None and queue_id:
        raise Refusal(tr("That queue is closed. An organiser opens one with /queue open."))
    if queue is None:
        raise Refusal(tr("This channel has no queue. An organiser opens one with /queue open."))
    return queue


def pause_of(ctx: Context, queue: Queue) -> str | None:
    """Returns why the queue's ladder cannot take its matches: it is archived, or its system rates no such teams."""
    try:
        teams.check_can_split(ctx, ctx.ladder(queue.ladder_id, in_play=True), queue.size, queue.teams)
    except Refusal as refusal:
        return str(refusal)
    return None


def _next_match(ctx: Context, queue: Queue, ladder: Ladder, waiting: list[Waiting]) -> list[Waiting]:
    """Returns the first players from the front whose match the ladder's repeat limit would not hold back."""
    for playing in islice(combinations(waiting, queue.size), MOST_TRIED):
        if not is_past_the_repeat_limit(ctx, ladder, {one.player.id for one in playing}, ctx.now):
            return list(playing)
    return []


def load(ctx: Context, queue: Queue) -> Line:
    """Returns the queue as it stands now.

    Places that have lapsed, or whose players may not play, are left out even before `advance` has deleted them.
    """
    ladder, pause = ctx.ladder(queue.ladder_id), pause_of(ctx, queue)
    places = [] if pause else [place for place in queues.places(ctx.db, queue.id) if place.until > ctx.now]
    records, waiting = people.by_ids(ctx, (place.player_id for place in places)), dict[int, Waiting]()
    for place in places:
        record = records[place.player_id]
        player = people.current(ctx, record)
        if not player.suspended_until:  # Two members who have been merged keep the better place.
            waiting.setdefault(player.id, Waiting(place, player, record.discord_id))
    in_order = [*waiting.values()]
    next_match = _next_match(ctx, queue, ladder, in_order)
    return Line(queue, ladder, pause, in_order, next_match, queues.running_calls(ctx.db, queue.id))


def view(ctx: Context, queue_id: int) -> Line | None:
    """Returns what a queue's card shows, or None if the queue has been closed."""
    queue = queues.get(ctx.db, ctx.server.id, queue_id)
    return queue and load(ctx, queue)


def call_view(ctx: Context, call_id: int) -> CallView | None:
    """Returns what a call's message shows, or None if it has nothing left to say."""
    call = queues.call(ctx.db, call_id)
    if call is None:
        return None
    line, dropped = load(ctx, find(ctx, call.queue_id)), (people.by_id(ctx, one) for one in call.dropped)
    return CallView(call, line, [player for player in dropped if not line.of(player.id)])
