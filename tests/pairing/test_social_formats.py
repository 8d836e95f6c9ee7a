"""Americano, Mexicano and tables. The whist rounds and the scales of points are published ones."""

from collections import Counter
from dataclasses import replace
from itertools import chain, combinations, product
from statistics import fmean

import pytest

from bot.pairing.boards import Board
from bot.pairing.registry import FORMATS
from bot.pairing.snapshot import NextRound
from bot.pairing.tables import table_sizes
from tests.pairing.test_groups import event_of


def play(kind, count, rounds, /, here=lambda number, entrant: True, **options):
    """Returns the games of so many rounds, in each of which the first side wins."""
    event = event_of(count, **options)
    for number in range(1, rounds + 1):
        boards = FORMATS[kind].pair(event, NextRound(number, [e for e in event.entrants if here(number, e)], {}))
        won = [b if b.is_bye else b._replace(ending="win", scores=(21, 11)) for b in boards]
        event = replace(event, boards=[*event.boards, *won], posted=number)
    return [board for board in event.boards if not board.is_bye]


def partners(games):
    return Counter(frozenset(side) for game in games for side in game.sides)


def meetings(games):
    return Counter(frozenset(both) for game in games for both in combinations(game.entrants, 2))


@pytest.mark.parametrize(
    ("count", "first_round"),
    [(8, "X,3-1,0; 2,5-4,6"), (12, "10,5-3,0; X,9-8,1; 4,2-7,6"), (16, "9,3-2,12; 14,13-X,10; 0,7-1,5; 6,4-8,11")],
)
def test_a_whist_field_partners_everyone_once_and_opposes_everyone_twice(count, first_round):
    games, everyone = play("americano", count, count - 1), list(map(frozenset, combinations(range(1, count + 1), 2)))
    assert partners(games) == dict.fromkeys(everyone, 1)
    assert Counter(frozenset(both) for game in games for both in product(*game.sides)) == dict.fromkeys(everyone, 2)
    rounds = [
        "; ".join(
            "-".join(",".join("X" if entrant == count else str(entrant - 1) for entrant in side) for side in game.sides)
            for game in games
            if game.round == number
        )
        for number in range(1, count)
    ]
    assert first_round in rounds


@pytest.mark.parametrize("count", [4, 5, 9, 13, 20, 21, 24])
def test_other_fields_that_fill_their_courts_partner_everyone_once_too(count):
    games = play("americano", count, count - 1 + count % 2)
    assert list(partners(games).values()) == [1] * (count * (count - 1) // 2)


@pytest.mark.parametrize("kind", ["americano", "mexicano"])
@pytest.mark.parametrize(("count", "courts"), [(6, None), (7, None), (10, 2), (11, 1), (14, 3), (23, 4)])
def test_nobody_rests_twice_before_everyone_has_rested_and_the_courts_hold(kind, count, courts):
    games = play(kind, count, 8, courts=courts)
    assert set(Counter(game.round for game in games).values()) == {courts or count // 4}
    for number in range(1, 9):
        played = Counter(chain(*(game.entrants for game in games if game.round <= number)))
        counts = [played[entrant] for entrant in range(1, count + 1)]
        assert max(counts) - min(counts) <= 1


@pytest.mark.parametrize("kind", ["americano", "mexicano"])
@pytest.mark.parametrize(("count", "courts"), [(8, 1), (12, 1), (16, 2)])
def test_a_field_that_takes_turns_on_the_courts_still_mixes(kind, count, courts):
    games, turn = play(kind, count, 2 * count // (4 * courts), courts=courts), 4 * courts
    turns = {frozenset(chain(*(g.entrants for g in games if g.round == game.round))) for game in games}
    assert len(turns) == 2 * count // turn


def test_a_latecomer_plays_at_once_and_with_new_partners():
    games = play("americano", 10, 5, here=lambda number, entrant: entrant != 10 or number > 2)
    assert [game.round for game in games if 10 in game.entrants][:2] == [3, 4]
    assert max(partners(games).values()) == 1


def test_a_mexicano_pairs_the_first_with_the_fourth_of_each_four():
    first = [Board(1, ((1, 4), (2, 3)), "loss", scores=(2, 30)), Board(1, ((5, 8), (6, 7)), "win", scores=(20, 12))]
    rules, everyone = FORMATS["mexicano"], list(range(1, 9))
    assert [b.sides for b in rules.pair(event_of(8), NextRound(1, everyone, {}))] == [b.sides for b in first]
    second = rules.pair(event_of(8, boards=first, posted=1), NextRound(2, everyone, {}))
    assert [board.sides for board in second] == [((2, 8), (3, 5)), ((6, 4), (7, 1))]


@pytest.mark.parametrize(
    ("entrants", "size", "expected"),
    [
        (3, 4, [3]),
        (5, 4, [5]),
        (6, 4, [3, 3]),
        (10, 4, [4, 3, 3]),
        (16, 4, [4] * 4),
        (8, 3, [4, 4]),
        (13, 6, [5, 4, 4]),
    ],
)
def test_tables_are_as_even_as_can_be_and_none_seats_under_three(entrants, size, expected):
    assert table_sizes(entrants, size) == expected


@pytest.mark.parametrize(
    ("places", "expected"),
    [
        ((1, 2, 3), [10, 6, 2]),
        ((1, 2, 3, 4), [11, 7, 4, 2]),
        ((1, 2, 3, 4, 5), [12, 8, 5, 3, 2]),
        ((1, 2, 3, 4, 5, 6), [12, 9, 6, 4, 3, 2]),
        ((2, 1, 2, 4), [5.5, 11, 5.5, 2]),
        ((1, 1, 1), [6, 6, 6]),
    ],
)
def test_places_score_by_the_size_of_the_table_and_average_six(places, expected):
    seated, rules = range(1, len(places) + 1), FORMATS["tables"]
    totals = rules.totals(seated, [Board(1, tuple(zip(seated)), "win", places=places)], rules.usual_points)
    assert list(totals.values()) == expected
    assert fmean(expected) == 6


def test_level_points_go_by_firsts_then_seconds():
    """1 has 10 + 2, 2 has 6 + 6, and 3 has 2 + 10."""
    boards = [Board(n, ((1,), (2,), (3,)), "win", places=places) for n, places in enumerate([(1, 2, 3), (3, 2, 1)], 1)]
    (lines,) = FORMATS["tables"].tables(event_of(3, boards=boards, posted=2)).values()
    assert [(line.entrant, line.rank, line.points) for line in lines] == [(1, 1, 12), (3, 1, 12), (2, 3, 12)]


@pytest.mark.parametrize(("count", "size", "rounds"), [(16, 4, 4), (16, 4, 5), (9, 3, 4), (20, 4, 4), (128, 4, 6)])
@pytest.mark.parametrize("is_length_known", [True, False])
def test_nobody_meets_twice_at_tables_while_that_can_be_avoided(count, size, rounds, is_length_known):
    event = {"table_size": size} | ({"rounds": rounds} if is_length_known else {})
    assert max(meetings(play("tables", count, rounds, **event)).values()) == 1


def test_tables_are_planned_again_when_someone_leaves_and_another_comes():
    games = play("tables", 17, 3, here=lambda number, entrant: entrant != (17 if number == 1 else 1))
    assert max(meetings(games).values()) == 1


def test_eight_at_two_tables_repeat_no_more_than_they_must():
    """Each new table takes two from each old one, so four pairs meet again."""
    assert Counter(meetings(play("tables", 8, 2)).values())[2] == 4
