"""Queries over a player's counted matches, for figures other than their rating."""

from sqlite3 import Connection

from bot.ladder.facts import END
from bot.storage.players import FAMILY
from bot.storage.titles import Title

_MATCHES = f"""FROM participants own INDEXED BY participants_by_player CROSS JOIN matches m ON m.id = own.match_id
    {{}} WHERE own.player_id IN {FAMILY} AND m.ladder_id = :ladder AND m.status = 'counted'
    AND (:title IS NULL OR m.title_id = :title)"""


def last_meetings(
    db: Connection,
    ladder_id: int,
    player: int,
    most: int,
    until: tuple[int, int] = (END, 0),
    title_id: int | None = None,
) -> list[int]:
    """Returns when the player last met each of their `most` latest different opponents, newest first."""
    rivals = """CROSS JOIN participants other ON other.match_id = m.id AND other.side != own.side
        CROSS JOIN players p ON p.id = other.player_id"""
    sql = f"""SELECT max(m.played_at) {_MATCHES.format(rivals)} AND (m.played_at, m.entry) < (:at, :entry)
        GROUP BY coalesce(p.counts_as, p.id) ORDER BY 1 DESC LIMIT :most"""
    values = {"ladder": ladder_id, "title": title_id, "player": player, "at": until[0], "entry": until[1], "most": most}
    return [at for (at,) in db.execute(sql, values)]


def two_sided(
    db: Connection, ladder_id: int, player: int, title_id: int | None = None
) -> list[tuple[int, int, int | None, float | None, float | None]]:
    """Returns a row for each of the player's counted two-sided matches that has a home side or points.

    A row holds the player's place, the opponent's place, whether the player was at home (or had White), the player's
    points and the opponent's points.
    """
    rival = "CROSS JOIN participants other ON other.match_id = m.id AND other.seat = iif(own.side, 0, m.seats - 1)"
    sql = f"""SELECT own.place, other.place, m.home = own.side, own.points, other.points {_MATCHES.format(rival)}
        AND (m.home IS NOT NULL OR own.points IS NOT NULL)
        AND (SELECT side FROM participants WHERE match_id = m.id AND seat = m.seats - 1) = 1"""
    return db.execute(sql, {"ladder": ladder_id, "title": title_id, "player": player}).fetchall()


def most_successful_titles(db: Connection, ladder_id: int, player: int, most: int) -> list[Title]:
    """Returns the `most` titles in which the player has the most wins less losses, counted rival by rival."""
    if db.execute("SELECT 1 FROM titles").fetchone() is None:
        return []
    rivals = """CROSS JOIN titles t ON t.id = m.title_id
        CROSS JOIN participants other ON other.match_id = m.id AND other.side != own.side"""
    sql = f"""SELECT t.id, t.name {_MATCHES.format(rivals)} GROUP BY t.id
        ORDER BY sum(other.place > own.place) - sum(other.place < own.place) DESC, count(*) DESC, t.id LIMIT :most"""
    values = {"ladder": ladder_id, "title": None, "player": player, "most": most}
    return [Title(*row) for row in db.execute(sql, values)]
