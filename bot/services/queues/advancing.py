"""What follows any change of a queue: lapses, the ready check, and the start of a match.

Each player who is called has the whole of `TIME_TO_ANSWER`, whoever leaves or fills in meanwhile. Their place then
lapses like any other. Those who are ready are not asked again when someone fills in, unless their answer has grown old.
"""

from collections.abc import Collection

from bot.durations import HOUR, MINUTE
from bot.services import challenges, teams
from bot.services.core.context import Context
from bot.services.queues.line import Line, load, view
from bot.storage import deadlines, queues
from bot.storage.queues import Outcome, Place, Queue

PLACE_LASTS = HOUR
TIME_TO_ANSWER = 5 * MINUTE
READY_FOR = 10 * MINUTE
LIMIT_CHECKED_EVERY = 5 * MINUTE  # The repeat limit ends by itself, as the players' matches grow a day old.
TIME_TO_START = 10_000  # The last press starts the match. If that fails, upkeep does it after this many milliseconds.


def end_check(ctx: Context, queue: Queue, outcome: Outcome) -> None:
    """Ends the ready check, if one is running. Those who stay will be asked again when the queue next fills."""
    if calls := queues.running_calls(ctx.db, queue.id):
        queues.end_calls(ctx.db, calls[-1], outcome)
        called = [place for place in queues.places(ctx.db, queue.id) if place.call_id]
        until = {place: place.until if place.is_ready else ctx.now + PLACE_LASTS for place in called}
        queues.save_places(ctx.db, (p._replace(until=until[p], call_id=None, is_ready=False) for p in called))
    for call in calls:
        ctx.touch("ready check", call.id)


def _drop_absent(ctx: Context, line: Line) -> None:
    """Deletes the places that the line has left out, and notes who did not answer their call."""
    present = {one.place.id for one in line.waiting}
    gone = [place for place in queues.places(ctx.db, line.queue.id) if place.id not in present]
    queues.remove_places(ctx.db, gone)
    if unready := [
        place.player_id for place in gone if place.call_id and place.until <= ctx.now and not place.is_ready
    ]:
        queues.set_dropped(ctx.db, line.queue.id, [*dict.fromkeys([*line.calls[-1].dropped, *unready])])


def _answered_at(ready: Place) -> int:
    """Returns when a player pressed Ready, which renewed their place."""
    return ready.until - PLACE_LASTS


def _check_who_is_ready(ctx: Context, line: Line) -> None:
    """Calls those of the next match who have not been called, or ends a check whose time is up."""
    db, queue = ctx.db, line.queue
    if uncalled := [one.place for one in line.next_match if not one.place.call_id]:
        ready = (one.place for one in line.next_match if one.place.is_ready)
        uncalled += (place for place in ready if _answered_at(place) < ctx.now - READY_FOR)
        earlier, until = queues.running_calls(db, queue.id), ctx.now + TIME_TO_ANSWER
        back = {one.place.player_id for one in line.waiting}
        dropped = [player for player in (earlier[-1].dropped if earlier else ()) if player not in back]
        call_id = queues.add_call(db, queue.id, until, dropped)
        queues.save_places(db, (place._replace(until=until, call_id=call_id, is_ready=False) for place in uncalled))
        ctx.post("ready check", call_id, queue.channel_id)
    elif line.is_all_ready:
        deadlines.put_unless_sooner(db, ctx.server.id, "queue start", queue.id, ctx.now + TIME_TO_START)
    elif line.calls and line.calls[-1].ends_at <= ctx.now:
        end_check(ctx, queue, "failed")
    elif not line.waiting:
        end_check(ctx, queue, "called off")
    queues.remove_answered_calls(db, queue.id)
    for call in line.calls:
        ctx.touch("ready check", call.id)


def _set_deadline(ctx: Context, line: Line) -> None:
    queue = line.queue
    times = [place.until for place in queues.places(ctx.db, queue.id)]
    times += [ctx.now + LIMIT_CHECKED_EVERY] if line.is_at_the_repeat_limit else []
    times += [call.ends_at for call in queues.running_calls(ctx.db, queue.id) if call.ends_at > ctx.now]
    deadlines.clear(ctx.db, queue.id, "queue")
    if times:
        deadlines.put(ctx.db, ctx.server.id, "queue", queue.id, min(times))


def advance(ctx: Context, queue: Queue) -> None:
    """Brings a queue up to date with the time and with its places. Two who can play are paired at once."""
    line = load(ctx, queue)
    _drop_absent(ctx, line)
    if queue.size == 2 and line.next_match:
        first, second = (one.player for one in line.next_match)
        ctx.post("challenge", challenges.pair(ctx, line.ladder, first, second), queue.channel_id)
        take_out_of_all(ctx, [first.id, second.id])
        return
    _check_who_is_ready(ctx, line)
    _set_deadline(ctx, line)
    ctx.touch("queue", queue.id)


def take_out_of_all(ctx: Context, playing: Collection[int], ending: Queue | None = None) -> None:
    """Takes those who begin a match out of every queue, and ends the ready check of the queue that is `ending`."""
    theirs = {queue for player in playing for queue in queues.of_player(ctx.db, player)}
    for player in playing:
        queues.remove_player(ctx.db, player)
    if ending:
        end_check(ctx, ending, "started")
    for queue in sorted(theirs):
        advance(ctx, queue)


def start_if_ready(ctx: Context, queue_id: int) -> None:
    """Makes the teams, if everyone in the next match is ready.

    It is a use case of its own, so that a start that fails, and is tried again, loses no press of Ready.
    """
    line = view(ctx, queue_id)
    if line and line.is_all_ready:
        queue, playing = line.queue, [one.player for one in line.next_match]
        ctx.post("teams", teams.offer_to_queue(ctx, line.ladder, playing, queue.teams), queue.channel_id)
        deadlines.clear(ctx.db, queue.id, "queue start")
        take_out_of_all(ctx, [player.id for player in playing], ending=queue)


def when_due(ctx: Context, queue_id: int) -> None:
    if queue := queues.get(ctx.db, ctx.server.id, queue_id):
        advance(ctx, queue)
