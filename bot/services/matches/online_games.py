"""What Lichess's word settles about a stored report, when a member says that it is their Lichess game."""

from bot.errors import Refusal
from bot.ladder.confirmation import Correction
from bot.services.core import people
from bot.services.core.context import Context
from bot.services.core.log_entries import LogKind, log_entry, result_of
from bot.services.events.loading import load_roster
from bot.services.matches import confirming, entries, gate, lifecycle, online_doubts
from bot.services.matches.entries import Entry, EventBoard
from bot.services.matches.same_game import Game
from bot.services.matches.views import MatchView, message_view
from bot.storage import matches, pairings
from bot.storage.matches import Match


def check_may_be(ctx: Context, match: Match, online_id: str) -> None:
    """Refuses if, since the question was asked, the game has become another match or the match another game."""
    ladder = ctx.ladder(match.ladder_id)
    if (stored := gate.stored_online_game(ctx, ladder, online_id)) and stored.id != match.id:
        raise gate.entered_already(ctx, ladder, stored)
    if match.online_id not in (None, online_id):
        raise Refusal(f"#{match.number} is another game on Lichess. Press Another game to enter yours.")


def _has_same_result(match: Match, said: Correction) -> bool:
    return said.applied_to(match.lineup).shape.places == match.lineup.shape.places


def with_address(ctx: Context, match: Match, game: Game, said: Correction) -> Match:
    """Notes which online game the match is, if their results agree, so that nobody is asked about it again."""
    if not (game.online_id and _has_same_result(match, said)):
        return match
    matches.set_online_id(ctx.db, match.id, game.online_id)
    ctx.touch("match", match.id)
    if not (match.is_open or match.online_id):  # Nobody confirms that, so the log says who did it.
        confirming.log_action(ctx, log_entry(LogKind.ADD_ONLINE_GAME, match=match.number))
    return match._replace(online_id=game.online_id)


def settles(ctx: Context, entry: Entry, game: Game, match: Match, said: Correction, board: EventBoard | None) -> bool:
    """Whether the entry is a Lichess game that would count by itself, and the match an open report of its very players.

    Only its reporter may have another result replace the report's, since anyone else may have picked another game.
    `board` is the one that the match is to be put on. If it is on one already, the game must fit that.
    """
    if not (entry.online and match.is_open and (_has_same_result(match, said) or people.me(ctx) == match.reporter)):
        return False
    if match.online_doubt:  # It waits for Confirm as this very game, and reporting that again must not change it.
        return False
    if pairing := pairings.of_match(ctx.db, match.id):
        board = EventBoard(load_roster(ctx, pairing.event_id), pairing)
    is_theirs = {p.counts_as for p in people.by_ids(ctx, game.lineup.players).values()} == set(match.lineup.players)
    # A held entry is as it would be after "Another game", which was not the answer.
    return is_theirs and online_doubts.of(ctx, entry.model_copy(update={"others": ()}), game, board) is None


def settle(ctx: Context, match: Match, game: Game, said: Correction, board: EventBoard | None) -> MatchView:
    """Gives the report the game's result, time and colours, and counts it unless it is held for an organiser.

    If that changes who won, the log keeps what the report had said.
    """
    is_same, lineup = _has_same_result(match, said), said.applied_to(match.lineup._replace(players=match.entered))
    people.check_caller(ctx)
    matches.set_online_id(ctx.db, match.id, game.online_id)
    kept = lineup._replace(points=match.lineup.points) if is_same else lineup
    new = lifecycle.save_edit(ctx, match, kept, game.moment, match.score if is_same else None)
    me, answers = people.me(ctx), zip(new.lineup.players, match.agrees, strict=True)
    new = new._replace(agrees=tuple(player == me or bool(is_same and agreed) or None for player, agreed in answers))
    if not is_same:
        results = {"old_result": result_of(match), "result": result_of(new)}
        confirming.log_action(ctx, log_entry(LogKind.FROM_LICHESS, match=match.number, **results))
    elif me not in new.lineup.players and not new.is_held:
        confirming.log_action(ctx, log_entry(LogKind.ACCEPT, match=match.number, result=result_of(new)))
    if board:
        entries.put_on_board(ctx, board, new)
    if new.is_held:
        return message_view(ctx, lifecycle.update(ctx, match, new._replace(status="waiting")))
    return confirming.count(ctx, match, new)
