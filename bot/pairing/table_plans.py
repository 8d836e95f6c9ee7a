"""Seating people at tables so that as few as possible meet twice.

The best tables for one round often leave no good ones for the next. So it plans as many rounds without a repeat as it
can find, by a tabu search over swaps of two seats, and uses the first. Each round is planned afresh, for whoever is
there. People are numbered from 0 here, in the order of their seeds.
"""

from collections.abc import Iterable, Sequence
from itertools import permutations
from zlib import crc32

Round = list[list[int]]  # Each table's people.

MOST_AHEAD = 6
_MOST_TRIED = 400_000  # How many swaps a search may weigh. Counting them, and not seconds, keeps it repeatable.
_PATIENCE = 250  # How many swaps in a row may bring no better plan.
_TABU_STEPS = 4  # For up to twice as many steps, nobody goes back to a table that they have just left.


class _Search:
    """A plan of some rounds. Its cost counts each repeated meeting once for every earlier one of the same two."""

    def __init__(self, count: int, earlier: Iterable[Sequence[int]]) -> None:
        self.met = [[0] * count for _ in range(count)]
        self.rounds: list[Round] = []
        self.cost = self.tried = 0
        for table in earlier:
            for one, other in permutations(table, 2):
                self.met[one][other] += 1

    def _sit(self, person: int, table: list[int]) -> None:
        for other in table:
            self.cost += self.met[person][other]
            self.met[person][other] += 1
            self.met[other][person] += 1
        table.append(person)

    def _rise(self, person: int, table: list[int]) -> None:
        table.remove(person)
        for other in table:
            self.met[person][other] -= 1
            self.met[other][person] -= 1
            self.cost -= self.met[person][other]

    def add_round(self, sizes: Sequence[int]) -> None:
        """Seats each in turn with those whom they have met least. With nobody met, that deals out the seeds."""
        tables: Round = [[] for _ in sizes]
        for person, met in enumerate(self.met):
            free = (table for table, size in zip(tables, sizes, strict=True) if len(table) < size)
            self._sit(person, min(free, key=lambda table: (sum(met[other] for other in table), len(table))))
        self.rounds.append(tables)

    def _best_swaps(
        self, first: int, tabu: dict[tuple[int, int, int], int], step: int, record: int
    ) -> list[tuple[int, ...]]:
        """Returns the cheapest swaps that move someone away from a repeat. A tabu one counts if it sets a `record`."""
        best, swaps = None, list[tuple[int, ...]]()
        for number, tables in enumerate(self.rounds[first:], first):
            seats = [(index, person) for index, table in enumerate(tables) for person in table]
            repeats = {p: sum([self.met[p][o] for o in tables[index]]) - len(tables[index]) + 1 for index, p in seats}
            for here, one in (seat for seat in seats if repeats[seat[1]]):
                self.tried += len(seats)
                met, neighbours = self.met[one], [self.met[other] for other in tables[here] if other != one]
                as_newcomer = list(map(sum, zip(*neighbours, strict=True)))
                at_table = [sum([met[other] for other in table]) for table in tables]
                for there, other in seats:
                    change = at_table[there] - met[other] + as_newcomer[other] - repeats[one] - repeats[other]
                    if there == here or (best is not None and change > best):
                        continue
                    is_tabu = max(tabu.get((number, one, there), 0), tabu.get((number, other, here), 0)) > step
                    if not is_tabu or self.cost + change < record:
                        swaps = swaps if change == best else []
                        swaps.append((number, here, one, there, other))
                        best = change
        return swaps

    def improve(self, first: int) -> tuple[int, Round]:
        """Swaps seats in the rounds from `first` on. Returns the least cost seen, and that plan's first round."""
        record, kept = self.cost, [*map(sorted, self.rounds[0])]
        tabu: dict[tuple[int, int, int], int] = {}
        step, last_step = 0, _PATIENCE
        while record and (step := step + 1) < last_step and self.tried < _MOST_TRIED:
            if not (swaps := self._best_swaps(first, tabu, step, record)):
                continue
            scatter = crc32(str(self.tried).encode())  # It stands in for chance, without which the search would circle.
            number, here, one, there, other = swaps[scatter % len(swaps)]
            tables = self.rounds[number]
            self._rise(one, tables[here])
            self._rise(other, tables[there])
            self._sit(one, tables[there])
            self._sit(other, tables[here])
            tabu[number, one, here] = tabu[number, other, there] = step + _TABU_STEPS + (scatter >> 16) % _TABU_STEPS
            if self.cost < record:
                record, kept, last_step = self.cost, [*map(sorted, self.rounds[0])], step + _PATIENCE
        return record, kept


def next_tables(
    entrants: Sequence[int], sizes: Sequence[int], earlier: Iterable[Sequence[int]], rounds_left: int | None
) -> list[list[int]]:
    """Returns the next round's tables of these `sizes`. `earlier` are the tables so far, whoever sat at them."""
    numbers = {entrant: number for number, entrant in enumerate(entrants)}
    search = _Search(len(entrants), ([numbers[e] for e in table if e in numbers] for table in earlier))
    first = int(not any(map(any, search.met)))  # Any first round is as good as another, so the seeds' one stays.
    fewest_unmet = min(met.count(0) - 1 for met in search.met)
    # With more seats at a table than there are tables, two of its people must meet again in the very next round.
    possible = fewest_unmet // (min(sizes) - 1) if max(sizes) <= len(sizes) else 1
    chosen: Round = []
    for _ in range(max(1, min(possible, rounds_left or MOST_AHEAD, MOST_AHEAD))):
        search.add_round(sizes)
        cost, tables = search.improve(first)
        chosen = chosen if cost and chosen else tables
        if cost:
            break
    return [[entrants[person] for person in table] for table in sorted(chosen, key=lambda t: (-len(t), t))]
