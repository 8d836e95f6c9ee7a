import pytest

from bot.services.core import changes
from bot.services.core.context import Caller
from bot.services.core.runner import Runner
from bot.services.hosting import verifying
from bot.services.imports.importing import ImportFile
from bot.services.matches.corrections import Void
from bot.storage import meta, trails
from bot.storage.database import Database
from tests.club import sql

PAGE = trails.PER_PAGE


async def stocked(database, games):
    runner = Runner(database, Caller(1, 2 * 10**12, manages_server=True))
    rows = (f"{1_500_000_000 + 100 * n},A,B,{n * n % 3 % 2}" for n in range(games))
    await changes.submit(runner, ImportFile(data="\n".join(["date,white,black,result", *rows]).encode()), approved=True)
    return runner


def lengths(db):
    return [
        size // trails.RECORD.size
        for (size,) in db.execute("SELECT length(page) FROM trails ORDER BY player_id, last_at")
    ]


@pytest.mark.parametrize("voided", [PAGE - 1, PAGE, PAGE + 1, 2 * PAGE, 2 * PAGE + 1])
async def test_a_replay_may_begin_on_either_side_of_a_pages_end(database, voided):
    runner = await stocked(database, 2 * PAGE + 1)
    assert await database.of(1).read(lengths) == [PAGE, PAGE, 1] * 2
    await changes.submit(runner, Void(number=voided), approved=True)
    assert await database.of(1).read(lengths) == [PAGE, PAGE] * 2
    assert await runner.read(verifying.unsound_ladders) == []


async def test_pages_with_another_stamp_are_rebuilt(database):
    await stocked(database, 3)
    await database.of(1).write(lambda db: db.execute("UPDATE trails SET page = x'0102'").close())
    await database.of(1).write(lambda db: meta.remember(db, "cache", "another layout"))
    await database.close()
    sql(database.path, "UPDATE meta SET value = 'another layout' WHERE key = 'cache'")
    async with Database(database.path) as reopened:
        assert await reopened.of(1).read(lengths) == [3, 3]
