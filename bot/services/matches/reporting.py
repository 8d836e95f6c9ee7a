"""Entering a match from chat, as a player's report or an organiser's record."""

from dataclasses import dataclass
from typing import Self

from bot.errors import Refusal
from bot.formats.scores import checked_score, points_of
from bot.ladder.facts import Lineup
from bot.ratings.system import DAY
from bot.services import changes, people, requests
from bot.services.changes import Attempt, Change, ChangeResult
from bot.services.context import Context, Who
from bot.services.deeds import Kind, deed, result_of
from bot.services.matches import confirming, lifecycle
from bot.services.matches.views import MatchRef, MatchView, find_match, has_message, message_view, view_of
from bot.storage import matches, rulings, trails
from bot.storage.ladders import Ladder
from bot.storage.matches import Match, NewMatch, Origin

HOUR = 3_600_000
REPEAT_WINDOW = 2 * HOUR
MEMBER_BACKDATING_DAYS = 7
MAX_WAITING_REPORTS = 20


class Entry(requests.OnLadder, requests.AtTime):
    sides: tuple[tuple[Who, ...], ...]
    places: tuple[int, ...]
    score: str | None = None
    is_record: bool = False


@dataclass(frozen=True)
class MaybeRepeat:
    earlier: MatchView
    request_id: int


def _lineups(ctx: Context, entry: Entry, ladder: Ladder) -> tuple[Lineup, Lineup]:
    """As entered, and as it counts after merges."""
    sides = [[people.enrol(ctx, who) for who in side] for side in entry.sides]
    entered = people.lineup_of(sides, entry.places, ctx.system(ladder))
    records = [record for side in sides for record in side]
    for record in records:
        if record.forgotten:
            raise Refusal(f"{record.name} has been forgotten, and takes no new matches. Add a new player instead.")
        if record.discord_id and not record.merged_into:
            standing = trails.before(ctx.db, ladder.id, record.id)
            if not (standing and standing.games):
                people.offer_links(ctx, record, entered.players)
    return entered, entered._replace(players=tuple(record.counts_as for record in records))


def _numbered(ctx: Context, entry: Entry, lineup: Lineup) -> NewMatch:
    score = checked_score(entry.score, lineup.shape.seats[0].outcome)
    entry_number, number = ctx.take_numbers(1, 1)
    return NewMatch(number, entry_number, ctx.moment(entry.when), lineup._replace(points=points_of(score)), score)


def _too_old_for_members(ctx: Context, ladder: Ladder, at: int) -> str | None:
    if at < ctx.now - MEMBER_BACKDATING_DAYS * DAY:
        return f"over {MEMBER_BACKDATING_DAYS} days ago"
    ended = [season for season in rulings.seasons(ctx.db, ladder.id) if at < season.at]
    return f"in the ended season {ended[0].name}" if ended else None


def _earlier_report(ctx: Context, ladder: Ladder, lineup: Lineup, at: int, me: int, is_record: bool) -> Match | None:
    """The same result from someone else or a sheet.

    The caller's own counts only if its message never reached the channel, or they now record what they reported.
    """
    repeats = [
        match
        for match in matches.reported_since(ctx.db, ladder.id, ctx.now - REPEAT_WINDOW, lineup.players[0])
        if match.stands
        and match.lineup.result_key() == lineup.result_key()
        and (match.reporter != me or not has_message(ctx, match) or (is_record and match.is_open))
        and (match.batch_id is None or abs(match.played_at - at) <= DAY)
    ]
    return max(repeats, key=lambda match: (match.is_open, match.number), default=None)


def enter(ctx: Context, entry: Entry, *, is_another: bool = False) -> MatchView | MaybeRepeat | Attempt:
    if entry.is_record:
        ctx.require_organiser("record a match; players use /report")
    entry = entry.resolved(ctx)
    ladder, at = ctx.ladder(entry.ladder, in_play=True), ctx.moment(entry.when).at
    if age := _too_old_for_members(ctx, ladder, at):
        ctx.require_organiser(f"enter a match played {age}")
        return changes.attempt(ctx, RecordOld(entry=entry))
    entered, lineup = _lineups(ctx, entry, ladder)
    me = people.enrol(ctx, ctx.person)
    played = me.counts_as in lineup.players
    if not played:
        ctx.require_organiser("report a match that they did not play in")
    earlier = None if is_another else _earlier_report(ctx, ladder, lineup, at, me.counts_as, entry.is_record)
    if earlier:
        return MaybeRepeat(view_of(ctx, earlier), requests.hold(ctx, entry))

    by_organiser = entry.is_record or not played
    at_once = by_organiser or ladder.confirmation == "none"
    if not at_once and matches.open_count(ctx.db, ctx.server.id, me.counts_as) >= MAX_WAITING_REPORTS:
        raise Refusal(
            f"You have {MAX_WAITING_REPORTS} reports waiting. Have them confirmed, or cancel some in /pending."
        )
    deadline = ctx.now + ladder.confirm_hours * HOUR if ladder.confirmation == "automatic" else None
    origin = Origin("waiting", ctx.now, me.id, ctx.caller.channel_id)
    agreeing = me.counts_as if played else None
    match = lifecycle.add_report(ctx, ladder, _numbered(ctx, entry, entered), origin, agreeing, deadline)
    if by_organiser:
        confirming.log_action(ctx, deed(Kind.RECORD, new_match=match.number, result=result_of(match)))
    return message_view(ctx, confirming.count(ctx, match) if at_once else match)


def another_game(ctx: Context, request_id: int) -> MatchView | MaybeRepeat | Attempt:
    entry = requests.recall(ctx, request_id, Entry)
    requests.claim(ctx, request_id)
    return enter(ctx, entry, is_another=True)


def same_game(ctx: Context, request_id: int, which: MatchRef) -> MatchView:
    requests.claim(ctx, request_id)
    match = find_match(ctx, which)
    number = match.number
    if not match.stands:
        raise Refusal(f"#{number} has been taken back since. Press Another game to enter yours.")
    if match.is_open and confirming.may_confirm(ctx, match, people.me(ctx)):
        return confirming.confirm(ctx, number)
    return message_view(ctx, match)


class RecordOld(Change):
    """A match further back than members may go."""

    entry: Entry

    def resolved(self, ctx: Context) -> Self:
        return self.model_copy(update={"entry": self.entry.resolved(ctx)})

    def make(self, ctx: Context) -> ChangeResult:
        ladder = ctx.ladder(self.entry.ladder, in_play=True)
        entered, _ = _lineups(ctx, self.entry, ladder)
        new = _numbered(ctx, self.entry, entered)
        lifecycle.add_counted(ctx, ladder, [new], Origin("counted", ctx.now, people.me(ctx)))
        result = result_of(find_match(ctx, new.number), dated=True)
        return ChangeResult(deed(Kind.RECORD, new_match=new.number, result=result))
