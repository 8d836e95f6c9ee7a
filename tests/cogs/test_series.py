"""A series: one table over several events."""

import pytest

from bot.errors import Refusal
from bot.pairing import series
from bot.services.events.series_settings import parse_scale


async def round_robin(club, name, games, options="series:Tour"):
    """Plays and ends an event. Its games are written like "Ann>Bob" or "Ann=Bob"."""
    pairs = [game.replace("=", ">").split(">") for game in games.split()]
    await club(f'/event create "{name}" round-robin tiebreaks:none {options}')
    await club(f'/event add "{", ".join(dict.fromkeys(f"@{player}" for pair in pairs for player in pair))}"')
    await club.apply("/event next")
    for game, (first, second) in zip(games.split(), pairs, strict=True):
        await club.again(f"/event result {first} {second} {'draw' if '=' in game else 'win'}")
    return await club.apply("/event end")


async def table(club, options=""):
    return " ".join(
        f"{r['rank']}.{r['player']}:{r['points']}" for r in await club.rows(f"/export series-table {options}")
    )


async def test_three_who_share_first_split_their_places_points(club):
    """As in the Grand Chess Tour's Bucharest 2022, where places scored 12, 10 and 8, and three got 10 each."""
    await club.apply("/series settings Tour points:12/10/8/7")
    await round_robin(club, "Bucharest", "Ann>Bob Bob>Cy Cy>Ann Ann>Di Bob>Di Cy>Di")
    assert await table(club) == "1.Ann:10 1.Bob:10 1.Cy:10 4.Di:7"
    await club("Series")
    (await club("Bob")).shows("Bob: rank 1, on 10", "Bucharest: 1st to 3rd, shared · 10")


async def test_the_best_events_count_and_corrections_flow_through(club):
    await round_robin(club, "Spring", "Ann>Bob Ann>Cy Bob>Cy")
    await round_robin(club, "Summer", "Cy>Ann Cy>Bob Bob>Ann")
    assert await table(club) == "1.Ann:16 1.Cy:16 3.Bob:16"  # Bob has no first.
    await round_robin(club, "Autumn", "Bob>Di")
    assert await table(club) == "1.Bob:26 2.Ann:16 2.Cy:16 4.Di:8"
    (await club.apply("/series settings best:1")).shows("best 1")
    assert await table(club) == "1.Bob:10 2.Ann:10 2.Cy:10 4.Di:8"  # Bob has two seconds too.
    await club.apply("/series settings best:0")
    await club.apply("/fix edit 7 result:loss")
    assert await table(club) == "1.Bob:24 2.Ann:16 2.Cy:16 4.Di:10"
    await club.apply("/fix void 7")
    assert await table(club) == "1.Ann:16 1.Cy:16 3.Bob:16"
    await club("/event end Summer undo:true")
    assert await table(club) == "1.Ann:10 2.Bob:8 3.Cy:6"
    (await club("/series show")).shows("Still running: Summer")


async def test_teams_boxes_and_brackets_count(club):
    await club("/event create Doubles knockout series:Tour")
    await club('/event add "@Ann + @Bob, @Cy + @Di"')
    await club.apply("/event next")
    await club("/event result Cy Ann win")
    await club.apply("/event end")
    assert await table(club) == "1.Cy:10 1.Di:10 3.Ann:8 3.Bob:8"
    await club("/event create League boxes box_size:2 series:Boxes")
    await club('/event add "@Ann, @Bob, @Cy, @Di"')
    await club.apply("/event next")
    for game in ("Di Cy win", "Ann Bob win"):
        await club(f"/event result {game}")
    await club.apply("/event end")
    assert await table(club) == "1.Di:10 2.Cy:8 3.Ann:6 4.Bob:5"
    assert (await table(club, "series:tour")).startswith("1.Cy:10")
    (await club("/series settings best:3")).refuses("Boxes and Tour")


async def test_like_keeps_the_series_and_events_are_added_and_removed(club):
    await round_robin(club, "Blitz", "Ann>Bob", options="")
    (await club("/series show")).refuses("no series")
    (await club.apply("/series settings Tuor add:Blitz")).shows("No series is called Tuor yet")
    (await club.apply("/series settings Tour add:Blitz")).shows("no longer counts for Tuor")
    assert club.sql("SELECT name FROM series") == [("Tour",)]
    (await club("/series settings add:Blitz")).refuses("already")
    await club("/event create Blitz round-robin like:Blitz")
    await club("Apply")
    await club.again("/event result Bob Ann win")
    await club.apply("/event end")
    assert await table(club) == "1.Ann:18 1.Bob:18"
    (await club("/series settings")).shows("2 events", "10/8/6/5/4/3/2/1")
    await club.apply("/series settings remove:Blitz")
    assert await table(club) == "1.Ann:10 2.Bob:8"
    (await club("/series settings remove:Rapid")).refuses("no event “Rapid”")


async def test_a_series_is_named_from_an_events_card(club):
    card = await club("/event create Night night")
    await club("Options")
    await club("Form: series:Grand Prix")
    assert "counts for Grand Prix" in club.now_showing(card)
    (await club("/series show")).shows("Nobody has a result yet")
    await club.apply("Call off")
    assert club.sql("SELECT * FROM series") == []


async def test_merging_and_erasing_flow_through(club):
    await round_robin(club, "Spring", "Ann>Bob")
    await round_robin(club, "Summer", "Cy>Bob")
    await club.apply("/player merge Cy Ann")
    assert await table(club) == "1.Ann:20 2.Bob:16"
    await club.apply("/player merge Cy undo:true")
    await club("/player forget Bob")
    await club("Apply")
    assert await table(club) == "1.Former player:16 2.Ann:10 2.Cy:10"


async def test_it_is_pictured_printed_and_exported(club):
    await round_robin(club, "Spring", "Ann>Bob", "series:<b>Tour")
    assert (await club("/series show")).message.attachments
    page = (await club.download("/export series-table html")).decode()
    assert "&lt;b&gt;Tour" in page
    assert "1: Spring." in page
    for kind, start in (("pdf", b"%PDF"), ("png", b"\x89PNG"), ("xlsx", b"PK")):
        assert (await club.download(f"/export series-table {kind}")).startswith(start)
    for line in ("/help", "Organise", "Print"):
        await club(line)
    assert (await club.download("Olga: Series: <b>Tour")).startswith(b"%PDF")
    for options in ("series-table trf", "series-table event:Spring", "standings series:Tour"):
        (await club(f"/export {options}")).refuses("series")


async def test_it_holds_two_hundred_events(club):
    await round_robin(club, "Spring", "Ann>Bob")
    columns = ", ".join(row[1] for row in club.sql("PRAGMA table_info(events)")[1:])
    for _ in range(199):
        club.sql(f"INSERT INTO events ({columns}) SELECT {columns} FROM events LIMIT 1")
    for options in ("series:Tour", "like:Spring"):
        (await club(f"/event create More night {options}")).refuses("at most 200 events")
    assert club.sql("SELECT count(*) FROM events") == [(200,)]


def test_thirds_of_points_add_up_to_level_totals():
    shared = [((0, 1), [1]), ((0, 1), [2]), ((0, 1), [3])]
    lines = series.table([shared] * 3 + [[((0, 1), [4])]], [1], None)
    assert [(line.player, line.rank, line.points) for line in lines] == [(1, 1, 1), (2, 1, 1), (3, 1, 1), (4, 4, 1)]


@pytest.mark.parametrize("typed", ["10/7.5/5", "10, 7.5, 5", "10,7.5,5", "10 7,5 5", "10-7½-5", " 10 / 7,5 / 5 /"])
def test_a_scale_is_read_as_people_type_it(typed):
    assert parse_scale(typed) == (10, 7.5, 5)


@pytest.mark.parametrize("typed", ["ten", "6/8/10", "0", "10//8", "10/nan", "/".join(["1"] * 513)])
def test_a_scale_that_makes_no_sense_is_refused(typed):
    with pytest.raises(Refusal):
        parse_scale(typed)
