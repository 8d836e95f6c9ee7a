"""Seeding, groups and the bracket that follows them. The expected draws are worked by hand."""

from datetime import date
from itertools import product

import pytest

from bot.pairing.boards import Points
from bot.pairing.brackets import seed_order, size_for
from bot.pairing.registry import FORMATS
from bot.pairing.snapshot import EarlierPlace, Entrant, Snapshot, by_box
from bot.pairing.table import Scoring


def event_of(count, **options):
    entrants = {number: Entrant(number, (number,), number) for number in range(1, count + 1)}
    return Snapshot("Cup", entrants, Scoring(Points(), (), date(2026, 6, 1)), **options)


def falling_ratings(event):
    return {entrant: 2000 - entrant for entrant in event.entrants}


def groups_of(count, size):
    event = event_of(count, box_size=size)
    return list(by_box(FORMATS["groups"].seed(event, falling_ratings(event))).values())


def test_groups_snake_the_seeds():
    assert groups_of(12, 3) == [[1, 8, 9], [2, 7, 10], [3, 6, 11], [4, 5, 12]]
    assert groups_of(14, 4) == [[1, 8, 9], [2, 7, 10], [3, 6, 11, 14], [4, 5, 12, 13]]


@pytest.mark.parametrize("size", [3, 4, 5, 32])
def test_groups_differ_by_one_at_most_and_none_is_a_single_game(size):
    for count in range(3, 70):
        sizes = list(map(len, groups_of(count, size)))
        assert sum(sizes) == count
        assert 3 <= min(sizes) <= max(sizes) <= min(min(sizes) + 1, 32)


def test_groups_are_lettered():
    assert [FORMATS["groups"].box_name(box) for box in (1, 26, 27)] == ["group A", "group Z", "group AA"]


def bracket_after(groups, top, kind="knockout"):
    """Returns each line of the bracket from the top down, as a group and a place in it; None is a bye."""
    places = dict(enumerate((EarlierPlace(p, g) for g, p in product(range(1, groups + 1), range(1, top + 1))), 1))
    event = event_of(len(places), earlier_places=places)
    seeds = [places[entrant.id] for entrant in FORMATS[kind].seed(event, dict.fromkeys(places, 1500))]
    return [seeds[seed - 1] if seed <= len(seeds) else None for seed in seed_order(size_for(len(seeds)))]


@pytest.mark.parametrize("kind", ["knockout", "double-knockout"])
@pytest.mark.parametrize(
    ("groups", "expected"),
    [(2, "A1 B2 B1 A2"), (3, "A1 bye B2 C2 B1 bye C1 A2"), (4, "A1 C2 D1 B2 B1 D2 C1 A2")],
)
def test_a_runner_up_goes_into_the_half_opposite_their_winner(groups, expected, kind):
    lines = bracket_after(groups, 2, kind)
    assert " ".join(f"{'ABCD'[line.group - 1]}{line.place}" if line else "bye" for line in lines) == expected


@pytest.mark.parametrize("top", [2, 3, 4])
def test_group_mates_never_meet_in_the_first_round_and_byes_go_by_place(top):
    for groups in range(2, 17):
        lines = bracket_after(groups, top)
        games = list(zip(lines[::2], lines[1::2], strict=True))
        assert all(one.group != other.group for one, other in games if other), groups
        playing = [line.place for game in games if all(game) for line in game]
        assert all(one.place <= min(playing) for one, other in games if not other)


def test_hand_seeds_come_first_then_an_earlier_table_then_the_seeding():
    event = event_of(6, earlier_places={5: EarlierPlace(1, 0), 4: EarlierPlace(2, 0), 6: EarlierPlace(3, 0)})
    event.entrants[6] = event.entrants[6]._replace(hand_seed=1)
    ratings = {1: 1400, 2: 1600, 3: 1500, 4: 1900, 5: 1000, 6: 1000}
    assert [entrant.id for entrant in FORMATS["swiss"].seed(event, ratings)] == [6, 5, 4, 2, 3, 1]
