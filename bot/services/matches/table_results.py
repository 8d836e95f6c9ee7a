"""The result of a table: a player's report from its form, and an organiser's places."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from typing import Any, NamedTuple

from bot.errors import Refusal
from bot.formats import table_numbers
from bot.formats.lineups import UNCLEAR_NUMBERS
from bot.formats.table_numbers import Meaning
from bot.ladder.confirmation import Correction
from bot.language import tr
from bot.pairing.boards import Sides
from bot.services.core import people, proposals
from bot.services.core.changes import THINGS_HAVE_CHANGED, ChangeResult
from bot.services.core.context import Context, LadderChoice, Who
from bot.services.core.log_entries import LogKind, log_entry
from bot.services.events import likely_boards, seats, updates
from bot.services.events.loading import entrant_named, load
from bot.services.events.roster import Roster
from bot.services.events.state import State
from bot.services.matches import corrections, disputes, entries, gate, reporting
from bot.services.matches.entries import CorrectionOrNext, Entry, EventBoard, MaybeTable
from bot.services.matches.event_results import MOST_TO_CORRECT, BoardResult, match_of
from bot.services.matches.reporting import Entered
from bot.services.matches.views import MatchRef
from bot.storage.matches import Match
from bot.storage.pairings import Pairing
from bot.words import listed


class TableForm(NamedTuple):
    numbers: str  # Each name, with the number that was typed after it.
    meaning: Meaning
    title: str


def own_table(ctx: Context, pairing_id: int) -> EventBoard:
    """Returns a table that the caller sits at, and that has no game yet."""
    board = entries.free_board(ctx, pairing_id)
    if people.me(ctx) not in board.roster.ids(*board.pairing.entrants):
        raise Refusal(tr("That is someone else's game. Press My game for your own."))
    return board


def read_form(board: EventBoard, form: TableForm) -> tuple[dict[str, Any], list[int]]:
    """Returns the sides, places, points and title on a table's form, and the entrants who have no number."""
    roster, sides = board.roster, board.pairing.sides
    numbers = table_numbers.read([roster.name(*side) for side in sides], form.numbers)
    order, places, points = numbers.finish(form.meaning)
    named = tuple(roster.names(*sides[side]) for side in order)
    left_out = [entrant for index, side in enumerate(sides) if index not in order for entrant in side]
    return {"sides": named, "places": places, "points": points, "title": form.title}, left_out


def report(ctx: Context, pairing_id: int, form: TableForm) -> Entered:
    """Reports the caller's table. They may leave out only those who have left, since nobody left out can object."""
    board = own_table(ctx, pairing_id)
    roster, (finish, left_out) = board.roster, read_form(board, form)
    if missing := [roster.name(entrant) for entrant in left_out if roster.entrants[entrant].is_present]:
        raise Refusal(
            tr(
                "These have no number: {names}. If they did not play, ask an organiser to enter the result.",
                names=listed(missing),
            )
        )
    return reporting.enter(ctx, Entry(**finish, ladder=roster.ladder.id, pairing_id=pairing_id, board_chosen="shown"))


class FriendlyTable(proposals.OnLadder):
    """The players whom the Report form named, held until their places or points are typed."""

    players: tuple[Who, ...]
    title: str

    @property
    def names(self) -> list[str]:
        return [who if isinstance(who, str) else who.name for who in self.players]


def ask_about_friendly(ctx: Context, choice: LadderChoice, opponents: Sequence[Who], title: str) -> MaybeTable:
    table = FriendlyTable(players=tuple(dict.fromkeys((ctx.person, *opponents))), title=title, ladder=choice)
    return MaybeTable(len(opponents), proposals.hold(ctx, table.resolved(ctx)))


def report_friendly(ctx: Context, proposal_id: int, form: TableForm) -> Entered:
    """Reports a held table. A refusal leaves it held, so that its button opens the form again."""
    table = proposals.recall(ctx, proposal_id, FriendlyTable)
    order, places, points = table_numbers.read(table.names, form.numbers).finish(form.meaning)
    if missing := [name for index, name in enumerate(table.names) if index not in order]:
        raise Refusal(
            tr("These have no number: {names}. If they did not play, press Report again.", names=listed(missing))
        )
    proposals.claim(ctx, proposal_id)
    sides = tuple((table.players[index],) for index in order)
    entry = Entry(sides=sides, places=places, points=points, title=form.title, ladder=table.ladder, expects_guests=True)
    return reporting.enter(ctx, entry)


class SetPlaces(BoardResult):
    """An organiser's result for a board of more than two entrants. It holds even if others were to play there."""

    sides: tuple[tuple[Who, ...], ...]
    places: tuple[int, ...]
    points: tuple[float, ...] | None = None
    may_be_places: bool = False  # The points run from 1 upwards.
    title: str | None = None  # For a new match. None gives it the event's.
    pairing_id: int | None = None  # The board whose form it came from.

    def _entrants(self, ctx: Context, roster: Roster) -> Sides:
        if roster.format.is_one_against_one:
            raise Refusal(
                tr("In {event} one entrant meets one. Enter that with /event result.", event=roster.event.name)
            )
        sides = tuple(tuple(dict.fromkeys(entrant_named(ctx, roster, who) for who in side)) for side in self.sides)
        if len(set(chain(*sides))) < sum(map(len, sides)):
            raise Refusal(tr("Someone stands in those places twice. Name each entrant once."))
        seats.check_shape(roster, sides)
        return sides

    def _boards(self, state: State, sides: Sides) -> list[Pairing]:
        """Returns the boards that the result may be for, and refuses if there is none."""
        if self.pairing_id:
            found = [pairing for pairing in state.posted if pairing.id == self.pairing_id and not pairing.is_bye]
        else:
            found = likely_boards.find(state, sides, self.round)
        playing = set(chain(*sides))
        kept = [p for p in state.of_round(state.event.posted + 1) if p.has_result and playing & set(p.entrants)]
        # The game is likelier to be of the round that was taken back than a correction of an earlier one.
        is_named = self.round or self.pairing_id
        if kept and not any(is_named or pairing.is_unplayed for pairing in found):
            raise Refusal(
                tr(
                    "A round that was taken back still holds {games}. /event next posts it again.",
                    games=state.labels(kept),
                )
            )
        if not found:
            raise Refusal(
                tr(
                    "{sides} have no such game in {event}. /event show has its games.",
                    sides=state.versus(sides),
                    event=state.event.name,
                )
            )
        return found

    def _entry(self, state: State, pairing: Pairing, sides: Sides) -> Entry:
        return Entry(
            sides=tuple(state.names(*side) for side in sides),
            places=self.places,
            points=self.points,
            title=self.title,
            points_may_be_places=self.may_be_places,
            ladder=state.ladder.id,
            is_record=True,
            pairing_id=pairing.id,
            board_chosen="named",
        )

    def enter(self, ctx: Context) -> Entered:
        state = load(ctx, self.event)
        sides = self._entrants(ctx, state)
        theirs = self._boards(state, sides)
        if len(theirs) > 1:
            entered, unplayed = [p for p in theirs if p.has_result], [p for p in theirs if p.is_unplayed]
            shown = entered[-MOST_TO_CORRECT:], unplayed[-MOST_TO_CORRECT:]
            return CorrectionOrNext(state, *shown, proposals.hold(ctx, self))
        (pairing,) = theirs
        return self if pairing.game or not pairing.id else reporting.enter(ctx, self._entry(state, pairing, sides))

    def make(self, ctx: Context) -> ChangeResult:
        state = load(ctx, self.event)
        sides = self._entrants(ctx, state)
        pairing, *others = self._boards(state, sides)
        if others:  # `enter` would have asked which, so another game has been entered since the preview.
            raise Refusal(str(THINGS_HAVE_CHANGED))
        if self.may_be_places:
            raise Refusal(str(UNCLEAR_NUMBERS))
        done = self._at(ctx, state, pairing, sides)
        # The log entry names only the match. Apply must not take another board, or unseat others, than the preview did.
        board = pairing.round, pairing.board, pairing.sides
        return replace(done, terms=[*done.terms, (state.teams[sides[0][0]][0], board)])

    def _at(self, ctx: Context, state: State, pairing: Pairing, sides: Sides) -> ChangeResult:
        if not pairing.id:
            return self._at_a_new_board(ctx, state, seats.add_board(ctx, state, pairing.round, sides))
        if old := match_of(ctx, pairing):
            return self._correct(ctx, state, pairing, sides, old)
        return reporting.RecordWithPreview(entry=self._entry(state, pairing, sides)).make(ctx)

    def _at_a_new_board(self, ctx: Context, state: State, pairing: Pairing) -> ChangeResult:
        """Records the game of a board that was just added. If it may be a stored match, the board stays open."""
        recorded = reporting.record_unless_in_doubt(ctx, self._entry(state, pairing, pairing.sides).resolved(ctx))
        if not isinstance(recorded, gate.Doubt):
            return recorded
        line = tr(
            "#{number} may be this game. After Apply, enter it again to say whether it is.",
            number=recorded.matches[0].number,
        )
        done = log_entry(LogKind.ADD_BOARD, event=state.event.name, round=pairing.round)
        return ChangeResult(done, is_public=False, notes=[(tr("Its result"), [line])])

    def _correct(self, ctx: Context, state: State, pairing: Pairing, sides: Sides, old: Match) -> ChangeResult:
        order = state.match_sides(pairing._replace(sides=sides), old.lineup.sides)
        if order is None:
            seats.reseat(ctx, state, pairing, sides)
            finish = tuple(state.names(*side) for side in sides), self.places
            done = corrections.Edit(number=old.number, finish=finish, points=self.points).make(ctx)
            updates.refresh(ctx, state.event.id)
            return done
        typed = [order.index(side) for side in range(len(order))]
        points = self.points and tuple(self.points[index] for index in typed)
        ending = Correction(0, tuple(self.places[index] for index in typed), None, points)
        is_same = disputes.is_same_ending(old, ending)
        if is_same and (not points or points == old.lineup.points):
            if not old.is_open:
                raise Refusal(tr("That is the result already ({game}).", game=state.label(pairing)))
            ending = ending._replace(score=old.score, points=old.lineup.points)
        done = corrections.Restate(match=MatchRef(old.number, old.tag), ending=ending).make(ctx)
        return replace(done, needs_preview=not (old.is_open and is_same) or bool(done.log_entry.details["overruled"]))
