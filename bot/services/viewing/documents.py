"""A ladder as a document: its table, its recent results, and its web page, which also shows its events and series."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import islice, takewhile

from bot.durations import DAY
from bot.figures import plain, whole
from bot.formats.times import day_label
from bot.ladder.facts import END, Moment
from bot.ladder.replay import Standing, replay
from bot.ladder.statistics import gained
from bot.language import tr, tr_count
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
from bot.words import listed, shortened, with_label

WEEK = 7 * DAY
RECENT_RESULTS = 12
TREND_GAMES = 60
LONGEST_TITLE = 24  # In a list of results, where a longer one would squeeze the players' names.
PAGE_EVENTS, PAGE_SERIES = 6, 3


def _standings_columns(*, has_movement: bool, has_draws: bool) -> list[Column]:
    return [
        Column("rank", "#"),
        Column(None, "" if has_movement else None, "move"),
        Column("player", tr("Player"), "name"),
        Column("rating", tr("Rating"), "rating"),
        Column(None, tr("Week") if has_movement else None, "change"),
        Column("games", tr("Games"), is_detail=True),
        Column("wins", tr("Won"), is_detail=True),
        Column("draws", tr("Drawn") if has_draws else None, is_detail=True),
        Column("losses", tr("Lost"), is_detail=True),
        Column("status", None, "text"),
    ]


def _results_columns(*, has_titles: bool) -> list[Column]:
    columns = [
        Column(None, tr("Date"), "text", is_detail=True),
        Column(None, tr("Player"), "name"),
        Column(None, "", "mark"),
        Column(None, tr("Opponent"), "name"),
    ]
    return [*columns, Column(None, tr("Game", context="title"), "text")] if has_titles else columns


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
            moved[row.player_id] = None, tr("new", context="a player in a table")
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
    starts: dict[Section, int] = {}
    headings, system = leaderboards.headings(scope), ctx.system(ladder)
    doubtful = {row.player_id for row in rows if has_movement and system.is_provisional(row.games, row.deviation)}
    for row in rows:
        if row.section in headings:
            starts.setdefault(row.section, len(cells))
        record = row.season_games, row.season_wins, row.season_draws, row.season_losses
        if for_files and not season:
            record = row.games, row.wins, row.draws, row.losses
        places, points = moved.get(row.player_id, (None, None))
        rating = f"{whole(row.rating)}?" if row.player_id in doubtful else row.rating
        cells.append((row.rank, places, row.name, rating, points, *record, row.section.name.lower()))
    notes = [tr("Arrows show places moved in seven days, and Week the points from games.")] if has_movement else []
    if title:
        notes.append(tr("Ratings come from the matches of {title} alone.", title=title.name))
    if doubtful:
        notes.append(tr("A rating with ? is provisional."))
    has_draws = ctx.style(ladder).offers_draws or any(row.season_draws for row in rows)
    if leaderboards.counts_rivals(rows):
        notes.append(tr("Won, Drawn and Lost count rivals.") if has_draws else tr("Won and Lost count rivals."))
    if scope.previous_season and not season:
        notes.append(tr("Games are this season's."))
    note = " ".join(notes) if rows else tr("Nobody has played yet.")
    breaks = {index: headings[section] for section, index in starts.items()}
    return Table("", _standings_columns(has_movement=has_movement, has_draws=has_draws), cells, breaks, note=note)


def results_table(ctx: Context, title: str, played: Iterable[Match]) -> Table:
    found = list(played)
    known = people.by_ids(ctx, {player for match in found for player in match.lineup.players})
    has_titles, rows = any(match.title for match in found), []
    for match in found:
        lineup = match.lineup
        order = sorted(range(len(lineup.sides)), key=lineup.shape.places.__getitem__)
        first, *others = (" + ".join(known[player].name for player in lineup.sides[side]) for side in order)
        is_level = lineup.shape.places[order[0]] == lineup.shape.places[order[1]]
        middle = tr("drew with", context="between two names") if is_level else tr("beat", context="between two names")
        if lineup.points and len(order) == 2 and not is_level:
            middle = "–".join(plain(lineup.points[side], 4) for side in order)
        cells = day_label(match.moment, ctx.server.zone), first, middle, listed(others, 3)
        rows.append((*cells, shortened(match.title or "", LONGEST_TITLE)) if has_titles else cells)
    return Table(title, _results_columns(has_titles=has_titles), rows)


def ladder_document(ctx: Context, rated: Ratings) -> Document:
    (ladder, season, tag, title), table = rated.selection, standings_table(ctx, rated)
    name = season.name if season else _heading(ladder)
    heading = with_label(name, title.name) if title else name
    count = tr_count("{count} player", "{count} players", len(table.rows))
    players = with_label(tag.name, count) if tag else count
    if season:
        rules = rulings.system_before(ctx.db, ladder.id, (season.at, season.entry)).describe()
        what = tr("Final table of {ladder}, {date}", ladder=ladder.name, date=day_label(season.moment, ctx.server.zone))
        return Document(heading, f"{what} · {players} · {rules}", [table], footer(ctx))
    latest = matches.latest(ctx.db, ladder.id, END, RECENT_RESULTS, rated.selection.title_id)
    recent = results_table(ctx, tr("Recent results"), latest)
    subtitle = f"{day_label(Moment(ctx.now), ctx.server.zone)} · {players} · {ctx.system(ladder).describe()}"
    blocks = [table, recent] if recent.rows and not tag else [table]
    return Document(heading, subtitle, blocks, footer(ctx))


def _heading(ladder: Ladder) -> str:
    return tr("Club ladder") if ladder.name == FIRST_LADDER else ladder.name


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
    shown = [row.player_id for section in standings.LISTED for row in standings.rows(ctx.db, scope, section)]
    table = replace(table, trends=[_trend(ctx, ladder, player) for player in shown[:MOST_ROWS]])
    posted = [
        event for event in events.of_server(ctx.db, ctx.server.id) if event.ladder_id == ladder.id and event.posted
    ]
    posted.sort(key=lambda event: event.status != "running")
    states = [load(ctx, event.id) for event in posted[:PAGE_EVENTS]]
    ctx.expect(sum(len(state.pairings) for state in states) * costs.RANKED_BOARD)
    parts = map(event_documents.for_a_page, states)
    return replace(document, blocks=[table, *rest, *_series_for_a_page(ctx, ladder), *parts])
