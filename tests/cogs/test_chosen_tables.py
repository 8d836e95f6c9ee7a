"""Made-up evenings at which people choose their own tables, and sheets that say what each table played."""

import pytest

from tests.club import DAY
from tests.cogs.test_events import start, table
from tests.cogs.test_tables import SEVEN, THREE


async def six_entrants(club, options=""):
    for name in ("Ivo", "Jun"):
        await club(f"/player add {name}")
    await club(f"/event create Night tables {options}")
    await club('/event add "@Ann, @Bob, @Cy, @Di, Ivo, Jun"')


async def points(club):
    return {name: total for _, name, total in await table(club)}


async def test_tables_that_people_chose_count_with_no_seating_posted(club):
    await six_entrants(club)
    (await club("/event pair Bob Cy")).refuses("/event places")
    (await club.apply('/event places "Ann > Bob > Cy"')).shows("round 1, board 1")
    question = await club('/event places "Cy > Ann > Bob"')
    assert len(question.buttons) == 2  # It corrects their first game, or is their next.
    await club(question.buttons[-1])
    await club("Apply")
    (await club.apply('/event places "Di > Ivo > Jun"')).shows("round 1, board 2")  # Their game took longer.
    assert await points(club) == {"Ann": 10 + 6, "Bob": 6 + 2, "Cy": 2 + 10, "Di": 10, "Ivo": 6, "Jun": 2}
    await club.apply("/event end")
    await club.assert_equals_a_rebuild()


async def test_a_cancelled_table_starts_nothing_and_an_undo_keeps_a_played_one(club):
    await six_entrants(club, "rounds:1 check_in:true")
    await club('/event places "Ann > Bob > Cy"')
    await club("Cancel")
    assert club.sql("SELECT posted FROM events") == [(0,)]
    await club.apply('/event places "Ann > Bob > Cy"')
    (await club('/event places "Ann > Bob > Cy" round:2')).refuses("no such game")
    (await club.apply("/event undo")).shows("Results that stay")
    await club.apply('/event places "Di > Ivo > Jun"')
    assert await points(club) == {"Ann": 10, "Bob": 6, "Cy": 2, "Di": 10, "Ivo": 6, "Jun": 2}


async def test_a_chosen_table_can_follow_a_round_that_was_seated(club):
    await start(club, "tables", THREE)
    await club('/event places "Ann > Bob > Cy"')
    await club.apply('/event places "Ann > Bob > Cy" round:2')
    assert await points(club) == {"Ann": 20, "Bob": 12, "Cy": 4}


async def test_a_report_among_entrants_says_how_to_count_it(club):
    await six_entrants(club)
    assert "does not count" not in await club('Ann: /report-group "@Ann > @Bob > @Olga"')
    report = await club('Ann: /report-group "@Ann > @Bob > @Cy"')
    report.shows("This does not count for Night", "/event places")
    (await club.apply('/event places "Ann > Bob > Cy"')).shows("#2 may be this game")
    await club('/event places "Ann > Bob > Cy"')
    await club("Same game")
    assert (await points(club))["Ann"] == 10
    assert "does not count" not in club.public_text()


async def test_a_sheet_takes_what_each_table_played(club):
    await start(club, "tables", SEVEN, "game:Azul")
    await club("/sheet")
    (await club("Form: 1. Ann: 10, Cy: 8, Di: 7, Kit: six")).refuses("Ann: 10, Bob: 8, Cy: 7 at Catan")
    await club("Mend the sheet")
    lines = "1. Ann: 10, Cy: 8, Di: 7, Kit: 6 at Tea at 5\n2. Bob: 1, Ivo: 2, Jun: 3\nAnn 9, Bob 7, Di 4 à Catan"
    await club(f"Form: {lines}")
    await club("Apply")
    assert [row["game"] for row in await club.rows("/export matches") if row["game"]] == ["Tea at 5", "Azul", "Catan"]
    assert (await points(club))["Ann"] == 11


async def test_two_previews_of_one_table_count_it_once(club):
    await six_entrants(club)
    first, second = [await club('/event places "Ann > Bob > Cy"') for _ in range(2)]
    await club.click("Olga", first, "Apply")
    (await club.click("Olga", second, "Apply")).refuses("Things have changed")
    assert club.sql("SELECT count(*) FROM matches") == [(1,)]


async def test_a_chosen_round_that_was_taken_back_says_how_to_go_on(club):
    await six_entrants(club)
    await club.apply('/event places "Ann > Bob > Cy"')
    await club.apply("/event undo")
    (await club('/event places "Ann > Di > Ivo"')).refuses("taken back still holds", "/event next")


async def test_a_game_of_a_round_that_was_taken_back_does_not_correct_the_round_before(club):
    await six_entrants(club)
    await club.apply('/event places "Ann > Bob > Cy"')
    await club.apply('/event places "Cy > Bob > Ann" round:2')
    await club.apply("/event undo")
    (await club('/event places "Bob > Cy > Ann"')).refuses("taken back still holds")
    (await club('/event places "Bob > Cy > Ann" round:1')).shows("Edit #1")


async def test_a_chosen_tables_preview_unseats_nobody_who_was_seated_since(club):
    await six_entrants(club)
    preview = await club('/event places "Ann > Bob > Cy"')
    await club.apply("/event next")
    (await club.click("Olga", preview, "Apply")).refuses("Things have changed")


async def test_a_sheet_says_that_a_table_of_entrants_is_no_game_of_their_event(club):
    await six_entrants(club)
    await club("/sheet")
    (await club("Form: Di: 10, Ivo: 8, Jun: 7 at Catan")).shows("Not counted for Night: line 1.")


@pytest.mark.parametrize("name", ["Em Jones", "In Soo", "A Ming"])
async def test_a_name_that_begins_like_the_word_before_a_game_is_a_player(club, name):
    await club("/sheet")
    await club(f"Form: Ann 9, Bob 7, Cy 4, {name} 3")
    await club("Apply")
    assert set(await club.table()) == {"Ann", "Bob", "Cy", name}


async def test_a_game_from_before_an_event_is_not_said_to_miss_it(club):
    await six_entrants(club)
    assert "Not counted" not in (await club.upload("date,places\n2025-12-30,Di > Ivo > Jun")).shows("1 match")


@pytest.mark.parametrize(("has_started", "days"), [(False, 4), (True, 10)])
async def test_a_table_that_is_added_days_after_its_report_is_rated_once(club, has_started, days):
    await six_entrants(club)
    if has_started:
        await club.apply('/event places "Ann > Bob > Cy"')
    (await club('/report-group "Di > Ivo > Jun"')).shows("does not count for Night")
    await club.env.advance_time(days * DAY)
    (await club.apply('/event places "Di > Ivo > Jun"')).shows("may be this game")
    await club('/event places "Di > Ivo > Jun"')
    await club("Same game")
    assert ((await points(club))["Di"], (await club.table())["Di"]["games"]) == (10, "1")
