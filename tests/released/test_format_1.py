"""A database that release 0.1.0 wrote opens whole. write_format_1.py says how it was made."""

import asyncio
import json
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from tests.released.samples import dump, empty_tables, opened_as_a_club

RELEASED = Path(__file__).with_name("format_1.sqlite")
SHOWN = json.loads(RELEASED.with_suffix(".json").read_text())
KILLED_PART_WAY = """
import os, sys
from bot import cli
from bot.storage import cache
from bot.storage import format_1
setattr({"_sentence": format_1, "rebuild": cache}[sys.argv[1]], sys.argv[1], lambda *_: os._exit(9))
sys.argv[1:] = ["verify"]
cli.main()
"""


@pytest.fixture
def path(tmp_path):
    return Path(shutil.copy(RELEASED, tmp_path / "ladder.db"))


@pytest.fixture
async def club(path):
    async with opened_as_a_club(path) as made:
        await made.env.advance_time(3600)
        yield made


def test_the_sample_fills_every_table(path):
    assert empty_tables(path) == []


async def test_every_rating_season_table_and_log_entry_is_as_before(club):
    for ladder, ratings in SHOWN["ratings"].items():
        table = await club.table(ladder)
        assert {name: [row["rank"], row["rating"], row["games"]] for name, row in table.items()} == ratings
    assert (await club("/leaderboard season:Spring")).message.embeds[0].description == SHOWN["Spring"]
    pages = [await club("/fix log"), await club("Next"), await club("Next")]
    assert [line for page in pages for line in page.text.splitlines()[2:-2] if line] == SHOWN["log"]
    assert dump(f"{club.env.bot.database.path}.format-1.bak") == dump(RELEASED)


async def test_dates_are_told_from_instants_and_nothing_is_imported_twice(club):
    # The release read the first in UTC and the second in Berlin.
    assert (await club("/match 1")).text.endswith("· 1 Mar 2025")
    assert "· 5 Jul 2025\n" in (await club("/match 7")).text + "\n"
    (await club("/match 3")).shows("8 Mar 2025 23:30")
    (await club("/match 8")).shows("1 Jan 2026 01:08 Europe/Berlin")
    (await club("/season list")).shows("Ended 30 Jun 2025")
    for file in (SHOWN["history"], SHOWN["export"], "winner,loser\nYuri,Xia"):
        (await club.upload(file)).shows("Nothing to add")


async def test_a_season_takes_in_its_last_days_games_wherever_the_release_placed_them(club):
    await club.apply("/season reopen")
    (await club.apply("/season end Spring when:2025-06-30")).shows("Old Timer")


async def test_scores_become_points_and_no_match_has_a_side(club):
    sql = "SELECT points FROM participants JOIN matches m ON m.id = match_id WHERE number = ? ORDER BY seat"
    found = {number: [points for (points,) in club.sql(sql, number)] for number in (1, 2, 4, 7, 10)}
    assert found == {1: [3, 1], 2: [2, 1], 4: [None, None], 7: [0.5, 1.5], 10: [2, 2, 0, 0]}
    assert club.sql("SELECT DISTINCT home FROM matches") == [(None,)]


@pytest.mark.parametrize(
    ("message", "member", "label", "answer"),
    [
        ("Ann: /report @Bob win score:3-2", "Bob", "Confirm", "The ladder now"),
        ("Ann: /report @Bob win score:3-2", "Bob", "Dispute", "disputed"),
        ("Ann: /report @Bob win score:3-2", "Ann", "Cancel", "was cancelled"),
        ("Ann: /report @Bob win score:3-2", "Olga", "Link Ann Lee", "Link the guest Ann Lee to the member Ann"),
        ("Ann: /challenge @Cy", "Cy", "Accept", "Accepted"),
        ("Ann: /challenge @Cy", "Cy", "Decline", "declined"),
        ("accepted challenge", "Bob", "I lost", "Bob lost to Di"),
        ("accepted challenge", "Di", "Draw", "Di drew with Bob"),
        ("/fix void 1", "Olga", "Apply", "Run the command again"),
    ],
)
async def test_the_buttons_that_it_posted_still_work(club, message, member, label, answer):
    (await club.click_id(member, SHOWN["buttons"][message][label])).shows(answer)


async def test_forgetting_reaches_its_log(club):
    await club.apply('/player forget "Xia Wu"')
    pages = [await club("/fix log"), await club("Next"), await club("Next")]
    assert not any("Xia" in page for page in pages)


@pytest.mark.parametrize("dies_in", ["_sentence", "rebuild"])
def test_a_migration_that_is_killed_half_way_leaves_the_old_file_whole(path, cli, dies_in):
    assert subprocess.run([sys.executable, "-c", KILLED_PART_WAY, dies_in], check=False).returncode == 9
    assert dump(path) == dump(RELEASED)
    assert "(11 players, 15 matches): ok" in cli("verify")


def test_its_backup_can_be_restored(cli):
    cli("restore", RELEASED)
    assert "(11 players, 15 matches): ok" in cli("verify")


async def test_it_is_not_migrated_under_a_running_bot(path, cli):
    hold = "import sys, filelock; lock = filelock.FileLock(sys.argv[1]); lock.acquire(); print(flush=True); input()"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    old_bot = await asyncio.create_subprocess_exec(sys.executable, "-c", hold, f"{path}.lock", **pipes)
    await old_bot.stdout.readline()
    try:
        with pytest.raises(SystemExit, match="Stop it first"):
            await asyncio.to_thread(cli, "verify")
    finally:
        await old_bot.communicate(b"\n")
    assert dump(path) == dump(RELEASED)


def test_a_server_that_it_marked_as_left_but_was_used_since_is_not_purged(path, cli):
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        db.execute("UPDATE servers SET left_at = 1000")
    assert "nothing to erase" in cli("purge", "--yes")
