"""The teams that were offered."""

import json
from collections.abc import Sequence
from sqlite3 import Connection
from typing import NamedTuple

from bot.storage.meta import fresh_id

KEPT = 100  # For a server.


class Offer(NamedTuple):
    id: int
    ladder_id: int
    asker_id: int
    after_entry: int
    choices: list[list[list[int]]]


def add(
    db: Connection, server_id: int, ladder_id: int, asker_id: int, choices: Sequence[Sequence[Sequence[int]]]
) -> int:
    offer_id = fresh_id(db, "splits")
    sql = "INSERT INTO splits SELECT ?, id, ?, ?, last_entry, ? FROM servers WHERE id = ?"
    db.execute(sql, (offer_id, ladder_id, asker_id, json.dumps(choices), server_id))
    sql = (
        "DELETE FROM splits WHERE id IN (SELECT id FROM splits WHERE server_id = ? ORDER BY id DESC LIMIT -1 OFFSET ?)"
    )
    db.execute(sql, (server_id, KEPT))
    return offer_id


def get(db: Connection, server_id: int, offer_id: int) -> Offer | None:
    sql = "SELECT ladder_id, asker_id, after_entry, choices FROM splits WHERE server_id = ? AND id = ?"
    for ladder_id, asker_id, after_entry, choices in db.execute(sql, (server_id, offer_id)):
        return Offer(offer_id, ladder_id, asker_id, after_entry, json.loads(choices))
    return None
