"""Exporting a ladder's history as rows from which an import can rebuild it, and its games as PGN."""

import heapq
import json
from collections.abc import Iterator, Sequence
from decimal import Decimal
from zoneinfo import ZoneInfo

from bot.formats.files import pgn
from bot.formats.files.reading import SeasonRow
from bot.formats.files.writing import Cell
from bot.formats.lineups import write_places, write_side
from bot.formats.times import calendar_day, local
from bot.ladder.facts import BEGINNING, FOUNDING, HOME_SIDES, Moment, RatingSet, RuleChange, Ruling
from bot.language import speaking, tr_count
from bot.ratings import registry
from bot.ratings.games import RESULTS
from bot.services.core.context import Context
from bot.storage import matches, pairings, players, rulings
from bot.storage.ladders import Ladder
from bot.storage.matches import Match

_COLUMNS = (
    "date",
    "player1",
    "player2",
    "result",
    "score",
    "match",
    "places",
    "record_kind",
    "rating",
    "record_detail",
    "side",
    "record_time",
    "record_points",
    "event",
    "game",
)
_SIDES = {home: side for side, home in HOME_SIDES.items()}
_PGN_RESULTS = {1.0: "1-0", 0.5: "1/2-1/2", 0.0: "0-1"}


Span = tuple[tuple[int, int], tuple[int, int]]  # A season's two exclusive bounds, each a fact's (time, entry).


def _counted(ctx: Context, ladder: Ladder, season: Span | None, title_id: int | None) -> Iterator[Match]:
    if season is None:
        return matches.counted(ctx.db, ladder.id, title_id)
    start, end = season
    within = matches.counted_between(ctx.db, ladder.id, start[0], end[0], title_id)
    return (match for match in within if start < match.key < end)


def _names(ctx: Context) -> dict[int, str]:
    return {player.id: player.name for player in players.of_server(ctx.db, ctx.server.id)}


def _rulings_that_matter(ctx: Context, ladder: Ladder) -> list[Ruling]:
    """Returns the rulings to export. Of several first rules, or one player's starting ratings, only the last counts."""
    first_rules, starts, later = [], {}, []
    for fact in rulings.since(ctx.db, ladder.id) or [RuleChange(FOUNDING, 0, ctx.system(ladder))]:
        if fact.at == FOUNDING:
            first_rules.append(fact)
        elif isinstance(fact, RatingSet) and fact.at == BEGINNING:
            starts[fact.player] = fact
        else:
            later.append(fact)
    return [*first_rules[-1:], *sorted(starts.values(), key=lambda fact: fact.entry), *later]


def history_rows(ctx: Context, ladder: Ladder, season: Span | None, title_id: int | None) -> Iterator[Sequence[Cell]]:
    """Yields the headings, and then a row for each counted match and ruling.

    A `season` yields only its matches. A title yields the facts of its own table, so it has no set ratings.
    """

    def order(fact: Match | Ruling) -> tuple[int, int]:
        return fact.key if isinstance(fact, Match) else (fact.at, fact.entry)

    yield _COLUMNS
    name_of, event_rounds = _names(ctx), pairings.event_rounds(ctx.db, ctx.server.id)
    played: Iterator[Match | Ruling] = _counted(ctx, ladder, season, title_id)
    ruled = [] if season else _rulings_that_matter(ctx, ladder)
    ruled = [ruling for ruling in ruled if not (title_id and isinstance(ruling, RatingSet))]
    for done, fact in enumerate(heapq.merge(ruled, played, key=order)):
        if done % 10_000 == 0:
            with speaking(ctx.language):  # The rows are written in English, and this is for whoever waits.
                ctx.caller.progress(tr_count("Writing: {count} row", "Writing: {count} rows", done))
        cells = _match_cells(fact, name_of) if isinstance(fact, Match) else _ruling_cells(fact, name_of)
        if isinstance(fact, Match) and fact.id in event_rounds:
            cells["event"], _ = event_rounds[fact.id]
        if fact.moment.at > BEGINNING:
            cells |= _time_cells(fact.moment, ctx.server.zone)
        yield [cells.get(column) for column in _COLUMNS]


def _time_cells(moment: Moment, zone: ZoneInfo) -> dict[str, Cell]:
    # The time carries its UTC offset, so that it survives a clock change and a spreadsheet leaves it as text.
    instant = local(moment.at, zone).isoformat(" ", "milliseconds" if moment.at % 1000 else "seconds")
    return {"date": str(moment.written), "record_time": instant} if moment.is_date_only else {"date": instant}


def _sides(match: Match, name_of: dict[int, str]) -> list[str]:
    return [write_side([name_of[player] for player in side]) for side in match.lineup.sides]


def _match_cells(match: Match, name_of: dict[int, str]) -> dict[str, Cell]:
    cells: dict[str, Cell] = {"match": match.number, "record_kind": "match", "record_detail": match.online_id}
    cells["game"] = match.title
    is_free_for_all = len(match.lineup.shape.sizes) > 2
    if match.lineup.points and not match.score:  # The points follow the order in which the row names the sides.
        sides = list(zip(match.lineup.shape.places, match.lineup.points, strict=True))
        sides = sorted(sides, key=lambda side: side[0]) if is_free_for_all else sides
        cells["record_points"] = "; ".join(f"{points:.13g}" for _, points in sides)
    if is_free_for_all:
        return cells | {"places": write_places(match.lineup, name_of.__getitem__)}
    first, second = _sides(match, name_of)
    # The result is a word and the score has en dashes, because a spreadsheet turns 1-0 and 3-1 into dates.
    result, score = RESULTS[match.lineup.shape.seats[0].outcome], match.score and match.score.replace("-", "–")
    side = None if match.lineup.home is None else _SIDES[match.lineup.home]
    return cells | {"player1": first, "player2": second, "result": result, "score": score, "side": side}


def _ruling_cells(ruling: Ruling, name_of: dict[int, str]) -> dict[str, Cell]:
    if isinstance(ruling, RatingSet):
        exact = f"{Decimal(repr(ruling.rating)).normalize():f}"
        return {"record_kind": "rating", "player1": name_of[ruling.player], "rating": exact}
    if isinstance(ruling, RuleChange):
        return {"record_kind": "rules", "record_detail": registry.dumps(ruling.system)}
    season = SeasonRow(ruling.name, ruling.reset, ruling.qualify_games, ruling.inactive_days, ruling.qualify_opponents)
    return {"record_kind": "season", "record_detail": json.dumps(season._asdict(), ensure_ascii=False)}


def _pgn_tags(match: Match, event: str, stage: object, zone: ZoneInfo, name_of: dict[int, str]) -> dict[str, str]:
    sides, white = _sides(match, name_of), match.lineup.home or 0
    first_score = match.lineup.shape.seats[0].outcome
    tags = {
        "Event": event,
        "Site": "?",
        "Date": f"{calendar_day(match.moment, zone):%Y.%m.%d}",
        "Round": str(stage),
        "White": sides[white],
        "Black": sides[1 - white],
        "Result": _PGN_RESULTS[1 - first_score if white else first_score],
    }
    if match.moment.is_date_only:
        tags[pgn.ORDER_TAG] = local(match.played_at, zone).isoformat()
    else:
        utc = local(match.played_at, ZoneInfo("UTC"))
        tags |= {"UTCDate": f"{utc:%Y.%m.%d}", "UTCTime": f"{utc:%H:%M:%S}"}
    if match.online_id:
        tags["Link"] = match.online_id
    if match.lineup.home is None:
        tags[pgn.COLOURS_TAG] = pgn.COLOURS_UNKNOWN
    return tags


def pgn_games(ctx: Context, ladder: Ladder, season: Span | None, title_id: int | None) -> Iterator[dict[str, str]]:
    """Yields the PGN tags of each counted match that has two sides."""
    name_of, event_rounds = _names(ctx), pairings.event_rounds(ctx.db, ctx.server.id)
    for match in _counted(ctx, ladder, season, title_id):
        if len(match.lineup.sides) == 2:
            event, stage = event_rounds.get(match.id, (ladder.name, "-"))
            yield _pgn_tags(match, event, stage, ctx.server.zone, name_of)
