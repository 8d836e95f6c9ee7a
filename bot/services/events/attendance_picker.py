"""The list on which an organiser ticks who is here."""

from typing import NamedTuple

from bot.errors import Refusal
from bot.language import tr
from bot.services.core import people
from bot.services.core.changes import ChangeResult
from bot.services.core.context import Context
from bot.services.core.paging import Page, page_of
from bot.services.events import attendance, updates
from bot.services.events.attendance import Status
from bot.services.events.loading import load_running
from bot.services.events.rounds import OnEvent
from bot.services.events.state import State

NAMES_A_PAGE = 75  # Three menus, which leave two rows for buttons.


def on_the_list(state: State, number: int) -> list[int]:
    """Returns the entrants that the picker lists for a round, by name. Refuses a round that it cannot change."""
    event = state.event
    is_late = number == event.posted and (state.is_in_play or state.waiting)
    if not (is_late or number == event.posted + 1) or (state.format.is_drawn_whole and event.posted):
        raise Refusal(
            tr(
                "{event} has gone on since that list was shown. Press Who is here on its newest message.",
                event=event.name,
            )
        )
    return sorted(state.without_a_board if is_late else state.present, key=lambda e: state.name(e).casefold())


def _statuses(state: State, number: int) -> dict[int, Status]:
    return attendance.statuses(state) if number > state.event.posted else dict.fromkeys(state.waiting, "here")


class Tick(OnEvent):
    """Sets what an organiser has changed in one of the picker's menus. It names each entrant by one of its players."""

    round: int
    status: Status
    ticked: tuple[int, ...]
    unticked: tuple[int, ...] = ()

    def make(self, ctx: Context) -> ChangeResult:
        state = load_running(ctx, self.event)
        listed, known = set(on_the_list(state, self.round)), _statuses(state, self.round)
        ticked, unticked = (
            [e for player in players if (e := state.playing_as(people.by_id(ctx, player).id)) and e in listed]
            for players in (self.ticked, self.unticked)
        )
        unticked = [entrant for entrant in unticked if known.get(entrant) == self.status]
        if not (ticked or unticked) or (self.status != "here" and self.round <= state.event.posted):
            raise Refusal(tr("That changes nothing. The list is now up to date."))
        attendance.unmark(ctx, state, unticked, self.round)
        if self.status == "here":
            attendance.mark_here(ctx, state, ticked, self.round)
        else:
            attendance.mark_away(ctx, state, ticked, is_duty=self.status == "duty")
        updates.refresh_attendance(ctx, state.event.id, self.round)
        return attendance.change_result(state, self.status if ticked else None, ticked or unticked, self.round)


class Picker(NamedTuple):
    state: State
    round: int
    page: Page
    shown: list[int]
    statuses: dict[int, Status]
    rest: list[int]  # Whom Tick the rest would tick: those who have said nothing, or are here only for tonight.


def picker(ctx: Context, event_id: int, number: int = 0, page_number: int = 1) -> Picker:
    """Returns a page of the picker. With 0 for `number` it is for tonight's latecomers, or else for the next round."""
    ctx.require_organiser(tr("Only an organiser can tick who is here; a player presses I'm here."))
    state = load_running(ctx, event_id)
    if not number:
        is_late = attendance.takes_latecomers(ctx, state) and state.format.waits_for_results
        number = state.event.posted + (not is_late)
    entrants = on_the_list(state, number)
    page = page_of(page_number, len(entrants), NAMES_A_PAGE)
    shown = entrants[page.offset : page.offset + NAMES_A_PAGE]
    known, lapsing = _statuses(state, number), attendance.here_only_tonight(ctx, state)
    rest = [e for e in entrants if e not in known or (e in lapsing and known[e] == "here")]
    return Picker(state, number, page, shown, known, rest)


def everyone_else(ctx: Context, event_id: int, number: int) -> Tick:
    """Returns the change that Tick the rest makes."""
    view = picker(ctx, event_id, number)
    if number <= view.state.event.posted:
        raise Refusal(
            tr("Round {number} has been posted, so nobody was ticked. Tick each latecomer by name.", number=number)
        )
    return Tick(event=event_id, round=number, status="here", ticked=tuple(view.state.ids(e)[0] for e in view.rest))
