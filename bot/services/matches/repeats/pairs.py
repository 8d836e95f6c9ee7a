"""Which rows have been paired with which stored matches. Every pass of the search adds to this."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from datetime import date, datetime, time
from typing import NamedTuple, TypeVar
from zoneinfo import ZoneInfo

from bot.durations import DAY
from bot.formats.times import calendar_day, local
from bot.ladder import names
from bot.ladder.facts import Moment, ResultKey
from bot.services.core.context import Context
from bot.services.matches.same_game import Game, Identities, TargetBoard
from bot.services.matches.views import find_match
from bot.storage import matches
from bot.storage.ladders import Ladder
from bot.storage.matches import Match

T = TypeVar("T")


class Repeat(NamedTuple):
    match_number: int
    is_sure: bool
    is_corrected: bool = False  # The row stands for the match in a running list, but with another name or result.


class RowFacts(NamedTuple):
    """What is known about a file's rows, besides what they say."""

    boards: Mapping[int, TargetBoard] = {}  # By row: the event's board that the row is for.
    others: Collection[tuple[int, int]] = ()  # Rows, each with the number of a match that the organiser says it is not.
    as_dated: Sequence[Game] = ()  # If the file's dates are ignored: copies of its games that keep their dates.


class Times(NamedTuple):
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


class Form(NamedTuple):
    """A stored match, as it is now or as it was first entered."""

    number: int
    is_current: bool
    times: Times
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


def popped(items: list[T]) -> Iterator[T]:
    while items:
        yield items.pop()


class Pairs:
    """Pairs a file's games with stored matches, one to one, so that a real rematch counts."""

    def __init__(self, ctx: Context, ladder: Ladder, games: Sequence[Game], who: Identities, known: RowFacts) -> None:
        self.ctx, self.ladder, self.games, self.who, self.zone = ctx, ladder, games, who, ctx.server.zone
        self.boards, self.others, self.taken = known.boards, set(known.others), set[int]()
        self._results: dict[int, ResultKey] = {}  # By row, worked out once for all the batches.
        self.found: dict[int, Repeat] = {}

    def unpaired(self) -> list[Game]:
        return self.without_paired(self.games)

    def without_paired(self, games: Sequence[Game]) -> list[Game]:
        return [game for game in games if game.key not in self.found] if self.found else [*games]

    def take(self, game: Game, numbers: Iterable[int], *, is_sure: bool, is_corrected: bool = False) -> None:
        """Pairs the game with the first of these match numbers that no other row has taken, if there is one."""
        number = next((number for number in numbers if number not in self.taken), None)
        if number is not None:
            self.taken.add(number)
            self.found[game.key] = Repeat(number, is_sure, is_corrected)

    def counted_near(self, games: Sequence[Game], reach: int = 2 * DAY) -> Iterator[Match]:
        instants = [game.moment.at for game in games]
        return matches.counted_between(self.ctx.db, self.ladder.id, min(instants) - reach, max(instants) + reach)

    def forms(self, match: Match) -> Iterator[Form]:
        forms = [(match.moment, match.lineup), *([match.as_first_entered()] if match.first_form else [])]
        for index, (moment, lineup) in enumerate(forms):
            times = Times(moment.at, _clock_time(moment, match.batch_id is not None), calendar_day(moment, self.zone))
            title = (index and match.first_title) or match.title
            yield Form(
                match.number, index == 0, times, self.who.result(lineup), bool(match.online_id), title, lineup.points,
                match.batch_id, match.stands,
            )  # fmt: skip

    def result(self, game: Game) -> ResultKey:
        if game.key not in self._results:
            self._results[game.key] = self.who.result(game.lineup)
        return self._results[game.key]

    def by_online_id(self) -> None:
        games = {game.online_id: game for game in self.games if game.online_id}
        for online_id, number in matches.online_games(self.ctx.db, self.ladder.id, games):
            self.take(games[online_id], [number], is_sure=True)

    def release_ruled_out(self) -> int:
        """Undoes the pairs that the organiser or a row's board rules out. Returns how many a board ruled out."""
        on_other_boards = {
            row
            for row, board in self.boards.items()
            if row in self.found and board.rules_out(self.ctx, find_match(self.ctx, self.found[row].match_number))
        }
        denied = {row for row, number in self.others if row in self.found and self.found[row].match_number == number}
        self.taken -= {self.found.pop(row).match_number for row in on_other_boards | denied}
        return len(on_other_boards)
