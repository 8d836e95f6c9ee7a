"""A series' table, how each total adds up, and its settings."""

from dataclasses import replace
from functools import partial

from bot.figures import plain
from bot.language import tr, tr_count
from bot.pairing.series import Result, SeriesLine
from bot.services.events import series_documents
from bot.services.events.series import SeriesPage, SeriesTable
from bot.ui import actions
from bot.ui.cards import Menu, Reply, card, footer_of, pager
from bot.ui.events.wording import LONGEST_NAME
from bot.ui.text import bold, escape
from bot.words import listed, ordinal, shortened, with_label

MOST_RESULTS = 60  # As many lines as an embed is sure to hold.


def _heading(view: SeriesTable) -> str:
    return bold(view.series.name) + (f" · {escape(view.tag.name)}" if view.tag else "")


def _event_count(number: int) -> str:
    return tr_count("{count} event", "{count} events", number)


def table(shown: SeriesPage) -> Reply:
    view, series = shown.table, shown.table.series
    lines, width = [_heading(view)], max((len(plain(line.points)) for line in shown.lines), default=0)
    for line in shown.lines:
        figures = f"{line.rank:>2} {plain(line.points):>{width + 1}}".replace(" ", "\u00a0")
        played = _event_count(len(line.counted) + len(line.dropped))
        lines.append(f"`{figures}` {escape(shortened(view.names[line.player], LONGEST_NAME))} · {played}")
    if not shown.lines and view.tag:
        lines.append(tr("Nobody with that tag has a result."))
    elif not shown.lines:
        lines.append(tr("Nobody has a result yet. An event counts once it has ended."))
    if view.running:
        running = tr("Still running: {events}", events=escape(listed([event.name for event in view.running], 3)))
        lines.append(f"*{running}*")
    after = tr_count("after {count} event", "after {count} events", len(view.ended))
    counting = tr_count("the best {count} counts", "the best {count} count", series.best) if series.best else None
    footer = footer_of(tr("Rank, points"), after, counting, page=shown.page)
    options = [(view.names[line.player], line.player) for line in shown.lines]
    menu = [Menu(tr("Whose events and points?"), actions.ExplainSeries(series.id), options)] if options else []
    turn = partial(actions.ShowSeries, series.id, view.tag.id if view.tag else 0)
    return Reply(card(tr("Series"), lines, footer=footer), [menu, pager(shown.page, turn)])


def overview(shown: SeriesPage) -> Reply:
    return replace(table(shown), picture=series_documents.for_a_phone(shown.table) if shown.lines else None)


def _result_line(view: SeriesTable, result: Result, *, counts: bool) -> str:
    place, points = ordinal(result.place), plain(float(result.points))
    if result.sharing > 1:
        place = tr(
            "{place} to {last_place}, shared", place=place, last_place=ordinal(result.place + result.sharing - 1)
        )
    name = escape(shortened(view.ended[result.event].name, 40))
    return with_label(name, f"{place} · {f'**{points}**' if counts else f'~~{points}~~'}")


def explanation(view: SeriesTable, line: SeriesLine) -> Reply:
    best_first = [*((result, True) for result in line.counted), *((result, False) for result in line.dropped)]
    lines = [_result_line(view, result, counts=counts) for result, counts in sorted(best_first[:MOST_RESULTS])]
    if rest := best_first[MOST_RESULTS:]:
        points = sum(result.points for result, counts in rest if counts)
        lesser = tr_count("And {count} lesser result", "And {count} lesser results", len(rest))
        lines.append(f"{lesser} · **{plain(float(points))}**")
    heading = tr(
        "{name}: rank {rank}, on {points}",
        name=bold(view.names[line.player]),
        rank=line.rank,
        points=plain(line.points),
    )
    firsts = tr_count("{count} first", "{count} firsts", line.firsts, context="first places")
    seconds = tr_count("{count} second", "{count} seconds", line.seconds, context="second places")
    footer = " ".join([series_documents.how_it_scores(view.series), tr("Those who share places split their points.")])
    return Reply(
        card(tr("How it adds up"), [heading, f"{firsts}, {seconds}"], [(tr("Events"), lines)], footer=footer),
        private=True,
    )


def settings(view: SeriesTable) -> Reply:
    names = [event.name for event in (*view.ended, *view.running)]
    fields = [(_event_count(len(names)), [escape(listed(names[::-1], 40))] if names else [])]
    lines = [_heading(view), series_documents.how_it_scores(view.series)]
    footer = tr("/series settings changes points and best, and adds or removes an event.")
    return Reply(card(tr("Series settings"), lines, fields, footer=footer), private=True)
