"""Finding and wiping what a server still holds of a person whom the host erases from every server."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from sqlite3 import Connection
from typing import NamedTuple

from bot.services.core.runner import Runner
from bot.services.hosting import pages
from bot.services.organising import privacy
from bot.storage import erasing, ladders, players, proposals
from bot.storage.database import Database


class Traces(NamedTuple):
    is_player: bool
    has_leftovers: bool  # The person has a proposal waiting, or an earlier erasure on this server is unfinished.


async def find(database: Database, server_id: int, discord_id: int) -> Traces:
    def read(db: Connection) -> Traces:
        is_player = players.by_discord_id(db, server_id, discord_id) is not None
        return Traces(is_player, proposals.has_any_by(db, discord_id) or erasing.is_unfinished(db))

    return await database.of(server_id).read(read)


async def wipe(runner: Runner, discord_id: int, publish_folder: Path | None, warn: Callable[[str], None]) -> None:
    """Deletes the person's proposals, and clears erased names out of the server's file and its web pages.

    Pages that may show an erased name are deleted first and drawn again last, since any step can fail.
    """
    redraws = []
    if publish_folder:
        own = await runner.file.read(partial(ladders.pages, server_id=runner.caller.server_id))
        redraws = [partial(pages.draw, runner, publish_folder, page) for page in pages.take_down(publish_folder, own)]
    await runner.write(privacy.forget_proposals, discord_id)
    if not await runner.file.finish_erasing():
        warn("A long read still keeps a copy in the journal. The running bot wipes it when that ends.")
    for redraw in redraws:
        await redraw()
