"""A pairing, how it ended, and what that scores."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

Format = Literal["night", "swiss", "round-robin", "knockout", "double-knockout", "boxes"]
TieBreak = Literal["direct", "score_difference", "buchholz_cut1", "buchholz", "sonneborn_berger", "wins"]
# For White. A `bye` is the one that an odd field forces; the other three were asked for.
Verdict = Literal["forfeit-win", "forfeit-loss", "double-forfeit", "bye", "full-bye", "half-bye", "zero-bye"]
Ending = Literal["win", "draw", "loss"] | Verdict

MOST_ENTRANTS = 512
MOST_ROUNDS = 64
KNOCKOUTS: tuple[Format, ...] = ("knockout", "double-knockout")
ALL_PLAY_ALL: tuple[Format, ...] = ("round-robin", "boxes")
FOR_BLACK: dict[Ending, Ending] = {
    "win": "loss",
    "draw": "draw",
    "loss": "win",
    "forfeit-win": "forfeit-loss",
    "forfeit-loss": "forfeit-win",
    "double-forfeit": "double-forfeit",
}
WRITTEN: dict[Ending, str] = {
    "win": "1–0",
    "draw": "½–½",
    "loss": "0–1",
    "forfeit-win": "1–0 F",
    "forfeit-loss": "0–1 F",
    "double-forfeit": "0–0 F",
}
FORMAT_NAMES: dict[Format, str] = {
    "night": "Club night",
    "swiss": "Swiss",
    "round-robin": "Round robin",
    "knockout": "Knock-out",
    "double-knockout": "Double knock-out",
    "boxes": "Box league",
}
TIEBREAK_NAMES: dict[TieBreak, str] = {
    "direct": "Direct encounter",
    "score_difference": "Score difference",
    "buchholz_cut1": "Buchholz cut 1",
    "buchholz": "Buchholz",
    "sonneborn_berger": "Sonneborn-Berger",
    "wins": "Wins",
}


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


class Board(NamedTuple):
    round: int
    white: int  # Or the side at home.
    black: int | None  # None for a bye.
    ending: Ending | None = None
    margin: float = 0.0  # White's score in the game, less Black's, in the unit of its table.
    node: int | None = None  # Its place in a bracket.
    is_by_leaving: bool = False  # It is a forfeit only because its loser left the event.
    is_unrated: bool = False  # It was played and scores in the event, but is no match of the ladder's.

    @property
    def entrants(self) -> tuple[int, ...]:
        return (self.white,) if self.black is None else (self.white, self.black)

    def ending_for(self, entrant: int) -> Ending | None:
        return self.ending if entrant == self.white or self.ending is None else FOR_BLACK[self.ending]

    def opponent_of(self, entrant: int) -> int | None:
        return self.black if entrant == self.white else self.white


def totals(entrants: Iterable[int], boards: Iterable[Board], points: Points) -> dict[int, float]:
    scored = dict.fromkeys(entrants, 0.0)
    for board in boards:
        for entrant in board.entrants:
            scored[entrant] += points.of(board.ending_for(entrant))
    return {entrant: round(total, 6) for entrant, total in scored.items()}
