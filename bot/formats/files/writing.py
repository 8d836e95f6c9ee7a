"""Tables and games as files. Users' text stays text in all of them."""

import csv
import io
import re
import zipfile
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from xml.sax.saxutils import escape

Cell = str | int | float | None

# A spreadsheet runs a cell that begins with one of these signs. An apostrophe before it makes it text.
_FORMULA = re.compile(r"'*[=+\-@]")
# A workbook writes a character that XML cannot hold as _x001B_, and so also the first sign of text in that form.
_NOT_FOR_XML = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_SHEET = "xl/worksheets/sheet1.xml"


def _guarded(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) else text


def unguarded(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def write_csv(rows: Iterable[Sequence[Cell]]) -> bytes:
    """With a byte-order mark, without which Excel does not read UTF-8. Floats have four decimals."""
    text = io.StringIO()
    csv.writer(text).writerows(
        [
            _guarded(cell) if isinstance(cell, str) else f"{cell:.4f}" if isinstance(cell, float) else cell
            for cell in row
        ]
        for row in rows
    )
    return text.getvalue().encode("utf-8-sig")


def _empty_workbook(title: str, headings: Sequence[Cell]) -> tuple[zipfile.ZipFile, int, int]:
    """All of a workbook but its rows, with the numbers of its styles for headings and for decimals."""
    import xlsxwriter  # Late, since it takes 2 MB in every process, and few ever write a workbook.

    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        sheet = book.add_worksheet(title)
        bold, decimals = book.add_format({"bold": True}), book.add_format({"num_format": "0.0000"})
        sheet.freeze_panes(1, 0)
        for column, heading in enumerate(headings):
            sheet.set_column(column, column, 28 if str(heading).startswith(("date", "player")) else 12)
        sheet.write_blank(0, 0, None, bold)  # A style is kept only if a cell uses it.
        sheet.write_blank(0, 1, None, decimals)
    return zipfile.ZipFile(file), bold.xf_index, decimals.xf_index


def _xlsx_cell(address: str, cell: str | float, style: int) -> str:
    if not isinstance(cell, str):
        return f'<c r="{address}" s="{style}"><v>{cell:.16G}</v></c>'
    # A typed cell needs no guard, but one that looks guarded must survive the import.
    text = _NOT_FOR_XML.sub(lambda found: f"_x{ord(found[0]):04X}_", _guarded(cell) if cell.startswith("'") else cell)
    return f'<c r="{address}" s="{style}" t="inlineStr"><is><t xml:space="preserve">{escape(text)}</t></is></c>'


def write_xlsx(rows: Iterable[Sequence[Cell]], title: str) -> bytes:
    """The rows are compressed as they come, and never touch the disk.

    XlsxWriter would either hold them all, which takes over 1 GB for 500,000 matches, or put them in temporary files,
    where players' names would outlive a killed process.
    """
    from xlsxwriter.utility import xl_col_to_name

    file, rest = io.BytesIO(), iter(rows)
    headings = next(rest, ())
    empty, bold, decimals = _empty_workbook(title, headings)
    with empty, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as book:
        for name in empty.namelist():
            if name != _SHEET:
                book.writestr(name, empty.read(name))
        before, after = re.split("<sheetData>.*</sheetData>", empty.read(_SHEET).decode())
        with io.TextIOWrapper(book.open(_SHEET, "w"), "utf-8", newline="") as sheet:
            sheet.write(re.sub("<dimension [^>]*>", "", before) + "<sheetData>")  # Its size is optional, and unknown.
            for number, row in enumerate(chain([headings], rest), 1):
                sheet.write(f'<row r="{number}">')
                for column, cell in enumerate(row):
                    if cell is not None:
                        style = bold if number == 1 else decimals if isinstance(cell, float) else 0
                        sheet.write(_xlsx_cell(f"{xl_col_to_name(column)}{number}", cell, style))
                sheet.write("</row>")
            sheet.write(f"</sheetData>{after}")
    return file.getvalue()


def write_pgn(games: Iterable[Mapping[str, str]]) -> bytes:
    text = io.StringIO()
    for tags in games:
        for tag, value in tags.items():
            escaped = value.replace("\\", "\\\\").replace('"', '\\"')
            text.write(f'[{tag} "{escaped}"]\n')
        text.write(f"\n{tags['Result']}\n\n")
    return text.getvalue().encode()


def write_zip(name: str, data: bytes) -> bytes:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, data)
    return file.getvalue()
