"""Typed names of new entrants that may have been meant for known players."""

from collections.abc import Sequence
from itertools import chain, count
from typing import NamedTuple

from bot.errors import Refusal
from bot.language import tr
from bot.services.core import guests, proposals
from bot.services.core.changes import Change
from bot.services.core.context import Context
from bot.services.events.attendance_commands import MarkHere
from bot.services.events.entering import MOST_ALIKE, AddEntrants
from bot.storage.players import Player

Entering = AddEntrants | MarkHere


class LookAlike(NamedTuple):
    position: int  # Of the name, among all those that the change holds.
    typed: str
    player: Player


def find(ctx: Context, change: Entering) -> list[LookAlike]:
    return [
        LookAlike(position, who, player)
        for position, who in enumerate(chain(*change.teams))
        if isinstance(who, str) and guests.is_unknown(ctx, who)
        for player in guests.resembling(ctx, who)[:MOST_ALIKE]
    ]


def are_unambiguous(found: Sequence[LookAlike]) -> bool:
    """Whether each name is like one player only, and no two are like the same, so that one answer can cover all."""
    return len({each.position for each in found}) == len({each.player.id for each in found}) == len(found)


def with_known_players(ctx: Context, proposal_id: int, position: int, player_id: int) -> Entering:
    """Returns a previewed change with that player in place of the name, or with 0, each name's one look-alike."""
    ctx.require_organiser()
    change = proposals.recall(ctx, proposal_id, Change)  # type: ignore[type-abstract]
    if not isinstance(change, AddEntrants | MarkHere):
        raise Refusal(tr("That button is out of date. Run the command again."))
    meant = {position: player_id}
    if not player_id:
        found = find(ctx, change)
        meant = {each.position: each.player.id for each in found} if are_unambiguous(found) else {}
    positions = count()
    teams = tuple(tuple(meant.get(next(positions), who) for who in team) for team in change.teams)
    return change.model_copy(update={"teams": teams})
