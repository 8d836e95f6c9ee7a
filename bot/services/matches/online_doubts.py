"""When Lichess's word is not enough for a game to count, although it is rated and between linked members."""

from bot.services.core import people
from bot.services.core.context import Context
from bot.services.matches.entries import Entry, EventBoard, OnlineGame
from bot.services.matches.same_game import Game, Identities
from bot.services.matches.views import find_match
from bot.storage import challenges
from bot.storage.matches import OnlineDoubt


def _about_the_board(ctx: Context, online: OnlineGame, game: Game, board: EventBoard) -> OnlineDoubt | None:
    """One player alone must not make a warm-up or a rematch the board's game, just because they won it."""
    roster, pairing = board
    if online.began_at < pairing.paired_at:
        return "before pairing"
    made = challenges.of_event(ctx.db, ctx.server.id, roster.event.id, [pairing.id])
    if any(challenge.pairing_id == pairing.id and not challenge.was_accepted for challenge in made):
        return "not accepted"
    sides = [[people.by_id(ctx, player).id for player in side] for side in game.lineup.sides]
    if roster.home_in(pairing, sides) not in (None, game.lineup.home):
        return "other colours"
    return "not first" if pairing.paired_at < online.first_since else None


def of(ctx: Context, entry: Entry, game: Game, board: EventBoard | None) -> OnlineDoubt | None:
    """Returns why a Lichess game needs the opponent's Confirm, or None if it does not or is no such game."""
    if entry.online is None:
        return None
    doubt = entry.online.doubt or (_about_the_board(ctx, entry.online, game, board) if board else None)
    if doubt or not entry.others:
        return doubt
    # Only its author has said that it is not that typed match, and a winner could count one game twice so.
    who, told_apart = Identities(ctx), (find_match(ctx, number) for number in entry.others)
    may_repeat = any(match.stands and who.is_same_result(game.lineup, match.lineup) for match in told_apart)
    return "told apart" if may_repeat else None
