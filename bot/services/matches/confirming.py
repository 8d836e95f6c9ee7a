"""What happens to a waiting report: confirmed, disputed, cancelled, or counted when its time is up."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.errors import Refusal
from bot.ladder import confirmation
from bot.services import log, people
from bot.services.context import Context
from bot.services.deeds import Deed, Kind, deed, result_of
from bot.services.matches import lifecycle
from bot.services.matches.views import MatchRef, MatchView, Moves, find_match, message_view, view_of
from bot.services.viewing import leaderboards
from bot.services.viewing.paging import Page, page_of
from bot.storage import matches, standings
from bot.storage.matches import Match
from bot.storage.players import Player

PENDING_PAGE_SIZE = 4  # A row of buttons each, and one row for paging.


def log_action(ctx: Context, done: Deed) -> None:
    log.note(ctx, people.enrol(ctx, ctx.person).id, done)


def _ranks(ctx: Context, match: Match) -> dict[int, int | None]:
    """Of those who are in the table."""
    scope = standings.scope_of(ctx.db, ctx.ladder(match.ladder_id))
    places = {player: standings.place(ctx.db, scope, player) for player in match.lineup.players}
    return {player: place.rank for player, place in places.items() if place}


def count(ctx: Context, match: Match, answers: Sequence[bool | None] | None = None) -> Match:
    """Counts a match from when it was played, and notes how the ranks moved."""
    before = _ranks(ctx, match)
    match = lifecycle.update(ctx, match, "counted", answers)
    after = _ranks(ctx, match)
    risen = [player for player, rank in after.items() if rank == 1 and before.get(player, 1) != 1]
    is_alone = risen and [row.rank for row in leaderboards.top(ctx, ctx.ladder(match.ladder_id), 2)] != [1, 1]
    moves = Moves(
        {player: (before.get(player), rank) for player, rank in after.items()},
        risen[0] if is_alone else None,
        [player.id for player in ctx.returning if player.id in after],
    )
    return matches.set_moves(ctx.db, match, moves.dumps())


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


def confirm(ctx: Context, which: int | MatchRef) -> MatchView:
    """On a match that is settled already this only shows it, so a second press is harmless."""
    match = find_match(ctx, which)
    return message_view(ctx, _confirmed(ctx, match) if match.is_open else match)


def _confirmed(ctx: Context, match: Match) -> Match:
    me = people.me(ctx)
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
    answers = match.answered(me, True).agrees
    if not confirmation.awaited(match.lineup, answers):
        return count(ctx, match, answers)
    return lifecycle.update(
        ctx, match, "disputed" if confirmation.disputers(match.lineup, answers) else "waiting", answers
    )


def _open_match(ctx: Context, which: int | MatchRef) -> Match:
    match = find_match(ctx, which)
    number = match.number
    if not match.is_open:
        raise Refusal(f"#{number} is already {match.status}. If that is wrong, an organiser can change it with /fix.")
    return match


def dispute(ctx: Context, which: int | MatchRef) -> MatchView:
    match, me = _open_match(ctx, which), people.me(ctx)
    if me is None or me not in match.lineup.players:
        raise Refusal("Only someone who played can dispute a report. An organiser can drop it with Cancel.")
    if me == match.reporter:
        raise Refusal("This is your own report. Press Cancel to take it back.")
    return message_view(ctx, lifecycle.update(ctx, match, "disputed", match.answered(me, False).agrees))


def cancel(ctx: Context, which: int | MatchRef) -> MatchView:
    match, me = _open_match(ctx, which), people.me(ctx)
    if not may_cancel(ctx, match, me):
        raise Refusal("Only the reporter or an organiser can cancel a report. If it is wrong, press Dispute.")
    if me != match.reporter:
        log_action(ctx, deed(Kind.DROP, match=match.number, result=result_of(match)))
    return message_view(ctx, lifecycle.update(ctx, match, "cancelled"))


def count_unanswered(ctx: Context, match_id: int) -> None:
    count(ctx, matches.by_id(ctx.db, match_id))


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

    def urgency(match: Match) -> tuple[bool, bool]:
        is_disputed = match.status == "disputed"
        return is_disputed if ctx.is_organiser else not is_disputed, may_confirm(ctx, match, me)

    mine.sort(key=urgency, reverse=True)
    offers = people.link_offers(ctx) if ctx.is_organiser else []
    page = page_of(number, len(mine) + len(offers), PENDING_PAGE_SIZE)
    reports = [
        PendingReport(view_of(ctx, m), may_confirm(ctx, m, me), may_dispute(m, me), may_cancel(ctx, m, me))
        for m in mine[page.offset : page.offset + PENDING_PAGE_SIZE]
    ]
    return Pending(
        page, ctx.is_organiser, reports, offers[max(0, page.offset - len(mine)) :][: PENDING_PAGE_SIZE - len(reports)]
    )
