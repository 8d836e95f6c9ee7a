"""A typed report and a game on Lichess that lie days apart."""

import pytest

from tests.club import DAY


async def test_a_game_that_was_typed_before_its_player_linked_leaves_the_list(club):
    await club.link_accounts("Ann")
    game = await club.play_online("Ann", "Bob")
    for line in ("Ann: /report @Bob win", "Bob: Confirm"):
        await club(line)
    await club.env.advance_time(2 * DAY)
    await club.link_accounts("Bob")
    await club(f"Ann: /lichess report {game}")
    (await club("Ann: Same game")).shows("#1 counts")
    (await club("Ann: /lichess report")).shows("no new game")
    (await club(f"Bob: /lichess report {game}")).refuses("entered already, as #1")


@pytest.mark.parametrize(
    ("hours", "result", "is_asked"),
    [(18 * 24, "I won", False), (30, "I won", False), (2, "I won", True), (30, "Draw", True)],
)
async def test_a_game_from_lichess_with_another_result_is_offered_only_on_the_same_occasion(
    club, hours, result, is_asked
):
    await club.link_accounts("Ann", "Bob")
    for line in ("/event create League round-robin", "/event add @Ann,@Bob", "Start", "Apply"):
        await club(line)
    game = await club.play_online("Ann", "Bob", None)
    club.lichess.tournaments["tournament", "abcd1234"] = [club.lichess.games[game]]
    await club.apply("/lichess import abcd1234")
    await club.env.advance_time(hours * 3600)
    await club("Ann: My game")
    said = await club(f"Ann: {result}")
    said.shows("Is this the same game?" if is_asked else "Entered as #2")
