"""Members' accounts on Lichess. A member's record has at most one that is proven, and one that waits for its check."""

from sqlite3 import Connection
from typing import NamedTuple

from bot.storage.players import FAMILY


class Account(NamedTuple):
    player_id: int  # The member's own record, so that undoing a merge is exact.
    username: str  # Lichess ignores its case.
    code: str | None = None  # What its profile must show. None once it is proven.
    linked_at: int | None = None  # When it was proven.


def _select(db: Connection, condition: str, **values: object) -> list[Account]:
    sql = f"SELECT {', '.join(Account._fields)} FROM lichess_accounts WHERE {condition} ORDER BY id"
    return list(map(Account._make, db.execute(sql, values)))


def of_player(db: Connection, player: int) -> list[Account]:
    """Returns the accounts of a player and of every record merged into them, proven or not."""
    return _select(db, f"player_id IN {FAMILY}", player=player)


def of_record(db: Connection, record_id: int) -> list[Account]:
    return _select(db, "player_id = :record", record=record_id)


def proven_as(db: Connection, server_id: int, username: str) -> Account | None:
    condition = "server_id = :server AND username = :username AND linked_at IS NOT NULL"
    return next(iter(_select(db, condition, server=server_id, username=username)), None)


def proven(db: Connection, server_id: int) -> dict[str, Account]:
    """Returns the server's proven accounts, by their usernames in lower case."""
    found = _select(db, "server_id = :server AND linked_at IS NOT NULL", server=server_id)
    return {account.username.lower(): account for account in found}


def put(db: Connection, server_id: int, account: Account) -> None:
    """Stores an account, replacing the record's proven one if it is proven, and otherwise its unproven one.

    A server proves each username for one record only, so any other record loses its proven link to that name.
    """
    sql = f"REPLACE INTO lichess_accounts (server_id, {', '.join(Account._fields)}) VALUES (?, ?, ?, ?, ?)"
    db.execute(sql, (server_id, *account))


def remove(db: Connection, record_id: int) -> None:
    db.execute("DELETE FROM lichess_accounts WHERE player_id = ?", (record_id,))
