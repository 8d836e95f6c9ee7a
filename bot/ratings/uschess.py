"""One pass of the US Chess rating system (Glickman and Doan), with the bonus threshold of January 2025."""

from collections import Counter
from collections.abc import Sequence
from math import sqrt

from bot.ratings.elo import expected_score
from bot.ratings.figures import counted, fixed, plain, signed, term
from bot.ratings.games import Game, check_range, check_ratings, total_score
from bot.ratings.steps import Step, Working, change_headline, new_rating_step

BONUS_THRESHOLD = 10
PROVISIONAL_GAMES = 8
HIGHEST_PROVISIONAL = 2700
ESTABLISHED_GAMES = 26


def rating_floor(peak: float) -> int:
    earned = int(peak - 200) // 100 * 100
    return min(earned, 2100) if earned >= 1200 else 100


def _effective_games(rating: float, played: int) -> tuple[float, Step]:
    if rating > 2355:
        most, formula = 50.0, "50"
    else:
        most = 50 / sqrt(0.662 + 0.00000739 * (2569 - rating) ** 2)
        formula = f"50 / √(0.662 + 0.00000739 × (2569 - {plain(rating)})^2)"
    effective = min(played, most)
    return effective, Step("Effective games", f"min({played}, {formula})", plain(effective, 3))


def _provisional(rating: float, effective: float, games: Sequence[Game]) -> tuple[float, list[Step]]:
    opponents = sum(game.opponent for game in games)
    net_wins = 2 * total_score(games) - len(games)
    new = (effective * rating + opponents + 400 * net_wins) / (effective + len(games))
    weight = plain(effective, 5)
    formula = f"({weight} × {plain(rating)} + {plain(opponents)} + 400 × {term(net_wins)}) / ({weight} + {len(games)})"
    steps = [Step("Provisional formula", formula, plain(new), "opponents' sum; wins less losses")]
    if new > HIGHEST_PROVISIONAL:
        steps.append(Step("Ceiling", "", str(HIGHEST_PROVISIONAL), "the most for a provisional rating"))
    return min(new, HIGHEST_PROVISIONAL), steps


def _standard(rating: float, effective: float, games: Sequence[Game]) -> tuple[float, list[Step]]:
    k = 800 / (effective + len(games))
    expected, actual = sum(expected_score(game.opponent - rating) for game in games), total_score(games)
    change = k * (actual - expected)
    bonus, bonus_step = 0.0, Step("Bonus", "", "0", "it needs 3 games")
    if len(games) >= 3:
        counted_games = max(len(games), 4)
        bonus = max(0.0, change - BONUS_THRESHOLD * sqrt(counted_games))
        formula = f"max(0, {fixed(change, 2)} - {BONUS_THRESHOLD} × √({counted_games}))"
        bonus_step = Step("Bonus", formula, plain(bonus))
    return rating + change + bonus, [
        Step("K", f"800 / ({plain(effective, 4)} + {len(games)})", fixed(k, 3)),
        Step("Expected score", "", fixed(expected, 4), "the games' sum"),
        Step("Change", f"{plain(k, 4)} × ({plain(actual)} - {fixed(expected, 4)})", signed(change, 2)),
        bonus_step,
        new_rating_step(rating, change + bonus),
    ]


def estimate(rating: float, games: Sequence[Game], played: int, peak: float | None) -> Working:
    check_ratings(rating, peak)
    check_range("The number of games played", played, 0, 100_000)
    effective, first_step = _effective_games(rating, played)
    new, steps = (_standard if played > PROVISIONAL_GAMES else _provisional)(rating, effective, games)
    floor = rating_floor(max(peak or 0, rating if played >= ESTABLISHED_GAMES else 0))
    steps.append(Step("Floor", "", str(floor), "it holds the rating up" if new < floor else "not reached"))
    notes = ["An estimate: US Chess rates the whole event in two passes, which can differ by about 30 points."]
    if peak is None:
        notes.append("Assumed: never rated higher than now (peak).")
    if max(Counter(game.opponent for game in games).values()) > 2:
        notes.append("Assumed: equal ratings are different people. Meeting one person three times voids the bonus.")
    return Working(
        f"US Chess: {counted(len(games), 'game')} at {plain(rating)}",
        change_headline(rating, max(new, floor) - rating),
        [first_step, *steps],
        "US Chess formulas, bonus threshold of January 2025",
        [
            (
                "Game · expected",
                [f"{game} · {fixed(expected_score(game.opponent - rating), 4)}" for game in games],
            )
        ],
        notes,
    )
