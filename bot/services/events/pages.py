"""Which message shows which pairings. A large round is spread over several, each a page."""

from collections.abc import Collection, Iterable

from bot.services.core.context import Context
from bot.services.events.state import State
from bot.storage import messages, pairings
from bot.storage.pairings import Pairing

BOARDS_A_PAGE = 20  # Forty names of any length fit an embed.
PLAYERS_A_PAGE = 80  # As many mentions as fit a message.
MOST_PAGES_OF_BOXES = 13

PageKey = tuple[int, int]  # The round, or 0 for a whole draw; and the page's number in it, from 0.


def page_keys(state: State, shown: Iterable[Pairing]) -> list[PageKey]:
    """Returns the page that shows each of the pairings."""
    if state.format.layout == "crosstable":
        boxes_a_page = -(-len(state.boxes) // MOST_PAGES_OF_BOXES)
        by_entrant = {e.id: (0, max(0, e.box - 1) // boxes_a_page) for e in state.entrants.values()}
        return [by_entrant[pairing.sides[0][0]] for pairing in shown]
    size = state.format.board_size
    boards_a_page = max(1, min(2 * BOARDS_A_PAGE // size, PLAYERS_A_PAGE // (size * state.largest_team)))
    return [(pairing.round, max(0, pairing.board - 1) // boards_a_page) for pairing in shown]


def update(ctx: Context, state: State, touched: Iterable[Pairing] | None) -> Collection[PageKey]:
    """Posts the pages that are new, takes back those that are empty, and redraws those with a `touched` pairing.

    With None for `touched` it redraws all. It returns the pages that were posted already.
    """
    event = state.event
    posted = {(page.round, page.part): page.id for page in pairings.pages(ctx.db, event.id)}
    wanted = set(page_keys(state, state.posted))
    changed = posted.keys() if touched is None else page_keys(state, touched)
    for key, page_id in posted.items():
        if key not in wanted:
            pairings.take_back_page(ctx.db, page_id)
        if key in changed or key not in wanted:
            ctx.touch("round", page_id)
    if event.channel_id and event.status == "running" and wanted - posted.keys():
        # Of an imported event's rounds, only those with games still to play are worth a message.
        for key in sorted(set(page_keys(state, state.unplayed)) - posted.keys()):
            page_id = pairings.add_page(ctx.db, event.id, *key)
            messages.add(ctx.db, ctx.server.id, "round", page_id, event.channel_id)
            ctx.touch("round", page_id)
    return posted.keys()
