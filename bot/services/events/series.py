"""A series of events: finding one, putting an event into it, and its table."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from bot.errors import Refusal, quoted
from bot.ladder import names
from bot.language import tr
from bot.pairing import series as scoring
from bot.pairing.series import MOST_EVENTS, SeriesLine
from bot.services.core import costs, limits, people, tags
from bot.services.core.context import Context
from bot.services.core.paging import Page, page_of
from bot.services.core.tags import TagChoice
from bot.services.events import naming
from bot.storage import events, ladders, players, series
from bot.storage.events import Event
from bot.storage.series import Series
from bot.storage.tags import Tag
from bot.words import listed

TABLE_ROWS = 20
SeriesChoice = str | int | None  # A typed name, a button's id, or the series with the newest event.


def lookup(ctx: Context, choice: SeriesChoice) -> Series | None:
    known = series.of_server(ctx.db, ctx.server.id)
    return next((each for each in known if choice is None or names.is_chosen(choice, each.id, each.name)), None)


def find(ctx: Context, choice: SeriesChoice) -> Series:
    if found := lookup(ctx, choice):
        return found
    known = [each.name for each in series.of_server(ctx.db, ctx.server.id)]
    if not known:
        raise Refusal(tr("This server has no series. An organiser names one under Options, on an event's card."))
    if isinstance(choice, str):
        raise Refusal(
            tr("This server has no series {name}. Choose from: {names}.", name=quoted(choice), names=listed(known))
        )
    raise Refusal(tr("This server has no series like that. Choose from: {names}.", names=listed(known)))


def find_or_add(ctx: Context, name: str) -> Series:
    if found := lookup(ctx, name):
        return found
    limits.check_series(ctx)
    return series.add(ctx.db, ctx.server.id, names.clean(name))


def move_event(ctx: Context, event: Event, into: Series | None) -> None:
    """Makes an event count for a series, in place of any other, or with None for none."""
    new_id = into.id if into else None
    if new_id == event.series_id:
        return
    if into and len(events.of_series(ctx.db, into.id)) >= MOST_EVENTS:
        raise Refusal(
            tr(
                "A series holds at most {most} events, and {series} is full. Name a new series.",
                most=MOST_EVENTS,
                series=into.name,
            )
        )
    ladders.touch_those_with_a_series(ctx.db)
    events.save(ctx.db, event._replace(series_id=new_id))
    ladders.touch(ctx.db, event.ladder_id)
    ctx.touch("event", event.id)
    ctx.touch("podium", event.id)


@dataclass(frozen=True)
class SeriesTable:
    series: Series
    ended: list[Event]  # Those that count, the oldest first, each under a name that means no other.
    running: list[Event]
    lines: list[SeriesLine]
    names: dict[int, str]  # By player.
    tag: Tag | None


def _finish(ctx: Context, event: Event, alias: Mapping[int, int]) -> scoring.Finish:
    """Returns an ended event's places. No group is above another, so their winners share first place."""
    has_groups = event.rules.has_groups
    return [
        ((0 if has_groups else box, rank), [alias.get(player, player) for player in team])
        for (box, rank), team in events.final_places(ctx.db, event.id)
    ]


def table(ctx: Context, choice: SeriesChoice, tag_choice: TagChoice = None) -> SeriesTable:
    found, tag, alias = find(ctx, choice), tags.find(ctx, tag_choice), players.aliases(ctx.db, ctx.server.id)
    held = events.of_series(ctx.db, found.id)
    unique = naming.unique_names(held)
    ended, running = ([e._replace(name=unique[e.id]) for e in held if e.status == is_] for is_ in ("ended", "running"))
    ctx.expect(events.entrants_in_series(ctx.db, found.id) * costs.SERIES_RESULT)
    finishes = [_finish(ctx, event, alias) for event in ended]
    lines = scoring.table(finishes, found.points, found.best)
    known = {player.id: player.name for player in people.by_ids(ctx, (line.player for line in lines)).values()}
    lines.sort(key=lambda line: (line.rank, names.key(known[line.player])))
    if tag:
        lines = tags.ranked_among_themselves([line for line in lines if line.player in tag.players])
    return SeriesTable(found, ended, running, lines, known, tag)


class SeriesPage(NamedTuple):
    table: SeriesTable
    page: Page
    lines: list[SeriesLine]


def table_page(ctx: Context, choice: SeriesChoice, tag_choice: TagChoice = None, number: int = 1) -> SeriesPage:
    found = table(ctx, choice, tag_choice)
    page = page_of(number, len(found.lines), TABLE_ROWS)
    return SeriesPage(found, page, found.lines[page.offset : page.offset + TABLE_ROWS])


def line_of(ctx: Context, series_id: int, player_id: int) -> tuple[SeriesTable, SeriesLine]:
    found, player = table(ctx, series_id), people.by_id(ctx, player_id)
    for line in found.lines:
        if line.player == player.id:
            return found, line
    raise Refusal(tr("{name} is no longer in this series. /series show has its table.", name=player.name))


def event_in(ctx: Context, found: Series, name: str) -> Event:
    """Returns the series' event of that name, which may be the name that the series' table shows."""
    held = events.of_series(ctx.db, found.id)
    if event := naming.newest(held, name):
        return event
    anywhere = naming.newest(events.of_server(ctx.db, ctx.server.id), name)
    if anywhere in held and anywhere:
        return anywhere
    raise Refusal(
        tr(
            "{series} has no event {name}. /series settings alone lists its events.",
            series=found.name,
            name=quoted(name),
        )
    )
