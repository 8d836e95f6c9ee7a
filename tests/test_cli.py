import asyncio
import sqlite3
from contextlib import closing

import pytest


@pytest.fixture
def stocked(cli, tmp_path):
    (tmp_path / "games.csv").write_text("date,winner,loser\n2025-01-01,Ann,Bob\n")
    assert "Saved." in cli("import", "games.csv", "--server", 5, "--yes")


def sql(statement):
    with closing(sqlite3.connect("ladder.db", isolation_level=None)) as db:
        return db.execute(statement).fetchall()


def test_import_only_previews_without_yes(cli, stocked, tmp_path):
    (tmp_path / "more.csv").write_text("when;a;b;how\n02/03/2025;Cy;Di;1-0\n")
    options = (
        "more.csv",
        "--server",
        5,
        "--ladder",
        "main",
        "--dates",
        "day-first",
        "--columns",
        "player1=a,player2=b,result=how",
    )
    preview = cli("import", *options)
    assert all(part in preview for part in ("2 Mar 2025", "1516.00  Cy", "Nothing was saved"))
    assert "Cy" not in cli("export", "standings", "--server", 5)
    cli("import", *options, "--yes")
    assert "1,Cy,1516.0000,1,1,0,0" in cli("export", "standings", "--server", 5)
    assert '[White "Ann"]' in cli("export", "matches", "--server", 5, "--format", "pgn")


def test_restore_checks_the_file_and_keeps_what_it_replaces(cli, stocked, tmp_path):
    cli("backup", "copy.db")
    cli("import", "games.csv", "--server", 6, "--yes")
    whole = (tmp_path / "copy.db").read_bytes()
    for name, content in (("cut.db", whole[: len(whole) // 2]), ("text.db", b"hello" * 50), ("empty.db", b"")):
        (tmp_path / name).write_bytes(content)
        with pytest.raises(SystemExit, match="Choose another backup"):
            cli("restore", name)
    assert "Server 6" in cli("verify")
    kept = cli("restore", "copy.db").split()[-1]
    assert "Server 6" not in cli("verify")
    (tmp_path / "ladder.db").write_bytes(b"ruined" * 50)
    cli("restore", kept)
    assert "Server 6" in cli("verify")


@pytest.mark.parametrize(
    "damage",
    ["UPDATE standings SET rating = rating + 0.001", "DELETE FROM trails", "UPDATE participants SET place = 3 - place"],
)
def test_verify_finds_and_repairs_a_cache_that_differs(cli, stocked, damage):
    sql(damage)
    with pytest.raises(SystemExit, match="differ from a rebuild on 1 ladder"):
        cli("verify")
    assert "Rebuilt main" in cli("verify", "--repair")
    assert "Server 5 (2 players, 1 match): ok" in cli("verify")


async def test_only_purge_erases_a_server_that_the_bot_has_left(club, cli):
    await club.load("date,winner,loser\n2025-01-01,Ann Lee,X")
    for line in (
        "Ann: /report @Bob win",
        "Ann: /challenge @Cy",
        "/ladder board",
        "/player add @Di rating:1900",
        "/ladder tier Gold top:1",
        "/player rename X Y",
        "/fix void 1",
    ):
        await club(line)
    assert "nothing to erase" in await asyncio.to_thread(cli, "purge", "--yes")
    await club.env.bot.get_guild(club.guild.id).leave()
    await club.env.settle()
    assert f"Server {club.guild.id} (7 players, 2 matches)\nAdd --yes" in await asyncio.to_thread(cli, "purge")
    tables = [
        name
        for (name,) in sql(
            "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT IN ('meta', 'sqlite_sequence')"
        )
    ]
    assert all(sql(f"SELECT * FROM {table}") for table in tables)
    await asyncio.to_thread(cli, "purge", "--yes")
    assert not any(sql(f"SELECT * FROM {table}") for table in tables)


def test_a_copy_can_be_cut_down_to_one_machines_shards(cli, stocked, monkeypatch):
    cli("import", "games.csv", "--server", 1 << 22, "--yes")
    monkeypatch.setenv("SHARD_COUNT", "2")
    monkeypatch.setenv("SHARD_IDS", "1")
    assert cli("purge", "--other-shards", "--yes").startswith("Server 5 ")
    assert sql("SELECT id FROM servers") == [(1 << 22,)]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("import", "nowhere.csv", "--server", 5), "No such file"),
        (("import", "games.csv", "--server", 5, "--ladder", "x"), "no ladder “x”"),
        (("export", "matches", "--server", 6), "nothing for server 6"),
        (("backup", "games.csv"), "exists already"),
        (("backup", "nowhere/copy.db"), "cannot be opened"),
        (("restore", "nowhere.db"), "no database at"),
        (("try", "/elo x"), "takes a number"),
    ],
)
def test_a_mistake_gets_one_line(cli, stocked, arguments, cause):
    with pytest.raises(SystemExit, match=cause) as ending:
        cli(*arguments)
    assert "\n" not in ending.value.code


def test_a_bad_setting_is_named(cli, monkeypatch):
    monkeypatch.setenv("SHARD_COUNT", "many")
    with pytest.raises(SystemExit, match="SHARD_COUNT"):
        cli("verify")
