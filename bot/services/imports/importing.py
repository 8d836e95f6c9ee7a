"""Importing a file or a typed sheet as one batch, and undoing one."""

from abc import abstractmethod
from array import array
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar
from zoneinfo import ZoneInfo

from bot.errors import Refusal
from bot.formats import times
from bot.formats.files.questions import Asking, Hints, Question
from bot.formats.files.uploads import read_file
from bot.formats.files.workbook import is_workbook
from bot.ladder.facts import BEGINNING, END, Moment, RatingSet, RuleChange, SeasonEnd
from bot.language import tr, tr_count
from bot.services.core import changes, costs, limits, people, proposals, titles
from bot.services.core.changes import Change, ChangeOutcome, ChangeResult
from bot.services.core.context import Context
from bot.services.core.log_entries import LogKind, log_entry
from bot.services.core.proposals import OnLadder
from bot.services.core.rerating import foresee_replay
from bot.services.core.runner import Runner
from bot.services.events import updates
from bot.services.imports import account, event_sheets, joined_names, learning, sifting, trf_events
from bot.services.imports.account import Night, PickedRepeat
from bot.services.imports.event_games import EventGames
from bot.services.imports.plan import Plan
from bot.services.matches import gate, lifecycle
from bot.services.matches.gate import ClearedRows
from bot.services.matches.repeats.pairs import Repeat
from bot.services.organising import merging, starting
from bot.services.viewing import leaderboards
from bot.storage import answers, batches, ladders, rulings, standings, starts
from bot.storage import titles as stored_titles
from bot.storage.batches import Batch
from bot.storage.ladders import Ladder
from bot.storage.standings import Row
from bot.words import listed


@dataclass(frozen=True)
class ImportResult(ChangeResult):
    is_sheet: bool = False
    hints: Hints | None = None  # Includes answers remembered from earlier files, which Apply must not look up again.
    questions: Sequence[Question] = ()  # While one is open, nothing can be saved.
    offers: Sequence[Question] = ()  # These may be left unanswered.
    top: Sequence[Row] = ()
    has_repeats: bool = False
    repeats: Sequence[PickedRepeat] = ()  # The repeats that the organiser can choose to count, one by one.
    counted_repeats: tuple[tuple[int, int], ...] = ()  # Rows that count, each with the match that it looks like.
    has_guests: bool = False
    night: Night | None = None

    @property
    def is_empty(self) -> bool:
        return self.log_entry.kind is LogKind.IMPORT_NOTHING

    @property
    def can_be_amended(self) -> bool:
        return bool(self.has_repeats or self.questions or self.is_sheet or self.offers)

    def to_hold(self, change: Change) -> Change:
        """Returns the proposal to store, with the questions that were shown and, once none is open, the answers."""
        settled = {"hints": self.hints, "recalls": False} if self.hints and not self.questions else {}
        asked = tuple(question.unworded() for question in (*self.questions, *self.offers))
        shown = {"asked": asked, "counted_repeats": self.counted_repeats}
        return change.model_copy(update=shown | settled)


class Import(Change, OnLadder):
    is_sheet: ClassVar[bool] = False
    hints: Hints = Hints()
    recalls: bool = True  # Whether to use the answers that were given for an earlier file.
    keep_repeats: bool = False  # The organiser has said that no row is the match that it looks like.
    others: tuple[tuple[int, int], ...] = ()  # Rows, each with the number of a match that the organiser says it is not.
    counted_repeats: tuple[tuple[int, int], ...] = ()  # The same, of the rows that `keep_repeats` let count.
    asked: tuple[Question, ...] = ()  # The preview's questions, which its menus and buttons refer to by position.

    @abstractmethod
    def plan(self, ctx: Context, ladder: Ladder) -> tuple[Plan, EventGames | None]: ...

    def _is_another(self, repeat: Repeat) -> bool:
        """Returns whether a row that looks like a stored match is counted anyway, because the organiser said so.

        A file's sure repeats are always skipped. A sheet has no times, so even its sure repeats may be rematches.
        """
        return self.keep_repeats and (self.is_sheet or not repeat.is_sure)

    def make(self, ctx: Context) -> ChangeResult:
        ladder = ctx.ladder(self.ladder, in_play=True)
        nothing = ImportResult(
            log_entry(LogKind.IMPORT_NOTHING, ladder=ladder.name), is_sheet=self.is_sheet, hints=self.hints
        )
        try:
            plan, event_games = self.plan(ctx, ladder)
            if event_games:
                event_games.fill_in_titles(plan)
            reading, boards = plan.reading, event_games.boards if event_games else {}
            sifted = sifting.drop_repeats(ctx, plan, boards, self.others, self._is_another)
            joined_names.ask_if_stored_by_one_part(ctx, plan, sifted.cleared)
        except Asking as asking:
            return replace(nothing, questions=asking.questions, offers=asking.offers, hints=asking.hints or self.hints)
        cleared, repeats, doubts, has_repeats = sifted
        if event_games:
            event_games.check_is_no_copy(cleared)
        taken_up = event_games.taken_up(ctx, repeats) if event_games else {}
        sifting.add_titles(ctx, plan, repeats, taken_up)
        has_event_news = event_games and (event_games.has_news or taken_up)
        if not (reading.handed_over or reading.dropped or plan.cast.guests or plan.skipped or has_event_news):
            raise Refusal(tr("There are no games or ratings in that. Put one on each row, with its result."))
        found = replace(
            nothing,
            hints=self.hints if self.is_sheet else reading.hints,
            notes=account.account(ctx, plan, doubts, taken_up),
            offers=[*account.offer_of_names(ctx, plan), *reading.offers],
            counted_repeats=tuple(cleared.others) if self.is_sheet else (),
            has_repeats=bool(doubts) or (self.is_sheet and has_repeats),
            repeats=account.repeats_to_pick(plan, repeats if self.is_sheet else doubts),
        )
        has_facts = plan.games or plan.rulings or plan.cast.members or plan.added_titles or has_event_news
        if not (has_facts or plan.cast.guests):
            return found
        batch, numbers = _save(ctx, plan, cleared, boards)
        event_notes = [event_games.save(ctx, batch.id, taken_up | numbers)] if event_games else []
        event_notes.append(event_sheets.about_friendlies(ctx, plan, event_games))
        is_on_rounds = self.is_sheet and event_games and event_games.are_in_sight(ctx, plan)
        done = log_entry(
            LogKind.SHEET if self.is_sheet else LogKind.IMPORT,
            new_batch=batch.number,
            ladder=ladder.name,
            new_facts=account.contents(plan),
            asked_about=len(doubts) + len(cleared.others),  # Apply is refused if it would have to ask about more.
        )
        return replace(
            found,
            log_entry=done,
            is_public=bool(has_facts) and not is_on_rounds,
            notes=[*event_notes, *found.notes],
            reminders=[(tr("To undo it later"), [f"/fix import batch:{batch.number}"] if has_facts else [])],
            top=[] if self.is_sheet else leaderboards.top(ctx, ladder, 10),
            terms=plan.terms(),
            event_id=event_games.state.event.id if event_games else 0,
            has_guests=bool(plan.cast.guests),
            night=account.night(ctx, plan, event_games.state.event.name if event_games else None, boards),
        )


class ImportFile(Import):
    data: bytes

    def plan(self, ctx: Context, ladder: Ladder) -> tuple[Plan, EventGames | None]:
        ctx.expect(costs.of_import(len(self.data), is_workbook=is_workbook(self.data)))
        ctx.caller.progress(tr("Reading the rows"))
        remembered = answers.of_server(ctx.db, ctx.server.id) if self.recalls else {}
        reading = read_file(self.data, self.hints, times.local(ctx.caller.now, ZoneInfo("UTC")).date(), remembered)
        foresee_replay(ctx, reading.seats)
        plan, event_games = Plan(ctx, ladder, reading, Moment(ctx.now)), None
        if reading.tournament:
            plan.dated = True
            event_games = trf_events.from_tournament(ctx, plan, reading.tournament)
        return plan, event_games


async def amend(runner: Runner, proposal_id: int, **amendments: object) -> ChangeOutcome:
    """Previews a waiting import again, with some of its fields changed."""
    held = await runner.read_slowly(proposals.recall, proposal_id, Import)
    return await changes.submit(runner, held.model_copy(update=amendments))


async def count_rows(runner: Runner, proposal_id: int, rows: Sequence[tuple[int, int]]) -> ChangeOutcome:
    """Previews a waiting import again. `rows` pairs each row with the number of a match that it is not."""
    held = await runner.read_slowly(proposals.recall, proposal_id, Import)
    return await changes.submit(runner, held.model_copy(update={"others": (*held.others, *rows)}))


async def answer(runner: Runner, proposal_id: int, question: int, choices: Sequence[int]) -> ChangeOutcome:
    """Previews a waiting import again, reading its file with the answer to one more question."""
    held = await runner.read_slowly(proposals.recall, proposal_id, Import)
    hints, recalls = held.hints, held.recalls
    for index in choices:
        try:
            choice = held.asked[question].choices[index]
        except IndexError:
            raise Refusal(tr("That button is out of date. Run the command again.")) from None
        if choice.option == "sheet":  # The answers about columns do not apply to another sheet of the workbook.
            hints, recalls = replace(hints, columns=None), True
        hints = hints.answered(choice.option or held.asked[question].option, choice.value)
    return await changes.submit(runner, held.model_copy(update={"hints": hints, "recalls": recalls}))


def _count_against_limits(ctx: Context, plan: Plan) -> None:
    """Counts the plan's games and ratings against the server's limits, and checks the limit on seasons."""
    lineups = [game.lineup for game in plan.games]
    limits.use_match_allowance(ctx, lineups, len(plan.rulings) + len(plan.newcomers) + len(plan.spare_starts))
    seasons = sum(isinstance(ruling, SeasonEnd) for _, ruling in plan.rulings)
    if seasons or rulings.seasons(ctx.db, plan.ladder.id, min((game.moment.at for game in plan.games), default=END)):
        limits.check_seasons(ctx, plan.ladder, seasons, (player for lineup in lineups for player in lineup.players))


def _add_titles(ctx: Context, plan: Plan, batch: Batch) -> None:
    """Gives stored matches the titles that their repeats in the file name."""
    if plan.added_titles:
        stored = titles.ensure_all(ctx, plan.added_titles.values())
        stored_titles.give(ctx.db, ((match, stored[name]) for match, name in plan.added_titles.items()), batch.id)
        _show_titles(ctx, plan.ladder)


def _take_titles_back(ctx: Context, ladder: Ladder, batch: Batch) -> list[str]:
    """Clears the titles that the batch gave to stored matches, and returns the preview's line about that."""
    cleared = stored_titles.take_back(ctx.db, batch.id)
    if not cleared:
        return []
    _show_titles(ctx, ladder)
    return [
        tr_count(
            "The game that it named is taken from {count} earlier match again.",
            "The game that it named is taken from {count} earlier matches again.",
            cleared,
            context="title",
        )
    ]


def _show_titles(ctx: Context, ladder: Ladder) -> None:
    lifecycle.touch_recent_messages(ctx)
    ladders.touch(ctx.db, ladder.id)


def _take_entries(ctx: Context, rows: Sequence[int]) -> Sequence[int]:
    """Returns new entry numbers, indexed by row number. A dict would take ten times the memory."""
    first, _ = ctx.take_numbers(len(rows))
    entries = array("q", [0]) * (max(rows, default=0) + 1)
    for entry, row in enumerate(rows, first):
        entries[row] = entry
    return entries


def _save(ctx: Context, plan: Plan, cleared: ClearedRows, wanted: Collection[int]) -> tuple[Batch, dict[int, int]]:
    """Stores the plan as a new batch, and returns the batch and the match numbers of the `wanted` rows.

    Entry numbers follow the file's order, so that facts at one instant keep it. Match numbers follow the time of play.
    """
    db, ladder = ctx.db, plan.ladder
    ctx.caller.progress(tr_count("Saving {count} match", "Saving {count} matches", len(plan.games)))
    _count_against_limits(ctx, plan)
    batch = batches.add(db, ctx.server.id, ladder.id, ctx.now, plan.dated, people.me(ctx))
    learning.remember(ctx, plan, batch)
    _add_titles(ctx, plan, batch)
    entry = _take_entries(ctx, plan.reading.handed_over)
    facts = [replace(ruling, entry=entry[row]) for row, ruling in plan.rulings]
    facts += [RatingSet(BEGINNING, ctx.next_entry(), player, rating) for player, rating in plan.newcomers.items()]
    spares = [RatingSet(BEGINNING, ctx.next_entry(), player, rating) for player, rating in plan.spare_starts.items()]
    rulings.add(db, ladder.id, [*facts, *spares], ctx.now, batch.id)
    starts.make_spare(db, ladder.id, [spare.entry for spare in spares])
    return batch, gate.add_rows(ctx, cleared, entry, batch.id, facts, wanted)


class UndoImport(Change):
    number: int
    reason: str | None = None

    def make(self, ctx: Context) -> ChangeResult:
        standing = [batch for batch in batches.of_server(ctx.db, ctx.server.id) if not batch.undone]
        batch = next((batch for batch in standing if batch.number == self.number), None)
        if batch is None:
            known = listed([str(batch.number) for batch in reversed(standing)]) or tr("none", context="batches")
            raise Refusal(
                tr(
                    "There is no batch {number} to undo. Batches that can be undone: {batches}.",
                    number=self.number,
                    batches=known,
                )
            )
        ladder = ctx.ladder(batch.ladder_id)
        count, earliest = batches.undo(ctx.db, batch.id)
        since, new_starts = starting.take_back(ctx, ladder, batch.id)
        facts = rulings.of_batch(ctx.db, ladder.id, batch.id)
        if rulings.rule_changes(ctx.db, ladder.id)[-1] not in facts:  # Later rules were built on the imported ones.
            facts = [fact for fact in facts if not isinstance(fact, RuleChange)]
        rulings.remove(ctx.db, ladder.id, facts)
        for season in facts:
            if isinstance(season, SeasonEnd):
                standings.remove_season(ctx.db, ladder.id, season.entry)
        lifecycle.changed(
            ctx, ladder, min([since, END if earliest is None else earliest, *(fact.at for fact in facts)])
        )
        updates.follow_undone_batch(ctx, batch.id)
        done = log_entry(LogKind.UNDO_IMPORT, batch=batch.number, ladder=ladder.name, voided=count)
        notes = merging.grouped_by_heading(
            [
                *learning.take_back(ctx, batch),
                (tr("Starting rating"), account.capped(new_starts)),
                (tr("What was played"), _take_titles_back(ctx, ladder, batch)),
            ]
        )
        return ChangeResult(done, reason=self.reason, notes=notes)
