"""Live boards and tier roles: setting them up, and what Discord should show now."""

from collections.abc import Iterable
from dataclasses import dataclass

from bot.errors import Refusal, check_range
from bot.figures import plain, whole
from bot.ladder import names
from bot.ladder.facts import FOUNDING
from bot.ladder.replay import newcomer
from bot.language import tr, tr_count
from bot.ratings.games import check_ratings
from bot.services.core.changes import Change, ChangeResult
from bot.services.core.context import Context
from bot.services.core.log_entries import LogKind, log_entry
from bot.services.core.proposals import OnLadder
from bot.storage import displays, messages, rulings, standings, trails
from bot.storage.displays import Grant, Tier
from bot.storage.ladders import Ladder
from bot.storage.standings import Row, Section

MAX_TIERS = 25


class SetBoard(Change, OnLadder):
    """Starts a ladder's live board in a channel, and stops any earlier one.

    With no channel, it only stops the board.
    """

    channel: tuple[int, str] | None

    def make(self, ctx: Context) -> ChangeResult:
        ladder = ctx.ladder(self.ladder)
        earlier = messages.of_subject(ctx.db, ctx.server.id, "board", ladder.id)
        for message in earlier:
            if message.message_id:
                messages.change_kind(ctx.db, message, "stopped board")
            else:
                messages.remove(ctx.db, message)
        if self.channel:
            ctx.post("board", ladder.id, self.channel[0])
            done = log_entry(LogKind.START_BOARD, ladder=ladder.name, channel=names.tidy(self.channel[1]))
        elif earlier:
            done = log_entry(LogKind.STOP_BOARD, ladder=ladder.name)
        else:
            raise Refusal(tr("{ladder} has no live board. /ladder board starts one.", ladder=ladder.name))
        return ChangeResult(done, needs_preview=False, is_public=False)


class SetTier(Change, OnLadder):
    role: tuple[int, str]
    rating: float | None = None
    top: int | None = None
    remove: bool = False

    def make(self, ctx: Context) -> ChangeResult:
        role_id, role_name = self.role[0], names.tidy(self.role[1])
        had_tier = displays.remove_tier(ctx.db, ctx.server.id, role_id)
        if self.remove:
            if not had_tier:
                raise Refusal(
                    tr("No ladder hands out {role}. /ladder settings lists a ladder's roles.", role=role_name)
                )
            return ChangeResult(log_entry(LogKind.STOP_TIER, role=role_name), needs_preview=False)
        if (self.rating is None) == (self.top is None):
            raise Refusal(tr("Give either rating, for everyone at or above it, or top, for the best so many."))
        check_ratings(self.rating)
        check_range(tr("The number of top players"), self.top, 1, 1000)
        if role_id == ctx.server.organiser_role_id:
            raise Refusal(tr("That is the organiser role, which nobody should win by playing. Choose another."))
        if len(displays.tiers(ctx.db, ctx.server.id)) >= MAX_TIERS:
            raise Refusal(tr("A server has at most {most} tier roles. Remove one first.", most=MAX_TIERS))
        ladder = ctx.ladder(self.ladder, in_play=True)
        tier = Tier(role_id, ladder.id, self.rating, self.top, ctx.caller.channel_id)
        displays.save_tier(ctx.db, ctx.server.id, tier)
        if tier.rating is None:
            done = log_entry(LogKind.TIER_BY_RANK, role=role_name, top=tier.top, ladder=ladder.name)
        else:
            done = log_entry(LogKind.TIER_BY_RATING, role=role_name, rating=tier.rating, ladder=ladder.name)
        system = ctx.system(ladder)
        has_provisional = system.is_provisional(0, newcomer(system).deviation)
        rule = (
            [tr("A provisional rating, which the leaderboard marks with ?, earns no role.")] if has_provisional else []
        )
        return ChangeResult(done, needs_preview=False, news=[(tr("Who can earn it"), rule)])


def tier_rule(tier: Tier) -> str:
    """Returns who earns a role, as a label that follows a colon."""
    if tier.rating is None:
        return tr_count("the top {count}", "the top {count}", tier.top or 0)
    return tr("everyone rated {rating} or more", rating=plain(tier.rating))


@dataclass(frozen=True)
class Publication:
    """Who should hold each tier role, and the grants on record.

    `earned` maps a role's id to the members who earn it.
    """

    revision: int
    tiers: list[Tier]
    earned: dict[int, list[Row]]
    grants: list[Grant]


def _established(ctx: Context, ladder: Ladder, rows: Iterable[Row]) -> list[Row]:
    """Returns the rows whose rating is not provisional. A provisional rating says too little to earn a role."""
    system = ctx.system(ladder)
    return [row for row in rows if not system.is_provisional(row.games, row.deviation)]


def _best(ranked: list[Row], top: int) -> list[Row]:
    """Returns the first `top` rows, and any others that are level with the last of them."""
    return [row for row in ranked if row.rating >= ranked[:top][-1].rating]


def _rank_earners(ctx: Context, ladder: Ladder, top: int) -> list[Row]:
    """Returns the players who earn a role for the `top` ranks.

    A season's reset can leave everyone level, and a rank that was not played for earns nothing. So last season's
    winners keep the role until someone plays. After that, it takes a top rank and a game this season; a winner needs no
    game unless the reset was full.
    """
    scope, seasons = standings.scope_of(ctx.db, ladder), rulings.seasons(ctx.db, ladder.id)
    best = _best(_established(ctx, ladder, standings.rows(ctx.db, scope, Section.RANKED)), top)
    if not seasons:
        return best
    final = standings.rows(ctx.db, standings.scope_of(ctx.db, ladder, seasons[-1]), Section.RANKED)
    # A final table holds each deviation as the reset left it, so the one from just before the reset is looked up.
    then = trails.table_before(ctx.db, ladder.id, (row.player_id for row in final), (seasons[-1].at, seasons[-1].entry))
    final = [row._replace(deviation=then[row.player_id].deviation) for row in final]
    winners = {row.player_id for row in _best(_established(ctx, ladder, final), top)}
    today = [row for section in standings.LISTED for row in standings.rows(ctx.db, scope, section)]
    if not any(row.season_games for row in today):
        return [row for row in today if row.player_id in winners and row.section is not Section.VISITOR]
    may_keep = set() if seasons[-1].reset == "full" else winners
    return [row for row in best if row.season_games or row.player_id in may_keep]


def _rating_earners(ctx: Context, ladder: Ladder, rating: float) -> list[Row]:
    """Returns the players who earn a role for a rating of at least `rating`."""
    scope = standings.scope_of(ctx.db, ladder)
    # An idle player loses their rank but keeps their rating. So they keep its role too, if they once qualified.
    rows = standings.rows(ctx.db, scope, Section.RANKED)
    once_qualified = standings.rows(ctx.db, scope._replace(active_since=FOUNDING), Section.RANKED)
    idle = {row.player_id for row in standings.rows(ctx.db, scope, Section.INACTIVE)}
    rows += [row for row in once_qualified if row.player_id in idle]
    return [row for row in _established(ctx, ladder, rows) if whole(row.rating) >= rating]


def _earners(ctx: Context, tier: Tier) -> list[Row]:
    ladder = ctx.ladder(tier.ladder_id)
    if tier.rating is None:
        return _rank_earners(ctx, ladder, tier.top or 0)
    return _rating_earners(ctx, ladder, tier.rating)


def publication(ctx: Context) -> Publication:
    db, server_id = ctx.db, ctx.server.id
    tiers = displays.tiers(db, server_id)
    return Publication(
        ctx.server.revision,
        tiers,
        {tier.role_id: [row for row in _earners(ctx, tier) if row.discord_id] for tier in tiers},
        displays.grants(db, server_id),
    )
