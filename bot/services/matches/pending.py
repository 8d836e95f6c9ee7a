"""The list that /pending shows: the reports, challenges and link offers that concern a member."""

from dataclasses import dataclass

from bot.services import challenges
from bot.services.challenges import ChallengeView
from bot.services.core import guests, people
from bot.services.core.context import Context
from bot.services.core.paging import Page, page_of
from bot.services.matches import confirming, turns
from bot.services.matches.views import MatchView, view_of
from bot.services.posts import Obstacle
from bot.storage import challenges as stored_challenges
from bot.storage import matches, messages
from bot.storage.challenges import Challenge
from bot.storage.matches import Match
from bot.storage.players import Player

PAGE_SIZE = 4  # A row of buttons each, and one row for paging.

Offer = tuple[Player, Player]  # A member, and a guest who may be the same person.


@dataclass(frozen=True)
class PendingReport:
    view: MatchView
    can_confirm: bool
    can_accept: bool
    can_dispute: bool
    can_cancel: bool


@dataclass(frozen=True)
class Pending:
    page: Page
    me: int | None
    is_organiser: bool
    items: list[PendingReport | ChallengeView | Offer]
    out_of_reach: dict[int, Obstacle]  # For organisers: channels whose messages cannot be updated.


def _report(ctx: Context, match: Match, me: int | None) -> PendingReport:
    return PendingReport(
        view_of(ctx, match),
        can_confirm=confirming.may_confirm(ctx, match, me),
        can_accept=me in turns.may_accept(match),
        can_dispute=me in match.lineup.players and me != match.reporter,
        can_cancel=me == match.reporter or ctx.is_organiser,
    )


def pending(ctx: Context, number: int = 1) -> Pending:
    """Returns page `number` of the list. The reports that wait for the caller come first."""
    me = people.me(ctx)

    def is_my_move(match: Match) -> bool:
        if match.is_held and ctx.is_organiser:
            return True
        if match.status == "disputed":
            return ctx.is_organiser or me in turns.may_accept(match)
        return me in turns.awaited(match, ctx.ladder(match.ladder_id))

    reports = [m for m in matches.open_reports(ctx.db, ctx.server.id) if ctx.is_organiser or me in m.lineup.players]
    waiting: list[Match | Challenge | Offer] = [
        *filter(is_my_move, reports),
        *(challenge for challenge in stored_challenges.live(ctx.db, ctx.server.id) if me in challenge.players),
        *(
            c
            for c in stored_challenges.awaiting_organisers(ctx.db, ctx.server.id)
            if ctx.is_organiser or me in c.players
        ),
        *(match for match in reports if not is_my_move(match)),
        *(guests.link_offers(ctx) if ctx.is_organiser else ()),
    ]
    page = page_of(number, len(waiting), PAGE_SIZE)
    items: list[PendingReport | ChallengeView | Offer] = []
    for item in waiting[page.offset : page.offset + PAGE_SIZE]:
        if isinstance(item, Match):
            items.append(_report(ctx, item, me))
        elif isinstance(item, Challenge):
            items.append(challenges.view(ctx, item.id))
        else:
            items.append(item)
    stuck = messages.out_of_reach(ctx.db, ctx.server.id) if ctx.is_organiser else []
    return Pending(page, me, ctx.is_organiser, items, {m.channel_id: Obstacle(m.problem) for m in stuck if m.problem})
