"""Today's table and each ended season's: a cache of the replay, and the one place that ranks players."""

import json
import math
from collections.abc import Iterable, Sequence
from enum import Enum
from itertools import groupby
from operator import itemgetter
from sqlite3 import Connection, Cursor
from typing import NamedTuple

from bot.durations import DAY
from bot.ladder.facts import END, FOUNDING, SeasonEnd
from bot.ladder.replay import Standing
from bot.storage import matches, player_statistics, players, rulings
from bot.storage.ladders import Ladder
from bot.storage.players import erased_name

TODAY = 0  # The `season` column's value for today's table. An ended season's is the entry number of its end.
# Equal records can differ in a float's last bits, and must still tie.
RANKED_DECIMALS = 8


_QUALIFIED = "(games >= :qualify_games AND varied_at >= :active_since AND player_id NOT IN ({suspended}))"
_IN_THE_CLUB = "player_id NOT IN ({retired}) AND player_id NOT IN ({visitors})"


class Section(Enum):
    """The sections of a table, in the order shown. Each value is the SQL condition for a player to be in it."""

    RANKED = f"{_QUALIFIED} AND active_at >= :active_since AND {_IN_THE_CLUB}"
    QUALIFYING = f"NOT {_QUALIFIED} AND active_at >= :active_since AND {_IN_THE_CLUB}"
    INACTIVE = f"active_at < :active_since AND {_IN_THE_CLUB}"
    VISITOR = "player_id IN ({visitors}) AND player_id NOT IN ({retired})"
    RETIRED = "player_id IN ({retired})"


LISTED = (Section.RANKED, Section.QUALIFYING, Section.INACTIVE, Section.VISITOR)


class Scope(NamedTuple):
    """Identifies one table, today's or an ended season's, and holds the rules that divide it into sections."""

    ladder_id: int
    season: int
    previous_season: int | None
    qualify_games: int
    qualify_opponents: int
    active_since: int
    # The rest are player ids joined by commas, for SQL. They are read once, as showing a result takes a dozen counts.
    retired: str
    suspended: str
    visitors: str
    among: str | None  # The table holds only these, who are ranked among themselves.


class Row(NamedTuple):
    section: Section
    rank: int | None
    player_id: int
    name: str
    discord_id: int | None
    rating: float
    deviation: float
    games: int
    wins: int
    draws: int
    losses: int
    season_games: int
    season_wins: int
    season_draws: int
    season_losses: int


class Place(NamedTuple):
    section: Section
    rank: int | None
    offset: int  # How many rows come before the player's in the section.


def _visitors_of(db: Connection, ladder: Ladder, season: SeasonEnd) -> list[int]:
    """Returns an ended season's visitors, with any record that one has since been linked to and that had not played."""
    rows = db.execute(
        """SELECT counts_as FROM players p WHERE id IN (SELECT value FROM json_each(?)) AND counts_as NOT NULL
        AND NOT EXISTS (SELECT 1 FROM participants CROSS JOIN matches m ON m.id = match_id
            WHERE player_id = p.counts_as AND ladder_id = ? AND played_at <= ?)""",
        (json.dumps(season.visitors), ladder.id, season.at),
    )
    return [*season.visitors, *(player for (player,) in rows)]


def scope_of(
    db: Connection,
    ladder: Ladder,
    season: SeasonEnd | None = None,
    among: Iterable[int] | None = None,
    title_id: int | None = None,
) -> Scope:
    rules, until = season or ladder, season.at if season else END
    # Idle days count back from the newest match, so that a summer break does not empty the board.
    newest = matches.newest(db, ladder.id, until, title_id)
    return Scope(
        ladder_id=ladder.id,
        season=season.entry if season else TODAY,
        previous_season=rulings.season_before(db, ladder.id, (until, season.entry if season else 0)),
        qualify_games=rules.qualify_games,
        qualify_opponents=rules.qualify_opponents,
        active_since=newest - rules.inactive_days * DAY + 1 if newest is not None and rules.inactive_days else FOUNDING,
        retired=",".join(map(str, season.retired if season else players.retired_by(db, ladder.server_id, END))),
        suspended=",".join(map(str, season.suspended if season else players.suspended(db, ladder.server_id))),
        visitors=",".join(
            map(str, _visitors_of(db, ladder, season) if season else players.visitors(db, ladder.server_id))
        ),
        among=None if among is None else ",".join(map(str, among)),
    )


_PLAYED_IN_SEASON = """AND games > coalesce((SELECT games FROM standings old
    WHERE old.ladder_id = :ladder_id AND old.season = :previous_season AND old.player_id = standings.player_id), 0)"""
_SECTIONS = tuple(Section)
_SECTION = f"CASE {' '.join(f'WHEN {section.value} THEN {number}' for number, section in enumerate(_SECTIONS))} END"
_TIED_ABOVE = "rating = :rating AND player_id < :player"


def _run(db: Connection, scope: Scope, sql: str, **values: object) -> Cursor:
    sql = sql.replace("{retired}", scope.retired).replace("{suspended}", scope.suspended)
    return db.execute(sql.replace("{visitors}", scope.visitors), scope._asdict() | values)


def _table(scope: Scope) -> str:
    """Returns the SQL condition for the scope's rows. An ended season's table has only those who played in it."""
    among = "" if scope.among is None else f"AND +player_id IN ({scope.among})"
    return f"ladder_id = :ladder_id AND season = :season {among} {'' if scope.season == TODAY else _PLAYED_IN_SEASON}"


def _counting(scope: Scope, section: Section, among: str) -> str:
    return f"""SELECT count(*) FROM standings INDEXED BY standings_ranked
        WHERE {_table(scope)} AND {among} AND {section.value}"""


def _count(db: Connection, scope: Scope, section: Section, among: str, **values: object) -> int:
    return int(_run(db, scope, _counting(scope, section, among), **values).fetchone()[0])


def sizes(db: Connection, scope: Scope) -> dict[Section, int]:
    """Returns how many players are in each listed section.

    For speed, it counts everyone once and notes the section only of the few unranked players. The rest are ranked.
    """
    sql = f"""SELECT count(*), coalesce(group_concat({_SECTION}, '') FILTER (WHERE NOT ({Section.RANKED.value})), '')
        FROM standings INDEXED BY standings_ranked WHERE {_table(scope)}"""
    everyone, others = _run(db, scope, sql).fetchone()
    counts = {section: others.count(str(number)) for number, section in enumerate(LISTED)}
    return counts | {Section.RANKED: everyone - len(others)}


def rows(db: Connection, scope: Scope, section: Section, offset: int = 0, limit: int = -1) -> list[Row]:
    found = _run(
        db,
        scope,
        f"""WITH page AS (
            SELECT player_id FROM standings INDEXED BY standings_ranked WHERE {_table(scope)} AND {section.value}
            ORDER BY rating DESC, player_id LIMIT :limit OFFSET :offset)
        SELECT s.player_id, p.name, p.forgotten, p.discord_id,
            s.rating, s.deviation, s.games, s.wins, s.draws, s.losses,
            s.games - coalesce(old.games, 0), s.wins - coalesce(old.wins, 0), s.draws - coalesce(old.draws, 0),
            s.losses - coalesce(old.losses, 0)
        FROM page CROSS JOIN standings s
            ON s.ladder_id = :ladder_id AND s.season = :season AND s.player_id = page.player_id
        CROSS JOIN players p ON p.id = s.player_id
        LEFT JOIN standings old
            ON old.ladder_id = :ladder_id AND old.season = :previous_season AND old.player_id = s.player_id
        ORDER BY s.rating DESC, s.player_id""",
        limit=limit,
        offset=offset,
    ).fetchall()
    table: list[Row] = []
    for position, (player, name, forgotten, discord_id, rating, *figures) in enumerate(found, offset + 1):
        rank: int | None = position
        if section is not Section.RANKED:
            rank = None
        elif table and table[-1].rating == rating:
            rank = table[-1].rank
        elif offset and not table:
            rank = position - _count(db, scope, section, _TIED_ABOVE, rating=rating, player=player)
        table.append(Row(section, rank, player, erased_name(name) if forgotten else name, discord_id, rating, *figures))
    return table


def places(db: Connection, scope: Scope, ids: Sequence[int]) -> dict[int, Place]:
    """Returns the place of each of these players who is in the table.

    Counting the rows above a player is the slow part, so each count goes on from the player before.
    """
    sql = f"""SELECT player_id, {_SECTION}, rating FROM standings
        WHERE {_table(scope)} AND player_id IN (SELECT value FROM json_each(:ids)) ORDER BY 2, +rating DESC"""
    found = {}
    for number, theirs in groupby(_run(db, scope, sql, ids=json.dumps(ids)).fetchall(), itemgetter(1)):
        section, above, counted_to = _SECTIONS[number], 0, math.inf
        for player, _, rating in theirs:
            between = _counting(scope, section, "rating > :rating AND rating <= :counted_to")
            sql = f"SELECT ({between}), ({_counting(scope, section, _TIED_ABOVE)})"
            more, tied = _run(db, scope, sql, rating=rating, counted_to=counted_to, player=player).fetchone()
            above, counted_to = above + more, rating
            found[player] = Place(section, above + 1 if section is Section.RANKED else None, above + tied)
    return {player: found[player] for player in ids if player in found}


def place(db: Connection, scope: Scope, player: int) -> Place | None:
    return places(db, scope, [player]).get(player)


def count_above(db: Connection, scope: Scope, section: Section, rating: float) -> int:
    return _count(db, scope, section, "rating > :rating", rating=rating)


def rating(db: Connection, ladder_id: int, player: int) -> float | None:
    sql = "SELECT rating FROM standings WHERE ladder_id = ? AND season = ? AND player_id = ?"
    row = db.execute(sql, (ladder_id, TODAY, player)).fetchone()
    return row[0] if row else None


class Stored(NamedTuple):
    """One row of the `standings` table."""

    season: int
    player_id: int
    rating: float
    deviation: float
    games: int
    wins: int
    draws: int
    losses: int
    active_at: int
    varied_at: int  # The latest time since which the player has met enough different opponents for a rank.


_STORED = ", ".join(Stored._fields)


def varied_at(needed: int, met: Sequence[int]) -> int:
    """Returns `Stored.varied_at`, given when the player last met each different opponent, newest first."""
    if not needed:
        return END
    return met[needed - 1] if len(met) >= needed else FOUNDING - 1


def row_of(player: int, standing: Standing, active_at: int, varied: int, *, is_final: bool) -> Stored:
    """Converts a standing to a row of today's table, or of a season's final one with the rating before any reset."""
    rating, deviation, _, _, games, wins, draws, losses, *_ = standing
    season, shown = (standing.entry, standing.before) if is_final else (TODAY, rating)
    return Stored(
        season, player, round(shown, RANKED_DECIMALS), deviation, games, wins, draws, losses, active_at, varied
    )


def as_stored(
    db: Connection, ladder: Ladder, player: int, standing: Standing, ended: SeasonEnd | None = None
) -> Stored:
    """Returns a player's row in the whole ladder's table: today's, or the `ended` season's."""
    active_at = standing.last_played if standing.games else rulings.last_seeded(db, ladder.id, player)
    needed, until = (ended or ladder).qualify_opponents, (ended.at, ended.entry) if ended else (END, 0)
    met = player_statistics.last_meetings(db, ladder.id, player, needed, until) if needed else []
    return row_of(player, standing, active_at, varied_at(needed, met), is_final=ended is not None)


def results(table: Iterable[Stored]) -> set[Stored]:
    """Returns the rows with the times that members never see set to 0, so that two tables can be compared."""
    return {row._replace(active_at=0, varied_at=0) for row in table}


def stored(db: Connection, ladder_id: int) -> list[Stored]:
    sql = f"SELECT {_STORED} FROM standings WHERE ladder_id = ? ORDER BY season, player_id"
    return [Stored(*row) for row in db.execute(sql, (ladder_id,))]


def save(db: Connection, ladder_id: int, new: Iterable[Stored]) -> None:
    sql = f"REPLACE INTO standings (ladder_id, {_STORED}) VALUES (?{', ?' * len(Stored._fields)})"
    db.executemany(sql, ((ladder_id, *row) for row in new))


def remove(db: Connection, ladder_id: int, gone: Iterable[int]) -> None:
    sql = "DELETE FROM standings WHERE ladder_id = ? AND season = ? AND player_id = ?"
    db.executemany(sql, ((ladder_id, TODAY, player) for player in gone))


def remove_season(db: Connection, ladder_id: int, season: int) -> set[Stored]:
    """Deletes a season's table, and returns the rows that it had."""
    sql = f"DELETE FROM standings WHERE ladder_id = ? AND season = ? RETURNING {_STORED}"
    return {Stored(*row) for row in db.execute(sql, (ladder_id, season))}


def clear(db: Connection, ladder_id: int) -> None:
    """Empties a ladder's whole cache."""
    db.execute("DELETE FROM standings WHERE ladder_id = ?", (ladder_id,))
    db.execute("DELETE FROM trails WHERE ladder_id = ?", (ladder_id,))
