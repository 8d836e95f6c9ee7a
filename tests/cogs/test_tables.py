"""Made-up evenings at tables. All start level, so the seeds are dealt out in the order of entry."""

import pytest

from bot.demo.lines import fields_of
from bot.demo.transcript import text_of
from tests.cogs.test_events import page, results, rows, start, table

THREE = "@Ann, @Bob, @Cy"
SEVEN = "@Ann, @Bob, @Cy, Ivo, @Di, Jun, Kit"  # The first table is Ann, Cy, Di and Kit.


async def report(club, member, numbers, meaning="places", more=""):
    await club(f"{member}: My game")
    await club(f"{member}: Places or points")
    return await club(f'Form: numbers:"{numbers}" meaning:"{meaning}" {more}')


async def enter(club, number, numbers, meaning="places", more=""):
    await club("Enter results")
    await club(f"Board {number}: places")
    return await club(f'Form: numbers:"{numbers}" meaning:"{meaning}" {more}')


async def test_an_evening_from_the_first_round_to_the_podium(club):
    await start(club, "tables", SEVEN, "rounds:2")
    assert "1 Ann, Cy, Di, Kit\n2 Bob, Ivo, Jun" in text_of(page(club, "Round 1"))
    (await club("Cy: My game")).shows("against Ann, Di and Kit")
    form = await club("Cy: Places or points")
    assert fields_of(form.result)["numbers"]["value"] == "Ann: \nCy: \nDi: \nKit: "
    said = await club('Form: numbers:"Ann: 80\nCy: 70\nDi: 70\nKit: 20" meaning:points')
    said.shows("Ann (80) > Cy (70) = Di (70) > Kit (20)")
    await enter(club, 2, "Bob: 2 Ivo: 1 Jun: 3")
    assert "1 Ann, Cy, Di, Kit ⏳\n2 1st Ivo, 2nd Bob, 3rd Jun" in text_of(page(club, "Round 1"))
    await club("Confirm #1")
    first = [
        (1, "Ann", 11),
        (2, "Ivo", 10),
        (3, "Bob", 6),
        (4, "Cy", 5.5),
        (4, "Di", 5.5),
        (6, "Jun", 2),
        (6, "Kit", 2),
    ]
    assert await table(club) == first
    # Each is rated against the three others at K 32 over 3: Ann wins three, and Cy wins, draws and loses one each.
    assert [(await club.ratings())[name] for name in ("Ann", "Cy", "Kit")] == [1516, 1500, 1484]
    await club("/event show")
    (await club("Cy")).shows("came 2nd against Ann, Di and Kit · 5½", "11/7/4/2")
    await club.apply("/event next")
    for row in (await rows(club, "pairings"))[2:]:
        order = sorted(row["players"].split(", "))
        await club(f'/event places "{" > ".join(order)}"')
    await club.apply("/event end")
    assert "🥇 Ann · 2" in text_of(page(club, "Podium"))
    assert sum(points for _, _, points in await table(club)) == 2 * 7 * 6


@pytest.mark.parametrize(
    ("numbers", "meaning", "expected"),
    [
        ("Ann: 2 Bob: 3 Cy: 1", "places", "Cy > Ann > Bob"),
        ("Ann: 2 Bob: 3 Cy: 1", "points", "Bob (3) > Ann (2) > Cy (1)"),
        ("cy 1st\nann 1st\nbob 3rd", "places", "Cy = Ann > Bob"),
        ("Ann: -4 Bob: 7,5 Cy: 30", "fewest points", "Ann (-4) > Bob (7.5) > Cy (30)"),
    ],
)
async def test_the_form_takes_places_or_points(club, numbers, meaning, expected):
    await start(club, "tables", THREE)
    (await report(club, "Bob", numbers, meaning)).shows(expected, "Cup, round 1")


async def test_a_form_that_is_incomplete_or_stale_saves_nothing(club):
    await start(club, "tables", THREE)
    (await report(club, "Bob", "Ann: 1 Bob: 2 Cy:")).refuses("no number: Cy")
    (await report(club, "Bob", "Ann: 1 Bob: 2 Di: 3")).refuses("di: 3", "Keep the names")
    (await report(club, "Bob", "Ann: 80 Bob: 20 Cy: 30")).refuses("oints")
    (await report(club, "Bob", "Ann: 1,200 Bob: 950 Cy: 30", "points")).refuses("thousands or decimals")
    assert club.sql("SELECT * FROM matches") == []
    stale = await club("Ann: My game")
    await report(club, "Bob", "Ann: 1 Bob: 2 Cy: 3")
    (await club.click("Ann", stale, "Places or points")).refuses("reported already, as #1")
    (await club.click_id("Di", stale.message.components[0].children[0].custom_id)).refuses()


async def test_a_table_is_one_free_for_all_and_follows_its_corrections(club):
    await start(club, "tables", THREE)
    (await club("/event result @Ann @Bob win")).refuses("more than two sides", "/event places")
    (await club('/report-group "@Cy > @Ann > @Bob"')).shows("Was this the event's game?", "Ann – Bob – Cy")
    await club("Event game")
    assert await table(club) == [(1, "Cy", 10), (2, "Ann", 6), (3, "Bob", 2)]
    (await club('/event places "@Cy > @Ann > @Bob"')).refuses("the result already")
    await club.apply('/event places "@Ann 12, @Bob 30, @Cy 40" lowest_wins:true')
    assert await table(club) == [(1, "Ann", 10), (2, "Bob", 6), (3, "Cy", 2)]
    await club.apply("/fix edit 1 places:@Bob > @Cy > @Ann")
    assert await table(club) == [(1, "Bob", 10), (2, "Cy", 6), (3, "Ann", 2)]
    await club.apply("/fix void 1")
    assert [(row["result"], row["players"]) for row in await rows(club, "pairings")] == [("", "Ann, Bob, Cy")]
    assert len(club.sql("SELECT * FROM matches")) == 1


async def test_a_friendly_that_is_taken_up_gets_the_points_that_it_lacked(club):
    await start(club, "tables", THREE)
    await club('/report-group "@Cy > @Ann > @Bob"')
    await club("Friendly")
    await club('/event places "@Cy 50, @Ann 40, @Bob 9"')
    (await club("Same game")).shows("Cy (50) > Ann (40) > Bob (9)")
    await club("Apply")
    assert [row["record_points"] for row in await club.rows("/export matches")][1:] == ["50; 40; 9"]
    assert (await table(club))[0] == (1, "Cy", 10)


async def test_a_sheet_holds_each_table_and_its_undo_reopens_them(club):
    await start(club, "tables", SEVEN)
    (field,) = fields_of((await club("/sheet")).result).values()
    assert field["value"] == "1. Ann: , Cy: , Di: , Kit: \n2. Bob: , Ivo: , Jun: \n"
    (await club("Form: 1. Ann: 4, Cy: , Di: 1, Kit: 2")).shows("no number for Cy")
    await club("/sheet")
    await club("Form: 1. Ann: 4, Cy: 3, Di: 1, Kit: 2\n2. Bob: 31, Ivo: 12, Jun: 44")
    await club("Apply")
    assert [(name, points) for _, name, points in await table(club)][:4] == [
        ("Di", 11),
        ("Jun", 10),
        ("Kit", 7),
        ("Bob", 6),
    ]
    await club.apply("/fix import 1")
    assert [row["result"] for row in await rows(club, "pairings")] == ["", ""]


async def test_those_who_sat_elsewhere_change_seats_after_a_preview(club):
    await start(club, "tables", SEVEN)
    (await club.apply('/event places "@Ann > @Bob > @Cy > @Di"')).shows("Bob leaves board 2, and Kit goes there")
    assert [row["players"] for row in await rows(club, "pairings")] == ["Ann, Bob, Cy, Di", "Kit, Ivo, Jun"]
    (await club('/event places "@Ann > Ivo > Jun"')).refuses("Ann has a result in that round already")


async def test_a_leaver_keeps_their_seat_until_the_table_is_reported(club):
    """Someone who goes home straight after the game has still played it."""
    await start(club, "tables", "@Ann, @Bob, @Cy, @Di")
    await club("Ann: Leave")
    assert "1 Ann (left), Bob, Cy, Di" in text_of(page(club, "Round 1"))
    await enter(club, 1, "Ann: 1 Bob: 2 Cy: 3 Di: 4")
    assert (await table(club))[0] == (1, "Ann", 11)
    await club.apply("/event next")
    await club("Bob: Leave")
    (await report(club, "Cy", "Bob: Cy: 2 Di: 1")).shows("Di beat Cy")
    await club("Di: Confirm")
    assert await table(club) == [(1, "Ann", 11), (1, "Di", 11), (3, "Bob", 7), (3, "Cy", 7)]


async def test_a_table_plays_on_without_someone_who_is_removed(club):
    await start(club, "tables", THREE)
    await club("/event remove @Ann")
    assert "1 Bob – Cy" in text_of(page(club, "Round 1"))
    await results(club, "@Cy @Bob win")
    assert (await table(club))[:2] == [(1, "Cy", 9), (2, "Bob", 3)]


async def test_a_latecomer_takes_a_free_seat(club):
    await start(club, "tables", THREE)
    await club.apply("/event here @Di")
    assert [row["players"] for row in await rows(club, "pairings")] == ["Ann, Bob, Cy, Di"]


async def test_the_size_of_a_table_is_set_from_the_card(club):
    await club("/event create Cup tables")
    await club("/player add Ivo")
    await club('/event add "@Ann, @Bob, @Cy, @Di, @Olga, Ivo"')
    await club("Options")
    (await club("Form: table_size:7")).refuses("size of a table", "6")
    await club("Options")
    await club("Form: table_size:6")
    (await club("Start")).shows("1 game")


@pytest.mark.parametrize("kind", ["tables", "americano", "mexicano"])
async def test_a_ladder_that_rates_only_duels_says_so_at_once(club, kind):
    await club("/ladder create Duels glicko2")
    (await club(f"/event create Cup {kind} ladder:Duels")).refuses("Glicko-2", "only one player against one")
    assert club.sql("SELECT * FROM events") == []


async def test_each_table_can_name_its_own_game(club):
    await start(club, "tables", SEVEN, "game:Azul")
    await club("Enter results")
    assert fields_of((await club("Board 1: places")).result)["game"]["value"] == "Azul"
    await club('Form: numbers:"Ann 1 Cy 2 Di 3 Kit 4" meaning:places')
    await enter(club, 2, "Bob 1 Ivo 2 Jun 3", more="game:Go")
    assert [row["game"] for row in await club.rows("/export matches")][1:] == ["Azul", "Go"]
    assert "game" not in fields_of((await club("Board 2: places")).result)


async def test_an_earlier_round_can_be_corrected_in_who_played(club):
    await start(club, "tables")
    await club('/event places "@Ann > @Cy > @Di > @Bob"')
    await club.apply("/event next")
    assert (await club('/event places "@Ann > @Cy > @Di"')).buttons == ["Correct round 1", "Next game: round 2"]
    (await club("Correct round 1")).shows("With no game in that round: Bob")
    await club("Apply")
    assert [(row["players"], row["match"]) for row in await rows(club, "pairings")] == [
        ("Ann, Cy, Di", "1"),
        ("Ann, Bob, Cy, Di", ""),
    ]


async def test_a_result_that_fits_a_postponed_table_too_is_asked_about(club):
    await start(club, "tables", THREE)
    await club("Next round")
    await club("Postpone them")
    await club("Apply")
    await club.apply("/event next")
    assert (await club('/event places "@Bob > @Cy > @Ann"')).shows("Which round?").buttons == ["Round 1", "Round 2"]
    await club("Round 1")
    assert [row["match"] for row in await rows(club, "pairings")] == ["1", ""]


async def test_a_table_that_splits_gets_a_second_table(club):
    await start(club, "tables", "@Ann, @Bob, @Cy, @Di, Ivo, Jun", "table_size:6")
    (await club.apply('/event places "@Ann > @Bob > @Cy"')).shows("With no game in that round: Di, Ivo and Jun")
    (await club('/event places "Jun 1, Ivo 2, @Di 3"')).refuses("places")
    assert len(await rows(club, "pairings")) == 1
    (await club.apply('/event places "Jun > Ivo > @Di"')).shows("added as round 1, board 2")
    assert "1 1st Ann, 2nd Bob, 3rd Cy\n2 1st Jun, 2nd Ivo, 3rd Di" in text_of(page(club, "Round 1"))


async def test_the_preview_names_someone_whose_table_has_gone(club):
    await start(club, "tables", "@Ann, @Bob, @Cy, @Di, Ivo, Jun")
    (await club('/event places "@Ann > @Bob > @Cy > @Di > Ivo"')).shows("With no game in that round: Jun")


async def test_two_who_are_left_after_an_undo_keep_their_game(club):
    await start(club, "tables", "@Ann, @Bob, @Cy, @Di, Ivo, Jun")
    await club('/event places "@Ann > @Cy > Ivo"')
    await club.apply("/event bye @Di round:1")
    await club.apply("/event undo")
    await club.apply("/event next")
    assert "Bob – Jun" in text_of(page(club, "Round 1"))


async def test_a_spare_table_of_the_last_round_takes_up_the_friendly_that_its_players_reported(club):
    await start(club, "tables", "@Ann, @Bob, @Cy, @Di, Ivo, Jun", "table_size:6")
    await club.apply('/event places "@Ann > @Bob > @Cy"')
    await club('/report-group "Jun > Ivo > @Di"')
    await club.apply("/event next")
    assert (await club('/event places "Jun > Ivo > @Di"')).buttons == ["Round 1", "Round 2"]
    (await club("Round 1")).shows("#2 may be this game")
    await club("Apply")
    await club('/event places "Jun > Ivo > @Di"')
    await club("Same game")
    assert [(row["round"], row["match"]) for row in await rows(club, "pairings")] == [("1", "1"), ("1", "2"), ("2", "")]


async def test_someone_who_was_left_out_of_an_earlier_table_can_be_put_back(club):
    await start(club, "tables")
    await club.apply('/event places "@Ann > @Bob > @Cy"')
    await club.apply("/event next")
    assert (await club('/event places "@Ann > @Bob > @Cy > @Di"')).buttons == ["Correct round 1", "Next game: round 2"]
    await club.apply('/event places "@Ann > @Bob > @Cy > @Di" round:1')
    assert [row["result"] for row in await rows(club, "pairings")] == ["1st, 2nd, 3rd, 4th", ""]
    (await club('/event places "@Ann > @Bob > @Cy" round:3')).refuses("no such game")


async def test_a_correction_that_fits_the_newest_round_too_is_asked_about(club):
    await start(club, "tables")
    await club.apply('/event places "@Ann > @Bob > @Cy"')
    await club.apply("/event next")
    await club('/event places "@Cy > @Bob > @Ann > @Di" round:2')
    assert (await club('/event places "@Cy > @Bob > @Ann"')).buttons == ["Correct round 1", "Correct round 2"]
