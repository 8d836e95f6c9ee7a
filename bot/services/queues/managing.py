"""What organisers do to a queue: open, close or clear it, and replace a player in it or in the teams that it made."""

from bot.errors import Refusal, check_range
from bot.language import tr
from bot.pairing.teams import MOST_PLAYERS
from bot.services import teams
from bot.services.core import people
from bot.services.core.changes import Change, ChangeResult
from bot.services.core.context import Context, Who
from bot.services.core.log_entries import LogEntry, LogKind, log_entry
from bot.services.core.proposals import OnLadder
from bot.services.queues import advancing
from bot.services.queues.line import Line, find, load
from bot.services.teams import TeamsView
from bot.storage import messages, queues
from bot.storage.players import Player
from bot.storage.queues import Place, Queue

MOST_OPEN = 50  # Past it, the longest unused is closed, since a queue in a deleted channel cannot be closed by hand.


def _quietly(done: LogEntry, *notes: str) -> ChangeResult:
    """The queue's own card shows the change to everyone."""
    return ChangeResult(done, needs_preview=False, is_public=False, notes=[(tr("The queue"), notes)])


def _close(ctx: Context, queue: Queue) -> None:
    advancing.end_check(ctx, queue, "called off")
    queues.remove(ctx.db, queue.id)
    ctx.touch("queue", queue.id)


class OpenQueue(Change, OnLadder):
    """Opens a queue in the caller's channel. If that queue is open already, its card is posted again further down."""

    size: int
    teams: int = 2

    def make(self, ctx: Context) -> ChangeResult:
        db, ladder = ctx.db, ctx.ladder(self.ladder, in_play=True)
        check_range(tr("The size, which is everyone in a match,"), self.size, 2, MOST_PLAYERS)
        check_range(tr("The number of teams"), self.teams, 2, min(self.size, teams.MOST_TEAMS))
        teams.check_can_split(ctx, ladder, self.size, self.teams)
        wanted = Queue(0, ladder.id, ctx.caller.channel_id or 0, self.size, self.teams)
        queue, notes = queues.in_channel(db, ctx.server.id, wanted.channel_id), []
        if queue and queue._replace(id=0) != wanted:
            raise Refusal(
                tr("This channel has another queue. Use /queue close first, or open this one somewhere else.")
            )
        if queue:
            for earlier in messages.of_subject(db, ctx.server.id, "queue", queue.id):
                messages.change_kind(db, earlier, "moved queue")
            notes.append(tr("It was open already. Its card has moved down, and everyone keeps their place."))
        elif len(others := queues.of_server(db, ctx.server.id)) >= MOST_OPEN:
            _close(ctx, others[0])
            notes.append(
                tr("A server keeps {most} queues, so the one that was unused for longest is closed.", most=MOST_OPEN)
            )
        queue = queue or queues.add(db, ctx.server.id, wanted, ctx.now)
        ctx.post("queue", queue.id, queue.channel_id)
        return _quietly(log_entry(LogKind.OPEN_QUEUE, size=self.size, ladder=ladder.name), *notes)


class _OnQueue(Change):
    queue_id: int = 0  # 0 for the channel's.

    def _logged(self, ctx: Context, kind: LogKind, queue: Queue, **details: object) -> ChangeResult:
        return _quietly(log_entry(kind, size=queue.size, ladder=ctx.ladder(queue.ladder_id).name, **details))


class CloseQueue(_OnQueue):
    def make(self, ctx: Context) -> ChangeResult:
        queue = find(ctx, self.queue_id)
        _close(ctx, queue)
        return self._logged(ctx, LogKind.CLOSE_QUEUE, queue)


class ClearQueue(_OnQueue):
    def make(self, ctx: Context) -> ChangeResult:
        queue = find(ctx, self.queue_id)
        queues.remove_places(ctx.db, queues.places(ctx.db, queue.id))
        advancing.advance(ctx, queue)
        return self._logged(ctx, LogKind.CLEAR_QUEUE, queue)


def _substitute(ctx: Context, who: Who) -> Player:
    """Returns the record of the member whom an organiser has picked, if they may play."""
    if isinstance(who, str):  # A picked member who has left is read as the text of their mention.
        raise Refusal(tr("That person is not on this server. Pick another member."))
    record = people.enrol(ctx, who)
    people.check_not_suspended(ctx, people.current(ctx, record))
    return record


class ReplaceInQueue(_OnQueue):
    """Takes a player out of a queue. A member who is named gets their place; otherwise everyone behind moves up."""

    player_id: int
    substitute: Who | None = None

    def make(self, ctx: Context) -> ChangeResult:
        queue, player = find(ctx, self.queue_id), people.by_id(ctx, self.player_id)
        line, record = load(ctx, queue), self.substitute and _substitute(ctx, self.substitute)
        leaver = line.of(player.id)
        if leaver is None:
            raise Refusal(
                tr("{name} is no longer in the queue. If the teams are made, replace them there.", name=player.name)
            )
        if not record:
            queues.remove_player(ctx.db, player.id, queue.id)
            advancing.advance(ctx, queue)
            return self._logged(ctx, LogKind.TAKE_FROM_QUEUE, queue, player=player.id)
        if (own := line.of(record.counts_as)) and (own.place.call_id or own.place.id <= leaver.place.id):
            raise Refusal(tr("{name} has as good a place already. Pick someone else, or nobody.", name=own.player.name))
        queues.remove_player(ctx.db, record.counts_as, queue.id)
        queues.save_places(ctx.db, [Place(leaver.place.id, record.id, ctx.now + advancing.PLACE_LASTS)])
        advancing.advance(ctx, queue)
        return self._logged(ctx, LogKind.REPLACE_IN_QUEUE, queue, player=player.id, other=record.counts_as)


class ReplaceInTeams(Change):
    """Gives a player's seat to a substitute. A new card is posted, so that no old button can report the new teams."""

    offer_id: int
    player_id: int
    substitute: Who

    def make(self, ctx: Context) -> ChangeResult:
        player = people.by_id(ctx, self.player_id)
        substitute = people.current(ctx, _substitute(ctx, self.substitute))
        offer_id = teams.offer_with_substitute(ctx, unplayed_teams(ctx, self.offer_id), player, substitute)
        ctx.post("teams", offer_id, ctx.caller.channel_id or 0)
        advancing.take_out_of_all(ctx, [substitute.id])
        done = log_entry(LogKind.REPLACE_IN_TEAMS, player=player.id, other=substitute.id)
        return _quietly(done)


def to_manage(ctx: Context, queue_id: int) -> Line:
    ctx.require_organiser(tr("Only an organiser can clear a queue or replace a player in it."))
    return load(ctx, find(ctx, queue_id))


def unplayed_teams(ctx: Context, offer_id: int) -> TeamsView:
    """Returns teams in which the caller may still replace a player."""
    ctx.require_organiser(tr("Only an organiser can replace a player."))
    view = teams.view(ctx, offer_id)
    if view.is_replaced:
        raise Refusal(str(teams.REPLACED))
    if view.result:
        raise Refusal(
            tr("These teams have played #{number}. Change its players with /fix edit.", number=view.result.match.number)
        )
    return view
