"""Entering a game that two linked members have played on Lichess, by its link or from a list of recent ones."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple
from zoneinfo import ZoneInfo

from bot.durations import DAY
from bot.errors import Refusal
from bot.formats import online
from bot.formats.lichess import Game
from bot.language import tr
from bot.ratings.shape import places_for
from bot.services.core import people, proposals
from bot.services.core.context import Context, LadderChoice, Person
from bot.services.events.loading import open_pairings
from bot.services.lichess import linking
from bot.services.lichess.client import MOST_RECENT_GAMES
from bot.services.matches import gate, reporting, same_game, second_reports
from bot.services.matches.entries import Entry, OnlineGame
from bot.services.matches.reporting import Entered
from bot.services.matches.same_game import WEEK
from bot.services.matches.views import MatchRef, MatchView
from bot.storage import accounts, matches, pairings, players
from bot.storage.accounts import Account
from bot.storage.ladders import Ladder
from bot.storage.matches import Match, OnlineDoubt

MOST_LISTED = 25  # As many options as a Discord menu holds.


class Answered(NamedTuple):
    """A game that was waiting as a report already, and which the caller has now answered by reporting it too."""

    view: MatchView


class Search(NamedTuple):
    """Whose recent games to ask Lichess for."""

    username: str
    opponent: str | None
    since: int


class RecentGames(proposals.OnLadder):
    """The games of a list, held so that picking one needs no second request."""

    games: tuple[Game, ...]


class Listed(NamedTuple):
    position: int  # In the held games.
    game: Game
    opponent: str
    own_score: float
    doubt: OnlineDoubt | None


@dataclass(frozen=True)
class GameList:
    proposal_id: int
    ladder: str
    zone: ZoneInfo
    games: list[Listed]  # Newest first.


def _proven(ctx: Context, member: Person) -> Account | None:
    """Returns the member's account, or else that of another record of the same player."""
    record = players.by_discord_id(ctx.db, ctx.server.id, member.discord_id)
    theirs = [one for one in accounts.of_player(ctx.db, record.counts_as) if not one.code] if record else []
    return min(theirs, key=lambda one: record is None or one.player_id != record.id, default=None)


def has_games_to_list(ctx: Context, choice: LadderChoice) -> bool:
    """Whether the caller has an account whose recent games could be reported on the ladder."""
    return _proven(ctx, ctx.person) is not None and not ctx.ladder(choice).archived


def _check_may_report(ctx: Context, choice: LadderChoice) -> None:
    ctx.ladder(choice, in_play=True)
    if not ctx.is_organiser:
        people.check_caller(ctx)
        if _proven(ctx, ctx.person) is None:
            raise Refusal(str(linking.NOT_LINKED))


def _can_be_answered(stored: Match, ladder: Ladder) -> bool:
    """Whether reporting a stored game again answers its report. Otherwise the game is refused as entered already."""
    return stored.is_open and stored.ladder_id == ladder.id


def check_before_asking(ctx: Context, game_id: str, choice: LadderChoice) -> None:
    """Refuses whatever needs no request to refuse. A report that is open can still be answered."""
    _check_may_report(ctx, choice)
    ladder, address = ctx.ladder(choice), online.on_lichess(game_id)
    stored = gate.stored_online_game(ctx, ladder, address)
    if stored and not _can_be_answered(stored, ladder):
        raise gate.entered_already(ctx, ladder, stored)


def search(ctx: Context, opponent: Person | None, choice: LadderChoice) -> Search:
    _check_may_report(ctx, choice)
    own, other = _proven(ctx, ctx.person), opponent and _proven(ctx, opponent)
    if own is None:
        raise Refusal(str(linking.NOT_LINKED))
    if opponent and not other:
        raise Refusal(
            tr(
                "{name} has no Lichess account linked here. They can /lichess link, or you can /report.",
                name=opponent.name,
            )
        )
    if other == own:
        raise Refusal(tr("Nobody can play themselves. Name your opponent, or leave that out."))
    return Search(own.username, other.username if other else None, ctx.now - WEEK)


def _both_linked_at(both: Sequence[Account]) -> int:
    return max(account.linked_at or 0 for account in both)


def _doubt(game: Game, both: Sequence[Account]) -> OnlineDoubt | None:
    """Returns why the game needs the opponent's Confirm, or None if Lichess's word is enough."""
    if not game.is_standard:
        return "variant"
    if not game.rated:
        return "casual"
    return "before link" if game.began_at < _both_linked_at(both) else None


def _linked(ctx: Context, game: Game) -> list[Account]:
    """Returns the accounts of White and of Black. Refuses a game that has no result, or is not between members."""
    if game.score is None:
        if game.status in ("created", "started"):
            raise Refusal(tr("That game is not over yet, so there is nothing to report."))
        raise Refusal(tr("That game ended with no result, so there is nothing to report."))
    if game.ended_at > ctx.now + DAY:
        raise Refusal(
            tr("Lichess dates that game in the future, so nothing was saved. Ask the host to check the clock.")
        )
    both = []
    for username in game.accounts:
        if not username:
            raise Refusal(
                tr("That game was against the computer or someone who was not signed in, so it cannot count.")
            )
        if (account := accounts.proven_as(ctx.db, ctx.server.id, username)) is None:
            raise Refusal(
                tr(
                    "No member here has linked {username}. They can /lichess link, or you can /report the game.",
                    username=username,
                )
            )
        both.append(account)
    return both


def _players(ctx: Context, both: Sequence[Account]) -> set[int]:
    return {people.by_id(ctx, account.player_id).id for account in both}


def _stored(ctx: Context, ladder: Ladder, game: Game, both: Sequence[Account]) -> Match | None:
    """Returns the game's match. It lacks the game's id if a player was forgotten, who has then linked again since."""
    by_id = gate.stored_online_game(ctx, ladder, game.address)
    if by_id or _both_linked_at(both) < game.ended_at:
        return by_id
    return same_game.with_a_forgotten_player(ctx, ladder, _players(ctx, both), game.began_at, game.ended_at)


def search_before(ctx: Context, game: Game, choice: LadderChoice) -> Search | None:
    """Returns what to ask Lichess about the earlier games of these two, if this one may be for a board of theirs."""
    ladder, playing = ctx.ladder(choice, in_play=True), _players(ctx, _linked(ctx, game))
    if people.me(ctx) not in playing or len(playing) < 2:
        return None
    theirs = matches.open_reports_with(ctx.db, ladder.id, playing)
    reported = (match for match in theirs if set(match.lineup.players) == playing)
    boards = [pairing for _, pairing in open_pairings(ctx, ladder, [[player] for player in playing])]
    boards += filter(None, (pairings.of_match(ctx.db, match.id) for match in reported))
    since = min((board.paired_at for board in boards if 0 < board.paired_at < game.began_at), default=None)
    return Search(*game.accounts, since) if since else None


def first_since(game: Game, search: Search, found: Sequence[Game]) -> int:
    """Returns the time since which the game is its players' first, as far as the games `found` by `search` show."""
    if len(found) >= MOST_RECENT_GAMES:  # The oldest may be missing.
        return game.began_at
    earlier = [other.began_at + 1 for other in found if other.began_at < game.began_at and other.score is not None]
    return max([search.since, *earlier])


def enter(
    ctx: Context, game: Game, choice: LadderChoice, opponent: Person | None = None, first_game_since: int | None = None
) -> Entered | Answered:
    """Enters the game as played at its last move, with White first.

    `first_game_since` is the time since which these two are known to have played no other game on Lichess.
    """
    both, ladder = _linked(ctx, game), ctx.ladder(choice, in_play=True)
    known = people.by_ids(ctx, (account.player_id for account in both))
    records = [known[account.player_id] for account in both]
    if opponent and people.find(ctx, opponent).id not in (record.counts_as for record in records):
        raise Refusal(tr("{name} did not play that game. Check the link, or leave opponent out.", name=opponent.name))
    entry = Entry(
        sides=tuple((f"<@{record.discord_id}>",) for record in records),  # So that undoing a merge is exact.
        places=places_for(game.score or 0),
        side="first",
        when=(min(game.ended_at, ctx.now), None),
        ladder=ladder.id,
        online=OnlineGame(
            game.address, game.began_at, first_game_since or game.began_at, _doubt(game, both), _both_linked_at(both)
        ),
    )
    playing = {record.counts_as for record in records}
    stored = _stored(ctx, ladder, game, both)
    if stored is None:
        return reporting.enter(ctx, entry)
    if people.me(ctx) not in (*playing, *stored.lineup.players):
        ctx.require_organiser(tr("Only an organiser can report a match that they did not play in."))
    if not _can_be_answered(stored, ladder):
        raise gate.entered_already(ctx, ladder, stored)
    result = second_reports.answer_same_game(ctx, proposals.hold(ctx, entry), MatchRef(stored.number, stored.tag))
    return Answered(result) if isinstance(result, MatchView) and result.match.id == stored.id else result


def _listed(ctx: Context, held: RecentGames) -> list[Listed]:
    """Returns those of the held games that the caller can still report."""
    ladder, me, found = ctx.ladder(held.ladder), people.me(ctx), []
    for index, game in enumerate(held.games):
        try:
            both = _linked(ctx, game)
        except Refusal:
            continue
        white, black = (people.by_id(ctx, account.player_id) for account in both)
        playing = {white.id, black.id}
        are_two = len(playing) == 2  # A merge can make them one.
        if me in playing and are_two and not _stored(ctx, ladder, game, both):
            opponent, score = (black, game.score or 0) if me == white.id else (white, 1 - (game.score or 0))
            found.append(Listed(index, game, opponent.name, score, _doubt(game, both)))
    return sorted(found, key=lambda one: -one.game.ended_at)[:MOST_LISTED]


def offer(ctx: Context, games: Sequence[Game], choice: LadderChoice) -> GameList:
    """Holds the games that can be reported, and nothing about any others, for the caller to pick from."""
    every = RecentGames(games=tuple({game.id: game for game in games}.values()), ladder=choice).resolved(ctx)
    listed = [one._replace(position=position) for position, one in enumerate(_listed(ctx, every))]
    held = every.model_copy(update={"games": tuple(one.game for one in listed)})
    return GameList(proposals.hold(ctx, held) if listed else 0, ctx.ladder(held.ladder).name, ctx.server.zone, listed)


def remaining(ctx: Context, proposal_id: int, held: RecentGames) -> GameList:
    return GameList(proposal_id, ctx.ladder(held.ladder).name, ctx.server.zone, _listed(ctx, held))
