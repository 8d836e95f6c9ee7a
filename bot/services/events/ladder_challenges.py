"""A challenge ladder's challenges: who may make one, and keeping each in line with its pairing.

The pairing takes the result, as in any event. The challenge has the message, the answer and the deadline.
"""

from collections.abc import Collection, Iterable, Sequence

from bot.durations import DAY
from bot.errors import Refusal
from bot.ladder.facts import Moment
from bot.pairing.boards import MOST_GAMES, Board, bye, duel
from bot.services.challenge_status import last_day, set_status
from bot.services.core.context import Context
from bot.services.events import boards
from bot.services.events.loading import load, load_roster
from bot.services.events.state import State
from bot.storage import challenges, events, matches, pairings
from bot.storage.challenges import Challenge, Status
from bot.storage.ladders import Ladder
from bot.storage.pairings import Pairing
from bot.words import listed

TIME_APART = 7 * DAY  # After a game, before either of its players may challenge the other.


def shared_by(ctx: Context, ladder: Ladder, players: Collection[int | None]) -> list[State]:
    """Returns the ladder's challenge ladders that have started, and in which all these players have a place."""
    started = (
        event for event in events.running(ctx.db, ctx.server.id) if event.ladder_id == ladder.id and event.posted
    )
    rosters = (load_roster(ctx, event.id) for event in started if event.rules.has_challenges)
    return [load(ctx, roster.event.id) for roster in rosters if all(map(roster.playing_as, players))]


def _busy(ctx: Context, state: State) -> set[int]:
    """Returns the entrants whose challenge is live, or whose report of one waits."""
    live = {c.pairing_id for c in challenges.of_event(ctx.db, ctx.server.id, state.event.id) if c.is_live}
    return {e for p in state.posted if not p.ending and (p.game or p.id in live) for e in p.entrants}


def _why_not_free(state: State, entrant: int, busy: Collection[int]) -> str | None:
    if state.entrants[entrant].is_away:
        return f"{state.name(entrant)} is paused."
    return f"{state.name(entrant)} has a challenge open." if entrant in busy else None


def _why_not_again(ctx: Context, state: State, theirs: Sequence[Pairing], *, must_wait: bool) -> str | None:
    """Returns why two entrants cannot meet yet. `theirs` are the pairings that they have had with each other."""
    if any(pairing.is_unplayed for pairing in theirs):
        return f"The last challenge of {state.versus(theirs[-1].sides)} waits for an organiser."
    last = next((pairing.match_id for pairing in reversed(theirs) if pairing.game), None)
    if must_wait and last and (until := matches.by_id(ctx.db, last).played_at + TIME_APART) > ctx.now:
        return f"{state.versus(theirs[-1].sides)} can be played again from {ctx.time_label(Moment(until))}."
    return None


def obstacles(
    ctx: Context, state: State, challenger: int, opponents: Iterable[int], *, must_wait: bool = True
) -> dict[int, str | None]:
    """Returns, for each opponent, a sentence on why the challenger cannot challenge them now, or None."""
    busy, own = _busy(ctx, state), [pairing for pairing in state.posted if challenger in pairing.entrants]
    return {
        opponent: _why_not_free(state, challenger, busy)
        or _why_not_free(state, opponent, busy)
        or _why_not_again(
            ctx, state, [p for p in own if sorted(p.entrants) == sorted((challenger, opponent))], must_wait=must_wait
        )
        for opponent in opponents
    }


def objection(ctx: Context, state: State, challenger: int, opponent: int) -> str | None:
    """Returns why the rules do not let one entrant challenge another, or None if they do."""
    in_reach = state.format.in_reach(state.snapshot, challenger)
    if obstacle := obstacles(ctx, state, challenger, [opponent])[opponent]:
        return obstacle
    if opponent in in_reach:
        return None
    reachable = f"You can reach {listed(list(map(state.name, in_reach)), 5)}." if in_reach else "Nobody is above you."
    return f"{state.name(opponent)} is out of your reach in {state.event.name}. {reachable}"


def _add_board(ctx: Context, state: State, board: Board) -> Pairing:
    """Stores a board in a round of its own, after all the others."""
    if len(state.pairings) >= MOST_GAMES:
        raise Refusal(f"{state.event.name} holds at most {MOST_GAMES} challenges. End it, and start another.")
    number = 1 + max((pairing.round for pairing in state.pairings), default=0)
    added = boards.add(ctx, state.event, [board._replace(round=number)])
    boards.post_up_to(ctx, state.event, added)
    return added[0]


def issue(ctx: Context, state: State, challenger: int, opponent: int, *, is_agreed: bool = False) -> Challenge:
    """Stores a challenge and its pairing. One to a guest, who cannot answer, counts as accepted."""
    pairing, (me,), (other,) = (
        _add_board(ctx, state, duel(0, challenger, opponent)),
        *map(state.ids, (challenger, opponent)),
    )
    channel_id = ctx.caller.channel_id
    challenge = challenges.add(
        ctx.db, ctx.server.id, state.ladder.id, (me, other), ctx.now, channel_id, (state.event.id, pairing.id)
    )
    set_status(ctx, challenge, "accepted" if is_agreed or not state.accounts([opponent]) else "open")
    return challenge


def start_last(ctx: Context, state: State, entrant: int) -> None:
    """Sends a leaver who comes back to the bottom, so that nobody can keep a place by leaving."""
    _add_board(ctx, state, bye(0, entrant, "zero-bye"))


def _follow_open_pairing(ctx: Context, state: State, challenge: Challenge, pairing: Pairing) -> bool:
    """Reopens or closes the challenge of a pairing that has no result. Returns whether that changed the pairing."""
    may_be_played = state.event.status == "running" and all(state.entrants[e].is_present for e in pairing.entrants)
    if challenge.status == "played":  # Its result has been taken back.
        if may_be_played and ctx.now < last_day(challenge) and _busy(ctx, state).isdisjoint(pairing.entrants):
            set_status(ctx, challenge, "accepted" if challenge.was_accepted else "open")
            return False
    elif may_be_played and challenge.status != "withdrawn":
        return False
    if pairing.match_id:  # The pairing stays, so that restoring its match moves the positions again.
        pairings.save(ctx.db, pairing._replace(verdict="double-forfeit"))
    else:
        pairings.delete(ctx.db, [pairing])
    set_status(ctx, challenge, "withdrawn")
    return True


def follow(ctx: Context, state: State, touched: Iterable[Pairing] | None) -> State:
    """Brings the challenges in line with the event, and returns it as it then is. None for `touched` means any."""
    by_id, named = {pairing.id: pairing for pairing in state.pairings}, {pairing.id for pairing in touched or ()}
    changed = by_id if touched is None else named.union(pairing.id for pairing in state.unplayed)
    has_changed = False
    for challenge in challenges.of_event(ctx.db, ctx.server.id, state.event.id, changed):
        pairing = by_id.get(challenge.pairing_id or 0)
        if pairing is None:
            set_status(ctx, challenge, "withdrawn")
        elif pairing.is_unplayed:
            has_changed |= _follow_open_pairing(ctx, state, challenge, pairing)
        else:
            status: Status = "withdrawn" if pairing.verdict == "double-forfeit" else "played"
            match_id = pairing.match_id if pairing.game else None
            if pairing.id in named or (status, match_id) != (challenge.status, challenge.match_id):
                set_status(ctx, challenge, status, match_id)
    return load(ctx, state.event.id) if has_changed else state
