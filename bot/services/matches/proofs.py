"""Pictures that back a report or a dispute: who may add one, and noting where Discord keeps it."""

from bot.errors import Refusal
from bot.language import tr, tr_count
from bot.services.core import people
from bot.services.core.context import Context
from bot.services.matches.views import MatchRef, MatchView, find_match, find_open, view_of
from bot.storage import proofs
from bot.storage.proofs import Proof

MOST_EACH = 3  # Pictures from one player for one match. None replaces another, so that evidence cannot be swapped.


def check_has_room(ctx: Context, which: MatchRef) -> MatchView:
    """Returns the match's view, or refuses if the caller has shown as many pictures for it as they may."""
    view, me = view_of(ctx, find_match(ctx, which)), people.me(ctx)
    if sum(proof.player_id == me for proof in view.proofs) >= MOST_EACH:
        raise Refusal(
            tr_count(
                "You have shown {count} picture for #{number}, which is the most that I take.",
                "You have shown {count} pictures for #{number}, which is the most that I take.",
                MOST_EACH,
                number=which.number,
            )
        )
    return view


def check_may_add(ctx: Context, which: MatchRef) -> MatchView:
    """Returns an open report's view, or refuses if the caller may not add a picture to it."""
    match, me = find_open(ctx, which), people.me(ctx)
    if me is None or me not in (*match.lineup.players, match.reporter):
        raise Refusal(tr("Only someone who played can add proof to a report."))
    people.check_caller(ctx)
    return check_has_room(ctx, which)


def note_shown(ctx: Context, match_id: int, message_id: int, *, is_on_report: bool) -> None:
    """Stores that the caller's picture is on this message, in the caller's channel."""
    if me := people.me(ctx):  # They may have been forgotten while the picture was on its way.
        proofs.add(ctx.db, match_id, Proof(me, ctx.caller.channel_id or 0, message_id, is_on_report))
        ctx.touch("match", match_id)
