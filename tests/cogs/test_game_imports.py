"""Games in files: a column of a sheet, our own export, and BG Stats. All the files are made up."""

import json
from pathlib import Path

import pytest

from tests.arithmetic import elo_ratings
from tests.cogs.test_games import games, ratings
from tests.cogs.test_import_questions import answer_all, stored_games

SHEETS = Path(__file__).parents[1] / "sheets"
SHEET = (SHEETS / "game-column.csv").read_text()
APP = (SHEETS / "board-game-app-in-full.json").read_text()
NAMED = ["Tile Garden", "Short Straw", "Tile Garden", ""]


async def test_a_column_of_games_is_read_and_survives_an_export(club):
    (await club.load(SHEET)).shows("Game: what was played", "Tile Garden (2) and Short Straw (1)")
    assert await ratings(club, 'game:"Tile Garden"') == elo_ratings("Alba>Boris", "Cleo>Alba")
    await club.apply('/fix edit 2 game:"=1830"')
    for file_format in ("csv", "xlsx"):
        await club(f"/ladder create {file_format}")
        await club.load(await club.download(f"/export matches {file_format}"), ladder=file_format)
        assert await ratings(club, f"ladder:{file_format} game:=1830") == elo_ratings("Alba>Boris")
    assert "Apply" not in (await club.upload(await club.download("/export matches"))).buttons


async def test_a_file_again_adds_nothing_even_after_its_games_were_corrected(club):
    await club.load(SHEET)
    await club.apply("/fix edit 1 game:Go")
    await club.apply("/fix edit 3 game:none")
    assert "Apply" not in (await club.upload(SHEET)).shows("Already on the ladder: rows 2–5").buttons
    (await club.load(SHEET + "2025-03-14,Hex,Alba,Boris,40-31")).shows("1 match")
    assert await games(club) == ["Go", "Short Straw", "Hex", "", ""]


async def test_a_row_is_paired_with_the_match_of_its_own_game_first(club):
    await club.load("date,winner,loser,game\n2025-03-14,Alba,Boris,Azul\n2025-03-14,Alba,Boris,")
    again = "date,winner,loser,game\n2025-03-14,Alba,Boris,\n2025-03-14,Alba,Boris,Azul"
    assert "Apply" not in (await club.upload(again)).buttons


async def test_undated_rows_of_another_game_are_new(club):
    await club.load("winner,loser,game\nAlba,Boris,Azul")
    await club.load("winner,loser,game\nAlba,Boris,Go")
    assert await games(club) == ["Azul", "Go"]


async def test_a_file_names_the_games_of_stored_matches_until_it_is_undone(club):
    await club.load(SHEET.replace("Game", "Referee"))
    assert await games(club) == [""] * 4
    (await club.load(SHEET)).shows("3 game names", "names the game of 3 stored matches")
    assert await games(club) == NAMED
    await club.apply("/fix edit 2 game:Go")
    (await club.apply("/fix import 2")).shows("taken from 2 earlier matches")
    assert await games(club) == ["", "Go", "", ""]


@pytest.mark.parametrize(
    ("stored", "again", "named"),
    [
        (["", ""], ["Azul,", "Go,"], ["Azul", "Go"]),
        (["40-31", "9-7", "5-1"], ["Go,9-7"], ["", "Go", ""]),
    ],
)
async def test_of_several_like_matches_the_right_one_learns_its_game(club, stored, again, named):
    await club.load("\n".join(["date,winner,loser,score", *(f"2025-03-14,Alba,Boris,{own}" for own in stored)]))
    await club.load("\n".join(["date,winner,loser,game,score", *(f"2025-03-14,Alba,Boris,{own}" for own in again)]))
    assert await games(club) == named


async def test_any_column_can_be_chosen_as_the_game_or_set_aside(club):
    asked = await club.upload(SHEET.replace("Game", "Box"), columns="ask=Box")
    await club.click("Olga", await answer_all(club, asked, {"Box": "What was played"}), "Apply")
    assert await games(club) == NAMED
    assert "Tile Garden (2)" not in await club.upload(SHEET.replace("2025", "2024"), columns="title=none")


async def test_bg_stats_is_read_and_a_later_export_adds_only_its_new_plays(club):
    (await club.load(APP, name="export.json")).shows(
        "Co-operative: play 4 (Lifeboat, 3 May 2025)",
        "Solo: play 5 (Tile Garden, 4 May 2025)",
        "Ignored for statistics: play 7",
        "No winner and no scores: play 9",
        "Rated without their anonymous players: play 8",
    )
    assert stored_games(club.path) == [
        "Boris (54) > Alba (40) > Cleo (27)",
        "Boris beat Alba 25-20",
        "Cleo (3) > Alba (7) > Boris (19)",
        "Boris + Dov beat Alba + Cleo",
        "Alba beat Dov 50-44",
    ]
    assert await games(club) == ["Tile Garden", "Tile Garden", "Short Straw", "Word Spies", "Tile Garden"]
    assert "Apply" not in (await club.upload(APP)).buttons
    later = json.loads(APP)
    later["plays"] = [later["plays"][0] | {"gameRefId": 4}, *later["plays"], later["plays"][0]]
    (await club.load(json.dumps(later))).shows("2 matches", "Word Spies (1)", "Tile Garden (1)")


def test_the_command_line_imports_and_exports_games(cli):
    assert "Tile Garden (2)" in cli("import", SHEETS / "game-column.csv", "--server", 1, "--yes")
    assert cli("export", "standings", "--server", 1, "--game", "shortstraw").splitlines()[1].startswith("1,Alba,1516.0")
    with pytest.raises(SystemExit, match="Choose from"):
        cli("export", "matches", "--server", 1, "--game", "Go")
    assert "1" in cli("verify")


@pytest.mark.parametrize(
    ("first", "second", "is_asked"),
    [(["Asul"], ["Azul"], True), (["Go", "Hex"], ["Go", "Twixt"], True), (["Go", "Go"], ["Hex", "Hex"], False)],
)
async def test_a_name_that_may_have_been_mended_in_the_file_is_asked_about(club, first, second, is_asked):
    def sheet(titles):
        return "\n".join(["date,winner,loser,game", *(f"2025-03-0{n},Alba,Boris,{t}" for n, t in enumerate(titles, 1))])

    await club.load(sheet(first))
    said = await club.upload(sheet(second))
    assert ("Are these the same games?" in said, "Apply" in said.buttons) == (is_asked, not is_asked)


async def test_a_match_that_was_given_its_game_later_cancels_no_row_of_another_game(club):
    await club.load("date,winner,loser\n2025-03-01,Alba,Boris")
    await club.apply("/fix edit 1 game:Azul")
    await club.load("date,winner,loser,game\n2025-03-01,Alba,Boris,Go\n2025-03-02,Alba,Boris,<@12>")
    assert await games(club) == ["Azul", "Go", ""]
