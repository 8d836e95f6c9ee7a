"""Merges and links of players who are in a running event, and undoing them."""

import pytest

from tests.cogs.test_events import games, results, rows, start, table


@pytest.mark.parametrize("guest_is_first", [False, True])
async def test_linking_a_guest_to_a_suspended_member_keeps_their_games_in_the_event(club, guest_is_first):
    await club("/player add Zed rating:2000")
    await start(club, "night", "Zed, @Ann, @Bob, @Cy, @Di" if guest_is_first else "@Ann, @Bob, @Cy, @Di")
    if guest_is_first:
        await club.apply("/event undo")
        await club("/event bye Zed")
        await club.apply("/event next")
        await club.apply("/event bye Zed round:1 undo:true")
    else:
        await club("/event add Zed")
    (game,) = [game for game in await games(club, 1) if "Ann" in game]
    await results(club, f"Ann {game.replace('Ann', '').strip('-')} win")
    await club("/player suspend @Ann")
    await club.apply("/player link Zed @Ann")
    assert game in await games(club, 1)
    assert (await table(club))[0] == (1, "Ann", 1)
    (await club("/event show")).shows("Ann (left)")
    await club.apply("/player link Zed undo:true")
    assert game in await games(club, 1)
    assert (await table(club))[0] == (1, "Ann", 1)


async def test_undoing_a_merge_gives_no_game_to_a_later_duplicate_in_another_box(club):
    await start(club, "boxes", "Gil, @Bob, Ivy, @Cy, @Di", "box_size:3")
    await results(club, "Gil Bob win")
    await club("/player add Jules")
    await club("/player suspend Jules")
    await club.apply("/player merge Jules Gil")
    await club.apply("/player merge Ivy Gil")
    before = await rows(club, "table")
    await club.apply("/player merge Jules undo:true")
    assert await rows(club, "table") == before
    assert before[0]["player"] == "Gil"


async def test_undoing_a_link_keeps_colours_that_were_set_since(club):
    await start(club, "round-robin")
    await club("/player add Zed")
    await club("/player suspend Zed")
    await club.apply("/player link Zed @Ann")
    for line in ("/player suspend @Ann undo:true", "/event add @Ann", "/event pair @Di @Ann", "Ann: Leave"):
        await club(line)
    await club.apply("/player link Zed undo:true")
    assert await games(club, 1) == ["Di-Ann", "Bob-Cy"]
