"""Matches and their participants. A match is voided or cancelled, never deleted."""

import json
from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import itemgetter
from sqlite3 import Connection
from typing import Literal, NamedTuple

from bot.ladder.facts import Lineup
from bot.storage.players import FAMILY

Status = Literal["waiting", "disputed", "counted", "cancelled", "void"]
_OPEN = "status IN ('waiting', 'disputed')"


class Match(NamedTuple):
    id: int
    ladder_id: int
    number: int
    played_at: int
    entry: int
    status: Status
    score: str | None
    reported_at: int
    deadline: int | None
    channel_id: int | None
    message_id: int | None
    batch_id: int | None
    first_form: str | None
    reporter: int | None
    lineup: Lineup
    entered: tuple[int, ...]  # The lineup's players before merges.
    agrees: tuple[bool | None, ...]

    @property
    def key(self) -> tuple[int, int]:
        return self.played_at, self.entry

    @property
    def is_open(self) -> bool:
        return self.status in ("waiting", "disputed")

    @property
    def stands(self) -> bool:
        """It counts, or may yet."""
        return self.is_open or self.status == "counted"

    def as_first_entered(self) -> tuple[int, Lineup]:
        """Time and lineup before any edit or merge."""
        if self.first_form is None:
            return self.played_at, Lineup(self.entered, self.lineup.shape)
        at, sides, places = json.loads(self.first_form)
        return at, Lineup.of(sides, places)


class NewMatch(NamedTuple):
    number: int
    entry: int
    played_at: int
    lineup: Lineup
    score: str | None


class Origin(NamedTuple):
    """How new matches arrived."""

    status: Status
    reported_at: int
    reporter_id: int | None = None
    deadline: int | None = None
    channel_id: int | None = None
    batch_id: int | None = None


_COLUMNS = ", ".join(f"m.{column}" for column in Match._fields[:13])
_PLAYED_BY = f"m.id IN (SELECT match_id FROM participants WHERE player_id IN {FAMILY})"


def _select(db: Connection, condition: str, order: str = "m.number", **values: object) -> Iterator[Match]:
    rows = db.execute(
        f"""SELECT {_COLUMNS}, (SELECT coalesce(counts_as, id) FROM players WHERE id = m.reporter_id),
            s.side, s.place, coalesce(p.counts_as, p.id), p.id, s.agrees
        FROM matches m CROSS JOIN participants s ON s.match_id = m.id CROSS JOIN players p ON p.id = s.player_id
        WHERE {condition} ORDER BY {order}, s.seat""",
        values,
    )
    for _, group in groupby(rows, itemgetter(0)):
        seats = list(group)
        sides = [list(side) for _, side in groupby(seats, itemgetter(14))]
        lineup = Lineup.of([[seat[16] for seat in side] for side in sides], [side[0][15] for side in sides])
        yield Match._make((*seats[0][:14], lineup, tuple(s[17] for s in seats), tuple(s[18] for s in seats)))


def get(db: Connection, server_id: int, number: int) -> Match | None:
    found = list(_select(db, "m.server_id = :server AND m.number = :number", server=server_id, number=number))
    return found[0] if found else None


def counted_at(db: Connection, ladder_id: int, key: tuple[int, int]) -> Match:
    condition = "ladder_id = :ladder AND status = 'counted' AND played_at = :at AND entry = :entry"
    (match,) = _select(db, condition, ladder=ladder_id, at=key[0], entry=key[1])
    return match


def counted(db: Connection, ladder_id: int) -> Iterator[Match]:
    return _select(db, "ladder_id = :ladder AND status = 'counted'", "played_at, entry", ladder=ladder_id)


def on_ladder(db: Connection, server_id: int, ladder_id: int, start: int, end: int) -> Iterator[Match]:
    """Whatever their status: those played between two times, and any that have been edited."""
    condition = """m.server_id = :server AND ladder_id = :ladder
        AND (played_at BETWEEN :start AND :end OR first_form IS NOT NULL)"""
    return _select(db, condition, server=server_id, ladder=ladder_id, start=start, end=end)


def open_reports(db: Connection, server_id: int) -> list[Match]:
    condition = f"m.id IN (SELECT id FROM matches INDEXED BY matches_open WHERE server_id = :server AND {_OPEN})"
    return list(_select(db, condition, server=server_id))


def open_count(db: Connection, server_id: int, reporter: int) -> int:
    sql = f"""SELECT count(*) FROM matches INDEXED BY matches_open
        WHERE server_id = :server AND {_OPEN} AND reporter_id IN {FAMILY}"""
    return int(db.execute(sql, {"server": server_id, "player": reporter}).fetchone()[0])


def due(db: Connection, server_id: int, now: int) -> list[Match]:
    return [match for match in open_reports(db, server_id) if match.deadline is not None and match.deadline <= now]


def reported_since(db: Connection, ladder_id: int, since: int, player: int) -> list[Match]:
    condition = f"""m.id IN (SELECT id FROM matches r INDEXED BY matches_from_chat
        WHERE ladder_id = :ladder AND channel_id IS NOT NULL AND reported_at >= :since
        AND EXISTS (SELECT 1 FROM participants WHERE match_id = r.id AND +player_id IN {FAMILY}))"""
    return list(_select(db, condition, ladder=ladder_id, since=since, player=player))


def of_player(db: Connection, player: int) -> Iterator[Match]:
    return _select(db, _PLAYED_BY, player=player)


def between(db: Connection, player: int, other: int) -> list[Match]:
    """Every match that had both in it, on any ladder, oldest first."""
    condition = f"{_PLAYED_BY} AND {_PLAYED_BY.replace(':player', ':other')}"
    return list(_select(db, condition, "played_at, entry", player=player, other=other))


def of_batch(db: Connection, batch_id: int) -> Iterator[Match]:
    return _select(db, "batch_id = :batch", batch=batch_id)


def newest(db: Connection, ladder_id: int, until: int) -> int | None:
    sql = "SELECT max(played_at) FROM matches WHERE ladder_id = ? AND status = 'counted' AND played_at <= ?"
    at: int | None = db.execute(sql, (ladder_id, until)).fetchone()[0]
    return at


def _seat_rows(match_id: int, lineup: Lineup) -> Iterator[tuple[int, ...]]:
    for seat, player in enumerate(lineup.players):
        side = lineup.shape.seats[seat].side
        yield match_id, seat, player, side, lineup.shape.places[side]


_ADD_SEAT = "INSERT INTO participants (match_id, seat, player_id, side, place) VALUES (?, ?, ?, ?, ?)"


def add(db: Connection, server_id: int, ladder_id: int, new: Sequence[NewMatch], origin: Origin) -> None:
    (first_id,) = db.execute("SELECT coalesce(max(id), 0) + 1 FROM matches").fetchone()
    db.executemany(
        f"""INSERT INTO matches (id, server_id, ladder_id, number, entry, played_at, seats, score,
        {", ".join(Origin._fields)}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)""",
        (
            (match_id, server_id, ladder_id, *match[:3], len(match.lineup.players), match.score, *origin)
            for match_id, match in enumerate(new, first_id)
        ),
    )
    db.executemany(_ADD_SEAT, (row for i, match in enumerate(new, first_id) for row in _seat_rows(i, match.lineup)))


def edit(db: Connection, match: Match, lineup: Lineup, played_at: int, score: str | None) -> None:
    first_at, first = match.as_first_entered()
    db.execute(
        "UPDATE matches SET played_at = ?, seats = ?, score = ?, first_form = ? WHERE id = ?",
        (played_at, len(lineup.players), score, json.dumps([first_at, first.sides, first.shape.places]), match.id),
    )
    db.execute("DELETE FROM participants WHERE match_id = ?", (match.id,))
    db.executemany(_ADD_SEAT, _seat_rows(match.id, lineup))


def set_status(db: Connection, match: Match, status: Status) -> Match:
    """Any change of status ends the wait for an automatic confirmation."""
    db.execute("UPDATE matches SET status = ?, deadline = NULL WHERE id = ?", (status, match.id))
    return match._replace(status=status, deadline=None)


def set_answer(db: Connection, match: Match, player: int, agrees: bool) -> Match:
    seat = match.lineup.players.index(player)
    db.execute("UPDATE participants SET agrees = ? WHERE match_id = ? AND seat = ?", (agrees, match.id, seat))
    return match._replace(agrees=(*match.agrees[:seat], agrees, *match.agrees[seat + 1 :]))


def set_message(db: Connection, match: Match, channel_id: int, message_id: int) -> None:
    db.execute("UPDATE matches SET channel_id = ?, message_id = ? WHERE id = ?", (channel_id, message_id, match.id))


def clear_deadlines(db: Connection, ladder_id: int) -> None:
    db.execute("UPDATE matches SET deadline = NULL WHERE deadline IS NOT NULL AND ladder_id = ?", (ladder_id,))
