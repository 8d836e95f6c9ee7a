"""Exported matches import into the same ladder, and into their own as nothing new."""

import asyncio
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from hypothesis import given, settings
from hypothesis import strategies as st

from bot.errors import Refusal
from bot.ladder import names
from bot.services.core import changes
from bot.services.core.context import Caller
from bot.services.core.runner import Runner
from bot.services.imports.importing import ImportFile
from bot.services.matches.corrections import SetRating
from bot.services.matches.entries import Entry
from bot.services.matches.reporting import RecordWithPreview
from bot.services.organising.roster import AddPlayer
from bot.services.organising.seasons import EndSeason
from bot.services.organising.server_settings import ChangeServer
from bot.services.organising.settings import ChangeLadder
from bot.services.viewing import exporting
from bot.storage import players as stored_players
from bot.storage.database import Database

NOW = 1_780_000_000_000
AWKWARD = [
    "=SUM(A1)",
    "'=x",
    "-",
    "@everyone",
    "A + B",
    '"Q"',
    "a>b=c",
    "Smith, J; K",
    "bye",
    "draw",
    "007",
    "1-0",
    "Zoë 李",
    "C++",
    "a/b",
    "c/d",
    "Total",
    "+",
    "x\\",
    "_x0041_",
]
name = st.sampled_from(AWKWARD) | st.text(min_size=1, max_size=12).filter(names.tidy).map(names.tidy)


async def build(runner, players, dice, system):
    async def do(change):
        await changes.submit(runner, change, approved=True)

    def when():
        # Around the night that Berlin's clocks went back, when each local time came twice.
        return datetime.fromtimestamp(1_761_436_800 + dice.randrange(5) * 1800.125, UTC).isoformat()

    await do(ChangeServer(timezone="Europe/Berlin"))
    await do(ChangeLadder(system=system, start=dice.choice([1200, 1500]), rerate=True))
    for player in players:
        await runner.write(lambda ctx, name=player: stored_players.add(ctx.db, ctx.server.id, name))
        if rating := dice.choice([None, 1333.125, 3.125, 1 / 3]):
            await do(AddPlayer(who=player, rating=rating))
    for _ in range(8):
        sizes = dice.choice([(1, 1), (1, 1), (2, 2), (1, 2, 1)])
        chosen = iter(dice.sample(players, 4))
        sides = tuple(tuple(next(chosen) for _ in range(size)) for size in sizes)
        places, score = tuple(dice.randint(1, 2) for _ in sizes), dice.choice([None, "0-0", "0.5-0.5"])
        entry = Entry(sides=sides, places=places, when=when(), score=score if len(sizes) == 2 else None)
        await do(RecordWithPreview(entry=entry.model_copy(update={"after_entry": 10**9})))  # Each is another game.
    await do(SetRating(player=players[0], rating=1777.7, when=when()))
    with suppress(Refusal):  # It may fall before every match.
        await do(EndSeason(name=players[1], reset="half", when=when()))


async def round_trip(players, dice, system, file_format):
    with TemporaryDirectory() as folder:
        async with Database(Path(folder, "ladder.db")) as database:
            old, new = (Runner(database, Caller(server, NOW, manages_server=True)) for server in (1, 2))
            await build(old, players, dice, system)
            file = await old.read(exporting.export, exporting.Wanted("matches", file_format))
            await changes.submit(new, ImportFile(data=file.data), approved=True)
            tables = [await runner.read(exporting.export, exporting.Wanted("standings")) for runner in (old, new)]
            assert sorted(tables[0].data.splitlines()) == sorted(tables[1].data.splitlines())
            assert (await changes.submit(old, ImportFile(data=file.data))).result.is_empty


@settings(max_examples=40)
@given(
    st.lists(name, min_size=4, max_size=6, unique_by=names.key),
    st.randoms(use_true_random=False),
    st.sampled_from(["elo", "openskill"]),
    st.sampled_from(["csv", "csv", "xlsx"]),
)
def test_round_trip(players, dice, system, file_format):
    asyncio.run(round_trip(players, dice, system, file_format))
