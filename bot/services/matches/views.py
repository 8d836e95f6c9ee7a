"""A match with everything that is shown about it."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple
from zoneinfo import ZoneInfo

from bot.errors import Refusal
from bot.ladder.replay import Breakdown, explain
from bot.ladder.statistics import highlights
from bot.ratings.system import System
from bot.services import log, people
from bot.services.context import Context, Who
from bot.services.log import LogLine
from bot.services.viewing import leaderboards
from bot.storage import audit, matches, messages, rulings, standings, trails
from bot.storage.ladders import Ladder
from bot.storage.matches import Match
from bot.storage.players import Player
from bot.storage.standings import Row

MOST_PLAYERS_IN_AN_EXCERPT = 4


class Moves(NamedTuple):
    """What can be known only at the moment that a match is counted."""

    ranks: dict[int, tuple[int | None, int | None]]
    new_leader: int | None = None
    returning: Sequence[int] = ()

    def dumps(self) -> str:
        return json.dumps([list(self.ranks.items()), self.new_leader, self.returning])

    @classmethod
    def loads(cls, text: str | None) -> "Moves":
        if text is None:
            return cls({})
        ranks, new_leader, returning = json.loads(text)
        return cls({player: (before, after) for player, (before, after) in ranks}, new_leader, returning)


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
    # Only on its own message:
    ranks: dict[int, tuple[int | None, int | None]] = field(default_factory=dict)
    highlights: dict[int, list[str]] = field(default_factory=dict)
    table: Sequence[Sequence[Row]] = ()
    returning: Sequence[int] = ()  # Those whom it brought out of retirement.

    def name(self, player: int) -> str:
        return self.players[player].name


class MatchRef(NamedTuple):
    """From a button. A restored backup uses its numbers again, so a button also carries its match's tag."""

    number: int
    tag: int


def find_match(ctx: Context, which: int | MatchRef) -> Match:
    match = matches.get(ctx.db, ctx.server.id, which.number if isinstance(which, MatchRef) else which)
    if isinstance(which, MatchRef) and (match is None or match.tag != which.tag):
        raise Refusal(
            f"That button belongs to a #{which.number} that is no longer stored: the host has restored a backup "
            "since. If the match is missing from /history and /pending, report it again."
        )
    if match is None:
        raise Refusal(f"This server has no match #{which}. /history lists a player's matches with their numbers.")
    return match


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


def _add_ladder(ctx: Context, view: MatchView) -> None:
    playing, scope = view.match.lineup.players, standings.scope_of(ctx.db, view.ladder)
    places = [place for player in playing if (place := standings.place(ctx.db, scope, player))]
    highest = sorted(places, key=lambda place: place.offset)[:MOST_PLAYERS_IN_AN_EXCERPT]
    view.table = leaderboards.excerpt(ctx, scope, highest)


def _add_moves(view: MatchView) -> None:
    moves = Moves.loads(view.match.moves)
    view.returning = moves.returning
    for player, breakdown in zip(view.match.lineup.players, view.breakdowns, strict=True):
        view.highlights[player] = highlights(breakdown, took_the_lead=player == moves.new_leader)
        if player in moves.ranks:
            view.ranks[player] = moves.ranks[player]


def message_view(ctx: Context, match: Match) -> MatchView:
    """As the match's own public message shows it."""
    view = view_of(ctx, match)
    if match.first_form or not match.stands:
        view.corrections = log.readable(ctx, audit.of_match(ctx.db, ctx.server.id, match.number))
    if match.status == "counted":
        _add_ladder(ctx, view)
        _add_moves(view)
    return view


def for_its_message(ctx: Context, match_id: int) -> MatchView:
    return message_view(ctx, matches.by_id(ctx.db, match_id))


def has_message(ctx: Context, match: Match) -> bool:
    return bool(messages.of_subject(ctx.db, ctx.server.id, "match", match.id))


def show(ctx: Context, which: int | MatchRef, focus: Who | None = None) -> MatchView:
    """As it stands today, with what was corrected. `focus` picks one player's working from a large field."""
    view = view_of(ctx, find_match(ctx, which))
    number = view.match.number
    view.corrections = log.readable(ctx, audit.of_match(ctx.db, ctx.server.id, number))
    if focus:
        player = people.find(ctx, focus)
        if player.id not in view.match.lineup.players:
            raise Refusal(f"{player.name} did not play in #{number}. Use /match with one of its players.")
        view.focus = player.id
    return view
