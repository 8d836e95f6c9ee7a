"""A match with everything that is shown about it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from zoneinfo import ZoneInfo

from bot.errors import Refusal
from bot.ladder.replay import Breakdown, explain
from bot.ratings.system import System
from bot.services import log, people
from bot.services.context import Context, Who
from bot.services.log import LogLine
from bot.storage import audit, matches, rulings, trails
from bot.storage.ladders import Ladder
from bot.storage.matches import Match
from bot.storage.players import Player
from bot.storage.standings import Row


@dataclass
class MatchView:
    """For an open report, `breakdowns` are its stakes."""

    match: Match
    ladder: Ladder
    system: System
    zone: ZoneInfo
    players: dict[int, Player]
    breakdowns: Sequence[Breakdown]
    offers: Sequence[tuple[Player, Player]]
    corrections: Sequence[LogLine] = ()
    focus: int | None = None
    # Known only at the moment that it counts:
    ranks: dict[int, tuple[int | None, int | None]] = field(default_factory=dict)
    highlights: dict[int, list[str]] = field(default_factory=dict)
    table: Sequence[Sequence[Row]] = ()
    returning: Sequence[str] = ()  # Those whom it brought out of retirement.

    def name(self, player: int) -> str:
        return self.players[player].name


def find_match(ctx: Context, number: int) -> Match:
    match = matches.get(ctx.db, ctx.server.id, number)
    if match is None:
        raise Refusal(f"This server has no match #{number}. /history lists a player's matches with their numbers.")
    return match


def check_tag(ctx: Context, number: int, tag: int) -> None:
    """A restored backup uses its numbers again, so a button also carries its match's tag."""
    match = matches.get(ctx.db, ctx.server.id, number)
    if match is None or match.tag != tag:
        raise Refusal(
            f"That button belongs to a #{number} that is no longer stored: the host has restored a backup since. "
            "If the match is missing from /history and /pending, report it again."
        )


def view_of(ctx: Context, match: Match) -> MatchView:
    system = rulings.system_before(ctx.db, match.ladder_id, match.key)
    playing = match.lineup.players
    breakdowns = []
    if match.stands:
        table = trails.table_before(ctx.db, match.ladder_id, playing, match.key)
        breakdowns = explain(match.lineup, match.played_at, system, table)
    known = people.by_ids(ctx, filter(None, (*playing, match.reporter)))
    ladder = ctx.ladder(match.ladder_id)
    return MatchView(match, ladder, system, ctx.server.zone, known, breakdowns, people.link_offers(ctx, playing))


def show(ctx: Context, number: int, focus: Who | None = None) -> MatchView:
    """As it stands today, with what was corrected. `focus` picks one player's working from a large field."""
    view = view_of(ctx, find_match(ctx, number))
    view.corrections = log.readable(ctx, audit.of_match(ctx.db, ctx.server.id, number))
    if focus:
        player = people.find(ctx, focus)
        if player.id not in view.match.lineup.players:
            raise Refusal(f"{player.name} did not play in #{number}. Use /match with one of its players.")
        view.focus = player.id
    return view
