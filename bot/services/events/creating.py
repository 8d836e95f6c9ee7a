"""Starting an event, afresh or like an earlier one."""

from dataclasses import dataclass

from bot.errors import Refusal
from bot.formats.times import local
from bot.ladder import names
from bot.pairing import registry
from bot.pairing.boards import Points
from bot.pairing.registry import FormatKey
from bot.pairing.snapshot import Entrant
from bot.services.core import limits
from bot.services.core.changes import Change, ChangeResult
from bot.services.core.context import Context, LadderChoice
from bot.services.core.log_entries import LogKind, log_entry
from bot.services.events import entering, naming, options, series
from bot.services.events.finding import find, newest_named
from bot.services.events.loading import load
from bot.services.events.state import State
from bot.storage import events
from bot.storage.events import Event
from bot.words import counted, listed

USUAL_BOX_SIZE = 5
MOST_RUNNING = 25


def add_event(ctx: Context, event: Event) -> Event:
    """Stores a new event. If an earlier one has its name, as a weekly one's does, the date is added to it."""
    if len(events.running(ctx.db, ctx.server.id)) >= MOST_RUNNING:
        raise Refusal(f"A server runs at most {MOST_RUNNING} events at a time. End one with /event end.")
    limits.check_events(ctx)
    name = naming.free_name(event, events.of_server(ctx.db, ctx.server.id))
    return events.add(ctx.db, event._replace(name=name, check_in=event.check_in or event.rules.checks_in_each_round))


@dataclass(frozen=True)
class Created(ChangeResult):
    can_start: bool = False
    copied: str | None = None  # A sentence on which event the entrants were copied from, and who was left out.


class CreateEvent(Change):
    name: str
    format: FormatKey
    rounds: int | None = None
    points: str | None = None
    box_size: int | None = None
    tiebreaks: str | None = None
    like: str | None = None
    ladder: LadderChoice = None
    check_in: bool | None = None
    series: str | None = None
    top_value: int | None = None
    reach: int | None = None

    def make(self, ctx: Context) -> ChangeResult:
        rules = registry.named(self.format)
        options.check(rules, dict(self))
        earlier = load(ctx, newest_named(ctx, self.like).id) if self.like else None
        ladder = ctx.ladder(self.ladder or (earlier.ladder.id if earlier else None), in_play=True)
        model = earlier.event if earlier and earlier.event.format == self.format else None
        usual_tiebreaks = model.tiebreaks if model else rules.default_tiebreaks
        usual_points = earlier.event.points if earlier and rules.takes("points") else Points()
        event = Event(
            0,
            ctx.server.id,
            ladder.id,
            names.clean(self.name),
            self.format,
            self.rounds or (model.rounds if model else None),
            options.parse_points(self.points) if self.points else usual_points,
            self.box_size or (model.box_size if model else USUAL_BOX_SIZE),
            options.parse_tiebreaks(self.tiebreaks, rules) if self.tiebreaks else usual_tiebreaks,
            local(ctx.now, ctx.server.zone).date(),
            ctx.caller.channel_id,
            team_size=earlier.event.team_size if earlier else 1,
            check_in=bool(model and model.check_in) if self.check_in is None else self.check_in,
            top_value=self.top_value or (model.top_value if model else None),
            reach=self.reach or (model.reach if model else None),
        )
        event = add_event(ctx, event)
        usual_series = earlier.series if earlier else None
        series.move_event(ctx, event, series.find_or_add(ctx, self.series) if self.series else usual_series)
        entered, left_out = _copy_entrants(ctx, earlier, event) if earlier else (0, [])
        done = log_entry(LogKind.CREATE_EVENT, event=event.name, ladder=ladder.name)
        copied = _say_copied(ctx, earlier.event, entered, left_out) if earlier else None
        return Created(
            done,
            needs_preview=False,
            is_public=False,
            event_id=event.id,
            can_start=entered > 1 and not event.check_in,
            copied=copied,
        )


class RepeatEvent(Change):
    """Starts an event again under its name, like the newest of that name."""

    event_id: int

    def make(self, ctx: Context) -> ChangeResult:
        name = naming.undated(find(ctx, self.event_id).name)
        for event in events.running(ctx.db, ctx.server.id):
            if names.key(naming.undated(event.name)) == names.key(name):  # As after a second press.
                raise Refusal(f"{event.name} is running. End it first, or press New event for another beside it.")
        return CreateEvent(name=name, format=newest_named(ctx, name).format, like=name).make(ctx)


def _say_copied(ctx: Context, earlier: Event, entered: int, left_out: list[str]) -> str:
    name = naming.unique_names(events.of_server(ctx.db, ctx.server.id))[earlier.id]
    running = ", which is still running" if earlier.status == "running" else ""
    removed = f" I left out {listed(left_out, 5)}, whom an organiser took out of it; /event add enters them."
    return f"I copied {counted(entered, 'entrant')} from {name}{running}.{removed if left_out else ''}"


def _carried_over(earlier: State, event: Event) -> list[Entrant]:
    """Returns the earlier event's entrants as they start the new one."""
    is_same_format = event.format == earlier.event.format
    carried = earlier.format.carry_over(earlier.snapshot_with_margins(), event.box_size) if is_same_format else None
    afresh = [Entrant(e.id, e.players, e.seed, is_present=e.is_present) for e in earlier.entrants.values()]
    return afresh if carried is None else carried


def _copy_entrants(ctx: Context, earlier: State, event: Event) -> tuple[int, list[str]]:
    """Enters those of an earlier event who can play. Returns how many, and the names left out for being removed."""
    removed = events.removed(ctx.db, earlier.event.id)
    able = [
        entrant
        for entrant in _carried_over(earlier, event)
        if entrant.is_present or earlier.format.copies_leavers
        if all(
            p.retired_at is None and not p.suspended_until and earlier.entrant_of(p.id) == entrant.id
            for p in earlier.teams[entrant.id]
        )
    ]
    copied = [entrant for entrant in able if entrant.is_present or removed.isdisjoint(earlier.ids(entrant.id))]
    entering.check_size(event, len(copied))
    for seed, entrant in enumerate(copied, 1):
        entering.check_team(ctx, event, earlier.teams[entrant.id])
        new_id = events.enter(ctx.db, event.id, earlier.ids(entrant.id))
        fresh = Entrant(new_id, entrant.players, seed, entrant.box, last_box=entrant.last_box)
        events.save_entrants(ctx.db, [fresh._replace(was_no_show=entrant.was_no_show)])
    return len(copied), [earlier.name(entrant.id) for entrant in able if entrant not in copied]
