"""A match with everything that is shown about it."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from operator import itemgetter
from typing import Literal, NamedTuple
from zoneinfo import ZoneInfo

from bot.errors import Refusal
from bot.figures import whole
from bot.formats.times import time_label
from bot.ladder.replay import Breakdown, explain
from bot.ladder.statistics import highlights
from bot.ladder.styles import Style
from bot.language import Phrase, tr
from bot.ratings.system import System
from bot.services.core import guests, log, people
from bot.services.core.context import Context, Who
from bot.services.core.log import LogLine
from bot.services.events import pages, seats
from bot.services.events.loading import load_changed
from bot.services.matches.turns import Turn, turn_of
from bot.services.viewing import leaderboards, ratings
from bot.services.viewing.ratings import Ratings
from bot.storage import events, matches, messages, pairings, proofs, round_pages, rulings, standings, trails
from bot.storage.events import Event
from bot.storage.ladders import Ladder
from bot.storage.matches import Match, Status
from bot.storage.pairings import Pairing
from bot.storage.players import Player
from bot.storage.proofs import Proof
from bot.storage.standings import Place, Row

Detail = Literal["score", "side", "date"]
STATUS_NAMES: dict[Status, Phrase] = {
    "waiting": Phrase("waiting", context="status of a match"),
    "disputed": Phrase("disputed", context="status of a match"),
    "counted": Phrase("counted", context="status of a match"),
    "cancelled": Phrase("cancelled", context="status of a match"),
    "void": Phrase("void", context="status of a match"),
}
_SETTLED_ALREADY: dict[Status, Phrase] = {
    "counted": Phrase("#{number} is already counted. If that is wrong, an organiser can change it with /fix."),
    "cancelled": Phrase("#{number} is already cancelled. If that is wrong, an organiser can change it with /fix."),
    "void": Phrase("#{number} is already void. If that is wrong, an organiser can change it with /fix."),
}


class MatchRef(NamedTuple):
    """A match as a button names it. The tag is needed because numbers are used again after a backup is restored."""

    number: int
    tag: int


class RankMove(NamedTuple):
    before: int | None
    after: int | None
    rating: int  # The rating after the match. If a correction changes it, the ranks are no longer shown.


class Moves(NamedTuple):
    """What counting a match did to the ranks. It is stored with the match, since it cannot be worked out later."""

    ranks: dict[int, RankMove]
    new_leader: int | None = None
    returning: Sequence[int] = ()  # The players whom the match brought out of retirement.

    def dumps(self) -> str:
        return json.dumps([list(self.ranks.items()), self.new_leader, self.returning])

    @classmethod
    def loads(cls, text: str | None) -> "Moves":
        if text is None:
            return cls({})
        ranks, new_leader, returning = json.loads(text)
        return cls({player: RankMove(*move) for player, move in ranks}, new_leader, returning)


@dataclass
class MatchView:
    """Everything that a reply shows about a match. For an open report, `breakdowns` say what is at stake."""

    match: Match
    ladder: Ladder
    system: System
    style: Style
    zone: ZoneInfo
    players: dict[int, Player]
    breakdowns: Sequence[Breakdown]
    offers: Sequence[tuple[Player, Player]]
    proofs: Sequence[Proof]
    new_proof: str | None = None  # Discord's address of a picture that came with it, and is yet to be shown.
    corrections: Sequence[LogLine] = ()
    event: str | None = None  # The event and the round whose game it is.
    outcome: str | None = None  # Who moved by it, on a challenge ladder.
    allows_draws: bool = True  # It is not the game of an event that needs a winner.
    needs_score: bool = False  # It is the game of an event that takes no result without one.
    is_round_up: bool = False  # The message of its round shows it, at least while it is among the newest results.
    keeps_its_line: bool = True  # A message that it has stays once it counts.
    focus: int | None = None  # The one player whose working is shown.
    unsaved: tuple[Detail, ...] = ()  # The details of a second report of this game that the match did not take.
    # Only `message_view` fills in the rest, for the match's public message.
    ranks: dict[int, RankMove] = field(default_factory=dict)
    highlights: dict[int, list[str]] = field(default_factory=dict)
    table: Sequence[Row] = ()  # An excerpt of the leaderboard, with the rows most worth showing first.
    returning: Sequence[int] = ()  # The players whom the match brought out of retirement.
    needs: Sequence[str] = ()  # What its players still lack for a rank.
    left_out_of: str | None = None  # A running event that it is no game of, though its entrants played it.

    def name(self, player: int) -> str:
        return self.players[player].name

    @property
    def is_on_a_round(self) -> bool:
        """Whether it was entered as an event's game, so that its public message is short."""
        return self.event is not None and bool(self.match.is_for_round)

    @property
    def is_one_line(self) -> bool:
        """Whether it is an event's counted game, of which the channel gets one line at most."""
        return self.is_on_a_round and self.match.status == "counted"

    @property
    def needs_no_message(self) -> bool:
        """Whether the round's message stands in for the match's own.

        While the round is up, it always does for other people's games that an organiser enters: those come in runs.
        """
        if self.new_proof:
            return False
        is_players_own = self.match.reporter in self.match.lineup.players
        return self.is_one_line and self.is_round_up and not (self.keeps_its_line and is_players_own)

    @property
    def offers_draws(self) -> bool:
        return self.allows_draws and self.style.offers_draws

    @property
    def when(self) -> str:
        return time_label(self.match.moment, self.zone)

    @property
    def turn(self) -> Turn | None:
        return turn_of(self.match, self.ladder, self.players)

    @property
    def has_later_games(self) -> bool:
        """Whether a player in `table` has played since, so that it shows other ratings than the result does."""
        after = dict(zip(self.match.lineup.players, self.breakdowns, strict=True))
        return any(row.player_id in after and row.games > after[row.player_id].after.games for row in self.table)


def find_match(ctx: Context, which: int | MatchRef) -> Match:
    match = matches.get(ctx.db, ctx.server.id, which.number if isinstance(which, MatchRef) else which)
    if isinstance(which, MatchRef) and (match is None or match.tag != which.tag):
        raise Refusal(
            tr(
                "That button belongs to a #{number} that is no longer stored: the host has restored a backup "
                "since. If the match is missing from /history and /pending, report it again.",
                number=which.number,
            )
        )
    if match is None:
        raise Refusal(
            tr(
                "This server has no match #{number}. /history lists a player's matches with their numbers.",
                number=which,
            )
        )
    return match


def find_open(ctx: Context, which: int | MatchRef) -> Match:
    match = find_match(ctx, which)
    if not match.is_open:
        raise Refusal(_SETTLED_ALREADY[match.status].format(number=match.number))
    return match


def _event_board(ctx: Context, match: Match) -> tuple[Event, Pairing] | None:
    pairing = pairings.of_match(ctx.db, match.id)
    event = pairing and events.get(ctx.db, ctx.server.id, pairing.event_id)
    return (event, pairing) if pairing and event else None


def event_of(ctx: Context, match: Match) -> str | None:
    """Returns the name of the event and the round whose game the match is, or None."""
    if found := _event_board(ctx, match):
        event, pairing = found
        return event.round_name(pairing.round)
    return None


def _was_at_issue(ctx: Context, match: Match) -> bool:
    """Whether a player disputed the match or showed proof, or a notice was posted that links to its message."""
    has_notice = any(not call.endswith(" confirm") for call in matches.told(ctx.db, match.id))
    return False in match.agrees or has_notice or proofs.has_any(ctx.db, match.id)


def view_of(ctx: Context, match: Match) -> MatchView:
    system = rulings.system_before(ctx.db, match.ladder_id, match.key)
    playing = match.lineup.players
    breakdowns = []
    if match.stands:
        table = trails.table_before(ctx.db, match.ladder_id, playing, match.key)
        breakdowns = explain(match.lineup, match.played_at, system, table)
    shown = proofs.of_match(ctx.db, match.id)
    known = people.by_ids(ctx, filter(None, (*playing, match.reporter, *(proof.player_id for proof in shown))))
    ladder = ctx.ladder(match.ladder_id)
    style, offers = ctx.server.style.under(system), guests.link_offers(ctx, playing)
    view = MatchView(match, ladder, system, style, ctx.server.zone, known, breakdowns, offers, shown)
    if found := _event_board(ctx, match):
        event, pairing = found
        number = pairing.round
        if event.rules.has_challenges and match.status == "counted":
            view.outcome = load_changed(ctx, event.id, [pairing]).outcome(pairing)
        view.event, view.allows_draws = event.round_name(number), event.rules.allows_draws
        view.needs_score = event.rules.needs_scores
        if view.is_one_line:
            view.is_round_up = round_pages.is_round_up(ctx.db, event.id, number)
            view.keeps_its_line = _was_at_issue(ctx, match) or not pages.keeps_result(ctx, event, number)
    return view


class Placed(NamedTuple):
    """Today's table, and the place in it of each of a match's players who has one."""

    table: Ratings
    places: dict[int, Place]


def placed_today(ctx: Context, match: Match) -> Placed:
    table = ratings.of_ladder(ctx, ctx.ladder(match.ladder_id))
    return Placed(table, standings.places(table.db, table.scope, match.lineup.players))


def _add_moves(view: MatchView) -> None:
    moves = Moves.loads(view.match.moves)
    view.returning = [player for player in moves.returning if player in view.players]
    for player, breakdown in zip(view.match.lineup.players, view.breakdowns, strict=True):
        move = moves.ranks.get(player)
        if move and move.rating == whole(breakdown.after.rating):
            view.ranks[player] = move
        view.highlights[player] = highlights(breakdown, player == moves.new_leader and player in view.ranks)


def message_view(ctx: Context, match: Match, placed: Placed | None = None) -> MatchView:
    """Returns the view for the match's public message. Pass `placed` if known, to save looking it up again."""
    view = view_of(ctx, match)
    if match.stands and not view.event:
        view.left_out_of = seats.event_that_could_take(ctx, match)
    if match.first_form or not match.stands or (match.status == "counted" and not all(match.agrees)):
        view.corrections = log.of_match(ctx, match.number, amendments_only=True)
    if match.status == "counted":
        _add_moves(view)
        if match.shows_ladder:
            table, places = placed or placed_today(ctx, match)
            by_finish = sorted(zip(match.lineup.shape.places, match.lineup.sides, strict=True), key=itemgetter(0))
            winners_first = (places[player] for _, side in by_finish for player in side if player in places)
            view.table = leaderboards.excerpt(table, winners_first)
            unranked = [view.players[player] for player, place in places.items() if not place.rank][:2]
            lacking = (leaderboards.needs(ctx, table, player) for player in unranked)
            view.needs = list(filter(None, lacking))
    return view


def for_its_message(ctx: Context, match_id: int) -> MatchView:
    return message_view(ctx, matches.by_id(ctx.db, match_id))


def own_messages(ctx: Context, match: Match) -> list[messages.Message]:
    return messages.of_subject(ctx.db, ctx.server.id, "match", match.id)


def show(ctx: Context, which: int | MatchRef, focus: Who | None = None) -> MatchView:
    """Returns the match with its log entries. `focus` picks one player's working from a large field."""
    view = view_of(ctx, find_match(ctx, which))
    view.corrections = log.of_match(ctx, view.match.number)
    if focus:
        player = people.find(ctx, focus)
        if player.id not in view.match.lineup.players:
            raise Refusal(
                tr(
                    "{name} did not play in #{number}. Use /match with one of its players.",
                    name=player.name,
                    number=view.match.number,
                )
            )
        view.focus = player.id
    return view


def working(ctx: Context, which: MatchRef, most_players: int) -> MatchView:
    """Returns the view that shows how a match's ratings were worked out.

    If the match has over `most_players`, the view covers one player: the caller if they played, or else a winner.
    """
    view = show(ctx, which)
    lineup, me = view.match.lineup, people.me(ctx)
    if len(lineup.players) > most_players:
        view.focus = me if me in lineup.players else lineup.sides[lineup.shape.places.index(1)][0]
    return view


def of_open(ctx: Context, which: MatchRef) -> MatchView:
    return view_of(ctx, find_open(ctx, which))
