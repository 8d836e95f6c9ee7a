"""Recognises earlier imports in an undated list that has since been trimmed, corrected or sorted.

With no dates, an equal result may as well be a rematch. So rows are paired with stored matches only where more of them
agree than a list of new games would by chance. The fewer players a club has, the more agreement that takes.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice, product
from math import lgamma, log
from typing import NamedTuple

from bot.ladder.facts import ResultKey

ODDS = 500  # An agreement is no coincidence if a list of new games would show it only once in this many times.
_EDIT = log(8)  # What an added, removed or changed row takes from the evidence, since it could stand in many places.
_MOST_LOST = 4 * _EDIT  # Following stops once the evidence has fallen this far below its best.
_MOST_STARTS = 1000
_MOST_FOLLOWED = 100_000  # Rows, from all starts together. Fixtures that recur can be followed far from many of them.
_SHORT, _LONG = 6, 30  # Rows.
_MOST_PASSED_OVER = 2  # Batches. Among many, some would fit any list.
MOST_GROWTH = 4  # A list that is more times as long as the earlier ones may hold their results by chance.
# The ways past an edit, as rows and matches to pass over, the shortest first.
_DETOURS = sorted(product(range(4), repeat=2), key=lambda detour: (max(detour), -min(detour)))[1:]


def players_in(result: ResultKey) -> frozenset[int]:
    return frozenset(player for _, *side in result for player in side)


def _possible_results(stored: Sequence[ResultKey]) -> int:
    """Estimates how many different results a club's games can have, from who played in its newest matches."""
    sides = {side[1:] for result in stored[-1000:] for side in result}
    rivals = min(len(sides), len({player for side in sides for player in side}))  # Fixed teams are fewer than players.
    return max(2, rivals * (rivals - 1))


class Trail(NamedTuple):
    """How a list's first rows follow the stored matches."""

    start: int  # The position of the first match that the list still has. Those before it were trimmed off.
    positions: list[int | None]  # For each of the first rows, the position of its match, or None for an added row.


class Follower:
    """Compares a list with the stored matches in their order, allowing for a trimmed beginning and for edits."""

    def __init__(self, rows: Sequence[ResultKey], stored: Sequence[ResultKey]) -> None:
        self._rows, self._stored = rows, stored
        self._agreement = log(_possible_results(stored))  # The evidence of one equal row.
        self._followed = 0

    @cached_property
    def _listed(self) -> set[int]:
        return {player for result in self._rows for _, *side in result for player in side}

    def trail(self, *, is_continued: bool) -> Trail | None:
        """Returns the longest overlap that is no coincidence, if there is one.

        `is_continued` says that the rows above these were stored already, which is evidence enough of a running list.
        """
        for start in self._starts():
            positions, evidence, agreeing = self._follow(start)
            is_whole = len(self._stored) - 1 in positions[-1:] or (start == 0 and len(positions) == len(self._rows))
            # Two seasons with one list of fixtures may well begin alike, so a trail that breaks off must be long.
            is_long = agreeing >= _LONG or 3 * agreeing >= 2 * max(_SHORT, len(self._stored) - start)
            is_evident = (is_whole or is_long) and agreeing > 1 and evidence >= log(ODDS)
            if is_evident or (positions and is_continued and start == 0):
                return Trail(start, positions)
            if self._followed > _MOST_FOLLOWED:
                break
        return None

    def _starts(self) -> Iterator[int]:
        """Yields the positions at which the list may begin: the first, and wherever two of its top rows stand."""
        rows, stored = self._rows, self._stored
        tops = {(rows[row], rows[row + 1]): row for row in reversed(range(min(3, len(rows) - 1)))}
        near_the_end = range(max(1, len(stored) - 2 * len(rows)), len(stored) - 1)
        found = (at - tops[two] for at in near_the_end if (two := (stored[at], stored[at + 1])) in tops)
        yield 0
        yield from islice((start for start in found if start > 0), _MOST_STARTS)

    def _agree(self, row: int, at: int) -> bool:
        return row < len(self._rows) and at < len(self._stored) and self._rows[row] == self._stored[at]

    def _may_be_corrected(self, row: int, at: int) -> bool:
        """Whether a row is the match with another result, or with another name for a player who is no longer listed."""
        if row >= len(self._rows) or at >= len(self._stored):
            return False
        now, before = players_in(self._rows[row]), players_in(self._stored[at])
        return now == before or (bool(now & before) and self._listed.isdisjoint(before - now))

    def _follow(self, start: int) -> tuple[list[int | None], float, int]:
        """Follows the matches from `start`. Returns the rows' positions, the evidence, and how many rows agree."""
        positions: list[int | None] = []
        at, evidence, agreeing = start, 0.0, 0
        best = 0.0, 0, 0, start  # The most evidence so far, with the agreeing rows, all rows and the position by then.
        while evidence > best[0] - _MOST_LOST:
            row = len(positions)
            if self._agree(row, at):
                positions.append(at)
                at, evidence, agreeing = at + 1, evidence + self._agreement, agreeing + 1
                best = max(best, (evidence, agreeing, row + 1, at))
                continue
            detour = next((way for way in _DETOURS if self._agree(row + way[0], at + way[1])), None)
            if detour is None:
                break
            rows, matches = detour
            for step in range(rows):
                is_changed = rows == matches and players_in(self._rows[row + step]) & players_in(
                    self._stored[at + step]
                )
                positions.append(at + step if is_changed else None)
            at, evidence = at + matches, evidence - _EDIT * max(detour)
        self._followed += len(positions)
        evidence, agreeing, length, at = best
        del positions[length:]
        if self._may_be_corrected(length, at):
            positions.append(at)
        paired = ((self._rows[row], self._stored[at]) for row, at in enumerate(positions) if at is not None)
        overturned = sum(now != before and players_in(now) == players_in(before) for now, before in paired)
        is_played_again = overturned > 1 + agreeing // 10  # The same fixtures, with other results.
        return ([], 0.0, 0) if is_played_again else (positions, evidence, agreeing)


class Overlap(NamedTuple):
    """An earlier batch's results, as they are compared with a list in any order."""

    unpaired: Counter[ResultKey]
    paired: Sequence[ResultKey] = ()  # Those that have their row already, by its position.


def held_batches(rows: Counter[ResultKey], newest_first: Iterable[Overlap]) -> list[int]:
    """Returns the indexes of the newest batches that a list holds in any order. `rows` are its unpaired results.

    About one match in ten may be missing. Only different results earn that allowance, since any list of a small club
    repeats the common ones. A batch of which most is missing is passed over, as it may be from another list.
    """
    left, found = rows.copy(), set[ResultKey]()
    candidates, held = list[int](), 0
    missing = paired = matches = passed_over = 0
    for index, batch in enumerate(newest_first):
        common = batch.unpaired & left
        absent = batch.unpaired.total() - common.total()
        if absent > common.total() + len(batch.paired):
            if (passed_over := passed_over + 1) > _MOST_PASSED_OVER:
                break
            continue
        left.subtract(common)
        found.update(common, batch.paired)
        candidates.append(index)
        missing, paired = missing + absent, paired + len(batch.paired)
        matches += common.total() + len(batch.paired)
        is_enough = len(found) >= (10 if passed_over else 3) and MOST_GROWTH * matches >= rows.total() + paired
        if is_enough and missing <= (len(found) + 4) // 10:
            held = len(candidates)
    return candidates[:held]


def shares_too_many(rows: Counter[ResultKey], stored: Sequence[ResultKey]) -> bool:
    """Whether more of a list's results are stored than chance explains, as when it was both trimmed and sorted."""
    counts, length = Counter(stored), rows.total()
    shared = (rows & counts).total()
    # How likely a new game is to have a stored result: as likely as a stored one is to have another's (Good-Turing).
    recurring = sum(count for count in counts.values() if count > 1)
    chance = max((recurring + 1) / (len(stored) + 1), len(counts) / _possible_results(stored))
    if shared < _SHORT or shared / length <= max(chance, 1 / 3):
        return False
    ways = lgamma(length + 1) - lgamma(shared + 1) - lgamma(length - shared + 1)
    evidence = -(ways + shared * log(chance) + (length - shared) * log(1 - chance))  # By the binomial distribution.
    missing = {players_in(result) for result in counts - rows}
    overturned = sum(players_in(result) in missing for result in rows - counts)
    return evidence >= log(ODDS) and overturned <= shared // 8  # More would be the same fixtures, played again.
