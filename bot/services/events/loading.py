"""Reading an event from the database.

A large event has thousands of pairings. So a use case reads it again only after writing something, and one that enters
a result reads only the roster and the pairings that it needs.
"""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import fields, replace
from operator import attrgetter
from typing import NamedTuple, TypeVar

from bot.errors import Refusal
from bot.ladder import names
from bot.language import tr
from bot.services.core import people, titles
from bot.services.core.context import Context, Who
from bot.services.events.finding import EventChoice, find
from bot.services.events.roster import Roster
from bot.services.events.state import State
from bot.storage import events, pairings, series
from bot.storage.events import Event
from bot.storage.ladders import Ladder
from bot.storage.pairings import Pairing

R = TypeVar("R", bound=Roster)


class _Loaded(NamedTuple):
    roster: Roster  # It is a State once the pairings have been read too.
    total_changes: int  # SQLite's count of the rows that this connection had written by then.


def read_roster(ctx: Context, event: Event) -> Roster:
    entrants = {entrant.id: entrant for entrant in events.entrants(ctx.db, event.id)}
    records = people.by_ids(ctx, {player for entrant in entrants.values() for player in entrant.players})
    records |= {own: people.current(ctx, record) for own, record in records.items() if record.merged_into}
    teams = {entrant.id: list(map(records.__getitem__, entrant.players)) for entrant in entrants.values()}
    left = [entrant.id for entrant in entrants.values() if not entrant.is_present]
    teams_left = Counter(player.id for entrant in left for player in teams[entrant])
    sharing = [entrant for entrant in left if any(teams_left[player.id] > 1 for player in teams[entrant])]
    theirs = pairings.posted_for(ctx.db, event, sharing) if sharing else []
    last_rounds = {entrant: pairing.round for pairing in theirs for entrant in pairing.entrants if entrant in sharing}
    ladder = ctx.ladder(event.ladder_id)
    counts_for = series.get(ctx.db, event.series_id) if event.series_id else None
    title = titles.name_of(ctx, event.title_id)
    return Roster(event, ladder, ctx.style(ladder), entrants, teams, last_rounds, counts_for, title)


def with_pairings(roster: Roster, found: list[Pairing]) -> State:
    return State(**{field.name: getattr(roster, field.name) for field in fields(Roster)}, pairings=found)


def _keep(ctx: Context, roster: R) -> R:
    ctx.loaded_events[roster.event.id] = _Loaded(roster, ctx.db.total_changes)
    return roster


def load_roster(ctx: Context, choice: EventChoice, *, or_newest: bool = False) -> Roster:
    """Returns the event and its entrants. They are read again only if this use case has written anything since."""
    event = find(ctx, choice, or_newest=or_newest)
    loaded: _Loaded | None = ctx.loaded_events.get(event.id)
    if loaded and loaded.total_changes == ctx.db.total_changes:
        return loaded.roster
    return _keep(ctx, read_roster(ctx, event))


def load(ctx: Context, choice: EventChoice, *, or_newest: bool = False) -> State:
    """Returns the whole event. It is read again only if this use case has written anything since."""
    roster = load_roster(ctx, choice, or_newest=or_newest)
    if isinstance(roster, State):
        return roster
    return _keep(ctx, with_pairings(roster, pairings.of_event(ctx.db, roster.event.id)))


def load_in_play(ctx: Context, event_id: int, also: Collection[int] = ()) -> State:
    """Returns the event for showing its games and its next step, but not its table.

    Of an event that is paired round by round, it reads only the newest round and the next, those with a game open,
    and `also` these. A season has dozens of others.
    """
    roster = load_roster(ctx, event_id)
    if isinstance(roster, State) or roster.format.is_drawn_whole:
        return load(ctx, event_id)
    numbers = {roster.event.posted, roster.event.posted + 1, *pairings.open_rounds(ctx.db, event_id), *also}
    return with_pairings(roster, pairings.of_rounds(ctx.db, event_id, numbers))


def last_roster(ctx: Context, event_id: int) -> Roster:
    """Returns the roster that this use case loaded last, for a caller that has changed only matches and pairings."""
    loaded: _Loaded | None = ctx.loaded_events.get(event_id)
    return loaded.roster if loaded else load_roster(ctx, event_id)


def load_changed(ctx: Context, event_id: int, changed: Collection[Pairing]) -> State:
    """Returns the whole event, for a caller that has changed only its row and these pairings since the last load."""
    last, ids = last_roster(ctx, event_id), {pairing.id for pairing in changed}
    if last.last_rounds:  # These come from the pairings, so the roster may have changed too.
        return load(ctx, event_id)
    if isinstance(last, State):
        unchanged = (pairing for pairing in last.pairings if pairing.id not in ids)
        current = sorted([*unchanged, *pairings.by_ids(ctx.db, ids)], key=attrgetter("position"))
    else:
        current = pairings.of_event(ctx.db, event_id)
    return _keep(ctx, with_pairings(replace(last, event=find(ctx, event_id)), current))


def check_is_running(ctx: Context, event: Event) -> None:
    if event.status != "running":
        raise Refusal(
            tr("{event} is over. An organiser can reopen an ended event with /event end undo:true.", event=event.name)
        )
    ctx.ladder(event.ladder_id, in_play=True)


def load_running(ctx: Context, choice: EventChoice) -> State:
    state = load(ctx, choice)
    check_is_running(ctx, state.event)
    return state


def entrants_named(ctx: Context, roster: Roster, who: Who) -> list[int]:
    """Returns the team that is shown under a name, or else the entrants of that player, the present one first."""
    if isinstance(who, str):
        # Comparing every entrant's name is slow, and is needed only for a name that is no entered player's.
        wanted, record = names.key(who), people.by_typed_name(ctx, who)
        theirs = roster.entrants_of(record.counts_as) if record else []
        for entrant in theirs or roster.entrants:
            if roster.entrants[entrant].is_present and names.key(roster.name(entrant)) == wanted:
                return list(dict.fromkeys([entrant, *theirs]))
    player = people.find(ctx, who)
    found = roster.entrants_of(player.id)
    if not found:
        raise Refusal(
            tr(
                "{name} is not in {event}. An organiser enters them with /event add.",
                name=player.name,
                event=roster.event.name,
            )
        )
    return found


def entrant_named(ctx: Context, roster: Roster, who: Who) -> int:
    return entrants_named(ctx, roster, who)[0]


def _is_between(roster: Roster, pairing: Pairing, sides: Sequence[Collection[int]]) -> bool:
    """Whether these players are the pairing's. Of two entrants with the same players, only the one in use counts."""
    is_current = all(roster.entrant_with(roster.ids(entrant)) == entrant for entrant in pairing.entrants)
    return is_current and roster.match_sides(roster.as_played(pairing, sides), sides) is not None


def open_pairings(ctx: Context, ladder: Ladder, sides: Sequence[Collection[int]]) -> list[tuple[Roster, Pairing]]:
    """Returns the first unplayed pairing between these sides of players in each of the ladder's running events."""
    found = []
    for event in events.running(ctx.db, ctx.server.id):
        if event.ladder_id == ladder.id and event.posted:
            roster = load_roster(ctx, event.id)
            theirs = pairings.postponed_last(pairings.posted_for(ctx.db, event, roster.entrants_of(min(sides[0]))))
            if pairing := next((p for p in theirs if p.is_unplayed and _is_between(roster, p, sides)), None):
                found.append((roster, pairing))
    return found
