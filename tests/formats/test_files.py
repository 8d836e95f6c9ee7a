import csv
import io
import zipfile
from datetime import date, datetime

import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.errors import Refusal
from bot.formats.files import reading, workbook
from bot.formats.files.questions import Asking, Hints
from bot.formats.files.uploads import read_file

TODAY = date(2026, 6, 1)
HEADER = ["Date", "White", "Black", "Result"]
# Made up.
GAMES = [
    (date(2026, 1, 5), "José García", "Müller, Jürgen", 1),
    (date(2026, 1, 5), "Zoë", "O'Neil", 0.5),
    (date(2026, 1, 19), "Müller, Jürgen", "Zoë", 0),
    (date(2026, 2, 2), "O'Neil", "José García", 1),
]
SEASON = '"{""name"": ""Spring"", ""reset"": ""none"", ""qualify_games"": 0, ""inactive_days"": 0}"'
CHESS = {1: "1-0", 0.5: "½-½", 0: "0-1"}


def read(data, **hints):
    """It also checks that the reader has used or named each row itself, and only once."""
    found = read_file(data.encode() if isinstance(data, str) else data, Hints(**hints), TODAY)
    named = [number for numbers in found.left_out.values() for number in numbers]
    assert sorted([*(row.number for row in found.rows), *found.parts, *named]) == list(found.numbers)
    assert "Not read" not in found.left_out
    return found


def games(data, **hints):
    outcome = {(1, 2): 1, (1, 1): 0.5, (2, 1): 0}
    return [
        (row.when, *(side[0] for side in row.fact.sides), outcome[row.fact.places]) for row in read(data, **hints).rows
    ]


def saved(
    header=HEADER,
    *,
    dates="%Y-%m-%d",
    result=lambda a, b, s: [CHESS[s]],
    above=(),
    order=1,
    encoding="utf-8",
    **dialect,
):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(
        [*above, header, *([f"{d:{dates}}", a, b, *result(a, b, s)] for d, a, b, s in GAMES[::order])]
    )
    return text.getvalue().encode(encoding)


def xlsx(**sheets):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"default_date_format": "dd/mm/yy"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows, 2):
                sheet.write_row(number, 1, row)
    return file.getvalue()


def ods(rows):
    def cell(value):
        if isinstance(value, date):
            return f'<table:table-cell office:value-type="date" office:date-value="{value}"/>'
        return f'<table:table-cell office:value-type="string"><text:p>{value}</text:p></table:table-cell>'

    body = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr(
            "content.xml",
            f'<office:document-content><table:table table:name="Games">{body}</table:table></office:document-content>',
        )
    return file.getvalue()


def pgn(moves='1. e4 {[%clk 0:03:00]\n[Not "a tag"]} e5'):
    return "".join(
        f'[Event "Club"]\n[Date "{d:%Y.%m.%d}"]\n[White "{a}"]\n[Black "{b}"]\n[Result "{CHESS[s].replace("½", "1/2")}"]\n\n{moves}\n\n'
        for d, a, b, s in GAMES
    )


RESAVINGS = {
    "plain": saved(),
    "byte-order mark": saved(encoding="utf-8-sig"),
    "unicode text": saved(encoding="utf-16", delimiter="\t"),
    "old mac line ends": saved(lineterminator="\r"),
    "all quoted": saved(quoting=csv.QUOTE_ALL),
    "german": saved(
        ["Datum", "Weiß", "Schwarz", "Ergebnis"],
        dates="%d.%m.%Y",
        delimiter=";",
        result=lambda a, b, s: [str(s).replace(".", ",")],
    ),
    "american": saved(dates="%m/%d/%y"),
    "month names": saved(dates="%a %d %b %Y"),
    "year first with slashes": saved(dates="%Y/%m/%d"),
    "title and empty rows": saved(above=[["Club results, spring"], [], ["", "", "", ""]], delimiter=";"),
    "newest first": saved(order=-1),
    "letters": saved(
        ["DATE", " player 1 ", "Player_2", "RESULT", "Notes"], result=lambda a, b, s: ["LDW"[int(2 * s)], "x"]
    ),
    "winner's name": saved(
        ["date", "Team 1", "Team 2", "Winner"], result=lambda a, b, s: [[b, "draw", a.upper()][int(2 * s)]]
    ),
    "two scores": saved(
        ["date", "home_team", "away_team", "home_score", "away_score"], result=lambda a, b, s: [int(2 * s), 1]
    ),
    "xlsx": xlsx(Notes=[["hello"]], Games=[["Results"], [], HEADER, *GAMES]),
    "ods": ods([HEADER, *GAMES]),
    "pgn": pgn(),
    "pgn without moves": pgn(""),
    "pgn with escape lines": "% made by [a program] {\n" + pgn().replace("[White", "% [note\n[White"),
}


@pytest.mark.parametrize("form", RESAVINGS)
def test_ordinary_resavings_give_the_same_games(form):
    assert games(RESAVINGS[form]) == GAMES


@pytest.mark.parametrize(
    ("encoding", "first", "second"),
    [
        ("cp1250", "Łukasz Dvořák", "Michał Żak"),
        ("cp1251", "Иван Петров", "Мария Ольга"),
        ("cp932", "田中さくら", "鈴木たろう"),
    ],
)
def test_a_legacy_code_page_is_a_question_that_shows_the_names(encoding, first, second):
    data = f"white,black,result\n{first},{second},1-0\n".encode(encoding)
    with pytest.raises(Asking) as asking:
        read(data)
    (choice,) = (choice for choice in asking.value.questions[0].choices if first in choice.label)
    assert games(data, encoding=choice.value) == [(None, first, second, 1)]


def test_an_organiser_can_name_the_encoding():
    assert games(saved(encoding="cp1252"), encoding="cp1252") == GAMES
    assert games(saved(encoding="utf-8-sig"), encoding="cp1252") == GAMES
    assert games(saved(encoding="mac-roman", result=lambda a, b, s: [s]), encoding="mac-roman") == GAMES


def test_winner_and_loser_columns():
    text = "winner,loser,score,draw\nAnn,Bob,3-1,\nBob,Cy,1-3,no\nCy,Ann,,yes"
    assert [(row.fact.places, row.fact.score) for row in read(text).rows] == [
        ((1, 2), "3-1"),
        ((1, 2), "3-1"),
        ((1, 1), None),
    ]


def test_columns_can_be_pointed_out():
    expected = [(None, "Ann", "Bob", 1)]
    assert games("Host,Visitor,How\nAnn,Bob,1-0", columns="player1=Host, result=how") == expected
    assert games("Ann,Bob,1-0", columns="player1=A, player2=B, result=3") == expected
    assert games("Uno,Due,Esito\nAnn,Bob,1-0", columns="player1=A, player2=B, result=C") == expected
    with pytest.raises(Refusal, match="What is “Uno”"):
        read("Uno,Due,Esito\nAnn,Bob,1-0")


def test_day_and_month_order_is_decided_for_the_whole_column():
    text = "date,white,black,result\n03/04/2026,A,B,1-0\n"
    with pytest.raises(Refusal, match="Which day is “03/04/2026”"):
        read(text)
    assert games(text, dates="month-first")[0][0] == date(2026, 3, 4)
    assert games(text + "13/04/2026,A,B,1-0")[0][0] == date(2026, 4, 3)
    assert games(text.replace("03/04/2026", "2026-03-04"), dates="day-first")[0][0] == date(2026, 3, 4)
    with pytest.raises(Refusal, match="mix two orders"):
        read(text + "13/04/2026,A,B,1-0\n04/13/2026,A,B,1-0")


def test_a_time_column_joins_its_date():
    assert games("date,time,white,black,result\n2026-01-05,7:30 PM,A,B,1-0")[0][0] == datetime(2026, 1, 5, 19, 30)


def test_rows_that_are_no_games_are_left_out_and_named():
    found = read(
        "white,black,result\nA,B,\nA,B,+/-\nA,bye,1-0\nA,B,0-0\nRound 2,,\nA,B,1-0 ff\nwhite,black,result\nA,B,1-0"
    )
    assert len(found.rows) == 1
    assert found.left_out == {
        "Unplayed": [2],
        "Forfeit": [3, 7, 5],
        "Bye, or an unknown player": [4],
        "Not a game": [6],
        "The header again": [8],
    }
    assert games("home,away,result\nA,B,0-0") == [(None, "A", "B", 0.5)]


def test_a_pgn_game_without_moves_among_games_with_moves_is_unplayed():
    found = read(pgn() + '[Round "7.7"]\n[White "A"]\n[Black "B"]\n[Result "1-0"]\n\n{no show e4} 1-0\n')
    assert len(found.rows) == 4
    assert found.left_out == {"Unplayed (a result, but no moves)": [5]}
    assert found.named([5]) == "game 5 (round 7.7)"


def test_a_sheet_of_names_and_ratings():
    found = read("Rank;Name;Elo\n1;Ann;1.850\n2;Bob;1499,5\n3;Cy;\n;Average;1675")
    assert [tuple(row.fact) for row in found.rows] == [("Ann", 1850), ("Bob", 1499.5)]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("white,black,result\nA,B,1-0\nA,B,3-Jan", "Row 3: .*turned a score into"),
        ("white,black,result\nA,B,Jan-00", "Row 2: .*turned a score into"),
        (xlsx(S=[HEADER[1:], ["A", "B", date(2026, 1, 3)]]), "Row 4: .*turned a score into"),
        ("white,black,result\nA,B,maybe", "Row 2: .*“maybe”"),
        ("white,black,result\nA,B,2", "Row 2: .*“2”"),
        ("white,black,result\nA,B,0,5", "Row 2: .*more cells"),
        ("white,black,result\nA,,1-0", "Row 2: .*name is missing"),
        ('white,black,result\nA,"B,1-0\nC,D,1-0\nE,F,0-1\n', "quote"),
        ("home,away,home score,away score\nA,B,2,", "Row 2: .*missing"),
        ("home,away,result,home score,away score\nA,B,W,0,2", "Row 2: .*disagree"),
        ("player 1,player 2,opponent 1,opponent 2,score\nA,B,C,D,10-5", "What is “opponent 1”"),
        ("player 1,score 1,player 2,score 2,player 3,score 3\nAnn,8,Bob,6,Cy,10", "What is “player 3”"),
        ("home,score,,away\nA,1,3,B", "What is “column 3”"),
        ("player,opponent,colour,result\nA,B,Black,0-1", "Row 2: .*either side"),
        ("away,home,score\nA,B,2-1", "either way round"),
        ("date,white,black,result\n2026-01-05,A,B,1-0\n,A,B,1-0", "Row 3: .*date is missing"),
        ("date,white,black,result\n5 Jan,A,B,1-0", "Row 2: .*with its year"),
        ("white,black,result,result\nA,B,1,0", "What is “result”"),
        (xlsx(One=[HEADER, GAMES[0]], Two=[HEADER, GAMES[1]]), "Which sheet"),
        ('[White "A"]\n[Black "B\n', "Game 1: .*never closed"),
        ("", "empty"),
        ("player,opponent,result\nA,B,V\nA,C,D", "“V”.*“D”"),
        ("player 1,partner,player 2,partner,score\nAnn,Bob,Cy,Di,10-5", "What is “partner”"),
        ("team 1,goalie,team 2,keeper,score\nAnn,Bob,Cy,Di,10-5", "What is “goalie”"),
        ("name,rating,added by\nZed,1600,123456789012345678", "What is “added by”"),
        ("black,white,result\nAnn,Bob,1-0", "either way round"),
        ("name,elo,tegenstander,uitslag\nAnn,1500,Bob,1-0", "What is “uitslag”"),
        ("p1,p2,score 1,score 2,S2 H,S2 G\nAnn,Bob,11,5,3,11", "What is “S2 H”"),
        ("Spieltag,Heim,Gast,Ergebnis\n14. März 2026,A,B,1-0", "What is “Spieltag”"),
        ('{"games": [{"winner": "A", "loser": "B"}]}', "not a flat list"),
        ("date,winner,loser\n26-03-02,A,B\n26-03-16,B,A", "Which day"),
        ("home,away,result,neutral\nA,B,2-1,perhaps", "“perhaps”"),
        ("home,away,result\nA,B,1\nA,B,2\nA,B,0", "“1”.*“2”.*“0”"),
        ("name,id\nAnn,1.23457E+17", "rounded the Discord ids"),
        ("player 1,player 2,result,2nd set\nAnn,Bob,6-4,3-6", "What is “2nd set”"),
        ('[Event "x"]\n[White "A"]\n[Black "B"]\n[Event "x"]\n[White "C"]\n[Black "D"]\n[Result "1-0"]', "Game 1"),
        ("home,away,winner,loser\nLions,Tigers,AB,CD", "Which columns name"),
        ('"round","winner","loser"\n"1","Ann","Bob","11-7"\n"1","Cy","Di","11-9"', "more cells"),
        ("home,away,result,forfeit\nAnn,Bob,0-3,loss", "what does “loss” mean"),
        (f"date,player1,player2,result,record_kind,record_detail\n,,,,season,{SEASON}", "Row 2: The date is missing"),
        ("winner,loser,final\nAnn,Bob,1/2-1/2", "What is “final”"),
        ("week,winner,loser\n1,Ann,Bob,11-7\n2,Cy,Di,11-9", "more cells"),
        ("rank,name,rating\n1,Ann,1612,5\n2,Bob,1500,25", "more cells"),
        ("winner,loser\nAnn-Bob,Cy-Di\nAnn-Cy,Bob-Di", "one name, or partners"),
        ("places\nAnn - Al > Bob - Bo", "“Ann - Al” one name"),
        (b"PK\x03\x04 broken", "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "workbook",
)
def test_bad_input_names_its_cause(data, cause):
    with pytest.raises(Refusal, match=cause):
        read(data)


def test_limits(monkeypatch):
    assert reading.MAX_ROWS >= 200_000
    with pytest.raises(Refusal, match="larger than 50 MB"):
        read(bytes(reading.MAX_FILE_BYTES + 1))
    monkeypatch.setattr(reading, "MAX_ROWS", 3)
    for data in (saved(), pgn()):
        with pytest.raises(Refusal, match="more than 3 rows"):
            read(data)
    monkeypatch.setattr(workbook, "MAX_UNPACKED_BYTES", 1000)
    with pytest.raises(Refusal, match="unpacks"):
        read(RESAVINGS["xlsx"])


def test_a_workbook_with_one_far_off_cell_cannot_exhaust_memory():
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, HEADER)
        sheet.write(1_000_000, 16_000, "x")
    with pytest.raises(Refusal, match="reach too far"):
        read(file.getvalue())


CELLS = [
    "A",
    "B",
    "",
    "1-0",
    "½",
    "3-Jan",
    "2026-01-05",
    "1/2/26",
    "31.2.2026",
    "-",
    "+",
    "0",
    "9" * 30,
    '"',
    "rules",
    "season",
    "rating",
    "{}",
    "A > B",
    "\x00",
]
HEADINGS = [
    "date",
    "time",
    "white",
    "black",
    "result",
    "winner",
    "loser",
    "score",
    "score1",
    "score2",
    "rating",
    "places",
    "record_kind",
    "record_detail",
]
tables = st.tuples(
    st.lists(st.sampled_from(HEADINGS), min_size=2, max_size=9, unique=True),
    st.lists(st.lists(st.sampled_from(CELLS) | st.text(max_size=5), max_size=9), max_size=4),
).map(lambda table: "\n".join(map(",".join, [table[0], *(row[: len(table[0])] for row in table[1])])).encode())
damaged = st.tuples(st.sampled_from([saved(), pgn().encode()]), st.integers(0, 300), st.binary(max_size=4)).map(
    lambda cut: cut[0][: cut[1]] + cut[2] + cut[0][cut[1] + 2 :]
)


@settings(max_examples=500)
@given(tables | damaged | st.binary(max_size=200))
def test_any_file_gives_rows_or_a_refusal(data):
    try:
        assert all(row.number > 0 for row in read(data).rows)
    except Refusal as refusal:
        assert len(str(refusal)) > 20


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("team 1,team 2,score\nA/B,C / D,3-1", [((("A", "B"), ("C", "D")), (1, 2), "3-1")]),
        ("winner 1,winner 2,loser 1,loser 2\nA,B,C,D", [((("A", "B"), ("C", "D")), (1, 2), None)]),
        ("player,partner,opponent,opponent 2,result\nA,B,C,D,L", [((("A", "B"), ("C", "D")), (2, 1), None)]),
        ("name,1,2,3\nA,x,1,½\nB,0,x,\nC,½,,x", [((("A",), ("B",)), (1, 2), None), ((("A",), ("C",)), (1, 1), None)]),
        ("no,name,rating,r1\n7,A,1500,9b1\n9,B,1400,7w0", [((("A",), ("B",)), (1, 2), None)]),
        ("p1,p2,score\nA,B,7-6(5) 6-3", [((("A",), ("B",)), (1, 2), "7-6(5) 6-3")]),
        ("winner,2nd,3rd,status\nA,B,C,\nC,B,A,abandoned", [((("A",), ("B",), ("C",)), (1, 2, 3), None)]),
        ("game,1st,2nd,3rd,4th\nCatan,A,B,C,", [((("A",), ("B",), ("C",)), (1, 2, 3), None)]),
        ("player,score,opponent,opp score\nA,1,B,3", [((("A",), ("B",)), (2, 1), "1-3")]),
        ("home,,away,set 1,set 2,set 3\nA,v,B,5-11,7-11,", [((("A",), ("B",)), (2, 1), "5-11 7-11")]),
        ('home,away,result\nA,B,"2-1 (11-7, 9-11, 11-5)"', [((("A",), ("B",)), (1, 2), "2-1")]),
        ("home,away,score,status,forfeit\nA,B,0-0,Postponed,\nA,B,3-0,,yes", []),
        (
            "player,opponent,result\nA,B,W\nA,C,D\nB,A,L\nC,A,D",
            [((("A",), ("B",)), (1, 2), None), ((("A",), ("C",)), (1, 1), None)],
        ),
    ],
)
def test_other_layouts_that_clubs_keep(text, expected):
    assert [(row.fact.sides, row.fact.places, row.fact.score) for row in read(text).rows] == expected


@pytest.mark.parametrize(
    ("text", "columns", "home"),
    [
        ("white,black,result\nA,B,1-0", None, [0]),
        ("player1,player2,result\nA,B,1-0", None, [None]),
        ("winner,loser,colour\nA,B,black", None, [1]),
        ("home,away,score,venue\nA,B,2-1,A", None, [0]),
        ("player,opponent,colour,result\nA,B,black,win\nA,B,W,loss\nA,B,,draw", None, [1, 0, None]),
        ("team,opponent,venue,result\nA,B,Away,win\nA,B,N,win", None, [1, None]),
        ("home_team,away_team,result,neutral\nA,B,2-1,FALSE\nA,B,2-1,TRUE", None, [0, None]),
        ("away,home,score\nA,B,2-1", "player1=Away, player2=Home", [1]),
        ('[White "A"]\n[Black "B"]\n[Result "1-0"]', None, [0]),
    ],
)
def test_who_had_white_or_home(text, columns, home):
    assert [row.fact.home for row in read(text, columns=columns).rows] == home


def test_a_date_written_once_a_night_holds_for_the_rows_below():
    found = games("date,winner,loser\n2026-01-05,A,B\n,B,C\n2026-01-12,C,A\n,A,B")
    assert [when.day for when, *_ in found] == [5, 5, 12, 12]
    assert games("date,winner,loser\n2026-01-05,,\n,A,B\n,B,C\n2026-01-12,,\n,C,A\n,A,B") == found


def test_a_time_column_is_used_whole_or_not_at_all():
    text = "date,time,winner,loser\n2026-01-05,7.30pm,A,B\n2026-01-05,20h00,B,A\n"
    assert [when for when, *_ in games(text)] == [datetime(2026, 1, 5, 19, 30), datetime(2026, 1, 5, 20)]
    assert {when for when, *_ in games(text + "2026-01-05,5+3,A,B")} == {date(2026, 1, 5)}


def test_an_answer_holds_for_what_it_was_about():
    assert games("player 1,player 2,winner\nAnn Lee,Bob,Ann\nBob,Ann Lee,Ann", words="Ann=Ann Lee") == [
        (None, "Ann Lee", "Bob", 1),
        (None, "Bob", "Ann Lee", 0),
    ]
    assert games("black,white,winner\nA,B,White", columns="player1=black, player2=white") == [(None, "A", "B", 0)]
    with pytest.raises(Asking, match="Eve & Gus"):
        read("winner;loser\nEve & Gus;Fay & Hal", partners="not ,")


def test_games_of_one_name_in_a_sheet_with_a_row_a_player():
    rows = [f"Catan,{name},{place}" for name, place in zip("ABCDEF", "123123", strict=True)]
    assert [row.fact.places for row in read("\n".join(["game,player,place", *rows]), columns="game=game").rows] == [
        (1, 2, 3)
    ] * 2


@pytest.mark.parametrize(
    ("text", "columns"),
    [
        ("player1,player2,winner,loser\nAnn,Bob,1,2", None),
        ("player1,player2,winner,loser\nAnn,Bob,ann,bob", None),
        ("winner,loser,sets won\nAnn,Bob,3-1\nCy,N/A,", None),
        ("date,winner,winner_hand,loser,loser_hand\n,Ann,R,Bob,L", None),
        ("Club night,14 March\nAnn,Bob,11-7\nAnn,bye,11-9", "winner=1, loser=2, score=3"),
        ("play,name,score,winner,new\n1,Ann,9,true,false\n1,Bob,9,false,true", "game=play, points=score"),
        ('"Host","Guest","result"\n"7","Ann","Bob","1-0"', "player1=Host, player2=Guest"),
        ("game,player,place,joined\n1,Ann,1,2020-01-05\n1,Bob,2,2019-02-02", "game=game, ignore=joined"),
        ('"id","white","black","result"\n"1","Ann","Bob","1-0",""', None),
        ("player1,player2,winner,loser\nAnn,Bob,Player 1,Player 2", None),
        ("play,name,winner\n1,Ann,W\n1,Bob,L", "game=play"),
        ('"winner","loser","notes"\n"1","Ann","Bob",""', None),
        ("game,player,place,timestamp\n1,Ann,1,2026-01-05 19:00\n1,Bob,2,2026-01-05 19:01", "game=game, date=none"),
        ("play,name,rank,new\n1,Ann,1,false\n1,Bob,2,true", "game=play"),
    ],
)
def test_what_cannot_change_a_result_is_not_asked_about(text, columns):
    assert games(text, columns=columns) == [(None, "Ann", "Bob", 1)]


def test_two_games_under_one_name_are_not_taken_for_one():
    with pytest.raises(Refusal, match="several winners"):
        read("game,player,winner\nGo,Ann,yes\nGo,Bob,no\nGo,Cy,yes\nGo,Di,no", columns="game=game")


def test_several_players_and_their_points_on_a_row():
    text = "p1,score1,p2,score2,c,d,e,f,winner\nA,50,B,40,,,D,70,\nA,50,B,50,C,20,,,B"
    found = read(text, columns="player3=c, score3=d, player4=e, score4=f").rows
    assert [row.fact.places for row in found] == [(2, 3, 1), (2, 1, 3)]
