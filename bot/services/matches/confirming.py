"""What happens to a waiting report: confirmed, disputed, cancelled, or counted when its time is up."""

from dataclasses import dataclass

from bot.errors import Refusal
from bot.ladder import confirmation
from bot.ladder.statistics import highlights
from bot.services import log, people
from bot.services.context import Context
from bot.services.deeds import Deed, Kind, deed, result_of
from bot.services.matches.views import MatchView, find_match, view_of
from bot.services.rerating import rerate
from bot.services.viewing import leaderboards
from bot.services.viewing.paging import Page, page_of
from bot.storage import matches, standings
from bot.storage.matches import Match
from bot.storage.players import Player
from bot.storage.standings import Place

PENDING_PAGE_SIZE = 4  # A row of buttons each, and one row for paging.
MOST_PLAYERS_IN_AN_EXCERPT = 4


def log_action(ctx: Context, done: Deed) -> None:
    log.note(ctx, people.enrol(ctx, ctx.person).id, done)


def _with_table(ctx: Context, view: MatchView, before: dict[int, Place | None]) -> MatchView:
    """Adds the ladder as it stands, and how each player has moved from their place `before`."""
    playing, scope = view.match.lineup.players, standings.scope_of(ctx.db, view.ladder)
    after = {player: place for player in playing if (place := standings.place(ctx.db, scope, player))}
    highest = sorted(after.values(), key=lambda place: place.offset)[:MOST_PLAYERS_IN_AN_EXCERPT]
    view.table = leaderboards.excerpt(ctx, scope, highest)
    leaders = [row.player_id for run in view.table for row in run if row.rank == 1]
    for player, breakdown in zip(playing, view.breakdowns, strict=True):
        old = before.get(player)
        view.ranks[player] = (old.rank if old else None, after[player].rank)
        view.highlights[player] = highlights(breakdown, leaders == [player] and old is not None and old.rank != 1)
    return view


def count(ctx: Context, match: Match) -> MatchView:
    """Counts a match from when it was played."""
    db, ladder, playing = ctx.db, ctx.ladder(match.ladder_id), match.lineup.players
    scope = standings.scope_of(db, ladder)
    before = {player: standings.place(db, scope, player) for player in playing}
    view = view_of(ctx, matches.set_status(db, match, "counted"))
    rerate(ctx, ladder, match.played_at)
    view.returning = people.welcome_back(ctx, dict.fromkeys(playing, ctx.now))
    return _with_table(ctx, view, before)


def may_confirm(ctx: Context, match: Match, me: int | None) -> bool:
    """An organiser who played has only a player's say."""
    if me in match.lineup.players:
        return me in confirmation.awaited(match.lineup, match.agrees)
    return ctx.is_organiser


def may_dispute(match: Match, me: int | None) -> bool:
    return (
        me in match.lineup.players
        and me != match.reporter
        and me not in confirmation.disputers(match.lineup, match.agrees)
    )


def may_cancel(ctx: Context, match: Match, me: int | None) -> bool:
    return me == match.reporter or ctx.is_organiser


def confirm(ctx: Context, number: int) -> MatchView:
    """On a match that is settled already this only shows it, so a second press is harmless."""
    match, me = find_match(ctx, number), people.me(ctx)
    if not match.is_open:
        return _with_table(ctx, view_of(ctx, match), {}) if match.status == "counted" else view_of(ctx, match)
    if not may_confirm(ctx, match, me):
        if me in match.lineup.players:
            raise Refusal(
                "Your side has agreed to this already. The other side confirms it, or an organiser who did not play."
            )
        raise Refusal("You did not play in this match. The other side confirms it, or an organiser.")
    if me is None or me not in match.lineup.players:
        log_action(ctx, deed(Kind.ACCEPT, match=match.number, result=result_of(match)))
        return count(ctx, match)
    people.enrol(ctx, ctx.person)
    match = matches.set_answer(ctx.db, match, me, True)
    if not confirmation.awaited(match.lineup, match.agrees):
        return count(ctx, match)
    if match.status == "disputed" and not confirmation.disputers(match.lineup, match.agrees):
        match = matches.set_status(ctx.db, match, "waiting")
    return view_of(ctx, match)


def _open_match(ctx: Context, number: int) -> Match:
    match = find_match(ctx, number)
    if not match.is_open:
        raise Refusal(f"#{number} is already {match.status}. If that is wrong, an organiser can change it with /fix.")
    return match


def dispute(ctx: Context, number: int) -> MatchView:
    match, me = _open_match(ctx, number), people.me(ctx)
    if me is None or me not in match.lineup.players:
        raise Refusal("Only someone who played can dispute a report. An organiser can drop it with Cancel.")
    if me == match.reporter:
        raise Refusal("This is your own report. Press Cancel to take it back.")
    return view_of(ctx, matches.set_status(ctx.db, matches.set_answer(ctx.db, match, me, False), "disputed"))


def cancel(ctx: Context, number: int) -> MatchView:
    match, me = _open_match(ctx, number), people.me(ctx)
    if not may_cancel(ctx, match, me):
        raise Refusal("Only the reporter or an organiser can cancel a report. If it is wrong, press Dispute.")
    if me != match.reporter:
        log_action(ctx, deed(Kind.DROP, match=match.number, result=result_of(match)))
    return view_of(ctx, matches.set_status(ctx.db, match, "cancelled"))


def count_due(ctx: Context) -> list[MatchView]:
    return [count(ctx, match) for match in matches.due(ctx.db, ctx.server.id, ctx.now)]


def note_message(ctx: Context, number: int, channel_id: int, message_id: int) -> None:
    matches.set_message(ctx.db, find_match(ctx, number), channel_id, message_id)


@dataclass(frozen=True)
class PendingReport:
    view: MatchView
    can_confirm: bool
    can_dispute: bool
    can_cancel: bool


@dataclass(frozen=True)
class Pending:
    page: Page
    is_organiser: bool
    reports: list[PendingReport]
    offers: list[tuple[Player, Player]]


def pending(ctx: Context, number: int = 1) -> Pending:
    """Disputes first for an organiser; for anyone, what waits for them before what waits for others."""
    me = people.me(ctx)
    mine = [m for m in matches.open_reports(ctx.db, ctx.server.id) if ctx.is_organiser or me in m.lineup.players]
    mine.sort(key=lambda m: ((m.status == "disputed") != ctx.is_organiser, not may_confirm(ctx, m, me)))
    offers = people.link_offers(ctx) if ctx.is_organiser else []
    page = page_of(number, len(mine) + len(offers), PENDING_PAGE_SIZE)
    reports = [
        PendingReport(view_of(ctx, m), may_confirm(ctx, m, me), may_dispute(m, me), may_cancel(ctx, m, me))
        for m in mine[page.offset : page.offset + PENDING_PAGE_SIZE]
    ]
    return Pending(
        page, ctx.is_organiser, reports, offers[max(0, page.offset - len(mine)) :][: PENDING_PAGE_SIZE - len(reports)]
    )
