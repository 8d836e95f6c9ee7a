"""A format 2 database of two servers becomes a file for each, whatever stops the upgrade on the way."""

import asyncio
import os
import shutil
import signal
import sqlite3
import stat
import sys
from contextlib import closing
from itertools import count
from pathlib import Path

import pytest

from bot.storage import files, opening, restoring, schema
from tests.club import sql, stored_bytes
from tests.forking import start_forked
from tests.released.samples import dump, empty_tables

RELEASED = Path(__file__).with_name("format_2_servers.sqlite")
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="uses POSIX signals, limits and permissions")


@pytest.fixture
def path(tmp_path):
    return Path(shutil.copy(RELEASED, tmp_path / "ladder.db"))


def rows(db):
    tables = db.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
    return {name: set(db.execute(f"SELECT * FROM {name}")) for (name,) in tables}


@pytest.fixture(scope="module")
def expected():
    """Each server's rows: what SQLite's own cascade leaves when the other server is deleted."""
    found = {}
    with closing(sqlite3.connect(f"{RELEASED.as_uri()}?immutable=1", uri=True)) as released:
        for (server,) in released.execute("SELECT id FROM servers").fetchall():
            with closing(sqlite3.connect(":memory:", isolation_level=None)) as db:
                released.backup(db)
                schema.migrate(db)
                db.execute("PRAGMA foreign_keys = ON")
                db.execute("DELETE FROM servers WHERE id != ?", (server,))
                found[server] = rows(db)
    assert len(found) == 2
    return found


def held(path):
    found = {}
    for file in files.servers_folder(path).glob("*.db"):
        with closing(sqlite3.connect(file)) as db:
            found[int(file.stem)] = rows(db)
    return found


def stopped(path, work, how, when):
    """Returns the exit status of tests/released/stopping.py, and what it said."""

    async def run():
        arguments = str(path), work, how, str(when)
        process = await start_forked(
            "tests.released.stopping", *arguments, cwd=Path(__file__).parents[2], env=os.environ
        )
        said = await process.stderr.read()
        return await process.wait(), said.decode()

    return asyncio.run(run())


def test_each_server_gets_all_of_its_rows_and_none_of_anothers(path, expected):
    assert empty_tables(path) == []
    said = []
    opening.make_ready(path, said.append)
    assert held(path) == expected
    assert said[1:] == [
        "Upgrading: server 1 of 2",
        "Upgrading: server 2 of 2",
        f"Upgraded. The old database is kept as {path}.format-2.bak",
    ]
    assert dump(f"{path}.format-2.bak") == dump(RELEASED)
    assert [b"zebulon" in file.read_bytes().lower() for file in sorted(files.servers_folder(path).iterdir())] == [
        True,
        False,
    ]


def test_an_older_release_finds_a_format_that_it_refuses(path, cli):
    cli("verify")
    cli("backup", "copy.db")
    for file in (path, "copy.db", *files.servers_folder(path).glob("*.db")):
        assert (sql(file, "PRAGMA application_id"), sql(file, "PRAGMA user_version")) == ([(0x436C4C64,)], [(3,)])


def test_matches_that_a_crash_left_in_the_old_journal_come_along(path, tmp_path):
    crashed = tmp_path / "crashed"
    crashed.mkdir()
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        db.execute("PRAGMA journal_mode = WAL")
        db.execute("UPDATE players SET name = 'Quixote' WHERE name = 'Zebulon'")
        for name in ("ladder.db", "ladder.db-wal"):
            shutil.copy(tmp_path / name, crashed / name)
    opening.make_ready(crashed / "ladder.db")
    for file in (min(crashed.glob("*.servers/*.db")), crashed / "ladder.db.format-2.bak"):
        assert sql(file, "SELECT count(*) FROM players WHERE name = 'Quixote'") == [(1,)]


def test_a_kill_before_any_step_of_an_upgrade_loses_nothing(tmp_path, expected):
    for step in count(1):
        (folder := tmp_path / str(step)).mkdir()
        path = Path(shutil.copy(RELEASED, folder / "ladder.db"))
        status, _ = stopped(path, "upgrade", "kill", step)
        assert sql(path, "PRAGMA user_version") in ([(2,)], [(3,)])  # An older release never finds the place empty.
        opening.make_ready(path)
        assert held(path) == expected, step
        assert dump(f"{path}.format-2.bak") == dump(RELEASED), step
        if status == 0:
            break
        assert status == 9
    assert step > 15


@posix_only
@pytest.mark.parametrize("how", ["full disk", "kill while writing"])
@pytest.mark.parametrize("most_bytes", [1, 100_000, 350_000])
def test_an_upgrade_that_cannot_write_changes_nothing_and_works_later(path, expected, how, most_bytes):
    status, said = stopped(path, "upgrade", how, most_bytes)
    if how == "full disk":
        assert "disk is full" in said
        assert {file.name for file in path.parent.iterdir()} <= {"ladder.db", "ladder.db.lock", "ladder.db.writing"}
    else:
        assert status == -signal.SIGXFSZ
    assert dump(path) == dump(RELEASED)
    opening.make_ready(path)
    assert held(path) == expected
    assert list(path.parent.glob("*restoring*")) == []


def test_a_kill_before_any_step_of_a_restore_never_leaves_a_server_looking_new(tmp_path, cli):
    for step in count(1):
        (folder := tmp_path / str(step)).mkdir()
        restoring.restore_all(path := folder / "ladder.db", RELEASED)
        status, _ = stopped(path, "restore", "kill at renames", step)
        if files.servers_folder(path).exists():
            opening.make_ready(path)
            assert len(held(path)) == 2
        else:
            with pytest.raises(Exception, match="is missing, and holds every server's data"):
                opening.make_ready(path)
        if status == 0:
            break
    assert step == 5


def test_going_back_to_the_copy_and_upgrading_again_overwrites_nothing(path, cli, expected):
    cli("verify")
    sql(min(files.servers_folder(path).glob("*.db")), "UPDATE players SET name = 'Quixote' WHERE name = 'Zebulon'")
    shutil.copy(f"{path}.format-2.bak", path)
    cli("verify")
    assert held(path) == expected
    assert b"quixote" in stored_bytes(path.parent)


def test_a_damaged_old_file_beside_a_newer_folder_is_not_called_a_mere_list(path, cli):
    cli("verify")
    path.write_bytes(RELEASED.read_bytes()[:50_000])
    with pytest.raises(SystemExit, match="Put a backup in its place"):
        cli("verify")


def test_an_erasure_names_every_copy_that_it_cannot_change(path, cli, expected):
    stopped(path, "upgrade", "kill at renames", 3)
    cli("verify")
    stopped(path, "restore", "kill at renames", 1)
    said = cli("purge", "--server", min(expected), "--yes")
    holding = [
        made
        for made in path.parent.iterdir()
        if any(b"Zebulon" in file.read_bytes() for file in (made, *made.rglob("*")) if file.is_file())
    ]
    assert len(holding) == 4
    assert all(f"{made}\n" in said for made in holding)


@pytest.mark.parametrize("harm", [Path.unlink, lambda path: path.write_bytes(b"ruined" * 99)])
def test_a_restore_can_be_undone_though_the_old_catalogue_was_lost(path, cli, expected, harm):
    cli("verify")
    cli("purge", "--server", min(expected), "--yes")
    harm(path)
    cli("restore", cli("restore", RELEASED).split()[-1])
    assert list(held(path)) == [max(expected)]


def test_a_source_that_has_lost_every_server_replaces_nothing(path, cli, expected):
    cli("verify")
    shutil.copy(path, "copy.db")
    Path("copy.db.servers").mkdir()
    with pytest.raises(SystemExit, match="None of its servers can be read"):
        cli("restore", "copy.db")
    assert held(path) == expected


@pytest.mark.skipif(sys.platform == "win32" or os.geteuid() != 0, reason="only root can make files for another user")
def test_files_that_root_makes_stay_the_bots_users(path, cli):
    os.chown(path, 4321, 4321)
    Path("games.csv").write_text("winner,loser\nA,B")
    cli("import", "games.csv", "--server", 5, "--yes")
    folder = files.servers_folder(path)
    assert {made.stat().st_uid for made in (path, folder, *folder.iterdir())} == {4321}


def test_one_server_can_be_taken_from_an_old_backup(cli, expected, tmp_path):
    server = max(expected)
    cli("restore", RELEASED, "--server", server)
    ((restored, tables),) = held(tmp_path / "ladder.db").items()
    assert (restored, {**tables, "messages": None}) == (server, {**expected[server], "messages": None})
    # A restore changes only `shown` and `stale`, so that the messages are redrawn.
    found, wanted = ({(*row[:6], *row[8:]) for row in own["messages"]} for own in (tables, expected[server]))
    assert found == wanted


def test_a_backup_before_the_upgrade_stays_in_the_old_format(path, cli):
    cli("backup", "copy.db")
    assert dump("copy.db") == dump(path) == dump(RELEASED)


@posix_only
def test_the_new_files_are_no_more_open_to_other_users_than_the_old_one(path):
    path.chmod(0o640)
    opening.make_ready(path)
    assert [stat.S_IMODE(made.stat().st_mode) for made in (path, files.servers_folder(path))] == [0o640, 0o750]


def test_nonsense_that_passes_sqlites_checks_stops_neither_verify_nor_forget_for_the_next_server(path, cli, expected):
    cli("verify")
    first, second = (files.server_path(path, server) for server in sorted(expected))
    sql(first, "UPDATE rulings SET value = '{' WHERE kind = 'rules'")
    sql(first, "UPDATE answers SET hints = '{'")
    ((olga,),) = sql(second, "SELECT discord_id FROM players WHERE name = 'Olga'")
    for command in (["verify"], ["forget", "--user", olga, "--yes"]):
        with pytest.raises(SystemExit, match=f"^Server {first.stem}: its file may be damaged.*\n1 server "):
            cli(*command)
    assert b"olga" not in second.read_bytes().lower()


def test_undoing_a_restore_does_not_take_a_lost_server_for_new(path, cli, expected):
    cli("verify")
    files.server_path(path, min(expected)).unlink()
    with pytest.raises(SystemExit, match="1 server could not be restored"):
        cli("restore", cli("restore", RELEASED).split()[-1])
    with pytest.raises(SystemExit, match=f"Server {min(expected)} is stopped"):
        cli("verify")


@pytest.mark.parametrize(("before", "after"), [((1000, 0), (None, 0)), ((None, 1), (None, 1))])
def test_a_club_that_has_just_moved_is_not_due_for_a_purge(path, cli, expected, before, after):
    sql(path, "UPDATE servers SET left_at = ?, lacks_bot = ?", *before)
    path.rename("old.db")
    cli("restore", "old.db", "--server", min(expected))
    assert sql(files.server_path(path, min(expected)), "SELECT left_at, lacks_bot FROM servers") == [after]
