"""What Lichess's word settles about a stored report, when a member says that it is their Lichess game."""

from bot.errors import Refusal
from bot.ladder.confirmation import Correction, disputers
from bot.language import tr
from bot.services.core import people
from bot.services.core.context import Context
from bot.services.core.log_entries import LogKind, log_entry, result_of
from bot.services.events.loading import load_roster
from bot.services.matches import confirming, entries, gate, lifecycle, online_doubts, reporting
from bot.services.matches.entries import Entry, EventBoard
from bot.services.matches.same_game import Game, may_be_a_wrong_pick
from bot.services.matches.views import MatchView, message_view
from bot.storage import matches, pairings
from bot.storage.matches import Match, OnlineDoubt


def check_may_be(ctx: Context, match: Match, online_id: str) -> None:
    """Refuses if, since the question was asked, the game has become another match or the match another game."""
    ladder = ctx.ladder(match.ladder_id)
    if (stored := gate.stored_online_game(ctx, ladder, online_id)) and stored.id != match.id:
        raise gate.entered_already(ctx, ladder, stored)
    if match.online_id not in (None, online_id) and not may_be_a_wrong_pick(ctx, match, online_id):
        raise Refusal(
            tr("#{number} is another game on Lichess. Press Another game to enter yours.", number=match.number)
        )


def has_same_result(match: Match, said: Correction) -> bool:
    return said.applied_to(match.lineup).shape.places == match.lineup.shape.places


def _board_of(ctx: Context, match: Match, target: EventBoard | None) -> EventBoard | None:
    """Returns the board that the match is on, or else the `target` that it is to be put on."""
    pairing = pairings.of_match(ctx.db, match.id)
    return EventBoard(load_roster(ctx, pairing.event_id), pairing) if pairing else target


def _doubt(ctx: Context, entry: Entry, game: Game, board: EventBoard | None) -> OnlineDoubt | None:
    # A held entry is as it would be after "Another game", which was not the answer.
    return online_doubts.of(ctx, entry.model_copy(update={"others": ()}), game, board)


def _may_give_its_result(ctx: Context, match: Match, said: Correction) -> bool:
    """Only its reporter may have another result replace a report's, since anyone else may have picked another game."""
    return has_same_result(match, said) or (match.is_open and people.me(ctx) == match.reporter)


def with_address(ctx: Context, entry: Entry, game: Game, match: Match, said: Correction) -> Match:
    """Notes which Lichess game the match is, so that nobody is asked about it again.

    A game that needs Confirm is noted only by an organiser, or by the reporter of an open report. A player could
    otherwise give a typed win the id of a casual game unchecked, and then count the rated game that it really was.
    A match that was reported before both accounts were linked is no such risk, since any game that it can be needs
    Confirm too.
    """
    if entry.online is None or match.online_id or not _may_give_its_result(ctx, match, said):
        return match
    may_free_a_game = entry.online.doubt and match.reported_at >= entry.online.linked_at
    if may_free_a_game and not (ctx.is_organiser or (match.is_open and people.me(ctx) == match.reporter)):
        return match
    if not match.is_open:
        confirming.log_action(ctx, log_entry(LogKind.ADD_ONLINE_GAME, match=match.number))  # Nobody confirms it.
    ctx.touch("match", match.id)
    return matches.set_online_game(ctx.db, match, game.online_id, _doubt(ctx, entry, game, _board_of(ctx, match, None)))


def _stays_disputed(ctx: Context, match: Match, said: Correction, board: EventBoard | None) -> bool:
    """Whether the other player's dispute outlasts Lichess's word.

    It does if they name another Lichess game, or if more than a rating hangs on it: a board, or an organiser's check.
    """
    offered = match.correction
    if set(disputers(match.lineup, match.agrees)) <= {people.me(ctx)} or (offered and offered.places == said.places):
        return False
    return bool(board or match.is_held or (offered and offered.online_id))


def settles(ctx: Context, entry: Entry, game: Game, match: Match, said: Correction, target: EventBoard | None) -> bool:
    """Whether the entry is a Lichess game that would count by itself, and the match a typed report of its very players.

    `target` is the board that the match is to be put on. If it is on one already, the game must fit that.
    """
    if not (entry.online and match.is_open and not match.online_id and _may_give_its_result(ctx, match, said)):
        return False
    if target and not entries.may_take_up(ctx, match, target):
        return False
    if reporting.too_old_for_members(ctx, ctx.ladder(match.ladder_id), game.moment.at):  # Its time must stay.
        return False
    board = _board_of(ctx, match, target)
    is_theirs = {p.counts_as for p in people.by_ids(ctx, game.lineup.players).values()} == set(match.lineup.players)
    return is_theirs and not _stays_disputed(ctx, match, said, board) and _doubt(ctx, entry, game, board) is None


def settle(ctx: Context, match: Match, game: Game, said: Correction, board: EventBoard | None) -> MatchView:
    """Gives the report the game's result, time and colours, and counts it unless it is held for an organiser.

    If that changes who won, the log keeps what the report had said.
    """
    is_same, lineup = has_same_result(match, said), said.applied_to(match.lineup._replace(players=match.entered))
    people.check_caller(ctx)
    kept = lineup._replace(points=match.lineup.points) if is_same else lineup
    new = lifecycle.save_edit(ctx, match, kept, game.moment, match.score if is_same else None)
    new = matches.set_online_game(ctx.db, new, game.online_id)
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
