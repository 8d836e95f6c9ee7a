"""A knock-out as drawings, each narrow enough for a phone or a page."""

import unicodedata
from collections.abc import Sequence
from itertools import accumulate
from statistics import fmean
from typing import NamedTuple

from bot.render.document import INK, MUTED, RULE, Drawing, Label, Stroke

MOST_COLUMNS = 4
_BOX, _GAP, _LINE, _PITCH, _HEADING = 112.0, 14.0, 16.0, 42.0, 18.0
_LONGEST_NAME = 22


class Slot(NamedTuple):
    name: str  # Empty while it is not known.
    score: str = ""
    has_won: bool = False


class Tie(NamedTuple):
    """One game, and the games that lead to it."""

    stage: str
    slots: tuple[Slot, Slot]
    feeders: "Sequence[Tie]" = ()

    @property
    def depth(self) -> int:
        return 1 + max((feeder.depth for feeder in self.feeders), default=0)


def _shortened(name: str) -> str:
    widths = accumulate(2 if unicodedata.east_asian_width(letter) == "W" else 1 for letter in name)
    kept = sum(width <= _LONGEST_NAME for width in widths)
    return name if kept == len(name) else f"{name[: kept - 1]}…"


class _Section:
    """The last few rounds up to one game."""

    def __init__(self, last: Tie, columns: int) -> None:
        self.strokes: list[Stroke] = []
        self.labels: list[Label] = []
        self.earlier: list[Tie] = []
        self.columns, self.rows = columns, 0
        self._stages: dict[int, str] = {}
        self._place(last, columns - 1)
        self.labels += [Label((c * (_BOX + _GAP) + 1, 7), stage, MUTED, 8.5) for c, stage in self._stages.items()]

    def _place(self, tie: Tie, column: int) -> float:
        """Returns the height of the line between its two names."""
        left = column * (_BOX + _GAP) + 1
        self._stages.setdefault(column, tie.stage)
        self.earlier += tie.feeders if column == 0 else ()
        heights = [self._place(feeder, column - 1) for feeder in tie.feeders if column]
        if not heights:
            self.rows += 1
        middle = fmean(heights) if heights else _HEADING + _LINE + (self.rows - 1) * _PITCH
        for height in heights:
            bend = left - _GAP / 2
            self.strokes.append(Stroke([(left - _GAP, height), (bend, height), (bend, middle), (left, middle)], RULE))
        self._box(tie, left, middle)
        return middle

    def _box(self, tie: Tie, left: float, middle: float) -> None:
        right, top, bottom = left + _BOX, middle - _LINE, middle + _LINE
        self.strokes.append(Stroke([(left, top), (right, top), (right, bottom), (left, bottom), (left, top)], RULE))
        self.strokes.append(Stroke([(left, middle), (right, middle)], RULE, 0.4))
        is_over = any(slot.has_won for slot in tie.slots)
        for slot, height in zip(tie.slots, (middle - _LINE / 2, middle + _LINE / 2), strict=True):
            colour = MUTED if is_over and not slot.has_won else INK
            room = _BOX - 10 - 6 * len(slot.score)
            self.labels.append(
                Label((left + 4, height), _shortened(slot.name), colour, 10, "start", slot.has_won, room)
            )
            self.labels.append(Label((right - 4, height), slot.score, colour, 10, "end", slot.has_won))

    def drawing(self, title: str) -> Drawing:
        width = self.columns * (_BOX + _GAP) - _GAP + 2
        return Drawing(
            title, width, _HEADING + self.rows * _PITCH, self.strokes, [label for label in self.labels if label.text]
        )


def sections(title: str, last: Tie) -> list[Drawing]:
    """Each part of the draw, and then the closing rounds that they lead to."""
    section = _Section(last, (last.depth - 1) % MOST_COLUMNS + 1)
    drawings = []
    for number, earlier in enumerate(section.earlier, 1):
        part = f"part {number} of {len(section.earlier)}" if len(section.earlier) > 1 else "earlier rounds"
        drawings += sections(f"{title}, {part}" if title else part.capitalize(), earlier)
    return [*drawings, section.drawing(title or ("Closing rounds" if drawings else ""))]
