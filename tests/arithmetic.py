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


def glicko_game(own, other, score, lead=0, weight=1):
    """Returns the rating and RD after one game, by the Glicko paper. Each player is a rating and an RD."""
    q = math.log(10) / 400
    g = 1 / math.sqrt(1 + 3 * (q * other[1] / math.pi) ** 2)
    expected = 1 / (1 + 10 ** (-g * (own[0] + lead - other[0]) / 400))
    variance = 1 / (1 / own[1] ** 2 + (q * g) ** 2 * expected * (1 - expected))
    return own[0] + weight * q * variance * g * (score - expected), math.sqrt(variance)
