"""Every tie-break and every order of two, on made-up events with byes, forfeits, absences and open games."""

import random
from datetime import date
from itertools import permutations
from typing import get_args

import pytest

from bot.pairing.boards import Points, TieBreak, bye, duel
from bot.pairing.registry import FORMATS
from bot.pairing.table import Scoring

TIEBREAKS = get_args(TieBreak)
ORDERS = [*permutations(TIEBREAKS, 1), *permutations(TIEBREAKS, 2), TIEBREAKS, TIEBREAKS[::-1]]
ENDINGS = ["win", "draw", "loss", "forfeit-win", "forfeit-loss", "double-forfeit", None]


def won_by(margin, *game):
    return duel(*game)._replace(margin=margin)


def random_boards(dice, entrants):
    """Everyone plays the first round."""
    boards = [won_by(dice.randint(-3, 3), 1, white, white + 1, dice.choice(ENDINGS[:3])) for white in entrants[::2]]
    for number in range(2, dice.randint(2, 6)):
        here = dice.sample(entrants, dice.randint(2, len(entrants)))
        if len(here) % 2:
            boards.append(bye(number, here.pop(), dice.choice(["bye", "full-bye", "half-bye", "zero-bye"])))
        boards += [duel(number, *both, dice.choice(ENDINGS)) for both in zip(here[::2], here[1::2], strict=True)]
    return boards


@pytest.mark.parametrize("kind", [key for key, rules in FORMATS.items() if rules.tiebreaks == TIEBREAKS])
def test_ranks_follow_the_figures_in_their_order_and_each_sum_adds_up(kind):
    dice = random.Random(kind)
    for order in ORDERS * 5:
        entrants = list(range(1, 2 * dice.randint(1, 4) + 1))
        points = dice.choice([Points(), Points(3, 1, 0), Points(3, 2, 1), Points(1, 0, 0)])
        scoring = Scoring(points, order, date(2026, dice.choice([1, 6]), 1))
        lines = FORMATS[kind].table(entrants, random_boards(dice, entrants), scoring)
        merits = []
        for line in lines:
            figures = dict(zip(order, line.figures, strict=True))
            merits.append([line.points, *(-f.value if name == "direct" else f.value for name, f in figures.items())])
            for figure in (figures[name] for name in order if name != "direct"):
                terms = [value for number, value in figure.by_round.items() if number not in figure.cut_rounds]
                assert sum(terms) == figure.value
        assert [line.rank for line in lines] == [1 + sum(other > own for other in merits) for own in merits]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("direct", {1: 0, 2: 1, 3: 2, 4: 0}),
        ("score_difference", {1: 3, 2: -1, 3: 0, 4: -2}),
        ("buchholz", {1: 1.5, 2: 2.5, 3: 1.5, 4: 2.5}),
        ("buchholz_cut1", {1: 1, 2: 1.5, 3: 1, 4: 1.5}),
        ("sonneborn_berger", {1: 1.25, 2: 1, 3: 0.5, 4: 0.75}),
        ("wins", {1: 1, 2: 1, 3: 1, 4: 0}),
    ],
)
def test_each_tie_break_in_a_swiss_of_two_rounds(name, expected):
    """1 has 1½ points, 2 and 3 have 1, and 4 has ½."""
    boards = [won_by(3, 1, 1, 2, "win"), won_by(2, 1, 3, 4, "win"), duel(2, 4, 1, "draw"), won_by(2, 2, 2, 3, "win")]
    lines = FORMATS["swiss"].table([1, 2, 3, 4], boards, Scoring(Points(), (name,), date(2026, 6, 1)))
    assert {line.entrant: line.figures[0].value for line in lines} == expected
