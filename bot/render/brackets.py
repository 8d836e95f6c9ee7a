"""A knock-out as drawings, each narrow enough for a phone and short enough for a page."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import ceil
from statistics import fmean
from typing import NamedTuple

from bot.language import tr
from bot.render import widths
from bot.render.document import INK, MUTED, RULE, Drawing, Label, Stroke
from bot.words import capitalised

MOST_COLUMNS, MOST_ROWS = 4, 8
_BOX, _GAP, _LINE, _PITCH, _HEADING = 112.0, 14.0, 16.0, 40.0, 18.0  # Two full drawings then share a page.
_MARGIN, _SIZE, _SMALLEST_SIZE = 4.0, 10.0, 7.5


class Slot(NamedTuple):
    names: Sequence[str]  # A team has several, and a place that is not filled yet has none.
    score: str = ""
    has_won: bool = False


class Tie(NamedTuple):
    """One game, and the games that lead to it."""

    round: int
    stage: str
    slots: tuple[Slot, Slot]
    is_open: bool  # Both entrants are known, and it has no result.
    feeders: "Sequence[Tie]" = ()


class Section(NamedTuple):
    drawing: Drawing
    open_round: int | None  # The earliest of its rounds that has an open game.


def _with_feeders(ties: Sequence[Tie]) -> Iterator[Tie]:
    for tie in ties:
        yield tie
        yield from _with_feeders(tie.feeders)


def _within(ties: Sequence[Tie], rounds: Sequence[int]) -> list[Tie]:
    """Returns the parts of the draw that lie in these rounds, from the top down, each as its last game."""
    parts = []
    for tie in ties:
        if tie.round > rounds[-1]:
            parts += _within(tie.feeders, rounds)
        elif tie.round >= rounds[0]:
            parts.append(tie._replace(feeders=_within(tie.feeders, rounds)))
    return parts


def _rows(ties: Sequence[Tie]) -> int:
    return sum(not tie.feeders for tie in _with_feeders(ties))


def _stacks(parts: Sequence[Tie]) -> list[list[Tie]]:
    """Groups neighbouring parts, so that small ones share a drawing."""
    stacks: list[list[Tie]] = []
    for part in parts:
        if stacks and _rows([*stacks[-1], part]) <= MOST_ROWS:
            stacks[-1].append(part)
        else:
            stacks.append([part])
    return stacks


def _heading(stage: str, left: float) -> Label:
    return Label((left, 7), stage, MUTED, min(8.5, _BOX / widths.width(stage)))


class _Sheet:
    """Parts of the draw, one under another, with a column for each round."""

    def __init__(self, parts: Sequence[Tie]) -> None:
        stages = {tie.round: tie.stage for tie in _with_feeders(parts)}
        self._lefts = {number: column * (_BOX + _GAP) + 1 for column, number in enumerate(sorted(stages))}
        self._strokes: list[Stroke] = []
        self._labels = [_heading(stages[number], left) for number, left in self._lefts.items()]
        self._rows = 0
        for part in parts:
            self._place(part)

    def _place(self, tie: Tie) -> float:
        """Returns the height of the line between its two names."""
        left = self._lefts[tie.round]
        heights = [self._place(feeder) for feeder in tie.feeders]
        if not heights:
            self._rows += 1
        middle = fmean(heights) if heights else _HEADING + _LINE + (self._rows - 1) * _PITCH
        for feeder, height in zip(tie.feeders, heights, strict=True):
            start, bend = self._lefts[feeder.round] + _BOX, left - _GAP / 2
            self._strokes.append(Stroke([(start, height), (bend, height), (bend, middle), (left, middle)], RULE))
        self._box(tie, left, middle)
        return middle

    def _box(self, tie: Tie, left: float, middle: float) -> None:
        right, top, bottom = left + _BOX, middle - _LINE, middle + _LINE
        self._strokes.append(Stroke([(left, top), (right, top), (right, bottom), (left, bottom), (left, top)], RULE))
        self._strokes.append(Stroke([(left, middle), (right, middle)], RULE, 0.4))
        is_over = any(slot.has_won for slot in tie.slots)
        for slot, height in zip(tie.slots, (middle - _LINE / 2, middle + _LINE / 2), strict=True):
            colour = MUTED if is_over and not slot.has_won else INK
            score_room = min(_BOX / 2, _SIZE * widths.width(slot.score, is_bold=True))
            room = _BOX - 2 * _MARGIN - (score_room + _MARGIN if slot.score else 0)
            name = widths.shortened(slot.names, room / _SMALLEST_SIZE)
            self._labels += [
                Label((left + _MARGIN, height), name, colour, _SIZE, "start", slot.has_won, room),
                Label((right - _MARGIN, height), slot.score, colour, _SIZE, "end", slot.has_won, score_room),
            ]

    def drawing(self, title: str, *, is_closing: bool) -> Drawing:
        width, height = max(self._lefts.values()) + _BOX + 1, _HEADING + self._rows * _PITCH
        labels = [label for label in self._labels if label.text]
        return Drawing(title, width, height, self._strokes, labels, is_closing=is_closing)


def _spans(rounds: Sequence[int]) -> list[Sequence[int]]:
    """Splits the rounds evenly into the fewest spans that fit a drawing, so that no final stands alone in the last."""
    count = ceil(len(rounds) / MOST_COLUMNS)
    ends = [len(rounds) * number // count for number in range(1, count + 1)]
    return [rounds[start:end] for start, end in pairwise([0, *ends])]


def sections(side: str, last_games: Sequence[Tie]) -> list[Section]:
    """Draws one side of a bracket, from its first rounds to its closing ones. A single knock-out's `side` is empty."""
    spans = _spans(sorted({tie.round for tie in _with_feeders(last_games)}))
    found = []
    for span in spans:
        is_closing, stacks = span is spans[-1], _stacks(_within(last_games, span))
        when = tr("rounds {first}–{last}", first=span[0], last=span[-1])
        if is_closing and not side:
            when = tr("closing rounds")
        for number, stack in enumerate(stacks, 1):
            part = tr("part {number} of {total}", number=number, total=len(stacks))
            words = [side, when if len(spans) > 1 else "", part if len(stacks) > 1 else ""]
            drawing = _Sheet(stack).drawing(capitalised(", ".join(filter(None, words))), is_closing=is_closing)
            found.append(Section(drawing, min((t.round for t in _with_feeders(stack) if t.is_open), default=None)))
    return found
