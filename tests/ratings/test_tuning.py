"""Made-up histories in which the truth is known."""

import random
from math import log

from bot.ladder.tuning import tune
from bot.ratings.elo import Elo
from bot.ratings.shape import places_for, shape_of


def history(seed, count, spread, edge=0, winner_first=False):
    dice, facts = random.Random(seed), []
    for number in range(count):
        first, second = dice.sample(range(12), 2)
        score = float(dice.random() < 1 / (1 + 10 ** ((spread * (second - first) - edge) / 400)))
        if winner_first and not score:
            first, second, score = second, first, 1.0
        facts.append(
            (number, number, (first, second), shape_of((1, 1), places_for(score)), None if winner_first else 0, None)
        )
    return facts


def tuned(facts):
    return tune(facts, Elo(), lambda _: None)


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
    assert tuned(history(3, 600, 30, winner_first=True)).tuned.system.advantage == 0


def test_pure_chance_is_left_alone():
    assert sum(tuned(history(seed, 600, 0)).is_worth_applying for seed in range(20)) <= 1
