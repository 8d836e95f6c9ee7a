"""The tie-breaks, on made-up events with byes, forfeits, absences and open games, and on published examples."""

import random
from datetime import date
from itertools import count, permutations
from typing import get_args

import pytest

from bot.pairing.boards import RATIOS, SHARES, Points, Tally, TieBreak, bye, duel
from bot.pairing.registry import FORMATS
from bot.pairing.table import Scoring
from tests.pairing.test_formats import table_of

TIEBREAKS = get_args(TieBreak)
FIXED = tuple(name for name in TIEBREAKS if name not in RATIOS)  # A ratio is worked out again after each split.
ORDERS = [*permutations(FIXED, 1), *permutations(FIXED, 2), FIXED, FIXED[::-1]]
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
    for order in ORDERS * 2:
        entrants = list(range(1, 2 * dice.randint(1, 4) + 1))
        points = dice.choice([Points(), Points(3, 1, 0), Points(3, 2, 1), Points(1, 0, 0)])
        scoring = Scoring(points, order, date(2026, dice.choice([1, 6]), 1))
        lines = table_of(kind, entrants, random_boards(dice, entrants), scoring)
        merits = []
        for line in lines:
            figures = dict(zip(order, line.figures, strict=True))
            merits.append([line.points, *(-f.value if name == "direct" else f.value for name, f in figures.items())])
            for figure in (figures[name] for name in order if name not in ("direct", *SHARES)):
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
    lines = table_of("swiss", [1, 2, 3, 4], boards, Scoring(Points(), (name,), date(2026, 6, 1)))
    assert {line.entrant: line.figures[0].value for line in lines} == expected


def with_sets(number, winner, loser, score):
    """`score` is the sets won, or a list of sets, with the winner first."""
    sets = [tuple(map(int, one.split("-"))) for one in score.split()]
    won = (sum(own > other for own, other in sets), sum(own < other for own, other in sets))
    tally = Tally(won, tuple(map(sum, zip(*sets, strict=True)))) if len(sets) > 1 else Tally(sets[0])
    return duel(number, winner, loser, "win")._replace(tally=tally)


def group_table(*games):
    boards = [with_sets(n, *game) if game[2] else duel(n, *game[:2], "win") for n, game in enumerate(games, 1)]
    entrants = sorted({entrant for board in boards for entrant in board.entrants})
    return table_of(
        "groups", entrants, boards, Scoring(Points(), FORMATS["groups"].default_tiebreaks, date(2026, 6, 1))
    )


def test_the_ittfs_published_group_goes_by_points_among_the_three_who_are_level():
    """March 2018, read second hand: S is 3, C is 1 and N is 2. The fourth player is made up."""
    lines = group_table(
        (3, 1, "11-7 11-4 9-11 11-2"), (1, 2, "11-9 12-10 3-11 11-5"), (2, 3, "6-11 11-7 11-9 11-6"),
        (1, 4, "11-0 11-0 11-0"), (2, 4, "3-2"), (3, 4, None),
    )  # fmt: skip
    assert [(line.entrant, line.rank) for line in lines] == [(3, 1), (2, 2), (1, 3), (4, 4)]
    assert [line.figures[1].quotients for line in lines[:3]] == [[(4, 4, 3)]] * 3
    assert [line.figures[2].quotients for line in lines[:3]] == [[(75, 63, 3)], [(74, 70, 3)], [(61, 77, 3)]]


def test_those_who_are_still_level_after_a_ratio_start_again_from_their_own_game():
    """Sets are all 3:3. In points 1 has 42:36 and 2 has 49:42, which are the same ratio; and 2 beat 1."""
    lines = group_table((2, 1, "11-3 11-3 11-3"), (1, 3, "11-1 11-1 11-1"), (3, 2, "11-5 11-5 11-6"))
    assert [(line.entrant, line.rank) for line in lines] == [(2, 1), (1, 2), (3, 3)]
    assert [line.figures[2].quotients for line in lines] == [[(49, 42, 3)], [(42, 36, 3)], [(36, 49, 3)]]


def test_a_ratio_does_not_decide_if_one_of_its_games_has_no_score():
    lines = group_table((1, 2, "3-0"), (2, 3, "3-2"), (3, 1, None))
    assert [(line.rank, line.figures[1].value, line.figures[1].lacks_a_score) for line in lines] == [
        (1, None, True)
    ] * 3


def card_figures(boards):
    entrants = sorted({entrant for board in boards for entrant in board.entrants})
    lines = table_of("swiss", entrants, boards, Scoring(Points(3, 1, 0), SHARES, date(2026, 6, 1)))
    return {line.entrant: dict(zip(SHARES, line.figures, strict=True)) for line in lines}


def test_the_game_win_share_of_magics_rules():
    """Second hand: 21 game points of 30. The opponents' shares are 1/3 by the floor, 1/3, 2/3 and 1/3."""
    games = [with_sets(1, 1, 2, "2-0"), with_sets(2, 1, 3, "2-1"), with_sets(3, 4, 1, "2-1"), with_sets(4, 1, 5, "2-0")]
    own = card_figures(games)[1]
    assert (own["gw"].value, own["gw"].quotients) == (0.7, [(21, 30, 0)])
    assert own["ogw"].value == pytest.approx(5 / 12)


def test_the_opponents_match_win_share_of_magics_rules():
    """Second hand. Each opponent's game against 1 is one of their losses; made-up players supply their other rounds."""
    boards, others = [], count(100)
    for number, record in enumerate(["4-4-0", "7-1-0", "1-3-1", "3-3-1", "6-2-0", "5-2-1", "4-3-1", "6-1-1"], 1):
        won, lost, drawn = map(int, record.split("-"))
        endings = ["win"] * won + ["loss"] * (lost - 1) + ["draw"] * drawn
        rounds = [other for other in range(1, 9) if other != number]
        boards.append(duel(number, 1, 10 + number, "win"))
        boards += [duel(n, 10 + number, next(others), ending) for n, ending in zip(rounds, endings, strict=False)]
    omw = card_figures(boards)[1]["omw"]
    assert (round(omw.value, 2), omw.by_round[6], omw.by_round[3]) == (0.62, 16 / 24, 1 / 3)


def test_a_bye_is_two_games_won_and_no_opponent_and_a_drawn_game_is_a_third_of_a_win():
    drawn = duel(2, 1, 2, "draw")._replace(tally=Tally((1, 1), drawn=1))
    own = card_figures([bye(1, 1), with_sets(1, 2, 3, "2-0"), drawn, bye(2, 3)])[1]
    assert (own["gw"].quotients, own["omw"].by_round) == ([(6 + 3 + 1, 3 * 5, 0)], {2: 4 / 6})
