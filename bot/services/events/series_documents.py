"""A series' table as a document."""

from collections.abc import Sequence

from bot.figures import plain
from bot.render.document import Column, Document, Table, Value, half_points
from bot.services.events.documents import PHONE_ROWS
from bot.services.events.series import SeriesTable
from bot.storage.series import Series
from bot.words import counted

MOST_EVENT_COLUMNS, PHONE_COLUMNS = 16, 6


def scale(series: Series) -> str:
    return "/".join(map(plain, series.points))


def how_it_scores(series: Series) -> str:
    counting = f" The best {counted(series.best, 'event')} of each player count." if series.best else ""
    return f"Places score {scale(series)}.{counting} Level totals go by most firsts, then seconds."


def ranks_table(view: SeriesTable, most_columns: int = 0) -> Table:
    """Returns the table. It has a column for each event, unless that is over `most_columns`."""
    across = range(len(view.ended) if len(view.ended) <= most_columns else 0)
    columns = [
        Column("rank", "#"),
        Column("player", "Player", "name"),
        *(Column(None, str(index + 1), "mark") for index in across),
        Column("points", "Pts", "points"),
        Column("events", "Events", is_detail=bool(across)),
        Column("firsts", "1st", is_detail=True),
        Column("seconds", "2nd", is_detail=True),
    ]
    rows: list[Sequence[Value]] = []
    for line in view.lines:
        cells = {}
        if across:
            cells = {result.event: half_points(float(result.points)) for result in line.counted}
            cells |= {result.event: f"({half_points(float(result.points))})" for result in line.dropped}
        played, marks = len(line.counted) + len(line.dropped), (cells.get(index, "") for index in across)
        rows.append((line.rank, view.names[line.player], *marks, line.points, played, line.firsts, line.seconds))
    notes = [*(f"{index + 1}: {view.ended[index].name}." for index in across), how_it_scores(view.series)]
    if across and any(line.dropped for line in view.lines):
        notes.append("Points in brackets do not count.")
    return Table("", columns, rows, note=" ".join(notes) if view.ended else "None of its events has ended yet.")


def table_document(view: SeriesTable, most_columns: int = MOST_EVENT_COLUMNS) -> Document:
    about = [
        view.tag and view.tag.name,
        "Series",
        counted(len(view.ended), "event"),
        counted(len(view.lines), "player"),
    ]
    return Document(view.series.name, " · ".join(filter(None, about)), [ranks_table(view, most_columns)])


def for_a_phone(view: SeriesTable) -> Document:
    return table_document(view, PHONE_COLUMNS).cut(PHONE_ROWS)
