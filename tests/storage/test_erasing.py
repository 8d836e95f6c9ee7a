import random
import sqlite3
from contextlib import closing

from bot.demo.club import simulated
from bot.errors import Unavailable
from bot.services.core import changes
from bot.services.core.context import Caller
from bot.services.core.runner import Runner
from bot.services.imports.importing import ImportFile
from bot.services.organising.privacy import Forget
from bot.storage import erasing, restoring
from tests.club import stored_bytes


async def test_no_copy_of_a_name_stays_in_any_page_of_a_large_club(database, tmp_path):
    dice = random.Random(3)
    names = ["".join(dice.choices("bcdfghjklmnpqrstvwxz", k=14)) for _ in range(3000)]
    runner = Runner(database, Caller(1, 10**12, manages_server=True))
    roster = "name,rating\n" + "\n".join(f"{name},1500" for name in names)
    await changes.submit(runner, ImportFile(data=roster.encode()), approved=True)
    await database.close()
    before = stored_bytes(tmp_path)
    await database.open()
    # Each is stored three times. Those with more have been left behind by a page that was split.
    forgotten = sorted(names, key=lambda name: -before.count(name.encode()))[:20]
    for name in forgotten:
        await changes.submit(runner, Forget(who=name), approved=True)
    assert await runner.file.finish_erasing()
    after = stored_bytes(tmp_path)
    assert [name for name in forgotten if name.encode() in after] == []
    assert await runner.file.read(lambda db: db.execute("SELECT count(*) FROM standings").fetchone()) == (3000,)


async def test_a_crash_after_the_commit_only_delays_the_wiping(database, tmp_path):
    runner = Runner(database, Caller(1, 10**12, manages_server=True))
    await changes.submit(runner, ImportFile(data=b"winner,loser\nZebulon,X"), approved=True)
    await changes.submit(runner, Forget(who="Zebulon"), approved=True)
    crashed = tmp_path / "crashed"
    (crashed / "ladder.db.servers").mkdir(parents=True)
    for name in ("ladder.db", "ladder.db.servers/1.db", "ladder.db.servers/1.db-wal"):
        (crashed / name).write_bytes((tmp_path / name).read_bytes())
    assert b"zebulon" in stored_bytes(crashed)
    async with simulated(crashed / "ladder.db") as env:
        await env.settle()
        assert b"zebulon" not in stored_bytes(crashed)


async def test_forgetting_during_a_long_read_says_so_holds_up_no_write_and_ends_later(club, cli, tmp_path):
    club.join("Zebulon")
    await club.play("Zebulon>Bob")
    with closing(sqlite3.connect(club.path, isolation_level=None)) as export:
        export.execute("BEGIN")
        export.execute("SELECT * FROM matches").fetchall()
        (await club.apply("Zebulon: /privacy forget")).shows("still holds a copy")
        await club.play("Ann>Bob")
        cli("backup", "copy.db")
        restoring.restore_all(tmp_path / "elsewhere/ladder.db", tmp_path / "copy.db")
        assert b"zebulon" not in stored_bytes(tmp_path / "elsewhere")
    await club.play("Ann>Bob")  # The real process also looks every half minute.
    assert b"zebulon" not in stored_bytes(tmp_path)


async def test_a_disk_too_full_for_the_wiping_does_not_undo_the_erasure(club, monkeypatch):
    def full(_):
        raise Unavailable("The host's disk is full, so nothing was saved.")

    club.join("Zebulon")
    await club.play("Zebulon>Bob")
    with monkeypatch.context() as fault:
        fault.setattr(erasing, "finish", full)
        (await club.apply("Zebulon: /privacy forget")).shows("still holds a copy")
    await club.env.advance_time(61)
    assert b"zebulon" not in club.stored_bytes()
