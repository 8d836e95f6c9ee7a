"""Finding the rows of a file whose set rating or season's end the ladder has already."""

from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import date

from bot.figures import whole
from bot.formats.times import calendar_day
from bot.ladder import names
from bot.ladder.facts import BEGINNING, RatingSet, Ruling, SeasonEnd
from bot.services.core.context import Context
from bot.storage import rulings, standings, starts
from bot.storage.ladders import Ladder


def repeated_rows(
    ctx: Context, ladder: Ladder, rows: Sequence[tuple[int, Ruling]], aliases: Mapping[int, int]
) -> set[int]:
    """Returns the numbers of the rows that would repeat a ruling. `aliases` maps a record to whom it is compared as."""
    stored = rulings.since(ctx.db, ladder.id)
    season_names = {names.key(ruling.name) for ruling in stored if isinstance(ruling, SeasonEnd)}
    ratings = _StoredRatings(ctx, ladder, [ruling for ruling in stored if isinstance(ruling, RatingSet)], aliases)
    repeated = set()
    for row, ruling in rows:
        if isinstance(ruling, SeasonEnd):
            if names.key(ruling.name) in season_names:
                repeated.add(row)
            season_names.add(names.key(ruling.name))  # A later row with this name is a repeat too.
        elif isinstance(ruling, RatingSet) and (ratings.take_equal(ruling) or ratings.is_unwanted_start(ruling)):
            repeated.add(row)
    return repeated


def _in_effect(ratings: Sequence[RatingSet]) -> list[RatingSet]:
    """Returns the set ratings that take effect: each player's last starting rating, and every dated one."""
    last_starts = {ruling.player: ruling for ruling in ratings if ruling.at == BEGINNING}
    return [*last_starts.values(), *(ruling for ruling in ratings if ruling.at != BEGINNING)]


class _StoredRatings:
    """Compares a file's set ratings with a ladder's, by day, player and rating."""

    def __init__(self, ctx: Context, ladder: Ladder, stored: Sequence[RatingSet], aliases: Mapping[int, int]) -> None:
        self._db, self._zone, self._ladder_id, self._aliases = ctx.db, ctx.server.zone, ladder.id, aliases
        self._set_aside = starts.imported_and_set_aside(ctx.db, ladder.id)
        self._written_days = {ruling.at: calendar_day(ruling.moment, self._zone) for ruling in stored if ruling.written}
        self._unmatched = Counter(map(self._key, _in_effect(stored)))

    def take_equal(self, ruling: RatingSet) -> bool:
        """Returns whether an equal rating is stored, and uses that one up, so that it accounts for one row only."""
        key = self._key(ruling)
        if not self._unmatched[key]:
            return False
        self._unmatched[key] -= 1
        return True

    def is_unwanted_start(self, ruling: RatingSet) -> bool:
        """Returns whether this is a starting rating that must be skipped even if no equal one is in effect."""
        if ruling.at != BEGINNING:
            return False
        # Importing the same list again must not bring back a starting rating that a link has set aside.
        return (ruling.player, ruling.rating) in self._set_aside or self._is_todays_rating(ruling)

    def _is_todays_rating(self, ruling: RatingSet) -> bool:
        """Recognises a row of the ladder's own table. As a starting rating, it would count the player's games twice."""
        today = standings.rating(self._db, self._ladder_id, self._player(ruling))
        return today is not None and ruling.rating in (round(today, 4), whole(today))

    def _key(self, ruling: RatingSet) -> tuple[date | None, int, float]:
        return self._day(ruling), self._player(ruling), ruling.rating

    def _player(self, ruling: RatingSet) -> int:
        return self._aliases.get(ruling.player, ruling.player)

    def _day(self, ruling: RatingSet) -> date | None:
        """Returns the day of a set rating, or None for a starting rating."""
        # Users still hold files that were exported under database format 1, and no migration can reach those. Such a
        # file gives a bare date as an instant, which may fall on another day in the server's present time zone. So a
        # row at the very instant of a stored rating takes the day that was written for that rating.
        if ruling.at in self._written_days:
            return self._written_days[ruling.at]
        return None if ruling.at == BEGINNING else calendar_day(ruling.moment, self._zone)
