"""Choosing the servers that a purge erases, and deleting their files and their web pages."""

import asyncio
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from bot.config import Settings
from bot.errors import Damaged
from bot.services.hosting import pages, presence
from bot.storage import ladders, servers
from bot.storage.connections import T
from bot.storage.database import Database
from bot.storage.servers import Holding

Chosen = dict[int, Holding | Damaged]  # By server id: what the server holds, or why its file cannot be read.


async def _read_each(database: Database, server_ids: Iterable[int], read: Callable[..., T]) -> dict[int, T | Damaged]:
    """Calls `read(db, server_id)` on each server's file. A damaged file gives its error, and does not stop the rest."""
    found: dict[int, T | Damaged] = {}
    for server_id in server_ids:
        try:
            found[server_id] = await database.of(server_id).read(partial(read, server_id=server_id))
        except Damaged as damaged:
            found[server_id] = damaged
    return found


async def _holdings(database: Database, server_ids: Iterable[int]) -> Chosen:
    """Returns what each of these servers holds, leaving out any that has stored nothing."""
    found = await _read_each(database, server_ids, servers.holding)
    return {server_id: held for server_id, held in found.items() if held}


async def named_server(database: Database, server_id: int) -> Chosen:
    """Chooses one server, even if it is in use or damaged. Refuses a server that has stored nothing."""
    chosen = await _holdings(database, [server_id])
    if not chosen:
        raise presence.unknown_server(server_id)
    return chosen


async def servers_of_other_shards(database: Database, settings: Settings) -> Chosen:
    """Chooses the servers outside this host's shards, even those that are in use or damaged."""
    stored = await database.change_marks()
    return await _holdings(database, [server_id for server_id in stored if not settings.serves(server_id)])


async def long_gone_servers(database: Database, now: int) -> Chosen:
    """Chooses the servers that the bot left long ago. A damaged one is spared, since its file cannot say when."""
    stored = await _holdings(database, await database.change_marks())
    chosen: Chosen = {
        server_id: held
        for server_id, held in stored.items()
        if isinstance(held, Holding) and presence.is_long_gone(held.server, now)
    }
    if chosen:
        presence.require_lately_connected(database.path)
    return chosen


async def erase(database: Database, server_ids: Iterable[int]) -> None:
    await database.pool.close_all()  # Windows cannot delete a file that is open.
    for server_id in server_ids:
        await asyncio.to_thread(presence.erase, database.path, server_id, database.wait_seconds)


async def sweep_pages(database: Database, folder: Path) -> None:
    """Deletes the web pages that belong to no server with a readable file."""
    by_server = await _read_each(database, await database.change_marks(), ladders.pages)
    known = {page.name for own in by_server.values() if not isinstance(own, Damaged) for page in own}
    await asyncio.to_thread(pages.sweep, folder, known)
