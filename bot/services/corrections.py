"""Correcting a match or a rating, however old."""

from bot.errors import Refusal
from bot.formats.lineups import describe
from bot.formats.scores import agrees, checked_score, parse_score
from bot.ladder.facts import BEGINNING, Lineup, RatingSet
from bot.ratings.figures import plain
from bot.ratings.games import SCORES, Result, check_ratings
from bot.ratings.shape import places_for
from bot.services import people
from bot.services.changes import Change, Done
from bot.services.context import Context, LadderChoice, Who
from bot.services.match_views import find_match
from bot.services.rerating import rerate
from bot.storage import events, matches
from bot.storage.matches import Match
from bot.storage.players import Player


def _result(match: Match) -> str:
    return describe(match.lineup, people.token, match.score)


def _records(ctx: Context, match: Match) -> list[list[Player]]:
    known = people.by_ids(ctx, match.entered)
    return match.lineup.shape.split([known[player] for player in match.entered])


class Void(Change):
    number: int
    reason: str | None = None

    def make(self, ctx: Context) -> Done:
        match = find_match(ctx, self.number)
        if not match.stands:
            raise Refusal(f"#{match.number} is {match.status} already. /fix restore makes it count.")
        ladder = ctx.ladder(match.ladder_id)
        matches.set_status(ctx.db, match, "void")
        rerate(ctx, ladder, match.played_at)
        return Done(f"Void #{match.number}: {_result(match)}", ladder, reason=self.reason, match_number=match.number)


class Restore(Change):
    number: int
    reason: str | None = None

    def make(self, ctx: Context) -> Done:
        match = find_match(ctx, self.number)
        if match.stands:
            raise Refusal(f"#{match.number} is {match.status}, so there is nothing to restore. Check the number.")
        ladder = ctx.ladder(match.ladder_id)
        # Its players may have been merged since, or the system changed.
        people.lineup_of(_records(ctx, match), match.lineup.shape.places, ctx.system(ladder))
        matches.set_status(ctx.db, match, "counted")
        rerate(ctx, ladder, match.played_at)
        return Done(f"Restore #{match.number}: {_result(match)}", ladder, reason=self.reason, match_number=match.number)


class Edit(Change):
    """Editing a waiting or disputed report also settles it."""

    number: int
    result: Result | None = None
    player: Who | None = None
    opponent: Who | None = None
    finish: tuple[tuple[tuple[Who, ...], ...], tuple[int, ...]] | None = None
    score: str | None = None
    when: str | None = None
    reason: str | None = None

    def make(self, ctx: Context) -> Done:
        old = find_match(ctx, self.number)
        lineup = self._lineup(ctx, old)
        at = ctx.moment(self.when) if self.when else old.played_at
        score = self._score(old, lineup)
        if (lineup.players, lineup.shape.places, lineup.shape.sizes, at, score) == (
            old.entered, old.lineup.shape.places, old.lineup.shape.sizes, old.played_at, old.score,
        ):  # fmt: skip
            raise Refusal(f"That changes nothing in #{old.number}. Give a new result, player, places, score or when.")
        matches.edit(ctx.db, old, lineup, at, score)
        if old.is_open:
            matches.set_status(ctx.db, old, "counted")
        ladder, new = ctx.ladder(old.ladder_id), find_match(ctx, self.number)
        rerate(ctx, ladder, min(at, old.played_at))
        was, now = (
            _result(match) + (f" on {ctx.time_label(match.played_at)}" if self.when else "") for match in (old, new)
        )
        still = "" if new.status == "counted" else f" (it stays {new.status})"
        return Done(f"Edit #{old.number}: {was} → {now}{still}", ladder, reason=self.reason, match_number=old.number)

    def _lineup(self, ctx: Context, match: Match) -> Lineup:
        sides, places = _records(ctx, match), match.lineup.shape.places
        if self.finish:
            if self.result or self.player or self.opponent:
                raise Refusal("The places option says who played and who won. Leave out result, player and opponent.")
            sides, places = [[people.enrol(ctx, who) for who in side] for side in self.finish[0]], self.finish[1]
        elif (self.result and len(sides) > 2) or ((self.player or self.opponent) and not match.lineup.shape.is_duel):
            raise Refusal(
                f"#{match.number} has more than two players. Change it with places, like: Ann + Bob > Cy + Di"
            )
        for side, who in enumerate((self.player, self.opponent)):
            if who:
                sides[side] = [people.enrol(ctx, who)]
        if self.result:
            places = places_for(SCORES[self.result])
        return people.lineup_of(sides, places, ctx.system(ctx.ladder(match.ladder_id)))

    def _score(self, match: Match, lineup: Lineup) -> str | None:
        """The old score stays while it still fits. The word none removes it."""
        outcome = lineup.shape.seats[0].outcome
        if len(lineup.sides) > 2 or (self.score or "").casefold() == "none":
            return None
        if self.score:
            return checked_score(self.score, outcome)
        return match.score if match.score and agrees(parse_score(match.score), outcome) else None


class SetRating(Change):
    player: Who
    rating: float
    when: str | None = None
    ladder: LadderChoice = None
    undo: bool = False
    reason: str | None = None

    def make(self, ctx: Context) -> Done:
        check_ratings(self.rating)
        ladder, record = ctx.ladder(self.ladder), people.enrol(ctx, self.player)
        if self.undo:
            fact = self._earlier(ctx, ladder.id, record)
            events.remove(ctx.db, ladder.id, [fact])
        else:
            fact = RatingSet(ctx.moment(self.when), ctx.next_entry(), record.id, self.rating)
            events.add(ctx.db, ladder.id, [fact], ctx.now)
        rerate(ctx, ladder, fact.at)
        since = "the start" if fact.at == BEGINNING else ctx.time_label(fact.at)
        what = f"{people.token(record.counts_as)} to {plain(self.rating)} on {ladder.name}, from {since}"
        return Done(f"Undo setting {what}" if self.undo else f"Set {what}", ladder, reason=self.reason)

    def _earlier(self, ctx: Context, ladder_id: int, record: Player) -> RatingSet:
        earlier = events.ratings_set(ctx.db, ladder_id, record.counts_as)
        for fact in reversed(earlier):
            if plain(fact.rating) == plain(self.rating):
                return fact
        known = ", ".join(plain(fact.rating) for fact in earlier[-10:]) or "none"
        raise Refusal(f"{record.name} was never set to {plain(self.rating)} here. Ratings that can be undone: {known}.")
