"""Events and their entrants."""

import json
from collections.abc import Iterable, Sequence
from datetime import date
from functools import lru_cache
from sqlite3 import Connection
from typing import Literal, NamedTuple

from bot.pairing import registry
from bot.pairing.boards import MOST_ROUNDS, Points, TieBreak
from bot.pairing.format import Format
from bot.pairing.snapshot import Entrant, Seeding
from bot.pairing.table import Ranking
from bot.storage.meta import fresh_id
from bot.storage.players import FAMILY

Status = Literal["running", "ended", "called off"]


class Event(NamedTuple):
    id: int
    server_id: int
    ladder_id: int
    name: str
    format: str  # A key of `pairing.registry.FORMATS`.
    rounds: int | None
    points: Points
    box_size: int
    tiebreaks: tuple[TieBreak, ...]
    started: date
    channel_id: int | None = None
    status: Status = "running"
    posted: int = 0  # The newest round that has been posted.
    top_has_white: bool = True
    batch_id: int | None = None  # The import that made it.
    ranking: Ranking = "played first"
    team_size: int = 1  # How many players Join enters together. It stays when the teams of that size leave.
    check_in: bool = False  # Only those who have said that they are here are paired.
    posted_at: int = 0  # When the newest round was paired and posted; 0 if its players chose their own games.
    top_value: int | None = None  # This and `reach` are as in `Snapshot`.
    reach: int | None = None
    series_id: int | None = None
    seeded_from: int | None = None  # The event whose table gives the seeds.
    cut_from: int | None = None  # The event whose best are its entrants. Nobody else can then join by themselves.
    best_of: int | None = None  # A score must be a finished best of so many.
    title_id: int | None = None  # What its matches are plays of, unless one names another title.
    seeding: Seeding = "rating"  # This and the rest are as in `Snapshot`.
    top: int | None = None
    third_place: bool = False
    courts: int | None = None
    table_size: int | None = None

    @property
    def last_round(self) -> int:
        """The last round that it may have, whether or not a number of rounds was set."""
        return self.rounds or MOST_ROUNDS

    @property
    def rules(self) -> Format:
        return registry.named(self.format)

    def round_name(self, number: int) -> str:
        return f"{self.name}, {self.rules.round_name(number)}"


_COLUMNS = ", ".join(Event._fields)
_POINTS, _TIEBREAKS, _STARTED = map(Event._fields.index, ("points", "tiebreaks", "started"))


@lru_cache(maxsize=256)  # A club's events mostly share both, and parsing them would be half of reading an event.
def _read_scoring(points: str, tiebreaks: str) -> tuple[Points, tuple[TieBreak, ...]]:
    return Points(*json.loads(points)), tuple(json.loads(tiebreaks))


def _select(db: Connection, condition: str, *values: object, most: int = -1) -> list[Event]:
    """Returns the events that meet the condition, the newest first."""
    found = []
    for row in map(
        list, db.execute(f"SELECT {_COLUMNS} FROM events WHERE {condition} ORDER BY id DESC LIMIT {most}", values)
    ):
        row[_POINTS], row[_TIEBREAKS] = _read_scoring(row[_POINTS], row[_TIEBREAKS])
        row[_STARTED] = date.fromisoformat(row[_STARTED])
        found.append(Event._make(row))
    return found


def get(db: Connection, server_id: int, event_id: int) -> Event | None:
    return next(iter(_select(db, "server_id = ? AND id = ?", server_id, event_id)), None)


def of_server(db: Connection, server_id: int, most: int = -1) -> list[Event]:
    return _select(db, "+server_id = ? AND status != 'called off'", server_id, most=most)


def newest_ended(db: Connection, server_id: int) -> Event | None:
    return next(iter(_select(db, "server_id = ? AND status = 'ended'", server_id, most=1)), None)


def newest_called(db: Connection, server_id: int, name: str) -> Event | None:
    """Returns the newest event that is stored under exactly this name."""
    return next(
        iter(_select(db, "+server_id = ? AND status != 'called off' AND name = ?", server_id, name, most=1)), None
    )


def count(db: Connection, server_id: int) -> int:
    return int(db.execute("SELECT count(*) FROM events WHERE server_id = ?", (server_id,)).fetchone()[0])


def running(db: Connection, server_id: int) -> list[Event]:
    return _select(db, "server_id = ? AND status = 'running'", server_id)


def of_series(db: Connection, series_id: int) -> list[Event]:
    """Returns a series' events, the oldest first."""
    found = _select(db, "series_id = ?", series_id)
    return sorted(found, key=lambda event: (event.started, event.id))


def cuts_of(db: Connection, event: Event) -> list[Event]:
    """Returns the events in which this one's best play on."""
    return _select(db, "server_id = ? AND cut_from = ? AND status != 'called off'", event.server_id, event.id)


def _stored(event: Event) -> dict[str, object]:
    texts = {"points": json.dumps(event.points), "tiebreaks": json.dumps(event.tiebreaks)}
    return event._asdict() | texts | {"started": event.started.isoformat()}


def add(db: Connection, event: Event) -> Event:
    event = event._replace(id=fresh_id(db, "events"))
    db.execute(f"INSERT INTO events ({_COLUMNS}) VALUES ({', '.join(f':{c}' for c in Event._fields)})", _stored(event))
    return event


def save(db: Connection, event: Event) -> None:
    assignments = ", ".join(f"{column} = :{column}" for column in Event._fields[3:])
    db.execute(f"UPDATE events SET {assignments} WHERE id = :id", _stored(event))


_CHECKED_IN = Entrant._fields.index("checked_in")


@lru_cache(maxsize=64)
def _read_rounds(text: str) -> tuple[int, ...]:
    return tuple(json.loads(text))


def entrants(db: Connection, event_id: int) -> list[Entrant]:
    """Returns the event's entrants in the order of their seeds."""
    sql = f"SELECT {', '.join(Entrant._fields)} FROM entrants WHERE event_id = ? ORDER BY seed, id"
    rows = db.execute(sql, (event_id,)).fetchall()
    teams = json.loads(f"[{','.join(row[1] for row in rows)}]")  # As one list, which is far quicker than each alone.
    found = []
    for row, team in zip(rows, teams, strict=True):
        values = list(row)
        values[1], values[_CHECKED_IN] = tuple(team), _read_rounds(row[_CHECKED_IN])
        found.append(Entrant._make(values))
    return found


def enter(db: Connection, event_id: int, players: Sequence[int], box: int = 0, is_present: bool = True) -> int:
    """Adds an entrant as the last seed, draws its lot, and returns its id."""
    ((entrant_id,),) = db.execute(
        """INSERT INTO entrants (event_id, players, seed, box, is_present, lot, first_round)
        SELECT ?1, ?2, coalesce(max(seed), 0) + 1, ?3, ?4, random(), (SELECT posted + 1 FROM events WHERE id = ?1)
        FROM entrants WHERE event_id = ?1 RETURNING id""",
        (event_id, json.dumps(players), box, is_present),
    )
    return int(entrant_id)


def save_entrants(db: Connection, changed: Iterable[Entrant]) -> None:
    assignments = ", ".join(f"{column} = :{column}" for column in Entrant._fields[2:])
    rows = (entrant._asdict() | {"checked_in": json.dumps(entrant.checked_in)} for entrant in changed)
    db.executemany(f"UPDATE entrants SET {assignments} WHERE id = :id", rows)


def final_places(db: Connection, event_id: int) -> list[tuple[tuple[int, int], list[int]]]:
    """Returns the box and the final rank of each entrant who has one, with their players as they were entered."""
    sql = """SELECT json_group_array(json_array(box, final_rank, json(players))) FROM entrants
        WHERE event_id = ? AND final_rank NOT NULL"""
    return [((box, rank), team) for box, rank, team in json.loads(db.execute(sql, (event_id,)).fetchone()[0])]


def entrants_in_series(db: Connection, series_id: int) -> int:
    sql = "SELECT count(*) FROM events v CROSS JOIN entrants ON event_id = v.id WHERE series_id = ?"
    return int(db.execute(sql, (series_id,)).fetchone()[0])


def of_entrant(db: Connection, entrant_id: int) -> Event | None:
    return next(iter(_select(db, "id = (SELECT event_id FROM entrants WHERE id = ?)", entrant_id)), None)


def clear_placings(db: Connection, event_id: int) -> None:
    db.execute("UPDATE entrants SET final_rank = NULL, medal = NULL WHERE event_id = ?", (event_id,))


def remove_entrant(db: Connection, event_id: int, entrant_id: int) -> None:
    sql = "DELETE FROM pairings WHERE event_id = ? AND EXISTS (SELECT 1 FROM json_tree(sides) WHERE atom = ?)"
    db.execute(sql, (event_id, entrant_id))
    db.execute("DELETE FROM entrants WHERE id = ?", (entrant_id,))


def note_removal(db: Connection, event_id: int, players: Iterable[int]) -> None:
    db.executemany("REPLACE INTO removals VALUES (?, ?, NULL)", ((event_id, player) for player in players))


def removed(db: Connection, event_id: int) -> set[int]:
    """Returns the players whom an organiser took out of the event, and only an organiser can enter again."""
    rows = db.execute(
        """SELECT coalesce(p.counts_as, p.id) FROM removals r CROSS JOIN players p ON p.id = r.player_id
        LEFT JOIN players back ON back.id = r.readmitted_as
        WHERE event_id = ? AND coalesce(back.counts_as, back.id) IS NOT coalesce(p.counts_as, p.id)""",
        (event_id,),
    )
    return {player for (player,) in rows}


def readmit(db: Connection, event_id: int, player: int, entered_as: int) -> None:
    """Lifts the removal of each of the player's records, for as long as it is one player with `entered_as`."""
    db.execute(
        f"""UPDATE removals SET readmitted_as = :entered_as
        WHERE event_id = :event AND player_id IN {FAMILY} AND coalesce(readmitted_as, 0) NOT IN {FAMILY}""",
        {"event": event_id, "player": player, "entered_as": entered_as},
    )


class Placing(NamedTuple):
    event_id: int
    event: str
    ladder_id: int
    medal: int | None
    rank: int | None
    box: int


def placings(db: Connection, server_id: int, player: int) -> list[Placing]:
    """Returns the player's result in every event that they have entered, the newest first."""
    rows = db.execute(
        f"""SELECT v.id, name, ladder_id, medal, final_rank, box
        FROM events v CROSS JOIN entrants e ON e.event_id = v.id
        WHERE server_id = :server AND EXISTS (SELECT 1 FROM json_each(e.players) WHERE value IN {FAMILY})
        ORDER BY v.id DESC""",
        {"server": server_id, "player": player},
    )
    return [Placing(*row) for row in rows]
