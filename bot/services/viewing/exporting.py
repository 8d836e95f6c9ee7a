"""Exporting a ladder, an event or a series as a file."""

import re
from dataclasses import replace
from typing import Literal, NamedTuple

from bot.errors import Refusal
from bot.formats.files import writing
from bot.ladder.facts import END, FOUNDING
from bot.language import tr
from bot.render import pages, typesetting
from bot.render.document import Document, Table
from bot.services.core import costs, tags, titles
from bot.services.core.context import Context, LadderChoice
from bot.services.events import documents as event_documents
from bot.services.events import pairing_documents, series, series_documents
from bot.services.events.exporting import as_trf
from bot.services.events.finding import EventChoice
from bot.services.events.loading import load
from bot.services.events.series import SeriesChoice
from bot.services.viewing import documents, history_files, ratings
from bot.services.viewing.leaderboards import find_season
from bot.services.viewing.ratings import Selection
from bot.storage import matches, rulings
from bot.storage.tags import Tag

What = Literal["standings", "matches", "event-pairings", "event-table", "series-table"]
Format = Literal["csv", "xlsx", "pgn", "html", "pdf", "png", "trf"]

MOST_PRINTED_RESULTS = 500
LEAST_XLSX_ROW_BYTES = 25
# The formats that are laid out for people to read, each with the function that renders a Document.
_FOR_PEOPLE = {"html": pages.html, "pdf": typesetting.pdf, "png": typesetting.png}


class Wanted(NamedTuple):
    """The options of an export."""

    what: What
    format: Format = "csv"
    ladder: LadderChoice = None
    season: str | None = None
    event: EventChoice = None
    round: int | None = None
    series: SeriesChoice = None
    tag: str | None = None
    title: str | None = None
    most_bytes: int | None = None  # The largest upload that Discord allows on this server.


class ExportFile(NamedTuple):
    name: str
    data: bytes
    note: str = ""

    def within(self, most_bytes: int | None) -> "ExportFile":
        """Returns the file, zipped if it is over `most_bytes`. Refuses if even the zipped file is too large."""
        if most_bytes is None or len(self.data) <= most_bytes:
            return self
        zipped = writing.write_zip(self.name, self.data)
        if len(zipped) > most_bytes:
            raise _too_large(self.name.rpartition(".")[2])
        note = f"It is zipped, to fit Discord's limit. Unzip it before you open or import it. {self.note}"
        return ExportFile(f"{self.name}.zip", zipped, note.strip())


def _too_large(file_format: str) -> Refusal:
    smaller = "Choose csv, which I can zip" if file_format == "xlsx" else "Export one season at a time"
    return Refusal(
        f"As {file_format}, that is larger than Discord allows here. {smaller}, or ask the host to run "
        "club-ladder export."
    )


class _Gathered(NamedTuple):
    """An export's content, as finished bytes or still to be written. `subject` begins the file's name."""

    subject: str
    content: bytes | Table | Document
    note: str = ""


def _of_series(ctx: Context, wanted: Wanted) -> _Gathered:
    if wanted.format in ("pgn", "trf"):
        raise Refusal(f"{wanted.format.upper()} holds games, not a series' table. Choose csv or xlsx.")
    if wanted.event or wanted.round or wanted.season or wanted.ladder:
        raise Refusal("A series' table takes only the series and tag options. Leave the others out.")
    view = series.table(ctx, wanted.series, wanted.tag)
    if wanted.format not in _FOR_PEOPLE:
        return _Gathered(view.series.name, series_documents.ranks_table(view))
    return _Gathered(view.series.name, replace(series_documents.table_document(view), footer=documents.footer(ctx)))


def _of_event(ctx: Context, wanted: Wanted, tag: Tag | None) -> _Gathered:
    state = load(ctx, wanted.event, or_newest=True)
    name = state.event.name
    ctx.expect(len(state.pairings) * costs.RANKED_BOARD)
    if tag and not any(state.has_tag(entrant, tag) for entrant in state.entrants):
        raise Refusal(f"Nobody in the table of {name} has the tag {tag.name}.")
    if wanted.format == "trf":
        return _Gathered(name, as_trf(ctx, state))
    if wanted.format == "pgn" or wanted.season:
        raise Refusal("An event has no PGN and no season. Choose matches for those.")
    if wanted.round and not (wanted.what == "event-pairings" and wanted.round <= state.event.posted):
        raise Refusal(f"The round option is for event-pairings, and {name} has posted {state.event.posted}.")
    if wanted.format not in _FOR_PEOPLE:
        shown = state.of_round(wanted.round) if wanted.round else state.posted
        is_table = wanted.what == "event-table"
        return _Gathered(
            name,
            event_documents.ranks_table(state, tag) if is_table else pairing_documents.pairings_table(state, shown),
        )
    if not state.event.posted:
        raise Refusal(f"{name} has no round yet. Post one with /event next.")
    if wanted.what == "event-table":
        document = event_documents.table_document(state, tag)
    else:
        document = pairing_documents.pairings_document(state, wanted.round)
    return _Gathered(name, replace(document, footer=documents.footer(ctx)))


def _standings(ctx: Context, selection: Selection, file_format: Format) -> Table | Document:
    if file_format == "pgn":
        raise Refusal("PGN holds games, not standings. Choose csv or xlsx.")
    if file_format == "html" and selection == Selection(selection.ladder):
        return documents.ladder_page(ctx, selection.ladder)
    with ratings.opened(ctx, selection) as table:
        if file_format in _FOR_PEOPLE:
            return documents.ladder_document(ctx, table)
        return documents.standings_table(ctx, table, for_files=True)


def _matches(ctx: Context, selection: Selection, wanted: Wanted) -> _Gathered:
    (ladder, season, _, title), title_id = selection, selection.title_id
    subject, file_format, span = ladder.name + (f" · {title.name}" if title else ""), wanted.format, None
    if season:
        ends = [(FOUNDING, 0), *((end.at, end.entry) for end in rulings.seasons(ctx.db, ladder.id))]
        span = max(end for end in ends if end < (season.at, season.entry)), (season.at, season.entry)
    if file_format in _FOR_PEOPLE:
        newest = matches.latest(ctx.db, ladder.id, season.at if season else END, MOST_PRINTED_RESULTS, title_id)
        table = documents.results_table(ctx, "", (m for m in newest if not span or span[0] < m.key < span[1]))
        subtitle = f"{subject} · the newest {len(table.rows)}" + (f" of {season.name}" if season else "")
        return _Gathered(subject, Document("Results", subtitle, [table], documents.footer(ctx)))
    start, end = (span[0][0], span[1][0]) if span else (FOUNDING, END)
    count = matches.count_between(ctx.db, ladder.id, start, end, title_id)
    if file_format == "xlsx" and wanted.most_bytes and count * LEAST_XLSX_ROW_BYTES > wanted.most_bytes:
        raise _too_large(file_format)  # Refused from an estimate, since xlsx is by far the slowest to write.
    ctx.expect(count * costs.LISTED_MATCH)
    if file_format == "pgn":
        note = "PGN holds only matches between two sides. For the whole ladder, with set ratings and seasons, use csv."
        return _Gathered(subject, writing.write_pgn(history_files.pgn_games(ctx, ladder, span, title_id)), note)
    rows = history_files.history_rows(ctx, ladder, span, title_id)
    return _Gathered(subject, writing.write_csv(rows) if file_format == "csv" else writing.write_xlsx(rows, "matches"))


def _gather(ctx: Context, wanted: Wanted) -> _Gathered:
    ctx.require_organiser(tr("Only an organiser can export a ladder; /privacy export gives you your own data."))
    ctx.expect(costs.IN_A_WORKER)
    if wanted.title and (wanted.what not in ("standings", "matches") or wanted.format == "trf"):
        raise Refusal("The game option goes with a ladder's standings or matches, not with an event or a series.")
    if wanted.what == "series-table":
        return _of_series(ctx, wanted)
    if wanted.series:
        raise Refusal("The series option goes with series-table. Choose that.")
    tag = tags.find(ctx, wanted.tag)
    if tag and (wanted.what in ("matches", "event-pairings") or wanted.format == "trf"):
        raise Refusal("A tag filters a table, not a list of games. Choose standings, event-table or series-table.")
    if wanted.what.startswith("event") or wanted.format == "trf":
        return _of_event(ctx, wanted, tag)
    if wanted.event or wanted.round:
        raise Refusal("The event and round options go with event-pairings or event-table. Choose one of those.")
    ladder = ctx.ladder(wanted.ladder)
    season = find_season(ctx, ladder, wanted.season) if wanted.season else None
    selection = Selection(ladder, season, tag, titles.find(ctx, wanted.title))
    if wanted.what == "matches":
        return _matches(ctx, selection, wanted)
    subject = " ".join(part.name for part in (ladder, season, selection.title) if part)
    return _Gathered(subject, _standings(ctx, selection, wanted.format))


def _as_file(wanted: Wanted, gathered: _Gathered) -> ExportFile:
    subject, content, note = gathered
    name = f"{re.sub('[^A-Za-z0-9]+', '-', subject).strip('-') or 'ladder'}-{wanted.what}.{wanted.format}"
    if isinstance(content, Table):
        rows = content.for_files()
        content = writing.write_csv(rows) if wanted.format == "csv" else writing.write_xlsx(rows, wanted.what)
    elif isinstance(content, Document):
        if wanted.format != "html" and typesetting.lacks_fonts(content.cut(typesetting.MOST_PRINTED_ROWS)):
            note = typesetting.MISSING_FONTS
        content = _FOR_PEOPLE[wanted.format](content)
    return ExportFile(name, content, note).within(wanted.most_bytes)


def export(ctx: Context, wanted: Wanted) -> ExportFile:
    return _as_file(wanted, _gather(ctx, wanted))
