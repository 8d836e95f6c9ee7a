"""Entering a game that two linked members have played on Lichess, by its link or from a list of recent ones."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple
from zoneinfo import ZoneInfo

from bot.durations import DAY
from bot.errors import Refusal
from bot.formats import online
from bot.formats.lichess import Game
from bot.ratings.shape import places_for
from bot.services.core import people, proposals
from bot.services.core.context import Context, LadderChoice, Person
from bot.services.lichess import linking
from bot.services.matches import gate, reporting, second_reports
from bot.services.matches.entries import Entry, OnlineGame
from bot.services.matches.reporting import Entered
from bot.services.matches.same_game import WEEK
from bot.services.matches.views import MatchRef, MatchView
from bot.storage import accounts, players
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


def _check_may_report(ctx: Context, choice: LadderChoice) -> None:
    ctx.ladder(choice, in_play=True)
    if not ctx.is_organiser:
        people.check_caller(ctx)
        if _proven(ctx, ctx.person) is None:
            raise Refusal(linking.NOT_LINKED)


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
        raise Refusal(linking.NOT_LINKED)
    if opponent and not other:
        raise Refusal(
            f"{opponent.name} has no Lichess account linked here. They can /lichess link, or you can /report."
        )
    if other == own:
        raise Refusal("Nobody can play themselves. Name your opponent, or leave that out.")
    return Search(own.username, other.username if other else None, ctx.now - WEEK)


def _doubt(game: Game, both: Sequence[Account]) -> OnlineDoubt | None:
    """Returns why the game needs the opponent's Confirm, or None if Lichess's word is enough."""
    if not game.is_standard:
        return "variant"
    if not game.rated:
        return "casual"
    return "before link" if game.began_at < max(account.linked_at or 0 for account in both) else None


def _linked(ctx: Context, game: Game) -> list[Account]:
    """Returns the accounts of White and of Black. Refuses a game that has no result, or is not between members."""
    if game.score is None:
        state = "is not over yet" if game.status in ("created", "started") else "ended with no result"
        raise Refusal(f"That game {state}, so there is nothing to report.")
    if game.ended_at > ctx.now + DAY:
        raise Refusal("Lichess dates that game in the future, so nothing was saved. Ask the host to check the clock.")
    both = []
    for username in game.accounts:
        if not username:
            raise Refusal("That game was against the computer or someone who was not signed in, so it cannot count.")
        if (account := accounts.proven_as(ctx.db, ctx.server.id, username)) is None:
            raise Refusal(f"No member here has linked {username}. They can /lichess link, or you can /report the game.")
        both.append(account)
    return both


def enter(ctx: Context, game: Game, choice: LadderChoice, opponent: Person | None = None) -> Entered | Answered:
    """Enters the game as played at its last move, with White first."""
    both, ladder = _linked(ctx, game), ctx.ladder(choice, in_play=True)
    known = people.by_ids(ctx, (account.player_id for account in both))
    records = [known[account.player_id] for account in both]
    if opponent and people.find(ctx, opponent).id not in (record.counts_as for record in records):
        raise Refusal(f"{opponent.name} did not play that game. Check the link, or leave opponent out.")
    entry = Entry(
        sides=tuple((f"<@{record.discord_id}>",) for record in records),  # So that undoing a merge is exact.
        places=places_for(game.score or 0),
        side="first",
        when=(min(game.ended_at, ctx.now), None),
        ladder=ladder.id,
        online=OnlineGame(game.address, game.began_at, _doubt(game, both)),
    )
    stored = gate.stored_online_game(ctx, ladder, game.address)
    if not (stored and _can_be_answered(stored, ladder)):
        return reporting.enter(ctx, entry)
    if people.me(ctx) not in stored.lineup.players:
        ctx.require_organiser("report a match that they did not play in")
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
        if me in (white.id, black.id) and not gate.stored_online_game(ctx, ladder, game.address):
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
