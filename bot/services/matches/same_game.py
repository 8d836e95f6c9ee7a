"""The rule for which stored matches a new game may be. `gate.py` applies it to every way of entering a game.

A game may be a match of the same players if that match is still open, was played at about the same time, or was
played within a week and is unknown to whoever enters the game. A guest who may be a member counts as that member.
Games with different titles are never the same game, and one that names no title may be of any title. Games with
different online ids are different games too, unless the stored report may link to the wrong one. An online game
that counts has its result from its site, so a game with another result can be it only at about the same time.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping
from itertools import chain, product
from typing import Literal, NamedTuple
from zoneinfo import ZoneInfo

from bot.durations import DAY, HOUR, MINUTE
from bot.formats.dates import When
from bot.formats.times import local
from bot.ladder import names
from bot.ladder.facts import Lineup, Moment, ResultKey
from bot.services.core import people
from bot.services.core.context import Context
from bot.storage import acknowledgements, batches, events, matches, pairings, players
from bot.storage.ladders import Ladder
from bot.storage.matches import Match
from bot.storage.pairings import Pairing

WEEK = 7 * DAY  # How far back a member may report, and so how far apart two entries of one game may lie.
SAME_OCCASION = 18 * HOUR  # This spans a club night and the next morning, but not two lunch breaks.
CLOCKS_DIFFER = 2 * MINUTE  # The host's clock may be this far behind Lichess's.
PAST_MIDNIGHT = 6 * HOUR  # A game this long after midnight may still be dated the day before.
_UNKNOWN = 0  # Stands for any forgotten player. No record has this id.


class Game(NamedTuple):
    """A game that is being entered, and is not stored yet."""

    key: int  # Its row's number in a file, or 0 for a game from chat.
    when: When | None  # The date or time that its file gives, if any.
    moment: Moment
    lineup: Lineup
    score: str | None
    online_id: str | None = None
    title: str | None = None  # The clean name of what was played. The gate stores the title with the match.


# How a game's board was chosen: its author named it, My game showed it, or it is just the players' next open board.
BoardChoice = Literal["named", "shown", "guessed"]


class TargetBoard(NamedTuple):
    """The board of an event that a game is entered for."""

    pairing: Pairing
    chosen: BoardChoice
    drawn_after: int = 0  # In a player's report: the newest entry number when the event's first pairing was made.
    may_be_any_friendly: bool = False  # If set, even a match whose reporter called it a friendly may be the game.

    def rules_out(self, ctx: Context, match: Match) -> bool:
        """Whether the match cannot be the game that is being entered for this board."""
        if other := pairings.of_match(ctx.db, match.id):
            if self.chosen == "named" or other.event_id != self.pairing.event_id:
                return True
            # A player who has not heard that their game is entered is shown their next board in its place.
            return self.chosen == "shown" and is_known_to(ctx, people.me(ctx), match)
        return match.entry <= self.drawn_after and not match.is_open and is_known_to(ctx, people.me(ctx), match)

    def friendlies(self, ctx: Context, ladder: Ladder, game: Game, who: "Identities") -> list[Match]:
        """Returns the friendlies that may have been played for this board: those since its pairing, however old."""
        found = matches.friendlies_since(ctx.db, ladder.id, self.pairing.after_entry, *who.rivals(game.lineup))
        possible = (match for match in found if not _is_another_online_result(game, match, who, ctx.server.zone))
        since = [match for match in possible if self.may_be_any_friendly or not match.is_friendly]
        return since + self._from_before(ctx, ladder, game, who)

    def _from_before(self, ctx: Context, ladder: Ladder, game: Game, who: "Identities") -> list[Match]:
        """Returns the friendlies with the result that an organiser enters for a table, from before it had a board.

        A table that its players chose gets its board only then, which may be days after it was reported. An event
        with no seating starts at its first such entry, so the last week is searched even if that is before its start.
        """
        if not self.may_be_any_friendly or len(self.pairing.entrants) <= 2:
            return []
        event = events.get(ctx.db, ctx.server.id, self.pairing.event_id)
        week_ago = local(ctx.now - WEEK, ctx.server.zone).date()
        first_day = min(event.started, week_ago) if event else week_ago
        return [
            match
            for match in matches.friendlies_since(ctx.db, ladder.id, 0, *who.rivals(game.lineup))
            if match.entry <= self.pairing.after_entry and not match.is_friendly
            if who.is_same_result(game.lineup, match.lineup)
            if local(match.played_at, ctx.server.zone).date() >= first_day
        ]


class Identities:
    """Says which player records are one person.

    Merged records *surely* are. A guest and a member with an open link offer are *likely* to be.
    """

    def __init__(self, ctx: Context, unknown: Iterable[int] = (), known_since: Mapping[int, int] = {}) -> None:
        """The `unknown` players all count as one person, since a new name in a file may be a forgotten player's.

        `known_since` holds the members who may be a forgotten player too, each in the games from before that time.
        """
        self._known_since = known_since
        self._merged = players.aliases(ctx.db, ctx.server.id)
        self.sure = self._merged | dict.fromkeys(unknown, _UNKNOWN)
        self._offers = {guest: member for member, guest in reversed(players.link_offers(ctx.db, ctx.server.id))}

    def likely(self, player: int) -> int:
        """Returns the member whom this record may be linked to, or else the player that it counts as."""
        player = self._merged.get(player, player)
        return self._offers.get(player, player)

    def likely_ids(self, records: Iterable[int]) -> set[int]:
        """Returns every id under which one of these people may have played."""
        persons = set(map(self.likely, records))
        return persons | {guest for guest, member in self._offers.items() if member in persons}

    def rivals(self, lineup: Lineup) -> list[set[int]]:
        """Returns the ids to search by: for the first player of each of the first two sides, all their likely ids."""
        return [self.likely_ids(side[:1]) for side in lineup.sides[:2]]

    def people(self, lineup: Lineup) -> frozenset[int]:
        return frozenset(map(self.likely, lineup.players))

    def result(self, lineup: Lineup) -> ResultKey:
        """Returns a key that is equal for lineups that surely have the same players and result."""
        return lineup._replace(players=tuple(self.sure.get(player, player) for player in lineup.players)).result_key()

    def as_forgotten(self, game: Game) -> list[Game]:
        """Returns the game as it may be stored if members in it were forgotten after it, and have linked again."""
        if not self._known_since:
            return []
        earliest = game.moment.at - (DAY if game.moment.is_date_only else 0)
        seats = [(p, _UNKNOWN) if self._known_since.get(p, earliest) > earliest else (p,) for p in game.lineup.players]
        _, *others = product(*seats)
        return [game._replace(lineup=game.lineup._replace(players=players)) for players in others]

    def is_guess(self, game: Game) -> bool:
        """Whether a member in the game is being compared as a forgotten player, which an organiser must check."""
        if not self._known_since:
            return False
        seated = game.lineup.players
        return _UNKNOWN in seated or any(p in self._known_since and self.sure.get(p) == _UNKNOWN for p in seated)

    def sides_in(self, lineup: Lineup, other: Lineup) -> list[int] | None:
        """Returns the index in `lineup` of each of `other`'s sides, or None if `lineup` lacks one of those sides."""
        own = {frozenset(map(self.likely, side)): index for index, side in enumerate(lineup.sides)}
        found = [own.get(frozenset(map(self.likely, side))) for side in other.sides]
        return [index for index in found if index is not None] if None not in found else None

    def likely_result(self, lineup: Lineup) -> Hashable:
        return lineup._replace(players=tuple(map(self.likely, lineup.players))).result_key()

    def is_same_result(self, lineup: Lineup, other: Lineup) -> bool:
        return self.likely_result(lineup) == self.likely_result(other)


def _is_near(one: Moment, other: Moment, zone: ZoneInfo) -> bool:
    if one.is_date_only and other.is_date_only:
        return one.written == other.written
    if one.is_date_only or other.is_date_only:
        day, instant = (one.written, other.at) if one.is_date_only else (other.written, one.at)
        return day in (local(instant, zone).date(), local(instant - PAST_MIDNIGHT, zone).date())
    return abs(one.at - other.at) <= SAME_OCCASION


def is_open_or_near(game: Game, match: Match, zone: ZoneInfo) -> bool:
    """Whether the match counts and was played at about the game's time, or is open and at most a week later."""
    if match.is_open:
        return game.moment.at >= match.played_at - WEEK
    return match.status == "counted" and _is_near(game.moment, match.moment, zone)


def _is_another_online_result(game: Game, match: Match, who: Identities, zone: ZoneInfo) -> bool:
    """Whether the match is an online game that counts, was played at another time, and ended otherwise."""
    if not match.online_id or match.is_open:
        return False
    return not (_is_near(game.moment, match.moment, zone) or who.is_same_result(game.lineup, match.lineup))


def is_known_to(ctx: Context, player: int | None, match: Match) -> bool:
    """Whether the player has reported the match, answered it, been asked about it, or handled it as an organiser."""
    has_answered = player in match.lineup.players and match.agrees[match.lineup.players.index(player)] is not None
    if player and (has_answered or player == match.reporter or acknowledgements.answer_of(ctx.db, match.id, player)):
        return True
    return acknowledgements.has_handled(ctx.db, match.id, player)


def open_reports(ctx: Context, ladder: Ladder) -> list[Match]:
    return [match for match in matches.open_reports(ctx.db, ctx.server.id) if match.ladder_id == ladder.id]


def _open_with_its_players(ctx: Context, ladder: Ladder, game: Game, who: Identities) -> list[Match]:
    return matches.open_reports_with(ctx.db, ladder.id, who.likely_ids(game.lineup.players))


def _has_same_players(game: Game, match: Match, who: Identities) -> bool:
    """Whether the match has the game's players, in the same teams. A disputed one may differ by one player."""
    own, other = who.people(game.lineup), who.people(match.lineup)
    if match.status == "disputed" and len(own | other) > 2:  # The dispute may be about who played, or with whom.
        return len(own & other) >= max(2, len(own) - 1, len(other) - 1)
    return own == other and who.sides_in(game.lineup, match.lineup) is not None


def _fits(game: Game, match: Match, who: Identities) -> bool:
    """Whether the match has the game's players, and no other online id or title. A dispute may be about the title."""
    is_other_title = names.are_different_titles(game.title, match.title) and match.status != "disputed"
    is_other_online_game = game.online_id and match.online_id not in (None, game.online_id)
    return not (is_other_title or is_other_online_game) and _has_same_players(game, match, who)


def _open_or_within_a_week(ctx: Context, ladder: Ladder, game: Game, who: Identities) -> list[Match]:
    """Returns the open reports of the game's players, and their counted matches within a week of the game."""
    start, end = game.moment.at - WEEK, game.moment.at + WEEK
    met = matches.meetings(ctx.db, ladder.id, start, end, *who.rivals(game.lineup))
    stored = chain(_open_with_its_players(ctx, ladder, game, who), (match for match in met if not match.is_open))
    return [match for match in stored if _fits(game, match, who)]


def may_be_a_wrong_pick(ctx: Context, match: Match, online_id: str) -> bool:
    """Whether the Lichess game `online_id` may belong in the place of the one that an open report links to.

    It may if a dispute names it, or if the caller's opponent has picked the other for a board and that needs Confirm.
    """
    if match.correction and match.correction.online_id == online_id:
        return True
    me = people.me(ctx)
    is_theirs_to_answer = match.is_open and me in match.lineup.players and me != match.reporter
    return bool(is_theirs_to_answer and match.online_doubt and pairings.of_match(ctx.db, match.id))


def _wrong_picks(ctx: Context, ladder: Ladder, game: Game, who: Identities) -> list[Match]:
    """Returns the open reports that a Lichess game may correct, although they link to another game.

    If it were entered as a match of its own, it would count twice once such a report is given its result.
    """
    if not game.online_id:
        return []
    return [
        match
        for match in _open_with_its_players(ctx, ladder, game, who)
        if _has_same_players(game, match, who) and not who.is_same_result(game.lineup, match.lineup)
        if may_be_a_wrong_pick(ctx, match, game.online_id)
    ]


def candidates(ctx: Context, ladder: Ladder, game: Game, board: TargetBoard | None = None) -> list[Match]:
    """Returns the matches that the caller's game may be: open ones first, then those with its result, then newest."""
    who, me, zone = Identities(ctx), people.me(ctx), ctx.server.zone
    theirs = _open_or_within_a_week(ctx, ladder, game, who)
    undated = batches.undated(ctx.db, ctx.server.id) if any(match.batch_id for match in theirs) else ()

    def may_be(match: Match) -> bool:
        was_entered_before_its_end = game.online_id and match.reported_at < game.moment.at - CLOCKS_DIFFER
        if was_entered_before_its_end or _is_another_online_result(game, match, who, zone):
            return False
        if is_open_or_near(game, match, zone):
            return True
        if game.online_id and match.moment.written is None and who.is_same_result(game.lineup, match.lineup):
            return True  # A list of recent games offers this one, even to a player who knows of that late report.
        return not (match.is_open or match.batch_id in undated or is_known_to(ctx, me, match))

    def is_ruled_out(match: Match) -> bool:
        """A board rules out nothing for a game from Lichess, which would count with nobody else to check it."""
        return board is not None and not game.online_id and board.rules_out(ctx, match)

    found = {match.id: match for match in theirs if may_be(match) and not is_ruled_out(match)}
    if board:
        found |= {m.id: m for m in board.friendlies(ctx, ladder, game, who) if _fits(game, m, who)}
    found |= {match.id: match for match in _wrong_picks(ctx, ladder, game, who) if may_be(match)}
    return sorted(
        found.values(), key=lambda m: (m.is_open, who.is_same_result(game.lineup, m.lineup), m.number), reverse=True
    )


def with_a_forgotten_player(ctx: Context, ladder: Ladder, playing: set[int], start: int, end: int) -> Match | None:
    """Returns the match that an online game from `start` to `end` counts as, if one of its players was forgotten since.

    Forgetting erased the game's id, but the match still has the very second of the game's start or of its end.
    """
    for match in matches.counted_between(ctx.db, ladder.id, start - start % 1000, end):  # PGN has whole seconds.
        others = set(match.lineup.players) - playing
        has_its_time = match.played_at // 1000 in (start // 1000, end // 1000) and not match.moment.is_date_only
        is_candidate = has_its_time and match.lineup.shape.is_duel and len(others) == 1
        if is_candidate and people.by_id(ctx, others.pop()).forgotten:
            return match
    return None


def _may_be_same(one: Match, other: Match, zone: ZoneInfo, *, is_same_result: bool) -> bool:
    """Whether two stored matches of the same players may be one game that was entered twice."""
    if names.are_different_titles(one.title, other.title):
        return False
    return _is_near(one.moment, other.moment, zone) or (is_same_result and abs(one.played_at - other.played_at) <= WEEK)


def twins(ctx: Context, match: Match) -> list[Match]:
    """Returns the other matches that may be the same game as this one, which has just been restored or edited."""
    who, game = Identities(ctx), Game(0, None, match.moment, match.lineup, match.score, match.online_id)
    return [
        other
        for other in _open_or_within_a_week(ctx, ctx.ladder(match.ladder_id), game, who)
        if other.id != match.id
        if _may_be_same(match, other, ctx.server.zone, is_same_result=who.is_same_result(match.lineup, other.lineup))
    ]


def entered_under_both(ctx: Context, one: int, other: int) -> list[tuple[Match, Match]]:
    """Returns pairs of matches, one of each player record, that may be one game if the records are one person."""

    def occasion(match: Match, player: int, weeks_later: int = 0) -> Hashable:
        return match.ladder_id, frozenset(match.lineup.players) - {player}, match.played_at // WEEK + weeks_later

    def place(match: Match, player: int) -> tuple[int, ...]:
        return match.lineup.shape.places[match.lineup.side_of(player) or 0], *sorted(match.lineup.shape.places)

    own = defaultdict(list)
    for match in matches.of_player(ctx.db, one):
        if match.stands:
            own[occasion(match, one)].append(match)
    found = []
    for match in matches.of_player(ctx.db, other):
        nearby = [twin for weeks in (-1, 0, 1) for twin in own.get(occasion(match, other, weeks), ())]
        for twin in sorted(nearby, key=lambda twin: abs(twin.played_at - match.played_at)) if match.stands else ():
            if _may_be_same(twin, match, ctx.server.zone, is_same_result=place(twin, one) == place(match, other)):
                own[occasion(twin, one)].remove(twin)
                found.append((twin, match))
                break
    return found
