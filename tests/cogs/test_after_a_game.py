"""The result, the rematch, guests and group reports, as a player on a phone meets them."""

import pytest

from bot.ratings.registry import SYSTEMS


@pytest.mark.parametrize("system", SYSTEMS)
async def test_a_result_for_two_is_at_most_fourteen_lines_and_explains_itself(club, system):
    await club(f"/ladder settings system:{system} rerate:true")
    await club.load("name,rating\n" + "\n".join(f"G{n},{2000 - 25 * n}" for n in range(40)))
    await club("Ann: /report @Bob win score:3-1")
    result = (await club("Bob: Confirm")).shows("Ann beat Bob 3-1", "Ann 1500 → ", "rank ", "The ladder now", " G0")
    assert len(result.text.splitlines()) <= 14
    assert result.buttons == ["Working", "Rematch"]
    gists = {
        "elo": "32 × (1 - 0.5000) = +16.00",
        "fide": "40 × (1 - 0.50) = +20.00",
        "table-tennis": "Gap 0, even match: +8",
        "glicko2": "Scored 1, expected 0.50, at ±500: +241.4",
        "openskill": "Scored 1, expected 0.50, at ±250: +79.06",
    }
    result.shows(gists[system])
    assert (await club("Cy: Working")).shows("Change:", "New rating:", "Bob 1500").private


async def test_each_partner_has_a_line_and_they_share_their_working(club):
    said = await club("/record @Ann @Cy win partner:@Bob opponent_partner:@Di")
    said.shows("Ann 1500 → 1516 · rank 1\nBob 1500 → 1516 · rank 1\n32 × (1 - 0.5000) = +16.00\n")
    (await club("Di: Rematch")).shows("against Ann + Bob")
    (await club("Di: I won")).shows("Cy + Di beat Ann + Bob", "Waiting for Ann or Bob")


async def test_a_rematch_is_two_taps_and_still_counts_once_if_both_press_it(club):
    await club.play("Ann>Bob")
    (await club("Cy: Rematch")).refuses("those who played")
    questions = {name: await club(f"{name}: Rematch") for name in ("Ann", "Bob")}
    assert questions["Bob"].buttons == ["I won", "Draw", "I lost"]
    (await club.click("Bob", questions["Bob"], "I won")).shows("Match #2 waits", "@Ann")
    (await club.click("Ann", questions["Ann"], "I lost")).shows("same game?", "#2")
    (await club("Ann: Same game")).shows("#2 counts")
    assert await club.ratings() == {"Ann": 1498.53, "Bob": 1501.47}


async def test_a_game_against_a_guest_waits_for_an_organiser(club):
    await club("/player add Ivo")
    (await club("Ann: /record @Ann Ivo win")).refuses("/report-guest")
    (await club.slash("Ann", "report", opponent=club.env.create_user("X"), result="win")).refuses("/report-guest")
    (await club("Ann: /help")).shows("/report-guest")
    (await club("Ann: /report-guest Ivoo win")).refuses("Did you mean Ivo?")
    (await club("Ann: /report-guest Ivo win score:3-1 side:second")).shows(
        "Waiting for an organiser", "White or home: Ivo"
    )
    assert [names for _, names in club.notices()] == [{"Olga"}]
    (await club("Ann: Confirm")).refuses("organiser")
    await club("Confirm")
    assert await club.ratings() == {"Ann": 1516, "Ivo": 1484}
    (await club("/report-guest Ivo draw")).shows("The ladder now")  # She would only wait for herself.
    await club("/ladder settings confirmation:none")
    (await club("Bob: /report-guest Ivo loss")).shows("The ladder now")


@pytest.mark.parametrize(
    ("options", "sentence"),
    [
        ('"@Bob, @Ann, @Cy"', "Bob > Ann > Cy"),
        ('"@Bob 87, @Cy 80, @Ann 87"', "Bob (87) = Ann (87) > Cy (80)"),
        ('"@Bob 72, @Cy -3, @Ann 75.5" lowest_wins:true', "Cy (-3) > Bob (72) > Ann (75.5)"),
        ('"@Ann + @Bob 6, @Cy + @Di 10"', "Cy + Di (10) beat Ann + Bob (6)"),
    ],
)
async def test_commas_and_points_in_places_survive_an_export(club, options, sentence):
    (await club(f"/report-group {options}")).shows(sentence)
    await club("/ladder create copy")
    await club.load(await club.download("/export matches"), ladder="copy")
    (await club("/match 2")).shows(sentence)


async def test_a_refusal_of_places_shows_names(club):
    assert "<@" not in (await club('Ann: /report-group "@Bob @Di > @Cy"')).refuses("@Bob @Di").text
    (await club('Ann: /report-group "@Ann 3, @Bob"')).refuses("some have none")
    (await club('Ann: /report-group "@Ann, @Bob" lowest_wins:true')).refuses("needs points")


async def test_one_player_of_any_other_side_may_be_enough(club):
    await club("/ladder settings confirmation:anyone")
    await club('Ann: /report-group "@Ann + @Olga, @Bob, @Cy, @Di"')
    (await club("Olga: Confirm")).refuses("Your side")
    (await club("Di: Confirm")).shows("The ladder now")


@pytest.mark.parametrize(
    ("result", "sentence"),
    [
        ("loss score:3-1", "Ann lost to Bob 1-3"),
        ("win score:7,-9,5,9", "Ann beat Bob 11-7 9-11 11-5 11-9"),
        ("loss score:12, -0, 5", "Ann lost to Bob 12-14 11-0 5-11"),
    ],
)
async def test_scores_as_players_say_them(club, result, sentence):
    (await club(f"Ann: /report @Bob {result}")).shows(sentence)


async def test_views_can_be_private(club):
    await club.play("Ann>Bob")
    for line in ("/leaderboard", "/profile", "/history", "/versus Bob"):
        assert [(await club(f"Ann: {line}{option}")).private for option in ("", " private:true")] == [False, True]


async def test_small_things_that_misled(club):
    await club("/record @Ann @Cy win partner:@Bob opponent_partner:@Di")
    assert "Performance" not in await club("Ann: /profile")
    (await club("Ann: /versus Cy")).shows("#1 Ann + Bob beat Cy + Di")
    (await club.apply("/fix void 1")).shows("On main, played 1 Jan 2026")
    (await club("/fix log")).shows("UTC\n\nRecord #1")
