"""Working out the next round: what it depends on is read first, and the pairing then runs with no database."""

import hashlib
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from itertools import groupby, product
from typing import Literal, NamedTuple

from bot.durations import DAY
from bot.errors import Refusal
from bot.pairing import fide, night, round_robin
from bot.pairing.boards import MOST_ROUNDS, Board, totals
from bot.pairing.box_sizes import Member, evened
from bot.pairing.boxes import into_boxes
from bot.pairing.night import Attender
from bot.services.challenges import MET_LATELY_DAYS
from bot.services.core import costs
from bot.services.core.context import Context
from bot.services.events import updates
from bot.services.events.entering import nearest_box, strengths
from bot.services.events.state import EventChoice, State, load_running
from bot.storage import matches, pairings, players
from bot.storage.pairings import NightBoard
from bot.words import counted

MOST_GAMES = 8192  # In a draw that is made whole.
_POINT_AS_RATING = 400  # When a Swiss must allow rematches, close scores stand in for close ratings.


class Impasse(Refusal):
    """A refusal with ways out, which are offered as buttons."""

    def __init__(self, text: str, event_id: int, *ways: Literal["rematches", "end", "end anyway"]) -> None:
        super().__init__(text)
        self.event_id, self.ways = event_id, ways

    def __reduce__(self) -> tuple[object, ...]:
        """It comes back from a worker."""
        return Impasse, (str(self), self.event_id, *self.ways)


class Draw(NamedTuple):
    event_id: int
    basis: str
    seeds: list[tuple[int, int]]  # Each entrant with their box.
    pair: Callable[[], list[Board]]


def basis(state: State) -> str:
    """A digest of what a draw was made from. A night's does not depend on results, which keep arriving."""
    is_night = state.event.format == "night"
    known = [(p.id, p.entrants, None if is_night else p.ending) for p in state.pairings]
    return hashlib.sha256(repr((state.event.posted, state.present, known)).encode()).hexdigest()


def check_all_decided(state: State, doing: str, *, may_skip_unplayed: bool = False) -> None:
    """Leavers' games are not in the way: they become forfeits."""
    forfeited = {pairing.id for pairing in updates.leavers_forfeits(state)}
    reported = [pairing for pairing in state.posted if pairing.game and not pairing.ending]
    unplayed = [] if may_skip_unplayed else [pairing for pairing in state.unplayed if pairing.id not in forfeited]
    causes = []
    if reported:
        causes.append(f"These wait in /pending: {state.labels(reported)}.")
    if unplayed:
        causes.append(f"These have no result: {state.labels(unplayed)}. Enter one, or a forfeit, with /event result.")
    if causes:
        text = f"{state.event.name} cannot {doing} yet. {' '.join(causes)}"
        raise Impasse(text, state.event.id, "end anyway") if doing == "end" and not reported else Refusal(text)


def _seeds(ctx: Context, state: State) -> list[tuple[int, int]]:
    if state.event.posted:
        return [(entrant.id, entrant.box) for entrant in state.entrants.values()]
    strength = strengths(ctx, state)
    order = sorted(state.entrants, key=lambda entrant: -strength[entrant])
    if state.event.format != "boxes":
        return [(entrant, 0) for entrant in order]
    boxes: dict[int, list[int]] = {}
    for known in sorted(state.entrants.values(), key=lambda entrant: entrant.box):
        boxes.setdefault(known.box, []).append(known.id)
    newcomers, size = boxes.pop(0, []), state.event.box_size
    for entrant in sorted(newcomers, key=order.index) if boxes else ():
        boxes[nearest_box(strength, boxes, entrant)].append(entrant)
    pinned = {entrant for pairing in state.pairings if pairing.has_result for entrant in pairing.entrants}
    members = {e.id: Member(e.id, e.last_box, e.was_no_show, e.id in pinned) for e in state.entrants.values()}
    given = {box: [members[entrant] for entrant in entrants] for box, entrants in boxes.items()}
    groups = evened(given, size) if given else into_boxes(order, size)
    return [(entrant, box) for box, group in enumerate(groups, 1) for entrant in sorted(group, key=order.index)]


def _all_play_all(state: State, seeds: list[tuple[int, int]]) -> list[Board]:
    boxes: dict[int, list[int]] = {}
    for entrant, box in seeds:
        boxes.setdefault(box, []).append(entrant)
    asked, longest = state.event.rounds, round_robin.cycle_length(max(map(len, boxes.values())))
    boards = []
    for entrants in boxes.values():
        cycle = round_robin.cycle_length(len(entrants))
        whole_cycles = cycle * max(1, round((asked or 0) / longest))
        boards += round_robin.berger(entrants, asked if asked and len(boxes) == 1 else whole_cycles)
    if len(boards) > MOST_GAMES:
        raise Refusal(f"That would be over {MOST_GAMES} games. Create it again with smaller boxes or fewer rounds.")
    return boards


def _night_history(ctx: Context, state: State) -> list[NightBoard]:
    """With each player as they count now, after merges."""
    alias = players.aliases(ctx.db, ctx.server.id)
    return [
        board._replace(white=[alias.get(p, p) for p in board.white], black=[alias.get(p, p) for p in board.black])
        for board in pairings.night_history(ctx.db, ctx.server.id, state.ladder.id)
    ]


def _attenders(ctx: Context, state: State, seated: Sequence[int], history: Sequence[NightBoard]) -> list[Attender]:
    whites, byes = Counter[int](), Counter[int]()
    for board in history:
        (whites if board.black else byes).update(board.white)
        whites.subtract(board.black)
    strength = strengths(ctx, state)
    return [
        Attender(e, strength[e], sum(whites[p] for p in state.ids(e)), max(byes[p] for p in state.ids(e)))
        for e in seated
    ]


def _met_lately(ctx: Context, state: State, history: Sequence[NightBoard]) -> Counter[frozenset[int]]:
    """How much to avoid each two entrants: for the last nights, however long ago, and for other recent games."""
    met = Counter[frozenset[int]]()
    earlier = (board for board in history if board.event_id != state.event.id)
    for weight, (_, boards) in zip(night.LAST_NIGHTS, groupby(earlier, lambda board: board.event_id), strict=False):
        opponents = (both for board in boards for both in product(board.white, board.black))
        met.update({frozenset(state.entrant_of(player) or 0 for player in both): weight for both in opponents})
    of_nights = {board.match_id for board in history}
    for match in matches.counted_between(ctx.db, state.ladder.id, ctx.now - MET_LATELY_DAYS * DAY, ctx.now):
        if match.id not in of_nights:
            met[frozenset(state.entrant_of(player) or 0 for player in match.lineup.players)] += 1
    return met


def _night(ctx: Context, state: State, seated: list[int]) -> Callable[[], list[Board]]:
    number, forfeited = state.event.posted + 1, {pairing.id for pairing in updates.leavers_forfeits(state)}
    playing = [pairing for pairing in state.unplayed if pairing.id not in forfeited]
    busy = {entrant for pairing in playing for entrant in pairing.entrants}
    planned = [p for p in state.of_round(number) if p.black is not None]
    free = [entrant for entrant in seated if entrant not in busy]
    if playing and ((len(free) < 2 and not planned) or any(not busy.isdisjoint(p.entrants) for p in planned)):
        raise Refusal(f"Too few are free for another round. These have no result yet: {state.labels(playing)}.")
    history = _night_history(ctx, state)
    attenders, lately = _attenders(ctx, state, free, history), _met_lately(ctx, state, history)

    def pair() -> list[Board]:
        boards = night.pair(number, attenders, state.boards, lately)
        # While others play, waiting for the next to finish is better than a bye or a rematch.
        met = {frozenset(pairing.entrants) for pairing in state.posted}
        return [b for b in boards if not playing or (b.black is not None and frozenset(b.entrants) not in met)]

    return pair


def _swiss(state: State, order: list[int], seated: list[int], rematches: bool) -> list[Board]:
    event, number = state.event, state.event.posted + 1
    verdicts = {pairing.id: pairing for pairing in updates.leavers_forfeits(state)}
    boards = [verdicts.get(pairing.id, pairing).as_board() for pairing in state.posted]
    if rematches:
        scored, whites = totals(order, boards, event.points), Counter[int]()
        for board in boards:
            if board.black is not None:
                whites.update({board.white: 1, board.black: -1})
        attenders = [Attender(e, scored[e] / event.points.win * _POINT_AS_RATING, whites[e]) for e in seated]
        return night.pair(number, attenders, boards, {})
    try:
        return fide.dutch(
            number, order, set(seated), boards, event.points, event.rounds or number + 1, event.top_has_white
        )
    except fide.NoLegalPairing:
        raise Impasse(
            f"Round {number} of {event.name} has no pairing by the Swiss rules: every one repeats a game, a bye or a "
            "colour too often. Allow rematches, end the event, or set pairings by hand with /event pair.",
            event.id,
            "rematches",
            "end",
        ) from None


def prepare(ctx: Context, choice: EventChoice, rematches: bool) -> Draw:
    ctx.require_organiser("pair a round")
    state = load_running(ctx, choice)
    event, seeds = state.event, _seeds(ctx, state)
    draw = partial(Draw, event.id, basis(state), seeds)
    if event.posted and not state.goes_by_rounds:
        return draw(list)
    if event.format == "swiss":
        check_all_decided(state, "go on")
    if state.goes_by_rounds and event.posted >= (event.rounds or MOST_ROUNDS):
        raise Impasse(f"{event.name} has had its {counted(event.posted, 'round')}.", event.id, "end")
    if len(state.present) < 2:
        raise Refusal(f"{event.name} needs two entrants. Members press Join; you can /event add anyone.")
    if not state.goes_by_rounds:
        return draw(partial(_all_play_all, state, seeds) if state.is_all_play_all else list)
    order = [entrant for entrant, _ in seeds]
    planned = {entrant for pairing in state.of_round(event.posted + 1) for entrant in pairing.entrants}
    seated = [entrant for entrant in order if state.entrants[entrant].is_present and entrant not in planned]
    ctx.expect(costs.of_pairing(len(seated)))
    if event.format == "night":
        return draw(_night(ctx, state, seated))
    return draw(partial(_swiss, state, order, seated, rematches))
