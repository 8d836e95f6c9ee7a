"""A voided game that is restored goes back to its board, whatever was entered there and taken back meanwhile."""

import pytest

from tests.cogs.test_challenge_ladder import ladder, play, positions  # noqa: F401


async def test_a_challenges_game_comes_back_with_its_turn(ladder):  # noqa: F811
    await play(ladder, "Bob", "Ann")  # BACDE
    await play(ladder, "Di", "Ann")  # BDACE. In the other order, the two wins would give DBACE.
    await ladder.apply("/fix void 1")
    for line in ("Bob: /report @Ann loss", "Bob: Event game", "Bob: Cancel"):
        await ladder(line)
    assert await positions(ladder) == "DABCE"
    await ladder.apply("/fix restore 1")
    assert await positions(ladder) == "BDACE"
    assert [row["match"] for row in await ladder.rows("/export event-pairings")] == ["1", "2"]


async def voided_game(club, voiding="/fix void 1"):
    await club("/event create Open swiss")
    await club('/event add "@Ann, @Bob"')
    await club.apply("/event next")
    await club("/event result Ann Bob win")
    await club.apply(voiding)


async def points(club):
    return {row["player"]: float(row["points"]) for row in await club.rows("/export event-table")}


@pytest.mark.parametrize(
    ("voiding", "restoring"),
    [("/fix void 1", "/fix restore 1"), ("/fix void-many Ann", "/fix void-many Ann undo:true")],
)
async def test_a_rounds_game_comes_back_once_the_result_after_it_is_voided(club, voiding, restoring):
    await voided_game(club, voiding)
    await club("/event result Bob Ann win")
    await club.apply("/fix void 2")
    assert "friendly" not in await club.apply(restoring)
    assert await points(club) == {"Ann": 1, "Bob": 0}


@pytest.mark.parametrize("result", ["win", "forfeit-win"])
async def test_a_board_keeps_its_newer_result_and_the_preview_says_so(club, result):
    await voided_game(club)
    await club(f"/event result Bob Ann {result}")
    (await club.apply("/fix restore 1")).shows("#1 is no longer the game of", "as a friendly")
    assert await points(club) == {"Ann": 0, "Bob": 1}


async def test_of_two_games_that_come_back_together_the_newer_keeps_their_board(club):
    await voided_game(club, "/fix void-many Ann")
    await club("/event result Bob Ann win")
    await club.apply("/fix void-many Ann")
    (await club.apply("/fix void-many Ann undo:true")).shows("#1 is no longer the game of", "as a friendly")
    assert await points(club) == {"Ann": 0, "Bob": 1}


async def test_games_that_come_back_together_name_only_the_final_positions(ladder):  # noqa: F811
    await play(ladder, "Bob", "Ann")  # BACDE
    await play(ladder, "Di", "Ann")  # BDACE
    await ladder.apply("/fix void-many Ann")
    restored = await ladder.apply("/fix void-many Ann undo:true")
    restored.shows("Bob is 1st and Ann is 3rd", "Di is 2nd and Ann is 3rd")
