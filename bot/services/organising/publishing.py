"""Live boards and tier roles: setting them up, and what Discord should show now."""

from dataclasses import dataclass

from bot.errors import Refusal
from bot.ladder import names
from bot.ladder.facts import SeasonEnd
from bot.ratings.figures import plain, whole
from bot.ratings.games import check_range, check_ratings
from bot.services.changes import Change, ChangeResult
from bot.services.context import Context
from bot.services.deeds import Kind, deed
from bot.services.requests import OnLadder
from bot.storage import displays, messages, players, rulings, standings
from bot.storage.displays import Grant, Tier
from bot.storage.ladders import Ladder
from bot.storage.standings import Row, Section

MAX_TIERS = 25


class SetBoard(Change, OnLadder):
    """With no channel, the ladder's board stops."""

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
            messages.add(ctx.db, ctx.server.id, "board", ladder.id, self.channel[0])
            done = deed(Kind.START_BOARD, ladder=ladder.name, channel=names.tidy(self.channel[1]))
        elif earlier:
            done = deed(Kind.STOP_BOARD, ladder=ladder.name)
        else:
            raise Refusal(f"{ladder.name} has no live board. /ladder board starts one.")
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
                raise Refusal(f"No ladder hands out {role_name}. /ladder settings lists a ladder's roles.")
            return ChangeResult(deed(Kind.STOP_TIER, role=role_name), needs_preview=False)
        if (self.rating is None) == (self.top is None):
            raise Refusal("Give either rating, for everyone at or above it, or top, for the best so many.")
        check_ratings(self.rating)
        check_range("The number of top players", self.top, 1, 1000)
        if role_id == ctx.server.organiser_role_id:
            raise Refusal("That is the organiser role, which nobody should win by playing. Choose another.")
        if len(displays.tiers(ctx.db, ctx.server.id)) >= MAX_TIERS:
            raise Refusal(f"A server has at most {MAX_TIERS} tier roles. Remove one first.")
        ladder = ctx.ladder(self.ladder, in_play=True)
        tier = Tier(role_id, ladder.id, self.rating, self.top, ctx.caller.channel_id)
        displays.save_tier(ctx.db, ctx.server.id, tier)
        if tier.rating is None:
            done = deed(Kind.TIER_BY_RANK, role=role_name, top=tier.top, ladder=ladder.name)
        else:
            done = deed(Kind.TIER_BY_RATING, role=role_name, rating=tier.rating, ladder=ladder.name)
        return ChangeResult(done, needs_preview=False)


def tier_rule(tier: Tier) -> str:
    return f"the top {tier.top}" if tier.rating is None else f"everyone rated {plain(tier.rating)} or more"


@dataclass(frozen=True)
class Publication:
    """`earned` maps each tier's role to the members who should hold it."""

    revision: int
    tiers: list[Tier]
    earned: dict[int, list[Row]]
    grants: list[Grant]


def _best(ctx: Context, ladder: Ladder, top: int, season: SeasonEnd | None = None) -> list[Row]:
    rows = standings.rows(ctx.db, standings.scope_of(ctx.db, ladder, season), Section.RANKED)
    return [row for row in rows if row.rank and row.rank <= top]


def _rank_earners(ctx: Context, ladder: Ladder, top: int) -> list[Row]:
    """A reset leaves everyone level, and a rank that was not played for earns nothing."""
    seasons = rulings.seasons(ctx.db, ladder.id)
    if not seasons:
        return _best(ctx, ladder, top)
    winners = {row.player_id for row in _best(ctx, ladder, top, seasons[-1])}
    scope = standings.scope_of(ctx.db, ladder)
    today = [row for section in standings.LISTED for row in standings.rows(ctx.db, scope, section)]
    if not any(row.season_games for row in today):
        return [row for row in today if row.player_id in winners]
    may_keep = set() if seasons[-1].reset == "full" else winners
    return [row for row in today if row.rank and row.rank <= top and (row.season_games or row.player_id in may_keep)]


def _earners(ctx: Context, tier: Tier) -> list[Row]:
    ladder = ctx.ladder(tier.ladder_id)
    if tier.rating is None:
        return _rank_earners(ctx, ladder, tier.top or 0)
    scope = standings.scope_of(ctx.db, ladder)
    rows = standings.rows(ctx.db, scope, Section.RANKED)
    # An idle player loses their rank but keeps their rating, and so the role that goes with it.
    rows += [row for row in standings.rows(ctx.db, scope, Section.INACTIVE) if row.games >= scope.qualify_games]
    suspended = players.suspended(ctx.db, ctx.server.id)
    return [row for row in rows if whole(row.rating) >= tier.rating and row.player_id not in suspended]


def publication(ctx: Context) -> Publication:
    db, server_id = ctx.db, ctx.server.id
    tiers = displays.tiers(db, server_id)
    return Publication(
        ctx.server.revision,
        tiers,
        {tier.role_id: [row for row in _earners(ctx, tier) if row.discord_id] for tier in tiers},
        displays.grants(db, server_id),
    )
