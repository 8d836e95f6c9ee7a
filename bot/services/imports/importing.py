"""Importing a file or a typed sheet as one batch, and undoing one."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import partial
from zoneinfo import ZoneInfo

from bot.errors import Refusal
from bot.formats import times
from bot.formats.files.reading import Reading
from bot.formats.files.sheet import read_sheet
from bot.formats.files.uploads import Hints, read_file
from bot.ladder.facts import END, Moment, RuleChange, SeasonEnd
from bot.ratings.figures import counted, listed
from bot.services.changes import Change, ChangeResult
from bot.services.context import Caller, Context, LadderChoice
from bot.services.deeds import Kind, deed
from bot.services.events import booking, following
from bot.services.events.booking import Booking
from bot.services.events.state import EventChoice, load, load_running, running_here
from bot.services.imports.account import account, contents
from bot.services.imports.plan import Plan
from bot.services.matches import lifecycle
from bot.services.requests import OnLadder
from bot.services.viewing import leaderboards
from bot.storage import batches, rulings, standings
from bot.storage.batches import Batch
from bot.storage.ladders import Ladder
from bot.storage.matches import NewMatch, Origin
from bot.storage.standings import Row


@dataclass(frozen=True)
class ImportResult(ChangeResult):
    top: Sequence[Row] = ()
    has_repeats: bool = False

    @property
    def is_empty(self) -> bool:
        return self.deed.kind is Kind.IMPORT_NOTHING

    @property
    def can_be_amended(self) -> bool:
        return self.has_repeats


class Import(Change, OnLadder):
    keep_repeats: bool = False
    _reading: Reading | None = None

    @abstractmethod
    def read(self, today: date) -> Reading: ...

    @abstractmethod
    def plan(self, ctx: Context, ladder: Ladder) -> tuple[Reading, Plan, Booking | None]: ...

    def prepared(self) -> Reading:
        if self._reading is None:
            raise RuntimeError("An import is prepared before it is made")
        return self._reading

    def prepare(self, caller: Caller) -> None:
        caller.progress("Reading the rows")
        self._reading = self.read(times.local(caller.now, ZoneInfo("UTC")).date())

    def make(self, ctx: Context) -> ChangeResult:
        ladder = ctx.ladder(self.ladder, in_play=True)
        reading, plan, booked = self.plan(ctx, ladder)
        has_event_news = booked and (booked.has_news or booked.games.keys() & plan.sure.keys())
        if not (reading.rows or reading.left_out or has_event_news):
            raise Refusal("There are no games or ratings in that. Put one on each row, with its result.")
        notes, has_repeats = (
            account(ctx, reading, plan),
            bool(plan.doubts) or (isinstance(self, ImportSheet) and plan.has_repeats),
        )
        if not (plan.games or plan.rulings or has_event_news):
            return ImportResult(deed(Kind.IMPORT_NOTHING, ladder=ladder.name), notes=notes, has_repeats=has_repeats)
        batch, numbers = _save(ctx, ladder, reading, plan)
        number = batch.number
        if booked:
            notes.insert(0, booked.save(ctx, batch.id, plan.sure | numbers))
        return ImportResult(
            deed(Kind.IMPORT, new_batch=number, ladder=ladder.name, new_facts=contents(plan)),
            notes=[*notes, ("To undo it later", [f"/fix import batch:{number}"])],
            top=leaderboards.top(ctx, ladder, 10),
            has_repeats=has_repeats,
        )


class ImportFile(Import):
    data: bytes
    hints: Hints = Hints()

    def read(self, today: date) -> Reading:
        return read_file(self.data, self.hints, today)

    def plan(self, ctx: Context, ladder: Ladder) -> tuple[Reading, Plan, Booking | None]:
        reading = self.prepared()
        plan, booked = Plan(ctx, ladder, reading, Moment(ctx.now)), None
        if reading.tournament:
            plan.dated = True
            booked = booking.book_tournament(ctx, plan, reading.tournament)
        plan.drop_repeats(_knows_another(ctx, booked), keep_likely=self.keep_repeats)
        return reading, plan, booked


def _knows_another(ctx: Context, booked: Booking | None) -> Callable[[int, int], bool]:
    return partial(booked.is_another, ctx) if booked else lambda row, number: False


class ImportSheet(Import):
    """A club night's games. They all have a day, so those reported in chat are recognised."""

    text: str
    moment: tuple[int, str | None]
    event: int | None = None

    def prepare(self, caller: Caller) -> None:
        """A sheet is short, and how it reads depends on its event's pairings."""

    def read(self, today: date) -> Reading:
        return read_sheet(self.text, today)

    def plan(self, ctx: Context, ladder: Ladder) -> tuple[Reading, Plan, Booking | None]:
        text, forfeits = booking.read_filled_sheet(load(ctx, self.event), self.text) if self.event else (self.text, [])
        reading = read_sheet(text, times.local(ctx.now, ctx.server.zone).date())
        plan = Plan(ctx, ladder, reading, Moment.from_stored(*self.moment))
        plan.dated = True
        booked = booking.book_sheet(ctx, self.event, plan, forfeits) if self.event else None
        plan.drop_repeats(_knows_another(ctx, booked), keep_sure=self.keep_repeats)
        return reading, plan, booked


def blank_sheet(ctx: Context, choice: LadderChoice, when: str | None, event: EventChoice) -> ImportSheet:
    """Checked before anyone types thirty lines. It holds the pairings of the event that is running, if one is."""
    ctx.require_organiser("enter a sheet of results")
    moment, running = ctx.moment(when).stored(), running_here(ctx)
    if event or (len(running) == 1 and (choice is None or ctx.ladder(choice).id == running[0].ladder_id)):
        state = load_running(ctx, event)
        if state.unplayed:
            return ImportSheet(
                text=booking.blank_sheet(state), moment=moment, ladder=state.ladder.id, event=state.event.id
            )
        if event:
            raise Refusal(f"{state.event.name} has no game to enter. /event next posts a round.")
    return ImportSheet(text="", moment=moment, ladder=ctx.ladder(choice, in_play=True).id)


def _save(ctx: Context, ladder: Ladder, reading: Reading, plan: Plan) -> tuple[Batch, dict[int, int]]:
    """Entry numbers follow the file, so that facts at one instant keep their order; match numbers follow time."""
    db = ctx.db
    ctx.caller.progress(f"Saving {counted(len(plan.games), 'match')}")
    batch = batches.add(db, ctx.server.id, ladder.id, ctx.now, plan.dated)
    first_entry, first_number = ctx.take_numbers(len(reading.rows), len(plan.games))
    entry = {row.number: entry for entry, row in enumerate(reading.rows, first_entry)}
    games = sorted(plan.games, key=lambda game: game.moment.at)
    new = [
        NewMatch(number, entry[game.key], game.moment, game.lineup, game.score)
        for number, game in enumerate(games, first_number)
    ]
    rulings.add(db, ladder.id, [replace(ruling, entry=entry[row]) for row, ruling in plan.rulings], ctx.now, batch.id)
    origin = Origin("counted", ctx.now, batch_id=batch.id)
    lifecycle.add_counted(ctx, ladder, new, origin, min((ruling.at for _, ruling in plan.rulings), default=END))
    return batch, {game.key: number for number, game in enumerate(games, first_number)}


class UndoImport(Change):
    number: int
    reason: str | None = None

    def make(self, ctx: Context) -> ChangeResult:
        standing = [batch for batch in batches.of_server(ctx.db, ctx.server.id) if not batch.undone]
        batch = next((batch for batch in standing if batch.number == self.number), None)
        if batch is None:
            known = listed([str(batch.number) for batch in reversed(standing)]) or "none"
            raise Refusal(f"There is no batch {self.number} to undo. Batches that can be undone: {known}.")
        ladder = ctx.ladder(batch.ladder_id)
        facts = rulings.of_batch(ctx.db, ladder.id, batch.id)
        if rulings.rule_changes(ctx.db, ladder.id)[-1] not in facts:  # Later rules were built on the imported ones.
            facts = [fact for fact in facts if not isinstance(fact, RuleChange)]
        count, earliest = batches.undo(ctx.db, batch.id)
        rulings.remove(ctx.db, ladder.id, facts)
        for season in facts:
            if isinstance(season, SeasonEnd):
                standings.take_season(ctx.db, ladder.id, season.entry)
        lifecycle.changed(ctx, ladder, min([END if earliest is None else earliest, *(fact.at for fact in facts)]))
        following.follow_undone_batch(ctx, batch.id)
        return ChangeResult(
            deed(Kind.UNDO_IMPORT, batch=batch.number, ladder=ladder.name, voided=count), reason=self.reason
        )
