from pathlib import Path

from bot.storage import restoring


async def test_voiding_replays_instead_of_subtracting(club):
    await club.play("Ann>Bob", "Bob>Cy", "Cy>Ann")
    before = await club.ratings()
    (await club("/fix void 1 reason:wrong board")).shows("Who moves", "Bob 1501 → 1516 (+15.3)")
    assert await club.ratings() == before
    await club("Apply")
    assert await club.ratings() == {"Ann": 1483.26, "Bob": 1516, "Cy": 1500.74}
    assert "Void #1: Ann beat Bob\nReason: wrong board" in club.public_text()
    (await club("Di: /match 1")).shows("is void", "wrong board", "Olga")
    (await club("Di: /match 2")).shows("1500 → 1516")
    await club.apply("/fix restore 1")
    assert await club.ratings() == before


async def test_counters_are_rebuilt(club):
    await club.play("Bob>Ann", *["Ann>Bob"] * 6, "Bob>Ann", "Ann>Bob")
    for number in (1, 8):
        await club.apply(f"/fix void {number}")
    rating = 1500
    for _ in range(7):
        rating += 32 / (1 + 10 ** ((2 * rating - 3000) / 400))
    (await club("/profile @Ann")).shows("7W 0L in 7 games", "Streak: 7 wins", "Form: WWWWWWW", f"Peak: {rating:.0f}")


async def test_a_player_whose_only_match_is_void_leaves_the_table(club):
    await club.play("Ann>Bob")
    (await club("/fix void 1")).shows("Ann leaves the table")
    await club("Apply")
    assert await club.ratings() == {}


async def test_editing_each_part_of_a_match(club):
    await club("/record @Ann @Bob win score:3-1")
    await club.play("Ann>Bob")
    (await club.apply("/fix edit 1 result:loss")).shows("Ann beat Bob 3-1 → Ann lost to Bob")
    assert await club.ratings() == {"Ann": 1501.47, "Bob": 1498.53}
    await club.apply("/fix edit 2 when:2025-06-01")
    assert await club.ratings() == {"Ann": 1498.53, "Bob": 1501.47}
    await club.apply("/fix edit 1 player:@Cy opponent:@Di score:0-2")
    assert await club.ratings() == {"Ann": 1516, "Bob": 1484, "Cy": 1484, "Di": 1516}
    await club.apply("/fix edit 1 places:@Cy > @Di > @Olga")
    assert (await club.ratings())["Olga"] == 1484
    (await club("/match 1")).shows("Cy lost to Di 0-2 → Cy > Di > Olga")
    (await club("/fix edit 1 result:win")).refuses("with places")
    (await club("/fix edit 2")).refuses("changes nothing")
    (await club("/fix edit 2 player:Bob")).refuses("twice")


async def test_a_set_rating_holds_from_its_date_and_can_be_undone(club):
    await club.play("Ann>Bob")
    await club.apply("/fix rating Bob 1600 when:yesterday")
    assert await club.ratings() == {"Ann": 1520.48, "Bob": 1579.52}
    (await club("/fix rating Bob 1700 undo:true")).refuses("1600")
    await club.apply("/fix rating Bob 1600 undo:true")
    assert await club.ratings() == {"Ann": 1516, "Bob": 1484}


async def test_apply_works_from_the_current_history_once_and_after_a_restart(club):
    await club.play("Ann>Bob")
    await club("/fix void 1")
    await club.play("Bob>Cy")
    await club.restart()
    held = club.newest_id("proposals")
    await club("Apply")
    assert await club.ratings() == {"Bob": 1516, "Cy": 1484}
    (await club.click_id("Olga", f"apply:{held}")).refuses("answered already")


async def test_a_preview_can_be_cancelled_and_expires(club):
    await club.play("Ann>Bob")
    await club("/fix void 1")
    (await club("Cancel")).shows("Nothing was changed")
    await club("/fix void 1")
    await club.env.advance_time(3601)
    (await club("Apply")).refuses("over an hour old")
    assert len(await club.ratings()) == 2
    assert "Void" not in await club("/fix log")


async def test_the_log_is_paged(club):
    await club.play(*["Ann>Bob"] * 9)
    (await club("/fix log")).shows("Record #9", "Olga · 1 Jan 2026 00:00 UTC", "page 1 of 2")
    (await club("Next")).shows("Record #1:")


async def test_apply_does_what_its_preview_named_or_nothing(club):
    await club.play("Ann>Bob")
    for season in ("One", "Two"):
        await club.env.advance_time(60)
        await club.play("Cy>Di")
        await club.apply(f"/season end {season}")
    for day in ("2025-12-01", "2025-12-02"):
        await club.apply(f"/fix rating Ann 1700 when:{day}")
    await club("/player add Zed")
    for line, other in (
        ("/player forget Zed", "/player link Zed @Ann"),
        ("/season reopen", "/season reopen"),
        ("/fix rating Ann 1700 undo:true", "/fix rating Ann 1700 undo:true"),
        ("/fix void 1", "/fix edit 1 opponent:@Di"),
        ("/ladder settings k:20 rerate:true", "/ladder settings start:1000 rerate:true"),
    ):
        stale = await club(line)
        await club.apply(other)
        before = await club.table()
        (await club.click("Olga", stale, "Apply")).refuses("changed since that preview")
        assert await club.table() == before
    (await club("/season list")).shows("One")


async def test_a_button_from_before_a_restore_is_not_the_new_rows(club, cli):
    await club.play("Ann>Bob", "Cy>Di")
    cli("backup", "copy.db")
    lines = ("Di: /report @Bob loss", "Ann: /challenge @Cy", "/fix void 1")
    report, challenge, preview = [await club(line) for line in lines]
    apply = preview.message.components[0].children[0].custom_id
    await club.restart(meanwhile=lambda: restoring.restore_all(club.env.bot.database.path, Path("copy.db")))
    for line in ("Cy: /report @Bob win", "Di: /challenge @Cy", "/fix void 2"):
        await club(line)
    for label in ("Confirm", "Dispute"):
        (await club.click("Bob", report, label)).refuses("restored a backup")
    (await club.click_id("Bob", "confirm:3:0")).refuses("restored a backup")  # As format 1 wrote it.
    (await club.click("Cy", challenge, "Accept")).refuses()
    (await club.click_id("Olga", apply)).refuses()
    assert await club.ratings() == {"Ann": 1516, "Bob": 1484, "Cy": 1516, "Di": 1484}


async def test_white_stays_with_its_player_through_an_edit(club):
    await club.load("white,black,result\nAnn,Bob,1-0")
    await club.apply('/fix edit 1 places:"Bob > Ann"')
    assert b'[White "Ann"]\n[Black "Bob"]\n[Result "0-1"]' in await club.download("/export matches format:pgn")
