"""The lines of an event's table, and the ways to rank them that several formats share."""

from collections.abc import Collection, Mapping, Sequence
from datetime import date
from typing import Literal, NamedTuple

from bot.language import Phrase
from bot.pairing.boards import Figure, Points, TieBreak

# The rules that an event is ranked by. "played first" puts last whoever has not turned up.
# "results only" is for the events of version 0.2, which had no such rule and added up scores as they were entered.
Ranking = Literal["played first", "results only"]


class Scoring(NamedTuple):
    points: Points
    tiebreaks: tuple[TieBreak, ...]
    started: date  # It chooses the edition of FIDE's tie-break rules.
    ranking: Ranking = "played first"
    has_ended: bool = False


class Line(NamedTuple):
    entrant: int
    rank: int
    points: float
    figures: Sequence[Figure] = ()  # One for each of the event's tie-breaks.
    is_placed: bool = True  # False for whoever has not turned up, and so takes no medal and no promotion.
    parts: Sequence[float] = ()  # One for each of the format's `parts`.


class Part(NamedTuple):
    """A column that a format adds to its table."""

    key: str  # Its heading in CSV and xlsx.
    heading: Phrase
    is_in_chat: bool = True  # Otherwise only pictures and files have it, since a line on a phone would wrap.
    shows_tenths: bool = False


def ranks_by(merits: Mapping[int, float] | Mapping[int, tuple[float, ...]]) -> dict[int, int]:
    """Ranks entrants from the greatest merit down. Those who are level share a rank."""
    ranks: dict[object, int] = {}
    for rank, merit in enumerate(sorted(merits.values(), reverse=True), 1):
        ranks.setdefault(merit, rank)
    return {entrant: ranks[merit] for entrant, merit in merits.items()}


def best_first(lines: Sequence[Line], placed: Collection[int], ranking: Ranking) -> list[Line]:
    """Sorts lines that come in the order of their seeds. Those who are level keep that order.

    Whoever is not among the `placed` shares the last rank, whatever points they were given.
    """
    by_rank = sorted(lines, key=lambda line: line.rank)
    if ranking == "results only":
        return by_rank
    ranks = [line.rank for line in by_rank if line.entrant in placed]
    ranked = [line._replace(rank=ranks.index(line.rank) + 1) for line in by_rank if line.entrant in placed]
    return ranked + [
        line._replace(rank=len(ranks) + 1, is_placed=False) for line in lines if line.entrant not in placed
    ]
