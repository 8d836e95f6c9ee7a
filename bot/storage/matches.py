"""Matches and their participants. A match is voided or cancelled, never deleted."""

import json
from collections.abc import Collection, Iterator
from datetime import date
from itertools import groupby
from operator import attrgetter
from sqlite3 import Connection
from typing import Any, Literal, NamedTuple
from zlib import crc32

from bot.durations import DAY
from bot.ladder.confirmation import Correction
from bot.ladder.facts import FOUNDING, Lineup, Moment
from bot.storage import deadlines
from bot.storage.players import FAMILY

Status = Literal["waiting", "disputed", "counted", "cancelled", "void"]
OnlineDoubt = Literal[
    "casual", "variant", "before link", "before pairing", "not accepted", "not first", "other colours", "told apart"
]
IS_OPEN = "status IN ('waiting', 'disputed')"


class Match(NamedTuple):
    id: int
    ladder_id: int
    number: int
    tag: int  # A random number that the match's buttons carry, since a restore may reuse match numbers.
    entry: int
    status: Status
    score: str | None
    reported_at: int
    channel_id: int | None
    batch_id: int | None
    first_form: str | None  # JSON: the time, sides, places and title before the first edit. None if never edited.
    moves: str | None  # JSON: how the players' ranks moved when the match was counted.
    shows_ladder: int | None  # Set, in rising order, on the few newest results, whose messages show the ladder.
    is_held: bool  # Only an organiser can make the match count.
    was_swept: bool  # The match was voided in bulk, with other matches of one player.
    is_friendly: bool  # The reporter said that the match was not part of an event.
    is_for_round: bool  # The match was entered as an event's game, and was not taken up as one later.
    online_id: str | None
    online_doubt: OnlineDoubt | None  # Why it had to be confirmed, although Lichess gave its result.
    queue_card_id: int | None  # The id of the challenge or the teams that a queue made, if it was reported there.
    reporter: int | None
    title: str | None  # The name of what was played.
    title_id: int | None
    deadline: int | None  # When the match will count without being confirmed.
    correction: Correction | None
    moment: Moment
    lineup: Lineup
    entered: tuple[int, ...]  # The players' ids as they were entered, before any merge.
    agrees: tuple[bool | None, ...]  # For each seat, whether its player confirmed or disputed; None for no answer.

    @property
    def played_at(self) -> int:
        return self.moment.at

    @property
    def key(self) -> tuple[int, int]:
        return self.played_at, self.entry

    @property
    def is_open(self) -> bool:
        return self.status in ("waiting", "disputed")

    @property
    def stands(self) -> bool:
        """Whether the match counts, or is open and so may yet count."""
        return self.is_open or self.status == "counted"

    @property
    def version(self) -> int:
        """A checksum of the result, or 0 if the match has never been edited and names no title.

        A button carries it, so that the button cannot confirm any result but the one that was shown beside it.
        """
        ending = self.lineup.shape.places, self.score, self.lineup.home, self.lineup.points
        return crc32(repr(ending).encode(), self.title_id or 0) if self.first_form or self.title_id else 0

    def answered(self, player: int, agrees: bool | None) -> "Match":
        seat = self.lineup.players.index(player)
        return self._replace(agrees=(*self.agrees[:seat], agrees, *self.agrees[seat + 1 :]))

    def as_first_entered(self) -> tuple[Moment, Lineup]:
        """Returns the match's time and lineup as they were before any edit or merge."""
        if self.first_form is None:
            return self.moment, self.lineup._replace(players=self.entered)
        at, sides, places, written, *_ = json.loads(self.first_form)
        return Moment.from_stored(at, written), Lineup.of(sides, places)

    @property
    def first_title(self) -> str | None:
        """The match's title before any edit. A match that was edited before format 3 had none."""
        return next(iter(json.loads(self.first_form)[4:]), None) if self.first_form else self.title


class _Seat(NamedTuple):
    player_id: int  # The player that the entered record counts as after merges.
    entered_id: int
    side: int
    place: int
    points: float | None
    agrees: bool | None


_OWN_COLUMNS = ", ".join(f"m.{column}" for column in Match._fields[: Match._fields.index("reporter")])
_SEAT_COLUMNS = "coalesce(p.counts_as, p.id), p.id, s.side, s.place, s.points, s.agrees"
_SEAT_WIDTH = len(_Seat._fields)
_MATCHES_OF_PLAYER = f"SELECT match_id FROM participants WHERE player_id IN {FAMILY}"
# The ids in a JSON list of players, with those of the records that have been merged into them.
_RECORDS_OF = """(SELECT value FROM json_each({0})
    UNION SELECT id FROM players WHERE counts_as IN (SELECT value FROM json_each({0})))"""
# A busy player has thousands of matches, so the search starts at the id `:first`.
_MATCHES_OF_ANY = f"SELECT match_id FROM participants WHERE match_id >= :first AND player_id IN {_RECORDS_OF}"
_HAS_BOTH = f"m.id IN ({_MATCHES_OF_ANY.format(':ones')} INTERSECT {_MATCHES_OF_ANY.format(':others')})"


def _both(first_id: int | None, ones: Collection[int], others: Collection[int]) -> dict[str, Any]:
    """Returns the values for `_HAS_BOTH`."""
    return {"first": first_id, "ones": json.dumps([*ones]), "others": json.dumps([*others])}


def _lineup(seats: list[_Seat], home: int | None) -> Lineup:
    sides = [list(side) for _, side in groupby(seats, attrgetter("side"))]
    points = tuple(side[0].points for side in sides if side[0].points is not None)
    players = [[seat.player_id for seat in side] for side in sides]
    return Lineup.of(players, [side[0].place for side in sides], home, points or None)


def _select(db: Connection, condition: str, order: str = "m.number", **values: object) -> Iterator[Match]:
    """Yields the matches that meet `condition`. Each row of the query is a match's columns, then one seat's."""
    rows = db.execute(
        f"""SELECT {_OWN_COLUMNS}, (SELECT coalesce(counts_as, id) FROM players WHERE id = m.reporter_id),
            (SELECT name FROM titles WHERE id = m.title_id), m.title_id,
            {deadlines.due_at("count", "m.id")}, m.correction, m.played_at, m.written, m.home, {_SEAT_COLUMNS}
        FROM matches m CROSS JOIN participants s ON s.match_id = m.id CROSS JOIN players p ON p.id = s.player_id
        WHERE {condition} ORDER BY {order}, s.seat""",
        values,
    )
    for (*own, correction, played_at, written, home), group in groupby(rows, lambda row: row[:-_SEAT_WIDTH]):
        seats = [_Seat._make(row[-_SEAT_WIDTH:]) for row in group]
        entered, agrees = tuple(seat.entered_id for seat in seats), tuple(seat.agrees for seat in seats)
        moment = Moment.from_stored(played_at, written)
        yield Match._make(
            (*own, correction and Correction.loads(correction), moment, _lineup(seats, home), entered, agrees)
        )


def get(db: Connection, server_id: int, number: int) -> Match | None:
    found = list(_select(db, "m.server_id = :server AND m.number = :number", server=server_id, number=number))
    return found[0] if found else None


def by_id(db: Connection, match_id: int) -> Match:
    (match,) = _select(db, "m.id = :match", match=match_id)
    return match


def entered_at(db: Connection, server_id: int, back: int) -> int | None:
    """Returns when a match was entered: the server's newest if `back` is 0, the one before it if 1, and so on."""
    sql = "SELECT reported_at FROM matches WHERE server_id = ? ORDER BY number DESC LIMIT 1 OFFSET ?"
    row = db.execute(sql, (server_id, back)).fetchone()
    return row[0] if row else None


def counted_at(db: Connection, ladder_id: int, key: tuple[int, int]) -> Match:
    condition = "ladder_id = :ladder AND status = 'counted' AND played_at = :at AND entry = :entry"
    (match,) = _select(db, condition, ladder=ladder_id, at=key[0], entry=key[1])
    return match


def _counted_on(title_id: int | None) -> str:
    """Returns the SQL condition for a ladder's counted matches: all of them, or those of one title."""
    return "ladder_id = :ladder AND status = 'counted'" + (" AND title_id = :title" if title_id else "")


def counted(db: Connection, ladder_id: int, title_id: int | None = None) -> Iterator[Match]:
    return _select(db, _counted_on(title_id), "played_at, entry", ladder=ladder_id, title=title_id)


def latest(db: Connection, ladder_id: int, until: int, most: int, title_id: int | None = None) -> Iterator[Match]:
    """Yields the newest `most` counted matches that were played by `until`, newest first."""
    condition = f"""m.id IN (SELECT id FROM matches WHERE {_counted_on(title_id)}
        AND played_at <= :until ORDER BY played_at DESC, entry DESC LIMIT :most)"""
    order = "played_at DESC, entry DESC"
    return _select(db, condition, order, ladder=ladder_id, title=title_id, until=until, most=most)


def counted_between(
    db: Connection, ladder_id: int, start: int, end: int, title_id: int | None = None
) -> Iterator[Match]:
    condition = f"{_counted_on(title_id)} AND played_at BETWEEN :start AND :end"
    return _select(db, condition, "played_at, entry", ladder=ladder_id, title=title_id, start=start, end=end)


def meetings(
    db: Connection, ladder_id: int, start: int, end: int, ones: Collection[int], others: Collection[int]
) -> list[Match]:
    """Returns the open or counted matches from `start` to `end` in which one of `ones` and one of `others` played."""
    when = "played_at BETWEEN :start AND :end"
    span: dict[str, Any] = {"ladder": ladder_id, "start": start, "end": end}
    (first,) = db.execute(
        f"""SELECT min(id) FROM (
        SELECT min(id) AS id FROM matches INDEXED BY matches_in_order
            WHERE ladder_id = :ladder AND status = 'counted' AND {when}
        UNION ALL SELECT min(id) FROM matches INDEXED BY matches_open WHERE {IS_OPEN} AND {when})""",
        span,
    ).fetchone()
    condition = f"+ladder_id = :ladder AND +status NOT IN ('void', 'cancelled') AND +{when} AND {_HAS_BOTH}"
    return list(_select(db, condition, "played_at, entry", **span, **_both(first, ones, others)))


def friendlies_since(
    db: Connection, ladder_id: int, entry: int, ones: Collection[int], others: Collection[int]
) -> Iterator[Match]:
    """Yields the open or counted matches entered after `entry` in which one of `ones` and one of `others` played.

    A match that is the game of an event's pairing is left out.
    """
    condition = f"""+ladder_id = :ladder AND +entry > :entry AND +status NOT IN ('void', 'cancelled') AND {_HAS_BOTH}
        AND NOT EXISTS (SELECT 1 FROM pairings WHERE match_id = m.id)"""
    # Ids and entry numbers rise together, but for within one import, which takes all its entry numbers at once.
    before = db.execute("SELECT id FROM matches WHERE entry <= ? ORDER BY id DESC LIMIT 1", (entry,)).fetchone()
    return _select(db, condition, ladder=ladder_id, entry=entry, **_both(before[0] if before else 0, ones, others))


def corrected(db: Connection, server_id: int, ladder_id: int) -> Iterator[Match]:
    """Yields the matches that have been edited, and imported matches that are void though their batch stands."""
    condition = """m.server_id = :server AND ladder_id = :ladder AND (first_form IS NOT NULL OR status = 'void'
        AND batch_id IN (SELECT id FROM batches WHERE server_id = :server AND NOT undone))"""
    return _select(db, condition, server=server_id, ladder=ladder_id)


def online_games(db: Connection, ladder_id: int, online_ids: Collection[str]) -> list[tuple[str, int]]:
    """Returns the online id and match number of each of these games that is stored.

    A report that was cancelled is left out, and so is a game that is void and whose whole import was undone.
    """
    sql = """SELECT online_id, m.number FROM matches m LEFT JOIN batches b ON b.id = batch_id
        WHERE m.ladder_id = ? AND online_id IN (SELECT value FROM json_each(?))
            AND status != 'cancelled' AND NOT (coalesce(undone, 0) AND status = 'void')"""
    return db.execute(sql, (ladder_id, json.dumps([*online_ids]))).fetchall()


def set_online_game(db: Connection, match: Match, online_id: str | None, doubt: OnlineDoubt | None = None) -> Match:
    db.execute("UPDATE matches SET online_id = ?, online_doubt = ? WHERE id = ?", (online_id, doubt, match.id))
    return match._replace(online_id=online_id, online_doubt=doubt)


def erase_online_ids(db: Connection, player: int) -> None:
    """Removes the online ids from the matches that the player is in or was edited out of. A game's page names them."""
    db.execute(
        f"""UPDATE matches SET online_id = NULL WHERE online_id IS NOT NULL AND (id IN ({_MATCHES_OF_PLAYER})
            OR EXISTS (SELECT 1 FROM json_tree(first_form, '$[1]') WHERE atom IN {FAMILY}))""",
        {"player": player},
    )
    db.execute(
        f"""UPDATE matches SET correction = json_replace(correction, :path, NULL)
            WHERE correction IS NOT NULL AND id IN ({_MATCHES_OF_PLAYER})""",
        {"player": player, "path": f"$[{Correction._fields.index('online_id')}]"},
    )


def open_reports(db: Connection, server_id: int) -> list[Match]:
    condition = f"m.id IN (SELECT id FROM matches INDEXED BY matches_open WHERE server_id = :server AND {IS_OPEN})"
    return list(_select(db, condition, server=server_id))


def open_reports_with(db: Connection, ladder_id: int, players: Collection[int]) -> list[Match]:
    """Returns the ladder's open reports in which any of these played. A busy server's others are costly to load."""
    condition = f"""m.id IN (SELECT id FROM matches r INDEXED BY matches_open WHERE {IS_OPEN} AND EXISTS (
        SELECT 1 FROM participants WHERE match_id = r.id AND +player_id IN {_RECORDS_OF.format(":players")}))
        AND +ladder_id = :ladder"""
    return list(_select(db, condition, ladder=ladder_id, players=json.dumps([*players])))


def open_count(db: Connection, server_id: int, reporter: int) -> int:
    sql = f"""SELECT count(*) FROM matches INDEXED BY matches_open
        WHERE server_id = :server AND {IS_OPEN} AND reporter_id IN {FAMILY}"""
    return int(db.execute(sql, {"server": server_id, "player": reporter}).fetchone()[0])


def of_player(db: Connection, player: int) -> Iterator[Match]:
    return _select(db, f"m.id IN ({_MATCHES_OF_PLAYER})", player=player)


def count_of_player(db: Connection, player: int) -> int:
    return int(
        db.execute(f"SELECT count(*) FROM participants WHERE player_id IN {FAMILY}", {"player": player}).fetchone()[0]
    )


def first_entered_at(db: Connection, record: int) -> int | None:
    """Returns when a match was first entered under this very record, or None if none has been.

    Edited matches are left out, since an edit may have put the record into a match that is older than it.
    """
    sql = """SELECT min(reported_at) FROM participants CROSS JOIN matches m ON m.id = match_id
        WHERE player_id = ? AND first_form IS NULL"""
    at: int | None = db.execute(sql, (record,)).fetchone()[0]
    return at


def between(
    db: Connection, player: int, other: int, ladder_id: int | None = None, since: int = FOUNDING
) -> list[Match]:
    """Returns every match that both players were in, whatever its status, oldest first; by default on any ladder."""
    condition = f"""m.id IN ({_MATCHES_OF_PLAYER} INTERSECT {_MATCHES_OF_PLAYER.replace(":player", ":other")})
        AND +ladder_id = coalesce(:ladder, ladder_id) AND +played_at >= :since"""
    return list(_select(db, condition, "played_at, entry", player=player, other=other, ladder=ladder_id, since=since))


def of_queue_card(db: Connection, card_id: int) -> Iterator[Match]:
    return _select(db, "queue_card_id = :card", card=card_id)


def of_batch(db: Connection, batch_id: int) -> Iterator[Match]:
    return _select(db, "batch_id = :batch", batch=batch_id)


def untitled(db: Connection, server_id: int, numbers: Collection[int]) -> dict[int, int]:
    """Returns, by number, the ids of those of these matches that count, name no title and have never been edited."""
    sql = """SELECT number, id FROM matches WHERE server_id = ? AND number IN (SELECT value FROM json_each(?))
        AND +status = 'counted' AND title_id IS NULL AND first_form IS NULL"""
    return dict(db.execute(sql, (server_id, json.dumps([*numbers]))))


def count_between(db: Connection, ladder_id: int, start: int, end: int, title_id: int | None = None) -> int:
    sql = f"SELECT count(*) FROM matches WHERE {_counted_on(title_id)} AND played_at BETWEEN :start AND :end"
    return int(db.execute(sql, {"ladder": ladder_id, "title": title_id, "start": start, "end": end}).fetchone()[0])


def newest(db: Connection, ladder_id: int, until: int, title_id: int | None = None) -> int | None:
    sql = f"SELECT max(played_at) FROM matches WHERE {_counted_on(title_id)} AND played_at <= :until"
    at: int | None = db.execute(sql, {"ladder": ladder_id, "title": title_id, "until": until}).fetchone()[0]
    return at


def last_dated(db: Connection, ladder_id: int, day: date, after: int) -> int | None:
    """Returns the time of the latest counted match within two days after `after` whose written date is by `day`.

    Such a match exists if its date was turned into an instant in another time zone.
    """
    sql = """SELECT max(played_at) FROM matches WHERE ladder_id = ?1 AND status = 'counted'
        AND played_at BETWEEN ?2 AND ?2 + ?3 AND substr(written, 1, 10) <= ?4"""
    at: int | None = db.execute(sql, (ladder_id, after, 2 * DAY, day.isoformat())).fetchone()[0]
    return at


def written_times(db: Connection, server_id: int, ladder_id: int) -> Iterator[tuple[int, Moment]]:
    """Yields the id and time of each match whose date or time was given with no time zone."""
    sql = "SELECT id, played_at, written FROM matches WHERE server_id = ? AND ladder_id = ? AND written IS NOT NULL"
    for match_id, played_at, written in db.execute(sql, (server_id, ladder_id)).fetchall():
        yield match_id, Moment.from_stored(played_at, written)


def set_instants(db: Connection, instants: dict[int, int]) -> None:
    db.executemany("UPDATE matches SET played_at = ?2 WHERE id = ?1", instants.items())


def save_state(db: Connection, match: Match) -> None:
    """Saves the match's status, its players' answers, any proposed correction, `is_held` and `was_swept`."""
    correction = match.correction and match.correction.dumps()
    db.execute(
        "UPDATE matches SET status = ?, correction = ?, is_held = ?, was_swept = ? WHERE id = ?",
        (match.status, correction, match.is_held, match.was_swept and match.status == "void", match.id),
    )
    sql = "UPDATE participants SET agrees = ?1 WHERE match_id = ?2 AND seat = ?3 AND agrees IS NOT ?1"
    db.executemany(sql, [(agrees, match.id, seat) for seat, agrees in enumerate(match.agrees)])


def let_show_ladder(db: Connection, match: Match, most: int) -> Match:
    """Makes the match's message show the ladder. Only the newest `most` do, so the oldest may stop showing it."""
    sql = "SELECT shows_ladder, id FROM matches WHERE ladder_id = ? AND shows_ladder IS NOT NULL ORDER BY 1 DESC"
    showing = db.execute(sql, (match.ladder_id,)).fetchall()
    order = showing[0][0] + 1 if showing else 1
    changes = [*((None, match_id) for _, match_id in showing[most - 1 :]), (order, match.id)]
    db.executemany("UPDATE matches SET shows_ladder = ? WHERE id = ?", changes)
    return match._replace(shows_ladder=order)


def set_moves(db: Connection, match: Match, moves: str) -> Match:
    db.execute("UPDATE matches SET moves = ? WHERE id = ?", (moves, match.id))
    return match._replace(moves=moves)


def told(db: Connection, match_id: int) -> set[str]:
    """Returns the keys of the notices that people have had about an open report, so that nobody is told twice."""
    return set(
        json.loads(db.execute("SELECT coalesce(told, '[]') FROM matches WHERE id = ?", (match_id,)).fetchone()[0])
    )


def set_told(db: Connection, match_id: int, calls: set[str]) -> None:
    db.execute("UPDATE matches SET told = ? WHERE id = ?", (json.dumps(sorted(calls)), match_id))
