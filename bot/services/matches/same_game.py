"""The one rule for "is this the same game?", for every way in which a game arrives.

A game *may be* a stored match that has the same players, taking a member for any guest whom they may be, if that
match is still open or was played at about the same time. Whoever enters it is then asked. A file's row *surely is* a
match that has its very players, result and day, and is skipped.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from datetime import date, datetime, time
from itertools import chain
from typing import NamedTuple
from zoneinfo import ZoneInfo

from bot.formats.dates import When
from bot.formats.times import calendar_day, local
from bot.ladder.facts import Lineup, Moment
from bot.ratings.system import DAY, HOUR
from bot.services.context import Context
from bot.storage import batches, matches, players
from bot.storage.ladders import Ladder
from bot.storage.matches import Match

BACKDATING = 7 * DAY  # How far back a member may report.
SAME_OCCASION = 18 * HOUR  # From a club night to the next morning, but not from one lunch break to the next.
PAST_MIDNIGHT = 6 * HOUR
RUN = 5  # This many undated rows in an earlier file's order are no coincidence.


class Game(NamedTuple):
    key: int  # Such as a row's number.
    when: When | None  # As a file has it.
    moment: Moment
    lineup: Lineup
    score: str | None


class Repeat(NamedTuple):
    match_number: int
    is_sure: bool


class Identities:
    """Who counts as whom, surely and perhaps."""

    def __init__(self, ctx: Context, unknown: Iterable[int] = ()) -> None:
        """`unknown` players all count as one: a file's new name may be one that was forgotten."""
        self._merged = players.aliases(ctx.db, ctx.server.id)
        self.sure = self._merged | dict.fromkeys(unknown, 0)
        self._offers = {guest: member for member, guest in reversed(players.link_offers(ctx.db, ctx.server.id))}

    def likely(self, player: int) -> int:
        player = self._merged.get(player, player)
        return self._offers.get(player, player)

    def records_of(self, player: int) -> set[int]:
        person = self.likely(player)
        return {person, *(guest for guest, member in self._offers.items() if member == person)}

    def people(self, lineup: Lineup) -> frozenset[int]:
        return frozenset(map(self.likely, lineup.players))

    def result(self, lineup: Lineup) -> Hashable:
        return lineup._replace(players=tuple(self.sure.get(player, player) for player in lineup.players)).result_key()

    def sides_in(self, lineup: Lineup, other: Lineup) -> list[int] | None:
        """For each of `other`'s sides, which of `lineup`'s it is. None if the players are teamed differently."""
        own = {frozenset(map(self.likely, side)): index for index, side in enumerate(lineup.sides)}
        found = [own.get(frozenset(map(self.likely, side))) for side in other.sides]
        return [index for index in found if index is not None] if None not in found else None


def _is_near(one: Moment, other: Moment, zone: ZoneInfo) -> bool:
    if one.is_date_only and other.is_date_only:
        return one.written == other.written
    if one.is_date_only or other.is_date_only:
        day, instant = (one.written, other.at) if one.is_date_only else (other.written, one.at)
        return day in (local(instant, zone).date(), local(instant - PAST_MIDNIGHT, zone).date())
    return abs(one.at - other.at) <= SAME_OCCASION


def _may_be(game: Game, match: Match, zone: ZoneInfo) -> bool:
    if match.is_open:
        return game.moment.at >= match.played_at - BACKDATING
    return match.status == "counted" and _is_near(game.moment, match.moment, zone)


def _open(ctx: Context, ladder: Ladder) -> list[Match]:
    return [match for match in matches.open_reports(ctx.db, ctx.server.id) if match.ladder_id == ladder.id]


def candidates(ctx: Context, ladder: Ladder, game: Game, after_entry: int = 0) -> list[Match]:
    """The matches that one game may be, the open ones first and then the newest.

    `after_entry` is for a game that is known to have come after that entry, as a rematch has.
    """
    who, at = Identities(ctx), game.moment.at
    theirs = matches.counted_between(
        ctx.db, ladder.id, at - 2 * DAY, at + 2 * DAY, who.records_of(game.lineup.players[0])
    )
    found = [
        match
        for match in chain(_open(ctx, ladder), theirs)
        if match.entry > after_entry and _has_its_players(game, match, who) and _may_be(game, match, ctx.server.zone)
    ]
    return sorted(found, key=lambda match: (match.is_open, match.number), reverse=True)


def _has_its_players(game: Game, match: Match, who: Identities) -> bool:
    own, other = who.people(game.lineup), who.people(match.lineup)
    if match.status == "disputed" and len(own | other) > 2:  # The dispute may be about who played, or with whom.
        return len(own & other) >= max(2, len(own) - 1, len(other) - 1)
    return own == other and who.sides_in(game.lineup, match.lineup) is not None


def twins(ctx: Context, match: Match) -> list[Match]:
    """The other matches that a stored one may be."""
    game = Game(0, None, match.moment, match.lineup, match.score)
    return [other for other in candidates(ctx, ctx.ladder(match.ladder_id), game) if other.id != match.id]


def entered_under_both(ctx: Context, one: int, other: int) -> list[tuple[Match, Match]]:
    """Matches of two records that may be the same games, if the records are one person."""

    def occasion(match: Match, player: int, days_later: int = 0) -> Hashable:
        return match.ladder_id, frozenset(match.lineup.players) - {player}, match.played_at // DAY + days_later

    own = {occasion(match, one): match for match in matches.of_player(ctx.db, one) if match.stands}
    return [
        (twin, match)
        for match in matches.of_player(ctx.db, other)
        for twin in (own.get(occasion(match, other, days)) for days in (-1, 0, 1))
        if match.stands and twin and _is_near(twin.moment, match.moment, ctx.server.zone)
    ]


class _Times(NamedTuple):
    """Three ways for two games to surely share a time, the surest first."""

    instant: int
    clock: datetime | None
    day: date


def _clock_face(moment: Moment, was_imported: bool) -> datetime | None:
    """The time as a file would have it, whichever zone the server was in when that was written or read."""
    written = moment.written
    if written is None:  # Format 1 kept no written time, and most of it was read in UTC.
        return local(moment.at, ZoneInfo("UTC")).replace(tzinfo=None) if was_imported else None
    return written if isinstance(written, datetime) else datetime.combine(written, time(23, 59, 59))


class _Form(NamedTuple):
    """A stored match, as it is now or as it was first entered."""

    number: int
    is_current: bool
    times: _Times
    result: Hashable


class _Finder:
    """Pairs a file's games with stored matches, one to one, so that a real rematch counts."""

    def __init__(self, ctx: Context, ladder: Ladder, games: Sequence[Game], who: Identities) -> None:
        self._ctx, self._ladder, self._games, self._who, self._zone = ctx, ladder, games, who, ctx.server.zone
        self._taken: set[int] = set()
        self.found: dict[int, Repeat] = {}

    def _left(self) -> list[Game]:
        return [game for game in self._games if game.key not in self.found]

    def _take(self, game: Game, numbers: Iterable[int], *, is_sure: bool) -> None:
        number = next((number for number in numbers if number not in self._taken), None)
        if number is not None:
            self._taken.add(number)
            self.found[game.key] = Repeat(number, is_sure)

    def _counted_near(self, games: Sequence[Game]) -> Iterator[Match]:
        instants = [game.moment.at for game in games]
        return matches.counted_between(self._ctx.db, self._ladder.id, min(instants) - 2 * DAY, max(instants) + 2 * DAY)

    def _forms(self, match: Match) -> Iterator[_Form]:
        forms = [(match.moment, match.lineup), *([match.as_first_entered()] if match.first_form else [])]
        for index, (moment, lineup) in enumerate(forms):
            times = _Times(moment.at, _clock_face(moment, match.batch_id is not None), calendar_day(moment, self._zone))
            yield _Form(match.number, index == 0, times, self._who.result(lineup))

    def by_date(self) -> None:
        """A corrected match also answers to its first form, so importing a file again brings no mistake back."""
        ctx = self._ctx
        corrected = (m for m in matches.corrected(ctx.db, ctx.server.id, self._ladder.id) if m.stands or m.batch_id)
        undone = {batch.id for batch in batches.of_server(ctx.db, ctx.server.id) if batch.undone}
        stored = chain(self._counted_near(self._games), (m for m in corrected if m.stands or m.batch_id not in undone))
        forms = sorted((form for match in stored for form in self._forms(match)), key=lambda form: form.is_current)
        for way in range(len(_Times._fields)) if forms else ():
            numbers = defaultdict(list)
            for form in forms:
                if form.times[way] is not None:
                    numbers[form.times[way], form.result].append(form.number)
            for game in self._left():
                clock = game.when.replace(tzinfo=None) if isinstance(game.when, datetime) else None
                times = _Times(game.moment.at, clock, calendar_day(game.moment, self._zone))
                self._take(game, _popped(numbers.get((times[way], self._who.result(game.lineup)), [])), is_sure=True)

    def by_order(self) -> None:
        """With no dates, only the order tells. A file that begins with whole earlier ones surely repeats them."""
        db, results = self._ctx.db, [self._who.result(game.lineup) for game in self._games]
        known = 0
        for batch in batches.of_server(db, self._ctx.server.id):
            if batch.ladder_id != self._ladder.id or batch.dated or batch.undone:
                continue
            earlier = [list(self._forms(match)) for match in matches.of_batch(db, batch.id)]
            head = results[known : known + len(earlier)]
            pairs = zip(head, earlier, strict=False)
            if len(head) == len(earlier) and all(any(f.result == result for f in forms) for result, forms in pairs):
                for game, forms in zip(self._games[known : known + len(earlier)], earlier, strict=True):
                    self._take(game, [forms[0].number], is_sure=True)
                known += len(earlier)
            else:
                self._by_runs(results, [forms[-1] for forms in earlier])
            self._taken.update(forms[0].number for forms in earlier)  # Their time is only that of their import.

    def _by_runs(self, results: Sequence[Hashable], earlier: Sequence[_Form]) -> None:
        """An earlier file in which a row has since been mended, added or moved."""
        starts = {tuple(form.result for form in earlier[i : i + RUN]): i for i in range(len(earlier) - RUN, -1, -1)}
        pairs: dict[int, int] = {}
        offset = None
        for row in range(len(results) - RUN + 1):
            run = tuple(results[row : row + RUN])
            if offset is None or run != tuple(form.result for form in earlier[row + offset : row + offset + RUN]):
                offset = starts[run] - row if run in starts else None
            if offset is not None:
                pairs |= {row + step: row + offset + step for step in range(RUN)}
        if 2 * len(pairs) >= min(len(results), len(earlier)):
            for row, index in pairs.items():
                if self._games[row].key not in self.found:
                    self._take(self._games[row], [earlier[index].number], is_sure=False)

    def by_likeness(self) -> None:
        games, who = self._left(), self._who
        if not games:
            return
        wanted = {who.people(game.lineup) for game in games}
        nearby: defaultdict[Hashable, list[Match]] = defaultdict(list)
        for match in chain(_open(self._ctx, self._ladder), self._counted_near(games)):
            people = who.people(match.lineup)
            if people in wanted and match.number not in self._taken:
                nearby[people, None if match.is_open else match.played_at // DAY].append(match)
        for same_result_only in (True, False) if nearby else ():
            for game in self._left():
                day, people = game.moment.at // DAY, who.people(game.lineup)
                near = chain.from_iterable(nearby.get((people, key), ()) for key in (None, *range(day - 2, day + 3)))
                self._take(game, self._alike(game, near, same_result_only), is_sure=False)

    def _alike(self, game: Game, near: Iterable[Match], same_result_only: bool) -> Iterator[int]:
        for match in near:
            sides = self._who.sides_in(game.lineup, match.lineup) if match.number not in self._taken else None
            if sides and _may_be(game, match, self._zone):
                places = tuple(game.lineup.shape.places[side] for side in sides)
                if places == match.lineup.shape.places or not same_result_only:
                    yield match.number


def _popped(numbers: list[int]) -> Iterator[int]:
    while numbers:
        yield numbers.pop()


def repeats(ctx: Context, ladder: Ladder, games: Sequence[Game], who: Identities, *, dated: bool) -> dict[int, Repeat]:
    """For a file's games, by their keys."""
    finder = _Finder(ctx, ladder, games, who)
    if games:
        (finder.by_date if dated else finder.by_order)()
        finder.by_likeness()
    return finder.found
