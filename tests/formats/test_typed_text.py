from datetime import UTC, date, datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.errors import Refusal
from bot.formats.files.typed import read_sheet
from bot.formats.lineups import parse_places
from bot.formats.scores import read_score
from bot.formats.times import local, milliseconds, moment_of, parse_when, parse_zone

BERLIN = ZoneInfo("Europe/Berlin")
NOW = milliseconds(datetime(2026, 4, 1, 10, 0, tzinfo=UTC))  # A Wednesday, noon in Berlin.
TODAY = date(2026, 4, 1)


def when(text):
    return f"{local(moment_of(parse_when(text, BERLIN, NOW), BERLIN, NOW).at, BERLIN):%Y-%m-%d %H:%M%z}"


@pytest.mark.parametrize(
    ("text", "moment"),
    [
        ("2026-03-14", "2026-03-14 23:59+0100"), ("2026-03-14 19:30", "2026-03-14 19:30+0100"),
        ("2026-03-29", "2026-03-29 23:59+0200"), ("2026-03-04", "2026-03-04 23:59+0100"),
        ("2026-03-14 19:30 UTC+2", "2026-03-14 18:30+0100"),
        ("today", "2026-04-01 12:00+0200"), ("2026-04-01", "2026-04-01 12:00+0200"),
        ("Yesterday", "2026-03-31 23:59+0200"), ("yesterday at 7pm", "2026-03-31 19:00+0200"),
        ("9:15", "2026-04-01 09:15+0200"), ("3 days ago", "2026-03-29 23:59+0200"), ("2 hours ago", "2026-04-01 10:00+0200"),
        ("monday", "2026-03-30 23:59+0200"), ("last wednesday", "2026-03-25 23:59+0100"),
        ("14 March", "2026-03-14 23:59+0100"), ("Dec 24", "2025-12-24 23:59+0100"), ("14.03.2026", "2026-03-14 23:59+0100"),
    ],
)  # fmt: skip
def test_when(text, moment):
    assert when(text) == moment


@pytest.mark.parametrize(
    ("text", "cause"),
    [("2026-03-14 19:30 CST", "could not read"),
     ("2026-04-02", "future"), ("13:00", "future"), ("02/03/2026", "day-first"), ("soon", "could not read"),
     ("2026-02-30", "could not read"), ("March 2026", "could not read"), ("monkey", "could not read")],
)  # fmt: skip
def test_a_bad_when_names_its_cause(text, cause):
    with pytest.raises(Refusal, match=cause):
        when(text)


def test_zones():
    assert parse_zone("new york") == "America/New_York"
    with pytest.raises(Refusal, match="Europe/Berlin"):
        parse_zone("Europe/Berln")


@pytest.mark.parametrize(
    ("text", "score", "outcome"),
    [("3:1", "3-1", 1), ("2½ – 1½", "2.5-1.5", 1), ("0,5-1,5", "0.5-1.5", 0), ("1/2-1/2", "0.5-0.5", 0.5),
     ("11-7, 9-11, 5-11", "11-7 9-11 5-11", 0), ("11-7,5-11,11-0", "11-7 5-11 11-0", 1), ("11-7,5-11", "11-7 5-11", 0.5)],
)  # fmt: skip
def test_scores(text, score, outcome):
    assert (str(read_score(text)), read_score(text).outcome) == (score, outcome)


def test_places():
    assert parse_places("<@1> + <@2>><@3>+Di") == ((("<@1>", "<@2>"), ("<@3>", "Di")), (1, 2))
    assert parse_places('a > b = "c + d" > e f') == ((("a",), ("b",), ("c + d",), ("e f",)), (1, 2, 2, 4))
    for text in ("a", "a >", "a >> b", "<@1> <@2> > c", " > ".join(map(str, range(65)))):
        with pytest.raises(Refusal):
            parse_places(text)


@pytest.mark.parametrize(
    "line",
    ["Ann Lee - Bob 1-0", "Ann Lee beat Bob", "3. Ann Lee vs Bob 3:1", "Ann Lee\tBob\t1-0", "Ann Lee    Bob    2    1",
     "Ann Lee, Bob, win", "Ann Lee 2-0 Bob", "Ann Lee – Bob: 11-7 9-11 11-5", "Ann Lee;3;1;Bob", "Ann Lee-Bob 1-0",
     "Date\tWhite\tBlack\tResult\n2026-01-05\tAnn Lee\tBob\t1-0"],
)  # fmt: skip
def test_sheet_lines(line):
    (row,) = read_sheet(line, TODAY).rows
    assert (row.fact.sides, row.fact.places) == ((("Ann Lee",), ("Bob",)), (1, 2))


def test_sheet_verbs_and_a_player_called_drew():
    rows = read_sheet(
        "Ann lost to Bob 3-1\n\nAnn drew with Bob\nAnn - Drew Lee ½-½\nAnn + Bob beat Cy + Di\nAnn beat Drew Lee", TODAY
    ).rows
    assert [(row.fact.sides, row.fact.places, row.fact.score) for row in rows] == [
        ((("Ann",), ("Bob",)), (2, 1), "1-3"),
        ((("Ann",), ("Bob",)), (1, 1), None),
        ((("Ann",), ("Drew Lee",)), (1, 1), None),
        ((("Ann", "Bob"), ("Cy", "Di")), (1, 2), None),
        ((("Ann",), ("Drew Lee",)), (1, 2), None),
    ]


WORDS = [
    "Ann",
    "beat",
    "drew",
    " ",
    " ",
    "-",
    "1",
    "0",
    ":",
    "½",
    "+",
    ">",
    "=",
    '"',
    ",",
    "\t",
    "\n",
    "2026",
    "Mar",
    "/",
    "pm",
    "ago",
]


@given(st.lists(st.sampled_from(WORDS), max_size=12).map("".join) | st.text())
def test_any_text_gives_a_result_or_a_refusal(text):
    for read in (when, parse_places, lambda typed: read_sheet(typed, TODAY)):
        try:
            assert read(text) is not None
        except Refusal as refusal:
            assert len(str(refusal)) > 20


@pytest.mark.parametrize(
    "line",
    [
        "Ann - Bob 0-1 (resigned)",
        "Ann 1-0 Bob 19:30",
        "Ann beat Bob on time",
        "14/12/2026 Ann - Bob 1-0",
    ],
)
def test_a_remark_on_a_sheet_makes_no_guest(line):
    with pytest.raises(Refusal, match="Line 1"):
        read_sheet(line, TODAY)


def test_sheet_names_as_members_type_them():
    rows = read_sheet("@Ann beat @Ann (2)\nAnn & Bob beat Cy and Di.", TODAY).rows
    assert [row.fact.sides for row in rows] == [(("Ann",), ("Ann (2)",)), (("Ann", "Bob"), ("Cy", "Di"))]


@pytest.mark.parametrize(
    "text",
    [
        "Board 1: Ann (1650) - Bob (1580) 1-0\nBoard 2: Cy [unr] - Di 0-1\nEve bye",
        "1.Ann - Bob 1-0\n2)Cy - Di 0-1\nEve - bye",
        "1 Ann - Bob 1-0\n2 Cy - Di 0-1\nBye: Eve",
        "1\tAnn\t1-0\tBob\n2\tCy\t0-1\tDi\n3\tEve\tbye",
    ],
)
def test_board_numbers_ratings_and_byes(text):
    found = read_sheet(text, TODAY)
    assert [(row.fact.sides, row.fact.places) for row in found.rows] == [
        ((("Ann",), ("Bob",)), (1, 2)),
        ((("Cy",), ("Di",)), (2, 1)),
    ]
    assert list(found.left_out.values()) == [[3]]


@pytest.mark.parametrize(
    "line",
    [
        "Ann > Bob = Cy",
        "1. Ann 2. Bob 2. Cy",
        "1. Ann 87 2. Bob 61 2. Cy 61",
        "1st Ann, 2nd Bob, 2nd Cy",
        "Bob 61, Ann 87, Cy 61",
    ],
)
def test_a_finishing_order_on_a_sheet(line):
    (row,) = read_sheet(line, TODAY).rows
    assert (row.fact.sides, row.fact.places) == ((("Ann",), ("Bob",), ("Cy",)), (1, 2, 2))
