"""Making one player of two records, and two of them again. `lifecycle.players_changed` must follow either."""

import re
from collections.abc import Iterable

from bot.errors import Refusal
from bot.ladder.facts import BEGINNING, END, RatingSet
from bot.ratings.figures import listed, plain
from bot.services import people
from bot.services.changes import Remark
from bot.services.context import Context
from bot.services.matches import same_game
from bot.services.organising import commitments, fair_play
from bot.services.organising.commitments import Commitments
from bot.services.rerating import rerate_player
from bot.storage import matches, players, rulings, trails
from bot.storage.ladders import Ladder
from bot.storage.players import Player


def _start(ctx: Context, ladder: Ladder, player: Player) -> RatingSet | None:
    """Of several starting ratings, the one that was entered last holds."""
    starts = [fact for fact in rulings.ratings_set(ctx.db, ladder.id, player.id) if fact.at == BEGINNING]
    return starts[-1] if starts else None


def _first_game(ctx: Context, ladder: Ladder, player: Player) -> tuple[int, int]:
    trail = trails.of_player(ctx.db, ladder.id, player.id)
    return next(((standing.at, standing.entry) for standing in trail if standing.from_match), (END, 0))


def _choose_starts(ctx: Context, source: Player, target: Player) -> list[str]:
    """Where both have a starting rating, the kept record's stands, unless the other played first.

    That one is given the newest entry number. It was the last of its own record's already, so separating the two
    needs no repair.
    """
    lines = []
    for ladder in ctx.ladders:
        other = _start(ctx, ladder, source)
        if other is None or (kept := _start(ctx, ladder, target)) is None:
            continue
        rulings.set_entry(ctx.db, ladder.id, kept, ctx.next_entry())
        line = f"On {ladder.name}, {target.name} starts at {plain(kept.rating)}, not at {plain(other.rating)}."
        if _first_game(ctx, ladder, source) < _first_game(ctx, ladder, target):
            rulings.set_entry(ctx.db, ladder.id, other, ctx.next_entry())
            line = f"On {ladder.name}, {target.name} starts at {plain(other.rating)}, as {source.name} played first."
        if kept.rating != other.rating:
            lines.append(line)
    return lines


def _share_suspension(ctx: Context, source: Player, target: Player) -> list[str]:
    longer, other = sorted((target, source), key=lambda player: -(player.suspended_until or 0))
    if not longer.suspended_until:
        return []
    fair_play.set_suspension(ctx, target.id, longer.suspended_until)
    return [f"{people.suspension(ctx, longer)}. That will hold for {other.name} too."]


def merge(ctx: Context, source: Player, target: Player) -> list[Remark]:
    if source.id == target.id:
        raise Refusal(f"Both names are {target.name} already. Choose two different players.")
    if source.forgotten or target.forgotten:
        raise Refusal("A forgotten player stays anonymous, so cannot be joined to anyone. Choose another.")
    shared = [f"#{m.number}" for m in matches.between(ctx.db, source.id, target.id) if m.stands]
    if shared:
        raise Refusal(
            f"{source.name} and {target.name} both played in {listed(shared)}, so they cannot be one person. "
            "If they are, void or edit those matches first."
        )
    twins = [
        f"#{one.number} and #{other.number}" for one, other in same_game.entered_under_both(ctx, source.id, target.id)
    ]
    notes: list[Remark] = [
        ("Suspension", _share_suspension(ctx, source, target)),
        ("Starting rating", _choose_starts(ctx, source, target)),
        ("May be one game, entered twice", [*twins[:8], "If so, /fix void one of each."] if twins else []),
    ]
    players.set_before_merge(ctx.db, source.id, commitments.at_stake(ctx, source, target).model_dump_json())
    players.set_merged(ctx.db, source.id, target.id)
    rerate_player(ctx, source.id)
    # A member who arrived as "Ann (2)" can now be Ann.
    if target.discord_id and not target.keeps_name and re.fullmatch(rf"{re.escape(source.name)} \(\d+\)", target.name):
        target = players.rename(ctx.db, target, source.name)
    if target.retired_at is not None and source.retired_at is None:
        players.set_ended_retirement(ctx.db, source.id, target.retired_at)
        players.set_retired(ctx.db, target.id, None)
        ctx.returning.append(target)
    return notes


def _keep_own_suspension(ctx: Context, player: Player) -> list[str]:
    if not player.suspended_until:
        return []
    own = players.longest_own_suspension(ctx.db, player.id)
    until = own and min(own, player.suspended_until)
    fair_play.set_suspension(ctx, player.id, until)
    if until is None:
        return [f"{player.name} is no longer suspended."]
    return [f"{people.suspension(ctx, player._replace(suspended_until=until))}."]


def _has_played_since(ctx: Context, player: int, at: int) -> bool:
    standings = (trails.before(ctx.db, ladder.id, player) for ladder in ctx.ladders)
    return any(standing and standing.games and standing.last_played > at for standing in standings)


def _resume_retirement(ctx: Context, player: int, since: int) -> None:
    """Unless the player has a new game, or another active record, which then takes over the note."""
    others = players.family(ctx.db, people.by_id(ctx, player).id)
    if active := [other for other in others if other.merged_into == player and other.retired_at is None]:
        players.set_ended_retirement(ctx.db, active[0].id, since)
    elif not _has_played_since(ctx, player, since):
        players.set_retired(ctx.db, player, since)


def separate(ctx: Context, source: Player) -> list[Remark]:
    """Each match goes back to the record that it was entered under."""
    if holder_id := players.name_holder(ctx.db, ctx.server.id, source.name):
        holder = people.by_id(ctx, holder_id)
        yielding = holder if holder.discord_id else source
        players.rename(ctx.db, yielding, people.free_name(ctx, source.name))
    players.set_merged(ctx.db, source.id, None)
    rerate_player(ctx, source.counts_as)
    retired_since, before = players.take_merge_notes(ctx.db, source.id)
    if retired_since is not None and source.merged_into:
        _resume_retirement(ctx, source.merged_into, retired_since)
    if source.retired_at is not None and _has_played_since(ctx, source.id, source.retired_at):
        players.set_retired(ctx.db, source.id, None)
    both = people.by_id(ctx, source.counts_as), people.by_id(ctx, source.id)
    return [
        ("Suspension", [line for player in both for line in _keep_own_suspension(ctx, player)]),
        ("Events", commitments.restore(ctx, Commitments.model_validate_json(before or "{}"))),
    ]


def gathered(notes: Iterable[Remark]) -> list[Remark]:
    """The notes of several merges, with each heading once."""
    by_heading: dict[str, list[str]] = {}
    for heading, lines in notes:
        by_heading.setdefault(heading, []).extend(lines)
    return [*by_heading.items()]
