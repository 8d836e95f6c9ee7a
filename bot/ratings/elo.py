"""Elo's logistic formula. A team is its players' mean; a free-for-all shares K over the opponents."""

from typing import Annotated

from pydantic import Field
from pydantic.dataclasses import dataclass

from bot.figures import fixed, general, percentage, plain, rounded, signed, term
from bot.language import Phrase, tr, tr_count
from bot.ratings.games import result_name
from bot.ratings.sides_and_margins import SideAndMarginSystem
from bot.ratings.steps import Step, parted
from bot.ratings.system import PARAMETERS, Contest, Updates, Workings

GAP_CAP = 400.0
DEFAULT_K = 32.0
KFactor = Annotated[float, Phrase("K", context="the K-factor"), Field(ge=1, le=200)]


def expected_score(gap: float, cap: bool = False) -> float:
    """`gap` is the opponent's rating less one's own."""
    return 1.0 / (1.0 + 10.0 ** ((_capped(gap) if cap else gap) / 400.0))  # type: ignore[no-any-return]


def _capped(gap: float) -> float:
    return max(-GAP_CAP, min(GAP_CAP, gap))


def expectation_steps(own: float, opponent: float, cap: bool = False, places: int = 4) -> list[Step]:
    gap = opponent - own
    used = _capped(gap) if cap else gap
    expected = expected_score(gap, cap)
    opponent_shown, gap_shown, used_shown = (plain(x, places - 2) for x in (opponent, gap, used))
    difference = f"{opponent_shown} - {term(own, places - 2)}"
    capped = "" if used == gap else tr("counts as {number}", number=used_shown)
    return [
        Step(tr("Gap", context="between ratings"), difference, gap_shown, capped),
        Step(
            tr("Expected score"),
            f"1 / (1 + 10^({used_shown}/400))",
            fixed(expected, places),
            percentage(fixed(100 * expected, 1)),
        ),
    ]


def change_step(formula: str, change: float) -> Step:
    return Step(
        tr("Change", context="of a rating"), formula, signed(change, 2), gist=f"{formula} = {signed(change, 2)}"
    )


def game_steps(
    own: float, opponent: float, score: float, k: float, cap: bool, change: float, weight: float = 1.0
) -> list[Step]:
    expected = expected_score(opponent - own, cap)

    def shown(value: float, places: int) -> float:
        return float(rounded(value, places))

    # Enough decimals that multiplying the figures shown gives the change shown.
    places = next(
        (
            p
            for p in range(4, 8)
            if rounded(k * shown(weight, p) * (score - shown(expected, p)), 2) == rounded(change, 2)
        ),
        8,
    )
    factors = plain(k) if weight == 1 else f"{plain(k)} × {plain(weight, places)}"
    return [
        *expectation_steps(own, opponent, cap, places),
        Step(tr("Actual score"), "", plain(score), result_name(score)),
        change_step(f"{factors} × ({plain(score)} - {fixed(expected, places)})", change),
    ]


@dataclass(frozen=True, config=PARAMETERS)
class Elo(SideAndMarginSystem):
    key = "elo"
    title = "Elo"
    rates_groups = True

    k: KFactor = DEFAULT_K
    provisional_k: KFactor = 64.0
    provisional_games: Annotated[int, Phrase("The number of provisional games"), Field(ge=0, le=100)] = 0
    cap: bool = False

    def rate(self, contest: Contest, workings: Workings | None) -> Updates:
        strengths = self._with_advantage(contest) if self.advantage else contest.strengths
        weight = self._margin_weight(contest) if self.margin else 1.0
        updates = []
        provisional, cap = self.provisional_games, self.cap
        for seat, side, games, _, _, _, _ in contest.shape.plain_seats:
            k = self.provisional_k if provisional and contest.players[seat].games < provisional else self.k
            own = strengths[side]
            surplus = 0.0
            for other, score in games:
                surplus += score - expected_score(strengths[other] - own, cap)
            change = k * weight * surplus / len(games)
            updates.append((change, 0.0, 0.0))
            if workings:
                workings[seat] += self._steps(contest, seat, k, change)
        return updates

    def forecast(self, contest: Contest) -> float:
        own, other = self._with_advantage(contest)
        return expected_score(other - own, self.cap)

    def _steps(self, contest: Contest, seat: int, k: float, change: float) -> list[Step]:
        players, strengths, shape = contest.players, contest.strengths, contest.shape
        side, games, _ = shape.seats[seat]
        own = strengths[side]
        steps = []
        if shape.sizes[side] > 1:
            team = " + ".join(plain(player.rating) for player in shape.split(players)[side])
            steps.append(Step(tr("Team rating"), f"({team}) / {shape.sizes[side]}", plain(own)))
        if k != self.k:
            reason = tr_count("first game", "first {count} games", self.provisional_games, context="why K differs")
            steps.append(Step("K", "", plain(k), reason))
        if len(games) == 1:
            ((other, score),) = games
            counted_as, weight = self._with_advantage(contest), self._margin_weight(contest)
            game = game_steps(counted_as[side], counted_as[other], score, k, self.cap, change, weight)
            return steps + self._side_and_margin_steps(contest, side, tr("weighs K")) + game
        expectations = [expected_score(strengths[other] - own, self.cap) for other, _ in games]
        expected, actual = fixed(sum(expectations), 4), plain(sum(score for _, score in games))
        return [
            *steps,
            Step(tr("Expected score"), " + ".join(fixed(e, 5) for e in expectations), expected, tr("one term a rival")),
            Step(tr("Actual score"), "", actual, tr("1 for each side beaten, 0.5 for a tie")),
            change_step(f"{plain(k)} / {len(games)} × ({actual} - {expected})", change),
        ]

    def is_provisional(self, games: int, deviation: float) -> bool:
        return games < self.provisional_games

    def parameters(self) -> str:
        k = f"K {general(self.k)}"
        if self.provisional_games:
            k = tr_count(
                "K {k} ({provisional_k} for the first game)",
                "K {k} ({provisional_k} for the first {count} games)",
                self.provisional_games,
                k=general(self.k),
                provisional_k=general(self.provisional_k),
            )
        cap = [tr("gap capped at 400")] if self.cap else []
        return parted(k, *cap, *self._side_and_margin_rules())
