import asyncio
import os
import signal
import sqlite3
import time
from pathlib import Path

import pytest

from tests.club import PNG, Club, stored_bytes
from tests.club import sql as club_sql


@pytest.fixture
def stocked(cli, tmp_path):
    (tmp_path / "games.csv").write_text("date,winner,loser\n2025-01-01,Ann,Bob\n")
    assert "Saved." in cli("import", "games.csv", "--server", 5, "--yes")


def sql(statement, server=5):
    return club_sql(f"ladder.db.servers/{server}.db", statement)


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


@pytest.mark.untranslated("Gold", "ladder")
async def test_only_purge_erases_a_server_that_the_bot_has_left(club, cli):
    await club.load("date,winner,loser\n2025-01-01,Ann Lee,X", partners="none")
    challenge = await club("Ann: /challenge @Cy")
    for line in (
        "Ann: /report @Bob win",
        "/ladder board",
        "/player add @Di rating:1900",
        "/ladder tier Gold top:1",
        "/player rename X Y",
        '/teams "@Cy, @Di"',
        "/player tag Y Juniors",
        "/event create Cup night series:Tour",
        '/event add "@Cy, @Di"',
        "/event next",
        "Apply",
        "/event pair @Di @Cy",
        "/event remove @Di",
        "Apply",
        "Bob: /report @Ann loss game:Go",
        "Bob: Same game",
        "/fix void 1",
        "Ann: /lichess link ann_plays",
        "/queue open 3",
        *(f"{name}: Join" for name in ("Ann", "Bob", "Cy")),
    ):
        await club(line)
    await club.slash("Bob", "report", opponent=club.members["Ann"], result="loss", proof=("a.png", PNG))
    await club("Bob: Same game")
    club.env.inject_error("POST", "/channels/*/messages", status=503, times=None)
    await club.click("Cy", challenge, "Accept")  # Its notice stays in the outbox.
    assert "nothing to erase" in await asyncio.to_thread(cli, "purge", "--yes")
    await club.env.bot.get_guild(club.guild.id).leave()
    await club.env.settle()
    club.sql("UPDATE servers SET left_at = 1577836800000 WHERE left_at IS NOT NULL")
    listed = f"Server {club.guild.id} (7 players, 2 matches): last change 1 Jan 2026, left 1 Jan 2020\nAdd --yes"
    assert listed in await asyncio.to_thread(cli, "purge")
    tables = [
        name
        for (name,) in club.sql(
            "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT IN ('meta', 'sqlite_sequence')"
        )
    ]
    assert [table for table in tables if not club.sql(f"SELECT * FROM {table}")] == []
    await asyncio.to_thread(cli, "purge", "--yes")
    assert list(club.path.parent.iterdir()) == []


@pytest.mark.parametrize(("days_gone", "minutes_unseen"), [(29, 0), (31, 20)])
def test_purge_spares_a_server_that_left_lately_or_may_be_back(cli, stocked, days_gone, minutes_unseen):
    sql(f"UPDATE servers SET left_at = {int(time.time() - days_gone * 86_400) * 1000}")
    club_sql("ladder.db", f"INSERT INTO meta VALUES ('connected_at', '{int(time.time()) - minutes_unseen * 60}')")
    if minutes_unseen:
        with pytest.raises(SystemExit, match="invited it back unseen"):
            cli("purge", "--yes")
    else:
        assert "nothing to erase" in cli("purge", "--yes")
    assert "Add --yes" in cli("purge", "--server", 5)
    assert "Server 5" in cli("verify")
    assert "Erased 1 server" in cli("purge", "--server", 5, "--yes")
    assert "Server 5" not in cli("verify")


async def test_any_use_marks_a_server_present(club, cli):
    await club.play("Ann>Bob")
    for line in ("/leaderboard", "Find me", "/match 99"):
        club.sql("UPDATE servers SET left_at = 1000")
        await club(f"Ann: {line}")
        assert "nothing to erase" in await asyncio.to_thread(cli, "purge", "--yes")


async def test_the_host_can_forget_a_person_on_every_server(club, cli, tmp_path):
    other = await Club.found(club.env, club.users)
    await club("/ladder tier Gold top:1")
    for server in (club, other):
        await server.play("Ann>Bob")
    ann = club.members["Ann"].id
    preview = await asyncio.to_thread(cli, "forget", "--user", ann)
    assert (preview.count(": Ann\n"), "Add --yes" in preview, "The role" in preview) == (2, True, True)
    assert "Ann" in await club.ratings()
    assert "Erased on 2 servers" in await asyncio.to_thread(cli, "forget", "--user", ann, "--yes")
    for server in (club, other):
        assert await server.ratings() == {"Former player": 1516, "Bob": 1484}
    assert ann.to_bytes(8, "big").lower() not in stored_bytes(tmp_path)
    assert "No server has" in await asyncio.to_thread(cli, "forget", "--user", ann, "--yes")


def overwrite_a_page(path):
    ((page,),) = sql("SELECT rootpage FROM sqlite_schema WHERE name = 'participants'")
    with path.open("rb+") as file:
        file.seek((page - 1) * 4096)
        file.write(b"\xa5" * 4096)


@pytest.mark.parametrize("harm", [overwrite_a_page, lambda path: path.write_bytes(b"")])
def test_a_damaged_file_is_never_backed_up_passed_or_used(cli, stocked, tmp_path, harm):
    harm(tmp_path / "ladder.db.servers/5.db")
    for command in (("backup", "copy.db"), ("verify",), ("import", "games.csv", "--server", 5, "--yes")):
        with pytest.raises(SystemExit, match=r"5.db is damaged \(.+\).*restore"):
            cli(*command)
    assert list(tmp_path.glob("copy.db*")) == []


def test_an_old_sqlite_is_named_in_one_line(cli, stocked, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    monkeypatch.setenv("DISCORD_TOKEN", "unused")
    for command in ("run", "verify"):
        with pytest.raises(SystemExit, match=r"^Club Ladder needs SQLite 3.35.5 or later[^\n]*$"):
            cli(command)


def test_a_copy_can_be_cut_down_to_one_machines_shards(cli, stocked, monkeypatch):
    cli("import", "games.csv", "--server", 1 << 22, "--yes")
    monkeypatch.setenv("SHARD_COUNT", "2")
    monkeypatch.setenv("SHARD_IDS", "1")
    assert cli("purge", "--other-shards", "--yes").startswith("Server 5 ")
    assert [line.split()[1] for line in cli("verify").splitlines()[:-1]] == [str(1 << 22)]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("import", "nowhere.csv", "--server", 5), "No such file"),
        (("import", "games.csv", "--server", 5, "--ladder", "x"), "no ladder “x”"),
        (("export", "matches", "--server", 6), "nothing for server 6"),
        (("backup", "games.csv"), "exists already"),
        (("backup", "nowhere/copy.db"), "No such file"),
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


@pytest.mark.parametrize(("command", "step"), [("backup", "fsync"), ("restore", "fsync"), ("restore", "rename")])
def test_sigterm_leaves_no_half_made_copy(cli, stocked, tmp_path, monkeypatch, command, step):
    cli("backup", "old.db")
    before = {file.name for file in tmp_path.iterdir()}
    monkeypatch.setattr(os if step == "fsync" else Path, step, lambda *_: signal.raise_signal(signal.SIGTERM))
    with pytest.raises(SystemExit, match="143"):
        cli(command, "new.db" if command == "backup" else "old.db")
    assert {file.name for file in tmp_path.iterdir()} - before <= {"ladder.db.lock"}


def test_a_lost_catalogue_is_made_again_and_a_lost_folder_is_not(cli, stocked):
    Path("ladder.db").write_bytes(b"ruined" * 999)
    with pytest.raises(SystemExit, match="It only lists the servers: move it away"):
        cli("verify")
    Path("ladder.db").unlink()
    assert "Server 5 (2 players, 1 match): ok" in cli("verify")
    Path("ladder.db.servers").rename("away")
    for command in (["verify"], ["backup", "copy.db"], ["import", "games.csv", "--server", 5, "--yes"]):
        with pytest.raises(SystemExit, match=r"ladder.db.servers is missing"):
            cli(*command)


def test_a_backup_with_a_few_changed_bytes_is_refused(cli, stocked):
    cli("backup", "copy.db")
    ((part,),) = club_sql("copy.db", "SELECT data FROM parts")
    club_sql("copy.db", "UPDATE parts SET data = ?", part[:900] + b"\xa5" * 16 + part[916:])
    for option in ([], ["--server", 5]):
        with pytest.raises(SystemExit, match=r"in the part for server 5.*Choose another backup"):
            cli("restore", "copy.db", *option)
    assert list(Path().glob("*replaced*")) == []
