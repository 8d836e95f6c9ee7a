"""A knock-out: seeded, with byes for the top seeds, and winners who move on by themselves."""

from collections.abc import Iterable, Mapping, Sequence
from typing import ClassVar

from bot.errors import Refusal
from bot.language import Phrase, tr
from bot.pairing import seeding
from bot.pairing.boards import Board
from bot.pairing.brackets import Bracket, size_for
from bot.pairing.format import Option, WholeDraw
from bot.pairing.snapshot import Changes, Entrant, NextRound, Snapshot
from bot.pairing.table import Line, best_first

_BY_THE_BRACKET = Phrase("A knock-out's bracket decides its rounds and its ranks. Leave out rounds and tiebreaks.")


def _as_advanced(boards: Iterable[Board]) -> list[Board]:
    """Gives each board the ending that the bracket went on from, which a late correction does not change."""
    return [board._replace(ending=board.advanced) for board in boards]


class Knockout(WholeDraw):
    key = "knockout"
    title = Phrase("Knock-out")
    summary = Phrase("One loss, and you are out")
    options: ClassVar[tuple[Option, ...]] = ("third_place",)
    option_refusals: ClassVar[Mapping[Option, Phrase]] = {"rounds": _BY_THE_BRACKET, "tiebreaks": _BY_THE_BRACKET}
    tiebreaks = ()
    allows_draws = False
    has_colours = False
    ranks_by_points = False
    caption = Phrase("Ranked by how long each lasted")
    layout = "bracket"
    follows_results = True
    is_double: ClassVar[bool] = False

    def _bracket(self, event: Snapshot, entrants: Iterable[int], boards: Iterable[Board]) -> Bracket:
        return Bracket(list(entrants), _as_advanced(boards), double=self.is_double, third_place=event.third_place)

    def _played_misfits(self, event: Snapshot, entrants: Iterable[int], boards: Sequence[Board]) -> list[Board]:
        """Returns the boards that have a result, but whose entrants would not meet there in this bracket."""
        bracket = self._bracket(event, entrants, boards)
        return [board for board in boards if board.has_result and not bracket.fits(board)]

    def bracket(self, event: Snapshot) -> Bracket:
        return self._bracket(event, event.entrants, event.boards)

    def seed(self, event: Snapshot, ratings: Mapping[int, float]) -> list[Entrant]:
        order = super().seed(event, ratings)
        has_groups = len({earlier.group for earlier in event.earlier_places.values()}) > 1
        return seeding.group_mates_apart(event, order) if has_groups else order

    def pair(self, event: Snapshot, wanted: NextRound) -> list[Board]:
        """Returns no boards, since `follow_results` adds every one that is due, the first round's too."""
        return []

    def follow_results(self, event: Snapshot) -> Changes:
        boards, advanced, outdated = sorted(event.boards, key=lambda board: board.node or 0), [], []
        for index, old in enumerate(boards):
            if old.advanced == old.ending:
                continue
            new = old._replace(advanced=old.ending)
            # A first result always takes effect. A correction does not if it would undo games that have been played.
            corrected = [*boards[:index], new, *boards[index + 1 :]]
            if old.advanced and (played := self._played_misfits(event, event.entrants, corrected)):
                outdated += played
            else:
                boards[index] = new
                advanced.append(new)
        bracket = self._bracket(event, event.entrants, boards)
        filled = {board.node for board in boards if bracket.fits(board)}
        return Changes(
            added=[board for node, board in bracket.due.items() if node not in filled],
            removed=[board for board in boards if not bracket.fits(board)],
            advanced=advanced,
            outdated=outdated,
        )

    def add_late(self, event: Snapshot, late: Sequence[int], ratings: Mapping[int, float]) -> Changes:
        """Checks that each can take the place of a bye. `follow_results` then makes their board."""
        is_full = size_for(len(event.entrants)) != size_for(len(event.entrants) - len(late))
        if is_full or self._played_misfits(event, event.entrants, event.boards):
            raise Refusal(
                tr(
                    "The bracket of {event} has no bye left to give up. "
                    "Take the draw back with /event undo, add them, and draw again.",
                    event=event.name,
                )
            )
        return Changes()

    def pair_by_hand(self, event: Snapshot, white: int, black: int) -> Changes:
        """Makes the two meet in the first round: one swaps seeds with the opponent of the other."""
        first_round = [board for board in event.boards if board.round == 1 and not board.is_bye]
        opponents = {one: other for board in first_round for one, other in (board.entrants, board.entrants[::-1])}
        stays, moves = (white, black) if white in opponents else (black, white)
        displaced = opponents.get(stays, moves)
        order = [{moves: displaced, displaced: moves}.get(entrant, entrant) for entrant in event.entrants]
        if displaced == moves or self._played_misfits(event, order, event.boards):
            raise Refusal(
                tr("In a bracket I can only swap places in the first round, among games that are not yet played.")
            )
        one, other = event.entrants[moves], event.entrants[displaced]
        return Changes(entrants=[one._replace(seed=other.seed), other._replace(seed=one.seed)])

    def turned_up(self, boards: Iterable[Board]) -> set[int]:
        """A bracket's byes go to the top seeds, so they do not show who was there."""
        return super().turned_up(board for board in boards if not board.is_bye)

    def table(self, event: Snapshot, entrants: Sequence[int], boards: Sequence[Board]) -> list[Line]:
        """Ranks by how long each lasted. Until the end, those who are still in stay on top, even with no game."""
        ranks, scoring = self._bracket(event, entrants, boards).ranks(), event.scoring
        games = _as_advanced(board for board in boards if not board.is_bye)
        won = self.totals(entrants, games, scoring.points)
        still_in = {entrant for entrant in entrants if ranks[entrant] == 1 and not scoring.has_ended}
        lines = [Line(entrant, ranks[entrant], won[entrant]) for entrant in entrants]
        return best_first(lines, self.turned_up(games) | still_in, scoring.ranking)
