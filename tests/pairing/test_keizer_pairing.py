"""A Keizer's pairing, against a search of every possible one."""

import random
from datetime import date

import pytest

from bot.pairing.boards import Points, bye, duel
from bot.pairing.keizer import Keizer
from bot.pairing.snapshot import Entrant, NextRound, Snapshot
from bot.pairing.table import Scoring


def season(entrants, boards, **more):
    field = {n: Entrant(n, (n,), n) for n in range(1, entrants + 1)}
    posted = max((board.round for board in boards), default=0)
    return Snapshot("Season", field, Scoring(Points(), (), date(2026, 1, 1)), boards, posted=posted, **more)


def paired(event, here):
    return Keizer().pair(event, NextRound(event.posted + 1, here, {}))


def every_pairing(order):
    """Yields them from the top down: the leader takes each opponent in turn."""
    if not order:
        yield []
    for other in order[1:]:
        for rest in every_pairing([entrant for entrant in order[1:] if entrant != other]):
            yield [{order[0], other}, *rest]


@pytest.mark.parametrize("entrants", [3, 6, 9, 11, 16])
def test_it_is_the_first_pairing_from_the_top_with_no_rematch_within_five_rounds(entrants):
    dice, boards = random.Random(entrants), []
    for number in range(1, 16):
        event = season(entrants, boards)
        here = sorted(dice.sample(range(1, entrants + 1), dice.randint(max(2, entrants - 3), entrants)))
        new = paired(event, here)
        assert sorted(entrant for board in new for entrant in board.entrants) == here
        recent = [set(board.entrants) for board in boards if board.round >= number - 5]
        order = [line.entrant for line in Keizer().tables(event)[0] if line.entrant in here]

        def without_rematch(out, order=order, recent=recent):
            ways = every_pairing([entrant for entrant in order if entrant not in out])
            return next((way for way in ways if not any(pair in recent for pair in way)), None)

        games, out = [set(b.entrants) for b in new if not b.is_bye], [b.white for b in new if b.is_bye]
        if len(here) <= 12:  # Beyond that the search is too slow, and such a pairing always exists.
            byes = [board.white for board in boards if board.is_bye]
            by_turn = sorted(order, key=lambda e: (byes.count(e), -order.index(e)))
            possible = [[e] for e in by_turn if without_rematch([e]) is not None] if out else [[]]
            if possible and without_rematch(possible[0]) is not None:
                assert (out, games) == (possible[0], without_rematch(possible[0]))
        else:
            assert not any(game in recent for game in games)
        whites = [board.white for board in boards if not board.is_bye]
        assert all(whites.count(b.white) <= whites.count(b.black) for b in new if not b.is_bye)
        boards = boards + [b if b.is_bye else b._replace(ending=dice.choice(["win", "draw", "loss"])) for b in new]


def test_two_who_met_may_meet_again_in_the_sixth_round_after():
    met = [duel(1, 1, 2, "draw")]
    for idle, expected in ((4, {1, 3}), (5, {1, 2})):
        event = season(4, met + [bye(number, 4, "zero-bye") for number in range(2, 2 + idle)])
        assert set(paired(event, [1, 2, 3, 4])[0].entrants) == expected


def test_only_the_first_five_announced_absences_score():
    event = season(2, [bye(number, 1, "half-bye") for number in range(1, 8)], top_value=30)
    assert Keizer().scores(event) == {1: 30 + 5 * 10, 2: 29}


@pytest.mark.parametrize(("entrants", "top"), [(2, 2), (12, 17), (40, 59), (200, 299)])
def test_the_top_value_is_one_and_a_half_times_the_others_rounded_up(entrants, top):
    assert list(Keizer().scores(season(entrants, [])).values()) == list(range(top, top - entrants, -1))


def test_no_value_falls_below_one():
    assert list(Keizer().scores(season(5, [], top_value=3)).values()) == [3, 2, 1, 1, 1]
