"""Live boards and tier roles: setting them up, and what Discord should show now."""

from dataclasses import dataclass

from bot.errors import Refusal
from bot.ladder import names
from bot.ratings.figures import plain, whole
from bot.ratings.games import check_range, check_ratings
from bot.services import leaderboards
from bot.services.changes import Change, Done
from bot.services.context import Context, LadderChoice
from bot.services.leaderboards import Leaderboard
from bot.storage import displays, standings
from bot.storage.displays import Board, Grant, Tier
from bot.storage.standings import Row, Section

MAX_TIERS = 25


class SetBoard(Change):
    """With no channel, the ladder's board stops."""

    channel: tuple[int, str] | None
    ladder: LadderChoice = None

    def make(self, ctx: Context) -> Done:
        ladder = ctx.ladder(self.ladder)
        if self.channel:
            displays.save_board(ctx.db, Board(ladder.id, self.channel[0]))
            summary = f"Keep a live board of {ladder.name} in #{names.tidy(self.channel[1])}"
        elif displays.remove_board(ctx.db, ladder.id):
            summary = f"Stop the live board of {ladder.name}"
        else:
            raise Refusal(f"{ladder.name} has no live board. /ladder board starts one.")
        return Done(summary, ladder, needs_preview=False, is_public=False)


class SetTier(Change):
    role: tuple[int, str]
    rating: float | None = None
    top: int | None = None
    remove: bool = False
    ladder: LadderChoice = None

    def make(self, ctx: Context) -> Done:
        role_id, role_name = self.role[0], names.tidy(self.role[1])
        had_tier = displays.remove_tier(ctx.db, ctx.server.id, role_id)
        if self.remove:
            if not had_tier:
                raise Refusal(f"No ladder hands out {role_name}. /ladder settings lists a ladder's roles.")
            return Done(f"Stop giving the role {role_name}, and take it back", needs_preview=False)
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
        return Done(f"Give the role {role_name} to {tier_rule(tier)} on {ladder.name}", ladder, needs_preview=False)


def tier_rule(tier: Tier) -> str:
    return f"the top {tier.top}" if tier.rating is None else f"everyone rated {plain(tier.rating)} or more"


@dataclass(frozen=True)
class Publication:
    """`earned` maps each tier's role to the members who should hold it."""

    revision: int
    boards: list[tuple[Board, Leaderboard]]
    tiers: list[Tier]
    earned: dict[int, list[Row]]
    grants: list[Grant]


def _earners(ctx: Context, tier: Tier) -> list[Row]:
    scope = standings.scope_of(ctx.db, ctx.ladder(tier.ladder_id))
    rows = standings.rows(ctx.db, scope, Section.RANKED)
    if tier.rating is None:
        return [row for row in rows if row.rank and tier.top and row.rank <= tier.top]
    # An idle player loses their rank but keeps their rating, and so the role that goes with it.
    rows += [row for row in standings.rows(ctx.db, scope, Section.INACTIVE) if row.games >= scope.qualify_games]
    return [row for row in rows if whole(row.rating) >= tier.rating]


def publication(ctx: Context) -> Publication:
    db, server_id = ctx.db, ctx.server.id
    tiers = displays.tiers(db, server_id)
    return Publication(
        ctx.server.revision,
        [(b, leaderboards.leaderboard(ctx, b.ladder_id)) for b in displays.boards(db, server_id) if not b.problem],
        tiers,
        {tier.role_id: [row for row in _earners(ctx, tier) if row.discord_id] for tier in tiers},
        displays.grants(db, server_id),
    )
