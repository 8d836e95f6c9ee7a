"""Checking a server's file, and that its cached ratings equal a replay from the first fact."""

import asyncio
from collections.abc import Sequence
from functools import partial
from itertools import zip_longest
from math import isclose

from bot.ladder.facts import FOUNDING
from bot.ladder.replay import SEASON_ENDED, Standing, replay
from bot.ratings.registry import DEFAULT_SYSTEM
from bot.services.core.context import Context
from bot.services.core.runner import Runner
from bot.storage import cache, files, history, rulings, servers, standings, trails
from bot.storage.connections import explained_troubles
from bot.storage.ladders import Ladder
from bot.storage.server_file import connect_to_server
from bot.storage.servers import Holding

# Two machines' maths libraries may differ in a float's last bits.
TOLERANCE = 1e-6


def _same(one: Sequence[float] | None, other: Sequence[float] | None) -> bool:
    if one == other or one is None or other is None:
        return one == other
    return all(isclose(a, b, rel_tol=0, abs_tol=TOLERANCE) for a, b in zip(one, other, strict=True))


def _is_sound(ctx: Context, ladder: Ladder) -> bool:
    """Returns whether the ladder's cached trails and tables equal a full replay, with no row to spare."""
    db = ctx.db
    stored = {player: trails.of_player(db, ladder.id, player) for player in trails.players_since(db, ladder.id)}
    table: dict[int, Standing] = {}
    expected, seasons = [], {season.entry: season for season in rulings.seasons(db, ladder.id)}
    for player, standing in replay(history.facts_since(db, ladder, FOUNDING), DEFAULT_SYSTEM, table):
        if player not in stored or not _same(next(stored[player], None), standing):
            return False
        if standing.cause == SEASON_ENDED:
            expected.append(standings.as_stored(db, ladder, player, standing, seasons[standing.entry]))
    expected += [standings.as_stored(db, ladder, player, standing) for player, standing in table.items()]
    nothing_more = not any(next(rest, None) for rest in stored.values())
    return nothing_more and all(_same(*pair) for pair in zip_longest(sorted(expected), standings.stored(db, ladder.id)))


def unsound_ladders(ctx: Context) -> list[Ladder]:
    return [ladder for ladder in ctx.ladders if not _is_sound(ctx, ladder)]


async def check_server(runner: Runner) -> tuple[Holding | None, list[Ladder]]:
    """Checks the server's file thoroughly, and raises Damaged if it fails.

    Returns what the server holds, and the ladders whose cached ratings differ from a replay.
    """
    server_id = runner.caller.server_id
    file = files.server_path(runner.database.path, server_id)
    with explained_troubles(f"Check {file}."):
        await asyncio.to_thread(lambda: connect_to_server(file, server_id, "thorough").close())
    held = await runner.file.read(partial(servers.holding, server_id=server_id))
    return held, await runner.read(unsound_ladders)


def rebuild(ctx: Context, ladder: Ladder) -> None:
    cache.rebuild(ctx.db, ladder)
    servers.touch(ctx.db, ctx.server.id)
