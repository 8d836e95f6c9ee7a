"""Events of release 0.2.0: one that had ended keeps what it announced, and one that goes on gets today's rules."""

import json
import shutil
import sqlite3
from contextlib import closing

import pytest

from tests.club import Club, sql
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
    if "End without them" in (await elsewhere("/event end")).buttons:
        await elsewhere("End without them")
    await elsewhere("Apply")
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


def altered(tmp_path, *statements):
    shutil.copy(RELEASED, tmp_path / "ladder.db")
    with closing(sqlite3.connect(tmp_path / "ladder.db")) as db, db:
        for statement in statements:
            db.execute(statement)
    return opened_as_a_club(tmp_path / "ladder.db")


def leaves(player, event):
    return f"""UPDATE entrants SET is_present = 0 WHERE event_id = (SELECT id FROM events WHERE name = '{event}')
        AND players IN (SELECT json_array(id) FROM players WHERE name = '{player}')"""


async def test_a_profile_has_the_medals_that_were_announced(club):
    (await club("/profile Cy")).shows("🥇 Boxes (box 1)")
    (await club("/profile Gus")).shows("🥉 Sets", "🥇 Boxes (box 2)")
    assert "Boxes" not in await club("/profile Yuri")


async def test_a_box_whose_first_had_left_has_one_winner_in_the_list_and_the_profiles(tmp_path):
    async with altered(tmp_path, leaves("Cy", "Boxes")) as club:
        (await club("/event list")).shows("Boxes · 🥇 Yuri\n")
        (await club("/profile Yuri")).shows("🥇 Boxes")
        assert "Boxes" not in await club("/profile Cy")


@pytest.mark.parametrize(("statements", "rank"), [([], 1), (["DELETE FROM log WHERE kind = 'event_result'"], 3)])
async def test_a_leavers_forfeit_counts_as_turning_up_if_an_organiser_entered_it(tmp_path, statements, rank):
    async with altered(tmp_path, leaves("Cy", "League"), *statements) as club:
        assert (await ranks(club, "League"))["Bob"] == rank


async def test_an_event_of_pairs_is_stored_as_one(tmp_path):
    pairs = """UPDATE entrants SET players = json_insert(players, '$[#]', (SELECT id FROM players WHERE name = 'Hal'))
        WHERE event_id = (SELECT id FROM events WHERE name = 'League')"""
    async with altered(tmp_path, pairs) as club:
        assert club.sql("SELECT name, team_size FROM events WHERE team_size != 1") == [("League", 2)]


async def test_every_pairing_keeps_its_sides_and_its_match(tmp_path):
    """Half of the matches are turned round, as if they had been entered with Black first, and one game is a bye."""
    same = "id, event_id, round, board, node, verdict, advanced, after_entry, match_id, batch_id"
    turned = "UPDATE pairings SET white_side = 1 - white_side WHERE match_id % 2"
    bye = """UPDATE pairings SET black = NULL, board = 0, verdict = 'bye'
        WHERE id = (SELECT max(id) FROM pairings WHERE match_id IS NULL)"""
    opening = altered(tmp_path, turned, bye)
    old = sql(tmp_path / "ladder.db", f"SELECT white, black, white_side, match_id, {same} FROM pairings ORDER BY id")
    expected = [
        ([[white], [black]] if black else [[white]], [side, 1 - side] if match else [], *rest)
        for white, black, side, match, *rest in old
    ]
    assert {(len(sides), *order) for sides, order, *_ in expected} == {(1,), (2,), (2, 0, 1), (2, 1, 0)}
    async with opening as club:
        new = club.sql(f"SELECT sides, match_sides, {same} FROM pairings ORDER BY id")
    assert [(json.loads(sides), json.loads(order), *rest) for sides, order, *rest in new] == expected


async def test_an_event_with_pairings_of_a_deleted_entrant_can_be_read_again(tmp_path):
    gone = leaves("Cy", "League").replace("UPDATE entrants SET is_present = 0", "DELETE FROM entrants")
    async with altered(tmp_path, gone) as club:
        assert (await ranks(club, "League")).keys() == {"Ann", "Bob", "Di"}
