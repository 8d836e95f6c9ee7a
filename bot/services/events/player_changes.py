"""Keeping events in line with their players, after a merge, a renaming, a suspension or an erasure."""

from bot.errors import Refusal
from bot.language import tr
from bot.pairing.boards import substituted
from bot.services.core.context import Context
from bot.services.events import attendance, leavers, updates
from bot.services.events.loading import load
from bot.services.events.state import State
from bot.storage import deadlines, events, pairings
from bot.storage.pairings import Pairing

RECENT_EVENTS = 5  # Besides those that are running, these are redrawn when a name changes.


def _rounds_held(state: State, entrant: int) -> set[int]:
    """Returns the rounds in which an entrant has a game, or was there as the odd one out."""
    return {p.round for p in state.pairings if entrant in p.entrants and (not p.is_bye or p.verdict == "bye")}


def _games(state: State, entrant: int) -> list[Pairing]:
    return [pairing for pairing in state.pairings if entrant in pairing.entrants and not pairing.is_bye]


def _can_be_joined(state: State, entrant: int, twin: int) -> bool:
    """Whether two entrants can become one: they are the same players, and no game of the first clashes in a round."""
    clashes = not _rounds_held(state, twin).isdisjoint(game.round for game in _games(state, entrant))
    is_draw_fixed = state.format.is_drawn_whole and state.event.posted and not state.format.has_challenges
    return set(state.ids(entrant)) == set(state.ids(twin)) and not (clashes or is_draw_fixed)


def _join(ctx: Context, state: State, entrant: int, twin: int) -> None:
    """Gives the twin the entrant's pairings in the rounds in which it has none, and deletes the entrant.

    A game takes the place of a bye that the twin asked for. The entrant's announced absence goes if the twin is here.
    Where the table starts from seeds, the better holds.
    """
    gone, kept = state.entrants[entrant], state.entrants[twin]
    played = {game.round for game in _games(state, entrant)}
    own = [pairing for pairing in state.pairings if twin in pairing.entrants]
    pairings.remove(ctx.db, [pairing for pairing in own if pairing.round in played])
    taken = {pairing.round for pairing in own} - played
    for pairing in state.pairings:
        is_here = pairing.round > state.event.posted and pairing.round in kept.checked_in
        is_outdated = is_here and pairing.verdict == state.format.absence
        if entrant in pairing.entrants and pairing.round not in taken and not is_outdated:
            pairings.save(ctx.db, pairing._replace(sides=substituted(pairing.sides, {entrant: twin})))
    kept = kept._replace(checked_in=tuple(sorted({*gone.checked_in, *kept.checked_in})))
    kept = kept._replace(late_for=max(gone.late_for, kept.late_for), hand_seed=kept.hand_seed or gone.hand_seed)
    if state.format.lists_leavers:
        kept = kept._replace(seed=min(gone.seed, kept.seed), first_round=min(gone.first_round, kept.first_round))
    events.save_entrants(ctx.db, [kept])
    if attendance.is_ticked(ctx, state, entrant):
        deadlines.clear(ctx.db, twin, "check-in")
    events.remove_entrant(ctx.db, state.event.id, entrant)
    if state.format.has_challenges and state.event.posted:
        updates.note_positions(ctx, load(ctx, state.event.id), {twin: [twin]})


def _is_better_kept(state: State, entrant: int, twin: int) -> bool:
    """Whether to keep `entrant` and delete `twin`, since it was entered under the record that the merge keeps.

    In a Keizer or on a challenge ladder, its later check-ins and games then stay with it if the merge is undone.
    """
    own = state.entrants[entrant]
    is_current = list(own.players) == list(state.ids(entrant))
    return state.format.lists_leavers and own.is_present and is_current and _can_be_joined(state, twin, entrant)


def _join_twins(ctx: Context, state: State) -> State:
    """Makes one entrant of any two that share a player, and refuses if both are playing and cannot be joined.

    Two partners cannot be: their team could enter no result.
    """
    for entrant in state.entrants:
        twin = next((other for other in map(state.entrant_of, state.ids(entrant)) if other and other != entrant), None)
        if twin and _can_be_joined(state, entrant, twin):
            _join(ctx, state, *((twin, entrant) if _is_better_kept(state, entrant, twin) else (entrant, twin)))
            return _join_twins(ctx, load(ctx, state.event.id))
        are_partners = len(set(state.ids(entrant))) < len(state.ids(entrant))
        if (twin or are_partners) and state.entrants[entrant].is_present:
            raise Refusal(
                tr("Both are playing in {event}. End it, or /event remove one of them, first.", event=state.event.name)
            )
    return state


def _withdraw_the_barred(ctx: Context, state: State) -> None:
    for entrant in state.present:
        if any(player.forgotten or player.suspended_until for player in state.teams[entrant]):
            leavers.withdraw(ctx, load(ctx, state.event.id), entrant)


def _readmit_those_present(ctx: Context, state: State) -> None:
    """Lifts the removal that a playing entrant would inherit by being merged with a removed record."""
    removed = events.removed(ctx.db, state.event.id)
    for entrant in state.present if removed else ():
        for player, entered_as in zip(state.ids(entrant), state.entrants[entrant].players, strict=True):
            if player in removed:
                events.readmit(ctx.db, state.event.id, player, entered_as)


def follow_players(ctx: Context) -> None:
    """Withdraws whoever is forgotten or suspended, and makes one entrant of two that are the same person."""
    followed = {*events.running(ctx.db, ctx.server.id), *events.of_server(ctx.db, ctx.server.id, RECENT_EVENTS)}
    for event in sorted(followed, key=lambda event: -event.id):
        if event.status == "running":
            state = load(ctx, event.id)
            _readmit_those_present(ctx, state)
            _withdraw_the_barred(ctx, _join_twins(ctx, state))
        updates.refresh(ctx, event.id)
