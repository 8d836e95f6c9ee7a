"""Starting an event, afresh or like an earlier one."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.errors import Refusal
from bot.formats.times import local
from bot.ladder import names
from bot.language import Phrase, tr, tr_count
from bot.pairing import registry
from bot.pairing.boards import Points
from bot.pairing.registry import FormatKey
from bot.pairing.snapshot import Entrant, Seeding
from bot.services.core import limits, titles
from bot.services.core.changes import Change, ChangeResult
from bot.services.core.context import Context, LadderChoice
from bot.services.core.log_entries import LogKind, log_entry
from bot.services.events import cuts, entering, naming, options, series, updates
from bot.services.events.finding import find, newest_named
from bot.services.events.loading import load
from bot.services.events.state import State
from bot.storage import events
from bot.storage.events import Event
from bot.storage.ladders import Ladder
from bot.words import listed, shortened

MOST_RUNNING = 25
CARD_POINTS = Points(3, 1, 0)
_KNOCKOUT_NAME = Phrase("{event} knock-out", context="name of the event that follows a group stage")
# The options that an event stores as they were given, and passes on to one of its format that is `like` it.
_PLAIN_OPTIONS = (
    "rounds", "box_size", "check_in", "seeding", "third_place", "best_of", "top_value", "reach", "courts", "table_size",
)  # fmt: skip


def add_event(ctx: Context, event: Event) -> Event:
    """Stores a new event. If an earlier one has its name, as a weekly one's does, the date is added to it."""
    if len(events.running(ctx.db, ctx.server.id)) >= MOST_RUNNING:
        raise Refusal(tr("A server runs at most {most} events at a time. End one with /event end.", most=MOST_RUNNING))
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
    like: str | int | None = None  # A typed name, or a button's id.
    ladder: LadderChoice = None
    check_in: bool | None = None
    seeding: Seeding | None = None
    top: int | None = None
    series: str | None = None
    third_place: bool | None = None
    best_of: int | None = None
    bye_points: float | None = None
    top_value: int | None = None
    reach: int | None = None
    courts: int | None = None
    table_size: int | None = None
    game: str | None = None

    def _with_usual_options(self, ctx: Context, ladder: Ladder, earlier: State | None) -> Event:
        """Returns the new event with the options that it has unless others are given."""
        rules, today = registry.named(self.format), local(ctx.now, ctx.server.zone).date()
        event = Event(
            0, ctx.server.id, ladder.id, names.clean(self.name), rules.key, None, rules.usual_points,
            rules.usual_box_size, rules.default_tiebreaks, today, ctx.caller.channel_id,
        )  # fmt: skip
        if rules.card_tiebreaks and ctx.server.style.plays_cards:
            event = event._replace(points=CARD_POINTS, tiebreaks=rules.card_tiebreaks)
        if earlier is None:
            return event
        old = earlier.event
        if rules.takes("points") and old.rules.takes("points"):
            event = event._replace(points=old.points if rules.takes("bye_points") else old.points._replace(bye=None))
        kept = (
            (*_PLAIN_OPTIONS, "tiebreaks", "top") if old.format == rules.key else ["best_of"] * rules.takes("best_of")
        )
        return event._replace(
            team_size=old.team_size if rules.allows_teams else 1,
            title_id=old.title_id,
            **{name: getattr(old, name) for name in kept},
        )

    def _event(self, ctx: Context, ladder: Ladder, earlier: State | None) -> Event:
        event = self._with_usual_options(ctx, ladder, earlier)
        event = event._replace(**{name: value for name, value in self if name in _PLAIN_OPTIONS and value is not None})
        if self.points:
            event = event._replace(points=options.parse_points(self.points))
        if self.bye_points is not None:
            event = event._replace(points=options.with_bye(event.points, self.bye_points))
        if self.tiebreaks:
            event = event._replace(tiebreaks=options.parse_tiebreaks(self.tiebreaks, event.rules))
        if self.game:
            event = event._replace(title_id=titles.ensure(ctx, self.game))
        if earlier and self.top:
            return event._replace(seeded_from=None if self.seeding else earlier.event.id, cut_from=earlier.event.id)
        return event._replace(top=self.top or event.top)

    def make(self, ctx: Context) -> ChangeResult:
        rules = registry.named(self.format)
        options.check(rules, dict(self), is_cut=self.like is not None)
        like = newest_named(ctx, self.like).id if isinstance(self.like, str) else self.like
        earlier = load(ctx, like) if like else None
        ladder = ctx.ladder(self.ladder or (earlier.ladder.id if earlier else None), in_play=True)
        if not (rules.is_one_against_one or (system := ctx.system(ladder)).rates_groups):
            raise Refusal(
                tr(
                    "{ladder} is rated by {system}, which rates only one player against one, and so not the format "
                    "{format}. Set ladder to one on elo or openskill; /ladder create makes one.",
                    ladder=ladder.name,
                    system=system.title,
                    format=rules.title,
                )
            )
        event = add_event(ctx, self._event(ctx, ladder, earlier))
        usual_series = earlier.series if earlier else None
        series.move_event(ctx, event, series.find_or_add(ctx, self.series) if self.series else usual_series)
        entered, copied = self._copy(ctx, earlier, event) if earlier else (0, None)
        updates.touch_podiums(ctx, event.cut_from)
        return Created(
            log_entry(LogKind.CREATE_EVENT, event=event.name, ladder=ladder.name),
            needs_preview=False,
            is_public=False,
            event_id=event.id,
            can_start=entered >= rules.fewest_entrants and not event.check_in,
            copied=copied,
        )

    def _copy(self, ctx: Context, earlier: State, event: Event) -> tuple[int, str]:
        """Enters an earlier event's entrants, or its best. Returns how many, and sentences that say who they are."""
        name = naming.unique_names(events.of_server(ctx.db, ctx.server.id))[earlier.event.id]
        running = [tr("{event} is still running.", event=name)] if earlier.event.status == "running" else []
        if self.top:
            cut = cuts.best(ctx, earlier, self.top)
            _enter(ctx, earlier, event, [_afresh(earlier.entrants[entrant]) for entrant in cut.entrants])
            taken = _taken(len(cut.entrants), name, self.top if earlier.format.has_groups else None)
            return len(cut.entrants), " ".join([taken, *running, *cut.remarks])
        copied, left_out = _to_copy(ctx, earlier, event, is_reseeded=self.seeding is not None)
        _enter(ctx, earlier, event, copied)
        count = len(copied)
        said = tr_count(
            "I copied {count} entrant from {event}.", "I copied {count} entrants from {event}.", count, event=name
        )
        removed = tr_count(
            "I left out {names}, whom an organiser took out of it; /event add enters them.",
            "I left out {names}, whom an organiser took out of it; /event add enters them.",
            len(left_out),
            names=listed(left_out, 5),
        )
        return count, " ".join([said, *running, *([removed] if left_out else [])])


class PlayOn(Change):
    """Starts the knock-out for those who have come through an event's groups."""

    event_id: int

    def make(self, ctx: Context) -> ChangeResult:
        state = load(ctx, self.event_id)
        event, key = state.event, state.format.leads_to
        if event.status != "ended" or key is None:
            raise Refusal(tr("{event} is no group stage that has ended. Press End on it first.", event=event.name))
        if later := cuts.bracket_among(events.cuts_of(ctx.db, event)):  # As after a second press.
            raise Refusal(
                tr(
                    "{knockout} has been made from {event} already. Organise has its buttons.",
                    knockout=later.name,
                    event=event.name,
                )
            )
        room = names.MAX_LENGTH - len(_KNOCKOUT_NAME.format(event=""))
        name = _KNOCKOUT_NAME.format(event=shortened(naming.undated(event.name), room))
        return CreateEvent(name=name, format=key, like=event.id, top=state.format.going_through(state.snapshot)).make(
            ctx
        )


class RepeatEvent(Change):
    """Starts an event again under its name, like the newest of that name."""

    event_id: int

    def make(self, ctx: Context) -> ChangeResult:
        name = naming.undated(find(ctx, self.event_id).name)
        for event in events.running(ctx.db, ctx.server.id):
            if names.key(naming.undated(event.name)) == names.key(name):  # As after a second press.
                raise Refusal(
                    tr("{event} is running. End it first, or press New event for another beside it.", event=event.name)
                )
        return CreateEvent(name=name, format=newest_named(ctx, name).format, like=name).make(ctx)


def _taken(count: int, event: str, of_each_group: int | None) -> str:
    if of_each_group:
        return tr_count(
            "I took {count} entrant: the best {top} of each group of {event}.",
            "I took {count} entrants: the best {top} of each group of {event}.",
            count,
            top=of_each_group,
            event=event,
        )
    return tr_count(
        "I took {count} entrant: the best of {event}.",
        "I took {count} entrants: the best of {event}.",
        count,
        event=event,
    )


def _afresh(entrant: Entrant) -> Entrant:
    return Entrant(entrant.id, entrant.players, entrant.seed, is_present=entrant.is_present)


def _to_copy(ctx: Context, earlier: State, event: Event, *, is_reseeded: bool) -> tuple[list[Entrant], list[str]]:
    """Returns those of an earlier event who can play, as they start the new one; and the names of the removed."""
    goes_on = event.format == earlier.event.format and not is_reseeded
    carried = earlier.format.carry_over(earlier.snapshot_with_margins(), event.box_size) if goes_on else None
    removed = events.removed(ctx.db, earlier.event.id)
    able = [
        entrant
        for entrant in (map(_afresh, earlier.entrants.values()) if carried is None else carried)
        if (entrant.is_present or earlier.format.copies_leavers) and cuts.can_enter(earlier, entrant.id)
    ]
    copied = [entrant for entrant in able if entrant.is_present or removed.isdisjoint(earlier.ids(entrant.id))]
    return copied, [earlier.name(entrant.id) for entrant in able if entrant not in copied]


def _enter(ctx: Context, earlier: State, event: Event, copied: Sequence[Entrant]) -> None:
    entering.check_size(event, len(copied))
    for entrant in copied:
        entering.check_team(ctx, event, earlier.teams[entrant.id])
        events.enter(ctx.db, event.id, earlier.ids(entrant.id), entrant.box)
    entered = zip(events.entrants(ctx.db, event.id), copied, strict=True)
    events.save_entrants(
        ctx.db, [new._replace(last_box=old.last_box, was_no_show=old.was_no_show) for new, old in entered]
    )
