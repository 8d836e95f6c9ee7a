"""The ways of splitting players into teams that /teams or a queue has offered, stored for its buttons."""

import json
from collections.abc import Sequence
from sqlite3 import Connection
from typing import NamedTuple

from bot.storage.meta import fresh_id

KEPT = 100  # A server keeps this many of its newest offers.
FOLLOWED = 10  # The messages of this many newest offers show their game's result, however it was entered.


class Offer(NamedTuple):
    id: int
    ladder_id: int
    asker_id: int  # 0 for teams that a queue has made.
    after_entry: int
    choices: list[list[list[int]]]  # The ways to split the players, fairest first. Each is a list of teams.
    shown: int  # The index of the choice that the offer's message shows.
    made_at: int
    substitute_id: int | None  # If set, its first choice is the teams in which this player took another's seat.
    is_replaced: bool  # A player in it has been replaced, and a newer offer has the teams.


def add(
    db: Connection,
    server_id: int,
    ladder_id: int,
    asker_id: int,
    choices: Sequence[Sequence[Sequence[int]]],
    now: int,
    substitute_id: int | None = None,
) -> int:
    """Stores an offer, and returns its id."""
    offer_id = fresh_id(db, "splits")
    sql = """INSERT INTO splits (id, ladder_id, asker_id, choices, made_at, substitute_id, server_id, after_entry)
        SELECT ?, ?, ?, ?, ?, ?, id, last_entry FROM servers WHERE id = ?"""
    db.execute(sql, (offer_id, ladder_id, asker_id, json.dumps(choices), now, substitute_id, server_id))
    sql = (
        "DELETE FROM splits WHERE id IN (SELECT id FROM splits WHERE server_id = ? ORDER BY id DESC LIMIT -1 OFFSET ?)"
    )
    db.execute(sql, (server_id, KEPT))
    sql = "DELETE FROM messages WHERE server_id = ? AND kind = 'teams' AND subject_id NOT IN (SELECT id FROM splits)"
    db.execute(sql, (server_id,))
    return offer_id


def get(db: Connection, server_id: int, offer_id: int) -> Offer | None:
    sql = f"SELECT {', '.join(Offer._fields[1:])} FROM splits WHERE server_id = ? AND id = ?"
    for ladder_id, asker_id, after_entry, choices, *rest in db.execute(sql, (server_id, offer_id)):
        return Offer(offer_id, ladder_id, asker_id, after_entry, json.loads(choices), *rest)
    return None


def set_shown(db: Connection, offer_id: int, choice: int) -> None:
    db.execute("UPDATE splits SET shown = ? WHERE id = ?", (choice, offer_id))


def set_replaced(db: Connection, offer_id: int) -> None:
    db.execute("UPDATE splits SET is_replaced = 1 WHERE id = ?", (offer_id,))


def made_again_after(db: Connection, server_id: int, offer: Offer, wanted: set[frozenset[int]]) -> int | None:
    """Returns the `after_entry` of the next offer from a queue whose card shows the `wanted` teams, if there is one."""
    sql = """SELECT after_entry, json_extract(choices, '$[' || shown || ']') FROM splits
        WHERE server_id = ? AND id > ? AND ladder_id = ? AND asker_id = 0 AND NOT is_replaced ORDER BY id"""
    later = db.execute(sql, (server_id, offer.id, offer.ladder_id)).fetchall()
    return next((entry for entry, teams in later if set(map(frozenset, json.loads(teams))) == wanted), None)


def followed(db: Connection, server_id: int) -> dict[int, set[int]]:
    """Returns the players in each of the newest `FOLLOWED` offers, by offer id."""
    sql = "SELECT id, json_extract(choices, '$[0]') FROM splits WHERE server_id = ? ORDER BY id DESC LIMIT ?"
    rows = db.execute(sql, (server_id, FOLLOWED))
    return {offer_id: {player for team in json.loads(teams) for player in team} for offer_id, teams in rows}
