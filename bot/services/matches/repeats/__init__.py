"""Finds the rows of a file or a sheet that are stored already.

A row *surely is* a match that has exactly its players, result and day. It *may be* a match by the rule in
`same_game.py`, except that a match of another day must have the same result too, since the rows are not asked about
one by one. Where both have an online game's id, that alone decides. A row is never surely a match of another title. A
batch is the matches of one earlier import.
"""

from collections.abc import Sequence

from bot.services.core.context import Context
from bot.services.matches.repeats.dates import Dates
from bot.services.matches.repeats.likeness import Likeness
from bot.services.matches.repeats.order import Order
from bot.services.matches.repeats.pairs import Pairs, Repeat, RowFacts
from bot.services.matches.same_game import Game, Identities
from bot.storage import batches
from bot.storage.ladders import Ladder


def find(
    ctx: Context, ladder: Ladder, games: Sequence[Game], who: Identities, known: RowFacts, *, dated: bool
) -> tuple[dict[int, Repeat], int]:
    """Returns the repeats by row, and how many more rows would be repeats if their board did not rule it out."""
    if not games:
        return {}, 0
    pairs = Pairs(ctx, ladder, games, who, known)
    dated_rows, lists = Dates(pairs), Order(pairs)
    pairs.by_online_id()
    if known.as_dated:
        if not dated:
            lists.by_beginning()  # This goes first, since a row paired by its date would leave a gap in its batch.
        dated_rows.by_date(known.as_dated, except_batches=batches.undated(ctx.db, ctx.server.id))
    if dated:
        dated_rows.by_date(games)
    else:
        lists.by_beginning()
    lists.by_order(known.as_dated, dated=dated)
    if not (dated or known.as_dated):
        lists.by_lost_dates()
    on_other_boards = pairs.release_ruled_out()
    Likeness(pairs).by_likeness()
    return pairs.found, on_other_boards
