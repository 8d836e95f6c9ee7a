"""Who still has to agree before a report counts, and what one of them may say instead."""

import json
from collections.abc import Sequence
from typing import NamedTuple
from zlib import crc32

from bot.ladder.facts import Lineup

Answers = Sequence[bool | None]  # One a seat: confirmed, disputed, or silent.


class Correction(NamedTuple):
    """Another ending for a report's sides. With no `places`, the game was never played."""

    seat: int  # Who says so.
    places: tuple[int, ...] | None
    score: str | None = None
    points: tuple[float, ...] | None = None
    home: int | None = None
    is_rejected: bool = False
    seconded_by: tuple[int, ...] = ()  # Other seats that say the same.

    def applied_to(self, lineup: Lineup) -> Lineup:
        home = lineup.home if self.home is None else self.home
        return Lineup.of(lineup.sides, self.places or lineup.shape.places, home, self.points)

    @property
    def version(self) -> int:
        """For a button, which must not accept anything but what stood beside it."""
        return crc32(json.dumps([self.places, self.score, self.points, self.home]).encode())

    def backers(self, lineup: Lineup) -> set[int]:
        return {lineup.players[seat] for seat in (self.seat, *self.seconded_by)}

    def dumps(self) -> str:
        return json.dumps(self)

    @classmethod
    def loads(cls, text: str) -> "Correction":
        return cls._make(tuple(value) if isinstance(value, list) else value for value in json.loads(text))


def awaited(lineup: Lineup, answers: Answers, *, one_side_is_enough: bool = False) -> list[int]:
    """Whoever disputes it, and everyone on a side that has not confirmed. When nobody is left, it counts."""
    has_confirmed = [any(said) for said in lineup.shape.split(answers)]
    against = disputers(lineup, answers)
    if one_side_is_enough and sum(has_confirmed) > 1:  # The reporter's, and one more.
        return against
    seats = zip(lineup.players, lineup.shape.seats, strict=True)
    return [player for player, seat in seats if player in against or not has_confirmed[seat.side]]


def disputers(lineup: Lineup, answers: Answers) -> list[int]:
    return [player for player, answer in zip(lineup.players, answers, strict=True) if answer is not None and not answer]
