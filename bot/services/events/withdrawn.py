"""Games that were played although their pairing had been taken back."""

from bot.services.core.changes import Section
from bot.services.core.context import Context
from bot.services.events.state import State
from bot.storage import matches, pairings

MOST_NAMED = 6


def played_meanwhile(ctx: Context, state: State, number: int) -> Section:
    """For the preview of a round that is paired again. Such a game moves ratings, and so may move the pairings too."""
    open_now, lines = {frozenset(pairing.entrants) for pairing in state.unplayed}, []
    for one, other, after_entry in pairings.withdrawn(ctx.db, state.event.id, number):
        if one not in state.present or other not in state.present:
            continue
        since = matches.friendlies_since(ctx.db, state.ladder.id, after_entry, state.ids(one), state.ids(other))
        if match := next((match for match in since if not match.is_friendly), None):
            played = f"{state.name(one)} and {state.name(other)} have played #{match.number}"
            if frozenset((one, other)) in open_now:
                lines.append(f"{played}. My game or /event result makes it their board's game.")
            else:
                lines.append(f"{played}, and no longer meet. To keep that game, /event pair them.")
    return "Played while it was taken back", lines[:MOST_NAMED]
