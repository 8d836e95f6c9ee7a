"""A box league: round robins among entrants of like strength, who go up and down from one cycle to the next."""

from collections.abc import Mapping, Sequence

from bot.language import Phrase
from bot.pairing.boards import MOST_ENTRANTS
from bot.pairing.box_sizes import Member, evened, into_boxes
from bot.pairing.honours import Honours
from bot.pairing.round_robin import RoundRobin, nearest_box
from bot.pairing.snapshot import Entrant, Snapshot, by_box


def next_cycle(finished: Sequence[Honours]) -> list[list[int]]:
    """Returns the next cycle's boxes, each best first: whoever came down, those who stayed, and whoever came up."""
    staying = {entrant for box in finished for entrant in box.staying}
    boxes = []
    for index, box in enumerate(finished):
        kept = [entrant for entrant in box.staying if entrant not in (box.up, box.down)]
        dropped = finished[index - 1].down if index else None
        promoted = finished[index + 1].up if index + 1 < len(finished) else None
        boxes.append([entrant for entrant in (dropped, *kept, promoted) if entrant and entrant in staying])
    return boxes


def _adjusted(event: Snapshot, by_seed: Sequence[int], ratings: Mapping[int, float]) -> list[list[int]]:
    """Adds the newcomers to the boxes that the other entrants have already, and brings each box near its size.

    Those who are seeded by hand fill the boxes from the top.
    """
    pinned = {entrant for board in event.planned if board.has_result for entrant in board.entrants}
    by_hand = [entrant for entrant in by_seed if event.entrants[entrant].hand_seed and entrant not in pinned]
    from_the_top = {entrant: 1 + index // event.box_size for index, entrant in enumerate(by_hand)}
    boxes = by_box(
        [entrant._replace(box=from_the_top.get(entrant.id, entrant.box)) for entrant in event.entrants.values()]
    )
    for newcomer in sorted(boxes.pop(0, []), key=by_seed.index):
        boxes[nearest_box(ratings, boxes, newcomer)].append(newcomer)
    pinned.update(by_hand)
    members = {e.id: Member(e.id, e.last_box, e.was_no_show, e.id in pinned) for e in event.entrants.values()}
    return evened({box: [members[entrant] for entrant in own] for box, own in boxes.items()}, event.box_size)


class Boxes(RoundRobin):
    key = "boxes"
    title = Phrase("Box league")
    summary = Phrase("Small groups, with moves up and down")
    trf_type = None
    options = ("rounds", "box_size")
    most_entrants = MOST_ENTRANTS
    has_boxes = True

    def seed(self, event: Snapshot, ratings: Mapping[int, float]) -> list[Entrant]:
        """A first cycle's boxes go by the seeding. Later ones start from the boxes that `carry_over` gave."""
        by_seed = [entrant.id for entrant in super().seed(event, ratings)]
        has_boxes = any(entrant.box for entrant in event.entrants.values())
        boxes = _adjusted(event, by_seed, ratings) if has_boxes else into_boxes(by_seed, event.box_size)
        return [
            event.entrants[entrant]._replace(box=box)
            for box, own in enumerate(boxes, 1)
            for entrant in sorted(own, key=by_seed.index)
        ]

    def carry_over(self, earlier: Snapshot, box_size: int) -> list[Entrant] | None:
        """Moves entrants up and down. A cycle that was never drawn passes its own boxes on."""
        if box_size != earlier.box_size:
            return None
        old, played = earlier.entrants, self.turned_up(earlier.boards)
        if not earlier.posted:
            return list(old.values())
        return [
            Entrant(e, old[e].players, old[e].seed, box, last_box=old[e].box, was_no_show=e not in played)
            for box, entrants in enumerate(next_cycle(list(self.honours(earlier).values())), 1)
            for e in entrants
        ]
