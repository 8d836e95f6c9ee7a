"""Seeding an event by an earlier one's table, and taking only the best of that table."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from bot.errors import Refusal
from bot.language import tr, tr_count
from bot.pairing.honours import qualifiers
from bot.pairing.snapshot import EarlierPlace
from bot.pairing.table import Line
from bot.services.core import costs
from bot.services.core.context import Context
from bot.services.events.loading import load
from bot.services.events.state import State
from bot.storage.events import Event
from bot.words import listed


def _by_group(ctx: Context, earlier: State) -> dict[int, list[Line]]:
    """Returns each group's table. Any other event is one group, in which a higher box finishes above a lower one."""
    if earlier.event.status == "running":
        ctx.expect(len(earlier.pairings) * costs.RANKED_BOARD)
    tables = earlier.tables() if earlier.event.status == "running" else earlier.final_tables()
    if earlier.format.has_groups:
        return tables
    together: list[Line] = []
    for lines in tables.values():
        together += [line._replace(rank=len(together) + line.rank) for line in lines]
    return {0: together}


def check_has_a_table(earlier: State) -> None:
    if not any(pairing.ending for pairing in earlier.posted if not pairing.is_bye):
        raise Refusal(tr("{event} has no result yet, so it has no table to seed by.", event=earlier.event.name))


def earlier_places(ctx: Context, state: State) -> dict[int, EarlierPlace]:
    """Returns where the entrants stand in the table that seeds their event, which may have been corrected since."""
    if not state.event.seeded_from:
        return {}
    earlier, found = load(ctx, state.event.seeded_from), {}
    for group, lines in _by_group(ctx, earlier).items():
        entrants = (state.entrant_with(earlier.ids(line.entrant)) for line in lines if line.is_placed)
        for place, entrant in enumerate(dict.fromkeys(filter(None, entrants)), 1):
            found[entrant] = EarlierPlace(place, group)
    return found


def can_enter(earlier: State, entrant: int) -> bool:
    """Whether an earlier event's entrant can be copied: none of its players is barred, or has a later team."""
    return all(
        player.retired_at is None and not player.suspended_until and earlier.entrant_of(player.id) == entrant
        for player in earlier.teams[entrant]
    )


def bracket_among(later: Iterable[Event]) -> Event | None:
    """Returns the knock-out among the events in which a group stage's best play on, if one has been made."""
    return next((event for event in later if event.rules.layout == "bracket"), None)


class Cut(NamedTuple):
    entrants: list[int]  # The earlier event's, best first.
    remarks: list[str]  # Sentences on anyone for whom the table alone did not decide.


def _remarks(earlier: State, by_seed: Collection[int], passed_over: Collection[int]) -> list[str]:
    level = tr_count(
        "Level with the next, and taken by seed: {names}.",
        "Level with the next, and taken by seed: {names}.",
        len(by_seed),
        names=listed(list(map(earlier.name, by_seed))),
    )
    out = tr_count(
        "Passed over, having left or being unable to play: {names}.",
        "Passed over, having left or being unable to play: {names}.",
        len(passed_over),
        names=listed(list(map(earlier.name, passed_over))),
    )
    return ([level] if by_seed else []) + ([out] if passed_over else [])


def best(ctx: Context, earlier: State, top: int) -> Cut:
    """Returns the best `top` of an event, or of each of its groups. Whoever cannot go on passes their place down."""
    check_has_a_table(earlier)
    out = {*earlier.left, *(entrant for entrant in earlier.present if not can_enter(earlier, entrant))}
    taken, by_seed, passed_over = list[int](), list[int](), list[int]()
    for lines in _by_group(ctx, earlier).values():
        own = qualifiers(lines, out, top)
        taken += own.through
        by_seed += [entrant for entrant in own.through if entrant in own.by_seed]
        passed_over += [entrant for entrant in qualifiers(lines, (), top).through if entrant in out]
    return Cut(taken, _remarks(earlier, by_seed, passed_over))
