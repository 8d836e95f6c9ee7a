"""Made-up events, through the commands and buttons. All start level, so seeds go by order of entry."""

import csv
import io

import pytest

from bot.demo.transcript import text_of

FOUR = "@Ann, @Bob, @Cy, @Di"


async def start(club, kind, players=FOUR, options=""):
    for name in players.replace("+", ",").split(","):
        if "@" not in name:
            await club(f"/player add name:{name.strip()}")
    card = await club(f"/event create Cup {kind} {options}")
    await club(f'/event add "{players}"')
    await club.apply("/event next")
    return card


async def rows(club, what, options=""):
    data = await club.download(f"/export event-{what} {options}")
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"))))


async def games(club, number):
    return [f"{row['player1']}-{row['player2']}" for row in await rows(club, "pairings") if row["round"] == str(number)]


async def table(club, options=""):
    return [(int(row["rank"]), row["player"], float(row["points"])) for row in await rows(club, "table", options)]


async def results(club, *lines):
    for line in lines:
        assert "reference" not in (said := await club(f"/event result {line}"))
        assert said.message.embeds[0].colour.value != 0xDA373C, said


def page(club, title):
    return [m for m in club.channel.history() if m.embeds and m.embeds[0].title == title and not m.flags.ephemeral][-1]


async def test_a_night_from_joining_to_the_podium(club):
    await club("/player add Zed rating:1400")
    card = await club('/event create "Club night" night')
    for member in ("Ann", "Bob", "Cy", "Di"):
        await club(f"{member}: Join")
    (await club("Di: Join")).refuses("already")
    await club("Add guests")
    (await club("Zed")).shows("Add Zed to Club night", "No other guest")
    assert "5 entrants" in club.now_showing(card)
    (await club("Start")).shows("2 games", "Bye")
    await club("Apply")
    assert {user.name for user in page(club, "Round 1").mentions} == {"Ann", "Bob", "Cy", "Di"}
    first, second, bye = await games(club, 1)
    assert bye == "Zed-"
    white, black = first.split("-")
    (await club(f"{black}: My game")).shows("board 1", white, "Black")
    report = await club(f"{black}: I won")
    report.shows(f"White or home: {white}", "Club night, round 1")
    assert f"{white} ⏳ {black}" in text_of(page(club, "Round 1"))
    (await club(f"{black}: My game")).shows("no game to report")
    (await club("/event end")).refuses("/pending", "board 1", "board 2")
    await club(f"{white}: Confirm")
    assert f"{white} 0–1 {black}" in text_of(page(club, "Round 1"))
    await club.apply("/event next")  # While board 2 plays on.
    (again,) = await games(club, 2)
    assert "Zed" in again and not set(again.split("-")) & set(second.split("-"))
    assert (await club("/event end")).refuses("round 1, board 2").buttons == ["End without them"]
    await club("End without them")
    await club("Apply")
    assert f"🥇 {black} · 1" in text_of(page(club, "Podium"))
    assert f"Biggest gain: {black} +16.0" in text_of(page(club, "Podium"))
    (await club(f"/profile {black}")).shows("Podiums: 🥇 Club night")
    await club.env.advance_time(7 * 86_400)
    (await club('/event create "Club night" night like:"Club night"')).shows("Club night 2026-01-08", "Post round 1")
    await club("Apply")
    assert "Zed-" not in await games(club, 1)


async def test_a_friendly_is_never_taken_for_the_events_game(club):
    await start(club, "round-robin")
    assert (await club("Ann: /report @Di win")).buttons == ["Event game", "Friendly"]
    await club("Ann: Friendly")
    await club("Di: Confirm")
    assert {points for _, _, points in await table(club)} == {0}
    await club("Ann: My game")
    (await club("Ann: I won")).shows("same game?")
    (await club("Ann: Same game")).refuses("friendly")
    await club("Ann: Another game")
    await club("Di: /report @Ann loss")
    await club("Di: Same as #2")
    assert (await table(club))[0] == (1, "Ann", 1)
    exported = csv.DictReader(io.StringIO((await club.download("/export matches")).decode("utf-8-sig")))
    assert [(row["event"], row["side"]) for row in exported if row["match"]] == [("", ""), ("Cup", "first")]


async def test_a_swiss_with_a_late_entry_a_leaver_and_corrections(club):
    await start(club, "swiss", f"{FOUR}, Eve, Fay", "rounds:4")
    assert await games(club, 1) == ["Ann-Di", "Eve-Bob", "Cy-Fay"]
    await results(club, "Ann Di win", "Bob Eve win")
    (await club("/event next")).refuses("board 3: Cy – Fay")
    (await club("Cy: Leave")).shows("becomes a forfeit")
    await club.env.advance_time(600)
    assert [names for _, names in club.notices()] == [{"Olga"}]
    await club("/player add Gus")
    await club("/event add Gus")
    await club.apply("/event bye Gus 0.5 round:1")
    (await club("/event next")).shows("Forfeited by leaving", "Cy – Fay")
    await club("Apply")
    assert sorted(name for game in await games(club, 2) for name in game.split("-")) == [
        "Ann",
        "Bob",
        "Di",
        "Eve",
        "Fay",
        "Gus",
    ]
    await club("Cy: Join")
    await club.apply("/event result Di Ann win")
    await club.apply("/event bye Gus 1 round:1")
    points = {name: points for _, name, points in await table(club)}
    assert points == {"Di": 1, "Bob": 1, "Fay": 1, "Gus": 1, "Ann": 0, "Cy": 0, "Eve": 0}
    await club.apply("/fix void 2")
    assert (await rows(club, "pairings"))[1]["result"] == ""
    await club.apply("/fix restore 2")
    assert (await rows(club, "pairings"))[1]["result"] == "loss"


@pytest.mark.parametrize("kind", ["swiss", "night"])
async def test_a_bye_by_hand_leaves_at_most_one_more(club, kind):
    await start(club, kind, f"{FOUR}, Eve")
    had_a_bye = []
    for number in (1, 2, 3):
        for game in await games(club, number):
            white, black = game.split("-")
            if black:
                await results(club, f"{white} {black} draw")
            else:
                had_a_bye.append(white)
        if number == 1:
            await club(f"/event bye {next(name for name in ('Ann', 'Bob') if name not in had_a_bye)} 1")
        if number < 3:
            await club.apply("/event next")
    assert len(had_a_bye) == len(set(had_a_bye)) == 3


async def test_pairing_by_hand_and_taking_a_round_back_lose_no_result(club):
    await start(club, "swiss", f"{FOUR}, Eve, Fay")
    (await club("/event pair Ann Bob")).shows("Di meets Eve")
    assert await games(club, 1) == ["Ann-Bob", "Di-Eve", "Cy-Fay"]
    stale = await club("Cy: My game")
    await results(club, "Ann Bob win")
    (await club("/event undo")).shows("Results that stay", "Ann – Bob")
    await club("Apply")
    assert "taken back" in text_of(page(club, "Round 1"))
    (await club.click("Cy", stale, "I won")).refuses("changed or taken back")
    preview = await club("/event next")
    await club("/event remove Fay")
    (await club.click("Olga", preview, "Apply")).refuses("has changed since")
    await club.apply("/event next")
    assert await games(club, 1) == ["Ann-Bob", "Cy-Di", "Eve-"]
    assert (await rows(club, "pairings"))[0]["result"] == "win"


async def test_a_stuck_swiss_has_ways_out(club):
    await club("/event create Cup swiss rounds:4")
    await club(f'/event add "{FOUR}"')
    (await club("/event next")).shows("round robin")
    for number in (1, 2, 3):
        await club.apply("/event next")
        await results(club, *(f"{game.replace('-', ' ')} draw" for game in await games(club, number)))
    assert (await club("/event next")).refuses("/event pair").buttons == ["Allow rematches", "End the event"]
    await club("Allow rematches")
    await club("Apply")
    assert len(await games(club, 4)) == 2


async def test_a_knockout_moves_on_by_itself_and_a_late_correction_is_the_organisers_choice(club):
    await start(club, "knockout")
    (await club("/event result Ann Di draw")).refuses("needs a winner")
    await results(club, "Ann Di win", "Bob Cy win")
    assert {user.name for user in page(club, "Round 2").mentions} == {"Ann", "Bob"}
    await club.apply("/event result Cy Bob win")
    assert await games(club, 2) == ["Ann-Cy"]
    assert [names for _, names in club.notices()] == [{"Ann", "Cy"}]
    await results(club, "Ann Cy win")
    (await club("/fix edit 1 result:loss")).shows("No longer fits", "Ann – Cy", "/event next")
    await club("Apply")
    assert (await table(club))[0][:2] == (1, "Ann")
    (await club("/event next")).shows("To be played again")
    await club("Apply")
    assert await games(club, 2) == ["Di-Cy"]


async def test_an_ended_table_outlives_merging_and_forgetting(club):
    await start(club, "round-robin", "@Ann, @Bob, Zed", "points:3/1/0")
    await results(club, "Zed Ann win", "Ann Bob draw", "Zed Bob forfeit-win")
    await club.apply("/event end")
    await club.apply("/player link Zed @Cy")
    await club.apply("/player forget Ann")
    (await club("/event remove Bob event:Cup")).refuses("is over")
    assert await table(club) == [(1, "Cy", 6), (2, "Former player", 1), (2, "Bob", 1)]
    assert "🥇 Cy · 6" in text_of(page(club, "Podium"))
    await club("/event end undo:true")
    assert "reopened" in text_of(page(club, "Podium"))


async def test_boxes_go_up_and_down(club):
    await start(club, "boxes", f"{FOUR}, Eve, Fay", "box_size:3")
    await results(club, "Ann Bob win", "Ann Cy win", "Bob Cy win", "Fay Di win", "Fay Eve win", "Di Eve win")
    await club("/event show")
    (await club("Bob")).shows("rank 2, on 1", "lost to Ann", "Sonneborn-Berger")
    await club.apply("/event end")
    assert "Box 1: 🥇 Ann · Cy goes down\nBox 2: Fay goes up" in text_of(page(club, "Podium"))
    (await club("/event create Next boxes like:Cup")).shows("Box 1: Ann, Fay, Bob", "Box 2: Di, Cy, Eve")


async def test_a_sheet_holds_the_pairings_and_teams_play_as_one(club):
    await start(club, "round-robin", "@Ann + @Bob, @Cy + @Di, Eve + Fay")
    field = (await club("/sheet")).result.modal["components"][0]["component"]["value"]
    assert field == "1. Cy + Di - Eve + Fay \n1. Ann + Bob - Cy + Di \n1. Eve + Fay - Ann + Bob \n"
    filled = [f"{line}{result}" for line, result in zip(field.splitlines(), ("3-1", "-/+", ""), strict=True)]
    (await club("Form: " + "\n".join([*filled, "Ann beat Fay"]))).shows(
        "Cup gets 1 game and 1 forfeit", "not its games: 4"
    )
    await club("Apply")
    assert (await table(club))[0] == (1, "Cy + Di", 2)
    await club.apply("/fix import 1")
    assert [row["result"] for row in await rows(club, "pairings")] == ["", "", ""]


async def test_an_event_with_nothing_played_is_called_off(club):
    card = await start(club, "night")
    (await club("/event end")).shows("Call off Cup")
    await club("Apply")
    assert "called off" in club.now_showing(card)
    (await club("/event list")).shows("none yet")


async def test_the_largest_event_fits_discords_limits(club):
    names = [f"{'*_' * 28} {number}" for number in range(512)]
    await club.load("name,rating\n" + "\n".join(f"{name},{1000 + n}" for n, name in enumerate(names)))
    await club("/event create Open knockout")
    for first in range(0, 512, 64):
        await club.slash("Olga", "event add", players=", ".join(names[first : first + 64]))
    (await club("Ann: Join")).refuses("at most 512")
    await club.apply("/event next")
    pages = [text_of(m) for m in club.channel.history() if m.embeds and m.embeds[0].title == "Round 1"]
    assert sum(text.count(" – ") for text in pages) == 256
    (await club("/event show")).shows("page 1 of 26")


def trf_line(number, name, *cells):
    return f"001 {number:>4}      {name:<33}".ljust(91) + "  ".join(cells)


TRF = "\n".join(
    [
        "012 Spring Open",
        trf_line(1, "Lee, Ann", "   3 w 1", "   2 b  "),
        trf_line(2, "Ray, Bob", "   5 b +", "   1 w  "),
        trf_line(3, "Orr, Cy", "   1 b 0", "   7 - -"),
        trf_line(5, "Day, Di", "   2 w -", "0000 - U"),
        trf_line(7, "Fox, Ed", "0000 - H", "   3 - -", "0000 - H"),
    ]
)


async def test_an_unfinished_trf_file_is_carried_on(club):
    await club.load(TRF)
    assert {name: points for _, name, points in await table(club)} == {
        "Lee, Ann": 1, "Ray, Bob": 1, "Day, Di": 1, "Fox, Ed": 0.5, "Orr, Cy": 0,
    }  # fmt: skip
    assert len(await club.ratings()) == 2
    assert "Lee, Ann" in (await club("/event next")).refuses("no result")
    (await club.upload(TRF)).shows("Nothing to add")
    (await club.upload(TRF.replace("2 b  ", "2 b =").replace("1 w  ", "1 w ="))).shows("Spring Open gets 1 game")
    await club("Apply")
    await club.apply("/event next")
    assert "Fox, Ed-" in await games(club, 3)
    (await club("/event list")).shows("Swiss · 5 entrants")
    (await club.upload(TRF.replace("   1 b 0", "   1 b 1"))).refuses("round 1")


@pytest.mark.untranslated("Tournament")
async def test_a_trf_file_whose_totals_are_stale_is_read_by_its_results(club):
    lines = [trf_line(1, "Ann", "   2 w 1"), trf_line(2, "Bob", "   1 b 0")]
    await club.load("\n".join(f"{line[:80]} 3.5{line[84:]}" for line in lines).replace("Ann", "Amy"))
    assert await table(club) == [(1, "Amy", 1), (2, "Bob", 0)]


@pytest.mark.parametrize("kind", ["night", "swiss", "round-robin", "double-knockout"])
async def test_our_own_file_of_an_event_in_progress_adds_nothing(club, kind):
    await start(club, kind)
    await results(club, f"{(await games(club, 1))[0].replace('-', ' ')} win")
    (await club.upload(await club.download("/export event-table trf"))).shows("Nothing to add")


async def test_a_round_robin_from_another_program_gets_its_missing_games(club):
    lines = [trf_line(n, f"P{n}", cell) for n, cell in enumerate(["   4 w 1", "   3 w 1", "   2 b 0", "   1 b 0"], 1)]
    text = "\n".join(["012 Closed", "042 2025/03/01", "092 Individual: Round-Robin", *lines])
    await club.load(text)
    assert len(await rows(club, "pairings")) == 6
    (await club.upload(text.replace("4 w 1", "4 w 0").replace("1 b 0", "1 b 1"))).shows("Other results", "P1 – P4")
    (await club.upload(text.replace("2025", "2024"))).shows("Closed 2024-03-01 gets 2 games")


async def test_a_second_report_is_not_taken_for_the_return_game(club):
    await start(club, "round-robin", options="rounds:6")
    for line in ("Ann: /report @Di win", "Ann: Event game", "Di: /report @Ann loss", "Di: Event game"):
        said = await club(line)
    said.shows("same game?")
    await club("Di: Same game")
    assert (await table(club))[0] == (1, "Ann", 1)


async def test_an_organiser_can_take_up_a_game_that_was_played_early(club):
    await club.play("Ann>Bob")
    await start(club, "knockout", "@Ann, @Bob")
    (await club("/event result Ann Bob win")).shows("same game?")
    await club("Same game")
    assert [row["match"] for row in await rows(club, "pairings")] == ["1"]


async def test_taking_a_draw_back_keeps_a_leavers_results(club):
    await start(club, "round-robin")
    await results(club, "Ann Di win")
    await club("Di: Leave")
    await club.apply("/event undo")
    await club.apply("/event next")
    assert (await table(club))[0] == (1, "Ann", 1)


async def test_a_guest_who_is_a_member_becomes_one_entrant(club):
    await start(club, "night", "@Bob, Zed")
    await results(club, "Zed Bob win")
    await club("Ann: Join")
    await club.apply("/player link Zed @Ann")
    assert await table(club) == [(1, "Ann", 1), (2, "Bob", 0)]


async def test_a_knockout_leavers_game_waits_for_the_organiser(club):
    await start(club, "knockout")
    await results(club, "Ann Di win")
    await club("Ann: Leave")
    await results(club, "Bob Cy win")
    assert (await rows(club, "pairings"))[-1]["result"] == ""
    (await club("/event end")).shows("Forfeited by leaving", "🥇 Bob")


async def test_pairing_two_forfeit_winners_is_previewed_and_seats_no_no_show(club):
    await start(club, "swiss", f"{FOUR}, Eve, Fay")
    await results(club, "Ann Di forfeit-win", "Bob Eve forfeit-win")
    (await club("/event pair Ann Bob")).shows("No longer a forfeit")
    await club("Apply")
    assert await games(club, 1) == ["Ann-Bob", "Cy-Fay"]


async def test_suspensions_and_corrections_name_the_events_that_they_touch(club):
    await start(club, "swiss")
    await results(club, "Ann Cy win", "Di Bob draw")
    (await club("/player suspend @Cy")).shows("Cy leaves ")
    (await club("/player suspend @Cy undo:true")).shows("Cy is still out of ", "/event add")
    await club.apply("/event end")
    preview = await club("/fix void-many @Ann @Cy since:2026-01-01")
    preview.shows("its final table follows", "against Cy", "since 1 Jan 2026")
