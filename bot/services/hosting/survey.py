"""What upkeep has to do for one server. It is read afresh from the server's file, so a crash loses nothing."""

from collections.abc import Callable
from sqlite3 import Connection
from typing import NamedTuple

from bot.services.core import proposals
from bot.storage import deadlines, displays, erasing, ladders, messages, outbox, servers
from bot.storage import proposals as stored_proposals
from bot.storage.database import Database
from bot.storage.ladders import Page
from bot.storage.servers import Server


class Survey(NamedTuple):
    server: Server
    has_stale: bool  # Some message's subject has changed, or the message is still to be posted.
    has_stale_boards: bool  # The server's live messages or roles may not show the latest change.
    has_unposted: bool
    has_notices: bool  # Notices wait in the outbox.
    has_blocked: bool  # Discord has refused some message or notice.
    deadline: int | None  # The earliest one.
    proposal_lapses_at: int | None
    is_erasing: bool  # Erased names may still be in the file's unused space or its journal.
    pages: list[Page]

    def is_overdue(self, now: int) -> bool:
        return self.deadline is not None and self.deadline <= now

    def has_lapsed_proposal(self, now: int) -> bool:
        return self.proposal_lapses_at is not None and self.proposal_lapses_at <= now

    def due_at(self, *, has_bot: bool) -> int | None:
        """Returns when there is next something to do: 0 for now, and None for never.

        Messages and roles count only if the server `has_bot`, since they cannot be changed otherwise.
        """
        if self.has_notices or self.is_erasing or (has_bot and (self.has_stale or self.has_stale_boards)):
            return 0
        return min((at for at in (self.deadline, self.proposal_lapses_at) if at is not None), default=None)


async def take_survey(database: Database, server_id: int) -> Survey | None:
    """Reads the survey from one snapshot of the server's file. Returns None if the server has stored nothing."""

    def read(db: Connection) -> Survey | None:
        server = servers.get(db, server_id)
        if server is None:
            return None
        has_roles = server.left_at is None and displays.has_roles(db, server_id)
        asked_at = stored_proposals.oldest(db)
        return Survey(
            server,
            has_stale=bool(messages.stale(db, server_id)),
            has_stale_boards=servers.has_stale_boards(db, server_id)
            and bool(has_roles or messages.live(db, server_id)),
            has_unposted=bool(messages.unposted(db, server_id)),
            has_notices=bool(outbox.waiting(db, server_id)),
            has_blocked=bool(messages.out_of_reach(db, server_id) or outbox.blocked(db, server_id)),
            deadline=deadlines.earliest(db, server_id),
            proposal_lapses_at=None if asked_at is None else asked_at + proposals.LIFETIME,
            is_erasing=erasing.is_unfinished(db),
            pages=ladders.pages(db, server_id),
        )

    return await database.of(server_id).read(read)


async def drop_lapsed_proposals(database: Database, server_id: int, clock: Callable[[], int]) -> None:
    """Deletes the proposals that have lapsed when the write gets its turn. It uses no runner, so spends no quota."""
    await database.of(server_id).write(lambda db: stored_proposals.remove_before(db, clock() - proposals.LIFETIME))
