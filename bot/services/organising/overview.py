"""What an organiser is shown behind the board's Organise button."""

from typing import NamedTuple

from bot.ladder import names
from bot.ladder.styles import Style
from bot.language import Phrase
from bot.services.core.context import Context, LadderChoice
from bot.services.events import naming
from bot.storage import events, matches, series
from bot.storage.events import Event
from bot.storage.ladders import Ladder
from bot.storage.series import Series

MOST_EVENTS = 4  # Their buttons and one more fill a row, or the rows of a message.
_ORGANISERS_ONLY = Phrase("Only an organiser can use Organise.")


class Overview(NamedTuple):
    ladder: Ladder
    style: Style
    running: list[Event]
    repeatable: list[Event]  # The newest event of each name that has none running, under its name without a date.
    printable: list[Event]
    open_reports: int
    series: list[Series]


def overview(ctx: Context, choice: LadderChoice) -> Overview:
    """Returns what the Organise card shows. It has every ladder's events, since a club may have only one board."""
    ctx.require_organiser(str(_ORGANISERS_ONLY))
    ladder, open_ladders = ctx.ladder(choice), {ladder.id for ladder in ctx.ladders if not ladder.archived}
    known = [event for event in events.of_server(ctx.db, ctx.server.id) if event.ladder_id in open_ladders]
    running = [event for event in known if event.status == "running"]
    newest: dict[str, Event] = {}
    for event in (*running, *known):
        newest.setdefault(names.key(naming.undated(event.name)), event)
    newest_ended = [event for event in newest.values() if event.status == "ended"][:MOST_EVENTS]
    ended = [event._replace(name=naming.undated(event.name)) for event in newest_ended]
    printable = [event for event in (*running, *ended[:1]) if event.posted]
    open_reports = len(matches.open_reports(ctx.db, ctx.server.id))
    newest_series = series.of_server(ctx.db, ctx.server.id)[:MOST_EVENTS]
    return Overview(ladder, ctx.style(ladder), running, ended, printable[:MOST_EVENTS], open_reports, newest_series)


def for_a_new_event(ctx: Context, choice: LadderChoice) -> tuple[int, Style]:
    """Returns the ladder's id and style for the New event form. Refuses an archived one, so nobody types in vain."""
    ctx.require_organiser(str(_ORGANISERS_ONLY))
    ladder = ctx.ladder(choice, in_play=True)
    return ladder.id, ctx.style(ladder)
