"""An event is run from its newest message, and keeps the channel quiet."""

import pytest

from bot.demo.lines import buttons_of
from bot.demo.transcript import text_of
from tests.cogs.test_events import FOUR, games, page, results, rows, start, table

FOURTEEN = ", ".join(f"P{number}" for number in range(1, 15))


def public(club):
    return [message for message in club.channel.history() if not message.flags.ephemeral]


def newest(club):
    return text_of(public(club)[-1])


async def test_the_newest_message_always_has_the_next_step(club):
    await start(club, "swiss", options="rounds:2")
    assert "[My game] [Table] [Join] [Leave] [Enter results] [Next round] [End] [Add guests]" in newest(club)
    await results(club, "Ann Cy win", "Bob Di win")
    assert "Every game has its result.\n" in newest(club) and "Enter results" not in newest(club)
    await club.apply("Next round")
    assert buttons_of(page(club, "Round 1")) == ["My game", "Table"]
    assert buttons_of(public(club)[-1]) == ["My game", "Table", "Enter results", "End"]
    await results(club, "Ann Bob win", "Cy Di win")
    assert "End posts the podium" in newest(club)
    await club.apply("End")
    assert "🥇 Ann" in newest(club) and buttons_of(page(club, "Round 2")) == ["Table"]
    await club("/event end undo:true")
    assert buttons_of(public(club)[-1]) == ["Next step"] and "End" in buttons_of(page(club, "Round 2"))
    assert "End" in (await club("Next step")).buttons


async def test_a_round_that_is_taken_back_offers_to_go_on_until_there_is_a_newer(club):
    await start(club, "night")
    await club.apply("/event undo")
    taken_back = page(club, "Round 1")
    assert buttons_of(taken_back) == ["Join", "Leave", "Add guests", "Start", "Call off"]
    await club.apply("Start")
    assert [buttons_of(message) for message in public(club) if message.id == taken_back.id] == [[]]


async def test_joining_and_leaving_from_a_round_leave_the_round_in_its_place(club):
    await start(club, "night")
    assert (await club("Olga: Join")).shows("You are in Cup").private
    assert (await club("Ann: Leave")).shows("You have left Cup", "You have a game open").private
    assert "Round 1" in newest(club) and "Bob, Cy, Di and Olga" in text_of(page(club, "Club night"))


async def test_a_bracket_names_its_winner_and_offers_a_leavers_forfeit(club):
    await start(club, "knockout")
    await results(club, "Ann Di win")
    await club("Cy: Leave")
    assert "Someone has left" in text_of(page(club, "Round 1"))
    await club.apply("Confirm forfeits")
    await results(club, "Ann Bob loss")
    assert "🥇 Bob has won" in newest(club) and buttons_of(public(club)[-1]) == ["My game", "Table", "End"]


async def test_a_players_report_is_short_and_goes_once_it_counts(club):
    await start(club, "night")
    before = len(public(club))
    await club("Ann: My game")
    (await club("Ann: I won")).shows("@Di", "Match #1 waits")
    assert len(newest(club).splitlines()) <= 6
    confirmed = (await club("Di: Confirm")).shows("Di 1500 → 1484", "The ladder now", "[Working]")
    assert confirmed.messages[-1].flags.ephemeral
    assert len(public(club)) == before and "Ann 1–0 Di" in newest(club)
    await club.apply("/fix edit 1 result:loss")
    assert "Ann 0–1 Di" in text_of(page(club, "Round 1")) and "Match #1" not in club.public_text()


@pytest.mark.parametrize(
    "settling",
    [
        ["Di: /pending", "Di: Confirm #1"],
        ["Di: /report @Ann loss", "Di: Same game"],
        ["Enter results", "Ann won"],
    ],
)
async def test_however_an_events_report_is_settled_its_message_goes(club, settling):
    await start(club, "night")
    for line in ("Ann: My game", "Ann: I won", *settling):
        await club(line)
    assert club.sql("SELECT status FROM matches") == [("counted",)]
    assert "Match #1" not in club.public_text() and "✅" not in club.public_text()


async def test_a_report_that_counts_by_itself_goes_even_after_a_restart(club):
    await club("/ladder settings confirm_hours:1")
    await start(club, "boxes")
    for line in ("Ann: My game", "Ann: I won"):
        await club(line)
    await club.restart()
    await club.env.advance_time(2 * 3600)
    assert club.sql("SELECT status FROM matches") == [("counted",)] and "Match #1" not in club.public_text()


async def test_an_organisers_results_forfeits_and_sheets_post_nothing(club):
    await start(club, "round-robin")
    before = len(public(club))
    await results(club, "Ann Bob win", "Cy Di forfeit-win")
    await club("/sheet")
    await club.apply("Form: Ann - Cy 1-0\nBob - Di 1-0")
    assert len(public(club)) == before and "Ann 1–0 Bob" in newest(club)
    assert sum(bool(row["result"]) for row in await rows(club, "pairings")) == 4


async def test_a_whole_double_knock_out_posts_only_its_rounds(club):
    await start(club, "double-knockout", FOURTEEN)
    before, played = len(public(club)), 0
    while open_games := [row for row in await rows(club, "pairings") if not row["result"]]:
        await results(club, *(f"{row['player1']} {row['player2']} win round:{row['round']}" for row in open_games))
        played += len(open_games)
    assert played == 26  # Thirteen lose twice.
    assert all(message.embeds[0].title.startswith("Round") for message in public(club)[before:])
    assert "🥇 P1 has won" in newest(club)


async def test_a_long_draw_shows_its_newest_results(club):
    await start(club, "round-robin", FOURTEEN)
    last = (await rows(club, "pairings"))[-1]
    await results(club, f"{last['player1']} {last['player2']} win")
    assert f"{last['player1']} 1–0 {last['player2']}" in newest(club)


async def test_a_game_against_a_guest_is_announced_only_if_no_organiser_confirms_it(club):
    await start(club, "night", "@Ann, Ivo, @Bob, Jun")
    for line in ("Ann: My game", "Ann: I won", "Bob: My game", "Bob: I won", "Enter results", "Ann won"):
        await club(line)
    assert club.notices() == []
    await club.env.advance_time(11 * 60)
    ((text, mentioned),) = club.notices()
    assert "Bob beat Ivo" in text and "Ann beat" not in text and mentioned == {"Olga"}


async def test_results_are_tapped_in_and_a_second_tap_changes_nothing(club):
    await start(club, "night")
    card = await club("Enter results")
    assert card.private and card.buttons[:6] == ["Ann won", "Draw (1)", "Di won", "Bob won", "Draw (2)", "Cy won"]
    assert (await club("Di won")).shows("#1 counts", "Ann 0–1 Di", "1 game to go").buttons[:6] == card.buttons[:6]
    (await club("Di won")).shows("That is the result already")
    assert (await club("Draw (2)")).buttons[6:] == ["Next round", "End"]
    (await club("Ann won")).shows("Preview", "Ann lost to Di", "Ann beat Di")
    assert (await club.ratings())["Di"] == 1516
    await club("Apply")
    assert await table(club) == [(1, "Ann", 1), (2, "Bob", 0.5), (2, "Cy", 0.5), (4, "Di", 0)]


async def test_the_results_card_turns_to_the_games_that_are_open(club):
    await start(club, "night", FOURTEEN)
    first_page = await games(club, 1)
    await results(club, *(f"{game.replace('-', ' ')} win" for game in first_page[:4]))
    said = (await club("Enter results")).shows("3 games to go", first_page[4].replace("-", " – "))
    assert said.buttons[-2:] == ["Previous", "Scores and forfeits"]
    assert (await club("Previous")).buttons[-2:] == ["More games", "Scores and forfeits"]
    await club("Scores and forfeits")
    await club.apply(f"Form: {first_page[4].replace('-', ' - ')} +/-")
    (await club("More games")).shows("2 games to go")


async def test_a_stale_results_card_enters_nothing(club):
    await start(club, "swiss")
    card = await club("Enter results")
    await club.apply("/event undo")
    (await club.click("Olga", card, "Ann won")).refuses()
    assert await club.ratings() == {}


async def test_an_organiser_who_reported_their_own_game_is_shown_who_has_not_answered(club):
    await start(club, "night", "@Olga, @Ann")
    for line in ("My game", "I won", "Enter results"):
        await club(line)
    (await club("Olga won")).shows("Preview", "Ann had not answered")


async def test_walk_ins_are_added_from_the_round(club):
    await start(club, "night", "@Ann, Jonathan")
    for line in ("Add guests", "New guests or members"):
        await club(line)
    (await club("Form: guests:Zoe, Yan members:@Bob")).shows("Add Bob, Zoe and Yan to Cup")
    for line in ("Add guests", "New guests or members"):
        await club(line)
    (await club("Form: guests:Jonathon")).shows("Preview", "Jonathon is new, and is like Jonathan")
    await club("Cancel")
    assert club.sql("SELECT count(*) FROM players WHERE discord_id IS NULL") == [(3,)]


async def test_a_knock_outs_dispute_offers_no_draw(club):
    await start(club, "knockout", FOUR)
    for line in ("Ann: My game", "Ann: I won"):
        await club(line)
    assert "[I won] [Another score]" in await club("Di: Dispute")
    await club("/pending")
    assert "Draw" not in (await club("Change #1")).shows("[Di won]").buttons


async def test_a_corrected_brackets_preview_names_the_new_game(club):
    await start(club, "knockout")
    await results(club, "Ann Di win", "Bob Cy win")
    (await club("/event result Ann Di loss")).shows("drops round 2, board 1: Ann – Bob", "gains round 2: Di – Bob")
    await results(club, "Ann Bob win")
    (await club.apply("/event result Ann Di loss")).shows("would bring round 2: Di – Bob")
    (await club("/event next")).shows("gains round 2: Di – Bob")


@pytest.mark.parametrize("is_confirmed", [True, False])
async def test_a_nights_leader_gets_no_bye_while_another_can(club, is_confirmed):
    for name, rating in (("Ann", 2400), ("Bob", 1500), ("Cy", 1490), ("Di", 1480), ("Olga", 1470)):
        await club(f"/player add @{name} {rating}")
    for line in ("/event create Cup night", f'/event add "{FOUR}, @Olga"'):
        await club(line)
    await club("/event pair Ann Bob")
    await club.apply("/event next")
    for game in await rows(club, "pairings"):
        if game["player2"]:
            winner, loser = sorted((game["player1"], game["player2"]))
            for line in ("My game", "I won"):
                await club(f"{winner}: {line}")
            if is_confirmed or winner != "Ann":
                await club(f"{loser}: Confirm")
    await club.apply("/event next")
    (resting,) = [row["player1"] for row in await rows(club, "pairings", "round:2") if not row["player2"]]
    assert resting != "Ann"  # By ratings alone it would be hers, since she is far from everyone.


@pytest.mark.parametrize("disputing", [[], ["Di: Dispute"]])
async def test_a_tap_replaces_a_players_report_only_after_a_preview(club, disputing):
    await start(club, "night")
    for line in ("Enter results", "Ann: My game", "Ann: With a score", "Form: 3-1", *disputing):
        await club(line)
    (await club("Di won")).shows("Preview", "Ann beat Di 3-1")
    assert await club.ratings() == {}


async def test_a_disputed_game_keeps_a_line_that_says_how_it_was_settled(club):
    await start(club, "night")
    for line in ("Ann: My game", "Ann: I won", "Di: Dispute", "Di: I won", "Enter results"):
        await club(line)
    await club.apply("Ann won")
    assert "✅ Ann beat Di\n— #1 · Cup, round 1" in club.public_text()


async def test_a_forfeit_after_the_end_is_previewed_and_announced(club):
    await start(club, "round-robin", "@Ann, @Bob, @Cy")
    await results(club, "Ann Bob win")
    await club("End")
    await club.apply("End without them")
    await club.apply("/event result Cy Ann forfeit-win")
    assert "Change made" in newest(club) and "Cup has ended" in newest(club)


async def test_what_a_long_draw_would_not_keep_in_sight_is_posted(club):
    await start(club, "round-robin", f"{FOUR}, P1, P2, P3, P4")
    for line in ("Ann: /report @Bob win", "Ann: Event game", "Bob: Confirm"):
        await club(line)
    assert newest(club).startswith("✅ Ann beat Bob")
    await results(club, "P1 P2 forfeit-win")
    assert "P1 and P2" in newest(club)
    await club("/sheet")
    await club.apply("Form: P3 beat P4")
    assert "P3 beat P4" in newest(club)


async def test_a_result_whose_round_cannot_show_it_has_a_line_of_its_own(club):
    await start(club, "night", f"{FOUR}, P1, P2, P3, P4")
    first, second, third, _ = (game.replace("-", " ") for game in await games(club, 1))
    await page(club, "Round 1").delete()
    await results(club, f"{first} win", f"{second} win")  # The bot learns of the deletion when it next edits.
    assert newest(club).startswith("✅")
    await club("Enter results")
    await club(f"{third.split()[0]} won")
    assert newest(club).startswith(f"✅ {third.replace(' ', ' beat ')}")


async def test_a_report_that_is_confirmed_while_its_round_is_taken_back_stays(club):
    await start(club, "night")
    for line in ("Ann: My game", "Ann: I won", "/event undo", "Apply", "Di: Confirm"):
        await club(line)
    assert "✅ Ann beat Di" in club.public_text()


async def test_a_round_does_not_call_a_leavers_open_game_finished(club):
    await start(club, "swiss")
    await results(club, "Ann Cy win")
    await club("Di: Leave")
    assert "Going on makes it a forfeit" in text_of(page(club, "Round 1"))


async def test_a_bracket_that_went_on_from_a_wrong_result_offers_to_play_on(club):
    await start(club, "knockout")
    await results(club, "Ann Di win", "Bob Cy win", "Ann Bob win")
    await club.apply("/event result Ann Di loss")
    assert "has won. End posts the podium. The bracket stands as played" in text_of(page(club, "Round 2"))
    await club.apply("Replay from the correction")
    assert await games(club, 2) == ["Di-Bob"]


async def test_teams_whose_names_are_cut_alike_get_buttons_that_differ(club):
    await start(club, "night", "AlexanderC + BartholomewS, AlexandraD + BartholomeaJ")
    assert (await club("Enter results")).buttons[:3] == ["First-named won", "Draw (1)", "Second-named won"]


async def test_organise_reaches_every_running_event(club):
    for division in "ABCDEF":
        await club(f"/event create name:Tuesday table tennis league division {division} format:boxes")
    for line in ("/help", "Organise"):
        await club(line)
    assert (await club("Tuesday table tennis league division A")).shows("division A", "[Start]").private


async def test_a_team_joins_from_a_round(club):
    await start(club, "night", "@Ann + @Bob, @Cy + @Di")
    club.join("Eve")
    await club("Join")
    (await club("Form: @Eve")).shows("You are in Cup", "Olga + Eve have joined")
    assert "Ann + Bob" in text_of(page(club, "Round 1"))


async def test_a_players_report_that_counts_at_once_has_a_line_beside_a_long_draw(club):
    await club("/ladder settings confirmation:none")
    await start(club, "round-robin", f"{FOUR}, P1, P2, P3, P4")
    for line in ("Ann: /report @Bob win", "Ann: Event game"):
        await club(line)
    assert newest(club).startswith("✅ Ann beat Bob")


async def test_the_notice_of_a_fix_leads_to_the_events_next_step(club):
    await start(club, "night", "@Ann, @Bob")
    await results(club, "Ann Bob win")
    await club.apply("/fix void 1")
    assert buttons_of(public(club)[-1]) == ["Next step"]
