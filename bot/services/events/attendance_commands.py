"""/event here and /event away."""

from collections.abc import Sequence
from dataclasses import replace

from bot.errors import Refusal
from bot.language import tr
from bot.services.core import guests, people
from bot.services.core.changes import ChangeResult, Section
from bot.services.core.context import Context, Who
from bot.services.events import attendance, late_games, updates
from bot.services.events.attendance_picker import on_the_list
from bot.services.events.entering import AddEntrants
from bot.services.events.loading import entrant_named, load, load_running
from bot.services.events.rounds import OnEvent
from bot.services.events.state import State
from bot.words import listed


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
        if self.round and not (entrants := [e for e in on_the_list(state, number) if e in entrants]):
            raise Refusal(tr("They have their games in round {number} already.", number=number))
        if not (entered or number == state.event.posted):
            self._check_changes_something(state, entrants)
        attendance.mark_here(ctx, state, entrants, number)
        notes, added, doubt = [*entered.notes] if entered else [], [], None
        if number == state.event.posted:
            late = load(ctx, state.event.id)
            added = late_games.pair(ctx, late, with_the_bye=True)
            notes += late_games.preview_sections(late, added)
        elif doubt := self._may_be_late(ctx, state, entrants):
            notes.append(doubt)
        updates.refresh_attendance(ctx, state.event.id, number)
        games = [(state.teams[entrant][0], pairing.board) for pairing in added for entrant in pairing.entrants]
        needs_preview = bool(added or doubt or (entered and entered.needs_preview))
        return replace(
            attendance.change_result(state, "here", entrants, number),
            needs_preview=needs_preview,
            notes=notes,
            terms=games,
        )

    def _may_be_late(self, ctx: Context, state: State, entrants: Sequence[int]) -> Section | None:
        """Returns a warning if a typed list for the next round has people who could still play in this one."""
        if self.round or not attendance.takes_latecomers(ctx, state):
            return None
        late = [state.name(entrant) for entrant in state.without_a_board if entrant in entrants]
        advice = tr(
            "To give {names} a game in round {number}, Cancel, and name only latecomers.",
            names=listed(late),
            number=state.event.posted,
        )
        return (tr("This is for the next round"), [advice]) if late else None

    @staticmethod
    def _check_changes_something(state: State, entrants: Sequence[int]) -> None:
        event, known = state.event, attendance.statuses(state)
        if any(known.get(entrant, "here") != "here" for entrant in entrants):
            return
        if state.format.is_drawn_whole and event.posted:
            raise Refusal(tr("They are playing in {event} already.", event=event.name))
        if not event.check_in:
            raise Refusal(
                tr(
                    "{event} takes no attendance, so all its entrants are paired. "
                    "To pair only those who are here, press Options on its card.",
                    event=event.name,
                )
            )


class MarkAway(OnEvent):
    players: tuple[Who, ...]
    is_duty: bool = False

    def make(self, ctx: Context) -> ChangeResult:
        state = load_running(ctx, self.event)
        entrants = list(dict.fromkeys(entrant_named(ctx, state, who) for who in self.players))
        if left := [state.name(entrant) for entrant in entrants if not state.entrants[entrant].is_present]:
            raise Refusal(
                tr("These have left {event}, so miss no round: {names}.", event=state.event.name, names=listed(left))
            )
        attendance.mark_away(ctx, state, entrants, is_duty=self.is_duty)
        number = state.event.posted + 1
        updates.refresh_attendance(ctx, state.event.id, number)
        return attendance.change_result(state, "duty" if self.is_duty else "away", entrants, number)
