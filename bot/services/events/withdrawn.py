"""Games that were played although their pairing had been taken back."""

from itertools import chain

from bot.language import Phrase, tr
from bot.services.core.changes import Section
from bot.services.core.context import Context
from bot.services.events.state import State
from bot.storage import matches, pairings
from bot.words import listed

MOST_NAMED = 6
_STILL_PAIRED = Phrase("{names} have played #{match}. My game or /event result makes it the game of their pairing.")
_NO_LONGER_PAIRED = Phrase("{names} have played #{match}, and no longer meet. To keep that game, /event pair them.")


def played_meanwhile(ctx: Context, state: State, number: int) -> Section:
    """Names those games, for the preview of a round that is paired again. They may have moved the new pairings."""
    open_now, present, lines = {frozenset(pairing.entrants) for pairing in state.unplayed}, set(state.present), []
    for sides, after_entry in pairings.withdrawn(ctx.db, state.event.id, number):
        entrants = frozenset(chain(*sides))
        if not entrants <= present:
            continue
        since = matches.friendlies_since(
            ctx.db, state.ladder.id, after_entry, state.ids(*sides[0]), state.ids(*sides[1])
        )
        if match := next((match for match in since if not match.is_friendly), None):
            played = _STILL_PAIRED if entrants in open_now else _NO_LONGER_PAIRED
            lines.append(played.format(names=listed([state.name(*side) for side in sides]), match=match.number))
    return tr("Played while it was taken back"), lines[:MOST_NAMED]
