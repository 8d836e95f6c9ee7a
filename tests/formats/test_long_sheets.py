from datetime import date, datetime

import pytest

from bot.errors import Refusal
from bot.formats import dates
from bot.formats.files import uploads
from bot.formats.files.questions import Hints

TODAY = date(2026, 6, 1)


def read(lines, ending="\n"):
    return uploads.read_file(ending.join(["winner,loser,notes", *lines]).encode(), Hints(), TODAY)


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("block", range(20, 28))
def test_a_block_of_lines_may_end_anywhere(monkeypatch, ending, block):
    monkeypatch.setattr(uploads, "_BLOCK_LENGTH", block)
    reading = read([f'Ann,Bob {n},"two{ending}lines"' for n in range(30)], ending)
    assert [(row.number, row.fact.sides[1]) for row in reading.rows] == [(n + 2, (f"Bob {n}",)) for n in range(30)]


def test_a_line_that_is_too_long_is_named_by_its_own_row():
    lines = ["Ann,Bob,"] * 3000
    with pytest.raises(Refusal, match=r"Row 3002: It is very long"):
        read([*lines, "Ann,Bob," + "x" * uploads.MAX_LINE_LENGTH, *lines])


@pytest.mark.parametrize("clock", ["0:00", "7:05", "07:05", "12:00", "23:59:59"])
@pytest.mark.parametrize("gap", [" ", ", ", "T"])
def test_a_plain_time_of_day_is_read_as_dateutil_reads_it(gap, clock):
    found = dates.read_date(f"14.03.2026{gap}{clock}", "day-first", TODAY)
    assert isinstance(found, datetime)
    assert found == dates.read_date(f"14 March 2026 {clock}", "day-first", TODAY)


def test_the_same_cells_may_give_another_result_beside_other_players():
    data = b"player1,player2,result\nAnn,Bob,Ann wins\nBob,Ann,Ann wins\nAnn,Bob,ann\nBob,Ann,ann\nAnn,Bob,0-1"
    places = [row.fact.places for row in uploads.read_file(data, Hints(), TODAY).rows]
    assert places == [(1, 2), (2, 1), (1, 2), (2, 1), (2, 1)]
