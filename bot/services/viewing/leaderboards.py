"""A ladder's table, one page at a time or as a few rows around some players."""

from collections.abc import Iterable
from dataclasses import dataclass

from bot.errors import Refusal, quoted
from bot.ladder import names
from bot.ladder.facts import SeasonEnd
from bot.language import tr, tr_count
from bot.ratings.system import System
from bot.services.core import people, tags, titles
from bot.services.core.context import Context, LadderChoice
from bot.services.core.paging import Page, page_of
from bot.services.core.tags import TagChoice
from bot.services.core.titles import TitleChoice
from bot.services.viewing import ratings
from bot.services.viewing.ratings import Ratings, Selection
from bot.storage import player_statistics, rulings, standings, trails
from bot.storage.ladders import Ladder
from bot.storage.players import Player
from bot.storage.standings import Place, Row, Scope, Section
from bot.storage.tags import Tag
from bot.storage.titles import Title
from bot.words import one_of

PAGE_SIZE = 15
ROWS_IN_A_RESULT = 5


@dataclass(frozen=True)
class Leaderboard:
    ladder: Ladder
    system: System
    season: SeasonEnd | None
    scope: Scope
    page: Page
    rows: list[Row]
    marked: int | None  # The caller's player id, if they asked for their own page.
    needs: str | None = None  # What the marked player lacks for a rank.
    tag: Tag | None = None  # The table holds only those who have it.
    title: Title | None = None  # The ratings come from its matches alone.


def headings(scope: Scope) -> dict[Section, str]:
    """Returns the headings of the sections that stand below the ranked players."""
    causes = []
    if games := scope.qualify_games:
        causes.append(tr_count("under {count} game", "under {count} games", games))
    if opponents := scope.qualify_opponents:
        causes.append(tr_count("under {count} different opponent", "under {count} different opponents", opponents))
    if scope.suspended:
        causes.append(tr("suspended"))
    return {
        Section.QUALIFYING: tr("Not yet ranked: {causes}", causes=one_of(causes)),
        Section.INACTIVE: tr("Inactive: ranked again after a game"),
        Section.VISITOR: tr("Visitors: rated, never ranked"),
    }


def counts_rivals(rows: Iterable[Row]) -> bool:
    """Returns whether anyone's wins, draws and losses add up to more than their games this season.

    That happens after a free-for-all, which counts a result against each rival.
    """
    return any(row.season_wins + row.season_draws + row.season_losses > row.season_games for row in rows)


def find_season(ctx: Context, ladder: Ladder, choice: str | int) -> SeasonEnd:
    seasons = rulings.seasons(ctx.db, ladder.id)
    for season in seasons:
        if names.is_chosen(choice, season.entry, season.name):
            return season
    cause = tr("{ladder} has no such season.", ladder=ladder.name)
    if isinstance(choice, str):
        cause = tr("{ladder} has no season {season}.", ladder=ladder.name, season=quoted(choice))
    known = ", ".join(season.name for season in seasons[-20:])
    advice = tr("Choose from: {names}.", names=known) if seasons else tr("None has ended yet.", context="seasons")
    raise Refusal(f"{cause} {advice}")


def _needs_opponents(name: str, opponents: int, games: int, days: int | None) -> str:
    """`days` is how long a meeting counts, if not for ever. `games` is told only where it is the greater need."""
    if days and games > opponents:
        return tr_count(
            "For a rank, {name} needs to play {count} opponent not yet met in the last {days} days, "
            "and {games} games in all.",
            "For a rank, {name} needs to play {count} opponents not yet met in the last {days} days, "
            "and {games} games in all.",
            opponents,
            name=name,
            days=days,
            games=games,
        )
    if days:
        return tr_count(
            "For a rank, {name} needs to play {count} opponent not yet met in the last {days} days.",
            "For a rank, {name} needs to play {count} opponents not yet met in the last {days} days.",
            opponents,
            name=name,
            days=days,
        )
    if games > opponents:
        return tr_count(
            "For a rank, {name} needs to play {count} opponent not yet met, and {games} games in all.",
            "For a rank, {name} needs to play {count} opponents not yet met, and {games} games in all.",
            opponents,
            name=name,
            games=games,
        )
    return tr_count(
        "For a rank, {name} needs to play {count} opponent not yet met.",
        "For a rank, {name} needs to play {count} opponents not yet met.",
        opponents,
        name=name,
    )


def needs(ctx: Context, table: Ratings, player: Player) -> str | None:
    """Returns a sentence that says what an unranked player needs for a rank, or None if they cannot earn one."""
    if player.suspended_until:
        if until := people.suspension_end(ctx, player):
            return tr("{name} is suspended until {time}, and has no rank meanwhile.", name=player.name, time=until)
        return tr("{name} is suspended, and has no rank meanwhile.", name=player.name)
    if player.retired_at is not None or player.is_visitor:
        return None
    scope, ladder, title_id = table.scope, table.selection.ladder, table.selection.title_id
    standing = trails.before(table.db, ladder.id, player.id)
    met = player_statistics.last_meetings(ctx.db, ladder.id, player.id, ladder.qualify_opponents, title_id=title_id)
    opponents = ladder.qualify_opponents - sum(at >= scope.active_since for at in met)
    games = max(1, ladder.qualify_games - (standing.games if standing else 0))
    if opponents <= 0:
        return tr_count(
            "{name} needs {count} more game for a rank.",
            "{name} needs {count} more games for a rank.",
            games,
            name=player.name,
        )
    return _needs_opponents(player.name, opponents, games, ladder.inactive_days)


def leaderboard(
    ctx: Context,
    choice: LadderChoice,
    season_choice: str | int | None = None,
    number: int | None = 1,
    tag_choice: TagChoice = None,
    title_choice: TitleChoice = None,
) -> Leaderboard:
    """Returns one page of a ladder's table. If `number` is None, it is the caller's page, with their row marked."""
    ladder = ctx.ladder(choice)
    season = find_season(ctx, ladder, season_choice) if season_choice else None
    selection = Selection(ladder, season, tags.find(ctx, tag_choice), titles.find(ctx, title_choice))
    marked = people.me(ctx) if number is None else None
    with ratings.opened(ctx, selection, followed=[marked] if marked else []) as table:
        return _page(ctx, table, number, marked)


def _page(ctx: Context, table: Ratings, number: int | None, marked: int | None) -> Leaderboard:
    (ladder, season, tag, title), scope, db = table
    sizes, lacking = standings.sizes(db, scope), None
    if number is None:
        place = standings.place(db, scope, marked) if marked else None
        if place is None or place.section not in sizes:
            if tag and marked not in tag.players:
                raise Refusal(tr("You do not have the tag {tag}, so you are not in this table.", tag=tag.name))
            if title:
                raise Refusal(
                    tr(
                        "You are not in this table. Play {title}, and /report it with the game option.",
                        title=title.name,
                    )
                )
            raise Refusal(tr("You are not in this table. Play a match on the ladder, and /report it."))
        if marked and not (place.rank or season):
            lacking = needs(ctx, table, people.by_id(ctx, marked))
        above = sum(sizes[section] for section in standings.LISTED[: standings.LISTED.index(place.section)])
        number = (above + place.offset) // PAGE_SIZE + 1
    page = page_of(number, sum(sizes.values()), PAGE_SIZE)
    rows: list[Row] = []
    skip = page.offset
    for section, size in sizes.items():
        if skip < size and len(rows) < PAGE_SIZE:
            rows += standings.rows(db, scope, section, skip, PAGE_SIZE - len(rows))
        skip = max(0, skip - size)
    return Leaderboard(ladder, ctx.system(ladder), season, scope, page, rows, marked, lacking, tag, title)


def top(ctx: Context, ladder: Ladder, count: int, season: SeasonEnd | None = None) -> list[Row]:
    return standings.rows(ctx.db, standings.scope_of(ctx.db, ladder, season), Section.RANKED, 0, count)


def excerpt(table: Ratings, places: Iterable[Place]) -> list[Row]:
    """Returns a few rows of the table to show with a result, the most important first.

    The order is the rows at `places` as given, the leader's, the ranked rows just above `places`, and the top.
    """
    own = [(standings.LISTED.index(p.section), p.offset) for p in places if p.section in standings.LISTED]
    own = own[: ROWS_IN_A_RESULT - 1]
    above = [(section, offset - 1) for section, offset in sorted(own) if section == 0 and offset]
    top = [(0, offset) for offset in range(ROWS_IN_A_RESULT)]
    wanted = list(dict.fromkeys([*own, *top[:1], *above, *top]))[:ROWS_IN_A_RESULT]
    found: dict[tuple[int, int], Row] = {}
    for section, start in sorted(wanted):
        if (section, start - 1) not in wanted:  # One query for each unbroken run.
            length = next(n for n in range(1, len(wanted) + 1) if (section, start + n) not in wanted)
            rows = standings.rows(table.db, table.scope, standings.LISTED[section], start, length)
            found |= {(section, offset): row for offset, row in enumerate(rows, start)}
    return [found[key] for key in wanted if key in found]
