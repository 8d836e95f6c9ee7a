"""Which starting rating holds for a player of several records, and which takes over when a batch is undone.

A "start" is a starting rating. A merge keeps the start of the record that played first, or the kept record's if neither
has played. If that record has no start, the ladder's default holds, unless the other record's start was there before
any game. The losing starts are only set aside, so that a separation can bring them back. A merge does not affect a
start that is entered after it.

A "spare" is a rating from a later sheet, for a player whose start came from an earlier batch. It counts only if it
takes over when that batch is undone.
"""

from typing import NamedTuple

from bot.figures import plain
from bot.ladder.facts import BEGINNING, END
from bot.language import tr
from bot.services.core import people
from bot.services.core.context import Context
from bot.storage import players, rulings, starts
from bot.storage.ladders import Ladder
from bot.storage.players import Merged, Player
from bot.storage.starts import Start

_NEVER = (END, 0)  # Stands for the first game of someone who has none, and sorts after every real game.


def holding(ctx: Context, ladder: Ladder, player: int) -> float | None:
    """Returns the player's starting rating that is in effect, or None if they start at the ladder's default."""
    return starts.holding(starts.of_player(ctx.db, ladder.id, player))


def _or_default(ctx: Context, ladder: Ladder, rating: float | None, first_game: tuple[int, int] | None) -> float:
    """Returns `rating`, or else the ladder's default start at the first game. With no game, that is today's default."""
    return rulings.system_before(ctx.db, ladder.id, first_game or _NEVER).start if rating is None else rating


def _records(merges: list[Merged], record: int, before: int) -> set[int]:
    """Returns the record's id, and the ids of the records that had been merged into it before an entry number."""
    earlier = [merge.record for merge in merges if merge.into == record and merge.entry < before]
    return {record}.union(*(_records(merges, each, before) for each in earlier))


class _Side(NamedTuple):
    """One of the two players in a merge, with the starts and the first game of all their records."""

    starts: list[Start]
    first_game: tuple[int, int]

    def is_seeded_before(self, game: tuple[int, int]) -> bool:
        """Returns whether this side had a start before `game` was entered, as from an imported list of ratings.

        If the side has games of its own, the start must also have been entered by the time `game` was played, so that
        it cannot apply to a history that is older than itself.
        """
        at, entry = game
        return any(s.entry < entry and (self.first_game == _NEVER or s.entered_at <= at) for s in self.starts)


def _choose(ctx: Context, ladder: Ladder, player: int, merges: list[Merged], merge: Merged) -> None:
    """Applies the rule in the module's docstring to one merge, and sets aside the starts that lose."""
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
    """Decides again which starts each of the player's merges sets aside, in order, from an entry number on."""
    all_starts = starts.of_player(ctx.db, ladder.id, player)
    undecided = [start for start in all_starts if start.set_aside_by is not None and start.set_aside_by >= entry]
    starts.save(ctx.db, ladder.id, [start._replace(set_aside_by=None) for start in undecided])
    merges = players.merges(ctx.db, player) if all_starts else []
    for merge in merges:
        if merge.entry >= entry:
            _choose(ctx, ladder, player, merges, merge)


class Opening:
    """A snapshot of a player's starting rating and first game on a ladder. `set_rating` is None for the default."""

    def __init__(self, ctx: Context, ladder: Ladder, player: Player) -> None:
        self.name, self.set_rating = player.name, holding(ctx, ladder, player.id)
        self.first_game = starts.first_game(ctx.db, ladder.id, [r.id for r in players.family(ctx.db, player.id)])
        self.rating = _or_default(ctx, ladder, self.set_rating, self.first_game)

    @property
    def exists(self) -> bool:
        return self.set_rating is not None or self.first_game is not None


def _starts_at(ladder: Ladder, opening: Opening, *, instead_of: float) -> str:
    return tr(
        "On {ladder}, {name} starts at {rating}, not at {other_rating}.",
        ladder=ladder.name,
        name=opening.name,
        rating=plain(opening.rating),
        other_rating=plain(instead_of),
    )


def about_merge(ladder: Ladder, kept: Opening, other: Opening, chosen: float | None) -> list[str]:
    """Returns a line that says which start holds after a merge, or none if that makes no difference."""
    if kept.rating == other.rating or not other.exists or (kept.set_rating is None and other.set_rating is None):
        return []
    if chosen == kept.set_rating:
        return [_starts_at(ladder, kept, instead_of=other.rating)]
    if (other.first_game or _NEVER) < (kept.first_game or _NEVER):
        return [
            tr(
                "On {ladder}, {name} starts at {rating}, as {other} played first.",
                ladder=ladder.name,
                name=kept.name,
                rating=plain(other.rating),
                other=other.name,
            )
        ]
    return [
        tr(
            "On {ladder}, {name} starts at {rating}, as {other} did.",
            ladder=ladder.name,
            name=kept.name,
            rating=plain(other.rating),
            other=other.name,
        )
    ]


def about_change(ctx: Context, ladder: Ladder, player: Player, before: float | None) -> list[str]:
    """Returns a line that gives the player's new start, or none if it is the same as `before`."""
    now = Opening(ctx, ladder, player)
    was = _or_default(ctx, ladder, before, now.first_game)
    if was == now.rating or not now.exists:
        return []
    return [_starts_at(ladder, now, instead_of=was)]


def needs_a_spare(ctx: Context, ladder: Ladder, player: int) -> bool:
    """Returns whether undoing a batch could leave the player without a start."""
    return any(start.batch_id and not start.is_spare for start in starts.of_player(ctx.db, ladder.id, player))


def _was_new(ctx: Context, ladder: Ladder, all_starts: list[Start], start: Start, records: set[int]) -> bool:
    """Returns whether these records had no starting rating and no game before the batch that gave `start`."""
    earlier = [s for s in all_starts if s.record in records and s.entry < start.entry and not s.is_spare]
    had_a_rating = any(s.batch_id != start.batch_id for s in earlier)
    return not (had_a_rating or starts.has_game_before(ctx.db, ladder.id, records, start))


def _is_for_a_newcomer(
    ctx: Context, ladder: Ladder, player: int, all_starts: list[Start], old: Start, new: Start
) -> bool:
    """Returns whether a spare may replace the start `old`. A rating on a sheet is meant only for a newcomer.

    So `old` must have been given to a newcomer. If the spare's record was a different player then, that record must
    also have been new when the spare was entered.
    """
    merges = players.merges(ctx.db, player)
    groups = (_records(merges, record, old.entry) for record in (player, *(merge.record for merge in merges)))
    as_then = max((group for group in groups if old.record in group), key=len)  # The records that were one player then.
    return _was_new(ctx, ladder, all_starts, old, as_then) and (
        new.record in as_then or _was_new(ctx, ladder, all_starts, new, {new.record})
    )


def _spare_for(old: Start, spares: list[Start]) -> Start | None:
    """Returns the spare that could replace a start: its own record's first, else any record's if the start counts."""
    if old.is_spare:
        return None
    own = [spare for spare in spares if spare.record == old.record]
    if own:
        return own[0]
    return spares[0] if spares and old.counts else None


def _replace_with_spares(ctx: Context, ladder: Ladder, player: int, all_starts: list[Start], batch_id: int) -> None:
    """Removes the player's starts that came from a batch, and replaces each with a spare if one fits.

    The spare takes over the old start's entry number, and stays set aside if that was, so whatever outranked the old
    start outranks the spare too.
    """
    spares = [start for start in all_starts if start.is_spare and start.batch_id != batch_id]
    for old in reversed([start for start in all_starts if start.batch_id == batch_id]):
        new = _spare_for(old, spares)
        if new and _is_for_a_newcomer(ctx, ladder, player, all_starts, old, new):
            starts.save(ctx.db, ladder.id, [new._replace(entry=old.entry, set_aside_by=old.set_aside_by)])
            starts.remove(ctx.db, ladder.id, [new])
            spares.remove(new)
        else:
            starts.remove(ctx.db, ladder.id, [old])


def take_back(ctx: Context, ladder: Ladder, batch_id: int) -> tuple[int, list[str]]:
    """Takes back a batch's starting ratings, once its matches have been voided.

    It returns the time to replay from, and lines on what has changed.
    """
    affected = starts.affected_by(ctx.db, ctx.server.id, batch_id)
    since, lines = END, []
    for player in people.by_ids(ctx, affected).values():
        all_starts = starts.of_player(ctx.db, ladder.id, player.id)
        _replace_with_spares(ctx, ladder, player.id, all_starts, batch_id)
        choose_from(ctx, ladder, player.id, affected[player.id])
        left = starts.of_player(ctx.db, ladder.id, player.id)
        if [start for start in left if start.counts] != [start for start in all_starts if start.counts]:
            since = BEGINNING
            lines += about_change(ctx, ladder, player, starts.holding(all_starts))
    return since, lines
