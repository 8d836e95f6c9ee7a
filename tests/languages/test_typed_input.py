"""What people type in German, Spanish, French and Portuguese is understood on every server."""

import csv
import io
import unicodedata
from datetime import date, datetime
from zoneinfo import ZoneInfo

import pytest

from bot.errors import Refusal
from bot.formats import table_numbers, times
from bot.formats.dates import read_date
from bot.formats.files.player_lists import read_players
from bot.formats.files.questions import Asking, Hints
from bot.formats.files.reading import GameRow
from bot.formats.files.typed import read_sheet
from bot.formats.files.uploads import read_file
from bot.formats.files.words import result_in_another_language
from bot.formats.games import parse_games
from bot.formats.lineups import describe, parse_finish
from bot.formats.scores import checked_score, parse_score, points_of, read_score, reversed_score, shown_score
from bot.ladder.facts import Lineup, Moment
from bot.language import LANGUAGES, speaking
from bot.words import date_name

pytestmark = pytest.mark.real_languages

ZONE = ZoneInfo("Europe/Berlin")
TODAY = date(2026, 3, 18)  # A Wednesday.
NOW = times.milliseconds(datetime(2026, 3, 18, 21, 0, tzinfo=ZONE))


def ways_to_type(text):
    decomposed = unicodedata.normalize("NFD", text)
    return {
        text,
        text.upper(),
        text.lower(),
        decomposed,
        "".join(c for c in decomposed if not unicodedata.combining(c)),
    }


def when(text, **options):
    return str(times.parse_when(text, ZONE, NOW, **options))[:16]


def cases(table):
    return [(text, meaning) for meaning, texts in table.items() for text in texts.split(" | ")]


PAST = {
    "2026-03-18 21:00": "jetzt | ahora | maintenant | agora",
    "2026-03-18": "heute | heute Morgen | hoy | esta mañana | aujourd’hui | ce soir | hoje | Mittwoch",
    "2026-03-17": "gestern | gestern Morgen | ayer | ayer por la mañana | anoche | hier | hier soir | ontem | martes",
    "2026-03-16": "vorgestern | anteayer | antes de ayer | avant-hier | avant hier | anteontem | segunda-feira | Mo.",
    "2026-03-15": "vor 3 Tagen | hace 3 días | il y a 3 jours | há 3 dias | 3 dias atrás | vor drei Tagen",
    "2026-03-11": "vor einer Woche | hace una semana | letzten Mittwoch | mercredi dernier | quarta passada",
    "2026-03-13": "am Freitag | el viernes pasado | el pasado viernes | vendredi | na última sexta-feira | sexta | "
    "Fr 13.03. | Freitag, den 13.03.2026 | sexta-feira, 13/03/2026",
    "2026-03-14": "14 mars | 14. März | 14. Maerz | 14 de marzo | 14 de mar. de 2026 | le 14 mars 2026 | 14.03. | "
    "Sa., 14. März 2026 | sábado, 14 de março de 2026 | marzo 14, 2026 | dia 14 de março",
    "2026-03-01": "1er mars | 1º de março | 1° de marzo",
    "2025-08-14": "14 ago | 14 août | 14-ago-25",
    "2025-10-14": "14 out | mar. 14 oct. 2025 | mar, 14 oct 2025",
    "2026-03-18 19:00": "19h | 19 Uhr | um 19 | a las 19 | à 19 heures | às 19 horas | vor 2 Stunden | il y a 2h | "
    "a las 7 de la tarde | esta noche a las 7 | ce soir à 7h | esta tarde a las 7",
    "2026-03-18 19:30": "19h30 | um 19:30 | 19.30 Uhr | 19:30 h | às 19h30 | hace 90 minutos | um 19.30",
    "2026-03-17 19:30": "gestern um 19:30 | ayer a las 19:30 | hier à 19h30 | ontem às 19h30 | hier, 19 h 30 | "
    "gestern Abend um 7:30 | yesterday 19h30 | gestern 7:30 pm | ayer a las 19.30",
    "2026-03-14 19:30": "14. März um 19:30 Uhr | 14 mars 19h30 | 14.03.2026 um 19:30 | 14/03/2026 à 19h30 | "
    "14.03.2026 19.30 h | 14 de marzo de 2026, 19:30",
}
FUTURE = {
    "2026-03-19": "morgen | morgen früh | mañana | mañana por la mañana | demain | amanhã | bis morgen",
    "2026-03-20": "übermorgen | pasado mañana | après-demain | depois de amanhã | nächsten Freitag | até sexta | "
    "el próximo viernes | el viernes que viene | vendredi prochain | jusqu'à vendredi | sexta que vem",
    "2026-03-25": "nächste Woche | la semana que viene | la semaine prochaine | na próxima semana | Mittwoch",
    "2026-04-01": "in 2 Wochen | en 2 semanas | dans 2 semaines | em 2 semanas | daqui a duas semanas | 2 Wochen | "
    "jusqu'au 1er avril",
    "2026-03-18 23:00": "in 2 Stunden | 2 Stunden | em 2 horas | dans 2 heures | à 23h | bis 23h | 23 Uhr",
    "2026-03-19 09:00": "à 9h | 9 Uhr | morgen um 9",
}


@pytest.mark.parametrize(("text", "meant"), cases(PAST))
def test_a_past_time(text, meant):
    assert {when(typed) for typed in ways_to_type(text)} == {meant}


@pytest.mark.parametrize(("text", "meant"), cases(FUTURE))
def test_a_future_time(text, meant):
    assert {when(typed, is_future=True) for typed in ways_to_type(text)} == {meant}


@pytest.mark.parametrize(
    "text",
    ["mar", "mars", "19", "2 horas", "31 février", "25h", "anoche a las 2", "vorgestern oder so", "14/03", "um", "ago"],
)
def test_an_unclear_time_is_refused(text):
    with pytest.raises(Refusal, match="could not read"):
        when(text)


@pytest.mark.parametrize(
    "text",
    ["esta noche a las 12", "ce soir à 1h", "heute Nacht um 5", "esta noite às 2h", "mar 30/12", "Fr 13.03", "em 1h30"],
)
def test_a_time_that_may_be_on_another_day_is_refused(text):
    with pytest.raises(Refusal, match="could not read"):
        when(text)


@pytest.mark.parametrize("text", ["2h", "2 hs", "1h30", "18h", "18 heures", "2 horas", "16 hrs"])
def test_until_2h_could_be_a_length_or_a_time(text):
    with pytest.raises(Refusal, match="a length of time or a time of day"):
        when(text, is_future=True)


def test_a_weekday_before_a_day_and_month():
    with speaking(LANGUAGES["es"]):
        assert {when(text) for text in ("mar 30/12", "Mar. 30/12", "martes 30/12")} == {"2025-12-30"}
        assert when("mar 30/12 19:30") == "2025-12-30 19:30"
        assert when("lundi 16/03") == when("lun 16/03/2026") == when("lun 16. 3. 2026") == "2026-03-16"
    assert when("Mar 30/12") == "2012-03-30"
    assert read_date("mar 10/02", "day-first", TODAY) is None


@pytest.mark.parametrize("language", LANGUAGES.values(), ids=LANGUAGES)
def test_every_printed_date_is_read_back(language):
    for month in range(1, 13):
        day = date(2025, month, 19 + month % 7)
        moment = datetime(2025, month, day.day, 19, 30)
        with speaking(language):
            labels = [date_name(day, parts) for parts in ("yMMMd", "yMMMMd", "yMMMEd", "yMMMMEEEEd")]
            short, timed = date_name(day, "MMMd"), times.time_label(Moment(0, moment), ZONE)
        assert {read_date(label, "month-first", TODAY) for label in labels} == {day}
        assert {when(label) for label in labels} == {str(day)}
        assert when(short)[5:] == str(day)[5:]
        assert times.parse_when(timed, ZONE, NOW) == moment


def test_the_day_comes_first_except_in_english():
    with speaking(LANGUAGES["de"]):
        assert [when(text) for text in ("03.02.2026", "03/02/2026", "3/2")] == ["2026-02-03"] * 3
    with pytest.raises(Refusal, match="day-first or month-first"):
        when("03.02.2026")


@pytest.mark.parametrize("cell", ["2 out of 3", "set 1", "1 set", "3 days ago", "hier", "19h30", "Mars 2026", "Mai 2"])
def test_a_cell_without_a_whole_date_is_none(cell):
    assert read_date(cell, "day-first", TODAY) is None


@pytest.mark.parametrize(
    ("city", "zone"),
    [
        ("Wien", "Europe/Vienna"),
        ("lisboa", "Europe/Lisbon"),
        ("Nueva York", "America/New_York"),
        ("São Paulo", "America/Sao_Paulo"),
        ("ciudad de mexico", "America/Mexico_City"),
    ],
)
def test_a_zone_by_its_citys_name(city, zone):
    assert times.parse_zone(city) == zone


@pytest.mark.parametrize(
    ("text", "stored"),
    cases({
        "2.5-1.5": "2,5-1,5 | 2,5:1,5 | 2,5 x 1,5", "0.5-0.5": "0,5:0,5", "2.25-1.75": "2,25-1,75",
        "3-1": "3x1 | 3×1 | 3 X 1 | 3 a 1 | 3 à 1 | 3 zu 1", "11-7 9-11": "11-7,9-11 | 11x7, 9x11 | 11x7 e 9x11",
    }),
)  # fmt: skip
def test_a_score_is_stored_alike_in_every_language(text, stored):
    with speaking(LANGUAGES["fr"]):
        score = parse_score(text)
        assert str(score) == checked_score(text, score.outcome) == stored
        assert shown_score(score) == stored.replace(".", ",")
        assert parse_score(shown_score(score)) == score


def test_thousands_and_kinds_of_game_are_no_scores():
    assert read_score("1,200-1,100") is read_score("3x3") is None


@pytest.mark.parametrize("text", ["1.200-1.100", "1.200-900", "12.500:900"])
def test_a_typed_score_that_may_have_thousands_is_refused(text):
    with pytest.raises(Refusal, match="could be thousands"):
        checked_score(text, 1)


def test_three_decimals_that_cannot_be_thousands():
    assert checked_score("1.125-0.875", 1) == "1.125-0.875"
    assert (points_of("1.125-1"), reversed_score("1.125-1")) == ((1.125, 1), "1-1.125")  # As stored.


def test_points_are_shown_with_a_decimal_comma():
    lineup = Lineup.of([[0], [1], [2]], (1, 2, 3))._replace(points=(87.5, 80, 61))
    with speaking(LANGUAGES["de"]):
        assert describe(lineup, ["A. Lee", "Bob", "Cy"].__getitem__) == "A. Lee (87,5) > Bob (80) > Cy (61)"


@pytest.mark.parametrize(
    "text",
    [
        "1450,5 Sieg, 1520 Remis und 1380 Niederlage",
        "1450,5 victoria; 1520 tablas y 1380 derrota",
        "victoire contre 1450,5, nulle contre 1520 et défaite contre 1380",
        "Rodada 1: 1450,5 vitória, 1520 empate e 1380 (derrota)",
        "1450,5 1, 1520 0,5,1380 0",
        "win 1450,5,draw 1520,1380 loss",
    ],
)
def test_a_calculators_games(text):
    for typed in ways_to_type(text):
        assert [game[:2] for game in parse_games(typed)] == [(1450.5, 1), (1520, 0.5), (1380, 0)]


@pytest.mark.parametrize("text", ["1450,1,1520,0", "1450 V, 1520 D", "1.450 Sieg", "1450 victoire, 1520 D"])
def test_unclear_games_are_refused(text):
    with pytest.raises(Refusal):
        parse_games(text)


@pytest.mark.parametrize("code", LANGUAGES)
def test_d_is_a_draw_only_where_no_word_for_a_defeat_begins_so(code):
    with speaking(LANGUAGES[code]):
        if code in ("en", "de"):
            assert parse_games("1520 D")[0].score == 0.5
        else:
            with pytest.raises(Refusal):
                parse_games("1520 D")


@pytest.mark.parametrize(
    "text",
    [
        "Ann 87,5, Bob 80 und Cy 6,25",
        "Ann 87,5 y Bob 80 puntos y Cy 6,25",
        "Ann 87,5, Bob 80, Cy 6,25",
        "Ann 87,5; Bob 80; Cy 6,25",
        "Bob: 80,Ann: 87,5 Punkte,Cy: 6,25",
        "Ann 87.5, Bob 80, Cy 6.25",
    ],
)
def test_points_with_decimal_commas(text):
    assert parse_finish(text)[:3] == ((("Ann",), ("Bob",), ("Cy",)), (1, 2, 3), (87.5, 80, 6.25))


def test_mentions_with_decimal_commas_need_no_commas_between():
    assert parse_finish("<@1> 87,5 <@2> 80,5").points == (87.5, 80.5)


@pytest.mark.parametrize(
    ("text", "cause"), [("Ann 87,5 Bob 80,5", "could be a decimal comma"), ("Ann 1,200, Bob 900", "could be thousands")]
)
def test_unclear_commas_are_refused(text, cause):
    with pytest.raises(Refusal, match=cause):
        parse_finish(text)


@pytest.mark.parametrize("language", LANGUAGES.values(), ids=LANGUAGES)
def test_a_point_may_mark_thousands_in_every_language(language):
    with speaking(language), pytest.raises(Refusal, match=r"1\.200"):
        parse_finish("Ann 1.200, Bob 900, Cy 800")


def test_a_name_among_points_keeps_its_signs_and_words():
    assert parse_finish(";) 5, Ortega y Gasset 3").sides == ((";)",), ("Ortega y Gasset",))


def test_und_in_a_list_without_points_is_refused():
    with pytest.raises(Refusal, match="Bob und Cy"):
        parse_finish("Ann, Bob und Cy")


def test_a_quoted_name_keeps_its_comma():
    assert parse_finish('"Team 1,2" 5, Bob 3,5').sides == (("Team 1,2",), ("Bob",))


def test_a_tables_numbers():
    assert table_numbers.read(["Zoë", "Bob", "Cy"], "Zoë: 1ère\nBob: 2º\nCy: 3e") == ({0: 1, 1: 2, 2: 3}, False)
    assert table_numbers.read(["Ann", "Bob"], "Ann: 2,5 Punkte\nBob: 1 ponto") == ({0: 2.5, 1: 1}, True)


def game(line):
    (row,) = read_sheet(line, TODAY).rows
    assert isinstance(row.fact, GameRow)
    sign = {(1, 2): ">", (1, 1): "=", (2, 1): "<"}[row.fact.places]
    return f"{f' {sign} '.join(map('+'.join, row.fact.sides))} {row.fact.score or ''}".strip()


LINES = {
    "Ann > Bob": "Ann schlägt Bob | Ann schlaegt Bob | Ann gewinnt gegen Bob | Ann gana a Bob | Ann ganó a Bob | "
    "Ann le ganó a Bob | Ann venció a Bob | Ann bat Bob | Ann a battu Bob | Ann gagne contre Bob | Ann venceu Bob | "
    "Ann ganhou de Bob | Brett 1: Ann schlägt Bob | Brett 1 Ann - Bob 1:0 | Ann hat gegen Bob gewonnen | "
    "Ann hat Bob geschlagen | Runde 1 Brett 2 Ann - Bob 1:0",
    "Ann < Bob": "Ann verliert gegen Bob | Ann pierde con Bob | Ann pierde contra Bob | Ann perd contre Bob | "
    "Ann perdeu para Bob | Ann perde pra Bob | Ann hat gegen Bob verloren",
    "Ann = Bob": "Ann - Bob remis | Ann gegen Bob unentschieden | Ann remis gegen Bob | Ann empata con Bob | "
    "Ann contra Bob, tablas | Ann contre Bob nulle | Ann - Bob match nul | Ann empatou com Bob | Ann x Bob empate",
    "Ann > Bob 3-1": "Ann gegen Bob 3:1 | Ann contra Bob 3-1 | Ann contre Bob 3-1 | Ann x Bob 3x1 | Ann 3 x 1 Bob | "
    "Ann schlägt Bob mit 3:1 | Ann gewinnt 3:1 gegen Bob | Ann venceu Bob por 3 a 1 | Ann - Bob 3x1 | "
    "Ann venceu por 3x1 Bob | Ann gegen Bob: 3:1 | Ann 3×1 Bob | Ann, Bob, 3x1 | Ann;3x1;Bob",
    "Ann < Bob 1-3": "Ann verliert gegen Bob 3:1 | Ann verliert 1:3 gegen Bob | Ann perde contra Bob 3x1 | "
    "Ann hat 3:1 gegen Bob verloren | Ann hat gegen Bob verloren 3:1 | Ann hat gegen Bob mit 1:3 verloren | "
    "Ann pierde vs Bob 3-1 | Ann verliert gg. Bob 3:1 | Ann perde 3x1 pra Bob",
    "Ann > Bob 87.3-80.1": "Ann schlägt Bob 87,3:80,1 | Ann 87,3-80,1 Bob | Ann venceu Bob 87,3 x 80,1",
    "Ann > Bob 12.75-10.25": "Ann bat Bob 12,75-10,25 | Ann beat Bob 12.75-10.25",
    "Ann > Bob 6-4 6-3": "Ann venceu Bob por 6x4 e 6x3 | Ann schlägt Bob 6:4 und 6:3 | Ann bat Bob 6/4 6/3",
    "Ann > Bob 2.5-1.5": "Ann schlägt Bob 2,5-1,5 | Ann - Bob 2,5:1,5 | Ann 2,5-1,5 Bob",
    "Ann+Cy > Bob+Di": "Ann und Cy schlagen Bob und Di | Ann y Cy ganan a Bob y Di | Ann + Cy battent Bob + Di",
}


@pytest.mark.parametrize(("line", "meant"), cases(LINES))
def test_a_sheets_line(line, meant):
    assert game(line) == meant
    assert {game(typed).casefold() for typed in ways_to_type(line)} == {meant.casefold()}


@pytest.mark.parametrize(
    ("line", "meant"),
    [
        ("Bat bat Gana", "Bat > Gana"),
        ("Gana gana a Remis", "Gana > Remis"),
        ("Ann Bat bat Bob Remis", "Ann Bat > Bob Remis"),
        ("Ana Gana contra Bob 1-3", "Ana Gana < Bob 1-3"),
        ("Ann Remis gegen Bob 3:1", "Ann Remis > Bob 3-1"),
        ("Ann - Bob, Remis", "Ann = Bob"),
        ("Ann - Bob Remis", "Ann = Bob"),
        ("Ann contra Bob Tablas", "Ann = Bob"),
        ("Ann gegen Bob Remis 3:1", "Ann > Bob Remis 3-1"),
        ("Mary Bat Smith-Bob 3-1", "Mary Bat Smith > Bob 3-1"),
        ("mary bat smith, bob, 3-1", "mary bat smith > bob 3-1"),
        ("ANN BAT LEE BEAT BOB", "ANN BAT LEE > BOB"),
        ("Malcolm X x Bob 3-1", "Malcolm X > Bob 3-1"),
        ("Team 3x3 Blue 3-1 Bob", "Team 3x3 Blue > Bob 3-1"),
        ("Jean-Luc bat Bob 3-1", "Jean-Luc > Bob 3-1"),
        ("Ann schlägt Drew Smith", "Ann > Drew Smith"),
        ("Team 1;Team 2;Team 1", "Team 1 > Team 2"),
        ("Ann venceu o Bob", "Ann > Bob"),
        ("Ann - Bob remis 1/2-1/2", "Ann = Bob 0.5-0.5"),
        ("Ortega y Gasset - de la Cruz 1-0", "Ortega y Gasset > de la Cruz"),
        ("van der Berg schlägt Ana da Silva", "van der Berg > Ana da Silva"),
        ("victoria lee - chris hoy 1-0", "victoria lee > chris hoy"),
        ("A Müller schlägt B Schmidt", "A Müller > B Schmidt"),
        ("Fruit Bat vs Ann x Cy 1-3", "Fruit Bat < Ann x Cy 1-3"),
        ("Mesa 1 gana a Mesa 2", "Mesa 1 > Mesa 2"),
        ("Ann, 3x3, 3-1", "Ann > 3x3 3-1"),
        ("Mesa 1 - Top hat 3-1", "Mesa 1 > Top hat 3-1"),
    ],
)
def test_a_name_stays_text(line, meant):
    assert game(line) == meant


@pytest.mark.parametrize(
    "line", ["Mary Bat Smith", "Ann Bob Remis", "Ann, Bob, Victoria", "Malcolm X Bob 1-0", "Ann - Bob Remis 1:1"]
)
def test_a_word_that_could_be_a_name_is_not_guessed(line):
    with pytest.raises(Refusal, match="could be a name"):
        game(line)


@pytest.mark.parametrize(
    "line",
    [
        "Ana venceu Bob 3x1 ontem",
        "ann bat bob 3-1 hier",
        "Ontem Ana venceu Bob",
        "Gestern Ann - Bob 1:0",
        "Ann verliert 3:1",
        "Ann Bob 3:1 verloren",
        "Ann derrota contra Bob 3-1",
        "Ann verliert, Bob, 3:1",
        "Ann venceu Bob por W.O.",
        "Ann venceu Bob W.O.",
        "Ann schlägt Bob im Finale",
        "Ana venceu a bia",
        "O João venceu a Ana",
        "Ann x Cy-Bob 3-1",
        "Fruit bat 3-1 Bob",
        "Ann Verliert - Bob 3:1",
        "Ann cae 3-1 ante Bob",
        "Ann cai 3x1 para Bob",
        "Ann - Bob kampflos 1:0",
        "Ann venceu Bob sexta",
        "Ann schlägt Bob am Freitag",
        "Ann, Victoria, victoria",
        "Ann beat Team 2,3-1",
        "Ann bat Bob 6/4",
        "Ann;Cy;1.200;900",
        "Ann - Cy 1.200-900",
        "1. Ann 1.200 2. Bob 900 3. Cy 800",
        "Ann schlägt Bob auf Zeit",
        "Ann gegen Bob",
        "ann bat bat bob",
        "mary bat smith-jones 1-0",
    ],
)
def test_a_line_with_more_or_less_than_a_game_is_refused(line):
    with pytest.raises(Refusal, match="Line 1"):
        game(line)


def test_y_in_a_name_is_asked_about_unless_the_verb_is_plural():
    with pytest.raises(Refusal, match="one name, or partners"):
        game("Ortega y Gasset gana a Ramón y Cajal")


def test_a_sheets_byes_and_finishing_orders():
    reading = read_sheet("Di spielfrei\nAnn 87,5; Bob 80; Cy 61\n1º Ann 9,5 2º Bob 8 3º Cy 7", TODAY)
    assert [row.fact.points for row in reading.rows] == [(87.5, 80, 61), (9.5, 8, 7)]


@pytest.mark.parametrize(
    "line",
    [
        "1º lugar Ann 2º lugar Bob 3º lugar Cy",
        "1. Platz: Ann, 2. Platz: Bob, 3. Platz: Cy",
        "Ann 87, Bob 80 und Cy 61",
        "Ann 87,5; Bob 80; Cy 61",
        "Ann 87; Bob 80; Cy 61",
        "1. Ann, 2. Bob und 3. Cy",
    ],
)
def test_a_finishing_order_has_only_names(line):
    assert read_sheet(line, TODAY).rows[0].fact[:2] == ((("Ann",), ("Bob",), ("Cy",)), (1, 2, 3))


def test_a_long_list_whose_last_side_lacks_points_is_refused_at_once():
    with pytest.raises(Refusal):
        game("".join(f"Player{letter} 90, " for letter in "abcdefghijklmnopqrstuvwxyz" * 2) + "Zoe")


def in_a_file(text, **hints):
    return [row.fact for row in read_file(text.encode(), Hints(**hints), TODAY).rows]


@pytest.mark.parametrize("nobody", ["Freilos", "spielfrei", "exempt", "descansa", "folga"])
def test_a_bye_is_no_opponent(nobody):
    assert len(read_sheet(f"Ann - {nobody} 1:0\nBob - Cy 1:0", TODAY).rows) == 1
    assert len(in_a_file(f"player1,player2,result\nAnn,{nobody},1-0\nBob,Cy,1-0")) == 1


@pytest.mark.parametrize("heading", ["result", "score"])
@pytest.mark.parametrize(
    ("cells", "word"), [("Victoire D Nulle", "D"), ("V D E", "D"), ("Victoria Victoria Derrota", "Victoria")]
)
def test_a_result_with_two_meanings_is_asked_about(heading, cells, word):
    rows = (f"Ann,{name},{cell}" for name, cell in zip(("Bob", "Victoria", "Cy"), cells.split(), strict=True))
    with pytest.raises(Asking, match=f"Row 3: what does .{word}. mean"):
        in_a_file("\n".join([f"player1,player2,{heading}", *rows]))


@pytest.mark.parametrize(
    "headings",
    [
        "Spieler;Gegner;Ergebnis",
        "Joueur;Adversaire;Résultat",
        "Jugador;Rival;Resultado",
        "Jogador;Adversário;Resultado",
    ],
)
def test_a_players_own_list_counts_each_game_once(headings):
    games = in_a_file(f"{headings}\nAnn;Bob;1\nBob;Ann;0\nAnn;Cy;0\nCy;Ann;1")
    assert [own[:2] for own in games] == [((("Ann",), ("Bob",)), (1, 2)), ((("Ann",), ("Cy",)), (2, 1))]


@pytest.mark.parametrize("headings", ["Perdant;Vainqueur", "Perdedor;Ganador", "Perdedor;Vencedor"])
def test_headings_for_the_winner_and_the_loser(headings):
    assert [own[:2] for own in in_a_file(f"{headings}\nAnn;Bob")] == [((("Bob",), ("Ann",)), (1, 2))]


@pytest.mark.parametrize("headings", ["Weiß;Schwarz", "Blancs;Noirs", "Blancas;Negras", "Brancas;Pretas"])
def test_under_white_and_black_nil_nil_is_a_double_forfeit(headings):
    games = in_a_file(f"{headings};result\nAnn;Bob;0-0\nAnn;Cy;1-0")
    assert [(own.sides, own.home) for own in games] == [((("Ann",), ("Cy",)), 0)]


COLOURS = [
    ("Spieler;Gegner;Farbe;Ergebnis", "Weiß", "Schwarz"),
    ("Spieler;Gegner;Farbe;Ergebnis", "W", "S"),
    ("Joueur;Adversaire;Couleur;Résultat", "Blanc", "Noir"),
    ("Joueur;Adversaire;Couleur;Résultat", "B", "N"),
    ("Jugador;Rival;Color;Resultado", "B", "N"),
    ("Jogador;Adversário;Cor;Resultado", "B", "P"),
    ("Player;Opponent;Color;Result", "W", "B"),
]


@pytest.mark.parametrize(("headings", "white", "black"), COLOURS)
def test_a_colour_is_read_in_its_sheets_language(headings, white, black):
    assert [own.home for own in in_a_file(f"{headings}\nAnn;Bob;{white};1-0\nAnn;Cy;{black};0")] == [0, 1]
    assert [in_a_file(f"{headings}\nAnn;Bob;{colour};1")[0].home for colour in (white, black)] == [0, 1]
    with pytest.raises(Refusal, match="The player had Black"):
        in_a_file(f"{headings}\nAnn;Bob;{black};0-1\nAnn;Cy;{white};1-0")


def test_a_players_column_goes_before_their_teams():
    assert in_a_file("Team;Spieler;Gegner;Ergebnis\nAdler;Ann;Bob;1-0")[0].sides == (("Ann",), ("Bob",))


@pytest.mark.parametrize(
    "headings", ["Joueur;Score;Adversaire;Score adversaire", "Jugador;Marcador;Rival;Marcador rival"]
)
def test_the_opponents_score_has_its_own_column(headings):
    assert [own.score for own in in_a_file(f"{headings}\nAnn;1;Bob;3\nCy;0;Ann;0")] == ["1-3", "0-0"]


def test_victoria_among_winners_names_is_a_name():
    games = in_a_file("player1,player2,result\nAnn,Victoria,Victoria\nAnn,Bob,Ann\nAnn,Victoria,victoria")
    assert [own.places for own in games] == [(2, 1), (1, 2), (2, 1)]


@pytest.mark.parametrize(
    "text",
    [
        "player1;player2;score1;score2\nAnn;Cy;1.200;900",
        "player1;player2;score1;score2\nAnn;Cy;1,200;900",
        "player1,player2,result\nAnn,Cy,1.200-900",
    ],
)
def test_a_files_thousands_are_asked_about(text):
    with pytest.raises(Asking) as asked:
        in_a_file(text)
    answers = [choice.value for choice in asked.value.questions[0].choices]
    assert [in_a_file(text, words=answer)[0].places for answer in answers] == [(1, 2), (2, 1)]


def test_thousands_in_a_row_for_each_player():
    text, columns = "play,player,points\n1,Ann,1.200\n1,Cy,900", "game=play; points=points"
    with pytest.raises(Asking, match="in thousands"):
        in_a_file(text, columns=columns)
    assert in_a_file(text, columns=columns, words="1.234=thousands")[0].points == (1200, 900)


@pytest.mark.parametrize("heading", ["result", "score"])
def test_a_files_scores_with_an_x(heading):
    games = in_a_file(f"player1,player2,{heading}\nAnn,Bob,3x1\nAnn,Cy,1 × 2")
    assert [own.score for own in games] == ["3-1", "1-2"]


@pytest.mark.parametrize(
    ("cell", "is_among_names", "score"),
    [("Sieg", False, 1), ("DÉFAITE", False, 0), ("tablas", True, 0.5), ("Sieg", True, None), ("victoria", False, None)],
)
def test_a_result_cell_is_read_unless_it_may_be_a_name(cell, is_among_names, score):
    assert result_in_another_language(cell, ("Ann", "Victoria Lee"), is_among_names=is_among_names) == score


async def test_a_files_months(club):
    days = "14. Okt. 2020", "15 de out. de 2020", "16 déc. 2020", "17-dic-20", "18 ene 2021"
    await club.load("date,winner,loser\n" + "".join(f"{day},Ann,Bob\n" for day in days))
    exported = [row["date"] for row in (await club.rows("Olga: /export matches"))[1:]]
    assert exported == ["2020-10-14", "2020-10-15", "2020-12-16", "2020-12-17", "2021-01-18"]


async def test_a_day_first_date_holds_after_a_change_of_language(club):
    await club("Ann: /report @Bob win")
    await club("Bob: Confirm")
    await club("Olga: /server settings language:de")
    preview = await club("Olga: /fix edit match:1 when:03.04.2020")
    await club("Olga: /server settings language:en")
    await club.click("Olga", preview, preview.buttons[0])
    assert [row["date"] for row in (await club.rows("Olga: /export matches"))[1:]] == ["2020-04-03"]


async def test_a_files_results(club):
    await club.load(
        "player1,player2,result\nAnn,Bob,Sieg\nAnn,Cy,derrota\nAnn,Di,nulle\nVictoria,Ann,victoria\nBob,Cy,Vitória\n"
    )
    results = [row["result"] for row in (await club.rows("Olga: /export matches"))[1:]]
    assert results == ["win", "loss", "draw", "win", "win"]


async def test_our_own_export_has_no_thousands(club):
    await club.load("player1,player2,score\nAnn,Bob,1.1250-1\n")
    rows = await club.rows("Olga: /export matches")
    text = io.StringIO()
    csv.writer(text).writerows([rows[0].keys(), *(row.values() for row in rows)])
    games = read_file(text.getvalue().encode(), Hints(), date(3000, 1, 1)).rows
    assert games[-1].fact.score == "1.125-1"


def test_with_a_capital_libre_and_folga_are_players():
    assert len(in_a_file("player1,player2,result\nAnn,Libre,1-0\nFolga,Bob,1-0")) == 2


@pytest.mark.parametrize(
    ("line", "meant"),
    [
        ("graham gano vs bob draw", "graham gano = bob"),
        ("CIRYL GANE - BOB 1-0", "CIRYL GANE > BOB"),
        ("Bob, Victoria, Victoria", "Bob < Victoria"),
        ("hier beat bob", "hier > bob"),
        ("joga bonito\tBob\t1-0", "joga bonito > Bob"),
        ("Ann schlägt von Bülow", "Ann > von Bülow"),
        ("Ann 1-0 en passant", "Ann > en passant"),
    ],
)
def test_a_name_that_is_another_languages_word_stays_a_name(line, meant):
    assert game(line) == meant


@pytest.mark.parametrize(
    "line",
    [
        "Ann Niederlage gegen Bob 3:1",
        "Ann Défaite contre Bob 3-1",
        "Ann besiegt von Bob",
        "Ann 3:1 für Bob",
        "Ann vs Bob 3:1 verloren",
        "Ann est battue 3-1 par Bob",
    ],
)
def test_a_loss_in_unknown_words_is_refused_and_never_read_as_a_win(line):
    with pytest.raises(Refusal, match="more in it than two names"):
        game(line)


@pytest.mark.parametrize("text", ["Ann 1 200, Bob 950", "Ann 1\u202f200, Bob 1\u202f100"])
def test_points_with_a_space_for_thousands_are_refused(text):
    with pytest.raises(Refusal, match="“1 200” could be one number"):
        parse_finish(text)


def test_names_that_end_in_a_number_can_have_points():
    assert parse_finish("Team 1 200, Team 2 950").sides == (("Team 2",), ("Team 1",))
    assert parse_finish('"Ann 1" 200, Bob 950').sides == (("Bob",), ("Ann 1",))


def test_a_pasted_list_may_have_a_heading_and_no_space_in_a_rating():
    assert read_players("Nombre Elo\nAnn\nBob", TODAY, Hints())[1] == [(2, "Ann"), (3, "Bob")]
    with pytest.raises(Refusal, match="“1 650” could be one number"):
        read_players("Ann 1 650\nBob 1500", TODAY, Hints())


@pytest.mark.parametrize("line", ["(1500)", "(unrated)", "(1500) (1600)", "1."])
def test_a_line_with_only_a_rating_or_a_number_is_refused(line):
    with pytest.raises(Refusal, match="I could not read"):
        read_sheet(f"Ann beat Bob\n{line}", TODAY)


@pytest.mark.parametrize(
    "line",
    [
        "Ann   verliert gegen Bob   3:1",
        "Ann\tperd contre Bob\t3-1",
        "Ann perdeu   3x1   Bob",
        "Brett 1\tAnn gegen Bob\t1:0",
        "Ann contra Bob\t1\t0",
        "Ann\tverloren\t3:1",
        "Ann - perdu 3-1",
        "Ann - kampflos 1-0",
        "Ann - w.o. 1-0",
        "ann vs bob, ganó bob 3-1",
        "gané contra bob 3-1",
        "Ann 3x1 pro Bob",
        "Ann\t3:1\tfür Bob",
    ],
)
def test_a_word_that_bears_on_the_result_never_becomes_a_name(line):
    with pytest.raises(Refusal, match="more in it than two names"):
        game(line)


@pytest.mark.parametrize(
    ("line", "meant"),
    [
        ("ann ganó vs bob", "ann > bob"),
        ("Ann Ganó a Bob", "Ann > Bob"),
        ("Ann cayó contra Bob", "Ann < Bob"),
        ("Ann s'est inclinée contre Bob", "Ann < Bob"),
        ("Ann Gagné - Bob 1-0", "Ann Gagné > Bob"),
        ("Juan Cayo contra Bob 3-1", "Juan Cayo > Bob 3-1"),
        ('"El Perdido"\tBob\t1-0', "El Perdido > Bob"),
        ("hier - bob 1-0", "hier > bob"),
        ("perdu beat bob", "perdu > bob"),
    ],
)
def test_accents_and_english_verbs_tell_a_word_from_a_name(line, meant):
    assert game(line) == meant


@pytest.mark.parametrize("bye", ["LIBRE", "DESCANSA", "Exempte"])
def test_a_bye_may_be_in_capitals(bye):
    assert len(in_a_file(f"player1,player2,result\nAnn,{bye},1-0\nCy,Bob,1-0")) == 1


def test_a_colon_parts_a_numbered_name_from_its_points():
    assert parse_finish("Owls: 100, Table 4: 110").sides == (("Table 4",), ("Owls",))
