"""A series' table as a document."""

from collections.abc import Sequence

from bot.figures import plain
from bot.language import tr, tr_count
from bot.render.document import Column, Document, Table, Value, half_points
from bot.services.events.documents import PHONE_ROWS
from bot.services.events.series import SeriesTable
from bot.storage.series import Series
from bot.words import ordinal, with_label

MOST_EVENT_COLUMNS, PHONE_COLUMNS = 16, 6


def scale(series: Series) -> str:
    return "/".join(map(plain, series.points))


def how_it_scores(series: Series) -> str:
    sentences = [tr("Places score {scale}.", scale=scale(series))]
    if best := series.best:
        sentences.append(
            tr_count(
                "The best {count} event of each player counts.", "The best {count} events of each player count.", best
            )
        )
    return " ".join([*sentences, tr("Level totals go by most firsts, then seconds.")])


def ranks_table(view: SeriesTable, most_columns: int = 0) -> Table:
    """Returns the table. It has a column for each event, unless that is over `most_columns`."""
    across = range(len(view.ended) if len(view.ended) <= most_columns else 0)
    columns = [
        Column("rank", "#"),
        Column("player", tr("Player"), "name"),
        *(Column(None, str(index + 1), "mark") for index in across),
        Column("points", tr("Pts"), "points"),
        Column("events", tr("Events"), is_detail=bool(across)),
        Column("firsts", ordinal(1), is_detail=True),
        Column("seconds", ordinal(2), is_detail=True),
    ]
    rows: list[Sequence[Value]] = []
    for line in view.lines:
        cells = {}
        if across:
            cells = {result.event: half_points(float(result.points)) for result in line.counted}
            cells |= {result.event: f"({half_points(float(result.points))})" for result in line.dropped}
        played, marks = len(line.counted) + len(line.dropped), (cells.get(index, "") for index in across)
        rows.append((line.rank, view.names[line.player], *marks, line.points, played, line.firsts, line.seconds))
    notes = [*(with_label(index + 1, f"{view.ended[index].name}.") for index in across), how_it_scores(view.series)]
    if across and any(line.dropped for line in view.lines):
        notes.append(tr("Points in brackets do not count."))
    return Table("", columns, rows, note=" ".join(notes) if view.ended else tr("None of its events has ended yet."))


def table_document(view: SeriesTable, most_columns: int = MOST_EVENT_COLUMNS) -> Document:
    about = [
        view.tag and view.tag.name,
        tr("Series"),
        tr_count("{count} event", "{count} events", len(view.ended)),
        tr_count("{count} player", "{count} players", len(view.lines)),
    ]
    return Document(view.series.name, " · ".join(filter(None, about)), [ranks_table(view, most_columns)])


def for_a_phone(view: SeriesTable) -> Document:
    return table_document(view, PHONE_COLUMNS).cut(PHONE_ROWS)
