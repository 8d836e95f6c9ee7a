"""Making an event from a TRF file."""

from bot.errors import Refusal
from bot.formats.files.tournament import Tournament, board_key
from bot.formats.times import local
from bot.ladder import names
from bot.pairing import round_robin
from bot.pairing.boards import Board
from bot.ratings.games import SCORES
from bot.services.core.context import Context
from bot.services.events import creating, entering, updates
from bot.services.events.state import State, load
from bot.services.imports.event_games import EventGames
from bot.services.imports.plan import Plan
from bot.services.matches.same_game import TargetBoard
from bot.storage import events, pairings
from bot.storage.events import Event
from bot.storage.pairings import Pairing
from bot.words import listed


def _earlier_import(ctx: Context, plan: Plan, tournament: Tournament, teams: list[list[int]]) -> State | None:
    """The event of that name and date whose games are all in the file, which may go further."""
    in_file = {
        (b.round, frozenset(teams[b.white - 1]), frozenset(teams[b.black - 1])): b.ending
        for b in tournament.boards
        if b.black
    }
    for event in events.of_server(ctx.db, ctx.server.id):
        is_named = event.ladder_id == plan.ladder.id and names.key(event.name).startswith(names.key(tournament.name))
        if is_named and tournament.started in (None, event.started):
            state = load(ctx, event.id)
            games = [p for p in state.posted if p.has_result] or [p for p in state.of_round(1) if p.black]
            held = {
                (p.round, frozenset(state.ids(p.white)), frozenset(state.ids(p.black or 0))): p.ending for p in games
            }
            differing = sum(ending not in (None, in_file.get(game)) for game, ending in held.items())
            if held and held.keys() <= in_file.keys() and differing <= max(1, len(held) // 4):
                return state
    return None


def _new_event(ctx: Context, plan: Plan, tournament: Tournament) -> State:
    extras, started = tournament.extras, tournament.started or local(ctx.now, ctx.server.zone).date()
    event = Event(
        0, ctx.server.id, plan.ladder.id, tournament.name, extras.format, extras.rounds, extras.points,
        creating.USUAL_BOX_SIZE, extras.tiebreaks, started, ctx.caller.channel_id,
        top_has_white=tournament.top_has_white, ranking=extras.ranking,
    )  # fmt: skip
    entering.check_room(event, len(extras.teams))
    return load(ctx, creating.add_event(ctx, event).id)


def _check_are_different(tournament: Tournament, teams: list[list[int]]) -> None:
    """Refuses a file with one player twice. In our own file, that is two entrants who were merged, and is allowed."""
    extras, playing = tournament.extras, set[int]()
    for index, (team, written) in enumerate(zip(teams, extras.teams, strict=True)):
        own = set() if index + 1 in extras.absent else set(team)  # Someone whose team has left may be in a second one.
        is_twice = playing & own or set(team) in map(set, teams[:index])
        if is_twice and not (extras.is_ours and any(set(written) & set(other) for other in extras.teams[:index])):
            raise Refusal(f"Two of the file's players are both {written[0]}. Tell them apart with an initial.")
        playing |= own


def _unused_by(earlier: State, tournament: Tournament, entrants: list[int]) -> list[str]:
    """A note of the settings and leavers in a later file, which an event that is here already does not take."""
    extras, event = tournament.extras, earlier.event
    unused = ["its points"] if extras.points != event.points else []
    unused += ["its number of rounds"] if extras.rounds not in (None, event.rounds) else []
    has_left = {entrant: number in extras.absent for number, entrant in enumerate(entrants, 1)}
    leavers = [earlier.name(entrant) for entrant in earlier.present if has_left.get(entrant)]
    unused += [f"the leaving of {listed(leavers)}, which /event remove does"] if leavers else []
    return [f"Not used, since the event is here already: {'; '.join(unused)}"] if unused else []


def _enter(ctx: Context, state: State, tournament: Tournament, teams: list[list[int]]) -> list[int]:
    """The entrant for each start number, entered if need be. A player who is in several plays on in only one."""
    known: dict[frozenset[int], list[int]] = {}
    for entrant in state.entrants:
        known.setdefault(frozenset(state.ids(entrant)), []).append(entrant)
    entrants, playing = [], set[int]()
    for number, (team, box) in enumerate(zip(teams, tournament.extras.boxes, strict=True), 1):
        is_present = number not in tournament.extras.absent and playing.isdisjoint(team)
        playing.update(team if is_present else ())
        theirs = known.get(frozenset(team))
        entrants.append(theirs.pop(0) if theirs else events.enter(ctx.db, state.event.id, team, box, is_present))
    return entrants


def from_tournament(ctx: Context, plan: Plan, tournament: Tournament) -> EventGames:
    """Makes the file's event, or adds what an earlier import of it lacks."""
    extras = tournament.extras
    teams = [[plan.player(name).counts_as for name in team] for team in extras.teams]
    _check_are_different(tournament, teams)
    earlier = _earlier_import(ctx, plan, tournament, teams)
    state = earlier or _new_event(ctx, plan, tournament)
    entrants = _enter(ctx, state, tournament, teams)
    plan.reading.notes += _unused_by(earlier, tournament, entrants) if earlier else []
    events.save(ctx.db, state.event._replace(posted=max(state.event.posted, extras.posted)))
    booking = EventGames(load(ctx, state.event.id), is_new=not earlier, has_news=not earlier)
    _book_boards(ctx, booking, tournament, entrants, plan.reading.notes)
    if extras.format == "round-robin" and not extras.is_ours:
        _complete_round_robin(ctx, load(ctx, state.event.id))
    known = [game.key for game in plan.games if game.key not in booking.boards]
    plan.leave_out("Already in the event", known)
    if booking.differing:
        differing = state.labels(booking.differing)
        plan.reading.notes.append(f"Other results than the event has: {differing}. Use /event result or /event bye")
    booking.notes.append("/event next carries it on, and /event end posts its podium.")
    return booking


def _complete_round_robin(ctx: Context, state: State) -> None:
    """Another program's file may list only the rounds so far."""
    cycles = max(1, round((state.event.rounds or 0) / round_robin.cycle_length(len(state.entrants))))
    missing = round_robin.missing_games(state.present, [pairing.as_board() for pairing in state.pairings], cycles)
    updates.add_boards(ctx, state, missing)
    events.save(ctx.db, state.event._replace(posted=max([state.event.posted, *(game.round for game in missing)])))


def _has_that_result(pairing: Pairing, board: Board) -> bool:
    return board.ending_for(pairing.white) == pairing.ending and board.is_unrated == pairing.is_unrated


def _book_boards(
    ctx: Context, booking: EventGames, tournament: Tournament, entrants: list[int], notes: list[str]
) -> None:
    state, extras = booking.state, tournament.extras
    seats = {(pairing.round, entrant): pairing for pairing in state.pairings for entrant in pairing.entrants}
    boards = {
        row: board._replace(
            white=entrants[board.white - 1],
            black=board.black and entrants[board.black - 1],
            node=extras.nodes.get(board_key(board)),
        )
        for row, board in enumerate(tournament.boards, 1)
    }
    held = {row: seats.get((board.round, board.white)) for row, board in boards.items()}
    new = {row: b for row, b in boards.items() if set(b.entrants) != set(getattr(held[row], "entrants", ()))}
    # A bye that the file asks for must not break up a round that has since been paired here.
    late = [row for row, board in new.items() if extras.posted < board.round <= state.event.posted and held[row]]
    for row in late:
        del new[row], held[row]
        notes.append(f"Not used: the bye of {state.name(boards[row].white)}, whose round is paired already")
    displaced = {seats[b.round, e] for b in new.values() for e in b.entrants if (b.round, e) in seats}
    moved = {frozenset(board.entrants) for board in new.values()} if state.is_all_play_all else set()
    pairings.remove(
        ctx.db, displaced | {p for p in state.unplayed if frozenset(p.entrants) in moved and p not in held.values()}
    )
    rated = {row for row, board in boards.items() if board.ending in SCORES and not board.is_unrated}
    added = updates.add_boards(ctx, state, (b._replace(ending=None) if b.black else b for b in new.values()))
    # Requested byes are saved as verdicts of this batch, so that undoing it removes them.
    booking.verdicts += [pairing for pairing in added if pairing.verdict not in (None, "bye")]
    booking.has_news |= bool(added)
    for row, pairing in (held | dict(zip(new, added, strict=True))).items():
        board = boards[row]
        assert pairing
        advanced = extras.advanced.get(board_key(tournament.boards[row - 1]))
        if row in new and advanced:
            pairing = pairing._replace(advanced=advanced)
            pairings.save(ctx.db, pairing)
        if pairing.is_unplayed and row in rated:
            booking.boards[row] = TargetBoard(pairing, "named")
        elif pairing.is_unplayed and board.ending:
            booking.verdicts.append(pairing._replace(verdict=board.ending_for(pairing.white)))
            booking.has_news = True
        elif pairing.ending and board.ending and not _has_that_result(pairing, board):
            booking.differing.append(pairing)
