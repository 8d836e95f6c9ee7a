"""The order of an event's seeds, and how a bracket keeps those of one group apart."""

from collections.abc import Mapping, Sequence
from itertools import groupby, product

from bot.pairing.brackets import seed_order, size_for
from bot.pairing.snapshot import Entrant, Snapshot


def seeded(event: Snapshot, ratings: Mapping[int, float]) -> list[Entrant]:
    """Orders the entrants: those seeded by hand, those with a place in an earlier table, and the rest by `seeding`."""

    def merit(entrant: Entrant) -> tuple[float, ...]:
        if entrant.hand_seed:
            return 0, entrant.hand_seed
        if entrant.id in event.earlier_places:
            return 1, *event.earlier_places[entrant.id]
        return 2, {"rating": -ratings[entrant.id], "entry": entrant.id, "random": entrant.lot}[event.seeding]

    return sorted(event.entrants.values(), key=merit)


def has_kept_results(event: Snapshot) -> bool:
    """Whether the first round was taken back after some of it was played, which has moved the ratings since."""
    return any(board.ending and not board.is_bye for board in event.planned)


def as_ratings(event: Snapshot) -> dict[int, float]:
    """Returns stand-in ratings by which the entrants keep the seeds that they have."""
    return {entrant: -place for place, entrant in enumerate(event.entrants)}


def group_mates_apart(event: Snapshot, order: Sequence[Entrant]) -> list[Entrant]:
    """Reorders a bracket's seeds among those who had the same place in their groups.

    In group order, each takes the best of those seeds that meets their group mates latest. So a runner-up goes into
    the half opposite their winner.
    """
    slots = {seed - 1: slot for slot, seed in enumerate(seed_order(size_for(len(order))))}
    earlier, placed = event.earlier_places, dict[int, Entrant]()
    seeds_by_group: dict[int, list[int]] = {}

    def first_meeting(entrant: Entrant, seed: int) -> int:
        """Returns the first round in which an entrant with that seed could meet a group mate who is placed."""
        mates = seeds_by_group.get(earlier[entrant.id].group, ())
        return min(((slots[seed] ^ slots[mate]).bit_length() for mate in mates), default=len(slots))

    def place_of(seed: int) -> int | None:
        return earlier[order[seed].id].place if order[seed].id in earlier and not order[seed].hand_seed else None

    for place, level in groupby(range(len(order)), place_of):
        tier = {seed: order[seed] for seed in level}
        if place is not None:
            free, waiting, tier = list(tier), tier.values(), {}
            for entrant in waiting:
                free.remove(best := max(free, key=lambda seed: first_meeting(entrant, seed)))
                tier[best] = entrant
            # The last had no choice, and may face a group mate at once. Changing seeds with another can spare that.
            for one, other in product([s for s in tier if first_meeting(tier[s], s) == 1], sorted(tier, reverse=True)):
                is_better = min(first_meeting(tier[one], other), first_meeting(tier[other], one)) > 1
                if is_better and first_meeting(tier[one], one) == 1:
                    tier[one], tier[other] = tier[other], tier[one]
        placed |= tier
        for seed, entrant in tier.items():
            if entrant.id in earlier:
                seeds_by_group.setdefault(earlier[entrant.id].group, []).append(seed)
    return [placed[seed] for seed in range(len(order))]
