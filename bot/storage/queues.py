"""Queues for a game, the places in them, and the calls that ask who is ready."""

import json
from collections.abc import Iterable
from sqlite3 import Connection
from typing import Literal, NamedTuple

from bot.storage import deadlines
from bot.storage.meta import fresh_id
from bot.storage.players import FAMILY

Outcome = Literal["started", "failed", "called off"]


class Queue(NamedTuple):
    """An open queue. A channel has at most one, and closing it deletes it."""

    id: int
    ladder_id: int
    channel_id: int
    size: int  # Everyone in one match.
    teams: int


class Place(NamedTuple):
    id: int  # Ids rise in the order of joining.
    player_id: int  # The member's own record, which may have been merged into another.
    until: int  # When the place lapses.
    call_id: int | None = None  # The call that asked whether they are ready, in the check that is running.
    is_ready: bool = False


class ReadyCall(NamedTuple):
    """One message of a ready check. A check has a further call each time that someone fills in, to mention them."""

    id: int
    queue_id: int
    ends_at: int
    outcome: Outcome | None  # None while the check runs. Only its newest call outlasts it.
    dropped: list[int]  # The players who have not answered in time, in this check so far.


def _select(db: Connection, condition: str, **values: object) -> list[Queue]:
    sql = f"SELECT {', '.join(Queue._fields)} FROM queues WHERE {condition} ORDER BY used_at, id"
    return list(map(Queue._make, db.execute(sql, values)))


def get(db: Connection, server_id: int, queue_id: int) -> Queue | None:
    return next(iter(_select(db, "server_id = :server AND id = :queue", server=server_id, queue=queue_id)), None)


def in_channel(db: Connection, server_id: int, channel_id: int | None) -> Queue | None:
    found = _select(db, "server_id = :server AND channel_id = :channel", server=server_id, channel=channel_id)
    return next(iter(found), None)


def of_server(db: Connection, server_id: int) -> list[Queue]:
    """Returns the server's queues, beginning with the one that nobody has joined for longest."""
    return _select(db, "server_id = :server", server=server_id)


def of_player(db: Connection, player: int) -> list[Queue]:
    return _select(db, f"id IN (SELECT queue_id FROM queue_places WHERE player_id IN {FAMILY})", player=player)


def add(db: Connection, server_id: int, queue: Queue, now: int) -> Queue:
    queue = queue._replace(id=fresh_id(db, "queues"))
    sql = f"INSERT INTO queues (server_id, used_at, {', '.join(Queue._fields)}) VALUES (?, ?, ?, ?, ?, ?, ?)"
    db.execute(sql, (server_id, now, *queue))
    return queue


def note_use(db: Connection, queue_id: int, now: int) -> None:
    db.execute("UPDATE queues SET used_at = ? WHERE id = ?", (now, queue_id))


def remove(db: Connection, queue_id: int) -> None:
    db.execute("DELETE FROM queues WHERE id = ?", (queue_id,))
    deadlines.clear(db, queue_id, "queue", "queue start")


def wake(db: Connection, server_id: int, now: int) -> None:
    """Has upkeep look at every queue again, since a player or a ladder has changed."""
    for queue in of_server(db, server_id):
        deadlines.put(db, server_id, "queue", queue.id, now)


def places(db: Connection, queue_id: int) -> list[Place]:
    """Returns the places from the front: those who have been called, and then the others, each as they joined."""
    sql = f"SELECT {', '.join(Place._fields)} FROM queue_places WHERE queue_id = ? ORDER BY call_id IS NULL, id"
    return list(map(Place._make, db.execute(sql, (queue_id,))))


def add_place(db: Connection, queue_id: int, player_id: int, until: int) -> None:
    db.execute("INSERT INTO queue_places (queue_id, player_id, until) VALUES (?, ?, ?)", (queue_id, player_id, until))


def save_places(db: Connection, changed: Iterable[Place]) -> None:
    sql = "UPDATE queue_places SET player_id = ?2, until = ?3, call_id = ?4, is_ready = ?5 WHERE id = ?1"
    db.executemany(sql, changed)


def remove_places(db: Connection, gone: Iterable[Place]) -> None:
    db.executemany("DELETE FROM queue_places WHERE id = ?", ((place.id,) for place in gone))


def remove_player(db: Connection, player: int, queue_id: int | None = None) -> None:
    """Deletes the player's place in one queue, or in all."""
    sql = f"DELETE FROM queue_places WHERE player_id IN {FAMILY} AND queue_id = coalesce(:queue, queue_id)"
    db.execute(sql, {"player": player, "queue": queue_id})


def _calls(db: Connection, condition: str, *values: object) -> list[ReadyCall]:
    rows = db.execute(f"SELECT {', '.join(ReadyCall._fields)} FROM queue_calls WHERE {condition} ORDER BY id", values)
    return [ReadyCall._make((*own, json.loads(dropped))) for *own, dropped in rows]


def call(db: Connection, call_id: int) -> ReadyCall | None:
    return next(iter(_calls(db, "id = ?", call_id)), None)


def running_calls(db: Connection, queue_id: int) -> list[ReadyCall]:
    return _calls(db, "queue_id = ? AND outcome IS NULL", queue_id)


def add_call(db: Connection, queue_id: int, ends_at: int, dropped: list[int]) -> int:
    """Stores a call. The outcome of the check before is forgotten, and its message stays as it was last drawn."""
    call_id = fresh_id(db, "queue_calls")
    db.execute("DELETE FROM queue_calls WHERE queue_id = ? AND outcome IS NOT NULL", (queue_id,))
    db.execute("INSERT INTO queue_calls VALUES (?, ?, ?, NULL, ?)", (call_id, queue_id, ends_at, json.dumps(dropped)))
    return call_id


def set_dropped(db: Connection, queue_id: int, dropped: list[int]) -> None:
    sql = "UPDATE queue_calls SET dropped = ? WHERE queue_id = ? AND outcome IS NULL"
    db.execute(sql, (json.dumps(dropped), queue_id))


def remove_answered_calls(db: Connection, queue_id: int) -> None:
    """Deletes the calls before the newest that nobody has still to answer, so that their messages go."""
    db.execute(
        """DELETE FROM queue_calls WHERE queue_id = ?1 AND id < (SELECT max(id) FROM queue_calls WHERE queue_id = ?1)
        AND id NOT IN (SELECT call_id FROM queue_places WHERE queue_id = ?1 AND call_id AND NOT is_ready)""",
        (queue_id,),
    )


def end_calls(db: Connection, newest: ReadyCall, outcome: Outcome) -> None:
    db.execute("DELETE FROM queue_calls WHERE queue_id = ? AND id != ?", (newest.queue_id, newest.id))
    db.execute("UPDATE queue_calls SET outcome = ? WHERE id = ?", (outcome, newest.id))
