"""Which servers the bot is still in. By default, a purge takes only those that it has surely been out of for long."""

import time
from contextlib import closing
from functools import partial
from pathlib import Path
from sqlite3 import Connection

from bot.durations import DAY
from bot.errors import Refusal
from bot.storage import catalogue, files, meta, servers
from bot.storage.connections import WritingTurn, explained_troubles
from bot.storage.database import Database
from bot.storage.servers import Server

DAYS_GONE = 30
FRESH_MINUTES = 15


def note_connected(path: Path) -> None:
    """Records that the bot is connected now, by the host's own clock, which the command line compares it with."""
    with catalogue.opened(path, "BEGIN IMMEDIATE") as db:
        meta.remember(db, "connected_at", str(int(time.time())))


def is_out_of_date(server: Server, has_bot: bool) -> bool:
    """Returns whether the server's row disagrees with `has_bot`, which is what Discord says now.

    That happens when the bot is added or removed while it is offline.
    """
    return has_bot == (server.left_at is not None or bool(server.lacks_bot))


def reconcile(db: Connection, server_id: int, has_bot: bool, now: int) -> None:
    """Marks the server as present or as left, if its row disagrees with what Discord says now."""
    server = servers.get(db, server_id)
    if server is None or not is_out_of_date(server, has_bot):
        return
    if has_bot:
        servers.set_present(db, server_id)
    else:
        servers.set_left(db, server_id, now)


def is_long_gone(server: Server, now: int) -> bool:
    return server.left_at is not None and server.left_at <= now - DAYS_GONE * DAY


def require_lately_connected(path: Path) -> None:
    with catalogue.opened(path) as db:
        connected_at = int(meta.recall(db, "connected_at") or 0)
    if connected_at < time.time() - FRESH_MINUTES * 60:
        raise Refusal(
            f"The bot has not been connected in the last {FRESH_MINUTES} minutes, so a server may have invited it "
            "back unseen. Start the bot and try again, or name a server with --server."
        )


def unknown_server(server_id: int) -> Refusal:
    return Refusal(f"The database holds nothing for server {server_id}. `club-ladder verify` lists its servers.")


async def require_known(database: Database, server_id: int) -> None:
    """Refuses a server that has stored nothing, which a use case would read as a server with one empty ladder."""
    if not await database.of(server_id).read(partial(servers.holding, server_id=server_id)):
        raise unknown_server(server_id)


def erase(path: Path, server_id: int, wait_seconds: float) -> None:
    """Deletes the server's file, once no write to it is under way. The file need not be readable."""
    with explained_troubles(), closing(WritingTurn(files.server_path(path, server_id), wait_seconds)) as turn, turn:
        catalogue.remove(path, server_id)
    Path(turn.path).unlink(missing_ok=True)
