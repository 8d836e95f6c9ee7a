"""An event as a TRF file holds it."""

from dataclasses import dataclass
from datetime import date
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from bot.pairing.boards import (
    MOST_BEST_OF,
    MOST_ENTRANTS,
    MOST_ROUNDS,
    MOST_TOP_VALUE,
    TIEBREAK_NAMES,
    Board,
    Ending,
    Points,
    TieBreak,
)
from bot.pairing.registry import FormatKey
from bot.pairing.swiss import Swiss
from bot.pairing.table import Ranking


class Extras(BaseModel):
    """What TRF has no place for, or states in its own way. Lists go by start number, and games by `board_key`."""

    model_config = ConfigDict(allow_inf_nan=False)

    format: FormatKey = Swiss.key
    rounds: int | None = Field(default=None, ge=1, le=MOST_ROUNDS)
    posted: int = Field(default=0, ge=0, le=MOST_ROUNDS * 2)
    points: Points = Points()
    tiebreaks: tuple[TieBreak, ...] = Field(default=(), max_length=len(TIEBREAK_NAMES))
    teams: list[tuple[str, ...]] = []
    boxes: list[int] = []
    boards: dict[str, int] = {}
    nodes: dict[str, int] = {}
    advanced: dict[str, Ending] = {}
    scores: dict[str, tuple[float, float]] = {}
    sets: dict[str, str] = {}  # The scores that list several sets or give drawn games, White's points first.
    ranking: Ranking = "results only"  # The files of 0.2 name none, and were ranked so.
    by_leaving: dict[str, bool] = {}  # For each forfeit, whether it came from an entrant's leaving.
    absent: set[int] = set()  # Those who have left.
    postponed: set[str] = set()
    top_value: int | None = Field(default=None, ge=2, le=MOST_TOP_VALUE)
    top: int | None = Field(default=None, ge=1, le=MOST_ENTRANTS)
    third_place: bool = False
    best_of: int | None = Field(default=None, ge=1, le=MOST_BEST_OF)
    first_rounds: dict[int, Annotated[int, Field(ge=1, le=MOST_ROUNDS * 2)]] = {}  # For those who entered late.

    @property
    def is_ours(self) -> bool:
        """Whether Club Ladder wrote the file. No other program lists board numbers here."""
        return bool(self.boards)


def board_key(board: Board) -> str:
    return f"{board.round}:{board.white}"


@dataclass(frozen=True)
class Tournament:
    """Entrants are start numbers, from 1."""

    name: str
    started: date | None
    top_has_white: bool
    boards: list[Board]
    extras: Extras
