"""Tags, such as Juniors. A player has those of every record that is merged into them."""

from collections.abc import Iterable
from sqlite3 import Connection
from typing import NamedTuple

from bot.storage.meta import fresh_id
from bot.storage.players import FAMILY


class Tag(NamedTuple):
    id: int
    name: str
    players: frozenset[int] = frozenset()  # As they count after merges.


def of_server(db: Connection, server_id: int) -> list[Tag]:
    """Returns the tags that anyone has, the oldest first."""
    rows = db.execute(
        """SELECT t.id, t.name, group_concat(coalesce(p.counts_as, p.id))
        FROM tags t CROSS JOIN tagged ON tag_id = t.id CROSS JOIN players p ON p.id = player_id
        WHERE t.server_id = ? GROUP BY t.id ORDER BY t.id""",
        (server_id,),
    )
    return [Tag(tag_id, name, frozenset(map(int, players.split(",")))) for tag_id, name, players in rows]


def names_of_player(db: Connection, server_id: int, player: int) -> list[str]:
    return [tag.name for tag in of_server(db, server_id) if player in tag.players]


def add(db: Connection, server_id: int, name: str) -> Tag:
    new = Tag(fresh_id(db, "tags"), name)
    db.execute("INSERT INTO tags VALUES (?, ?, ?)", (new.id, server_id, name))
    return new


def give(db: Connection, tag_id: int, players: Iterable[int]) -> None:
    db.executemany("INSERT OR IGNORE INTO tagged VALUES (?, ?)", ((tag_id, player) for player in players))


def take(db: Connection, tag_id: int, players: Iterable[int]) -> None:
    sql = f"DELETE FROM tagged WHERE tag_id = :tag AND player_id IN {FAMILY}"
    db.executemany(sql, ({"tag": tag_id, "player": player} for player in players))


def remove_unused(db: Connection) -> None:
    db.execute("DELETE FROM tags WHERE id NOT IN (SELECT tag_id FROM tagged)")
