"""Latecomers to a made-up Keizer. Ann and Bob play, and Cy and Di, who are worth 18 and 17, are not there at first."""

import pytest

from bot.services.events import pages
from tests.club import DAY
from tests.cogs.test_events import games, rows

ALONE = {"Cy": 18 * 2 / 3, "Di": 17 / 3}


async def cy_comes_late(club):
    await club("/event create Season keizer top_value:20")
    await club('/event add "@Ann, @Bob, @Cy, @Di"')
    await club('/event here "Ann, Bob"')
    await club('/event away "Cy, Di"')
    await club.apply("/event next")
    (await club("Cy: I'm here")).shows("With no game, you score as the odd one out.")


async def from_byes(club):
    earned = {row["player"]: float(row["from_byes"]) for row in await rows(club, "table")}
    return pytest.approx({name: points for name, points in earned.items() if points}, abs=0.001)


@pytest.mark.parametrize("ending", ["evening", "/event end"])
async def test_a_latecomer_with_no_game_scores_as_the_odd_one_out(club, ending):
    await cy_comes_late(club)
    await club("Cy: I'm here")
    assert await from_byes(club) == ALONE
    await club("/event show")
    (await club("Cy")).shows("bye · ⅔ of 18 = 12")
    await club("/event result Ann Bob win")
    await (club.env.advance_time(DAY) if ending == "evening" else club.apply(ending))
    assert await from_byes(club) == ALONE
    assert sorted(club.sql("SELECT verdict FROM pairings WHERE verdict NOT NULL")) == [("bye",), ("half-bye",)]


async def test_the_bye_outlasts_the_next_round_and_its_undo(club):
    await cy_comes_late(club)
    await club("/event result Ann Bob win")
    await club('/event here "Ann"')
    await club.apply("/event next")
    assert "Cy-" in await games(club, 1)
    await club.apply("/event undo")
    assert await from_byes(club) == ALONE


async def test_a_second_latecomer_takes_the_bye_away(club):
    await cy_comes_late(club)
    await club("Di: I'm here")
    await club.env.advance_time(DAY)
    assert await from_byes(club) == {}


async def test_taking_it_back_restores_the_announced_absence(club):
    await cy_comes_late(club)
    await club("Cy: Can't come")
    await club.env.advance_time(DAY)
    assert await from_byes(club) == {"Cy": 18 / 3, "Di": 17 / 3}


async def test_a_round_that_is_made_again_pairs_the_latecomer_like_the_others(club):
    await cy_comes_late(club)
    await club.apply("/event undo")
    await club.apply("/event next")
    await club.env.advance_time(DAY)
    assert await from_byes(club) == ALONE


@pytest.mark.parametrize("line", ["Cy: Can't come", "Cy: Leave", "/event away Cy", "/event remove Cy"])
async def test_the_bye_outlasts_an_answer_about_next_week(club, line):
    await cy_comes_late(club)
    await club("/event result Ann Bob win")
    await club(line)
    await club.env.advance_time(DAY)
    assert club.sql("SELECT verdict FROM pairings WHERE round = 1 AND verdict NOT NULL ORDER BY 1") == [
        ("bye",),
        ("half-bye",),
    ]


@pytest.mark.parametrize(
    ("before", "option", "byes"),
    [
        ("/event show", "points:0.5", {"Cy": 18 / 3, "Di": 17 / 3}),
        ("Cy: Can't come", "undo:true", {"Di": 17 / 3}),
        ("Di: I'm here", "points:0.5", {"Cy": 18 / 3, "Di": 17 * 2 / 3}),
    ],
)
async def test_an_organiser_can_change_a_latecomers_bye_that_evening(club, before, option, byes):
    await cy_comes_late(club)
    await club("/event result Ann Bob win")
    await club(before)
    await club.apply(f"/event bye Cy round:1 {option}")
    assert await from_byes(club) == byes


async def test_cant_come_ends_the_wait_of_someone_who_is_away_next_week_already(club):
    await cy_comes_late(club)
    await club("/event result Ann Bob win")
    for line in ("/event away Cy", "Cy: Can't come", "Di: I'm here"):
        await club(line)
    assert await from_byes(club) == ALONE


async def test_a_stored_bye_is_shown_on_a_page_that_is_not_the_newest(club, monkeypatch):
    monkeypatch.setattr(pages, "BOARDS_A_PAGE", 1)
    await club("/event create Season keizer")
    await club('/event here "@Ann, @Bob, @Di, @Olga"')
    await club.apply("/event next")
    await club("Cy: I'm here")
    for game in await games(club, 1):
        await club(f"/event result {game.replace('-', ' ')} win")
    await club("Cy: Can't come")
    assert "Bye: Cy" in club.public_text()


async def test_a_check_in_that_an_undo_has_kept_makes_nobody_a_latecomer(club):
    await club("/event create Season keizer top_value:20")
    await club('/event here "@Ann, @Bob, @Cy"')
    await club.apply("/event next")
    await club('/event here "Cy"')
    await club.apply("/event undo")
    await club("/event bye Cy points:0.5")
    await club.apply("/event next")
    assert await from_byes(club) == {"Cy": 18 / 3}


async def test_each_rounds_check_ins_outlast_two_undos(club):
    await club("/event create Season keizer")
    await club('/event here "@Ann, @Bob"')
    for _ in range(2):
        await club.apply("/event next")
        await club("/event result Ann Bob postponed")
        await club('/event here "Ann, Bob"')
    for _ in range(2):
        await club.apply("/event undo")
    for number in (1, 2, 3):
        (await club.apply("/event next")).shows(f"Post round {number}")
        await club(f"/event result Ann Bob postponed round:{number}")


async def test_a_check_in_that_was_taken_back_cannot_end_the_one_that_an_undo_keeps(club):
    await club("/event create Season keizer")
    await club('/event here "@Ann, @Bob"')
    await club.apply("/event next")
    await club("/event result Ann Bob postponed")
    (await club("Ann: I'm here")).shows("holds for tonight")
    await club("Ann: Can't come")
    await club.apply("/event undo")
    await club.env.advance_time(DAY)
    assert club.sql("SELECT checked_in FROM entrants") == [("[1]",), ("[1]",)]
