from datetime import date

import pytest

from bot.errors import Refusal
from bot.formats.files.player_lists import read_players
from bot.formats.files.questions import Hints


def read(text):
    reading, unrated = read_players(text, date(2026, 1, 1), Hints())
    return {row.fact.name: row.fact.rating for row in reading.rows} | {name: None for _, name in unrated}


@pytest.mark.parametrize(
    "text",
    [
        "Ann 1,650\nBob 950\nCy",
        "Ann 1.650\nBob [950]\nCy (unr.)",
        "1650 Ann\n950 Bob\nCy",
        "Ann — 1650\nBob = 950\nCy unrated",
        "1,Ann,1650\n2,Bob,950\n3,Cy,",
        "No\tPlayer Name\tRating\n1\tAnn\t1650\n2\tBob\t950\n3\tCy\t-",
        "•\tAnn 1650\n•\tBob 950\n•\tCy",
        "#1 Ann 1650?\n#2 Bob 950\n#3 Cy",
        "1. Ann 1650\n2. Bob 950\n1. Cy",
        "3) Ann 1650\n2) Bob 950\n1)Cy",
        "Ann 1650, Bob 950\nCy,,",
        "•Ann 1650\n-Bob 950\n– Cy",
        "Ann, 1650, Bob, 950, Cy, unrated",
        "#1 - Ann 1650\n#2 - Bob 950\n#3: Cy",
        "#1, Ann, 1650\n#2, Bob, 950\n#3, Cy",
        "- 1. Ann 1650\n- 2. Bob 950\n* 3. Cy",
        "1. Ann 1650\n2 Bob 950\n3. Cy",
        "#1 Ann 1650, #2 Bob 950, #3 Cy",
    ],
)
def test_a_list_reads_the_same_however_it_is_written(text):
    assert read(text) == {"Ann": 1650, "Bob": 950, "Cy": None}


@pytest.mark.parametrize(
    ("text", "players"),
    [
        (
            "Lee, Ann, 1650\nRay, Bob, unrated\nKing, Al, Jr 1400",
            {"Lee, Ann": 1650, "Ray, Bob": None, "King, Al, Jr": 1400},
        ),
        ("950 Ann\n800 Bob", {"Ann": 950, "Bob": 800}),
        ("800 Bob\n950 Ann", {"Ann": 950, "Bob": 800}),
        ("Ann, Bob, Cy\nDi, Eve", dict.fromkeys(["Ann", "Bob", "Cy", "Di", "Eve"])),
        ("Player 12\n50 Cent\nAnne-Marie", dict.fromkeys(["Player 12", "50 Cent", "Anne-Marie"])),
        ("Ann, Bob, Cy\nDi, Eve\nFay", dict.fromkeys(["Ann", "Bob", "Cy", "Di", "Eve", "Fay"])),
        ("1. 2Pac 1500\n2. Bob", {"2Pac": 1500, "Bob": None}),
        ("1.650 Ann\n1.500 Bob", {"Ann": 1650, "Bob": 1500}),
        ("1. 50 Cent\n2. Bob", dict.fromkeys(["50 Cent", "Bob"])),
        ("**Ann** 1650\n#1500 Bob", {"**Ann**": 1650, "#1500 Bob": None}),
        (
            "Lee, Ann\nKim, Bo\nSmith, John, Jr.\nFay\nGus",
            dict.fromkeys(["Lee, Ann", "Kim, Bo", "Smith, John, Jr.", "Fay", "Gus"]),
        ),
        ("Ann, Unruh", dict.fromkeys(["Ann", "Unruh"])),
    ],
)
def test_commas_and_numbers_are_read_by_the_whole_list(text, players):
    assert read(text) == players


@pytest.mark.parametrize("line", ["Ann, 1650, U12", "Ann Lee 1650, GER", "Ann\tU12\t1650", "1650", "x " * 1900])
def test_a_line_that_is_no_name_and_rating_is_refused_by_its_number(line):
    with pytest.raises(Refusal, match="Line 2"):
        read(f"Bob\n{line}\nCy")


def test_a_remark_after_one_rating_is_refused_and_splits_no_other_name():
    with pytest.raises(Refusal, match=r"Line 2.*more than a name and a rating"):
        read("Lee, Ann 1650\nKim, Bo 1500, captain\nPark, Jo 1400")


@pytest.mark.parametrize("separator", [";", ",", "\t", ", "])
@pytest.mark.parametrize(
    "rows",
    [
        "Name|Vorname|Rating\nMüller|Hans|1650\nMüller|Eva|",
        "Nom|Prénom|Classement\nMüller|Hans|1650\nMüller|Eva",
        "No|Nombre|Apellidos|Club|Elo\n1|Hans|Müller|Sur|1650\n2|Eva|Müller|Sur|-",
        "Nome|Sobrenome|Rating\nHans|Müller|1650\n\nEva|Müller|unrated",
        "Last name|First name|Rating\nMüller|Hans|1650\nMüller|Eva|0",
    ],
)
def test_a_name_in_two_columns_is_joined(rows, separator):
    assert read(rows.replace("|", separator)) == {"Hans Müller": 1650, "Eva Müller": None}


def test_only_a_rating_is_read_beside_a_name_in_two_columns():
    assert read("Name, Vorname\nMüller, Hans 1650\nMüller, Eva") == {"Hans Müller": 1650, "Eva Müller": None}
    with pytest.raises(Refusal, match=r"Line 1.*import the spreadsheet"):
        read("Name;Vorname;Jahrgang\nMüller;Hans;1985")
