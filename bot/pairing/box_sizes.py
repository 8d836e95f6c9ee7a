"""Keeping the boxes of a league near their size, by moving as few entrants as little as possible."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from bot.pairing.boards import MOST_IN_A_BOX

# Harms, from the least. Any number of one kind cost less than one of the next.
_MOVE, _NO_SHOW_RISES, _PODIUM_OVERRULED, _TWO_BOXES, _WRONG_SIZE = (10 ** (10 * n) for n in range(1, 6))
# Multiples of _MOVE. A newcomer goes down two boxes before anyone else goes down one, and rises after those who played.
_NEWCOMER_DOWN, _USUAL, _NEWCOMER_UP = 1, 4, 5
_REACH = 4  # How far from the likely boxes a place is looked for, which keeps a large league's graph small.


def into_boxes(entrants: Sequence[int], size: int) -> list[Sequence[int]]:
    """Cuts the entrants into boxes that are as near to `size` as can be, with the larger boxes last."""
    boxes = max(1, round(len(entrants) / size), -(-len(entrants) // MOST_IN_A_BOX))
    boxes = min(boxes, max(1, len(entrants) // 2))
    edges = [len(entrants) * box // boxes for box in range(boxes + 1)]
    return [entrants[edges[box] : edges[box + 1]] for box in range(boxes)]


class Member(NamedTuple):
    entrant: int
    last_box: int = 0  # In the cycle before; 0 for a newcomer.
    was_no_show: bool = False
    is_pinned: bool = False  # They have a result in their box.


def _harm(member: Member, box: int, new: int, above: int, below: int) -> int:
    """Returns the cost of moving a member from `box` to `new`. `above` and `below` count who stands so in `box`."""
    steps, rises, last = abs(new - box), new < box, member.last_box
    weight = _USUAL if last else _NEWCOMER_UP if rises else _NEWCOMER_DOWN
    harm: int = steps * (above if rises else below) + steps**2 * weight * _MOVE
    if rises and member.was_no_show:
        harm += steps * _NO_SHOW_RISES
    if last and (box < last <= new or new <= last < box):
        harm += _PODIUM_OVERRULED
    if last:
        harm += max(0, abs(new - last) - 1) ** 2 * _TWO_BOXES
    return harm


def _best_boxes(boxes: Mapping[int, Sequence[Member]], count: int, least: int, most: int) -> tuple[int, dict[int, int]]:
    """Returns the least harm with `count` boxes, and each entrant's box then, as a minimum-cost flow by networkx."""
    import networkx  # Late: it costs a sixth of a second and 20 MB, and many servers never pair a round.

    placed = [(member, box, above) for box, members in boxes.items() for above, member in enumerate(members)]
    graph, numbers = networkx.MultiDiGraph(), range(1, count + 1)
    graph.add_node("placed", demand=len(placed))
    for new in numbers:
        for places, harm in ((least, -_WRONG_SIZE), (most - least, 0), (len(placed), _WRONG_SIZE)):
            graph.add_edge(new, "placed", capacity=places, weight=harm)
    for index, (member, box, above) in enumerate(placed):
        graph.add_node(member, demand=-1)
        likely = box, 1 + index * count // len(placed)
        near = [new for new in numbers if any(abs(new - other) <= _REACH for other in likely)]
        for new in [box] if member.is_pinned else near:
            graph.add_edge(member, new, weight=_harm(member, box, new, above, len(boxes[box]) - 1 - above))
    harm, flow = networkx.network_simplex(graph)
    new_box = {member.entrant: new for member, _, _ in placed for new, sent in flow[member].items() if sent[0]}
    return harm + count * least * _WRONG_SIZE, new_box


def evened(boxes: Mapping[int, Sequence[Member]], size: int) -> list[list[int]]:
    """Brings each box to within one of `size`, where numbers allow. Boxes go by number, and each stands best first."""
    entrants = [member.entrant for members in boxes.values() for member in members]
    afresh = [len(box) for box in into_boxes(entrants, size)]
    least, most = min(max(2, size - 1), *afresh), max(min(MOST_IN_A_BOX, size + 1), *afresh)
    fewest, most_boxes = -(-len(entrants) // most), len(entrants) // least
    pinned = [box for box, members in boxes.items() if any(member.is_pinned for member in members)]
    counts = {max([min(max(max(boxes) + more, fewest), most_boxes), *pinned]) for more in (-1, 0, 1)}
    _, new_box = min((_best_boxes(boxes, count, least, most) for count in sorted(counts)), key=lambda found: found[0])
    # Pinned entrants can hold open more boxes than there are people for. Whoever is then alone joins the nearest.
    sizes = Counter(new_box.values())
    filled = sorted(box for box in sizes if sizes[box] > 1) or sorted(sizes)
    joined = {box: min(filled, key=lambda other: abs(other - box)) for box in sizes}
    return [[entrant for entrant in entrants if joined[new_box[entrant]] == box] for box in filled]
