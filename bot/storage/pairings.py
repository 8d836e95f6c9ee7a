"""An event's pairings, each with what its match says."""

import json
from collections.abc import Collection, Iterable
from functools import lru_cache
from sqlite3 import Connection
from typing import NamedTuple

from bot.pairing.boards import FORFEITS, Board, Ending, Sides, ending_at
from bot.ratings.games import SCORES
from bot.storage.events import Event
from bot.storage.matches import IS_OPEN, Status
from bot.storage.meta import fresh_id


class Game(NamedTuple):
    """A pairing's match, unless that is void or cancelled. Its places and points follow the pairing's sides."""

    number: int
    status: Status
    ending: Ending  # For the pairing's first side.
    places: tuple[int, ...]
    points: tuple[float, ...] | None
    score: str | None = None  # As the match has it, so not always with the pairing's first side first.


class Pairing(NamedTuple):
    """A stored board. One in a round after the event's `posted` is only planned."""

    id: int
    event_id: int
    round: int
    board: int  # Its number in the round, or 0 for a bye.
    sides: Sides
    node: int | None = None
    verdict: Ending | None = None  # An ending with no match, for the first side: a bye, a forfeit or an unrated game.
    advanced: Ending | None = None
    after_entry: int = 0  # A match that was entered up to this entry number was played before the pairing was made.
    match_id: int | None = None
    match_sides: tuple[int, ...] = ()  # For each side, which of the match's sides it is.
    batch_id: int | None = None  # The import or the sheet that gave it its verdict or its match.
    is_by_leaving: bool = False  # The verdict is a forfeit that came from an entrant's leaving.
    is_postponed: bool = False  # It stays so after it is played, so that voiding its game holds up no round.
    paired_at: int = 0  # When it was made, if that is known.
    game: Game | None = None

    @property
    def entrants(self) -> tuple[int, ...]:
        return sum(self.sides, ())

    @property
    def is_bye(self) -> bool:
        return len(self.sides) == 1

    @property
    def ending(self) -> Ending | None:
        """How it ended for the first side. A match counts only once it is confirmed."""
        return self.game.ending if self.game and self.game.status == "counted" else self.verdict

    @property
    def is_unplayed(self) -> bool:
        """Whether it has no verdict, and not even a report that waits for confirmation."""
        return self.verdict is None and self.game is None

    @property
    def is_due(self) -> bool:
        """Whether it is to be played now: it is unplayed, and not postponed."""
        return self.is_unplayed and not self.is_postponed

    @property
    def has_result(self) -> bool:
        """Whether a game or a forfeit has been entered. A bye is no result."""
        return not (self.is_bye or self.is_unplayed)

    @property
    def is_forfeit(self) -> bool:
        return self.verdict in FORFEITS

    @property
    def is_unrated(self) -> bool:
        return self.verdict in SCORES

    @property
    def position(self) -> tuple[int, bool, int, int]:
        """The key by which an event's pairings are listed: by round, then by board, with the byes last."""
        return self.round, not self.board, self.board, self.id

    def as_board(self) -> Board:
        counted = self.game if self.game and self.game.status == "counted" else None
        return Board(
            self.round,
            self.sides,
            counted.ending if counted else self.verdict,
            self.node,
            counted.places if counted else (),
            (counted and counted.points) or (),
            advanced=self.advanced,
            is_reported=self.game is not None,
            is_by_leaving=bool(self.is_by_leaving),
            is_unrated=self.is_unrated,
            is_postponed=bool(self.is_postponed),
            id=self.id,
        )


def postponed_last(games: Iterable[Pairing]) -> list[Pairing]:
    """Orders games for taking a result, which is likelier to be tonight's than that of a postponed one."""
    return sorted(games, key=lambda pairing: pairing.is_postponed)


_STORED = Pairing._fields[:-1]
_SIDES, _MATCH_SIDES = _STORED.index("sides"), _STORED.index("match_sides")
# A match's seats as JSON lists of side, place and points. SQLite's own JSON functions would round the points.
_SEATS = """SELECT group_concat(printf('[%d,%d,%s]', side, place, lower(quote(points))))
    FROM participants WHERE match_id = m.id"""
_as_json = json.JSONEncoder(separators=(",", ":")).encode  # The search in `posted_for` relies on there being no spaces.
_STANDING_MATCH = "matches m ON m.id = p.match_id AND m.status NOT IN ('void', 'cancelled')"


# In `save`: a match is remembered if a verdict replaces it, or if it did not stand, and forgotten once it is back.
_FORMER_GAMES = """CASE WHEN match_id NOT NULL AND match_id IS NOT :match_id
        AND (:verdict NOT NULL OR (SELECT status FROM matches WHERE id = match_id) IN ('void', 'cancelled'))
    THEN json_set(
        json_remove(coalesce(former_games, '{}'), printf('$."%d"', :match_id)), printf('$."%d"', match_id), node
    )
    ELSE json_remove(former_games, printf('$."%d"', :match_id)) END"""


def _stored(pairing: Pairing) -> list[object]:
    """Returns the values of the columns in `_STORED`."""
    values: list[object] = list(pairing[:-1])
    values[_SIDES], values[_MATCH_SIDES] = _as_json(pairing.sides), _as_json(pairing.match_sides)
    return values


@lru_cache(maxsize=1 << 13)  # As many as a whole draw can have. Parsing them would take half the time of reading one.
def _read_sides(text: str) -> Sides:
    return tuple(map(tuple, json.loads(text)))


@lru_cache(maxsize=64)
def _read_order(text: str) -> tuple[int, ...]:
    return tuple(json.loads(text))


@lru_cache(maxsize=1024)
def _read_finish(seats: str, order: tuple[int, ...]) -> tuple[Ending, tuple[int, ...], tuple[float, ...] | None] | None:
    """Returns a game's ending, places and points from the text that `_SEATS` makes, with its sides in `order`."""
    by_side = {side: (place, points) for side, place, points in json.loads(f"[{seats}]")}
    if len(by_side) != len(order):  # An edit has changed the match's sides, and is about to unlink it.
        return None
    places, points = zip(*(by_side[side] for side in order), strict=True)
    return ending_at(places, 0), places, None if points[0] is None else points


def _select(db: Connection, condition: str, *values: object) -> list[Pairing]:
    """Returns the pairings that meet the condition, in the order of `Pairing.position`."""
    rows = db.execute(
        f"""SELECT {", ".join(f"p.{column}" for column in _STORED)}, m.number, m.status, m.score, ({_SEATS})
        FROM pairings p LEFT JOIN {_STANDING_MATCH} WHERE {condition} ORDER BY p.round, p.board = 0, p.board, p.id""",
        values,
    )
    found = []
    for *stored, number, status, score, seats in rows:
        stored[_SIDES] = _read_sides(stored[_SIDES])
        order = stored[_MATCH_SIDES] = _read_order(stored[_MATCH_SIDES])
        finish = seats and _read_finish(seats, order)
        stored.append(Game._make((number, status, *finish, score)) if finish else None)
        found.append(Pairing._make(stored))
    return found


def of_event(db: Connection, event_id: int) -> list[Pairing]:
    return _select(db, "p.event_id = ?", event_id)


def of_rounds(db: Connection, event_id: int, numbers: Collection[int]) -> list[Pairing]:
    return _select(db, "p.event_id = ? AND round IN (SELECT value FROM json_each(?))", event_id, json.dumps([*numbers]))


def open_rounds(db: Connection, event_id: int) -> set[int]:
    """Returns the rounds that have a game with no confirmed result."""
    sql = """SELECT DISTINCT round FROM pairings p LEFT JOIN matches m ON m.id = p.match_id
        WHERE event_id = ? AND verdict IS NULL AND m.status IS NOT 'counted'"""
    return {number for (number,) in db.execute(sql, (event_id,))}


def posted_for(db: Connection, event: Event, entrants: Collection[int]) -> list[Pairing]:
    """Returns the posted pairings that any of the entrants is in."""
    # Finding an id in the JSON as text is many times quicker than having SQLite parse each row.
    has_one = " OR ".join(["sides GLOB ?"] * len(entrants)) or "0"
    patterns = [f"*[[,]{entrant}[],]*" for entrant in entrants]
    return _select(db, f"p.event_id = ? AND round <= ? AND ({has_one})", event.id, event.posted, *patterns)


def unconfirmed(db: Connection, event: Event) -> dict[int, Status]:
    """Returns the status of each open report that is the game of a posted pairing, unless postponed, by its id."""
    sql = f"""SELECT m.id, status FROM matches m INDEXED BY matches_open CROSS JOIN pairings p ON p.match_id = m.id
        WHERE server_id = ? AND {IS_OPEN} AND event_id = ? AND round <= ? AND NOT is_postponed
        ORDER BY round, board"""
    return dict(db.execute(sql, (event.server_id, event.id, event.posted)))


def has_unplayed(db: Connection, event: Event) -> bool:
    """Whether any posted game is still to be played, leaving aside those that are postponed."""
    sql = f"""SELECT 1 FROM pairings p LEFT JOIN {_STANDING_MATCH}
        WHERE event_id = ? AND round <= ? AND verdict IS NULL AND m.id IS NULL AND NOT is_postponed
        ORDER BY round DESC LIMIT 1"""
    return bool(db.execute(sql, (event.id, event.posted)).fetchall())


def has_more_games_than(db: Connection, event_id: int, most: int) -> bool:
    return bool(
        db.execute("SELECT 1 FROM pairings WHERE event_id = ? AND board LIMIT 1 OFFSET ?", (event_id, most)).fetchall()
    )


def first_entry(db: Connection, event_id: int) -> int:
    """Returns the server's newest entry number at the time when the event's oldest pairing was made."""
    return int(db.execute("SELECT min(after_entry) FROM pairings WHERE event_id = ?", (event_id,)).fetchone()[0])


def by_ids(db: Connection, ids: Collection[int]) -> list[Pairing]:
    return _select(db, "p.id IN (SELECT value FROM json_each(?))", json.dumps([*ids]))


def taken_boards(db: Connection, event_id: int) -> set[tuple[int, int]]:
    """Returns the round and the board number of each of the event's pairings."""
    return set(db.execute("SELECT round, board FROM pairings WHERE event_id = ?", (event_id,)))


def get(db: Connection, server_id: int, pairing_id: int) -> Pairing | None:
    condition = "p.id = ? AND (SELECT server_id FROM events WHERE id = p.event_id) = ?"
    return next(iter(_select(db, condition, pairing_id, server_id)), None)


def of_match(db: Connection, match_id: int) -> Pairing | None:
    return next(iter(_select(db, "p.match_id = ?", match_id)), None)


def formerly_of(db: Connection, match_id: int) -> tuple[Pairing, int | None] | None:
    """Returns the pairing whose game a voided match was until another result replaced it, and the `node` it had."""
    sql = """SELECT p.id, value FROM pairings p INDEXED BY pairings_with_former_games, json_each(former_games)
        WHERE former_games IS NOT NULL AND key = ?"""
    found = db.execute(sql, (str(match_id),)).fetchone()
    return (by_ids(db, [found[0]])[0], found[1]) if found else None


def event_rounds(db: Connection, server_id: int) -> dict[int, tuple[str, int]]:
    """Returns the event's name and the round of each match that is an event's game, by the match's id."""
    sql = """SELECT match_id, name, round FROM events v CROSS JOIN pairings p ON p.event_id = v.id
        WHERE server_id = ? AND status != 'called off' AND match_id IS NOT NULL"""
    return {match_id: (name, number) for match_id, name, number in db.execute(sql, (server_id,))}


def _meeting(sides: Sides) -> str:
    """Returns a text that is the same whenever these sides meet, in whichever order."""
    return _as_json(sorted(map(sorted, sides)))


def add(db: Connection, event: Event, new: Iterable[Pairing]) -> list[Pairing]:
    """Stores an event's new pairings, and returns each with its id and its `after_entry`.

    That is the server's newest entry. If the same sides were paired before and taken back, they keep the old one.
    """
    withdrawn = dict(db.execute("SELECT sides, after_entry FROM withdrawn_pairings WHERE event_id = ?", (event.id,)))
    ((newest_entry,),) = db.execute("SELECT last_entry FROM servers WHERE id = ?", (event.server_id,))
    sql = f"INSERT INTO pairings ({', '.join(_STORED)}) VALUES ({', '.join('?' for _ in _STORED)})"
    added = []
    for pairing in new:
        after_entry = withdrawn.get(_meeting(pairing.sides), newest_entry) if withdrawn else newest_entry
        added.append(pairing._replace(id=fresh_id(db, "pairings"), after_entry=after_entry))
        db.execute(sql, _stored(added[-1]))
    return added


def save(db: Connection, pairing: Pairing) -> None:
    """Saves a pairing. `is_by_leaving` describes one verdict, so it is cleared when that verdict changes."""
    values = {column: f":{column}" for column in _STORED[2:]}
    values["is_by_leaving"] = ":is_by_leaving AND :verdict NOT NULL AND coalesce(verdict, :verdict) = :verdict"
    values["former_games"] = _FORMER_GAMES
    assignments = ", ".join(f"{column} = {value}" for column, value in values.items())
    db.execute(f"UPDATE pairings SET {assignments} WHERE id = :id", dict(zip(_STORED, _stored(pairing), strict=True)))


def remove(db: Connection, gone: Collection[Pairing]) -> None:
    """Deletes pairings, and remembers who was to meet, since they may play that game all the same."""
    db.executemany(
        """INSERT INTO withdrawn_pairings VALUES (?, ?, ?, ?)
        ON CONFLICT DO UPDATE SET round = excluded.round, after_entry = min(after_entry, excluded.after_entry)""",
        [(p.event_id, _meeting(p.sides), p.round, p.after_entry) for p in gone if not p.is_bye],
    )
    delete(db, gone)


def delete(db: Connection, gone: Collection[Pairing]) -> None:
    """Deletes pairings without a trace, so that no friendly since can become the game of a later one."""
    db.executemany("DELETE FROM pairings WHERE id = ?", [(pairing.id,) for pairing in gone])


def withdrawn(db: Connection, event_id: int, round_number: int) -> list[tuple[Sides, int]]:
    """Returns the sides and the `after_entry` of each of the round's pairings that was taken back."""
    sql = "SELECT sides, after_entry FROM withdrawn_pairings WHERE event_id = ? AND round = ?"
    return sorted((_read_sides(sides), entry) for sides, entry in db.execute(sql, (event_id, round_number)))


def events_of_batch(db: Connection, server_id: int, batch_id: int) -> list[int]:
    rows = db.execute(
        """SELECT id FROM events v WHERE server_id = ?1 AND (batch_id = ?2 OR EXISTS (
            SELECT 1 FROM pairings p LEFT JOIN matches m ON m.id = p.match_id
            WHERE p.event_id = v.id AND ?2 IN (p.batch_id, m.batch_id)))""",
        (server_id, batch_id),
    )
    return [event_id for (event_id,) in rows]


class PastBoard(NamedTuple):
    event_id: int
    sides: list[list[int]]  # Each side's players, as they were entered.
    match_id: int | None


def history(db: Connection, server_id: int, ladder_id: int, format_key: str) -> list[PastBoard]:
    """Returns the posted boards of the ladder's events of one format, the newest event first, without forfeits."""
    theirs = "WHERE server_id = ? AND ladder_id = ? AND format = ? AND status != 'called off'"
    values = server_id, ladder_id, format_key
    sql = f"SELECT e.id, players FROM events v CROSS JOIN entrants e ON e.event_id = v.id {theirs}"
    teams = {entrant: json.loads(players) for entrant, players in db.execute(sql, values)}
    rows = db.execute(
        f"""SELECT v.id, sides, match_id FROM events v CROSS JOIN pairings p ON p.event_id = v.id {theirs}
        AND round <= posted AND (verdict IS NULL OR json_array_length(sides) = 1) ORDER BY started DESC, v.id DESC""",
        values,
    )
    return [
        PastBoard(event_id, [[player for e in side for player in teams[e]] for side in _read_sides(sides)], match_id)
        for event_id, sides, match_id in rows
    ]
