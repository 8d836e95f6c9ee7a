"""Which of a file's games the ladder has already. A real rematch must never be taken for one."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from datetime import date, datetime, time
from typing import NamedTuple
from zoneinfo import ZoneInfo

from bot.formats.dates import When
from bot.formats.times import calendar_day, local
from bot.ladder.facts import Lineup, Moment
from bot.ratings.system import DAY
from bot.services.context import Context
from bot.storage import batches, matches, players
from bot.storage.ladders import Ladder
from bot.storage.players import Player

ALREADY_THERE = "Already on the ladder"
WAITING = "Reported but not yet counted, so confirm it in /pending"


class Incoming(NamedTuple):
    row: int
    when: When | None  # As the row has it.
    moment: Moment
    lineup: Lineup
    score: str | None


def identities(ctx: Context, new_guests: Sequence[Player]) -> dict[int, int]:
    """Who counts as whom. A name that is new may be one that was forgotten, so those all count as one."""
    forgotten = [player for player in players.of_server(ctx.db, ctx.server.id) if player.forgotten]
    return players.aliases(ctx.db, ctx.server.id) | {player.id: 0 for player in (*forgotten, *new_guests)}


def _result(lineup: Lineup, alias: dict[int, int]) -> Hashable:
    return lineup._replace(players=tuple(alias.get(player, player) for player in lineup.players)).result_key()


def _clock_face(moment: Moment, was_imported: bool) -> datetime | None:
    """The time as a file would have it, whichever zone the server was in when that was written or read."""
    written = moment.written
    if written is None:  # Format 1 kept no written time, and most of it was read in UTC.
        return local(moment.at, ZoneInfo("UTC")).replace(tzinfo=None) if was_imported else None
    return written if isinstance(written, datetime) else datetime.combine(written, time(23, 59, 59))


class _Times(NamedTuple):
    """Three ways for two games to share a time, the surest first."""

    instant: int
    clock: datetime | None
    day: date


class _Held(NamedTuple):
    """A match on the ladder, as it is now or as it was first entered."""

    id: int
    is_open: bool
    is_first_form: bool
    times: _Times
    result: Hashable


def of_dated(ctx: Context, ladder: Ladder, games: Sequence[Incoming], alias: dict[int, int]) -> dict[int, str]:
    """Row numbers, with why. Each match on the ladder cancels one row with its day, players and result.

    A corrected match also answers to its first form, and a voided import still counts, so that importing
    a file again does not bring its mistakes back.
    """
    zone = ctx.server.zone
    undone = {batch.id for batch in batches.of_server(ctx.db, ctx.server.id) if batch.undone}
    start, end = min(game.moment.at for game in games) - 2 * DAY, max(game.moment.at for game in games) + 2 * DAY
    held = []
    for match in matches.on_ladder(ctx.db, ctx.server.id, ladder.id, start, end):
        if match.stands or (match.batch_id and match.batch_id not in undone):
            forms = [(match.moment, match.lineup), *([match.as_first_entered()] if match.first_form else [])]
            for number, (moment, lineup) in enumerate(forms):
                when = _Times(moment.at, _clock_face(moment, match.batch_id is not None), calendar_day(moment, zone))
                held.append(_Held(match.id, match.is_open, number > 0, when, _result(lineup, alias)))
    held.sort(key=lambda form: (not form.is_first_form, not form.is_open))  # The last is taken first.
    repeats: dict[int, str] = {}
    taken = set()
    for way in range(len(_Times._fields)) if held else ():
        candidates = defaultdict(list)
        for form in held:
            if form.times[way] is not None:
                candidates[form.times[way], form.result].append(form)
        for game in games:
            clock = game.when.replace(tzinfo=None) if isinstance(game.when, datetime) else None
            when = _Times(game.moment.at, clock, calendar_day(game.moment, zone))
            found = candidates.get((when[way], _result(game.lineup, alias)), [])
            while found and game.row not in repeats:
                if (same := found.pop()).id not in taken:
                    taken.add(same.id)
                    repeats[game.row] = WAITING if same.is_open else ALREADY_THERE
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
