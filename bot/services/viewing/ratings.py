"""Where a table's ratings are read from: the stored cache for a whole ladder, or a replay for one title."""

from collections.abc import Container, Iterator
from contextlib import contextmanager
from sqlite3 import Connection
from typing import NamedTuple

from bot.ladder.facts import SeasonEnd
from bot.ladder.replay import Standing
from bot.services.core import costs
from bot.services.core.context import Context
from bot.storage import history, player_statistics, standings, title_tables
from bot.storage.ladders import Ladder
from bot.storage.standings import Scope
from bot.storage.tags import Tag
from bot.storage.titles import Title

BEST_TITLES = 3
# Each title costs a replay, so a profile compares only this many: those in which the player's record is best.
COMPARED_TITLES = 10


class Selection(NamedTuple):
    """Which table is wanted: today's or an ended season's, of everyone or a tag, and of all matches or a title's."""

    ladder: Ladder
    season: SeasonEnd | None = None
    tag: Tag | None = None
    title: Title | None = None

    @property
    def title_id(self) -> int | None:
        return self.title.id if self.title else None


class Ratings(NamedTuple):
    """A table that is open for reading. Pass `db` to `storage/standings.py` and `storage/trails.py`, and no other."""

    selection: Selection
    scope: Scope
    db: Connection


def of_ladder(ctx: Context, ladder: Ladder) -> Ratings:
    return Ratings(Selection(ladder), standings.scope_of(ctx.db, ladder), ctx.db)


def _expect_replay(ctx: Context, ladder: Ladder, title: Title) -> None:
    ctx.expect(history.title_replay_length(ctx.db, ladder.id, title.id) * costs.REPLAYED_MATCH)


@contextmanager
def opened(ctx: Context, selection: Selection, followed: Container[int] | None = None) -> Iterator[Ratings]:
    """Opens a table. If only some players' trails will be read, naming them as `followed` saves time."""
    ladder, season, tag, title = selection
    scope = standings.scope_of(ctx.db, ladder, season, tag and tag.players, selection.title_id)
    if title is None:
        yield Ratings(selection, scope, ctx.db)
        return
    _expect_replay(ctx, ladder, title)
    with title_tables.replayed(ctx.db, ladder, title.id, scope, followed) as db:
        yield Ratings(selection, scope, db)


def best_titles(ctx: Context, ladder: Ladder, player: int) -> list[tuple[str, Standing]]:
    """Returns the names of the few titles in which the player is rated highest, each with the player's standing."""
    compared = player_statistics.most_successful_titles(ctx.db, ladder.id, player, COMPARED_TITLES)
    for title in compared:
        _expect_replay(ctx, ladder, title)
    rated = [(title.name, title_tables.standing_of(ctx.db, ladder, title.id, player)) for title in compared]
    return sorted(rated, key=lambda own: -own[1].rating)[:BEST_TITLES]
