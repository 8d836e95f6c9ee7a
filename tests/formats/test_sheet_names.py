"""No word of a typed line becomes part of a name, and no player's name is taken for words."""

from datetime import date

import pytest

from bot.errors import Refusal
from bot.formats.files.typed import read_sheet
from bot.ladder import names

pytestmark = pytest.mark.real_languages


def game(line, *known):
    keys = set(map(names.key, known))
    (row,) = read_sheet(line, date(2026, 3, 18), is_known=lambda name: names.key(name) in keys).rows
    sign = {(1, 2): ">", (1, 1): "=", (2, 1): "<"}.get(row.fact.places, ">")
    return f"{f' {sign} '.join(map('+'.join, row.fact.sides))} {row.fact.score or ''}".strip()


@pytest.mark.parametrize(
    ("line", "meant"),
    [
        ("Ann lost 3-1 to Bob", "Ann < Bob 1-3"),
        ("Ann lost 1-3 to Bob", "Ann < Bob 1-3"),
        ("Ann lost against Bob 3-1", "Ann < Bob 1-3"),
        ("Ann loses vs Bob 3-1", "Ann < Bob 1-3"),
        ("Ann won 3-1 against Bob", "Ann > Bob 3-1"),
        ("Ann won against Bob 11-7 11-5", "Ann > Bob 11-7 11-5"),
        ("Ann defeated by Bob 3-1", "Ann < Bob 1-3"),
        ("Ann was beaten by Bob", "Ann < Bob"),
        ("Ann + Cy were beaten by Bob + Di 6-4", "Ann+Cy < Bob+Di 4-6"),
        ("Ann wins v Bob", "Ann > Bob"),
        ("Ann drew 2-2 with Bob", "Ann = Bob 2-2"),
        ("Ann drew against Bob 2-2", "Ann = Bob 2-2"),
        ("Ann + Cy lost 6-4 6-3 to Bob + Di", "Ann+Cy < Bob+Di 4-6 3-6"),
    ],
)
def test_an_english_verb_holds_wherever_the_score_stands(line, meant):
    assert game(line) == game(line, "Ann", "Bob") == meant
    assert (game(line.upper()), game(line.lower())) == (meant.upper(), meant.lower())


# In each of these Bob won, or may have.
TURNED_ROUND = [
    "Ann was beaten 3-1 by Bob",
    "Ann got beat by Bob",
    "Ann - Bob win 3-1",
    "Ann - Bob Wins 3-1",
    "Ann vs Bob 3-1 Bob",
    "Ann 3-1 to Bob",
    "Ann fell 3-1 to Bob",
    "Ann - Bob, Bob won 3-1",
    "Ann vs Bob winner Bob 3-1",
    "Ann gegen Bob Sieg Bob 3:1",
    "Ann gegen Bob, Sieger Bob 3:1",
    "Ann 3:1 für Bob",
    "Ann besiegt 3:1 von Bob",
    "Ann patzt gegen Bob 3:1",
    "Ann vs Bob, Ganó Bob 3-1",
    "Ann contra Bob Victoria Bob 3-1",
    "Ann sucumbe contra Bob 3-1",
    "Ann contre Bob vainqueur Bob 3-1",
    "Ann s'est fait battre 3-1 Bob",
    "Ann levou 3x1 do Bob",
    "Ann apanhou de 3x1 do Bob",
    "Ann x Bob deu Bob 3x1",
]


@pytest.mark.parametrize(
    "line",
    [
        *TURNED_ROUND,
        "Ann gegen Bob Sieg Ann 1:3",
        "Ann - Bob Winner Ann 1-3",
        "Ann - Bob, Bob Won 3-1",
        "Ann x Vitória deu Vitória 3x1",
        "Ann has been beaten by Bob",
        "Ann beaten by forfeit",
        "Ann não venceu Bob",
    ],
)
def test_unknown_words_are_refused_though_nobody_is_known(line):
    with pytest.raises(Refusal, match=r"more in it than two names.*put it in double quotes"):
        game(line)


@pytest.mark.parametrize("line", TURNED_ROUND)
@pytest.mark.parametrize("case", [str.lower, str.upper, str.capitalize])
def test_without_capitals_the_known_players_show_the_words(line, case):
    with pytest.raises(Refusal, match="more in it than two names"):
        game(case(line), "Ann", "Bob")


@pytest.mark.parametrize(
    "line", ["Ann - Bob Won 3-1", "Ann vs Bob Bob Won 3-1", "Ann 3-1 To Bob", "Ann - Bob Sieg 3:1"]
)
def test_a_word_with_a_capital_beside_a_known_player_is_refused(line):
    with pytest.raises(Refusal, match="more in it than two names"):
        game(line, "Ann", "Bob")
    assert game("Ann - Ji Won 3-1", "Ann", "Bob") == "Ann > Ji Won 3-1"


@pytest.mark.parametrize(
    "line",
    ["Ann beat Cy but lost 3-1 to Bob", "Ann lost 3-1 to Bob but beat Cy", "Ann beat Cy and lost vs Bob 3-1",
     "Ann lost 3-1", "Ann won 3-1"],
)  # fmt: skip
def test_a_line_with_two_games_or_no_opponent_is_refused(line):
    with pytest.raises(Refusal, match="Line 1"):
        game(line)


@pytest.mark.parametrize("name", ["drew", "ji won", "paradise lost"])
def test_a_known_partner_keeps_a_last_word_that_is_a_verb(name):
    for sign in " + ", " & ", "/":
        assert game(f"ann{sign}{name} vs bob{sign}cy 3-1", name) == f"ann+{name} > bob+cy 3-1"
    assert game(f"@{name} vs bob 3-1", name) == f"{name} > bob 3-1"


@pytest.mark.parametrize("name", ['"El Perdido"', "“El Perdido”", "« El Perdido »"])
def test_quotes_work_wherever_a_name_stands(name):
    assert game(f"{name} > Ann > Bob") == game(f"{name} 9, Ann 8, Bob 7") == "El Perdido > Ann > Bob"
    assert game(f"Bob, {name}, {name}") == "Bob < El Perdido"
    for doubles in "{} & Ann vs Bob & Cy 3-1", "{} + Ann - Bob + Cy 3-1", "{} und Ann schlagen Bob und Cy 3:1":
        assert game(doubles.format(name)) == "El Perdido+Ann > Bob+Cy 3-1"
    reading = read_sheet(f"{name} (1500) vs Zed (1400) 3-1\nEl Perdido - Cy 1-0", date(2026, 3, 18))
    assert [row.fact.sides[0] for row in reading.rows] == [("El Perdido",)] * 2
    assert reading.noted_ratings[1, "El Perdido"].rating == 1500


@pytest.mark.parametrize("quotes", ['"{}"', "“{}”"])
def test_quotes_keep_a_sign_for_partners_in_a_name(quotes):
    one, two, three = map(quotes.format, ("Tom & Jerry", "AC/DC", "Salt & Pepper"))
    assert game(f"{one} vs {two} 3-1") == "Tom & Jerry > AC/DC 3-1"
    assert game(f"{one} beat Ann") == "Tom & Jerry > Ann"
    assert game(f"{one} > {two} > {three}") == "Tom & Jerry > AC/DC > Salt & Pepper"


NAMES_WITH_WORDS = [
    "joga bonito", "pro gamers", "El Perdido", "Paradise Lost", "kim ji won",
    "Ford Madox Ford", "to the moon", "Dark knight",
]  # fmt: skip
FORMS = [
    "{} - {} 3-1",
    "{} vs {} 3-1",
    "{} 3-1 {}",
    "{}\t3-1\t{}",
    "{}, {}, 3-1",
    "{} beat {} 3-1",
    "{} schlägt {} 3:1",
]


@pytest.mark.parametrize("name", NAMES_WITH_WORDS)
def test_any_name_may_be_known_or_in_quotes(name):
    for form in FORMS:
        for first, second in (name, "Bob"), ("Bob", name):
            assert game(form.format(first, second), name, "Bob") == f"{first} > {second} 3-1"
            for quotes in '"{}"', "“{}”", "„{}“", "« {} »":
                line = form.format(first, second).replace(name, quotes.format(name))
                assert game(line) == f"{first} > {second} 3-1"


@pytest.mark.parametrize(
    "name",
    ["Ann Lee", "Ana da Silva", "Ann van der Berg", "Ann jr", "Ann B.", "Ann 2", "Juan García García", "Mary Ann"],
)
def test_a_newcomer_may_share_a_part_of_a_known_name(name):
    for form in FORMS:
        assert game(form.format(name, "Bob"), "Ann", "Ana", "Bob") == f"{name} > Bob 3-1"
        assert game(form.format("Bob", name), "Ann", "Ana", "Bob") == f"Bob > {name} 3-1"


@pytest.mark.parametrize("form", ["{} - {} 3-1", "{} beat {} 3-1", "{}\t3-1\t{}"])
def test_a_newcomer_needs_no_capitals_beside_a_dash_a_tab_or_an_english_verb(form):
    assert game(form.format("Ann smith", "Bob jones"), "Ann", "Bob") == "Ann smith > Bob jones 3-1"


@pytest.mark.parametrize("name", ["Fruit bat", "we beat you", "Us vs Them", "Ajax 3-1 Fans", "Eins gegen Eins"])
def test_quotes_keep_a_verb_or_a_score_in_a_name(name):
    for form in FORMS:
        assert game(form.format(f'"{name}"', "Bob")) == f"{name} > Bob 3-1"
        assert game(form.format("Bob", f"“{name}”")) == f"Bob > {name} 3-1"


def test_known_players_settle_a_line_with_two_readings():
    assert game("Fruit bat 3-1 Bob", "Fruit bat", "Bob") == "Fruit bat > Bob 3-1"
    assert game("Fruit bat 3-1 Bob", "Fruit", "Bob") == "Fruit > Bob 3-1"
    assert game("nancy drew vs bob 3-1", "Nancy Drew") == "nancy drew > bob 3-1"
    assert game("«Ace» - Bob “The Wall” Lee 3-1", "«Ace»") == "«Ace» > Bob “The Wall” Lee 3-1"


def test_a_name_that_a_misread_line_left_behind_does_not_hide_the_verb():
    known = "Ann", "Bob", "Ann lost", "to Bob"
    assert game("Ann lost 3-1 to Bob", *known) == game("Ann lost against Bob 3-1", *known) == "Ann < Bob 1-3"
    assert game("Eve lost 3-1 to Fay", "Eve lost", "to Fay") == "Eve < Fay 1-3"


@pytest.mark.parametrize(
    "line",
    ["Ann 1 200 - 950 Bob", "Ann gegen Bob 1 200:950", "Ann 950 - 1 200 Bob", "1. Ann 1 200 2. Bob 950 3. Cy 80"],
)
def test_a_space_for_thousands_is_refused(line):
    for space in " \u202f":
        with pytest.raises(Refusal, match="“1 200” could be one number"):
            game(line.replace("1 200", f"1{space}200"))


def test_names_may_have_numbers_beside_a_high_score():
    assert game("Team 1 vs Team 2 120-100") == "Team 1 > Team 2 120-100"
    assert game("Ann vs Table 2 120-100", "Table 2") == game('Ann vs "Table 2" 120-100') == "Ann > Table 2 120-100"
    assert game("Ann 3-1 100 Thieves") == "Ann > 100 Thieves 3-1"


async def test_a_sheet_knows_the_servers_players(club):
    await club.load("winner,loser\njoga bonito,Ann\nBob,Cy")
    await club("Olga: /sheet")
    (await club("Form: ann patzt gegen bob 3:1")).shows("Line 1", "If “ann patzt” is a name")
    await club("Olga: /sheet")
    (await club("Form: joga bonito - bob 1-0\nAnn lost 3-1 to Cy")).shows("joga bonito beat Bob", "Ann lost to Cy 1-3")
