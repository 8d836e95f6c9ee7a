"""Handles a report that its author says is a stored match. It confirms that match, or is offered as its correction."""

from dataclasses import replace

from bot.errors import Refusal
from bot.formats.scores import reversed_score
from bot.formats.times import calendar_day
from bot.ladder import names
from bot.ladder.confirmation import Correction
from bot.ladder.facts import Lineup
from bot.language import Phrase, tr
from bot.services.core import changes, people, proposals
from bot.services.core.changes import Change, ChangeResult
from bot.services.core.context import Context
from bot.services.core.log_entries import LogKind, log_entry, result_of
from bot.services.matches import confirming, disputes, entries, gate, lifecycle, online_games, reporting
from bot.services.matches.corrections import Restate
from bot.services.matches.entries import Entry, EventBoard
from bot.services.matches.reporting import Entered
from bot.services.matches.same_game import Game, Identities
from bot.services.matches.views import Detail, MatchRef, MatchView, find_match, message_view
from bot.storage import pairings
from bot.storage.matches import Match

_OTHER_PLAYERS = Phrase("#{number} counts, with other players. If it is wrong, ask an organiser to /fix edit it.")
_OTHER_TITLE = Phrase("#{number} counts, as a game of {title}. If it is wrong, ask an organiser to /fix edit it.")


def _as_correction(game: Game, order: list[int], seat: int) -> Correction:
    """Returns the game's ending as a correction by the player in `seat`, with the sides in the match's `order`."""
    lineup, is_swapped = game.lineup, order[0] != 0
    return Correction(
        seat,
        tuple(lineup.shape.places[side] for side in order),
        reversed_score(game.score) if game.score and is_swapped else game.score,
        lineup.points and tuple(lineup.points[side] for side in order),
        None if lineup.home is None else order.index(lineup.home),
    )


def _has_another_score(said: Correction, match: Match) -> bool:
    """Whether a score, or a group's points, was given that the match does not have."""
    return said.score not in (None, match.score) or said.points not in (None, match.lineup.points)


def _own_seat(ctx: Context, who: Identities, lineup: Lineup) -> int | None:
    """Returns the caller's seat in the lineup, or that of a guest who may be the caller, or None."""
    me = people.me(ctx)
    return next((seat for seat, player in enumerate(lineup.players) if me in (player, who.likely(player))), None)


class TakeUp(Change):
    """An organiser makes a friendly the game of the event's board that it was played for, with the given ending."""

    match: MatchRef
    pairing_id: int
    ending: Correction
    title: str | None = None  # The title to give the match, if it names none.

    def make(self, ctx: Context) -> ChangeResult:
        match, board = find_match(ctx, self.match), entries.free_board(ctx, self.pairing_id, may_be_closed=True)
        if not match.stands or pairings.of_match(ctx.db, match.id):
            raise Refusal(
                tr(
                    "#{number} has been taken back, or has become another pairing's game. Enter yours again.",
                    number=match.number,
                )
            )
        is_corrected = not disputes.is_same_ending(match, self.ending) or _has_another_score(self.ending, match)
        if is_corrected:
            done = Restate(match=self.match, ending=self.ending, title=self.title).make(ctx)
        elif match.is_open:
            done = confirming.Overrule(match=self.match, status="counted", title=self.title).make(ctx)
        else:
            match = lifecycle.add_title(ctx, match, self.title)
            done = ChangeResult(log_entry(LogKind.TAKE_UP, match=match.number, result=result_of(match)))
        entries.put_on_board(ctx, board, find_match(ctx, self.match))
        needs_preview = is_corrected or board.is_closed or bool(done.log_entry.details.get("overruled"))
        needs_preview |= bool(ctx.notes.on("seats"))
        return replace(done, needs_preview=needs_preview, news=[*done.news, board.remark(match)])


def proof_of(ctx: Context, proposal_id: int) -> str | None:
    """Returns the address of the picture that came with a held entry, if one did."""
    return proposals.recall(ctx, proposal_id, Entry).proof


def answer_same_game(ctx: Context, proposal_id: int, which: MatchRef) -> Entered:
    """Handles the answer that the entry held in a proposal is the same game as the stored match `which`.

    Returns the match as it then is, a change for an organiser to submit, or a further question.
    """
    entry, match, who = proposals.recall(ctx, proposal_id, Entry), find_match(ctx, which), Identities(ctx)
    if not match.stands:
        raise Refusal(
            tr("#{number} has been taken back since. Press Another game to enter yours.", number=match.number)
        )
    # A match that is already a board's game stays on that board, and keeps that board's colours.
    board = None if pairings.of_match(ctx.db, match.id) else entries.board_of(ctx, entry)
    game = entries.game_of(ctx, entry, ctx.ladder(match.ladder_id), board)
    has_as_many_players = len(game.lineup.players) == len(match.lineup.players)
    side_order = who.sides_in(game.lineup, match.lineup) if has_as_many_players else None
    if side_order is None:
        return _in_its_place(ctx, proposal_id, match, _OTHER_PLAYERS)
    if names.are_different_titles(game.title, match.title):
        return _in_its_place(ctx, proposal_id, match, _OTHER_TITLE)
    seat = None if entry.is_record else _own_seat(ctx, who, match.lineup)
    said = _as_correction(game, side_order, seat or 0)
    if game.online_id:
        online_games.check_may_be(ctx, match, game.online_id)
    if online_games.settles(ctx, entry, game, match, said, board):
        proposals.claim(ctx, proposal_id)
        gate.note_known(ctx, match)
        return online_games.settle(ctx, match, game, said, board)
    return _compare(ctx, proposal_id, entry, game, match, board, said, seat)


def _compare(
    ctx: Context,
    proposal_id: int,
    entry: Entry,
    game: Game,
    match: Match,
    board: EventBoard | None,
    given: Correction,
    seat: int | None,
) -> Entered:
    """Takes the ending that the caller has `given` for the match as agreement or as a correction, if they may."""
    which = MatchRef(match.number, match.tag)
    is_own_report = match.is_open and people.me(ctx) == match.reporter
    # Lichess always names the colours, and those alone neither dispute a report nor change a match that counts.
    drops_colours = entry.online and not is_own_report and online_games.has_same_result(match, given)
    said = given._replace(home=None) if drops_colours else given

    if is_own_report and match.online_id and not entry.online and not disputes.is_same_ending(match, said):
        raise Refusal(
            tr(
                "#{number} has its result from Lichess. If that is the wrong game, press Cancel under it.",
                number=match.number,
            )
        )

    # A player may offer another result while the report is open. Any other new result would overwrite the match's.
    may_offer_correction = match.is_open and seat is not None
    overwrites_result = not (disputes.is_same_ending(match, said) or may_offer_correction)
    takes_up_real_friendly = board is not None and not entries.may_take_up(ctx, match, board)
    lacks_its_score = board is not None and board.roster.format.needs_scores and not match.lineup.points

    # Only an organiser may do any of these, and does it through a logged change.
    if ctx.is_organiser:
        if board and (entry.is_record or overwrites_result or takes_up_real_friendly or lacks_its_score):
            take_up = TakeUp(match=which, pairing_id=board.pairing.id, ending=said, title=game.title)
            return changes.preview_instead(ctx, take_up)
        if overwrites_result:
            return changes.preview_instead(ctx, Restate(match=which, ending=said, title=game.title))
    if overwrites_result:
        raise Refusal(
            tr(
                "#{number} is entered already with another result, so nothing was added. "
                "If it is wrong, ask an organiser to /fix edit {number}.",
                number=match.number,
            )
        )
    if takes_up_real_friendly:
        raise Refusal(
            tr(
                "#{number} was entered as a friendly. An organiser can take it up with /event result.",
                number=match.number,
            )
        )
    if lacks_its_score:
        raise Refusal(
            tr(
                "#{number} has no score, and the event needs one. An organiser adds it with /event result.",
                number=match.number,
            )
        )

    # The entry agrees with the match, or is a player's correction of an open report.
    if board:
        entries.put_on_board(ctx, board, match)
    proposals.claim(ctx, proposal_id)
    gate.note_known(ctx, match)
    match = _with_title(ctx, online_games.with_address(ctx, entry, game, match, said), game.title)
    answer = (
        _answer(ctx, match, said._replace(online_id=game.online_id), seat)
        if match.is_open
        else message_view(ctx, match)
    )
    if isinstance(answer, MatchView):
        typed = given if entry.side else given._replace(home=None)  # A colour that the board supplied was not typed.
        answer.unsaved = _unsaved(ctx, game, typed, answer.match)
    return answer


def _with_title(ctx: Context, match: Match, title: str | None) -> Match:
    """Gives the match the title that it lacks. If it counts already, nobody confirms that, so the log says who did."""
    if not title or match.title:
        return match
    people.check_caller(ctx)
    titled = lifecycle.set_title(ctx, match, title)
    if not match.is_open:
        confirming.log_action(ctx, log_entry(LogKind.ADD_TITLE, match=match.number, title=titled.title))
    return titled


def _in_its_place(ctx: Context, proposal_id: int, match: Match, if_it_counts: Phrase) -> Entered:
    """Cancels or disputes the stored report, and enters the caller's game as a report of its own.

    The game has other players, other teams or another title than the match, and a correction cannot change those.
    """
    which, me = MatchRef(match.number, match.tag), people.me(ctx)
    if not match.is_open:
        raise Refusal(if_it_counts.format(number=match.number, title=match.title))
    if me in match.lineup.players and me != match.reporter:
        disputes.say_unplayed(ctx, which)
    elif me == match.reporter or ctx.is_organiser:
        confirming.cancel(ctx, which)
    else:
        raise Refusal(
            tr("You are not in #{number}. Ask its reporter to cancel it, and then report yours.", number=match.number)
        )
    return reporting.enter_answered(ctx, proposal_id)


def _answer(ctx: Context, match: Match, said: Correction, seat: int | None) -> MatchView | Change:
    """Treats the caller's version as their answer to an open report: a confirmation, or else a correction.

    An organiser who may not confirm it gets a preview to overrule. For anyone else who may not, nothing changes.
    """
    which, me = MatchRef(match.number, match.tag), people.me(ctx)
    people.check_caller(ctx)
    if seat is not None and match.lineup.players[seat] == me:
        return _answer_own_report(ctx, match, said) if me == match.reporter else disputes.correct(ctx, match, said)
    if not disputes.is_same_ending(match, said):  # The caller only resembles a guest in it, so an organiser decides.
        return disputes.correct(ctx, match, said._replace(is_referred=True))
    if confirming.may_confirm(ctx, match, me):
        return confirming.confirm(ctx, which, match.version)
    if ctx.is_organiser:
        return changes.preview_instead(ctx, confirming.Overrule(match=which, status="counted", title=match.title))
    return message_view(ctx, match)


def _answer_own_report(ctx: Context, match: Match, said: Correction) -> MatchView:
    """Handles a reporter who enters their own open report again.

    An ending that agrees with the newest correction accepts it. Any other new ending replaces the report's. A score
    or a home side that the report lacks is added, unless the report is disputed. A dispute about another result stays
    if either of them comes from a Lichess game, so that the organiser sees both.
    """
    me, offered = match.lineup.players[said.seat], match.correction
    if disputes.is_same_ending(match, said):
        adds_detail = _has_another_score(said, match) or (said.home is not None and match.lineup.home is None)
        if not adds_detail or match.status == "disputed":
            return message_view(ctx, match)
        said = said._replace(score=said.score or match.score, points=said.points or match.lineup.points)
    elif offered and offered.places:
        as_offered = match._replace(lineup=offered.applied_to(match.lineup), score=offered.score)
        if disputes.is_same_ending(as_offered, said):
            return disputes.accept(ctx, MatchRef(match.number, match.tag), offered.version, said.online_id)
    view = disputes.restate(ctx, match, said, {me})
    if view.match.is_open and offered and offered.places != said.places and (offered.online_id or said.online_id):
        return disputes.correct(ctx, view.match, offered)
    return view


def _unsaved(ctx: Context, game: Game, said: Correction, match: Match) -> tuple[Detail, ...]:
    """Returns the details that the caller gave and that neither the match nor its newest correction holds."""
    is_offered = match.correction and (match.correction.places, match.correction.score) == (said.places, said.score)
    days = {calendar_day(moment, ctx.server.zone) for moment in (game.moment, match.moment)}
    differs: dict[Detail, bool] = {
        "score": _has_another_score(said, match) and not is_offered,
        "side": said.home not in (None, match.lineup.home) and not is_offered,
        "date": game.moment.written is not None and len(days) > 1,
    }
    return tuple(detail for detail, is_lost in differs.items() if is_lost)
