"""Imports that are typed or pasted into a form: a sheet of results, and a list of players."""

from contextlib import suppress
from dataclasses import replace
from functools import cache
from typing import ClassVar, NamedTuple

from bot.errors import Refusal
from bot.formats import times
from bot.formats.files.player_lists import read_players
from bot.formats.files.reasons import Why
from bot.formats.files.typed import read_sheet
from bot.formats.files.typed_names import ask_whether_only_names
from bot.ladder import names
from bot.ladder.facts import Moment
from bot.language import tr
from bot.services.core import proposals
from bot.services.core.context import Context, LadderChoice, WhenChoice
from bot.services.events.finding import EventChoice, running_here
from bot.services.events.loading import load, load_running
from bot.services.imports import event_sheets
from bot.services.imports.event_games import EventGames
from bot.services.imports.event_sheets import FilledSheet
from bot.services.imports.importing import Import
from bot.services.imports.plan import Plan
from bot.storage import events, players
from bot.storage.events import Event
from bot.storage.ladders import Ladder


class ImportSheet(Import):
    """Imports a club night's typed results. Every game has a day, so any that was reported in chat is recognised."""

    is_sheet: ClassVar[bool] = True
    text: str
    moment: tuple[int, str | None]
    event: int | None = None

    def plan(self, ctx: Context, ladder: Ladder) -> tuple[Plan, EventGames | None]:
        state = load_running(ctx, self.event) if self.event else None
        filled = event_sheets.read_filled_sheet(state, self.text) if state else FilledSheet(self.text, {}, [])
        hints = replace(self.hints, partners="none") if state else self.hints  # Its entrants' names are known.
        today = times.local(ctx.now, ctx.server.zone).date()
        is_known = cache(lambda name: players.by_name(ctx.db, ctx.server.id, name) is not None)
        reading = read_sheet(filled.text, today, hints, filled.own_lines, is_known)
        with reading.offering():
            ask_whether_only_names(reading.doubtful_names, hints)
        plan = Plan(ctx, ladder, reading, Moment.from_stored(*self.moment))
        plan.dated = True
        event_games = event_sheets.games_for_event(ctx, state, plan, filled) if state else None
        return plan, event_games


class ImportPlayers(Import):
    """Adds the listed names that are new as guests, and gives each rating in the list as a starting rating."""

    text: str

    def plan(self, ctx: Context, ladder: Ladder) -> tuple[Plan, EventGames | None]:
        reading, unrated = read_players(self.text, times.local(ctx.now, ctx.server.zone).date(), self.hints)
        plan = Plan(ctx, ladder, reading, Moment(ctx.now))
        records = {number: plan.cast.entrant(name) for number, name in unrated}
        known = [number for number, record in records.items() if record not in plan.cast.guests]
        plan.leave_out(Why.KNOWN_ALREADY, known)
        return plan, None


def with_answers_of(ctx: Context, sheet: ImportSheet, earlier_id: int) -> ImportSheet:
    """Returns a mended sheet with the answers that were given about it before, as far as they still apply.

    What was said about a line follows that line, wherever it now stands. A line that has changed is asked about again.
    """
    ctx.require_organiser()
    with suppress(Refusal):  # No sheet is being mended, or it has lapsed while the form was open.
        earlier = proposals.recall(ctx, earlier_id, ImportSheet)
        free: dict[str, list[int]] = {}
        for number, line in enumerate(sheet.text.splitlines(), 1):
            free.setdefault(names.key(line), []).append(number)
        before = enumerate(map(names.key, earlier.text.splitlines()), 1)
        moved = {number: free[line].pop(0) for number, line in before if free.get(line)}
        counted = (*earlier.others, *earlier.counted_repeats)
        others = tuple((moved[row], match) for row, match in counted if row in moved)
        return sheet.model_copy(update={"hints": earlier.hints, "others": others})
    return sheet


class WhichEvent(NamedTuple):
    """The choice to offer when several events have games open: a sheet is for one of them, or for none."""

    events: list[Event]
    no_event: ImportSheet


def blank_sheet(ctx: Context, choice: LadderChoice, when: WhenChoice, event: EventChoice) -> ImportSheet | WhichEvent:
    """Returns a sheet to fill in, or the events to choose from. It refuses now, before anyone types thirty lines.

    The sheet lists an event's open games. An `event` of None looks for an event that has some, and 0 means no event.
    """
    ctx.require_organiser(tr("Only an organiser can enter a sheet of results."))
    moment, playing = ctx.moment(when).stored(), []
    if event:
        playing = [load_running(ctx, event)]
        if not playing[0].unplayed:
            raise Refusal(tr("{event} has no game to enter. /event next posts a round.", event=playing[0].event.name))
    elif event is None:
        running = [
            e for e in events.running(ctx.db, ctx.server.id) if not choice or e.ladder_id == ctx.ladder(choice).id
        ]
        playing = [
            state for state in (load(ctx, e.id) for e in running) if state.unplayed and not state.ladder.archived
        ]
        here = running_here(ctx)
        playing = [state for state in playing if state.event in here] or playing
    if len(playing) == 1:
        (state,) = playing
        return ImportSheet(
            text=event_sheets.blank_sheet(state), moment=moment, ladder=state.ladder.id, event=state.event.id
        )
    empty = ImportSheet(text="", moment=moment, ladder=ctx.ladder(choice, in_play=not playing).id)
    return WhichEvent([state.event for state in playing], empty) if playing else empty
