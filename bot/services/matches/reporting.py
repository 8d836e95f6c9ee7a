"""Entering a match from chat, as a player's report or an organiser's record."""

from collections.abc import Sequence
from operator import itemgetter
from typing import Self

from bot.durations import DAY
from bot.errors import Refusal
from bot.formats.lineups import describe
from bot.ladder.facts import END, Lineup
from bot.language import tr, tr_count
from bot.ratings.games import SCORES, Result
from bot.ratings.shape import places_for
from bot.services import challenges
from bot.services.core import changes, guests, people, proposals
from bot.services.core.changes import Change, ChangeResult, NewProof
from bot.services.core.context import Context
from bot.services.core.log_entries import LogKind, log_entry, result_of
from bot.services.events import seats
from bot.services.events.loading import open_pairings
from bot.services.matches import confirming, entries, gate, new_names, online_doubts, same_game, waiting
from bot.services.matches.entries import (
    Entry,
    EventBoard,
    MaybeEventGame,
    MaybeRepeat,
    PlacesOrPoints,
    Question,
    UnknownName,
    WhichSide,
)
from bot.services.matches.views import MatchRef, MatchView, find_match, message_view, view_of
from bot.storage import matches, pairings, players, rulings
from bot.storage.ladders import Ladder
from bot.storage.match_entry import Origin
from bot.storage.matches import Match
from bot.storage.players import Player

MAX_WAITING_REPORTS = 20
MOST_CANDIDATES = 8  # The most matches in one question. Their buttons and two more fill two rows.

Entered = MatchView | Question | Change


def _online_game(ctx: Context, entry: Entry) -> str | None:
    """Returns the result and the time of an entry from Lichess, since its author has typed neither."""
    if entry.online is None:
        return None
    names = [people.find(ctx, who).name for (who,) in entry.sides]
    result = describe(Lineup.of([[0], [1]], entry.places), names.__getitem__)
    return f"{result}, {ctx.time_label(ctx.moment(entry.when))}"


def _detail_question(ctx: Context, entry: Entry, ladder: Ladder, game: same_game.Game) -> Question | None:
    """Returns any question about the game itself that must be answered before it is compared with stored matches."""
    known = people.by_ids(ctx, game.lineup.players)
    if entry.points_may_be_places:  # The side with the most points stands first.
        most, *_, first = (" + ".join(known[player].name for player in side) for side in game.lineup.sides)
        return PlacesOrPoints(first, most, proposals.hold(ctx, entry))
    if not (entry.pairing_id or entry.is_friendly):
        sides = [[known[player].counts_as for player in side] for side in game.lineup.sides]
        if found := open_pairings(ctx, ladder, sides):
            return MaybeEventGame(found[:4], proposals.hold(ctx, entry), _online_game(ctx, entry))
    if entry.asks_side and game.lineup.home is None and ctx.system(ladder).counts_sides:
        return WhichSide(ctx.server.style, proposals.hold(ctx, entry))
    return None


def _repeat_question(ctx: Context, entry: Entry, earlier: Sequence[Match], unshown: Sequence[int]) -> MaybeRepeat:
    """Asks whether the entry is one of the `earlier` matches.

    The entry is held as it will be if the answer is "another game", which also covers the matches that did not fit.
    """
    shown, numbers = earlier[:MOST_CANDIDATES], [match.number for match in earlier]
    behind = (*numbers[MOST_CANDIDATES:], *unshown)
    held = entry.model_copy(update={"others": (*entry.others, *numbers), "unshown": behind})
    board = entries.board_of(ctx, entry)
    may_take_up = ctx.is_organiser or (board and any(entries.may_take_up(ctx, match, board) for match in shown))
    views = [view_of(ctx, match) for match in shown]
    proposal_id, board_name = proposals.hold(ctx, held), board.name if board else None
    return MaybeRepeat(views, proposal_id, bool(behind), board_name, not may_take_up, _online_game(ctx, entry))


def earlier_games(ctx: Context, proposal_id: int) -> MaybeRepeat:
    """Asks about the matches that the last question left out, after a press of "An earlier one"."""
    entry = proposals.recall(ctx, proposal_id, Entry)
    proposals.claim(ctx, proposal_id)
    return _repeat_question(ctx, entry, [find_match(ctx, number) for number in entry.unshown], ())


def too_old_for_members(ctx: Context, ladder: Ladder, at: int) -> str | None:
    """Returns why only an organiser may enter a game played at that time, or None if a member may."""
    if at < ctx.now - same_game.WEEK:
        return tr_count(
            "Only an organiser can enter a match played over {count} day ago.",
            "Only an organiser can enter a match played over {count} days ago.",
            same_game.WEEK // DAY,
        )
    if ended := rulings.seasons(ctx.db, ladder.id, at + 1):
        return tr("Only an organiser can enter a match played in the ended season {season}.", season=ended[0].name)
    return None


def is_past_the_repeat_limit(ctx: Context, ladder: Ladder, playing: set[int], at: int) -> bool:
    """Whether these players already have as many matches together within a day of `at` as the ladder allows.

    Matches reported in the last day count too, so backdating is no way round the limit. An event's games do not count.
    """
    if not ladder.repeat_limit:
        return False
    since = min(at, ctx.now - same_game.WEEK) - DAY
    theirs = [
        match
        for match in matches.meetings(ctx.db, ladder.id, since, END, [min(playing)], [max(playing)])
        if set(match.lineup.players) == playing and not pairings.of_match(ctx.db, match.id)
        if abs(match.played_at - at) < DAY or (match.reported_at > ctx.now - DAY and not match.batch_id)
    ]
    return len(theirs) >= ladder.repeat_limit


def enter(ctx: Context, entry: Entry) -> Entered:
    """Enters a game. Returns its match, a question for its author, or a change that an organiser must preview."""
    if entry.is_record:
        ctx.require_organiser(
            tr("Only an organiser can record a match; players use /report, or /report-guest against a guest.")
        )
    entry = entry.resolved(ctx)
    ladder = ctx.ladder(entry.ladder, in_play=True)
    too_old = too_old_for_members(ctx, ladder, ctx.moment(entry.when).at)
    if too_old:
        ctx.require_organiser(too_old)
    named = new_names.settle(ctx, entry)
    if isinstance(named, UnknownName):
        return named
    newest_player = players.newest_id(ctx.db) if named.new_guests else None
    entered = _enter_named(ctx, named, ladder, is_old=bool(too_old))
    if newest_player is not None and isinstance(entered, Question):  # It may never be answered.
        players.discard_proposed_after(ctx.db, newest_player)
    return entered


def _enter_named(ctx: Context, entry: Entry, ladder: Ladder, *, is_old: bool) -> Entered:
    board = entries.board_of(ctx, entry)
    game, me = entries.game_of(ctx, entry, ladder, board), people.enrol(ctx, ctx.person)
    known = people.by_ids(ctx, game.lineup.players)
    records = known.values()
    played = any(record.counts_as == me.counts_as for record in records)
    if not played:
        ctx.require_organiser(tr("Only an organiser can report a match that they did not play in."))
    for record in records if played and not entry.is_record else ():
        people.check_not_suspended(ctx, people.current(ctx, record))
    if question := _detail_question(ctx, entry, ladder, game):
        return question
    screened = entries.screen(ctx, entry, ladder, game, board)
    if isinstance(screened, gate.Doubt):
        return _repeat_question(ctx, entry, screened.matches, [match.number for match in screened.told_apart])
    sides = [[known[player].counts_as for player in side] for side in game.lineup.sides]
    reseats = board and entry.is_record and seats.other_sides(board.roster, board.pairing, sides)
    if is_old or reseats or (board and board.is_closed):
        return changes.preview_instead(ctx, RecordWithPreview(entry=entry))
    return _add(ctx, entry, screened, board, me)


def _add(ctx: Context, entry: Entry, cleared: gate.Cleared, board: EventBoard | None, me: Player) -> MatchView:
    ladder, game = cleared.ladder, cleared.game
    playing = {record.counts_as for record in people.by_ids(ctx, game.lineup.players).values()}
    played = me.counts_as in playing
    others = people.by_ids(ctx, playing - {me.counts_as}).values()
    # Guests cannot confirm, so an organiser who played only guests would have to confirm their own report.
    by_organiser = entry.is_record or not played or (ctx.is_organiser and not any(p.discord_id for p in others))
    if ctx.is_organiser:
        guests.admit(ctx, others, playing)
    else:
        guests.offer_proposed(ctx, others, playing)  # Such a member's report of this game is then asked about.
    has_new_guest = not ctx.is_organiser and any(player.is_proposed for player in others)
    is_limited = not (by_organiser or board)
    is_held = has_new_guest or (is_limited and is_past_the_repeat_limit(ctx, ladder, playing, game.moment.at))
    doubt = online_doubts.of(ctx, entry, game, board)
    needs_no_confirmation = ladder.confirmation == "none" or (entry.online is not None and doubt is None)
    at_once = by_organiser or (needs_no_confirmation and not is_held)
    if not at_once and matches.open_count(ctx.db, ctx.server.id, me.counts_as) >= MAX_WAITING_REPORTS:
        raise Refusal(
            tr_count(
                "You have {count} report waiting. Have it confirmed, or cancel it in /pending.",
                "You have {count} reports waiting. Have them confirmed, or cancel some in /pending.",
                MAX_WAITING_REPORTS,
            )
        )
    origin = Origin(
        "waiting",
        ctx.now,
        me.id,
        ctx.caller.channel_id,
        is_held=is_held,
        is_friendly=entry.is_friendly,
        is_for_round=board is not None and not board.roster.format.has_challenges,
        online_doubt=doubt,
        queue_card_id=entry.queue_card_id,
    )
    match = gate.add_report(ctx, cleared, origin, me.counts_as if played else None)
    if board:
        entries.put_on_board(ctx, board, match)
        waiting.put_off_notice(ctx, ladder, match)
    if by_organiser:
        confirming.log_action(ctx, log_entry(LogKind.RECORD, new_match=match.number, result=result_of(match)))
    view = confirming.count(ctx, match, match) if at_once else message_view(ctx, match)
    view.new_proof = entry.proof
    return view


def enter_answered(ctx: Context, /, proposal_id: int, **answers: object) -> Entered:
    """Enters a held entry whose question has been answered. `answers` are the fields of `Entry` to change."""
    entry = proposals.recall(ctx, proposal_id, Entry)
    proposals.claim(ctx, proposal_id)
    return enter(ctx, entry.model_copy(update=answers))


def say_name(ctx: Context, proposal_id: int, player_id: int | None) -> Entered:
    """Enters a held entry whose unknown name was meant for that player, or with None, is a new guest's."""
    entry = proposals.recall(ctx, proposal_id, Entry)
    if player_id is None:
        return enter_answered(ctx, proposal_id, new_guests=(*entry.new_guests, entry.asked_name))
    meant = people.by_id(ctx, player_id).name
    sides = tuple(tuple(meant if who == entry.asked_name else who for who in side) for side in entry.sides)
    return enter_answered(ctx, proposal_id, sides=sides)


def read_numbers(ctx: Context, proposal_id: int, *, as_places: bool) -> Entered:
    """Enters a held entry whose numbers could be places or points. It holds them as points, the highest first."""
    if not as_places:
        return enter_answered(ctx, proposal_id, points_may_be_places=False)
    entry = proposals.recall(ctx, proposal_id, Entry)
    numbers, sides = zip(*sorted(zip(entry.points or (), entry.sides, strict=True), key=itemgetter(0)), strict=True)
    answers = {"sides": sides, "places": tuple(numbers.index(own) + 1 for own in numbers), "points": None}
    return enter_answered(ctx, proposal_id, **answers, points_may_be_places=False)


def rematch_of(ctx: Context, which: MatchRef) -> tuple[MatchView, int]:
    """Returns the match and the caller's side in it, or refuses if the caller may not enter a rematch of it."""
    match = find_match(ctx, which)
    side = match.lineup.side_of(people.me(ctx))
    if side is None or len(match.lineup.sides) > 2:
        raise Refusal(tr("Rematch is for those who played this match. /report a game of your own."))
    ctx.ladder(match.ladder_id, in_play=True)
    return view_of(ctx, match), side


def enter_rematch(ctx: Context, which: MatchRef, result: Result) -> Entered:
    view, own = rematch_of(ctx, which)
    match = view.match
    sides = tuple(tuple(map(view.name, match.lineup.sides[index])) for index in (own, 1 - own))
    places = places_for(SCORES[result])
    entry = Entry(
        sides=sides, places=places, title=match.title, asks_side=True, ladder=match.ladder_id, rematch_of=match.number
    )
    return enter(ctx, entry)


def enter_challenge(ctx: Context, challenge_id: int, result: Result) -> Entered:
    rival, challenge = challenges.rival(ctx, challenge_id)
    entry = Entry(
        sides=((ctx.person,), (rival,)),
        places=places_for(SCORES[result]),
        asks_side=True,
        ladder=challenge.ladder_id,
        after_entry=challenge.after_entry,
        queue_card_id=challenge.id if challenge.is_from_queue else None,
        pairing_id=challenge.pairing_id,
        board_chosen="named",
    )
    return enter(ctx, entry)


def record_unless_in_doubt(ctx: Context, entry: Entry) -> ChangeResult | gate.Doubt:
    """Stores an organiser's game within a previewed change, or returns the stored matches that it may be."""
    board, ladder = entries.board_of(ctx, entry), ctx.ladder(entry.ladder, in_play=True)
    screened = entries.screen(ctx, entry, ladder, entries.game_of(ctx, entry, ladder, board), board)
    if isinstance(screened, gate.Doubt):
        return screened
    match = gate.add_counted(ctx, screened, Origin("counted", ctx.now, people.me(ctx), is_friendly=entry.is_friendly))
    done = log_entry(LogKind.RECORD, new_match=match.number, result=result_of(match, dated=True))
    new_proof = NewProof(match.number, match.tag, entry.proof) if entry.proof else None
    if board is None:
        return ChangeResult(done, new_proof=new_proof)
    entries.put_on_board(ctx, board, match)
    return ChangeResult(done, news=[board.remark(match)], new_proof=new_proof)


class RecordWithPreview(Change):
    """An organiser records a game that is too old for members to report, or is for a closed board of an event."""

    entry: Entry

    def resolved(self, ctx: Context) -> Self:
        return self.model_copy(update={"entry": self.entry.resolved(ctx)})

    def make(self, ctx: Context) -> ChangeResult:
        recorded = record_unless_in_doubt(ctx, self.entry)
        if isinstance(recorded, gate.Doubt):
            raise Refusal(
                tr(
                    "#{number} has been entered since, and may be the same game, so nothing was "
                    "saved. Run the command again.",
                    number=recorded.matches[0].number,
                )
            )
        return recorded
