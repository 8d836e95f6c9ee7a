"""What a player's counted matches add up to, beyond their rating."""

from sqlite3 import Connection

from bot.ladder.facts import END
from bot.storage.players import FAMILY

_THEIRS = f"""FROM participants own INDEXED BY participants_by_player CROSS JOIN matches m ON m.id = own.match_id
    {{}} WHERE own.player_id IN {FAMILY} AND m.ladder_id = :ladder AND m.status = 'counted'"""


def last_meetings(
    db: Connection, ladder_id: int, player: int, most: int, until: tuple[int, int] = (END, 0)
) -> list[int]:
    """When the player last met each of their latest different opponents, newest first."""
    rivals = """CROSS JOIN participants other ON other.match_id = m.id AND other.side != own.side
        CROSS JOIN players p ON p.id = other.player_id"""
    sql = f"""SELECT max(m.played_at) {_THEIRS.format(rivals)} AND (m.played_at, m.entry) < (:at, :entry)
        GROUP BY coalesce(p.counts_as, p.id) ORDER BY 1 DESC LIMIT :most"""
    values = {"ladder": ladder_id, "player": player, "at": until[0], "entry": until[1], "most": most}
    return [at for (at,) in db.execute(sql, values)]


def two_sided(
    db: Connection, ladder_id: int, player: int
) -> list[tuple[int, int, int | None, float | None, float | None]]:
    """Of those with a side or a score: own place, the other's, whether at home, own points, the other's."""
    rival = "CROSS JOIN participants other ON other.match_id = m.id AND other.seat = iif(own.side, 0, m.seats - 1)"
    sql = f"""SELECT own.place, other.place, m.home = own.side, own.points, other.points {_THEIRS.format(rival)}
        AND (m.home IS NOT NULL OR own.points IS NOT NULL)
        AND (SELECT side FROM participants WHERE match_id = m.id AND seat = m.seats - 1) = 1"""
    return db.execute(sql, {"ladder": ladder_id, "player": player}).fetchall()
