"""Games for those who arrive after a round has been posted."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from bot.errors import Refusal
from bot.language import Phrase, tr
from bot.pairing.boards import Board, NoLegalPairing
from bot.pairing.snapshot import NextRound
from bot.services.core.changes import ChangeResult, Section
from bot.services.core.context import Context
from bot.services.core.log_entries import LogKind, log_entry
from bot.services.events import boards, late_byes, updates
from bot.services.events.history import history, strengths
from bot.services.events.loading import load, load_running
from bot.services.events.rounds import OnEvent
from bot.services.events.state import State
from bot.storage import events, pairings
from bot.storage.pairings import Pairing
from bot.words import capitalised, listed, with_label


def _odd_ones_out(state: State) -> list[int]:
    byes = (pairing.entrants[0] for pairing in state.of_round(state.event.posted) if pairing.verdict == "bye")
    return [entrant for entrant in byes if state.entrants[entrant].is_present]


def _open_games(state: State) -> list[Pairing]:
    return [pairing for pairing in state.of_round(state.event.posted) if pairing.is_due]


def _free_courts(state: State) -> int:
    return max(0, state.event.courts - len(_open_games(state))) if state.event.courts else len(state.entrants)


def _tables_with_room(state: State) -> list[Pairing]:
    return [p for p in _open_games(state) if state.format.has_tables and len(p.sides) < state.format.board_size]


def are_possible(state: State) -> bool:
    late = state.waiting
    makes_a_game = bool(late) and len(late) + len(_odd_ones_out(state)) >= state.format.fewest_entrants
    return (makes_a_game and _free_courts(state) > 0) or bool(late and _tables_with_room(state))


def _seat_at_tables(ctx: Context, state: State, late: Sequence[int]) -> list[Pairing]:
    """Seats each latecomer at the smallest table that has no result yet, and returns the tables that have changed."""
    tables, changed = {pairing.id: pairing for pairing in _tables_with_room(state)}, {}
    for entrant in late:
        table = min(tables.values(), key=lambda pairing: len(pairing.sides), default=None)
        if table and len(table.sides) < state.format.board_size:
            tables[table.id] = changed[table.id] = table._replace(sides=(*table.sides, (entrant,)), match_id=None)
    for table in changed.values():
        pairings.save(ctx.db, table)
    return list(changed.values())


def _games_among(ctx: Context, state: State, free: Collection[int]) -> list[Board]:
    """Returns the games that the format would have made of these entrants alone, in the newest round."""
    number, by_seed = state.event.posted, [entrant for entrant in state.entrants if entrant in free]
    if len(free) < state.format.fewest_entrants:
        return []
    earlier = [board.as_paired_on() for board in state.boards if board.round < number]
    wanted = NextRound(number, by_seed, strengths(ctx, state), history(ctx, state))
    try:
        paired = state.format.pair(replace(state.snapshot, boards=earlier, posted=number - 1), wanted)
    except NoLegalPairing:
        return []
    return [board for board in paired if not board.is_bye][: _free_courts(state)]


def pair(ctx: Context, state: State, *, with_the_bye: bool) -> list[Pairing]:
    """Adds the latecomers' games, and returns them. The odd one out plays only if that makes one more game.

    `with_the_bye` is an organiser's leave to disturb others. Latecomers too few for a table then join those in play.
    """
    late = state.waiting
    games = _games_among(ctx, state, late)
    if with_the_bye and sum(len(game.entrants) for game in games) < len(late):
        games = max(games, _games_among(ctx, state, late + _odd_ones_out(state)), key=len)
    joined = _seat_at_tables(ctx, state, late) if with_the_bye and not games else []
    playing = {entrant for game in games or [table.as_board() for table in joined] for entrant in game.entrants}
    pairings.remove(ctx.db, [p for p in state.of_round(state.event.posted) if p.is_bye and p.entrants[0] in playing])
    added = boards.add(ctx, state.event, games) + joined
    boards.tell_players(ctx, added)
    return added


def stop_waiting(ctx: Context, event_id: int) -> None:
    """Ends the wait of latecomers who got no game, once their evening is over."""
    state = load(ctx, event_id)
    late_byes.store(ctx, state)
    late = [entrant for entrant in state.entrants.values() if 0 < entrant.late_for <= state.event.posted]
    events.save_entrants(ctx.db, [entrant._replace(late_for=0) for entrant in late])
    updates.refresh(ctx, event_id, [])


def preview_sections(state: State, added: Sequence[Pairing]) -> list[Section]:
    """Returns the preview's sections on late games. `state` is from before they were added."""
    playing = {entrant for pairing in added for entrant in pairing.entrants}
    byes = [p for p in state.of_round(state.event.posted) if p.verdict == "bye" and p.entrants[0] in playing]
    now_plays = (
        Phrase("{name} no longer rests.") if state.format.takes("courts") else Phrase("{name} no longer has the bye.")
    )
    rest = [state.name(entrant) for entrant in state.waiting if entrant not in playing]
    return [
        (
            tr("Late games"),
            [with_label(capitalised(state.style.board_name(p.board)), state.versus(p.sides)) for p in added],
        ),
        (tr("And so"), [now_plays.format(name=state.name(*pairing.entrants)) for pairing in byes]),
        (tr("Waiting for another latecomer"), [listed(rest)] if rest else []),
    ]


class PairLatecomers(OnEvent):
    def make(self, ctx: Context) -> ChangeResult:
        state = load_running(ctx, self.event)
        added, number = pair(ctx, state, with_the_bye=True), state.event.posted
        if not added:
            raise Refusal(
                tr(
                    "Round {number} of {event} has no latecomer who can be paired just now. "
                    "/event pair sets a game by hand.",
                    number=number,
                    event=state.event.name,
                )
            )
        updates.refresh_attendance(ctx, state.event.id, number)
        entrants = [state.ids(entrant) for pairing in added for entrant in pairing.entrants]
        done = log_entry(LogKind.PAIR, event=state.event.name, round=number, entrants=entrants)
        return ChangeResult(done, is_public=False, notes=preview_sections(state, added))
