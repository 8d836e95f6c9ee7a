"""The calculators that use Elo's plain formula."""

from collections.abc import Sequence

from bot.figures import fixed, move, plain, signed
from bot.ratings import levels
from bot.ratings.elo import DEFAULT_K, GAP_CAP, expectation_steps, expected_score, game_steps
from bot.ratings.fide_calculators import performance_rating
from bot.ratings.games import RESULTS, SCORES, Game, check_k, check_ratings, total_score
from bot.ratings.steps import Step, Working, change_headline, new_rating_step
from bot.words import counted


def _k_and_method(k: float | None) -> tuple[float, str]:
    check_k(k)
    used = DEFAULT_K if k is None else k
    return used, f"Plain Elo formula, K {used:g}{' (assumed)' if k is None else ''}"


def _stakes(rating: float, opponent: float, k: float, cap: bool = False) -> dict[float, float]:
    expected = expected_score(opponent - rating, cap)
    return {score: k * (score - expected) for score in SCORES.values()}


def _stake_lines(rating: float, stakes: dict[float, float]) -> list[str]:
    return [f"{RESULTS[score].title()}: {change_headline(rating, change)}" for score, change in stakes.items()]


def single_game(rating: float, opponent: float, score: float, k: float | None, cap: bool) -> Working:
    check_ratings(rating, opponent)
    k, method = _k_and_method(k)
    stakes = _stakes(rating, opponent, k, cap)
    change = stakes.pop(score)
    notes = [f"Opponent: {move(opponent, opponent - change)}", f"Level: {levels.band(rating + change)}"]
    if cap and abs(opponent - rating) > GAP_CAP:
        notes.insert(0, "With the cap, the gap counts as 400.")
    return Working(
        f"{plain(rating)} against {plain(opponent)}: {RESULTS[score]}",
        change_headline(rating, change),
        [*game_steps(rating, opponent, score, k, cap, change), new_rating_step(rating, change)],
        method,
        [("With another result", _stake_lines(rating, stakes))],
        notes,
    )


def event(rating: float, games: Sequence[Game], k: float | None, cap: bool) -> Working:
    check_ratings(rating)
    k, method = _k_and_method(k)
    expectations = [expected_score(game.opponent - rating, cap) for game in games]
    expected, actual = sum(expectations), total_score(games)
    change = k * (actual - expected)
    lines = [
        f"{game} · {fixed(e, 4)} · {signed(k * (game.score - e))}" for game, e in zip(games, expectations, strict=True)
    ]
    return Working(
        f"{counted(len(games), 'game')} at {plain(rating)}",
        change_headline(rating, change),
        [
            Step("Expected score", "", fixed(expected, 4), "the games' sum"),
            Step("Actual score", "", plain(actual), f"of {len(games)}"),
            Step("Change", f"{plain(k)} × ({plain(actual)} - {fixed(expected, 4)})", signed(change, 2)),
            new_rating_step(rating, change),
        ],
        method + (", a gap above 400 counts as 400" if cap else ""),
        [("Game · expected · change", lines)],
        [
            f"Expected {fixed(expected, 2)} against {plain(actual)} scored.",
            f"Performance: {performance_rating(games)} (by FIDE's table)",
        ],
    )


def odds(rating: float, opponent: float, k: float | None) -> Working:
    check_ratings(rating, opponent)
    k, method = _k_and_method(k)
    expected = expected_score(opponent - rating)
    return Working(
        f"{plain(rating)} against {plain(opponent)}",
        f"Expected {fixed(100 * expected, 1)}% to {fixed(100 * (1 - expected), 1)}%",
        expectation_steps(rating, opponent),
        method,
        [
            ("Your stakes", _stake_lines(rating, _stakes(rating, opponent, k))),
            ("Your opponent's stakes", _stake_lines(opponent, _stakes(opponent, rating, k))),
        ],
        ["An expected score counts half the draws, so it is not the chance of winning."],
    )
