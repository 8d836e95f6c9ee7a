"""Who is in which box of a box league: at first, and from one cycle to the next."""

from collections.abc import Sequence

from bot.pairing.honours import Honours
from bot.pairing.round_robin import MOST_ENTRANTS


def into_boxes(entrants: Sequence[int], size: int) -> list[Sequence[int]]:
    """As near to `size` as can be, with the larger boxes last."""
    boxes = max(1, round(len(entrants) / size), -(-len(entrants) // MOST_ENTRANTS))
    boxes = min(boxes, max(1, len(entrants) // 2))
    edges = [len(entrants) * box // boxes for box in range(boxes + 1)]
    return [entrants[edges[box] : edges[box + 1]] for box in range(boxes)]


def next_cycle(finished: Sequence[Honours]) -> list[list[int]]:
    """Each box best first: whoever came down, those who stayed, and whoever came up."""
    staying = {entrant for box in finished for entrant in box.staying}
    boxes = []
    for index, box in enumerate(finished):
        kept = [entrant for entrant in box.staying if entrant not in (box.up, box.down)]
        dropped = finished[index - 1].down if index else None
        promoted = finished[index + 1].up if index + 1 < len(finished) else None
        boxes.append([entrant for entrant in (dropped, *kept, promoted) if entrant and entrant in staying])
    return boxes
