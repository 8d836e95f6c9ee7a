"""Which servers the bot is still in. Only one that has surely been gone for long may be purged unnamed."""

import time
from collections.abc import Callable, Collection
from sqlite3 import Connection

from bot.errors import Refusal
from bot.ratings.system import DAY
from bot.storage import erasing, meta, servers
from bot.storage.servers import Holding

DAYS_GONE = 30
FRESH_MINUTES = 15


def note_connected(db: Connection) -> None:
    """By the host's own clock, which is what the command line compares it with."""
    meta.remember(db, "connected_at", str(int(time.time())))


def reconcile(db: Connection, listed: Collection[int], serves: Callable[[int], bool], now: int) -> None:
    """Notes the servers that were joined or left while the bot was away."""
    for server in servers.every(db):
        if server.id in listed:
            if server.left_at is not None or server.lacks_bot:
                servers.set_present(db, server.id)
        elif serves(server.id) and server.left_at is None and not server.lacks_bot:
            servers.set_left(db, server.id, now)
    note_connected(db)


def long_gone(db: Connection, now: int) -> list[Holding]:
    gone = [
        held
        for held in servers.holdings(db)
        if held.server.left_at is not None and held.server.left_at <= now - DAYS_GONE * DAY
    ]
    if gone and int(meta.recall(db, "connected_at") or 0) < time.time() - FRESH_MINUTES * 60:
        raise Refusal(
            f"The bot has not been connected in the last {FRESH_MINUTES} minutes, so a server may have invited it "
            "back unseen. Start the bot and try again, or name a server with --server."
        )
    return gone


def erase(db: Connection, doomed: list[Holding]) -> None:
    if doomed:
        servers.erase(db, [held.server.id for held in doomed])
        erasing.begin(db)
