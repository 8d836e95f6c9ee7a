"""What a rating means on the chess scale."""

from bot.figures import plain, whole
from bot.ratings.games import check_ratings
from bot.ratings.steps import Working
from bot.words import capitalised

BANDS = (
    (1000, "beginner"),
    (1200, "casual"),
    (1400, "intermediate club player"),
    (1600, "good club player"),
    (1800, "strong club player"),
    (2000, "expert"),
    (2200, "Candidate Master"),
    (2300, "FIDE Master"),
    (2400, "International Master"),
    (2500, "Grandmaster"),
    (2700, "super grandmaster"),
    (2800, "world top ten"),
)


def band(rating: float) -> str:
    return next((name for start, name in reversed(BANDS) if whole(rating) >= start), "newcomer")


def level(rating: float) -> Working:
    check_ratings(rating)
    own = band(rating)
    rows = [*((f"{start}+", name) for start, name in reversed(BANDS)), ("Below 1000", "newcomer")]
    return Working(
        f"The level of {plain(rating)}",
        capitalised(own),
        [],
        "Strengths on the chess scale, not titles earned",
        [("Bands", [f"{start} {name}{' ←' if name == own else ''}" for start, name in rows])],
    )
