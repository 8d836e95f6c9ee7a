"""Posting a round or a draw, and taking one back."""

from collections.abc import Iterable, Sequence
from typing import Self

from pydantic import Field

from bot.errors import Refusal
from bot.formats.times import local
from bot.language import Phrase, tr, tr_count
from bot.pairing.boards import Board, Ending, Side, Sides
from bot.services.core.changes import Change, ChangeResult, Section
from bot.services.core.context import Context
from bot.services.core.log_entries import LogKind, log_entry
from bot.services.events import attendance, boards, entering, late_byes, leavers, round_pairing, updates, withdrawn
from bot.services.events.finding import EventChoice, find
from bot.services.events.loading import load, load_running
from bot.services.events.roster import Roster
from bot.services.events.state import State
from bot.services.events.wording import CARRIED_OVER, SEEDINGS, byes_by_name, called_off_challenges
from bot.storage import events, pairings
from bot.storage.pairings import Pairing
from bot.words import and_more, capitalised, listed, with_label

MOST_PREVIEWED = 24
WHEN_POSTPONED = Phrase("Until it is played it scores nothing, and rounds are paired as if it were drawn.")


class OnEvent(Change):
    event: EventChoice = None

    def resolved(self, ctx: Context) -> Self:
        return self.model_copy(update={"event": find(ctx, self.event, or_newest=True).id})


def _shortened(lines: list[str]) -> list[str]:
    rest = len(lines) - MOST_PREVIEWED
    return [*lines[:MOST_PREVIEWED], and_more(rest)] if rest > 1 else lines


def _games_section(count: int, lines: list[str]) -> Section:
    return tr_count("{count} game", "{count} games", count), _shortened(lines)


def _previewed(state: State, shown: Sequence[Pairing]) -> list[Section]:
    if state.format.has_boxes:
        lines = [with_label(state.box_title(box), ", ".join(map(state.name, own))) for box, own in state.boxes.items()]
        return [_games_section(len(shown), lines)]
    has_rounds = len({pairing.round for pairing in shown}) > 1

    def where(pairing: Pairing) -> str:
        return state.round_title(pairing.round) if has_rounds else capitalised(state.style.board_name(pairing.board))

    games = [with_label(where(pairing), state.versus(pairing.sides)) for pairing in shown if not pairing.is_bye]
    byes = [
        (capitalised(name), [", ".join(_shortened(who))])
        for name, who in byes_by_name(state, shown, state.name).items()
    ]
    return [_games_section(len(games), games), *byes]


def _not_here(state: State, entrants: Iterable[int]) -> Section:
    """Names those who are left out for having said nothing, or who miss a whole draw."""
    heading = tr("Not here, so taken out") if state.format.is_drawn_whole else tr("Not here")
    absent = sorted(map(state.name, entrants), key=str.casefold)
    return heading, [listed(absent, MOST_PREVIEWED)] if absent else []


def _moved_to_fit(state: State, seeds: Sequence[tuple[int, int]]) -> list[str]:
    """Names the entrants whom the draw puts in another box than the last cycle's results did."""
    moved = [(entrant, box) for entrant, box in seeds if state.entrants[entrant].box not in (0, box)]
    return _shortened(
        [
            tr("{name} moves from box {old} to box {new}.", name=state.name(e), old=state.entrants[e].box, new=box)
            for e, box in moved
        ]
    )


def _how_seeded(ctx: Context, state: State) -> Section:
    """Says what the seeds go by, unless that is the ratings alone."""
    event = state.event
    by_hand = [entrant for entrant in state.entrants.values() if entrant.hand_seed]
    first = listed([state.name(entrant.id) for entrant in sorted(by_hand, key=lambda entrant: entrant.hand_seed)])
    order = str(CARRIED_OVER if state.is_carried_over else SEEDINGS[event.seeding])
    if event.seeded_from and not state.is_carried_over:
        order = tr("By the table of {event}", event=find(ctx, event.seeded_from).name)
    is_usual = event.seeding == "rating" and not (event.seeded_from or by_hand)
    line = tr("{seeding}, with these first: {names}.", seeding=order, names=first) if first else f"{order}."
    return tr("Seeding"), [] if is_usual else [line]


class PostRound(OnEvent):
    """Posts the boards that `next_round` has paired. For a whole draw that is posted, it brings that up to date."""

    basis: str  # A digest of what they were paired from.
    seeds: tuple[tuple[int, int], ...]  # Each entrant with their box, the top seed first.
    paired: tuple[tuple[int, Sides, Ending | None, int | None], ...]  # The first fields of each `Board`, to save space.
    # What `like` has just copied, for the preview to say. It is wording, so the stored proposal leaves it out.
    copied: str | None = Field(default=None, exclude=True)

    def make(self, ctx: Context) -> ChangeResult:
        state = load_running(ctx, self.event)
        event, new = state.event, [Board(*board) for board in self.paired]
        if round_pairing.basis(state) != self.basis:
            raise Refusal(
                tr(
                    "{event} has changed since that preview, so nothing was posted. Run /event next again.",
                    event=event.name,
                )
            )
        forfeits = leavers.forfeits(state)
        notes: list[Section] = [leavers.confirm_forfeits(ctx, state, forfeits)]
        notes.append((tr("Like an earlier event"), [self.copied] if self.copied else []))
        if event.posted and state.format.is_drawn_whole:
            return self._update_draw(ctx, state, notes, bool(forfeits))
        late_byes.store(ctx, state)
        number = event.posted + 1
        if not event.posted:
            event = event._replace(started=local(ctx.now, ctx.server.zone).date())
            notes += self._seed(ctx, state)
        silent = set(state.present) - attendance.statuses(state).keys() if event.check_in else ()
        if state.format.is_drawn_whole:
            notes.append(self._post_with_earlier_games(ctx, state, new))
        else:
            dropped = [pairing for pairing in state.on_hold if pairing.round == number]
            pairings.remove(ctx.db, dropped)
            notes.append((tr("Set by hand, but called off"), [state.versus(pairing.sides) for pairing in dropped]))
            boards.add(ctx, event, new)
        if event.check_in and not state.format.is_drawn_whole:
            by_hand = [
                entrant for pairing in state.of_round(number) if not pairing.is_bye for entrant in pairing.entrants
            ]
            attendance.keep_checked_in(ctx, load(ctx, event.id), by_hand)
        posted = max([number, *(board.round for board in new)])
        channel_id = event.channel_id or ctx.caller.channel_id
        events.save(ctx.db, event._replace(posted=posted, posted_at=ctx.now, channel_id=channel_id))
        state = updates.refresh(ctx, event.id, None if state.format.is_drawn_whole else forfeits)
        if state.format.has_challenges:
            positions = _shortened([f"{n}. {state.name(entrant)}" for n, entrant in enumerate(state.present, 1)])
            return ChangeResult(
                log_entry(LogKind.START_POSITIONS, event=event.name), news=[(tr("Positions"), positions)]
            )
        shown = [pairing for pairing in state.posted if pairing.round >= number]
        if all(pairing.is_bye for pairing in shown):
            raise Refusal(
                tr(
                    "That round of {event} would have no game: those who are free sit out, or have met tonight. "
                    "Wait for another game to finish, or set a game with /event pair.",
                    event=event.name,
                )
            )
        notes += [*_previewed(state, shown), *state.format.advice(state.snapshot)]
        if not state.format.is_drawn_whole:
            notes.append(_not_here(state, silent))
        if number == 1:
            notes.append(entering.uneven_sides(state))
        notes.append(withdrawn.played_meanwhile(ctx, state, number))
        kind = LogKind.POST_DRAW if state.format.is_drawn_whole else LogKind.POST_ROUND
        return ChangeResult(log_entry(kind, event=event.name, round=number), is_public=False, notes=notes)

    def _seed(self, ctx: Context, state: State) -> list[Section]:
        """Stores the seeds, and takes out whoever misses a whole draw."""
        seeded = {
            entrant: state.entrants[entrant]._replace(seed=seed, box=box, first_round=1)
            for seed, (entrant, box) in enumerate(self.seeds, 1)
        }
        events.save_entrants(ctx.db, seeded.values())
        absent = [entrant for entrant in state.entrants if entrant not in seeded]
        for entrant in absent:
            events.remove_entrant(ctx.db, state.event.id, entrant)
        moved = [] if state.format.has_groups else _moved_to_fit(state, self.seeds)
        return [_how_seeded(ctx, state), (tr("To keep the boxes near their size"), moved), _not_here(state, absent)]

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
        advice = [state.labels(dropped), tr("The new draw does not pair them. Their games stay rated, as friendlies.")]
        return tr("Results that no longer count"), advice if dropped else []

    @staticmethod
    def _update_draw(ctx: Context, state: State, notes: list[Section], has_forfeits: bool) -> ChangeResult:
        """Plays a bracket on from corrected results. Confirming forfeits is reason enough to succeed too."""
        corrected = updates.held_back(state)
        if state.format.has_challenges:
            raise Refusal(
                tr("{event} has started, and has no rounds. Its players press Challenge.", event=state.event.name)
            )
        if not (corrected or has_forfeits):
            raise round_pairing.Impasse(
                tr(
                    "{event} is drawn whole, so there is no next round to pair. /event show has its games.",
                    event=state.event.name,
                ),
                state.event.id,
                *(() if state.unplayed else ("end",)),
            )
        for pairing in corrected:
            pairings.save(ctx.db, pairing._replace(advanced=pairing.ending))
        kept = {pairing.id for pairing in updates.refresh(ctx, state.event.id).pairings}
        if undone := [pairing for pairing in state.posted if pairing.game and pairing.id not in kept]:
            notes.append((tr("To be played again"), [state.labels(undone), tr("The games stay rated, as friendlies.")]))
        return ChangeResult(log_entry(LogKind.UPDATE_DRAW, event=state.event.name), is_public=False, notes=notes)


def next_round(ctx: Context, choice: EventChoice, *, rematches: bool = False) -> PostRound:
    """Returns the change that posts the next round. Pairing only reads, so results can come in while it runs."""
    ctx.require_organiser(tr("Only an organiser can pair a round."))
    state = load_running(ctx, choice)
    paired = round_pairing.pair(ctx, state, allows_rematches=rematches)
    seeds = tuple((entrant.id, entrant.box) for entrant in paired.entrants)
    new = tuple(board[:4] for board in paired.boards)
    return PostRound(event=state.event.id, basis=round_pairing.basis(state), seeds=seeds, paired=new)


class PostponeOpenGames(OnEvent):
    def make(self, ctx: Context) -> ChangeResult:
        state = load_running(ctx, self.event)
        check_may_postpone(state)
        unplayed = round_pairing.still_playing(state)
        if not unplayed:
            raise Refusal(tr("{event} has no game left to postpone.", event=state.event.name))
        for pairing in unplayed:
            pairings.save(ctx.db, pairing._replace(is_postponed=True))
        updates.refresh(ctx, state.event.id, unplayed)
        done = log_entry(LogKind.POSTPONE, event=state.event.name, games=[pairing.id for pairing in unplayed])
        return ChangeResult(
            done, is_public=False, notes=[(tr("Postponed"), [state.labels(unplayed), str(WHEN_POSTPONED)])]
        )


def check_may_postpone(roster: Roster) -> None:
    if roster.format.is_drawn_whole:
        raise Refusal(
            tr(
                "{event} has no round that could go on without a game. Enter it when it is played.",
                event=roster.event.name,
            )
        )


class UndoRound(OnEvent):
    """Takes back the newest round, or a whole draw. A game with a result stays planned, and comes back with it."""

    def make(self, ctx: Context) -> ChangeResult:
        state = load_running(ctx, self.event)
        event = state.event
        if not event.posted:
            raise Refusal(tr("{event} has no round to take back. /event end calls it off.", event=event.name))
        if state.format.has_challenges and any(pairing.has_result for pairing in state.posted):
            raise Refusal(
                tr("{event} has no rounds to take back. /fix void takes a game back, with its move.", event=event.name)
            )
        if state.format.follows_results and (played := [pairing for pairing in state.posted if pairing.has_result]):
            return self._reopen(ctx, state, [p for p in played if p.round == played[-1].round])
        first = 1 if state.format.is_drawn_whole else event.posted
        taken = [pairing for pairing in state.posted if pairing.round >= first]
        gone = [p for p in taken if p.is_unplayed or p.verdict == "bye" or state.format.has_challenges]
        pairings.remove(ctx.db, gone)
        events.save(ctx.db, event._replace(posted=first - 1, posted_at=0))
        attendance.take_back(ctx, state, taken)
        after = load(ctx, event.id)
        for entrant in after.entrants.values() if first == 1 else ():
            if not (entrant.is_present or any(entrant.id in pairing.entrants for pairing in taken if pairing.game)):
                events.remove_entrant(ctx.db, event.id, entrant.id)
        kept = [pairing for pairing in updates.refresh(ctx, event.id).pairings if pairing.has_result]
        kept = [pairing for pairing in kept if pairing.round >= first]
        advice = [state.labels(kept), tr("They come back with /event next, which pairs the others afresh.")]
        kind = LogKind.UNDO_DRAW if state.format.is_drawn_whole else LogKind.UNDO_ROUND
        done = log_entry(kind, event=event.name, round=first, pairings=[pairing.id for pairing in taken[:1]])
        return ChangeResult(
            done, notes=[(tr("Results that stay"), advice if kept else []), called_off_challenges(state)]
        )

    @staticmethod
    def _reopen(ctx: Context, state: State, newest: list[Pairing]) -> ChangeResult:
        """Takes a bracket one step back, by making its `newest` games unplayed."""
        for pairing in newest:
            pairings.save(ctx.db, pairing._replace(match_id=None, verdict=None, advanced=None))
        updates.refresh(ctx, state.event.id)
        advice = [state.labels(newest), tr("The games stay rated, as friendlies. /event result can take one up again.")]
        done = log_entry(LogKind.UNDO_ROUND, event=state.event.name, round=newest[0].round)
        return ChangeResult(done, notes=[(tr("Open again"), advice)])
