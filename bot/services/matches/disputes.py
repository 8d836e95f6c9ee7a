"""Disputes, which the players settle between them if they can: one says what happened, and the reporter accepts it."""

from bot.errors import Refusal
from bot.formats.scores import checked_score, points_of, reversed_score
from bot.ladder import confirmation
from bot.ladder.confirmation import Correction
from bot.language import tr
from bot.ratings.games import SCORES, Result
from bot.ratings.shape import places_for
from bot.services.core import people
from bot.services.core.context import Context
from bot.services.matches import confirming, lifecycle, turns
from bot.services.matches.views import MatchRef, MatchView, find_open, message_view
from bot.storage import deadlines
from bot.storage.matches import Match


def disputable(ctx: Context, which: int | MatchRef) -> tuple[Match, int]:
    """Returns an open report and the caller's player id, or refuses if the caller may not dispute it."""
    match, me = find_open(ctx, which), people.me(ctx)
    if me is None or me not in match.lineup.players:
        raise Refusal(tr("Only someone who played can dispute a report. An organiser can drop it with Cancel."))
    people.check_caller(ctx)
    if me == match.reporter:
        raise Refusal(tr("This is your own report. Press Cancel to take it back."))
    return match, me


def dispute(ctx: Context, which: int | MatchRef) -> tuple[MatchView, int]:
    """Disputes a report. Returns its view and the caller's side, which the next question, what happened, needs."""
    match, me = disputable(ctx, which)
    return confirming.settle_answers(ctx, match, match.answered(me, False)), match.lineup.side_of(me) or 0


def is_same_ending(match: Match, correction: Correction) -> bool:
    """Whether the correction agrees with the match. A score, points or home side that either lacks is no conflict."""
    if correction.places is None or correction.applied_to(match.lineup).shape.places != match.lineup.shape.places:
        return False
    stated = [
        (correction.score, match.score),
        (correction.points, match.lineup.points),
        (correction.home, match.lineup.home),
    ]
    return all(own is None or other is None or own == other for own, other in stated)


def correct(ctx: Context, match: Match, correction: Correction) -> MatchView:
    """Takes the version of a player other than the reporter, as a confirmation if it agrees and else as a dispute.

    A player who has disputed already and only adds a score is still disputing.
    """
    player = match.lineup.players[correction.seat]
    adds_a_score = correction.score and not match.score and match.agrees[correction.seat] == 0
    if is_same_ending(match, correction) and not adds_a_score:
        return confirming.settle_answers(ctx, match, match.answered(player, True))
    ctx.system(ctx.ladder(match.ladder_id)).check(correction.applied_to(match.lineup).shape)
    disputed = match.answered(player, False)._replace(correction=correction.after(match.correction))
    return confirming.settle_answers(ctx, match, disputed)


def say_result(ctx: Context, which: MatchRef, result: Result, score: str | None = None) -> MatchView:
    """Gives the caller's version of a report. `result` and `score` are seen from the caller's own side."""
    match, me = disputable(ctx, which)
    if len(match.lineup.sides) > 2:
        raise Refusal(tr("This match has more than two sides. Give your finishing order with /report-group."))
    score = checked_score(score, SCORES[result])
    places, seat = places_for(SCORES[result]), match.lineup.players.index(me)
    if match.lineup.side_of(me) == 1:
        places, score = places[::-1], score and reversed_score(score)
    return correct(ctx, match, Correction(seat, places, score, points_of(score)))


def say_unplayed(ctx: Context, which: MatchRef) -> MatchView:
    match, me = disputable(ctx, which)
    return correct(ctx, match, Correction(match.lineup.players.index(me), None))


def restate(ctx: Context, match: Match, correction: Correction, agreeing: set[int]) -> MatchView:
    """Gives a report another ending, which those who are not `agreeing` must confirm afresh.

    A correction with no places says that the game was never played, and cancels the report.
    """
    if correction.places is None:
        return message_view(ctx, lifecycle.update(ctx, match, match._replace(status="cancelled")))
    lineup = correction.applied_to(match.lineup._replace(players=match.entered))
    new = lifecycle.save_edit(ctx, match, lineup, match.moment, correction.score, correction.online_id)
    members = {player.id for player in people.by_ids(ctx, agreeing).values() if player.discord_id}
    new = new._replace(agrees=tuple(p in members or None for p in new.lineup.players), correction=None, deadline=None)
    # The time until it counts by itself starts again, and only if all who disputed it agree with the new ending.
    deadlines.clear(ctx.db, match.id, "count")
    if members.issuperset(confirmation.disputers(match.lineup, match.agrees)):
        new = lifecycle.set_counting_deadline(ctx, ctx.ladder(match.ladder_id), new)
    return confirming.settle_answers(ctx, match, new)


def _correction_to_answer(ctx: Context, which: MatchRef, version: int) -> tuple[Match, Correction, int]:
    """Returns the report, its correction and the caller, if the caller may answer that `version` of it."""
    match, me = find_open(ctx, which), people.me(ctx)
    if match.correction is None or match.correction.version != version:
        raise Refusal(
            tr("That is no longer what is said of #{number}. /pending shows how it stands.", number=match.number)
        )
    if me is None or me not in turns.may_accept(match):
        raise Refusal(tr("Only the reporter answers a correction. An organiser can settle it in /pending."))
    people.check_caller(ctx)
    return match, match.correction, me


def accept(ctx: Context, which: MatchRef, version: int, online_id: str | None = None) -> MatchView:
    """Accepts the newest correction. `online_id` is the Lichess game that the reporter has given for it, if any."""
    match, correction, me = _correction_to_answer(ctx, which, version)
    correction = correction._replace(online_id=online_id or correction.online_id)
    still_against = confirmation.disputers(match.lineup, match.agrees)
    return restate(ctx, match, correction, {me, *correction.backers(match.lineup).intersection(still_against)})


def reject(ctx: Context, which: MatchRef, version: int) -> MatchView:
    match, correction, _ = _correction_to_answer(ctx, which, version)
    rejected = match._replace(correction=correction._replace(is_rejected=True))
    return message_view(ctx, lifecycle.update(ctx, match, rejected))


def ask_organisers(ctx: Context, which: MatchRef) -> MatchView:
    """Refers a dispute to the organisers at once, without waiting for a correction. They are shown every version."""
    match, me = disputable(ctx, which)
    said = match.correction and match.correction._replace(is_referred=True)
    view = confirming.settle_answers(ctx, match, match.answered(me, False)._replace(correction=said))
    deadlines.bring_forward(ctx.db, "tell match", match.id, ctx.now)
    return view
