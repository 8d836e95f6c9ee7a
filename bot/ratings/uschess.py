"""One pass of the US Chess rating system (Glickman and Doan), with the bonus threshold of January 2025."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from math import sqrt

from bot.errors import check_range
from bot.figures import fixed, plain, signed, term
from bot.language import tr
from bot.ratings.elo import expected_score
from bot.ratings.games import Game, check_ratings, total_score
from bot.ratings.steps import Step, Working, assumptions, change_headline, new_rating_step, parted, period_title

BONUS_THRESHOLD = 10
PROVISIONAL_GAMES = 8
HIGHEST_PROVISIONAL = 2700
ESTABLISHED_GAMES = 26
REACH = 400  # In the provisional formula, a lead this large expects the whole point.


def rating_floor(peak: float) -> int:
    earned = int(peak - 200) // 100 * 100
    return min(earned, 2100) if earned >= 1200 else 100


def _effective_games(rating: float, played: int) -> tuple[float, Step]:
    if rating > 2355:
        most, formula = 50.0, "50"
    else:
        most = 50 / sqrt(0.662 + 0.00000739 * (2569 - rating) ** 2)
        formula = f"50 / √({fixed(0.662, 3)} + {fixed(0.00000739, 8)} × (2569 - {plain(rating)})^2)"
    effective = min(played, most)
    return effective, Step(tr("Effective games"), f"min({parted(str(played), formula)})", plain(effective, 3))


def _straight_expectation(own: float, opponent: float) -> float:
    return min(1.0, max(0.0, 0.5 + (own - opponent) / (2 * REACH)))


def _balance_point(rating: float, effective: float, games: Sequence[Game]) -> float:
    """The rating at which the games, and the earlier ones taken as draws with oneself, went as expected.

    Where a whole range does, the end nearest the old rating.
    """

    def excess(candidate: float) -> float:
        earlier = effective * (_straight_expectation(candidate, rating) - 0.5)
        expected = sum(_straight_expectation(candidate, game.opponent) for game in games)
        return round(earlier + expected - total_score(games), 9)

    if excess(rating) == 0:
        return rating
    # The excess is a straight line between these bends, so walk them away from the old rating.
    direction = 1 if excess(rating) < 0 else -1
    bends = {other + offset for other in (rating, *(game.opponent for game in games)) for offset in (-REACH, REACH)}
    ahead = sorted((bend for bend in bends if (bend - rating) * direction > 0), reverse=direction < 0)
    near, far = next(pair for pair in pairwise([rating, *ahead]) if excess(pair[1]) * direction >= 0)
    return near + (far - near) * excess(near) / (excess(near) - excess(far))


def _provisional(rating: float, effective: float, games: Sequence[Game]) -> tuple[float, list[Step]]:
    new = _balance_point(rating, effective, games)
    if all(abs(new - other) <= REACH for other in (rating, *(game.opponent for game in games))):
        opponents, weight = plain(sum(game.opponent for game in games)), plain(effective, 5)
        net_wins = term(2 * total_score(games) - len(games))
        formula = f"({weight} × {plain(rating)} + {opponents} + 400 × {net_wins}) / ({weight} + {len(games)})"
        steps = [Step(tr("Provisional formula"), formula, plain(new), tr("opponents' sum; wins less losses"))]
    else:
        steps = _balance_steps(rating, effective, games, new)
    if new > HIGHEST_PROVISIONAL:
        steps.append(
            Step(
                tr("Ceiling", context="the highest rating"),
                "",
                str(HIGHEST_PROVISIONAL),
                tr("the most for a provisional rating"),
            )
        )
    return min(new, HIGHEST_PROVISIONAL), steps


def _balance_steps(rating: float, effective: float, games: Sequence[Game], new: float) -> list[Step]:
    """No short formula holds past a gap of 400, so the working shows that the answer balances."""
    expected = sum(_straight_expectation(new, game.opponent) for game in games)
    earlier = f"{plain(effective, 5)} × {fixed(_straight_expectation(new, rating), 5)}"
    target = total_score(games) + effective / 2
    return [
        Step(
            tr("Score to explain"),
            f"{plain(total_score(games))} + {plain(effective, 5)} / 2",
            plain(target, 3),
            tr("earlier games count as draws with your old rating"),
        ),
        Step(tr("Provisional formula"), "", plain(new), tr("the nearest rating that expects that score")),
        Step(
            tr("Expected at that rating"),
            f"{fixed(expected, 5)} + {earlier}",
            plain(target, 3),
            tr("a game expects 0.5 + lead/800, held within 0 and 1"),
        ),
    ]


def _standard(rating: float, effective: float, games: Sequence[Game]) -> tuple[float, list[Step]]:
    k = 800 / (effective + len(games))
    expected, actual = sum(expected_score(game.opponent - rating) for game in games), total_score(games)
    change = k * (actual - expected)
    bonus, bonus_step = 0.0, Step(tr("Bonus"), "", "0", tr("it needs 3 games"))
    if len(games) >= 3:
        counted_games = max(len(games), 4)
        bonus = max(0.0, change - BONUS_THRESHOLD * sqrt(counted_games))
        excess = f"{fixed(change, 2)} - {BONUS_THRESHOLD} × √({counted_games})"
        bonus_step = Step(tr("Bonus"), f"max({parted('0', excess)})", plain(bonus))
    return rating + change + bonus, [
        Step("K", f"800 / ({plain(effective, 4)} + {len(games)})", fixed(k, 3)),
        Step(tr("Expected score"), "", fixed(expected, 4), tr("the games' sum")),
        Step(
            tr("Change", context="of a rating"),
            f"{plain(k, 4)} × ({plain(actual)} - {fixed(expected, 4)})",
            signed(change, 2),
        ),
        bonus_step,
        new_rating_step(rating, change + bonus),
    ]


def estimate(rating: float, games: Sequence[Game], played: int, peak: float | None) -> Working:
    check_ratings(rating, peak)
    check_range(tr("The number of games played"), played, 0, 100_000)
    effective, first_step = _effective_games(rating, played)
    if played > PROVISIONAL_GAMES:
        new, steps = _standard(rating, effective, games)
        expectations = [expected_score(game.opponent - rating) for game in games]
    else:
        new, steps = _provisional(rating, effective, games)
        expectations = [_straight_expectation(new, game.opponent) for game in games]
    lines = [f"{game} · {fixed(expected, 4)}" for game, expected in zip(games, expectations, strict=True)]
    floor = rating_floor(max(peak or 0, rating if played >= ESTABLISHED_GAMES else 0))
    remark = tr("it holds the rating up") if new < floor else tr("not reached", context="a rating's floor")
    steps.append(Step(tr("Floor", context="the lowest rating"), "", str(floor), remark))
    notes = [tr("An estimate: US Chess rates the whole event in two passes, which can differ by about 30 points.")]
    if peak is None:
        notes += assumptions([tr("never rated higher than now (peak)")])
    if max(Counter(game.opponent for game in games).values()) > 2:
        notes.append(tr("Assumed: equal ratings are different people. Meeting one person three times voids the bonus."))
    return Working(
        period_title("US Chess", len(games), rating),
        change_headline(rating, max(new, floor) - rating),
        [first_step, *steps],
        tr("US Chess formulas, bonus threshold of January 2025"),
        [(tr("Game · expected"), lines)],
        notes,
    )
