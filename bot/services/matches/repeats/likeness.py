"""Finds the matches that a row may be, by the rule that any reported game is held to."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from itertools import chain

from bot.durations import DAY
from bot.ladder import names
from bot.services.core import people, proposals
from bot.services.matches import same_game
from bot.services.matches.repeats.pairs import Pairs
from bot.services.matches.same_game import WEEK, Game
from bot.storage.matches import Match


class Likeness:
    """The last pass, for the rows that no earlier import accounts for."""

    def __init__(self, pairs: Pairs) -> None:
        self._pairs = pairs
        self._known: dict[int, bool] = {}  # By match id: whether the caller knows of that match.

    def by_likeness(self) -> None:
        """Pairs the remaining rows with matches that they may be, the likeliest first, since a match is taken once."""
        games, who = self._pairs.unpaired(), self._pairs.who
        if not games:
            return
        stored = chain(
            same_game.open_reports(self._pairs.ctx, self._pairs.ladder), self._pairs.counted_near(games, WEEK)
        )
        wanted: set[frozenset[int]] = set()  # Left empty until a match is found, since a first import has none.
        # By players and day. An open report is filed under the day None, since it is tried for a row of any day.
        by_day: defaultdict[tuple[frozenset[int], int | None], list[Match]] = defaultdict(list)
        by_week: defaultdict[tuple[Hashable, int], list[Match]] = defaultdict(list)  # By result and week.
        for match in stored:
            wanted = wanted or {who.people(game.lineup) for game in games}
            playing = who.people(match.lineup)
            if playing in wanted and match.number not in self._pairs.taken:
                by_day[playing, None if match.is_open else match.played_at // DAY].append(match)
                by_week[who.likely_result(match.lineup), match.played_at // WEEK].append(match)
        have_met = {playing for playing, _ in by_day}
        games = [g for g in games if g.key in self._pairs.boards or (have_met and who.people(g.lineup) in have_met)]
        board_games = [game for game in games if game.key in self._pairs.boards]

        def open_or_near(game: Game) -> Iterator[Match]:
            day, playing = game.moment.at // DAY, who.people(game.lineup)
            found = chain.from_iterable(by_day.get((playing, key), ()) for key in (None, *range(day - 2, day + 3)))
            free = (match for match in found if match.number not in self._pairs.taken)
            return (match for match in free if same_game.is_open_or_near(game, match, self._pairs.zone))

        def friendlies_for_board(game: Game) -> list[Match]:
            return self._pairs.boards[game.key].friendlies(self._pairs.ctx, self._pairs.ladder, game, who)

        def entered_late(game: Game) -> Iterator[Match]:
            week, result = game.moment.at // WEEK, who.likely_result(game.lineup)
            found = chain.from_iterable(by_week.get((result, key), ()) for key in (week, week - 1, week + 1))
            return (
                match for match in found if match.number not in self._pairs.taken and self._may_be_late(game, match)
            )

        for among, candidates, needs_same_result in (
            (games, open_or_near, True),
            (board_games, friendlies_for_board, True),
            (games, open_or_near, False),
            (board_games, friendlies_for_board, False),
            (games, entered_late, True),
        ):
            for game in among:
                if game.key not in self._pairs.found:
                    self._pairs.take(game, self._alike(game, candidates(game), needs_same_result), is_sure=False)

    def _may_be_late(self, game: Game, match: Match) -> bool:
        """Whether the two may be one game although their days differ, because one was entered with no date.

        Such a game counts from its entry, which may be up to a week after it was played.
        """
        gap = match.played_at - game.moment.at
        has_no_date = match.moment.written is None and match.reported_at - match.played_at <= proposals.LIFETIME
        if has_no_date and 0 <= gap <= WEEK:
            return True
        board = self._pairs.boards.get(game.key)
        if game.when or abs(gap) > WEEK or (board and match.entry <= board.pairing.after_entry):
            return False
        if match.id not in self._known:
            self._known[match.id] = same_game.is_known_to(self._pairs.ctx, people.me(self._pairs.ctx), match)
        return not self._known[match.id]

    def _alike(self, game: Game, among: Iterable[Match], needs_same_result: bool) -> Iterator[int]:
        """Yields the numbers of the free matches that have the game's sides, and its result if that is needed."""
        board, who = self._pairs.boards.get(game.key), self._pairs.who
        for match in among:
            is_another = (game.key, match.number) in self._pairs.others or (game.online_id and match.online_id)
            if match.number in self._pairs.taken or is_another or names.are_different_titles(game.title, match.title):
                continue
            is_alike = (who.is_same_result if needs_same_result else who.sides_in)(game.lineup, match.lineup)
            if is_alike and not (board and board.rules_out(self._pairs.ctx, match)):
                yield match.number
