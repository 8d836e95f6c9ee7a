"""Writes who played a match and when: for new matches, one or many at a time, and for an edited one."""

import json
import secrets
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from itertools import islice
from sqlite3 import Connection
from typing import NamedTuple

from bot.ladder.facts import Lineup, Moment
from bot.storage.matches import Match, OnlineDoubt, Status

MANY = 10_000  # Matches, for `adding_many`.
_ROWS_A_STATEMENT = 100
_ADDED_AT_ONCE = 5 * _ROWS_A_STATEMENT


class NewMatch(NamedTuple):
    number: int
    entry: int
    moment: Moment
    lineup: Lineup
    score: str | None
    online_id: str | None = None
    title_id: int | None = None


class Origin(NamedTuple):
    """How new matches were entered: the columns that all the matches of one report or import have in common."""

    status: Status
    reported_at: int
    reporter_id: int | None = None
    channel_id: int | None = None
    batch_id: int | None = None
    is_held: bool = False
    is_friendly: bool = False
    is_for_round: bool = False
    online_doubt: OnlineDoubt | None = None
    queue_card_id: int | None = None


@cache
def _blank_rows(count: int, width: int) -> str:
    row = ", ".join("?" * width)
    return f"(VALUES {', '.join([f'({row})'] * count)})"


def _insert(db: Connection, table: str, names: str, values: list[object], shared: Mapping[str, object] = {}) -> None:
    """Inserts the rows whose `values` stand one after another, each with the `shared` columns too.

    A statement for many rows takes half the time, since SQLite sets up its checks once. The rows that are left over go
    singly, so that a connection need not prepare and keep a statement of every length.
    """
    columns, start = names.split(), 0
    for index in reversed(range(len(columns))):  # Python binds None ten times as slowly as a number.
        if values[index] is None and set(values[index :: len(columns)]) == {None}:
            del values[index :: len(columns)], columns[index]
    insert = f"INSERT INTO {table} ({', '.join([*shared, *columns])}) SELECT {'?, ' * len(shared)}*"
    for count in (_ROWS_A_STATEMENT, 1):
        sql = f"{insert} FROM {_blank_rows(count, len(columns))}"
        while (end := start + count * len(columns)) <= len(values):
            db.execute(sql, [*shared.values(), *values[start:end]])
            start = end


def _add_seats(db: Connection, lineups: Iterable[tuple[int, Lineup]]) -> None:
    """Each lineup comes with its match's id."""
    values: list[object] = []
    for match_id, lineup in lineups:
        players, places, points = lineup.players, lineup.shape.places, lineup.points
        for seat, side in enumerate(lineup.shape.side_of_seat):
            values += match_id, seat, players[seat], side, places[side], points[side] if points else None
    _insert(db, "participants", "match_id seat player_id side place points", values)


@contextmanager
def adding_many(db: Connection, count: int) -> Iterator[None]:
    """Builds the index of seats by player afresh after the block, if its `count` new matches outnumber the stored ones.

    Each seat would otherwise go to another page of that index, which takes longer than all the rest of storing it.
    """
    if count < MANY or count < _next_id(db):
        yield
        return
    (definition,) = db.execute("SELECT sql FROM sqlite_master WHERE name = 'participants_by_player'").fetchall()[0]
    db.execute("DROP INDEX participants_by_player")
    yield  # After an error, the transaction's rollback brings the index back.
    db.execute(definition)


def _next_id(db: Connection) -> int:
    return int(db.execute("SELECT coalesce(max(id), 0) + 1 FROM matches").fetchone()[0])


def add(db: Connection, server_id: int, ladder_id: int, new: Iterable[NewMatch], origin: Origin) -> None:
    """Stores new matches. Only `services/matches/gate.py` may call this, after checking that they are not repeats."""
    shared = {"server_id": server_id, "ladder_id": ladder_id, "tag": 1 + secrets.randbelow(2**31 - 1)}
    shared |= origin._asdict()
    numbered = enumerate(new, _next_id(db))
    while some := list(islice(numbered, _ADDED_AT_ONCE)):
        values: list[object] = []
        for match_id, (number, entry, moment, lineup, score, online_id, title_id) in some:
            values += match_id, number, entry, len(lineup.players), lineup.home, score, online_id, title_id
            values += moment.stored()
        _insert(db, "matches", "id number entry seats home score online_id title_id played_at written", values, shared)
        _add_seats(db, [(match_id, match.lineup) for match_id, match in some])


def edit(db: Connection, match: Match, lineup: Lineup, moment: Moment, score: str | None) -> None:
    first_moment, first = match.as_first_entered()
    first_at, first_written = first_moment.stored()
    first_form = json.dumps([first_at, first.sides, first.shape.places, first_written, match.first_title])
    db.execute(
        "UPDATE matches SET played_at = ?, written = ?, seats = ?, home = ?, score = ?, first_form = ? WHERE id = ?",
        (*moment.stored(), len(lineup.players), lineup.home, score, first_form, match.id),
    )
    db.execute("DELETE FROM participants WHERE match_id = ?", (match.id,))
    _add_seats(db, [(match.id, lineup)])
