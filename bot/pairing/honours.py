"""Who wins an event, and who goes up and down between its boxes. Whatever names one of them asks `honours`."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from bot.pairing.table import Line, Ranking

MOST_SHARING = 3  # A medal can be shared by this many.


class Honours(NamedTuple):
    """The medals and the moves of one box, or of an event that has no boxes."""

    medals: dict[int, int]  # Each medallist's rank, best first.
    staying: list[int]  # Whoever has not left, best first.
    up: int | None
    down: int | None
    by_seed: Collection[int]  # Those who share their rank with someone who stays, so that seeds choose among them.
    crowd: Mapping[int, int] = {}  # The rank of each who would have a medal, if fewer shared it.
    through: Sequence[int] = ()  # Those who go on to another event, best first.

    @property
    def winners(self) -> list[int]:
        return [entrant for entrant, rank in self.medals.items() if rank == 1]


def _sharing_a_rank(lines: Sequence[Line]) -> set[int]:
    sharing = Counter(line.rank for line in lines)
    return {line.entrant for line in lines if sharing[line.rank] > 1}


def qualifiers(lines: Sequence[Line], left: Collection[int], top: int) -> Honours:
    """Returns the `top` of a table who have played and have not left. `by_seed` has those level with one who is out."""
    staying = [line for line in lines if line.entrant not in left]
    placed = [line for line in staying if line.is_placed]
    by_seed = {line.entrant for line in placed[:top] for out in placed[top : top + 1] if line.rank == out.rank}
    return Honours({}, [n.entrant for n in staying], None, None, by_seed, through=[n.entrant for n in placed[:top]])


def _of_box(lines: Sequence[Line], left: Collection[int], *, can_rise: bool, can_drop: bool, medals: int) -> Honours:
    """Returns a box's honours.

    A leaver keeps a medal, but passes a promotion on. If a leaver is last, or level with the last, nobody goes down.
    """
    staying = [line for line in lines if line.entrant not in left]
    up = staying[0].entrant if can_rise and staying and staying[0].is_placed else None
    last = [line.entrant for line in lines if line.rank == lines[-1].rank]
    down = last[-1] if can_drop and last[-1] != up and not any(entrant in left for entrant in last) else None
    won = {line.entrant: line.rank for line in lines if line.is_placed and line.rank <= medals}
    return Honours(won, [line.entrant for line in staying], up, down, _sharing_a_rank(staying))


def _without_crowds(box: Honours) -> Honours:
    """Takes the medal from a rank that too many share, as half the field does after one round."""
    sharing = Counter(box.medals.values())
    crowd = {entrant: rank for entrant, rank in box.medals.items() if sharing[rank] > MOST_SHARING}
    return box._replace(medals={e: rank for e, rank in box.medals.items() if e not in crowd}, crowd=crowd)


def _as_announced(lines: Sequence[Line], left: Collection[int], *, can_rise: bool, can_drop: bool) -> Honours:
    """Returns a box's honours as version 0.2 gave them: of those who stayed, the first won and the last went down."""
    named = [line for line in lines if line.entrant not in left] or lines
    first, last = named[0].entrant, named[-1].entrant
    up, down = first if can_rise else None, last if can_drop and last != first else None
    staying = [line.entrant for line in named if line.entrant not in left]
    return Honours({first: 1}, staying, up, down, _sharing_a_rank(named))


def honours(tables: Mapping[int, Sequence[Line]], left: Collection[int], ranking: Ranking) -> dict[int, Honours]:
    """Returns each box's honours, from the top. A single table has three medals; each of several boxes has a gold."""
    found: dict[int, Honours] = {}
    top, below = min(tables, default=0), None
    for box, lines in reversed(list(tables.items())):
        if ranking == "results only" and len(tables) > 1:
            below = _as_announced(lines, left, can_rise=box != top, can_drop=below is not None)
        else:
            # The last makes room for whoever comes up. Someone who stayed away while others played goes down anyway.
            stayed_away = lines[0].is_placed and not lines[-1].is_placed
            can_drop = below is not None and (below.up is not None or stayed_away)
            below = _of_box(lines, left, can_rise=box != top, can_drop=can_drop, medals=1 if len(tables) > 1 else 3)
        found[box] = _without_crowds(below) if len(tables) == 1 and ranking != "results only" else below
    return dict(reversed(found.items()))
