"""Entering a match from chat, as a player's report or an organiser's record."""

from dataclasses import dataclass
from typing import Self

from bot.errors import Refusal
from bot.formats.scores import checked_score, points_of
from bot.ladder.facts import HOME_SIDES, Side
from bot.ratings.games import SCORES, Result
from bot.ratings.shape import places_for
from bot.ratings.system import DAY
from bot.services import challenges, changes, people, requests, room
from bot.services.changes import Change, ChangeResult
from bot.services.context import Context, Who
from bot.services.deeds import Kind, deed, result_of
from bot.services.events import following
from bot.services.events.state import State, load, load_running, open_pairings
from bot.services.matches import confirming, lifecycle, same_game
from bot.services.matches.views import MatchRef, MatchView, find_match, message_view, view_of
from bot.storage import matches, pairings, rulings, trails
from bot.storage.ladders import Ladder
from bot.storage.matches import Match, NewMatch, Origin
from bot.storage.pairings import Pairing

MAX_WAITING_REPORTS = 20
MOST_CANDIDATES = 9


class Entry(requests.OnLadder, requests.AtTime):
    sides: tuple[tuple[Who, ...], ...]
    places: tuple[int, ...]
    score: str | None = None
    points: tuple[float, ...] | None = None  # Where they are not those of a score.
    side: Side | None = None
    asks_side: bool = False  # It came from a button, which has no place to say it.
    is_record: bool = False
    pairing_id: int | None = None  # An event's game.
    is_friendly: bool = False  # Its author has said that it is none.
    after_entry: int = 0  # A rematch, or a challenge's game, is known to be none of the matches up to this one.


@dataclass(frozen=True)
class MaybeRepeat:
    earlier: list[MatchView]
    request_id: int


@dataclass(frozen=True)
class MaybeEventGame:
    pairings: list[tuple[State, Pairing]]
    request_id: int


@dataclass(frozen=True)
class WhichSide:
    request_id: int


Question = MaybeRepeat | MaybeEventGame | WhichSide
Entered = MatchView | Question | Change


def open_pairing(ctx: Context, pairing_id: int) -> Pairing:
    pairing = pairings.get(ctx.db, ctx.server.id, pairing_id)
    if pairing is None or pairing.round > load_running(ctx, pairing.event_id).event.posted:
        raise Refusal("That pairing has been changed or taken back. Press My game for the one that holds.")
    if pairing.game:
        raise Refusal(f"That game is reported already, as #{pairing.game.number}. /pending shows if it waits for you.")
    if pairing.verdict:
        raise Refusal("That game is entered as a forfeit. If it was played, ask an organiser for /event result.")
    return pairing


def book(ctx: Context, pairing_id: int | None, match: Match) -> None:
    if pairing_id:
        pairing = open_pairing(ctx, pairing_id)
        following.link(ctx, load_running(ctx, pairing.event_id), pairing, match)
        following.refresh(ctx, pairing.event_id, [pairing])
        ctx.touch("match", match.id)


def _question(ctx: Context, entry: Entry, ladder: Ladder, game: same_game.Game) -> Question | None:
    pairing = open_pairing(ctx, entry.pairing_id) if entry.pairing_id else None
    if not (pairing or entry.is_friendly):
        known = people.by_ids(ctx, game.lineup.players)
        sides = [[known[player].counts_as for player in side] for side in game.lineup.sides]
        if found := open_pairings(ctx, ladder, sides):
            return MaybeEventGame(found[:4], requests.hold(ctx, entry))
    if entry.asks_side and game.lineup.home is None and ctx.system(ladder).counts_sides:
        return WhichSide(requests.hold(ctx, entry))
    earlier = same_game.candidates(ctx, ladder, game, entry.after_entry)
    if pairing:  # A match from before the pairing is another game, unless an organiser says that it was played early.
        earlier = [
            match
            for match in earlier
            if match.entry > pairing.after_entry or (entry.is_record and not pairings.of_match(ctx.db, match.id))
        ]
    if not earlier:
        return None
    # If it is none of these, it may still be one that is entered while the question stands.
    entry = entry.model_copy(update={"after_entry": max(match.entry for match in earlier)})
    return MaybeRepeat([view_of(ctx, match) for match in earlier[:MOST_CANDIDATES]], requests.hold(ctx, entry))


def game_of(ctx: Context, entry: Entry, ladder: Ladder) -> same_game.Game:
    records = [[people.enrol(ctx, who) for who in side] for side in entry.sides]
    lineup = people.lineup_of(records, entry.places, ctx.system(ladder))
    newcomers = []
    for record in (record for side in records for record in side):
        if record.forgotten:
            raise Refusal(f"{record.name} has been forgotten, and takes no new matches. Add a new player instead.")
        if record.discord_id and not record.merged_into:
            standing = trails.before(ctx.db, ladder.id, record.id)
            if not (standing and standing.games):
                newcomers.append(record)
    if newcomers:
        people.offer_links(ctx, newcomers, lineup.players)
    score = checked_score(entry.score, lineup.shape.seats[0].outcome)
    home = HOME_SIDES[entry.side] if entry.side else None
    if home is None and entry.pairing_id and (pairing := pairings.get(ctx.db, ctx.server.id, entry.pairing_id)):
        sides = [[record.counts_as for record in side] for side in records]
        home = load(ctx, pairing.event_id).home_in(pairing, sides)
    lineup = lineup._replace(home=home, points=entry.points or points_of(score))
    return same_game.Game(0, None, ctx.moment(entry.when), lineup, score)


def numbered(ctx: Context, game: same_game.Game) -> NewMatch:
    room.take_seats(ctx, [game.lineup])
    entry_number, number = ctx.take_numbers(1, 1)
    return NewMatch(number, entry_number, game.moment, game.lineup, game.score)


def _too_old_for_members(ctx: Context, ladder: Ladder, at: int) -> str | None:
    if at < ctx.now - same_game.BACKDATING:
        return f"over {same_game.BACKDATING // DAY} days ago"
    ended = rulings.seasons(ctx.db, ladder.id, at + 1)
    return f"in the ended season {ended[0].name}" if ended else None


def _is_past_the_repeat_limit(ctx: Context, ladder: Ladder, game: same_game.Game) -> bool:
    """Backdating is no way round it, since matches count by when they were reported too."""
    if not ladder.repeat_limit:
        return False
    playing = {record.counts_as for record in people.by_ids(ctx, game.lineup.players).values()}
    since = min(game.moment.at, ctx.now - same_game.BACKDATING) - DAY
    theirs = [
        match
        for match in matches.between(ctx.db, min(playing), max(playing), ladder.id, since)
        if match.stands and set(match.lineup.players) == playing and not pairings.of_match(ctx.db, match.id)
        if abs(match.played_at - game.moment.at) < DAY or (match.reported_at > ctx.now - DAY and not match.batch_id)
    ]
    return len(theirs) >= ladder.repeat_limit


def enter(ctx: Context, entry: Entry) -> Entered:
    if entry.is_record:
        ctx.require_organiser("record a match; players use /report, or /report-guest against a guest")
    entry = entry.resolved(ctx)
    ladder = ctx.ladder(entry.ladder, in_play=True)
    age = _too_old_for_members(ctx, ladder, ctx.moment(entry.when).at)
    if age:
        ctx.require_organiser(f"enter a match played {age}")
    game, me = game_of(ctx, entry, ladder), people.enrol(ctx, ctx.person)
    records = people.by_ids(ctx, game.lineup.players).values()
    played = any(record.counts_as == me.counts_as for record in records)
    if not played:
        ctx.require_organiser("report a match that they did not play in")
    for record in records if played and not entry.is_record else ():
        people.check_not_suspended(ctx, people.current(ctx, record))
    if question := _question(ctx, entry, ladder, game):
        return question
    if age:
        return changes.instead(ctx, RecordOld(entry=entry))

    others = people.by_ids(ctx, {record.counts_as for record in records} - {me.counts_as}).values()
    # Against guests alone, an organiser would only be waiting for herself.
    by_organiser = entry.is_record or not played or (ctx.is_organiser and not any(p.discord_id for p in others))
    is_held = not (by_organiser or entry.pairing_id) and _is_past_the_repeat_limit(ctx, ladder, game)
    at_once = by_organiser or (ladder.confirmation == "none" and not is_held)
    if not at_once and matches.open_count(ctx.db, ctx.server.id, me.counts_as) >= MAX_WAITING_REPORTS:
        raise Refusal(
            f"You have {MAX_WAITING_REPORTS} reports waiting. Have them confirmed, or cancel some in /pending."
        )
    origin = Origin("waiting", ctx.now, me.id, ctx.caller.channel_id, is_held=is_held)
    match = lifecycle.add_report(ctx, ladder, numbered(ctx, game), origin, me.counts_as if played else None)
    book(ctx, entry.pairing_id, match)
    if by_organiser:
        confirming.log_action(ctx, deed(Kind.RECORD, new_match=match.number, result=result_of(match)))
    return confirming.count(ctx, match, match) if at_once else message_view(ctx, match)


def carry_on(ctx: Context, /, request_id: int, **answers: object) -> Entered:
    """Enters a report whose question has been answered."""
    entry = requests.recall(ctx, request_id, Entry)
    requests.claim(ctx, request_id)
    return enter(ctx, entry.model_copy(update=answers))


def rematch_of(ctx: Context, which: MatchRef) -> tuple[MatchView, int]:
    """A match that the caller played in, and their side."""
    match = find_match(ctx, which)
    side = match.lineup.side_of(people.me(ctx))
    if side is None or len(match.lineup.sides) > 2:
        raise Refusal("Rematch is for those who played this match. /report a game of your own.")
    ctx.ladder(match.ladder_id, in_play=True)
    return view_of(ctx, match), side


def enter_rematch(ctx: Context, which: MatchRef, result: Result) -> Entered:
    view, own = rematch_of(ctx, which)
    match = view.match
    sides = tuple(tuple(map(view.name, match.lineup.sides[index])) for index in (own, 1 - own))
    places = places_for(SCORES[result])
    return enter(
        ctx, Entry(sides=sides, places=places, asks_side=True, ladder=match.ladder_id, after_entry=match.entry)
    )


def enter_challenge(ctx: Context, challenge_id: int, result: Result) -> Entered:
    rival, challenge = challenges.rival(ctx, challenge_id)
    entry = Entry(
        sides=((ctx.person,), (rival,)),
        places=places_for(SCORES[result]),
        asks_side=True,
        ladder=challenge.ladder_id,
        after_entry=challenge.after_entry,
    )
    return enter(ctx, entry)


class RecordOld(Change):
    """A match further back than members may go."""

    entry: Entry

    def resolved(self, ctx: Context) -> Self:
        return self.model_copy(update={"entry": self.entry.resolved(ctx)})

    def make(self, ctx: Context) -> ChangeResult:
        ladder = ctx.ladder(self.entry.ladder, in_play=True)
        game = game_of(ctx, self.entry, ladder)
        alike = len(same_game.candidates(ctx, ladder, game))  # If Apply finds one more, it is this preview's twin.
        new = numbered(ctx, game)
        lifecycle.add_counted(ctx, ladder, [new], Origin("counted", ctx.now, people.me(ctx)))
        book(ctx, self.entry.pairing_id, find_match(ctx, new.number))
        result = result_of(find_match(ctx, new.number), dated=True)
        return ChangeResult(deed(Kind.RECORD, new_match=new.number, result=result, alike=alike))
