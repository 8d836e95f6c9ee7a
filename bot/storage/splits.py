"""The teams that were offered."""

import json
from collections.abc import Sequence, Set
from sqlite3 import Connection
from typing import NamedTuple

from bot.storage.meta import fresh_id

KEPT = 100  # For a server.
FOLLOWED = 10  # The newest cards, which show a result however it was entered.


class Offer(NamedTuple):
    id: int
    ladder_id: int
    asker_id: int
    after_entry: int
    choices: list[list[list[int]]]
    shown: int  # Which of them its card shows.


def add(
    db: Connection, server_id: int, ladder_id: int, asker_id: int, choices: Sequence[Sequence[Sequence[int]]]
) -> int:
    offer_id = fresh_id(db, "splits")
    sql = "INSERT INTO splits SELECT ?, id, ?, ?, last_entry, ?, 0 FROM servers WHERE id = ?"
    db.execute(sql, (offer_id, ladder_id, asker_id, json.dumps(choices), server_id))
    sql = (
        "DELETE FROM splits WHERE id IN (SELECT id FROM splits WHERE server_id = ? ORDER BY id DESC LIMIT -1 OFFSET ?)"
    )
    db.execute(sql, (server_id, KEPT))
    sql = "DELETE FROM messages WHERE server_id = ? AND kind = 'teams' AND subject_id NOT IN (SELECT id FROM splits)"
    db.execute(sql, (server_id,))
    return offer_id


def get(db: Connection, server_id: int, offer_id: int) -> Offer | None:
    sql = "SELECT ladder_id, asker_id, after_entry, choices, shown FROM splits WHERE server_id = ? AND id = ?"
    for ladder_id, asker_id, after_entry, choices, shown in db.execute(sql, (server_id, offer_id)):
        return Offer(offer_id, ladder_id, asker_id, after_entry, json.loads(choices), shown)
    return None


def set_shown(db: Connection, offer_id: int, choice: int) -> None:
    db.execute("UPDATE splits SET shown = ? WHERE id = ?", (choice, offer_id))


def of_players(db: Connection, server_id: int, players: Set[int]) -> list[int]:
    """The ids of the newest offers that have nobody but `players` in them."""
    sql = "SELECT id, json_extract(choices, '$[0]') FROM splits WHERE server_id = ? ORDER BY id DESC LIMIT ?"
    rows = db.execute(sql, (server_id, FOLLOWED)).fetchall()
    return [offer_id for offer_id, teams in rows if all(p in players for team in json.loads(teams) for p in team)]
