"""From an uploaded file's bytes to its rows."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from itertools import islice

import chardet
import clevercsv

from bot.errors import Refusal, quoted
from bot.formats.dates import Order
from bot.formats.files import columns, pgn, table, trf, workbook
from bot.formats.files.columns import Layout
from bot.formats.files.reading import MAX_ROWS, Reading, check_rows, check_size
from bot.formats.files.table import Cells
from bot.ladder import names

# What spreadsheet programs save in. Offered every code page there is, the detector misreads short files.
_WESTERN = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
_ENCODINGS = (*_WESTERN, "cp1250", "cp1251", "cp932", "gb18030")
_WESTERN_DRAW = "½-½".encode("cp1252")  # No other of these code pages can write it.
_SEPARATORS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars"}
MAX_LINE_LENGTH = 100_000


@dataclass(frozen=True)
class Hints:
    """What an organiser can say about a file."""

    dates: Order | None = None
    columns: str | None = None
    sheet: str | None = None
    encoding: str | None = None


def read_file(data: bytes, hints: Hints, today: date) -> Reading:
    check_size(len(data))
    reading, choices = Reading(), columns.parse_choices(hints.columns)
    if workbook.is_workbook(data):
        layout, rows = _results_sheet(workbook.read_sheets(data), hints.sheet, choices, reading)
    else:
        usual = _WESTERN if _WESTERN_DRAW in data else _ENCODINGS
        encoding = hints.encoding or chardet.detect(data, max_bytes=len(data) + 1, include_encodings=usual)["encoding"]
        try:
            text = data.decode(encoding or "utf-8").removeprefix("\ufeff")
        except (ValueError, LookupError):
            raise Refusal("I could not read the file as text. Save it as CSV UTF-8, xlsx, ods or PGN.") from None
        if not text.isascii() and not str(encoding).casefold().startswith("utf"):
            reading.caveat = (
                f"The file does not state its encoding, and was read as {encoding}. If letters look wrong, "
                "save it as CSV UTF-8, or set the encoding option (cp1252 for Western Europe and the Americas)."
            )
            reading.notes.append(reading.caveat)
        if trf.is_trf(text):
            reading.tournament = trf.read_trf(text, hints.dates, today, reading)
            return reading
        if pgn.is_pgn(text):
            reading.notes.append("PGN")
            pgn.read_pgn(text, today, reading)
            return reading
        separator = _separator_of(text)
        reading.notes.append(f"Text, separated by {_SEPARATORS[separator]}")
        layout, rows = table.find_header(_split(text, separator), choices)
    table.read_table(layout, rows, hints.dates, today, reading)
    return reading


def _separator_of(text: str) -> str:
    sample = text[:4000].replace("\0", "")
    if ",record_kind," in sample.partition("\n")[0]:  # Our own export.
        return ","
    dialect = clevercsv.Detector().detect(sample, delimiters=list(_SEPARATORS)) if sample.strip() else None
    return str(dialect.delimiter) if dialect and dialect.delimiter in _SEPARATORS else ","


def _lines(text: str) -> Iterator[str]:
    for number, line in enumerate(io.StringIO(text, newline=""), 1):
        check_rows(number // 5)  # Empty rows count too, more loosely: a sheet may trail a million of them.
        if len(line) > MAX_LINE_LENGTH:
            raise csv.Error
        yield line


def _split(text: str, separator: str) -> Iterator[Cells]:
    # Counting is far quicker than reading, so a file well past the limit is refused before any row is.
    filled_lines = islice(re.finditer(r"\w[^\r\n]*", text), 2 * MAX_ROWS)
    check_rows(sum(1 for _ in filled_lines) - table.HEADER_SEARCH_ROWS)
    number = 0
    try:
        rows = csv.reader(_lines(text), delimiter=separator, skipinitialspace=True, strict=True)
        for number, cells in enumerate(rows, 1):
            yield number, [cell.strip() for cell in cells]
    except csv.Error:
        raise Refusal(
            f"Row {number + 1}: It is very long, or has a double quote that is not closed where its cell ends. "
            "Mend that. Nothing was saved."
        ) from None


def _results_sheet(
    sheets: dict[str, str], wanted: str | None, choices: dict[str, str], reading: Reading
) -> tuple[Layout, Iterator[Cells]]:
    found, refusals = {}, []
    for name, text in sheets.items():
        if wanted is None or names.key(name) == names.key(wanted):
            try:
                found[name] = table.find_header(_split(text, ","), choices)
            except Refusal as refusal:
                refusals.append((len(text), refusal))
    if not found and refusals:
        raise max(refusals, key=lambda pair: pair[0])[1]
    readable = [name for name, (layout, _) in found.items() if not layout.is_ratings] or list(found)
    if len(readable) != 1:
        cause = "Several sheets hold results" if readable else f"There is no sheet {quoted(wanted or '')}"
        raise Refusal(f"{cause}. Set the sheet option to one of: {', '.join(readable or sheets)[:500]}")
    (name,) = readable
    others = ", ".join(other for other in sheets if other != name and sheets[other])
    reading.notes.append(f"Workbook, sheet {quoted(name)}" + (f"; not read: {others[:200]}" if others else ""))
    return found[name]
