"""Dates stay as they were written, whatever happens to the time zone or the host's clock."""

import pytest

from bot.upkeep import clock

DATED = "date,winner,loser\n2025-03-01,A,B\n2025-03-02,A,B\n2025-03-02 23:30,B,C\n2026-01-01,C,A"


@pytest.mark.parametrize("zone", ["Europe/Berlin", "America/Los_Angeles", "Pacific/Kiritimati"])
async def test_a_change_of_zone_moves_no_date_and_doubles_no_game(club, zone):
    await club.load(DATED)
    await club.apply("/fix rating A 1600 when:2025-03-01")
    await club.apply("/season end Spring when:2025-03-02")
    await club.env.advance_time(12 * 3600)
    before, old_export = await club.table(), await club.download("/export matches")
    old_pgn = await club.download("/export matches format:pgn")
    assert "Preview" not in await club(f"/server settings timezone:{zone}")
    for number, day in enumerate(("1 Mar 2025", f"2 Mar 2025 23:30 {zone}", "2 Mar 2025", "1 Jan 2026"), 1):
        assert (await club(f"/match {number}")).text.endswith(f"· {day}")
    (await club("/season list")).shows("Ended 2 Mar 2025")
    for file in (DATED, old_export, old_pgn):
        (await club.upload(file)).shows("Nothing to add")
    assert await club.table() == before
    assert b"\r\n2025-03-01,A,B,win" in await club.download("/export matches")


async def test_a_date_keeps_its_place_in_its_day_in_the_new_zone(club):
    await club.load("date,winner,loser\n2025-03-01,A,B")
    await club("/server settings timezone:Europe/Berlin")
    await club.load("date,winner,loser\n2025-03-01,A,B\n2025-03-01,B,A")
    assert await club.ratings() == {"A": 1498.53, "B": 1501.47}
    (await club.apply("/season end Winter when:2025-03-01")).shows("🥇 B, 1501")


async def test_a_change_of_zone_that_reorders_games_is_previewed(club):
    await club.load("date,winner,loser\n2025-03-01,A,B\n2025-03-01 23:30+00:00,B,A")
    assert await club.ratings() == {"A": 1501.47, "B": 1498.53}
    await club.apply("/server settings timezone:Europe/Berlin")  # Where the second game was after midnight.
    assert await club.ratings() == {"A": 1498.53, "B": 1501.47}


async def test_todays_bare_date_keeps_its_order_through_an_export(club):
    await club.load("date,winner,loser\n2026-01-01,A,B")
    await club.env.advance_time(3600)
    await club.play("B>A")
    await club.env.advance_time(3 * 86_400)
    for ladder in ("csv", "pgn"):
        await club(f"/ladder create {ladder}")
        await club.load(await club.download(f"/export matches format:{ladder}"), ladder=ladder)
        assert await club.ratings(ladder) == {"A": 1498.53, "B": 1501.47}


async def test_a_sheet_keeps_its_date(club):
    await club("/sheet when:yesterday")
    await club.apply("Form: A beat B")
    await club("/server settings timezone:Asia/Tokyo")
    assert (await club("/match 1")).text.endswith("· 31 Dec 2025")


async def test_now_is_never_before_the_newest_fact(club, monkeypatch):
    await club.play("Ann>Bob")
    await club.env.advance_time(3600)
    await club("/ladder settings k:10")
    true_now = clock.now
    monkeypatch.setattr(clock, "now", lambda: true_now() - 600_000)
    await club("/ladder settings k:50")
    await club.play("Cy>Di")
    (await club("/ladder list")).shows("K 50")
    assert (await club.ratings())["Cy"] == 1525


async def test_a_clock_that_was_far_ahead_holds_nothing_back_once_its_match_is_void(club, monkeypatch):
    true_now = clock.now
    with monkeypatch.context() as patch:
        patch.setattr(clock, "now", lambda: true_now() + 365 * 86_400_000)
        await club.play("Ann>Bob")
    await club.apply("/fix void 1")
    (await club("/record @Cy @Di win")).shows("1 Jan 2026")
