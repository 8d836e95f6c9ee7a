"""Exporting a ladder, an event or a series as a file."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Literal, NamedTuple

from bot.errors import Refusal
from bot.formats.files import writing
from bot.ladder.facts import END, FOUNDING
from bot.language import ENGLISH, speaking, spoken, tr, tr_count
from bot.render import pages, typesetting
from bot.render.document import Document, Table
from bot.services.core import costs, tags, titles
from bot.services.core.context import Context, LadderChoice
from bot.services.events import documents as event_documents
from bot.services.events import pairing_documents, series, series_documents
from bot.services.events.exporting import as_trf, check_fits_trf
from bot.services.events.finding import EventChoice
from bot.services.events.loading import load
from bot.services.events.series import SeriesChoice
from bot.services.events.state import State
from bot.services.viewing import documents, history_files, ratings
from bot.services.viewing.history_files import Span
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
        note = tr("It is zipped, to fit Discord's limit. Unzip it before you open or import it.")
        return ExportFile(f"{self.name}.zip", zipped, f"{note} {self.note}".strip())


def _too_large(file_format: str) -> Refusal:
    cause = tr("As {format}, that is larger than Discord allows here.", format=file_format)
    advice = tr("Export one season at a time, or ask the host to run club-ladder export.")
    if file_format == "xlsx":
        advice = tr("Choose csv, which I can zip, or ask the host to run club-ladder export.")
    return Refusal(f"{cause} {advice}")


class _Gathered(NamedTuple):
    """An export that has passed its checks. `subject` begins the file's name.

    `content` is called later, in the file's own language, so it must not refuse anything.
    """

    subject: str
    content: Callable[[], bytes | Table | Document]
    note: str = ""


def _of_series(ctx: Context, wanted: Wanted) -> _Gathered:
    if wanted.format in ("pgn", "trf"):
        raise Refusal(
            tr("{format} holds games, not a series' table. Choose csv or xlsx.", format=wanted.format.upper())
        )
    if wanted.event or wanted.round or wanted.season or wanted.ladder:
        raise Refusal(tr("A series' table takes only the series and tag options. Leave the others out."))
    view = series.table(ctx, wanted.series, wanted.tag)
    if wanted.format not in _FOR_PEOPLE:
        return _Gathered(view.series.name, partial(series_documents.ranks_table, view))
    return _Gathered(
        view.series.name, lambda: replace(series_documents.table_document(view), footer=documents.footer(ctx))
    )


def _event(ctx: Context, state: State, wanted: Wanted, tag: Tag | None) -> Table | Document:
    is_table = wanted.what == "event-table"
    if wanted.format not in _FOR_PEOPLE:
        shown = state.of_round(wanted.round) if wanted.round else state.posted
        return event_documents.ranks_table(state, tag) if is_table else pairing_documents.pairings_table(state, shown)
    if is_table:
        document = event_documents.table_document(state, tag)
    else:
        document = pairing_documents.pairings_document(state, wanted.round)
    return replace(document, footer=documents.footer(ctx))


def _of_event(ctx: Context, wanted: Wanted, tag: Tag | None) -> _Gathered:
    state = load(ctx, wanted.event, or_newest=True)
    name, posted = state.event.name, state.event.posted
    ctx.expect(len(state.pairings) * costs.RANKED_BOARD)
    if tag and not any(state.has_tag(entrant, tag) for entrant in state.entrants):
        raise Refusal(tr("Nobody in the table of {event} has the tag {tag}.", event=name, tag=tag.name))
    if wanted.format == "trf":
        check_fits_trf(state)
        return _Gathered(name, partial(as_trf, ctx, state))
    if wanted.format == "pgn" or wanted.season:
        raise Refusal(tr("An event has no PGN and no season. Choose matches for those."))
    if wanted.round and not (wanted.what == "event-pairings" and wanted.round <= posted):
        raise Refusal(
            tr("The round option is for event-pairings, and {event} has posted {rounds}.", event=name, rounds=posted)
        )
    if wanted.format in _FOR_PEOPLE and not posted:
        raise Refusal(tr("{event} has no round yet. Post one with /event next.", event=name))
    return _Gathered(name, partial(_event, ctx, state, wanted, tag))


def _standings(ctx: Context, selection: Selection, file_format: Format) -> Table | Document:
    if file_format == "html" and selection == Selection(selection.ladder):
        return documents.ladder_page(ctx, selection.ladder)
    with ratings.opened(ctx, selection) as table:
        if file_format in _FOR_PEOPLE:
            return documents.ladder_document(ctx, table)
        return documents.standings_table(ctx, table, for_files=True)


def _results(ctx: Context, selection: Selection, span: Span | None, subject: str) -> Document:
    ladder, season, _, _ = selection
    newest = matches.latest(ctx.db, ladder.id, season.at if season else END, MOST_PRINTED_RESULTS, selection.title_id)
    table = documents.results_table(ctx, "", (m for m in newest if not span or span[0] < m.key < span[1]))
    count = len(table.rows)
    part = tr_count("the newest {count}", "the newest {count}", count, context="results")
    if season:
        part = tr_count(
            "the newest {count} of {season}",
            "the newest {count} of {season}",
            count,
            context="results",
            season=season.name,
        )
    return Document(tr("Results"), f"{subject} · {part}", [table], documents.footer(ctx))


def _history(ctx: Context, selection: Selection, span: Span | None, file_format: Format) -> bytes:
    if file_format == "pgn":
        return writing.write_pgn(history_files.pgn_games(ctx, selection.ladder, span, selection.title_id))
    rows = history_files.history_rows(ctx, selection.ladder, span, selection.title_id)
    return writing.write_csv(rows) if file_format == "csv" else writing.write_xlsx(rows, "matches")


def _matches(ctx: Context, selection: Selection, wanted: Wanted) -> _Gathered:
    ladder, season, _, title = selection
    subject, file_format, span = ladder.name + (f" · {title.name}" if title else ""), wanted.format, None
    if season:
        ends = [(FOUNDING, 0), *((end.at, end.entry) for end in rulings.seasons(ctx.db, ladder.id))]
        span = max(end for end in ends if end < (season.at, season.entry)), (season.at, season.entry)
    if file_format in _FOR_PEOPLE:
        return _Gathered(subject, partial(_results, ctx, selection, span, subject))
    start, end = (span[0][0], span[1][0]) if span else (FOUNDING, END)
    count = matches.count_between(ctx.db, ladder.id, start, end, selection.title_id)
    if file_format == "xlsx" and wanted.most_bytes and count * LEAST_XLSX_ROW_BYTES > wanted.most_bytes:
        raise _too_large(file_format)  # Refused from an estimate, since xlsx is by far the slowest to write.
    ctx.expect(count * costs.LISTED_MATCH)
    note = tr("PGN holds only matches between two sides. For the whole ladder, with set ratings and seasons, use csv.")
    return _Gathered(
        subject, partial(_history, ctx, selection, span, file_format), note if file_format == "pgn" else ""
    )


def _gather(ctx: Context, wanted: Wanted) -> _Gathered:
    ctx.require_organiser(tr("Only an organiser can export a ladder; /privacy export gives you your own data."))
    ctx.expect(costs.IN_A_WORKER)
    if wanted.title and (wanted.what not in ("standings", "matches") or wanted.format == "trf"):
        raise Refusal(tr("The game option goes with a ladder's standings or matches, not with an event or a series."))
    if wanted.what == "series-table":
        return _of_series(ctx, wanted)
    if wanted.series:
        raise Refusal(tr("The series option goes with series-table. Choose that."))
    tag = tags.find(ctx, wanted.tag)
    if tag and (wanted.what in ("matches", "event-pairings") or wanted.format == "trf"):
        raise Refusal(tr("A tag filters a table, not a list of games. Choose standings, event-table or series-table."))
    if wanted.what.startswith("event") or wanted.format == "trf":
        return _of_event(ctx, wanted, tag)
    if wanted.event or wanted.round:
        raise Refusal(tr("The event and round options go with event-pairings or event-table. Choose one of those."))
    ladder = ctx.ladder(wanted.ladder)
    season = find_season(ctx, ladder, wanted.season) if wanted.season else None
    selection = Selection(ladder, season, tag, titles.find(ctx, wanted.title))
    if wanted.what == "matches":
        return _matches(ctx, selection, wanted)
    if wanted.format == "pgn":
        raise Refusal(tr("PGN holds games, not standings. Choose csv or xlsx."))
    subject = " ".join(part.name for part in (ladder, season, selection.title) if part)
    return _Gathered(subject, partial(_standings, ctx, selection, wanted.format))


def _written(content: bytes | Table | Document, wanted: Wanted) -> bytes:
    if isinstance(content, Table):
        rows = content.for_files()
        return writing.write_csv(rows) if wanted.format == "csv" else writing.write_xlsx(rows, wanted.what)
    return _FOR_PEOPLE[wanted.format](content) if isinstance(content, Document) else content


def export(ctx: Context, wanted: Wanted) -> ExportFile:
    """A file for people is in the server's language, whoever asks. A file for programs is the same in every one."""
    subject, make_content, note = _gather(ctx, wanted)
    language = ctx.server.language if wanted.format in _FOR_PEOPLE else ENGLISH
    is_other_language = language is not spoken()
    with speaking(language):
        if is_other_language:  # The checks have read players, and an erased one's name is read in the spoken language.
            ctx.loaded_events.clear()
            make_content = _gather(ctx, wanted).content
        content = make_content()
        data = _written(content, wanted)
    is_typeset = wanted.format != "html"
    if (
        is_typeset
        and isinstance(content, Document)
        and typesetting.lacks_fonts(content.cut(typesetting.MOST_PRINTED_ROWS))
    ):
        note = str(typesetting.MISSING_FONTS)
    without_accents = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", subject))
    name = f"{re.sub('[^A-Za-z0-9]+', '-', without_accents).strip('-') or 'ladder'}-{wanted.what}.{wanted.format}"
    return ExportFile(name, data, note).within(wanted.most_bytes)
