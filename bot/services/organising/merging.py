"""Making one player of two records, and two of them again. `lifecycle.players_changed` must follow either."""

import re
from collections.abc import Iterable

from bot.errors import Refusal
from bot.ratings.figures import listed
from bot.services import people
from bot.services.changes import Remark
from bot.services.context import Context
from bot.services.matches import same_game
from bot.services.organising import fair_play
from bot.services.rerating import rerate_player
from bot.storage import matches, players
from bot.storage.players import Player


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
    players.set_merged(ctx.db, source.id, target.id)
    if source.suspended_until:
        fair_play.set_suspension(ctx, target.id, max(source.suspended_until, target.suspended_until or 0))
    rerate_player(ctx, source.id)
    # A member who arrived as "Ann (2)" can now be Ann.
    if target.discord_id and not target.keeps_name and re.fullmatch(rf"{re.escape(source.name)} \(\d+\)", target.name):
        target = players.rename(ctx.db, target, source.name)
    if target.retired_at is not None and source.retired_at is None:
        players.end_retirement(ctx.db, target, source.id)
        ctx.returning.append(target)
    return [("May be one game, entered twice", [*twins[:8], "If so, /fix void one of each."])] if twins else []


def separate(ctx: Context, source: Player) -> None:
    """Each match goes back to the record that it was entered under."""
    if holder_id := players.name_holder(ctx.db, ctx.server.id, source.name):
        holder = people.by_id(ctx, holder_id)
        yielding = holder if holder.discord_id else source
        players.rename(ctx.db, yielding, people.free_name(ctx, source.name))
    players.set_merged(ctx.db, source.id, None)
    players.resume_retirement(ctx.db, source)
    rerate_player(ctx, source.counts_as)


def gathered(notes: Iterable[Remark]) -> list[Remark]:
    """The notes of several merges, with each heading once."""
    by_heading: dict[str, list[str]] = {}
    for heading, lines in notes:
        by_heading.setdefault(heading, []).extend(lines)
    return [*by_heading.items()]
