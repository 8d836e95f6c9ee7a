import pytest


@pytest.mark.parametrize(
    ("last_day", "next_day"), [("2025-01-31", "2025-02-01"), ("2025-03-30", "2025-03-31"), ("2025-10-26", "2025-10-27")]
)
async def test_a_season_ends_with_its_last_day_on_the_servers_clock(club, last_day, next_day):
    await club("/server settings timezone:Europe/Berlin")
    await club.load(f"date,winner,loser\n{last_day} 23:30,A,B\n{next_day} 00:30,C,D")
    (await club.apply(f"/season end Winter reset:full when:{last_day}")).shows("2025; ratings go back", "🥇 A, 1516")
    assert await club.ratings() == {"A": 1500, "B": 1500, "C": 1516, "D": 1484}
    (await club(f"/record @Ann @Bob win when:{last_day}")).shows("changes the final table of Winter")
    await club("Apply")
    assert "C ·" not in (await club("/leaderboard season:winter")).shows("1516  A ·", "1516  Ann")


async def test_ending_listing_and_reopening(club):
    (await club("/season end Empty")).refuses("No match")
    await club("/player add @Cy rating:1900")
    await club.play("Ann>Bob", "Cy>Di")
    before = await club.ratings()
    await club.apply("/season end Spring reset:half")
    assert "🥇 Cy, 1903\n🥈 Ann, 1516\n🥉 Di, 1497\n\nMost improved\nAnn, +16.0" in club.public_text()
    assert await club.ratings() == {"Ann": 1508, "Bob": 1492, "Cy": 1701.45, "Di": 1498.55}
    (await club("Ann: /season list")).shows("Spring 🥇 Cy 1903", "halfway")
    (await club("/season end spring")).refuses("already")
    (await club("Ann: /report @Bob win when:yesterday")).refuses("ended season Spring")
    (await club("/fix void 1")).shows("changes the final table of Spring")
    await club.apply("/season reopen")
    assert await club.ratings() == before
    (await club("/leaderboard season:Spring")).refuses("None has ended")


async def test_a_past_table_keeps_its_own_records_and_rules(club):
    await club.play("Ann>Bob", "Cy>Di")
    await club.apply("/season end One")
    await club.env.advance_time(60)
    await club.play("Ann>Bob", "Ann>Bob")
    await club.env.advance_time(60)
    await club.apply("/season end Two")
    await club.env.advance_time(60)
    await club("/ladder settings qualify_games:50")
    await club("/player retire Ann")
    (await club("/leaderboard season:One")).shows("1  1516  Ann · 1W 0L", "Cy")
    assert "Cy" not in (await club("/leaderboard season:Two")).shows("1  1544  Ann · 2W 0L")


async def test_a_reset_spares_a_starting_rating_that_is_still_unused(club):
    await club.play("Ann>Bob")
    await club.apply("/season end One reset:full")
    await club("/player add New rating:1900")
    assert (await club.ratings())["New"] == 1900


async def test_a_leavers_return_does_not_change_who_won(club):
    await club.play("Ann>Bob")
    await club("/player retire Ann")
    await club.apply("/season end One")
    await club("/player retire Ann undo:true")
    (await club("/season list")).shows("🥇 Bob")
