"""A Keizer: a season's competition for people who cannot come every week.

Each place in the table has a value, and a game earns a share of the opponent's. After each round, every round so far is
priced again, by the table as it stood before that round.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import islice
from typing import ClassVar, NamedTuple

from bot.figures import plain
from bot.language import Phrase, tr, tr_count
from bot.pairing import seeding
from bot.pairing.boards import Board, Ending, bye, duel
from bot.pairing.format import Format, Option
from bot.pairing.snapshot import Entrant, NextRound, Snapshot, Working
from bot.pairing.table import Line, Part, best_first
from bot.words import ordinal

MOST_ENTRANTS = 200
PAID_ABSENCES = 5
ROUNDS_APART = 5  # Two who met in any of the last so many rounds are kept apart.
LOWEST_VALUE = 1

# Shares of a value are in sixths, so that level scores are exactly level.
_WHOLE = 6
_OF_THE_OPPONENT: dict[Ending | None, int] = {"win": 6, "forfeit-win": 6, "draw": 3}
_OF_ONESELF: dict[Ending | None, int] = {"bye": 4, "full-bye": 4, "half-bye": 2}
_FRACTIONS = {2: "⅓", 3: "½", 4: "⅔"}
_REMATCH = 100  # What a rematch costs, besides 1 to ROUNDS_APART for how recent their game is.
# Each entrant must avoid at most ROUNDS_APART others, so by Dirac's theorem this many can be paired with no rematch.
_ALWAYS_PAIRABLE = 2 * (ROUNDS_APART + 1)


class _Earning(NamedTuple):
    board: Board
    entrant: int
    sixths: int
    of: int  # Whose value it is a share of.


class _Table(NamedTuple):
    order: list[int]  # After the round, best first.
    values: dict[int, int]  # Those that it was priced by, in the order of the table before the round.
    from_games: dict[int, int]  # This and the next are in sixths.
    from_byes: dict[int, int]

    def sixths(self, entrant: int) -> int:
        return _WHOLE * self.values[entrant] + self.from_games[entrant] + self.from_byes[entrant]


def _earnings(boards: Sequence[Board]) -> Iterator[_Earning]:
    """Yields what each finished board earns each of its entrants. The boards must be in the order of their rounds."""
    absences = Counter[int]()
    for board in (board for board in boards if board.ending):
        white, black = board.white, board.black
        if black is None:
            absences[white] += board.ending == Keizer.absence
            is_unpaid = board.ending == Keizer.absence and absences[white] > PAID_ABSENCES
            yield _Earning(board, white, 0 if is_unpaid else _OF_ONESELF.get(board.ending, 0), white)
        else:
            yield _Earning(board, white, _OF_THE_OPPONENT.get(board.ending, 0), black)
            yield _Earning(board, black, _OF_THE_OPPONENT.get(board.ending_for(black), 0), white)


def _top_values(event: Snapshot, rounds: int) -> list[int]:
    """Returns what first place is worth in each round.

    The default counts those who had entered by that round, so that a latecomer changes no earlier table.
    """
    if event.top_value:
        return [event.top_value] * rounds
    first = {entrant.id: entrant.first_round for entrant in event.entrants.values()}
    for board in event.boards:
        for (entrant,) in board.sides:
            if board.round < first[entrant]:  # They walked in during that round.
                first[entrant] = board.round
    counts = (sum(since <= number for since in first.values()) for number in range(1, rounds + 1))
    return [max(count, math.ceil(1.5 * (count - 1))) for count in counts]


def _table_after(event: Snapshot, rounds: int) -> _Table:
    by_round = defaultdict(list)
    for earning in _earnings(event.boards):
        by_round[earning.board.round].append(earning)
    order = list(event.entrants)
    own_shares = dict.fromkeys(order, 0)
    halves: dict[int, list[int]] = {entrant: [] for entrant in order}  # An opponent once for a draw, twice for a win.
    for number, top in enumerate(_top_values(event, max(1, rounds)), 1):
        for _, entrant, sixths, of in by_round[number] if number <= rounds else ():
            if of == entrant:
                own_shares[entrant] += sixths
            else:
                halves[entrant] += [of] * (sixths // 3)
        values = {entrant: max(LOWEST_VALUE, top - place) for place, entrant in enumerate(order)}
        from_games = {entrant: 3 * sum(map(values.__getitem__, own)) for entrant, own in halves.items()}
        table = _Table(order, values, from_games, {e: share * values[e] for e, share in own_shares.items()})
        order.sort(key=table.sixths, reverse=True)  # The sort is stable, so level players keep their order.
    return table


def _top_down(order: Sequence[int], costs: Mapping[frozenset[int], int]) -> tuple[int, list[tuple[int, int]]]:
    """Pairs an even field, and returns what its rematches cost. Each gets the highest opponent that adds no cost."""

    @cache
    def cheapest(rest: tuple[int, ...]) -> tuple[int, list[tuple[int, int]]]:
        ways = []
        for other in rest[1:]:
            cost, pairs = cheapest(tuple(entrant for entrant in rest[1:] if entrant != other))
            ways.append((cost + costs.get(frozenset((rest[0], other)), 0), [(rest[0], other), *pairs]))
        return min(ways, key=lambda way: way[0], default=(0, []))

    rest, pairs = list(order), []
    while len(rest) > _ALWAYS_PAIRABLE:
        top = rest.pop(0)
        pairs.append((top, next(other for other in rest if frozenset((top, other)) not in costs)))
        rest.remove(pairs[-1][1])
    cost, last_pairs = cheapest(tuple(rest))
    return cost, pairs + last_pairs


def _odd_one_out(order: Sequence[int], boards: Sequence[Board], costs: Mapping[frozenset[int], int]) -> int:
    """Returns the lowest of those with the fewest byes, unless another's sitting out would spare a rematch."""
    byes, rematches = Counter(board.white for board in boards if board.ending == "bye"), {}
    for entrant in sorted(order, key=lambda entrant: (byes[entrant], -order.index(entrant))):
        rematches[entrant] = _top_down([other for other in order if other != entrant], costs)[0] // _REMATCH
        if not rematches[entrant]:
            break
    return min(rematches, key=rematches.__getitem__)


def _with_colours(number: int, pairs: Sequence[tuple[int, int]], boards: Sequence[Board]) -> list[Board]:
    """Returns the pairs' boards. White goes to whoever has had fewer, then more Blacks, then to the lower placed."""
    played = [board for board in boards if board.ending in ("win", "draw", "loss")]
    whites, blacks = Counter(board.white for board in played), Counter(board.black for board in played)
    by_claim = (sorted((lower, higher), key=lambda e: (whites[e], -blacks[e])) for higher, lower in pairs)
    return [duel(number, white, black) for white, black in by_claim]


def _priced(earning: _Earning, values: Mapping[int, int]) -> str:
    value = values[earning.of]
    if earning.sixths in _FRACTIONS:
        points = plain(value * earning.sixths / _WHOLE, 1)
        return tr("{fraction} of {value} = {points}", fraction=_FRACTIONS[earning.sixths], value=value, points=points)
    if earning.board.ending == Keizer.absence:
        return tr("0, as only the first {absences} score", absences=PAID_ABSENCES)
    return str(value if earning.sixths else 0)


class Keizer(Format):
    key = "keizer"
    title = Phrase("Keizer")
    summary = Phrase("A season of weekly rounds, for whoever comes")
    options = ("rounds", "top_value")
    option_refusals: ClassVar[Mapping[Option, Phrase]] = {
        "points": Phrase("In a Keizer a win earns the opponent's value, so it takes no points. Leave it out."),
        "tiebreaks": Phrase("In a Keizer level players keep their order, so it takes no tiebreaks. Leave it out."),
    }
    tiebreaks = ()
    most_entrants = MOST_ENTRANTS
    caption = Phrase("Rank, score · own value")
    parts = (
        Part("value", Phrase("Value", context="column of a Keizer")),
        Part("from_games", Phrase("Results", context="column of a Keizer"), is_in_chat=False, shows_tenths=True),
        Part("from_byes", Phrase("Byes", context="column of a Keizer"), is_in_chat=False, shows_tenths=True),
    )
    shows_tenths = True
    table_note = Phrase(
        "Pts = own Value + what Results have earned + what Byes and absences have. "
        "The values are those of the table before the newest round."
    )
    unplaced_rule = Phrase("Whoever has played no game ranks last in the final table.")
    checks_in_each_round = True
    absence, duty = "half-bye", "full-bye"
    late_bye = "bye"  # Turning up must not score less than an announced absence.
    bye_names: ClassVar[Mapping[Ending | None, Phrase]] = {
        "bye": Phrase("bye"),
        "full-bye": Phrase("club duty"),
        "half-bye": Phrase("announced absence"),
        "zero-bye": Phrase("absent"),
    }
    bye_marks: ClassVar[Mapping[Ending | None, Phrase]] = {
        "bye": Phrase("bye", context="narrow cell"),
        "full-bye": Phrase("duty", context="narrow cell: club duty"),
        "half-bye": Phrase("away", context="narrow cell: announced absence"),
    }
    lists_leavers = True

    def seed(self, event: Snapshot, ratings: Mapping[int, float]) -> list[Entrant]:
        """Keeps the old seeds if an undo has kept results, since those have moved the ratings."""
        return super().seed(event, seeding.as_ratings(event) if seeding.has_kept_results(event) else ratings)

    def pair(self, event: Snapshot, wanted: NextRound) -> list[Board]:
        number, here = wanted.number, set(wanted.entrants)
        order = [entrant for entrant in _table_after(event, number - 1).order if entrant in here]
        costs = {
            frozenset(board.entrants): _REMATCH + recency
            for board in event.boards
            if (recency := board.round - number + ROUNDS_APART + 1) > 0
        }
        byes = []
        if len(order) % 2:
            byes.append(bye(number, _odd_one_out(order, event.boards, costs)))
            order.remove(byes[0].white)
        return _with_colours(number, _top_down(order, costs)[1], event.boards) + byes

    def advice(self, event: Snapshot) -> list[tuple[str, list[str]]]:
        if not event.top_value or event.top_value >= len(event.entrants):
            return []
        warning = tr_count(
            "The last {count} place is worth {value}. Raise it under Options, on the event's card.",
            "The last {count} places are all worth {value}. Raise it under Options, on the event's card.",
            len(event.entrants) - event.top_value + 1,
            value=LOWEST_VALUE,
        )
        return [(tr("A top value of {value} is too low", value=event.top_value), [warning])]

    def scores(self, event: Snapshot) -> dict[int, float]:
        table = _table_after(event, event.posted)
        return {entrant: round(table.sixths(entrant) / _WHOLE, 6) for entrant in table.order}

    def leaders(self, event: Snapshot) -> dict[int, float]:
        """Returns the first in the table, but nobody before a game is played, since all start with their own value."""
        has_game = any(board.ending and not board.is_bye for board in event.boards)
        return dict(islice(self.scores(event).items(), int(has_game)))

    def tables(self, event: Snapshot) -> dict[int, list[Line]]:
        table, placed, lines = _table_after(event, event.posted), self.turned_up(event.boards), []
        for rank, entrant in enumerate(table.order, 1):
            score, *earned = (
                round(sixths / _WHOLE, 6)
                for sixths in (table.sixths(entrant), table.from_games[entrant], table.from_byes[entrant])
            )
            lines.append(Line(entrant, rank, score, (), entrant in placed, (table.values[entrant], *earned)))
        if event.scoring.has_ended:  # A top seed who never came must take no medal.
            lines = best_first(lines, placed, "played first")
        return {0: lines} if lines else {}

    def final_tables(self, event: Snapshot) -> dict[int, list[Line]]:
        return self.tables(event)

    def working(self, event: Snapshot, entrant: int) -> Working:
        values = _table_after(event, event.posted).values
        place, top = ordinal(list(values).index(entrant) + 1), max(values.values())
        if event.posted > 1:
            own = tr("Own value ({nth} before round {number})", nth=place, number=event.posted)
            rule = tr(
                "A win earns the opponent's value. Every round is priced by the places before round {number}, "
                "whose values fall by one from {top}.",
                number=event.posted,
                top=top,
            )
        else:
            own = tr("Own value ({nth} in the seeding)", nth=place)
            rule = tr(
                "A win earns the opponent's value. Every round is priced by the places in the seeding, "
                "whose values fall by one from {top}.",
                top=top,
            )
        return Working(
            [f"{own} · {values[entrant]}"],
            {e.board.id: _priced(e, values) for e in _earnings(event.boards) if e.entrant == entrant},
            rule,
        )
