"""A challenge ladder. Its players are Ann to Eve, so positions are written by their initials."""

import random

import pytest

from tests.club import DAY


@pytest.fixture
async def ladder(club):
    club.join("Eve")
    club.join("Fay")
    club.card = await club("/event create Squash challenge")
    await club('/event add "@Ann, @Bob, @Cy, @Di, @Eve"')
    await club.apply("Start")
    return club


async def positions(club):
    return "".join(row["player"][0] for row in await club.rows("/export event-table"))


async def play(club, challenger, opponent, result="I won"):
    message = (await club(f"{challenger}: /challenge @{opponent}")).shows("place in Squash")
    accepted = await club.click(opponent, message, "Accept")
    await club.click(challenger, accepted, result)
    return await club(f"{opponent}: Confirm")


async def test_a_challenger_who_wins_takes_the_place_and_those_between_drop_one(ladder):
    (await ladder("Eve: /challenge @Ann")).refuses("Ann is out of your reach", "You can reach Di, Cy and Bob")
    (await ladder("Bob: /challenge @Eve")).refuses("Eve is out of your reach")
    (await play(ladder, "Eve", "Bob")).shows("Eve takes 2nd place in Squash. Bob, Cy and Di drop one.", "1516")
    assert await positions(ladder) == "AEBCD"
    assert "1 Ann\n 2 Eve\n 3 Bob" in ladder.now_showing(ladder.card)
    for opponent, result in (("Cy", "I lost"), ("Bob", "Draw")):
        (await play(ladder, "Di", opponent, result)).shows("Nobody moves")
    assert await positions(ladder) == "AEBCD"
    await ladder("/event show")
    (await ladder("Eve")).shows("Started 5th", "beat Bob · took 2nd")


async def test_a_player_sees_whom_they_may_challenge_and_why_not_the_others(ladder):
    (await ladder("Ann: Challenge")).shows("You are 1st", "Nobody above you")
    await ladder("Cy: /challenge @Bob")
    for line in ("Eve: /challenge", "Eve: Challenge"):
        said = (await ladder(line)).shows("You are 5th", "Bob has a challenge open", "Cy has a challenge open")
        assert said.buttons == ["Challenge Di"]
    (await ladder("Di: /challenge @Bob")).refuses("Bob has a challenge open")
    (await ladder("Cy: /challenge @Ann")).refuses("Cy has a challenge open")
    (await ladder("Eve: Challenge Di")).shows("for 4th place")
    (await ladder.click("Eve", said, "Challenge Di")).refuses("open already")
    (await ladder("Fay: /challenge @Ann")).shows("Fay (1500) challenges Ann")  # She is not on it.


async def test_a_report_that_waits_keeps_the_challenge_open(ladder):
    await ladder("Cy: /challenge @Bob")
    (await ladder("Cy: /report @Bob win")).shows("Was this the event's game?")
    await ladder("Cy: Event game")
    (await ladder("Di: /challenge @Bob")).refuses("Bob has a challenge open")
    await ladder.env.advance_time(3600)
    assert not ladder.notices()
    await ladder("Bob: Confirm")
    assert await positions(ladder) == "ACBDE"


async def test_a_friendly_moves_nobody(ladder):
    await ladder.play("Eve>Ann")
    message = await ladder("Cy: /challenge @Bob")
    for line in ("Cy: /report @Bob win", "Cy: Friendly", "Bob: Confirm"):
        await ladder(line)
    assert await positions(ladder) == "ABCDE"
    assert "challenges Bob for 2nd place" in ladder.now_showing(message)


async def test_the_same_two_wait_a_week(ladder):
    await play(ladder, "Cy", "Bob")
    await ladder.env.advance_time(7 * DAY - 60)
    (await ladder("Bob: /challenge @Cy")).refuses("can be played again from 8 Jan")
    await ladder.env.advance_time(60)
    await play(ladder, "Bob", "Cy")
    assert await positions(ladder) == "ABCDE"


async def test_an_unanswered_challenge_is_a_forfeit_once_an_organiser_confirms_it(ladder):
    message = await ladder("Di: /challenge @Ann")
    await ladder.env.advance_time(7 * DAY)
    assert ladder.notices()[-1][1] == {"Ann"}
    await ladder.env.advance_time(7 * DAY + 60)
    assert "Is it a forfeit?" in ladder.notices()[-1][0]
    assert ladder.notices()[-1][1] == {"Olga"}
    assert await positions(ladder) == "ABCDE"
    (await ladder("Di: Confirm forfeit")).refuses("Only an organiser")
    (await ladder("Ann: No forfeit")).refuses("Only an organiser")
    (await ladder("Di: /challenge @Ann")).refuses("waits for an organiser")
    second = await ladder("Confirm forfeit")
    await ladder("/pending")
    (await ladder.apply("Confirm forfeit")).shows("Di takes 1st place in Squash. Ann, Bob and Cy drop one.")
    (await ladder.click("Olga", second, "Apply")).refuses("settled already")
    assert await positions(ladder) == "DABCE"
    assert "Di won by forfeit" in ladder.now_showing(message)
    assert ladder.sql("SELECT count(*) FROM matches") == [(0,)]
    await ladder.apply("/event result Di Ann double-forfeit")
    assert await positions(ladder) == "ABCDE"


async def test_backing_out_goes_to_an_organiser_and_calling_off_ones_own_does_not(ladder):
    await ladder("Cy: /challenge @Bob")
    (await ladder("Cy: Decline")).shows("called off")
    assert ladder.sql("SELECT count(*) FROM pairings") == [(0,)]
    for lines, settler in ((["Bob: Decline"], "Olga"), (["Bob: Accept", "Bob: Call off"], "Cy")):
        message = await ladder("Cy: /challenge @Bob")
        for line in lines:
            await ladder(line)
        assert "An organiser decides whether Bob forfeits" in ladder.now_showing(message)
        await ladder(f"{settler}: No forfeit")
        assert "called off" in ladder.now_showing(message)
    assert await positions(ladder) == "ABCDE"


async def test_voiding_a_game_moves_the_positions_back_and_restoring_it_forward(ladder):
    await play(ladder, "Eve", "Bob")
    await play(ladder, "Di", "Eve")
    assert await positions(ladder) == "ADEBC"
    await ladder.env.advance_time(30 * DAY)
    (await ladder.apply("/fix void 1")).shows("In Squash, Eve is 5th and Bob is 2nd")
    assert await positions(ladder) == "ABCDE"
    assert "open challenge" not in ladder.now_showing(ladder.card)
    await ladder.apply("/fix restore 1")
    assert await positions(ladder) == "ADEBC"
    await ladder.apply("/fix edit 2 result:loss")
    assert await positions(ladder) == "AEBCD"
    (await ladder("/event undo")).refuses("/fix void")


async def test_a_game_that_is_voided_in_time_is_played_again(ladder):
    await play(ladder, "Cy", "Bob")
    await ladder.apply("/fix void 1")
    await ladder("Cy: I lost")
    (await ladder("Bob: Confirm")).shows("Nobody moves")


async def test_a_newcomer_starts_last_with_one_challenge_of_any_reach(ladder):
    await ladder("Fay: Join")
    assert len((await ladder("Fay: Challenge")).buttons) == 5
    await ladder("Fay: Challenge Ann")
    await ladder("Fay: Decline")  # One that she calls off is not used up.
    await play(ladder, "Fay", "Ann", "I lost")
    (await ladder("Fay: /challenge @Bob")).refuses("out of your reach")
    await ladder("Olga: Join")
    await ladder("/challenge")
    (await ladder("1. Ann")).shows("Olga challenges Ann for 1st place")


async def test_a_paused_player_keeps_their_place_and_is_in_nobodys_way(ladder):
    await ladder("/event away Cy")
    (await ladder("Di: Pause")).shows("You are paused")
    assert "Cy (paused)" in ladder.now_showing(ladder.card)
    (await ladder("Eve: /challenge @Cy")).refuses("Cy is paused")
    (await ladder("Di: /challenge @Bob")).refuses("Di is paused")
    assert (await ladder("Eve: Challenge")).buttons == ["Challenge Ann", "Challenge Bob"]
    await ladder("/event here Cy")
    await ladder("Di: I'm back")
    assert (await ladder("Eve: Challenge")).buttons == ["Challenge Bob", "Challenge Cy", "Challenge Di"]


async def test_a_leaver_starts_last_unless_an_organiser_puts_them_back(ladder):
    message = await ladder("Cy: /challenge @Ann")
    (await ladder("Ann: Leave")).shows("you start last")
    assert "called off" in ladder.now_showing(message)
    await ladder("Bob: Leave")
    await ladder("/event add @Bob")
    await ladder("Ann: Join")
    await ladder("Fay: Join")
    assert await positions(ladder) == "BCDEAF"
    (await ladder("Ann: /challenge @Bob")).refuses("out of your reach")


async def test_an_organiser_runs_it_for_guests_and_a_link_keeps_the_place(ladder):
    await ladder('/player add "Fay Oak"')
    await ladder('/event add "Fay Oak"')
    (await ladder('/event add "@Olga + @Fay"')).refuses("plays alone")
    await ladder('/event pair Bob "Fay Oak"')
    assert "Fay Oak challenges Bob for 2nd place" in ladder.public_text()
    (await ladder('/event result "Fay Oak" Bob win')).shows("Fay Oak takes 2nd place")
    (await ladder("Cy: /challenge")).shows("Fay Oak")
    (await ladder("Cy: Challenge Fay Oak")).shows("Accepted")
    (await ladder("/event pair Eve Ann")).shows("Preview", "out of reach")
    await ladder("Fay: Join")
    await ladder.apply('/player link "Fay Oak" @Fay')
    assert await positions(ladder) == "AFBCDE"
    await ladder("Fay: /privacy forget")
    await ladder("Fay: Apply")
    assert [row["player"] for row in await ladder.rows("/export event-table")][-2:] == ["Eve", "Former player"]
    assert ladder.sql("SELECT status FROM challenges ORDER BY id") == [("played",), ("withdrawn",)]


async def test_a_late_forfeit_moves_only_its_challenger(ladder):
    await ladder("Di: /challenge @Ann")
    await ladder("Ann: Decline")
    await play(ladder, "Eve", "Di")
    (await ladder.apply("Confirm forfeit")).shows("Di takes 1st place")
    assert await positions(ladder) == "DABCE"


async def test_a_result_announces_the_place_as_it_is_after_other_challenges(ladder):
    await ladder("Cy: /challenge @Bob")
    await ladder("Cy: My game")
    report = await ladder("Cy: I won")
    report.message = report.messages[-1]
    await play(ladder, "Di", "Ann")
    (await ladder.click("Bob", report, "Confirm")).shows("Cy takes 3rd place")
    assert await positions(ladder) == "DACBE"


@pytest.mark.parametrize(("before", "meanwhile"), [(15 * DAY, 0), (13 * DAY, 2 * DAY), (None, 0)])
async def test_a_cancelled_report_is_no_way_round_a_forfeit(ladder, before, meanwhile):
    await ladder("Di: /challenge @Ann")
    await (ladder.env.advance_time(before) if before else ladder("Ann: Decline"))
    await ladder("Ann: My game")
    await ladder("Ann: I won")
    await ladder.env.advance_time(meanwhile)
    await ladder("Ann: Cancel")
    await ladder.apply("Confirm forfeit")
    assert await positions(ladder) == "DABCE"


async def test_a_game_that_is_played_again_takes_a_new_turn_and_one_that_is_restored_its_old_one(ladder):
    await play(ladder, "Di", "Ann")
    await play(ladder, "Bob", "Di")
    for line, expected in (("/fix void 1", "ABCDE"), ("/fix restore 1", "BDACE"), ("/fix void 1", "ABCDE")):
        await ladder.apply(line)
        assert await positions(ladder) == expected
    await ladder("/event result Di Ann win")
    assert await positions(ladder) == "DABCE"


async def test_a_leaver_starts_below_a_newcomer_until_an_organiser_takes_that_back(ladder):
    await ladder("Fay: Join")
    await ladder("Ann: Leave")
    (await ladder("Ann: I'm back")).refuses("Press Join to start last")
    await ladder("Ann: Join")
    assert await positions(ladder) == "BCDEFA"
    (await ladder.apply("/event bye Ann undo:true")).shows("Ann is 1st")
    (await ladder("/event bye Ann undo:true")).refuses("has lost no place")
    (await ladder("/player retire Bob")).shows("Squash. /event remove takes them out")


async def test_undoing_a_link_leaves_each_game_with_whoever_played_it(ladder):
    await ladder("/player add Oak")
    await ladder("/event add Oak")
    await ladder("Fay: Join")
    await ladder.apply("/player link Oak @Fay")
    await play(ladder, "Fay", "Bob")
    await ladder("Fay: /challenge @Ann")
    await ladder.apply("/player link Oak undo:true")
    assert await positions(ladder) == "AFBCDEO"
    for line in ("Ann: Accept", "Fay: I won", "Ann: Confirm"):
        await ladder(line)
    assert await positions(ladder) == "FABCDEO"


async def test_undoing_a_merge_that_brought_a_suspension_revives_the_challenge(ladder):
    await ladder("Di: /challenge @Ann")
    await ladder("/player add Oak")
    await ladder("/player suspend Oak")
    await ladder.apply("/player merge Oak Ann")
    await ladder.apply("/player merge Oak undo:true")
    for line in ("Ann: Accept", "Di: I won", "Ann: Confirm"):
        await ladder(line)
    assert await positions(ladder) == "DABCE"


async def test_in_its_channel_it_is_found_on_any_ladder(ladder):
    await ladder("/ladder create casual")
    await ladder("/ladder settings ladder:casual default:true")
    assert "for 1st place" not in await ladder("Bob: /challenge @Ann ladder:casual")
    (await ladder("Di: /challenge @Ann")).shows("for 1st place", "— main")


async def test_the_next_one_starts_from_its_positions(ladder):
    await play(ladder, "Eve", "Di")
    await ladder("Bob: Leave")
    await ladder.apply("/event end")
    await ladder("/event create Squash challenge like:Squash")
    await ladder("Apply")
    assert await positions(ladder) == "ACED"


async def test_the_reach_is_set_from_the_card(ladder):
    await ladder("Options")
    await ladder("Form: reach:1")
    assert (await ladder("Eve: Challenge")).buttons == ["Challenge Di"]


async def test_it_ends_with_a_podium_and_is_exported(ladder):
    await play(ladder, "Di", "Ann")
    message = await ladder("Eve: /challenge @Cy")
    for what in ("event-table", "event-pairings"):
        for kind in ("xlsx", "html", "pdf", "png"):
            assert await ladder.download(f"/export {what} {kind}")
    (await ladder("/export event-table trf")).refuses("TRF holds rounds")
    await ladder("/event end")
    (await ladder.apply("End without them")).shows("🥇 Di\n🥈 Ann\n🥉 Bob", "Challenges that are called off")
    assert "called off" in ladder.now_showing(message)
    (await ladder("Eve: /challenge @Di")).shows("Eve (1500) challenges Di")


async def test_challenges_that_overlap_move_players_in_their_order_of_play(ladder):
    dice, order, open_now = random.Random(5), ["Ann", "Bob", "Cy", "Di", "Eve"], []
    for _ in range(40):
        free = [name for name in order if all(name not in both for both in open_now)]
        if len(free) > 1 and dice.random() < 0.7:
            higher, lower = sorted(dice.sample(free, 2), key=order.index)
            if "Apply" in (await ladder(f"/event pair {lower} {higher}")).buttons:
                await ladder("Apply")
            open_now.append((lower, higher, ladder.sql("SELECT max(round) FROM pairings")[0][0]))
        elif open_now:
            lower, higher, number = open_now.pop(dice.randrange(len(open_now)))
            await ladder.again(f"/event result {lower} {higher} win round:{number}")
            order.remove(lower)
            order.insert(order.index(higher), lower)
            assert await positions(ladder) == "".join(name[0] for name in order)


async def test_a_forfeit_that_is_corrected_to_a_game_keeps_its_turn(ladder):
    for line in ("Di: /challenge @Ann", "Ann: Decline", "Confirm forfeit", "Apply"):
        await ladder(line)
    await play(ladder, "Bob", "Di")
    await ladder.apply("/event result Di Ann win score:3-0")
    assert await positions(ladder) == "BDACE"


async def test_a_report_that_is_restored_takes_its_turn_then(ladder):
    for line in ("Di: /challenge @Ann", "Ann: Accept", "Di: I won", "Di: Cancel", "Di: Call off", "Fay: Join"):
        await ladder(line)
    await play(ladder, "Eve", "Di")
    await ladder.apply("/fix restore 1")
    assert await positions(ladder) == "DABCEF"


@pytest.mark.parametrize("has_run_out", [False, True])
async def test_voiding_a_game_brings_back_the_forfeit_that_was_due(ladder, has_run_out):
    await ladder("Di: /challenge @Ann")
    await (ladder.env.advance_time(15 * DAY) if has_run_out else ladder("Ann: Decline"))
    await ladder("/event result Di Ann loss")
    await ladder.apply("/fix void 1")
    await ladder("/pending")
    await ladder.apply("Confirm forfeit")
    assert await positions(ladder) == "DABCE"


async def test_undoing_a_link_calls_off_a_challenge_that_was_made_from_the_guests_place(ladder):
    await ladder("/player add Oak")
    await ladder("/event add Oak")
    await ladder.apply("/player link Oak @Fay")
    message = await ladder("Fay: /challenge @Ann")
    await ladder.apply("/player link Oak undo:true")
    assert "called off" in ladder.now_showing(message)
    (await ladder("Bob: /challenge @Ann")).shows("for 1st place")


async def test_a_link_says_the_place_and_keeps_a_pause_and_its_undo_the_order_of_entry(ladder):
    for line in ("/player add Oak", "/event add Oak", "Fay: Join", "Fay: Pause"):
        await ladder(line)
    (await ladder.apply("/player link Oak @Fay")).shows("In Squash, Fay is 6th")
    assert "Fay (paused)" in ladder.now_showing(ladder.card)
    ladder.join("Gus")
    await ladder("Gus: Join")
    await ladder.apply("/player link Oak undo:true")
    assert await positions(ladder) == "ABCDEOFG"
