"""Which columns name what was played, and how a play of BG Stats is ranked. All the data is made up."""

import json
from datetime import date

import pytest

from bot.errors import Refusal
from bot.formats.files.questions import Hints
from bot.formats.files.typed import read_sheet
from bot.formats.files.uploads import read_file


def read(text, **hints):
    return read_file(text.encode(), Hints(**hints), date(2026, 6, 1))


@pytest.mark.parametrize(
    ("heading", "cells", "is_read"),
    [
        ("Game", ["Azul", "7 Wonders", "1830"], True),
        ("Spiel", ["Skat"], True),
        ("Title", ["Street Fighter 6", "UNO", "go"], True),
        ("Game", ["8-ball", "9-ball", "8-ball"], True),
        ("Game", ["Tekken 7", "Tekken 8", "Street Fighter 6"], True),
        ("Game", ["Wingspan", "Splendor", "Dominion"], True),
        ("Game", ["1", "2"], False),
        ("Game", ["Ladder 11", "Ladder 12", "Ladder 13", "Ladder 14"], False),
        ("Game", ["First", "Second", "Decider"], False),
        ("Game", ["Table A", "Table B"], False),
        ("Title", ["Club Championship", "Spring Open"], False),
        ("Game", ["g1", "g2"], False),
        ("Game", ["Game 1"], False),
        ("Game", ["Friendly 1", "Friendly 2"], False),
        ("Game", ["R1-B2", "A"], False),
        ("Game", ["Semi-final", "Final"], False),
        ("Game", ["kTqwZbXa", "pLmnBvCx", "QwErTyUi"], False),
        ("Game", ["Ann v Bob"], False),
        ("Game", ["won", "lost"], False),
        ("Game", ["Ann"], False),
        ("Title", ["GM", "WIM"], False),
    ],
)
def test_a_column_is_the_title_only_if_it_holds_names_of_games(heading, cells, is_read):
    reading = read("\n".join([f"winner,loser,{heading}", *(f"Ann,Bob,{cell}" for cell in cells)]))
    assert [row.fact.title for row in reading.rows] == (cells if is_read else [None] * len(cells))


@pytest.mark.parametrize(
    ("text", "columns"),
    [
        ("game,player,place\nAzul,Ann,1\nAZUL,Bob,2\nGo,Bob,1\ngo,Ann,2", None),
        ("game,player,place\nAzul,Ann,1\n,Bob,2\nGo,Bob,1\n,Ann,2", "game=game"),
        ("play,game,player,place\n1,Azul,Ann,1\n1,Azul,Bob,2\n2,,Bob,1\n2,Go,Ann,2", "game=play"),
        ("play,title,player,place\n1,Azul,Ann,1\n1,Azul,Bob,2\n2,Go,Bob,1\n2,Go,Ann,2", "game=play"),
        ("game,player,place\nAzul,Ann,1\nAzul!,Bob,2\nGo,Bob,1\nGo,Ann,2", None),
    ],
)
def test_a_sheet_with_a_row_a_player_has_titles(text, columns):
    found = [(row.fact.title, row.fact.sides[0]) for row in read(text, columns=columns).rows]
    assert found == [("Azul", ("Ann",)), ("Go", ("Bob",))]


def test_a_column_that_may_number_the_plays_is_asked_about():
    with pytest.raises(Refusal, match="What is “play”"):
        read("play,game,player,place\n1,Azul,Ann,1\n1,Azul,Bob,2\n2,Azul,Cy,1\n2,Azul,Di,2")


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ("Azul Azul Go go", ["Azul", "Go"]),
        ("Azul Go Go Azul", ["Azul", "Go"]),
        ("Azul Asul Go Go", ["Azul", "Go"]),
        ("Azul  Go Go", ["Azul", "Go"]),
        (" Azul Go Go", ["Azul", "Go"]),
        ("Azul Go Go Asul", ["Azul", "Go"]),
    ],
)
def test_games_that_are_listed_from_both_sides_count_once_whatever_their_titles(cells, expected):
    rows = (f"{cell},{game}" for cell, game in zip(cells.split(" "), ["Ann,Bob,W", "Bob,Ann,L"] * 2, strict=True))
    assert [row.fact.title for row in read("\n".join(["game,player,opponent,result", *rows])).rows] == expected


def test_a_title_beside_each_player_is_no_game():
    text = "play,title,player,points\n1,Captain,Ann,9\n1,Rookie,Bob,4"
    assert [(row.fact.title, row.fact.sides[0]) for row in read(text, columns="game=play, points=points").rows] == [
        (None, ("Ann",))
    ]


def test_a_named_game_that_everyone_won_is_left_out_of_a_sheet():
    reading = read("game,player,winner\nOutbreak,Ann,yes\nOutbreak,Bob,yes\nOutbreak,Cy,yes\nGo,Ann,no\nGo,Bob,yes")
    assert ([row.fact.title for row in reading.rows], reading.left_out) == (["Go"], {"Co-operative": [2]})


def export(*plays, game=None, names=("Ann", "Bob", "Cy")):
    players = [{"id": number, "name": name} for number, name in enumerate(names)]
    return json.dumps({"players": players, "games": [{"id": 1, "name": "Go", **(game or {})}], "plays": plays})


def play(*seats, **more):
    scores = [{"playerRefId": number, **seat} for number, seat in enumerate(seats)]
    return {"playDate": "2026-01-05 19:00:00", "gameRefId": 1, "playerScores": scores, **more}


def won(score=None):
    return {"score": score, "winner": True}


@pytest.mark.parametrize(
    ("one", "order", "places", "figures"),
    [
        (play({"score": "9"}, won(9)), "Bob Ann", (1, 2), "9-9"),
        (play(won("9"), won("9")), "Ann Bob", (1, 1), "9-9"),
        (play(won("4"), {"score": "-2"}), "Ann Bob", (1, 2), (4, -2)),
        (play({"score": "1,5"}, {"score": "2x2 + 0.5"}), "Bob Ann", (1, 2), "4.5-1.5"),
        (play(won("1,200"), {"score": "900"}, {"score": "1,100"}), "Ann Cy Bob", (1, 2, 3), (1200, 1100, 900)),
        (play({"score": 9}, {"score": 5}, won(1)), "Cy Bob Ann", (1, 2, 3), (1, 5, 9)),
        (play({"score": 9}, {"score": 5}, won(1), manualWinner=True), "Cy Ann Bob", (1, 2, 3), (1, 9, 5)),
        (play({"rank": 3}, {"rank": "1"}, {"rank": 2}), "Bob Cy Ann", (1, 2, 3), None),
        (play({"score": "lots"}, won("3"), {"score": "1"}), "Bob Ann Cy", (1, 2, 2), None),
        (play(won() | {"team": "0"}, {"team": "0"}), "Ann Bob", (1, 2), None),
    ],
)
def test_a_play_is_ranked_by_its_winners_and_then_by_ranks_or_points(one, order, places, figures):
    ((_, _, row, _),) = read(export(one)).rows
    assert (" ".join(name for (name,) in row.sides), row.places, row.score or row.points) == (order, places, figures)


def test_many_cooperative_plays_are_named_by_their_game():
    assert list(read(export(*[play(won(), won())] * 16, game={"cooperative": True})).left_out) == ["Co-operative (Go)"]


def test_two_players_of_one_name_stay_two():
    reading = read(export(play(won(), {}), names=("Sam", "sam")))
    assert reading.rows[0].fact.sides == (("Sam",), ("sam (2)",))
    reading = read(export(play(won(), {}, {}), names=("Sam", "Sam", "Sam (2)")))
    assert reading.rows[0].fact.sides == (("Sam",), ("Sam (3)",), ("Sam (2)",))


def test_three_who_lost_together_are_left_out_and_a_missing_score_is_named():
    reading = read(export(play(*[{"score": 7}] * 3), play(won(50), {"score": 40}, {})))
    assert (reading.left_out, [row.fact.places for row in reading.rows]) == ({"Co-operative": [1]}, [(1, 2, 2)])
    assert reading.notes[-1].startswith("Ranked only by who won, since a score is missing: play 2")


@pytest.mark.parametrize(
    ("broken", "cause"),
    [
        (play(won(), {"playerRefId": 9}), "not in the file's list of players"),
        (play(won(), {"rank": "first"}), "The rank of this play"),
        (play(won(), {}, playDate="soon"), "could not read the date “soon”"),
        (play(won(), {}, playDate=None), "The date is missing"),
        ([], "This play is not as"),
    ],
)
def test_a_broken_play_is_named_and_can_be_left_out(broken, cause):
    text = export(play(won(), {}), broken)
    with pytest.raises(Refusal, match=f"(?s)Play 2.*{cause}"):
        read(text)
    assert read(text, unreadable="skip").left_out == {"Could not be read": [2]}


def test_two_games_under_one_number_are_refused_and_not_merged():
    text = "no,player,title,points\n1,Ann,Azul,50\n1,Bob,Azul,40\n1,Cy,Hex,10\n1,Di,Hex,8\n2,Cy,Go,1\n2,Di,Go,2"
    with pytest.raises(Refusal, match="name different games"):
        read(text, columns="game=no, points=points")


def test_a_mirrored_game_keeps_its_first_row_and_takes_a_title_from_the_second():
    text = "player,opponent,result,score,game\nAnn,Bob,win,3-1,\nAnn,Cy,loss,,Go\nBob,Ann,loss,,Azul\nCy,Ann,win,,Go"
    assert [(row.fact.score, row.fact.title) for row in read(text).rows] == [("3-1", "Azul"), (None, "Go")]


@pytest.mark.parametrize(
    ("ending", "fourth", "title"),
    [
        (", at 1830", None, "1830"),
        (" at Pandemic Legacy: Season 1", None, "Pandemic Legacy: Season 1"),
        (" at Warhammer 40,000", None, "Warhammer 40,000"),
        (", em Catan", None, "Catan"),
        (", Em Jones 3 pts", "Em Jones", None),
        (", Em Jones 3 at Catan", "Em Jones", "Catan"),
        (", in soo 3", "in soo", None),
    ],
)
def test_a_line_of_points_ends_in_a_title_or_in_a_player(ending, fourth, title):
    (row,) = read_sheet(f"Ann 9, Bob 7, Cy 4{ending}", date(2026, 3, 18), is_known="in soo".__eq__).rows
    assert [name for (name,) in row.fact.sides] == ["Ann", "Bob", "Cy", *filter(None, [fourth])]
    assert row.fact.title == title


def test_an_ending_that_could_be_a_title_or_a_player_is_refused():
    with pytest.raises(Refusal, match="could begin a name"):
        read_sheet("ann 9, bob 7, cy 4, em jones 3", date(2026, 3, 18))
