"""Which of a file's games the ladder has already. A real rematch must never be taken for one."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from typing import NamedTuple

from bot.formats.times import local
from bot.ladder.facts import Lineup
from bot.ratings.system import DAY
from bot.services.context import Context
from bot.storage import batches, matches, players
from bot.storage.ladders import Ladder


class Incoming(NamedTuple):
    row: int
    at: int
    lineup: Lineup
    score: str | None


def _result(lineup: Lineup, alias: dict[int, int]) -> Hashable:
    return lineup._replace(players=tuple(alias.get(player, player) for player in lineup.players)).result_key()


def of_dated(ctx: Context, ladder: Ladder, games: Sequence[Incoming]) -> set[int]:
    """Row numbers. Each match on the ladder cancels one row with its day, players and result.

    A corrected match also answers to its first form, and a voided import still counts, so that importing
    a file again does not bring its mistakes back.
    """
    alias, zone = players.aliases(ctx.db, ctx.server.id), ctx.server.zone
    undone = {batch.id for batch in batches.of_server(ctx.db, ctx.server.id) if batch.undone}

    def key(at: int, lineup: Lineup) -> Hashable:
        return local(at, zone).date(), _result(lineup, alias)

    held: Counter[Hashable] = Counter()
    became: defaultdict[Hashable, list[Hashable]] = defaultdict(list)
    start, end = min(game.at for game in games) - 2 * DAY, max(game.at for game in games) + 2 * DAY
    for match in matches.on_ladder(ctx.db, ctx.server.id, ladder.id, start, end):
        if match.is_open or match.status == "counted" or (match.batch_id and match.batch_id not in undone):
            held[today := key(match.played_at, match.lineup)] += 1
            if match.first_form:
                became[key(*match.as_first_entered())].append(today)
    repeats: set[int] = set()
    for by_first_form in (False, True) if became else (False,) if held else ():
        for game in games:
            own = key(game.at, game.lineup)
            found = next((k for k in (became.get(own, ()) if by_first_form else (own,)) if held[k]), None)
            if found and game.row not in repeats:
                held[found] -= 1
                repeats.add(game.row)
    return repeats


def of_undated(ctx: Context, ladder: Ladder, games: Sequence[Incoming]) -> set[int]:
    """Row numbers. With no dates, only whole earlier imports at the start of the file can be told apart."""
    alias = players.aliases(ctx.db, ctx.server.id)
    incoming = [_result(game.lineup, alias) for game in games]
    known = 0
    for batch in batches.of_server(ctx.db, ctx.server.id):
        if batch.ladder_id == ladder.id and not (batch.dated or batch.undone):
            earlier = [
                {_result(match.as_first_entered()[1], alias), _result(match.lineup, alias)}
                for match in matches.of_batch(ctx.db, batch.id)
            ]
            rows = incoming[known : known + len(earlier)]
            if len(rows) == len(earlier) and all(row in forms for row, forms in zip(rows, earlier, strict=True)):
                known += len(earlier)
    return {game.row for game in games[:known]}
