"""Who wins, goes up and goes down, wherever that is said. The events are made up, and seeds go by order of entry."""

import pytest

from bot.demo.transcript import text_of
from tests.club import Club
from tests.cogs.test_events import FOUR, page, results, rows, start, table

EIGHT = f"{FOUR}, Eve, Fay, Gus, Hal"


def in_order(*names):
    """Everyone beats those who are named after them."""
    return [f"{winner} {loser} win" for index, winner in enumerate(names) for loser in names[index + 1 :]]


async def end(club):
    """Returns the preview."""
    preview = await club("/event end")
    if "End without them" in preview.buttons:
        preview = await club("End without them")
    await club("Apply")
    return preview


async def next_boxes(club):
    preview = await club("/event create Next boxes like:Cup")
    lines = preview.messages[-1].embeds[0].fields[-1].value.splitlines()
    return [set(line.partition(": ")[2].split(", ")) for line in lines]


async def assert_announced(club, lines):
    (await end(club)).shows(lines)
    assert lines in text_of(page(club, "Podium"))


async def test_whoever_played_nothing_goes_down_and_a_box_with_no_games_has_no_winner(club):
    await start(club, "boxes", EIGHT, "box_size:4")
    await results(club, *in_order("Ann", "Bob", "Di"))
    await assert_announced(club, "Box 1: 🥇 Ann · Cy goes down\nBox 2: no games\n")
    assert [(rank, name) for rank, name, _ in await table(club)][:4] == [(1, "Ann"), (2, "Bob"), (3, "Di"), (4, "Cy")]
    (await club("/event show")).shows("Cy (no games) ▼", "Eve (no games)")
    (await club("Cy")).shows("rank 4", "played no game ranks last")
    assert "Podiums" not in await club("/profile Eve")
    assert await next_boxes(club) == [{"Ann", "Bob", "Di"}, {"Cy", "Eve", "Fay", "Gus", "Hal"}]


async def test_a_top_box_with_no_games_names_no_winner_anywhere(club):
    card = await start(club, "boxes", EIGHT, "box_size:4")
    await results(club, *in_order("Hal", "Gus", "Fay", "Eve"))
    await assert_announced(club, "Box 1: no games · Di (level, so by seed) goes down\nBox 2: Hal goes up")
    assert "ended with no winner" in club.now_showing(card)
    (await club("/event list")).shows("Cup · no winner")
    assert "Podiums" not in await club("/profile Ann")
    (await club("/profile Hal")).shows("🥇 Cup (box 2)")


async def test_a_leavers_forfeits_do_not_make_up_for_playing_nothing(club):
    await start(club, "round-robin")
    await results(club, "Ann Di win", "Bob Di win")
    await club("Bob: Leave")
    await end(club)
    assert await table(club) == [(1, "Ann", 2), (2, "Bob", 1), (3, "Di", 0), (4, "Cy", 1)]


async def test_winners_who_leave_keep_their_gold_and_pass_on_the_promotion(club):
    card = await start(club, "boxes", EIGHT, "box_size:4")
    await results(club, *in_order("Ann", "Bob", "Cy", "Di"), *in_order("Eve", "Fay", "Gus", "Hal"))
    await club("Ann: Leave")
    await club("/event remove Eve")
    await assert_announced(club, "Box 1: 🥇 Ann · Di goes down\nBox 2: 🥇 Eve · Fay goes up")
    assert "🥇 Ann" in club.now_showing(card)
    (await club("/event list")).shows("🥇 Ann")
    (await club("/profile Ann")).shows("🥇 Cup")
    assert await next_boxes(club) == [{"Bob", "Cy", "Fay"}, {"Di", "Gus", "Hal"}]


async def test_when_the_last_has_left_nobody_else_goes_down(club):
    await start(club, "boxes", EIGHT, "box_size:4")
    await results(club, *in_order("Ann", "Bob", "Cy", "Di"), *in_order("Eve", "Fay", "Gus", "Hal"))
    await club("Di: Leave")
    await assert_announced(club, "Box 1: 🥇 Ann\nBox 2: Eve goes up")
    assert await next_boxes(club) == [{"Ann", "Bob", "Cy", "Eve"}, {"Fay", "Gus", "Hal"}]


async def test_level_winners_share_the_gold_and_one_goes_up(club):
    card = await start(club, "boxes", options="box_size:2")
    await results(club, "Ann Bob draw", "Cy Di draw")
    await assert_announced(
        club,
        "Box 1: 🥇 Ann and Bob · Bob (level, so by seed) goes down\nBox 2: 🥇 Cy and Di · Cy (level, so by seed) goes up",
    )
    assert "🥇 Ann and Bob" in club.now_showing(card)


async def test_the_draw_names_whoever_it_moves_to_fill_a_box(club):
    await start(club, "boxes", EIGHT, "box_size:4")
    await results(club, *in_order("Ann", "Bob", "Cy", "Di"), *in_order("Eve", "Fay", "Gus", "Hal"))
    await club("Ann: Leave")
    await club("Bob: Leave")
    await end(club)
    (await club("/event create Next boxes like:Cup")).shows("Fay moves from box 2 to box 1.")
    await club("Cancel")
    preview = await club("/event create Again boxes like:Next")  # A cycle that was never drawn passes its boxes on.
    preview.shows("Box 1: Eve, Fay, Cy\n")


@pytest.mark.parametrize("kind", ["night", "swiss"])
async def test_a_bye_that_was_asked_for_wins_no_medal(club, kind):
    card = await club(f"/event create Cup {kind}")
    await club('/event add "@Cy, @Ann, @Bob"')
    await club("/event bye Cy 1")
    await club.apply("/event next")
    assert "Leading" not in club.now_showing(card)
    await results(club, "Ann Bob draw")
    assert "Cy" not in (await end(club)).shows("🥇 Ann", "🥇 Bob")
    assert await table(club) == [(1, "Ann", 0.5), (1, "Bob", 0.5), (3, "Cy", 1)]
    assert "Cy" not in text_of(page(club, "Podium"))
    assert "Podiums" not in await club("/profile Cy")


async def test_a_win_by_forfeit_and_the_odd_fields_bye_count_as_turning_up(club):
    await start(club, "swiss", f"{FOUR}, Eve", "tiebreaks:none")
    await results(club, "Ann Cy forfeit-win", "Bob Di loss")
    await club("/event remove Cy")
    assert await table(club) == [(1, "Ann", 1), (1, "Di", 1), (1, "Eve", 1), (4, "Bob", 0), (5, "Cy", 0)]


async def test_a_knockout_that_is_ended_early_has_no_medal_for_those_who_never_played(club):
    await start(club, "knockout", "@Ann, @Bob, @Cy")
    await results(club, "Bob Cy win")
    assert [(rank, name) for rank, name, _ in await table(club)] == [(1, "Ann"), (1, "Bob"), (3, "Cy")]
    await assert_announced(club, "🥇 Bob\n🥈 Cy\n")
    assert [(rank, name) for rank, name, _ in await table(club)] == [(1, "Bob"), (2, "Cy"), (3, "Ann")]
    elsewhere = await Club.found(club.env, club.users)
    await elsewhere.load(await club.download("/export event-table trf"))
    await end(elsewhere)
    assert await table(elsewhere) == await table(club)


async def test_an_event_of_no_shows_has_no_medal(club):
    await start(club, "night", "@Ann, @Bob")
    await results(club, "Ann Bob double-forfeit")
    await assert_announced(club, "nobody takes a medal")


CLUB = ["Ada", "Ben", "Col", "Dee", "Eli", "Flo", "Gil", "Hub", "Ida", "Jon", "Kit", "Lou", "Max"]


async def boxes(club):
    return {row["player"]: int(row["box"]) for row in await rows(club, "table")}


async def test_a_relegated_no_show_stays_down_when_the_box_above_has_thinned(club):
    await start(club, "boxes", ", ".join(CLUB[:12]), "box_size:4")
    await results(club, *in_order(*CLUB[:3]), *in_order(*CLUB[4:8]), *in_order(*CLUB[8:12]))
    for name in CLUB[:3]:
        await club.apply(f"/event remove {name}")
    (await end(club)).shows("Dee goes down")
    assert await next_boxes(club) == [{"Eli", "Flo", "Gil"}, {"Dee", "Ida", "Jon"}, {"Hub", "Kit", "Lou"}]


async def test_newcomers_make_way_for_whoever_was_promoted(club):
    await start(club, "boxes", ", ".join(CLUB), "box_size:4")
    await results(club, *in_order(*CLUB[:4]), *in_order(*CLUB[4:8]), *in_order(*CLUB[8:]))
    await end(club)
    expected = await boxes(club) | {"Eli": 1, "Dee": 2, "Ida": 2, "Hub": 3}
    await club("/event create Cup boxes like:Cup")
    await club("Cancel")
    for name in ("New", "Nia", "Noa"):
        await club(f"/player add {name} rating:1550")
        await club(f"/event add {name}")
    await club.apply("/event next")
    found = await boxes(club)
    assert all(found[name] == expected[name] for name in ("Eli", "Dee", "Ida", "Hub"))
    assert all(abs(found[name] - expected[name]) <= 1 for name in CLUB)


@pytest.mark.parametrize("change", [["Bob: Leave", "Cy: Leave"], ['/event add "Ivo, Jun, Kai"']])
async def test_boxes_that_are_drawn_again_keep_every_result(club, change):
    await start(club, "boxes", EIGHT, "box_size:4")
    await results(club, "Eve Fay win", "Ann Di forfeit-win")
    await club.apply("/event undo")
    for line in [*(f"/player add {name} rating:1600" for name in ("Ivo", "Jun", "Kai")), *change]:
        await club(line)
    assert "no longer count" not in await club("/event next")
    await club("Apply")
    kept = [{row["player1"], row["player2"]} for row in await rows(club, "pairings") if row["result"]]
    assert sorted(kept, key=min) == [{"Ann", "Di"}, {"Eve", "Fay"}]


async def test_a_new_draw_names_the_results_that_it_has_no_board_for(club):
    await start(club, "round-robin", options="rounds:1")
    await results(club, "Ann Di draw")
    await club.apply("/event undo")
    await club("/player add Eve rating:1000")
    await club("/event add Eve")
    (await club("/event next")).shows("Results that no longer count", "Ann – Di", "stay rated")


async def test_a_real_win_by_forfeit_still_counts_when_the_no_show_leaves(club):
    await start(club, "round-robin", f"{FOUR}, Eve")
    await results(club, "Ann Cy forfeit-win", "Bob Di win")
    await club("Cy: Leave")
    await club.apply("/event next")
    last = [(4, "Cy", 0), (4, "Eve", 1)]  # Eve's only point came from Cy's leaving.
    assert (await table(club))[3:] == last
    elsewhere = await Club.found(club.env, club.users)
    await elsewhere.load(await club.download("/export event-table trf"))
    assert await table(elsewhere) == await table(club)
    await club("Cy: Join")
    assert (await table(club))[3:] == last
    await club.apply("/event pair Eve Cy")
    await results(club, "Eve Cy forfeit-win")
    assert (await table(club))[-1] == (5, "Cy", 0)


async def test_a_profile_has_the_podiums_medals_under_each_cycles_own_name(club):
    await start(club, "boxes", "@Ann, @Bob, @Cy, @Di, Eve, Fay", "box_size:3")
    await results(club, *in_order("Ann", "Bob", "Cy"), *in_order("Di", "Eve", "Fay"))
    await end(club)
    for name in ("Bob", "Cy", "Eve"):
        assert "Podiums" not in await club(f"/profile {name}")
    await club("/event end undo:true")
    assert "Podiums" not in await club("/profile Ann")
    await end(club)
    await club("/event create Cup night")
    (await club("/profile Ann")).shows("🥇 Cup 2026-01-01 (1) (box 1)")


@pytest.mark.parametrize(("result", "line"), [("draw", "14 share 1st place"), ("win", "7 share 1st place")])
async def test_a_rank_that_a_crowd_shares_takes_no_medal(club, result, line):
    await start(club, "night", ", ".join([*CLUB, "Ned"]))
    await results(club, *(f"{row['player1']} {row['player2']} {result}" for row in await rows(club, "pairings")))
    for text in ((await end(club)).text, text_of(page(club, "Podium"))):
        assert line in text and "🥇" not in text
    assert club.sql("SELECT count(medal) FROM entrants") == [(0,)]
    (await club("/event list")).shows(line.replace("share 1st", "sharing first"))
