"""/series settings: how a series scores, and which events count for it."""

import re
from itertools import pairwise

from bot.errors import Refusal, check_range, quoted
from bot.figures import plain
from bot.language import tr
from bot.pairing.boards import MOST_ENTRANTS
from bot.pairing.series import MOST_EVENTS
from bot.services.core.changes import Change, ChangeResult, Section
from bot.services.core.context import Context
from bot.services.core.log_entries import LogKind, log_entry
from bot.services.events import series
from bot.services.events.finding import find
from bot.services.events.options import split_figures
from bot.storage import ladders
from bot.storage import series as stored_series
from bot.storage.series import Series
from bot.words import listed

MOST_PREVIEWED = 5


def parse_scale(text: str) -> tuple[float, ...]:
    parts = split_figures(text)
    if not all(re.fullmatch(r"[0-9]{1,4}([.,][0-9]{1,2})?", part) for part in parts):
        raise Refusal(
            tr(
                "I could not read the points {typed}. Give each place's, from the first, like 10/8/6.",
                typed=quoted(text),
            )
        )
    points = tuple(float(part.replace(",", ".")) for part in parts)
    check_range(tr("The number of places that score"), len(points), 1, MOST_ENTRANTS)
    if not points[0] or any(lower > higher for higher, lower in pairwise(points)):
        raise Refusal(
            tr(
                "In {typed}, first place must score most. Give the points from the first, like 10/8/6.",
                typed=quoted(text),
            )
        )
    return points


class ChangeSeries(Change):
    series: str | None = None
    points: str | None = None
    best: int | None = None  # 0 counts every event.
    add: str | None = None
    remove: str | None = None

    def _chosen(self, ctx: Context) -> tuple[Series, bool]:
        """Returns the series, and whether this change has made it."""
        known = stored_series.of_server(ctx.db, ctx.server.id)
        if self.series is None and len(known) > 1:
            raise Refusal(tr("Set the series option to one of: {names}.", names=listed([each.name for each in known])))
        if self.series is None or self.remove:
            return series.find(ctx, self.series), False
        chosen = series.find_or_add(ctx, self.series)
        return chosen, chosen not in known

    def _move_events(self, ctx: Context, chosen: Series) -> tuple[dict[str, object], list[Section]]:
        changed: dict[str, object] = {}
        notes: list[Section] = []
        if self.remove:
            event = series.event_in(ctx, chosen, self.remove)
            series.move_event(ctx, event, None)
            changed["remove"] = event.name
        if self.add:
            event = find(ctx, self.add)
            if event.series_id == chosen.id:
                raise Refusal(
                    tr(
                        "{event} counts for {series} already. /event list has each event's full name.",
                        event=event.name,
                        series=chosen.name,
                    )
                )
            if event.series_id:
                other = stored_series.get(ctx.db, event.series_id)
                moved = tr("{event} no longer counts for {series}.", event=event.name, series=other.name)
                notes.append((tr("An event has one series"), [moved]))
            series.move_event(ctx, event, chosen)
            changed["add"] = event.name
        return changed, notes

    def make(self, ctx: Context) -> ChangeResult:
        check_range(tr("The number of events that count"), self.best, 0, MOST_EVENTS)
        old, is_new = self._chosen(ctx)
        new = old._replace(
            points=parse_scale(self.points) if self.points else old.points,
            best=old.best if self.best is None else self.best or None,
        )
        stored_series.save(ctx.db, new)
        changed, notes = self._move_events(ctx, new)
        changed |= {"points": list(new.points)} if new.points != old.points else {}
        changed |= {"best": new.best} if new.best != old.best else {}
        if not changed:
            raise Refusal(
                tr("That changes nothing in {series}. /series settings alone shows how it stands.", series=old.name)
            )
        ladders.touch_those_with_a_series(ctx.db)
        table = series.table(ctx, new.id)
        top = [
            f"{line.rank}. {table.names[line.player]}, {plain(line.points)}" for line in table.lines[:MOST_PREVIEWED]
        ]
        notes += [
            (tr("A new series"), [tr("No series is called {name} yet.", name=new.name)] if is_new else []),
            (tr("Its top afterwards"), top),
        ]
        stored_series.remove_unused(ctx.db)
        return ChangeResult(log_entry(LogKind.CHANGE_SERIES, series=new.name, settings=changed), notes=notes)


def as_it_stands(ctx: Context, choice: str | None) -> series.SeriesTable:
    ctx.require_organiser(tr("Only an organiser can see a series' settings; /series show has its table."))
    return series.table(ctx, choice)
