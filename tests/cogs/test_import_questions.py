"""The files in tests/sheets are made up. Each is read, asked about or refused, in Discord and on the command line."""

import re
import shlex
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from bot.demo.lines import buttons_of, menus_of
from bot.formats.lineups import describe
from bot.storage import matches
from tests.club import Said

SHEETS = Path(__file__).parents[1] / "sheets"
TEAMS = ["Ann + Bob beat Cy + Di 10-6", "Ann + Cy lost to Bob + Di 4-10"]
# For each file: the answers, each a part of its question and the start of a choice; and the games.
READABLE = {
    "partners-by-comma.csv": (
        {"Ann, Bob": "Partners"},
        ["Ann + Bob beat Cy + Di", "Ann + Cy lost to Bob + Di", "Bob + Ann beat Di + Cy"],
    ),
    "partners-by-ampersand.csv": ({"Ann & Bob": "Partners"}, [*TEAMS, "Ann beat Cy 10-8"]),
    "draw-column-in-words.csv": (
        {"stalemate": "A draw", "agreed": "A draw"},
        ["Ann beat Bob", "Cy drew with Ann", "Bob drew with Cy"],
    ),
    "sets-in-german.csv": (
        {"Satz 1": "Whole score", "Satz 2": "Set 2", "Tiebreak": "Set 3"},
        ["Anke beat Bodo 6-3 6-2", "Cora lost to Anke 6-4 2-6 7-10", "Bodo beat Cora 3-6 6-1 10-8"],
    ),
    "doubles-by-colour.csv": (
        {"blue_1": "First player", "white_1": "Second player", "blue_2": "First player's partner",
         "white_2": "Second player's partner", "blue_score": "First player's points", "white_score": "Second player's points"},
        ["Ann + Bob beat Cy + Di 10-6", "Cy + Ann lost to Bob + Di 7-10"],
    ),
    "portuguese.csv": (
        {"Data": "Date"},
        ["Abel lost to Bruna", "Célia lost to Abel"],
    ),
    "final-first.csv": ({}, ["Ann beat Bob", "Cy beat Di", "Ann beat Cy", "Bob beat Di", "Ann beat Cy", "Bob beat Ann"]),
    "end-time-pages.pgn": ({}, ["Cy lost to Ann", "Bob lost to Ann", "Ann lost to Bob", "Ann beat Cy"]),
    "single-in-both-seats.csv": ({}, ["Ann + Bob beat Cy + Di", "Ann beat Cy"]),
    "results.json": ({}, ["Ann beat Bob", "Cy beat Ann"]),
    "six-digit-dates.csv": ({"260302": "2 March 2026"}, ["Ann beat Bob", "Cy beat Ann"]),
    "some-dates-unknown.csv": ({"2025-??-??": "Leave out"}, ["Bob beat Ann 10-8"]),
    "winner-as-1-or-2.tsv": ({"t1": "First player", "t2": "Second player"}, ["Owls beat Foxes", "Hares lost to Owls"]),
    "crosstable.csv": ({}, ["Ann beat Cy", "Bob beat Di", "Ann beat Bob", "Cy drew with Di"]),
    "row-per-player.csv": ({"Play": "Which game"}, ["Ann > Bob > Cy", "Cy beat Ann"]),
    "armageddon.csv": ({"draw lose": "A draw"}, ["Ann beat Bob", "Cy drew with Ann"]),
    "go-results.csv": ({"B+R": "The second player won: here Ann", "W+6.5": "The first player won: here Ann"}, ["Bob lost to Ann", "Ann beat Cy"]),
    "guard-off.csv": (
        {"Player 3": "Second player", "Player 2": "First player's partner", "Player 4": "Second player's partner",
         "Tore 1": "First player's points", "Tore 2": "Second player's points"},
        TEAMS,
    ),
    "same-game-twice.pgn": ({}, ["Ann beat Bob", "Cy lost to Ann"]),
    "winner-by-id.csv": (
        {"jugador1_id": "First player", "jugador2_id": "Second player", "ganador_id": "Result"},
        ["1 lost to 2", "3 lost to 1"],
    ),
    "western-code-page.csv": (
        {"spelt right": "José Núñez"},
        ["José Núñez beat Zoë Müller", "Søren Ågård lost to Françoise Lévy", "Zoë Müller drew with Søren Ågård",
         "Françoise Lévy beat José Núñez", "José Núñez lost to Søren Ågård", "Zoë Müller beat Françoise Lévy"],
    ),
    "full-width-digits.csv": ({}, ["Ann beat Bob 3-1"]),
    "short-first-row.csv": (
        {"column 1": "First player", "column 2": "Second player", "column 3": "Result"},
        ["Alba beat Boris", "Cleo lost to Alba", "Boris beat Cleo"],
    ),
    "short-first-row-doubles.csv": (
        {"column 1": "Winner", "column 2": "First player's partner", "column 3": "Loser",
         "column 4": "Second player's partner"},
        ["Alba beat Boris", "Cleo + Dov beat Alba + Boris", "Alba + Cleo beat Dov + Boris"],
    ),
    "winner-flag-rank-zero.csv": ({"game": "Which game"}, ["Alba beat Boris", "Alba beat Cleo", "Boris beat Cleo"]),
    "partners-by-dash.csv": (
        {"Coppia 1": "First player", "Coppia 2": "Second player", "Risultato": "Result", "Data": "Date",
         "one name": "Partners"},
        ["Rossi + Bianchi beat Verdi + Neri 6-3", "Rossi + Verdi lost to Bianchi + Neri 4-6",
         "Rossi + Neri beat Bianchi + Verdi 6-2"],
    ),
    "pair-against-one.csv": (
        {"Lag 1": "First player", "Lag 2": "Second player", "one name": "Partners"},
        ["Åsa + Per beat Nils 21-15", "Nils beat Åsa + Per 21-15", "Åsa + Nils beat Per + Ulla 21-15"],
    ),
    "same-game-with-clocks.pgn": ({}, ["Alba beat Boris"] * 2),
    "casual-variant-computer.pgn": ({"casual": "Leave them out", "Atomic": "Leave them out"}, ["Alba beat Boris"]),
    "first-games-undated.csv": (
        {"date is missing": "Go on without dates"},
        ["Alba beat Boris", "Alba beat Cleo", "Cleo beat Boris", "Alba beat Dov", "Dov beat Boris", "Cleo beat Alba"],
    ),
    "frames-in-a-team-match.csv": (
        {"Which columns": "winner_name and loser_name"},
        ["Alba beat Boris", "Cleo beat Dov", "Edda beat Finn", "Gwen beat Hugo", "Ivo beat Jun"],
    ),
    "sets-in-halves-no-header.csv": (
        {"column 2": "First player", "column 3": "Second player", "column 10": "Winner"},
        ["Boris lost to Cleo", "Cleo beat Alba", "Alba beat Dov", "Dov lost to Boris", "Alba beat Boris"],
    ),
    "outcome-is-how-it-ended.csv": (
        {"Mate": "Ignore the column"}, ["Alba beat Boris", "Alba lost to Boris", "Alba beat Cleo"],
    ),
    "harmless-columns.csv": (
        {},
        ["Alba beat Boris 2-0", "Cleo drew with Dov 1-1", "Boris lost to Cleo 0-3", "Dov beat Alba 2-1",
         "Alba drew with Cleo 0-0", "Boris lost to Dov 1-2"],
    ),
    "play-log.csv": (
        {"Score": "Points"}, ["Cleo (70) > Alba (61) > Boris (54)", "Alba (66) beat Cleo (48)"],
    ),
    "board-game-app.json": ({}, ["Alba beat Boris 40-31"]),
    "row-names-from-r.csv": ({}, ["Alba beat Boris", "Cleo lost to Alba"]),
    "date-in-single-quotes.csv": ({}, ["Alba beat Boris", "Boris beat Alba"]),
    "date-at-time.csv": ({}, ["Alba beat Boris", "Cleo beat Alba"]),
    "crosstable-top-part.csv": (
        {"Numbers 5 and 6 are not in the file": "Leave out 2 games"},
        ["Alba beat Dov", "Boris beat Cleo", "Alba beat Boris", "Alba beat Cleo", "Boris beat Dov"],
    ),
    "crosstable-two-lines.txt": (
        {}, ["ALBA beat CLEO", "BORIS beat DOV", "ALBA beat BORIS", "CLEO drew with DOV"],
    ),
}  # fmt: skip
REFUSED = {
    "partner-on-next-line.csv": "ends in &",
    "spaces.txt": "No separator was found",
    "players-and-scores-in-one-cell.csv": "several players in one cell",
    "own-games-only.csv": "No column names the first player",
    "ratings-across.csv": "ratings across one row",
    "empty-template.xlsx": "no games or ratings below the headings",
}
# Elo from 1500 with K 32, worked out apart from this code.
RATINGS = {
    "short-first-row.csv": ("Alba", 1531.26),
    "short-first-row-doubles.csv": ("Cleo", 1531.26),
    "first-games-undated.csv": ("Alba", 1527.76),
    "sets-in-halves-no-header.csv": ("Cleo", 1531.26),
    "outcome-is-how-it-ended.csv": ("Alba", 1514.60),
    "date-in-single-quotes.csv": ("Boris", 1501.47),
    "date-at-time.csv": ("Cleo", 1516.74),
}
OTHER_WAYS = "Read it differently"


def stored_games(path):
    if not path.exists():  # The server has stored nothing.
        return []
    with closing(sqlite3.connect(path)) as db:
        names = dict(db.execute("SELECT id, name FROM players"))
        ladders = [ladder for (ladder,) in db.execute("SELECT id FROM ladders")]
        return [describe(m.lineup, names.get, m.score) for ladder in ladders for m in matches.counted(db, ladder)]


def best(labels, wanted):
    return min((label for label in labels if label.startswith(wanted)), key=lambda label: label.split(",")[0] != wanted)


async def answer_all(club, said, answers):
    answers = dict(answers)
    while "Apply" not in said.buttons:
        assert stored_games(club.path) == []
        menus = {menu.placeholder: menu for menu in menus_of(said.message) if menu.placeholder != OTHER_WAYS}
        topic = next((topic for topic in answers if topic in menus), None)
        if topic is None:
            topic = next(topic for topic in answers if topic in said.message.embeds[0].description)
        menu = menus.get(topic) or next(iter(menus.values()), None)
        if menu:
            options = {option.label: option.value for option in menu.options}
            chosen = [options[best(options, answers.pop(topic))]]
            said = Said(await club.members["Olga"].select(said.message, chosen, custom_id=menu.custom_id))
        else:
            said = await club.click("Olga", said, best(buttons_of(said.message), answers.pop(topic)))
    assert not answers
    return said


@pytest.fixture
async def spring(club):
    await club.env.advance_time(480 * 86_400)
    return club


@pytest.mark.parametrize("name", READABLE)
@pytest.mark.untranslated("rd")
async def test_through_the_buttons(spring, name):
    answers, games = READABLE[name]
    preview = await answer_all(spring, await spring.upload((SHEETS / name).read_bytes()), answers)
    await spring.click("Olga", preview.shows(games[0], games[-1]), "Apply")
    assert stored_games(spring.path) == games
    if name in RATINGS:
        assert RATINGS[name] in (await spring.ratings()).items()


@pytest.mark.parametrize("name", READABLE)
def test_through_the_command_line(cli, capsysbinary, tmp_path, name):
    answers, options = dict(READABLE[name][0]), []
    while answers:
        with pytest.raises(SystemExit, match="Nothing was saved"):
            cli("import", SHEETS / name, "--server", 1, "--yes", *options)
        asked = capsysbinary.readouterr().out.decode().partition(OTHER_WAYS)[0].split("\n\n")
        topic, question = next(
            (t, q) for t in answers for q in asked if f"“{t}”" in q or (t in q and "What is" not in q)
        )
        flags = {label: flag for flag, label in re.findall(r"(?m)^  (--\w+ (?:'.*'|\S+)) +(.+)", question)}
        options += shlex.split(flags[best(flags, answers.pop(topic))])
    assert "Saved." in cli("import", SHEETS / name, "--server", 1, "--yes", *options)
    assert stored_games(*tmp_path.glob("ladder.db.servers/*.db")) == READABLE[name][1]


@pytest.mark.parametrize("name", REFUSED)
@pytest.mark.untranslated("name", "rating")
async def test_a_refusal_names_the_true_cause(spring, name):
    (await spring.upload((SHEETS / name).read_bytes())).refuses(REFUSED[name])


@pytest.mark.parametrize("name", REFUSED)
def test_the_command_line_names_the_same_cause(cli, name):
    with pytest.raises(SystemExit, match=REFUSED[name]):
        cli("import", SHEETS / name, "--server", 1, "--yes")


async def test_answers_are_remembered_for_the_same_headings_and_can_be_changed(spring):
    text = "Data,Atleta 1,Atleta 2,Venceu\n03/04/2026,Célia,Abel,Abel\n"
    columns = {"Atleta 1": "First player", "Atleta 2": "Second player", "Venceu": "Winner", "Data": "Date"}
    answers = {"spelt right": "Célia", **columns, "03/04/2026": "3 April"}
    await answer_all(spring, await spring.upload(text.encode("cp1252")), answers)
    await spring("Apply")
    (await spring.upload(f"{text}04/05/2026,Zé,Abel,Zé".encode("cp1252"))).shows(
        "4 May 2026: Zé beat Abel", "earlier file"
    )
    (await spring.upload(text.replace("03/04", "05/20"))).shows("20 May 2026: Célia lost to Abel")
    (await spring("Olga: Data: 05/20/2026")).shows("What is “Data”")
    (await spring("Ignore this column")).shows("Not read: Data")
    (await spring("Start again")).shows("What is “Atleta 1”")


async def test_a_name_like_a_known_players_is_offered_as_theirs_and_then_known(club):
    await club.load("date,winner,loser\n2025-01-01,Margaret Hill,Peter Smith\n2025-01-01,Dara,Peter Smith")
    await club("/sheet")
    await club("Form: Margaret beat Darra\nSmith, Peter - Dara 1-0")
    await club("Margaret is Margaret Hill; Darra is Dara; Smith, Peter is Peter Smith")
    (await club("Apply")).shows("Club night: 2 games", "Margaret Hill beat Dara", "Biggest movers")
    assert set(await club.ratings()) == {"Margaret Hill", "Peter Smith", "Dara"}
    assert "new guest" not in await club.upload("winner,loser\nDarra,Margaret")


async def test_a_roster_with_discord_ids_makes_members(club):
    await club.load("winner,loser\nBob,Zed")
    ann, bob = (club.members[name].id for name in ("Ann", "Bob"))
    await club.load(f"name,rating,discord\nAnn Lee,1700,{ann}\nBob,,{bob}\nCy,1400,")
    (await club("Bob: /report @Ann win")).shows("Bob 1516 →", "Ann 1700 →")


async def test_matching_guests_with_members(club):
    (await club.load("name,rating\nBob,1700\nAnn Lee,1600\nCy Young,1300")).shows("It is saved")
    await club.play("Ann>Bob", "Cy>Di")
    (await club("/player match")).shows("The guest Bob may be Bob (2)")
    assert "guest Cy Young may" not in await club("Cy Young is not Cy")
    await club.apply("Bob is Bob (2); Ann Lee is Ann")
    assert (await club.ratings())["Bob"] == 1679.52
    (await club("/player match")).shows("No guest looks like")
