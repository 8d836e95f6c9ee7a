"""Sides and margins, even teams, and fair play. Expected figures are worked out here, not by the bot's code."""

import random
from itertools import combinations

import pytest

from tests.club import DAY


def elo_change(own, other, score, k=32):
    return k * (score - 1 / (1 + 10 ** ((other - own) / 400)))


async def test_white_is_worth_its_advantage_in_the_expected_score_only(club):
    await club("/ladder settings advantage:35")
    await club("/player add @Bob rating:1600")
    (await club("Ann: /challenge @Bob")).shows("Ann with White or home: +19.0 a win, +3.0 a draw, -13.0 a loss")
    await club("Bob: Accept")
    assert (await club("Ann: I won")).buttons == ["White or home", "Black or away", "Neither"]
    (await club("Ann: White or home")).shows("1500 → 1519")
    (await club("Bob: Confirm")).shows("32 × (1 - 0.4075) = +18.96")
    (await club("/match 1")).shows("Advantage: 1500 + 35 = 1535")
    await club.play("Cy>Di")
    assert await club.ratings() == {"Ann": 1518.96, "Bob": 1581.04, "Cy": 1516, "Di": 1484}
    (await club("/profile Bob")).shows("With Black or away: 0W 1L")


@pytest.mark.parametrize(
    ("result", "gain"),
    [
        ("win 3-0", 19.60),
        ("win 3-2", 11.31),
        ("win 10-0", 32),
        ("win 2-2", 8),
        ("win", 16),
        ('win "11-1 9-11 11-2"', 11.31),
    ],
)
async def test_a_margin_weighs_k(club, result, gain):
    await club("/ladder settings margin:2")
    (await club(f"/record @Ann @Bob {result}")).shows(f"= +{gain:.2f}")
    assert await club.ratings() == {"Ann": 1500 + gain, "Bob": 1500 - gain}


async def test_a_random_history_with_both_rules_equals_an_independent_oracle(club):
    dice, ratings, rows = random.Random(8), dict.fromkeys("ABCDE", 1500.0), ["home,away,home score,away score,neutral"]
    for _ in range(60):
        (home, away), goals, neutral = dice.sample("ABCDE", 2), dice.choices(range(12), k=2), dice.random() < 0.3
        weight = min(2, max(0.5, (abs(goals[0] - goals[1]) / 2) ** 0.5)) if goals[0] != goals[1] else 1
        score = 0.5 if goals[0] == goals[1] else goals[0] > goals[1]
        change = elo_change(ratings[home] + (0 if neutral else -50), ratings[away], score, 32 * weight)
        ratings[home], ratings[away] = ratings[home] + change, ratings[away] - change
        rows.append(f"{home},{away},{goals[0]},{goals[1]},{neutral}")
    await club("/ladder settings advantage:-50 margin:2")
    await club.load("\n".join(rows))
    assert await club.ratings() == pytest.approx(ratings, abs=0.01)
    (await club("/versus B A")).shows("Points:", "With White or home:", "multiplies")


@pytest.mark.untranslated("margin")
async def test_other_systems_have_no_margin(club):
    await club("/ladder create x system:fide")
    (await club("/ladder settings x margin:2")).refuses("no setting")


@pytest.mark.parametrize("count", [6, 7])
async def test_the_fairest_teams_and_one_tap_to_report(club, count):
    ratings = dict(zip("PQRSTUV"[:count], (1900, 1710, 1650, 1520, 1405, 1200, 1333), strict=False))
    await club.load("name,rating\n" + "\n".join(f"{name},{rating}" for name, rating in ratings.items()))

    def gap(team):
        return abs(sum(ratings[p] for p in team) / 3 - sum(ratings[p] for p in ratings if p not in team) / (count - 3))

    best = " + ".join(min(combinations(ratings, 3), key=gap))
    (await club(f'/teams "{", ".join(ratings)}"')).shows(best, "%")
    (await club("Ann: Next fairest")).refuses("those who play")
    assert best not in (await club("Next fairest")).shows("2nd fairest").text.splitlines()
    (await club("Team 2 won")).shows("lost to", "Match #1")


async def test_many_teams_and_bad_lists(club):
    names = [f"P{number}" for number in range(20)]
    await club.load("name,rating\n" + "\n".join(f"{name},{1000 + 50 * n}" for n, name in enumerate(names)))
    assert (await club(f'/teams "{", ".join(names)}" 5')).text.count("· 1475 · 50%") == 5
    (await club('/teams "P1, P1"')).refuses("twice")
    (await club(f'/teams "{", ".join(names)}, @Ann"')).refuses("to 20 players")


@pytest.mark.parametrize("confirmation", ["none", "automatic"])
async def test_past_the_repeat_limit_a_report_needs_an_organiser(club, confirmation):
    await club(f"/ladder settings repeat_limit:1 confirmation:{confirmation}")
    await club("Ann: /report @Bob win")
    await club("Ann: /report @Bob win when:5 days ago")
    if confirmation == "automatic":
        await club("Ann: Another game")
    (await club("Bob: Confirm")).shows("Waiting for an organiser, because")
    await club.env.advance_time(3 * DAY)
    assert (await club.table())["Ann"]["games"] == "1"
    assert {"Olga"} in [names for _, names in club.notices()]
    await club("Confirm")
    assert (await club.table())["Ann"]["games"] == "2"


async def test_an_events_game_is_not_held(club):
    await club("/ladder settings repeat_limit:1 confirmation:none")
    await club("Ann: /report @Bob win")
    for line in ("/event create Cup knockout", '/event add "@Ann, @Bob"', "/event next", "Apply", "Ann: My game"):
        await club(line)
    (await club("Ann: I won")).shows("The ladder now")


async def test_a_rank_needs_different_recent_opponents_and_says_so(club):
    await club.play("Ann>Bob", "Ann>Bob", "Cy>Bob")
    await club("/ladder settings qualify_opponents:2 inactive_days:30")
    assert {name: row["rank"] for name, row in (await club.table()).items()} == {"Bob": "1", "Ann": "", "Cy": ""}
    for line in ("/profile Ann", "/leaderboard", "Ann: Find me"):
        said = await club(line)
    said.shows("Ann needs to play 1 opponent not yet met in the last 30 days")
    await club.apply("/season end Spring")
    await club.env.advance_time(31 * DAY)
    (await club("/record @Bob @Ann win")).shows("Bob needs to play 1 opponent")
    await club.apply("/fix edit 2 opponent:@Cy")
    (await club("/leaderboard season:Spring")).shows(" 1  15")


async def test_a_suspended_player_takes_no_part_until_it_ends(club):
    await club.play("Ann>Cy")
    await club("Ann: /report @Bob win")
    challenge = await club("Ann: /challenge @Di")
    await club("/event create Cup night")
    await club("Ann: Join")
    await club("/player suspend Ann until:2 weeks")
    for line in ("Ann: /report @Di win", "Di: /report @Ann loss", "Ann: /challenge @Cy", "Ann: Join"):
        (await club(line)).refuses("suspended until 15 Jan")
    assert "called off" in club.now_showing(challenge)
    (await club("Bob: Confirm")).shows("Waiting for an organiser, because")
    assert [(await club.table())[name]["rank"] for name in ("Ann", "Cy")] == ["", "1"]
    (await club("/profile Ann")).shows("no rank meanwhile")
    await club.env.advance_time(15 * DAY)
    assert (await club.table())["Ann"]["rank"] == "1"


async def test_farmed_wins_are_voided_in_one_step_and_restored_exactly(club):
    await club.play("Ann>Bob")
    await club.env.advance_time(2 * DAY)
    await club.play(*["Ann>Bob"] * 4, "Cy>Di")
    await club.apply("/fix void 2")
    before = await club.ratings()
    (await club.apply("/fix void-many Ann Bob since:today")).shows(
        "Void 3 matches of Ann", "Ann: 3 won", "#5 Ann beat Bob", "#3 Ann beat Bob"
    )
    assert await club.ratings() == {"Ann": 1516, "Bob": 1484, "Cy": 1516, "Di": 1484}
    await club.apply("/fix void-many Ann undo:true")
    assert await club.ratings() == before


async def test_a_farmers_wins_are_voided_and_their_other_games_stay(club):
    await club.play("Ann>Bob", "Bob>Ann", "Ann=Cy", "Ann>Di")
    await club.again('/report-group "@Bob > @Ann > @Cy"')
    await club.again("/record @Cy @Ann loss")
    before = await club.ratings()

    def voided():
        return [number for (number,) in club.sql("SELECT number FROM matches WHERE status = 'void' ORDER BY number")]

    (await club("/fix void-many Ann")).shows("Ann: 3 won, 1 drawn, 2 lost", "#2 Bob beat Ann", "#3 Ann drew with Cy")
    (await club.apply("/fix void-many Ann result:win")).shows("3 matches of Ann on main: only their wins")
    assert voided() == [1, 4, 6]
    await club.apply("/fix void-many Ann Bob result:loss")
    assert voided() == [1, 2, 4, 5, 6]
    (await club("/fix void-many Ann result:draw undo:true")).refuses("no such match")
    await club.apply("/fix void-many Ann result:win undo:true")
    assert voided() == [2, 5]
    await club.apply("/fix void-many Ann undo:true")
    assert await club.ratings() == before


@pytest.mark.parametrize(
    ("until", "shown"),
    [
        ("tomorrow", "2 Jan 2026 23:59"),
        ("friday", "2 Jan 2026 23:59"),
        ("thursday", "8 Jan 2026 23:59"),
        ("next week", "8 Jan 2026 23:59"),
        ("next month", "1 Feb 2026 23:59"),
        ("next monday 7pm", "5 Jan 2026 19:00"),
        ("14 March", "14 Mar 2026 23:59"),
        ("3 hours", "1 Jan 2026 03:00"),
    ],
)
async def test_a_suspension_ends_at_a_time_to_come(club, until, shown):
    """It is Thursday, 1 January 2026."""
    (await club(f"/player suspend @Ann until:{until}")).shows(f"Suspend Ann until {shown}")


async def test_a_match_is_never_in_the_future_and_a_suspension_never_in_the_past(club):
    for when in ("tomorrow", "next week", "next friday", "in 2 days", "in an hour"):
        (await club(f"/record @Ann @Bob win when:{when}")).refuses("is in the future")
    for until in ("yesterday", "last friday"):
        (await club(f"/player suspend @Ann until:{until}")).refuses("has passed")


async def test_settings_are_changed_from_their_card(club):
    await club("/ladder settings")
    await club("Olga: K: how far one game moves a rating · now 32")
    (await club("Form: 20")).shows("K 20")
    (await club("They count at once")).shows("reports count at once")
    await club("Games for a rank · now 0")
    (await club("Form: lots")).refuses("not a number")
    (await club("Ann: /report @Bob win")).shows("1510")


def made_up_history(seed, edge):
    dice, rows = random.Random(seed), ["white,black,result"]
    for _ in range(1500):
        white, black = dice.sample(range(12), 2)
        rows.append(f"P{white},P{black},{int(dice.random() < 1 / (1 + 10 ** ((25 * (black - white) - edge) / 400)))}")
    return "\n".join(rows)


async def test_tuning_is_applied_as_an_ordinary_previewed_change(club):
    (await club("/ladder tune")).refuses("needs 50 matches")
    await club.load(made_up_history(1, 150))
    before = await club.ratings()
    verdict = (await club("/ladder tune")).shows("clearly better", "for White or home", "on your last 300 games")
    assert not any(jargon in verdict for jargon in ("log loss", "standard error", "%"))
    said = (await club("The figures")).shows("clearly better", "Glicko-2: picked", "log loss 0.", "standard errors")
    assert said.message.attachments and said.private
    await club.apply("Apply from now")
    assert await club.ratings() == before
    (await club("/ladder tune")).shows("Your rules are fine")
    (await club.click("Olga", said, "Apply to all history")).shows("Who moves")
