"""Posting a round or a draw, and taking one back."""

from collections.abc import Sequence
from typing import Self

from bot.errors import Refusal
from bot.formats.times import local
from bot.pairing.boards import Board, Ending, Side, Sides
from bot.services.core.changes import Change, ChangeResult, Section
from bot.services.core.context import Context
from bot.services.core.log_entries import LogKind, log_entry
from bot.services.events import boards, entering, leavers, round_pairing, updates, withdrawn
from bot.services.events.finding import EventChoice, find
from bot.services.events.loading import load, load_running
from bot.services.events.state import State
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
    if state.format.has_boxes:
        lines = [f"Box {box}: {', '.join(map(state.name, entrants))}" for box, entrants in state.boxes.items()]
        return [(counted(len(shown), "game"), _shortened(lines))]
    has_rounds = len({pairing.round for pairing in shown}) > 1
    word = "Round" if has_rounds else state.style.board.capitalize()
    games = [f"{word} {p.round if has_rounds else p.board}: {state.versus(p.sides)}" for p in shown if not p.is_bye]
    byes = [state.versus(pairing.sides) for pairing in shown if pairing.is_bye]
    return [(counted(len(games), "game"), _shortened(games)), ("Bye", [", ".join(_shortened(byes))] if byes else [])]


def _moved_to_fit(state: State, seeds: Sequence[tuple[int, int]]) -> list[str]:
    """Names the entrants whom the draw puts in another box than the last cycle's results did."""
    moved = [(entrant, box) for entrant, box in seeds if state.entrants[entrant].box not in (0, box)]
    return _shortened([f"{state.name(e)} moves from box {state.entrants[e].box} to box {box}." for e, box in moved])


class PostRound(OnEvent):
    """Posts the boards that `next_round` has paired. For a whole draw that is posted, it brings that up to date."""

    basis: str  # A digest of what they were paired from.
    seeds: tuple[tuple[int, int], ...]  # Each entrant with their box, the top seed first.
    paired: tuple[tuple[int, Sides, Ending | None, int | None], ...]  # The first fields of each `Board`, to save space.
    copied: str | None = None  # What `like` has just copied, for the preview to say.

    def make(self, ctx: Context) -> ChangeResult:
        state = load_running(ctx, self.event)
        event, new = state.event, [Board(*board) for board in self.paired]
        if round_pairing.basis(state) != self.basis:
            raise Refusal(f"{event.name} has changed since that preview, so nothing was posted. Run /event next again.")
        forfeits = leavers.forfeits(state)
        notes: list[Section] = [leavers.confirm_forfeits(ctx, state, forfeits)]
        notes.append(("Like an earlier event", [self.copied] if self.copied else []))
        if event.posted and state.format.is_drawn_whole:
            return self._update_draw(ctx, state, notes, bool(forfeits))
        number = event.posted + 1
        if not event.posted:
            event = event._replace(started=local(ctx.now, ctx.server.zone).date())
            seeded = [state.entrants[e]._replace(seed=seed, box=box) for seed, (e, box) in enumerate(self.seeds, 1)]
            events.save_entrants(ctx.db, seeded)
            notes.append(("To keep the boxes near their size", _moved_to_fit(state, self.seeds)))
        if state.format.is_drawn_whole:
            notes.append(self._post_with_earlier_games(ctx, state, new))
        else:
            boards.add(ctx, event, new)
        posted = max([number, *(board.round for board in new)])
        events.save(ctx.db, event._replace(posted=posted, channel_id=event.channel_id or ctx.caller.channel_id))
        state = updates.refresh(ctx, event.id)
        shown = [pairing for pairing in state.posted if pairing.round >= number]
        if all(pairing.is_bye for pairing in shown):
            raise Refusal(
                f"That round of {event.name} would have no game: those who are free sit out, or have met tonight. "
                "Wait for another game to finish, or set a game with /event pair."
            )
        notes += [*_previewed(state, shown), *state.format.advice(state.snapshot)]
        if number == 1:
            notes.append(entering.uneven_sides(state))
        notes.append(withdrawn.played_meanwhile(ctx, state, number))
        kind = LogKind.POST_DRAW if state.format.is_drawn_whole else LogKind.POST_ROUND
        return ChangeResult(log_entry(kind, event=event.name, round=number), is_public=False, notes=notes)

    @staticmethod
    def _post_with_earlier_games(ctx: Context, state: State, drawn: Sequence[Board]) -> Section:
        """Posts the draw, keeping the results that it had before /event undo. Returns a note of any that it drops."""
        pairings.remove(ctx.db, state.pairings)
        earlier: dict[frozenset[Side], list[Pairing]] = {}
        for pairing in state.pairings:
            earlier.setdefault(frozenset(pairing.sides), []).append(pairing)
        for new in boards.add(ctx, state.event, drawn):
            if played := earlier.get(frozenset(new.sides)):
                pairings.save(ctx.db, played.pop(0)._replace(id=new.id, round=new.round, board=new.board))
        dropped = [pairing for unused in earlier.values() for pairing in unused if pairing.has_result]
        advice = [state.labels(dropped), "The new draw does not pair them. Their games stay rated, as friendlies."]
        return "Results that no longer count", advice if dropped else []

    @staticmethod
    def _update_draw(ctx: Context, state: State, notes: list[Section], has_forfeits: bool) -> ChangeResult:
        """Plays a bracket on from corrected results. Confirming forfeits is reason enough to succeed too."""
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
    """Returns the change that posts the next round. Pairing only reads, so results can come in while it runs."""
    ctx.require_organiser("pair a round")
    state = load_running(ctx, choice)
    paired = round_pairing.pair(ctx, state, allows_rematches=rematches)
    seeds = tuple((entrant.id, entrant.box) for entrant in paired.entrants)
    new = tuple(board[:4] for board in paired.boards)
    return PostRound(event=state.event.id, basis=round_pairing.basis(state), seeds=seeds, paired=new)


class UndoRound(OnEvent):
    """Takes back the newest round, or a whole draw. A game with a result stays planned, and comes back with it."""

    def make(self, ctx: Context) -> ChangeResult:
        state = load_running(ctx, self.event)
        event = state.event
        if not event.posted:
            raise Refusal(f"{event.name} has no round to take back. /event end calls it off.")
        if state.format.follows_results and (played := [pairing for pairing in state.posted if pairing.has_result]):
            return self._reopen(ctx, state, [p for p in played if p.round == played[-1].round])
        first = 1 if state.format.is_drawn_whole else event.posted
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
        kind = LogKind.UNDO_DRAW if state.format.is_drawn_whole else LogKind.UNDO_ROUND
        done = log_entry(kind, event=event.name, round=first, pairings=[pairing.id for pairing in taken[:1]])
        return ChangeResult(done, notes=[("Results that stay", advice if kept else [])])

    @staticmethod
    def _reopen(ctx: Context, state: State, newest: list[Pairing]) -> ChangeResult:
        """Takes a bracket one step back, by making its `newest` games unplayed."""
        for pairing in newest:
            pairings.save(ctx.db, pairing._replace(match_id=None, verdict=None, advanced=None))
        updates.refresh(ctx, state.event.id)
        advice = [state.labels(newest), "The games stay rated, as friendlies. /event result can take one up again."]
        done = log_entry(LogKind.UNDO_ROUND, event=state.event.name, round=newest[0].round)
        return ChangeResult(done, notes=[("Open again", advice)])
