"""Events that follow one another: their names, and whom a night pairs. All are made up."""

import pytest

from tests.club import DAY
from tests.cogs.test_events import games, results, start, table


async def draw_all(club):
    await results(club, *(f"{game.replace('-', ' ')} draw" for game in await games(club, 1)))
    await club.apply("/event end")


async def test_like_copies_the_newest_of_that_name_and_says_which(club):
    await start(club, "boxes", "@Ann, @Bob, @Cy, @Di", "box_size:2")
    await results(club, "Ann Bob win", "Cy Di win")
    await club.apply("/event end")
    await club.env.advance_time(7 * DAY)
    (await club("/event create Cup boxes like:Cup")).shows("4 entrants from Cup 2026-01-01.", "Box 1: Ann, Cy")
    await club("Cancel")
    await club("/player add Eve rating:1000")
    await club("/event add Eve")
    await club.apply("/event next")
    await results(club, "Cy Ann win", "Di Bob win", "Di Eve win", "Bob Eve win")
    await club.apply("/event end")
    await club.env.advance_time(7 * DAY)
    third = await club("/event create Cup boxes like:cup")
    third.shows("5 entrants from Cup 2026-01-08.", "Box 1: Cy, Di\n", "Box 2: Ann, Bob, Eve")


@pytest.mark.parametrize(
    ("days", "first", "second"), [(7, "Cup 2026-01-01", "Cup 2026-01-08"), (0, "Cup 2026-01-01 (1)", "Cup 2026-01-01")]
)
async def test_a_bare_name_means_the_newest_event_and_each_keeps_a_name_of_its_own(club, days, first, second):
    await start(club, "night", "@Ann, @Bob")
    await draw_all(club)
    await club.env.advance_time(days * DAY)
    await club("/event create Cup night")
    (await club('/event add "@Cy, @Di" event:Cup')).shows(f"to {second}")
    await club.apply("/event next event:Cup")
    (await club("/event list")).shows(f"{first} · 🥇 Ann and Bob", f"{second} · running")
    offered = await club.members["Olga"].autocomplete(club.channel, "event show", "event", "cup")
    assert [choice["value"] for choice in offered] == [second, first]
    for name, players in [(first, {"Ann", "Bob"}), (second, {"Cy", "Di"}), ("Cup", {"Cy", "Di"})]:
        assert {player for _, player, _ in await table(club, f'event:"{name}"')} == players
    (await club(f'/event create Other night like:"{first}"')).shows(f"from {first}.", "Ann", "Bob")


async def test_a_running_event_answers_to_its_own_name_but_like_takes_the_newest(club):
    await start(club, "night", "@Ann, @Bob")
    await club.env.advance_time(7 * DAY)
    await club("/event create Cup night")
    await club('/event add @Cy event:"Cup 2026-01-08"')
    assert {player for _, player, _ in await table(club, "event:Cup")} == {"Ann", "Bob"}
    (await club("/event create Other night like:Cup")).shows(
        "1 entrant from Cup 2026-01-08. Cup 2026-01-08 is still running"
    )


@pytest.mark.parametrize("seconds", [DAY, 14 * DAY + 60, 90 * DAY])
async def test_a_night_avoids_the_last_nights_opponents_however_long_ago_they_were(club, seconds):
    names = [f"P{letter}" for letter in "abcdefghijkl"]
    await club.load("name,rating\n" + "\n".join(f"{name},{1200 + 40 * n}" for n, name in enumerate(names)))
    await club("/event create Cup night")
    await club(f'/event add "{", ".join(names)}"')
    await club("/event next")
    met = []
    for _ in range(3):
        await club("Apply")
        met += [frozenset(game.split("-")) for game in await games(club, 1)]
        await draw_all(club)
        await club.env.advance_time(seconds)
        await club("/event create Cup night like:Cup")
    assert len(set(met)) == len(met) == 18


async def test_a_night_avoids_the_opponents_of_a_recent_friendly(club):
    for name, rating in {"Eve": 1600, "Fay": 1590, "Gus": 1500, "Hal": 1490}.items():
        await club(f"/player add {name} rating:{rating}")
    await club.play("Eve=Fay")
    await club("/event create Cup night")
    await club('/event add "Eve, Fay, Gus, Hal"')
    await club.apply("/event next")
    assert await games(club, 1) == ["Gus-Eve", "Hal-Fay"]


async def test_the_next_night_has_whoever_went_home_early_but_not_whoever_was_removed(club):
    await start(club, "night")
    await results(club, *(f"{game.replace('-', ' ')} draw" for game in await games(club, 1)))
    await club("Bob: Leave")
    await club("/event remove Ann")
    await club.apply("/event end")
    (await club("/event create Next night like:Cup")).shows("3 entrants from Cup. I left out Ann, whom an organiser")
    await club("Apply")
    assert {name for _, name, _ in await table(club)} == {"Bob", "Cy", "Di"}
