"""A member's own way into an event and out of it: Join, with partners where it is played in teams, and Leave."""

from collections.abc import Sequence
from typing import NamedTuple

from bot.errors import Refusal
from bot.ratings.figures import counted
from bot.services import people
from bot.services.context import Context, Who
from bot.services.events import entering, following
from bot.services.events.state import State, load, load_running
from bot.storage import events, players
from bot.storage.players import Player


class PartnersWanted(NamedTuple):
    event_id: int
    partners: int
    has_guests: bool  # The server has some, so a partner may be one.


class Joined(NamedTuple):
    state: State
    entrant: int


def _check_not_removed(ctx: Context, state: State, player: Player) -> None:
    if events.was_removed(ctx.db, state.event.id, player.id):
        raise Refusal(
            f"An organiser took {player.name} out of {state.event.name}, so only an organiser can enter them again, "
            "with /event add."
        )


def _check_may_join(ctx: Context, state: State, me: Player) -> None:
    known = state.entrant_of(me.id)
    if known and state.entrants[known].is_present:
        raise Refusal(f"You are in {state.event.name} already. Press Leave to withdraw.")
    people.check_not_suspended(ctx, me)
    _check_not_removed(ctx, state, me)
    if state.event.posted and not (state.goes_by_rounds or known):
        raise Refusal(f"The draw of {state.event.name} has been made. Ask an organiser to /event add you.")


def _new_team(ctx: Context, state: State, me: Player, partners: Sequence[Who]) -> list[Player]:
    chosen = {p.id: p for p in (people.current(ctx, people.enrol(ctx, who)) for who in partners) if p.id != me.id}
    if len(chosen) != state.team_size - 1:
        raise Refusal(
            f"In {state.event.name} you need {counted(state.team_size - 1, 'partner')} besides yourself, "
            f"and you chose {len(chosen)}. Press Join again."
        )
    for partner in chosen.values():
        _check_not_removed(ctx, state, partner)
        if entrant := state.entrant_of(partner.id):
            raise Refusal(
                f"{partner.name} has entered {state.event.name} already, as {state.name(entrant)}. "
                "Press Join again and choose someone else, or ask an organiser."
            )
    return [me, *chosen.values()]


def join(ctx: Context, event_id: int, partners: Sequence[Who] | None = None) -> Joined | PartnersWanted:
    """Whoever comes back has their old team. `partners` is None until they have been asked for."""
    state, me = load_running(ctx, event_id), people.current(ctx, people.enrol(ctx, ctx.person))
    _check_may_join(ctx, state, me)
    if known := state.entrant_of(me.id):
        team = state.teams[known]
        for player in team:
            _check_not_removed(ctx, state, player)
    elif partners is None and state.team_size > 1:
        return PartnersWanted(event_id, state.team_size - 1, bool(players.guests(ctx.db, ctx.server.id)))
    else:
        team = _new_team(ctx, state, me, partners or ())
        people.offer_links(ctx, [player for player in team if player.discord_id], [player.id for player in team])
    entering.enter(ctx, state, [team])
    state = load(ctx, event_id)
    entrant = state.entrant_of(me.id)
    assert entrant
    return Joined(state, entrant)


def leave(ctx: Context, event_id: int) -> State:
    state = load_running(ctx, event_id)
    entrant = state.entrant_of(people.me(ctx))
    if entrant is None or not state.entrants[entrant].is_present:
        raise Refusal(f"You are not in {state.event.name}. Press Join to enter.")
    following.withdraw(ctx, state, entrant)
    return following.refresh(ctx, event_id, [])
