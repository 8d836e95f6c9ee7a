"""Which event a command means."""

from bot.errors import Refusal, quoted
from bot.ladder import names
from bot.language import tr
from bot.services.core.context import Context
from bot.services.events import naming
from bot.storage import events
from bot.storage.events import Event
from bot.words import listed

EventChoice = str | int | None  # A typed name, a button's id, or the one that is running.


def running_here(ctx: Context) -> list[Event]:
    """Returns the events that are running in this channel, or if there are none, all that are running."""
    running = events.running(ctx.db, ctx.server.id)
    here = {ctx.caller.channel_id, ctx.caller.parent_channel_id} - {None}
    return [event for event in running if event.channel_id in here] or running


def newest_named(ctx: Context, name: str) -> Event:
    if event := naming.newest(events.of_server(ctx.db, ctx.server.id), name):
        return event
    raise Refusal(tr("This server has no event {name}. /event list shows them all.", name=quoted(name)))


def find(ctx: Context, choice: EventChoice, *, or_newest: bool = False) -> Event:
    """Returns the chosen event. A name means the one that is running under it, or else the newest of that name.

    With no name it is the event that is running. If none is, `or_newest` takes the newest instead of refusing.
    """
    if isinstance(choice, int):
        if event := events.get(ctx.db, ctx.server.id, choice):
            return event
        raise Refusal(tr("This server has no such event. /event list shows them all."))
    if choice is not None:
        named = (event for event in events.running(ctx.db, ctx.server.id) if names.key(event.name) == names.key(choice))
        return next(named, None) or newest_named(ctx, choice)
    found = running_here(ctx) or (events.of_server(ctx.db, ctx.server.id, most=1) if or_newest else [])
    if not found:
        raise Refusal(tr("No event is running. An organiser starts one with /event create."))
    if len(found) > 1:
        raise Refusal(
            tr(
                "Several events are running. Set the event option to one of: {events}.",
                events=listed([e.name for e in found]),
            )
        )
    return found[0]
