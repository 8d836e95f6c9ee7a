"""A standing card that finds members a game. tests/process/test_online.py has the races."""

import json
from types import SimpleNamespace

import pytest

from bot.demo.transcript import text_of
from bot.services import teams
from bot.services.queues import advancing
from tests.club import DAY, Club

FOUR = ("Ann", "Bob", "Cy", "Di")


async def press(club, label, *names):
    return [await club(f"{name}: {label}") for name in names][-1]


def card(club):
    return next(text for text in map(text_of, reversed(club.public())) if text.startswith("Queue"))


def newest(club):
    return text_of(club.public()[-1])


async def full_queue(club):
    await club("/queue open 4")
    await press(club, "Join", *FOUR)


async def made_teams(club):
    await full_queue(club)
    await press(club, "Ready", *FOUR)


def elsewhere(club):
    other = Club(club.env, club.guild.create_text_channel("other"), club.members)
    other.guild = club.guild
    return other


async def test_a_full_queue_mentions_everyone_once_and_gives_the_fairest_teams(club):
    for name, rating in zip(FOUR, (1900, 1700, 1400, 1200), strict=True):
        await club(f"/player add @{name} rating:{rating}")
    await full_queue(club)
    assert "Are you ready?" in newest(club)
    await press(club, "Ready", "Ann", "Bob", "Cy", "Ann")
    assert "Team 1" not in club.public_text()
    await club("Di: Ready")
    assert all(part in newest(club) for part in ("Ann + Di", "Bob + Cy", "1550 · 50%"))  # 1900 + 1200 = 1700 + 1400
    assert "Nobody is waiting" in card(club)
    assert club.mentions() == dict.fromkeys(FOUR, 1)
    (await club("Olga: /pending")).shows("Nothing is waiting")
    await club("Ann: Team 1 won")
    (await club.click_id("Bob", f"team-won:{club.newest_id('splits')}:0:1:0")).shows("entered already")
    assert len(club.sql("SELECT * FROM matches")) == 1
    (await club("Bob: Queue again")).shows("1 of 4")


async def test_two_get_an_accepted_challenge_at_once(club):
    await club("/queue open 2")
    await press(club, "Join", "Ann", "Bob", "Cy")
    assert "The queue has paired Ann (1500) and Bob (1500)" in newest(club)
    assert "1 of 2: Cy" in card(club)
    await club.env.advance_time(80_000)
    assert club.mentions() == {"Ann": 1, "Bob": 1}
    await club("Bob: I won")
    await club("Ann: Confirm")
    assert await club.ratings() == {"Bob": 1516, "Ann": 1484}
    assert "It was played: see #1" in club.public_text()


@pytest.mark.parametrize(("size", "button"), [(2, "I won"), (4, "Team 1 won")])
async def test_players_who_queue_again_before_reporting_have_a_card_for_each_game(club, size, button):
    await club(f"/queue open {size}")
    for _ in range(2):
        await press(club, "Join", *FOUR[:size])
        await press(club, "Ready", *FOUR) if size > 2 else None
        await club.env.advance_time(61)
    (await club(f"Ann: {button}")).shows("Match #1", "[Add proof]")
    (await club(f"Ann: {button}")).shows("Is this the same game?")
    await club("Ann: Another game")
    assert button not in club.public_text()
    assert all(number in club.public_text() for number in (("see #1", "see #2") if size == 2 else ("as #1", "as #2")))


async def test_a_result_closes_the_card_that_was_pressed(club):
    await club("Ann: /challenge @Bob")
    await club("Bob: Accept")
    await club("/queue open 2")
    for _ in range(2):
        await press(club, "Join", "Ann", "Bob")
        await club.env.advance_time(61)
    own, first, _ = (challenge for (challenge,) in club.sql("SELECT id FROM challenges ORDER BY id"))
    await club.click_id("Ann", f"played:{first}:0:0")
    await club.click_id("Ann", f"played:{own}:2:0")
    await club("Ann: Another game")
    sql = "SELECT number FROM challenges c LEFT JOIN matches m ON m.id = match_id ORDER BY c.id"
    assert club.sql(sql) == [(2,), (1,), (None,)]


async def test_a_typed_report_closes_one_of_two_cards(club):
    await made_teams(club)
    for label in ("Join", "Ready"):
        await press(club, label, *FOUR)
    await club('Ann: /report-group "Ann + Bob > Cy + Di"')
    assert (club.public_text().count("Played as #1"), club.public_text().count("[Team 1 won]")) == (1, 1)


async def test_someone_who_dropped_out_and_is_back_is_not_said_to_be_out(club):
    club.join("Eve")
    await full_queue(club)
    await club("Eve: Join")
    await press(club, "Ready", "Ann", "Bob", "Cy")
    await club.env.advance_time(301)
    for line in ("Eve: Leave", "Di: Join", "Di: Ready"):
        await club(line)
    assert ("Team 1" in newest(club), "out of the queue" in club.public_text()) == (True, False)


async def test_an_unplayed_pairing_blocks_no_challenge_and_expires_in_a_day(club):
    await club("/queue open 2")
    await press(club, "Join", "Bob", "Ann")
    (await club("Ann: /challenge @Bob")).shows("challenges")
    await club.env.advance_time(86_401)
    assert club.sql("SELECT status FROM challenges ORDER BY id") == [("expired",), ("open",)]


async def test_an_old_answer_is_asked_for_again_and_only_one_check_stands(club):
    await full_queue(club)
    await press(club, "Ready", "Ann", "Bob", "Cy")
    for name in ("Eve", "Fay", "Gus"):
        club.join(name)
        await club.click(name, SimpleNamespace(message=club.public()[0]), "Join")
    await club.env.advance_time(400)
    assert (club.mentions()["Ann"], club.public_text().count("Are you ready?")) == (1, 1)
    await club.env.advance_time(600)
    assert (club.mentions()["Ann"], club.public_text().count("Are you ready?")) == (2, 1)


async def test_players_with_no_teams_are_named_on_the_buttons(club):
    await club("/queue open 3 teams:3")
    for label in ("Join", "Ready"):
        await press(club, label, *FOUR[:3])
    assert "Team" not in newest(club)
    (await club("Bob: Bob won")).shows("Match #1 waits")


async def test_two_of_the_teams_who_turn_out_to_be_one_can_be_replaced(club):
    await made_teams(club)
    await club.apply("/player merge @Cy into:@Ann")
    await club("Replace a player")
    await club("Form: leaving:Ann substitute:@Olga")
    (await club("Olga: Team 1 won")).shows("Olga + Bob beat Ann + Di")


async def test_a_second_press_of_join_renews_the_one_place_which_lapses_after_an_hour(club):
    await club("/queue open 4")
    await press(club, "Join", "Ann", "Bob")
    await club.env.advance_time(3500)
    (await club("Ann: Join")).shows("2 of 4: Ann and Bob", "in the queue already")
    await club.env.advance_time(200)
    assert "1 of 4: Ann" in card(club)
    await club.env.advance_time(3500)
    assert "Nobody is waiting" in card(club)
    assert club.sql("SELECT * FROM queue_places") == club.sql("SELECT * FROM deadlines") == []
    (await club("Ann: Leave")).refuses("not in this queue")


async def test_the_unready_drop_out_the_ready_keep_the_front_and_those_waiting_fill_in(club):
    club.join("Eve"), club.join("Fay")
    await full_queue(club)
    await club("Eve: Join")
    (await club("Eve: Ready")).refuses("not your turn yet")
    (await club("Ann: Join")).shows("Press Ready")
    await press(club, "Ready", "Bob", "Di")
    await club.env.advance_time(230)
    assert "4 of 4: Ann, Bob, Cy, Di and Eve\nChecking who is ready: 2 so far" in card(club)
    await club.env.advance_time(71)
    assert "3 of 4: Bob, Di and Eve" in card(club)
    assert "out of the queue: Ann and Cy" in newest(club)
    (await club.click_id("Ann", f"queue-ready:{club.newest_id('queues')}:0")).refuses("lapsed")
    await club("Fay: Join the queue")
    assert "for Bob, Di, Eve and Fay" in newest(club)  # The earlier answers are stale by now.


async def test_whoever_fills_in_has_five_minutes_of_their_own_and_nobody_else_is_mentioned_again(club):
    club.join("Eve")
    await full_queue(club)
    await club("Eve: Join")
    await press(club, "Ready", "Ann", "Bob", "Cy")
    await club.env.advance_time(200)
    await club("Di: Leave")
    await club.env.advance_time(200)
    await club("Eve: Ready")
    assert "Team 1" in newest(club)
    assert club.mentions() == dict.fromkeys((*FOUR, "Eve"), 1)
    assert "Are you ready?" not in club.public_text()


async def test_leaving_does_not_end_the_check_early_or_let_anyone_make_the_bot_nag(club):
    await full_queue(club)
    await club("Ann: Ready")
    for _ in range(3):
        (await club("Di: Leave")).shows("There is room for 1 more", "Ready: Ann")
        await club("Di: Join")
    await club.env.advance_time(200)
    await press(club, "Ready", "Bob", "Cy", "Di")
    assert "Team 1" in newest(club)
    assert club.mentions() == {"Ann": 1, "Bob": 1, "Cy": 1, "Di": 4}


async def test_a_place_does_not_lapse_during_its_check(club):
    await club("/queue open 4")
    await press(club, "Join", "Ann", "Bob", "Cy")
    await club.env.advance_time(3500)
    await club("Di: Join")
    await club.env.advance_time(200)
    await press(club, "Ready", *FOUR)
    assert "Team 1" in newest(club)


async def test_the_card_and_the_check_survive_a_restart(club):
    await full_queue(club)
    await press(club, "Ready", "Ann", "Bob", "Cy")
    await club.restart()
    await club.env.advance_time(301)
    assert "3 of 4: Ann, Bob and Cy" in card(club)
    await club.restart()
    await club("Di: Join")
    await press(club, "Ready", *FOUR)
    assert "Team 1" in newest(club)


async def test_starting_takes_its_players_out_of_other_queues(club):
    other = elsewhere(club)
    await other("/queue open 3")
    await press(other, "Join", "Ann", "Bob", "Olga")
    await other("Olga: Ready")
    await club("/queue open 2")
    await press(club, "Join", "Ann", "Bob")
    assert "1 of 3" in card(other)
    (await other("Ann: Ready")).refuses("your match has started")
    await press(other, "Join", "Cy", "Di")
    await press(other, "Ready", "Cy", "Di")
    assert all(name in newest(other) for name in ("Team 1", "Olga", "Cy", "Di"))


@pytest.mark.parametrize("size", [2, 4])
async def test_a_member_who_has_left_the_server_blocks_no_match(club, size):
    await club(f"/queue open {size}")
    gone = club.join("Zed")
    await club("Zed: Join")
    club.guild.remove_member(gone)
    await press(club, "Join", *FOUR[:size])
    if size > 2:
        await press(club, "Ready", *FOUR[:3])
        await club.env.advance_time(301)
        await club("Di: Ready")
    assert all(name in newest(club) for name in FOUR[:size])
    assert "Zed" not in newest(club)


async def test_a_start_that_fails_is_tried_again_and_never_leaves_the_queue_full(club, monkeypatch, request):
    request.node.expects_errors = True
    monkeypatch.setattr(advancing, "TIME_TO_START", 120_000)  # simcord would really wait for a nearer deadline.
    await full_queue(club)

    def fail_once(*_):
        monkeypatch.setattr(teams, "offer_to_queue", usual)
        raise RuntimeError

    usual = teams.offer_to_queue
    monkeypatch.setattr(teams, "offer_to_queue", fail_once)
    (await press(club, "Ready", *FOUR)).shows("Something went wrong")
    await club.env.advance_time(121)
    assert "Team 1" in newest(club)
    await press(club, "Join", *FOUR)
    monkeypatch.setattr(teams, "offer_to_queue", lambda *_: 1 / 0)
    await press(club, "Ready", *FOUR)
    await club.env.advance_time(3601)
    assert "Nobody is waiting" in card(club)


async def test_teams_that_discord_does_not_take_are_posted_later_but_not_once_they_are_old(club):
    await club("/queue open 2")
    club.env.inject_error("POST", "/channels/*/messages", status=503, times=1)
    await press(club, "Join", "Ann", "Bob")
    await club.env.advance_time(120)
    assert "has paired Ann" in newest(club)
    club.env.inject_error("POST", "/channels/*/messages", status=403, code=50013, times=1)
    club.env.inject_error("POST", "/webhooks/*", status=404, code=10015, times=1)
    await press(club, "Join", "Cy", "Di")
    assert "has paired Cy" not in club.public_text()
    await club.env.advance_time(3601)
    await club("/help")
    await club("/leaderboard")
    assert "has paired Cy" not in club.public_text()


async def test_an_organiser_clears_it_or_replaces_a_player_in_it(club):
    club.join("Eve")
    await full_queue(club)
    await press(club, "Ready", "Ann", "Bob", "Cy")
    for line in ("Manage", "Replace a player"):
        await club(line)
    (await club("Form: leaving:Di substitute:@Ann")).refuses("Ann has as good a place already")
    await club("Replace a player")
    (await club("Form: leaving:Di substitute:@Eve")).shows("Give Eve the place of Di")
    assert "for Eve" in newest(club)
    for line in ("Manage", "Replace a player"):
        await club(line)
    (await club("Form: leaving:Bob")).shows("Take Bob out")
    for line in ("Manage", "Clear the queue"):
        await club(line)
    assert "Nobody is waiting" in card(club)
    assert "called off" in newest(club)
    (await club("/fix log")).shows("Clear the queue", "Take Bob out", "Give Eve", "Open a queue")


async def test_a_substitute_takes_the_seat_and_the_old_buttons_report_nothing(club):
    club.join("Eve")
    await made_teams(club)
    old = club.newest_id("splits")
    (await club("Ann: Replace a player")).refuses("Only an organiser")
    await club("Replace a player")
    (await club("Form: leaving:Ann substitute:@Bob")).refuses("Bob is in these teams already")
    await club("Replace a player")
    await club("Form: leaving:Ann substitute:@Eve")
    assert "Eve + Bob" in newest(club)
    assert club.mentions() == dict.fromkeys((*FOUR, "Eve"), 1)
    (await club.click_id("Bob", f"team-won:{old}:0:1:0")).refuses("has been replaced")
    (await club.click_id("Olga", f"teams-ask-replace:{old}")).refuses("has been replaced")
    (await club("Ann: Team 1 won")).refuses("for those who play")
    (await club("Eve: Team 1 won")).shows("Eve + Bob beat Cy + Di")
    (await club.click_id("Olga", f"teams-ask-replace:{club.newest_id('splits')}")).refuses("have played #1")


async def test_a_suspended_player_cannot_join_or_substitute_and_loses_their_place(club):
    club.join("Eve")
    await full_queue(club)
    await club("Eve: Join")
    await press(club, "Ready", "Ann", "Bob", "Cy")
    await club("/player suspend @Ann")
    assert "Ann" not in card(club)
    (await club("Ann: Join")).refuses("Ann is suspended")
    await press(club, "Ready", "Di", "Eve")
    await club("Replace a player")
    (await club("Form: leaving:Bob substitute:@Ann")).refuses("Ann is suspended")


async def test_players_at_the_repeat_limit_wait_for_someone_else(club):
    await club("/ladder settings repeat_limit:1")
    await club("/queue open 2")
    await press(club, "Join", "Ann", "Bob")
    await club("Ann: I won")
    await press(club, "Join", "Ann", "Bob")
    assert "as often today as the ladder allows" in card(club)
    await club("Cy: Join")
    assert "paired Ann (1500) and Cy (1500)" in newest(club)
    assert "1 of 2: Bob" in card(club)
    await club.env.advance_time(61)
    await club("Ann: Join")
    await club("Ann: Cancel")
    assert "paired Bob (1500) and Ann (1500)" in newest(club)


async def test_a_rematch_of_a_queues_teams_is_held_at_the_repeat_limit(club):
    await club("/ladder settings repeat_limit:1 confirmation:none")
    await made_teams(club)
    teams_card = SimpleNamespace(message=club.public()[-1])
    await club("Ann: Team 1 won")
    await club.click("Ann", teams_card, "Rematch")
    (await club("Ann: Team 1 won")).shows("Waiting for", "have met often today")
    await press(club, "Join", *FOUR)
    assert "as often today as the ladder allows" in card(club)


async def test_merged_members_have_one_place_and_a_forgotten_one_none(club):
    await club("/queue open 4")
    await press(club, "Join", "Ann", "Bob", "Cy")
    await club.apply("/player merge @Bob into:@Ann")
    assert "2 of 4: Ann and Cy" in card(club)
    (await club("Bob: Join")).shows("2 of 4")
    data = json.loads(await club.download("Cy: /privacy export"))
    assert data["waiting_in_queues"] == [{"ladder": "main", "size": 4}]
    await press(club, "/privacy forget", "Cy")
    await club("Cy: Apply")
    assert "1 of 4: Ann" in card(club)


async def test_it_pauses_while_its_ladder_cannot_take_its_matches(club):
    await club("/ladder create five")
    await club("/queue open 4 ladder:five")
    await press(club, "Join", *FOUR)
    await club("/ladder archive ladder:five")
    assert "paused" in card(club)
    assert "called off" in club.public_text()
    (await club.click_id("Ann", f"queue-join:{club.newest_id('queues')}:0")).refuses("is archived")
    await club("/ladder archive ladder:five undo:true")
    (await club("Ann: Join")).shows("1 of 4: Ann")
    await club("/ladder settings ladder:five system:glicko2")
    assert "paused" in card(club)


@pytest.mark.parametrize(
    ("options", "cause"),
    [("1", "from 2 to 20"), ("21", "from 2 to 20"), ("4 teams:5", "from 2 to 4"), ("4 ladder:duels", "Glicko-2")],
)
async def test_a_queue_that_could_start_no_match_is_refused(club, options, cause):
    await club("/ladder create duels system:glicko2")
    (await club(f"/queue open {options}")).refuses(cause)
    assert club.sql("SELECT * FROM queues") == []


async def test_opening_again_moves_the_card_and_closing_ends_its_buttons(club):
    (await club("/queue close")).refuses("no queue")
    await club("/queue open 5")
    await club("Ann: Join")
    await club("/queue open 5")
    assert [text_of(message).splitlines()[:2] for message in club.public()] == [["Queue: 3 v 2", "1 of 5: Ann"]]
    (await club("/queue open 2")).refuses("another queue")
    queue = club.newest_id("queues")
    await club("/queue close")
    assert newest(club) == "Queue\nThis queue is closed."
    (await club.click_id("Bob", f"queue-join:{queue}:0")).refuses("closed")
    assert club.sql("SELECT * FROM queue_places") == club.sql("SELECT * FROM deadlines") == []


async def test_another_server_cannot_reach_it(club):
    await club("/queue open 2")
    other = await Club.found(club.env, club.users)
    for button in ("queue-join:{}:0", "queue-clear:{}"):
        (await other.click_id("Olga", button.format(club.newest_id("queues")))).refuses("closed")


async def test_past_the_limit_the_longest_unused_queue_is_closed(club, monkeypatch):
    monkeypatch.setattr("bot.services.queues.managing.MOST_OPEN", 2)
    second, third = elsewhere(club), elsewhere(club)
    for channel in (club, second):
        await channel("/queue open 4")
    await club.env.advance_time(60)
    await club("Ann: Join")
    (await third("/queue open 4")).shows("unused for longest is closed")
    assert ("1 of 4" in card(club), "closed" in card(second)) == (True, True)


async def test_a_second_tap_on_the_join_that_paired_two_takes_no_new_place(club):
    await club("/queue open 2")
    (await press(club, "Join", "Ann", "Bob", "Bob")).shows("You have an opponent")
    assert "Nobody is waiting" in card(club)
    await club.env.advance_time(61)
    await club("Bob: Join")
    assert "1 of 2: Bob" in card(club)


async def test_teams_stay_played_when_an_organiser_changes_their_matchs_players(club):
    club.join("Eve")
    await made_teams(club)
    await club("Ann: Team 1 won")
    await club.apply('/fix edit 1 places:"@Eve + @Bob > @Cy + @Di"')
    (await club.click_id("Ann", f"team-won:{club.newest_id('splits')}:0:1:0")).shows("Played as #1")
    assert len(club.sql("SELECT * FROM matches")) == 1


@pytest.mark.parametrize("is_from_queue", [False, True])
async def test_unplayed_teams_say_that_a_new_system_cannot_rate_them(club, is_from_queue):
    await (made_teams(club) if is_from_queue else club("/teams @Ann,@Bob,@Cy,@Di"))
    said = SimpleNamespace(message=club.public()[-1])
    await club("/ladder settings system:glicko2")
    assert "main now uses Glicko-2, which cannot rate this match" in club.now_showing(said)
    assert "Team 1 won" not in club.now_showing(said)
    await club.apply("Bob: /privacy forget")
    assert "Former player" in club.now_showing(said)


async def test_a_typed_report_closes_the_older_card_if_the_newer_has_other_teams(club):
    await made_teams(club)
    await club("/player add @Ann rating:1900")
    await club("/player add @Bob rating:1800")
    for label in ("Join", "Ready"):
        await press(club, label, *FOUR)
    await club('Ann: /report-group "Ann + Bob > Cy + Di"')
    assert [club.public_text().count(text) for text in ("Played as #1", "[Team 1 won]")] == [1, 1]


async def test_teams_show_their_result_however_many_newer_cards_there_are(club):
    await made_teams(club)
    theirs = SimpleNamespace(message=club.public()[-1])
    for _ in range(10):
        await club("/teams @Ann,@Bob")
    await club.click("Ann", theirs, "Team 1 won")
    assert "Played as #1" in club.now_showing(theirs)


@pytest.mark.parametrize(("days", "is_revived"), [(0, True), (10, False)])
async def test_voiding_its_game_revives_a_pairing_only_within_its_day(club, days, is_revived):
    for line in ("/queue open 2", "Ann: Join", "Bob: Join", "Ann: I won", "Bob: Confirm"):
        await club(line)
    await club.env.advance_time(days * DAY)
    await club.apply("/fix void 1")
    assert ("Play, then report" in await club("Bob: /pending")) == is_revived


async def test_two_who_wait_are_paired_when_their_repeat_limit_ends(club):
    await club("/ladder settings repeat_limit:1")
    await club.play("Ann>Bob")
    await club.env.advance_time(DAY - 600)
    await club("/queue open 2")
    await press(club, "Join", "Ann", "Bob")
    assert "has paired" not in newest(club)
    await club.env.advance_time(1000)
    assert "has paired" in newest(club)


async def test_an_old_pairing_is_played_again_when_its_game_is_restored(club):
    for line in ("/queue open 2", "Ann: Join", "Bob: Join"):
        await club(line)
    theirs = SimpleNamespace(message=club.public()[-1])
    await club("Ann: I won")
    await club("Bob: Confirm")
    await club.env.advance_time(2 * DAY)
    await club.apply("/fix void 1")
    await club.play("Bob>Ann")
    await club.apply("/fix restore 1")
    assert "It was played: see #1" in club.now_showing(theirs)


async def test_teams_that_a_match_was_edited_into_show_as_played(club):
    await made_teams(club)
    await club("Ann: Team 1 won")
    await club.apply('/fix edit 1 places:"@Ann + @Cy > @Bob + @Di"')
    shown = [await club("Ann: Next fairest") for _ in range(2)]
    assert sum("Played as #1" in said for said in shown) == 1


async def test_teams_follow_a_change_of_system_both_ways(club):
    theirs = await club("/teams @Ann,@Bob,@Cy,@Di")
    await club("/ladder settings system:glicko2")
    assert "cannot rate this match" in club.now_showing(theirs)
    await club("/ladder settings system:elo")
    assert "[Team 1 won]" in club.now_showing(theirs)
