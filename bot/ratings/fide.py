"""FIDE's rules (March 2024, amended October 2025), and the club ladder that follows them game by game."""

from pydantic.dataclasses import dataclass

from bot.figures import fixed, plain, term, whole
from bot.ratings.elo import change_step
from bot.ratings.fide_tables import expected_hundredths
from bot.ratings.games import RESULTS
from bot.ratings.steps import Step
from bot.ratings.system import PARAMETERS, Contest, DuelSystem, Quantity, Rated, Update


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

    def k_factor(self, games: float, peak: float, junior: bool = False) -> tuple[float, str]:
        """8.3.3, with the rule that applied. The order of the rules is inferred from FIDE's lists."""
        if whole(peak) >= self.master_rating:
            return self.master_k, f"has been rated {self.master_rating} or more"
        if junior and peak < 2300:
            return self.new_k, "18 or under this year, and never rated 2300"
        if games < self.new_games:
            return self.new_k, f"fewer than {self.new_games} rated games"
        return self.usual_k, f"{self.new_games} games or more, never rated {self.master_rating}"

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
            capped = "" if lead == rating - opponent else f"counts as {-lead}"
            steps += [
                Step("Gap", f"{opponent} - {term(rating)}", str(opponent - rating), capped),
                Step("Expected score", "", fixed(expected / 100, 2), "FIDE's table"),
                Step("Actual score", "", plain(score), RESULTS[score]),
                Step("K", "", str(k), rule),
                change_step(f"{k} × ({plain(score)} - {fixed(expected / 100, 2)})", change),
            ]
        return Update(change)

    def forecast(self, contest: Contest) -> float:
        rating, opponent = map(whole, contest.strengths)
        return expected_hundredths(self.counted_lead(rating, opponent)) / 100

    def is_provisional(self, games: int, deviation: float) -> bool:
        return games < self.new_games

    def parameters(self) -> str:
        return f"K {self.new_k}/{self.usual_k}/{self.master_k}"
