"""Made-up events that name their game."""

from tests.cogs.test_events import results, start


async def played(club):
    return [row["game"] for row in await club.rows("/export matches")][1:]


async def test_every_way_in_gives_a_boards_match_the_events_game(club):
    card = await start(club, "round-robin", options="game:Azul")
    assert "— Azul · main" in club.now_showing(card)
    await results(club, "@Ann @Bob win")
    await club("Cy: My game")
    await club("Cy: I won")
    await club("Bob: Confirm")
    await club("/record @Ann @Cy win")
    await club("Event game")
    await club("/record @Bob @Di win game:Go")
    await club("Event game")
    await club("/sheet")
    await club("Form: Ann beat Di\nOlga beat Cy")
    await club("Apply")
    assert await played(club) == ["Azul", "Azul", "Azul", "Go", "Azul", ""]


async def test_a_friendly_that_a_sheet_takes_up_gets_the_game_until_the_sheet_is_undone(club):
    await start(club, "round-robin", "@Ann, @Bob", "game:Azul")
    await club("/record @Ann @Bob win")
    await club("Friendly")
    await club("/sheet")
    await club("Form: 1. Ann - Bob 1-0")
    await club("Apply")
    assert await played(club) == ["Azul"]
    await club.apply("/fix import 1")
    assert await played(club) == [""]


async def test_options_names_the_game_for_the_matches_that_name_none_and_for_those_to_come(club):
    await start(club, "round-robin")
    await results(club, "@Ann @Bob win")
    await club("Options")
    (await club("Form: game:Azul")).shows("Azul becomes the game of #1")
    await club("Apply")
    await club("Options")
    (await club("Form: game:Go")).shows("stays on #1")
    await club("Apply")
    await results(club, "@Cy @Di win")
    await club("Options")
    await club("Form: game:none")
    await club("Apply")
    await results(club, "@Ann @Cy win")
    assert await played(club) == ["Azul", "Go", ""]


async def test_the_game_keeps_one_spelling_and_passes_to_the_next_event(club):
    card = await start(club, "round-robin", "@Ann, @Bob", "game:azul")
    (await club("/record @Cy @Di win game:AZUL")).shows("at azul")
    await club.apply("/fix edit 1 game:Azul")
    assert "— Azul · main" in club.now_showing(card)
    (await club("/event create Next knockout like:Cup")).shows("— Azul · main")
    (await club("/event create Other knockout like:Cup game:none")).shows("— main")
