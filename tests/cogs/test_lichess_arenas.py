"""Whom the preview of an arena names, and whom it must not."""

import pytest

from bot.demo.lichess import made_up_game

pytestmark = pytest.mark.untranslated("Ivo", "Jun", "Kit")
EVERYONE = "Count everyone's games, and add the others as guests"


@pytest.fixture
async def arena(club):
    """Ann beat Bob in the second in which one stranger beat another. She also played a stranger."""
    await club.link_accounts("Ann", "Bob", "Cy")
    games = [
        ("Ivo", "Jun", "white", 0),
        ("ann_plays", "bob_plays", "white", 0),
        ("Kit", "ann_plays", "black", 1),
        ("cy_plays", "bob_plays", None, 2),
    ]
    club.lichess.tournaments["tournament", "abcd1234"] = [
        made_up_game(f"arena00{n}", white, black, club.now - 10**7 + turn * 10**6, winner)
        for n, (white, black, winner, turn) in enumerate(games)
    ]
    return club


async def test_the_preview_names_the_unlinked_usernames_with_members_opponents_first(arena):
    (await arena("/lichess import abcd1234")).shows("/lichess link (Kit, Ivo and Jun): 2 games")


@pytest.mark.parametrize("meanwhile", [None, "/fix import 1", "/fix edit 1 result:loss when:2025-12-01"])
async def test_a_forgotten_player_is_neither_named_nor_brought_back(arena, meanwhile):
    await arena.apply("/lichess import abcd1234")
    if meanwhile:
        await arena.apply(meanwhile)
    await arena.apply("Ann: /privacy forget")
    members_only = (await arena("/lichess import abcd1234")).shows("With a player who has been forgotten")
    everyone = (await arena(EVERYONE)).shows("Preview")
    assert "ann_plays" not in members_only.text + everyone.text
    assert b"ann_plays" not in arena.stored_bytes()
    everyone.shows("Ivo beat Jun", "forgotten: 2 games")
    await arena("Apply")
    (await arena("/history ann_plays")).refuses()
    assert not [trace for trace in (b"ann_plays", b"arena001", b"arena002") if trace in arena.stored_bytes()]


async def test_a_forgotten_player_does_not_come_back_on_another_ladder(arena):
    await arena.apply("/lichess import abcd1234")
    await arena.apply("Ann: /privacy forget")
    await arena("/ladder create blitz")
    await arena("/lichess import abcd1234 ladder:blitz")
    await arena(EVERYONE)
    await arena("Apply")
    assert (await arena.table("blitz")).keys() == {"Bob", "Cy", "Ivo", "Jun"}


async def test_games_that_cannot_be_told_from_a_forgotten_players_are_all_left_out(arena):
    await arena.apply("/lichess import abcd1234")
    for name in ("Ann", "Bob"):
        await arena.apply(f"{name}: /privacy forget")
    said = (await arena("/lichess import abcd1234")).shows("Nothing to add", "forgotten: 4 games")
    assert "_plays" not in said
