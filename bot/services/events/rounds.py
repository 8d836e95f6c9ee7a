"""Posting a round or a draw, and taking one back."""

from collections.abc import Sequence
from typing import Self

from bot.errors import Refusal
from bot.formats.times import local
from bot.pairing.boards import Board
from bot.services.core.changes import Change, ChangeResult, Section
from bot.services.core.context import Context
from bot.services.core.log_entries import LogKind, log_entry
from bot.services.events import entering, round_pairing, updates, withdrawn
from bot.services.events.state import EventChoice, State, find, load, load_running
from bot.storage import events, pairings
from bot.storage.pairings import Pairing
from bot.words import counted

MOST_PREVIEWED = 24


class OnEvent(Change):
    event: EventChoice = None

    def resolved(self, ctx: Context) -> Self:
        return self.model_copy(update={"event": find(ctx, self.event, or_newest=True).id})


def _shortened(lines: list[str]) -> list[str]:
    rest = len(lines) - MOST_PREVIEWED
    return [*lines[:MOST_PREVIEWED], f"and {rest} more"] if rest > 1 else lines


def _previewed(state: State, shown: Sequence[Pairing]) -> list[Section]:
    if state.event.format == "boxes":
        lines = [f"Box {box}: {', '.join(map(state.name, entrants))}" for box, entrants in state.boxes().items()]
        return [(counted(len(shown), "game"), _shortened(lines))]
    has_rounds = len({pairing.round for pairing in shown}) > 1
    games = [
        f"{f'Round {p.round}' if has_rounds else f'Board {p.board}'}: {state.name(p.white)} – {state.name(p.black)}"
        for p in shown
        if p.black is not None
    ]
    byes = [state.name(pairing.white) for pairing in shown if pairing.black is None]
    return [(counted(len(games), "game"), _shortened(games)), ("Bye", [", ".join(_shortened(byes))] if byes else [])]


def _moved_to_fit(state: State, seeds: Sequence[tuple[int, int]]) -> list[str]:
    """Those whom the draw puts in another box than the last cycle did."""
    moved = [(entrant, box) for entrant, box in seeds if state.entrants[entrant].box not in (0, box)]
    return _shortened([f"{state.name(e)} moves from box {state.entrants[e].box} to box {box}." for e, box in moved])


def _small_field_advice(state: State) -> list[str]:
    """Such a Swiss often runs out of legal pairings."""
    count, event = len(state.present), state.event
    if event.format == "swiss" and event.posted == 1 and count <= 10 and (event.rounds or 4) >= count - 2:
        return [
            f"With {count} entrants, a Swiss may run out of legal pairings. A round robin cannot: "
            f"Cancel, and /event create one with like:{event.name}."
        ]
    return []


class PostRound(OnEvent):
    basis: str
    seeds: tuple[tuple[int, int], ...]
    boards: tuple[Board, ...]
    copied: str | None = None  # What `like` has just copied, for the preview to say.

    def make(self, ctx: Context) -> ChangeResult:
        state = load_running(ctx, self.event)
        event = state.event
        if round_pairing.basis(state) != self.basis:
            raise Refusal(f"{event.name} has changed since that preview, so nothing was posted. Run /event next again.")
        forfeits = updates.leavers_forfeits(state)
        notes: list[Section] = [updates.confirm_forfeits(ctx, state, forfeits)]
        notes.append(("Like an earlier event", [self.copied] if self.copied else []))
        if event.posted and not state.goes_by_rounds:
            return self._update_draw(ctx, state, notes, bool(forfeits))
        number = event.posted + 1
        if not event.posted:
            event = event._replace(started=local(ctx.now, ctx.server.zone).date())
            seeded = [state.entrants[e]._replace(seed=seed, box=box) for seed, (e, box) in enumerate(self.seeds, 1)]
            events.save_entrants(ctx.db, seeded)
            notes.append(("To keep the boxes near their size", _moved_to_fit(state, self.seeds)))
        if state.is_all_play_all:
            notes.append(self._post_with_earlier_games(ctx, state))
        else:
            updates.add_boards(ctx, state, self.boards)
        posted = max([number, *(board.round for board in self.boards)])
        events.save(ctx.db, event._replace(posted=posted, channel_id=event.channel_id or ctx.caller.channel_id))
        state = updates.refresh(ctx, event.id)
        shown = [pairing for pairing in state.posted if pairing.round >= number]
        if not any(pairing.black for pairing in shown):
            raise Refusal(
                f"That round of {event.name} would have no game: those who are free sit out, or have met tonight. "
                "Wait for another board to finish, or set a game with /event pair."
            )
        notes += [*_previewed(state, shown), ("A small field", _small_field_advice(state))]
        if number == 1:
            notes.append(entering.uneven_sides(state))
        notes.append(withdrawn.played_meanwhile(ctx, state, number))
        kind = LogKind.POST_ROUND if state.goes_by_rounds else LogKind.POST_DRAW
        return ChangeResult(log_entry(kind, event=event.name, round=number), is_public=False, notes=notes)

    def _post_with_earlier_games(self, ctx: Context, state: State) -> Section:
        """Those of a draw that was taken back. Returns a note of any for which the new draw has no board."""
        pairings.remove(ctx.db, state.pairings)
        earlier: dict[frozenset[int], list[Pairing]] = {}
        for pairing in state.pairings:
            earlier.setdefault(frozenset(pairing.entrants), []).append(pairing)
        for new in updates.add_boards(ctx, state, self.boards):
            if played := earlier.get(frozenset(new.entrants)):
                pairings.save(ctx.db, played.pop(0)._replace(id=new.id, round=new.round, board=new.board))
        dropped = [pairing for unused in earlier.values() for pairing in unused if pairing.has_result]
        advice = [state.labels(dropped), "The new draw does not pair them. Their games stay rated, as friendlies."]
        return "Results that no longer count", advice if dropped else []

    @staticmethod
    def _update_draw(ctx: Context, state: State, notes: list[Section], has_forfeits: bool) -> ChangeResult:
        corrected = updates.held_back(state)
        if not (corrected or has_forfeits):
            raise round_pairing.Impasse(
                f"{state.event.name} is drawn whole, so there is no next round to pair. /event show has its games.",
                state.event.id,
                *(() if state.unplayed else ("end",)),
            )
        for pairing in corrected:
            pairings.save(ctx.db, pairing._replace(advanced=pairing.ending))
        kept = {pairing.id for pairing in updates.refresh(ctx, state.event.id).pairings}
        if undone := [pairing for pairing in state.posted if pairing.game and pairing.id not in kept]:
            notes.append(("To be played again", [state.labels(undone), "The games stay rated, as friendlies."]))
        return ChangeResult(log_entry(LogKind.UPDATE_DRAW, event=state.event.name), is_public=False, notes=notes)


def next_round(ctx: Context, choice: EventChoice, *, rematches: bool = False) -> PostRound:
    """It only reads, so the server's results can go on coming in while a large round is paired."""
    draw = round_pairing.prepare(ctx, choice, rematches)
    ctx.caller.progress("Pairing")
    boards = draw.pair()
    return PostRound(event=draw.event_id, basis=draw.basis, seeds=tuple(draw.seeds), boards=tuple(boards))


class UndoRound(OnEvent):
    """No result is lost. A game that has one stays planned, and comes back with the round."""

    def make(self, ctx: Context) -> ChangeResult:
        state = load_running(ctx, self.event)
        event = state.event
        if not event.posted:
            raise Refusal(f"{event.name} has no round to take back. /event end calls it off.")
        if state.is_knockout and (played := [pairing for pairing in state.posted if pairing.has_result]):
            return self._reopen(ctx, state, [p for p in played if p.round == played[-1].round])
        first = event.posted if state.goes_by_rounds else 1
        taken = [pairing for pairing in state.posted if pairing.round >= first]
        pairings.remove(ctx.db, [pairing for pairing in taken if pairing.is_unplayed or pairing.verdict == "bye"])
        events.save(ctx.db, event._replace(posted=first - 1))
        after = load(ctx, event.id)
        for entrant in after.entrants.values() if first == 1 else ():
            if not (entrant.is_present or any(entrant.id in pairing.entrants for pairing in taken if pairing.game)):
                events.remove_entrant(ctx.db, event.id, entrant.id)
        kept = [pairing for pairing in updates.refresh(ctx, event.id).pairings if pairing.has_result]
        kept = [pairing for pairing in kept if pairing.round >= first]
        advice = [state.labels(kept), "They come back with /event next, which pairs the others afresh."]
        kind = LogKind.UNDO_ROUND if state.goes_by_rounds else LogKind.UNDO_DRAW
        done = log_entry(kind, event=event.name, round=first, pairings=[pairing.id for pairing in taken[:1]])
        return ChangeResult(done, notes=[("Results that stay", advice if kept else [])])

    @staticmethod
    def _reopen(ctx: Context, state: State, newest: list[Pairing]) -> ChangeResult:
        for pairing in newest:
            pairings.save(ctx.db, pairing._replace(match_id=None, verdict=None, advanced=None))
        updates.refresh(ctx, state.event.id)
        advice = [state.labels(newest), "The games stay rated, as friendlies. /event result can take one up again."]
        done = log_entry(LogKind.UNDO_ROUND, event=state.event.name, round=newest[0].round)
        return ChangeResult(done, notes=[("Open again", advice)])
