"""An Americano: doubles with a new partner each round, in which each player banks their side's score."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, combinations, product
from typing import ClassVar, NamedTuple

from bot.figures import plain
from bot.language import Phrase, tr, tr_count
from bot.pairing.boards import Board, Ending, Points, Side, Sides, bye
from bot.pairing.format import Format, Option
from bot.pairing.matching import cheapest_pairs
from bot.pairing.snapshot import NextRound, Snapshot, Working
from bot.pairing.table import Line, Part, best_first, ranks_by

MOST_ENTRANTS = 128
# First rounds of whist tournaments, as positions. Adding one to each position but the last, modulo that last one,
# gives the next round. In a whole cycle every two players are partners once and opponents twice.
_WHIST: dict[int, tuple[Sides, ...]] = {
    8: (((7, 3), (1, 0)), ((2, 5), (4, 6))),
    12: (((10, 5), (3, 0)), ((11, 9), (8, 1)), ((4, 2), (7, 6))),
    16: (((9, 3), (2, 12)), ((14, 13), (15, 10)), ((0, 7), (1, 5)), ((6, 4), (8, 11))),
}
_MOST_SPARE = 12  # How many more than are needed the matching may choose its players from. More would only slow it.
_PARTNERS_AGAIN, _RESTS_AGAIN = 10_000, 100  # What these cost, where having met, or shared a turn, costs 1.


class Turns(NamedTuple):
    """Whose turn it is to play in a round."""

    must: list[int]  # They have sat out more rounds than someone who will rest.
    may: list[int]  # They have sat out equally often. Whoever has waited longest stands first.
    places: int  # How many players the round's courts take.
    rested_last: set[int]  # Those of `may` who should not rest twice running.
    last_round: Mapping[int, int]  # When each last played.


def _played(boards: Iterable[Board]) -> list[Board]:
    return [board for board in boards if not board.is_bye and not board.is_forfeit]


def turns(event: Snapshot, wanted: NextRound) -> Turns:
    """Finds who has sat out most. A missed round counts as a rest, so that a latecomer does not begin by resting."""
    courts = len(wanted.entrants) // 4
    if event.courts:
        taken = sum(board.round == wanted.number and not board.is_bye for board in event.planned)
        courts = max(0, min(courts, event.courts - taken))
    played = _played(event.boards)
    games = Counter(chain.from_iterable(board.entrants for board in played))
    last_round = {entrant: board.round for board in played for entrant in board.entrants}
    order = sorted(wanted.entrants, key=lambda entrant: (games[entrant], last_round.get(entrant, 0)))
    level = games[order[4 * courts - 1]] if courts else -1
    must, may = [e for e in order if games[e] < level], [e for e in order if games[e] == level]
    rested_last = {entrant for entrant in may if last_round.get(entrant, 0) < wanted.number - 1}
    # If these alone filled the courts, the field would take turns in two halves that never meet.
    is_a_half = not must and len(rested_last) == 4 * courts
    return Turns(must, may, 4 * courts, set() if is_a_half else rested_last, last_round)


def _cycle(players: Sequence[int]) -> Iterator[list[Side]]:
    """Yields each round's partners, for a cycle in which every two are partners once. Of an odd field, one rests."""
    turning = len(players) - 1 + len(players) % 2
    circle = [(turning, 0)] * (turning < len(players)) + [(n, turning - n) for n in range(1, (turning + 1) // 2)]
    first = list(chain(*_WHIST[len(players)])) if len(players) in _WHIST else circle
    for turn in range(turning):
        yield [tuple(players[n if n == turning else (n + turn - 1) % turning] for n in side) for side in first]


def _from_the_cycle(players: Sequence[int], due: Turns, partnered: Counter[frozenset[int]]) -> list[Side] | None:
    """Returns the first round of the field's cycle that rests the right player and repeats no partners too soon."""
    if len(players) - due.places > 1:
        return None
    fewest = min(partnered[frozenset(both)] for both in combinations(players, 2))
    for sides in _cycle(players):
        is_fair = set(due.must) <= set(chain(*sides)) <= {*due.must, *due.may}
        if is_fair and all(partnered[frozenset(side)] == fewest for side in sides):
            return sides
    return None


def _by_matching(due: Turns, partnered: Counter[frozenset[int]], opposed: Counter[frozenset[int]]) -> list[Side]:
    """Chooses the partners who have played together least, and with them who rests. A negative number is a rest."""
    needed = due.places - len(due.must)
    may = due.may[: needed + _MOST_SPARE]
    costs = {
        (one, other): _PARTNERS_AGAIN * partnered[frozenset((one, other))] ** 2
        + bool(opposed[frozenset((one, other))])
        + (due.last_round.get(one) == due.last_round.get(other))
        for one, other in combinations([*due.must, *may], 2)
    }
    for entrant, rest in product(may, range(needed - len(may), 0)):
        costs[entrant, rest] = _RESTS_AGAIN * (entrant in due.rested_last)
    return sorted(side for side in map(tuple, map(sorted, cheapest_pairs(costs))) if side[0] > 0)


def _against_each_other(sides: Sequence[Side], opposed: Counter[frozenset[int]]) -> list[Sides]:
    costs = {
        (one, other): sum(opposed[frozenset(both)] ** 2 for both in product(sides[one], sides[other]))
        for one, other in combinations(range(len(sides)), 2)
    }
    return [(sides[one], sides[other]) for one, other in sorted(map(sorted, cheapest_pairs(costs)))]


def _partnerships(boards: Iterable[Board]) -> Counter[frozenset[int]]:
    return Counter(frozenset(side) for board in _played(boards) for side in board.sides)


class Americano(Format):
    key = "americano"
    title = Phrase("Americano")
    summary = Phrase("Doubles, with a new partner each round")
    options = ("rounds", "courts")
    option_refusals: ClassVar[Mapping[Option, Phrase]] = {
        option: Phrase(
            "Here each player banks their side's score, and the table goes by points a game. Leave out {option}.",
            option=option,
        )
        for option in ("points", "tiebreaks", "best_of", "bye_points")
    }
    tiebreaks = ()
    usual_points = Points(0, 0, 0)
    fewest_entrants, most_entrants = 4, MOST_ENTRANTS
    board_size, side_size = 4, 2
    needs_scores = True
    allows_teams = False
    has_colours = False
    caption = Phrase("Rank, points a game · points / games")
    points_column = Part("points_a_game", Phrase("A game", context="column: points per game"))
    parts = (Part("points", Phrase("Pts")), Part("games", Phrase("Games")))
    shows_tenths = True
    table_note = Phrase("Each player banks their side's score, and the table goes by points a game.")
    bye_names: ClassVar[Mapping[Ending | None, Phrase]] = {
        "bye": Phrase("resting", context="sits out a round"),
        "zero-bye": Phrase("away", context="sits out a round"),
    }
    bye_marks: ClassVar[Mapping[Ending | None, Phrase]] = {
        "bye": Phrase("rest", context="narrow cell: sits out a round")
    }

    def games(self, event: Snapshot, wanted: NextRound, due: Turns) -> list[Sides]:
        """Returns the round's games, the first court's first."""
        partnered = _partnerships(event.boards)
        opposed = Counter(frozenset(both) for board in _played(event.boards) for both in product(*board.sides))
        sides = _from_the_cycle(wanted.entrants, due, partnered)
        if sides and len(wanted.entrants) in _WHIST:
            return list(zip(sides[::2], sides[1::2], strict=True))
        return _against_each_other(sides or _by_matching(due, partnered, opposed), opposed)

    def pair(self, event: Snapshot, wanted: NextRound) -> list[Board]:
        due = turns(event, wanted)
        games = [Board(wanted.number, sides) for sides in (self.games(event, wanted, due) if due.places else ())]
        playing = {entrant for game in games for entrant in game.entrants}
        return games + [bye(wanted.number, entrant) for entrant in wanted.entrants if entrant not in playing]

    def advice(self, event: Snapshot) -> list[tuple[str, list[str]]]:
        before = _partnerships(board for board in event.boards if board.round < event.posted)
        again = sum(before[side] > 0 for side in _partnerships(b for b in event.boards if b.round == event.posted))
        line = tr_count("This round repeats {count} partnership.", "This round repeats {count} partnerships.", again)
        return [(tr("Partners again"), [line] if again else [])]

    def points_for(self, board: Board, entrant: int, points: Points) -> float:
        return board.scores[board.side_of(entrant)] if board.scores else 0.0

    def turned_up(self, boards: Iterable[Board]) -> set[int]:
        return {entrant for board in boards if board.scores for entrant in board.entrants}

    def table(self, event: Snapshot, entrants: Sequence[int], boards: Sequence[Board]) -> list[Line]:
        """Ranks by points a game. A rest or a forfeit has no score, so it is no game, and neither helps nor harms."""
        banked = self.totals(entrants, boards, event.scoring.points)
        games = Counter(entrant for board in boards if board.scores for entrant in board.entrants)
        means = {entrant: round(total / (games[entrant] or 1), 6) for entrant, total in banked.items()}
        ranks = ranks_by(means)
        lines = [Line(e, ranks[e], means[e], parts=(banked[e], games[e])) for e in entrants]
        return best_first(lines, games, "played first")

    def scores(self, event: Snapshot) -> dict[int, float]:
        return {line.entrant: line.points for line in self.table(event, list(event.entrants), event.boards)}

    def final_tables(self, event: Snapshot) -> dict[int, list[Line]]:
        return self.tables(event)

    def working(self, event: Snapshot, entrant: int) -> Working:
        scored = {
            board.id: self.points_for(board, entrant, event.scoring.points)
            for board in event.boards
            if board.scores and entrant in board.entrants
        }
        total = sum(scored.values())
        games = tr_count("{count} game", "{count} games", len(scored))
        mean = [f"{plain(total)} ÷ {games} = {plain(total / len(scored))}"] if scored else []
        return Working(mean, {board: plain(points) for board, points in scored.items()}, str(self.table_note))
