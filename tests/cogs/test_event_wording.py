"""What an event's tables, cards and podium show, and what they leave out."""

import pytest

from bot.demo.lines import fields_of
from bot.demo.transcript import text_of
from tests.cogs.test_events import games, page, results, rows, start


async def test_the_direct_encounter_is_a_place_and_an_unused_score_difference_is_left_out(club):
    await start(club, "round-robin")
    await results(club, "Ann Bob win", "Ann Cy win", "Ann Di loss", "Bob Cy win", "Bob Di win", "Cy Di win")
    shown = (await club("/event show")).shows("Ann · 1st / 3 / 2", "Bob · 2nd / 2 / 2")
    assert "difference" not in shown
    assert "difference" not in (await club("Bob")).shows("2nd")
    printed = (await club.download("/export event-table format:html")).decode()
    assert "2nd" in printed and "+/−" not in printed
    assert [(row["direct"], row["score_difference"]) for row in await rows(club, "table")][:2] == [
        ("1", "0"),
        ("2", "0"),
    ]
    await club.apply("/event result Ann Bob win score:3-1")
    (await club("/event show")).shows("Ann · 1st / 2 / 3 / 2", "difference")


async def test_a_later_round_names_the_start_and_the_round_before(club):
    await start(club, "swiss")
    await results(club, *(f"{game.replace('-', ' ')} win" for game in await games(club, 1)))
    await club.apply("/event next")
    assert "started 1 Jan 2026" in (await club.download("/export event-table format:html")).decode()
    assert "Previous" not in (await club("Enter results")).buttons
    (await club("Round 1")).shows("Cup, round 1")


@pytest.mark.parametrize(("rating", "is_upset"), [(1649, False), (1650, True)])
async def test_the_podium_names_only_a_real_upset(club, rating, is_upset):
    await club(f"/player add Zed rating:{rating}")
    await start(club, "night", "@Ann, Zed")
    await results(club, "Ann Zed win")
    await club.apply("/event end")
    assert ("Best upset" in text_of(page(club, "Podium"))) == is_upset


async def test_a_running_knockout_ranks_only_those_who_are_out(club):
    await start(club, "knockout")
    await results(club, "Ann Di win")
    (await club("/event show")).shows("– Ann (still in)", "– Bob (still in)", "4 Di")
    await results(club, "Bob Cy win", "Ann Bob win")
    assert "still in" not in (await club("/event show")).shows("1 Ann")


async def test_a_chess_club_is_offered_its_own_formats_and_no_teams(club):
    await club("/setup")
    await club("Chess")
    await club("Apply")
    await club("/help")
    await club("Organise")
    offered = [option["value"] for option in fields_of((await club("New event")).result)["format"]["options"]]
    assert offered == ["night", "swiss", "keizer", "round-robin", "knockout"]
    assert "Teams" not in (await club("Form: format:Swiss")).buttons
    (await club("/event create Social americano")).shows("Americano")
