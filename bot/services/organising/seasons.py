"""Ending, listing and reopening seasons."""

from dataclasses import dataclass

from bot.errors import Refusal, quoted
from bot.figures import signed, whole
from bot.formats.times import day_label
from bot.ladder import names
from bot.ladder.facts import FOUNDING, Reset, SeasonEnd
from bot.ladder.statistics import gained
from bot.language import tr, tr_count
from bot.services.core import costs, limits, podiums
from bot.services.core.changes import Change, ChangeResult, Section
from bot.services.core.context import Context, LadderChoice
from bot.services.core.log_entries import LogKind, log_entry
from bot.services.core.paging import Page, page_of
from bot.services.core.proposals import AtTime, OnLadder
from bot.services.core.rerating import rerate
from bot.services.viewing import leaderboards
from bot.storage import matches, players, rulings, standings, tags, trails
from bot.storage.ladders import Ladder
from bot.storage.standings import Row
from bot.words import listed, with_label

PAGE_SIZE = 10


class EndSeason(Change, OnLadder, AtTime):
    closes_its_day = True

    name: str
    reset: Reset = "none"

    def make(self, ctx: Context) -> ChangeResult:
        ladder, name = ctx.ladder(self.ladder, in_play=True), names.clean(self.name)
        moment, earlier = ctx.moment(self.when), rulings.seasons(ctx.db, ladder.id)
        at, written = moment
        if written and moment.is_date_only:  # That day's games may have got later instants in another time zone.
            at = matches.last_dated(ctx.db, ladder.id, written, at) or at
        if any(names.key(season.name) == names.key(name) for season in earlier):
            raise Refusal(
                tr(
                    "{ladder} has a season called {name} already. Choose another name.",
                    ladder=ladder.name,
                    name=quoted(name),
                )
            )
        if earlier and at < earlier[-1].at:
            raise Refusal(
                tr(
                    "{season} ended later, on {date}. Choose a date after that.",
                    season=earlier[-1].name,
                    date=ctx.time_label(earlier[-1].moment),
                )
            )
        limits.check_seasons(ctx, ladder, 1)
        board_rules = ladder.qualify_games, ladder.inactive_days, ladder.qualify_opponents
        unranked = players.retired_by(ctx.db, ctx.server.id, at), players.suspended(ctx.db, ctx.server.id)
        visitors = players.visitors(ctx.db, ctx.server.id)
        season = SeasonEnd(at, ctx.next_entry(), name, self.reset, *board_rules, *unranked, visitors, written=written)
        rulings.add(ctx.db, ladder.id, [season], ctx.now)
        rerate(ctx, ladder, at)
        scope = standings.scope_of(ctx.db, ladder, season)
        table = [row for section in standings.LISTED for row in standings.rows(ctx.db, scope, section)]
        if not table:
            raise Refusal(
                tr("No match on {ladder} falls in that season. Check the date and the ladder.", ladder=ladder.name)
            )
        waiting = [
            m for m in matches.open_reports(ctx.db, ctx.server.id) if m.ladder_id == ladder.id and m.played_at <= at
        ]
        warning = tr_count(
            "{count} report in /pending would still change this table when confirmed.",
            "{count} reports in /pending would still change this table when confirmed.",
            len(waiting),
        )
        return ChangeResult(
            log_entry(
                LogKind.END_SEASON, season=name, ladder=ladder.name, when=season.moment.stored(), reset=self.reset
            ),
            notes=[(tr("Still waiting"), [warning])] if waiting else [],
            news=_honours(ctx, ladder, table, earlier[-1] if earlier else None, season),
        )


def _honours(
    ctx: Context, ladder: Ladder, table: list[Row], previous: SeasonEnd | None, season: SeasonEnd
) -> list[Section]:
    """Returns the sections that announce a season's podium, each tag's best and its most improved players."""
    ctx.expect(costs.if_slow(len(table) * costs.LISTED_PLAYER))
    start, end = (previous.at, previous.entry) if previous else (FOUNDING, 0), (season.at, season.entry)
    own = (row for row in table if row.section is not standings.Section.VISITOR)
    gains = {row.name: gained(list(trails.of_player(ctx.db, ladder.id, row.player_id)), start, end) for row in own}
    best = max(gains.values(), default=0)
    improved = [f"{name}, {signed(gain)}" for name, gain in gains.items() if gain == best > 0]
    by_tag = []
    for tag in tags.of_server(ctx.db, ctx.server.id):
        if theirs := [row for row in table if row.rank and row.player_id in tag.players]:
            first = [row.name for row in theirs if row.rank == theirs[0].rank]
            by_tag.append(with_label(tag.name, f"{listed(first, 3)}, {whole(theirs[0].rating)}"))
    return [(tr("Podium"), podiums.of(ctx, ladder, season).lines + by_tag), (tr("Most improved"), improved[:5])]


class ReopenSeason(Change, OnLadder):
    def make(self, ctx: Context) -> ChangeResult:
        ladder = ctx.ladder(self.ladder)
        ended = rulings.seasons(ctx.db, ladder.id)
        if not ended:
            raise Refusal(
                tr("No season has ended on {ladder}, so none can be reopened. Check the ladder.", ladder=ladder.name)
            )
        rulings.remove(ctx.db, ladder.id, ended[-1:])
        standings.remove_season(ctx.db, ladder.id, ended[-1].entry)
        rerate(ctx, ladder, ended[-1].at)
        ctx.touch("season podium", ended[-1].entry)
        return ChangeResult(log_entry(LogKind.REOPEN_SEASON, season=ended[-1].name, ladder=ladder.name))


@dataclass(frozen=True)
class SeasonView:
    season: SeasonEnd
    ended: str
    winners: list[Row]


def list_seasons(ctx: Context, choice: LadderChoice, number: int = 1) -> tuple[Ladder, Page, list[SeasonView]]:
    """Returns one page of a ladder's ended seasons, newest first."""
    ladder = ctx.ladder(choice)
    ended = rulings.seasons(ctx.db, ladder.id)[::-1]
    page = page_of(number, len(ended), PAGE_SIZE)
    views = [
        SeasonView(
            season,
            day_label(season.moment, ctx.server.zone),
            [row for row in leaderboards.top(ctx, ladder, 3, season) if row.rank == 1],
        )
        for season in ended[page.offset : page.offset + PAGE_SIZE]
    ]
    return ladder, page, views
