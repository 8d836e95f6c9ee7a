"""Which event is meant, and all that is stored about it."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from bot.errors import Refusal, quoted
from bot.ladder import names
from bot.pairing.boards import ALL_PLAY_ALL, KNOCKOUTS, Board, totals
from bot.pairing.brackets import Bracket
from bot.pairing.honours import Honours, honours
from bot.pairing.table import Line, Scoring, table
from bot.services.core import people
from bot.services.core.context import Context, Who
from bot.services.events import naming
from bot.services.events.margins import Margins, margins
from bot.storage import events, pairings
from bot.storage.events import Entrant, Event
from bot.storage.ladders import Ladder
from bot.storage.pairings import Pairing
from bot.storage.players import Player
from bot.words import listed

EventChoice = str | int | None  # A typed name, a button's id, or the one that is running.


def running_here(ctx: Context) -> list[Event]:
    """Those of this channel, or else of the server."""
    running = events.running(ctx.db, ctx.server.id)
    here = {ctx.caller.channel_id, ctx.caller.parent_channel_id} - {None}
    return [event for event in running if event.channel_id in here] or running


def newest_named(ctx: Context, name: str) -> Event:
    if event := naming.newest(events.of_server(ctx.db, ctx.server.id), name):
        return event
    raise Refusal(f"This server has no event {quoted(name)}. /event list shows them all.")


def find(ctx: Context, choice: EventChoice, *, or_newest: bool = False) -> Event:
    """A name means the event that is running under it, or else the newest of that name.

    `or_newest` takes the last one, if none is named and none is running.
    """
    if isinstance(choice, int):
        if event := events.get(ctx.db, ctx.server.id, choice):
            return event
        raise Refusal("This server has no such event. /event list shows them all.")
    if choice is not None:
        named = (event for event in events.running(ctx.db, ctx.server.id) if names.key(event.name) == names.key(choice))
        return next(named, None) or newest_named(ctx, choice)
    found = running_here(ctx) or (events.of_server(ctx.db, ctx.server.id)[:1] if or_newest else [])
    if not found:
        raise Refusal("No event is running. An organiser starts one with /event create.")
    if len(found) > 1:
        raise Refusal(f"Several events are running. Set the event option to one of: {listed([e.name for e in found])}.")
    return found[0]


@dataclass
class State:
    event: Event
    ladder: Ladder
    entrants: dict[int, Entrant]  # In the order of their seeds.
    teams: dict[int, list[Player]]  # Each entrant's players, after merges.
    pairings: list[Pairing]

    @property
    def is_knockout(self) -> bool:
        return self.event.format in KNOCKOUTS

    @property
    def is_all_play_all(self) -> bool:
        return self.event.format in ALL_PLAY_ALL

    @property
    def goes_by_rounds(self) -> bool:
        """The others are drawn whole."""
        return not (self.is_knockout or self.is_all_play_all)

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
    def posted(self) -> list[Pairing]:
        return [pairing for pairing in self.pairings if pairing.round <= self.event.posted]

    @property
    def unplayed(self) -> list[Pairing]:
        return [pairing for pairing in self.posted if pairing.is_unplayed]

    @property
    def boards(self) -> list[Board]:
        return [pairing.as_board() for pairing in self.posted]

    @property
    def current_round(self) -> int:
        """The first that has a game open, or else the last. A night moves on while some still play."""
        open_rounds = (pairing.round for pairing in self.posted if not pairing.ending and not self.goes_by_rounds)
        return next(open_rounds, self.event.posted)

    def of_round(self, number: int) -> list[Pairing]:
        return [pairing for pairing in self.pairings if pairing.round == number]

    def name(self, entrant: int) -> str:
        return " + ".join(player.name for player in self.teams[entrant])

    def ids(self, entrant: int) -> list[int]:
        return [player.id for player in self.teams[entrant]]

    def accounts(self, entrants: Iterable[int]) -> list[int]:
        found = (player.discord_id for entrant in entrants for player in self.teams[entrant])
        return list(dict.fromkeys(filter(None, found)))

    def label(self, pairing: Pairing) -> str:
        return f"round {pairing.round}, board {pairing.board}: {' – '.join(map(self.name, pairing.entrants))}"

    def labels(self, found: Sequence[Pairing]) -> str:
        more = f"; and {len(found) - 6} more" if len(found) > 6 else ""
        return "; ".join(map(self.label, found[:6])) + more

    @cached_property
    def _present_first(self) -> list[int]:
        """The order in which entrants stand for a player who is in several: the present, then the last paired."""
        last_round = {entrant: pairing.round for pairing in self.posted for entrant in pairing.entrants}
        return [*self.present, *sorted(self.left, key=lambda entrant: -last_round.get(entrant, 0))]

    @cached_property
    def _by_player(self) -> dict[int, list[int]]:
        found: dict[int, list[int]] = {}
        for entrant in self._present_first:
            for player in self.ids(entrant):
                found.setdefault(player, []).append(entrant)
        return found

    def entrants_of(self, player: int) -> list[int]:
        """A player is in several after a change of partners, or if two entrants turned out to be one person."""
        return self._by_player.get(player, [])

    def entrant_of(self, player: int | None) -> int | None:
        return next(iter(self.entrants_of(player or 0)), None)

    @cached_property
    def _by_team(self) -> dict[frozenset[int], int]:
        return {frozenset(self.ids(entrant)): entrant for entrant in reversed(self._present_first)}

    def entrant_with(self, players: Iterable[int]) -> int | None:
        """The entrant of just these players. A player whose team has left may be in a second one."""
        return self._by_team.get(frozenset(players))

    def playing_as(self, player: int | None) -> int | None:
        """The player's entrant, unless it has left."""
        entrant = self.entrant_of(player)
        return entrant if entrant and self.entrants[entrant].is_present else None

    def white_side(self, pairing: Pairing, sides: Sequence[Collection[int]]) -> int | None:
        """Which of a match's sides is the pairing's White. None if the match is between others."""
        wanted, found = [set(self.ids(entrant)) for entrant in pairing.entrants], list(map(set, sides))
        if wanted == found:
            return 0
        return 1 if wanted == found[::-1] else None

    def home_in(self, pairing: Pairing, sides: Sequence[Collection[int]]) -> int | None:
        """A bracket gives nobody White or home."""
        return None if self.is_knockout else self.white_side(pairing, sides)

    def bracket(self, among: Iterable[Pairing] | None = None) -> Bracket:
        boards = [p.as_board()._replace(ending=p.advanced) for p in (self.posted if among is None else among)]
        return Bracket(list(self.entrants), boards, double=self.event.format == "double-knockout")

    def boxes(self) -> dict[int, list[int]]:
        """One box, numbered 0, where the format has none."""
        found: dict[int, list[int]] = {}
        for entrant in self.entrants.values():
            found.setdefault(entrant.box if self.event.posted else 0, []).append(entrant.id)
        return dict(sorted(found.items()))

    @cached_property
    def margins(self) -> Margins:
        return margins(self.posted, self.event.ranking)

    def tables(self) -> dict[int, list[Line]]:
        event, has_ended = self.event, self.event.status == "ended"
        scoring = Scoring(event.format, event.points, event.tiebreaks, event.started, event.ranking, has_ended)
        boards: dict[int, list[Board]] = {box: [] for box in self.boxes()}
        for pairing in self.posted:
            board = pairing.as_board()._replace(margin=self.margins.by_pairing.get(pairing.id, 0.0))
            boards[self.entrants[board.white].box].append(
                board._replace(ending=pairing.advanced) if self.is_knockout else board
            )
        return {box: table(entrants, boards[box], scoring) for box, entrants in self.boxes().items()}

    def final_tables(self) -> dict[int, list[Line]]:
        """An ended event's, from its stored ranks. They lack the tie-breaks, which are slow to work out."""
        scored, tables = totals(self.entrants, self.boards, self.event.points), {}
        for box, entrants in self.boxes().items():
            ranks = {entrant: rank for entrant in entrants if (rank := self.entrants[entrant].final_rank)}
            lines = (Line(e, ranks.get(e, len(ranks) + 1), scored[e], is_placed=e in ranks) for e in entrants)
            tables[box] = sorted(lines, key=lambda line: line.rank)
        return tables

    def honours(self, tables: dict[int, list[Line]] | None = None) -> dict[int, Honours]:
        """By box. For an event that is running, as if it ended now."""
        tables = tables or (self.final_tables() if self.event.status == "ended" else self.tables())
        return honours(tables, set(self.left), self.event.ranking)

    def winners(self) -> list[int]:
        """Of the whole event, so of its top box."""
        return next((box.winners for box in self.honours().values()), [])


def load(ctx: Context, choice: EventChoice, *, or_newest: bool = False) -> State:
    event = find(ctx, choice, or_newest=or_newest)
    entrants = events.entrants(ctx.db, event.id)
    records = people.by_ids(ctx, {player for entrant in entrants for player in entrant.players})
    teams = {e.id: [people.current(ctx, records[player]) for player in e.players] for e in entrants}
    by_id = {entrant.id: entrant for entrant in entrants}
    return State(event, ctx.ladder(event.ladder_id), by_id, teams, pairings.of_event(ctx.db, event.id))


def load_running(ctx: Context, choice: EventChoice) -> State:
    state = load(ctx, choice)
    if state.event.status != "running":
        raise Refusal(f"{state.event.name} is over. An organiser can reopen an ended event with /event end undo:true.")
    ctx.ladder(state.ladder.id, in_play=True)
    return state


def entrants_named(ctx: Context, state: State, who: Who) -> list[int]:
    """The entrants that a name may mean: the team that is shown under it, or that player's, the present one first."""
    if isinstance(who, str):
        for entrant in state.present:
            if names.key(state.name(entrant)) == names.key(who):
                return [entrant]
    player = people.find(ctx, who)
    found = state.entrants_of(player.id)
    if not found:
        raise Refusal(f"{player.name} is not in {state.event.name}. An organiser enters them with /event add.")
    return found


def entrant_named(ctx: Context, state: State, who: Who) -> int:
    return entrants_named(ctx, state, who)[0]


def open_pairings(ctx: Context, ladder: Ladder, sides: Sequence[Collection[int]]) -> list[tuple[State, Pairing]]:
    """In each running event, the first unplayed pairing of these sides."""
    found = []
    for event in events.running(ctx.db, ctx.server.id):
        if event.ladder_id == ladder.id and event.posted and len(sides) == 2:
            state = load(ctx, event.id)
            both = {state.entrant_with(side) for side in sides}
            theirs = (p for p in state.unplayed if {*p.entrants} == both and state.white_side(p, sides) is not None)
            if pairing := next(theirs, None):
                found.append((state, pairing))
    return found
