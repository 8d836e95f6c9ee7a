"""What every event format provides. The defaults suit one that is paired round by round and ranked by points."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import ClassVar, Literal, get_args

from bot.errors import Refusal
from bot.language import Phrase, tr
from bot.pairing import seeding
from bot.pairing.boards import MOST_ENTRANTS, Board, Ending, Points, TieBreak
from bot.pairing.brackets import Bracket
from bot.pairing.honours import Honours, honours
from bot.pairing.snapshot import Changes, Entrant, NextRound, Snapshot, Working, by_box
from bot.pairing.table import Line, Part, best_first
from bot.pairing.tiebreaks import rank_by_points

# The options of /event create that not every format takes.
Option = Literal[
    "box_size", "rounds", "tiebreaks", "points", "check_in", "seeding", "top", "third_place", "best_of", "bye_points",
    "top_value", "reach", "courts", "table_size",
]  # fmt: skip
# How an event is shown: a message a round and a column a round; the whole draw and a column an opponent; a bracket;
# or positions, on its card.
Layout = Literal["rounds", "crosstable", "bracket", "positions"]


class Format(ABC):
    """A format holds no state. It declares what it allows, and works out boards and tables from a `Snapshot`."""

    key: ClassVar[str]  # What users type and events store, so it never changes.
    title: ClassVar[Phrase]
    summary: ClassVar[Phrase | None] = None  # One line for the menu of formats, of at most 100 characters.
    usual_name: ClassVar[Phrase | None] = None  # For an event that is given none, if its title would not do.
    trf_type: ClassVar[str | None] = None  # FIDE's name for it in line 092 of a TRF file, if it has one.

    options: ClassVar[tuple[Option, ...]] = ("rounds",)  # Besides those that `takes` gives to most formats.
    option_refusals: ClassVar[Mapping[Option, Phrase]] = {}  # Its own words for refusing any other option.
    tiebreaks: ClassVar[tuple[TieBreak, ...]] = get_args(TieBreak)  # Those that it takes. All need one against one.
    default_tiebreaks: ClassVar[tuple[TieBreak, ...]] = ()
    card_tiebreaks: ClassVar[tuple[TieBreak, ...]] = ()  # If any, a card club gets these instead, with 3/1/0.
    usual_points: ClassVar[Points] = Points()
    usual_box_size: ClassVar[int] = 5
    fewest_entrants: ClassVar[int] = 2
    most_entrants: ClassVar[int] = MOST_ENTRANTS
    board_size: ClassVar[int] = 2  # The most entrants on one board, over all its sides.
    side_size: ClassVar[int] = 1  # How many entrants play together on one side.
    needs_scores: ClassVar[bool] = False  # A game is refused without one.

    allows_draws: ClassVar[bool] = True
    allows_byes: ClassVar[bool] = True  # An organiser can sit someone out of a round.
    allows_late_join: ClassVar[bool] = True  # A member can press Join after the start.
    allows_teams: ClassVar[bool] = True
    has_colours: ClassVar[bool] = True  # The first side has White, or plays at home.
    has_boxes: ClassVar[bool] = False
    leads_to: ClassVar[str | None] = None  # The format in which those who go through play on.
    ranks_by_points: ClassVar[bool] = True  # Otherwise points are not shown.
    caption: ClassVar[Phrase] = Phrase("Rank, points")  # Under its table, before the names of the tie-breaks.
    layout: ClassVar[Layout] = "rounds"
    points_column: ClassVar[Part] = Part("points", Phrase("Pts"))  # The column that its table is ranked by.
    parts: ClassVar[tuple[Part, ...]] = ()  # Further columns of its table.
    shows_tenths: ClassVar[bool] = False  # Its points are written like 328.3, and not like 3½.
    table_note: ClassVar[Phrase | None] = None  # Under its printed table.
    unplaced_rule: ClassVar[Phrase] = Phrase("Whoever has played no game ranks last.")

    checks_in_each_round: ClassVar[bool] = False  # It always takes attendance, and afresh for each round.
    absence: ClassVar[Ending] = "zero-bye"  # The bye that an announced absence is stored as.
    duty: ClassVar[Ending] = "zero-bye"  # The same for club duty.
    late_bye: ClassVar[Ending | None] = None  # The bye of a latecomer who gets no game, if they have one.
    bye_names: ClassVar[Mapping[Ending | None, Phrase]] = {}  # Its own words, for byes that have no fixed worth.
    bye_marks: ClassVar[Mapping[Ending | None, Phrase]] = {}  # Those words in a table's narrow cell, if it shows them.

    is_drawn_whole: ClassVar[bool] = False  # `pair` is called once, and not for each round.
    is_all_play_all: ClassVar[bool] = False
    waits_for_results: ClassVar[bool] = True  # Otherwise whoever is free is paired while the others play on.
    follows_results: ClassVar[bool] = False  # Its boards come from earlier results, by `follow_results`.
    has_challenges: ClassVar[bool] = False  # Its boards are challenges, which entrants make within `in_reach`.
    lists_leavers: ClassVar[bool] = False  # Once in its table, even someone with no game stays there after leaving.
    remembers: ClassVar[int] = 0  # How many earlier events `pair` needs in its `History`. With 0, that is empty.
    copies_leavers: ClassVar[bool] = False  # An event that is `like` this one enters those who left it early.

    @property
    def is_one_against_one(self) -> bool:
        return self.board_size == 2

    @property
    def has_tables(self) -> bool:
        """Whether a board can have more than two sides."""
        return self.board_size > 2 * self.side_size

    @property
    def has_groups(self) -> bool:
        """Whether its boxes are of equal standing, and lead to a knock-out. Otherwise a box is above the next."""
        return self.leads_to is not None

    def box_label(self, box: int) -> str:
        return str(box)

    def box_name(self, box: int) -> str:
        """Returns a box's name as it stands in a sentence: "box 2"."""
        return tr("box {number}", number=self.box_label(box))

    def round_name(self, number: int) -> str:
        """Returns a round's name as it stands in a sentence: "round 3"."""
        return tr("round {number}", number=number)

    def takes(self, option: Option) -> bool:
        if option in ("points", "check_in", "seeding", "best_of"):
            return option not in self.option_refusals
        return bool(self.tiebreaks) if option == "tiebreaks" else option in self.options

    def seed(self, event: Snapshot, ratings: Mapping[int, float]) -> list[Entrant]:
        """Returns the entrants in the order of their seeds, each with their box. It is called for the first round."""
        return [entrant._replace(box=0) for entrant in seeding.seeded(event, ratings)]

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
        raise Refusal(
            tr(
                "The draw of {event} is closed. Take it back with /event undo, add them, and draw again.",
                event=event.name,
            )
        )

    def pair_by_hand(self, event: Snapshot, white: int, black: int) -> Changes:
        """Makes two entrants meet in a whole draw. In other formats they are given a board in a round."""
        raise Refusal(tr("The draw of {event} cannot be changed by hand. /event undo takes it back.", event=event.name))

    def missing_games(self, event: Snapshot) -> list[Board]:
        """Returns the games of a whole draw that another program's file lacks, since it lists only rounds so far."""
        return []

    def carry_over(self, earlier: Snapshot, box_size: int) -> list[Entrant] | None:
        """Returns the entrants as they start the next event of this format, or None if they start afresh."""
        return None

    def going_through(self, event: Snapshot) -> int:
        """Returns how many of each group go through, where the format `leads_to` another."""
        return 0

    def in_reach(self, event: Snapshot, entrant: int) -> list[int]:
        """Returns those whom an entrant's position lets them challenge, the nearest first."""
        return []

    def outcome(self, event: Snapshot, board: Board, name: Callable[[int], str]) -> str | None:
        """Returns a sentence on what a board's result did to the table, for a format whose results announce that."""
        return None

    def working(self, event: Snapshot, entrant: int) -> Working | None:
        """Explains an entrant's line, for a format whose table is not the sum of `points_for`."""
        return None

    def scores(self, event: Snapshot) -> dict[int, float]:
        """Returns each entrant's points as the table has them, without the tie-breaks, which are slow to work out."""
        return self.totals(event.entrants, event.boards, event.scoring.points)

    def leaders(self, event: Snapshot) -> dict[int, float]:
        """Returns those who have the most points, with their points; or nobody, until someone has scored."""
        placed = self.turned_up(event.boards)
        scored = {entrant: total for entrant, total in self.scores(event).items() if entrant in placed}
        best = max(scored.values(), default=0)
        return {entrant: total for entrant, total in scored.items() if total == best > 0}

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

    def table(self, event: Snapshot, entrants: Sequence[int], boards: Sequence[Board]) -> list[Line]:
        """Returns the table of one box, best first."""
        totals = self.totals(entrants, boards, event.scoring.points)
        lines = rank_by_points(totals, boards, event.scoring, all_play_all=self.is_all_play_all)
        return best_first(lines, self.turned_up(boards), event.scoring.ranking)

    def bracket(self, event: Snapshot) -> Bracket | None:
        """Returns the bracket to draw, for the layout "bracket"."""
        return None

    def tables(self, event: Snapshot) -> dict[int, list[Line]]:
        """Returns each box's table. Until the first round is posted, everyone is in box 0."""
        if not event.posted:
            return {0: self.table(event, list(event.entrants), [])} if event.entrants else {}
        boxes = by_box(event.entrants.values())
        boards: dict[int, list[Board]] = {box: [] for box in boxes}
        for board in event.boards:
            boards[event.entrants[board.entrants[0]].box].append(board)
        return {box: self.table(event, entrants, boards[box]) for box, entrants in boxes.items()}

    def final_tables(self, event: Snapshot) -> dict[int, list[Line]]:
        """Returns an ended event's tables from its stored ranks, without the tie-breaks, which are slow to work out."""
        scored, tables = self.scores(event), {}
        for box, entrants in by_box(event.entrants.values()).items():
            ranks = {entrant: rank for entrant in entrants if (rank := event.entrants[entrant].final_rank)}
            lines = (Line(e, ranks.get(e, len(ranks) + 1), scored[e], is_placed=e in ranks) for e in entrants)
            tables[box] = sorted(lines, key=lambda line: line.rank)
        return tables

    def tables_for_honours(self, event: Snapshot) -> dict[int, list[Line]]:
        return self.final_tables(event) if event.scoring.has_ended else self.tables(event)

    def honours(self, event: Snapshot, tables: dict[int, list[Line]] | None = None) -> dict[int, Honours]:
        """Returns each box's medals and moves; for an event that is running, as if it ended now."""
        tables = tables or self.tables_for_honours(event)
        return honours(tables, event.entrants.keys() - event.present, event.scoring.ranking)


class WholeDraw(Format):
    """A format whose games are all settled by one draw, so that no round is left to join or to sit out."""

    options: ClassVar[tuple[Option, ...]] = ()
    is_drawn_whole = True
    allows_byes = False
    allows_late_join = False
