"""One game counts once, by whichever way it is entered again. All start at 1500 with K 32, so a first win is 1516."""

import pytest

from bot.demo.lines import menus_of
from tests.club import DAY
from tests.cogs.test_events import results, rows, start, table, trf_line

HOUR = 3600
ONE_WIN = {"Ann": 1516, "Bob": 1484}


async def matches_on_boards(club, options=""):
    return [
        (row["round"], row["result"], row["match"]) for row in await rows(club, "pairings", options) if row["result"]
    ]


def form_text(said):
    return said.result.modal["components"][0]["component"].get("value", "")


@pytest.mark.parametrize("hours", [19, 50, 6 * 24])
@pytest.mark.parametrize("when", ["", "when:yesterday"])
@pytest.mark.parametrize(
    "first",
    [
        ["/record @Ann @Bob win"],
        ["Ann: /report @Bob win", "Confirm"],
        ["/ladder settings confirmation:automatic confirm_hours:1", "Ann: /report @Bob win"],
        ["/sheet", "Form: Ann beat Bob", "Apply"],
    ],
)
async def test_a_match_that_a_player_has_never_acknowledged_may_be_theirs_for_a_week(club, first, hours, when):
    for line in ("/player add @Ann", "/player add @Bob", *first):
        await club(line)
    await club.env.advance_time(hours * HOUR)
    (await club(f"Bob: /report @Ann loss {when}")).shows("Is this the same game?", "#1")
    (await club("Bob: Same game")).shows("#1 counts")
    assert await club.ratings() == ONE_WIN


async def test_so_may_one_that_was_entered_under_a_guests_name(club):
    await club("/player add name:Bob Ray")
    await club('/record @Ann "Bob Ray" win')
    await club.env.advance_time(50 * HOUR)
    (await club("Bob: /report @Ann loss")).shows("same game?", "Ann beat Bob Ray")


async def test_an_organiser_is_asked_about_what_the_players_have_entered(club):
    await club("Ann: /report @Bob win")
    await club("Bob: Confirm")
    await club.env.advance_time(3 * DAY)
    (await club("/record @Ann @Bob win")).shows("same game?")
    await club("/sheet")
    (await club("Form: Ann beat Bob")).shows("Line 1, Ann beat Bob, may be #1", "Nothing to add")
    (await club.upload("date,winner,loser\n2025-12-30,Ann,Bob")).shows("may be #1")
    assert "may be" not in await club.upload("date,winner,loser\n2025-12-30,Bob,Ann")


@pytest.mark.parametrize(
    ("knowing", "next_game"),
    [
        (["Bob: /report @Ann loss", "Confirm"], "Bob: /report @Ann win"),
        (["Ann: /report @Bob win", "Bob: Confirm"], "Bob: /report @Ann win"),
        (["/record @Ann @Bob win", "Bob: /report @Ann loss", "Bob: Same game"], "Bob: /report @Ann win"),
        (["/record @Ann @Bob win"], "/record @Ann @Bob win"),
        (["Ann: /report @Bob win", "Confirm"], "/record @Ann @Bob win"),
        (["/player add @Ann", "/player add @Bob", "/sheet", "Form: Ann beat Bob", "Apply"], "/record @Ann @Bob win"),
    ],
)
async def test_whoever_knows_of_a_match_is_not_asked_about_it_the_next_day(club, knowing, next_game):
    for line in knowing:
        await club(line)
    await club.env.advance_time(19 * HOUR)
    (await club(next_game)).shows("Match #2")


async def test_nobody_is_asked_after_a_week_or_under_rematch(club):
    await club.play("Ann>Bob", "Bob>Ann", "Cy>Di")
    await club.env.advance_time(2 * DAY)
    (await club.click_id("Bob", f"report-rematch:2:{club.tag(2)}:0")).shows("Match #4 waits")
    await club.env.advance_time(5 * DAY + 1)
    (await club("Di: /report @Cy loss")).shows("Match #5 waits")


async def test_nobody_is_asked_twice_about_one_match_but_it_can_still_be_picked(club):
    await club.play("Ann>Bob")
    await club("Bob: /report @Ann win")
    await club("Bob: Another game")
    asked = (await club("Bob: /report @Ann loss")).shows("#2")
    assert ("#1" in asked, asked.buttons) == (False, ["Same game", "An earlier one", "Another game"])
    assert "#2" not in (await club("Bob: An earlier one")).shows("#1 Ann beat Bob")
    (await club("Bob: Same game")).shows("#1 counts")
    await club("Ann: Confirm")
    await club.env.advance_time(DAY)
    (await club("Bob: /report @Ann draw")).shows("Match #3 waits")


async def test_a_question_that_was_left_unanswered_is_asked_again(club):
    await club.play("Ann>Bob")
    await club.env.advance_time(DAY)
    for _ in range(2):
        (await club("Bob: /report @Ann loss")).shows("same game?")


async def test_one_answer_covers_more_matches_than_fit_a_question(club):
    await club("/player add @Ann")
    await club("/player add @Bob")
    await club("/sheet")
    await club.apply("Form: Bob beat Ann\n" + "Ann beat Bob\n" * 9)
    asked = await club("Bob: /report @Ann win")
    assert (asked.buttons[:2], len(asked.buttons)) == (["Same as #1", "Same as #10"], 10)
    assert (await club("Bob: An earlier one")).buttons == ["Same as #3", "Same as #2", "Another game"]
    await club("Ann: /report @Bob win")
    (await club("Ann: Another game")).shows("Match #11 waits")


async def test_a_history_with_no_dates_is_not_taken_for_last_weeks_games(club):
    await club("/player add @Ann")
    await club("/player add @Bob")
    await club.load("winner,loser\nAnn,Bob")
    await club.env.advance_time(DAY)
    (await club("Bob: /report @Ann loss")).shows("Match #2 waits")


@pytest.mark.parametrize("undoing", [["Bob: Cancel"], ["/fix void 2", "Apply"]])
async def test_an_answer_of_another_game_lapses_with_that_game(club, undoing):
    await club.play("Ann>Bob")
    await club.env.advance_time(DAY)
    for line in ("Bob: /report @Ann loss", "Bob: Another game", *undoing):
        await club(line)
    (await club("Bob: /report @Ann loss")).shows("same game?", "#1")


async def test_a_report_that_waits_for_a_player_can_always_be_picked(club):
    await club("Ann: /report @Bob win")
    await club.again("Bob: /report @Ann win")
    await club("Ann: Confirm")
    await club.env.advance_time(DAY)
    (await club("Bob: /report @Ann loss")).shows("same game?", "#1")


async def test_a_dated_sheet_or_trf_file_knows_a_game_that_was_reported_late(club):
    await club.env.advance_time(1.5 * DAY)
    await club("Ann: /report @Bob win")
    await club("Bob: Confirm")
    await club.env.advance_time(2 * DAY)
    for day in ("2026-01-01", "yesterday"):
        await club(f"/sheet when:{day}")
        (await club("Form: Ann beat Bob")).shows("may be #1")
    await club.load(
        "\n".join(["012 Cup", "042 2026/01/01", trf_line(1, "Ann", "   2 w 1"), trf_line(2, "Bob", "   1 b 0")])
    )
    assert (await matches_on_boards(club), await club.ratings()) == ([("1", "win", "1")], ONE_WIN)
    await club.apply("/fix import 1")
    assert "none yet" in await club("/event list")
    assert await club.ratings() == ONE_WIN


async def test_a_sheets_repeats_can_be_counted_one_by_one(club):
    for winner, loser in (("Ann", "Bob"), ("Cy", "Di")):
        await club(f"{winner}: /report @{loser} win")
        await club(f"{loser}: Confirm")
    await club.env.advance_time(2 * DAY)
    await club("/sheet")
    preview = await club("Form: Ann beat Bob\nCy beat Di")
    assert [option.label for option in menus_of(preview.message)[0].options] == [
        "Line 1 is not #1: Ann beat Bob",
        "Line 2 is not #2: Cy beat Di",
    ]
    (await club("Olga: Line 2 is not #2: Cy beat Di")).shows("1 match")
    await club("Apply")
    standings = await club.table()
    assert [standings[name]["games"] for name in ("Ann", "Bob", "Cy", "Di")] == ["1", "1", "2", "2"]


@pytest.mark.parametrize("line", ["/record @Ann @Bob win when:2025-06-01", "Form: Ann beat Bob\nCy beat Di"])
async def test_apply_is_refused_if_it_would_have_to_ask_first(club, line):
    await club.play("Ann>Cy", "Bob>Di")
    await club("/sheet")
    preview = (await club(line)).shows("[Apply]")
    await (club.apply(line) if "record" in line else club("Bob: /report @Ann win"))
    (await club.click("Olga", preview, "Apply")).refuses("since")


async def test_an_edit_or_a_link_names_the_match_that_it_may_repeat(club):
    await club("/player add Zed")
    await club.play("Ann>Bob")
    await club.env.advance_time(3 * DAY)
    await club.play("Ann>Zed")
    (await club("/fix edit 2 opponent:@Bob")).shows("Is it in already?", "#1")
    (await club("/player link Zed @Bob")).shows("May be one game", "#2 and #1")


@pytest.mark.parametrize("kind", ["night", "swiss", "round-robin", "knockout"])
@pytest.mark.parametrize("days", [0, 9])
@pytest.mark.parametrize("who", ["Ann", "Bob", "Olga"])
async def test_a_game_reported_while_its_round_was_taken_back_becomes_the_boards(club, kind, days, who):
    await start(club, kind, "@Ann, @Bob")
    await club.apply("/event undo")
    report = await club("Ann: /report @Bob win")
    await club("Bob: Confirm")
    await club.env.advance_time(days * DAY)
    await club.apply("/event next")
    await club(f"{who}: My game")
    ways = {"Ann": "Ann: I won", "Bob": "Bob: I lost", "Olga": "/event result Ann Bob win"}
    (await club(ways[who])).shows("same game?", "#1", "becomes the game of Cup, round 1")
    await club(f"{who}: Same game")
    assert ((await table(club))[0], await club.ratings()) == ((1, "Ann", 1), ONE_WIN)
    assert "Cup, round 1" in club.now_showing(report)


@pytest.mark.parametrize("has_ended", [False, True])
@pytest.mark.parametrize("days", [0, 20])
async def test_a_forfeited_game_that_was_played_after_all_takes_the_forfeits_place(club, has_ended, days):
    await start(club, "round-robin", "@Ann, @Bob")
    await results(club, "Bob Ann forfeit-win")
    await club("Ann: /report @Bob win")
    await club("Bob: Confirm")
    if has_ended:
        await club.apply("/event end")
    await club.env.advance_time(days * DAY)
    (await club("/event result Ann Bob win")).shows("same game?", "#1")
    (await club("Same game")).shows("Preview", "#1 is the game of Cup, round 1, in place of the forfeit")
    await club("Apply")
    assert ((await table(club))[0], await club.ratings()) == ((1, "Ann", 1), ONE_WIN)


async def test_a_new_game_in_place_of_a_forfeit_is_previewed(club):
    await start(club, "round-robin", "@Ann, @Bob")
    await results(club, "Bob Ann forfeit-win")
    (await club.apply("/event result Ann Bob win")).shows("in place of the forfeit")
    assert ((await table(club))[0], await club.ratings()) == ((1, "Ann", 1), ONE_WIN)


@pytest.mark.parametrize("is_confirmed", [False, True])
async def test_an_organiser_takes_up_a_friendly_and_corrects_it_in_one_step(club, is_confirmed):
    await start(club, "knockout", "@Ann, @Bob")
    await club("Ann: /report @Bob draw")
    await club("Ann: Friendly")
    if is_confirmed:
        await club("Bob: Confirm")
    await club.env.advance_time(10 * DAY)
    await club("/event result Ann Bob win")
    (await club("Same game")).shows("Ann drew with Bob → Ann beat Bob", "#1 is the game of Cup")
    await club("Apply")
    assert (await matches_on_boards(club), await club.ratings()) == ([("1", "win", "1")], ONE_WIN)


async def test_a_board_takes_up_no_match_of_an_unlinked_guest(club):
    await start(club, "night", "@Ann, Bob Ray")
    await club("Bob: /report @Ann loss")
    await club("Ann: Confirm")
    await club('/event result Ann "Bob Ray" win')
    question = await club("Same game")
    question.refuses("/player link")
    await club.apply('/player link "Bob Ray" @Bob')
    await club("Same game")
    assert await club.ratings() == ONE_WIN
    assert (await table(club))[0] == (1, "Ann", 1)


async def test_an_old_friendly_does_not_hold_up_a_players_event_game(club):
    await start(club, "round-robin", "@Ann, @Bob")
    await club("Ann: /report @Bob win")
    await club("Ann: Friendly")
    await club("Bob: Confirm")
    await club.env.advance_time(DAY)
    await club("Bob: My game")
    (await club("Bob: I won")).shows("Match #2 waits")


@pytest.mark.parametrize("way", ["card", "command"])
async def test_a_teams_card_shows_its_result_and_offers_a_rematch(club, way):
    await club("/player add @Ann rating:1600")
    card = await club('Ann: /teams "@Ann, @Bob"')
    stale = card.message.components[0].children[0].custom_id
    await club("Ann: Team 1 won" if way == "card" else "Ann: /report @Bob win")
    assert "Played as #1: Ann beat Bob. It waits for confirmation." in club.now_showing(card)
    await club("Bob: Confirm")
    assert club.now_showing(card).endswith("Played as #1: Ann beat Bob.\n— main\n[Rematch]")
    await club.env.advance_time(19 * HOUR)
    (await club.click_id("Ann", stale)).shows("Played as #1", "entered already")
    assert (await club.table())["Ann"]["games"] == "1"
    questions = {name: await club.click(name, card, "Rematch") for name in ("Ann", "Bob")}
    (await club.click("Bob", questions["Bob"], "Team 2 won")).shows("Match #2 waits")
    (await club.click("Ann", questions["Ann"], "Team 2 won")).shows("same game?", "#2")
    await club("Bob: Cancel")
    await club.apply("/fix void 1")
    assert "[Team 1 won]" in club.now_showing(card)


async def test_each_choice_of_teams_has_a_result_of_its_own(club):
    card = await club('/teams "@Ann, @Bob, @Cy, @Di"')
    await club("Team 1 won")
    assert "Team 2 won" in (await club.click("Olga", card, "Next fairest")).buttons
    (await club("Team 2 won")).shows("Match #2")
    assert "Played as #2" in club.now_showing(card)


async def two_events(club):
    for name, players in (("Cup", "@Ann, @Bob"), ("Shield", "@Cy, @Di")):
        await club(f"/event create {name} round-robin")
        await club(f'/event add "{players}" event:{name}')
        await club.apply(f"/event next event:{name}")


async def test_a_sheet_asks_which_of_two_events_it_is_for(club):
    await two_events(club)
    await club.env.advance_time(2 * DAY)
    assert (await club("/sheet when:yesterday")).buttons == ["Shield", "Cup", "No event"]
    assert form_text(await club("Cup")) == "1. Ann - Bob \n"
    (await club.apply("Form: 1. Ann - Bob 1-0")).shows("Cup gets 1 game", "2 Jan 2026")
    assert form_text(await club("/sheet")) == "1. Cy - Di \n"


@pytest.mark.parametrize("way", ["command", "button", "sheet"])
async def test_a_sheets_friendly_is_named_and_its_board_can_take_it_up(club, way):
    await two_events(club)
    await club("/sheet")
    assert form_text(await club("No event")) == ""
    (await club("Form: Ann beat Bob")).shows("Cup has a game open for the players of line 1")
    assert "Cup" not in (await club("Apply")).messages[-1].embeds[0].description
    await club.env.advance_time(10 * DAY)
    lines = {
        "command": ["/event result Ann Bob win event:Cup", "Same game"],
        "button": [f"Bob: report-pairing:{club.sql('SELECT min(id) FROM pairings')[0][0]}:2", "Bob: Same game"],
        "sheet": ["/sheet event:Cup", "Form: 1. Ann - Bob 1-0", "Apply"],
    }
    for line in lines[way]:
        await (club.click_id("Bob", line[5:]) if "report-pairing" in line else club(line))
    assert (await matches_on_boards(club, "event:Cup"), await club.ratings()) == ([("1", "win", "1")], ONE_WIN)


@pytest.mark.parametrize("days", [0, 30])
async def test_a_first_leg_entered_for_the_wrong_player_is_corrected_or_followed(club, days):
    await start(club, "round-robin", "@Ann, @Bob", "rounds:2")
    await results(club, "Bob Ann win")
    await club.env.advance_time(days * DAY)
    asked = (await club("/event result Ann Bob win")).shows("A correction, or the next game?", "Ann 0–1 Bob")
    assert asked.buttons == ["Correct round 1", "Next game: round 2"]
    await club.apply("Correct round 1")
    assert (await matches_on_boards(club), await club.ratings()) == ([("1", "win", "1")], ONE_WIN)
    await club("/event result Bob Ann win")
    (await club("Olga: Next game")).shows("Match #2")
    assert await matches_on_boards(club) == [("1", "win", "1"), ("2", "win", "2")]


async def test_a_final_entered_for_the_wrong_player_is_not_taken_for_its_replay(club):
    await start(club, "double-knockout", "@Ann, @Bob")
    await results(club, "Ann Bob win")
    await club("/event result Bob Ann win")
    await club("Olga: Next game")
    assert len(await rows(club, "pairings")) == 3
    await club("/event result Ann Bob win")
    await club.apply("Correct round 2")
    assert len(await rows(club, "pairings")) == 2
    assert (await club.table())["Ann"]["wins"] == "2"


async def test_a_forfeit_or_a_waiting_report_is_asked_about_too(club):
    await start(club, "round-robin", "@Ann, @Bob", "rounds:2")
    await club("Ann: My game")
    await club("Ann: I won")
    for result in ("loss", "win", "forfeit-win"):
        (await club(f"/event result Ann Bob {result}")).shows("A correction, or the next game?")


async def test_the_same_result_again_is_the_same_game_only_on_the_same_evening(club):
    await start(club, "round-robin", "@Ann, @Bob", "rounds:2")
    await results(club, "Ann Bob win")
    (await club("/event result Ann Bob win")).shows("same game?", "for Cup, round 1")
    await club("Same game")
    await club.env.advance_time(DAY)
    (await club("/event result Ann Bob win")).shows("Match #2", "round 2")


@pytest.mark.parametrize(
    "lines",
    [
        ["/event result Ann Bob win round:2"],
        ["Bob: Rematch", "Bob: I lost", "Bob: Event game", "Ann: Confirm"],
        ["/sheet", "Form: 1. Bob - Ann 0-1", "Apply"],
        ["/sheet", "Form: 1. Bob - Ann 0-1\n1. Ann - Bob 1-0", "Apply"],
    ],
)
async def test_another_boards_match_is_not_the_return_game(club, lines):
    await start(club, "round-robin", "@Ann, @Bob", "rounds:2")
    await results(club, "Ann Bob win")
    for line in lines:
        rematch = line == "Bob: Rematch"  # Only the organiser was shown the result, with that button.
        assert "same game?" not in await (club.click_id("Bob", f"rematch:1:{club.tag(1)}") if rematch else club(line))
    assert await matches_on_boards(club) == [("1", "win", "1"), ("2", "loss", "2")]
    assert (await club.table())["Ann"]["games"] == "2"


async def test_when_both_press_my_game_after_one_game_it_is_not_also_the_return_game(club):
    await start(club, "round-robin", "@Ann, @Bob", "rounds:2")
    await club("Ann: My game")
    await club("Ann: I won")
    (await club("Bob: My game")).shows("Round 2", "Your game of round 1 is entered already, as #1")
    (await club("Bob: I lost")).shows("same game?", "for Cup, round 1")
    (await club("Bob: Same game")).shows("#1 counts")
    await club("Bob: My game")
    (await club("Bob: I lost")).shows("Match #2 waits", "round 2")


async def test_a_player_is_asked_about_an_unknown_game_from_before_the_draw_but_cannot_take_it_up(club):
    await club.play("Ann>Bob")
    await start(club, "night", "@Ann, @Bob")
    await club("Ann: My game")
    (await club("Ann: I won")).shows("same game?", "ask an organiser to make it the game of Cup")
    (await club("Ann: Same game")).refuses("/event result")
    await club("/event result Ann Bob win score:3-1")
    (await club("Same game")).shows("Ann beat Bob → Ann beat Bob 3-1")


async def test_a_sheet_names_its_boards_friendly_whatever_the_result_and_its_undoing_gives_one_back(club):
    await start(club, "round-robin", "@Ann, @Bob")
    await club.apply("/event undo")
    report = await club("Ann: /report @Bob win")
    await club.apply("/event next")
    await club("/sheet")
    await club.apply("Form: 1. Ann - Bob 1-0")
    await club.click("Bob", report, "Confirm")
    assert await matches_on_boards(club) == [("1", "win", "1")]
    await club.apply("/fix import 1")
    assert (await matches_on_boards(club), await club.ratings()) == ([], ONE_WIN)
    await club.env.advance_time(10 * DAY)
    await club("/sheet")
    (await club("Form: 1. Ann - Bob ½-½")).shows("may be #1", "Nothing to add")
    await club("/sheet")
    (await club("Form: Ann - Bob Ray 0-1")).shows("Ann lost to Bob Ray")


async def test_a_round_that_returns_with_other_pairings_names_the_game_played_meanwhile(club):
    await start(club, "swiss")
    await club.apply("/event undo")
    await club("Ann: /report @Cy win")
    await club("Cy: Confirm")
    (await club("/event next")).shows("Ann and Cy have played #1, and no longer meet")
    await club("/event pair Ann Cy")
    (await club.apply("/event next")).shows("Ann and Cy have played #1. My game")
    await club("Cy: My game")
    await club("Cy: I lost")
    assert "keeps the" not in await club("Cy: Same game")
    assert await matches_on_boards(club) == [("1", "win", "1")]


async def test_a_teams_card_shows_an_events_game_and_no_older_one(club):
    await start(club, "round-robin", "@Ann, @Bob")
    card = await club('Ann: /teams "@Ann, @Bob"')
    await club("/record @Ann @Bob win when:2025-06-01")
    await club.apply("Friendly")
    assert "Played as" not in club.now_showing(card)
    await club("Ann: Team 1 won")
    await club("Ann: Event game")
    await club("/player rename @Bob Robert")
    assert "Played as #2" in club.now_showing(card)
    assert "Robert" in club.now_showing(card)


async def test_a_change_that_takes_a_game_off_its_board_says_so(club):
    await start(club, "round-robin")
    await results(club, "Ann Di win")
    (await club("/fix void 1")).shows("#1 is no longer the game of Cup, round 1")
    assert "no longer" not in await club("/fix edit 1 result:draw")
    (await club("/fix edit 1 opponent:@Cy")).shows("no longer the game of Cup, round 1", "as a friendly")
    assert "no longer the game" in (await club("Apply")).messages[-1].embeds[0].fields[0].value


async def test_friendlies_are_not_announced_as_an_events_games(club):
    await start(club, "swiss")
    await club("/sheet")
    announced = await club.apply("Form: Ann beat Bob")
    assert "Cup" not in announced.shows("Club night: 1 game")
    await club("/sheet")
    (await club.apply("Form: Ann beat Cy\nCy beat Di")).shows("Cup\nAnn beat Cy\nCy beat Di (a friendly)")
