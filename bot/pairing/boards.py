"""A board: who meets whom in a round, how that ended, and what it scores."""

from collections.abc import Collection, Mapping, Sequence
from typing import Literal, NamedTuple

from bot.language import Phrase

Side = tuple[int, ...]  # The entrants who play together on a board. One entrant can itself be a team of players.
Sides = tuple[Side, ...]
TieBreak = Literal[
    "direct", "score_difference", "buchholz_cut1", "buchholz", "sonneborn_berger", "wins",
    "set_ratio", "point_ratio", "omw", "gw", "ogw",
]  # fmt: skip
# An ending with no game. A `bye` is the one that an odd field forces; the other three byes were asked for.
Verdict = Literal["forfeit-win", "forfeit-loss", "double-forfeit", "bye", "full-bye", "half-bye", "zero-bye"]
Ending = Literal["win", "draw", "loss"] | Verdict

MOST_ENTRANTS = 512
MOST_IN_A_BOX = 32  # Or in a round robin, which is one box.
FEWEST_AT_A_TABLE, MOST_AT_A_TABLE = 3, 6
MOST_ROUNDS = 64
MOST_TOP_VALUE = 10_000
MOST_BEST_OF = 99
MOST_COURTS = 32
MOST_GAMES = 8192  # Of a whole draw, or of a challenge ladder.
FORFEITS = ("forfeit-win", "forfeit-loss", "double-forfeit")
OPPOSITE: dict[Ending, Ending] = {
    "win": "loss",
    "draw": "draw",
    "loss": "win",
    "forfeit-win": "forfeit-loss",
    "forfeit-loss": "forfeit-win",
    "double-forfeit": "double-forfeit",
}
WRITTEN: dict[Ending, str | Phrase] = {
    "win": "1–0",
    "draw": "½–½",
    "loss": "0–1",
    "forfeit-win": Phrase("1–0 F", context="F: forfeit"),
    "forfeit-loss": Phrase("0–1 F", context="F: forfeit"),
    "double-forfeit": Phrase("0–0 F", context="F: forfeit"),
}
TIEBREAK_NAMES: dict[TieBreak, Phrase] = {
    "direct": Phrase("Direct encounter", context="tie-break"),
    "score_difference": Phrase("Score difference", context="tie-break"),
    "buchholz_cut1": Phrase("Buchholz cut 1", context="tie-break"),
    "buchholz": Phrase("Buchholz", context="tie-break"),
    "sonneborn_berger": Phrase("Sonneborn-Berger", context="tie-break"),
    "wins": Phrase("Wins", context="tie-break"),
    "set_ratio": Phrase("Set ratio", context="tie-break"),
    "point_ratio": Phrase("Point ratio", context="tie-break"),
    "omw": Phrase("Opponents' match wins", context="tie-break"),
    "gw": Phrase("Game wins", context="tie-break"),
    "ogw": Phrase("Opponents' game wins", context="tie-break"),
}
RATIOS: tuple[TieBreak, ...] = ("set_ratio", "point_ratio")  # Table tennis's tie-breaks.
SHARES: tuple[TieBreak, ...] = ("omw", "gw", "ogw")  # Those of card games.


class NoLegalPairing(Exception):
    """A format's rules allow no way to pair a round. Its text tells the organiser why."""


class Points(NamedTuple):
    win: float = 1.0
    draw: float = 0.5
    loss: float = 0.0
    bye: float | None = None  # For the bye that an odd field forces, where it is not worth a win.

    def of(self, ending: Ending | None) -> float:
        if ending == "bye" and self.bye is not None:
            return self.bye
        if ending in ("win", "forfeit-win", "bye", "full-bye"):
            return self.win
        if ending in ("draw", "half-bye"):
            return self.draw
        return self.loss if ending == "loss" else 0.0


class Tally(NamedTuple):
    """What a game's score says for the tie-breaks, with the board's first side first."""

    sets: tuple[float, float]  # In a card game these are called games.
    points: tuple[float, float] | None = None  # Over all sets. None if the score gives only the sets won.
    drawn: int = 0


class Quotient(NamedTuple):
    above: float
    below: float
    among: int = 0  # For a ratio: how many were level when it was worked out.


class Figure(NamedTuple):
    """One tie-break of one entrant's, and how it comes about."""

    value: float | None  # None for a ratio that does not apply.
    by_round: Mapping[int, float] = {}
    cut_rounds: Collection[int] = ()
    quotients: Sequence[Quotient] = ()
    lacks_a_score: bool = False  # A ratio does not apply because a game among those who are level has no score.


def substituted(sides: Sides, replacements: Mapping[int, int]) -> Sides:
    return tuple(tuple(replacements.get(entrant, entrant) for entrant in side) for side in sides)


def ending_at(places: tuple[int, ...], side: int) -> Ending:
    """Returns a win for the side that came first alone, a draw for those that shared first place, else a loss."""
    if places[side] > min(places):
        return "loss"
    return "win" if places.count(places[side]) == 1 else "draw"


class Board(NamedTuple):
    round: int
    sides: Sides  # Any number. A bye has one. Of two, the first has White or plays at home.
    ending: Ending | None = None  # For the first side. None until the result is confirmed.
    node: int | None = None  # Its place in a bracket, or its turn among a challenge ladder's results.
    places: tuple[int, ...] = ()  # Where each side finished in a confirmed match, from 1.
    scores: tuple[float, ...] = ()  # What each side scored in it, if that was entered.
    margin: float = 0.0  # The first side's score less the second's, in the unit of the event's score difference.
    advanced: Ending | None = None  # The ending that later boards were made from. A correction can make it differ.
    is_reported: bool = False  # It has a match, confirmed or not.
    is_by_leaving: bool = False  # It is a forfeit only because its loser left the event.
    is_unrated: bool = False  # It was played and scores in the event, but is no match of the ladder's.
    is_postponed: bool = False  # Later rounds are paired without waiting for its result.
    tally: Tally | None = None  # Like `margin`, it is filled in only for working out tie-breaks.
    id: int = 0  # That of its stored pairing, or 0 for a new board.

    @property
    def entrants(self) -> tuple[int, ...]:
        return sum(self.sides, ())

    @property
    def is_bye(self) -> bool:
        return len(self.sides) == 1

    @property
    def is_unplayed(self) -> bool:
        return self.ending is None and not self.is_reported

    @property
    def is_forfeit(self) -> bool:
        return self.ending in FORFEITS

    @property
    def has_result(self) -> bool:
        return not (self.is_bye or self.is_unplayed)

    @property
    def white(self) -> int:
        """The first entrant. It and `black` are for code that handles only one against one, such as FIDE's rules."""
        return self.sides[0][0]

    @property
    def black(self) -> int | None:
        return None if self.is_bye else self.sides[1][0]

    def side_of(self, entrant: int) -> int:
        return next(index for index, side in enumerate(self.sides) if entrant in side)

    def opponents_of(self, entrant: int) -> Sides:
        return tuple(side for side in self.sides if entrant not in side)

    def ending_for(self, entrant: int) -> Ending | None:
        if self.ending is None or entrant in self.sides[0]:
            return self.ending
        return ending_at(self.places, self.side_of(entrant)) if len(self.places) > 2 else OPPOSITE[self.ending]

    def as_paired_on(self) -> "Board":
        """Returns the board as later rounds are paired from it: a postponed game counts as drawn until it is played."""
        return self._replace(ending="draw") if self.is_postponed and not self.ending else self

    def renumbered(self, numbers: Mapping[int, int]) -> "Board":
        """Returns the board with other numbers for its entrants, as between ids and a file's start numbers."""
        return self._replace(sides=substituted(self.sides, numbers))


def duel(number: int, white: int, black: int, ending: Ending | None = None, node: int | None = None) -> Board:
    """Makes a board of one entrant against one, in round `number`."""
    return Board(number, ((white,), (black,)), ending, node)


def bye(number: int, entrant: int, verdict: Ending = "bye", node: int | None = None) -> Board:
    return Board(number, ((entrant,),), verdict, node)
