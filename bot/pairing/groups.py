"""A group stage: round robins that are equally strong, whose best go through to a knock-out."""

from collections.abc import Mapping, Sequence
from string import ascii_uppercase

from bot.language import Phrase, tr, tr_count
from bot.pairing import seeding
from bot.pairing.boards import MOST_ENTRANTS, MOST_IN_A_BOX
from bot.pairing.honours import Honours, qualifiers
from bot.pairing.knockout import Knockout
from bot.pairing.round_robin import RoundRobin
from bot.pairing.snapshot import Entrant, Snapshot, by_box
from bot.pairing.table import Line

USUAL_TOP = 2
FEWEST_IN_A_GROUP = 3  # Unless groups of two were asked for.


def _group_count(entrants: int, size: int) -> int:
    nearest = min(round(entrants / size), entrants // min(size, FEWEST_IN_A_GROUP))
    return max(1, nearest, -(-entrants // MOST_IN_A_BOX))


def _next_in_the_snake(sizes: Mapping[int, int]) -> int:
    """Returns the group that takes the next seed: the smallest, going from the first to the last and back again."""
    smallest = [group for group, size in sizes.items() if size == min(sizes.values())]
    return smallest[-(sizes[smallest[0]] % 2)]


class Groups(RoundRobin):
    key = "groups"
    title = Phrase("Groups", context="event format")
    summary = Phrase("Small groups, whose best go on to a knock-out")
    usual_name = Phrase("Cup", context="name of an event")
    trf_type = None
    options = ("rounds", "box_size", "top")
    default_tiebreaks = ("direct", "set_ratio", "point_ratio")
    most_entrants = MOST_ENTRANTS
    has_boxes = True
    leads_to = Knockout.key
    usual_box_size = 4

    def box_label(self, box: int) -> str:
        """Groups are lettered like a spreadsheet's columns: A to Z, and then AA."""
        before, last = divmod(box - 1, len(ascii_uppercase))
        return (self.box_label(before) if before else "") + ascii_uppercase[last]

    def box_name(self, box: int) -> str:
        return tr("group {letter}", letter=self.box_label(box))

    def seed(self, event: Snapshot, ratings: Mapping[int, float]) -> list[Entrant]:
        """Snakes the seeds. If an undo has kept results, the groups stay as they were, so that those still count."""
        drawn = {box: len(own) for box, own in by_box(event.entrants.values()).items() if box}
        if seeding.has_kept_results(event) and min(drawn.values(), default=0) > 1:
            order, sizes = list(event.entrants.values()), drawn
        else:
            order = super().seed(event, ratings)
            sizes = dict.fromkeys(range(1, _group_count(len(order), event.box_size) + 1), 0)
        for index, entrant in enumerate(order):
            if not entrant.box:
                order[index] = entrant._replace(box=_next_in_the_snake(sizes))
                sizes[order[index].box] += 1
        return order

    def box_for(
        self, event: Snapshot, boxes: Mapping[int, Sequence[int]], late: int, ratings: Mapping[int, float]
    ) -> int:
        present = set(event.present)
        return _next_in_the_snake({box: len(present.intersection(own)) for box, own in boxes.items()})

    def going_through(self, event: Snapshot) -> int:
        return event.top or USUAL_TOP

    def honours(self, event: Snapshot, tables: dict[int, list[Line]] | None = None) -> dict[int, Honours]:
        """Names who goes through. Winning a group takes no medal, since the knock-out awards those."""
        left, top = event.entrants.keys() - event.present, self.going_through(event)
        return {box: qualifiers(lines, left, top) for box, lines in (tables or self.tables_for_honours(event)).items()}

    def advice(self, event: Snapshot) -> list[tuple[str, list[str]]]:
        top = self.going_through(event)
        line = tr_count(
            "The winner of each group goes through to a knock-out.",
            "The best {count} of each group go through to a knock-out.",
            top,
        )
        return [(tr("Afterwards"), [line])]
