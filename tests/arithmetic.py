"""Checks a calculation's steps as a reader with a pocket calculator would."""

import math
import re


def evaluate(formula):
    expression = formula.replace("×", "*").replace("^", "**").replace("√", "sqrt")
    assert re.fullmatch(r"(?:[-+*/(), .0-9e]|sqrt|min|max|floor)+", expression), formula
    return eval(expression, {"sqrt": math.sqrt, "floor": math.floor, "e": math.e})


def assert_steps_add_up(steps):
    """The figures shown give the result shown, to within two in its last decimal."""
    for step in steps:
        if step.formula:
            decimals = len(step.result.partition(".")[2])
            tolerance = 2 * 10**-decimals if decimals else 0.5
            assert abs(evaluate(step.formula) - float(step.result)) <= tolerance + 1e-9, step


def elo_ratings(*games, k=32, start=None):
    """Returns the ratings after games written as "Ann>Bob", to two decimals. Everyone not in `start` begins at 1500."""
    ratings = dict(start or {})
    for game in games:
        winner, loser = game.split(">")
        own, other = ratings.get(winner, 1500), ratings.get(loser, 1500)
        gain = k * (1 - 1 / (1 + 10 ** ((other - own) / 400)))
        ratings[winner], ratings[loser] = own + gain, other - gain
    return {name: round(rating, 2) for name, rating in ratings.items()}
