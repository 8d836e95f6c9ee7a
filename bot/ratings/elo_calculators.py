"""The calculators that use Elo's plain formula."""

from collections.abc import Sequence

from bot.figures import fixed, general, move, plain, signed
from bot.language import tr, tr_count
from bot.ratings import levels
from bot.ratings.elo import DEFAULT_K, GAP_CAP, expectation_steps, expected_score, game_steps
from bot.ratings.fide_calculators import performance_rating
from bot.ratings.games import SCORES, Game, check_k, check_ratings, result_name, total_score
from bot.ratings.steps import Step, Working, change_headline, new_rating_step, parted
from bot.words import capitalised, with_label


def _k_and_method(k: float | None) -> tuple[float, str]:
    check_k(k)
    if k is None:
        return DEFAULT_K, tr("Plain Elo formula, K {k} (assumed)", k=general(DEFAULT_K))
    return k, tr("Plain Elo formula, K {k}", k=general(k))


def _stakes(rating: float, opponent: float, k: float, cap: bool = False) -> dict[float, float]:
    expected = expected_score(opponent - rating, cap)
    return {score: k * (score - expected) for score in SCORES.values()}


def _stake_lines(rating: float, stakes: dict[float, float]) -> list[str]:
    return [
        with_label(capitalised(result_name(score)), change_headline(rating, change)) for score, change in stakes.items()
    ]


def single_game(rating: float, opponent: float, score: float, k: float | None, cap: bool) -> Working:
    check_ratings(rating, opponent)
    k, method = _k_and_method(k)
    stakes = _stakes(rating, opponent, k, cap)
    change = stakes.pop(score)
    notes = [
        tr("Opponent: {change}", change=move(opponent, opponent - change)),
        tr("Level: {level}", level=levels.band(rating + change)),
    ]
    if cap and abs(opponent - rating) > GAP_CAP:
        notes.insert(0, tr("With the cap, the gap counts as 400."))
    return Working(
        tr(
            "{rating} against {opponent}: {result}",
            rating=plain(rating),
            opponent=plain(opponent),
            result=result_name(score),
        ),
        change_headline(rating, change),
        [*game_steps(rating, opponent, score, k, cap, change), new_rating_step(rating, change)],
        method,
        [(tr("With another result"), _stake_lines(rating, stakes))],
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
        tr_count("{count} game at {rating}", "{count} games at {rating}", len(games), rating=plain(rating)),
        change_headline(rating, change),
        [
            Step(tr("Expected score"), "", fixed(expected, 4), tr("the games' sum")),
            Step(
                tr("Actual score"),
                "",
                plain(actual),
                tr("of {games}", context="after a score: out of so many", games=len(games)),
            ),
            Step(
                tr("Change", context="of a rating"),
                f"{plain(k)} × ({plain(actual)} - {fixed(expected, 4)})",
                signed(change, 2),
            ),
            new_rating_step(rating, change),
        ],
        parted(method, tr("a gap above 400 counts as 400")) if cap else method,
        [(tr("Game · expected · change"), lines)],
        [
            tr("Expected {expected} against {actual} scored.", expected=fixed(expected, 2), actual=plain(actual)),
            tr("Performance: {rating} (by FIDE's table)", rating=performance_rating(games)),
        ],
    )


def odds(rating: float, opponent: float, k: float | None) -> Working:
    check_ratings(rating, opponent)
    k, method = _k_and_method(k)
    expected = expected_score(opponent - rating)
    return Working(
        tr("{rating} against {opponent}", rating=plain(rating), opponent=plain(opponent)),
        tr("Expected {own}% to {other}%", own=fixed(100 * expected, 1), other=fixed(100 * (1 - expected), 1)),
        expectation_steps(rating, opponent),
        method,
        [
            (tr("Your stakes"), _stake_lines(rating, _stakes(rating, opponent, k))),
            (tr("Your opponent's stakes"), _stake_lines(opponent, _stakes(opponent, rating, k))),
        ],
        [tr("An expected score counts half the draws, so it is not the chance of winning.")],
    )
