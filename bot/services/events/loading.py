"""Reading an event from the database. A large one has thousands of pairings, so a use case reads it only once."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from operator import attrgetter
from typing import NamedTuple

from bot.errors import Refusal
from bot.ladder import names
from bot.services.core import people
from bot.services.core.context import Context, Who
from bot.services.events.finding import EventChoice, find
from bot.services.events.state import State
from bot.storage import events, pairings
from bot.storage.events import Event
from bot.storage.ladders import Ladder
from bot.storage.pairings import Pairing


class _Loaded(NamedTuple):
    state: State
    total_changes: int  # SQLite's count of the rows that this connection had written by then.


def read(ctx: Context, event: Event) -> State:
    entrants = events.entrants(ctx.db, event.id)
    records = people.by_ids(ctx, {player for entrant in entrants for player in entrant.players})
    teams = {e.id: [people.current(ctx, records[player]) for player in e.players] for e in entrants}
    by_id = {entrant.id: entrant for entrant in entrants}
    return State(event, ctx.ladder(event.ladder_id), by_id, teams, pairings.of_event(ctx.db, event.id))


def _keep(ctx: Context, state: State) -> State:
    ctx.loaded_events[state.event.id] = _Loaded(state, ctx.db.total_changes)
    return state


def load(ctx: Context, choice: EventChoice, *, or_newest: bool = False) -> State:
    """Returns the event as it is now. It is read again only if this use case has written anything since."""
    event = find(ctx, choice, or_newest=or_newest)
    loaded: _Loaded | None = ctx.loaded_events.get(event.id)
    return loaded.state if loaded and loaded.total_changes == ctx.db.total_changes else _keep(ctx, read(ctx, event))


def load_changed(ctx: Context, event_id: int, changed: Collection[Pairing]) -> State:
    """Returns the event as it is now, reading again only its own row and the `changed` pairings.

    The caller must know that no other pairing and no entrant has changed since this use case last loaded the event.
    """
    loaded: _Loaded | None = ctx.loaded_events.get(event_id)
    if loaded is None:
        return load(ctx, event_id)
    ids, event = {pairing.id for pairing in changed}, find(ctx, event_id)
    old, new = [p for p in loaded.state.pairings if p.id in ids], pairings.by_ids(ctx.db, ids)
    if (old, loaded.state.event) == (new, event):
        return _keep(ctx, loaded.state)
    by_id = {pairing.id: pairing for pairing in new}
    if [pairing.position for pairing in old] == [pairing.position for pairing in new]:
        current = [by_id.get(pairing.id, pairing) for pairing in loaded.state.pairings]
    else:
        current = sorted([*(p for p in loaded.state.pairings if p.id not in ids), *new], key=attrgetter("position"))
    return _keep(ctx, replace(loaded.state, event=event, pairings=current))


def load_running(ctx: Context, choice: EventChoice) -> State:
    state = load(ctx, choice)
    if state.event.status != "running":
        raise Refusal(f"{state.event.name} is over. An organiser can reopen an ended event with /event end undo:true.")
    ctx.ladder(state.ladder.id, in_play=True)
    return state


def entrants_named(ctx: Context, state: State, who: Who) -> list[int]:
    """Returns the team that is shown under a name, or else the entrants of that player, the present one first."""
    if isinstance(who, str):
        wanted = names.key(who)
        for entrant in state.present:
            if names.key(state.name(entrant)) == wanted:
                return [entrant]
    player = people.find(ctx, who)
    found = state.entrants_of(player.id)
    if not found:
        raise Refusal(f"{player.name} is not in {state.event.name}. An organiser enters them with /event add.")
    return found


def entrant_named(ctx: Context, state: State, who: Who) -> int:
    return entrants_named(ctx, state, who)[0]


def _is_between(state: State, pairing: Pairing, sides: Sequence[Collection[int]]) -> bool:
    """Whether these players are the pairing's. Of two entrants with the same players, only the one in use counts."""
    is_current = all(state.entrant_with(state.ids(entrant)) == entrant for entrant in pairing.entrants)
    return is_current and state.match_sides(pairing, sides) is not None


def open_pairings(ctx: Context, ladder: Ladder, sides: Sequence[Collection[int]]) -> list[tuple[State, Pairing]]:
    """Returns the first unplayed pairing between these sides of players in each of the ladder's running events."""
    found = []
    for event in events.running(ctx.db, ctx.server.id):
        if event.ladder_id == ladder.id and event.posted:
            state = load(ctx, event.id)
            own = set(state.entrants_of(min(sides[0])))
            theirs = (p for p in state.unplayed if not own.isdisjoint(p.entrants) and _is_between(state, p, sides))
            if pairing := next(theirs, None):
                found.append((state, pairing))
    return found
