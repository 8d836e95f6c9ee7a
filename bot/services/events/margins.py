"""The margins that an event's score difference adds up, all in one unit."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from bot.formats.scores import read_score
from bot.pairing.table import Ranking
from bot.storage.pairings import Game, Pairing

Unit = Literal["points", "sets", "sets and points"]
MOST_SETS_WON = 5  # In a best of nine.
SHORTEST_SET = 4  # Tennis games. A last set with fewer may be a match tie-break, like 1-0, or a retirement.


class Margins(NamedTuple):
    unit: Unit
    by_pairing: dict[int, float]  # The first side's score, less the second's.


def listed_sets(game: Game) -> Sequence[tuple[float, float]]:
    """Returns the sets of a score that lists several, each with the points of the match's first side first."""
    score = read_score(game.score) if game.score else None
    return score.sets if score and len(score.sets) > 1 else ()


def margins(pairings: Sequence[Pairing], ranking: Ranking) -> Margins:
    """Returns each game's margin: in points, or in sets once any game of the event lists its sets.

    Beside such lists, a lone 3-1 counts the sets won, while a lone 11-3 is a single set.
    """
    games = {
        pairing.id: pairing.game for pairing in pairings if pairing.game and pairing.ending and len(pairing.sides) == 2
    }
    points = {key: game.points for key, game in games.items() if game.points}
    as_entered = {key: own - other for key, (own, other) in points.items()}
    lists = {key: sets for key, game in games.items() if (sets := listed_sets(game))}
    if not lists:
        return Margins("points", as_entered)
    whole = (sets if max(sets[-1]) >= SHORTEST_SET else sets[:-1] for sets in lists.values())
    wins_a_set = min(MOST_SETS_WON + 1, *(max(one) for sets in whole for one in sets))
    in_sets = as_entered | {
        key: (own > other) - (own < other)
        for key, (own, other) in points.items()
        if key not in lists and max(own, other) >= wins_a_set
    }
    if ranking == "results only" and in_sets != as_entered:
        return Margins("sets and points", as_entered)
    return Margins("sets", in_sets)
