"""/import, /sheet and /export."""

import re
from dataclasses import replace
from functools import partial
from typing import Literal

import discord
from discord import Interaction
from discord.app_commands import Range, command
from discord.ext import commands

from bot.cogs.call import Call, on_click
from bot.cogs.options import EventName, LadderName, SeasonName, SeriesName, TagName, Text, TitleName, described
from bot.cogs.previews import conclude, propose
from bot.errors import Refusal, Unavailable
from bot.formats.dates import Order
from bot.formats.files.questions import Hints
from bot.formats.files.reading import check_size
from bot.ladder.facts import Moment
from bot.language import tr
from bot.services.core import changes, costs, proposals
from bot.services.core.context import Context, LadderChoice
from bot.services.events.finding import find
from bot.services.imports import importing, typed
from bot.services.imports.importing import ImportFile
from bot.services.imports.typed import ImportPlayers, ImportSheet, WhichEvent
from bot.services.viewing import exporting
from bot.services.viewing.exporting import ExportFile, Format, Wanted, What
from bot.ui import actions, imports, setting_up
from bot.ui.cards import Button, File, notice
from bot.ui.events.wording import sheet_label
from bot.ui.forms import form, text_field
from bot.ui.responding import NETWORK_ERRORS, explained
from bot.ui.text import escape


async def send_file(call: Call, file: ExportFile) -> None:
    await call.send(replace(notice(escape(file.note or tr("The export is ready."))), file=File(file.name, file.data)))


async def send_export(call: Call, wanted: Wanted) -> None:
    with call.heavy():
        file = await call.read_slowly(exporting.export, wanted._replace(most_bytes=call.interaction.filesize_limit))
        await send_file(call, file)


async def _import(call: Call, file: discord.Attachment, hints: Hints, ladder: LadderChoice) -> None:
    await call.read(Context.require_organiser)
    check_size(file.size)
    with call.heavy():
        async with call.place_if_large(costs.of_import(file.size)):
            try:
                data = await file.read()
            except NETWORK_ERRORS:
                raise Refusal(tr("Discord would not give me the file. Attach it again.")) from None
            outcome = await changes.submit(call, ImportFile(data=data, hints=hints, ladder=ladder))
    await conclude(call, outcome)


def _as_numbers(sheet: ImportSheet) -> tuple[int, int, int]:
    """A sheet's ladder and time, for an id, which holds only numbers."""
    at, written = sheet.moment
    return int(sheet.ladder or 0), at, int(re.sub(r"\D", "", (written or "0")[:19]))


def _moment_of(action: actions.OpenSheet | actions.SubmitSheet) -> tuple[int, str | None]:
    day, clock = str(action.written_digits)[:8], str(action.written_digits)[8:]
    return Moment.from_stored(
        action.at, (f"{day}T{clock}" if clock else day) if action.written_digits else None
    ).stored()


async def open_sheet(call: Call, sheet: ImportSheet | WhichEvent) -> None:
    if isinstance(sheet, WhichEvent):
        await call.send(imports.which_event(sheet, partial(actions.OpenSheet, *_as_numbers(sheet.no_event))))
    else:
        await call.responder.open(await _sheet_form(call, sheet))


async def _sheet_form(call: Call, sheet: ImportSheet, mends: int = 0) -> discord.ui.Modal:
    rules = (await call.read(find, sheet.event)).rules if sheet.event else None
    games = text_field(
        "games",
        sheet_label(rules) if rules else tr("One game a line"),
        default=sheet.text or None,
        example=tr("Ann - Bob 1-0\nCy beat Di 3-1"),
    )
    return form(tr("Results sheet"), actions.SubmitSheet(*_as_numbers(sheet), sheet.event or 0, mends), games)


class Files(commands.Cog):
    @command(name="import", description="Organisers: bring in results or ratings from a spreadsheet, PGN or TRF")
    @described(
        file="CSV, TSV, xlsx, ods, JSON (also BG Stats), PGN or TRF. I ask about whatever is unclear",
        words="What words in a result column mean, like: B+R=second; stalemate=draw",
        partners="The sign that joins partners, like & or a comma; or ask, or none",
        same="New names that are known players, like: Darra=Dara",
        unreadable="Leave out the rows that cannot be read",
        dates="Whether 03/04/2026 has the day or the month first",
        columns="Columns that I did not recognise, like: player1=Host, player2=Visitor, result=D",
        sheet="Which sheet of a workbook",
        encoding="For a file that is not in Unicode, like cp1252 or mac-roman",
    )
    async def import_file(
        self,
        interaction: Interaction,
        file: discord.Attachment,
        dates: Order | None = None,
        columns: Text | None = None,
        ladder: LadderName | None = None,
        sheet: Text | None = None,
        encoding: Text | None = None,
        words: Text | None = None,
        partners: Text | None = None,
        same: Text | None = None,
        unreadable: Literal["skip"] | None = None,
    ) -> None:
        hints = Hints(dates, columns, sheet, encoding, words, partners, same, unreadable)
        await _import(Call(interaction), file, hints, ladder)

    @on_click(actions.AskForFile)
    async def ask_for_file(self, call: Call, action: actions.AskForFile) -> None:
        await call.read(Context.require_organiser)
        await call.responder.open(setting_up.file_form())

    @on_click(actions.SubmitFile)
    async def submit_file(self, call: Call, action: actions.SubmitFile) -> None:
        await _import(call, call.answers.file("file"), Hints(), None)

    @on_click(actions.AskForPlayers)
    async def ask_for_players(self, call: Call, action: actions.AskForPlayers) -> None:
        await call.read(Context.require_organiser)
        await call.responder.open(setting_up.players_form())

    @on_click(actions.SubmitPlayers)
    async def submit_players(self, call: Call, action: actions.SubmitPlayers) -> None:
        await propose(call, ImportPlayers(text=call.answers.text("players")))

    @command(description="Organisers: type or paste a club night's games, one a line")
    @described()
    async def sheet(
        self,
        interaction: Interaction,
        when: Text | None = None,
        ladder: LadderName | None = None,
        event: EventName | None = None,
    ) -> None:
        call = Call(interaction)
        await open_sheet(call, await call.read(typed.blank_sheet, ladder, when, event))

    @on_click(actions.OpenSheet)
    async def open_chosen_sheet(self, call: Call, action: actions.OpenSheet) -> None:
        sheet = await call.read(typed.blank_sheet, action.ladder_id, _moment_of(action), action.event_id)
        await open_sheet(call, sheet)

    @on_click(actions.SubmitSheet)
    async def submit_sheet(self, call: Call, action: actions.SubmitSheet) -> None:
        sheet = ImportSheet(
            text=call.answers.text("games"),
            moment=_moment_of(action),
            ladder=action.ladder_id or None,
            event=action.event_id or None,
        )
        sheet = await call.read(typed.with_answers_of, sheet, action.mends)
        try:
            await propose(call, sheet)
        except Unavailable:
            raise
        except Refusal as refusal:
            # Nobody should have to type thirty lines again.
            held = await call.write(proposals.hold, sheet)
            buttons = [Button(tr("Mend the sheet"), actions.MendSheet(held))]
            if sheet.hints != Hints():  # An earlier answer may be the cause.
                buttons.append(Button(tr("Start again"), actions.StartAgain(held)))
            await call.send(replace(explained(refusal), rows=[buttons]))

    @on_click(actions.MendSheet)
    async def mend_sheet(self, call: Call, action: actions.MendSheet) -> None:
        sheet = await call.read(proposals.recall, action.proposal_id, ImportSheet)
        await call.read(Context.require_organiser)
        await call.responder.open(await _sheet_form(call, sheet, action.proposal_id))

    @on_click(actions.KeepRepeats)
    async def keep_repeats(self, call: Call, action: actions.KeepRepeats) -> None:
        with call.heavy():
            await conclude(call, await importing.amend(call, action.proposal_id, keep_repeats=True), in_place=True)

    @on_click(actions.CountRows)
    async def count_rows(self, call: Call, action: actions.CountRows) -> None:
        rows = list(zip(call.chosen[::2], call.chosen[1::2], strict=True))
        with call.heavy():
            await conclude(call, await importing.count_rows(call, action.proposal_id, rows), in_place=True)

    @on_click(actions.Answer)
    async def answer(self, call: Call, action: actions.Answer) -> None:
        with call.heavy():
            outcome = await importing.answer(call, action.proposal_id, action.question, call.chosen or [action.choice])
        await conclude(call, outcome, in_place=True)

    @on_click(actions.StartAgain)
    async def start_again(self, call: Call, action: actions.StartAgain) -> None:
        with call.heavy():
            outcome = await importing.amend(call, action.proposal_id, hints=Hints(), recalls=False)
        await conclude(call, outcome, in_place=True)

    @command(description="Organisers: a table, results or pairings, to keep, print or share")
    @described(
        what="The ladder's table, the history that rebuilds it, an event or a series",
        format="pdf to print, png to share, html for a website (default: csv)",
        season="An ended season",
        round="For event-pairings: which round",
        game="Only the matches of this game, or the ratings from them alone",
    )
    async def export(
        self,
        interaction: Interaction,
        what: What,
        format: Format = "csv",
        ladder: LadderName | None = None,
        season: SeasonName | None = None,
        event: EventName | None = None,
        round: Range[int, 1] | None = None,
        series: SeriesName | None = None,
        tag: TagName | None = None,
        game: TitleName | None = None,
    ) -> None:
        await send_export(Call(interaction), Wanted(what, format, ladder, season, event, round, series, tag, game))
