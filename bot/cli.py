"""The host's command line."""

import asyncio
import io
import shlex
import signal
import sys
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from sqlite3 import Connection
from typing import Annotated, Literal, TypeVar
from zoneinfo import ZoneInfo

import typer
from pydantic import ValidationError
from rich.console import Console

from bot.config import Settings
from bot.errors import Refusal
from bot.formats.dates import Order
from bot.formats.files.questions import Hints, Question
from bot.formats.files.reading import check_size
from bot.formats.times import day_label, milliseconds
from bot.ladder.facts import Moment
from bot.ratings.figures import counted, fixed
from bot.services import changes, people
from bot.services.context import Caller
from bot.services.hosting import pages, presence, verifying
from bot.services.imports.importing import ImportFile, ImportResult
from bot.services.organising import privacy
from bot.services.organising.privacy import Forget
from bot.services.running import Runner
from bot.services.viewing import exporting
from bot.storage import files, players, servers
from bot.storage.connections import explained_troubles
from bot.storage.database import Database

T = TypeVar("T")
Server = Annotated[int, typer.Option(help="The Discord server's id", min=1, max=2**63 - 1)]
Ladder = Annotated[str | None, typer.Option(help="Default: the server's default ladder")]
Yes = Annotated[bool, typer.Option("--yes", help="Do it; without this, only show what would happen")]

app = typer.Typer(
    help="Club Ladder: a Discord bot that keeps a club's ratings and explains them.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


def _with_database(work: Callable[[Database], Awaitable[T]], *, create: bool = False) -> T:
    settings = Settings()
    if not create:
        files.require(settings.database_path)

    async def opened() -> T:
        async with Database(settings.database_path, settings.database_wait_seconds) as database:
            return await work(database)

    return asyncio.run(opened())


def _runner(database: Database, server: int, progress: Callable[[str], object] = lambda _: None) -> Runner:
    """Whoever can read the database file is an organiser of every server in it."""
    return Runner(database, Caller(server, _now(), manages_server=True, progress=progress, limits=Settings().limits))


def _holding_of(db: Connection, server: int) -> servers.Holding:
    for held in servers.holdings(db):
        if held.server.id == server:
            return held
    raise Refusal(f"The database holds nothing for server {server}. `club-ladder verify` lists its servers.")


def _now() -> int:
    return milliseconds(datetime.now(UTC))


@contextmanager
def _tidy_on_sigterm() -> Iterator[None]:
    """SIGTERM would skip every `finally`, and so leave a half-made copy of the database."""
    usual = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, usual)


def _need_demo() -> None:
    if find_spec("simcord") is None:
        raise Refusal("This needs the demo extra. Install Club Ladder again with [demo], as in: pip install '.[demo]'")


@app.command()
def run() -> None:
    """Connect to Discord. The only command that needs a token."""
    from bot import host

    host.run(Settings())


@app.command()
def demo(port: Annotated[int | None, typer.Option(help="Default: any free one", min=1, max=65535)] = None) -> None:
    """Serve the real bot in a simulated Discord, with a made-up club."""
    _need_demo()
    from bot.demo import show

    asyncio.run(show.serve(port))


@app.command("try")
def try_lines(
    lines: Annotated[list[str], typer.Argument(help='Like "/elo 1500 1600 win k:32" or "Bob: Confirm"')],
) -> None:
    """Send lines to the real bot in the made-up club, and print its replies."""
    _need_demo()
    from bot.demo import show

    asyncio.run(show.try_lines(lines))


def _print_question(question: Question) -> None:
    print(f"\n{question.text or question.topic}")
    for label, value, option in question.choices:
        print(f"  --{option or question.option} {shlex.quote(value)}".ljust(40), label)


@app.command("import")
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
    """Import results or ratings from CSV, TSV, xlsx, ods, JSON, PGN or TRF."""
    check_size(file.stat().st_size)
    roles, meanings, signs, known = ("; ".join(given or ()) or None for given in (columns, words, partners, same))
    hints = Hints(dates, roles, sheet, encoding, meanings, signs, known, unreadable)
    change = ImportFile(
        data=file.read_bytes(), hints=hints, ladder=ladder, keep_repeats=count_repeats, recalls=not start_again
    )
    with Console(stderr=True).status("Starting") as status:
        outcome = _with_database(
            lambda db: changes.submit(_runner(db, server, status.update), change, approved=yes), create=True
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
    for heading, lines in (*done.notes, *done.news, ("Final tables that change", past), ("Top ten afterwards", top)):
        if lines:
            print(f"\n{heading}", *(f"  {line}" for line in lines), sep="\n")
    for offer in done.offers:
        if offer.text or not outcome.applied:
            _print_question(offer)
    if not done.is_empty:
        print("\nSaved." if outcome.applied else "\nNothing was saved. Add --yes to import it.")


@app.command()
def export(
    what: exporting.What,
    server: Server,
    ladder: Ladder = None,
    file_format: Annotated[exporting.Format, typer.Option("--format")] = "csv",
    season: Annotated[str | None, typer.Option(help="An ended season")] = None,
    event: Annotated[str | None, typer.Option(help="Default: the one that is running, or the newest")] = None,
    round_number: Annotated[int | None, typer.Option("--round", help="For event-pairings", min=1)] = None,
) -> None:
    """Write a ladder's standings or matches, or an event, to standard output."""

    async def work(database: Database) -> exporting.ExportFile:
        await database.read(lambda db: _holding_of(db, server))
        wanted = exporting.Wanted(what, file_format, ladder, season, event, round_number)
        return await exporting.export(_runner(database, server), wanted)

    file = _with_database(work)
    sys.stdout.buffer.write(file.data)
    if file.note:
        print(file.note, file=sys.stderr)


@app.command()
def backup(file: Path) -> None:
    """Make a consistent copy of the database, even while the bot runs."""
    with _tidy_on_sigterm():
        files.backup(Settings().database_path, file)
    print(f"Backed up to {file}")


@app.command()
def restore(file: Path) -> None:
    """Check a backup and put it in place. The bot must be stopped."""
    with _tidy_on_sigterm():
        kept = files.restore(Settings().database_path, file, datetime.now(UTC))
    print(f"Restored {file}." + (f" The database that it replaced is kept as {kept}" if kept else ""))


@app.command()
def verify(repair: Annotated[bool, typer.Option("--repair", help="Rebuild the ratings that differ")] = False) -> None:
    """Check the file, and compare every stored rating with a full rebuild."""

    async def work(database: Database) -> int:
        wrong = 0
        for held in await database.read(servers.holdings):
            runner = _runner(database, held.server.id)
            unsound = await runner.read(verifying.unsound_ladders)
            verdict = f"ratings differ on {', '.join(ladder.name for ladder in unsound)}" if unsound else "ok"
            print(f"{_holding(held)}: {verdict}")
            for ladder in unsound if repair else ():
                await runner.write(verifying.rebuild, ladder)
                print(f"Rebuilt {ladder.name}")
            wrong += 0 if repair else len(unsound)
        return wrong

    with explained_troubles("Check DATABASE_PATH."), files.checked(Settings().database_path, files.RESTORE_ADVICE):
        wrong = _with_database(work)
    if wrong:
        raise Refusal(f"Stored ratings differ from a rebuild on {counted(wrong, 'ladder')}. Run verify --repair.")
    print("Every stored rating equals a full rebuild.")


def _holding(held: servers.Holding) -> str:
    return f"Server {held.server.id} ({counted(held.players, 'player')}, {counted(held.matches, 'match')})"


def _dates(server: servers.Server) -> str:
    changed = f"last change {day_label(Moment(server.newest_at), ZoneInfo('UTC'))}"
    if server.left_at is None:
        return f"{changed}, STILL IN USE as far as the bot knows"
    return f"{changed}, left {day_label(Moment(server.left_at), ZoneInfo('UTC'))}"


async def _wipe(database: Database) -> None:
    if folder := Settings().publish_folder:
        await pages.publish(database, folder, partial(_runner, database))
    if not await database.finish_erasing():
        print("A long read still keeps a copy in the journal. The running bot wipes it when that ends.")


@app.command()
def purge(
    server: Annotated[int | None, typer.Option(help="This server, gone or not", min=1, max=2**63 - 1)] = None,
    other_shards: Annotated[
        bool, typer.Option("--other-shards", help="Erase servers outside SHARD_IDS instead")
    ] = False,
    yes: Yes = False,
) -> None:
    """Erase the servers that the bot left 30 days ago or more."""
    settings = Settings()

    def choose_and_erase(db: Connection) -> list[servers.Holding]:
        if server:
            doomed = [_holding_of(db, server)]
        elif other_shards:
            doomed = [held for held in servers.holdings(db) if not settings.serves(held.server.id)]
        else:
            doomed = presence.long_gone(db, _now())
        if yes:
            presence.erase(db, doomed)
        return doomed

    async def work(database: Database) -> None:
        doomed = await (database.write if yes else database.read)(choose_and_erase)
        for held in doomed:
            print(f"{_holding(held)}: {_dates(held.server)}")
        if not doomed:
            print("There is nothing to erase.")
        elif yes:
            print(f"Erased {counted(len(doomed), 'server')}.")
            await _wipe(database)
        else:
            print(f"Add --yes to erase {counted(len(doomed), 'server')} for good.")

    _with_database(work)


@app.command()
def forget(
    user: Annotated[int, typer.Option(help="The person's Discord id", min=1, max=2**63 - 1)], yes: Yes = False
) -> None:
    """Erase one person's name and Discord id on every server."""

    async def work(database: Database) -> None:
        known_on = await database.read(lambda db: players.servers_of(db, user))
        for server in known_on:
            runner, mention = _runner(database, server), f"<@{user}>"
            player = await runner.read(people.find, mention)
            outcome = await changes.submit(runner, Forget(who=mention), approved=yes)
            print(f"Server {server}: {player.name}")
            assert isinstance(outcome.result, privacy.Erasure)
            for grant in outcome.result.revoked:
                print(f"  The role {grant.role_id} stays on their account until a moderator removes it.")
        if yes:
            await database.write(lambda db: privacy.forget_previews(db, user))
            await _wipe(database)
        if not known_on:
            print(f"No server has a player with the id {user}.")
        elif yes:
            print(f"Erased on {counted(len(known_on), 'server')}. Older backups still hold the name.")
        else:
            print(f"Add --yes to erase them on {counted(len(known_on), 'server')} for good.")

    _with_database(work)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # Names and arrows must not crash an older terminal.
    try:
        app(prog_name="club-ladder")
    except Refusal as refusal:
        sys.exit(str(refusal))
    except ValidationError as error:
        first = error.errors()[0]
        sys.exit(f"Check the setting {str(first['loc'][0]).upper() if first['loc'] else 'SHARD_IDS'}: {first['msg']}.")
    except OSError as error:
        sys.exit(f"{error.strerror or error}: {error.filename}" if error.filename else str(error))
