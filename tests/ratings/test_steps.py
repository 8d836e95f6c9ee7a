from hypothesis import given
from hypothesis import strategies as st

from bot.figures import whole
from bot.ratings import elo_calculators, fide_calculators, football, glicko, glicko2, table_tennis, uschess
from bot.ratings.games import Game
from tests.arithmetic import assert_steps_add_up, evaluate

ratings = st.integers(100, 4000)
scores = st.sampled_from([0, 0.5, 1])
games = st.lists(st.builds(Game, ratings, scores, st.integers(1, 500)), min_size=1, max_size=12)


@given(ratings, games, st.integers(1, 200), st.booleans(), st.integers(0, 60), st.integers(1, 500))
def test_the_steps_shown_lead_to_the_result_shown(rating, played, k, cap, career, deviation):
    first = played[0]
    for working in (
        elo_calculators.single_game(rating, first.opponent, first.score, k, cap),
        elo_calculators.event(rating, played, k, cap),
        elo_calculators.odds(rating, first.opponent, k),
        fide_calculators.rating_change(rating, played, k, fide_calculators.Background(2026), cap),
        fide_calculators.performance(played),
        fide_calculators.first_rating(played),
        uschess.estimate(rating, played, career, None),
        glicko.period(rating, deviation, played),
        glicko2.period(rating, deviation, played, None, None),
        table_tennis.first_pass(rating, [game._replace(score=game.score // 1) for game in played]),
        football.match(rating, first.opponent, (career % 7, k % 7), "home", 2),
    ):
        assert_steps_add_up(working.steps)
        if working.steps and working.steps[-1].label == "New rating":
            assert f"→ {whole(evaluate(working.steps[-1].formula))}" in working.headline


@given(ratings, ratings, scores, st.integers(1, 200))
def test_elo_steps_are_exact_to_the_last_decimal(rating, opponent, score, k):
    change = elo_calculators.single_game(rating, opponent, score, k, False).steps[3]
    assert abs(evaluate(change.formula) - float(change.result)) <= 0.005 + 1e-9
