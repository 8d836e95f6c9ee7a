"""Tables and games as files. Users' text stays text in all of them."""

import csv
import io
import re
import zipfile
from collections.abc import Iterable, Mapping, Sequence

import xlsxwriter

Cell = str | int | float | None

# A spreadsheet runs a cell that begins with one of these signs. An apostrophe before it makes it text.
_FORMULA = re.compile(r"'*[=+\-@]")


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


def write_xlsx(rows: Iterable[Sequence[Cell]], title: str) -> bytes:
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"constant_memory": True}) as book:
        sheet = book.add_worksheet(title)
        bold, decimals = book.add_format({"bold": True}), book.add_format({"num_format": "0.0000"})
        sheet.freeze_panes(1, 0)
        for number, row in enumerate(rows):
            for column, cell in enumerate(row):
                if not number:
                    sheet.set_column(column, column, 28 if str(cell).startswith(("date", "player")) else 12)
                if isinstance(cell, str):
                    # A typed cell needs no guard, but one that looks guarded must survive the import.
                    text = _guarded(cell) if cell.startswith("'") else cell
                    sheet.write_string(number, column, text, None if number else bold)
                elif cell is not None:
                    sheet.write_number(number, column, cell, decimals if isinstance(cell, float) else None)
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
