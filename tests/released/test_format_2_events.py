"""Events of release 0.2.0: one that had ended keeps what it announced, and one that goes on gets today's rules."""

import shutil

import pytest

from tests.club import Club
from tests.released.samples import opened_as_a_club
from tests.released.test_format_2 import RELEASED, SHOWN
from tests.released.write_format_2 import event_table


@pytest.fixture
async def club(tmp_path):
    shutil.copy(RELEASED, tmp_path / "ladder.db")
    async with opened_as_a_club(tmp_path / "ladder.db") as made:
        yield made


async def ranks(club, event):
    return {row["player"]: int(row["rank"]) for row in await event_table(club, event)}


async def test_the_list_the_table_and_the_next_cycle_agree_with_the_podium(club):
    (await club("/event list")).shows("Boxes · 🥇 Cy\n", "Sets · 🥇 Fay\n")
    (await club("/event show Boxes")).shows("Fay ▼", "Gus ▲")
    (await club("/event show Sets")).shows("Score difference in sets and points")
    (await club("/event create Next boxes like:Boxes")).shows("Box 1: Cy, Yuri, Gus, Eve", "Box 2: Hal, Fay")


@pytest.mark.parametrize("event", ["Boxes", "Sets"])
async def test_its_trf_file_reads_back_to_the_same_table(club, event):
    elsewhere = await Club.found(club.env, club.users)
    await elsewhere.load(await club.download(f"/export event-table trf event:{event}"))
    assert await event_table(elsewhere, event) == SHOWN["tables"][event]


async def test_a_merge_moves_no_rank(club):
    await club("/player add Evelyn")
    await club.apply("/player merge Evelyn Eve")
    for event in ("Boxes", "Sets"):
        assert await event_table(club, event) == SHOWN["tables"][event]


async def test_a_running_event_and_a_reopened_one_get_todays_rules(club):
    assert await ranks(club, "League") == {"Ann": 1, "Bob": 1, "Di": 3, "Cy": 4}
    await club("/event end Sets undo:true")
    assert await ranks(club, "Sets") == {"Gus": 1, "Fay": 2, "Hal": 3}  # +2, 0 and -2 sets.
