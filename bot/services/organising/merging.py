"""Merging two records into one player, and separating them again. Call `lifecycle.players_changed` after either."""

from collections.abc import Iterable

from bot.errors import Refusal
from bot.language import tr
from bot.services.core import guests, people
from bot.services.core.changes import Section
from bot.services.core.context import Context
from bot.services.core.promises import Term
from bot.services.core.rerating import rerate
from bot.services.matches import same_game
from bot.services.organising import commitments, fair_play, starting
from bot.services.organising.starting import Opening
from bot.storage import matches, players, trails
from bot.storage.ladders import Ladder
from bot.storage.players import Player
from bot.words import listed


def _rerate(ctx: Context, ladder: Ladder, giver: int, taker: int, *, has_new_start: bool) -> None:
    """Replays the ladder after facts have passed from the record `giver` to `taker`."""
    if has_new_start:
        rerate(ctx, ladder, new_starts=[giver, taker])
    elif first := next(trails.of_player(ctx.db, ladder.id, giver), None):
        rerate(ctx, ladder, first.at)


def _join_records(ctx: Context, source: Player, target: Player) -> list[str]:
    """Merges the records and replays the ladders. Returns lines that say which starting ratings hold."""
    openings = [(ladder, Opening(ctx, ladder, target), Opening(ctx, ladder, source)) for ladder in ctx.ladders]
    entry, lines = ctx.next_entry(), []
    players.set_merged(ctx.db, source.id, target.id, entry)
    for ladder, kept, other in openings:
        starting.choose_from(ctx, ladder, target.id, entry)
        chosen = starting.holding(ctx, ladder, target.id)
        _rerate(ctx, ladder, source.id, target.id, has_new_start=chosen != kept.set_rating)
        lines += starting.about_merge(ladder, kept, other, chosen)
    return lines


def _separate_records(ctx: Context, source: Player) -> list[str]:
    """Separates a merged record and replays the ladders. Returns lines about the starting ratings that change.

    Later merges choose their starting rating again, as if this merge had never happened.
    """
    kept = people.by_id(ctx, source.counts_as)
    entry = next(merge.entry for merge in players.merges(ctx.db, kept.id) if merge.record == source.id)
    shared, lines = [(ladder, starting.holding(ctx, ladder, kept.id)) for ladder in ctx.ladders], []
    players.set_merged(ctx.db, source.id, None)
    for ladder, start in shared:
        for player in (kept.id, source.id):
            starting.choose_from(ctx, ladder, player, entry)
        has_start = any(starting.holding(ctx, ladder, player) is not None for player in (kept.id, source.id))
        _rerate(ctx, ladder, kept.id, source.id, has_new_start=has_start)
        lines += starting.about_change(ctx, ladder, kept, start)
    return lines


def _share_suspension(ctx: Context, source: Player, target: Player) -> list[str]:
    """Gives the merged player the longer of the two records' suspensions, and returns lines that say so."""
    longer, other = sorted((target, source), key=lambda player: -(player.suspended_until or 0))
    if not longer.suspended_until:
        return []
    fair_play.set_suspension(ctx, target.id, longer.suspended_until)
    passed_on = tr("That will hold for {name} too.", name=other.name)
    return [f"{people.suspension(ctx, longer)} {passed_on}", *fair_play.leaving(ctx, other)]


def _about_visitors(source: Player, target: Player) -> list[str]:
    """Returns the preview's line if only one of the two is a visitor. The record that is kept decides."""
    if source.is_visitor == target.is_visitor:
        return []
    if target.is_visitor:
        kept = tr("Unlike {other}, {name} stays a visitor, who is never ranked.", other=source.name, name=target.name)
    else:
        kept = tr("Unlike {other}, {name} is no visitor, and so is ranked.", other=source.name, name=target.name)
    return [" ".join([kept, tr("/player add with visitor changes that.")])]


def terms(ctx: Context, records: Iterable[int]) -> list[Term]:
    """Returns the suspension and the starting ratings of each record's player, which Apply must arrive at again."""
    found: list[Term] = []
    for player in (people.by_id(ctx, record) for record in records):
        held = {ladder.id: starting.holding(ctx, ladder, player.id) for ladder in ctx.ladders}
        found.append((player, [player.suspended_until, [item for item in held.items() if item[1] is not None]]))
    return found


def merge(ctx: Context, source: Player, target: Player) -> list[Section]:
    """Makes `source` count as `target`, and returns notes about the consequences for the organiser."""
    if source.id == target.id:
        raise Refusal(tr("Both names are {name} already. Choose two different players.", name=target.name))
    if source.forgotten or target.forgotten:
        raise Refusal(tr("A forgotten player stays anonymous, so cannot be joined to anyone. Choose another."))
    shared = [f"#{m.number}" for m in matches.between(ctx.db, source.id, target.id) if m.stands]
    if shared:
        raise Refusal(
            tr(
                "{name} and {other} both played in {matches}, so they cannot be one person. If they are, void or edit "
                "those matches first.",
                name=source.name,
                other=target.name,
                matches=listed(shared),
            )
        )
    twins = [
        listed([f"#{one.number}", f"#{other.number}"])
        for one, other in same_game.entered_under_both(ctx, source.id, target.id)
    ]
    guests.admit(ctx, [source, target], [source.id, target.id])
    commitments.note(ctx, source, target)
    notes: list[Section] = [
        (tr("Suspension"), _share_suspension(ctx, source, target)),
        (tr("Starting rating"), _join_records(ctx, source, target)),
        (tr("Visitor"), _about_visitors(source, target)),
        (tr("May be one game, entered twice"), [*twins[:8], tr("If so, /fix void one of each.")] if twins else []),
    ]
    # A member who arrived as "Ann (2)" can now be Ann.
    if target.discord_id and not target.keeps_name and people.unnumbered(target.name) == source.name:
        target = players.rename(ctx.db, target, source.name)
    if target.retired_at is not None and source.retired_at is None:
        players.set_ended_retirement(ctx.db, source.id, target.retired_at)
        people.unretire(ctx, target)
    return notes


def _keep_own_suspension(ctx: Context, player: Player) -> list[str]:
    """Cuts a player's suspension back to what their own records were given, and returns a line that says so."""
    if not player.suspended_until:
        return []
    own = players.longest_own_suspension(ctx.db, player.id)
    until = own and min(own, player.suspended_until)
    fair_play.set_suspension(ctx, player.id, until)
    if until is None:
        return [tr("{name} is no longer suspended.", name=player.name)]
    return [people.suspension(ctx, player._replace(suspended_until=until))]


def _has_played_since(ctx: Context, player: int, at: int) -> bool:
    standings = (trails.before(ctx.db, ladder.id, player) for ladder in ctx.ladders)
    return any(standing and standing.games and standing.last_played > at for standing in standings)


def _resume_retirement(ctx: Context, player: int, since: int) -> None:
    """Resumes a retirement that a merge had ended, unless the player has played since they retired.

    If another active record is merged into the player, the retirement is noted on that record instead, to resume when
    that one is separated.
    """
    others = players.family(ctx.db, people.by_id(ctx, player).id)
    if active := [other for other in others if other.merged_into == player and other.retired_at is None]:
        players.set_ended_retirement(ctx.db, active[0].id, since)
    elif not _has_played_since(ctx, player, since):
        players.set_retired(ctx.db, player, since)


def separate(ctx: Context, source: Player) -> list[Section]:
    """Undoes the merge of `source`, and returns notes for the organiser.

    Each match goes back to the record that it was entered under.
    """
    if holder_id := players.name_holder(ctx.db, ctx.server.id, source.name):
        holder = people.by_id(ctx, holder_id)
        to_rename = holder if holder.discord_id else source
        players.rename(ctx.db, to_rename, people.free_name(ctx, source.name))
    was_suspended = bool(people.by_id(ctx, source.counts_as).suspended_until)
    new_starts = _separate_records(ctx, source)
    retired_since = players.take_ended_retirement(ctx.db, source.id)
    if retired_since is not None and source.merged_into:
        _resume_retirement(ctx, source.merged_into, retired_since)
    if source.retired_at is not None and _has_played_since(ctx, source.id, source.retired_at):
        players.set_retired(ctx.db, source.id, None)
    both = people.by_id(ctx, source.counts_as), people.by_id(ctx, source.id)
    return [
        (tr("Suspension"), [line for player in both for line in _keep_own_suspension(ctx, player)]),
        (tr("Starting rating"), new_starts),
        (tr("Events"), commitments.restore(ctx, source.id, source.counts_as, was_suspended=was_suspended)),
    ]


def grouped_by_heading(notes: Iterable[Section]) -> list[Section]:
    """Combines the notes of several merges, so that each heading appears once."""
    by_heading: dict[str, list[str]] = {}
    for heading, lines in notes:
        by_heading.setdefault(heading, []).extend(lines)
    return [*by_heading.items()]
