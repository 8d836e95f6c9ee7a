"""What every ladder system promises."""

import math
import random
from itertools import permutations

import pytest

from bot.durations import DAY
from bot.errors import Refusal
from bot.ladder.facts import Lineup
from bot.ladder.replay import explain, forecast, newcomer, replay
from bot.ratings import registry
from bot.ratings.shape import places_for
from tests.arithmetic import assert_steps_add_up

ALL = [system() for system in registry.SYSTEMS.values()]
every_system = pytest.mark.parametrize("system", ALL, ids=lambda system: system.key)
group_systems = pytest.mark.parametrize("system", [s for s in ALL if s.rates_groups], ids=lambda system: system.key)


def duel(score, first=1, second=2):
    return Lineup.of([[first], [second]], places_for(score))


def changes(system, lineup, table=None):
    return [b.after.rating - b.before.rating for b in explain(lineup, 0, system, table or {})]


def history(system, count):
    dice = random.Random(5)
    for entry in range(count):
        players = dice.sample(range(8), 4)
        if system.rates_groups and entry % 3 == 0:
            lineup = Lineup.of([players[:2], players[2:]], places_for(dice.choice([0, 0.5, 1])))
        elif system.rates_groups and entry % 3 == 1:
            lineup = Lineup.of([[p] for p in players], [dice.randint(1, 3) for _ in players])
        else:
            lineup = duel(dice.choice([0, 1, 0.5][: 2 + system.rates_draws]), *players[:2])
        yield entry * DAY, entry, *lineup


@every_system
def test_between_equals_the_winner_gains_what_the_loser_loses(system):
    won, lost = changes(system, duel(1))
    assert won > 0
    assert lost == pytest.approx(-won)


@every_system
def test_an_upset_pays_more_than_an_expected_win(system):
    table = {1: newcomer(system)._replace(rating=1400), 2: newcomer(system)._replace(rating=1600)}
    assert changes(system, duel(1), table)[0] > changes(system, duel(0), table)[1] > 0


@every_system
def test_who_is_named_first_does_not_matter(system):
    table = {1: newcomer(system)._replace(rating=1444)}
    assert changes(system, duel(1, 1, 2), table) == pytest.approx(changes(system, duel(0, 2, 1), table)[::-1])


@every_system
def test_explaining_a_match_agrees_with_the_replay_and_adds_up(system):
    table = {}
    for fact in history(system, 150):
        breakdowns = explain(Lineup(*fact[2:]), fact[0], system, table)
        for (_, standing), (before, after, steps) in zip(replay([fact], system, table), breakdowns, strict=True):
            assert standing[:3] == after[:3]
            assert_steps_add_up(steps)
            shown = {step.label: float(step.result) for step in steps}
            assert shown["Change"] == pytest.approx(after.rating - before.rating, abs=0.0051)
            assert shown["New rating"] == pytest.approx(after.rating, abs=0.0051)


@every_system
def test_absurd_gaps_stay_finite(system):
    table = {1: newcomer(system)._replace(rating=0), 2: newcomer(system)._replace(rating=4000)}
    for _, standing in replay([(0, i, *duel(i // 20 % 2)) for i in range(200)], system, table):
        assert all(map(math.isfinite, standing))


@every_system
def test_a_floor_stops_a_fall_and_lifts_nobody(system):
    floored = registry.adjusted(system, {"floor": 1498})
    assert explain(duel(0), 0, floored, {})[0].after.rating == 1498
    assert explain(duel(0), 0, floored, {1: newcomer(system)._replace(rating=1400)})[0].after.rating == 1400


@every_system
def test_the_stored_form_holds_every_parameter(system):
    changed = registry.adjusted(system, {"start": 1234})
    assert registry.loads(registry.dumps(changed)) == changed
    assert all(f'"{name}"' in registry.dumps(changed) for name in system.__dataclass_fields__ if name in vars(system))


@every_system
def test_what_it_cannot_rate_is_refused(system):
    for lineup, allowed in (
        (duel(0.5), system.key != "table-tennis"),
        (Lineup.of([[1, 2], [3, 4]], (1, 2)), system.key in ("elo", "openskill")),
    ):
        if allowed:
            system.check(lineup.shape)
        else:
            with pytest.raises(Refusal):
                system.check(lineup.shape)


@group_systems
def test_the_winner_of_forty_equals_gains(system):
    found = changes(system, Lineup.of([[player] for player in range(40)], range(40)))
    assert found[0] > 1
    assert found == sorted(found, reverse=True)


@group_systems
def test_tied_players_stay_equal_in_any_order(system):
    places = {1: 1, 2: 2, 3: 2, 4: 2, 5: 5}
    for order in permutations(places):
        found = dict(
            zip(order, changes(system, Lineup.of([[p] for p in order], [places[p] for p in order])), strict=True)
        )
        assert found[2] == pytest.approx(found[3], abs=1e-10) == pytest.approx(found[4], abs=1e-10)
        assert found[1] > found[2] > found[5]


@pytest.mark.parametrize(
    ("key", "expected"),
    [
        ("elo", 0.7597),
        ("fide", 0.76),  # Table 8.1.2, at a gap of 200.
        ("glicko2", 0.6151),  # Both RD 500: g(707.1) = 0.4070.
        ("table-tennis", 0.9756),  # Wins 1 or loses 40.
        ("openskill", 0.6239),  # 200 over a spread of 395.3.
    ],
)
def test_every_system_forecasts_by_its_own_rules(key, expected):
    system = registry.SYSTEMS[key]()
    table = {1: newcomer(system)._replace(rating=1700)}
    assert forecast(duel(0), 0, system, table) == pytest.approx(expected, abs=1e-4)
    assert forecast(duel(0, 2, 1), 0, system, table) == pytest.approx(1 - expected, abs=1e-4)


@pytest.mark.parametrize(
    ("rules", "cause"),
    [
        ('"cap": 7', "“cap” cannot be “7”"),
        ('"k": 0', "K must be from 1 to 200"),
        ('"k": NaN', "K must be"),
        ('"k": "32"', "“k” cannot be"),
        ('"floor": -5', "A rating must be from 0 to 4000"),
        ('"provisional_games": 2.5', "cannot be “2.5”"),
        ('"tau": 1', "no setting “tau”"),
    ],
)
def test_parameters_are_validated(rules, cause):
    with pytest.raises(Refusal, match=cause):
        registry.loads(f'{{"system": "elo", {rules}}}')
