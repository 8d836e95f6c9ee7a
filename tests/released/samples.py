"""Opening the databases that releases wrote."""

import sqlite3
from contextlib import asynccontextmanager, closing

from bot.demo.club import simulated
from bot.services.hosting import presence
from bot.storage import files, server_file
from tests.club import Club, sql


def dump(path):
    with closing(sqlite3.connect(path)) as db:
        return [*db.iterdump(), db.execute("PRAGMA user_version").fetchone()]


def empty_tables(path):
    with closing(sqlite3.connect(path)) as db:
        tables = db.execute("SELECT name FROM sqlite_schema WHERE type = 'table'").fetchall()
        return [table for (table,) in tables if not db.execute(f"SELECT 1 FROM {table}").fetchone()]


@asynccontextmanager
async def opened_as_a_club(path):
    """Gives the file's server, channel and accounts the ids of the simulated ones."""
    async with simulated(path) as env:
        club = await Club.found(env)
        (old_id,) = await env.bot.database.change_marks()
        if old_id != club.guild.id:
            sql(files.server_path(path, old_id), "VACUUM INTO ?", str(club.path))
            server_file.use_wal(club.path)
            presence.erase(path, old_id, 60)
        club.sql("UPDATE servers SET id = ?", club.guild.id)
        having = "SELECT t.name FROM sqlite_schema t, pragma_table_info(t.name) c WHERE c.name = ?"
        for (table,) in club.sql(having, "server_id"):
            club.sql(f"UPDATE {table} SET server_id = ?", club.guild.id)
        for (table,) in club.sql(having, "channel_id"):
            club.sql(f"UPDATE {table} SET channel_id = ? WHERE channel_id IS NOT NULL", club.channel.id)
        club.sql("UPDATE players SET discord_id = -discord_id")
        for name, member in club.members.items():
            club.sql("UPDATE players SET discord_id = ? WHERE name = ?", member.id, name)
        yield club
        await club.assert_equals_a_rebuild()
