"""purge and forget."""

import asyncio
from collections.abc import AsyncIterator, Callable
from functools import partial
from sqlite3 import Connection
from typing import Annotated
from zoneinfo import ZoneInfo

import typer

from bot.cli.common import (
    LARGEST_ID,
    HostRunner,
    Yes,
    apart,
    fail_if_any,
    holding_of,
    label,
    now,
    unknown_server,
    with_database,
)
from bot.config import Settings
from bot.errors import Damaged
from bot.formats.times import day_label
from bot.ladder.facts import Moment
from bot.services.core import changes, people
from bot.services.hosting import pages, presence
from bot.services.organising import privacy
from bot.storage import erasing, ladders, players, proposals, restoring
from bot.storage.connections import Job, T
from bot.storage.database import Database
from bot.storage.servers import Holding, Server
from bot.words import counted


def _dates(server: Server) -> str:
    changed = f"last change {day_label(Moment(server.newest_at), ZoneInfo('UTC'))}"
    if server.left_at is None:
        return f"{changed}, STILL IN USE as far as the bot knows"
    return f"{changed}, left {day_label(Moment(server.left_at), ZoneInfo('UTC'))}"


def _name_the_copies(database: Database) -> None:
    print("Older backups still hold what was erased.")
    for copy in restoring.kept_copies(database.path):
        print(f"  So may {copy}")


async def _read_each(
    database: Database, job_for: Callable[[int], Job[T]], server_ids: list[int] | None = None
) -> AsyncIterator[tuple[int, T | Damaged]]:
    """Reads every server's file, or those named. One that is damaged does not stop the rest."""
    for server_id in await database.change_marks() if server_ids is None else server_ids:
        try:
            yield server_id, await database.of(server_id).read(job_for(server_id))
        except Damaged as damaged:
            yield server_id, damaged


async def _doomed(database: Database, server: int | None, other_shards: bool) -> dict[int, Holding | Damaged]:
    """A damaged server is taken only by its id or its shard, since it cannot say when it left."""
    settings, named = Settings(), None
    if server:
        named = [server]
    elif other_shards:
        named = [server_id for server_id in await database.change_marks() if not settings.serves(server_id)]
    found = {server_id: held async for server_id, held in _read_each(database, holding_of, named) if held}
    if server and not found:
        raise unknown_server(server)
    if named is None:
        found = {
            n: held
            for n, held in found.items()
            if isinstance(held, Holding) and presence.is_long_gone(held.server, now())
        }
        if found:
            presence.require_lately_connected(database.path)
    return found


async def _sweep_pages(database: Database) -> None:
    if folder := Settings().publish_folder:
        known: set[str] = set()
        async for _, own in _read_each(database, lambda server_id: partial(ladders.pages, server_id=server_id)):
            known |= set() if isinstance(own, Damaged) else {page.name for page in own}
        await asyncio.to_thread(pages.sweep, folder, known)


def purge(
    server: Annotated[int | None, typer.Option(help="This server, gone or not", min=1, max=LARGEST_ID)] = None,
    other_shards: Annotated[
        bool, typer.Option("--other-shards", help="Erase servers outside SHARD_IDS instead")
    ] = False,
    yes: Yes = False,
) -> None:
    """Erase the servers that the bot left 30 days ago or more."""

    async def work(database: Database) -> None:
        doomed = await _doomed(database, server, other_shards)
        for server_id, held in doomed.items():
            print(
                f"{label(held)}: {_dates(held.server)}"
                if isinstance(held, Holding)
                else f"Server {server_id}: {held.cause}"
            )
        if not doomed:
            print("There is nothing to erase.")
        elif yes:
            await database.pool.close_all()  # Windows cannot delete a file that is open.
            for server_id in doomed:
                await asyncio.to_thread(presence.erase, database.path, server_id, database.wait_seconds)
            print(f"Erased {counted(len(doomed), 'server')}.")
            await _sweep_pages(database)
            _name_the_copies(database)
        else:
            print(f"Add --yes to erase {counted(len(doomed), 'server')} for good.")

    with_database(work)


def _traces(db: Connection, server_id: int, user: int) -> tuple[bool, bool]:
    """Whether the person has a record, and whether there is anything else to wipe."""
    is_player = players.by_discord_id(db, server_id, user) is not None
    return is_player, proposals.has_any_by(db, user) or erasing.is_unfinished(db)


async def _forget_player(runner: HostRunner, user: int, yes: bool) -> None:
    player = await runner.read(people.find, f"<@{user}>")
    outcome = await changes.submit(runner, privacy.Forget(who=f"<@{user}>"), approved=yes)
    print(f"Server {runner.caller.server_id}: {player.name}")
    assert isinstance(outcome.result, privacy.Erasure)
    for grant in outcome.result.revoked:
        print(f"  The role {grant.role_id} stays on their account until a moderator removes it.")


async def _wipe(runner: HostRunner, user: int) -> None:
    """Pages that may show the name go first, and are drawn again last, since any step can fail."""
    folder, redraws = Settings().publish_folder, []
    if folder:
        own = await runner.file.read(partial(ladders.pages, server_id=runner.caller.server_id))
        redraws = [partial(pages.draw, runner, folder, page) for page in pages.take_down(folder, own)]
    await runner.write(privacy.forget_previews, user)
    if not await runner.file.finish_erasing():
        print("A long read still keeps a copy in the journal. The running bot wipes it when that ends.")
    for redraw in redraws:
        await redraw()


def forget(
    user: Annotated[int, typer.Option(help="The person's Discord id", min=1, max=LARGEST_ID)], yes: Yes = False
) -> None:
    """Erase one person's name and Discord id on every server."""

    async def work(database: Database) -> None:
        known_on, failures = 0, list[str]()
        for server_id in await database.change_marks():
            with apart(server_id, failures):
                is_player, has_more = await database.of(server_id).read(
                    partial(_traces, server_id=server_id, user=user)
                )
                if is_player:
                    await _forget_player(HostRunner(database, server_id), user, yes)
                    known_on += 1
                if yes and (is_player or has_more):
                    await _wipe(HostRunner(database, server_id), user)
        if known_on and yes:
            print(f"Erased on {counted(known_on, 'server')}.")
            _name_the_copies(database)
        elif known_on:
            print(f"Add --yes to erase them on {counted(known_on, 'server')} for good.")
        elif not failures:
            print(f"No server has a player with the id {user}.")
        fail_if_any(failures, "may still hold the name. Put that right, and run this again")

    with_database(work)
