"""Tiers, which give a Discord role for a rating or a rank, and grants, which record who holds each such role."""

from sqlite3 import Connection
from typing import NamedTuple


class Tier(NamedTuple):
    role_id: int
    ladder_id: int
    rating: float | None
    top: int | None
    channel_id: int | None
    problem: str | None = None  # As `ui/role_problems.py` writes it.


class Grant(NamedTuple):
    role_id: int
    player_id: int
    discord_id: int
    ours: bool  # The bot gave the role, so the bot may take it away.
    checked_games: int | None  # The player's game count when the role was last seen on them; None while giving it.


def tiers(db: Connection, server_id: int) -> list[Tier]:
    return [Tier(*row[1:]) for row in db.execute("SELECT * FROM tiers WHERE server_id = ?", (server_id,))]


def save_tier(db: Connection, server_id: int, tier: Tier) -> None:
    db.execute("REPLACE INTO tiers VALUES (?, ?, ?, ?, ?, ?, ?)", (server_id, *tier))


def set_tier_problem(db: Connection, server_id: int, role_id: int, problem: str | None) -> None:
    db.execute("UPDATE tiers SET problem = ? WHERE server_id = ? AND role_id = ?", (problem, server_id, role_id))


def remove_tier(db: Connection, server_id: int, role_id: int) -> bool:
    return bool(db.execute("DELETE FROM tiers WHERE server_id = ? AND role_id = ?", (server_id, role_id)).rowcount)


def grants(db: Connection, server_id: int) -> list[Grant]:
    sql = """SELECT role_id, player_id, discord_id, ours, checked_games FROM grants g
        JOIN players p ON p.id = g.player_id WHERE g.server_id = ? AND discord_id IS NOT NULL"""
    return [Grant(*row) for row in db.execute(sql, (server_id,))]


def save_grant(db: Connection, server_id: int, grant: Grant) -> None:
    row = (server_id, grant.role_id, grant.player_id, grant.ours, grant.checked_games)
    db.execute("REPLACE INTO grants VALUES (?, ?, ?, ?, ?)", row)


def remove_grant(db: Connection, server_id: int, grant: Grant) -> None:
    db.execute("DELETE FROM grants WHERE server_id = ? AND role_id = ? AND player_id = ?", (server_id, *grant[:2]))


def has_roles(db: Connection, server_id: int) -> bool:
    """Returns whether the server has a tier, or a granted role that is still to be taken back."""
    sql = "SELECT 1 FROM tiers WHERE server_id = ?1 UNION ALL SELECT 1 FROM grants WHERE server_id = ?1 LIMIT 1"
    return bool(db.execute(sql, (server_id,)).fetchall())
