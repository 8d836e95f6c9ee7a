"""purge and forget."""

import asyncio
from functools import partial
from sqlite3 import Connection
from typing import Annotated
from zoneinfo import ZoneInfo

import typer

from bot.cli.common import (
    LARGEST_ID,
    HostRunner,
    Yes,
    fail_if_any,
    holding_of,
    label,
    now,
    read_each,
    unknown_server,
    with_database,
)
from bot.config import Settings
from bot.errors import Damaged
from bot.formats.times import day_label
from bot.ladder.facts import Moment
from bot.ratings.figures import counted
from bot.services import changes, people
from bot.services.hosting import pages, presence
from bot.services.organising import privacy
from bot.storage import erasing, ladders, players, proposals, restoring
from bot.storage.database import Database
from bot.storage.servers import Holding, Server


def _dates(server: Server) -> str:
    changed = f"last change {day_label(Moment(server.newest_at), ZoneInfo('UTC'))}"
    if server.left_at is None:
        return f"{changed}, STILL IN USE as far as the bot knows"
    return f"{changed}, left {day_label(Moment(server.left_at), ZoneInfo('UTC'))}"


def _name_the_copies(database: Database) -> None:
    print("Older backups still hold what was erased.")
    for copy in restoring.kept_copies(database.path):
        print(f"  So may {copy}")


async def _doomed(database: Database, server: int | None, other_shards: bool) -> dict[int, Holding | Damaged]:
    """A damaged server is taken only by its id or its shard, since it cannot say when it left."""
    settings, named = Settings(), None
    if server:
        named = [server]
    elif other_shards:
        named = [server_id for server_id in await database.change_marks() if not settings.serves(server_id)]
    found = {server_id: held async for server_id, held in read_each(database, holding_of, named) if held}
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
        async for _, own in read_each(database, lambda server_id: partial(ladders.pages, server_id=server_id)):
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


async def _forget_player(runner: HostRunner, user: int, yes: bool) -> None:
    player = await runner.read(people.find, f"<@{user}>")
    outcome = await changes.submit(runner, privacy.Forget(who=f"<@{user}>"), approved=yes)
    print(f"Server {runner.caller.server_id}: {player.name}")
    assert isinstance(outcome.result, privacy.Erasure)
    for grant in outcome.result.revoked:
        print(f"  The role {grant.role_id} stays on their account until a moderator removes it.")


async def _wipe(runners: list[HostRunner]) -> None:
    """Every page that may show the name is down before any is drawn, since drawing can fail."""
    folder, to_draw = Settings().publish_folder, []
    if folder:
        for runner in runners:
            own = await runner.file.read(partial(ladders.pages, server_id=runner.caller.server_id))
            to_draw += [partial(pages.draw, runner, folder, page) for page in pages.take_down(folder, own)]
    if not all([await runner.file.finish_erasing() for runner in runners]):
        print("A long read still keeps a copy in the journal. The running bot wipes it when that ends.")
    for draw in to_draw:
        await draw()


def forget(
    user: Annotated[int, typer.Option(help="The person's Discord id", min=1, max=LARGEST_ID)], yes: Yes = False
) -> None:
    """Erase one person's name and Discord id on every server."""

    def traces(server_id: int, db: Connection) -> tuple[bool, bool]:
        """Whether they have a record, and whether there is anything else to wipe."""
        is_player = players.by_discord_id(db, server_id, user) is not None
        return is_player, proposals.has_any_by(db, user) or erasing.is_unfinished(db)

    async def work(database: Database) -> None:
        known_on, erased, damaged = 0, [], []
        async for server_id, found in read_each(database, lambda server_id: partial(traces, server_id)):
            if isinstance(found, Damaged):
                damaged.append(found)
            elif any(found):
                runner, (is_player, _) = HostRunner(database, server_id), found
                if is_player:
                    known_on += 1
                    await _forget_player(runner, user, yes)
                if yes:
                    await runner.write(privacy.forget_previews, user)
                    erased.append(runner)
        await _wipe(erased)
        if not known_on:
            print(f"No server has a player with the id {user}.")
        elif yes:
            print(f"Erased on {counted(known_on, 'server')}.")
            _name_the_copies(database)
        else:
            print(f"Add --yes to erase them on {counted(known_on, 'server')} for good.")
        fail_if_any(damaged, "could not be searched. Run this again after the restore")

    with_database(work)
