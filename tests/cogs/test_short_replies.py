"""Replies say a thing once, and fit a phone."""

import pytest

from bot.demo.transcript import text_of
from bot.words import side_name
from tests.cogs.test_events import page, start


async def test_a_receipt_repeats_neither_its_preview_nor_the_public_notice(club):
    await club.play("Ann>Bob")
    (await club("/fix void 1")).shows("Void #1", "The match")
    receipt, notice = map(text_of, (await club("Apply")).messages)
    assert receipt.splitlines()[1:] == ["Done", "It is saved."] and "Void #1" in notice
    await club.upload("winner,loser\nX,Y")
    receipt = text_of((await club("Apply")).message)
    assert "/fix import batch:1" in receipt and "Columns" not in receipt and "X beat Y" not in receipt


async def test_a_large_teams_result_has_a_line_a_team(club):
    await club.load("name,rating\n" + "".join(f"Player {number},1500\n" for number in range(14)))
    sides = (" + ".join(f"Player {number}" for number in range(start, start + 7)) for start in (0, 7))
    lines = (await club(f"/report-group places:{' > '.join(sides)}")).text.splitlines()
    assert [line.rpartition("4 more ")[2] for line in lines if "4 more" in line] == ["+16.0", "-16.0"]


async def test_the_ladder_under_a_free_for_all_has_its_winner(club):
    for name in ("Ann", "Bob", "Cy", "Di"):
        await club(f"/player add @{name} 2000")
    said = await club("/report-group places:@Olga > @Ann > @Bob > @Cy > @Di")
    for name in ("Ann", "Bob", "Cy", "Di"):
        said = await club(f"{name}: Confirm")
    assert "Olga" in said.text.partition("The ladder now")[2]


async def test_a_long_name_leaves_room_for_the_partner(club):
    await start(club, "night", "Alexandra Konstantinovna Petrovskaya + Bo, @Ann + @Bob")
    assert "Alexandra Konstantinovna P… + Bo" in text_of(page(club, "Round 1"))


@pytest.mark.parametrize(
    ("players", "room", "shown"),
    [
        (["Ann", "Bob"], 9, "Ann + Bob"),
        (["Alexandra", "Bartholomew"], 15, "Alexa… + Barth…"),
        (["Bartholomew"], 8, "Barthol…"),
        (["Ann", "Bob", "Cy", "Di", "Eve"], 16, "Ann + Bob + 3 more"),
    ],
)
def test_a_side_is_shortened_evenly(players, room, shown):
    assert side_name(players, room) == shown


async def test_a_sheet_gives_no_files_advice_and_mending_it_keeps_the_answers(club):
    await club("/player add Jonathan")
    await club.play("Ann>Bob")
    await club("/sheet")
    assert "same:" not in (await club("Form: Jonathon beat Zed\nAnn beat Bob")).shows("May be one person")
    await club("Jonathon is Jonathan")
    await club("Count the repeats too")
    await club("Mend the sheet")
    await club.apply("Form: Yan beat Zed\nJonathon beat Zed\nAnn beat Bob")
    assert {name: row["games"] for name, row in (await club.table()).items()} == {
        "Ann": "2", "Bob": "2", "Jonathan": "1", "Yan": "1", "Zed": "2",
    }  # fmt: skip


async def test_a_line_that_a_mend_adds_is_asked_about_afresh(club):
    await club.play("Ann>Bob", "Cy>Di")
    for line in ("/sheet", "Form: Ann beat Bob", "Count the repeats too", "Mend the sheet"):
        await club(line)
    await club.apply("Form: Cy beat Di\nAnn beat Bob")
    assert [(await club.table())[name]["games"] for name in ("Ann", "Cy")] == ["2", "1"]


async def test_a_receipt_shows_what_has_changed_since_its_preview(club):
    await club.load("name,rating\nX,1500\nY,1500")
    first = await club.upload("date,winner,loser\n2025-03-01,X,Y")
    await club.upload("date,winner,loser\n2025-03-01,X,Y\n2025-03-02,Y,X")
    await club.click("Olga", first, "Apply")
    receipt = text_of((await club("Apply")).message)
    assert "Already on the ladder: row 2" in receipt and "Columns" not in receipt


async def test_a_mend_that_an_earlier_answer_spoils_can_start_again(club):
    await club("/player add Jonathan")
    for line in ("/sheet", "Form: Jonathon beat Zed", "Jonathon is Jonathan", "Mend the sheet"):
        await club(line)
    (await club("Form: Jonathon beat Jonathan")).refuses("nobody can play themselves")
    (await club("Start again")).shows("Preview", "Jonathon beat Jonathan")
