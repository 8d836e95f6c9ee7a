"""Confirms or cancels an open report, or counts it when its time is up."""

from typing import Literal

from bot.errors import Refusal
from bot.figures import whole
from bot.formats.lineups import describe
from bot.ladder import confirmation
from bot.language import tr
from bot.services.core import changes, log, people, podiums
from bot.services.core.changes import Change, ChangeResult
from bot.services.core.context import Context
from bot.services.core.log_entries import LogEntry, LogKind, log_entry, result_of
from bot.services.matches import lifecycle, turns
from bot.services.matches.views import (
    MatchRef,
    MatchView,
    Moves,
    RankMove,
    find_match,
    find_open,
    message_view,
    placed_today,
    view_of,
)
from bot.services.viewing import leaderboards
from bot.storage import deadlines, matches, trails
from bot.storage.ladders import Ladder
from bot.storage.matches import Match


def log_action(ctx: Context, done: LogEntry) -> None:
    log.note(ctx, people.enrol(ctx, ctx.person).id, done)


def overruled(ctx: Context, match: Match) -> list[int]:
    """Returns the members on the other sides if the caller, who is changing the match, played in it."""
    own_side = match.lineup.side_of(people.me(ctx))
    if own_side is None:
        return []
    known = people.by_ids(ctx, match.lineup.players)
    return [p for p in match.lineup.players if match.lineup.side_of(p) != own_side and known[p].discord_id]


def overruling(ctx: Context, old: Match, new: Match) -> dict[str, object]:
    """Returns the log's details of whom the caller has passed over, in changing a match that they played in.

    Counting a report as it stands overrules only those who dispute it. If nobody does, the log names the silent.
    """
    others = overruled(ctx, old)
    is_as_reported = (old.lineup, old.score, old.moment) == (new.lineup, new.score, new.moment)
    if not (others and old.is_open and new.status == "counted" and is_as_reported):
        return {"overruled": others}
    answers = dict(zip(old.lineup.players, old.agrees, strict=True))
    if against := [player for player in others if player in confirmation.disputers(old.lineup, old.agrees)]:
        return {"overruled": against}
    return {"overruled": [player for player in others if answers[player] is None], "were_silent": True}


def count(ctx: Context, old: Match, new: Match) -> MatchView:
    """Counts a report from when it was played, and stores how its players' ranks moved."""
    before = placed_today(ctx, new).places
    match = lifecycle.update(ctx, old, new._replace(status="counted"))
    if channel_id := match.channel_id or ctx.caller.channel_id:
        podiums.post_changes(ctx, channel_id)
    after = placed_today(ctx, match)
    just_after = trails.table_before(ctx.db, match.ladder_id, after.places, (match.played_at, match.entry + 1))
    ranks = {
        player: RankMove(
            before[player].rank if player in before else None, place.rank, whole(just_after[player].rating)
        )
        for player, place in after.places.items()
    }
    risen = [player for player, move in ranks.items() if move.after == 1 and player in before and move.before != 1]
    leads_alone = risen and [row.rank for row in leaderboards.top(ctx, ctx.ladder(match.ladder_id), 2)] != [1, 1]
    returning = [note.subject_id for note in ctx.notes.on("unretired player")]
    moves = Moves(ranks, risen[0] if leads_alone else None, returning)
    return message_view(ctx, matches.set_moves(ctx.db, match, moves.dumps()), after)


def settle_answers(ctx: Context, old: Match, new: Match) -> MatchView:
    """Gives a report the status that its players' answers add up to."""
    if not (turns.awaited(new, ctx.ladder(new.ladder_id)) or new.is_held):
        return count(ctx, old, new)
    against = confirmation.disputers(new.lineup, new.agrees)
    if new.correction:
        new = new._replace(correction=new.correction.kept_for(list(map(new.lineup.players.index, against))))
    return message_view(ctx, lifecycle.update(ctx, old, new._replace(status="disputed" if against else "waiting")))


def may_confirm(ctx: Context, match: Match, me: int | None) -> bool:
    """Whether the caller may confirm the report.

    An organiser who played has only a player's say, unless only guests or suspended members are left to answer.
    """
    if me not in match.lineup.players:
        return ctx.is_organiser
    awaited = turns.awaited(match, ctx.ladder(match.ladder_id))
    return me in awaited or (ctx.is_organiser and not any(p.can_answer for p in people.by_ids(ctx, awaited).values()))


def follow_settings(ctx: Context, ladder: Ladder) -> None:
    """Settles the ladder's open reports again, after its rule for confirming reports has changed."""
    for match in matches.open_reports(ctx.db, ctx.server.id):
        if match.ladder_id == ladder.id:
            if ladder.confirmation != "automatic":
                deadlines.clear(ctx.db, match.id, "count")
            settle_answers(ctx, match, matches.by_id(ctx.db, match.id))


def _check_version(ctx: Context, match: Match, version: int) -> None:
    """Refuses if the result has changed since the button was shown, so that nobody confirms what they did not see."""
    if version != match.version:
        said = describe(match.lineup, view_of(ctx, match).name, match.score, match.title)
        raise Refusal(
            tr(
                "#{number} has been changed, and now says: {result}. If that is right, confirm it in /pending.",
                number=match.number,
                result=said,
            )
        )


def confirm(ctx: Context, which: MatchRef, version: int) -> MatchView:
    """Confirms a report for the caller. A settled match is only shown, so a second press is harmless."""
    match, me = find_match(ctx, which), people.me(ctx)
    if not match.is_open:
        return message_view(ctx, match)
    if me in match.lineup.players:
        people.check_caller(ctx)
    _check_version(ctx, match, version)
    if me is not None and me in turns.awaited(match, ctx.ladder(match.ladder_id)):
        people.enrol(ctx, ctx.person)
        return settle_answers(ctx, match, match.answered(me, True))
    if may_confirm(ctx, match, me):
        log_action(ctx, log_entry(LogKind.ACCEPT, match=match.number, result=result_of(match)))
        return count(ctx, match, match)
    if me in match.lineup.players and match.is_held:
        raise Refusal(tr("Your side has agreed to this already. It waits for an organiser."))
    if me in match.lineup.players:
        raise Refusal(
            tr("Your side has agreed to this already. The other side confirms it, or an organiser who did not play.")
        )
    raise Refusal(tr("You did not play in this match. The other side confirms it, or an organiser."))


class Overrule(Change):
    """An organiser counts or cancels a report, even one of their own game.

    That is allowed since a club may have no other organiser, and the log entry names who was overruled.
    """

    match: MatchRef
    status: Literal["counted", "cancelled"]
    title: str | None = None  # The title to give the report, if it names none.

    def make(self, ctx: Context) -> ChangeResult:
        match = lifecycle.add_title(ctx, find_open(ctx, self.match), self.title)
        new = lifecycle.update(ctx, match, match._replace(status=self.status))
        kind = LogKind.ACCEPT if self.status == "counted" else LogKind.DROP
        return ChangeResult(log_entry(kind, match=match.number, result=result_of(match), **overruling(ctx, match, new)))


def uphold(ctx: Context, which: MatchRef, version: int) -> Overrule:
    """Returns the change by which an organiser counts an open report as it was reported."""
    ctx.require_organiser()
    _check_version(ctx, find_open(ctx, which), version)
    return Overrule(match=which, status="counted")


def cancel(ctx: Context, which: int | MatchRef) -> MatchView | Change:
    match, me = find_open(ctx, which), people.me(ctx)
    if me != match.reporter:
        if not ctx.is_organiser:
            raise Refusal(tr("Only the reporter or an organiser can cancel a report. If it is wrong, press Dispute."))
        if overruled(ctx, match):
            return changes.preview_instead(ctx, Overrule(match=MatchRef(match.number, match.tag), status="cancelled"))
        log_action(ctx, log_entry(LogKind.DROP, match=match.number, result=result_of(match)))
    return message_view(ctx, lifecycle.update(ctx, match, match._replace(status="cancelled")))


def count_unanswered(ctx: Context, match_id: int) -> None:
    match = matches.by_id(ctx.db, match_id)
    count(ctx, match, match)
