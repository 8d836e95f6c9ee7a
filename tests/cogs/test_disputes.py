"""Disputes, and the question whether two entries are one game."""

import pytest

from tests.club import DAY

HOUR = 3600


async def test_players_settle_a_dispute_between_them(club):
    report = await club("Ann: /report @Bob win")
    asked = (await club("Bob: Dispute")).shows("is disputed", "What really happened?")
    assert asked.messages[1].flags.ephemeral
    assert (await club("Bob: I won")).shows("Bob says: Ann lost to Bob", "Ann can accept").private
    assert [names for _, names in club.notices()] == [{"Ann"}]
    for member in ("Bob", "Cy"):
        (await club(f"{member}: Accept")).refuses("Only the reporter")
    await club("Ann: Accept")
    assert "Match #1\nAnn lost to Bob" in club.now_showing(report)
    assert await club.ratings() == {"Ann": 1484, "Bob": 1516}
    await club.env.advance_time(10 * DAY)
    assert len(club.notices()) == 1


async def test_another_score_a_game_that_was_not_played_and_a_changed_mind(club):
    await club("Ann: /report @Bob win score:3-0")
    await club("Bob: Dispute")
    await club("Bob: Another score")
    (await club("Form: 2-3")).shows("Bob says: Ann beat Bob 3-2")
    stale = await club("Ann: /pending")
    await club("Bob: Dispute")
    await club("Bob: We did not play")
    (await club.click("Ann", stale, "Accept #1")).shows("no longer what is said", "it was not played")
    (await club("Ann: Accept")).shows("was cancelled")
    await club("Cy: /report @Di win")
    await club("Di: Dispute")
    (await club("Di: It was right")).shows("#2 counts")
    assert await club.ratings() == {"Cy": 1516, "Di": 1484}


async def test_the_organisers_are_told_when_the_players_do_not_agree(club):
    await club("/server settings timezone:UTC")
    await club("Ann: /report @Bob win")
    await club("Bob: Dispute")
    await club("Bob: Draw")
    (await club("Ann: Ask an organiser")).shows("They do not agree")
    assert [names for _, names in club.notices()] == [{"Ann"}, {"Olga"}]
    await club("/pending")
    await club("Change #1")
    await club("Olga: As disputed: Ann drew with Bob")
    (await club("Apply")).shows("✅ Edit #1", "Nothing is waiting")
    assert await club.ratings() == {"Ann": 1500, "Bob": 1500}


async def test_a_disputers_own_report_is_offered_as_the_correction(club):
    await club("Ann: /report @Bob win")
    await club("Bob: Dispute")
    (await club("Bob: /report @Ann win")).shows("same game?", "disputed")
    await club("Bob: Same game")
    await club("Ann: Accept")
    assert await club.ratings() == {"Ann": 1484, "Bob": 1516}
    (await club("/pending")).shows("Nothing is waiting")


async def test_a_disputers_score_goes_to_the_reporter(club):
    await club("Ann: /report @Bob win score:3-0")
    await club("Bob: Dispute")
    await club("Bob: /report @Ann loss score:2-3")
    await club("Bob: Same game")
    assert await club.ratings() == {}
    (await club("Ann: Accept")).shows("Ann beat Bob 3-2")


@pytest.mark.parametrize(
    "second", ["Bob: /report @Ann loss", "Ann: /report @Bob win", "Bob: /report @Ann win", "/record @Bob @Ann draw"]
)
@pytest.mark.parametrize("hours", [0, 3, 24 * 60])
async def test_any_open_report_between_the_same_players_raises_the_question(club, second, hours):
    await club("Ann: /report @Bob win")
    await club.env.advance_time(hours * HOUR)
    assert (await club(second)).shows("same game?", "#1").buttons == ["Same game", "Another game"]


async def test_a_reporter_can_mend_their_own_report(club):
    report = await club("Ann: /report @Bob win")
    await club("Ann: /report @Bob loss")
    (await club("Ann: Same game")).shows("Ann lost to Bob", "Waiting for Bob")
    await club.click("Bob", report, "Confirm")
    assert await club.ratings() == {"Ann": 1484, "Bob": 1516}


async def test_another_result_for_a_counted_game_adds_nothing(club):
    await club.play("Ann>Bob")
    await club("Bob: /report @Ann win")
    (await club("Bob: Same game")).refuses("/fix edit 1")
    await club("/record @Bob @Ann win")
    (await club("Same game")).shows("Ann beat Bob → Ann lost to Bob")


async def test_a_game_entered_while_the_question_stood_is_asked_about_too(club):
    await club.play("Ann>Bob")
    question = await club("Ann: /report @Bob win")
    await club.again("Bob: /report @Ann loss")
    assert "#1" not in (await club.click("Ann", question, "Another game")).shows("same game?", "#2")


@pytest.mark.parametrize("case", ["after midnight", "disputed", "guest names", "guest names first"])
async def test_a_sheet_names_a_likely_repeat(club, case):
    if case == "guest names first":
        await club.load("date,winner,loser\n2025-01-01,Ann Lee,Bob Ray")
    await club.env.advance_time(20 * HOUR)
    await club("Ann: /report @Bob win")
    await club("Bob: Dispute" if case == "disputed" else "Bob: Confirm")
    await club.env.advance_time(4.5 * HOUR if case == "after midnight" else 0)
    await club("/sheet")
    line = {"after midnight": "Ann beat Bob", "disputed": "Bob beat Ann"}.get(case, "Ann Lee beat Bob Ray")
    (await club(f"Form: {line}\nCy beat Di")).shows("Are these the same games?", f"Line 1, {line}, may be #")


async def test_a_report_is_matched_with_a_sheet_that_used_guest_names(club):
    await club("/sheet")
    await club.apply("Form: Ann Lee beat Bob Ray")
    (await club("Bob: /report @Ann loss")).shows("same game?", "Ann Lee beat Bob Ray")
    (await club("Bob: Same game")).shows("#1 counts")


async def test_a_mended_file_is_not_imported_twice(club):
    rows = [f"P{n % 5},Q{n % 7}" for n in range(20)]
    await club.load("\n".join(["winner,loser", *rows]))
    (await club.upload("\n".join(["winner,loser", "New,P0", *rows]))).shows("Are these the same games?", "And 10 more")
    await club.load("date,winner,loser\n2025-05-05,A,B")
    (await club.upload("date,winner,loser\n2025-05-05,B,A")).shows("Row 2, B beat A, may be #21")
    assert "same games" not in await club.upload("date,winner,loser\n2025-05-06,A,B")


async def test_an_organiser_may_overrule_her_opponent_but_never_quietly(club):
    told = "The organiser played in it, and overruled Bob"
    report = await club("/report @Bob win")
    await club("Bob: Dispute")
    (await club("/fix edit 1 score:1-0")).shows("Preview", told)
    await club("Apply")
    assert told in club.now_showing(report)
    report = await club.again("Bob: /report @Olga win")
    (await club.click("Olga", report, "Cancel")).shows("Preview", "Drop #2", told)
    await club("Apply")
    assert told in club.now_showing(report)
    assert (await club("/fix log")).text.count(told) == 2


async def test_an_old_button_confirms_no_version_that_its_player_has_not_seen(club):
    await club("Ann: /report @Bob loss")
    seen = await club("Bob: /pending")
    await club("Ann: /report @Bob win")
    await club("Ann: Same game")
    (await club.click("Bob", seen, "Confirm #1")).shows("now says: Ann beat Bob")
    assert await club.ratings() == {}


async def test_a_dispute_about_partners_counts_once(club):
    await club("Ann: /report @Cy win partner:@Bob opponent_partner:@Di")
    await club("Cy: Dispute")
    (await club("Cy: /report @Ann loss partner:@Bob opponent_partner:@Di")).shows("same game?")
    (await club("Cy: Same game")).shows("Entered as #2")
    await club("Ann: /pending")
    (await club("Ann: Accept #1")).shows("#1 is cancelled")


async def test_restoring_and_linking_name_a_likely_repeat(club):
    await club("/player add Zed")
    await club.play("Ann>Bob", "Ann>Zed")
    (await club("/player link Zed @Bob")).shows("May be one game", "#2 and #1")
    await club.apply("/fix void 1")
    await club.play("Ann>Bob")
    (await club("/fix restore 1")).shows("Is it in already?", "#3")


async def test_a_half_confirmed_report_counts_when_one_answer_becomes_enough(club):
    await club('Ann: /report-group "@Ann, @Bob, @Cy"')
    await club("Bob: Confirm")
    await club("/ladder settings confirmation:anyone")
    assert await club.ratings() == {"Ann": 1516, "Bob": 1500, "Cy": 1484}


async def test_the_organiser_is_told_of_a_report_whose_opponent_is_forgotten(club):
    await club("/server settings timezone:UTC")
    await club("Ann: /report @Bob win")
    await club.apply("Bob: /privacy forget")
    assert [names for _, names in club.notices()] == [{"Olga"}]


async def test_several_who_give_the_same_order_have_all_agreed(club):
    await club('Ann: /report-group "@Ann, @Bob, @Cy"')
    for member in ("Bob", "Cy"):
        await club(f'{member}: /report-group "@Cy, @Bob, @Ann"')
        await club(f"{member}: Same game")
    await club("Ann: Accept")
    assert await club.ratings() == {"Ann": 1484, "Bob": 1500, "Cy": 1516}


async def test_a_sole_organiser_can_uphold_her_own_win_openly(club):
    await club("/report @Bob win")
    await club("Bob: Dispute")
    await club("/pending")
    await club("Change #1")
    (await club("As reported")).shows("Preview", "overruled Bob")


async def test_a_member_can_contest_a_report_against_her_unlinked_guest(club):
    await club("/player add name:Bob Ray")
    await club("Ann: /report-guest guest:Bob Ray result:win")
    await club("Bob: /report @Ann win")
    (await club("Bob: Same game")).shows("Bob Ray says: Ann lost to Bob Ray", "an organiser settles it")


async def test_details_of_the_same_game_are_kept_or_named(club):
    await club("/ladder settings confirm_hours:2")
    await club("Ann: /report @Bob win")
    await club("Ann: /report @Bob win score:3-1")
    (await club("Ann: Same game")).shows("Ann beat Bob 3-1", "It counts by itself")
    await club("Bob: /report @Ann loss side:first")
    (await club("Bob: Same game")).shows("#1 counts", "It keeps the side that it had")


async def test_changing_ones_story_mentions_nobody_again(club):
    await club("Ann: /report @Bob win")
    for answer in ("I won", "Ask an organiser", "Draw", "Ask an organiser", "I won"):
        await club("Bob: Dispute")
        await club(f"Bob: {answer}")
    assert len(club.notices()) == 2
