"""Setting an event's seeds before its draw: /event seed, and the Seeding form."""

from dataclasses import replace
from typing import Literal, NamedTuple

from bot.errors import Refusal
from bot.language import tr
from bot.pairing.snapshot import Seeding
from bot.services.core import people
from bot.services.core.changes import ChangeResult, Section
from bot.services.core.context import Context, Who
from bot.services.core.log_entries import LogKind, log_entry
from bot.services.events import cuts, entering, leavers, options, round_pairing, updates, views
from bot.services.events.loading import entrant_named, load, load_running
from bot.services.events.rounds import OnEvent
from bot.services.events.state import State
from bot.storage import events
from bot.storage.events import Event
from bot.words import listed

MOST_TABLES = 20  # With the four other ways to seed, they fit one menu.
MOST_SEEDS_SHOWN = 16


def _load_undrawn(ctx: Context, event: str | int | None) -> State:
    state = load_running(ctx, event)
    options.check(state.format, {"seeding": "rating"})
    if state.event.posted:
        raise Refusal(
            tr(
                "{event} has begun, so its seeds are fixed. /event undo takes back its rounds or draw.",
                event=state.event.name,
            )
        )
    return state


class SeedingForm(NamedTuple):
    state: State
    tables: list[Event]  # The other events that could seed it, the newest first.


def for_the_form(ctx: Context, event_id: int) -> SeedingForm:
    ctx.require_organiser(tr("Only an organiser can seed an event."))
    state = _load_undrawn(ctx, event_id)
    others = [e for e in views.known_events(ctx) if e.id == state.event.seeded_from or (e.posted and e.id != event_id)]
    others.sort(key=lambda event: (event.id != state.event.seeded_from, -event.id))
    return SeedingForm(state, others[:MOST_TABLES])


def _put_first(ctx: Context, state: State, named: list[Who]) -> list[int]:
    """Seeds these entrants by hand, in place of any who were, and returns them."""
    first = list(dict.fromkeys(entrant_named(ctx, state, who) for who in named))
    seeds = {entrant: seed for seed, entrant in enumerate(first, 1)}
    events.save_entrants(ctx.db, [e._replace(hand_seed=seeds.get(e.id, 0)) for e in state.entrants.values()])
    return first


def _new_order(ctx: Context, event_id: int) -> Section:
    """Has the next draw made afresh, and lists its seeds. Boxes that come from an earlier cycle's results stay."""
    if not (state := load(ctx, event_id)).is_carried_over:
        events.save_entrants(ctx.db, [entrant._replace(box=0) for entrant in state.entrants.values()])
    state = updates.refresh(ctx, event_id, [])
    present = {entrant: state.entrants[entrant] for entrant in state.present}
    order = round_pairing.seeds(ctx, state, replace(state.snapshot, entrants=present)) if present else []
    seeds = [f"{seed}. {state.name(entrant.id)}" for seed, entrant in enumerate(order, 1)]
    return tr("Seeds"), [listed(seeds, MOST_SEEDS_SHOWN)] if seeds else []


def _start_afresh(ctx: Context, state: State) -> list[Section]:
    events.save_entrants(ctx.db, [e._replace(last_box=0, was_no_show=False) for e in state.entrants.values()])
    return [(tr("Starting afresh"), [tr("The places that were carried over from the last one no longer count.")])]


class SeedByHand(OnEvent):
    players: tuple[Who, ...]

    def make(self, ctx: Context) -> ChangeResult:
        state = _load_undrawn(ctx, self.event)
        first = _put_first(ctx, state, list(self.players))
        done = log_entry(LogKind.SEED_BY_HAND, event=state.event.name, entrants=[state.ids(e) for e in first])
        return ChangeResult(done, needs_preview=False, is_public=False, notes=[_new_order(ctx, state.event.id)])


class ChangeSeeding(OnEvent):
    """Sets all that the Seeding form holds."""

    order: Seeding | Literal["carried"] | int  # A number is the id of the event whose table gives the order.
    top: int | None = None  # The entrants become the best so many of that table.
    first: str = ""  # The typed names of those who are seeded by hand.
    box_size: int | None = None

    def _cut(self, ctx: Context, state: State, earlier: State, top: int) -> list[Section]:
        """Makes the best of the earlier event the only entrants. Returns the preview's sections on that."""
        cut = cuts.best(ctx, earlier, top)
        kept = {state.entrant_with(earlier.ids(entrant)) for entrant in cut.entrants}
        out = [entrant for entrant in state.entrants if entrant not in kept]
        for entrant in out:
            leavers.withdraw(ctx, state, entrant)
        entered = entering.enter(ctx, load(ctx, state.event.id), [earlier.teams[entrant] for entrant in cut.entrants])
        new = [earlier.name(entrant) for entrant in cut.entrants if earlier.ids(entrant) in entered]
        lines = [
            (tr("Taken out"), listed(list(map(state.name, out)))),
            (tr("Entered", context="added to an event"), listed(new)),
            (tr("The cut"), " ".join(cut.remarks)),
        ]
        return [(heading, [line]) for heading, line in lines if line]

    def make(self, ctx: Context) -> ChangeResult:
        state = _load_undrawn(ctx, self.event)
        earlier = load(ctx, self.order) if isinstance(self.order, int) else None
        options.check(state.format, {"box_size": self.box_size, "top": self.top}, is_cut=True)
        if self.top and not earlier:
            raise Refusal(tr("Choose the event whose best so many play, or leave that number empty."))
        if earlier:
            cuts.check_has_a_table(earlier)
        goes_on = self.order == "carried" and self.box_size in (None, state.event.box_size)
        afresh = _start_afresh(ctx, state) if state.is_carried_over and not goes_on else []
        cut = self._cut(ctx, load(ctx, state.event.id), earlier, self.top) if earlier and self.top else []
        state = load(ctx, state.event.id)
        old = state.event
        new = old._replace(seeded_from=earlier.event.id if earlier else None, box_size=self.box_size or old.box_size)
        new = new._replace(cut_from=new.seeded_from if self.top else old.cut_from)
        if not isinstance(self.order, int) and self.order != "carried":
            new = new._replace(seeding=self.order)
        events.save(ctx.db, new)
        typed = people.typed_names(ctx, self.first.replace("\n", ","))
        still_in = [name for name in typed if not cut or state.playing_as(people.find(ctx, name).id)]
        _put_first(ctx, state, list(still_in))
        updates.touch_podiums(ctx, old.cut_from, new.cut_from)
        terms = [(player, None) for entrant in state.present for player in state.teams[entrant]]
        done, seeds = log_entry(LogKind.SEED, event=old.name), _new_order(ctx, old.id)
        return ChangeResult(
            done, needs_preview=bool(afresh or cut), is_public=False, notes=[*afresh, *cut, seeds], terms=terms
        )
