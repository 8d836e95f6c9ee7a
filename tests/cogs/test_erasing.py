"""Erasing takes only what names that person."""

import json

import pytest

from bot.formats.files import writing
from tests.club import Club


def workbook(*players):
    return writing.write_xlsx([("winner", "loser"), players], "games")


@pytest.mark.untranslated("games")
async def test_other_peoples_previews_survive_unless_they_name_the_person(club):
    await club.load("winner,loser\nZoë Quixote,X\nX,Y\nZoë Adams,Y")
    kept = [
        await club("/fix void 2 reason:a slip"),
        await club.upload("winner,loser\nZoë Adams,X"),
        await club.upload(workbook("Y", "X"), "games.xlsx"),
    ]
    lapsed = [
        await club("/fix void 3 reason:says Mrs Quixote"),
        await club('/fix rating "zoë quixote" 1600'),
        await club.upload("winner,loser\nY,ZOË QUIXOTE".encode("utf-16")),
        await club.upload("winner,loser\nY,Zoë".encode("cp1252"), encoding="cp1252"),
        await club.upload(workbook("Y", "Zoë Quixote"), "games.xlsx"),
    ]
    await club.apply('/player forget "Zoë Quixote"')
    for preview in lapsed:
        (await club.click("Olga", preview, "Apply")).refuses("has lapsed")
    for preview in kept:
        (await club.click("Olga", preview, "Apply")).shows("Done")


@pytest.mark.parametrize("written", ["ZEBULON  QUIXOTE", "zebulon\xa0quixote", "quixote", "Qui\u200bxote"])
async def test_no_case_or_spacing_keeps_a_name_in_the_file(club, written):
    await club.load("player1,player2,result\nZebulon Quixote,X,quixote wins\nX,Y,1-0", words="quixote wins=first")
    held = [await club.upload(f"winner,loser\n{written},Y"), await club(f"/fix void 2 reason:{written} cheated")]
    await club.apply('/player forget "Zebulon Quixote"')
    assert b"xote" not in club.stored_bytes()
    for preview in held:
        (await club.click("Olga", preview, "Apply")).refuses("has lapsed")


@pytest.mark.untranslated("games")
async def test_two_cells_are_not_taken_for_someone_elses_full_name(club):
    await club.load("winner,loser\nEve,Eve Lee")
    held = [await club.upload("winner\tloser\nEve\tLee"), await club.upload(workbook("Eve", "Lee"), "games.xlsx")]
    await club.apply("/player forget Eve")
    for preview in held:
        (await club.click("Olga", preview, "Apply")).refuses("has lapsed")


@pytest.mark.parametrize(("minutes", "said", "name"), [(59, "Erased", "Former player"), (61, "over an hour", "Ann")])
async def test_the_button_lasts_an_hour_like_any_preview(club, minutes, said, name):
    await club.play("Ann>Bob")
    preview = await club("Ann: /privacy forget")
    await club.env.advance_time(minutes * 60)
    (await club.click("Ann", preview, "Apply")).shows(said)
    assert await club.ratings() == {name: 1516, "Bob": 1484}


async def test_a_persons_copy_has_their_removals_and_the_matches_that_they_were_asked_about(club):
    await club.play("Ann>Bob")
    await club("Bob: /report @Ann loss")
    await club("Bob: Same game")
    await club("/event create Cup swiss")
    await club('/event add "@Ann, @Bob"')
    await club("/event remove @Bob")
    bob, ann = [json.loads(await club.download(f"{name}: /privacy export")) for name in ("Bob", "Ann")]
    assert (bob["removed_from_events"], ann["removed_from_events"]) == (["Cup"], [])
    assert bob["asked_about_matches"] == [{"number": 1, "said_it_was_another_game": False}]
    assert ann["asked_about_matches"] == []


async def test_a_held_request_that_has_their_account_lapses_also_from_the_command_line(club, cli):
    await club.play("Ann>Bob")
    theirs, other = await club("/fix rating @Ann 1600"), await club("/fix rating @Bob 1600")
    await club.restart(meanwhile=lambda: cli("forget", "--user", club.members["Ann"].id, "--yes"))
    (await club.click("Olga", theirs, "Apply")).refuses("has lapsed")
    (await club.click("Olga", other, "Apply")).shows("Done")


async def test_remembered_words_stay_unless_they_name_the_person(club):
    text = "player1,player2,result\nZebulon,X,Zeb won it\nX,Zebulon,Zebulom\nX,Y,stalemate"
    await club.load(text, words="Zeb won it=Zebulon, Zebulom=second, stalemate=draw")
    await club.apply("/player forget Zebulon")
    assert b"zeb" not in club.stored_bytes()
    (await club.upload("player1,player2,result\nY,W,stalemate")).shows("Y drew with W")


@pytest.mark.parametrize(
    ("forgotten", "reason", "left"),
    [
        ("Eve Smith", "Eve Lee saw Eve Smith leave", "Eve Lee saw [erased] leave"),
        ("Eve Smith", "Eve and Mr Smith differ", "Eve and Mr [erased] differ"),
        ("Eve", "Eve told Eve Lee", "[erased] told Eve Lee"),
        ("Jos", "José agrees, and so does jos", "José agrees, and so does [erased]"),
    ],
)
async def test_a_reason_keeps_other_peoples_names(club, forgotten, reason, left):
    await club.load("winner,loser\nX,Y\nEve,Eve Lee\nEve Smith,Jos")
    await club.apply(f"/fix void 1 reason:{reason}")
    await club.apply(f'/player forget "{forgotten}"')
    assert club.sql("SELECT reason FROM reasons") == [(left,)]


async def test_the_button_erases_only_whom_it_was_shown_for_and_only_for_them_or_an_organiser(club):
    await club.play("Ann>Bob")
    preview = await club("Ann: /privacy forget")
    button = preview.message.components[0].children[0].custom_id
    (await club.click_id("Bob", button)).refuses("Only an organiser")
    elsewhere = await Club.found(club.env, club.users)
    (await elsewhere.click_id("Olga", button)).refuses("no such player")
    await club("/player rename Ann Anna")
    await club("/player rename Bob Ann")
    (await club.click("Ann", preview, "Apply")).shows("Erased")
    assert await club.ratings() == {"Former player": 1516, "Ann": 1484}
    (await club.click_id("Ann", button)).refuses("forgotten already")


async def test_a_reason_about_someone_else_loses_a_capitalised_part_of_the_name_but_no_ordinary_word(club):
    await club.load("winner,loser\nWill Quixote,X\nX,Y")
    await club.apply("/fix void 2 reason:QUIXOTE and Will say they will replay")
    await club.apply('/player forget "Will Quixote"')
    assert club.sql("SELECT reason FROM reasons") == [("[erased] and [erased] say they will replay",)]
