"""A Glicko-2 ladder's sides, margins and RD, and tuning them. Expected figures come from the Glicko paper."""

import random
from datetime import date, timedelta

import pytest

from tests.arithmetic import glicko_game
from tests.club import DAY

NEW = 1500, 500
STARTING_RD = "Olga: Starting RD: how unsure (usually 500) · now {}"
GROWTH = "Olga: RD's growth with time away, % (usually 100) · now {}"


def about(rating):
    return pytest.approx(rating, abs=0.01)


async def type_setting(club, label, value):
    await club("/ladder settings")
    await club(label)
    return await club(f"Form: {value}")


async def test_a_report_asks_for_the_side_and_the_stakes_and_working_show_it(club):
    await club("/ladder settings system:glicko2 advantage:100 margin:2")
    won, _ = glicko_game(NEW, NEW, 1, lead=100)
    (await club("Ann: /challenge @Bob")).shows(f"Ann with White or home: {won - 1500:+.1f} a win", "multiplies a win")
    await club("Bob: Accept")
    assert (await club("Ann: I won")).buttons == ["White or home", "Black or away", "Neither"]
    await club("Ann: White or home")
    await club("Bob: Confirm")
    (await club("/match 1")).shows("Advantage: 1500 + 100 = 1600", "the opponent had White or home")
    assert await club.ratings() == about({"Ann": won, "Bob": 3000 - won})


async def test_a_margin_is_explained_and_counts_from_now_or_for_all_history(club):
    await club("/ladder settings system:glicko2")
    await club("/record @Ann @Bob win 3-0")
    (await club("/ladder settings margin:2")).shows("usual margin 2, from now")
    (await club("/record @Cy @Di win 3-0")).shows("× 1.22 for the margin")
    (await club("/match 2")).shows("Margin: √(3 / 2) = 1.2247 (weighs the change)", "Change: 1.2247")
    (plain, _), (wide, _) = glicko_game(NEW, NEW, 1), glicko_game(NEW, NEW, 1, weight=1.5**0.5)
    assert await club.ratings() == about({"Ann": plain, "Bob": 3000 - plain, "Cy": wide, "Di": 3000 - wide})
    await club.apply("/ladder settings rerate:true")
    await club.apply("/fix void 1")
    await club.apply("/fix restore 1")
    assert (await club.ratings())["Ann"] == about(wide)
    (await club("/fix log")).shows("usual margin 2, for all history")


async def test_a_history_under_every_rule_equals_an_oracle_and_survives_an_export(club):
    await club("/ladder settings system:glicko2 advantage:-50 margin:2")
    await type_setting(club, STARTING_RD.format(500), 250)
    await type_setting(club, GROWTH.format(100), 0)
    dice, players = random.Random(8), dict.fromkeys("ABCDE", (1500, 250))
    rows = ["date,home,away,home score,away score,neutral"]
    for day in range(60):
        (home, away), goals, neutral = dice.sample("ABCDE", 2), dice.choices(range(12), k=2), dice.random() < 0.3
        weight = min(2, max(0.5, (abs(goals[0] - goals[1]) / 2) ** 0.5)) if goals[0] != goals[1] else 1
        score, lead = 0.5 if goals[0] == goals[1] else goals[0] > goals[1], 0 if neutral else -50
        players[home], players[away] = (
            glicko_game(players[home], players[away], score, lead, weight),
            glicko_game(players[away], players[home], 1 - score, -lead, weight),
        )
        rows.append(f"{date(2025, 1, 1) + timedelta(day)},{home},{away},{goals[0]},{goals[1]},{neutral}")
    await club.load("\n".join(rows))
    await club("/ladder create copy")
    await club.load(await club.download("/export matches"), ladder="copy")
    rules = "RD 250, tau 0.75, RD grows with time away at 0% of the usual pace, -50 for White or home, usual margin 2"
    for ladder in ("main", "copy"):
        assert await club.ratings(ladder) == about({name: rating for name, (rating, _) in players.items()})
        (await club(f"/leaderboard {ladder}")).shows(rules)
    assert rules.encode() in await club.download("/export standings format:html")


async def test_a_full_reset_goes_back_to_the_ladders_own_starting_rd(club):
    await club("/ladder settings system:glicko2")
    await type_setting(club, STARTING_RD.format(500), 200)
    await club.play("Ann>Bob")
    await club.apply("/season end Spring reset:full")
    await club.env.advance_time(2 * DAY)
    await club.play("Bob>Ann")
    assert (await club.ratings())["Bob"] == about(glicko_game((1500, 200), (1500, 200), 1)[0])


async def test_a_switch_keeps_advantage_and_margin_where_the_system_takes_them(club):
    await club("/ladder settings k:20 advantage:35 margin:2")
    (await club("/ladder settings system:glicko2")).shows("tau 0.75, +35 for White or home, usual margin 2, for all")
    (await club("/ladder settings system:elo margin:0")).shows("K 32, +35 for White or home, for all")
    (await club("/ladder settings system:fide")).shows("K 40/20/10, for all")


async def test_the_card_guards_and_explains_what_makes_a_rating_provisional(club):
    await club("/ladder settings system:glicko2")
    (await type_setting(club, STARTING_RD.format(500), 110)).refuses("must be above 110")
    (await type_setting(club, STARTING_RD.format(500), 900)).refuses("to 500")
    (await type_setting(club, GROWTH.format(100), -1)).refuses("from 0 to 1000")
    (await type_setting(club, STARTING_RD.format(500), 150)).shows("provisional for fewer games")
    (await type_setting(club, GROWTH.format(100), 300)).shows("provisional sooner", "earns no tier role")


async def test_a_preview_counts_the_ratings_that_faster_growth_makes_provisional(club):
    await club("/ladder settings system:glicko2")
    await type_setting(club, GROWTH.format(100), 0)
    games = (f"{date(2020, 1, 1) + timedelta(60 * number)},A,B,0.5" for number in range(30))
    await club.load("\n".join(["date,white,black,result", *games]))
    await type_setting(club, GROWTH.format(0), 400)
    assert "?" not in await club("/leaderboard")
    (await club.apply("/ladder settings rerate:true")).shows("This makes 2 ratings provisional.")
    (await club("/leaderboard")).shows("1500? A")


async def test_tuning_is_adopted_whole_and_the_card_goes_back_to_the_usual_rules(club):
    """Strengths are close and never change, so a newcomer is less unknown, and time tells less, than is usual."""
    dice, rows = random.Random(4), ["date,home,away,home score,away score"]
    for number in range(800):
        home, away = dice.sample(range(12), 2)
        won = dice.random() < 1 / (1 + 10 ** ((25 * (away - home) - 100) / 400))
        rows.append(f"{date(2000, 1, 1) + timedelta(10 * number)},P{home},P{away},{int(won)},{int(not won)}")
    await club("/ladder settings system:glicko2 start:1000")
    await club.load("\n".join(rows))
    before = await club.ratings()
    said = (await club("/ladder tune")).shows("Glicko-2, RD", "% of the usual pace", "for White or home")
    rules = said.text.partition("Glicko-2, ")[2].partition(" forecasts")[0]
    assert "RD 500" not in rules
    (await club("The figures")).shows("Elo, tuned", f"Glicko-2, tuned\n{rules}")
    (await club.apply("Apply from now")).shows("Go back to the usual rules", "provisional for fewer games")
    assert await club.ratings() == before
    (await club("/ladder tune")).shows("Your rules are fine")
    (await club("/ladder settings")).shows(f"Glicko-2, start 1000, {rules}\n")
    (await club("Olga: Go back to the usual rules")).shows("Glicko-2, start 1000, RD 500, tau 0.75, from now")
    assert "Go back to the usual rules" not in await club("/ladder settings")


async def test_a_history_that_no_worker_could_finish_is_refused_at_once(club, monkeypatch):
    monkeypatch.setattr("bot.storage.history.replay_length", lambda *_: 600_001)
    (await club("/ladder tune")).refuses("too long to tune", "600000 matches")
