"""Making an event from a TRF file."""

from typing import NamedTuple

from bot.errors import Refusal
from bot.formats.files.reasons import Why
from bot.formats.files.tournament import Tournament, board_key
from bot.formats.times import local
from bot.ladder import names
from bot.language import tr
from bot.pairing import registry
from bot.pairing.boards import Board
from bot.ratings.games import SCORES
from bot.services.core.context import Context
from bot.services.events import boards, creating, entering
from bot.services.events.loading import load
from bot.services.events.state import State
from bot.services.imports.event_games import EventGames
from bot.services.imports.plan import Plan
from bot.services.matches.same_game import TargetBoard
from bot.storage import events, pairings
from bot.storage.events import Event
from bot.storage.pairings import Pairing
from bot.words import listed


def _earlier_import(ctx: Context, plan: Plan, tournament: Tournament, teams: list[list[int]]) -> State | None:
    """Returns the event that an earlier file of this tournament made: same name and date, and all its games in this."""
    in_file = {
        (b.round, *(frozenset(teams[number - 1]) for number in b.entrants)): b.ending
        for b in tournament.boards
        if not b.is_bye
    }
    for event in events.of_server(ctx.db, ctx.server.id):
        is_named = event.ladder_id == plan.ladder.id and names.key(event.name).startswith(names.key(tournament.name))
        if is_named and tournament.started in (None, event.started):
            state = load(ctx, event.id)
            games = [p for p in state.posted if p.has_result] or [p for p in state.of_round(1) if not p.is_bye]
            held = {(p.round, *(frozenset(state.ids(*side)) for side in p.sides)): p.ending for p in games}
            differing = sum(ending not in (None, in_file.get(game)) for game, ending in held.items())
            if held and held.keys() <= in_file.keys() and differing <= max(1, len(held) // 4):
                return state
    return None


def _new_event(ctx: Context, plan: Plan, tournament: Tournament) -> State:
    extras, started = tournament.extras, tournament.started or local(ctx.now, ctx.server.zone).date()
    event = Event(
        0, ctx.server.id, plan.ladder.id, tournament.name, extras.format, extras.rounds, extras.points,
        registry.named(extras.format).usual_box_size, extras.tiebreaks, started, ctx.caller.channel_id,
        top_has_white=tournament.top_has_white, ranking=extras.ranking, top_value=extras.top_value,
        top=extras.top, third_place=extras.third_place,
    )  # fmt: skip
    if event.rules.has_challenges or not event.rules.is_one_against_one:
        raise Refusal(
            tr(
                "A TRF file cannot hold an event of this format: {format}. Export the file again from its program.",
                format=event.rules.title,
            )
        )
    entering.check_size(event, len(extras.teams))
    return load(ctx, creating.add_event(ctx, event).id)


def _check_are_different(tournament: Tournament, teams: list[list[int]]) -> None:
    """Refuses a file with one player twice. In our own file, that is two entrants who were merged, and is allowed."""
    extras, playing = tournament.extras, set[int]()
    for index, (team, written) in enumerate(zip(teams, extras.teams, strict=True)):
        own = set() if index + 1 in extras.absent else set(team)  # A player of a team that left may play again.
        is_twice = playing & own or set(team) in map(set, teams[:index])
        if is_twice and not (extras.is_ours and any(set(written) & set(other) for other in extras.teams[:index])):
            raise Refusal(
                tr("Two of the file's players are both {name}. Tell them apart with an initial.", name=written[0])
            )
        playing |= own


def _unused_by(earlier: State, tournament: Tournament, entrants: list[int]) -> list[str]:
    """Names the settings and leavers in a later file, which an event that is here already does not take."""
    extras, event = tournament.extras, earlier.event
    unused = [tr("its points", context="of a file")] if extras.points != event.points else []
    unused += [tr("its number of rounds", context="of a file")] if extras.rounds not in (None, event.rounds) else []
    has_left = {entrant: number in extras.absent for number, entrant in enumerate(entrants, 1)}
    leavers = [earlier.name(entrant) for entrant in earlier.present if has_left.get(entrant)]
    unused += [tr("the leaving of {names}, which /event remove does", names=listed(leavers))] if leavers else []
    return [tr("Not used, since the event is here already: {settings}", settings="; ".join(unused))] if unused else []


def _enter(ctx: Context, state: State, tournament: Tournament, teams: list[list[int]]) -> list[int]:
    """Returns the entrant for each start number, and enters any that is new. A player is present in only one."""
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
    teams = [[plan.cast.entrant(name).counts_as for name in team] for team in extras.teams]
    _check_are_different(tournament, teams)
    earlier = _earlier_import(ctx, plan, tournament, teams)
    state = earlier or _new_event(ctx, plan, tournament)
    entrants = _enter(ctx, state, tournament, teams)
    if not earlier:
        stored = enumerate(events.entrants(ctx.db, state.event.id), 1)
        events.save_entrants(ctx.db, [e._replace(first_round=extras.first_rounds.get(n, 1)) for n, e in stored])
    plan.reading.notes += _unused_by(earlier, tournament, entrants) if earlier else []
    events.save(ctx.db, state.event._replace(posted=max(state.event.posted, extras.posted)))
    games = EventGames(load(ctx, state.event.id), is_new=not earlier, has_news=not earlier, best_of=extras.best_of)
    _store_boards(ctx, games, tournament, entrants, plan.reading.notes)
    if not extras.is_ours and extras.format == state.event.format:
        _complete_the_draw(ctx, load(ctx, state.event.id))
    known = [game.key for game in plan.games if game.key not in games.boards]
    plan.leave_out(Why.IN_THE_EVENT, known)
    if games.differing:
        differing = state.labels(games.differing)
        plan.reading.notes.append(
            tr("Other results than the event has: {games}. Use /event result or /event bye", games=differing)
        )
    games.notes.append(tr("/event next carries it on, and /event end posts its podium."))
    return games


def _complete_the_draw(ctx: Context, state: State) -> None:
    """Adds the games of a whole draw that are still to come. Another program's file may list only the rounds so far."""
    boards.post_up_to(ctx, state.event, boards.add(ctx, state.event, state.format.missing_games(state.snapshot)))


def _file_boards(tournament: Tournament, entrants: list[int]) -> dict[int, Board]:
    """Returns the file's boards by row, with entrants' ids for start numbers and with their places in a bracket."""
    ids, extras = dict(enumerate(entrants, 1)), tournament.extras
    return {
        row: board.renumbered(ids)._replace(
            node=extras.nodes.get(board_key(board)),
            advanced=extras.advanced.get(board_key(board)),
            is_postponed=board_key(board) in extras.postponed,
        )
        for row, board in enumerate(tournament.boards, 1)
    }


class _Comparison(NamedTuple):
    """How a file's boards stand to those that the event has already."""

    stored: dict[int, Pairing]  # By row, the pairing that is that row's board.
    new: dict[int, Board]  # By row, the boards that the event lacks.
    displaced: set[Pairing]  # The pairings that must make way for the new boards.
    late_byes: list[Board]  # Byes that the file asks for, in a round that has since been paired here.


def _compare(state: State, in_file: dict[int, Board], rounds_in_file: int) -> _Comparison:
    pairing_of = {(pairing.round, entrant): pairing for pairing in state.pairings for entrant in pairing.entrants}
    found = _Comparison({}, {}, set(), [])
    for row, board in in_file.items():
        pairing = pairing_of.get((board.round, board.white))
        if pairing and set(pairing.entrants) == set(board.entrants):
            found.stored[row] = pairing
        elif pairing and rounds_in_file < board.round <= state.event.posted:
            found.late_byes.append(board)
        else:
            found.new[row] = board
            found.displaced.update(filter(None, (pairing_of.get((board.round, e)) for e in board.entrants)))
    if state.format.is_all_play_all:  # A game that the file has in another round than our draw must not be had twice.
        moved, kept = {frozenset(board.entrants) for board in found.new.values()}, set(found.stored.values())
        found.displaced.update(p for p in state.unplayed if frozenset(p.entrants) in moved and p not in kept)
    return found


def _add_boards(ctx: Context, state: State, new: dict[int, Board]) -> dict[int, Pairing]:
    """Stores the new boards without their games' results, which come with the batch. Returns the pairings by row."""
    added = boards.add(ctx, state.event, [b if b.is_bye else b._replace(ending=None) for b in new.values()])
    by_row = {row: p._replace(advanced=board.advanced) for (row, board), p in zip(new.items(), added, strict=True)}
    for pairing in by_row.values():
        if pairing.advanced:
            pairings.save(ctx.db, pairing)
    return by_row


def _note_result(games: EventGames, row: int, pairing: Pairing, board: Board) -> None:
    """Notes what a row gives its pairing: a rated game, a verdict, or a result that differs from the event's."""
    if board.ending is None:
        return
    ending = board.ending_for(pairing.entrants[0])
    if pairing.is_unplayed and ending in SCORES and not board.is_unrated:
        games.boards[row] = TargetBoard(pairing, "named")
    elif pairing.is_unplayed:
        games.verdicts.append(pairing._replace(verdict=ending))
        games.has_news = True
    elif pairing.ending and (pairing.ending, pairing.is_unrated) != (ending, board.is_unrated):
        games.differing.append(pairing)


def _store_boards(
    ctx: Context, games: EventGames, tournament: Tournament, entrants: list[int], notes: list[str]
) -> None:
    """Gives the event the file's boards that it lacks, and notes in `games` what each row's result does."""
    state, in_file = games.state, _file_boards(tournament, entrants)
    found = _compare(state, in_file, tournament.extras.posted)
    notes += [
        tr("Not used: the bye of {name}, whose round is paired already", name=state.name(b.white))
        for b in found.late_byes
    ]
    pairings.remove(ctx.db, found.displaced)
    added = _add_boards(ctx, state, found.new)
    # Requested byes are saved as verdicts of this batch, so that undoing it removes them.
    games.verdicts += [pairing for pairing in added.values() if pairing.verdict not in (None, "bye")]
    games.has_news |= bool(added)
    for row, pairing in sorted((found.stored | added).items()):
        _note_result(games, row, pairing, in_file[row])
