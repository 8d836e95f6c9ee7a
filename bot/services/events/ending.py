"""Ending an event, and its podium."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple, Self

from bot.errors import Refusal
from bot.ladder.statistics import UPSET_GAP
from bot.language import tr
from bot.pairing.boards import Side
from bot.services.core.changes import ChangeResult
from bot.services.core.context import Context
from bot.services.core.log_entries import LogKind, log_entry
from bot.services.events import late_byes, leavers, player_changes, round_pairing, updates
from bot.services.events.loading import load, load_running
from bot.services.events.rounds import OnEvent
from bot.services.events.state import State
from bot.services.events.wording import called_off_challenges, podium_lines, tag_lines
from bot.storage import events, matches, messages, pairings, tags, trails
from bot.storage.events import Event
from bot.storage.tags import Tag
from bot.words import with_label


class Upset(NamedTuple):
    gap: float  # How much higher the loser was rated.
    winner: Side
    loser: Side


@dataclass(frozen=True)
class Podium:
    state: State
    gain: tuple[str, float] | None  # The player who gained most rating.
    upset: Upset | None
    tags: list[Tag]
    later: list[Event]  # The events in which its best play on.


def podium(ctx: Context, event_id: int) -> Podium:
    state = load(ctx, event_id)
    gains: Counter[int] = Counter()
    upsets = []
    for pairing in state.posted if state.event.status == "ended" else ():
        if not (pairing.game and pairing.ending and pairing.match_id):
            continue
        match = matches.by_id(ctx.db, pairing.match_id)
        after = trails.table_before(ctx.db, state.ladder.id, match.lineup.players, (match.played_at, match.entry + 1))
        gains.update({player: standing.rating - standing.before for player, standing in after.items()})
        if len(pairing.sides) == 2 and pairing.ending != "draw":
            winner, loser = (0, 1) if pairing.ending == "win" else (1, 0)
            # Each side's players faced the rating that the other side had.
            faced = [after[match.lineup.sides[side][0]].faced for side in pairing.match_sides]
            upsets.append(Upset(faced[winner] - faced[loser], pairing.sides[winner], pairing.sides[loser]))
    names = {player.id: player.name for team in state.teams.values() for player in team}
    gain = next(
        ((names[player], gained) for player, gained in gains.most_common(1) if gained > 0 and player in names), None
    )
    upset = max((upset for upset in upsets if upset.gap >= UPSET_GAP), default=None)
    return Podium(state, gain, upset, tags.of_server(ctx.db, ctx.server.id), events.cuts_of(ctx.db, state.event))


class EndEvent(OnEvent):
    undo: bool = False
    skip_unplayed: bool = False

    def resolved(self, ctx: Context) -> Self:
        if self.undo and self.event is None and (ended := events.newest_ended(ctx.db, ctx.server.id)):
            return self.model_copy(update={"event": ended.id})
        return super().resolved(ctx)

    def make(self, ctx: Context) -> ChangeResult:
        state = load(ctx, self.event)
        event = state.event
        if self.undo:
            return self._reopen(ctx, state)
        if event.status != "running":
            raise Refusal(tr("{event} is over already. /event show has its table.", event=event.name))
        if not any(pairing.has_result for pairing in state.pairings):
            updates.call_off(ctx, state)
            updates.refresh(ctx, event.id)
            done = log_entry(LogKind.CALL_OFF_EVENT, event=event.name)
            return ChangeResult(done, is_public=False, notes=[called_off_challenges(state)])
        late_byes.store(ctx, state)
        state = self._without_plans(ctx, state)
        round_pairing.check_all_decided(state, "end", may_skip_unplayed=self.skip_unplayed)
        forfeited = []
        while forfeits := leavers.forfeits(state):
            forfeited += leavers.confirm_forfeits(ctx, state, forfeits)[1]
            state = updates.refresh(ctx, event.id)
        note = tr("Forfeited by leaving"), forfeited
        # A forfeit may bring a new game.
        round_pairing.check_all_decided(state, "end", may_skip_unplayed=self.skip_unplayed)
        events.save(ctx.db, state.event._replace(status="ended"))
        channel_id = event.channel_id or ctx.caller.channel_id
        if channel_id:
            messages.add(ctx.db, ctx.server.id, "podium", event.id, channel_id)
        called_off, state = called_off_challenges(state), updates.refresh(ctx, event.id)
        unplayed = [state.labels(state.unplayed)] if state.unplayed else []
        best = [with_label(*line) for line in tag_lines(state, tags.of_server(ctx.db, ctx.server.id), state.name)]
        notes = [
            (tr("Podium"), podium_lines(state, state.name) + best),
            note,
            (tr("Left unplayed, for no points"), unplayed),
        ]
        return ChangeResult(log_entry(LogKind.END_EVENT, event=event.name), is_public=False, notes=[*notes, called_off])

    @staticmethod
    def _without_plans(ctx: Context, state: State) -> State:
        """Drops the games that were only planned. A round that was taken back is posted again if it has a result.

        Planned byes stay, for that round or for when the event is reopened.
        """
        later = [pairing for pairing in state.pairings if pairing.round > state.event.posted]
        pairings.remove(ctx.db, [pairing for pairing in later if pairing.is_unplayed])
        posted = max([state.event.posted, *(pairing.round for pairing in later if pairing.has_result)])
        events.save(ctx.db, state.event._replace(posted=posted))
        return load(ctx, state.event.id)

    @staticmethod
    def _reopen(ctx: Context, state: State) -> ChangeResult:
        if state.event.status != "ended":
            raise Refusal(tr("{event} has not ended, so there is nothing to undo.", event=state.event.name))
        events.save(ctx.db, state.event._replace(status="running", ranking="played first"))
        events.clear_placings(ctx.db, state.event.id)
        load_running(ctx, state.event.id)
        player_changes.follow_players(ctx)
        return ChangeResult(log_entry(LogKind.REOPEN_EVENT, event=state.event.name), needs_preview=False)
