"""An event with its entrants, but without its pairings, of which it can have thousands."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from bot.figures import plain
from bot.ladder.styles import Style
from bot.language import tr, tr_count
from bot.pairing.boards import RATIOS, Board, Side
from bot.pairing.format import Format
from bot.pairing.snapshot import Entrant, by_box
from bot.render.document import half_points
from bot.storage.events import Event
from bot.storage.ladders import Ladder
from bot.storage.pairings import Pairing
from bot.storage.players import Player
from bot.storage.series import Series
from bot.storage.tags import Tag
from bot.words import capitalised

MOST_LABELS = 6


@dataclass(frozen=True)
class Roster:
    """An event as it was when it was loaded. It is shared, so nothing in it may be changed in place."""

    event: Event
    ladder: Ladder
    style: Style
    entrants: dict[int, Entrant]  # In the order of their seeds.
    teams: dict[int, list[Player]]  # Each entrant's players, after merges.
    last_rounds: dict[int, int]  # When each leaver was last paired, for those who share a player with another leaver.
    series: Series | None
    title: str | None  # The name of what is played.

    @property
    def format(self) -> Format:
        return self.event.rules

    @property
    def shows_sides(self) -> bool:
        return self.format.has_colours and self.style.shows_sides

    @property
    def offers_draws(self) -> bool:
        return self.format.allows_draws and self.style.offers_draws

    @property
    def counts_sets(self) -> bool:
        """Whether one of its tie-breaks counts the sets or the games of a score."""
        return not {*RATIOS, "gw", "ogw"}.isdisjoint(self.event.tiebreaks)

    @property
    def is_carried_over(self) -> bool:
        """Whether its entrants start from their boxes or positions in the event that it is `like`."""
        return any(entrant.last_box for entrant in self.entrants.values())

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

    def box_title(self, box: int) -> str:
        return capitalised(self.format.box_name(box))

    def round_title(self, number: int) -> str:
        """Returns "Round 2", or on a challenge ladder "Challenge 2"."""
        return capitalised(self.format.round_name(number))

    def game_title(self, pairing: Pairing) -> str:
        """Returns "Round 2, table 3", or on a challenge ladder "Challenge 2"."""
        title = self.round_title(pairing.round)
        return title if self.format.has_challenges else f"{title}, {self.style.board_name(pairing.board)}"

    def box_of(self, pairing: Pairing) -> int:
        return self.entrants[pairing.sides[0][0]].box

    def names(self, *side: int) -> tuple[str, ...]:
        """Returns the names of an entrant's players, or of a whole side's."""
        return tuple(player.name for entrant in side for player in self.teams[entrant])

    def name(self, *side: int) -> str:
        return " + ".join(self.names(*side))

    def ids(self, *side: int) -> list[int]:
        """Returns the ids of an entrant's players, or of a whole side's."""
        return [player.id for entrant in side for player in self.teams[entrant]]

    def accounts(self, entrants: Iterable[int]) -> list[int]:
        found = (player.discord_id for entrant in entrants for player in self.teams[entrant])
        return list(dict.fromkeys(filter(None, found)))

    def versus(self, sides: Iterable[Side]) -> str:
        return " – ".join(self.name(*side) for side in sides)

    def label(self, pairing: Pairing) -> str:
        """Returns "round 2, table 3: Ann – Bob", as it stands in a sentence."""
        sides = self.versus(pairing.sides)
        if self.format.has_challenges:
            return tr("challenge {number}: {sides}", number=pairing.round, sides=sides)
        board = self.style.board_name(pairing.board)
        return tr("round {number}, {board}: {sides}", number=pairing.round, board=board, sides=sides)

    def labels(self, found: Sequence[Pairing]) -> str:
        games, rest = "; ".join(map(self.label, found[:MOST_LABELS])), len(found) - MOST_LABELS
        if rest > 0:
            return tr_count("{games}; and {count} more", "{games}; and {count} more", rest, games=games)
        return games

    @cached_property
    def _present_first(self) -> list[int]:
        """The entrants in the order in which they stand for a player: the present, then those who were paired last."""
        return [*self.present, *sorted(self.left, key=lambda entrant: -self.last_rounds.get(entrant, 0))]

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

    def as_played(self, pairing: Pairing, sides: Sequence[Collection[int]]) -> Pairing:
        """Returns a table without those who have left the event and are not among a match's `sides`.

        A leaver keeps their seat until then, since people play their last game and leave before it is reported.
        """
        if len(pairing.sides) <= len(sides):
            return pairing
        gone = set(self.left).difference(map(self.entrant_with, sides))
        return pairing._replace(sides=tuple(side for side in pairing.sides if gone.isdisjoint(side)))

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
        """Returns which of a match's `sides` has White or plays at home, where the format and the club have sides."""
        order = self.match_sides(pairing, sides)
        return order[0] if order and len(order) == 2 and self.shows_sides else None

    def written(self, points: float) -> str:
        return plain(points, 1) if self.format.shows_tenths else half_points(points)

    def has_tag(self, entrant: int, tag: Tag) -> bool:
        """Whether all of an entrant's players have the tag."""
        return tag.players.issuperset(self.ids(entrant))

    def points_for(self, board: Board, entrant: int) -> float:
        return self.format.points_for(board, entrant, self.event.points)
