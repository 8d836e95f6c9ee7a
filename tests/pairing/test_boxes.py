"""Box leagues over several cycles, with made-up results."""

import random
from datetime import date
from functools import partial
from itertools import count, product

import pytest

from bot.pairing import round_robin
from bot.pairing.boards import Points
from bot.pairing.box_sizes import Member, evened, into_boxes
from bot.pairing.boxes import next_cycle
from bot.pairing.honours import honours
from bot.pairing.table import Line, Scoring
from tests.pairing.test_formats import table_of


def in_order(*boxes):
    return {n: [Line(entrant, rank, 0) for rank, entrant in enumerate(box, 1)] for n, box in enumerate(boxes, 1)}


def after(tables, left=()):
    return next_cycle(list(honours(tables, left, "played first").values()))


def members(boxes, tables):
    last = {line.entrant: (box, not line.is_placed) for box, lines in tables.items() for line in lines}
    return {n: [Member(e, *last.get(e, ())) for e in box] for n, box in enumerate(boxes, 1) if box}


def test_the_larger_boxes_are_last():
    assert [len(box) for box in into_boxes(range(16), 5)] == [5, 5, 6]


def test_the_first_and_the_last_change_places():
    assert list(map(sorted, after(in_order([1, 2, 3], [4, 5, 6], [7, 8, 9])))) == [[1, 2, 4], [3, 5, 7], [6, 8, 9]]


def test_a_short_box_is_filled_with_the_next_best_and_not_with_whoever_went_down():
    tables = in_order([1, 2, 3, 4], [5, 6, 7, 8], [9, 10, 11, 12])
    boxes = evened(members(after(tables, left={1, 2}), tables), 4)
    assert list(map(sorted, boxes)) == [[3, 5, 6], [4, 7, 9], [8, 10, 11, 12]]


def test_a_short_box_takes_those_who_played_then_newcomers_then_no_shows():
    below = [Member(3, 2, was_no_show=True), Member(4), Member(5, 2), Member(6, 1), Member(7, 1), Member(8, 1)]
    assert evened({1: [Member(1, 1), Member(2, 1)], 2: below}, 4)[0] == [1, 2, 5]
    assert evened({1: [Member(1, 1)], 2: below}, 4)[0] == [1, 4, 5]


def test_a_full_box_sends_down_its_newcomers_and_then_its_lowest():
    top, below = [*(Member(e, 1) for e in range(1, 6)), Member(6, 2), Member(7)], [Member(8, 2), Member(9, 2)]
    assert evened({1: top, 2: below}, 4) == [[1, 2, 3, 4, 6], [5, 7, 8, 9]]


def test_nobody_is_left_alone_between_boxes_that_are_pinned():
    boxes = {1: [1, 2], 2: [3], 3: [4, 5]}
    found = evened({n: [Member(e, is_pinned=n != 2) for e in box] for n, box in boxes.items()}, 4)
    assert found in ([[1, 2, 3], [4, 5]], [[1, 2], [3, 4, 5]])


def allowed_boxes(member, box, count):
    """By the podium, and at most one from their last."""
    if not member.last_box:
        return range(1, count + 1)
    near = [box] if box != member.last_box else [box - 1, box, box + 1]
    return [number for number in near if 1 <= number <= count]


def can_be_kept(given, size):
    """Tries every way to seat them, a box's number of entrants at a time."""
    total = sum(map(len, given.values()))
    for boxes in range(-(-total // (size + 1)), total // (size - 1) + 1):
        ways = {(0,) * boxes}
        for box, own in given.items():
            for member in own:
                seats = product(ways, allowed_boxes(member, box, boxes))
                ways = {(*way[: n - 1], way[n - 1] + 1, *way[n:]) for way, n in seats if way[n - 1] <= size}
        if any(min(way) >= size - 1 for way in ways):
            return True
    return False


def test_the_podium_holds_and_nobody_moves_two_boxes_wherever_some_seating_allows_it():
    dice, possible = random.Random(1), 0
    for _ in range(200):
        size, everyone = dice.choice([4, 5]), range(1, dice.randint(9, 19))
        tables = in_order(*into_boxes(everyone, size))
        for lines in tables.values():
            lines[-1] = lines[-1]._replace(is_placed=dice.random() < 0.7)
        following = after(tables, {entrant for entrant in everyone if dice.random() < 0.2})
        for newcomer in range(100, 100 + dice.randint(0, 5)):
            dice.choice(following[:2]).append(newcomer)
        given = members(following, tables)
        if can_be_kept(given, size):
            possible += 1
            boxes = evened(given, size)
            assert all(size - 1 <= len(box) <= size + 1 for box in boxes)
            for box, own in given.items():
                for member in own:
                    assert any(member.entrant in boxes[n - 1] for n in allowed_boxes(member, box, len(boxes))), given
    assert possible > 150


@pytest.mark.parametrize("size", [3, 4, 5, 8])
def test_boxes_stay_near_their_size_while_people_leave_join_and_stay_away(size):
    dice, ids = random.Random(size), count(1)
    boxes = into_boxes([next(ids) for _ in range(5 * size)], size)
    table, scoring = partial(table_of, "boxes"), Scoring(Points(), (), date(2026, 6, 1))
    for _ in range(40):
        everyone = [entrant for box in boxes for entrant in box]
        left, tables, played = set(dice.sample(everyone, 3)), {}, set()
        for number, box in enumerate(boxes, 1):
            keenness = dice.choice([0, 0.3, 1])
            games = [b for b in round_robin.berger(box, round_robin.cycle_length(len(box))) if dice.random() < keenness]
            played |= {entrant for game in games for entrant in game.entrants}
            tables[number] = table(box, [game._replace(ending=dice.choice(["win", "loss"])) for game in games], scoring)
        won = honours(tables, left, "played first").values()
        assert {entrant for box in won for entrant in (*box.medals, box.up) if entrant} <= played
        following, newcomers = next_cycle(list(won)), [next(ids) for _ in range(3)]
        dice.choice(following).extend(newcomers)
        boxes = evened(members(following, tables), size)
        assert sorted(entrant for box in boxes for entrant in box) == sorted({*everyone, *newcomers} - left)
        assert all(size - 1 <= len(box) <= size + 1 for box in boxes)
