"""Finds repeats where the file or an earlier batch has no dates, by how their lists of results agree."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import chain

from bot.ladder import names
from bot.ladder.facts import ResultKey
from bot.services.matches.repeats import running_lists
from bot.services.matches.repeats.pairs import Form, Pairs, popped
from bot.services.matches.repeats.running_lists import Follower, Overlap, players_in
from bot.services.matches.same_game import Game
from bot.storage import batches, matches

RUN = 5  # This many results in a row, in the same order as in an undated batch, are no coincidence.
MOST_ROWS_BESIDE_DATED = 20_000  # A longer undated file is not compared with dated batches, which would slow it.

_Batch = Sequence[list[Form]]  # For each match, its present form and then any first one.


def _itself(result: ResultKey) -> ResultKey:
    return result


class _Pool:
    """Matches for rows to take, by a `key` of their result. They are filed by title, so that no row has to search."""

    def __init__(self, forms: Sequence[Form], key: Callable[[ResultKey], Hashable]) -> None:
        self._key = key
        self._by_title: defaultdict[str | None, defaultdict[Hashable, list[Form]]] = defaultdict(
            lambda: defaultdict(list)
        )
        self._titles: defaultdict[Hashable, list[str]] = defaultdict(list)  # By key, for the rows that name none.
        for form in reversed(forms):  # So that the earliest is popped first.
            alike, title = key(form.result), names.title_key(form.title) if form.title else None
            self._by_title[title][alike].append(form)
            if title is not None:
                self._titles[alike].append(title)

    def pop(self, result: ResultKey, title: str | None) -> Form | None:
        """Removes and returns the earliest match of this title, or else one where either side names none."""
        alike = self._key(result)
        for own in (names.title_key(title), None) if title else chain([None], popped(self._titles.get(alike, []))):
            if forms := self._by_title[own].get(alike):
                return forms.pop()
        return None


class Order:
    """The passes that compare a file with whole batches. Each public method is one."""

    def __init__(self, pairs: Pairs) -> None:
        self._pairs = pairs
        self._begins_with_a_batch = False
        self._removed: set[int] = set()  # The numbers of the matches that a running list no longer has in their place.

    def _take_whole(self, rows: Sequence[Game], earlier: _Batch, *, is_sure: bool) -> bool:
        """Takes the first rows as a batch's repeats if each has its match's result. Returns whether it did."""
        both = list(zip(rows, earlier, strict=False))
        fits = (
            any(form.result == self._pairs.result(game) and form.may_be(game) for form in own) for game, own in both
        )
        if len(rows) < len(earlier) or not all(fits):
            return False
        for game, forms in both:
            self._pairs.take(game, [forms[0].number], is_sure=is_sure and not self._pairs.who.is_guess(game))
        return True

    def by_beginning(self) -> None:
        """Pairs the first rows of an undated file with whole undated batches in the same order, as sure repeats."""
        games = self._pairs.unpaired()
        for earlier in self._undated_batches(dated=False) if games else ():
            if self._take_whole(games[: len(earlier)], earlier, is_sure=True):
                games, self._begins_with_a_batch = games[len(earlier) :], True

    def by_order(self, as_dated: Sequence[Game], *, dated: bool) -> None:
        """Pairs rows with an undated batch that stands whole at either end of the file, or in part anywhere in it.

        Both ends are tried since a file may grow at its top, and a dated file is also tried from the bottom up. An
        undated file is also compared as a running list, which may have been trimmed, corrected or sorted.
        """
        games = [
            game for game in self._pairs.unpaired() if not dated or (game.when and game.key not in self._pairs.boards)
        ]
        undated = list(self._undated_batches(dated)) if games else []
        self._prefer_listed_edits(undated)
        trimmed = set[int]() if dated else self._by_following(games, undated)
        for earlier in undated:
            games = self._pairs.without_paired(games)
            free = [forms[-1] for forms in earlier if forms[0].number not in self._pairs.taken]
            head, tail = games[: len(earlier)], games[-len(earlier) :]
            ends = [head, tail, head[::-1], tail[::-1]] if dated else [head, tail]
            if len(free) < len(earlier) or not any(self._take_whole(rows, earlier, is_sure=False) for rows in ends):
                self._by_runs(games, free)
        games = self._pairs.without_paired(games)
        if dated or as_dated:
            with_dates = {game.key: game for game in as_dated}
            free = [forms[-1] for earlier in undated for forms in earlier if forms[0].number not in self._pairs.taken]
            self._by_results([with_dates.get(game.key, game) for game in games], free)
        if not dated:
            for is_trimmed in (False, True):  # What seems to be trimmed off gets no credit for the rows that remain.
                parts = ([own for own in earlier if (own[0].number in trimmed) == is_trimmed] for earlier in undated)
                self._in_any_order([part for part in parts if part][::-1])
            # An undated match bears only the time of its import, so `by_likeness` must not go by that.
            self._pairs.taken.update(forms[0].number for earlier in undated for forms in earlier)

    def _prefer_listed_edits(self, stored: Sequence[_Batch]) -> None:
        """Gives an edited match its present result as its last form, if the file seems to have been corrected too.

        Lists are compared by each match's last form, which otherwise has the result that was imported.
        """
        edited = [forms for earlier in stored for forms in earlier if forms[0].result != forms[-1].result]
        if not edited:
            return
        listed = Counter(map(self._pairs.result, self._pairs.unpaired()))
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
            follower = Follower([*map(self._pairs.result, rows)], [forms[-1].result for forms in stored])
            if trail := follower.trail(is_continued=step == 1 and self._begins_with_a_batch):
                for game, position in zip(rows, trail.positions, strict=False):
                    if position is not None:
                        self._take_if_it_may_be(game, stored[position])
                end = max(position for position in trail.positions if position is not None)
                self._removed = {forms[0].number for forms in stored[:end] if forms[0].number not in self._pairs.taken}
                return {forms[0].number for forms in stored[: trail.start]}
        return set()

    def _take_if_it_may_be(self, game: Game, forms: Sequence[Form]) -> None:
        """Pairs a row with a match, also as its correction, unless the match was voided to make way for that."""
        is_corrected = all(form.result != self._pairs.result(game) for form in forms)
        if any(form.may_be(game) for form in forms) and (forms[0].stands or not is_corrected):
            self._pairs.take(game, [forms[0].number], is_sure=False, is_corrected=is_corrected)

    def _in_any_order(self, newest_first: Sequence[_Batch]) -> None:
        """Pairs rows with the newest batches if the file has nearly all their results, as it does once it is sorted."""
        games = self._pairs.unpaired() if newest_first else []
        if not games or len(games) > running_lists.MOST_GROWTH * sum(map(len, newest_first)):
            return
        overlaps = (
            Overlap(
                Counter(forms[-1].result for forms in earlier if forms[0].number not in self._pairs.taken),
                [forms[-1].result for forms in earlier if forms[0].number in self._pairs.taken],
            )
            for earlier in newest_first
        )
        rows = Counter(map(self._pairs.result, games))
        held = [forms for index in running_lists.held_batches(rows, overlaps)[::-1] for forms in newest_first[index]]
        free = [
            forms for earlier in newest_first[::-1] for forms in earlier if forms[0].number not in self._pairs.taken
        ]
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
        free = _Pool([forms[-1] for forms in stored if forms[0].number not in self._pairs.taken], key)
        for game in self._pairs.without_paired(games) if stored else ():
            if form := free.pop(self._pairs.result(game), game.title):
                self._take_if_it_may_be(game, [form])

    def by_lost_dates(self) -> None:
        """Pairs an undated file's rows with the newest dated batches, for a list whose date column was deleted."""
        db, newest_first = self._pairs.ctx.db, list[_Batch]()
        rows = len(self._pairs.games) - len(self._pairs.found)
        room = 2 * rows if rows <= MOST_ROWS_BESIDE_DATED else 0  # The file cannot hold more matches than this.
        for batch in reversed(batches.of_server(db, self._pairs.ctx.server.id)):
            is_dated = batch.ladder_id == self._pairs.ladder.id and batch.dated and not batch.undone
            if is_dated and room and 0 < (size := batches.size(db, batch.id)) <= room:
                newest_first.append([list(self._pairs.forms(match)) for match in matches.of_batch(db, batch.id)])
                room -= size
        self._prefer_listed_edits(newest_first)
        self._in_any_order(newest_first)

    def _by_results(self, games: Sequence[Game], earlier: Sequence[Form]) -> None:
        """Pairs undated matches with rows from before their import, in any order, if at least half of each agree."""
        if not earlier:
            return
        from_before = [game for game in games if earlier[-1].may_date_from(game)]
        free = _Pool(earlier, _itself)
        pairs = [(game, own) for game in from_before if (own := free.pop(self._pairs.result(game), game.title))]
        if 2 * len(pairs) >= max(len(from_before), len(earlier)):
            for game, form in pairs:
                self._pairs.take(game, [form.number] if form.may_be(game) else [], is_sure=False)
            self._pair_alike(from_before, [[form] for form in earlier], players_in)  # Rows with a corrected result.

    def _undated_batches(self, dated: bool) -> Iterator[_Batch]:
        """Yields each undated batch as its free matches' forms. A `dated` file skips batches over twice its length."""
        db = self._pairs.ctx.db
        for batch in batches.of_server(db, self._pairs.ctx.server.id):
            is_undated = batch.ladder_id == self._pairs.ladder.id and not (batch.dated or batch.undone)
            if is_undated and not (dated and batches.size(db, batch.id) > 2 * len(self._pairs.games)):
                free = (match for match in matches.of_batch(db, batch.id) if match.number not in self._pairs.taken)
                if earlier := [list(self._pairs.forms(match)) for match in free]:
                    yield earlier

    def _by_runs(self, games: Sequence[Game], earlier: Sequence[Form]) -> None:
        """Pairs rows with a batch by runs of equal results, for a file in which a row was mended, added or moved.

        The runs must cover at least half of the file or of the batch, whichever is shorter.
        """
        stored = tuple(form.result for form in earlier)
        # Where each run of results begins in the batch. Counting down makes the first of two equal runs win.
        starts = {stored[index : index + RUN]: index for index in range(len(stored) - RUN, -1, -1)}
        results = tuple(map(self._pairs.result, games)) if starts else ()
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
                    self._pairs.take(games[row], [earlier[index].number], is_sure=False)
