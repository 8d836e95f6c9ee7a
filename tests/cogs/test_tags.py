"""Tags, which filter tables and have their best on a podium; and visitors, who are never ranked."""

import json

import pytest


async def ranks(club, options):
    return " ".join(f"{row['rank']}.{row['player']}" for row in await club.rows(f"/export {options}"))


@pytest.fixture
async def juniors(club):
    await club.play("Ann>Bob", "Ann>Cy", "Bob>Di")
    (await club('/player tag "Cy, @Bob" Juniors')).shows("Tag Cy and Bob as Juniors")
    return club


async def test_a_tag_filters_the_leaderboard_and_ranks_its_players_among_themselves(juniors):
    said = (await juniors("/leaderboard tag:juniors")).shows("main · Juniors", "2 players")
    assert "Ann" not in said
    (await juniors.click("Cy", said, "Find me")).shows("Juniors")
    (await juniors.click("Ann", said, "Find me")).refuses("You do not have the tag Juniors")
    assert await ranks(juniors, "standings tag:Juniors") == "1.Bob 2.Cy"
    assert "Ann" not in (await juniors.download("/export standings html tag:Juniors")).decode()
    (await juniors("/leaderboard tag:Seniors")).refuses("Nobody has the tag “Seniors”", "Juniors")
    (await juniors("/export matches tag:Juniors")).refuses("filters a table")
    (await juniors("/profile Cy")).shows("Cy · Juniors")


async def test_a_tag_stays_on_later_pages(club):
    await club.load("name,rating\n" + "\n".join(f"G{n},{2000 - n}" for n in range(40)))
    await club(f'/player tag "{", ".join(f"G{n}" for n in range(0, 40, 2))}" Even')
    await club("/leaderboard tag:Even")
    assert "G37" not in (await club("Next")).shows("G38", "page 2 of 2")


@pytest.mark.parametrize("kind", ["round-robin", "knockout", "keizer"])
async def test_an_events_table_and_its_series_are_filtered_and_its_podium_names_the_best(juniors, kind):
    await juniors(f"/event create Cup {kind} series:Tour")
    await juniors('/event here "Ann, Bob, Cy, Di"')
    await juniors.apply("/event next")
    strongest_first = ["Ann", "Cy", "Di", "Bob"]
    while games := [row for row in await juniors.rows("/export event-pairings") if not row["result"]]:
        winner, loser = sorted((games[0]["player1"], games[0]["player2"]), key=strongest_first.index)
        await juniors.again(f"/event result {winner} {loser} win")
    (await juniors.apply("/event end")).shows("Juniors: Cy, 2nd")
    assert "Juniors: Cy, 2nd" in juniors.public_text()
    assert await ranks(juniors, "event-table tag:Juniors") == "1.Cy 2.Bob"
    assert await ranks(juniors, "series-table tag:Juniors") == "1.Cy 2.Bob"
    for line in ("/event show tag:Juniors", "/series show tag:Juniors"):
        assert "Ann" not in (await juniors(line)).shows("· Juniors", "Cy")
    assert "Ann" not in (await juniors.download("/export event-table html tag:Juniors")).decode()
    await juniors("/player tag Ann Veterans")
    assert "Veterans: Ann, 1st" in juniors.public_text()
    await juniors("/player tag Cy Juniors undo:true")
    assert "Juniors: Bob" in juniors.public_text()
    await juniors("/player tag @Olga Officials")
    for line in ("/event show tag:Officials", "/export event-table tag:Officials"):
        (await juniors(line)).refuses("Nobody in the table of Cup")


async def test_a_seasons_podium_names_each_tags_best(juniors):
    (await juniors.apply("/season end Spring")).shows("Juniors: Bob, ")
    assert await ranks(juniors, "standings season:Spring tag:Juniors") == "1.Bob 2.Cy"


async def test_a_tag_follows_a_link_and_its_undoing_and_goes_with_an_erasure(juniors):
    await juniors("/player add Ivo")
    await juniors("/player tag Ivo Zebras")
    await juniors.apply("/player link Ivo @Di")
    assert await ranks(juniors, "standings tag:Zebras") == "1.Di"
    assert json.loads(await juniors.download("Di: /privacy export"))["tags"] == ["Zebras"]
    await juniors.apply("/player link Ivo undo:true")
    assert await ranks(juniors, "standings tag:Zebras") == ""
    await juniors("/player forget Ivo")
    await juniors("Apply")
    assert juniors.sql("SELECT name FROM tags") == [("Juniors",)]


async def test_a_tag_is_taken_away_and_bad_input_saves_nothing(juniors):
    (await juniors('/player tag "Ann, Nobody" Juniors')).refuses("Nobody here is called")
    (await juniors("/player tag Cy Juniors")).refuses("already")
    (await juniors("/player tag Ann Juniors undo:true")).refuses("do not have")
    await juniors("/player tag Cy JUNIORS undo:true")
    assert await ranks(juniors, "standings tag:Juniors") == "1.Bob"
    for number in range(24):
        await juniors(f"/player tag Ann T{number}")
    (await juniors("/player tag Ann More")).refuses("at most 25 tags")


async def test_a_visitor_is_rated_and_never_ranked(club):
    (await club("/player add Vic rating:2000 visitor:true")).shows("as a visitor")
    await club.play("Ann>Vic", "Vic>Bob")
    table = await club.table()
    assert [(name, row["rank"], row["status"]) for name, row in table.items()] == [
        ("Ann", "1", "ranked"), ("Bob", "2", "ranked"), ("Vic", "", "visitor"),
    ]  # fmt: skip
    assert float(table["Ann"]["rating"]) == pytest.approx(1500 + 32 * (1 - 1 / (1 + 10 ** (500 / 400))), abs=1e-3)
    (await club("/leaderboard")).shows("Visitors: rated, never ranked")
    assert "needs" not in (await club("/profile Vic")).shows("· visitor")
    assert "Vic" not in (await club.apply("/season end Spring")).shows("🥇 Ann")
    (await club("/player add Vic visitor:false")).shows("no longer a visitor")
    assert (await club.table())["Vic"]["rank"] == "1"
    assert await ranks(club, "standings season:Spring") == "1.Ann 2.Bob .Vic"
    await club.apply("/player link Vic @Cy")
    assert await ranks(club, "standings season:Spring") == "1.Ann 2.Bob .Cy"


async def test_one_of_the_clubs_own_is_not_made_a_visitor_or_the_reverse_unnoticed(club):
    await club.play("Ann>Bob")
    (await club("/player add Ann visitor:true")).shows("Preview", "Ann plays here already")
    await club("/player add Vic visitor:true")
    (await club("/player link Vic @Cy")).shows("Cy is no visitor, and so is ranked")
