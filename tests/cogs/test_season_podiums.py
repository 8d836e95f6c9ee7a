"""A podium that was announced, and that a late result or a correction alters."""

import pytest

from tests.club import DAY

NEW_PODIUM = "The podium of Spring is now: 🥇 Bob, 1501 · 🥈 Ann, 1499"


async def end_with_a_report_open(club, report="Bob: /report @Ann win"):
    await club("/ladder settings confirm_hours:24")
    await club.play("Ann>Bob")
    await club.again(report)
    await club.env.advance_time(60)
    (await club.apply("/season end Spring")).shows("🥇 Ann")


@pytest.mark.parametrize("is_confirmed", [False, True])
async def test_a_report_that_counts_late_and_moves_a_medal_is_announced_once(club, is_confirmed):
    await end_with_a_report_open(club)
    if is_confirmed:
        await club("Ann: Confirm")
    await club.env.advance_time(2 * DAY)
    assert club.public_text().count(f"A late result has counted. {NEW_PODIUM}") == 1
    await club.apply("/season reopen")
    assert "A late result" not in club.public_text()


async def test_a_late_result_that_moves_no_medal_is_not_announced(club):
    await end_with_a_report_open(club, "Ann: /report @Bob win")
    await club("Bob: Confirm")
    assert "podium of" not in club.public_text()


async def test_a_correction_says_in_its_preview_and_its_notice_what_the_podium_becomes(club):
    await end_with_a_report_open(club)
    await club("Ann: Confirm")
    back = "The podium of Spring is now: 🥇 Ann, 1516 · 🥈 Bob, 1484"
    (await club("/fix void 2")).shows(back)
    (await club("Apply")).shows("Change made", back)
    assert NEW_PODIUM not in club.public_text()
    (await club("/fix void 1")).shows("Nobody is on the podium of Spring now.")


async def test_linking_a_guest_moves_no_medal(club):
    await club("/player add Ivo")
    await club.play("Ivo>Bob")
    await club.apply("/season end Spring")
    assert "podium of" not in await club.apply("/player link guest:Ivo member:@Cy")


async def test_several_late_results_make_one_line(club):
    await club.again("Cy: /report @Di win")
    await end_with_a_report_open(club)
    await club("Ann: Confirm")
    await club("Di: Confirm")
    assert club.public_text().count("A late result has counted") == 1
    assert "is now: 🥇 Cy, 1516 · 🥈 Bob, 1501 · 🥉 Ann, 1499" in club.public_text()
