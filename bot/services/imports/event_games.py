"""What a sheet or a TRF file adds to an event."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from bot.errors import Refusal
from bot.language import tr, tr_count
from bot.services.core.changes import Section
from bot.services.core.context import Context
from bot.services.events import pages, updates
from bot.services.events.finding import find
from bot.services.events.state import State
from bot.services.imports.plan import Plan
from bot.services.matches.gate import ClearedRows
from bot.services.matches.same_game import Game, Identities, TargetBoard
from bot.services.matches.views import find_match
from bot.storage import events, pairings
from bot.storage.pairings import Pairing
from bot.words import listed


@dataclass
class EventGames:
    state: State
    boards: dict[int, TargetBoard] = field(default_factory=dict)  # The board that each row's game is for.
    verdicts: list[Pairing] = field(default_factory=list)  # Byes, forfeits and unrated games, to be saved.
    is_new: bool = False  # The file makes the event.
    best_of: int | None = None  # A new event gets it only after its games, since earlier rounds may have been shorter.
    has_news: bool = False  # The event gains something besides games.
    notes: list[str] = field(default_factory=list)
    differing: list[Pairing] = field(default_factory=list)  # Pairings for which the file has another result.

    def fill_in_titles(self, plan: Plan) -> None:
        """Gives the event's title to each row that is for a board, and that names none."""
        if title := self.state.title:
            plan.games = [g._replace(title=g.title or title) if g.key in self.boards else g for g in plan.games]

    def are_in_sight(self, ctx: Context, plan: Plan) -> bool:
        """Whether the event's rounds show all that the plan adds, so that it needs no announcement."""
        rounds = {pairing.round for pairing in (*self.verdicts, *(board.pairing for board in self.boards.values()))}
        has_friendlies = any(game.key not in self.boards for game in plan.games)
        return not has_friendlies and all(pages.keeps_result(ctx, self.state.event, number) for number in rounds)

    def taken_up(self, ctx: Context, repeats: Iterable[tuple[Game, int]]) -> dict[int, int]:
        """Returns the number of each stored friendly that a row repeats and that can be its board's game, by row."""
        found, who = {}, Identities(ctx)
        for game, number in repeats:
            if board := self.boards.get(game.key):
                match = find_match(ctx, number)
                is_free = match.stands and not pairings.of_match(ctx.db, match.id)
                played = self.state.as_played(board.pairing, match.lineup.sides)
                fits = self.state.match_sides(played, match.lineup.sides) is not None
                if is_free and fits and who.is_same_result(game.lineup, match.lineup):
                    found[game.key] = number
        return found

    def check_is_no_copy(self, cleared: ClearedRows) -> None:
        """Refuses to make a new event from a file whose games are nearly all another event's."""
        if self.is_new and cleared.on_other_boards > max(2, 0.9 * len(self.boards)):
            raise Refusal(
                tr("These games are in an event here already, so nothing was added. /event list shows them all.")
            )

    def save(self, ctx: Context, batch_id: int, numbers: Mapping[int, int]) -> Section:
        """Links each row's match to its board, and saves the verdicts. `numbers` holds each row's match number."""
        state, linked = self.state, [row for row in self.boards if row in numbers]
        for row in linked:
            match = find_match(ctx, numbers[row])
            pairing = updates.link(ctx, state, self.boards[row].pairing, match)
            if match.batch_id != batch_id:  # A stored friendly, which undoing the batch must make a friendly again.
                pairings.save(ctx.db, pairing._replace(batch_id=batch_id))
                ctx.touch("match", match.id)
        for pairing in self.verdicts:
            pairings.save(ctx.db, pairing._replace(match_id=None, batch_id=batch_id))
        if self.is_new:
            events.save(ctx.db, find(ctx, state.event.id)._replace(batch_id=batch_id, best_of=self.best_of))
        updates.refresh(ctx, state.event.id)
        gains = listed([tr_count("{count} game", "{count} games", len(linked)), *self._counted_verdicts()])
        gets = [tr("{event} gets {games}.", event=state.event.name, games=gains)] if linked or self.has_news else []
        return tr("Event"), [*gets, *self.notes]

    def _counted_verdicts(self) -> list[str]:
        kinds = Counter("forfeit" if p.is_forfeit else "bye" if p.is_bye else "unrated" for p in self.verdicts)
        worded = {
            "forfeit": tr_count("{count} forfeit", "{count} forfeits", kinds["forfeit"]),
            "bye": tr_count("{count} bye", "{count} byes", kinds["bye"]),
            "unrated": tr_count("{count} unrated game", "{count} unrated games", kinds["unrated"]),
        }
        return [worded[kind] for kind in kinds]
