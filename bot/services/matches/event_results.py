"""An event's games: a player's report from their board, and an organiser's result."""

from abc import abstractmethod
from dataclasses import replace
from itertools import product
from typing import Literal, cast

from bot.errors import Refusal
from bot.formats.scores import checked_score, points_of, reversed_score
from bot.ladder.confirmation import Correction
from bot.language import tr
from bot.pairing.boards import OPPOSITE, Ending
from bot.ratings.games import SCORES, Result
from bot.ratings.shape import places_for
from bot.services.core import people, proposals
from bot.services.core.changes import ChangeResult
from bot.services.core.context import Context, Who
from bot.services.core.log_entries import LogKind, log_entry
from bot.services.events import pages, updates
from bot.services.events.loading import check_is_running, entrants_named, load_roster
from bot.services.events.roster import Roster
from bot.services.events.rounds import WHEN_POSTPONED, OnEvent, check_may_postpone
from bot.services.matches import corrections, entries, lifecycle, reporting
from bot.services.matches.entries import CorrectionOrNext, Entry, EventBoard
from bot.services.matches.reporting import Entered
from bot.services.matches.views import MatchRef
from bot.storage import matches, pairings
from bot.storage.matches import Match
from bot.storage.pairings import Pairing

MOST_TO_CORRECT = 4  # Their buttons and the next game's fill a row.
EventResult = Literal["win", "draw", "loss", "forfeit-win", "forfeit-loss", "double-forfeit", "postponed"]


def _entry(roster: Roster, pairing: Pairing, first: int, result: Result, score: str | None) -> Entry:
    """Makes the game of a two-sided board. `result` and `score` are for the side with the index `first`."""
    sides = roster.names(*pairing.sides[first]), roster.names(*pairing.sides[1 - first])
    places = places_for(SCORES[result])
    return Entry(
        sides=sides, places=places, score=score, ladder=roster.ladder.id, pairing_id=pairing.id, board_chosen="named"
    )


def report(ctx: Context, pairing_id: int, result: Result, score: str | None = None) -> Entered:
    """Reports the caller's game on a board, with their own `result` and their own points first in `score`."""
    (roster, pairing), me = entries.free_board(ctx, pairing_id), people.me(ctx)
    own = next((index for index, side in enumerate(pairing.sides) if me in roster.ids(*side)), None)
    if own is None or len(pairing.sides) != 2:
        raise Refusal(tr("That is someone else's game. Press My game for your own."))
    return reporting.enter(
        ctx, _entry(roster, pairing, own, result, score).model_copy(update={"asks_side": True, "board_chosen": "shown"})
    )


def _are_opponents(pairing: Pairing, one: int, other: int) -> bool:
    if len(pairing.sides) != 2:
        return False
    first, second = pairing.sides
    return (one in first and other in second) or (one in second and other in first)


def likeliest(theirs: list[Pairing]) -> Pairing:
    """Returns the first of some entrants' boards that has no confirmed result, a postponed one last; or their last."""
    return next((pairing for pairing in pairings.postponed_last(theirs) if not pairing.ending), theirs[-1])


def match_of(ctx: Context, pairing: Pairing) -> Match | None:
    return matches.by_id(ctx.db, pairing.match_id) if pairing.game and pairing.match_id else None


class BoardResult(OnEvent):
    """An organiser's result, which names its board by who played."""

    round: int | None = None

    @abstractmethod
    def enter(self, ctx: Context) -> Entered:
        """Records a new game at once. A correction or a forfeit is returned as a change, and a doubt as a question."""


class SetResult(BoardResult):
    """An organiser's result for a board: a game, a forfeit, a postponement, or a correction of any."""

    player: Who
    opponent: Who
    result: EventResult
    score: str | None = None
    is_a_tap: bool = False  # A tap is easily a slip, so it replaces even an unconfirmed report only after a preview.

    def boards(self, ctx: Context, roster: Roster) -> tuple[list[Pairing], int]:
        """Returns the boards on which the two meet, and the entrant that `player` means."""
        firsts, seconds = (entrants_named(ctx, roster, who) for who in (self.player, self.opponent))
        posted = [p for p in pairings.posted_for(ctx.db, roster.event, firsts) if self.round in (None, p.round)]
        for both in product(firsts, seconds):
            if theirs := [pairing for pairing in posted if _are_opponents(pairing, *both)]:
                return theirs, both[0]
        if tables := [p for p in posted if len(p.sides) > 2 and seconds[0] in p.entrants]:
            raise Refusal(
                tr(
                    "That game has more than two sides ({games}). Enter it with /event places.",
                    games=roster.labels(tables),
                )
            )
        raise Refusal(
            tr(
                "{first} and {second} have no such game in {event}. "
                "/event show has the pairings, and /event pair changes one.",
                first=roster.name(firsts[0]),
                second=roster.name(seconds[0]),
                event=roster.event.name,
            )
        )

    def enter(self, ctx: Context) -> Entered:
        roster = load_roster(ctx, self.event)
        theirs, first = self.boards(ctx, roster)
        pairing, entered = likeliest(theirs), [pairing for pairing in theirs if pairing.has_result]
        unplayed = next((pairing for pairing in pairings.postponed_last(theirs) if pairing.is_unplayed), None)
        if entered and unplayed and not all(_repeats(self, earlier, first) for earlier in entered):
            return CorrectionOrNext(roster, entered[-MOST_TO_CORRECT:], [unplayed], proposals.hold(ctx, self))
        if pairing.game or self.result not in SCORES:
            return self
        entry = _entry(roster, pairing, pairing.as_board().side_of(first), self.result, self.score)
        return reporting.enter(
            ctx,
            entry.model_copy(update={"is_record": True, "board_chosen": "named" if len(theirs) == 1 else "guessed"}),
        )

    def make(self, ctx: Context) -> ChangeResult:
        roster = load_roster(ctx, self.event)
        theirs, first = self.boards(ctx, roster)
        pairing = likeliest(theirs)
        side = pairing.as_board().side_of(first)
        if self.result == "postponed":
            return self._postpone(ctx, roster, pairing, side)
        ending = OPPOSITE[self.result] if side else self.result
        if ending == pairing.ending and not (self.score or pairing.is_unrated):
            raise Refusal(tr("That is the result already ({game}).", game=roster.label(pairing)))
        if self.result in SCORES:
            entry = _entry(roster, pairing, side, self.result, self.score)
            if old := match_of(ctx, pairing):
                return self._restate(ctx, entry, old, pairing.match_sides[side])
            recorded = reporting.RecordWithPreview(entry=entry.model_copy(update={"is_record": True})).make(ctx)
            return replace(recorded, needs_preview=EventBoard(roster, pairing).is_closed)
        return self._without_a_game(ctx, roster, pairing, side, ending)

    def _postpone(self, ctx: Context, roster: Roster, pairing: Pairing, side: int) -> ChangeResult:
        check_may_postpone(roster)
        check_is_running(ctx, roster.event)
        if pairing.is_postponed and pairing.is_unplayed:
            raise Refusal(tr("That game is postponed already ({game}).", game=roster.label(pairing)))
        done = self._without_a_game(ctx, roster, pairing._replace(is_postponed=True), side, None)
        return replace(done, notes=[*done.notes, (tr("Postponed"), [str(WHEN_POSTPONED)])])

    def _without_a_game(
        self, ctx: Context, roster: Roster, pairing: Pairing, side: int, verdict: Ending | None
    ) -> ChangeResult:
        """Saves a forfeit, or with None for `verdict` a postponement, and voids any match that the board has."""
        old = match_of(ctx, pairing)
        if self.score:
            raise Refusal(
                tr("A forfeit has no score. Leave it out.")
                if verdict
                else tr("A postponed game has no score. Leave it out.")
            )
        pairings.save(ctx.db, pairing._replace(verdict=verdict, match_id=None, batch_id=None))
        if old:
            lifecycle.update(ctx, old, old._replace(status="cancelled" if old.is_open else "void"))
        updates.note_if_ended(ctx, roster.event)
        updates.refresh_result(ctx, pairing)
        teams = [roster.ids(*pairing.sides[side]), roster.ids(*pairing.sides[1 - side])]
        done = log_entry(
            LogKind.EVENT_RESULT, event=roster.event.name, round=pairing.round, entrants=teams, ending=self.result
        )
        voided = [_no_longer_counts(old, verdict)] if old else []
        is_correction = not pairing.is_unplayed or roster.event.status != "running"
        is_public = is_correction or not pages.keeps_result(ctx, roster.event, pairing.round)
        return ChangeResult(done, needs_preview=is_correction, is_public=is_public, notes=[(tr("Its match"), voided)])

    def _restate(self, ctx: Context, entry: Entry, old: Match, own_side: int) -> ChangeResult:
        """Corrects the board's match. `own_side` is the side that `player` has in that match."""
        places = entry.places[::-1] if own_side else entry.places
        score = checked_score(self.score, SCORES[cast(Result, self.result)])
        if score and own_side:
            score = reversed_score(score)
        if not score and places == old.lineup.shape.places:
            score = old.score
        ending = Correction(0, places, score, points_of(score))
        done = corrections.Restate(match=MatchRef(old.number, old.tag), ending=ending).make(ctx)
        return replace(
            done, needs_preview=self.is_a_tap or not old.is_open or bool(done.log_entry.details["overruled"])
        )


def _no_longer_counts(match: Match, verdict: Ending | None) -> str:
    if verdict:
        return tr("#{number} no longer counts, since a forfeit is not rated.", number=match.number)
    return tr("#{number} no longer counts, since a postponed game is not rated.", number=match.number)


def _repeats(change: SetResult, pairing: Pairing, first: int) -> bool:
    """Whether the result adds nothing to the game that the board has, and so cannot be meant as its correction."""
    has_that_ending = pairing.as_board().ending_for(first) == change.result
    return pairing.game is not None and has_that_ending and not change.score


def enter(ctx: Context, change: BoardResult) -> Entered:
    ctx.require_organiser(tr("Only an organiser can enter an event's result; a player presses My game."))
    return change.resolved(ctx).enter(ctx)


def enter_in_round(ctx: Context, proposal_id: int, number: int) -> Entered:
    """Enters a result whose author has now said which board it is for."""
    change = proposals.recall(ctx, proposal_id, BoardResult)  # type: ignore[type-abstract]
    proposals.claim(ctx, proposal_id)
    return enter(ctx, change.model_copy(update={"round": number}))
