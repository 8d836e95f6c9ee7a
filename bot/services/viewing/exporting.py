"""Taking a ladder out: its standings, or the whole history that rebuilds it."""

import heapq
import json
import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import Literal, NamedTuple
from zoneinfo import ZoneInfo

from bot.errors import Refusal
from bot.formats.files import pgn, writing
from bot.formats.files.columns import STANDINGS_HEADER
from bot.formats.files.reading import SeasonRow
from bot.formats.files.writing import Cell
from bot.formats.lineups import write_places, write_side
from bot.formats.times import calendar_day, local
from bot.ladder.facts import BEGINNING, FOUNDING, HOME_SIDES, Moment, RatingSet, RuleChange, Ruling
from bot.ratings import registry
from bot.ratings.games import RESULTS
from bot.services.context import Context, LadderChoice
from bot.services.events import exporting as event_files
from bot.services.events.state import EventChoice, load
from bot.storage import matches, pairings, players, rulings, standings
from bot.storage.ladders import Ladder
from bot.storage.matches import Match

What = Literal["standings", "matches", "event-pairings", "event-table"]
Format = Literal["csv", "xlsx", "pgn", "trf"]

_MATCHES = (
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
)
_SIDES = {home: side for side, home in HOME_SIDES.items()}
_PGN_RESULTS = {1.0: "1-0", 0.5: "1/2-1/2", 0.0: "0-1"}


class ExportFile(NamedTuple):
    name: str
    data: bytes
    note: str = ""


def _file_name(subject: str, what: What, file_format: Format) -> str:
    return f"{re.sub('[^A-Za-z0-9]+', '-', subject).strip('-') or 'ladder'}-{what}.{file_format}"


def _of_event(ctx: Context, what: What, file_format: Format, choice: EventChoice) -> ExportFile:
    state = load(ctx, choice, or_newest=True)
    name = _file_name(state.event.name, what, file_format)
    if file_format == "trf":
        return ExportFile(name, event_files.as_trf(ctx, state))
    if file_format == "pgn":
        raise Refusal("PGN is for matches. For an event, choose trf, csv or xlsx.")
    rows = event_files.table_rows(state) if what == "event-table" else event_files.pairing_rows(state)
    return ExportFile(name, writing.write_csv(rows) if file_format == "csv" else writing.write_xlsx(rows, what))


def export(
    ctx: Context, what: What, file_format: Format, choice: LadderChoice, event: EventChoice = None
) -> ExportFile:
    ctx.require_organiser("export a ladder; /privacy export gives you your own data")
    if what.startswith("event") or file_format == "trf":
        return _of_event(ctx, what, file_format, event)
    if event:
        raise Refusal("The event option goes with event-pairings or event-table. Choose one of those.")
    ladder = ctx.ladder(choice)
    name = _file_name(ladder.name, what, file_format)
    name_of = {player.id: player.name for player in players.of_server(ctx.db, ctx.server.id)}
    if file_format == "pgn":
        if what == "standings":
            raise Refusal("PGN holds games, not standings. Choose csv or xlsx.")
        note = "PGN holds only matches between two sides. For the whole ladder, with set ratings and seasons, use csv."
        return ExportFile(name, writing.write_pgn(_pgn_games(ctx, ladder, name_of)), note)
    rows = _standing_rows(ctx, ladder) if what == "standings" else _history_rows(ctx, ladder, name_of)
    return ExportFile(name, writing.write_csv(rows) if file_format == "csv" else writing.write_xlsx(rows, what))


def _standing_rows(ctx: Context, ladder: Ladder) -> Iterator[Sequence[Cell]]:
    yield STANDINGS_HEADER
    scope = standings.scope_of(ctx.db, ladder)
    for section in standings.Section:
        for row in standings.rows(ctx.db, scope, section):
            yield row.rank, row.name, row.rating, row.games, row.wins, row.draws, row.losses, section.name.lower()


def _rulings_that_matter(ctx: Context, ladder: Ladder) -> list[Ruling]:
    """Of several first rules, or one player's several starting ratings, only the last ever took effect."""
    first_rules, starts, later = [], {}, []
    for fact in rulings.since(ctx.db, ladder.id) or [RuleChange(FOUNDING, 0, ctx.system(ladder))]:
        if fact.at == FOUNDING:
            first_rules.append(fact)
        elif isinstance(fact, RatingSet) and fact.at == BEGINNING:
            starts[fact.player] = fact
        else:
            later.append(fact)
    return [*first_rules[-1:], *sorted(starts.values(), key=lambda fact: fact.entry), *later]


def _history_rows(ctx: Context, ladder: Ladder, name_of: dict[int, str]) -> Iterator[Sequence[Cell]]:
    def order(fact: Match | Ruling) -> tuple[int, int]:
        return fact.key if isinstance(fact, Match) else (fact.at, fact.entry)

    yield _MATCHES
    event_of = pairings.event_names(ctx.db, ctx.server.id)
    played: Iterator[Match | Ruling] = matches.counted(ctx.db, ladder.id)
    for done, fact in enumerate(heapq.merge(_rulings_that_matter(ctx, ladder), played, key=order)):
        if done % 10_000 == 0:
            ctx.caller.progress(f"Writing: {done} rows")
        cells = _match_cells(fact, name_of) if isinstance(fact, Match) else _ruling_cells(fact, name_of)
        if isinstance(fact, Match):
            cells["event"] = event_of.get(fact.id)
        if fact.moment.at > BEGINNING:
            cells |= _time_cells(fact.moment, ctx.server.zone)
        yield [cells.get(column) for column in _MATCHES]


def _time_cells(moment: Moment, zone: ZoneInfo) -> dict[str, Cell]:
    # With its offset, so that it survives a clock change and a spreadsheet leaves it as text.
    instant = local(moment.at, zone).isoformat(" ", "milliseconds" if moment.at % 1000 else "seconds")
    return {"date": str(moment.written), "record_time": instant} if moment.is_date_only else {"date": instant}


def _sides(match: Match, name_of: dict[int, str]) -> list[str]:
    return [write_side([name_of[player] for player in side]) for side in match.lineup.sides]


def _match_cells(match: Match, name_of: dict[int, str]) -> dict[str, Cell]:
    cells: dict[str, Cell] = {"match": match.number, "record_kind": "match"}
    is_field = len(match.lineup.shape.sizes) > 2
    if match.lineup.points and not match.score:  # In the order in which the row names the sides.
        sides = list(zip(match.lineup.shape.places, match.lineup.points, strict=True))
        sides = sorted(sides, key=lambda side: side[0]) if is_field else sides
        cells["record_points"] = "; ".join(f"{points:.13g}" for _, points in sides)
    if is_field:
        return cells | {"places": write_places(match.lineup, name_of.__getitem__)}
    first, second = _sides(match, name_of)
    # Words and en dashes, because a spreadsheet turns 1-0 and 3-1 into dates.
    result, score = RESULTS[match.lineup.shape.seats[0].outcome], match.score and match.score.replace("-", "–")
    side = None if match.lineup.home is None else _SIDES[match.lineup.home]
    return cells | {"player1": first, "player2": second, "result": result, "score": score, "side": side}


def _ruling_cells(ruling: Ruling, name_of: dict[int, str]) -> dict[str, Cell]:
    if isinstance(ruling, RatingSet):
        exact = f"{Decimal(repr(ruling.rating)).normalize():f}"
        return {"record_kind": "rating", "player1": name_of[ruling.player], "rating": exact}
    if isinstance(ruling, RuleChange):
        return {"record_kind": "rules", "record_detail": registry.dumps(ruling.system)}
    season = SeasonRow(ruling.name, ruling.reset, ruling.qualify_games, ruling.inactive_days)
    return {"record_kind": "season", "record_detail": json.dumps(season._asdict(), ensure_ascii=False)}


def _pgn_tags(match: Match, ladder: Ladder, zone: ZoneInfo, name_of: dict[int, str]) -> dict[str, str]:
    sides, white = _sides(match, name_of), match.lineup.home or 0
    first_score = match.lineup.shape.seats[0].outcome
    tags = {
        "Event": ladder.name,
        "Site": "?",
        "Date": f"{calendar_day(match.moment, zone):%Y.%m.%d}",
        "Round": "-",
        "White": sides[white],
        "Black": sides[1 - white],
        "Result": _PGN_RESULTS[1 - first_score if white else first_score],
    }
    if match.moment.is_date_only:
        tags[pgn.ORDER_TAG] = local(match.played_at, zone).isoformat()
    else:
        utc = local(match.played_at, ZoneInfo("UTC"))
        tags |= {"UTCDate": f"{utc:%Y.%m.%d}", "UTCTime": f"{utc:%H:%M:%S}"}
    if match.lineup.home is None:
        tags[pgn.COLOURS_TAG] = pgn.COLOURS_UNKNOWN
    return tags


def _pgn_games(ctx: Context, ladder: Ladder, name_of: dict[int, str]) -> Iterator[dict[str, str]]:
    for match in matches.counted(ctx.db, ladder.id):
        if len(match.lineup.sides) == 2:
            yield _pgn_tags(match, ladder, ctx.server.zone, name_of)
