"""What every event format provides. The defaults suit one that is paired round by round and ranked by points."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from typing import ClassVar, Literal, get_args

from bot.errors import Refusal
from bot.pairing.boards import MOST_ENTRANTS, Board, Points, TieBreak
from bot.pairing.brackets import Bracket
from bot.pairing.honours import Honours, honours
from bot.pairing.snapshot import Changes, Entrant, NextRound, Snapshot, by_box
from bot.pairing.table import Line, Scoring, best_first, rank_by_points

Option = Literal["box_size", "rounds", "tiebreaks"]  # The options of /event create that not every format takes.
# How an event is shown: a message a round and a column a round; the whole draw and a column an opponent; or a bracket.
Layout = Literal["rounds", "crosstable", "bracket"]


class Format(ABC):
    """A format holds no state. It declares what it allows, and works out boards and tables from a `Snapshot`."""

    key: ClassVar[str]  # What users type and events store, so it never changes.
    title: ClassVar[str]
    summary: ClassVar[str | None] = None  # One line for the menu of formats, of at most 100 characters.
    noun: ClassVar[str]  # As it stands in a sentence: "a Swiss".
    trf_type: ClassVar[str | None] = None  # FIDE's name for it in line 092 of a TRF file, if it has one.

    options: ClassVar[tuple[Option, ...]] = ("rounds",)  # It takes `tiebreaks` too, unless it lists none below.
    option_refusals: ClassVar[Mapping[Option, str]] = {}  # Its own words for refusing any other option.
    tiebreaks: ClassVar[tuple[TieBreak, ...]] = get_args(TieBreak)  # Those that it takes. All need one against one.
    default_tiebreaks: ClassVar[tuple[TieBreak, ...]] = ()
    fewest_entrants: ClassVar[int] = 2
    most_entrants: ClassVar[int] = MOST_ENTRANTS
    board_size: ClassVar[int] = 2  # The most entrants on one board, over all its sides.

    allows_draws: ClassVar[bool] = True
    allows_byes: ClassVar[bool] = True  # An organiser can sit someone out of a round.
    allows_late_join: ClassVar[bool] = True  # A member can press Join after the start.
    has_colours: ClassVar[bool] = True  # The first side has White, or plays at home.
    has_boxes: ClassVar[bool] = False
    ranks_by_points: ClassVar[bool] = True  # Otherwise points are not shown.
    caption: ClassVar[str] = "Rank, points"  # Under its table, before the names of the tie-breaks.
    layout: ClassVar[Layout] = "rounds"

    is_drawn_whole: ClassVar[bool] = False  # `pair` is called once, and not for each round.
    is_all_play_all: ClassVar[bool] = False
    waits_for_results: ClassVar[bool] = True  # Otherwise whoever is free is paired while the others play on.
    follows_results: ClassVar[bool] = False  # Its boards come from earlier results, by `follow_results`.
    remembers: ClassVar[int] = 0  # How many earlier events `pair` needs in its `History`. With 0, that is empty.
    copies_leavers: ClassVar[bool] = False  # An event that is `like` this one enters those who left it early.

    @property
    def is_one_against_one(self) -> bool:
        return self.board_size == 2

    def takes(self, option: Option) -> bool:
        return bool(self.tiebreaks) if option == "tiebreaks" else option in self.options

    def seed(self, event: Snapshot, ratings: Mapping[int, float]) -> list[Entrant]:
        """Returns the entrants in the order of their seeds, each with their box. It is called for the first round."""
        by_rating = sorted(event.entrants.values(), key=lambda entrant: -ratings[entrant.id])
        return [entrant._replace(box=0) for entrant in by_rating]

    @abstractmethod
    def pair(self, event: Snapshot, wanted: NextRound) -> list[Board]:
        """Returns the boards of the next round, or of the whole draw.

        If it could pair the round only by allowing rematches, it raises `NoLegalPairing`.
        """

    def advice(self, event: Snapshot) -> list[tuple[str, list[str]]]:
        """Returns headings and lines for the preview of the round that has just been paired."""
        return []

    def follow_results(self, event: Snapshot) -> Changes:
        """Returns the boards that the results so far add and take away. It is called after every change."""
        return Changes()

    def add_late(self, event: Snapshot, late: Sequence[int], ratings: Mapping[int, float]) -> Changes:
        """Finds `late` entrants their places in a whole draw. In other formats they wait for the next round."""
        raise Refusal(f"The draw of {event.name} is closed. Take it back with /event undo, add them, and draw again.")

    def pair_by_hand(self, event: Snapshot, white: int, black: int) -> Changes:
        """Makes two entrants meet in a whole draw. In other formats they are given a board in a round."""
        raise Refusal(f"The draw of {event.name} cannot be changed by hand. /event undo takes it back.")

    def missing_games(self, event: Snapshot) -> list[Board]:
        """Returns the games of a whole draw that another program's file lacks, since it lists only rounds so far."""
        return []

    def carry_over(self, earlier: Snapshot, box_size: int) -> list[Entrant] | None:
        """Returns the entrants as they start the next event of this format, or None if they start afresh."""
        return None

    def points_for(self, board: Board, entrant: int, points: Points) -> float:
        """Returns what one board adds to an entrant's total. A bye or a forfeit has no `places` and no `scores`."""
        return points.of(board.ending_for(entrant))

    def totals(self, entrants: Iterable[int], boards: Iterable[Board], points: Points) -> dict[int, float]:
        scored = dict.fromkeys(entrants, 0.0)
        for board in (board for board in boards if board.ending):
            for entrant in board.entrants:
                scored[entrant] += self.points_for(board, entrant, points)
        return {entrant: round(total, 6) for entrant, total in scored.items()}

    def turned_up(self, boards: Iterable[Board]) -> set[int]:
        """Returns whoever has played, or was there and had no opponent: a forfeit's winner, or the odd one out."""
        return {
            entrant
            for board in boards
            if board.ending
            for entrant in board.entrants
            if board.ending_for(entrant) in ("win", "draw", "loss", "forfeit-win", "bye")
        }

    def table(self, entrants: Sequence[int], boards: Sequence[Board], scoring: Scoring) -> list[Line]:
        """Returns the table of one box, best first."""
        totals = self.totals(entrants, boards, scoring.points)
        lines = rank_by_points(totals, boards, scoring, all_play_all=self.is_all_play_all)
        return best_first(lines, self.turned_up(boards), scoring.ranking)

    def bracket(self, event: Snapshot) -> Bracket | None:
        """Returns the bracket to draw, for the layout "bracket"."""
        return None

    def tables(self, event: Snapshot) -> dict[int, list[Line]]:
        """Returns each box's table. Until the first round is posted, everyone is in box 0."""
        if not event.posted:
            return {0: self.table(list(event.entrants), [], event.scoring)} if event.entrants else {}
        boxes = by_box(event.entrants.values())
        boards: dict[int, list[Board]] = {box: [] for box in boxes}
        for board in event.boards:
            boards[event.entrants[board.entrants[0]].box].append(board)
        return {box: self.table(entrants, boards[box], event.scoring) for box, entrants in boxes.items()}

    def final_tables(self, event: Snapshot) -> dict[int, list[Line]]:
        """Returns an ended event's tables from its stored ranks, without the tie-breaks, which are slow to work out."""
        scored, tables = self.totals(event.entrants, event.boards, event.scoring.points), {}
        for box, entrants in by_box(event.entrants.values()).items():
            ranks = {entrant: rank for entrant in entrants if (rank := event.entrants[entrant].final_rank)}
            lines = (Line(e, ranks.get(e, len(ranks) + 1), scored[e], is_placed=e in ranks) for e in entrants)
            tables[box] = sorted(lines, key=lambda line: line.rank)
        return tables

    def honours(self, event: Snapshot, tables: dict[int, list[Line]] | None = None) -> dict[int, Honours]:
        """Returns each box's medals and moves; for an event that is running, as if it ended now."""
        tables = tables or (self.final_tables(event) if event.scoring.has_ended else self.tables(event))
        return honours(tables, event.entrants.keys() - event.present, event.scoring.ranking)


class WholeDraw(Format):
    """A format whose games are all settled by one draw, so that no round is left to join or to sit out."""

    options: ClassVar[tuple[Option, ...]] = ()
    is_drawn_whole = True
    allows_byes = False
    allows_late_join = False
