"""Expected values are the governing bodies' and the papers' own, or worked by hand from their rules."""

import pytest

from bot.durations import DAY
from bot.figures import fixed, signed, whole
from bot.formats.games import parse_games
from bot.ladder.facts import Lineup
from bot.ladder.replay import Standing, explain
from bot.ratings import fide_calculators as fide
from bot.ratings import football, glicko, glicko2, levels, table_tennis, uschess
from bot.ratings.elo import expected_score
from bot.ratings.fide_tables import dp, expected_hundredths
from bot.ratings.open_skill import OpenSkill
from tests.arithmetic import assert_steps_add_up

ADULT = fide.Background(2026)
PAPER_GAMES = parse_games("1400/30 win, 1550/100 loss, 1700/300 loss", deviations=True)
A_BEATS_B = Lineup.of([[1], [2]], (1, 2))


def results(working):
    return {step.label: float(step.result) for step in working.steps}


def test_halves_round_away_from_zero_and_zero_has_no_minus():
    assert [whole(x) for x in (0.5, 1.5, 2.5, -0.5, -2.5, 2.4999)] == [1, 2, 3, -1, -3, 2]
    assert [signed(x) for x in (0.25, -0.25, -0.04, 1234.55)] == ["+0.3", "-0.3", "+0.0", "+1234.6"]


def test_elo_expectations():
    assert [fixed(expected_score(-lead), 2) for lead in (0, 200, 400)] == ["0.50", "0.76", "0.91"]


def test_fide_table_differs_from_the_formula_at_134_gaps():
    assert sum(expected_hundredths(gap) != whole(100 * expected_score(-gap)) for gap in range(401)) == 134


def test_fide_table_edges():
    assert [expected_hundredths(lead) for lead in (0, 3, 4, -4, 391, 392, 735, 736, -736)] == [
        50,
        50,
        51,
        49,
        91,
        92,
        99,
        100,
        0,
    ]
    assert [dp(share) for share in (0, 1, 49, 50, 57, 75, 99, 100)] == [-800, -677, -7, 0, 50, 193, 677, 800]


@pytest.mark.parametrize(
    ("rating", "k", "games", "differences", "change", "new"),
    [
        (2813, 10, "+1787 +2025 +2310 +2400 =2505", [0, 0, 0.04, 0.07, -0.36], -2.5, 2810),
        (2395, 10, "+1995 =2205 -2325 +1995 +1995", [0.08, -0.25, -0.6, 0.08, 0.08], -6.1, 2389),
        (2400, 10, "+2000 +2000 +2121 -2800 +2084", [0.08, 0.08, 0.16, -0.08, 0.13], 3.7, 2404),
        (2400, 10, "+2000 +2000 +2230 +2505 =2155", [0.08, 0.08, 0.28, 0.64, -0.3], 7.8, 2408),
        (2053, 20, "+1675 -2310 +1653 +1884 -2218", [0.09, -0.18, 0.08, 0.28, -0.28], -0.2, 2053),
    ],
)
def test_fide_published_events(rating, k, games, differences, change, new):
    working = fide.rating_change(rating, parse_games(games), k, ADULT, standard=True)
    assert [float(line.split(" · ")[2].rstrip(" †")) for line in working.tables[0][1]] == differences
    assert (results(working)["Change"], results(working)["New rating"]) == (change, new)


@pytest.mark.parametrize(
    ("rating", "games", "standard", "change"),
    [
        (2649, "+2100", True, 0.8),  # capped at 400: 0.92
        (2650, "+2100", True, 0.3),  # the true gap of 550: 0.97
        (2100, "-2650", True, -0.8),  # only one's own rating lifts the cap
        (2650, "+2100", False, 0.8),
        (2650, "+2050", False, 0),  # not rated
        (2050, "+2650", False, 0),
        (2600, "+2000", False, 0.8),
    ],
)
def test_fide_cap(rating, games, standard, change):
    assert results(fide.rating_change(rating, parse_games(games), 10, ADULT, standard))["Change"] == change


@pytest.mark.parametrize(
    ("rating", "played", "born", "peak", "k"),
    [
        (1800, None, None, None, 20), (1800, 29, None, None, 40), (1800, 30, None, None, 20),
        (1800, 99, 2008, None, 40), (1800, 99, 2007, None, 20), (2299, 99, 2010, None, 40),
        (2250, 99, 2010, 2300, 20), (2350, 99, None, 2400, 10), (2400, 5, 2012, None, 10),
    ],
)  # fmt: skip
def test_fide_k(rating, played, born, peak, k):
    assert fide.k_factor(rating, fide.Background(2026, played, born, peak)).headline == f"K = {k}"


def test_fide_k_times_games_is_at_most_700():
    assert results(fide.rating_change(1800, parse_games("+1800 " * 39), None, ADULT, True))["K, reduced"] == 17
    assert "K, reduced" not in results(fide.rating_change(1800, parse_games("+1800 " * 35), None, ADULT, True))


def test_below_1400_is_unrated_and_not_clamped():
    working = fide.rating_change(1405, parse_games("-1405"), 40, ADULT, True)
    assert results(working)["New rating"] == 1385
    assert "unrated" in working.notes[-1]


def test_first_rating():
    games = parse_games("=1902 =1877 +1884 -2012 +1832")
    working = fide.first_rating(games)
    assert working.headline == "1922"
    assert list(results(working).values())[:3] == [1872.43, 0.57, 50]
    assert fide.performance_rating(games) == 1973


@pytest.mark.parametrize(
    ("games", "headline", "note"),
    [
        ("+1500 " * 4, "No rating yet", "1 more game"),
        ("-1500 " * 5, "No rating yet", "no points"),
        ("+2400 " * 5, "2200", "at most 2200"),
        ("=1400 " + "-1400 " * 4, "No rating yet", "116 short"),  # 10600 / 7 - 230 = 1284
    ],
)
def test_first_rating_limits(games, headline, note):
    working = fide.first_rating(parse_games(games))
    assert working.headline == headline
    assert note in " ".join(working.notes)


@pytest.mark.parametrize(("signs", "rating"), [("+", 2300), ("-", 700), ("+=", 1693), ("+==", 1625)])
def test_performance(signs, rating):
    assert fide.performance(parse_games(" ".join(f"{sign}1500" for sign in signs))).headline == str(rating)


def test_us_chess():
    assert results(uschess.estimate(1500, parse_games("+1400 -1550 =1650"), 6, None))["Provisional formula"] == 1511.11
    found = results(uschess.estimate(1300, parse_games("+1250 +1400 +1500 =1550"), 45, None))
    assert [found[label] for label in ("Effective games", "K", "Expected score", "New rating")] == [
        14.107,
        44.182,
        1.3633,
        1468.8,
    ]


@pytest.mark.parametrize(
    ("rating", "games", "played", "expected"),
    [
        (1000, "-2000 -1900 -1950", 4, 1000),
        (1500, "+700", 4, 1500),
        (1500, "+700 +1500", 4, 1580),  # Only the second game tells: (4 x 1500 + 1500 + 400) / 5.
        (1000, "+2000", 4, 1200),  # 4 x (0.5 + 200/800) = 1 + 4/2, and the game still expects nothing.
        (1000, "+2000 +2000 +2000", 1, 2266.67),  # 1 + 3 x (0.5 + 266.67/800) = 3.5.
        (1500, "+1400", 0, 1800),  # Anything from 1800 up explains it.
    ],
)
def test_us_chess_provisional_ratings_ignore_what_a_gap_over_400_cannot_tell(rating, games, played, expected):
    working = uschess.estimate(rating, parse_games(games), played, None)
    assert results(working)["Provisional formula"] == expected
    assert_steps_add_up(working.steps)


def test_us_chess_limits():
    assert [uschess.rating_floor(peak) for peak in (1399, 1400, 1941, 2299, 2700)] == [100, 1200, 1700, 2000, 2100]
    assert uschess.estimate(1702, parse_games("-1500"), 99, 1941).headline.endswith("1700")
    assert uschess.estimate(2600, parse_games("+2700"), 0, None).headline.endswith("2700")
    assert results(uschess.estimate(2356, parse_games("+2400"), 99, None))["Effective games"] == 50
    assert results(uschess.estimate(1300, parse_games("+1800 +1900"), 45, None))["Bonus"] == 0


def test_glicko_paper():
    change, deviation = glicko.learn(200, glicko.weigh(1500, PAPER_GAMES), None)
    assert (1500 + change, deviation) == pytest.approx((1464.1065, 151.3989), abs=5e-5)
    assert glicko.period(1500, 200, PAPER_GAMES).headline == "-35.9 · 1500 → 1464 · RD 151.4"


def test_glicko2_paper():
    found = results(glicko2.period(1500, 200, PAPER_GAMES, None, None))
    assert (found["New rating"], found["New RD"], found["New volatility"]) == (1464.05, 151.52, 0.059996)
    change, deviation = glicko.learn(found["RD with volatility"], glicko.weigh(1500, PAPER_GAMES), None)
    assert (1500 + change, deviation) == pytest.approx((1464.0507, 151.5165), abs=3e-4)


@pytest.mark.parametrize(
    ("winner", "loser", "after"),
    [
        ((1500, 350, 0.06), (1500, 350, 0.06), (1662.21, 290.2305, 1337.79, 290.2305)),
        ((1400, 79, 0.06), (1550, 110, 0.065), (1422.63, 77.4956, 1506.32, 105.8706)),
        ((1200, 60, 0.053), (1850, 200, 0.062), (1216.73, 59.9006, 1635.99, 196.9873)),
    ],
)
def test_glicko2_ladder_equals_lichess(winner, loser, after):
    one, two = (
        b.after for b in explain(A_BEATS_B, 0, glicko2.Glicko2(), {1: Standing(*winner, 0), 2: Standing(*loser, 0)})
    )
    assert (one.rating, two.rating) == pytest.approx(after[::2], abs=0.005)
    assert (one.deviation, two.deviation) == pytest.approx(after[1::2], abs=0.00005)


def test_glicko2_deviation_grows_from_60_to_110_in_an_idle_year():
    assert glicko2.Glicko2().deviation_at(Standing(1500, 60, 0.06, 1500, games=9), 365 * DAY) == pytest.approx(
        110, abs=0.01
    )


def test_openskill_four_way_game():
    after = explain(Lineup.of([[1], [2], [3], [4]], (1, 2, 3, 4)), 0, OpenSkill(tau=0), {})
    mus = [25 + (breakdown.after.rating - 1500) / 30 for breakdown in after]
    assert mus == pytest.approx([27.795085, 26.552825, 24.689435, 20.962655], abs=1e-6)


def test_table_tennis_real_first_pass():
    games = (
        "+2281 +2198 +2342 +2231 +2102 +2091 +2402 +2170 +2475 +2668 +2573 -2242 -2625 -2554 -2441 -2718 -2726 -2714"
    )
    assert table_tennis.first_pass(2497, parse_games(games)).headline.endswith("2487")


def test_table_tennis_chart():
    bands = [(0, 12), *((low, low + 24) for low in range(13, 214, 25)), (238, 999)]
    chart = zip(bands, (8, 7, 6, 5, 4, 3, 2, 2, 1, 1, 0), (8, 10, 13, 16, 20, 25, 30, 35, 40, 45, 50), strict=True)
    for gaps, favourite, upset in chart:
        for gap in gaps:
            assert table_tennis.exchange(1500 + gap, 1500, won=True)[0] == favourite
            assert table_tennis.exchange(1500 + gap, 1500, won=False)[0] == -upset


def test_football():
    scores = [(2, 1), (4, 3), (8, 3), (0, 0), (6, 6), (0, 9), (1, 3)]
    assert [football.actual_result(*score) for score in scores] == pytest.approx(
        [0.84, 0.82, 0.962, 0.47, 0.53, 0.01, 0.089]
    )
    assert football.match(1800, 1800, (2, 1), None, None).headline.startswith("+5.1")
    assert football.match(1700, 1800, (2, 1), "home", 4).headline.startswith("+20.4")


def test_levels():
    assert [levels.band(r) for r in (999, 1000, 1599, 1600, 2800)] == [
        "newcomer", "beginner", "intermediate club player", "good club player", "world top ten",
    ]  # fmt: skip
