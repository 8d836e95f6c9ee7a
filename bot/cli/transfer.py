"""import and export."""

import shlex
import sys
from pathlib import Path
from typing import Annotated, Literal

import typer
from rich.console import Console

from bot.cli.common import HostRunner, Server, Yes, tell, with_database
from bot.errors import Refusal
from bot.figures import fixed
from bot.formats.dates import Order
from bot.formats.files.questions import Hints, Question
from bot.formats.files.reading import check_size
from bot.services.core import changes
from bot.services.hosting import presence
from bot.services.imports.importing import ImportFile, ImportResult
from bot.services.viewing import exporting
from bot.storage.database import Database

Ladder = Annotated[str | None, typer.Option(help="Default: the server's default ladder")]


def _print_question(question: Question) -> None:
    print(f"\n{question.text or question.topic}")
    for label, value, option in question.choices:
        print(f"  --{option or question.option} {shlex.quote(value)}".ljust(40), label)


def import_file(
    file: Path,
    server: Server,
    ladder: Ladder = None,
    dates: Annotated[Order | None, typer.Option(help="The order in dates like 03/04/2026")] = None,
    columns: Annotated[list[str] | None, typer.Option(help="Like 'player1=Host, player2=Visitor, ignore=D'")] = None,
    sheet: Annotated[str | None, typer.Option(help="Which sheet of a workbook")] = None,
    encoding: Annotated[str | None, typer.Option(help="For a file that is not in Unicode, like cp1252")] = None,
    words: Annotated[list[str] | None, typer.Option(help="Like 'B+R=second; stalemate=draw'")] = None,
    partners: Annotated[list[str] | None, typer.Option(help="A sign that joins partners; or ask, or none")] = None,
    same: Annotated[list[str] | None, typer.Option(help="New names that are known players: 'Darra=Dara'")] = None,
    unreadable: Annotated[Literal["skip"] | None, typer.Option(help="Leave out rows that cannot be read")] = None,
    count_repeats: Annotated[bool, typer.Option("--count-repeats", help="Count rows that only may be repeats")] = False,
    start_again: Annotated[bool, typer.Option("--start-again", help="Use no earlier file's answers")] = False,
    yes: Yes = False,
) -> None:
    """Import results or ratings from a file. It may be CSV, TSV, xlsx, ods, JSON (also BG Stats), PGN or TRF."""
    check_size(file.stat().st_size)
    roles, meanings, signs, known = ("; ".join(given or ()) or None for given in (columns, words, partners, same))
    hints = Hints(dates, roles, sheet, encoding, meanings, signs, known, unreadable)
    change = ImportFile(
        data=file.read_bytes(), hints=hints, ladder=ladder, keep_repeats=count_repeats, recalls=not start_again
    )
    with Console(stderr=True).status("Starting") as status:
        outcome = with_database(
            lambda db: changes.submit(HostRunner(db, server, status.update), change, approved=yes), create=True
        )
    done = outcome.result
    assert isinstance(done, ImportResult)
    if done.questions:
        for question in (*(question for question in done.questions if question.choices), *done.offers):
            _print_question(question)
        cause = "Nothing was saved." if done.questions[0].choices else done.questions[0].text
        raise Refusal(f"{cause} Run it again with the options that you choose from these, and any that you gave.")
    print(outcome.summary)
    top = [f"{row.rank:>2}  {fixed(row.rating, 2):>7}  {row.name}" for row in done.top]
    past = [season for effect in outcome.effects for season in effect.seasons]
    for heading, lines in (
        *done.notes,
        *done.reminders,
        *done.news,
        ("Final tables that change", past),
        ("Top ten afterwards", top),
    ):
        if lines:
            print(f"\n{heading}", *(f"  {line}" for line in lines), sep="\n")
    for offer in done.offers:
        if offer.text or not outcome.applied:
            _print_question(offer)
    if not done.is_empty:
        print("\nSaved." if outcome.applied else "\nNothing was saved. Add --yes to import it.")


def export(
    what: exporting.What,
    server: Server,
    ladder: Ladder = None,
    file_format: Annotated[exporting.Format, typer.Option("--format")] = "csv",
    season: Annotated[str | None, typer.Option(help="An ended season")] = None,
    event: Annotated[str | None, typer.Option(help="Default: the one that is running, or the newest")] = None,
    round_number: Annotated[int | None, typer.Option("--round", help="For event-pairings", min=1)] = None,
    series: Annotated[str | None, typer.Option(help="For series-table. Default: the one with the newest event")] = None,
    tag: Annotated[str | None, typer.Option(help="Only the players who have this tag")] = None,
    game: Annotated[str | None, typer.Option(help="Only this game's matches, or the ratings from them")] = None,
) -> None:
    """Write standings, matches, an event or a series. They go to standard output."""

    async def work(database: Database) -> exporting.ExportFile:
        await presence.require_known(database, server)
        wanted = exporting.Wanted(what, file_format, ladder, season, event, round_number, series, tag, game)
        return await HostRunner(database, server).read(exporting.export, wanted)

    file = with_database(work)
    sys.stdout.buffer.write(file.data)
    if file.note:
        tell(file.note)
