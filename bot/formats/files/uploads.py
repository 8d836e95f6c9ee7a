"""From an uploaded file's bytes to its rows."""

import codecs
import csv
import io
import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import date
from functools import partial
from itertools import chain, islice
from typing import Any

import webencodings

from bot.errors import Refusal, quoted
from bot.formats.files import bg_stats, pgn, table, trf, workbook
from bot.formats.files.columns import NAMING, by_headings
from bot.formats.files.questions import Asking, Choice, Hints, Question
from bot.formats.files.reading import MAX_ROWS, Reading, check_rows, check_size, fault_in
from bot.formats.files.sheets import HEADER_SEARCH_ROWS, Cells, Source, key_of, top_rows
from bot.ladder import names
from bot.language import Phrase, tr
from bot.words import with_label

Remembered = Mapping[str, Hints]  # By the key of a file's headings.

_CODE_PAGES = {
    "cp1252": Phrase("Western", context="text encoding"),
    "cp1250": Phrase("Central European", context="text encoding"),
    "cp1251": Phrase("Cyrillic", context="text encoding"),
    "mac-roman": Phrase("Old Mac", context="text encoding"),
    "cp850": Phrase("DOS", context="text encoding"),
    "cp1254": Phrase("Turkish", context="text encoding"),
    "cp1257": Phrase("Baltic", context="text encoding"),
    "cp1253": Phrase("Greek", context="text encoding"),
    "cp1255": Phrase("Hebrew", context="text encoding"),
    "cp1256": Phrase("Arabic", context="text encoding"),
    "cp932": Phrase("Japanese", context="text encoding"),
    "gb18030": Phrase("Simplified Chinese", context="text encoding"),
    "cp950": Phrase("Traditional Chinese", context="text encoding"),
    "cp949": Phrase("Korean", context="text encoding"),
}
_SEPARATORS = {
    ",": Phrase("Text, separated by commas"),
    ";": Phrase("Text, separated by semicolons"),
    "\t": Phrase("Text, separated by tabs"),
    "|": Phrase("Text, separated by bars"),
}
_JSON_EXAMPLE = '[{"winner": "Ann", "loser": "Bob"}]'
MAX_LINE_LENGTH = 100_000
_BLOCK_LENGTH = 16_000
_LINE_END = re.compile(r"\r\n?|\n")
MAX_JSON_LENGTH = 16 << 20  # It is read whole, into ten times the memory.


def read_file(data: bytes, hints: Hints, today: date, remembered: Remembered | None = None) -> Reading:
    check_size(len(data))
    reading, remembered = Reading(today, hints), remembered or {}
    with reading.offering():
        if workbook.is_workbook(data):
            _read_table(_results_sheet(workbook.read_sheets(data), reading, remembered), reading, remembered)
        else:
            _read_text(_text(data, reading, remembered), reading, remembered)
        reading.close()
    return reading


def _read_text(text: str, reading: Reading, remembered: Remembered) -> None:
    if trf.is_trf(text):
        reading.tournament = trf.read_trf(text, reading)
    elif pgn.is_pgn(text):
        earlier = remembered.get(pgn.HEADINGS, Hints())
        reading.hints = reading.hints.after(Hints(words=earlier.words))  # Which kinds of game count.
        pgn.read_pgn(text, reading)
    elif re.match(r'\s*(\[\s*[\[{\]]|\{\s*")', text):
        parsed = _parsed(text)
        if bg_stats.is_export(parsed):
            bg_stats.read_export(parsed, reading)
        else:
            _read_table(_records(parsed, reading), reading, remembered)
    else:
        separator = _separator_of(text)
        reading.notes.append(str(_SEPARATORS[separator]))
        _read_table(_split(separator + text if _is_from_r(text, separator) else text, separator), reading, remembered)


def _is_from_r(text: str, separator: str) -> bool:
    """R quotes a number before each row, and gives it no heading. A last cell that is always empty looks the same."""
    header, *below = [cells for _, cells in top_rows(partial(_cells, text, separator))] or [[]]
    numbers = {cells[0] for cells in below if len(cells) == len(header) + 1}
    is_shifted = any(cells[-1] for cells in below) or not by_headings(header[:1]).keys().isdisjoint(NAMING)
    return len(numbers) == len(below) and is_shifted and bool(re.match(r'".*\s"[0-9]+"', text))


def _recalled(source: Source, remembered: Remembered) -> Hints | None:
    """The answers for the first row that an earlier file had as its headings. It is this file's headings too."""
    for number, cells in top_rows(source) if remembered else ():
        if earlier := remembered.get(key_of(cells)):
            return earlier.answered("columns", f"header={number}") if earlier.columns else earlier
    return None


def _read_table(source: Source, reading: Reading, remembered: Remembered) -> None:
    if earlier := _recalled(source, remembered):
        reading.hints = reading.hints.after(earlier)
        if earlier.columns or earlier.words or earlier.partners:
            reading.notes.append(tr("With the answers that were given for an earlier file with these headings"))
    table.read_table(source, reading)


def _decoded(data: bytes, encoding: str) -> str:
    return str(webencodings.decode(data, webencodings.Encoding(encoding, codecs.lookup(encoding)), "strict")[0])


def _text(data: bytes, reading: Reading, remembered: Remembered) -> str:
    """A file does not say which legacy code page it is in, so the organiser does."""
    try:
        text = _decoded(data, reading.hints.encoding or "utf-8")
    except (ValueError, LookupError, TypeError, AssertionError):
        if reading.hints.encoding:
            raise Refusal(
                tr(
                    "The file is not text in {encoding}. Leave the {option} option out.",
                    encoding=quoted(reading.hints.encoding),
                    option="encoding",
                )
            ) from None
        reading.hints = replace(reading.hints, encoding=_code_page(data, remembered))
        return _text(data, reading, remembered)
    if "\0" in text[:1000]:
        raise Refusal(tr("I could not read the file as text. Save it as CSV UTF-8, xlsx, ods, PGN or TRF."))
    return text


def _sample(text: str) -> str:
    """The few cells that show the most different accented letters."""
    found = re.finditer(r'(?<![^,;\t|"\r\n])[^,;\t|"\r\n\x80-\U0010ffff]{0,30}+[^\0-\x7f][^,;\t|"\r\n]{0,20}', text)
    cells, shown = list(dict.fromkeys(cell[0] for cell in islice(found, 500))), ""
    for _ in range(3):
        new = {cell: sum(not letter.isascii() for letter in set(cell) - set(shown)) for cell in cells}
        if any(new.values()):
            shown += f" · {max(new, key=new.__getitem__)}"
    return shown[3:59]


def _code_page(data: bytes, remembered: Remembered) -> str:
    """The one that was given for these headings before."""
    spellings: dict[int, Choice] = {}
    for encoding, region in _CODE_PAGES.items():
        with suppress(UnicodeError, Refusal):
            text = _decoded(data, encoding)
            if any(hints.encoding == encoding for hints in remembered.values()):
                earlier = _recalled(_split(text, _separator_of(text)), remembered)
                if earlier and earlier.encoding == encoding:
                    return encoding
            spellings.setdefault(hash(text), Choice(f"{_sample(text)} ({region})", encoding))
    if not spellings or b"\0" in data[:1000]:
        raise Refusal(tr("I could not read the file as text. Save it as CSV UTF-8, xlsx, ods, PGN or TRF."))
    text = tr(
        "The file is not in Unicode, and does not say how it writes accented letters. Which of these is spelt right?"
    )
    raise Asking([Question(tr("Spelling"), text, "encoding", tuple(spellings.values()))])


def _separator_of(text: str) -> str:
    sample = text[:4000]
    if ",record_kind," in sample.partition("\n")[0]:  # Our own export.
        return ","
    import clevercsv  # Late, since it takes 4 MB, and a file is read only in a worker.

    dialect = clevercsv.Detector().detect(sample, delimiters=list(_SEPARATORS)) if sample.strip() else None
    return str(dialect.delimiter) if dialect and dialect.delimiter in _SEPARATORS else ","


def _blocks_of_lines(text: str) -> Iterator[list[str]]:
    """A StringIO of the whole text would split it as quickly, but takes four bytes a letter."""
    start = count = 0
    while start < len(text):
        line_end = _LINE_END.search(text, start + _BLOCK_LENGTH)
        end = line_end.end() if line_end else len(text)
        lines = io.StringIO(text[start : min(end, start + _BLOCK_LENGTH + MAX_LINE_LENGTH + 1)], newline="").readlines()
        start, count = end, count + len(lines)
        check_rows(count // 5)  # Empty rows count too, more loosely: a sheet may trail a million of them.
        if len(lines[-1]) > MAX_LINE_LENGTH:  # Any other line is shorter than a block.
            yield lines[:-1]
            raise csv.Error
        yield lines


def _cells(text: str, separator: str) -> Iterator[Cells]:
    number, lines = 0, chain.from_iterable(_blocks_of_lines(text))
    try:
        for number, cells in enumerate(csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True), 1):
            yield number, [*map(str.strip, cells)]
    except csv.Error:
        cause = tr("It is very long, or has a double quote that is not closed where its cell ends. Mend that.")
        raise fault_in("Row", number + 1, cause) from None


def _split(text: str, separator: str) -> Source:
    # Counting is far quicker than reading, so a file well past the limit is refused before any row is.
    if text.count("\n") + text.count("\r") - text.count("\r\n") > MAX_ROWS:
        filled_lines = islice(re.finditer(r"\w[^\r\n]*", text), 2 * MAX_ROWS)
        check_rows(sum(1 for _ in filled_lines) - HEADER_SEARCH_ROWS)
    return partial(_cells, text, separator)


def _parsed(text: str) -> Any:
    """Parses JSON, and keeps its numbers as they are written."""
    if len(text) > MAX_JSON_LENGTH:
        raise Refusal(tr("A JSON file may have {most} MB. Split it, or save it as CSV.", most=MAX_JSON_LENGTH >> 20))
    try:
        return json.loads(text, parse_float=str, parse_int=str)
    except json.JSONDecodeError as error:  # Its own text is always English.
        raise Refusal(
            tr(
                "The file looks like JSON, but is broken at line {line}, column {column}. Mend it there.",
                line=error.lineno,
                column=error.colno,
            )
        ) from None
    except RecursionError:
        raise Refusal(
            tr("The file looks like JSON, but is broken: it is nested too deeply. Export it again.")
        ) from None


def _records(records: Any, reading: Reading) -> Source:
    """A JSON list of flat records, as a header and rows."""
    is_list = isinstance(records, list) and all(isinstance(record, dict) for record in records)
    if not is_list or any(isinstance(value, dict | list) for record in records for value in record.values()):
        raise Refusal(
            tr(
                "This JSON is not a flat list of records, nor an export of BG Stats. "
                "Give each game a record, like {example}.",
                example=_JSON_EXAMPLE,
            )
        )
    header = list(dict.fromkeys(key for record in records for key in record))
    if len(header) > 200:
        raise Refusal(tr("This JSON has over 200 different keys. Give every record the same ones."))
    reading.unit = "Record"
    reading.notes.append("JSON")

    def rows() -> Iterator[Cells]:
        for number, cells in enumerate([dict(zip(header, header, strict=True)), *records]):
            written = ("" if cells.get(key) is None else str(cells[key]) for key in header)
            yield number, [cell.encode(errors="replace").decode().strip() for cell in written]

    return rows


def _results_sheet(sheets: dict[str, str], reading: Reading, remembered: Remembered) -> Source:
    sources = {name: _split(text, ",") for name, text in sheets.items() if re.search(r"\w", text)}
    earlier = [hints.sheet for source in sources.values() if (hints := _recalled(source, remembered))]
    # Where several sheets have those headings, as with one a month, the last answer may not be this one.
    wanted = reading.hints.sheet or (earlier[0] if len(earlier) == 1 and earlier[0] in sources else None)
    promise = dict.fromkeys(sources, 0)
    for name, source in sources.items() if wanted is None else ():
        with suppress(Refusal):
            promise[name] = table.promise(source, reading.hints.after(_recalled(source, remembered) or Hints()))
    best = [name for name in sources if promise[name] == max(promise.values())]
    if wanted:
        best = [name for name in sources if names.key(name) == names.key(wanted)]
    if not best:
        raise Refusal(
            tr("The workbook has no such sheet with anything on it. It has: {sheets}.", sheets=", ".join(sheets)[:500])
        )
    choices = {
        name: Choice(with_label(name, ", ".join(filter(None, top_rows(sources[name])[0][1]))), name) for name in sources
    }
    if len(best) > 1:
        text = tr("Which sheet of the workbook holds the results?")
        raise Asking(
            [Question(tr("Sheets", context="of a workbook"), text, "sheet", tuple(choices[name] for name in best))]
        )
    reading.other_ways += [
        Choice(tr("The sheet {name}", context="of a workbook", name=choices[name].label), name, "sheet")
        for name in sources
        if name not in best
    ]
    others = ", ".join(other for other in sources if other != best[0])
    reading.notes.append(
        tr("Workbook, sheet {name}; not read: {others}", name=quoted(best[0]), others=others[:200])
        if others
        else tr("Workbook, sheet {name}", name=quoted(best[0]))
    )
    reading.hints = replace(reading.hints, sheet=wanted)
    return sources[best[0]]
