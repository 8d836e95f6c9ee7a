"""What a sheet or a file says about its players, and what undoing it takes back."""

import pytest

from bot.demo.lines import menus_of
from tests.club import Said

DRAWS = "winner,loser,draw\nAnn,Bob,{}\n"


async def sheet(club, text):
    await club("/sheet")
    return await club(f"Form: {text}")


def offered(said: Said):
    return [option.label for menu in menus_of(said.message) for option in menu.options]


@pytest.mark.parametrize(
    "text",
    [
        "Ann (1840) - P. Smeets (2250) 0-1",
        "Board 1: P. Smeets [2250?] beat Ann (1840)",
        "White\tBlack\tResult\nAnn (1840)\tP. Smeets (2250)\t0-1",
    ],
)
async def test_a_new_name_starts_at_the_rating_beside_it_and_a_known_player_keeps_theirs(club, text):
    await club.play("Ann>Bob")
    assert "Ann starts" not in (await sheet(club, text)).shows("P. Smeets starts at 2250")
    # 734 points behind, Ann was expected to score 0.0144, which is worth 0.46.
    (await club("Apply")).shows("P. Smeets +0.5 → 2250")
    assert await club.ratings() == {"P. Smeets": 2250.46, "Ann": 1515.54, "Bob": 1484}


async def test_each_newcomer_gets_their_own_first_rating_also_after_an_undo(club):
    text = "Eve (1600) - Steve (1400) ½-½\nFay (unr) beat Gus\nEve (1610) bye"
    for batch in (1, 2):
        await sheet(club, text)
        if batch == 2:
            assert await club.ratings() == {}
        await club("Apply")
        # 200 points ahead, Eve was expected to score 0.7597.
        assert await club.ratings() == {"Eve": 1591.69, "Steve": 1408.31, "Fay": 1516, "Gus": 1484}
        await club.apply(f"/fix import {batch}")


@pytest.mark.parametrize(("first", "second", "left"), [(1, 2, 1700), (2, 1, 1700), (1, 3, 1600)])
async def test_the_earliest_sheet_that_stands_gives_the_start(club, first, second, left):
    """Each sheet is a draw between equals, so the one that is left moves nobody."""
    for opponent, rating in (("Eve", 1400), ("Fay", 1600), ("Gus", 1700)):
        await sheet(club, f"{opponent} ({rating}) - Smeets ({rating}) ½-½")
        await club("Apply")
    assert (await club.ratings())["Eve"] == 1400
    await club.apply(f"/fix import {first}")
    await club.apply(f"/fix import {second}")
    assert [*(await club.ratings()).values()] == [left, left]
    await club.apply(f"/fix import {6 - first - second}")
    assert await club.ratings() == {}


async def test_an_organisers_own_start_outranks_the_sheet_that_takes_over(club):
    for opponent in ("Eve", "Fay"):
        await sheet(club, f"Smeets (2250) beat {opponent}")
        await club("Apply")
    await club.apply("/player add Smeets rating:1500")
    await club.apply("/fix import 1")
    assert await club.ratings() == {"Smeets": 1516, "Fay": 1484}


@pytest.mark.parametrize("earlier", ["a game", "an organiser's start", "a listed start"])
async def test_a_sheets_rating_takes_over_only_for_a_newcomer(club, earlier):
    if earlier == "a game":
        await club.load("date,player1,player2,result\n2025-01-01,Zed,Yan,draw")
    elif earlier == "a listed start":
        await club.load("name,rating\nZed,1700")
    else:
        await club("/player add Zed rating:1700")
    await club.load("name,rating\nZed,1200")
    await sheet(club, "Zed (2250) beat Eve")
    await club("Apply")
    await club.apply(f"/fix import {1 if 'organiser' in earlier else 2}")
    assert (await club.ratings())["Zed"] == (1516 if earlier == "a game" else 1707.69)


@pytest.mark.parametrize(("played", "listed"), [("@Ann", "Annie"), ("Annie", "Ann")])
async def test_a_player_is_no_newcomer_under_a_linked_name(club, played, listed):
    await club("/player add Annie")
    await club(f"/record {played} @Bob draw")
    await club.apply("/player link Annie @Ann")
    await club.load(f"name,rating\n{listed},1200")
    await sheet(club, "Ann (2250) beat Eve")
    await club("Apply")
    await club.apply("/fix import 1")
    assert (await club.ratings())["Ann"] == 1516


async def test_a_sheets_rating_does_not_pass_to_a_merged_record_that_had_played(club):
    await sheet(club, "Smeets (2250) beat Eve")
    await club("Apply")
    await club("/player add Smits")
    await club.play("Smits=Bob")
    await club.apply("/player merge Smeets Smits")
    await sheet(club, "Smits (1700) beat Fay")
    await club("Apply")
    await club.apply("/fix import 1")
    assert (await club.ratings())["Smits"] == 1516


async def test_a_rating_that_takes_over_stays_with_its_own_record(club):
    await sheet(club, "Smeets (2250) beat Eve")
    await club("Apply")
    await club("/player add Smits")
    await club.apply("/player merge Smeets Smits")
    await sheet(club, "Smits (1700) beat Fay")
    await club("Apply")
    await club.apply("/fix import 1")
    await club.apply("/player merge Smeets undo:true")
    assert await club.ratings() == {"Smits": 1707.69, "Fay": 1492.31}


async def test_the_same_list_again_does_not_overturn_the_start_that_a_link_chose(club):
    await club.play("Ann>Bob")
    await club.load("name,rating\nAnnie,1840\nZed,1600")
    (await club.apply("/player link Annie @Ann")).shows("Ann starts at 1500, not at 1840")
    (await club.upload("name,rating\nAnnie,1840\nZed,1600")).shows("Nothing to add")
    await club.load("name,rating\nAnn,1840")
    assert (await club.ratings())["Ann"] == 1843.96  # 340 points ahead, she was expected to score 0.8762.


async def test_a_row_that_was_skipped_goes_with_its_first_batch_and_can_be_brought_back(club):
    later = "name,rating\nZed,1700\nYan,1600"
    await club.load("name,rating\nZed,1700\nYan,1200")
    await club.load(later)
    await club.play("Zed>Ann")
    (await club.apply("/fix import 1")).shows("Zed starts at 1500, not at 1700")
    await club.load(later)
    assert (await club.ratings())["Zed"] == 1707.69


async def test_a_long_list_of_starting_ratings_is_cut_short(club):
    said = await sheet(club, "\n".join(f"White {n} (1600) - Black {n} (1700) 1-0" for n in range(15)))
    assert said.shows("and 10 more").text.count("starts at") == 20


async def test_brackets_that_are_part_of_a_players_name_are_no_rating(club):
    await club('/player add "Sam (1500)"')
    assert "starts at" not in await sheet(club, "Sam (1500) beat Eve")
    await club("Apply")
    assert await club.ratings() == {"Sam (1500)": 1516, "Eve": 1484}


async def test_undoing_a_batch_forgets_the_names_that_it_taught(club):
    await club.load("date,winner,loser\n2025-01-01,Dara,Emre")
    await sheet(club, "Sara beat Emre")
    await club("Sara is Dara")
    await club("Apply")
    (await club.apply("/fix import 2")).shows("other names that it gave to Dara")
    assert offered((await sheet(club, "Sara beat Emre")).shows("Sara beat Emre", "1 new guest")) == ["Sara is Dara"]


@pytest.mark.parametrize("answer", [{}, {"same": "Dasha=Daria"}])
@pytest.mark.parametrize("order", [(2, 3), (3, 2)])
async def test_a_taught_name_stays_while_a_standing_batch_uses_it(club, answer, order):
    files = {batch: f"date,winner,loser\n2025-0{batch}-01,Dasha,Emre" for batch in (2, 3)}
    await club.load("date,winner,loser\n2025-01-01,Daria,Emre")
    await club.load(files[2], same="Dasha=Daria")
    await club.load(files[3], **answer)
    said = await club.apply(f"/fix import {order[0]}")
    assert ("stay while a later batch uses them" in said) == (order[0] == 2)
    (await club.upload(files[order[1]])).shows("Nothing to add")
    (await club.apply(f"/fix import {order[1]}")).shows("other names that it gave to Daria are forgotten")
    (await club("/profile Dasha")).refuses("Nobody here is called")


async def test_a_name_from_before_a_rename_outlives_the_batch_that_used_it(club):
    await club.load("date,winner,loser\n2025-01-01,Dasha,Emre")
    await club("/player rename Dasha Daria")
    await club.load("date,winner,loser\n2025-02-01,Dasha,Emre")
    await club.apply("/fix import 2")
    (await club("/profile Dasha")).shows("Daria")


async def test_a_guest_of_an_undone_batch_is_asked_about_again(club):
    await club.load("date,winner,loser\n2025-01-01,Dara,Emre")
    await sheet(club, "Sara beat Emre")
    await club("Apply")
    await club.apply("/fix import 2")
    await sheet(club, "Sara beat Emre")
    (await club("Sara is Dara")).shows("Dara beat Emre")
    await club("Apply")
    assert {name: row["games"] for name, row in (await club.table()).items()} == {"Dara": "2", "Emre": "2"}
    (await sheet(club, "Sara drew with Zoe")).shows("Dara drew with Zoe")
    await club.apply("/fix import 3")
    assert offered(await sheet(club, "Sara beat Emre")) == ["Sara is Dara"]


async def test_undoing_a_batch_goes_back_to_the_answers_before_it(club):
    await club.load(DRAWS.format("agreed"), words="agreed=yes")
    await club.load(DRAWS.format("agreed").replace("Bob", "Cy"), words="agreed=no")
    (await club.upload(DRAWS.format("agreed").replace("Bob", "Di"))).shows("Ann beat Di")
    (await club.apply("/fix import 2")).shows("answers about how to read the file")
    (await club.upload(DRAWS.format("agreed").replace("Bob", "Di"))).shows("Ann drew with Di")
    await club.apply("/fix import 1")
    (await club.upload(DRAWS.format("agreed"))).shows("A question", "agreed")


async def test_an_undone_answer_does_not_live_on_in_a_later_batchs(club):
    await club.load(DRAWS.format("agreed"), words="agreed=no")
    await club.load(DRAWS.format("stalemate").replace("Bob", "Cy"), words="stalemate=yes")
    await club.apply("/fix import 1")
    (await club.upload(DRAWS.format("stalemate").replace("Bob", "Di"))).shows("Ann drew with Di")
    (await club.upload(DRAWS.format("agreed"))).shows("A question", "agreed")


async def test_undoing_a_roster_undoes_its_links_and_names(club):
    await club.load("winner,loser\nHana Novak,Zed")
    await club.play("Ann>Bob")
    before = await club.table()
    await club.load(f"name,discord\nHana Novak,{club.members['Ann'].id}\nRobert,{club.members['Bob'].id}")
    (await club("/profile Robert")).shows("Bob")
    assert (await club.table())["Ann"]["games"] == "2"
    (await club.apply("/fix import 2")).shows("Its links are undone for Hana Novak")
    assert await club.table() == before
    (await club("/profile Robert")).refuses("Nobody here is called")
