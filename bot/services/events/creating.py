"""Starting an event, afresh or like an earlier one."""

import re
from dataclasses import dataclass
from typing import get_args

from bot.errors import Refusal, check_range, quoted
from bot.formats.times import local
from bot.ladder import names
from bot.pairing import registry
from bot.pairing.boards import MOST_IN_A_BOX, MOST_ROUNDS, Points, TieBreak
from bot.pairing.format import Format, Option
from bot.pairing.registry import FormatKey
from bot.pairing.snapshot import Entrant
from bot.services.core import limits
from bot.services.core.changes import Change, ChangeResult
from bot.services.core.context import Context, LadderChoice
from bot.services.core.log_entries import LogKind, log_entry
from bot.services.events import entering, naming
from bot.services.events.finding import find, newest_named
from bot.services.events.loading import load
from bot.services.events.state import State
from bot.storage import events
from bot.storage.events import Event
from bot.words import counted, listed

USUAL_BOX_SIZE = 5
MOST_RUNNING = 25


def parse_points(text: str) -> Points:
    parts = re.split(r"\s*[/;-]\s*|,\s+|\s+", text.strip().replace("½", "0.5"))
    if len(parts) == 1:
        parts = parts[0].split(",")
    if len(parts) == 3 and all(re.fullmatch(r"[0-9]{1,2}([.,][0-9])?", part) for part in parts):
        win, draw, loss = (float(part.replace(",", ".")) for part in parts)
        if win >= draw >= loss and win > loss:
            return Points(win, draw, loss)
    raise Refusal(f"I could not read the points {quoted(text)}. Give a win's, a draw's and a loss's, like 3/1/0.")


def parse_tiebreaks(text: str, rules: Format) -> tuple[TieBreak, ...]:
    known: dict[str, TieBreak] = {name: name for name in rules.tiebreaks}
    typed = [re.sub(r"[-\s]+", "_", part.strip().casefold()) for part in text.split(",") if part.strip()]
    if typed == ["none"]:
        return ()
    for name in typed:
        if name not in known:
            raise Refusal(f"I know no tie-break {quoted(name)}. Choose from: {', '.join(known)}; or none.")
    return tuple(dict.fromkeys(known[name] for name in typed))


def add_event(ctx: Context, event: Event) -> Event:
    """Stores a new event. If an earlier one has its name, as a weekly one's does, the date is added to it."""
    if len(events.running(ctx.db, ctx.server.id)) >= MOST_RUNNING:
        raise Refusal(f"A server runs at most {MOST_RUNNING} events at a time. End one with /event end.")
    limits.check_events(ctx)
    return events.add(ctx.db, event._replace(name=naming.free_name(event, events.of_server(ctx.db, ctx.server.id))))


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

    def make(self, ctx: Context) -> ChangeResult:
        rules = registry.named(self.format)
        self._check_options(rules)
        earlier = load(ctx, newest_named(ctx, self.like).id) if self.like else None
        ladder = ctx.ladder(self.ladder or (earlier.ladder.id if earlier else None), in_play=True)
        model = earlier.event if earlier and earlier.event.format == self.format else None
        usual_tiebreaks = model.tiebreaks if model else rules.default_tiebreaks
        event = Event(
            0,
            ctx.server.id,
            ladder.id,
            names.clean(self.name),
            self.format,
            self.rounds or (model.rounds if model else None),
            parse_points(self.points) if self.points else (earlier.event.points if earlier else Points()),
            self.box_size or (model.box_size if model else USUAL_BOX_SIZE),
            parse_tiebreaks(self.tiebreaks, rules) if self.tiebreaks else usual_tiebreaks,
            local(ctx.now, ctx.server.zone).date(),
            ctx.caller.channel_id,
            team_size=earlier.event.team_size if earlier else 1,
        )
        event = add_event(ctx, event)
        entered, left_out = _copy_entrants(ctx, earlier, event) if earlier else (0, [])
        done = log_entry(LogKind.CREATE_EVENT, event=event.name, ladder=ladder.name)
        copied = _say_copied(ctx, earlier.event, entered, left_out) if earlier else None
        return Created(
            done, needs_preview=False, is_public=False, event_id=event.id, can_start=entered > 1, copied=copied
        )

    def _check_options(self, rules: Format) -> None:
        check_range("The number of rounds", self.rounds, 1, MOST_ROUNDS)
        check_range("The size of a box", self.box_size, 2, MOST_IN_A_BOX)
        for option in get_args(Option):
            if getattr(self, option) and not rules.takes(option):
                takers = [key for key, other in registry.FORMATS.items() if other.takes(option)]
                usual = f"The format {rules.key} takes no {option}. Leave it out."
                if len(takers) == 1:
                    usual = f"Only the format {takers[0]} has a {option}. Leave it out."
                raise Refusal(rules.option_refusals.get(option, usual))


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
        events.save_entrants(ctx.db, [entrant._replace(id=new_id, seed=seed, is_present=True)])
    return len(copied), [earlier.name(entrant.id) for entrant in able if entrant not in copied]
