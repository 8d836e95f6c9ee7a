"""Finding guests and members with similar names, and linking them or keeping them apart."""

from bot.errors import Refusal
from bot.ladder import names
from bot.language import tr
from bot.services.core import people
from bot.services.core.changes import Change, ChangeResult, Section
from bot.services.core.context import Context
from bot.services.core.guests import MOST_NAME_COMPARISONS
from bot.services.core.log_entries import LogKind, log_entry
from bot.services.matches import lifecycle
from bot.services.organising import merging
from bot.storage import matches, players
from bot.storage.players import Player

MOST_SHOWN = 25


def look_alikes(ctx: Context) -> list[tuple[Player, Player]]:
    """Returns pairs of a guest and a member with similar names. It stops once it has more than can be shown.

    A pair is left out if it has been kept apart, or if both play in one match that stands.
    """
    ctx.require_organiser(tr("Only an organiser can match guests with members."))
    guests, declined = players.guests(ctx.db, ctx.server.id), players.declined_links(ctx.db, ctx.server.id)
    finder, found = names.LookAlikes([guest.name for guest in guests]), []
    for member in players.members(ctx.db, ctx.server.id)[: MOST_NAME_COMPARISONS // max(1, len(guests))]:
        for guest in (guests[index] for index in finder.of(member.name)[:3]):
            if (member.id, guest.id) not in declined and not any(
                m.stands for m in matches.between(ctx.db, member.id, guest.id)
            ):
                found.append((guest, member))
        if len(found) > MOST_SHOWN:
            break
    return found


class MatchPlayers(Change):
    pairs: tuple[tuple[int, int], ...]  # Each is a guest's id and a member's id.
    are_the_same: bool

    def make(self, ctx: Context) -> ChangeResult:
        notes: list[Section] = []
        for guest_id, member_id in self.pairs:
            guest, member = people.by_id(ctx, guest_id), people.by_id(ctx, member_id)
            if guest.id != guest_id or guest.discord_id or not member.discord_id:
                raise Refusal(
                    tr("{name} has been linked already, or was chosen twice. Run /player match again.", name=guest.name)
                )
            if self.are_the_same:
                notes += merging.merge(ctx, guest, member)
            else:
                players.offer_link(ctx.db, member.id, guest.id, None)
                players.decline_link(ctx.db, member.id, guest.id)
        lifecycle.players_changed(ctx)
        done = log_entry(LogKind.LINK_SEVERAL if self.are_the_same else LogKind.KEEP_SEVERAL_APART, links=self.pairs)
        return ChangeResult(
            done,
            needs_preview=self.are_the_same,
            is_public=self.are_the_same,
            notes=merging.grouped_by_heading(notes),
            terms=merging.terms(ctx, (member for _, member in self.pairs)),
        )
