"""An organiser's own hand in a round: pairings and byes."""

from collections.abc import Sequence

from bot.errors import Refusal, check_range
from bot.figures import plain
from bot.pairing.boards import MOST_ROUNDS, Board, Ending
from bot.services.core.changes import ChangeResult
from bot.services.core.context import Context, Who
from bot.services.core.log_entries import LogKind, log_entry
from bot.services.events import updates
from bot.services.events.rounds import OnEvent
from bot.services.events.state import State, entrant_named, load, load_running
from bot.storage import events, pairings
from bot.storage.pairings import Pairing


def _theirs(state: State, number: int, entrants: Sequence[int]) -> list[Pairing]:
    return [pairing for pairing in state.of_round(number) if not set(entrants).isdisjoint(pairing.entrants)]


def _reseat(ctx: Context, state: State, board: Board) -> list[str]:
    """Puts a board in its round. In a posted one, those who lose their opponents meet, or have the bye."""
    old = _theirs(state, board.round, board.entrants)
    if played := [pairing for pairing in old if pairing.game]:
        raise Refusal(f"That game has been played ({state.labels(played)}). If it was not, /fix void it first.")
    if any(pairing.as_board() == board for pairing in old):
        raise Refusal("That is how it stands already.")
    spare = [
        entrant
        for pairing in old
        for entrant in pairing.entrants
        if entrant not in board.entrants and state.entrants[entrant].is_present
        if pairing.as_board().ending_for(entrant) not in ("forfeit-loss", "double-forfeit")
    ]
    boards = [board]
    is_posted = board.round <= state.event.posted
    if is_posted and len(spare) == 1 and board.round == state.event.posted:
        resting = [p for p in state.of_round(board.round) if p.verdict == "bye" and p not in old]
        resting = [pairing for pairing in resting if state.entrants[pairing.white].is_present][:1]
        old, spare = old + resting, spare + [pairing.white for pairing in resting]
    if is_posted and spare:
        boards.append(
            Board(board.round, spare[0], spare[1]) if len(spare) == 2 else Board(board.round, spare[0], None, "bye")
        )
    pairings.remove(ctx.db, old)
    added = updates.add_boards(ctx, state, boards)
    updates.tell(ctx, added if is_posted else [])
    return [
        f"{state.name(p.white)} has the bye."
        if p.black is None
        else f"{state.name(p.white)} meets {state.name(p.black)}."
        for p in added[1:]
    ]


class Pair(OnEvent):
    """`player` has White."""

    player: Who
    opponent: Who

    def make(self, ctx: Context) -> ChangeResult:
        state = load_running(ctx, self.event)
        both = [entrant_named(ctx, state, who) for who in (self.player, self.opponent)]
        if both[0] == both[1] or not all(state.entrants[entrant].is_present for entrant in both):
            raise Refusal(f"Choose two different entrants who are still in {state.event.name}.")
        knock_on: list[str] = []
        if state.goes_by_rounds:
            number = self._round(state, both)
            if number > (state.event.rounds or MOST_ROUNDS):
                raise Refusal(f"{state.event.name} has no round left in which they could meet.")
            knock_on = _reseat(ctx, state, Board(number, both[0], both[1]))
        elif not state.event.posted:
            raise Refusal("Post the draw with /event next first. You can then change it.")
        elif state.is_knockout:
            number, knock_on = 1, self._swap_seeds(ctx, state, *both)
        else:
            number = self._give_white(ctx, state, *both)
        kept = {pairing.id for pairing in updates.refresh(ctx, state.event.id).pairings if pairing.verdict}
        undone = [pairing for pairing in state.pairings if pairing.black and pairing.verdict and pairing.id not in kept]
        done = log_entry(
            LogKind.PAIR, event=state.event.name, round=number, entrants=[state.ids(entrant) for entrant in both]
        )
        notes = [("And so", knock_on), ("No longer a forfeit", [state.labels(undone)] if undone else [])]
        if number > state.event.posted:
            notes.append(("Planned", ["It is posted with the rest of that round, by /event next."]))
        return ChangeResult(done, needs_preview=bool(undone), is_public=False, notes=notes)

    @staticmethod
    def _round(state: State, both: Sequence[int]) -> int:
        """The newest, while that is being played and neither has finished in it. Otherwise the next."""
        newest = state.event.posted
        is_open = any(not pairing.ending for pairing in state.of_round(newest))
        has_finished = any(pairing.game for pairing in _theirs(state, newest, both))
        is_elsewhere = any(p.round < newest and not set(both).isdisjoint(p.entrants) for p in state.unplayed)
        return newest if is_open and not (has_finished or is_elsewhere) else newest + 1

    @staticmethod
    def _give_white(ctx: Context, state: State, white: int, black: int) -> int:
        for pairing in [*state.unplayed, *(pairing for pairing in state.posted if pairing.verdict)]:
            if {white, black} == set(pairing.entrants):
                pairings.save(ctx.db, pairing._replace(white=white, black=black, match_id=None, verdict=None))
                return pairing.round
        raise Refusal("Here everyone in a group meets everyone, and these two have no game left to play.")

    @staticmethod
    def _swap_seeds(ctx: Context, state: State, one: int, other: int) -> list[str]:
        """The two meet in the first round. Whoever is displaced takes the place that falls free."""
        for stays, moves in ((one, other), (other, one)):
            (pairing,) = _theirs(state, 1, [stays])
            if (displaced := pairing.as_board().opponent_of(stays)) is not None:
                first, second = state.entrants[moves], state.entrants[displaced]
                events.save_entrants(ctx.db, [first._replace(seed=second.seed), second._replace(seed=first.seed)])
                after = load(ctx, state.event.id)
                if displaced != moves and not any(p.has_result for p in updates.misfits(after, after.posted)):
                    return [f"{state.name(moves)} and {state.name(displaced)} change places in the bracket."]
                break
        raise Refusal("In a bracket I can only swap places in the first round, among games that are not yet played.")


class GiveBye(OnEvent):
    player: Who
    points: float = 0
    round: int | None = None
    undo: bool = False

    def make(self, ctx: Context) -> ChangeResult:
        state = (load if self.round else load_running)(ctx, self.event)
        event, entrant = state.event, entrant_named(ctx, state, self.player)
        if not state.goes_by_rounds:
            raise Refusal("Only a night and a Swiss have byes to give. Enter a forfeit with /event result.")
        number = event.posted + 1 if self.round is None else self.round
        last = event.rounds or MOST_ROUNDS if event.status == "running" else event.posted
        check_range("The round", number, 1, last)
        details = {"event": event.name, "round": number, "entrants": [state.ids(entrant)]}
        knock_on = []
        if self.undo:
            byes = [pairing for pairing in _theirs(state, number, [entrant]) if pairing.black is None]
            if not byes:
                raise Refusal(f"{state.name(entrant)} has no bye in round {number}. Check the round.")
            pairings.remove(ctx.db, byes)
            done = log_entry(LogKind.WITHDRAW_BYE, **details)
        else:
            verdict = self._verdict(state)
            knock_on = _reseat(ctx, state, Board(number, entrant, None, verdict))
            done = log_entry(LogKind.GIVE_BYE, **details, points=plain(event.points.of(verdict)))
        updates.refresh(ctx, event.id)
        return ChangeResult(done, needs_preview=number <= event.posted, is_public=False, notes=[("And so", knock_on)])

    def _verdict(self, state: State) -> Ending:
        win, draw = state.event.points.win, state.event.points.draw
        verdicts: dict[float, Ending] = {draw: "half-bye", win: "full-bye", 0: "zero-bye"}
        if self.points not in verdicts:
            raise Refusal(
                f"In {state.event.name}, a bye scores 0, or {plain(draw)} like a draw, or {plain(win)} like a win. "
                "Set points to one of those."
            )
        return verdicts[self.points]
