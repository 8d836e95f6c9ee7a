"""A challenge ladder's challenges: who may make one, and keeping each in line with its pairing.

The pairing takes the result, as in any event. The challenge has the message, the answer and the deadline.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

from bot.durations import DAY
from bot.errors import Refusal
from bot.ladder.facts import Moment
from bot.language import tr
from bot.pairing.boards import MOST_GAMES, Board, bye, duel
from bot.services.challenge_status import last_day, set_status
from bot.services.core.context import Context, LadderChoice
from bot.services.events import boards
from bot.services.events.loading import load, load_changed, load_roster
from bot.services.events.state import State
from bot.storage import challenges, events, matches, pairings
from bot.storage.challenges import Challenge, Status
from bot.storage.pairings import Pairing
from bot.words import listed

TIME_APART = 7 * DAY  # After a game, before either of its players may challenge the other.


def shared_by(ctx: Context, choice: LadderChoice, players: Collection[int | None]) -> list[State]:
    """Returns the challenge ladders that have started, and in which all these players have a place.

    They are those of the chosen ladder. If none is chosen, any in this channel count too.
    """
    ladder_id, here = ctx.ladder(choice).id, set() if choice else {ctx.caller.channel_id} - {None}
    rosters = (
        load_roster(ctx, event.id)
        for event in events.running(ctx.db, ctx.server.id)
        if event.posted and event.rules.has_challenges and (event.ladder_id == ladder_id or event.channel_id in here)
    )
    shared = (roster for roster in rosters if all(map(roster.playing_as, players)) and not roster.ladder.archived)
    return [load(ctx, roster.event.id) for roster in shared]


def _busy(ctx: Context, state: State) -> set[int]:
    """Returns the entrants whose challenge is live, or whose report of one waits."""
    live = {c.pairing_id for c in challenges.of_event(ctx.db, ctx.server.id, state.event.id) if c.is_live}
    return {e for p in state.posted if not p.ending and (p.game or p.id in live) for e in p.entrants}


def _why_not_free(state: State, entrant: int, busy: Collection[int]) -> str | None:
    if state.entrants[entrant].is_away:
        return tr("{name} is paused.", name=state.name(entrant))
    return tr("{name} has a challenge open.", name=state.name(entrant)) if entrant in busy else None


def _why_not_again(ctx: Context, state: State, theirs: Sequence[Pairing], *, must_wait: bool) -> str | None:
    """Returns why two entrants cannot meet yet. `theirs` are the pairings that they have had with each other."""
    if any(pairing.is_unplayed for pairing in theirs):
        return tr("The last challenge of {sides} waits for an organiser.", sides=state.versus(theirs[-1].sides))
    last = next((pairing.match_id for pairing in reversed(theirs) if pairing.game), None)
    if must_wait and last and (until := matches.by_id(ctx.db, last).reported_at + TIME_APART) > ctx.now:
        return tr(
            "{sides} can be played again from {time}.",
            sides=state.versus(theirs[-1].sides),
            time=ctx.time_label(Moment(until)),
        )
    return None


def obstacles(
    ctx: Context, state: State, challenger: int, opponents: Iterable[int], *, must_wait: bool = True
) -> dict[int, str | None]:
    """Returns, for each opponent, a sentence on why the challenger cannot challenge them now, or None."""
    busy, met = _busy(ctx, state), defaultdict(list)
    for pairing in (pairing for pairing in state.posted if challenger in pairing.entrants):
        for (opponent,) in pairing.as_board().opponents_of(challenger):
            met[opponent].append(pairing)
    return {
        opponent: _why_not_free(state, challenger, busy)
        or _why_not_free(state, opponent, busy)
        or _why_not_again(ctx, state, met[opponent], must_wait=must_wait)
        for opponent in opponents
    }


def objection(ctx: Context, state: State, challenger: int, opponent: int) -> str | None:
    """Returns why the rules do not let one entrant challenge another, or None if they do."""
    in_reach = state.format.in_reach(state.snapshot, challenger)
    if obstacle := obstacles(ctx, state, challenger, [opponent])[opponent]:
        return obstacle
    if opponent in in_reach:
        return None
    cause = tr("{name} is out of your reach in {event}.", name=state.name(opponent), event=state.event.name)
    names = listed(list(map(state.name, in_reach)), 5)
    reachable = tr("You can reach {names}.", names=names) if in_reach else tr("Nobody is above you.")
    return f"{cause} {reachable}"


def _next_turn(state: State) -> int:
    return 1 + max((pairing.node or 0 for pairing in state.pairings), default=0)


def _add_board(ctx: Context, state: State, board: Board) -> Pairing:
    """Stores a board in a round of its own, which is after all the others and no earlier than `board.round`."""
    if len(state.pairings) >= MOST_GAMES:
        raise Refusal(
            tr(
                "{event} holds at most {most} challenges. End it, and start another.",
                most=MOST_GAMES,
                event=state.event.name,
            )
        )
    number = max([board.round, *(pairing.round + 1 for pairing in state.pairings[-1:])])
    added = boards.add(ctx, state.event, [board._replace(round=number)])
    boards.post_up_to(ctx, state.event, added)
    return added[0]


def issue(ctx: Context, state: State, challenger: int, opponent: int, *, is_agreed: bool = False) -> Challenge:
    """Stores a challenge and its pairing. One to a guest, who cannot answer, counts as accepted."""
    pairing, (me, other) = _add_board(ctx, state, duel(1, challenger, opponent)), state.ids(challenger, opponent)
    channel_id = ctx.caller.channel_id
    challenge = challenges.add(
        ctx.db, ctx.server.id, state.ladder.id, (me, other), ctx.now, channel_id, (state.event.id, pairing.id)
    )
    set_status(ctx, challenge, "accepted" if is_agreed or not state.accounts([opponent]) else "open")
    return challenge


def start_last(ctx: Context, state: State, entrant: int) -> None:
    """Sends a leaver who comes back to the bottom, so that nobody can keep a place by leaving."""
    _add_board(ctx, state, bye(state.event.posted + 1, entrant, "zero-bye", _next_turn(state)))


def _may_be_played(state: State, entrants: Collection[int | None]) -> bool:
    return state.event.status == "running" and bool(state.event.posted) and set(state.present).issuperset(entrants)


def _follow_lost_pairing(ctx: Context, state: State, challenge: Challenge) -> None:
    """Calls off a challenge whose pairing has gone, unless undoing a merge has just revived it."""
    challenger, opponent = both = [state.playing_as(player) or 0 for player in challenge.players]
    if challenge.is_live and _may_be_played(state, both) and _busy(ctx, state).isdisjoint(both):
        challenges.set_pairing(ctx.db, challenge.id, _add_board(ctx, state, duel(1, challenger, opponent)).id)
    else:
        set_status(ctx, challenge, "withdrawn")


def _status_without_its_game(ctx: Context, state: State, challenge: Challenge, pairing: Pairing) -> Status | None:
    """Returns what a played challenge goes back to once its game is taken back, or None if it is too late for that."""
    if challenge.unplayed_as:
        return challenge.unplayed_as
    if ctx.now < last_day(challenge) and _busy(ctx, state).isdisjoint(pairing.entrants):
        return "accepted" if challenge.was_accepted else "open"
    # With no turn, its report never counted, and cancelling one must be no way round a forfeit.
    return "expired" if pairing.node is None else None


def _follow_open_pairing(ctx: Context, state: State, challenge: Challenge, pairing: Pairing) -> None:
    """Keeps, reopens or closes the challenge of a pairing that has no result."""
    is_theirs = set(state.ids(*pairing.entrants)) == set(challenge.players)  # Undoing a link can make it another's.
    if is_theirs and _may_be_played(state, pairing.entrants) and challenge.status != "withdrawn":
        if challenge.status != "played":
            return
        if status := _status_without_its_game(ctx, state, challenge, pairing):
            set_status(ctx, challenge, status)
            return
    if pairing.match_id:  # The pairing stays, so that restoring its match moves the positions again.
        pairings.save(ctx.db, pairing._replace(verdict="double-forfeit"))
    else:
        pairings.delete(ctx.db, [pairing])
    set_status(ctx, challenge, "withdrawn")


def _follow_result(ctx: Context, state: State, challenge: Challenge, pairing: Pairing) -> None:
    """Closes the challenge of a pairing that has a result, and gives a new result its turn. A correction keeps that."""
    is_new = pairing.node is None or (pairing.verdict and challenge.is_undecided)
    if is_new and pairing.ending not in (None, "double-forfeit"):
        pairings.save(ctx.db, pairing._replace(node=_next_turn(state)))
    if challenge.awaits_organiser and not pairing.ending:
        return  # The report may yet be cancelled.
    status: Status = "withdrawn" if pairing.verdict == "double-forfeit" else "played"
    match_id = pairing.match_id if pairing.game else None
    if (status, match_id) != (challenge.status, challenge.match_id):
        set_status(ctx, challenge, status, match_id)


def follow(ctx: Context, state: State, touched: Iterable[Pairing] | None) -> State:
    """Brings the challenges in line with the event, and returns it as it then is. None for `touched` means any."""
    by_id, named = {pairing.id: pairing for pairing in state.pairings}, {pairing.id for pairing in touched or ()}
    changed = by_id if touched is None else named.union(pairing.id for pairing in state.undecided)
    for challenge in challenges.of_event(ctx.db, ctx.server.id, state.event.id, changed):
        written, pairing = ctx.db.total_changes, by_id.get(challenge.pairing_id or 0)
        if pairing is None:
            _follow_lost_pairing(ctx, state, challenge)
        else:
            (_follow_open_pairing if pairing.is_unplayed else _follow_result)(ctx, state, challenge, pairing)
        if ctx.db.total_changes > written:
            state = load_changed(ctx, state.event.id, [pairing]) if pairing else load(ctx, state.event.id)
        if challenge.pairing_id in named:
            ctx.touch("challenge", challenge.id)
    return state
