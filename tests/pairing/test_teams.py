import random
from itertools import combinations

import pytest

from bot.pairing.teams import fairest


def total(ratings, team):
    return sum(ratings[player] for player in team)


def mean(ratings, team):
    return total(ratings, team) / len(team)


@pytest.mark.parametrize("strength", [total, mean])
@pytest.mark.parametrize("players", [2, 3, 4, 7, 10, 13, 14])
@pytest.mark.parametrize("scatter", [0, 3, 400])
def test_two_teams_are_as_even_as_trying_every_split_makes_them(strength, players, scatter):
    dice = random.Random(players)
    ratings = {7 * n + 1: 1500 + dice.randint(-scatter, scatter) for n in range(players)}

    def gap(one, other):
        return strength(ratings, one) - strength(ratings, other)

    every = {
        frozenset([frozenset(one), frozenset(ratings.keys() - one)]) for one in combinations(ratings, players // 2)
    }
    found = fairest(ratings, 2, lambda one, other: 0.5 + gap(one, other) / 100_000)
    assert [abs(gap(*split)) for split in found] == pytest.approx(sorted(abs(gap(*split)) for split in every)[:10])
    assert len({frozenset(map(frozenset, split)) for split in found} & every) == len(found)


def test_twenty_are_split_exactly_when_only_one_split_is_level():
    """The weights are powers of two but for the last, so no other ten add up to half of them all."""
    level = [0, 3, 4, 6, 9, 10, 13, 15, 16, 18]
    ratings = {n: 2.0**n for n in range(19)}
    ratings[19] = 2 * total(ratings, level) - sum(ratings.values())
    best = fairest(ratings, 2, lambda one, other: 0.5 + (total(ratings, one) - total(ratings, other)) / 2**21)[0]
    assert tuple(level) in best
