"""Who still has to agree before a report counts, and what one of them may say instead."""

import json
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple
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
    is_rejected: bool = False  # By the reporter.
    seconded_by: tuple[int, ...] = ()  # Other seats that say the same.
    is_referred: bool = False  # It went to the organisers before the reporter had answered.
    earlier: tuple["Correction", ...] = ()  # What other players said before, and still say. The newest first.
    online_id: str | None = None  # The game on Lichess that has this ending, if it was given by reporting one.

    @property
    def is_for_organisers(self) -> bool:
        return self.is_rejected or self.is_referred

    @property
    def versions(self) -> list["Correction"]:
        """Everything that is said against the report, the newest first."""
        return [self._replace(earlier=()), *self.earlier]

    def kept_for(self, seats: Collection[int]) -> "Correction | None":
        """Only what these seats say, when the others have changed their minds."""
        kept = []
        for said in self.versions:
            if backing := [seat for seat in (said.seat, *said.seconded_by) if seat in seats]:
                kept.append(said._replace(seat=backing[0], seconded_by=tuple(backing[1:])))
        return kept[0]._replace(earlier=tuple(kept[1:])) if kept else None

    def after(self, before: "Correction | None") -> "Correction":
        """Adds this to what was said `before`. It replaces its author's own earlier version, and nobody else's."""
        versions = before.versions if before else []
        linked = (said.online_id for said in (self, *versions) if said.places == self.places)
        new = self._replace(online_id=next(filter(None, linked), None))
        if same := next((said for said in versions if said.version == self.version), None):
            seats = {*same.seconded_by, self.seat} - {same.seat}
            new = same._replace(seconded_by=tuple(sorted(seats)), online_id=new.online_id)  # A rejection stands.
        others = {seat for said in versions if said != same for seat in (said.seat, *said.seconded_by)} - {self.seat}
        rest = before.kept_for(others) if before else None
        return new._replace(earlier=tuple(rest.versions) if rest else ())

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
        said = cls(*_with_tuples(json.loads(text)))
        return said._replace(earlier=tuple(cls(*earlier) for earlier in said.earlier))


def _with_tuples(value: Any) -> Any:
    return tuple(map(_with_tuples, value)) if isinstance(value, list) else value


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
