"""The changes by which an organiser corrects a match or a rating, however old."""

from dataclasses import replace
from typing import Literal, Self

from bot.errors import Refusal
from bot.figures import plain, rounded
from bot.formats.scores import agrees, checked_score, parse_score, points_of, shown_score
from bot.ladder import names
from bot.ladder.confirmation import Correction
from bot.ladder.facts import HOME_SIDES, Lineup, Moment, RatingSet, Side
from bot.ladder.styles import BoardWord
from bot.language import Phrase, tr
from bot.ratings.games import SCORES, Result, check_ratings
from bot.ratings.shape import places_for
from bot.services.core import guests, people, titles
from bot.services.core.changes import Change, ChangeResult
from bot.services.core.context import Context, WhenChoice, Who
from bot.services.core.log_entries import DISPUTE_SETTLED, LogKind, log_entry, result_of
from bot.services.core.proposals import AtTime, OnLadder
from bot.services.core.rerating import rerate
from bot.services.matches import lifecycle, same_game
from bot.services.matches.confirming import overruling
from bot.services.matches.views import MatchRef, event_of, find_match, find_open
from bot.storage import events, ladders, matches, pairings, rulings
from bot.storage import titles as stored_titles
from bot.storage.matches import Match, Status
from bot.storage.players import Player
from bot.storage.titles import Title
from bot.words import listed

_NO_RESULT_NOW: dict[BoardWord, Phrase] = {
    "board": Phrase("That board has no result now."),
    "table": Phrase("That table has no result now."),
    "court": Phrase("That court has no result now."),
    "game": Phrase("That game has no result now."),
}
_NOTHING_TO_VOID: dict[Status, Phrase] = {
    "cancelled": Phrase("#{number} is cancelled already. /fix restore makes it count."),
    "void": Phrase("#{number} is void already. /fix restore makes it count."),
}
_NOTHING_TO_RESTORE: dict[Status, Phrase] = {
    "waiting": Phrase("#{number} is waiting, so there is nothing to restore. Check the number."),
    "disputed": Phrase("#{number} is disputed, so there is nothing to restore. Check the number."),
    "counted": Phrase("#{number} is counted, so there is nothing to restore. Check the number."),
}


def _records(ctx: Context, match: Match) -> list[list[Player]]:
    """Returns the match's players side by side, as the records that they were entered under."""
    known = people.by_ids(ctx, match.entered)
    return match.lineup.shape.split([known[player] for player in match.entered])


def check_can_count(ctx: Context, match: Match) -> None:
    """Refuses a match that cannot count again.

    Its players may have been merged, the rating system may have changed, or its online game may be another match now.
    """
    for _, number in matches.online_games(ctx.db, match.ladder_id, [match.online_id]) if match.online_id else ():
        if find_match(ctx, number).stands and number != match.number:
            raise Refusal(
                tr(
                    "#{number} is the same online game as #{other}, which stands. Void that one first.",
                    number=match.number,
                    other=number,
                )
            )
    people.lineup_of(_records(ctx, match), match.lineup.shape.places, ctx.system(ctx.ladder(match.ladder_id)))


def _board_name(ctx: Context, match: Match) -> str | None:
    """Returns the event and the round whose game the match is, or None if it is void or cancelled or on no board."""
    return event_of(ctx, match) if match.stands else None


def _change_result(
    ctx: Context, kind: LogKind, old: Match, board: str | None, reason: str | None, **details: object
) -> ChangeResult:
    """Describes a change made to the match `old`, and warns if it has left its board or may repeat another match.

    `board` names the event and the round whose game the match was before the change.
    """
    new = matches.by_id(ctx.db, old.id)
    done = log_entry(kind, match=old.number, **details, **overruling(ctx, old, new))
    where = tr("On {ladder}, played {when}", ladder=ctx.ladder(old.ladder_id).name, when=ctx.time_label(old.moment))
    left = []
    if board and not _board_name(ctx, new):
        gone = tr("#{number} is no longer the game of {event_and_round}.", number=old.number, event_and_round=board)
        left = [f"{gone} {_NO_RESULT_NOW[ctx.server.style.board]}"]
        left += [tr("The match stays rated, as a friendly.")] if new.stands else []
    has_moved = (old.stands, old.moment, set(old.lineup.players)) != (True, new.moment, set(new.lineup.players))
    twins = same_game.twins(ctx, new) if new.stands and (has_moved or old.title_id != new.title_id) else []
    alike = [tr("#{number} has the same players at about that time.", number=twin.number) for twin in twins[:5]]
    notes = [(tr("The match"), [where]), (tr("Is it in already?"), alike)]
    pairing = pairings.of_match(ctx.db, old.id)
    event_id = pairing.event_id if pairing else 0
    news = [(tr("Its event"), left), (tr("Its game", context="title"), _title_moves(old, new))]
    return ChangeResult(done, reason=reason, notes=notes, news=news, event_id=event_id)


def _title_moves(old: Match, new: Match) -> list[str]:
    """Says which titles' tables a match leaves and joins, since a preview lists only the whole ladder's ratings."""
    if old.title_id == new.title_id or new.status != "counted":
        return []
    lines = []
    if old.title and old.status == "counted":
        lines.append(tr("#{number} leaves the table of {title}.", number=old.number, title=old.title))
    if new.title:
        lines.append(tr("#{number} now counts in the table of {title}.", number=new.number, title=new.title))
    return lines


def _edit(
    ctx: Context, old: Match, lineup: Lineup, moment: Moment, score: str | None, title: str | None, reason: str | None
) -> ChangeResult:
    """Stores the match with a new lineup, time, score and title. A waiting or disputed report is also counted."""
    board, new = _board_name(ctx, old), lifecycle.save_edit(ctx, old, lineup, moment, score)
    if title != old.title:
        new = lifecycle.set_title(ctx, new, title)
    new = lifecycle.update(ctx, old, new._replace(status="counted") if old.is_open else new)
    dated = moment != old.moment
    kind = LogKind.EDIT if new.status == "counted" else LogKind.EDIT_UNCOUNTED
    details = {"old_result": result_of(old, dated=dated), "result": result_of(new, dated=dated), "status": new.status}
    return _change_result(ctx, kind, old, board, reason, **details)


class Restate(Change):
    """An organiser gives a match another ending with the same sides, for example to settle a dispute."""

    match: MatchRef
    ending: Correction
    only_if_open: bool = False
    title: str | None = None  # The title to give the match, if it names none.

    def make(self, ctx: Context) -> ChangeResult:
        old = (find_open if self.only_if_open else find_match)(ctx, self.match)
        if len(self.ending.places or ()) != len(old.lineup.sides):
            raise Refusal(tr("#{number} has other sides now. Change it with /fix edit.", number=old.number))
        lineup = self.ending.applied_to(old.lineup._replace(players=old.entered))
        ctx.system(ctx.ladder(old.ladder_id)).check(lineup.shape)
        reason = DISPUTE_SETTLED if old.status == "disputed" else None
        return _edit(ctx, old, lineup, old.moment, self.ending.score, old.title or self.title, reason)


def settlement(ctx: Context, which: MatchRef, result: Result | None, version: int = 0) -> Restate:
    """Returns the change by which an organiser settles an open report with `result`.

    With no `result`, it takes a disputing player's correction: the one with that `version`, or else the newest.
    """
    ctx.require_organiser()
    match = find_open(ctx, which)
    offered = match.correction.versions if match.correction else []
    ending = next((said for said in offered if version in (0, said.version)), None)
    if result and not (ending and ending.places == places_for(SCORES[result])):
        ending = Correction(0, places_for(SCORES[result]))
    if ending is None:
        raise Refusal(tr("Nobody offers that result for #{number} now. Choose one yourself.", number=match.number))
    # A preview is stored, and must not keep the address of a game whose player is forgotten meanwhile.
    return Restate(match=which, ending=ending._replace(online_id=None), only_if_open=True)


class Void(Change):
    number: int
    reason: str | None = None

    def make(self, ctx: Context) -> ChangeResult:
        match = find_match(ctx, self.number)
        if not match.stands:
            raise Refusal(_NOTHING_TO_VOID[match.status].format(number=match.number))
        board = _board_name(ctx, match)
        lifecycle.update(ctx, match, match._replace(status="void"))
        return _change_result(ctx, LogKind.VOID, match, board, self.reason, result=result_of(match))


class Restore(Change):
    number: int
    reason: str | None = None

    def make(self, ctx: Context) -> ChangeResult:
        match = find_match(ctx, self.number)
        if match.stands:
            raise Refusal(_NOTHING_TO_RESTORE[match.status].format(number=match.number))
        check_can_count(ctx, match)
        lifecycle.update(ctx, match, match._replace(status="counted"))
        return _change_result(ctx, LogKind.RESTORE, match, None, self.reason, result=result_of(match))


class Edit(Change):
    number: int
    result: Result | None = None
    player: Who | None = None
    opponent: Who | None = None
    finish: tuple[tuple[tuple[Who, ...], ...], tuple[int, ...]] | None = None  # The sides, and their places.
    points: tuple[float, ...] | None = None  # The points of each side in `finish`.
    side: Side | Literal["none"] | None = None
    score: str | None = None
    when: WhenChoice = None  # None keeps the match's time.
    title: str | None = None  # None keeps the match's title, and the word "none" removes it.
    reason: str | None = None

    def resolved(self, ctx: Context) -> Self:
        return self.model_copy(update={"when": ctx.moment(self.when).stored()}) if self.when else self

    def make(self, ctx: Context) -> ChangeResult:
        old = find_match(ctx, self.number)
        lineup = self._lineup(ctx, old)
        moment = ctx.moment(self.when) if self.when else old.moment
        score = None if self.points else self._score(old, lineup)
        ending = lineup.players, lineup.shape.places, lineup.shape.sizes
        is_same_ending = ending == (old.entered, old.lineup.shape.places, old.lineup.shape.sizes)
        kept_points = old.lineup.points if is_same_ending and not (old.score or self.score) else None
        lineup = lineup._replace(
            home=self._home(ctx, old, lineup), points=self.points or points_of(score) or kept_points
        )
        details = moment, score, lineup.home, lineup.points
        title = old.title if self.title is None else titles.clean(self.title)
        if is_same_ending and details == (old.moment, old.score, old.lineup.home, old.lineup.points):
            if title == old.title:
                raise Refusal(
                    tr(
                        "That changes nothing in #{number}. Give a new result, player, places, score, side, when "
                        "or game.",
                        number=old.number,
                    )
                )
            if title and old.title_id and not names.are_different_titles(title, old.title):
                return self._respell(ctx, old, Title(old.title_id, title))
        done = _edit(ctx, old, lineup, moment, score, title, self.reason)
        if old.score and not (score or self.score or self.points):
            lost = tr(
                "The score {score} no longer fits, and is removed. To keep one, add the score option to the command.",
                score=shown_score(old.score),
            )
            return replace(done, notes=[*done.notes, (tr("Score"), [lost])])
        return done

    def _respell(self, ctx: Context, match: Match, title: Title) -> ChangeResult:
        """Changes how the match's title is spelt in all its matches, since it is spelt as its first report had it."""
        stored_titles.save(ctx.db, title, ctx.now)
        lifecycle.touch_recent_messages(ctx)
        ctx.touch("match", match.id)
        ladders.touch(ctx.db)
        for event in events.running(ctx.db, ctx.server.id):
            if event.title_id == title.id:
                ctx.touch("event", event.id)
        return ChangeResult(log_entry(LogKind.RESPELL, old_title=match.title, title=title.name), reason=self.reason)

    def _home(self, ctx: Context, old: Match, lineup: Lineup) -> int | None:
        """Returns the side that has White or home after the edit.

        Unless `side` is given, it stays where it was, or follows its players if `finish` has swapped the sides.
        """
        if self.side == "none" or len(lineup.sides) > 2:
            return None
        if self.side:
            return HOME_SIDES[self.side]
        if old.lineup.home is None:
            return None
        if not self.finish:
            return old.lineup.home
        counts_as = {record.id: record.counts_as for record in people.by_ids(ctx, lineup.players).values()}
        first_now = {counts_as[player] for player in lineup.sides[0]}
        second_now = {counts_as[player] for player in lineup.sides[1]}
        first, second = map(set, old.lineup.sides)
        stayed, crossed = len(first & first_now | second & second_now), len(first & second_now | second & first_now)
        if stayed == crossed:
            return None
        return old.lineup.home if stayed > crossed else 1 - old.lineup.home

    def _lineup(self, ctx: Context, match: Match) -> Lineup:
        sides, places = _records(ctx, match), match.lineup.shape.places
        if self.finish:
            if self.result or self.player or self.opponent:
                raise Refusal(
                    tr("The places option says who played and who won. Leave out result, player and opponent.")
                )
            sides, places = [[people.enrol(ctx, who) for who in side] for side in self.finish[0]], self.finish[1]
        elif (self.result and len(sides) > 2) or ((self.player or self.opponent) and not match.lineup.shape.is_duel):
            raise Refusal(
                tr(
                    "#{number} has more than two players. Change it with places, like: Ann + Bob > Cy + Di",
                    number=match.number,
                )
            )
        for side, who in enumerate((self.player, self.opponent)):
            if who:
                sides[side] = [people.enrol(ctx, who)]
        if self.result:
            places = places_for(SCORES[self.result])
        return people.lineup_of(sides, places, ctx.system(ctx.ladder(match.ladder_id)))

    def _score(self, match: Match, lineup: Lineup) -> str | None:
        """Returns the new score, or else the old one if it still fits the result. The word "none" removes it."""
        outcome = lineup.shape.seats[0].outcome
        if len(lineup.sides) > 2 or (self.score or "").casefold() == "none":
            return None
        if self.score:
            return checked_score(self.score, outcome)
        return match.score if match.score and agrees(parse_score(match.score), outcome) else None


class SetRating(Change, OnLadder, AtTime):
    player: Who
    rating: float
    undo: bool = False
    reason: str | None = None

    def make(self, ctx: Context) -> ChangeResult:
        check_ratings(self.rating)
        ladder, record = ctx.ladder(self.ladder), people.enrol(ctx, self.player)
        if self.undo:
            fact = self._earlier(ctx, ladder.id, record)
            rulings.remove(ctx.db, ladder.id, [fact])
        else:
            guests.admit(ctx, [record])
            at, written = ctx.moment(self.when)
            fact = RatingSet(at, ctx.next_entry(), record.id, self.rating, written=written)
            rulings.add(ctx.db, ladder.id, [fact], ctx.now)
        rerate(ctx, ladder, fact.at)
        done = log_entry(
            LogKind.UNDO_RATING if self.undo else LogKind.SET_RATING,
            player=record.counts_as,
            rating=self.rating,
            ladder=ladder.name,
            when=fact.moment.stored(),
        )
        return ChangeResult(done, reason=self.reason)

    def _earlier(self, ctx: Context, ladder_id: int, record: Player) -> RatingSet:
        earlier = rulings.ratings_set(ctx.db, ladder_id, record.counts_as)
        for fact in reversed(earlier):
            if rounded(fact.rating, 2) == rounded(self.rating, 2):
                return fact
        never = tr("{name} was never set to {rating} here.", name=record.name, rating=plain(self.rating))
        if not earlier:
            raise Refusal(" ".join([never, tr("Ratings that can be undone: none.")]))
        known = listed([plain(fact.rating) for fact in earlier[-10:]])
        raise Refusal(" ".join([never, tr("Ratings that can be undone: {ratings}.", ratings=known)]))
