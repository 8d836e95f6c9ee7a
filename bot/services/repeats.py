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
from bot.storage.players import Player

ALREADY_THERE = "Already on the ladder"
WAITING = "Reported but not yet counted, so confirm it in /pending"


class Incoming(NamedTuple):
    row: int
    at: int
    lineup: Lineup
    score: str | None


def identities(ctx: Context, new_guests: Sequence[Player]) -> dict[int, int]:
    """Who counts as whom. A name that is new may be one that was forgotten, so those all count as one."""
    forgotten = [player for player in players.of_server(ctx.db, ctx.server.id) if player.forgotten]
    return players.aliases(ctx.db, ctx.server.id) | {player.id: 0 for player in (*forgotten, *new_guests)}


def _result(lineup: Lineup, alias: dict[int, int]) -> Hashable:
    return lineup._replace(players=tuple(alias.get(player, player) for player in lineup.players)).result_key()


def of_dated(ctx: Context, ladder: Ladder, games: Sequence[Incoming], alias: dict[int, int]) -> dict[int, str]:
    """Row numbers, with why. Each match on the ladder cancels one row with its day, players and result.

    A corrected match also answers to its first form, and a voided import still counts, so that importing
    a file again does not bring its mistakes back.
    """
    zone = ctx.server.zone
    undone = {batch.id for batch in batches.of_server(ctx.db, ctx.server.id) if batch.undone}

    def key(at: int, lineup: Lineup) -> Hashable:
        return local(at, zone).date(), _result(lineup, alias)

    held: Counter[Hashable] = Counter()
    waiting: Counter[Hashable] = Counter()
    became: defaultdict[Hashable, list[Hashable]] = defaultdict(list)
    start, end = min(game.at for game in games) - 2 * DAY, max(game.at for game in games) + 2 * DAY
    for match in matches.on_ladder(ctx.db, ctx.server.id, ladder.id, start, end):
        if match.stands or (match.batch_id and match.batch_id not in undone):
            held[today := key(match.played_at, match.lineup)] += 1
            if match.is_open:
                waiting[today] += 1
            if match.first_form:
                became[key(*match.as_first_entered())].append(today)
    repeats: dict[int, str] = {}
    for by_first_form in (False, True) if became else (False,) if held else ():
        for game in games:
            own = key(game.at, game.lineup)
            found = next((k for k in (became.get(own, ()) if by_first_form else (own,)) if held[k]), None)
            if found and game.row not in repeats:
                repeats[game.row] = WAITING if held[found] <= waiting[found] else ALREADY_THERE
                held[found] -= 1
    return repeats


def of_undated(ctx: Context, ladder: Ladder, games: Sequence[Incoming], alias: dict[int, int]) -> dict[int, str]:
    """Row numbers, with why. With no dates, only whole earlier imports at the start of the file can be told apart."""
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
    return {game.row: ALREADY_THERE for game in games[:known]}
