"""A member's I'm here and Can't come."""

from typing import NamedTuple

from bot.errors import Refusal
from bot.language import tr
from bot.services.core import people
from bot.services.core.context import Context
from bot.services.events import attendance, joining, late_byes, late_games, updates
from bot.services.events.joining import Partners, PartnersWanted
from bot.services.events.loading import load, load_roster, load_running
from bot.services.events.state import State
from bot.storage import deadlines, events


class Answered(NamedTuple):
    """What a member's press has done."""

    state: State
    entrant: int
    round: int
    has_joined: bool = False
    lapses: bool = False  # The check-in holds only for tonight.


def arrive(ctx: Context, event_id: int, partners: Partners | None = None) -> Answered | PartnersWanted:
    """Checks the caller in, after entering them if need be. If they are late, they meet any other latecomer.

    Only an organiser can give them the odd one out, who may have gone home with their bye.
    """
    state = load_running(ctx, event_id)
    entrant = state.playing_as(people.me(ctx))
    has_joined = entrant is None
    if has_joined and state.format.has_challenges:
        raise Refusal(
            tr("You are not in {event}. Press Join to start last, or ask an organiser.", event=state.event.name)
        )
    if entrant is None:
        joined = joining.join(ctx, event_id, partners)
        if isinstance(joined, PartnersWanted):
            return joined
        state, entrant = joined
    posted, is_tonight = state.event.posted, attendance.is_tonight(ctx, state) and not state.format.is_drawn_whole
    if is_tonight and any(pairing.is_due and entrant in pairing.entrants for pairing in state.of_round(posted)):
        return Answered(state, entrant, posted)
    number = attendance.round_of_arrival(ctx, state, [entrant])
    is_ticked = attendance.is_ticked(ctx, state, entrant)
    attendance.mark_here(ctx, state, [entrant], number, is_own_word=True)
    # Said on the evening of one round, it may be a second press, and must not get them paired next week.
    lapses = is_tonight and number > posted and state.format.checks_in_each_round and not is_ticked
    if lapses:
        deadlines.put(ctx.db, ctx.server.id, "check-in", entrant, ctx.now + attendance.EVENING)
    if number == posted:
        late_games.pair(ctx, load(ctx, event_id), with_the_bye=False)
    return Answered(updates.refresh_attendance(ctx, state.event.id, number), entrant, number, has_joined, lapses)


def end_check_in(ctx: Context, entrant: int) -> None:
    """Lets a check-in lapse that was for a further round on the same evening. It is the entrant's last."""
    if event := events.of_entrant(ctx.db, entrant):
        own = load_roster(ctx, event.id).entrants[entrant]
        events.save_entrants(ctx.db, [own._replace(checked_in=own.checked_in[:-1])])
        updates.refresh(ctx, event.id, [])


def stay_away(ctx: Context, event_id: int) -> Answered:
    state = load_running(ctx, event_id)
    entrant, number = state.playing_as(people.me(ctx)), state.event.posted + 1
    if entrant is None:
        raise Refusal(tr("You are not in {event}, so nobody expects you.", event=state.event.name))
    if entrant in state.waiting and not late_byes.are_earned(state):  # It takes back their word for tonight.
        number = state.event.posted
        attendance.unmark(ctx, state, [entrant], number)
    else:
        late_byes.keep_if_earned(ctx, state, [entrant])
        if attendance.statuses(state).get(entrant, "here") == "here":  # A bye that an organiser gave stays.
            attendance.mark_away(ctx, state, [entrant])
    return Answered(updates.refresh_attendance(ctx, state.event.id, number), entrant, number)
