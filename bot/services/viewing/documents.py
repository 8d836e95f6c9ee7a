"""A ladder as a document: its table, its recent results, and its web page, which also shows its events and series."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import islice, takewhile

from bot.durations import DAY
from bot.figures import whole
from bot.formats.times import day_label
from bot.ladder.facts import END, Moment
from bot.ladder.replay import Standing, replay
from bot.ladder.statistics import gained
from bot.render.document import Column, Document, Table, Value
from bot.render.pages import MOST_ROWS
from bot.services.core import costs, people
from bot.services.core.context import FIRST_LADDER, Context
from bot.services.events import documents as event_documents
from bot.services.events import series_documents
from bot.services.events.loading import load
from bot.services.events.series import table as series_table
from bot.services.viewing import leaderboards, ratings
from bot.services.viewing.ratings import Ratings
from bot.storage import events, matches, rulings, series, standings, trails
from bot.storage.ladders import Ladder
from bot.storage.matches import Match
from bot.storage.standings import RANKED_DECIMALS, Row, Section
from bot.words import counted, shortened

WEEK = 7 * DAY
RECENT_RESULTS = 12
TREND_GAMES = 60
LONGEST_TITLE = 24  # In a list of results, where a longer one would squeeze the players' names.
PAGE_EVENTS, PAGE_SERIES = 6, 3
_STANDINGS = (
    Column("rank", "#"),
    Column(None, "", "move"),
    Column("player", "Player", "name"),
    Column("rating", "Rating", "rating"),
    Column(None, "Week", "change"),
    Column("games", "Games", is_detail=True),
    Column("wins", "Won", is_detail=True),
    Column("draws", "Drawn", is_detail=True),
    Column("losses", "Lost", is_detail=True),
    Column("status", None, "text"),
)
_RESULTS = (
    Column(None, "Date", "text", is_detail=True),
    Column(None, "Player", "name"),
    Column(None, "", "mark"),
    Column(None, "Opponent", "name"),
)
_TITLE = Column(None, "Game", "text")


def footer(ctx: Context) -> str:
    return f"Club Ladder · {ctx.time_label(Moment(ctx.now))}"


def _table_a_week_ago(ctx: Context, table: Ratings, rows: Sequence[Row]) -> dict[int, Standing]:
    """Returns the standings of these players a week ago, leaving out anyone who was not in the table yet.

    A starting rating is dated before every match, but its player joined the table only when it was entered.
    """
    ladder, since = table.selection.ladder, ctx.now - WEEK
    then = trails.table_before(table.db, ladder.id, (row.player_id for row in rows), (since, 0))
    return {p: old for p, old in then.items() if old.games or rulings.first_seeded(ctx.db, ladder.id, p) < since}


def _ranks_a_week_ago(ctx: Context, ladder: Ladder, rows: Sequence[Row], then: dict[int, Standing]) -> dict[int, int]:
    """Returns last week's ranks among the players who are ranked today.

    Any season's reset since then is applied to the old ratings first, so that a reset does not show as a move.
    """
    ended = rulings.seasons(ctx.db, ladder.id, ctx.now - WEEK)
    if any(season.reset == "full" for season in ended):
        return {}  # A full reset made everyone level, so there is no place to have moved from.
    table = {row.player_id: then[row.player_id] for row in rows if row.rank and row.player_id in then}
    table |= dict(replay(ended, ctx.system(ladder), dict(table)))
    ratings = {p: round(old.rating, RANKED_DECIMALS) for p, old in table.items() if old.games >= ladder.qualify_games}
    ranks = {rating: rank for rank, rating in reversed(list(enumerate(sorted(ratings.values(), reverse=True), 1)))}
    return {player: ranks[rating] for player, rating in ratings.items()}


def _last_week(ctx: Context, table: Ratings, rows: Sequence[Row]) -> dict[int, tuple[Value, Value]]:
    """Returns, by player, the places gained in the last week and the rating points won in its games."""
    ladder, then, since = table.selection.ladder, _table_a_week_ago(ctx, table, rows), ctx.now - WEEK
    old_ranks = _ranks_a_week_ago(ctx, ladder, rows, then)
    moved: dict[int, tuple[Value, Value]] = {}
    for row in rows:
        if row.player_id not in then:
            moved[row.player_id] = None, "new"
            continue
        trail = trails.newest_first(table.db, ladder.id, row.player_id)
        week = takewhile(lambda standing: standing.at >= since, trail)
        places = old_ranks[row.player_id] - row.rank if row.rank and row.player_id in old_ranks else None
        moved[row.player_id] = places, gained(list(week), (since, 0), (END, 0))
    return moved


def standings_table(ctx: Context, table: Ratings, *, for_files: bool = False) -> Table:
    """Returns today's table or a season's final one, with each player's games of that season, as on the leaderboard.

    `for_files` is for CSV and xlsx. It adds the retired players, and today's table then counts the games of all
    seasons.
    """
    (ladder, season, _, title), scope, db = table
    rows = [
        row for section in (Section if for_files else standings.LISTED) for row in standings.rows(db, scope, section)
    ]
    ctx.expect(min(len(rows), MOST_ROWS) * costs.LISTED_PLAYER)
    has_movement = not (for_files or season)
    moved = _last_week(ctx, table, rows[:MOST_ROWS]) if has_movement else {}
    cells: list[Sequence[Value]] = []
    breaks: dict[str, int] = {}
    headings, system = leaderboards.headings(scope), ctx.system(ladder)
    doubtful = {row.player_id for row in rows if has_movement and system.is_provisional(row.games, row.deviation)}
    for row in rows:
        if row.section in headings:
            breaks.setdefault(headings[row.section], len(cells))
        record = row.season_games, row.season_wins, row.season_draws, row.season_losses
        if for_files and not season:
            record = row.games, row.wins, row.draws, row.losses
        places, points = moved.get(row.player_id, (None, None))
        rating = f"{whole(row.rating)}?" if row.player_id in doubtful else row.rating
        cells.append((row.rank, places, row.name, rating, points, *record, row.section.name.lower()))
    columns = [column if has_movement or column.key else column._replace(heading=None) for column in _STANDINGS]
    notes = ["Arrows show places moved in seven days, and Week the points from games."] if has_movement and rows else []
    if title:
        notes.append(f"Ratings come from the matches of {title.name} alone.")
    if doubtful:
        notes.append("A rating with ? is provisional.")
    if leaderboards.counts_rivals(rows):
        notes.append("Won, Drawn and Lost count rivals.")
    if scope.previous_season and not season:
        notes.append("Games are this season's.")
    note = " ".join(notes) if rows else "Nobody has played yet."
    return Table("", columns, cells, {index: heading for heading, index in breaks.items()}, note=note)


def results_table(ctx: Context, title: str, played: Iterable[Match]) -> Table:
    found = list(played)
    known = people.by_ids(ctx, {player for match in found for player in match.lineup.players})
    has_titles, rows = any(match.title for match in found), []
    for match in found:
        lineup = match.lineup
        order = sorted(range(len(lineup.sides)), key=lineup.shape.places.__getitem__)
        first, *others = (" + ".join(known[player].name for player in lineup.sides[side]) for side in order)
        is_level = lineup.shape.places[order[0]] == lineup.shape.places[order[1]]
        middle = "drew with" if is_level else "beat"
        if lineup.points and len(order) == 2 and not is_level:
            middle = "–".join(f"{lineup.points[side]:.10g}" for side in order)
        rest = ", ".join(others[:3]) + (f" and {len(others) - 3} more" if len(others) > 3 else "")
        cells = day_label(match.moment, ctx.server.zone), first, middle, rest
        rows.append((*cells, shortened(match.title or "", LONGEST_TITLE)) if has_titles else cells)
    return Table(title, (*_RESULTS, _TITLE) if has_titles else _RESULTS, rows)


def ladder_document(ctx: Context, rated: Ratings) -> Document:
    (ladder, season, tag, title), table = rated.selection, standings_table(ctx, rated)
    of_title = f": {title.name}" if title else ""
    players = (f"{tag.name}: " if tag else "") + counted(len(table.rows), "player")
    if season:
        rules = rulings.system_before(ctx.db, ladder.id, (season.at, season.entry)).describe()
        subtitle = f"Final table of {ladder.name}, {day_label(season.moment, ctx.server.zone)} · {players} · {rules}"
        return Document(season.name + of_title, subtitle, [table], footer(ctx))
    latest = matches.latest(ctx.db, ladder.id, END, RECENT_RESULTS, rated.selection.title_id)
    recent = results_table(ctx, "Recent results", latest)
    subtitle = f"{day_label(Moment(ctx.now), ctx.server.zone)} · {players} · {ctx.system(ladder).describe()}"
    blocks = [table, recent] if recent.rows and not tag else [table]
    return Document(_heading(ladder) + of_title, subtitle, blocks, footer(ctx))


def _heading(ladder: Ladder) -> str:
    return "Club ladder" if ladder.name == FIRST_LADDER else ladder.name


def _trend(ctx: Context, ladder: Ladder, player: int) -> list[float]:
    """Returns the player's latest ratings, oldest first, for the small chart in their row of the web page."""
    newest = list(islice(trails.newest_first(ctx.db, ladder.id, player), TREND_GAMES))
    start = [newest[-1].before] if newest and newest[-1].from_match else []
    return [*start, *(standing.rating for standing in reversed(newest))]


def _series_for_a_page(ctx: Context, ladder: Ladder) -> list[Document]:
    """Returns the ladder's newest series. One that has an event on another ladder needs that to be published too."""
    may_show, found = {ladder.id, *(other.id for other in ctx.ladders if other.publish)}, list[Document]()
    for each in series.of_server(ctx.db, ctx.server.id):
        on = {event.ladder_id for event in events.of_series(ctx.db, each.id) if event.status == "ended"}
        if ladder.id in on and on <= may_show:
            found.append(series_documents.table_document(series_table(ctx, each.id)))
        if len(found) == PAGE_SERIES:
            break
    return found


def ladder_page(ctx: Context, ladder: Ladder) -> Document:
    document = ladder_document(ctx, ratings.of_ladder(ctx, ladder))
    table, *rest = document.blocks
    assert isinstance(table, Table)
    scope = standings.scope_of(ctx.db, ladder)
    listed = [row.player_id for section in standings.LISTED for row in standings.rows(ctx.db, scope, section)]
    table = replace(table, trends=[_trend(ctx, ladder, player) for player in listed[:MOST_ROWS]])
    posted = [
        event for event in events.of_server(ctx.db, ctx.server.id) if event.ladder_id == ladder.id and event.posted
    ]
    posted.sort(key=lambda event: event.status != "running")
    states = [load(ctx, event.id) for event in posted[:PAGE_EVENTS]]
    ctx.expect(sum(len(state.pairings) for state in states) * costs.RANKED_BOARD)
    parts = map(event_documents.for_a_page, states)
    return replace(document, blocks=[table, *rest, *_series_for_a_page(ctx, ladder), *parts])
