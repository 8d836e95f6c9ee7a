"""Whose starting rating holds for a player of several records, and which takes over when a batch is undone.

A merge keeps the start of the record that played first, and if neither has played, the kept record's. That may be the
ladder's default, unless the other's start was there before any game. The losing ratings are only set aside, so a
separation can bring them back. A start that is entered after a merge is not touched by it.
"""

from typing import NamedTuple

from bot.figures import plain
from bot.ladder.facts import BEGINNING, END
from bot.services.core import people
from bot.services.core.context import Context
from bot.storage import players, rulings, starts
from bot.storage.ladders import Ladder
from bot.storage.players import Merged, Player
from bot.storage.starts import Start

_NEVER = (END, 0)


def holding(ctx: Context, ladder: Ladder, player: int) -> float | None:
    """None stands for the ladder's default."""
    return starts.holding(starts.of_player(ctx.db, ladder.id, player))


def _or_default(ctx: Context, ladder: Ladder, rating: float | None, first_game: tuple[int, int] | None) -> float:
    return rulings.system_before(ctx.db, ladder.id, first_game or _NEVER).start if rating is None else rating


def _records(merges: list[Merged], record: int, before: int) -> set[int]:
    """The record, and those that had been merged into it before an entry number."""
    earlier = [merge.record for merge in merges if merge.into == record and merge.entry < before]
    return {record}.union(*(_records(merges, each, before) for each in earlier))


class _Side(NamedTuple):
    starts: list[Start]
    first_game: tuple[int, int]

    def is_seeded_before(self, game: tuple[int, int]) -> bool:
        """As by a list of ratings. A record with games of its own cannot seed a history that is older than it."""
        at, entry = game
        return any(s.entry < entry and (self.first_game == _NEVER or s.entered_at <= at) for s in self.starts)


def _choose(ctx: Context, ladder: Ladder, player: int, merges: list[Merged], merge: Merged) -> None:
    rivals = [s for s in starts.of_player(ctx.db, ladder.id, player) if s.counts and s.entry < merge.entry]
    if not rivals:
        return
    sides = [
        _Side([s for s in rivals if s.record in records], starts.first_game(ctx.db, ladder.id, records) or _NEVER)
        for records in (_records(merges, record, merge.entry) for record in (merge.into, merge.record))
    ]
    first, second = sorted(sides, key=lambda side: side.first_game)
    if first.starts or not (first.first_game == _NEVER or second.is_seeded_before(first.first_game)):
        starts.save(ctx.db, ladder.id, [start._replace(set_aside_by=merge.entry) for start in second.starts])


def choose_from(ctx: Context, ladder: Ladder, player: int, entry: int) -> None:
    """Lets each of the player's merges from an entry number on choose afresh, in their order."""
    theirs = starts.of_player(ctx.db, ladder.id, player)
    undecided = [start for start in theirs if start.set_aside_by is not None and start.set_aside_by >= entry]
    starts.save(ctx.db, ladder.id, [start._replace(set_aside_by=None) for start in undecided])
    merges = players.merges(ctx.db, player) if theirs else []
    for merge in merges:
        if merge.entry >= entry:
            _choose(ctx, ladder, player, merges, merge)


class Opening:
    """How a player begins on a ladder, as it stands when this is made."""

    def __init__(self, ctx: Context, ladder: Ladder, player: Player) -> None:
        self.name, self.set_rating = player.name, holding(ctx, ladder, player.id)
        self.first_game = starts.first_game(ctx.db, ladder.id, [r.id for r in players.family(ctx.db, player.id)])
        self.rating = _or_default(ctx, ladder, self.set_rating, self.first_game)

    @property
    def exists(self) -> bool:
        return self.set_rating is not None or self.first_game is not None


def about_merge(ladder: Ladder, kept: Opening, other: Opening, chosen: float | None) -> list[str]:
    """Says which start holds, unless it makes no difference."""
    if kept.rating == other.rating or not other.exists or (kept.set_rating is None and other.set_rating is None):
        return []
    opening = f"On {ladder.name}, {kept.name} starts at"
    if chosen == kept.set_rating:
        return [f"{opening} {plain(kept.rating)}, not at {plain(other.rating)}."]
    has_played_first = (other.first_game or _NEVER) < (kept.first_game or _NEVER)
    return [f"{opening} {plain(other.rating)}, as {other.name} {'played first' if has_played_first else 'did'}."]


def about_change(ctx: Context, ladder: Ladder, player: Player, before: float | None) -> list[str]:
    now = Opening(ctx, ladder, player)
    was = _or_default(ctx, ladder, before, now.first_game)
    if was == now.rating or not now.exists:
        return []
    return [f"On {ladder.name}, {player.name} starts at {plain(now.rating)}, not at {plain(was)}."]


def needs_a_spare(ctx: Context, ladder: Ladder, player: int) -> bool:
    """Whether undoing a batch could leave the player without a start."""
    return any(start.batch_id and not start.is_spare for start in starts.of_player(ctx.db, ladder.id, player))


def _was_new(ctx: Context, ladder: Ladder, theirs: list[Start], start: Start, records: set[int]) -> bool:
    """Whether these records had no rating and no game before the start's batch."""
    earlier = [s for s in theirs if s.record in records and s.entry < start.entry and not s.is_spare]
    had_a_rating = any(s.batch_id != start.batch_id for s in earlier)
    return not (had_a_rating or starts.has_game_before(ctx.db, ladder.id, records, start))


def _is_for_a_newcomer(ctx: Context, ladder: Ladder, player: int, theirs: list[Start], old: Start, heir: Start) -> bool:
    """A sheet's rating may replace only a newcomer's start, and may not seed a record that had played by then."""
    merges = players.merges(ctx.db, player)
    groups = (_records(merges, record, old.entry) for record in (player, *(merge.record for merge in merges)))
    as_then = max((group for group in groups if old.record in group), key=len)  # The records that were one person.
    return _was_new(ctx, ladder, theirs, old, as_then) and (
        heir.record in as_then or _was_new(ctx, ladder, theirs, heir, {heir.record})
    )


def _heir(old: Start, spares: list[Start]) -> Start | None:
    """The spare that could replace a start: its own record's first, or any record's if the start is in effect."""
    if old.is_spare:
        return None
    own = [spare for spare in spares if spare.record == old.record]
    if own:
        return own[0]
    return spares[0] if spares and old.counts else None


def _hand_over(ctx: Context, ladder: Ladder, player: int, theirs: list[Start], batch_id: int) -> None:
    """A spare takes the very place of the start that goes, so whatever outranked that one still does."""
    spares = [start for start in theirs if start.is_spare and start.batch_id != batch_id]
    for old in reversed([start for start in theirs if start.batch_id == batch_id]):
        heir = _heir(old, spares)
        if heir and _is_for_a_newcomer(ctx, ladder, player, theirs, old, heir):
            starts.save(ctx.db, ladder.id, [heir._replace(entry=old.entry, set_aside_by=old.set_aside_by)])
            starts.remove(ctx.db, ladder.id, [heir])
            spares.remove(heir)
        else:
            starts.remove(ctx.db, ladder.id, [old])


def take_back(ctx: Context, ladder: Ladder, batch_id: int) -> tuple[int, list[str]]:
    """Removes the starts of a batch whose matches are void. Returns the time to replay from, and what has changed."""
    affected = starts.affected_by(ctx.db, ctx.server.id, batch_id)
    since, lines = END, []
    for player in people.by_ids(ctx, affected).values():
        theirs = starts.of_player(ctx.db, ladder.id, player.id)
        _hand_over(ctx, ladder, player.id, theirs, batch_id)
        choose_from(ctx, ladder, player.id, affected[player.id])
        left = starts.of_player(ctx.db, ladder.id, player.id)
        if [start for start in left if start.counts] != [start for start in theirs if start.counts]:
            since = BEGINNING
            lines += about_change(ctx, ladder, player, starts.holding(theirs))
    return since, lines
