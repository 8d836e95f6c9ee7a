"""FIDE's rules (March 2024, amended October 2025), and the club ladder that follows them game by game."""

from typing import Literal

from pydantic.dataclasses import dataclass

from bot.figures import fixed, general, plain, term, whole
from bot.language import tr, tr_count
from bot.ratings.elo import change_step
from bot.ratings.fide_tables import expected_hundredths
from bot.ratings.games import result_name
from bot.ratings.steps import Step
from bot.ratings.system import PARAMETERS, Contest, DuelSystem, Quantity, Rated, Update

KRule = Literal["master", "junior", "new", "usual"]


@dataclass(frozen=True, config=PARAMETERS)
class Fide(DuelSystem):
    key = "fide"
    title = "FIDE"

    new_k: Quantity = 40
    new_games: Quantity = 30
    usual_k: Quantity = 20
    master_k: Quantity = 10
    master_rating: Quantity = 2400
    gap_cap: Quantity = 400
    uncapped_from: Quantity = 2650

    def k_factor(self, games: float, peak: float, junior: bool = False) -> tuple[float, KRule]:
        """8.3.3, with the rule that applied. The order of the rules is inferred from FIDE's lists."""
        if whole(peak) >= self.master_rating:
            return self.master_k, "master"
        if junior and peak < 2300:
            return self.new_k, "junior"
        if games < self.new_games:
            return self.new_k, "new"
        return self.usual_k, "usual"

    def k_reason(self, rule: KRule) -> str:
        """Words a rule apart from `k_factor`, since a replay needs only the number."""
        games, rating = general(self.new_games), general(self.master_rating)
        match rule:
            case "master":
                return tr("has been rated {rating} or more", rating=rating)
            case "junior":
                return tr("18 or under this year, and never rated 2300")
            case "new":
                return tr_count(
                    "fewer than {games} rated game", "fewer than {games} rated games", self.new_games, games=games
                )
        return tr_count(
            "{games} game or more, never rated {rating}",
            "{games} games or more, never rated {rating}",
            self.new_games,
            games=games,
            rating=rating,
        )

    def counted_lead(self, own: int, opponent: int, standard: bool = True) -> float:
        """8.3.1: the gap is capped, except for the very strongest players in standard chess."""
        if standard and own >= self.uncapped_from:
            return own - opponent
        return max(-self.gap_cap, min(self.gap_cap, own - opponent))

    def update(self, own: Rated, other: Rated, score: float, at: int, steps: list[Step] | None) -> Update:
        rating, opponent = whole(own.rating), whole(other.rating)
        lead = self.counted_lead(rating, opponent)
        expected = expected_hundredths(lead)
        k, rule = self.k_factor(own.games, own.peak)
        change = k * (100 * score - expected) / 100
        if steps is not None:
            capped = "" if lead == rating - opponent else tr("counts as {number}", number=plain(-lead))
            steps += [
                Step(
                    tr("Gap", context="between ratings"), f"{opponent} - {term(rating)}", str(opponent - rating), capped
                ),
                Step(tr("Expected score"), "", fixed(expected / 100, 2), tr("FIDE's table")),
                Step(tr("Actual score"), "", plain(score), result_name(score)),
                Step("K", "", general(k), self.k_reason(rule)),
                change_step(f"{general(k)} × ({plain(score)} - {fixed(expected / 100, 2)})", change),
            ]
        return Update(change)

    def forecast(self, contest: Contest) -> float:
        rating, opponent = map(whole, contest.strengths)
        return expected_hundredths(self.counted_lead(rating, opponent)) / 100

    def is_provisional(self, games: int, deviation: float) -> bool:
        return games < self.new_games

    def parameters(self) -> str:
        return f"K {general(self.new_k)}/{general(self.usual_k)}/{general(self.master_k)}"
