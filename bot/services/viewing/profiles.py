"""A player's profile, match history and head-to-head record on a ladder."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from zoneinfo import ZoneInfo

from bot.errors import Refusal
from bot.formats.times import local
from bot.ladder import statistics
from bot.ladder.facts import Lineup
from bot.ladder.replay import Standing, forecast
from bot.ladder.statistics import Career, SidesAndPoints
from bot.ladder.styles import Style
from bot.language import tr
from bot.ratings.system import System
from bot.render import charts
from bot.services import challenges
from bot.services.challenges import Stakes
from bot.services.core import costs, people, titles
from bot.services.core.context import Context, LadderChoice, Who
from bot.services.core.paging import Page, page_of
from bot.services.events import naming
from bot.services.viewing import leaderboards, ratings
from bot.services.viewing.ratings import Ratings, Selection
from bot.storage import events, matches, player_statistics, rulings, standings, tags, trails
from bot.storage.events import Placing
from bot.storage.ladders import Ladder
from bot.storage.matches import Match
from bot.storage.players import Player
from bot.storage.standings import Place
from bot.storage.titles import Title

HISTORY_PAGE_SIZE = 10
RECENT_MEETINGS = 5


@dataclass(frozen=True)
class Profile:
    player: Player
    ladder: Ladder
    system: System
    style: Style
    now: Standing
    place: Place | None
    career: Career | None
    best_win: tuple[Match, list[str]] | None  # The match, and the names of the opponents in it.
    chart: charts.Chart | None
    podiums: list[Placing]
    details: SidesAndPoints
    needs: str | None  # What the player lacks for a rank.
    tags: list[str]
    title: Title | None  # The figures come from its matches alone.
    best_titles: list[tuple[str, Standing]]


@dataclass(frozen=True)
class History:
    player: Player
    ladder: Ladder
    zone: ZoneInfo
    page: Page
    lines: list[tuple[Match, Standing]]
    players: dict[int, Player]


@dataclass(frozen=True)
class Versus:
    players: tuple[Player, Player]
    ladder: Ladder
    zone: ZoneInfo
    scores: list[float]  # The first player's score in each meeting, oldest first.
    details: SidesAndPoints  # Also from the first player's side.
    recent: list[Match]
    known: dict[int, Player]
    stakes: Stakes
    system: System
    expected: float  # The first player's expected score, by the ladder's own system.
    chart: charts.Chart | None


def _current_standing(ctx: Context, ladder: Ladder, player: Player) -> Standing:
    """Returns the player's current standing, and refuses if they have none on this ladder."""
    standing = trails.before(ctx.db, ladder.id, player.id)
    if standing is None:
        hint = people.guest_hint(ctx, player.name, player.id) if player.discord_id else None
        cause = tr("{name} has no confirmed match on {ladder} yet.", name=player.name, ladder=ladder.name)
        advice = hint or tr("/report one, or see /pending.", context="a match")
        raise Refusal(f"{cause} {advice}")
    return standing


def _chart(ctx: Context, ladder: Ladder, *histories: Sequence[Standing]) -> charts.Chart | None:
    zone, lines = ctx.server.zone, []
    for trail in histories:
        first = next((i for i, standing in enumerate(trail) if standing.from_match), len(trail))
        lines.append([charts.Point(local(s.at, zone), s.before, s.rating, s.deviation) for s in trail[first:]])
    marks = [local(season.at, zone) for season in rulings.seasons(ctx.db, ladder.id)]
    return charts.Chart(lines, marks) if any(lines) else None


def _podiums(ctx: Context, ladder: Ladder, player: Player) -> list[Placing]:
    """Returns the player's medals on this ladder, each with a name for its event that no other event shares."""
    won = [p for p in events.placings(ctx.db, ctx.server.id, player.id) if p.medal and p.ladder_id == ladder.id]
    unique = naming.unique_names(events.of_server(ctx.db, ctx.server.id)) if won else {}
    return [placing._replace(event=unique[placing.event_id]) for placing in won]


def profile(ctx: Context, who: Who | None, choice: LadderChoice, title_choice: str | None = None) -> Profile:
    ladder, player = ctx.ladder(choice), people.find(ctx, who)
    ctx.expect(_current_standing(ctx, ladder, player).games * costs.REPLAYED_MATCH)
    with ratings.opened(ctx, Selection(ladder, title=titles.find(ctx, title_choice)), followed=[player.id]) as table:
        return _profile(ctx, table, player)


def _profile(ctx: Context, table: Ratings, player: Player) -> Profile:
    ladder, title = table.selection.ladder, table.selection.title
    best_titles = [] if title else ratings.best_titles(ctx, ladder, player.id)
    trail = list(trails.of_player(table.db, ladder.id, player.id))
    if title and not trail:
        raise Refusal(
            tr(
                "{name} has no confirmed match of {title} on {ladder}. Choose another game.",
                name=player.name,
                title=title.name,
                ladder=ladder.name,
            )
        )
    career, best_win = statistics.career(trail), None
    if career and career.best_win:
        match = matches.counted_at(ctx.db, ladder.id, (career.best_win.at, career.best_win.entry))
        beaten = [p for side in match.lineup.sides if player.id not in side for p in side]
        best_win = match, [p.name for p in people.by_ids(ctx, beaten).values()]
    place = standings.place(table.db, table.scope, player.id)
    return Profile(
        player,
        ladder,
        ctx.system(ladder),
        ctx.style(ladder),
        trail[-1],
        place,
        career,
        best_win,
        _chart(ctx, ladder, trail),
        [] if title else _podiums(ctx, ladder, player),
        statistics.sides_and_points(
            player_statistics.two_sided(ctx.db, ladder.id, player.id, table.selection.title_id)
        ),
        leaderboards.needs(ctx, table, player) if place and not place.rank else None,
        tags.names_of_player(ctx.db, ctx.server.id, player.id),
        title,
        best_titles,
    )


def history(ctx: Context, who: Who | int | None, choice: LadderChoice, number: int = 1) -> History:
    """Returns one page of a player's matches, newest first. `who` may be a player's id, from a button."""
    player = people.by_id(ctx, who) if isinstance(who, int) else people.find(ctx, who)
    ladder = ctx.ladder(choice)
    page = page_of(number, _current_standing(ctx, ladder, player).games, HISTORY_PAGE_SIZE)
    played = (standing for standing in trails.newest_first(ctx.db, ladder.id, player.id) if standing.from_match)
    shown = list(islice(played, page.offset, page.offset + HISTORY_PAGE_SIZE))
    lines = [(matches.counted_at(ctx.db, ladder.id, (s.at, s.entry)), s) for s in shown]
    known = people.by_ids(ctx, {p for match, _ in lines for p in match.lineup.players})
    return History(player, ladder, ctx.server.zone, page, lines, known)


def versus(ctx: Context, who: Who | None, opponent: Who, choice: LadderChoice) -> Versus:
    ladder, first, second = ctx.ladder(choice), people.find(ctx, who), people.find(ctx, opponent)
    if first.id == second.id:
        raise Refusal(tr("Both players are {name}. Choose two different ones.", name=first.name))
    ctx.expect(sum(matches.count_of_player(ctx.db, player.id) for player in (first, second)) * costs.LISTED_MATCH)
    meetings, details = [], []
    for match in matches.between(ctx.db, first.id, second.id):
        games = dict(match.lineup.shape.seats[match.lineup.players.index(first.id)].games)
        side = match.lineup.side_of(second.id)
        if match.ladder_id == ladder.id and match.status == "counted" and side in games:  # They were opponents.
            meetings.append((match, games[side]))
            if len(match.lineup.sides) == 2:
                own, places, home = 1 - side, match.lineup.shape.places, match.lineup.home
                points = match.lineup.points or (None, None)
                details.append(
                    (places[own], places[side], None if home is None else home == own, points[own], points[side])
                )
    histories = [list(trails.of_player(ctx.db, ladder.id, player.id)) for player in (first, second)]
    system, table = ctx.system(ladder), trails.table_before(ctx.db, ladder.id, (first.id, second.id))
    recent = [match for match, _ in meetings[-RECENT_MEETINGS:]]
    return Versus(
        (first, second),
        ladder,
        ctx.server.zone,
        [score for _, score in meetings],
        statistics.sides_and_points(details),
        recent,
        people.by_ids(ctx, {player for match in recent for player in match.lineup.players}),
        challenges.stakes(ctx, ladder, first.id, second.id),
        system,
        forecast(Lineup.of([[first.id], [second.id]], (1, 1)), ctx.now, system, table),
        _chart(ctx, ladder, *histories),
    )
