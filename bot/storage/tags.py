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


def names(db: Connection, server_id: int) -> dict[int, str]:
    """Returns the names of the tags that anyone has, by id, the oldest first."""
    sql = (
        "SELECT id, name FROM tags WHERE server_id = ? AND EXISTS (SELECT 1 FROM tagged WHERE tag_id = id) ORDER BY id"
    )
    return dict(db.execute(sql, (server_id,)))


def with_players(db: Connection, tag_id: int, name: str) -> Tag:
    sql = "SELECT coalesce(counts_as, id) FROM tagged CROSS JOIN players ON id = player_id WHERE tag_id = ?"
    return Tag(tag_id, name, frozenset(player for (player,) in db.execute(sql, (tag_id,))))


def of_server(db: Connection, server_id: int) -> list[Tag]:
    return [with_players(db, *tag) for tag in names(db, server_id).items()]


def names_of_player(db: Connection, server_id: int, player: int) -> list[str]:
    sql = f"""SELECT name FROM tags WHERE server_id = :server
        AND id IN (SELECT tag_id FROM tagged WHERE player_id IN {FAMILY}) ORDER BY id"""
    return [name for (name,) in db.execute(sql, {"server": server_id, "player": player})]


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
