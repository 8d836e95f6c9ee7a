"""New guests, and offers to link a guest to the member who may be the same person.

A guest whom a member names in a report is only *proposed*: the record is in no list until an organiser admits it.
"""

from collections.abc import Collection, Container, Iterable, Sequence

from bot.formats.lineups import MENTION
from bot.ladder import names
from bot.services.core import limits, people
from bot.services.core.context import Context
from bot.storage import deadlines, players, trails
from bot.storage.ladders import Ladder
from bot.storage.players import Player

MOST_NAME_COMPARISONS = 200_000  # This many comparisons take about a third of a second.


def is_unknown(ctx: Context, typed: str) -> bool:
    """Whether a typed name stands for nobody that the server knows of."""
    if MENTION.fullmatch(typed):
        return False
    record = people.by_typed_name(ctx, typed)
    return record is None or people.is_dropped(ctx, record)


def resembling(ctx: Context, typed: str) -> list[Player]:
    """Returns the players whom a new name may have been meant for, the likeliest first."""
    found = names.LookAlikesById(people.known_names(ctx)).of(typed, loosely=True)
    return list(map(people.by_ids(ctx, found).__getitem__, found))


def take_up_again(ctx: Context, record: Player, name: str) -> Player | None:
    """Returns a proposed guest in the spelling `name`, or None if that is only a former name of theirs."""
    if not record.is_proposed or names.key(record.name) != names.key(name):
        return None
    return record if record.name == name else players.rename(ctx.db, record, name)


def propose(ctx: Context, typed: str) -> Player:
    """Returns a proposed guest of a name that no player has. An earlier proposal of that name is used again."""
    limits.check_players(ctx)
    name = people.new_name(typed)
    earlier = players.by_name(ctx.db, ctx.server.id, name)
    if again := earlier and take_up_again(ctx, earlier, name):
        return again
    return players.set_proposed(ctx.db, players.add(ctx.db, ctx.server.id, people.claim_name(ctx, name)), True)


def offer_proposed(ctx: Context, records: Iterable[Player], playing: Iterable[int]) -> None:
    """Offers to link proposed guests to members of a like name, except to those of `playing`, whom they have met."""
    if proposed := [record for record in records if record.is_proposed]:
        offer_new_guests(ctx, proposed, {(record.id, other) for other in playing for record in proposed})


def admit(ctx: Context, records: Collection[Player], playing: Iterable[int] = ()) -> None:
    """Makes guests of those who are only proposed."""
    offer_proposed(ctx, records, playing)
    for record in records:
        if record.is_proposed:
            players.set_proposed(ctx.db, record, False)


def add(ctx: Context, typed: str) -> Player:
    """Adds a guest whom an organiser has named."""
    record = propose(ctx, typed)
    admit(ctx, [record])
    return record._replace(is_proposed=False)


def offer_links_to_newcomers(ctx: Context, ladder: Ladder, records: Sequence[Player]) -> None:
    """Offers links to those of a game's players who are members, and have no match on the ladder yet."""

    def is_newcomer(record: Player) -> bool:
        standing = trails.before(ctx.db, ladder.id, record.id)
        return not (standing and standing.games)

    if newcomers := [
        record for record in records if record.discord_id and not record.merged_into and is_newcomer(record)
    ]:
        offer_links(ctx, newcomers, [record.id for record in records])


def _offer_and_tell(ctx: Context, member: Player, guest: Player) -> None:
    if players.offer_link(ctx.db, member.id, guest.id, ctx.caller.channel_id):
        deadlines.put(ctx.db, ctx.server.id, "tell offer", member.id, ctx.now)


def offer_links(ctx: Context, members: Sequence[Player], playing: Sequence[int]) -> None:
    """Stores a link offer for each guest whose name resembles a new member's, and schedules a notice to organisers.

    A name alone never links two records: an organiser decides. Guests in `playing` are left out.
    """
    guests = [guest for guest in people.known_guests(ctx) if guest.id not in playing]
    finder = names.LookAlikes([guest.name for guest in guests])
    for member in members[: MOST_NAME_COMPARISONS // len(guests)] if guests else ():
        for index in finder.of(member.name)[:2]:
            _offer_and_tell(ctx, member, guests[index])


def offer_link_by_name(ctx: Context, member: Player, name: str) -> None:
    """Offers to link the guest of exactly this name, which the member is known to go by elsewhere."""
    guest = players.by_name(ctx.db, ctx.server.id, name)
    if guest and not (guest.discord_id or guest.merged_into or guest.forgotten or guest.id == member.id):
        _offer_and_tell(ctx, member, guest)


def offer_new_guests(ctx: Context, guests: Sequence[Player], met: Container[tuple[int, int]] = ()) -> None:
    """Stores a link offer for each member whose name resembles a new guest's.

    `met` holds the ids of each guest and member who played in the same match, and so must be two people.
    """
    members = players.member_names(ctx.db, ctx.server.id)
    finder = names.LookAlikesById(members)
    for guest in guests[: MOST_NAME_COMPARISONS // len(members)] if members else ():
        for member in finder.of(guest.name)[:2]:
            if (guest.id, member) not in met:
                players.offer_link(ctx.db, member, guest.id, None)


def link_offers(ctx: Context, members: Iterable[int] | None = None) -> list[tuple[Player, Player]]:
    pairs = players.link_offers(ctx.db, ctx.server.id, members)
    known = people.by_ids(ctx, (player for pair in pairs for player in pair)) if pairs else {}
    return [(known[member], known[guest]) for member, guest in pairs]
