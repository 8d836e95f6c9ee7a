import random

import pytest

from bot.services.core import changes, costs
from bot.services.core.context import Caller, TooSlow
from bot.services.core.runner import BoundUseCase, Runner
from bot.services.hosting import verifying
from bot.services.imports.importing import ImportFile, UndoImport
from bot.services.matches.corrections import Restore, Void
from bot.services.organising.seasons import EndSeason, ReopenSeason
from bot.storage import match_entry, matches, trails


def organiser(database):
    return Runner(database, Caller(1, 2 * 10**12, manages_server=True))


def finishes(count, players):
    """Duels, doubles and fields of up to five."""
    dice = random.Random(count)
    for _ in range(count):
        names = [f"P{n}" for n in dice.sample(range(players), dice.randint(2, 5))]
        yield [names[:2], names[2:]] if len(names) == 4 else [[name] for name in names]


def as_file(games):
    rows = (f"{1_500_000_000 + 100 * n},{' > '.join(map(' + '.join, sides))}" for n, sides in enumerate(games))
    return ImportFile(data="\n".join(["date,places", *rows]).encode())


def stored_sides(ctx):
    name = dict(ctx.db.execute("SELECT id, name FROM players"))
    return [[[name[p] for p in side] for side in m.lineup.sides] for m in matches.counted(ctx.db, ctx.ladder().id)]


@pytest.mark.parametrize("count", [99, 100, 101, 500, 601])
async def test_every_match_is_stored_however_the_statements_divide_them(database, count):
    runner, games = organiser(database), list(finishes(count, 6))
    await changes.submit(runner, as_file(games), approved=True)
    assert await runner.read(stored_sides) == games


async def test_a_large_import_leaves_the_indexes_as_they_were(database, monkeypatch):
    def indexes(ctx):
        return set(ctx.db.execute("SELECT name, sql FROM sqlite_master")), ctx.db.execute(check).fetchall()

    monkeypatch.setattr(match_entry, "MANY", 10)
    runner, check = organiser(database), "PRAGMA integrity_check"
    await changes.submit(runner, as_file(finishes(3, 6)), approved=True)
    before = await runner.read(indexes)
    for approved in (False, True):
        assert (await changes.submit(runner, as_file(finishes(30, 6)), approved=approved)).applied is approved
        assert await runner.read(indexes) == before


async def test_trails_that_grow_and_shrink_over_their_old_rows_leave_none_behind(database, monkeypatch):
    monkeypatch.setattr(trails, "PER_PAGE", 3)
    monkeypatch.setattr(trails, "_FULL", 3 * trails.RECORD.size)
    runner = organiser(database)
    await changes.submit(runner, as_file(finishes(40, 7)), approved=True)
    numbers = random.Random(1).sample(range(1, 41), 25)
    for change in [*(Void(number=n) for n in numbers), *(Restore(number=n) for n in numbers), UndoImport(number=1)]:
        await changes.submit(runner, change, approved=True)
        assert await runner.read(verifying.unsound_ladders) == []


async def test_a_short_file_of_large_fields_is_found_slow_before_anything_is_stored(database, monkeypatch):
    change = as_file([[[f"P{n}"] for n in range(64)]] * 1000)
    monkeypatch.delattr(match_entry, "add")
    with pytest.raises(TooSlow):
        await organiser(database).transact("write", BoundUseCase(change.make, (), {}), most_seconds=2)


SPRING = EndSeason(name="Spring", reset="half")


@pytest.mark.parametrize("change", [SPRING, ReopenSeason(), UndoImport(number=1)], ids=["end", "reopen", "undo"])
async def test_a_change_that_rates_no_match_is_slow_only_if_its_players_are_too_many_for_a_thread(
    database, change, monkeypatch
):
    runner = organiser(database)
    await changes.submit(runner, as_file([[f"W{n}"], [f"L{n}"]] for n in range(150)), approved=True)
    if isinstance(change, ReopenSeason):
        await changes.submit(runner, SPRING, approved=True)
    make = BoundUseCase(change.make, (), {})
    with monkeypatch.context() as patch, pytest.raises(TooSlow):  # Each of 300 players takes 40 to 300 microseconds.
        patch.setattr(costs, "THREAD_SECONDS", 0.01)
        await runner.transact("write", make, most_seconds=0.01)
    assert await runner.transact("write", make, most_seconds=0.01)  # As on a server that has no share left.


async def test_a_replay_that_is_too_slow_is_not_counted_to_its_end(database):
    runner = organiser(database)
    await changes.submit(runner, as_file([[["A"], ["B"]]] * 500), approved=True)
    with pytest.raises(TooSlow) as too_slow:  # At ten microseconds a match, it has time for 100 of the 499.
        await runner.transact("write", BoundUseCase(Void(number=1).make, (), {}), most_seconds=0.001)
    assert too_slow.value.seconds == pytest.approx(0.001, rel=0.03)
