"""Names in an entry that nobody has. Each is a first-time guest's or a slip, and a slip must not make a player."""

from bot.errors import Refusal, quoted
from bot.ladder import names
from bot.language import tr_count
from bot.services.core import guests, people, proposals
from bot.services.core.context import Context
from bot.services.matches.entries import Entry, UnknownName

MOST_ALIKE = 4  # Their buttons and the new guest's fill a row.
MOST_NEW_GUESTS = 8  # In one match. Each is compared with every player, and may be asked about.


def _too_many(unknown: list[str]) -> Refusal:
    cause = tr_count(
        "Nobody here is called {name}, and {count} more name is new.",
        "Nobody here is called {name}, and {count} more names are new.",
        len(unknown) - 1,
        name=quoted(unknown[0]),
    )
    advice = tr_count(
        "A match takes up to {count} new guest. @mention members, and ask an organiser to add the others.",
        "A match takes up to {count} new guests. @mention members, and ask an organiser to add the others.",
        MOST_NEW_GUESTS,
    )
    return Refusal(f"{cause} {advice}")


def settle(ctx: Context, entry: Entry) -> Entry | UnknownName:
    """Returns the entry with all its new guests noted, or else the question about the first name that is in doubt."""
    unknown = [who for side in entry.sides for who in side if isinstance(who, str) and guests.is_unknown(ctx, who)]
    if len(unknown) > MOST_NEW_GUESTS:
        raise _too_many(unknown)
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
