"""Excel and OpenDocument workbooks, each sheet as CSV text.

They are opened in a process of their own with a memory limit: a tiny file with one far-off cell asks the
reader for gigabytes, and that must end the reader, not the bot. That process words nothing, so it is not told
the language.
"""

import csv
import io
import json
import subprocess
import sys
import zipfile
from contextlib import suppress
from datetime import timedelta

from bot.errors import Refusal
from bot.language import Phrase, tr

MAX_UNPACKED_BYTES = 400 << 20
MAX_MEMORY_BYTES = 1 << 30
MAX_TEXT_BYTES = 50 << 20
MAX_SECONDS = 60
_ADVICE = Phrase("Save the sheet with the results as CSV, and import that.")


def is_workbook(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


def read_sheets(data: bytes) -> dict[str, str]:
    # What zipfile cannot list is an .xls, or is broken; the reader will say which.
    with suppress(zipfile.BadZipFile, NotImplementedError, ValueError), zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
            cause = tr("The workbook unpacks to more than {most} MB.", most=MAX_UNPACKED_BYTES >> 20)
            raise Refusal(f"{cause} {_ADVICE}")
    try:
        command = [sys.executable, "-P", "-m", __name__]
        done = subprocess.run(command, input=data, capture_output=True, timeout=MAX_SECONDS, check=True)
    except subprocess.SubprocessError:
        cause = tr("The workbook is damaged, has a password, or its cells reach too far.")
        raise Refusal(f"{cause} {_ADVICE}") from None
    sheets: dict[str, str] = json.loads(done.stdout)
    return sheets


def _text(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < 2**53:  # Past that, its last digits are lost.
        return str(int(cell))
    if isinstance(cell, timedelta):  # A score such as 25:21, turned into a duration.
        return f"{int(cell.total_seconds()) // 3600}:{cell.seconds // 60 % 60:02}:00"
    return str(cell)


def _convert(data: bytes) -> dict[str, str]:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum  # Only the child process needs it.

    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    sheets, size = {}, 0
    for about in book.sheets_metadata:
        if about.visible == SheetVisibleEnum.Visible and about.typ == SheetTypeEnum.WorkSheet:
            sheet, text = book.get_sheet_by_name(about.name, load_merged_cells=False), io.StringIO()
            writer = csv.writer(text)
            for row in sheet.iter_rows(preserve_errors=True) if sheet.start else ():
                size += writer.writerow([*[""] * (sheet.start or (0, 0))[1], *map(_text, row)])
                if size > MAX_TEXT_BYTES:
                    raise MemoryError
            sheets[about.name] = text.getvalue()
    return sheets


if __name__ == "__main__":
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY_BYTES, MAX_MEMORY_BYTES))
    json.dump(_convert(sys.stdin.buffer.read()), sys.stdout)
