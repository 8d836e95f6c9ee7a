"""Made-up cups: seeding, groups, the knock-out that follows, and what an event asks of a score."""

import pytest

from bot.demo.lines import buttons_of, fields_of
from bot.demo.transcript import text_of
from tests.club import Club
from tests.cogs.test_events import FOUR, games, page, results, rows, start, table

SIX = "@Ann, @Bob, @Cy, @Di, Eve, Fay"  # In groups of three: Ann, Di and Eve; Bob, Cy and Fay.
# The points are those of the ITTF's published group of March 2018, read second hand.
GROUP_GAMES = """Di beat Eve 11-7 11-4 9-11 11-2
Eve beat Ann 11-9 12-10 3-11 11-5
Ann beat Di 6-11 11-7 11-9 11-6
Cy beat Bob 3-1
Cy beat Fay 3-0
Bob beat Fay 3-2"""


async def played_groups(club, options=""):
    await start(club, "groups", SIX, f"box_size:3 {options}")
    await club("/sheet")
    await club(f"Form: {GROUP_GAMES}")
    await club("Apply")


async def seeds(club, line):
    return (await club(line)).text.partition("Seeds\n")[2].splitlines()[0]


async def test_a_cup_from_its_groups_to_the_match_for_bronze(club):
    await played_groups(club, "best_of:5")
    found = [(row["box"], row["player"], row["set_ratio"], row["point_ratio"]) for row in await rows(club, "table")]
    assert found[:4] == [
        ("1", "Di", "1", "1.1905"),
        ("1", "Ann", "1", "1.0571"),
        ("1", "Eve", "1", "0.7922"),
        ("2", "Cy", "", ""),
    ]
    (await club("/event show")).shows("Group A", "Group B", "Set ratio / Point ratio")
    (await club("Di")).shows("Among 3: 4 ÷ 4 = 1", "Among 3: 75 ÷ 63 = 1.1905")
    (await club.apply("/event end")).shows("Group A: Di and Ann", "Group B: Cy and Bob")
    podium = page(club, "Podium")
    assert "🥇" not in text_of(podium)
    knock_out = podium.components[0].children[0].custom_id
    (await club("Bob: Knock-out")).refuses("rganiser")
    (await club("Knock-out")).shows("Knock-out, best of 5", "Di – Bob", "Cy – Ann")
    await club("Apply")
    assert buttons_of(page(club, "Podium")) == ["Table"]
    (await club.click_id("Olga", knock_out)).refuses("Cup knock-out has been made from Cup already")
    await club("Options")
    await club("Form: third_place:on")
    await results(club, "@Di @Bob win", "@Ann @Cy win", "@Cy @Bob win score:3-2")
    assert "2 Bob 2–3 Cy · Third place" in text_of(page(club, "Round 2"))
    await club("Options")
    (await club("Form: third_place:off")).refuses("has a result")
    await results(club, "@Ann @Di win")
    (await club.apply("/event end")).shows("🥇 Ann\n🥈 Di\n🥉 Cy\n")
    assert [(rank, name) for rank, name, _ in await table(club)] == [(1, "Ann"), (2, "Di"), (3, "Cy"), (4, "Bob")]


async def test_calling_the_knock_out_off_offers_it_again_from_the_corrected_table(club):
    await played_groups(club)
    await club.apply("/event end")
    await club("Knock-out")
    said = await club.apply("/event result Fay @Bob win score:3-2 event:Cup")
    said.shows("Cup knock-out keeps its entrants")
    await club("Call off")
    await club("Apply")
    (await club("Knock-out")).shows("Di – Fay", "Cy – Ann")


async def test_a_qualifier_who_has_left_passes_their_place_down(club):
    await played_groups(club)
    await club("Di: Leave")
    (await club.apply("/event end")).shows("Group A: Ann and Eve")
    (await club("Knock-out")).shows("Passed over", "Di", "Ann – Bob", "Cy – Eve")


async def test_top_says_how_many_of_each_group_go_through(club):
    await played_groups(club, "top:1")
    await club.apply("/event end")
    (await club("Knock-out")).shows("2 entrants", "Di – Cy")


async def test_a_latecomer_joins_the_smallest_group(club):
    await start(club, "groups", "@Ann, @Bob, @Cy, Eve, Fay, Gus, Hal", "box_size:3")
    assert [row["box"] for row in await rows(club, "table") if row["player"] in ("Ann", "Bob")] == ["1", "2"]
    await club("/event add @Di")
    assert [row["box"] for row in await rows(club, "table")] == [*"11112222"]


async def test_a_league_ends_in_a_cut_that_is_seeded_by_its_table(club):
    await start(club, "round-robin")
    (await club("/event create Finals knockout like:Cup top:2")).refuses("no result yet")
    (await club("/event create Finals knockout top:2")).refuses("Name that event in like")
    await results(club, "@Di @Ann win", "@Di @Bob win", "@Di @Cy win", "@Cy @Ann win", "@Cy @Bob win", "@Bob @Ann win")
    await club.apply("/fix rating @Bob 2000")
    (await club("/event create Finals knockout like:Cup top:3")).shows("3 entrants", "By the table of Cup", "Cy – Bob")


async def test_a_cut_says_when_the_seed_decided(club):
    await start(club, "swiss")
    await results(club, "@Ann @Cy win", "@Bob @Di win")
    (await club("/event create Finals knockout like:Cup top:3")).shows("taken by seed: Cy")


async def test_the_card_seeds_by_an_earlier_table_and_cuts_after_a_preview(club):
    await start(club, "knockout")
    await results(club, "@Di @Ann win", "@Cy @Bob win", "@Cy @Di win")
    await club.apply("/event end")
    await club("/event create Plate round-robin")
    await club('/event add "@Ann, @Di"')
    await club("Seeding")
    (await club("Form: top:2")).refuses("Choose the event")
    await club("Seeding")
    (await club('Form: order:"By the table of Cup" top:2')).shows("Taken out\nAnn", "Entered\nCy", "1. Cy and 2. Di")
    await club("Apply")
    await club.apply("/event next")
    assert [name for _, name, _ in await table(club, "event:Plate")] == ["Cy", "Di"]


async def test_seeds_go_by_rating_by_entry_or_by_hand(club):
    await club.play("Di>Cy")
    await club("/event create Cup knockout")
    await club(f'/event add "{FOUR}"')
    assert await seeds(club, "/event seed @Bob") == "1. Bob, 2. Di, 3. Ann and 4. Cy"
    assert await seeds(club, '/event seed "@Cy, @Ann"') == "1. Cy, 2. Ann, 3. Di and 4. Bob"
    (await club("Ann: /event seed @Ann")).refuses("rganiser")
    (await club("/event seed @Olga")).refuses("not in Cup")
    assert fields_of((await club("Seeding")).result)["first"]["value"] == "Cy, Ann"
    assert await seeds(club, "Form: order:entry first:Di") == "1. Di, 2. Ann, 3. Bob and 4. Cy"
    await club.apply("/event next")
    assert await games(club, 1) == ["Di-Cy", "Ann-Bob"]
    (await club("/event seed @Ann")).refuses("has begun", "/event undo")


async def test_a_random_draw_is_the_one_that_was_previewed_and_survives_an_undo(club):
    """Twenty entrants are in the order of their entry once in 20! draws."""
    names = [f"Player {letter}" for letter in "ABCDEFGHIJKLMNOPQRST"]
    await club("/event create Cup swiss seeding:random")
    await club.load("\n".join(["player,rating", *(f"{name},1500" for name in names)]))
    await club(f'/event add "{", ".join(names)}"')
    preview = await club("/event next")
    await club.restart()
    await club("Apply")
    drawn = await games(club, 1)
    assert drawn[0].replace("-", " – ") in preview
    assert [name for _, name, _ in await table(club)] != names
    await club.apply("/event undo")
    await club.apply("/event next")
    assert await games(club, 1) == drawn


@pytest.mark.parametrize(
    ("best_of", "score", "is_taken"),
    [
        (5, "3-2", True), (5, "2-1", False), (5, "4-1", False), (5, "11-3 11-4 11-9", True), (5, "11-3 11-4", False),
        (3, "11-3 11-4 9-11", False), (3, "1-0-1", True), (3, "6-4 3-6 [10-8]", True), (1, "21-15", True),
    ],
)  # fmt: skip
async def test_a_score_must_be_a_finished_best_of(club, best_of, score, is_taken):
    await start(club, "round-robin", "@Ann, @Bob", f"best_of:{best_of}")
    await club("Ann: My game")
    await club("Ann: With a score")
    (await club(f"Form: {score}")).shows("waits for confirmation" if is_taken else f"Cup is best of {best_of}")
    assert len(club.sql("SELECT * FROM matches")) == is_taken


async def test_a_longer_final_does_not_block_the_earlier_scores(club):
    await start(club, "knockout", options="best_of:3")
    await results(club, "@Ann @Di win score:2-1")
    await club("Bob: My game")
    await club("Bob: With a score")
    await club("Form: 2-0")
    await club("Options")
    await club("Form: best_of:5")
    await club("Cy: Confirm")
    (await club("/fix edit 1 score:2-0")).refuses("best of 5")
    (await club("/event result @Ann @Bob win score:2-0")).refuses("best of 5")
    await results(club, "@Ann @Bob win score:3-0")


async def test_a_card_clubs_swiss_scores_three_a_win_and_reads_drawn_games(club):
    await club("/setup")
    await club("Card games")
    await club("Apply")
    await start(club, "swiss", f"{FOUR}, Eve")
    await results(club, "@Ann @Cy draw score:1-1-1", "@Bob @Di win score:2-1")
    found = [[row[key] for key in ("player", "points", "omw", "gw", "ogw")] for row in await rows(club, "table")]
    assert found[:3] == [
        ["Eve", "3", "0.3333", "1", "0.3333"],
        ["Bob", "3", "0.3333", "0.6667", "0.3333"],
        ["Ann", "1", "0.3333", "0.4444", "0.4444"],
    ]
    await club("/event show")
    (await club("Ann")).shows("Game wins\n4 ÷ 9 = 0.4444")
    (await club("/match 1")).shows("Ann drew with Cy 1-1-1")


async def test_the_bye_is_worth_what_the_event_says_and_a_change_scores_it_again(club):
    await start(club, "swiss", "@Ann, @Bob, @Cy", "bye_points:0.5")
    assert "Cy: bye (½)" in text_of(page(club, "Round 1"))
    await club("Options")
    (await club("Form: bye_points:2")).refuses("A bye's points")
    await club("Options")
    said = (await club("Form: bye_points:0")).shows("The byes so far are scored again")
    assert "small field" not in said
    await club("Apply")
    assert "Cy: bye (0)" in text_of(page(club, "Round 1"))
    assert {points for _, _, points in await table(club)} == {0}


async def test_only_an_organiser_can_enter_someone_who_has_not_qualified(club):
    await played_groups(club)
    await club.apply("/event end")
    assert "Join" not in (await club("Knock-out")).shows("These have qualified").buttons
    (await club.click_id("Olga", f"join:{club.newest_id('events')}:1")).refuses("those who have qualified")
    (await club("/event add Eve")).shows("Add Eve")


async def test_reseeding_the_knock_out_does_not_offer_a_second(club):
    await played_groups(club)
    await club.apply("/event end")
    await club("Knock-out")
    await club("Seeding")
    await club("Form: order:rating")
    assert buttons_of(page(club, "Podium")) == ["Table"]


async def test_goals_are_one_unit_however_many_are_scored(club):
    """Ann has 7:1, Bob 2:7 and Cy 1:2."""
    await start(club, "groups", "@Ann, @Bob, @Cy")
    await results(club, "@Ann @Bob win score:7-0", "@Bob @Cy win score:2-0", "@Cy @Ann win score:1-0")
    found = [(row["player"], row["point_ratio"]) for row in await rows(club, "table")]
    assert found == [("Ann", "7"), ("Cy", "0.5000"), ("Bob", "0.2857")]


async def test_a_cup_with_a_longer_final_reads_back_from_its_trf(club):
    await start(club, "knockout", options="best_of:3")
    await results(club, "@Ann @Di win score:2-1", "@Bob @Cy win score:2-0")
    await club("Options")
    await club("Form: best_of:5")
    await results(club, "@Ann @Bob win score:3-1")
    file = await club.download("/export event-table trf")
    other = await Club.found(club.env, club.users)
    (await other.load(file, name="cup.trf")).shows("Cup gets 3 games")
    assert other.sql("SELECT best_of FROM events") == [(5,)]


async def test_a_seeding_replaces_the_places_that_were_carried_over(club):
    await start(club, "challenge")
    await club.apply("/fix rating @Di 2000")
    await club("/event create Next challenge like:Cup")
    await club("Seeding")
    assert await seeds(club, "Form: first:Bob") == "1. Bob, 2. Ann, 3. Cy and 4. Di"
    await club("Seeding")
    (await club("Form: order:rating")).shows("Preview", "no longer count", "1. Bob, 2. Di, 3. Ann and 4. Cy")


@pytest.mark.parametrize(("comes_back", "first_game"), [(True, "Di – Bob"), (False, "Ann – Bob")])
async def test_a_qualifier_who_leaves_before_the_draw_can_come_back(club, comes_back, first_game):
    await played_groups(club)
    await club.apply("/event end")
    await club("Knock-out")
    await club("Di: Leave")
    assert await seeds(club, "/event seed @Cy") == "1. Cy, 2. Ann and 3. Bob"
    await club("Seeding")
    await club('Form: first:" "')
    if comes_back:
        await club("Di: Join")
    (await club.apply("/event next")).shows(first_game)
    assert ("Di" in [name for _, name, _ in await table(club)]) == comes_back


async def test_another_cut_leaves_the_knock_out_on_offer(club):
    await played_groups(club)
    await club("/event create Play-off round-robin like:Cup top:1")
    await club.apply("/event end event:Cup")
    (await club("Knock-out")).shows("Cup knock-out", "4 entrants")
