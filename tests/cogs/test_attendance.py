"""Who is here, who cannot come, latecomers, and postponed games."""

import json

import pytest

from tests.club import DAY


async def games(club, number):
    rows = await club.rows(f"/export event-pairings round:{number}")
    return {"".join(sorted(row["player1"][0] + row["player2"][:1])): row["result"] for row in rows}


async def first_round(club, here="Ann, Bob, Cy", kind="keizer"):
    await club(f"/event create Season {kind}")
    await club('/event add "@Ann, @Bob, @Cy, @Di, @Olga"')
    await club(f'/event here "{here}"')
    await club.apply("/event next")


async def test_an_event_without_check_in_shows_none_of_it(club):
    assert not {"I'm here", "Can't come", "Who is here"} & set((await club("/event create Open swiss")).buttons)
    await club('/event add "@Ann, @Bob, @Cy"')
    (await club("/event here Ann")).refuses("takes no attendance")
    await club("/event away Cy")
    await club("/event away Ann")
    (await club("/event next")).refuses("would have no game")
    await club("/event here Ann")
    await club.apply("/event next")
    assert await games(club, 1) == {"AB": "", "C": "zero-bye"}


async def test_check_in_is_turned_on_from_the_card_and_lasts_for_the_event(club):
    card = await club("/event create Open swiss")
    await club("Di: Join")
    await club("Options")
    (await club("Form: check_in:on")).shows("pair only those who are here")
    assert "I'm here" in club.now_showing(card)
    assert (await club("Start")).buttons == ["Who is here"]
    for name in ("Ann", "Bob", "Cy", "Ann"):
        (await club(f"{name}: I'm here")).shows("here for round 1")
    assert "So far: 3 here." in club.now_showing(card)
    (await club.apply("Start")).shows("Not here\nDi")
    await club("/event result Ann Bob win")
    await club("Bob: Can't come")
    await club.apply("Next round")
    assert await games(club, 2) == {"AC": "", "B": "zero-bye"}
    await club("/event result Ann Cy win")
    await club.apply("Next round")
    assert await games(club, 3) == {"BC": "", "A": "bye"}


async def test_a_whole_draw_takes_only_those_who_are_here(club):
    await club("/event create Cup knockout check_in:true")
    await club('/event add "@Ann, @Bob, @Cy, @Di"')
    await club("Who is here")
    await club("Tick the rest")
    await club("Bob: Can't come")
    (await club.apply("Make the draw")).shows("Not here, so taken out\nBob")
    assert await games(club, 1) == {"A": "bye", "CD": ""}
    (await club("/event away Cy")).refuses("has been made")
    await club("/event here @Bob")
    assert await games(club, 1) == {"AB": "", "CD": ""}


async def test_cant_come_is_taken_back_by_im_here_but_duty_is_not(club):
    await club("/event create Season keizer")
    (await club("Ann: Can't come")).refuses("You are not in Season")
    await club('/event add "@Ann, @Bob, @Cy, @Di"')
    await club("/event away Cy duty:true")
    for line in ("Ann: Can't come", "Ann: I'm here", "Bob: I'm here", "Di: I'm here", *["Di: Can't come"] * 2):
        assert (await club(line)).private
    (await club("Cy: I'm here")).shows("An organiser has sat you out")
    await club("Cy: Can't come")
    await club.apply("Start")
    assert await games(club, 1) == {"AB": "", "C": "full-bye", "D": "half-bye"}
    assert "Di" not in {user.name for message in club.channel.history() for user in message.mentions}
    mine = json.loads(await club.download("Di: /privacy export"))
    assert mine["rounds_sat_out"] == [{"event": "Season", "round": 1, "bye": "half-bye"}]


async def test_the_picker_sets_absences_and_duty_and_unticks(club):
    await club("/event create Season keizer")
    await club('/event add "@Ann, @Bob, @Cy, @Di"')
    for line in ("Who is here", "Ann; Bob; Cy", "Ann; Bob", "Who can't come", "Cy; Di", "Di", "Who is on club duty"):
        await club(line)
    (await club("Cy")).shows("2 here, 1 can't come, 1 on club duty")
    await club("Walk-ins")
    await club('Form: guests:"Ivo, Jun"')
    await club.apply("Pair round 1")
    assert await games(club, 1) == {"AB": "", "IJ": "", "C": "full-bye", "D": "half-bye"}


async def test_someone_who_arrives_after_the_preview_is_not_left_out(club):
    await club("/event create Season keizer")
    await club('/event here "@Ann, @Bob"')
    await club("Cy: Join")
    await club("Start")
    await club("Cy: I'm here")
    (await club("Apply")).refuses("has changed since that preview")


@pytest.mark.parametrize("kind", ["keizer", "swiss check_in:true", "night check_in:true"])
async def test_a_latecomer_meets_the_odd_one_out_once_an_organiser_agrees(club, kind):
    await first_round(club, kind=kind)
    (odd,) = [name for name, result in (await games(club, 1)).items() if result == "bye"]
    for _ in range(2):
        (await club("Di: I'm here")).shows("waiting for a game in round 1", "Late games")
    assert (await games(club, 1))[odd] == "bye"
    assert "Waiting for a game: Di" in club.public_text()
    stale = await club("Late games")
    (await club.apply("Late games")).shows("no longer has the bye")
    (await club.click("Olga", stale, "Apply")).refuses("no latecomer")
    assert (await games(club, 1)).keys() == {f"{odd}D", "ABC".replace(odd, "")}
    assert "Di" in club.notices()[-1][1]
    assert "Waiting for a game" not in club.public_text()


async def test_two_latecomers_meet_at_once_and_an_announced_absence_gives_way(club):
    await club("/event create Season keizer")
    await club('/event add "@Ann, @Bob, @Cy"')
    await club("Cy: Can't come")
    await club('/event here "Ann, Bob"')
    await club.apply("Start")
    (await club("Cy: I'm here")).shows("The next latecomer is yours")
    assert await games(club, 1) == {"AB": "", "C": "half-bye"}
    (await club("Di: I'm here")).shows("You play in round 1")
    assert await games(club, 1) == {"AB": "", "CD": ""}


async def test_an_organiser_gives_a_walk_in_a_game_by_command_or_picker(club):
    await first_round(club)
    (await club("/event here Di")).shows("Preview", "Cy no longer has the bye")
    await club("Cancel")
    picker = (await club("Who is here")).shows("Who has come late for round 1")
    assert [option.label for option in picker.menus[0].options] == ["Di", "Olga"]
    await club("Di")
    await club.apply("Late games")
    assert await games(club, 1) == {"AB": "", "CD": ""}


async def test_a_week_later_an_arrival_is_for_the_next_round_though_a_game_is_open(club):
    await first_round(club)
    await club.env.advance_time(7 * DAY)
    (await club("Di: I'm here")).shows("here for round 2")
    assert "Late for round 1" in (await club("Who is here")).shows("Who is here for round 2").buttons


async def test_someone_who_was_sat_out_is_not_taken_for_a_latecomer(club):
    await first_round(club, "Ann, Bob, Cy, Di")
    await club.apply("/event bye Di 0.5 round:1")
    assert "Waiting for a game" not in club.public_text()


async def test_a_round_that_is_taken_back_keeps_its_ticks(club):
    await first_round(club)
    await club("Di: I'm here")
    await club.apply("/event undo")
    await club.apply("/event next")
    assert await games(club, 1) == {"AB": "", "CD": ""}


async def test_a_picker_from_an_earlier_week_changes_nothing(club):
    await club("/event create Season keizer")
    await club('/event add "@Ann, @Bob, @Cy"')
    old = await club("Who is here")
    await club('/event here "Ann, Bob"')
    await club.apply("/event next")
    await club("/event result Ann Bob win")
    (await club.click("Olga", old, "Tick the rest")).refuses("has gone on since")


async def test_im_here_asks_a_new_team_for_its_partner(club):
    await club("/event create Doubles night check_in:true")
    await club('/event here "@Ann + @Bob"')
    await club("Cy: I'm here")
    (await club("Form: @Di")).shows("You have joined, and are here", "Cy + Di have joined")
    (await club.apply("Start")).shows("1 game")


async def test_a_second_press_on_the_night_pairs_nobody_next_week(club):
    await first_round(club, "Ann, Bob")
    (await club("Ann: I'm here")).shows("You play in round 1")
    await club("/event result Ann Bob win")
    for name in ("Ann", "Cy", "Di"):
        (await club(f"{name}: I'm here")).shows("here for round 2", "holds for tonight")
    (await club("Next round")).shows("Post round 2")
    await club("/event here Di")
    await club.env.advance_time(7 * DAY)
    await club("Bob: I'm here")
    await club.env.advance_time(2 * DAY)
    await club.apply("Next round")
    assert await games(club, 2) == {"BD": ""}


async def test_a_latecomer_waits_past_the_last_result_but_not_past_the_evening(club):
    await first_round(club)
    await club("Di: I'm here")
    await club("/event result Ann Bob win")
    (await club("Late games")).shows("Cy no longer has the bye")
    await club.env.advance_time(DAY)
    assert "Waiting for a game" not in club.public_text()
    (await club("Apply")).refuses()


async def test_a_latecomer_who_got_no_game_plays_in_a_second_round_that_evening(club):
    await first_round(club, "Ann, Bob")
    await club.env.advance_time(8 * 3600)  # The round was posted at noon.
    (await club("Di: I'm here")).shows("waiting for a game in round 1")
    await club("/event result Ann Bob win")
    await club("Ann: I'm here")
    await club.apply("Next round")
    assert await games(club, 2) == {"AD": ""}


@pytest.mark.parametrize(
    "lines",
    [
        ['/event here "Ann, Bob"', "Ann: I'm here"],
        ["Ann: I'm here", "Who is here", "Tick the rest"],
        ["/event here Bob", "Ann: I'm here", "Who is here", "Tick the rest"],
    ],
)
async def test_an_organisers_tick_does_not_lapse_with_a_members_own_word(club, lines):
    await first_round(club, "Ann, Bob")
    for line in ("/event result Ann Bob win", '/event away "Cy, Di, Olga"', *lines):
        await club(line)
    await club.env.advance_time(7 * DAY)
    await club.apply("Next round")
    assert "AB" in await games(club, 2)


async def test_tick_the_rest_ticks_a_latecomer_who_got_no_game(club):
    await first_round(club, "Ann, Bob")
    for line in ("Di: I'm here", "/event result Ann Bob win", "Who is here", "List for round 2", "Tick the rest"):
        await club(line)
    await club.env.advance_time(7 * DAY)
    assert "Not here" not in (await club("Next round")).shows("2 games")


async def test_unticking_a_latecomer_for_the_next_round_leaves_them_waiting(club):
    await first_round(club, "Ann, Bob")
    for line in ("Di: I'm here", "Who is here", "List for round 2", "Cy; Di", "Cy", "Cy: I'm here"):
        await club(line)
    assert await games(club, 1) == {"AB": "", "CD": ""}


LINK, UNLINK = ["/player link Oak @Fay", "Apply"], ["/player link Oak undo:true", "Apply"]
PLAYED = "/event result Ann Bob win"


@pytest.mark.parametrize(
    ("steps", "absent"),
    [
        (["/event here Oak", *LINK, *UNLINK, PLAYED], "Fay"),
        ([PLAYED, "Fay: I'm here", *LINK, 2 * DAY, *UNLINK], "Fay and Oak"),
        ([PLAYED, "Fay: I'm here", "/event here Oak", *LINK, 7 * DAY], None),
    ],
)
async def test_a_link_and_its_undo_neither_lengthen_nor_shorten_a_check_in(club, steps, absent):
    club.join("Fay")
    opening = ["/event create Season keizer", "/player add Oak", '/event add "@Ann, @Bob, Oak, @Fay"']
    for step in (*opening, '/event here "Ann, Bob"', "Start", "Apply", *steps, '/event here "Ann, Bob"'):
        await (club.env.advance_time(step) if isinstance(step, int) else club(step))
    preview = (await club("/event next")).shows("Post round 2")
    assert f"Not here\n{absent}\n" in preview if absent else "Not here" not in preview


async def with_a_guest_and_their_member(club):
    club.join("Fay")
    for line in ("/event create Season keizer", "/player add Oak", '/event add "@Ann, Oak, @Fay"', "Ann: I'm here"):
        await club(line)


@pytest.mark.parametrize(
    "steps",
    [("here", "link", "undo", "start"), ("link", "here", "start", "undo"), ("away", "here", "link", "start")],
)
async def test_a_member_who_is_here_keeps_their_game_through_a_link_and_its_undo(club, steps):
    await with_a_guest_and_their_member(club)
    lines = {
        "here": ["Fay: I'm here"],
        "away": ["/event away Oak"],
        "link": ["/player link Oak @Fay", "Apply"],
        "undo": ["/player link Oak undo:true", "Apply"],
        "start": ["Start", "Apply"],
    }
    for step in steps:
        for line in lines[step]:
            await club(line)
    assert await games(club, 1) == {"AF": ""}


async def test_undoing_a_link_takes_back_the_guests_check_in(club):
    await with_a_guest_and_their_member(club)
    await club("/event here Oak")
    await club.apply("/player link Oak @Fay")
    (await club("Start")).shows("Ann", "Fay", "1 game")
    await club.apply("/player link Oak undo:true")
    await club.apply("Start")
    assert await games(club, 1) == {"AO": ""}


async def test_a_first_round_that_is_taken_back_and_posted_again_scores_the_same(club):
    await first_round(club, "Ann, Bob, Cy, Di")
    for line in (
        "/event result Ann Bob loss",
        "/event result Cy Di loss",
        "/event undo",
        "Apply",
        "/event next",
        "Apply",
    ):
        await club(line)
    # The values run from 6 for Ann down to 2 for Olga, and a winner adds the loser's.
    points = {row["player"]: float(row["points"]) for row in await club.rows("/export event-table")}
    assert points == {"Bob": 5 + 6, "Di": 3 + 4, "Ann": 6, "Cy": 4, "Olga": 2}


async def test_cant_come_takes_back_a_late_im_here(club):
    await first_round(club, "Ann, Bob")
    await club("Cy: I'm here")
    (await club("Cy: Can't come")).shows("no longer waiting")
    await club("Di: I'm here")
    assert club.sql("SELECT count(*) FROM pairings") == [(1,)]


async def test_a_list_with_players_and_latecomers_says_which_round_it_is_for(club):
    await first_round(club, "Ann, Bob")
    (await club('/event here "Ann, Cy, Di"')).shows(
        "Preview", "here for round 2", "To give Cy and Di a game in round 1"
    )


async def test_tick_the_rest_makes_no_latecomers(club):
    await club("/event create Season keizer")
    await club('/event add "@Ann, @Bob, @Cy, @Di"')
    await club("Who is here")
    await club("Ann; Bob")
    await club.apply("Pair round 1")
    (await club("Tick the rest")).refuses("has been posted")
    (await club("Who can't come")).shows("Who has come late")
    await club("Cy")
    assert "Waiting for a game: Cy\n" in club.public_text()


async def test_someone_who_came_after_all_is_paired_when_the_round_is_made_again(club):
    await club("/event create Season keizer")
    await club('/event here "@Ann, @Bob, @Cy, @Di"')
    await club("Di: Can't come")
    await club.apply("Start")
    await club("Di: I'm here")
    await club.apply("/event undo")
    await club.apply("/event next")
    assert await games(club, 1) == {"AB": "", "CD": ""}


async def test_in_a_swiss_two_latecomers_who_have_met_leave_a_game_for_the_odd_one_out(club):
    await club("/event create Open swiss")
    await club('/event add "@Ann, @Bob, @Cy, @Di, @Olga"')
    for line in ("/event pair Ann Bob", "/event away Di", "/event next", "Apply", '/event away "Ann, Bob"'):
        await club(line)
    for line in ("/event result Ann Bob draw", "/event result Cy Olga win", "/event next", "Apply"):
        await club(line)
    (await club.apply('/event here "Ann, Bob"')).shows("no longer has the bye", "Waiting for another latecomer")


async def test_whoever_is_playing_stays_checked_in(club):
    await club("/event create Open swiss")
    await club('/event add "@Ann, @Bob, @Cy"')
    await club.apply("Start")
    await club("Options")
    await club("Form: check_in:on")
    await club("/event add @Di")
    await club("/event result Ann Bob draw")
    await club("/event pair Di Ann")
    await club.apply("Next round")
    for game in await games(club, 2):
        await club(f"/event result {' '.join(f'@{n}' for n in club.members if n[0] in game)} draw")
    assert "Not here" not in (await club("Next round")).shows("2 games")


async def test_an_announced_absence_outlasts_ending_and_reopening(club):
    await first_round(club, "Ann, Bob")
    await club("/event result Ann Bob win")
    await club("Cy: Can't come")
    await club.apply("/event end")
    assert b" H" not in await club.download("/export event-table trf")
    await club("/event end undo:true")
    (await club("Who is here")).shows("1 can't come")


async def test_a_postponed_game_is_neither_replaced_nor_taken_for_tonights(club):
    await first_round(club, "Ann, Bob, Cy, Di")
    await club("/event result Ann Bob postponed")
    (await club("/event pair Ann Bob")).shows("round 2")
    await club("/event result Cy Di draw")
    await club.apply("/event next")
    (await club("Ann: /report @Bob win")).shows("round 2")
    await club("/event result Ann Bob win")
    assert ((await games(club, 1))["AB"], (await games(club, 2))["AB"]) == ("", "win")


async def swiss_of_eight(club):
    await club.load("name,rating\n" + "\n".join(f"{name},{2000 - 50 * n}" for n, name in enumerate("ABCDEFGH")))
    await club("/event create Open swiss rounds:3")
    await club('/event add "A, B, C, D, E, F, G, H"')
    await club.apply("/event next")
    for game in ("B F win", "C G draw", "D H loss"):
        await club(f"/event result {game}")


async def test_a_swiss_pairs_on_as_if_a_postponed_game_were_drawn(club):
    drawn = await type(club).found(club.env)
    for each, result in ((club, "postponed"), (drawn, "draw")):
        await swiss_of_eight(each)
        await each(f"/event result A E {result}")
        await each.apply("/event next")
    assert await games(club, 2) == await games(drawn, 2)
    assert "A – E · postponed" in club.public_text()
    (await club("/event result A E postponed")).refuses("postponed already")
    (await club("/event show")).shows("0 A (a game postponed)")
    (await club("Enter results")).shows("round 2")
    for game in await games(club, 2):
        await club(f"/event result {game[0]} {game[1]} draw")
    (await club("/event end")).refuses("round 1, board 1: A – E")

    elsewhere = await type(club).found(club.env)
    await elsewhere.load(await club.download("/export event-table trf"), name="open.trf")
    (await elsewhere("/event next")).shows("Post round 3")

    await club("/event result E A win")
    points = {row["player"]: float(row["points"]) for row in await club.rows("/export event-table")}
    assert (points["A"], points["E"]) == (0.5, 1.5)


async def test_open_games_are_postponed_with_a_button_and_played_later(club):
    await first_round(club, "Ann, Bob")
    await club.env.advance_time(7 * DAY)
    await club('/event here "Ann, Cy"')
    assert (await club("Next round")).buttons == ["Postpone them"]
    (await club.apply("Postpone them")).shows("as if it were drawn")
    await club.apply("Next round")
    (await club("Ann: My game")).shows("Round 2", "against Cy")
    (await club("Bob: My game")).shows("Round 1", "It was postponed")
    await club("Bob: I won")
    await club("/event result Ann Cy draw")
    await club('/event here "Bob, Cy"')
    await club.apply("Next round")  # The report that waits holds nothing up.
    await club("Ann: Confirm")
    assert (await club.rows("/export event-table"))[0]["player"] == "Bob"


async def test_postponing_a_game_that_has_a_result_voids_it_after_a_preview(club):
    await first_round(club, "Ann, Bob", "swiss check_in:true")
    await club("/event result Ann Bob win")
    (await club("/event result Ann Bob postponed score:3-1")).refuses("has no score")
    (await club.apply("/event result Ann Bob postponed")).shows("#1 no longer counts")
    assert club.sql("SELECT status FROM matches") == [("void",)]


async def test_a_whole_draw_has_nothing_to_postpone(club):
    await first_round(club, "Ann, Bob", "round-robin check_in:true")
    (await club("/event result Ann Bob postponed")).refuses("no round that could go on")
