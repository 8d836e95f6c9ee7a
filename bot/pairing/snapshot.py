"""The plain values that a format is given, and those that it gives back."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from bot.pairing.boards import Board
from bot.pairing.table import Scoring

Seeding = Literal["rating", "entry", "random"]


class Entrant(NamedTuple):
    """A player or a fixed team in an event."""

    id: int
    players: tuple[int, ...]  # As they were entered, before merges.
    seed: int
    box: int = 0
    is_present: bool = True  # False once they have left the event.
    final_rank: int | None = None  # None until the end, and for whoever did not turn up.
    medal: int | None = None  # What `honours` gave them at the end: 1 for gold.
    last_box: int = 0  # Their box in the cycle that they were copied from; 0 for a newcomer.
    was_no_show: bool = False  # They played nothing in that cycle.
    first_round: int = 1  # The round that was next when they entered.
    checked_in: tuple[int, ...] = ()  # The rounds that they are here for, in order. An undo can leave several.
    late_for: int = 0  # The newest round that had been posted without them when they arrived.
    is_away: bool = False  # Where there is no round to sit out: they miss the draw, or are paused on a ladder.
    hand_seed: int = 0  # Their place among those whom an organiser has put first; 0 for the others.
    lot: int = 0  # A random number that was drawn when they entered. A random seeding goes by it.


class EarlierPlace(NamedTuple):
    """Where an entrant stood in the table that the event is seeded by."""

    place: int  # In their group, counting only those who are in this event too.
    group: int  # 0 if that table has no groups.


def by_box(entrants: Collection[Entrant]) -> dict[int, list[int]]:
    """Returns each box's entrants, from the top box down. A format without boxes has one, numbered 0."""
    found: dict[int, list[int]] = {}
    for entrant in entrants:
        found.setdefault(entrant.box, []).append(entrant.id)
    return dict(sorted(found.items()))


@dataclass(frozen=True)
class Snapshot:
    """An event as it stands."""

    name: str
    entrants: Mapping[int, Entrant]  # By id, in the order of their seeds.
    scoring: Scoring
    boards: Sequence[Board] = ()  # Those of the rounds that are posted.
    planned: Sequence[Board] = ()  # Those of later rounds: byes asked for, pairings by hand, results kept by an undo.
    posted: int = 0  # The newest round that is posted.
    rounds: int | None = None  # How many the organiser asked for.
    box_size: int = 0
    top_has_white: bool = True  # In the first round.
    top_value: int | None = None  # What first place is worth in a Keizer, if the organiser has set that.
    reach: int | None = None  # How many places up one may challenge, if the organiser has set that.
    seeding: Seeding = "rating"
    top: int | None = None  # How many of each group go through, if the organiser has set that.
    third_place: bool = False  # The losers of a knock-out's semi-finals play for bronze.
    courts: int | None = None  # The most games that a round may have.
    table_size: int | None = None
    earlier_places: Mapping[int, EarlierPlace] = field(default_factory=dict)  # By entrant, and only for `seed`.

    @property
    def present(self) -> list[int]:
        return [entrant.id for entrant in self.entrants.values() if entrant.is_present]


class History(NamedTuple):
    """What the entrants have played on their ladder, for a format that `remembers` earlier events."""

    whites: Mapping[int, int] = {}  # Each entrant's Whites less their Blacks, over all events of this format.
    byes: Mapping[int, int] = {}  # Each entrant's byes in those events.
    met_in_events: Sequence[Collection[frozenset[int]]] = ()  # Who met in each of the last ones, the newest first.
    met_lately: Mapping[frozenset[int], int] = {}  # How often entrants have met in other recent matches.


class NextRound(NamedTuple):
    """The round that a format is asked to pair."""

    number: int
    entrants: Sequence[int]  # Those who need a board, in the order of their seeds.
    ratings: Mapping[int, float]  # By entrant.
    history: History = History()
    allows_rematches: bool = False  # The organiser has chosen this, after `NoLegalPairing`.


class Working(NamedTuple):
    """How one entrant's line of a table comes about, in plain text."""

    opening: Sequence[str]  # Lines that stand before their games.
    by_board: Mapping[int, str] | None  # What each of their boards did for them, by its id. None to show its points.
    footer: str = ""


class Changes(NamedTuple):
    """What a format wants done to a draw that is posted."""

    entrants: Sequence[Entrant] = ()  # Each with a new seed or box.
    added: Sequence[Board] = ()
    removed: Sequence[Board] = ()
    reopened: Sequence[Board] = ()  # Each loses its forfeit, and keeps the sides that it has here.
    advanced: Sequence[Board] = ()  # Each with a new `advanced`.
    outdated: Sequence[Board] = ()  # Games that stay because they were played, though a correction now pairs others.
