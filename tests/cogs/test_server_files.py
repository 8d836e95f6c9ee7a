"""Each server has a file of its own, which can be lost, damaged, moved or purged without touching another's."""

import asyncio
import logging
import shutil
from pathlib import Path

import pytest

from bot import workers
from bot.errors import Unavailable
from bot.storage import pool
from tests.club import DAY, Club, sql

AFTER_ONE_WIN = {"Ann": 1516, "Bob": 1484}


@pytest.fixture
async def other(club):
    made = await Club.found(club.env, club.users)
    for each in (club, made):
        await each.play("Ann>Bob")
    return made


@pytest.fixture
def host(cli):
    """The command line, beside the running bot."""

    async def run(*arguments):
        if arguments[0] in ("backup", "restore"):  # They set a signal handler, which only the main thread may.
            return cli(*arguments)
        return await asyncio.to_thread(cli, *arguments)

    return run


async def next_round(club):
    with club.env._bot_scope():  # simcord waits only for the tasks that it knows to be the bot's.
        await club.env.bot.upkeep.make_round()
    await club.env.settle()


def overwrite_a_page(file):
    ((page,),) = sql(file, "SELECT rootpage FROM sqlite_schema WHERE name = 'log'")
    with file.open("rb+") as opened:
        opened.seek((page - 1) * 4096)
        opened.write(b"\xa5" * 4096)


def replace_once(old, new):
    return lambda file: file.write_bytes(file.read_bytes().replace(old, new, 1))


HARMS = {
    "a byte of a table's definition": replace_once(b"CREATE TABLE players", b"CRE\xffTE TABLE players"),
    "a column's name": replace_once(b"suspended_until INTEGER", b"suspended_until\x01INTEGER"),
    "another column's name": replace_once(b"keeps_name INTEGER", b"keeps_nome INTEGER"),
    "the header": lambda file: file.write_bytes(file.read_bytes()[:47] + b"\x09" + file.read_bytes()[48:]),
    "deleted": Path.unlink,
    "emptied": lambda file: file.write_bytes(b""),
    "cut": lambda file: file.write_bytes(file.read_bytes()[:50_000]),
    "text": lambda file: file.write_bytes(b"ruined" * 999),
    "one page": overwrite_a_page,
    "another's": lambda file: shutil.copy(max(file.parent.glob("*.db")), file),
    "newer": lambda file: sql(file, "PRAGMA user_version = 99"),
}


@pytest.mark.parametrize("harm", HARMS)
async def test_a_damaged_or_missing_file_stops_that_server_alone_until_it_is_restored(club, other, host, caplog, harm):
    await host("backup", "copy.db")
    await club.restart(meanwhile=lambda: HARMS[harm](club.path))
    before = club.path.exists() and club.path.read_bytes()
    await next_round(club)
    (told,) = [record.getMessage() for record in caplog.records if record.levelno == logging.WARNING]
    assert all(part in told for part in (str(club.path), f"restore FILE --server {club.guild.id}"))
    for line in ("/leaderboard", "Ann: /report @Cy win", "/export matches"):
        said = (await club(line)).refuses("records are damaged or missing", "restore them from a backup")
        assert "ladder.db" not in said
    assert (club.path.exists() and club.path.read_bytes()) == before
    (await club("/elo 1500 1500 win")).shows("1516")
    await other.play("Cy>Di")
    with pytest.raises(SystemExit, match=f"Server {club.guild.id} is stopped"):
        await host("verify")
    await host("restore", "copy.db", "--server", club.guild.id)
    assert await club.ratings() == AFTER_ONE_WIN
    assert await other.ratings() == AFTER_ONE_WIN | {"Cy": 1516, "Di": 1484}


async def test_a_file_that_is_deleted_under_the_running_bot_takes_no_more_reports(club, other, host):
    club.path.unlink()
    (await club("Ann: /report @Cy win")).refuses("damaged or missing")
    await host("purge", "--server", club.guild.id, "--yes")
    (await club("Ann: /report @Cy win")).shows("#1 waits")


async def test_a_backup_goes_on_past_a_damaged_server_and_a_restore_does_not_take_it_for_new(club, other, host):
    await club.restart(meanwhile=club.path.unlink)
    with pytest.raises(SystemExit, match="1 server could not be backed up"):
        await host("backup", "copy.db")
    with pytest.raises(SystemExit, match="No backup was made"):
        await host("backup", "one.db", "--server", club.guild.id)
    with pytest.raises(SystemExit, match="could not be read when that backup was made"):
        await host("restore", "copy.db", "--server", club.guild.id)
    with pytest.raises(SystemExit, match="1 server could not be restored"):
        await host("restore", "copy.db")
    await club.restart()
    (await club("/leaderboard")).refuses("damaged or missing")
    assert await other.ratings() == AFTER_ONE_WIN
    with pytest.raises(SystemExit, match="1 server may still hold the name"):
        await host("forget", "--user", club.members["Ann"].id, "--yes")
    assert "Ann" not in await other.ratings()
    await host("purge", "--server", club.guild.id, "--yes")


async def test_a_club_moves_to_another_host_with_its_buttons_and_deadlines(club, other, host, monkeypatch, tmp_path):
    await club("/ladder settings confirmation:automatic confirm_hours:1")
    waiting = await club("Cy: /report @Di win")
    await club("Ann: /report @Olga win")
    await host("backup", "club.db", "--server", club.guild.id)
    await host("purge", "--server", club.guild.id, "--yes")
    await next_round(club)
    (await club("/leaderboard")).shows("Nobody has played")
    untouched = other.path.stat().st_ino, other.sql("SELECT * FROM servers")
    await host("restore", "club.db", "--server", club.guild.id)
    await next_round(club)
    (await club.click("Di", waiting, "Confirm")).shows("The ladder now")
    await club.env.advance_time(3601)
    assert club.sql("SELECT status FROM matches") == [("counted",)] * 3
    assert (other.path.stat().st_ino, other.sql("SELECT * FROM servers")) == untouched
    with monkeypatch.context() as elsewhere:
        elsewhere.setenv("DATABASE_PATH", str(tmp_path / "elsewhere/ladder.db"))
        await host("restore", "club.db", "--server", club.guild.id)
        assert (await host("verify")).count("Server ") == 1


async def test_a_restore_of_one_server_under_the_running_bot_can_be_undone(club, other, host):
    await host("backup", "copy.db")
    await club.play("Cy>Di")
    kept = (await host("restore", "copy.db", "--server", club.guild.id)).split()[-1]
    await club.play("Olga>Bob")
    assert set(await club.ratings()) == {"Ann", "Bob", "Olga"}
    await host("restore", kept, "--server", club.guild.id)
    assert set(await club.ratings()) == {"Ann", "Bob", "Cy", "Di"}


async def test_one_clubs_backup_never_replaces_them_all_nor_becomes_another_club(club, other, host):
    await host("backup", "club.db", "--server", club.guild.id)
    for source in ("club.db", club.path):
        with pytest.raises(SystemExit, match=f"holds one server alone.*--server {club.guild.id}"):
            await host("restore", source)
        with pytest.raises(SystemExit, match=f"holds nothing for server {other.guild.id}"):
            await host("restore", source, "--server", other.guild.id)
    assert await other.ratings() == AFTER_ONE_WIN


async def test_the_bot_sees_what_the_command_line_writes_within_a_round(club, host, tmp_path):
    await club.play("Ann>Bob")
    await club("/ladder board")
    await next_round(club)
    (tmp_path / "games.csv").write_text("date,winner,loser\n2025-12-30,Zebulon,Quixote")
    await host("import", "games.csv", "--server", club.guild.id, "--yes")
    assert "Zebulon" not in club.public_text()
    await next_round(club)
    assert "Zebulon" in club.public_text()


async def test_looks_refusals_and_previews_from_the_command_line_make_no_file(club, host, tmp_path):
    (await club("/leaderboard")).shows("Nobody has played")
    (await club("Ann: /report @Ann win")).refuses()
    (tmp_path / "games.csv").write_text("winner,loser\nA,B")
    assert "Nothing was saved" in await host("import", "games.csv", "--server", 5)
    assert list(club.path.parent.iterdir()) == []


async def test_deadlines_are_met_on_servers_whose_files_are_closed(club, monkeypatch):
    monkeypatch.setattr(pool, "MOST_IDLE", 1)
    clubs = [club, *[await Club.found(club.env, club.users) for _ in range(3)]]
    for each in clubs:
        await each("/ladder settings confirmation:automatic confirm_hours:1")
        await each("Ann: /report @Bob win")
    await club.restart()
    assert len(list(club.path.parent.glob("*-wal"))) <= 1
    await club.env.advance_time(DAY)
    assert [await each.ratings() for each in clubs] == [AFTER_ONE_WIN] * 4


async def test_erasing_rewrites_one_servers_file_and_leaves_no_byte_in_any(club, other, host):
    club.join("Zebulon")
    await club.play("Zebulon>Bob")
    await club.upload("winner,loser\n" + "".join(f"Zebulon,P{n}\n" for n in range(2000)))  # A worker's preview.
    await other.upload("winner,loser\nQuixote,Y")
    await club.restart()
    before = other.path.stat().st_mtime_ns
    (await club.apply("Zebulon: /privacy forget")).shows("Erased")
    assert b"zebulon" not in club.stored_bytes()
    assert other.path.stat().st_mtime_ns == before
    await host("purge", "--server", other.guild.id, "--yes")
    assert b"quixote" not in club.stored_bytes()
    assert other.guild.id.to_bytes(8, "big").lower() not in club.stored_bytes()


@pytest.mark.untranslated("That", "stopped", "was")
async def test_a_change_whose_worker_dies_after_its_commit_still_reaches_the_board(club, monkeypatch):
    async def die_afterwards(*arguments):
        await run(*arguments)
        raise Unavailable("That was stopped")

    await club("/ladder board")
    await club.upload("winner,loser\nZebulon,Quixote")
    run = workers.run
    monkeypatch.setattr(workers, "run", die_afterwards)
    (await club("Apply")).refuses("That was stopped")
    assert "Zebulon" in club.public_text()
