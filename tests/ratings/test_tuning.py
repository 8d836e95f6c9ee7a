"""Made-up histories in which the truth is known."""

import random
from math import log

import pytest

from bot.durations import DAY
from bot.ladder.rule_search import best_glicko2
from bot.ladder.tuning import tune
from bot.ratings.elo import Elo
from bot.ratings.glicko2 import Glicko2
from bot.ratings.shape import places_for, shape_of


def history(seed, count, spread, edge=0, winner_first=False):
    dice, facts = random.Random(seed), []
    for number in range(count):
        first, second = dice.sample(range(12), 2)
        score = float(dice.random() < 1 / (1 + 10 ** ((spread * (second - first) - edge) / 400)))
        if winner_first and not score:
            first, second, score = second, first, 1.0
        facts.append(
            (
                number * DAY,
                number,
                (first, second),
                shape_of((1, 1), places_for(score)),
                None if winner_first else 0,
                None,
            )
        )
    return facts


def tuned(facts, system=None):
    return tune(facts, system or Elo(), lambda _: None)


def test_the_log_loss_is_that_of_the_last_fifth():
    facts, ratings, losses = history(1, 100, 30), [1500.0] * 12, []
    for _, _, (first, second), shape, _, _ in facts:
        expected, won = 1 / (1 + 10 ** ((ratings[second] - ratings[first]) / 400)), shape.places[0] == 1
        losses.append(-log(expected if won else 1 - expected))
        ratings[first], ratings[second] = (
            ratings[first] + 32 * (won - expected),
            ratings[second] - 32 * (won - expected),
        )
    assert abs(tuned(facts).today.log_loss - sum(losses[80:]) / 20) < 1e-9


def test_a_planted_advantage_is_found():
    found = tuned(history(2, 2000, 30, edge=100))
    assert found.is_worth_applying
    assert found.best.system.advantage == 100


def test_being_named_first_is_no_advantage():
    assert [trial.system.advantage for trial in tuned(history(3, 600, 30, winner_first=True)).tuned] == [0, 0]


@pytest.mark.parametrize("system", [Elo(), Glicko2()], ids=["elo", "glicko2"])
def test_pure_chance_is_left_alone(system):
    assert sum(tuned(history(seed, 600, 0), system).is_worth_applying for seed in range(20)) <= 1


@pytest.mark.parametrize("system", [Elo(), Glicko2()], ids=["elo", "glicko2"])
def test_small_clubs_are_left_alone(system):
    assert sum(tuned(history(seed, 50 + 10 * seed, 30), system).is_worth_applying for seed in range(25)) <= 2


def test_a_glicko2_ladder_keeps_its_system_and_finds_a_planted_advantage():
    found = tuned(history(2, 2000, 30, edge=100), Glicko2())
    assert found.is_worth_applying
    assert (found.best.system.key, found.best.system.advantage) == ("glicko2", 100)


def test_the_last_fifth_plays_no_part_in_the_choice():
    early = history(4, 400, 30, edge=100)
    one, other = (tuned(early + history(seed, 500, 30, edge)[400:]) for seed, edge in ((5, 300), (6, -300)))
    assert [trial.system for trial in (one.best, *one.tuned)] == [trial.system for trial in (other.best, *other.tuned)]


def test_glicko2_is_not_tried_on_teams():
    doubles = (0, 0, (0, 1, 2, 3), shape_of((2, 2), (1, 2)), None, None)
    assert [trial.system.key for trial in tuned([doubles, *history(1, 60, 30)]).tuned] == ["elo"]


@pytest.mark.parametrize(("threshold", "lowest"), [(110, 150), (220, 250)])
def test_the_search_keeps_newcomers_provisional_and_growth_moderate(threshold, lowest):
    found = best_glicko2(Glicko2(provisional_deviation=threshold), lambda rules: rules.deviation - rules.growth, (), ())
    assert (found.deviation, found.growth) == (lowest, 200)


def test_progress_counts_the_trials_of_both_systems():
    said = []
    tune(history(1, 200, 30, edge=100), Elo(), said.append)
    assert said[0] == "Trying Elo, K 32 (trial 1 of at most 51)"
    assert any("Glicko-2" in text and "usual pace" in text for text in said)
    assert f"trial {len(said)} of" in said[-1]
