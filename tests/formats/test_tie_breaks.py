from datetime import date, datetime
from zoneinfo import ZoneInfo

import pytest

from bot.errors import Refusal
from bot.formats import times
from bot.formats.files.questions import Hints
from bot.formats.files.typed import read_sheet
from bot.formats.files.uploads import read_file
from bot.formats.scores import parse_score

TODAY = date(2026, 3, 14)
# As typed, as stored, from the other side, and the sets won and lost.
SCORES = [
    ("6-4 6-7(5) 10-8", "6-4 6-7(5) 10-8", "4-6 7-6(5) 8-10", (2, 1)),
    ("6-4 3-6 [10-8]", "6-4 3-6 [10-8]", "4-6 6-3 [8-10]", (2, 1)),
    ("6-4 3-6 (10-8)", "6-4 3-6 [10-8]", "4-6 6-3 [8-10]", (2, 1)),
    ("4-6 7-6 (10-8)", "4-6 7-6 [10-8]", "6-4 6-7 [8-10]", (2, 1)),
    ("7:6 (4), 6:7(10), [11:9]", "7-6(4) 6-7(10) [11-9]", "6-7(4) 7-6(10) [9-11]", (2, 1)),
    ("7-6(7-5) 6-7(8-6) 6-0", "7-6(7-5) 6-7(6-8) 6-0", "6-7(5-7) 7-6(8-6) 0-6", (2, 1)),
    ("6-3 7-6 (10-8)", "6-3 7-6(10-8)", "3-6 6-7(8-10)", (2, 0)),
    ("6-3 7-6(0)", "6-3 7-6(0)", "3-6 6-7(0)", (2, 0)),
    ("6-4 3-6 1-0(8)", "6-4 3-6 1-0(8)", "4-6 6-3 0-1(8)", (2, 1)),
]


@pytest.mark.parametrize(("typed", "stored", "other_side", "sets"), SCORES)
def test_tie_breaks_are_read_stored_and_reversed(typed, stored, other_side, sets):
    score = parse_score(typed)
    assert (str(score), str(score.reversed()), score.points) == (stored, other_side, sets)
    assert (parse_score(stored), parse_score(other_side)) == (score, score.reversed())


def test_tie_break_points_may_stand_beside_each_players_games():
    assert str(parse_score("6(5)-7 7(7)-6(3) 6-1")) == "6-7(5) 7-6(7-3) 6-1"


@pytest.mark.parametrize("text", ["6-4(5)", "7-6(", "7-6(7-6)", "6-4 6-4 [10-8]", "6-4 3-6 [9-9]", "6-4 [10-8] 3-6"])
def test_a_tie_break_that_cannot_have_been_played_is_refused(text):
    with pytest.raises(Refusal, match="could not read the score"):
        parse_score(text)


@pytest.mark.parametrize(("typed", "stored", "other_side", "sets"), SCORES)
def test_sheets_and_files_keep_tie_breaks(typed, stored, other_side, sets):
    lines = [f"Ann - Bob {typed}", f"Ann beat Bob {typed}", f"Ann {typed} Bob", f"Ann\tBob\t{typed}"]
    rows = read_sheet("\n".join([*lines, f"Ann lost to Bob {typed}"]), TODAY).rows
    for header in ("winner,loser,score", "player1,player2,result"):
        rows += read_file(f'{header}\nAnn,Bob,"{typed}"'.encode(), Hints(), TODAY).rows
    assert [row.fact.score for row in rows] == [*[stored] * 4, other_side, stored, stored]
    assert {row.fact.sides for row in rows} == {(("Ann",), ("Bob",))}


@pytest.mark.parametrize(("cell", "score"), [("2-1 (1-0)", "2-1"), ("25-24 (12-10)", "25-24"), ("3-2 (11-7)", "3-2")])
def test_another_sports_bracket_is_no_tie_break(cell, score):
    (row,) = read_file(f"player1,player2,score\nAnn,Bob,{cell}".encode(), Hints(), TODAY).rows
    assert row.fact.score == score


@pytest.mark.parametrize(
    ("text", "past", "future"),
    [
        ("friday", date(2026, 3, 13), date(2026, 3, 20)),
        ("saturday", TODAY, date(2026, 3, 21)),
        ("1 March", date(2026, 3, 1), date(2027, 3, 1)),
        ("1 April", date(2025, 4, 1), date(2026, 4, 1)),
        ("9:00", datetime(2026, 3, 14, 9), datetime(2026, 3, 15, 9)),
        ("tomorrow at 7pm", datetime(2026, 3, 15, 19), datetime(2026, 3, 15, 19)),
    ],
)
def test_an_open_date_is_read_backwards_or_forwards(text, past, future):
    """It is noon on a Saturday."""
    zone = ZoneInfo("Europe/Berlin")
    now = times.milliseconds(datetime(2026, 3, 14, 12, tzinfo=zone))
    assert [times.parse_when(text, zone, now, is_future=ahead) for ahead in (False, True)] == [past, future]
