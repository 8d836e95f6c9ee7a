"""Names in an entry that nobody has. Each is a first-time guest's or a slip, and a slip must not make a player."""

from bot.errors import Refusal, quoted
from bot.ladder import names
from bot.services.core import guests, people, proposals
from bot.services.core.context import Context
from bot.services.matches.entries import Entry, UnknownName

MOST_ALIKE = 4  # Their buttons and the new guest's fill a row.
MOST_NEW_GUESTS = 8  # In one match. Each is compared with every player, and may be asked about.


def settle(ctx: Context, entry: Entry) -> Entry | UnknownName:
    """Returns the entry with all its new guests noted, or else the question about the first name that is in doubt."""
    unknown = [who for side in entry.sides for who in side if isinstance(who, str) and guests.is_unknown(ctx, who)]
    if len(unknown) > MOST_NEW_GUESTS:
        raise Refusal(
            f"Nobody here is called {quoted(unknown[0])}, and {len(unknown) - 1} more names are new. A match takes up "
            f"to {MOST_NEW_GUESTS} new guests. @mention members, and ask an organiser to add the others."
        )
    for typed in unknown:
        if len(typed) > names.MAX_LENGTH and not entry.expects_guests:
            continue  # It is more likely a garbled list than a name, and is refused as nobody's.
        if typed not in entry.new_guests:
            name, alike = people.new_name(typed), guests.resembling(ctx, typed)[:MOST_ALIKE]
            if alike or not entry.expects_guests or "," in name:  # A comma may part two people.
                held = proposals.hold(ctx, entry.model_copy(update={"asked_name": typed}))
                return UnknownName(name, alike, entry.expects_guests, held)
            entry = entry.model_copy(update={"new_guests": (*entry.new_guests, typed)})
    return entry
