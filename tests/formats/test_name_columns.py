"""A first name and a surname in two columns are one name."""

import pytest

from bot.formats.files.name_columns import split_names
from tests.formats.test_files import games, read


@pytest.mark.parametrize(
    "headings",
    ["Name;Vorname", "Nachname;Vorname", "Nom;Prénom", "Apellidos;Nombre", "Sobrenome;Nome", "Last name;First name",
     "Surname;Name", "Last;First"],
)  # fmt: skip
def test_two_players_with_one_surname_stay_two(headings):
    found = read(f"Club list\n{headings};Rating\nMüller;Hans;1650\nMüller;Eva;1650\nLee;;1400", columns="parts=joined")
    assert [tuple(row.fact) for row in found.rows] == [("Hans Müller", 1650), ("Eva Müller", 1650), ("Lee", 1400)]


@pytest.mark.parametrize(
    "headings",
    ["White first name,White last name,Black first name,Black last name", "Vorname 1,Name 1,Vorname 2,Name 2",
     "Nombre,Apellido,Nombre,Apellido"],
)  # fmt: skip
def test_each_side_of_a_game_has_its_own_name(headings):
    assert games(f"{headings},Result\nHans,Müller,Eva,Müller,0-1", columns="parts=joined") == [
        (None, "Hans Müller", "Eva Müller", 0)
    ]


def test_a_crosstable_has_whole_names():
    table = "No;Name;Vorname;1;2;3\n1;Müller;Hans;x;1;1\n2;Müller;Eva;0;x;½\n3;Lee;Ann;0;½;x"
    assert games(table, columns="parts=joined")[0] == (None, "Hans Müller", "Eva Müller", 1)


def test_a_name_that_is_whole_or_used_alone_gains_nothing():
    assert read("Name,First name,Rating\nHans Müller,Hans,1650").rows[0].fact.name == "Hans Müller"
    assert read("Name,Vorname,Rating\nMüller,Hans,1650", columns="ignore=Vorname").rows[0].fact.name == "Müller"
    assert games("Name;Vorname;Gegner;Ergebnis\nMüller;Hans;Lee;Sieg\nLee;Ann;Müller;Remis", columns="parts=apart")[0][
        1:3
    ] == (
        "Müller",
        "Lee",
    )


async def test_an_answer_about_such_a_file_holds_for_the_next(club):
    await club.upload("Name;Vorname;DWZ\nMüller;Hans;1650\nMüller;Eva;1500")
    await club("Join them")
    (await club("Starting rating")).shows("Vorname + Name")
    await club("Apply")
    await club.load("Name;Vorname;DWZ\nLee;Kim;1400\nLee;Jo;1300")
    assert await club.ratings() == {"Hans Müller": 1650, "Eva Müller": 1500, "Kim Lee": 1400, "Jo Lee": 1300}


def test_a_second_surname_may_repeat_the_first():
    found = read("Nombre;Primer apellido;Segundo apellido;Rating\nLuis;Martín;San Martín;1500", columns="parts=joined")
    assert found.rows[0].fact.name == "Luis Martín San Martín"


def test_first_and_last_with_places_between_them_are_no_name():
    assert split_names(["Date", "First", "2nd", "3rd", "Last"]) == []


@pytest.mark.parametrize("answer", ["Join them", "Keep them apart"])
async def test_a_sheet_that_grows_is_read_as_it_was_before(club, answer):
    sheet = "Date,Name,First name,Opponent,Result\n2025-03-01,Müller,Hans,Kim,win\n2025-03-02,Lee,Ann,Müller,loss"
    (await club.upload(sheet)).shows("make one name, as in “Hans Müller”")
    await club(answer)
    await club("Apply")
    await club.load(f"{sheet}\n2025-03-08,Kim,Bo,Lee,win")
    assert club.sql("SELECT count(*) FROM matches") == [(3,)]


GAMES = "Date,Name,Vorname,Opponent,Result\n2025-03-01,Müller,Hans,Kim,win\n2025-03-02,Lee,Ann,Kim,loss"


async def join_after_surnames(club, earlier, now):
    """Imports a file as version 0.2.0 did, by surname and with no answer stored, and then joins a later one's names."""
    await club.load(earlier.replace("Vorname", "Referee"))
    await club.upload(now)
    return await club("Join them")


@pytest.mark.parametrize(
    ("answer", "games_of"),
    [
        ("They are the same players", {"Müller": 2, "Lee": 1, "Kim": 3}),
        ("Keep them apart", {"Müller": 2, "Lee": 1, "Kim": 3}),
        ("They are other players", {"Müller": 1, "Lee": 1, "Hans Müller": 2, "Ann Lee": 1, "Kim": 5}),
    ],
)
async def test_joining_asks_about_games_that_are_stored_by_surname(club, answer, games_of):
    grown = f"{GAMES}\n2025-03-09,Müller,Hans,Kim,loss"
    assert "Apply" not in (await join_after_surnames(club, GAMES, grown)).shows("“Müller” for “Hans Müller”").buttons
    await club.apply(answer)
    assert {name: int(row["games"]) for name, row in (await club.table()).items()} == games_of
    (await club.upload(grown)).shows("Nothing to add")


async def test_two_people_who_were_stored_as_one_are_parted_by_undoing_that_import(club):
    games = "Name,Vorname,Opponent,Result\nMüller,Hans,Kim,win\nMüller,Eva,Kim,loss"
    assert "They are the same players" not in (await join_after_surnames(club, games, games)).shows("twice").buttons
    await club.apply("/fix import 1")
    await club.load(games, columns="parts=joined")
    assert set(await club.table()) == {"Hans Müller", "Eva Müller", "Kim"}


async def test_joining_asks_about_ratings_that_are_stored_by_surname(club):
    ratings = "Name,Vorname,Rating\nMüller,Hans,1650\nLee,Ann,1400"
    await join_after_surnames(club, ratings, ratings)
    (await club("They are the same players")).shows("Nothing to add")


async def test_a_shared_surname_alone_raises_no_second_question(club):
    (await join_after_surnames(club, GAMES, GAMES.replace("2025-03", "2025-04"))).shows("2 matches", "[Apply]")


async def test_joining_asks_about_games_against_a_forgotten_player(club):
    await club.load(GAMES.replace("Vorname", "Referee"))
    await club.apply("/player forget Kim")
    await club.upload(GAMES)
    await club("Join them")
    (await club("They are the same players")).shows("Nothing to add")


async def test_a_joined_column_is_called_by_the_files_own_headings(club):
    games = "White first name,White last name,Black,Result\nHans,Müller,Kim,1-0"
    said = (await club.upload(games, columns="parts=joined")).shows(
        "\nWhite first name + White last name: first player"
    )
    assert "whitename" not in said
