"""Who is in which box of a box league: at first, and from one cycle to the next."""

from collections.abc import Sequence
from itertools import accumulate, pairwise

from bot.pairing.honours import Honours
from bot.pairing.round_robin import MOST_ENTRANTS


def into_boxes(entrants: Sequence[int], size: int) -> list[Sequence[int]]:
    """As near to `size` as can be, with the larger boxes last."""
    boxes = max(1, round(len(entrants) / size), -(-len(entrants) // MOST_ENTRANTS))
    boxes = min(boxes, max(1, len(entrants) // 2))
    edges = [len(entrants) * box // boxes for box in range(boxes + 1)]
    return [entrants[edges[box] : edges[box + 1]] for box in range(boxes)]


def next_cycle(finished: Sequence[Honours]) -> list[list[int]]:
    """Whoever changes box stands in the middle of the new one, since `evened` moves those at the ends."""
    staying = {entrant for box in finished for entrant in box.staying}
    boxes = []
    for index, box in enumerate(finished):
        kept = [entrant for entrant in box.staying if entrant not in (box.up, box.down)]
        dropped = finished[index - 1].down if index else None
        promoted = finished[index + 1].up if index + 1 < len(finished) else None
        arriving = [entrant for entrant in (dropped, promoted) if entrant is not None and entrant in staying]
        middle = (len(kept) + 1) // 2
        boxes.append([*kept[:middle], *arriving, *kept[middle:]])
    return boxes


def evened(boxes: Sequence[Sequence[int]], size: int) -> list[Sequence[int]]:
    """Brings each box to within one of `size`, where numbers allow. A box's first move up, and its last move down."""
    order = [entrant for box in boxes for entrant in box]
    afresh = into_boxes(order, size)
    least = min(max(2, size - 1), *map(len, afresh))
    most = max(min(MOST_ENTRANTS, size + 1), *map(len, afresh))
    if not least * len(boxes) <= len(order) <= most * len(boxes):
        return afresh
    edges = [0]
    for number, edge in enumerate(accumulate(map(len, boxes)), 1):
        below = len(boxes) - number
        earliest = max(edges[-1] + least, len(order) - below * most)
        latest = min(edges[-1] + most, len(order) - below * least)
        edges.append(min(max(edge, earliest), latest))
    return [order[start:end] for start, end in pairwise(edges)]
