"""Which message shows which pairings. A large round is spread over several, each a page."""

from collections.abc import Collection, Iterable

from bot.services.core.context import Context
from bot.services.events.roster import Roster
from bot.services.events.state import State
from bot.storage import pairings, round_pages
from bot.storage.events import Event
from bot.storage.pairings import Pairing

BOARDS_A_PAGE = 20  # Forty names of any length fit an embed.
PLAYERS_A_PAGE = 80  # As many mentions as fit a message.
MOST_PAGES_OF_BOXES = 13
MOST_GAMES_OF_A_DRAW = 24  # On one page.

PageKey = tuple[int, int]  # The round, or 0 for a whole draw; and the page's number in it, from 0.


def page_keys(roster: Roster, shown: Iterable[Pairing]) -> list[PageKey]:
    """Returns the page that shows each of the pairings."""
    if roster.format.layout == "crosstable":
        boxes_a_page = -(-len(roster.boxes) // MOST_PAGES_OF_BOXES)
        pages = {box: (0, max(0, box - 1) // boxes_a_page) for box in roster.boxes}
        return [pages[roster.box_of(pairing)] for pairing in shown]
    size = roster.format.board_size
    boards_a_page = max(1, min(2 * BOARDS_A_PAGE // size, PLAYERS_A_PAGE // (size * roster.largest_team)))
    return [(pairing.round, max(0, pairing.board - 1) // boards_a_page) for pairing in shown]


def _posted(ctx: Context, event: Event) -> dict[PageKey, int]:
    """Returns the id of each page that the event has."""
    return {(page.round, page.part): page.id for page in round_pages.of_event(ctx.db, event.id)}


def keeps_result(ctx: Context, event: Event, round_number: int) -> bool:
    """Whether a result of that round stays in sight on its page. A long draw lists only its newest few."""
    is_draw = event.rules.layout == "crosstable"
    is_long = is_draw and pairings.has_more_games_than(ctx.db, event.id, MOST_GAMES_OF_A_DRAW)
    return not is_long and round_pages.is_round_up(ctx.db, event.id, round_number)


def touch_newest(ctx: Context, event: Event) -> None:
    """Redraws the event's newest page, which shows the next step."""
    if page_id := round_pages.newest(ctx.db, event.id):
        ctx.touch("round", page_id)


def _post(ctx: Context, roster: Roster, unplayed: Iterable[Pairing], posted: Collection[PageKey]) -> None:
    """Posts the missing pages of these games. An imported round with no game left to play gets no page."""
    event = roster.event
    if event.channel_id and event.status == "running" and roster.format.layout != "positions":
        for key in sorted(set(page_keys(roster, unplayed)).difference(posted)):
            touch_newest(ctx, event)  # It is about to lose its buttons to the new page.
            page_id = round_pages.add(ctx.db, event.id, *key)
            ctx.post("round", page_id, event.channel_id)


def update_one(ctx: Context, roster: Roster, pairing: Pairing) -> None:
    """Redraws the page of a pairing whose result has changed, or posts it if the game is now to be played."""
    posted, (key,) = _posted(ctx, roster.event), page_keys(roster, [pairing])
    if key in posted:
        ctx.touch("round", posted[key])
    elif pairing.round <= roster.event.posted:
        _post(ctx, roster, [now for now in pairings.by_ids(ctx.db, [pairing.id]) if now.is_unplayed], posted)


def update(ctx: Context, state: State, touched: Iterable[Pairing] | None) -> Collection[PageKey]:
    """Posts the pages that are new, takes back those that are empty, and redraws those with a `touched` pairing.

    With None for `touched` it redraws all. It returns the pages that were posted already.
    """
    posted, wanted = _posted(ctx, state.event), set(page_keys(state, state.posted))
    changed = posted.keys() if touched is None else set(page_keys(state, touched))
    for key, page_id in posted.items():
        if key not in wanted:
            round_pages.take_back(ctx.db, page_id)
        if key in changed or key not in wanted:
            ctx.touch("round", page_id)
    _post(ctx, state, state.unplayed, posted)
    return posted.keys()
