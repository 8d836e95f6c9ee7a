"""The calculators that follow FIDE's Rating Regulations. Sums are in integer hundredths, as FIDE's are."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from bot.errors import check_range
from bot.figures import fixed, percentage, plain, signed, term, whole
from bot.language import Phrase, tr, tr_count
from bot.ratings.fide import Fide
from bot.ratings.fide_tables import dp, expected_hundredths
from bot.ratings.games import Game, check_k, check_ratings, total_score
from bot.ratings.steps import Step, Working, assumptions, change_headline, period_title
from bot.words import with_label

RULES = Fide()
METHOD = Phrase("FIDE's tables and rules of March 2024, amended October 2025")
LOWEST_RATING = 1400
HIGHEST_FIRST_RATING = 2200
FIRST_RATING_GAMES = 5
MOST_K_TIMES_GAMES = 700


class KFactor(NamedTuple):
    value: int
    rule: str
    notes: Sequence[str] = ()

    @property
    def step(self) -> Step:
        return Step("K", "", str(self.value), self.rule)


@dataclass(frozen=True)
class Background:
    """What decides K. Whatever the player left out is assumed, and the reply says so."""

    year: int
    games_played: int | None = None
    birth_year: int | None = None
    peak: int | None = None

    def k_factor(self, rating: int) -> KFactor:
        check_ratings(rating, self.peak)
        check_range(tr("The number of games played"), self.games_played, 0, 100_000)
        check_range(tr("The birth year"), self.birth_year, 1900, self.year)
        k, rule = RULES.k_factor(
            RULES.new_games if self.games_played is None else self.games_played,
            max(rating, self.peak or 0),
            junior=self.birth_year is not None and self.year - self.birth_year <= 18,
        )
        unknowns = [
            (self.games_played, tr("30 games or more (games_played)")),
            (self.birth_year, tr("an adult (birth_year)")),
            (self.peak, tr("never rated higher than now (peak)")),
        ]
        assumed = [assumption for given, assumption in unknowns if given is None]
        notes = assumptions(assumed) if rating < RULES.master_rating else []
        return KFactor(int(k), RULES.k_reason(rule), notes)


def rating_change(rating: int, games: Sequence[Game], k: int | None, background: Background, standard: bool) -> Working:
    """8.3: one rating period."""
    check_k(k)
    factor = background.k_factor(rating)
    if k is not None:
        factor = KFactor(k, tr("as given"))
    k, notes = factor.value, list(factor.notes)
    lines, rated, expected, actual = [], 0, 0, 0
    any_capped = False
    for game in games:
        opponent = whole(game.opponent)
        if not standard and abs(rating - opponent) >= 600 and max(rating, opponent) > 2600:
            lines.append(f"{game} · {tr('not rated', context='a game')}")
            continue
        lead = RULES.counted_lead(rating, opponent, standard)
        table_value, scored = expected_hundredths(lead), int(100 * game.score)
        is_capped = lead != rating - opponent
        any_capped |= is_capped
        mark = " †" if is_capped else ""
        lines.append(f"{game} · {fixed(table_value / 100, 2)} · {signed((scored - table_value) / 100, 2)}{mark}")
        rated, expected, actual = rated + 1, expected + table_value, actual + scored
    steps = [factor.step]
    if k * rated > MOST_K_TIMES_GAMES:
        k = MOST_K_TIMES_GAMES // rated
        formula = tr("floor(700 / {games})", context="a formula: rounded down", games=rated)
        steps.append(Step(tr("K, reduced"), formula, str(k), tr("K × games may not pass 700")))
    change = k * (actual - expected) / 100
    new = rating + whole(change)
    steps += [
        Step(tr("Expected score"), "", fixed(expected / 100, 2), tr("FIDE's table")),
        Step(
            tr("Actual score"),
            "",
            plain(actual / 100),
            tr("of {games}", context="after a score: out of so many", games=rated),
        ),
        Step(
            tr("Change", context="of a rating"),
            f"{k} × ({plain(actual / 100)} - {fixed(expected / 100, 2)})",
            signed(change, 2),
        ),
        Step(tr("New rating"), f"{rating} + {term(whole(change))}", str(new), tr("the change is rounded once")),
    ]
    if any_capped:
        notes.append(tr("† The gap counts as 400."))
    if rated < len(games):
        notes.append(tr("In rapid and blitz a gap of 600 is not rated when either player is above 2600."))
    if new < LOWEST_RATING:
        notes.append(tr("Below 1400, FIDE lists a player as unrated."))
    return Working(
        period_title("FIDE", len(games), rating),
        f"{signed(change)} · {rating} → {new}",
        steps,
        f"{METHOD}; {tr('standard chess') if standard else tr('rapid and blitz')}",
        [(tr("Game · expected · difference"), lines)],
        notes,
    )


def k_factor(rating: int, background: Background) -> Working:
    factor = background.k_factor(rating)
    worth = [with_label(f"K {k}", change_headline(rating, k / 2)) for k in (RULES.master_k, RULES.usual_k, RULES.new_k)]
    return Working(
        tr("FIDE's K at {rating}", rating=rating),
        f"K = {factor.value}",
        [factor.step],
        f"{METHOD}. " + tr("The order of the K rules is inferred from FIDE's lists"),
        [(tr("A win against an equal is worth"), worth)],
        factor.notes,
    )


def _average_and_share(games: Sequence[Game]) -> tuple[float, int]:
    return sum(game.opponent for game in games) / len(games), whole(100 * total_score(games) / len(games))


def performance_rating(games: Sequence[Game]) -> int:
    average, share = _average_and_share(games)
    return whole(average) + dp(share)


def _table_steps(games: Sequence[Game], average_places: int) -> list[Step]:
    average, share = _average_and_share(games)
    total = plain(sum(game.opponent for game in games))
    return [
        Step(tr("Opponents' average"), f"{total} / {len(games)}", plain(average, average_places)),
        Step(
            tr("Share of the points"),
            f"{plain(total_score(games))} / {len(games)}",
            fixed(share / 100, 2),
            percentage(share),
        ),
        Step("dp", "", str(dp(share)), tr("FIDE's table")),
    ]


def _as_understood(games: Sequence[Game]) -> list[tuple[str, Sequence[str]]]:
    return [(tr("Games"), [str(game) for game in games])]


def performance(games: Sequence[Game]) -> Working:
    average, share = _average_and_share(games)
    rating = performance_rating(games)
    notes = []
    if share in (0, 100):
        notes.append(tr("At 0% or 100% the table gives 800, which is a convention, not a measurement."))
    return Working(
        tr_count("Performance over {count} game", "Performance over {count} games", len(games)),
        str(rating),
        [*_table_steps(games, 0), Step(tr("Performance"), f"{whole(average)} + {term(dp(share))}", str(rating))],
        str(METHOD),
        _as_understood(games),
        notes,
    )


def first_rating(games: Sequence[Game]) -> Working:
    """7.1.4 and 8.2."""
    missing = []
    if len(games) < FIRST_RATING_GAMES:
        missing.append(
            tr_count(
                "You need {count} more game against rated players.",
                "You need {count} more games against rated players.",
                FIRST_RATING_GAMES - len(games),
            )
        )
    if not total_score(games):
        missing.append(tr("A first event with no points is dropped, so you need at least a draw."))
    if missing:
        return Working(tr("First FIDE rating"), tr("No rating yet"), [], str(METHOD), _as_understood(games), missing)
    padded = [*games, Game(1800, 0.5), Game(1800, 0.5)]
    average, share = _average_and_share(padded)
    exact = average + dp(share)
    rating = min(whole(exact), HIGHEST_FIRST_RATING)
    notes = [tr("The sums include the two draws against 1800 that FIDE adds.")]
    if whole(exact) > rating:
        notes.append(tr("A first rating is at most 2200."))
    if rating < LOWEST_RATING:
        notes.append(
            tr_count(
                "That is {count} short of the 1400 that FIDE needs to publish it.",
                "That is {count} short of the 1400 that FIDE needs to publish it.",
                LOWEST_RATING - rating,
            )
        )
    if exact % 1 == 0.5 or (100 * total_score(padded) / len(padded)) % 1 == 0.5:
        notes.append(tr("An exact half was rounded up; how FIDE rounds it is unconfirmed."))
    return Working(
        tr("First FIDE rating"),
        str(rating) if rating >= LOWEST_RATING else tr("No rating yet"),
        [*_table_steps(padded, 2), Step(tr("Rating"), f"{plain(average)} + {term(dp(share))}", plain(exact))],
        str(METHOD),
        _as_understood(games),
        notes,
    )
