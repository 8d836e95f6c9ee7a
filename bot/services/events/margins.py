"""What an event's scores give its tie-breaks: each game's margin in one unit, and its sets and points."""

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from bot.formats.scores import Score, read_score
from bot.pairing.boards import Tally
from bot.pairing.table import Ranking
from bot.storage.pairings import Game, Pairing

Unit = Literal["points", "sets", "sets and points"]
MOST_SETS_WON = 5  # In a best of nine.
SHORTEST_SET = 4  # Tennis games. A last set with fewer may be a match tie-break, like 1-0, or a retirement.


class Margins(NamedTuple):
    unit: Unit
    by_pairing: dict[int, float]  # The first side's score, less the second's.


def _listed_sets(game: Game) -> Sequence[tuple[float, float]]:
    """Returns the sets of a score that lists several, each with the points of the match's first side first."""
    score = read_score(game.score) if game.score else None
    return score.sets if score and len(score.sets) > 1 else ()


def _games(pairings: Sequence[Pairing]) -> dict[int, Game]:
    return {p.id: p.game for p in pairings if p.game and p.ending and len(p.sides) == 2}


def _wins_a_set(lists: Iterable[Sequence[tuple[float, float]]]) -> float:
    """Returns the figure from which a lone score is one set's points, and not a count of sets."""
    whole = (sets if max(sets[-1]) >= SHORTEST_SET else sets[:-1] for sets in lists)
    return min([MOST_SETS_WON + 1, *(max(one) for sets in whole for one in sets)])


def _tally(score: Score, wins_a_set: float) -> Tally:
    own, other = score.points
    if len(score.sets) > 1:
        return Tally((own, other), (sum(one[0] for one in score.sets), sum(one[1] for one in score.sets)))
    if score.drawn is None and max(own, other) >= wins_a_set:
        return Tally((own > other, own < other), (own, other), own == other)
    return Tally((0, 0), drawn=1) if own == other == 0.5 else Tally((own, other), drawn=score.drawn or 0)


def tallies(pairings: Sequence[Pairing], best_of: int | None) -> dict[int, Tally]:
    """Returns what each game's score says, by its pairing. Where `best_of` is set, that says what a lone score is."""
    games, found = _games(pairings), {}
    lists = list(filter(None, map(_listed_sets, games.values())))
    wins_a_set = _wins_a_set(lists)
    if best_of:
        wins_a_set = 2 if best_of == 1 else max(MOST_SETS_WON, best_of // 2 + 1) + 1
    elif not lists and any(max(game.points) >= wins_a_set for game in games.values() if game.points):
        wins_a_set = 0  # All are points, such as goals. Otherwise a 7-0 would count for less than a 4-0.
    for pairing in pairings:
        if (game := games.get(pairing.id)) and game.points:
            score = read_score(game.score) if game.score else None
            score = score.reversed() if score and pairing.match_sides[0] else score
            found[pairing.id] = _tally(score or Score(((game.points[0], game.points[1]),)), wins_a_set)
    return found


def margins(pairings: Sequence[Pairing], ranking: Ranking) -> Margins:
    """Returns each game's margin: in points, or in sets once any game of the event lists its sets.

    Beside such lists, a lone 3-1 counts the sets won, while a lone 11-3 is a single set.
    """
    games = _games(pairings)
    points = {key: game.points for key, game in games.items() if game.points}
    as_entered = {key: own - other for key, (own, other) in points.items()}
    lists = {key: sets for key, game in games.items() if (sets := _listed_sets(game))}
    if not lists:
        return Margins("points", as_entered)
    wins_a_set = _wins_a_set(lists.values())
    in_sets = as_entered | {
        key: (own > other) - (own < other)
        for key, (own, other) in points.items()
        if key not in lists and max(own, other) >= wins_a_set
    }
    if ranking == "results only" and in_sets != as_entered:
        return Margins("sets and points", as_entered)
    return Margins("sets", in_sets)
