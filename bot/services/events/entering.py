"""Entering players in an event and taking them out, before the start or after."""

from collections.abc import Sequence
from itertools import chain

from bot.errors import Refusal
from bot.language import tr
from bot.ratings.shape import shape_of
from bot.services.core import guests, people
from bot.services.core.changes import Change, ChangeResult, Section
from bot.services.core.context import Context, Who
from bot.services.core.log_entries import LogKind, log_entry
from bot.services.core.paging import Page, page_of
from bot.services.events import boards, leavers, seats, updates
from bot.services.events.finding import EventChoice
from bot.services.events.history import strengths
from bot.services.events.loading import entrant_named, load, load_running
from bot.services.events.state import State
from bot.storage import events, players
from bot.storage.events import Event
from bot.storage.players import Player
from bot.words import listed

MOST_IN_A_TEAM = 8
GUESTS_A_PAGE = 100
MOST_ALIKE = 2  # How many known players are named beside a new name.


def check_size(event: Event, entrants: int) -> None:
    most = event.rules.most_entrants
    if entrants > most:
        raise Refusal(
            tr(
                "An event of the format {format} holds at most {most} entrants. Start a second one.",
                format=event.format,
                most=most,
            )
        )


def largest_team(state: State) -> int:
    """Returns the largest team that is offered, by the event's format, the kind of club and the rating system."""
    return min(MOST_IN_A_TEAM, state.style.most_partners + 1) if state.format.allows_teams else 1


def check_team(ctx: Context, event: Event, team: Sequence[Player]) -> None:
    if len(team) > MOST_IN_A_TEAM or len({player.id for player in team}) < len(team):
        raise Refusal(
            tr(
                "A team is up to {most} different players. Check the one with {name} in it.",
                most=MOST_IN_A_TEAM,
                name=team[0].name,
            )
        )
    if len(team) > 1 and not event.rules.allows_teams:
        raise Refusal(
            tr("In {event} everyone plays alone. Enter {name} without a partner.", event=event.name, name=team[0].name)
        )
    if any(player.forgotten for player in team):
        raise Refusal(tr("A forgotten player takes no part in events. Add a new player instead."))
    for player in team:
        people.check_not_suspended(ctx, player)
    ctx.system(ctx.ladder(event.ladder_id)).check(shape_of((len(team), 1), (1, 2)))


def enter(ctx: Context, state: State, teams: Sequence[Sequence[Player]]) -> list[list[int]]:
    """Enters teams of one or more players, and returns the players of each team that was not in the event already."""
    entered: list[list[int]] = []
    late: list[int] = []
    seen: dict[int, frozenset[int]] = {}
    for team in teams:
        check_team(ctx, state.event, team)
        guests.admit(ctx, team)
        ids = [player.id for player in team]
        known = state.entrant_with(ids)
        for player in team:
            if seen.get(player.id, set(ids)) != set(ids) or state.playing_as(player.id) not in (None, known):
                raise Refusal(
                    tr(
                        "{name} is in {event} already, in another team or alone. "
                        "They can press Leave, or you can /event remove them, first.",
                        name=player.name,
                        event=state.event.name,
                    )
                )
        if ids[0] not in seen and not (known and state.entrants[known].is_present):
            entered.append(ids)
            if known:
                events.save_entrants(ctx.db, [state.entrants[known]._replace(is_present=True)])
            else:
                check_size(state.event, len(state.entrants) + len(late) + 1)
                late.append(events.enter(ctx.db, state.event.id, ids))
        seen |= dict.fromkeys(ids, frozenset(ids))
    if late and state.event.posted and state.format.is_drawn_whole:
        _add_to_the_draw(ctx, load(ctx, state.event.id), late)
    updates.refresh(ctx, state.event.id, None if state.format.is_drawn_whole else [])
    return entered


def _add_to_the_draw(ctx: Context, state: State, late: Sequence[int]) -> None:
    added = boards.apply(ctx, state, state.format.add_late(state.snapshot, late, strengths(ctx, state)))
    boards.tell_players(ctx, added)
    boards.post_up_to(ctx, state.event, added)


def _set_team_size(ctx: Context, state: State) -> State:
    """Sets the event's team size to that of most entrants, after an organiser's change. With none, it stays."""
    if state.present:
        events.save(ctx.db, state.event._replace(team_size=state.usual_team_size))
    return load(ctx, state.event.id)


def _smaller_sides(size: int) -> Section:
    if size == 1:
        line = tr("From now on, whoever joins plays alone.")
    else:
        line = tr("From now on, whoever joins is a team of {size}.", size=size)
    return tr("Smaller sides"), [line]


def uneven_sides(state: State) -> Section:
    """Returns a warning about the entrants who have more or fewer players than is usual in their event."""
    odd = [state.name(entrant) for entrant in state.present if len(state.teams[entrant]) != state.event.team_size]
    if state.event.team_size == 1:
        line = tr("Every entrant plays alone, except {names}.", names=listed(odd))
    else:
        line = tr("Every entrant is a team of {size}, except {names}.", size=state.event.team_size, names=listed(odd))
    return tr("Uneven sides"), [line] if odd else []


class AddEntrants(Change):
    event: EventChoice = None
    teams: tuple[tuple[Who | int, ...], ...]  # A number is a player's id, from the picker.
    adds_guests: bool = False  # A name that nobody has is a new guest's, and no refusal.

    def make(self, ctx: Context) -> ChangeResult:
        state = load_running(ctx, self.event)
        doubts: list[str] = []

        def player(who: Who | int) -> Player:
            if self.adds_guests and isinstance(who, str) and guests.is_unknown(ctx, who):
                doubts.extend(
                    tr("{name} is new, and is like {known}.", name=who, known=known.name)
                    for known in guests.resembling(ctx, who)[:MOST_ALIKE]
                )
                return guests.add(ctx, who)
            return people.chosen(ctx, who)

        entered = enter(ctx, state, [list(map(player, team)) for team in self.teams])
        if not entered:
            raise Refusal(tr("They are in {event} already.", event=state.event.name))
        for readmitted in events.removed(ctx.db, state.event.id).intersection(chain(*entered)):
            events.readmit(ctx.db, state.event.id, readmitted, readmitted)
        done = log_entry(LogKind.ADD_ENTRANTS, event=state.event.name, entrants=entered)
        size, after = state.event.team_size, _set_team_size(ctx, load(ctx, state.event.id))
        is_uneven = len({len(after.teams[entrant]) for entrant in after.present}) > 1
        notes: list[Section] = [(tr("May be one person"), doubts)] if doubts else []
        if is_uneven and (not state.present or any(len(team) != size for team in entered)):
            notes.append(uneven_sides(after))
        if after.event.team_size < size:
            notes.append(_smaller_sides(after.event.team_size))
        return ChangeResult(done, needs_preview=bool(notes), is_public=False, notes=notes)


class RemoveEntrant(Change):
    event: EventChoice = None
    player: Who

    def make(self, ctx: Context) -> ChangeResult:
        state = load_running(ctx, self.event)
        entrant = entrant_named(ctx, state, self.player)
        leavers.withdraw(ctx, state, entrant)
        tables = [pairing for pairing in state.unplayed if entrant in pairing.entrants and len(pairing.sides) > 2]
        for table in tables:
            seats.take_off(ctx, table, [entrant])
        forfeits = [p for p in leavers.forfeits(load(ctx, state.event.id)) if entrant in p.entrants]
        barred = [player for player in state.ids(entrant) if state.playing_as(player) in (None, entrant)]
        was_removed = events.removed(ctx.db, state.event.id).issuperset(barred)
        if was_removed and not (forfeits or tables or state.entrants[entrant].is_present):
            raise Refusal(
                tr("{name} was taken out of {event} already.", name=state.name(entrant), event=state.event.name)
            )
        events.note_removal(ctx.db, state.event.id, barred)
        note = leavers.confirm_forfeits(ctx, state, forfeits)
        _set_team_size(ctx, updates.refresh(ctx, state.event.id))
        done = log_entry(LogKind.REMOVE_ENTRANT, event=state.event.name, entrants=[state.ids(entrant)])
        return ChangeResult(done, needs_preview=bool(forfeits), is_public=False, notes=[note])


def teams_of(
    ctx: Context, event_id: int, chosen: Sequence[Who | int], typed: str = ""
) -> tuple[tuple[Who | int, ...], ...]:
    """Returns the chosen and the typed players as teams to enter: one each, or all together in an event for teams."""
    ctx.require_organiser(tr("Only an organiser can add guests."))
    state, picked = load_running(ctx, event_id), [*chosen, *people.typed_names(ctx, typed)]
    if not picked:
        raise Refusal(tr("Nobody was added. Choose a member, or type a guest's name."))
    if state.event.team_size == 1:
        return tuple(zip(picked))
    if len(picked) != state.event.team_size:
        raise Refusal(
            tr(
                "{event} is played in teams of {size}. Choose that many for one team, "
                "or enter any team with /event add, like: Ann + @Bob",
                event=state.event.name,
                size=state.event.team_size,
            )
        )
    return (tuple(picked),)


def guests_to_pick(ctx: Context, event_id: int, number: int) -> tuple[State, Page, list[Player]]:
    ctx.require_organiser(tr("Only an organiser can add guests."))
    state = load_running(ctx, event_id)
    present = {player for entrant in state.present for player in state.ids(entrant)}
    absent = [g for g in players.guests(ctx.db, ctx.server.id) if g.id not in present and g.retired_at is None]
    absent.sort(key=lambda guest: guest.name.casefold())
    page = page_of(number, len(absent), GUESTS_A_PAGE)
    return state, page, absent[page.offset : page.offset + GUESTS_A_PAGE]
