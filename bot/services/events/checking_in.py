"""Taking attendance: a member's I'm here and Can't come, and an organiser's commands and picker."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from bot.errors import Refusal
from bot.services.core import guests, people
from bot.services.core.changes import ChangeResult, Section
from bot.services.core.context import Context, Who
from bot.services.core.log_entries import LogKind, log_entry
from bot.services.core.paging import Page, page_of
from bot.services.events import attendance, joining, updates
from bot.services.events.attendance import Status
from bot.services.events.entering import AddEntrants
from bot.services.events.joining import Partners, PartnersWanted
from bot.services.events.loading import entrant_named, load, load_roster, load_running
from bot.services.events.rounds import OnEvent
from bot.services.events.state import State
from bot.storage import deadlines, events
from bot.storage.pairings import Pairing
from bot.words import listed

NAMES_A_PAGE = 75  # Three menus, which leave two rows for buttons.


class Answered(NamedTuple):
    """What a member's press has done."""

    state: State
    entrant: int
    round: int
    has_joined: bool = False
    lapses: bool = False  # The check-in holds only for tonight.


def _refresh(ctx: Context, state: State, number: int) -> State:
    """Redraws the event. Of its rounds, only the one that is being played can have changed."""
    state = load(ctx, state.event.id)
    return updates.refresh(ctx, state.event.id, state.of_round(number) if number <= state.event.posted else [])


def arrive(ctx: Context, event_id: int, partners: Partners | None = None) -> Answered | PartnersWanted:
    """Checks the caller in, after entering them if need be. If they are late, they meet any other latecomer.

    Only an organiser can give them the odd one out, who may have gone home with their bye.
    """
    state = load_running(ctx, event_id)
    entrant = state.playing_as(people.me(ctx))
    has_joined = entrant is None
    if has_joined and state.format.has_challenges:
        raise Refusal(f"You are not in {state.event.name}. Press Join to start last, or ask an organiser.")
    if entrant is None:
        joined = joining.join(ctx, event_id, partners)
        if isinstance(joined, PartnersWanted):
            return joined
        state, entrant = joined
    posted, is_tonight = state.event.posted, attendance.is_tonight(ctx, state) and not state.format.is_drawn_whole
    open_games = (pairing for pairing in state.of_round(posted) if pairing.is_unplayed and not pairing.is_postponed)
    if is_tonight and any(entrant in pairing.entrants for pairing in open_games):
        return Answered(state, entrant, posted)
    number = attendance.round_of_arrival(ctx, state, [entrant])
    attendance.mark_here(ctx, state, [entrant], number, is_own_word=True)
    # Said on the evening of one round, it may be a second press, and must not get them paired next week.
    lapses = is_tonight and number > posted and state.format.checks_in_each_round
    if lapses:
        deadlines.put(ctx.db, ctx.server.id, "check-in", entrant, ctx.now + attendance.EVENING)
    if number == posted:
        attendance.pair_latecomers(ctx, load(ctx, event_id), with_the_bye=False)
    return Answered(_refresh(ctx, state, number), entrant, number, has_joined, lapses)


def end_check_in(ctx: Context, entrant: int) -> None:
    """Lets a check-in lapse that was for a further round on the same evening."""
    if event := events.of_entrant(ctx.db, entrant):
        events.save_entrants(ctx.db, [load_roster(ctx, event.id).entrants[entrant]._replace(checked_in=0)])
        updates.refresh(ctx, event.id, [])


def stop_waiting(ctx: Context, event_id: int) -> None:
    """Ends the wait of latecomers who got no game, once their evening is over."""
    late = [entrant for entrant in events.entrants(ctx.db, event_id) if entrant.late_for]
    events.save_entrants(ctx.db, [entrant._replace(late_for=0) for entrant in late])
    updates.refresh(ctx, event_id, [])


def stay_away(ctx: Context, event_id: int) -> Answered:
    state = load_running(ctx, event_id)
    entrant, number = state.playing_as(people.me(ctx)), state.event.posted + 1
    if entrant is None:
        raise Refusal(f"You are not in {state.event.name}, so nobody expects you.")
    if entrant in attendance.waiting(state):  # It takes back their word for tonight.
        number = state.event.posted
        attendance.unmark(ctx, state, [entrant], number)
    elif attendance.statuses(state).get(entrant, "here") == "here":  # A bye that an organiser gave stays.
        attendance.mark_away(ctx, state, [entrant])
    return Answered(_refresh(ctx, state, number), entrant, number)


def _late_games(state: State, added: Sequence[Pairing]) -> list[Section]:
    """Returns the preview's sections on late games. `state` is from before they were added."""
    playing = {entrant for pairing in added for entrant in pairing.entrants}
    byes = [p for p in state.of_round(state.event.posted) if p.verdict == "bye" and p.entrants[0] in playing]
    rest = [state.name(entrant) for entrant in attendance.waiting(state) if entrant not in playing]
    return [
        ("Late games", [f"{state.style.board.capitalize()} {p.board}: {state.versus(p.sides)}" for p in added]),
        ("And so", [f"{state.name(*pairing.entrants)} no longer has the bye." for pairing in byes]),
        ("Waiting for another latecomer", [listed(rest)] if rest else []),
    ]


class PairLatecomers(OnEvent):
    def make(self, ctx: Context) -> ChangeResult:
        state = load_running(ctx, self.event)
        added, number = attendance.pair_latecomers(ctx, state, with_the_bye=True), state.event.posted
        if not added:
            raise Refusal(
                f"Round {number} of {state.event.name} has no latecomer who can be paired just now. "
                "/event pair sets a game by hand."
            )
        _refresh(ctx, state, number)
        entrants = [state.ids(entrant) for pairing in added for entrant in pairing.entrants]
        done = log_entry(LogKind.PAIR, event=state.event.name, round=number, entrants=entrants)
        return ChangeResult(done, is_public=False, notes=_late_games(state, added))


def _done(state: State, status: Status | None, entrants: Sequence[int], number: int) -> ChangeResult:
    kinds = {"here": LogKind.MARK_HERE, "away": LogKind.MARK_AWAY, "duty": LogKind.MARK_DUTY, None: LogKind.UNMARK}
    details = {"event": state.event.name, "entrants": [state.ids(entrant) for entrant in entrants]}
    if state.format.has_challenges:
        entry = log_entry(LogKind.UNPAUSE if status in ("here", None) else LogKind.PAUSE, **details)
    else:
        entry = log_entry(kinds[status], **details, round=number)
    return ChangeResult(entry, needs_preview=False, is_public=False)


class MarkHere(OnEvent):
    """Checks entrants in, and enters whoever is new. Latecomers get what games there are."""

    teams: tuple[tuple[Who | int, ...], ...]
    adds_guests: bool = False
    round: int | None = None  # That of the picker which it came from.

    def _entrant(self, ctx: Context, state: State, team: Sequence[Who | int]) -> int | None:
        """Returns the entrant that a team is, or that its one player is in."""
        if self.adds_guests and any(isinstance(who, str) and guests.is_unknown(ctx, who) for who in team):
            return None
        found = {state.playing_as(people.chosen(ctx, who).id) for who in team}
        return found.pop() if len(found) == 1 else None

    def make(self, ctx: Context) -> ChangeResult:
        state, entered = load_running(ctx, self.event), None
        if new := tuple(team for team in self.teams if not self._entrant(ctx, state, team)):
            entered = AddEntrants(event=state.event.id, teams=new, adds_guests=self.adds_guests).make(ctx)
            state = load(ctx, state.event.id)
        entrants = list(dict.fromkeys(filter(None, (self._entrant(ctx, state, team) for team in self.teams))))
        number = self.round or attendance.round_of_arrival(ctx, state, entrants)
        if self.round and not (entrants := [e for e in _on_the_list(state, number) if e in entrants]):
            raise Refusal(f"They have their games in round {number} already.")
        if not (entered or number == state.event.posted):
            self._check_changes_something(state, entrants)
        attendance.mark_here(ctx, state, entrants, number)
        notes, added, doubt = [*entered.notes] if entered else [], [], None
        if number == state.event.posted:
            late = load(ctx, state.event.id)
            added = attendance.pair_latecomers(ctx, late, with_the_bye=True)
            notes += _late_games(late, added)
        elif doubt := self._may_be_late(ctx, state, entrants):
            notes.append(doubt)
        _refresh(ctx, state, number)
        games = [(state.teams[e][0], state.versus(p.sides)) for p in added for e in p.entrants[:1]]
        needs_preview = bool(added or doubt or (entered and entered.needs_preview))
        return replace(_done(state, "here", entrants, number), needs_preview=needs_preview, notes=notes, terms=games)

    def _may_be_late(self, ctx: Context, state: State, entrants: Sequence[int]) -> Section | None:
        """Returns a warning if a typed list for the next round has people who could still play in this one."""
        if self.round or not attendance.takes_latecomers(ctx, state):
            return None
        late = [state.name(entrant) for entrant in attendance.without_a_board(state) if entrant in entrants]
        advice = f"To give {listed(late)} a game in round {state.event.posted}, Cancel, and name only latecomers."
        return ("This is for the next round", [advice]) if late else None

    @staticmethod
    def _check_changes_something(state: State, entrants: Sequence[int]) -> None:
        event, known = state.event, attendance.statuses(state)
        if any(known.get(entrant, "here") != "here" for entrant in entrants):
            return
        if state.format.is_drawn_whole and event.posted:
            raise Refusal(f"They are playing in {event.name} already.")
        if not event.check_in:
            raise Refusal(
                f"{event.name} takes no attendance, so all its entrants are paired. "
                "To pair only those who are here, press Options on its card."
            )


class MarkAway(OnEvent):
    players: tuple[Who, ...]
    is_duty: bool = False

    def make(self, ctx: Context) -> ChangeResult:
        state = load_running(ctx, self.event)
        entrants = list(dict.fromkeys(entrant_named(ctx, state, who) for who in self.players))
        if left := [state.name(entrant) for entrant in entrants if not state.entrants[entrant].is_present]:
            raise Refusal(f"These have left {state.event.name}, so miss no round: {listed(left)}.")
        attendance.mark_away(ctx, state, entrants, is_duty=self.is_duty)
        number = state.event.posted + 1
        _refresh(ctx, state, number)
        return _done(state, "duty" if self.is_duty else "away", entrants, number)


def _on_the_list(state: State, number: int) -> list[int]:
    """Returns the entrants that the picker lists for a round, by name. Refuses a round that it cannot change."""
    event = state.event
    is_late = number == event.posted and (attendance.is_in_play(state) or attendance.waiting(state))
    if not (is_late or number == event.posted + 1) or (state.format.is_drawn_whole and event.posted):
        raise Refusal(f"{event.name} has gone on since that list was shown. Press Who is here on its newest message.")
    return sorted(
        attendance.without_a_board(state) if is_late else state.present, key=lambda e: state.name(e).casefold()
    )


def _statuses(state: State, number: int) -> dict[int, Status]:
    return (
        attendance.statuses(state) if number > state.event.posted else dict.fromkeys(attendance.waiting(state), "here")
    )


class Tick(OnEvent):
    """Sets what an organiser has changed in one of the picker's menus. It names each entrant by one of its players."""

    round: int
    status: Status
    ticked: tuple[int, ...]
    unticked: tuple[int, ...] = ()

    def make(self, ctx: Context) -> ChangeResult:
        state = load_running(ctx, self.event)
        on_the_list, known = set(_on_the_list(state, self.round)), _statuses(state, self.round)
        ticked, unticked = (
            [e for player in players if (e := state.playing_as(people.by_id(ctx, player).id)) and e in on_the_list]
            for players in (self.ticked, self.unticked)
        )
        unticked = [entrant for entrant in unticked if known.get(entrant) == self.status]
        if not (ticked or unticked) or (self.status != "here" and self.round <= state.event.posted):
            raise Refusal("That changes nothing. The list is now up to date.")
        attendance.unmark(ctx, state, unticked, self.round)
        if self.status == "here":
            attendance.mark_here(ctx, state, ticked, self.round)
        else:
            attendance.mark_away(ctx, state, ticked, is_duty=self.status == "duty")
        _refresh(ctx, state, self.round)
        return _done(state, self.status if ticked else None, ticked or unticked, self.round)


class Picker(NamedTuple):
    state: State
    round: int
    page: Page
    shown: list[int]
    statuses: dict[int, Status]


def picker(ctx: Context, event_id: int, number: int = 0, page_number: int = 1) -> Picker:
    """Returns a page of the picker. With 0 for `number` it is for tonight's latecomers, or else for the next round."""
    ctx.require_organiser("tick who is here; a player presses I'm here")
    state = load_running(ctx, event_id)
    if not number:
        is_late = attendance.takes_latecomers(ctx, state) and state.format.waits_for_results
        number = state.event.posted + (not is_late)
    entrants = _on_the_list(state, number)
    page = page_of(page_number, len(entrants), NAMES_A_PAGE)
    shown = entrants[page.offset : page.offset + NAMES_A_PAGE]
    return Picker(state, number, page, shown, _statuses(state, number))


def everyone_else(ctx: Context, event_id: int, number: int) -> Tick:
    """Returns the change that ticks all who have said nothing."""
    view = picker(ctx, event_id, number)
    if number <= view.state.event.posted:
        raise Refusal(f"Round {number} has been posted, so nobody was ticked. Tick each latecomer by name.")
    silent = (entrant for entrant in _on_the_list(view.state, number) if entrant not in view.statuses)
    return Tick(event=event_id, round=number, status="here", ticked=tuple(view.state.ids(e)[0] for e in silent))
