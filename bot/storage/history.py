"""A ladder's facts as one stream, in the order in which they take effect."""

import heapq
import math
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby
from operator import itemgetter
from sqlite3 import Connection
from typing import Any

from bot.ladder.facts import END, Played, Ruling
from bot.ratings.shape import shape_of
from bot.storage import players, rulings
from bot.storage.ladders import Ladder

# Nearly every match is one against one, so this query returns the first two seats in the match's own row. `ending` is
# the second player's place minus the first's. It is NULL for a larger match, whose seats are then read separately.
_MATCHES = """
    SELECT m.played_at, m.entry, a.player_id, b.player_id, iif(m.seats = 2, b.place - a.place, NULL) AS ending,
        m.home, a.points, b.points
    FROM matches m INDEXED BY matches_in_order
    CROSS JOIN participants a ON a.match_id = m.id AND a.seat = 0
    CROSS JOIN participants b ON b.match_id = m.id AND b.seat = 1
    WHERE m.ladder_id = ? AND m.status = 'counted'
        AND (m.played_at, m.entry) > (?, ?) AND (m.played_at, m.entry) < (?, ?)
    ORDER BY m.played_at, m.entry"""
_DUELS = {1: shape_of((1, 1), (1, 2)), 0: shape_of((1, 1), (1, 1)), -1: shape_of((1, 1), (2, 1))}
_SEATS = """SELECT m.played_at, m.entry, m.home, s.player_id, s.side, s.place, s.points
    FROM matches m INDEXED BY {index} CROSS JOIN participants s ON s.match_id = m.id
    WHERE m.ladder_id = ? AND m.status = 'counted' AND {condition} ORDER BY {order}"""
_SEATS_OF_MATCH = _SEATS.format(index="matches_in_order", condition="m.played_at = ? AND m.entry = ?", order="s.seat")
_SEATS_OF_TITLE = _SEATS.format(
    index="matches_by_title", condition="m.title_id = ?", order="m.played_at, m.entry, s.seat"
)


def facts_since(db: Connection, ladder: Ladder, since: int) -> Iterator[Played | Ruling]:
    alias = players.aliases(db, ladder.server_id)
    after = (since, 0)
    for ruling in (*rulings.since(db, ladder.id, since), None):
        until = (ruling.at, ruling.entry) if ruling else (END, 0)
        for at, entry, first, second, ending, home, own, other in db.execute(_MATCHES, (ladder.id, *after, *until)):
            if ending is None:
                yield from _played(db.execute(_SEATS_OF_MATCH, (ladder.id, at, entry)), alias)
            else:
                ids = (alias.get(first, first), alias.get(second, second)) if alias else (first, second)
                yield at, entry, ids, _DUELS[ending], home, None if own is None else (own, other)
        if ruling:
            yield ruling
        after = until


def _order(fact: Played | Ruling) -> tuple[int, int]:
    return fact[:2] if isinstance(fact, tuple) else (fact.at, fact.entry)


def _played(rows: Iterable[Any], alias: Mapping[int, int]) -> Iterator[Played]:
    """Yields the matches in the rows of `_SEATS`."""
    for (at, entry, home), seats in groupby(rows, itemgetter(0, 1, 2)):
        ids, sizes, places, points = [], list[int](), [], []
        for _, _, _, player, side, place, own in seats:
            ids.append(alias.get(player, player))
            if side < len(sizes):
                sizes[side] += 1
            else:
                sizes.append(1)
                places.append(place)
                points.append(own)
        shape = shape_of(tuple(sizes), tuple(places))
        yield at, entry, tuple(ids), shape, home, None if points[0] is None else tuple(points)


def facts_of_title(db: Connection, ladder: Ladder, title_id: int) -> Iterator[Played | Ruling]:
    """Yields the facts of one title's table: its matches, and the ladder's rules and seasons.

    A set rating is left out, since it says how strong a player is on the whole ladder and not at one game.
    """
    streams = (
        rulings.rule_changes(db, ladder.id),
        rulings.seasons(db, ladder.id),
        _played(db.execute(_SEATS_OF_TITLE, (ladder.id, title_id)), players.aliases(db, ladder.server_id)),
    )
    return heapq.merge(*streams, key=_order)


def title_replay_length(db: Connection, ladder_id: int, title_id: int) -> float:
    """Estimates the work of replaying one title, in the same way as `replay_length`."""
    (length,) = db.execute(
        """SELECT total(seats * max(seats, 8)) / 16 + min(total(seats), (SELECT count(*) FROM players))
            * (SELECT count(*) FROM rulings WHERE ladder_id = ?1 AND kind = 'season')
        FROM matches INDEXED BY matches_by_title WHERE title_id = ?2 AND status = 'counted' AND ladder_id = ?1""",
        (ladder_id, title_id),
    ).fetchone()
    return float(length)


def replay_length(db: Connection, ladder_id: int, since: int, enough: float = math.inf) -> float:
    """Estimates the work of a replay from `since`, as an equivalent number of two-player matches.

    A large match costs more since everyone is rated against everyone. A season's end writes a row for each player.
    The count stops once it is past `enough`, since it takes long in a long history.
    """
    (length,) = db.execute(
        """SELECT (SELECT total(seats * max(seats, 8)) / 16 FROM (
                SELECT seats FROM matches INDEXED BY matches_in_order
                WHERE ladder_id = ?1 AND status = 'counted' AND played_at >= ?2 LIMIT ?3))
            + (SELECT iif(count(*), count(*) * (SELECT count(*) FROM players), 0) FROM rulings
                WHERE ladder_id = ?1 AND kind = 'season' AND at >= ?2)""",
        (ladder_id, since, -1 if enough == math.inf else math.ceil(enough) + 1),
    ).fetchone()
    return float(length)
