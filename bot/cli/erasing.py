"""purge and forget."""

from typing import Annotated
from zoneinfo import ZoneInfo

import typer

from bot.cli.common import LARGEST_ID, HostRunner, Yes, counted, fail_if_any, label, noting_failure, now, with_database
from bot.config import Settings
from bot.formats.times import day_label
from bot.ladder.facts import Moment
from bot.services.core import changes, people
from bot.services.hosting import purging
from bot.services.organising import privacy, traces
from bot.storage import restoring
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


def purge(
    server: Annotated[int | None, typer.Option(help="This server, gone or not", min=1, max=LARGEST_ID)] = None,
    other_shards: Annotated[
        bool, typer.Option("--other-shards", help="Erase servers outside SHARD_IDS instead")
    ] = False,
    yes: Yes = False,
) -> None:
    """Erase the servers that the bot left 30 days ago or more."""

    async def work(database: Database) -> None:
        settings = Settings()
        if server:
            doomed = await purging.named_server(database, server)
        elif other_shards:
            doomed = await purging.servers_of_other_shards(database, settings)
        else:
            doomed = await purging.long_gone_servers(database, now())
        for server_id, held in doomed.items():
            print(
                f"{label(held)}: {_dates(held.server)}"
                if isinstance(held, Holding)
                else f"Server {server_id}: {held.cause}"
            )
        if not doomed:
            print("There is nothing to erase.")
        elif yes:
            await purging.erase(database, doomed)
            print(f"Erased {counted(len(doomed), 'server')}.")
            if settings.publish_folder:
                await purging.sweep_pages(database, settings.publish_folder)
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


def forget(
    user: Annotated[int, typer.Option(help="The person's Discord id", min=1, max=LARGEST_ID)], yes: Yes = False
) -> None:
    """Erase one person's name and Discord id on every server."""

    async def work(database: Database) -> None:
        known_on, failures = 0, list[str]()
        for server_id in await database.change_marks():
            with noting_failure(server_id, failures):
                is_player, has_leftovers = await traces.find(database, server_id, user)
                if is_player:
                    await _forget_player(HostRunner(database, server_id), user, yes)
                    known_on += 1
                if yes and (is_player or has_leftovers):
                    await traces.wipe(HostRunner(database, server_id), user, Settings().publish_folder, print)
        if known_on and yes:
            print(f"Erased on {counted(known_on, 'server')}.")
            _name_the_copies(database)
        elif known_on:
            print(f"Add --yes to erase them on {counted(known_on, 'server')} for good.")
        elif not failures:
            print(f"No server has a player with the id {user}.")
        fail_if_any(failures, "may still hold the name. Put that right, and run this again")

    with_database(work)
