import io
import tempfile
import zipfile
from xml.etree import ElementTree

from python_calamine import CalamineWorkbook

from bot.formats.files.writing import write_xlsx

NAMES = ["=1+1", "<b>&amp;</b>", " spaced ", "two\nlines", "_x0041_", "bell\x07", "棋手 🎲", 'say "hi"']
MAIN = "{http://schemas.openxmlformats.org/spreadsheetml/2006/main}"


def read(data, title):
    return (
        CalamineWorkbook.from_filelike(io.BytesIO(data)).get_sheet_by_name(title, load_merged_cells=False).to_python()
    )


def test_a_workbook_reads_back_with_text_as_text_and_numbers_as_numbers():
    rows = [["player", "note", "rating", "games"], *([name, None, 1500.25, 3] for name in NAMES)]
    assert read(write_xlsx(rows, "standings"), "standings") == [rows[0], *([name, "", 1500.25, 3] for name in NAMES)]


def test_headings_are_bold_and_frozen_and_ratings_have_four_decimals():
    book = zipfile.ZipFile(io.BytesIO(write_xlsx([["rating", "games"], [1500.0, 3]], "standings")))
    sheet, styles = (ElementTree.fromstring(book.read(f"xl/{part}.xml")) for part in ("worksheets/sheet1", "styles"))
    heading, _, rating, games = (styles.find(f"{MAIN}cellXfs")[int(cell.get("s"))] for cell in sheet.iter(f"{MAIN}c"))
    codes = {code.get("numFmtId"): code.get("formatCode") for code in styles.iter(f"{MAIN}numFmt")}
    assert styles.find(f"{MAIN}fonts")[int(heading.get("fontId"))].find(f"{MAIN}b") is not None
    assert (codes[rating.get("numFmtId")], games.get("numFmtId")) == ("0.0000", "0")
    assert next(sheet.iter(f"{MAIN}pane")).get("state") == "frozen"


def test_no_name_is_on_disk_for_a_killed_export_to_leave_behind(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "missing"))  # Making a temporary file would fail.
    data = write_xlsx([["player"], *([f"Guest {number}"] for number in range(5000))], "matches")
    assert len(read(data, "matches")) == 5001
