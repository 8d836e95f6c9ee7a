"""Box leagues over several cycles, with made-up results."""

import random
from datetime import date
from itertools import count

import pytest

from bot.pairing import round_robin
from bot.pairing.boards import Points
from bot.pairing.boxes import evened, into_boxes, next_cycle
from bot.pairing.honours import honours
from bot.pairing.table import Line, Scoring, table


def in_order(*boxes):
    return {n: [Line(entrant, rank, 0) for rank, entrant in enumerate(box, 1)] for n, box in enumerate(boxes, 1)}


def after(tables, left=()):
    return next_cycle(list(honours(tables, left, "final").values()))


def test_the_larger_boxes_are_last():
    assert [len(box) for box in into_boxes(range(16), 5)] == [5, 5, 6]


def test_the_first_and_the_last_change_places():
    assert list(map(sorted, after(in_order([1, 2, 3], [4, 5, 6], [7, 8, 9])))) == [[1, 2, 4], [3, 5, 7], [6, 8, 9]]


def test_a_short_box_is_filled_with_the_next_best_and_not_with_whoever_went_down():
    boxes = after(in_order([1, 2, 3, 4], [5, 6, 7, 8], [9, 10, 11, 12]), left={1, 2})
    assert list(map(sorted, evened(boxes, 4))) == [[3, 5, 6], [4, 7, 9], [8, 10, 11, 12]]


@pytest.mark.parametrize("size", [3, 4, 5, 8])
def test_boxes_stay_near_their_size_while_people_leave_join_and_stay_away(size):
    dice, ids = random.Random(size), count(1)
    boxes = into_boxes([next(ids) for _ in range(5 * size)], size)
    scoring = Scoring("boxes", Points(), (), date(2026, 6, 1), "final")
    for _ in range(40):
        everyone = [entrant for box in boxes for entrant in box]
        left, tables, played = set(dice.sample(everyone, 3)), {}, set()
        for number, box in enumerate(boxes, 1):
            keenness = dice.choice([0, 0.3, 1])
            games = [b for b in round_robin.berger(box, round_robin.cycle_length(len(box))) if dice.random() < keenness]
            played |= {entrant for game in games for entrant in game.entrants}
            tables[number] = table(box, [game._replace(ending=dice.choice(["win", "loss"])) for game in games], scoring)
        won = honours(tables, left, "final").values()
        assert {entrant for box in won for entrant in (*box.medals, box.up) if entrant} <= played
        following, newcomers = next_cycle(list(won)), [next(ids) for _ in range(3)]
        dice.choice(following).extend(newcomers)
        boxes = evened(following, size)
        assert sorted(entrant for box in boxes for entrant in box) == sorted({*everyone, *newcomers} - left)
        assert all(size - 1 <= len(box) <= size + 1 for box in boxes)
