"""An event with all its pairings, and so its rounds and its table."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from bot.pairing.boards import Board, TieBreak, bye
from bot.pairing.honours import Honours
from bot.pairing.snapshot import Snapshot
from bot.pairing.table import Line, Scoring
from bot.services.core.tags import ranked_among_themselves
from bot.services.events.margins import Margins, margins, tallies
from bot.services.events.roster import Roster
from bot.storage.pairings import Pairing
from bot.storage.tags import Tag


def is_taken_back(pairing: Pairing) -> bool:
    """Whether it is a challenge whose game was voided, and which is kept only so that the game can be restored.

    It is stored as a double forfeit, which moves nobody. One that an organiser enters has no match.
    """
    return pairing.verdict == "double-forfeit" and pairing.match_id is not None


@dataclass(frozen=True)
class State(Roster):
    pairings: list[Pairing]  # Both posted and planned.

    @cached_property
    def posted(self) -> list[Pairing]:
        newest = self.event.posted
        return [pairing for pairing in self.pairings if pairing.round <= newest]

    @cached_property
    def on_hold(self) -> list[Pairing]:
        """The games that were set by hand for a later round, but in whose place an entrant now has something else.

        They stay stored until that round is posted, so that taking back an absence brings the game back.
        """
        later = [] if self.format.is_drawn_whole else [p for p in self.pairings if p.round > self.event.posted]
        newest = {(p.round, entrant): p.id for p in sorted(later, key=lambda p: p.id) for entrant in p.entrants}
        return [p for p in later if p.is_unplayed and any(newest[p.round, entrant] != p.id for entrant in p.entrants)]

    @cached_property
    def undecided(self) -> list[Pairing]:
        """The posted games that have no confirmed result."""
        return [pairing for pairing in self.posted if not pairing.ending]

    @cached_property
    def unplayed(self) -> list[Pairing]:
        return [pairing for pairing in self.undecided if pairing.is_unplayed]

    @property
    def is_in_play(self) -> bool:
        """Whether the newest round still has a game to play, so that a latecomer could have one too."""
        return not self.format.is_drawn_whole and any(game.is_due for game in self.of_round(self.event.posted))

    @property
    def without_a_board(self) -> list[int]:
        """The entrants who have nothing in the newest round but at most an announced absence."""
        taken = [p for p in self.of_round(self.event.posted) if p.verdict != self.format.absence]
        playing = [pairing for pairing in self.unplayed if pairing.is_due]
        busy = {entrant for pairing in (*taken, *playing) for entrant in pairing.entrants}
        return [entrant for entrant in self.present if entrant not in busy]

    @cached_property
    def waiting(self) -> list[int]:
        """The entrants who came late for the newest round this evening, and have no game yet."""
        late = {entrant for entrant in self.present if self.entrants[entrant].late_for == self.event.posted}
        return [entrant for entrant in self.without_a_board if entrant in late] if late and self.event.posted else []

    @cached_property
    def late_byes(self) -> list[Board]:
        """The byes of those who are `waiting`. They are stored only when the wait ends, since a game may yet come."""
        kind = self.format.late_bye
        return [bye(self.event.posted, entrant, kind) for entrant in self.waiting] if kind else []

    @cached_property
    def outdated_absences(self) -> list[Pairing]:
        """The announced absences that `late_byes` take the place of."""
        late = {board.white for board in self.late_byes}
        return [p for p in self.of_round(self.event.posted) if p.entrants[0] in late] if late else []

    @cached_property
    def boards(self) -> list[Board]:
        counted = (p for p in self.posted if not (is_taken_back(p) or p in self.outdated_absences))
        return [*(pairing.as_board() for pairing in counted), *self.late_byes]

    @property
    def current_round(self) -> int:
        """The round to show: the newest, or in a whole draw the first that still has a game open."""
        open_rounds = (pairing.round for pairing in self.undecided)
        return next(open_rounds, self.event.posted) if self.format.is_drawn_whole else self.event.posted

    def of_round(self, number: int) -> list[Pairing]:
        return [pairing for pairing in self.pairings if pairing.round == number and pairing not in self.on_hold]

    def pairings_of(self, boards: Sequence[Board]) -> list[Pairing]:
        """Returns the stored pairing of each board that a format has named."""
        by_id = {pairing.id: pairing for pairing in self.pairings} if boards else {}
        return [by_id[board.id] for board in boards]

    @cached_property
    def snapshot(self) -> Snapshot:
        """The event as its format sees it."""
        event = self.event
        return Snapshot(
            event.name,
            self.entrants,
            Scoring(event.points, event.tiebreaks, event.started, event.ranking, event.status == "ended"),
            self.boards,
            [p.as_board() for p in self.pairings if p.round > event.posted and p not in self.on_hold],
            event.posted,
            event.rounds,
            event.box_size,
            event.top_has_white,
            event.top_value,
            event.reach,
            event.seeding,
            event.top,
            event.third_place,
            event.courts,
            event.table_size,
        )

    @cached_property
    def margins(self) -> Margins:
        return margins(self.posted, self.event.ranking)

    @cached_property
    def shown_tiebreaks(self) -> list[TieBreak]:
        """The tie-breaks that people see. The score difference is left out until a game has a score."""
        return [name for name in self.event.tiebreaks if name != "score_difference" or self.margins.by_pairing]

    def snapshot_with_margins(self) -> Snapshot:
        """Returns the snapshot for working out tie-breaks. Margins are slow to read, so others go without."""
        found = self.margins.by_pairing
        counted = tallies(self.posted, self.event.best_of) if self.counts_sets else {}
        boards = [b._replace(margin=found[b.id], tally=counted.get(b.id)) if b.id in found else b for b in self.boards]
        return replace(self.snapshot, boards=boards)

    def totals(self) -> dict[int, float]:
        return self.format.scores(self.snapshot)

    def outcome(self, pairing: Pairing) -> str | None:
        return self.format.outcome(self.snapshot, pairing.as_board(), self.name)

    def tables(self, tag: Tag | None = None) -> dict[int, list[Line]]:
        """Returns each box's table. With a tag it holds only those who have that, ranked among themselves."""
        tables = self.format.tables(self.snapshot_with_margins())
        if tag is None:
            return tables
        tagged = {box: [line for line in lines if self.has_tag(line.entrant, tag)] for box, lines in tables.items()}
        return {box: ranked_among_themselves(lines) for box, lines in tagged.items() if lines}

    def is_still_in(self, line: Line) -> bool:
        """Whether a line's first place means only that its entrant is not out of a bracket that is being played."""
        return (
            self.format.follows_results and self.event.status == "running" and line.rank == 1 and bool(self.undecided)
        )

    def final_tables(self) -> dict[int, list[Line]]:
        return self.format.final_tables(self.snapshot)

    def honours(self) -> dict[int, Honours]:
        """Returns each box's medals and moves, once the event has ended."""
        return self.format.honours(self.snapshot)

    def winners(self) -> list[int]:
        """Returns the winners of an event that has ended. In a box league, they are those of the top box."""
        return next((box.winners for box in self.honours().values()), [])
