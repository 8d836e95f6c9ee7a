"""All that is stored about one event, and the questions that use cases and messages ask of it."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from bot.pairing import registry
from bot.pairing.boards import Board, Side
from bot.pairing.format import Format
from bot.pairing.honours import Honours
from bot.pairing.snapshot import Entrant, Snapshot, by_box
from bot.pairing.table import Line, Scoring
from bot.services.events.margins import Margins, margins
from bot.storage.events import Event
from bot.storage.ladders import Ladder
from bot.storage.pairings import Pairing
from bot.storage.players import Player

MOST_LABELS = 6


@dataclass(frozen=True)
class State:
    """An event as it was when it was loaded. It is shared, so nothing in it may be changed in place."""

    event: Event
    ladder: Ladder
    entrants: dict[int, Entrant]  # In the order of their seeds.
    teams: dict[int, list[Player]]  # Each entrant's players, after merges.
    pairings: list[Pairing]  # Both posted and planned.

    @property
    def format(self) -> Format:
        return registry.named(self.event.format)

    @property
    def present(self) -> list[int]:
        return [entrant.id for entrant in self.entrants.values() if entrant.is_present]

    @property
    def left(self) -> list[int]:
        return [entrant.id for entrant in self.entrants.values() if not entrant.is_present]

    @cached_property
    def largest_team(self) -> int:
        return max(map(len, self.teams.values()), default=1)

    @cached_property
    def usual_team_size(self) -> int:
        """How many players most entrants have, and the larger number if two are as common."""
        sizes = Counter(len(self.teams[entrant]) for entrant in self.present or self.entrants)
        return max(sizes, key=lambda size: (sizes[size], size), default=1)

    @cached_property
    def boxes(self) -> dict[int, list[int]]:
        """Each box's entrants, once the draw is made. A format without boxes has one, numbered 0."""
        return by_box(self.entrants.values())

    @cached_property
    def posted(self) -> list[Pairing]:
        newest = self.event.posted
        return [pairing for pairing in self.pairings if pairing.round <= newest]

    @cached_property
    def unplayed(self) -> list[Pairing]:
        return [pairing for pairing in self.posted if pairing.is_unplayed]

    @cached_property
    def boards(self) -> list[Board]:
        return [pairing.as_board() for pairing in self.posted]

    @property
    def current_round(self) -> int:
        """The round to show: the newest, or in a whole draw the first that still has a game open."""
        open_rounds = (pairing.round for pairing in self.posted if not pairing.ending)
        return next(open_rounds, self.event.posted) if self.format.is_drawn_whole else self.event.posted

    def of_round(self, number: int) -> list[Pairing]:
        return [pairing for pairing in self.pairings if pairing.round == number]

    def pairings_of(self, boards: Sequence[Board]) -> list[Pairing]:
        """Returns the stored pairing of each board that a format has named."""
        by_id = {pairing.id: pairing for pairing in self.pairings} if boards else {}
        return [by_id[board.id] for board in boards]

    def box_of(self, pairing: Pairing) -> int:
        return self.entrants[pairing.sides[0][0]].box

    def name(self, *side: int) -> str:
        """Returns the names of an entrant's players, or of a whole side's."""
        return " + ".join(player.name for entrant in side for player in self.teams[entrant])

    def ids(self, *side: int) -> list[int]:
        """Returns the ids of an entrant's players, or of a whole side's."""
        return [player.id for entrant in side for player in self.teams[entrant]]

    def accounts(self, entrants: Iterable[int]) -> list[int]:
        found = (player.discord_id for entrant in entrants for player in self.teams[entrant])
        return list(dict.fromkeys(filter(None, found)))

    def versus(self, sides: Iterable[Side]) -> str:
        return " – ".join(self.name(*side) for side in sides)

    def label(self, pairing: Pairing) -> str:
        return f"round {pairing.round}, board {pairing.board}: {self.versus(pairing.sides)}"

    def labels(self, found: Sequence[Pairing]) -> str:
        more = f"; and {len(found) - MOST_LABELS} more" if len(found) > MOST_LABELS else ""
        return "; ".join(map(self.label, found[:MOST_LABELS])) + more

    @cached_property
    def _present_first(self) -> list[int]:
        """The entrants in the order in which they stand for a player: the present, then those who were paired last."""
        left = self.left
        last_round = {entrant: p.round for p in self.posted for entrant in p.entrants} if len(left) > 1 else {}
        return [*self.present, *sorted(left, key=lambda entrant: -last_round.get(entrant, 0))]

    @cached_property
    def _by_player(self) -> dict[int, list[int]]:
        found: dict[int, list[int]] = {}
        for entrant in self._present_first:
            for player in self.teams[entrant]:
                found.setdefault(player.id, []).append(entrant)
        return found

    def entrants_of(self, player: int) -> list[int]:
        """Returns a player's entrants. They have several after changing teams, or after two records were merged."""
        return self._by_player.get(player, [])

    def entrant_of(self, player: int | None) -> int | None:
        return next(iter(self.entrants_of(player or 0)), None)

    @cached_property
    def _by_team(self) -> dict[frozenset[int], int]:
        return {frozenset(self.ids(entrant)): entrant for entrant in reversed(self._present_first)}

    def entrant_with(self, players: Iterable[int]) -> int | None:
        """Returns the entrant that is made up of exactly these players."""
        return self._by_team.get(frozenset(players))

    def playing_as(self, player: int | None) -> int | None:
        """Returns the player's entrant, unless it has left."""
        entrant = self.entrant_of(player)
        return entrant if entrant and self.entrants[entrant].is_present else None

    def match_sides(self, pairing: Pairing, sides: Sequence[Collection[int]]) -> tuple[int, ...] | None:
        """Returns which of a match's `sides` each of the pairing's sides is, or None if others played the match."""
        unused, order = dict(enumerate(map(set, sides))), []
        for side in pairing.sides:
            index = next((index for index, players in unused.items() if players == set(self.ids(*side))), None)
            if index is None:
                return None
            order.append(index)
            del unused[index]
        return None if unused else tuple(order)

    def home_in(self, pairing: Pairing, sides: Sequence[Collection[int]]) -> int | None:
        """Returns which of a match's `sides` has White or plays at home, where the format gives that to anyone."""
        order = self.match_sides(pairing, sides)
        return order[0] if order and len(order) == 2 and self.format.has_colours else None

    @cached_property
    def snapshot(self) -> Snapshot:
        """The event as its format sees it."""
        event = self.event
        return Snapshot(
            event.name,
            self.entrants,
            Scoring(event.points, event.tiebreaks, event.started, event.ranking, event.status == "ended"),
            self.boards,
            [pairing.as_board() for pairing in self.pairings if pairing.round > event.posted],
            event.posted,
            event.rounds,
            event.box_size,
            event.top_has_white,
        )

    @cached_property
    def margins(self) -> Margins:
        return margins(self.posted, self.event.ranking)

    def snapshot_with_margins(self) -> Snapshot:
        """Returns the snapshot for working out tie-breaks. Margins are slow to read, so others go without."""
        found = self.margins.by_pairing
        boards = [board._replace(margin=found[board.id]) if board.id in found else board for board in self.boards]
        return replace(self.snapshot, boards=boards)

    def points_for(self, board: Board, entrant: int) -> float:
        return self.format.points_for(board, entrant, self.event.points)

    def totals(self) -> dict[int, float]:
        return self.format.totals(self.entrants, self.boards, self.event.points)

    def tables(self) -> dict[int, list[Line]]:
        return self.format.tables(self.snapshot_with_margins())

    def final_tables(self) -> dict[int, list[Line]]:
        return self.format.final_tables(self.snapshot)

    def honours(self) -> dict[int, Honours]:
        """Returns each box's medals and moves, once the event has ended."""
        return self.format.honours(self.snapshot)

    def winners(self) -> list[int]:
        """Returns the winners of an event that has ended. In a box league, they are those of the top box."""
        return next((box.winners for box in self.honours().values()), [])
