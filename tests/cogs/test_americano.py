"""Made-up Americanos and Mexicanos. All start level, so the seeds go by the order of entry."""

from bot.demo.lines import fields_of
from bot.demo.transcript import text_of
from tests.cogs.test_events import games, page, results, rows, start


async def table(club):
    columns = ("rank", "player", "points_a_game", "points", "games")
    return [" ".join(row[key].removesuffix("000") for key in columns) for row in await rows(club, "table")]


async def test_partners_report_one_doubles_match_and_each_banks_the_score(club):
    await start(club, "mexicano")
    assert "1 Ann + Di – Bob + Cy" in text_of(page(club, "Round 1"))
    said = (await club("Cy: My game")).shows("against Ann + Di", "You play with Bob")
    assert ("White" in said, said.buttons) == (False, ["Enter the score"])
    await club("Cy: Enter the score")
    await club("Form: 21-15")
    await club("Di: Confirm")
    assert "1 Ann + Di 15–21 Bob + Cy" in text_of(page(club, "Round 1"))
    assert await table(club) == ["1 Bob 21 21 1", "1 Cy 21 21 1", "3 Ann 15 15 1", "3 Di 15 15 1"]
    assert await club.ratings() == {"Bob": 1516, "Cy": 1516, "Ann": 1484, "Di": 1484}
    await club.apply("/event result @Di @Bob draw score:16-16")
    assert "1 Ann + Di 16–16 Bob + Cy" in text_of(page(club, "Round 1"))
    (await club("/event result @Di @Ann win")).refuses("no such game")
    (await club("/event pair @Di @Ann")).refuses("more than two entrants")
    (await club("/export event-table trf")).refuses("one entrant against one")


async def test_a_game_needs_its_score_by_every_way_in(club):
    await start(club, "mexicano")
    (await club("/event result @Ann @Bob win")).refuses("needs one", "21-11")
    (await club("/event result @Ann @Bob win score:6-3 6-4")).refuses("needs one")
    (await club("/event result @Ann @Bob win score:1-0-1")).refuses("needs one")
    (await club('/event places "@Ann + @Di 5, @Bob + @Cy 21" lowest_wins:true')).refuses("needs one")
    await club("/sheet")
    (await club("Form: 1. Ann + Di - Bob + Cy 1-0")).shows("needs one")
    await club('Ann: /report-group "@Ann + @Di > @Bob + @Cy"')
    (await club("Ann: Event game")).refuses("needs one")
    assert club.sql("SELECT * FROM matches") == []
    await results(club, "@Ann @Bob win score:21-9")
    (await club("/fix edit 1 result:loss")).refuses()
    assert (await table(club))[0] == "1 Ann 21 21 1"


async def test_only_an_organiser_can_add_the_score_that_a_friendly_lacks(club):
    await start(club, "mexicano")
    await club.load("date,places\n2026-01-01,Ann + Di > Bob + Cy")
    await club("Ann: My game")
    await club("Ann: Enter the score")
    await club("Form: 21-9")
    (await club("Ann: Same game")).refuses("#1 has no score", "/event result")
    await club("/event result @Ann @Bob win score:21-9")
    await club("Same game")
    await club("Apply")
    assert ((await table(club))[0], len(club.sql("SELECT * FROM matches"))) == ("1 Ann 21 21 1", 1)


async def test_rests_go_round_and_the_table_goes_by_points_a_game(club):
    await club("/setup")
    await club("Racket sports: on a court")
    await club("Apply")
    await start(club, "americano", "@Ann, @Bob, @Cy, @Di, Eve")
    assert "1 Ann + Di – Bob + Cy\nResting: Eve" in text_of(page(club, "Round 1"))
    await club("Enter results")
    await club("Court 1: score")
    await club("Form: 15-21")
    (await club.apply("/event next")).shows("Court 1: Bob + Eve – Cy + Di", "Resting\nAnn")
    (field,) = fields_of((await club("/sheet")).result).values()
    await club(f"Form: {field['value'].strip()} 10-22")
    await club("Apply")
    assert await table(club) == [
        "1 Cy 21.5 43 2",
        "2 Di 18.5 37 2",
        "3 Bob 15.5 31 2",
        "4 Ann 15 15 1",
        "5 Eve 10 10 1",
    ]
    await club("/event show")
    (await club("Cy")).shows("43 ÷ 2 games = 21.5", "beat Ann + Di, with Bob · 21")
    await club.apply("/event end")
    assert "🥇 Cy · 21.5" in text_of(page(club, "Podium"))


async def test_the_courts_limit_a_round_and_can_be_changed_from_the_card(club):
    await start(club, "mexicano", "@Ann, @Bob, @Cy, @Di, Eve, Fay, Gus, Hal", "courts:1")
    assert "Resting: Eve, Fay, Gus and Hal" in text_of(page(club, "Round 1"))
    await results(club, "@Bob @Ann win score:20-12")
    await club.apply("/event next")
    assert (await games(club, 2))[0] == "Eve + Hal-Fay + Gus"
    await results(club, "Fay Eve win score:30-2")
    await club("Options")
    await club("Form: courts:2")
    await club.apply("/event next")
    assert await games(club, 3) == ["Fay + Cy-Gus + Bob", "Ann + Hal-Di + Eve"]


async def test_someone_who_was_to_rest_can_stand_in(club):
    await start(club, "americano", "@Ann, @Bob, @Cy, @Di, Eve")
    (await club('/event places "@Ann 20, @Bob 12, @Cy 3"')).refuses("two against two")
    (await club.apply('/event places "@Ann + Eve 20, @Bob + @Cy 12"')).shows("With no game in that round: Di")
    assert await games(club, 1) == ["Ann + Eve-Bob + Cy"]
    (await club.apply("/event next")).shows("Di")
    assert "Di" in (await games(club, 2))[0]


async def test_everyone_enters_alone(club):
    await club("/event create Cup americano")
    (await club('/event add "@Ann + @Bob"')).refuses("everyone plays alone")
    await club('/event add "@Ann, @Bob, @Cy"')
    (await club("Start")).refuses("4")


async def test_a_stand_in_can_be_put_right_after_the_next_round_is_posted(club):
    await start(club, "americano", "@Ann, @Bob, @Cy, @Di, Eve")
    await club('/event places "@Ann + @Di 21, @Bob + @Cy 11"')
    await club.apply("/event next")
    await club('/event places "@Ann + Eve 21, @Bob + @Cy 11"')
    await club("Correct round 1")
    await club("Apply")
    assert (await games(club, 1), await games(club, 2)) == (["Ann + Eve-Bob + Cy"], ["Bob + Eve-Cy + Di", "Ann-"])
    assert len(club.sql("SELECT * FROM matches")) == 1


async def test_four_who_rest_can_use_a_spare_court(club):
    await start(club, "mexicano", "@Ann, @Bob, @Cy, @Di, Eve, Fay, Gus, Hal", "courts:1")
    await club.apply('/event places "Eve + Fay 21, Gus + Hal 11"')
    assert await games(club, 1) == ["Ann + Di-Bob + Cy", "Eve + Fay-Gus + Hal"]


async def test_a_dispute_offers_only_another_score(club):
    await start(club, "mexicano")
    await club("Cy: My game")
    await club("Cy: Enter the score")
    await club("Form: 21-15")
    said = await club("Ann: Dispute")
    assert "[Another score]" in said and "I won" not in said


async def test_three_who_rest_can_stand_in(club):
    await start(club, "mexicano", "@Ann, @Bob, @Cy, @Di, Eve, Fay, Gus", "courts:1")
    await club.apply('/event places "@Ann + Eve 21, Fay + Gus 11"')
    assert await games(club, 1) == ["Ann + Eve-Fay + Gus"]
