"""An evening at tables: three to six play each game, and the tables are mixed from round to round."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import chain
from statistics import fmean
from typing import ClassVar

from bot.language import Phrase, tr
from bot.pairing import table_plans
from bot.pairing.boards import FEWEST_AT_A_TABLE, MOST_AT_A_TABLE, Board, Points, bye
from bot.pairing.format import Format, Option
from bot.pairing.snapshot import NextRound, Snapshot, Working
from bot.pairing.table import Line, Part, best_first, ranks_by

MOST_ENTRANTS = 128
USUAL_SIZE = 4
# What each place scores, by the size of the table. Each scale averages six, so that no size of table is worth more.
# A table of two is what remains when people leave.
SCALES = {2: (9, 3), 3: (10, 6, 2), 4: (11, 7, 4, 2), 5: (12, 8, 5, 3, 2), 6: (12, 9, 6, 4, 3, 2)}
_SHARING = Phrase("A shared place splits its points. Ties go by most firsts, then seconds.")


def table_sizes(entrants: int, size: int) -> list[int]:
    """Returns tables of at most `size` that are as even as can be, or one table fewer if any would be too small."""
    count = min(-(-entrants // size), entrants // FEWEST_AT_A_TABLE)
    return [len(range(table, entrants, count)) for table in range(count)]


def _scale(size: int) -> str:
    return "/".join(map(str, SCALES[size]))


class Tables(Format):
    key = "tables"
    title = Phrase("Tables", context="event format")
    summary = Phrase("Three to six a table, mixed each round")
    usual_name = Phrase("Games night")
    options = ("rounds", "table_size")
    option_refusals: ClassVar[Mapping[Option, Phrase]] = {
        option: Phrase(
            "At tables each place has its points, and ties go by most firsts, then seconds. Leave out {option}.",
            option=option,
        )
        for option in ("points", "tiebreaks", "best_of", "bye_points")
    }
    tiebreaks = ()
    usual_points = Points(6, 3, 0)  # For byes and forfeits. One that is won is worth an average game.
    fewest_entrants, most_entrants = FEWEST_AT_A_TABLE, MOST_ENTRANTS
    board_size = MOST_AT_A_TABLE
    has_colours = False
    caption = Phrase("Rank, points · firsts / seconds")
    parts = (
        Part("firsts", Phrase("1st", context="column: first places")),
        Part("seconds", Phrase("2nd", context="column: second places")),
    )
    table_note = Phrase(
        "Places score {scales}. A shared place splits its points. Ties go by most firsts, then seconds.",
        scales=", ".join(map(_scale, range(FEWEST_AT_A_TABLE, MOST_AT_A_TABLE + 1))),
    )

    def pair(self, event: Snapshot, wanted: NextRound) -> list[Board]:
        sizes = table_sizes(len(wanted.entrants), event.table_size or USUAL_SIZE)
        if not sizes:  # The others sit out, or have results that an undo kept.
            if len(wanted.entrants) == 2:
                return [Board(wanted.number, tuple(zip(wanted.entrants)))]
            return [bye(wanted.number, entrant) for entrant in wanted.entrants]
        met = [board.entrants for board in event.boards if not board.is_forfeit]
        rounds_left = event.rounds - wanted.number + 1 if event.rounds else None
        tables = table_plans.next_tables(wanted.entrants, sizes, met, rounds_left)
        return [Board(wanted.number, tuple(zip(table))) for table in tables]

    def points_for(self, board: Board, entrant: int, points: Points) -> float:
        if not board.places:
            return super().points_for(board, entrant, points)
        place = board.places[board.side_of(entrant)]
        return fmean(SCALES[len(board.places)][place - 1 :][: board.places.count(place)])

    def table(self, event: Snapshot, entrants: Sequence[int], boards: Sequence[Board]) -> list[Line]:
        totals = self.totals(entrants, boards, event.scoring.points)
        finishes = Counter(chain(*(zip(b.entrants, b.places, strict=True) for b in boards if b.places)))
        merits = {entrant: (total, finishes[entrant, 1], finishes[entrant, 2]) for entrant, total in totals.items()}
        ranks = ranks_by(merits)
        lines = [Line(entrant, ranks[entrant], total, parts=best) for entrant, (total, *best) in merits.items()]
        return best_first(lines, self.turned_up(boards), "played first")

    def final_tables(self, event: Snapshot) -> dict[int, list[Line]]:
        return self.tables(event)

    def working(self, event: Snapshot, entrant: int) -> Working:
        sizes = sorted({len(board.places) for board in event.boards if board.places and entrant in board.entrants})
        scales = [tr("At a table of {size}, places score {scale}.", size=size, scale=_scale(size)) for size in sizes]
        return Working([], None, " ".join([*scales, str(_SHARING)]))
