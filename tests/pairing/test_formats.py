"""Berger's tables and the brackets are published ones. The rest is made up, and worked by hand."""

import random
from collections import Counter
from datetime import date
from functools import partial
from itertools import combinations

import pytest

from bot.pairing import brackets, fide, night, round_robin
from bot.pairing.boards import Points, bye, duel
from bot.pairing.brackets import Bracket
from bot.pairing.night import Attender
from bot.pairing.registry import FORMATS
from bot.pairing.snapshot import Snapshot
from bot.pairing.table import Scoring

ENDINGS = {"1-0": "win", "½": "draw", "0-1": "loss"}


def seeds(count):
    return list(range(1, count + 1))


def written(boards):
    rounds = sorted({board.round for board in boards})
    return " / ".join(" ".join(f"{b.white}-{b.black}" for b in boards if b.round == number) for number in rounds)


def played(text):
    return [
        duel(number, *map(int, game.split()[0].split("-")), ENDINGS[game.split()[1]])
        for number, games in enumerate(text.split(" / "), 1)
        for game in games.split(", ")
    ]


def table_of(kind, entrants, boards, scoring):
    return FORMATS[kind].table(Snapshot("Cup", {}, scoring), entrants, boards)


def test_bergers_table_for_six():
    assert (
        written(round_robin.berger(seeds(6), 5))
        == "1-6 2-5 3-4 / 6-4 5-3 1-2 / 2-6 3-1 4-5 / 6-5 1-4 2-3 / 3-6 4-2 5-1"
    )


@pytest.mark.parametrize("count", [2, 3, 7, 32])
def test_in_two_cycles_everyone_meets_once_with_each_colour(count):
    boards = round_robin.berger(seeds(count), 2 * round_robin.cycle_length(count))
    assert sorted((b.white, b.black) for b in boards) == [(a, b) for a in seeds(count) for b in seeds(count) if a != b]
    late = round_robin.missing_games(seeds(count + 1), boards, 2)
    assert len({(b.white, b.black) for b in late}) == len(late) == 2 * count
    assert max(Counter((b.round, entrant) for b in boards + late for entrant in b.entrants).values()) == 1


def play_out(count, double, wins=min):
    boards = []
    while due := [
        b
        for node, b in Bracket(seeds(count), boards, double=double).due.items()
        if node not in {p.node for p in boards}
    ]:
        boards += [b if b.ending else b._replace(ending="win" if wins(b.entrants) == b.white else "loss") for b in due]
    return boards


def test_the_bracket_order_and_the_byes():
    assert brackets.seed_order(16) == [1, 16, 8, 9, 4, 13, 5, 12, 2, 15, 7, 10, 3, 14, 6, 11]
    first = [board for board in play_out(11, double=False) if board.round == 1]
    assert sorted(board.white for board in first if board.black is None) == [1, 2, 3, 4, 5]
    assert written([board for board in first if board.black]) == "8-9 7-10 6-11"


def test_the_losers_side_of_eight():
    boards = play_out(8, double=True)
    nodes = brackets.shape(8, double=True)
    assert written([board for board in boards if nodes[board.node].side == "losers"]) == "8-5 7-6 / 3-5 4-6 / 3-4 / 2-3"
    assert Bracket(seeds(8), boards, double=True).ranks() == {1: 1, 2: 2, 3: 3, 4: 4, 5: 5, 6: 5, 7: 7, 8: 7}
    assert len(boards) == 14


@pytest.mark.parametrize("count", [2, 3, 5, 12, 33])
def test_in_a_double_knockout_all_but_the_winner_lose_twice(count):
    for seed in range(8):  # Some of these finals are replayed.
        boards = play_out(count, double=True, wins=random.Random(seed).choice)
        losses = Counter(e for board in boards for e in board.entrants if board.ending_for(e) == "loss")
        ranks = Bracket(seeds(count), boards, double=True).ranks()
        assert [losses[entrant] == 2 for entrant in ranks] == [rank > 1 for rank in ranks.values()]
        assert list(ranks.values()).count(1) == 1


def test_the_dutch_systems_first_round_with_gaps_in_the_ids():
    boards = fide.dutch(1, [10, 30, 50, 70, 90], {10, 30, 50, 70, 90}, [], Points(), 3)
    assert written(boards) == "10-50 70-30 90-None"


def test_a_small_swiss_can_have_no_legal_pairing():
    boards = played("1-4 0-1, 5-2 ½, 3-6 ½ / 2-1 0-1, 4-3 1-0, 6-5 0-1 / 1-6 1-0, 3-2 0-1, 5-4 0-1")
    with pytest.raises(fide.NoLegalPairing):
        fide.dutch(4, seeds(6), seeds(6), boards, Points(), 5)


def test_in_a_box_the_direct_game_comes_before_the_ratings():
    boards = played("1-4 0-1, 2-3 1-0 / 1-2 1-0, 4-3 1-0 / 1-3 1-0, 4-2 0-1")
    scoring = Scoring(Points(), FORMATS["boxes"].default_tiebreaks, date(2026, 6, 1))
    table = partial(table_of, "boxes")
    assert [(line.entrant, line.rank) for line in table(seeds(4), boards, scoring)] == [(1, 1), (2, 1), (4, 1), (3, 4)]
    boards[1] = boards[1]._replace(ending="loss")
    assert [(line.entrant, line.points) for line in table(seeds(4), boards, scoring)][:2] == [(4, 2), (1, 2)]


def test_score_difference_parts_a_circle_of_three():
    boards = [
        duel(*game, "win")._replace(margin=margin) for *game, margin in ((1, 1, 2, 1), (2, 2, 3, 3), (3, 3, 1, 1))
    ]
    scoring = Scoring(Points(3, 1, 0), FORMATS["round-robin"].default_tiebreaks, date(2026, 6, 1))
    table = partial(table_of, "round-robin")
    found = [(line.entrant, line.points, line.figures[1].value) for line in table(seeds(3), boards, scoring)]
    assert found == [(2, 3, 2), (1, 3, 0), (3, 3, -2)]


def test_unplayed_rounds_in_buchholz_follow_the_edition_of_the_start_date():
    boards = [duel(1, 1, 2, "win"), bye(1, 3), duel(2, 3, 1, "win"), bye(2, 2)]

    def buchholz(started):
        lines = table_of("swiss", seeds(3), boards, Scoring(Points(), ("buchholz",), started))
        return next(dict(line.figures[0].by_round) for line in lines if line.entrant == 3)

    # A bye counts as a game against one's own 2 points. Since March 2026 that is held to a draw a round.
    assert (buchholz(date(2026, 2, 28)), buchholz(date(2026, 3, 1))) == ({1: 2, 2: 1}, {1: 1, 2: 1})


def test_a_night_pairs_close_ratings_but_avoids_recent_opponents():
    people = [Attender(n, rating) for n, rating in enumerate((1600, 1590, 1500, 1490), 1)]
    assert written(night.pair(1, people, [], {})) == "2-1 4-3"
    assert written(night.pair(1, people, [], {frozenset((1, 2)): 1})) == "3-1 4-2"


def test_a_night_shares_out_opponents_colours_and_byes():
    boards, whites, byes = [], Counter(), Counter()
    for number in range(1, 4):
        people = [Attender(n, 1000 + 100 * n, whites[n], byes[n]) for n in seeds(7)]
        boards += night.pair(number, people, boards, {})
        for board in boards[-4:]:
            (whites if board.black else byes)[board.white] += 1
            whites[board.black] -= 1
    assert len({frozenset(board.entrants) for board in boards}) == 12
    assert max(abs(whites[n]) for n in seeds(7)) <= 2
    exhausted = [duel(1, a, b) for a, b in combinations(seeds(4), 2)]
    assert len(night.pair(4, [Attender(n, 1500) for n in seeds(4)], exhausted, {})) == 2
