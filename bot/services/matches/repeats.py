"""Finds the rows of a file or a sheet that are stored already.

A row *surely is* a match that has exactly its players, result and day. It *may be* a match by the rule in
`same_game.py`, except that a match of another day must have the same result too, since the rows are not asked about
one by one. Where both have an online game's id, that alone decides. A row is never surely a match of another title. A
batch is the matches of one earlier import.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from datetime import date, datetime, time
from itertools import chain
from typing import NamedTuple, TypeVar
from zoneinfo import ZoneInfo

from bot.durations import DAY
from bot.formats.times import calendar_day, local
from bot.ladder import names
from bot.ladder.facts import Moment, ResultKey
from bot.services.core import people, proposals
from bot.services.core.context import Context
from bot.services.matches import running_lists, same_game
from bot.services.matches.running_lists import Follower, Overlap, players_in
from bot.services.matches.same_game import WEEK, Game, Identities, TargetBoard
from bot.services.matches.views import find_match
from bot.storage import batches, matches
from bot.storage.ladders import Ladder
from bot.storage.matches import Match

T = TypeVar("T")
RUN = 5  # This many results in a row, in the same order as in an undated batch, are no coincidence.
MOST_ROWS_BESIDE_DATED = 20_000  # A longer undated file is not compared with dated batches, which would slow it.


class Repeat(NamedTuple):
    match_number: int
    is_sure: bool
    is_corrected: bool = False  # The row stands for the match in a running list, but with another name or result.


class RowFacts(NamedTuple):
    """What is known about a file's rows, besides what they say."""

    boards: Mapping[int, TargetBoard] = {}  # By row: the event's board that the row is for.
    others: Collection[tuple[int, int]] = ()  # Rows, each with the number of a match that the organiser says it is not.
    as_dated: Sequence[Game] = ()  # If the file's dates are ignored: copies of its games that keep their dates.


class _Times(NamedTuple):
    """A game's time by three measures, the most exact first. Two games share a time if any of these is equal."""

    instant: int
    clock: datetime | None
    day: date


def _clock_time(moment: Moment, was_imported: bool) -> datetime | None:
    """Returns the time as a file would write it, whichever zone the server was in when it was written or read."""
    written = moment.written
    if written is None:  # The file gave an offset or no date, or format 1 read it, which was mostly done in UTC.
        return local(moment.at, ZoneInfo("UTC")).replace(tzinfo=None) if was_imported else None
    return written if isinstance(written, datetime) else datetime.combine(written, time(23, 59, 59))


class _Form(NamedTuple):
    """A stored match, as it is now or as it was first entered."""

    number: int
    is_current: bool
    times: _Times
    result: ResultKey
    is_online: bool
    title: str | None
    points: tuple[float, ...] | None
    batch_id: int | None
    stands: bool

    def may_be(self, game: Game) -> bool:
        return self.may_date_from(game) and not names.are_different_titles(self.title, game.title)

    def may_date_from(self, game: Game) -> bool:
        """Whether this undated match can be the game, whatever their titles.

        It cannot if the game is dated more than a day after the match's import, or if both have online ids.
        """
        is_later = game.when is not None and game.moment.at > self.times.instant + DAY
        return not (is_later or (self.is_online and game.online_id))


_Group = tuple[list[Game], list[_Form]]
_Batch = Sequence[list[_Form]]  # For each match, its present form and then any first one.


def _grouped(
    games: Sequence[Game], forms: Sequence[_Form], key: Callable[[Game | _Form], Hashable]
) -> defaultdict[Hashable, _Group]:
    groups: defaultdict[Hashable, _Group] = defaultdict(lambda: ([], []))
    for game in games:
        groups[key(game)][0].append(game)
    for form in forms:
        groups[key(form)][1].append(form)
    return groups


def _points_key(own: Game | _Form) -> Hashable:
    return tuple(sorted((own.points if isinstance(own, _Form) else own.lineup.points) or ()))


def _by_title(games: Sequence[Game], forms: Sequence[_Form]) -> Iterator[_Group]:
    """Yields groups in which each game may be each form: first those of one title, then those where a side has none."""
    groups = _grouped(games, forms, lambda own: own.title and names.title_key(own.title))
    untitled_games, untitled_forms = groups[None]
    yield from groups.values()
    # Such a row gives its title to its match, so it must get the right one of several: by points, or else in order.
    titled = [game for game in games if game.title]
    earliest_last = sorted(untitled_forms[::-1] if titled else [], key=lambda form: form.is_current)
    yield from _grouped(titled, earliest_last, _points_key).values()
    yield titled, earliest_last
    yield untitled_games, [form for form in forms if form.title]


class _Pool:
    """Matches for rows to take, by a `key` of their result. They are filed by title, so that no row has to search."""

    def __init__(self, forms: Sequence[_Form], key: Callable[[ResultKey], Hashable]) -> None:
        self._key = key
        self._by_title: defaultdict[str | None, defaultdict[Hashable, list[_Form]]] = defaultdict(
            lambda: defaultdict(list)
        )
        self._titles: defaultdict[Hashable, list[str]] = defaultdict(list)  # By key, for the rows that name none.
        for form in reversed(forms):  # So that the earliest is popped first.
            alike, title = key(form.result), names.title_key(form.title) if form.title else None
            self._by_title[title][alike].append(form)
            if title is not None:
                self._titles[alike].append(title)

    def pop(self, result: ResultKey, title: str | None) -> _Form | None:
        """Removes and returns the earliest match of this title, or else one where either side names none."""
        alike = self._key(result)
        for own in (names.title_key(title), None) if title else chain([None], _popped(self._titles.get(alike, []))):
            if forms := self._by_title[own].get(alike):
                return forms.pop()
        return None


class _Finder:
    """Pairs a file's games with stored matches, one to one, so that a real rematch counts. Each `by_` is a pass."""

    def __init__(self, ctx: Context, ladder: Ladder, games: Sequence[Game], who: Identities, known: RowFacts) -> None:
        self._ctx, self._ladder, self._games, self._who, self._zone = ctx, ladder, games, who, ctx.server.zone
        self._boards, self._others, self._taken = known.boards, set(known.others), set[int]()
        self._known: dict[int, bool] = {}  # By match id: whether the caller knows of that match.
        self._results: dict[int, ResultKey] = {}  # By row, worked out once for all the batches.
        self._begins_with_a_batch = False
        self._removed: set[int] = set()  # The numbers of the matches that a running list no longer has in their place.
        self.found: dict[int, Repeat] = {}

    def _unpaired(self) -> list[Game]:
        return self._without_paired(self._games)

    def _without_paired(self, games: Sequence[Game]) -> list[Game]:
        return [game for game in games if game.key not in self.found] if self.found else [*games]

    def _take(self, game: Game, numbers: Iterable[int], *, is_sure: bool, is_corrected: bool = False) -> None:
        """Pairs the game with the first of these match numbers that no other row has taken, if there is one."""
        number = next((number for number in numbers if number not in self._taken), None)
        if number is not None:
            self._taken.add(number)
            self.found[game.key] = Repeat(number, is_sure, is_corrected)

    def _counted_near(self, games: Sequence[Game], reach: int = 2 * DAY) -> Iterator[Match]:
        instants = [game.moment.at for game in games]
        return matches.counted_between(self._ctx.db, self._ladder.id, min(instants) - reach, max(instants) + reach)

    def _forms(self, match: Match) -> Iterator[_Form]:
        forms = [(match.moment, match.lineup), *([match.as_first_entered()] if match.first_form else [])]
        for index, (moment, lineup) in enumerate(forms):
            times = _Times(moment.at, _clock_time(moment, match.batch_id is not None), calendar_day(moment, self._zone))
            title = (index and match.first_title) or match.title
            yield _Form(
                match.number, index == 0, times, self._who.result(lineup), bool(match.online_id), title, lineup.points,
                match.batch_id, match.stands,
            )  # fmt: skip

    def by_online_id(self) -> None:
        games = {game.online_id: game for game in self._games if game.online_id}
        for online_id, number in matches.online_games(self._ctx.db, self._ladder.id, games):
            self._take(games[online_id], [number], is_sure=True)

    def by_date(self, games: Sequence[Game], except_batches: Collection[int] = ()) -> None:
        """Pairs rows with matches that have their result and their instant, or else their clock time, or else day."""
        stored = (match for match in self._near_or_corrected(games) if match.batch_id not in except_batches)
        forms = [form for match in stored for form in self._forms(match)]
        if forms:
            games = [*games, *chain.from_iterable(map(self._who.as_forgotten, games))]
            forms.sort(key=lambda form: form.is_current)  # Forms are tried from the end, so current ones come first.
            groups = [(rows, alike) for rows, alike in _by_title(games, forms) if rows and alike]
            for measure in _Times._fields:
                for rows, alike in groups:
                    self._by_equal_time((game for game in rows if game.key not in self.found), alike, measure)
            self._by_mended_title(games, forms)

    def _by_mended_title(self, games: Sequence[Game], forms: Sequence[_Form]) -> None:
        """Pairs rows with imported matches that differ only in a title which may have been mended in the file.

        It may if the two titles are alike, or if the file repeats other matches of that import. Otherwise these are
        files of different games.
        """
        repeated = {form.batch_id for form in forms if form.number in self._taken}
        free = defaultdict(list)
        for form in forms:
            if form.title and form.batch_id and form.number not in self._taken:
                free[form.times.day, form.result].append(form)
        for game in games if free else ():
            if game.title and game.key not in self.found:
                same = free.get((calendar_day(game.moment, self._zone), self._result(game)), [])
                mended = (
                    f for f in same if f.batch_id in repeated or names.are_alike_titles(f.title or "", game.title)
                )
                self._take(game, (form.number for form in mended), is_sure=False)

    def _near_or_corrected(self, games: Sequence[Game]) -> Iterator[Match]:
        """Yields the counted matches around the games' dates, and then the corrected matches of any date.

        These are the edited ones, which are also tried in their first form, and imported ones that were voided one by
        one. Importing a file again then brings back no mistake that an organiser has put right.
        """
        db, server_id = self._ctx.db, self._ctx.server.id
        undone = {batch.id for batch in batches.of_server(db, server_id) if batch.undone}
        yield from self._counted_near(games)
        for match in matches.corrected(db, server_id, self._ladder.id):
            if match.stands or (match.batch_id and match.batch_id not in undone):
                yield match

    def _by_equal_time(self, games: Iterable[Game], forms: Sequence[_Form], measure: str) -> None:
        """Pairs each game with a form that has the same result, and the same value in the `_Times` field `measure`."""
        without_id: defaultdict[Hashable, list[int]] = defaultdict(list)  # Match numbers, by time and result.
        with_id: defaultdict[Hashable, list[int]] = defaultdict(list)
        for form in forms:
            if (when := getattr(form.times, measure)) is not None:
                (with_id if form.is_online else without_id)[when, form.result].append(form.number)
        for game in games:
            clock = game.when.replace(tzinfo=None) if isinstance(game.when, datetime) else None
            times = _Times(game.moment.at, clock, calendar_day(game.moment, self._zone))
            key = getattr(times, measure), self._who.result(game.lineup)
            numbers = _popped(without_id.get(key, []))
            is_sure = not self._who.is_guess(game)
            if game.online_id:
                # A match does not keep the id of a row that is skipped for it, so file after file it could stand for
                # every online game of its day. Only an equal time of day makes such a row a sure repeat.
                self._take(game, numbers, is_sure=is_sure and clock is not None and measure != "day")
            else:
                self._take(game, chain(numbers, _popped(with_id.get(key, []))), is_sure=is_sure)

    def _take_whole(self, rows: Sequence[Game], earlier: _Batch, *, is_sure: bool) -> bool:
        """Takes the first rows as a batch's repeats if each has its match's result. Returns whether it did."""
        both = list(zip(rows, earlier, strict=False))
        fits = (any(form.result == self._result(game) and form.may_be(game) for form in own) for game, own in both)
        if len(rows) < len(earlier) or not all(fits):
            return False
        for game, forms in both:
            self._take(game, [forms[0].number], is_sure=is_sure and not self._who.is_guess(game))
        return True

    def _result(self, game: Game) -> ResultKey:
        if game.key not in self._results:
            self._results[game.key] = self._who.result(game.lineup)
        return self._results[game.key]

    def by_beginning(self) -> None:
        """Pairs the first rows of an undated file with whole undated batches in the same order, as sure repeats."""
        games = self._unpaired()
        for earlier in self._undated_batches(dated=False) if games else ():
            if self._take_whole(games[: len(earlier)], earlier, is_sure=True):
                games, self._begins_with_a_batch = games[len(earlier) :], True

    def by_order(self, as_dated: Sequence[Game], *, dated: bool) -> None:
        """Pairs rows with an undated batch that stands whole at either end of the file, or in part anywhere in it.

        Both ends are tried since a file may grow at its top, and a dated file is also tried from the bottom up. An
        undated file is also compared as a running list, which may have been trimmed, corrected or sorted.
        """
        games = [game for game in self._unpaired() if not dated or (game.when and game.key not in self._boards)]
        undated = list(self._undated_batches(dated)) if games else []
        self._prefer_listed_edits(undated)
        trimmed = set[int]() if dated else self._by_following(games, undated)
        for earlier in undated:
            games = self._without_paired(games)
            free = [forms[-1] for forms in earlier if forms[0].number not in self._taken]
            head, tail = games[: len(earlier)], games[-len(earlier) :]
            ends = [head, tail, head[::-1], tail[::-1]] if dated else [head, tail]
            if len(free) < len(earlier) or not any(self._take_whole(rows, earlier, is_sure=False) for rows in ends):
                self._by_runs(games, free)
        games = self._without_paired(games)
        if dated or as_dated:
            with_dates = {game.key: game for game in as_dated}
            free = [forms[-1] for earlier in undated for forms in earlier if forms[0].number not in self._taken]
            self._by_results([with_dates.get(game.key, game) for game in games], free)
        if not dated:
            for is_trimmed in (False, True):  # What seems to be trimmed off gets no credit for the rows that remain.
                parts = ([own for own in earlier if (own[0].number in trimmed) == is_trimmed] for earlier in undated)
                self._in_any_order([part for part in parts if part][::-1])
            # An undated match bears only the time of its import, so `by_likeness` must not go by that.
            self._taken.update(forms[0].number for earlier in undated for forms in earlier)

    def _prefer_listed_edits(self, stored: Sequence[_Batch]) -> None:
        """Gives an edited match its present result as its last form, if the file seems to have been corrected too.

        Lists are compared by each match's last form, which otherwise has the result that was imported.
        """
        edited = [forms for earlier in stored for forms in earlier if forms[0].result != forms[-1].result]
        if not edited:
            return
        listed = Counter(map(self._result, self._unpaired()))
        unedited = (forms[0].result for earlier in stored for forms in earlier if forms[0].result == forms[-1].result)
        spare = listed - Counter(unedited)
        for forms in edited:
            now, first = forms[0].result, forms[-1].result
            if (spare[now] > 0, now in listed) > (spare[first] > 0, first in listed):
                forms.append(forms[-1]._replace(result=now))
            spare[forms[-1].result] -= 1

    def _by_following(self, games: Sequence[Game], undated: Sequence[_Batch]) -> set[int]:
        """Pairs rows with the undated batches as one list, which grows at its bottom or else at its top.

        Returns the numbers of the matches that have been trimmed off the list's old end.
        """
        for step in (1, -1) if undated else ():
            stored = [forms for earlier in undated for forms in earlier[::step]]
            rows = games[::step][: 2 * len(stored) + RUN]
            follower = Follower([*map(self._result, rows)], [forms[-1].result for forms in stored])
            if trail := follower.trail(is_continued=step == 1 and self._begins_with_a_batch):
                for game, position in zip(rows, trail.positions, strict=False):
                    if position is not None:
                        self._take_if_it_may_be(game, stored[position])
                end = max(position for position in trail.positions if position is not None)
                self._removed = {forms[0].number for forms in stored[:end] if forms[0].number not in self._taken}
                return {forms[0].number for forms in stored[: trail.start]}
        return set()

    def _take_if_it_may_be(self, game: Game, forms: Sequence[_Form]) -> None:
        """Pairs a row with a match, also as its correction, unless the match was voided to make way for that."""
        is_corrected = all(form.result != self._result(game) for form in forms)
        if any(form.may_be(game) for form in forms) and (forms[0].stands or not is_corrected):
            self._take(game, [forms[0].number], is_sure=False, is_corrected=is_corrected)

    def _in_any_order(self, newest_first: Sequence[_Batch]) -> None:
        """Pairs rows with the newest batches if the file has nearly all their results, as it does once it is sorted."""
        games = self._unpaired() if newest_first else []
        if not games or len(games) > running_lists.MOST_GROWTH * sum(map(len, newest_first)):
            return
        overlaps = (
            Overlap(
                Counter(forms[-1].result for forms in earlier if forms[0].number not in self._taken),
                [forms[-1].result for forms in earlier if forms[0].number in self._taken],
            )
            for earlier in newest_first
        )
        rows = Counter(map(self._result, games))
        held = [forms for index in running_lists.held_batches(rows, overlaps)[::-1] for forms in newest_first[index]]
        free = [forms for earlier in newest_first[::-1] for forms in earlier if forms[0].number not in self._taken]
        recent = free[-running_lists.MOST_GROWTH * len(games) :]
        is_partly_held = len(held) < sum(map(len, newest_first))
        shares_more = is_partly_held and running_lists.shares_too_many(rows, [forms[-1].result for forms in recent])
        del rows  # A full file's would otherwise add to the peak of memory.
        self._pair_alike(games, held, _itself)
        # A match that is still missing may have been corrected.
        self._pair_alike(games, [forms for forms in held if forms[0].number not in self._removed], players_in)
        if shares_more:
            self._pair_alike(games, recent[::-1], _itself)

    def _pair_alike(self, games: Sequence[Game], stored: _Batch, key: Callable[[ResultKey], Hashable]) -> None:
        """Pairs rows with the first free matches whose results have the same `key`."""
        free = _Pool([forms[-1] for forms in stored if forms[0].number not in self._taken], key)
        for game in self._without_paired(games) if stored else ():
            if form := free.pop(self._result(game), game.title):
                self._take_if_it_may_be(game, [form])

    def by_lost_dates(self) -> None:
        """Pairs an undated file's rows with the newest dated batches, for a list whose date column was deleted."""
        db, newest_first = self._ctx.db, list[_Batch]()
        rows = len(self._games) - len(self.found)
        room = 2 * rows if rows <= MOST_ROWS_BESIDE_DATED else 0  # The file cannot hold more matches than this.
        for batch in reversed(batches.of_server(db, self._ctx.server.id)):
            is_dated = batch.ladder_id == self._ladder.id and batch.dated and not batch.undone
            if is_dated and room and 0 < (size := batches.size(db, batch.id)) <= room:
                newest_first.append([list(self._forms(match)) for match in matches.of_batch(db, batch.id)])
                room -= size
        self._prefer_listed_edits(newest_first)
        self._in_any_order(newest_first)

    def _by_results(self, games: Sequence[Game], earlier: Sequence[_Form]) -> None:
        """Pairs undated matches with rows from before their import, in any order, if at least half of each agree."""
        if not earlier:
            return
        from_before = [game for game in games if earlier[-1].may_date_from(game)]
        free = _Pool(earlier, _itself)
        pairs = [(game, own) for game in from_before if (own := free.pop(self._result(game), game.title))]
        if 2 * len(pairs) >= max(len(from_before), len(earlier)):
            for game, form in pairs:
                self._take(game, [form.number] if form.may_be(game) else [], is_sure=False)
            self._pair_alike(from_before, [[form] for form in earlier], players_in)  # Rows with a corrected result.

    def _undated_batches(self, dated: bool) -> Iterator[_Batch]:
        """Yields each undated batch as its free matches' forms. A `dated` file skips batches over twice its length."""
        db = self._ctx.db
        for batch in batches.of_server(db, self._ctx.server.id):
            is_undated = batch.ladder_id == self._ladder.id and not (batch.dated or batch.undone)
            if is_undated and not (dated and batches.size(db, batch.id) > 2 * len(self._games)):
                free = (match for match in matches.of_batch(db, batch.id) if match.number not in self._taken)
                if earlier := [list(self._forms(match)) for match in free]:
                    yield earlier

    def _by_runs(self, games: Sequence[Game], earlier: Sequence[_Form]) -> None:
        """Pairs rows with a batch by runs of equal results, for a file in which a row was mended, added or moved.

        The runs must cover at least half of the file or of the batch, whichever is shorter.
        """
        stored = tuple(form.result for form in earlier)
        # Where each run of results begins in the batch. Counting down makes the first of two equal runs win.
        starts = {stored[index : index + RUN]: index for index in range(len(stored) - RUN, -1, -1)}
        results = tuple(map(self._result, games)) if starts else ()
        pairs: dict[int, int] = {}  # From a position in `games` to one in `earlier`.
        offset = None  # How far apart those positions lie. It is kept for as long as the runs go on agreeing.
        for row in range(len(results) - RUN + 1):
            run = results[row : row + RUN]
            if offset is None or run != stored[row + offset : row + offset + RUN]:
                offset = starts[run] - row if run in starts else None
            if offset is not None:
                pairs |= {row + step: row + offset + step for step in range(RUN)}
        if 2 * len(pairs) >= min(len(results), len(earlier)):
            for row, index in pairs.items():
                if earlier[index].may_be(games[row]):
                    self._take(games[row], [earlier[index].number], is_sure=False)

    def release_ruled_out(self) -> int:
        """Undoes the pairs that the organiser or a row's board rules out. Returns how many a board ruled out."""
        on_other_boards = {
            row
            for row, board in self._boards.items()
            if row in self.found and board.rules_out(self._ctx, find_match(self._ctx, self.found[row].match_number))
        }
        denied = {row for row, number in self._others if row in self.found and self.found[row].match_number == number}
        self._taken -= {self.found.pop(row).match_number for row in on_other_boards | denied}
        return len(on_other_boards)

    def by_likeness(self) -> None:
        """Pairs the remaining rows with matches that they may be, the likeliest first, since a match is taken once."""
        games, who = self._unpaired(), self._who
        if not games:
            return
        stored = chain(same_game.open_reports(self._ctx, self._ladder), self._counted_near(games, WEEK))
        wanted: set[frozenset[int]] = set()  # Left empty until a match is found, since a first import has none.
        # By players and day. An open report is filed under the day None, since it is tried for a row of any day.
        by_day: defaultdict[tuple[frozenset[int], int | None], list[Match]] = defaultdict(list)
        by_week: defaultdict[tuple[Hashable, int], list[Match]] = defaultdict(list)  # By result and week.
        for match in stored:
            wanted = wanted or {who.people(game.lineup) for game in games}
            playing = who.people(match.lineup)
            if playing in wanted and match.number not in self._taken:
                by_day[playing, None if match.is_open else match.played_at // DAY].append(match)
                by_week[who.likely_result(match.lineup), match.played_at // WEEK].append(match)
        have_met = {playing for playing, _ in by_day}
        games = [g for g in games if g.key in self._boards or (have_met and who.people(g.lineup) in have_met)]
        board_games = [game for game in games if game.key in self._boards]

        def open_or_near(game: Game) -> Iterator[Match]:
            day, playing = game.moment.at // DAY, who.people(game.lineup)
            found = chain.from_iterable(by_day.get((playing, key), ()) for key in (None, *range(day - 2, day + 3)))
            free = (match for match in found if match.number not in self._taken)
            return (match for match in free if same_game.is_open_or_near(game, match, self._zone))

        def friendlies_for_board(game: Game) -> list[Match]:
            return self._boards[game.key].friendlies(self._ctx, self._ladder, game, who)

        def entered_late(game: Game) -> Iterator[Match]:
            week, result = game.moment.at // WEEK, who.likely_result(game.lineup)
            found = chain.from_iterable(by_week.get((result, key), ()) for key in (week, week - 1, week + 1))
            return (match for match in found if match.number not in self._taken and self._may_be_late(game, match))

        for among, candidates, needs_same_result in (
            (games, open_or_near, True),
            (board_games, friendlies_for_board, True),
            (games, open_or_near, False),
            (board_games, friendlies_for_board, False),
            (games, entered_late, True),
        ):
            for game in among:
                if game.key not in self.found:
                    self._take(game, self._alike(game, candidates(game), needs_same_result), is_sure=False)

    def _may_be_late(self, game: Game, match: Match) -> bool:
        """Whether the two may be one game although their days differ, because one was entered with no date.

        Such a game counts from its entry, which may be up to a week after it was played.
        """
        gap = match.played_at - game.moment.at
        has_no_date = match.moment.written is None and match.reported_at - match.played_at <= proposals.LIFETIME
        if has_no_date and 0 <= gap <= WEEK:
            return True
        board = self._boards.get(game.key)
        if game.when or abs(gap) > WEEK or (board and match.entry <= board.pairing.after_entry):
            return False
        if match.id not in self._known:
            self._known[match.id] = same_game.is_known_to(self._ctx, people.me(self._ctx), match)
        return not self._known[match.id]

    def _alike(self, game: Game, among: Iterable[Match], needs_same_result: bool) -> Iterator[int]:
        """Yields the numbers of the free matches that have the game's sides, and its result if that is needed."""
        board, who = self._boards.get(game.key), self._who
        for match in among:
            is_another = (game.key, match.number) in self._others or (game.online_id and match.online_id)
            if match.number in self._taken or is_another or names.are_different_titles(game.title, match.title):
                continue
            is_alike = (who.is_same_result if needs_same_result else who.sides_in)(game.lineup, match.lineup)
            if is_alike and not (board and board.rules_out(self._ctx, match)):
                yield match.number


def _itself(result: ResultKey) -> ResultKey:
    return result


def _popped(items: list[T]) -> Iterator[T]:
    while items:
        yield items.pop()


def find(
    ctx: Context, ladder: Ladder, games: Sequence[Game], who: Identities, known: RowFacts, *, dated: bool
) -> tuple[dict[int, Repeat], int]:
    """Returns the repeats by row, and how many more rows would be repeats if their board did not rule it out."""
    if not games:
        return {}, 0
    finder = _Finder(ctx, ladder, games, who, known)
    finder.by_online_id()
    if known.as_dated:
        if not dated:
            finder.by_beginning()  # This goes first, since a row paired by its date would leave a gap in its batch.
        finder.by_date(known.as_dated, except_batches=batches.undated(ctx.db, ctx.server.id))
    if dated:
        finder.by_date(games)
    else:
        finder.by_beginning()
    finder.by_order(known.as_dated, dated=dated)
    if not (dated or known.as_dated):
        finder.by_lost_dates()
    on_other_boards = finder.release_ruled_out()
    finder.by_likeness()
    return finder.found, on_other_boards
