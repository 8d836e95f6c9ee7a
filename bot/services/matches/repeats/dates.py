"""Finds repeats by their date or time, and their result."""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from datetime import datetime
from itertools import chain

from bot.formats.times import calendar_day
from bot.ladder import names
from bot.services.matches.repeats.pairs import Form, Pairs, Times, popped
from bot.services.matches.same_game import Game
from bot.storage import batches, matches
from bot.storage.matches import Match

_Group = tuple[list[Game], list[Form]]


def _grouped(
    games: Sequence[Game], forms: Sequence[Form], key: Callable[[Game | Form], Hashable]
) -> defaultdict[Hashable, _Group]:
    groups: defaultdict[Hashable, _Group] = defaultdict(lambda: ([], []))
    for game in games:
        groups[key(game)][0].append(game)
    for form in forms:
        groups[key(form)][1].append(form)
    return groups


def _points_key(own: Game | Form) -> Hashable:
    return tuple(sorted((own.points if isinstance(own, Form) else own.lineup.points) or ()))


def _by_title(games: Sequence[Game], forms: Sequence[Form]) -> Iterator[_Group]:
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


class Dates:
    """The pass for rows that have a date."""

    def __init__(self, pairs: Pairs) -> None:
        self._pairs = pairs

    def by_date(self, games: Sequence[Game], except_batches: Collection[int] = ()) -> None:
        """Pairs rows with matches that have their result and their instant, or else their clock time, or else day."""
        stored = (match for match in self._near_or_corrected(games) if match.batch_id not in except_batches)
        forms = [form for match in stored for form in self._pairs.forms(match)]
        if forms:
            games = [*games, *chain.from_iterable(map(self._pairs.who.as_forgotten, games))]
            forms.sort(key=lambda form: form.is_current)  # Forms are tried from the end, so current ones come first.
            groups = [(rows, alike) for rows, alike in _by_title(games, forms) if rows and alike]
            for measure in Times._fields:
                for rows, alike in groups:
                    self._by_equal_time((game for game in rows if game.key not in self._pairs.found), alike, measure)
            self._by_mended_title(games, forms)

    def _by_mended_title(self, games: Sequence[Game], forms: Sequence[Form]) -> None:
        """Pairs rows with imported matches that differ only in a title which may have been mended in the file.

        It may if the two titles are alike, or if the file repeats other matches of that import. Otherwise these are
        files of different games.
        """
        repeated = {form.batch_id for form in forms if form.number in self._pairs.taken}
        free = defaultdict(list)
        for form in forms:
            if form.title and form.batch_id and form.number not in self._pairs.taken:
                free[form.times.day, form.result].append(form)
        for game in games if free else ():
            if game.title and game.key not in self._pairs.found:
                same = free.get((calendar_day(game.moment, self._pairs.zone), self._pairs.result(game)), [])
                mended = (
                    f for f in same if f.batch_id in repeated or names.are_alike_titles(f.title or "", game.title)
                )
                self._pairs.take(game, (form.number for form in mended), is_sure=False)

    def _near_or_corrected(self, games: Sequence[Game]) -> Iterator[Match]:
        """Yields the counted matches around the games' dates, and then the corrected matches of any date.

        These are the edited ones, which are also tried in their first form, and imported ones that were voided one by
        one. Importing a file again then brings back no mistake that an organiser has put right.
        """
        db, server_id = self._pairs.ctx.db, self._pairs.ctx.server.id
        undone = {batch.id for batch in batches.of_server(db, server_id) if batch.undone}
        yield from self._pairs.counted_near(games)
        for match in matches.corrected(db, server_id, self._pairs.ladder.id):
            if match.stands or (match.batch_id and match.batch_id not in undone):
                yield match

    def _by_equal_time(self, games: Iterable[Game], forms: Sequence[Form], measure: str) -> None:
        """Pairs each game with a form that has the same result, and the same value in the `Times` field `measure`."""
        without_id: defaultdict[Hashable, list[int]] = defaultdict(list)  # Match numbers, by time and result.
        with_id: defaultdict[Hashable, list[int]] = defaultdict(list)
        for form in forms:
            if (when := getattr(form.times, measure)) is not None:
                (with_id if form.is_online else without_id)[when, form.result].append(form.number)
        for game in games:
            clock = game.when.replace(tzinfo=None) if isinstance(game.when, datetime) else None
            times = Times(game.moment.at, clock, calendar_day(game.moment, self._pairs.zone))
            key = getattr(times, measure), self._pairs.who.result(game.lineup)
            numbers = popped(without_id.get(key, []))
            is_sure = not self._pairs.who.is_guess(game)
            if game.online_id:
                # A match does not keep the id of a row that is skipped for it, so file after file it could stand for
                # every online game of its day. Only an equal time of day makes such a row a sure repeat.
                self._pairs.take(game, numbers, is_sure=is_sure and clock is not None and measure != "day")
            else:
                self._pairs.take(game, chain(numbers, popped(with_id.get(key, []))), is_sure=is_sure)
