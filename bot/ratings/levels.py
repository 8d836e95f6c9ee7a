"""What a rating means on the chess scale."""

from bot.figures import plain, whole
from bot.language import Phrase, tr
from bot.ratings.games import check_ratings
from bot.ratings.steps import Working
from bot.words import capitalised

_NEWCOMER = Phrase("newcomer", context="level of play")
BANDS = (
    (1000, Phrase("beginner", context="level of play")),
    (1200, Phrase("casual", context="level of play")),
    (1400, Phrase("intermediate club player", context="level of play")),
    (1600, Phrase("good club player", context="level of play")),
    (1800, Phrase("strong club player", context="level of play")),
    (2000, Phrase("expert", context="level of play")),
    (2200, Phrase("Candidate Master", context="level of play")),
    (2300, Phrase("FIDE Master", context="level of play")),
    (2400, Phrase("International Master", context="level of play")),
    (2500, Phrase("Grandmaster", context="level of play")),
    (2700, Phrase("super grandmaster", context="level of play")),
    (2800, Phrase("world top ten", context="level of play")),
)


def _band(rating: float) -> Phrase:
    shown = whole(rating)
    return next((name for start, name in reversed(BANDS) if shown >= start), _NEWCOMER)


def band(rating: float) -> str:
    return str(_band(rating))


def level(rating: float) -> Working:
    check_ratings(rating)
    own = _band(rating)
    rows = [*((f"{start}+", name) for start, name in reversed(BANDS)), (tr("Below 1000"), _NEWCOMER)]
    return Working(
        tr("The level of {rating}", rating=plain(rating)),
        capitalised(str(own)),
        [],
        tr("Strengths on the chess scale, not titles earned"),
        [
            (
                tr("Bands", context="ranges of ratings"),
                [f"{start} {name}{' ←' if name is own else ''}" for start, name in rows],
            )
        ],
    )
