"""Advantage, margin and the growth of RD on Glicko-2."""

import random
from math import sqrt

import pytest

from bot.durations import DAY
from bot.ladder.facts import Lineup
from bot.ladder.replay import Standing, explain, forecast
from bot.ratings import registry
from bot.ratings.glicko2 import Glicko2
from bot.ratings.shape import places_for
from tests.arithmetic import assert_steps_add_up, evaluate, glicko_game

# By scalachess's test values, a win takes the first to 1422.63/77.4956, and the second to 1506.32/105.8706.
TABLE = {1: Standing(1400, 79, 0.06, 0), 2: Standing(1550, 110, 0.065, 0)}


def duel(score, home=None, points=None):
    return Lineup.of([[1], [2]], places_for(score), home, points)


def after(system, lineup, table=TABLE):
    return [breakdown.after for breakdown in explain(lineup, 0, system, table)]


@pytest.mark.parametrize(("home", "advantage"), [(0, 100), (1, -100)])
def test_an_advantage_stands_in_for_rating_in_the_expected_score_only(home, advantage):
    won, lost = after(Glicko2(advantage=advantage), duel(1, home), TABLE | {1: TABLE[1]._replace(rating=1300)})
    assert (won.rating, lost.rating) == pytest.approx((1322.63, 1506.32), abs=0.01)
    assert (won.deviation, lost.deviation) == pytest.approx((77.4956, 105.8706), abs=1e-4)


@pytest.mark.parametrize(("points", "weight"), [((3, 0), sqrt(1.5)), ((10, 0), 2), ((2, 2), 0.5), (None, 1)])
def test_a_margin_multiplies_the_change_and_nothing_else(points, weight):
    won, lost = weighed = after(Glicko2(margin=2), duel(1, points=points))
    assert (won.rating - 1400, lost.rating - 1550) == pytest.approx((22.63 * weight, -43.68 * weight), abs=0.02)
    assert [standing[1:3] for standing in weighed] == [standing[1:3] for standing in after(Glicko2(), duel(1))]


def test_a_draw_with_no_side_is_rated_as_without_either_rule():
    drawn = duel(0.5, points=(3, 3))
    assert after(Glicko2(advantage=100, margin=2), drawn) == after(Glicko2(), drawn)


@pytest.mark.parametrize(("home", "expected"), [(0, 0.6151), (1, 0.3849), (None, 0.5)])
def test_a_forecast_counts_the_advantage(home, expected):
    """Both have RD 500, and g(707.1) = 0.4070."""
    assert forecast(duel(1, home), 0, Glicko2(advantage=200), {}) == pytest.approx(expected, abs=1e-4)


def test_the_figures_shown_give_the_change_shown_and_a_winner_never_loses():
    dice = random.Random(3)
    for _ in range(400):
        players = [(dice.uniform(500, 2500), dice.uniform(45, 500)) for _ in range(2)]
        table = {number: Standing(*player, 0.06, 0) for number, player in enumerate(players, 1)}
        advantage, margin, won_by = dice.randint(-400, 400), dice.randint(1, 6), dice.randint(1, 20)
        winner, loser = explain(duel(1, 0, (won_by, 0)), 0, Glicko2(advantage=advantage, margin=margin), table)
        rating, _ = glicko_game(*players, 1, advantage, min(2, max(0.5, sqrt(won_by / margin))))
        assert players[0][0] <= winner.after.rating == pytest.approx(rating)
        for steps in (winner.steps, loser.steps):
            assert_steps_add_up(steps)
            (change,) = (step for step in steps if step.label == "Change")
            assert abs(evaluate(change.formula) - float(change.result)) <= 0.005 + 1e-9


@pytest.mark.parametrize(("growth", "days", "deviation"), [(25, 4 * 365, 110), (200, 182.5, 110), (0, 3650, 60)])
def test_growth_is_the_share_of_time_away_that_counts(growth, days, deviation):
    """At Lichess's pace, a year takes RD 60 to 110."""
    player = Standing(1500, 60, 0.06, 1500, games=9)
    assert Glicko2(growth=growth).deviation_at(player, days * DAY) == pytest.approx(deviation, abs=0.01)


def test_rules_that_were_stored_without_the_newer_parameters_keep_their_meaning():
    stored = (
        '{"system": "glicko2", "start": 1500.0, "floor": null, "deviation": 500.0, "least_deviation": 45.0, '
        '"provisional_deviation": 110.0, "volatility": 0.09, "most_volatility": 0.1, "tau": 0.75, '
        '"periods_a_day": 0.21436}'
    )
    system = registry.loads(stored)
    assert system.describe() == "Glicko-2, start 1500, RD 500, tau 0.75"
    assert after(system, duel(1, 0, (9, 0)))[0].rating == pytest.approx(1422.63, abs=0.01)


@pytest.mark.parametrize("name", vars(Glicko2()))
def test_the_rules_line_names_every_parameter_that_is_changed(name):
    changed = 0.07 if "volatility" in name else 1.25
    assert f"{changed}" in Glicko2(**{name: changed}).describe()
