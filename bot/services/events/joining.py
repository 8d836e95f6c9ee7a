"""A member's own way into an event and out of it: Join, with partners where it is played in teams, and Leave."""

from collections.abc import Sequence
from typing import NamedTuple

from bot.errors import Refusal, quoted
from bot.ladder import names
from bot.language import tr, tr_count
from bot.services.core import guests, people
from bot.services.core.context import Context, Who
from bot.services.events import entering, ladder_challenges, leavers, updates
from bot.services.events.loading import load, load_running
from bot.services.events.state import State
from bot.storage import events, players
from bot.storage.players import Player
from bot.words import one_of


class Partners(NamedTuple):
    members: Sequence[Who]
    typed: str  # The names of guests.


class PartnersWanted(NamedTuple):
    event_id: int
    partners: int
    has_guests: bool  # The server has guests, so the form also takes a guest's name.


class Joined(NamedTuple):
    state: State
    entrant: int


def _check_not_removed(ctx: Context, state: State, player: Player) -> None:
    if player.id in events.removed(ctx.db, state.event.id):
        raise Refusal(
            tr(
                "An organiser took {name} out of {event}, so only an organiser can enter them again, with /event add.",
                name=player.name,
                event=state.event.name,
            )
        )


def _check_may_join(ctx: Context, state: State, me: Player) -> None:
    if state.playing_as(me.id):
        raise Refusal(tr("You are in {event} already. Press Leave to withdraw.", event=state.event.name))
    people.check_not_suspended(ctx, me)
    _check_not_removed(ctx, state, me)
    _check_is_open_to(state, state.entrant_of(me.id))


def _check_is_open_to(state: State, known: int | None) -> None:
    """Refuses a newcomer to a cut or to a finished draw. `known` is their entrant, if they are coming back."""
    if state.event.cut_from and not known:
        raise Refusal(
            tr("{event} is for those who have qualified. Only an organiser can /event add you.", event=state.event.name)
        )
    if state.event.posted and not (state.format.allows_late_join or known):
        raise Refusal(
            tr("The draw of {event} has been made. Ask an organiser to /event add you.", event=state.event.name)
        )


def _unknown(ctx: Context, name: str) -> Refusal:
    close = names.nearest(name, (guest.name for guest in players.guests(ctx.db, ctx.server.id) if not guest.retired_at))
    guess = [tr("Did you mean {names}?", names=one_of(close))] if close else []
    advice = tr(
        "Press Join again, and choose a member from the list or type a guest's name. "
        "An organiser adds a new guest with /player add."
    )
    return Refusal(" ".join([tr("Nobody here is called {name}.", name=quoted(name)), *guess, advice]))


def _typed_partners(ctx: Context, typed: str) -> list[Player]:
    found = []
    for name in people.typed_names(ctx, typed):
        record = people.by_typed_name(ctx, name)
        if record is None or record.is_proposed:
            raise _unknown(ctx, name)
        found.append(people.current(ctx, record))
    return found


def _team_with(ctx: Context, state: State, me: Player, partners: Partners, wanted: int) -> list[Player]:
    members = [people.current(ctx, people.enrol(ctx, who)) for who in partners.members]
    chosen = {p.id: p for p in (*members, *_typed_partners(ctx, partners.typed)) if p.id != me.id}
    if len(chosen) != wanted:
        raise Refusal(
            tr_count(
                "In {event} you need {count} partner besides yourself, and you chose {chosen}. Press Join again.",
                "In {event} you need {count} partners besides yourself, and you chose {chosen}. Press Join again.",
                wanted,
                chosen=len(chosen),
                event=state.event.name,
            )
        )
    return [me, *chosen.values()]


def _check_partner(ctx: Context, state: State, partner: Player) -> None:
    _check_not_removed(ctx, state, partner)
    if partner.retired_at is not None and not partner.discord_id:
        raise Refusal(
            tr("{name} is retired. Press Join again and choose someone else, or ask an organiser.", name=partner.name)
        )
    if entrant := state.playing_as(partner.id):
        raise Refusal(
            tr(
                "{name} has entered {event} already, as {entrant}. "
                "Press Join again and choose someone else, or ask an organiser.",
                name=partner.name,
                entrant=state.name(entrant),
                event=state.event.name,
            )
        )


def _is_free_guest(ctx: Context, state: State, player: Player) -> bool:
    is_barred = player.retired_at is not None or player.id in events.removed(ctx.db, state.event.id)
    return not (player.discord_id or is_barred or state.playing_as(player.id))


def join(ctx: Context, event_id: int, partners: Partners | None = None) -> Joined | PartnersWanted:
    """Enters the caller, or says that their partners must be asked for first. `partners` is the answer.

    Whoever comes back gets their old team unasked only if the rest are guests, since a member may be the one who left.
    """
    state, me = load_running(ctx, event_id), people.current(ctx, people.enrol(ctx, ctx.person))
    _check_may_join(ctx, state, me)
    known = state.entrant_of(me.id)
    team = state.teams[known] if known else [me]
    wanted = (len(team) if known else state.event.team_size) - 1
    is_whole = len(team) > wanted and all(_is_free_guest(ctx, state, p) for p in team if p.id != me.id)
    if partners is not None:
        team = _team_with(ctx, state, me, partners, wanted)
    elif not is_whole:
        return PartnersWanted(event_id, wanted, bool(players.guests(ctx.db, ctx.server.id)))
    for partner in team:
        _check_partner(ctx, state, partner)
    known = state.entrant_with(player.id for player in team)
    _check_is_open_to(state, known)
    if not known:
        guests.offer_links(ctx, [player for player in team if player.discord_id], [player.id for player in team])
    if known and state.event.posted and state.format.has_challenges:
        ladder_challenges.start_last(ctx, state, known)
    entering.enter(ctx, load(ctx, event_id), [team])
    state = load(ctx, event_id)
    entrant = state.entrant_of(me.id)
    assert entrant
    return Joined(state, entrant)


def leave(ctx: Context, event_id: int) -> State:
    state = load_running(ctx, event_id)
    entrant = state.playing_as(people.me(ctx))
    if entrant is None:
        raise Refusal(tr("You are not in {event}. Press Join to enter.", event=state.event.name))
    leavers.withdraw(ctx, state, entrant, stays_listed=bool(state.event.cut_from))  # So that they can come back.
    return updates.refresh(ctx, event_id, [])
