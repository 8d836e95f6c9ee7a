"""Workings and rules in a language that has a decimal comma."""

import pytest

from bot.errors import Refusal
from bot.ladder.facts import Lineup
from bot.ladder.replay import explain
from bot.language import LANGUAGES, speaking
from bot.ratings import elo_calculators, fide_calculators, football, glicko, glicko2, registry, uschess
from bot.ratings.elo import Elo
from bot.ratings.games import Game
from tests.arithmetic import assert_steps_add_up
from tests.cogs.test_fairness import made_up_history

pytestmark = pytest.mark.real_languages
GERMAN = LANGUAGES["de"]
GAMES = [Game(1400, 1.0, 30), Game(1550.5, 0.5, 100), Game(1700, 0.0, 300)]


def assert_adds_up_with_commas(steps):
    assert not any("." in step.formula + step.result for step in steps), steps
    to_english = str.maketrans(",;", ".,")
    assert_steps_add_up(
        step._replace(formula=step.formula.translate(to_english), result=step.result.translate(to_english))
        for step in steps
    )


@pytest.mark.parametrize(
    ("calculator", "arguments"),
    [
        (elo_calculators.single_game, (1500.25, 1600, 0.5, 24.5, False)),
        (elo_calculators.event, (1500, GAMES, None, True)),
        (fide_calculators.rating_change, (1500, GAMES, None, fide_calculators.Background(2026), True)),
        (fide_calculators.performance, (GAMES,)),
        (football.match, (1500, 1600, (2, 1), "home", 1.5)),
        (glicko.period, (1500, 200, GAMES)),
        (glicko2.period, (1500, 200, GAMES, None, None)),
        (uschess.estimate, (1300, GAMES, 45, None)),
        (uschess.estimate, (1300, GAMES, 4, None)),
    ],
)
def test_a_calculators_formulas_add_up_with_decimal_commas(calculator, arguments):
    with speaking(GERMAN):
        assert_adds_up_with_commas(calculator(*arguments).steps)


@pytest.mark.parametrize(
    ("key", "rules"),
    [
        ("elo", {"k": 24.5, "advantage": 32.5, "margin": 1.5}),
        ("fide", {"new_k": 37.5}),
        ("glicko2", {"advantage": 32.5, "margin": 1.5}),
        ("table-tennis", {}),
        ("openskill", {}),
    ],
)
def test_a_ladders_formulas_add_up_with_decimal_commas(key, rules):
    with speaking(GERMAN):
        for breakdown in explain(Lineup.of([[1], [2]], [1, 2], 0, (3, 1)), 0, registry.SYSTEMS[key](**rules), {}):
            assert_adds_up_with_commas(breakdown.steps)


def test_semicolons_part_a_functions_arguments():
    with speaking(GERMAN):
        formulas = [step.formula for step in uschess.estimate(1300, GAMES, 45, None).steps]
    assert formulas[0] == "min(45; 50 / √(0,662 + 0,00000739 × (2569 - 1300)^2))"
    assert any(formula.startswith("max(0; ") for formula in formulas)


def test_rules_are_shown_with_commas_and_stored_with_points():
    system = Elo(k=24.5, advantage=32.5)
    with speaking(GERMAN):
        shown, stored = system.describe(), registry.dumps(system)
    assert "; K 24,5; +32,5 " in shown
    assert '"k": 24.5' in stored


@pytest.mark.parametrize(
    ("key", "name", "label"),
    [
        ("elo", "floor", "A rating"),
        ("elo", "provisional_games", "The number of provisional games"),
        ("glicko2", "margin", "The usual margin"),
        ("openskill", "beta", "Beta"),
    ],
)
def test_a_refusal_names_a_parameter_by_its_phrase(key, name, label):
    with pytest.raises(Refusal, match=f"^{label} must be from"):
        registry.adjusted(registry.SYSTEMS[key](), {name: -1})


async def test_elo_answers_in_the_servers_language(club):
    await club("/server settings language:de")
    (await club("/elo 1500 1600 win")).shows("32 × (1 - 0,3599) = +20,48", "+20,5 · 1500 → 1520")


async def test_tuned_rules_are_applied_after_the_language_has_changed(club):
    await club.load(made_up_history(1, 150))
    before = await club.ratings()
    await club("/ladder tune")
    preview = await club("Apply to all history")
    await club("/server settings language:de")
    await club.click("Olga", preview, "Apply")
    assert await club.ratings() != before
