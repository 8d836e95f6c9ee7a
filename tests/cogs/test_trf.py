"""Made-up TRF files: what their instructions come to, and whether another program reads what we write."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.club import Club
from tests.cogs.test_events import games, results, rows, start, table, trf_line

pytestmark = pytest.mark.untranslated("Tournament")  # The name of an event whose file gives none.

SHEETS = Path(__file__).parents[1] / "sheets"
SEVEN = "Alba, Boris, Cleo, Dov, Edda, Finn, Gwen"
FOUR = [trf_line(n, f"P{n}", cell) for n, cell in enumerate(["   3 w 1", "   4 b =", "   1 b 0", "   2 w ="], 1)]


async def exported(club):
    return (await club.download("/export event-table trf")).decode()


def lines_of(text, code):
    return [line for line in text.splitlines() if line.startswith(code)]


async def play_round(club, number):
    for index, game in enumerate(await games(club, number)):
        if not game.endswith("-"):
            await results(club, f"{game.replace('-', ' ')} {('win', 'draw', 'loss')[(index + number) % 3]}")


async def reads_back_the_same(club):
    elsewhere, text = await Club.found(club.env), await exported(club)
    await elsewhere.load(text)
    assert await rows(elsewhere, "table") == await rows(club, "table")
    (await club.upload(text)).shows("Nothing to add")
    return elsewhere


def gacrux(text, tmp_path, *options):
    (file := tmp_path / "event.trf").write_bytes(text.encode())
    command = [sys.executable, "-m", "gacrux.pairingchecker", "-i", file, "-b", "utf-8", "-m", "dutch", *options]
    return json.loads(subprocess.run(command, capture_output=True, check=False).stdout)["pairingResult"]


@pytest.mark.parametrize(
    ("name", "unused"), [("forbidden-pair", "XXP (pairs to keep apart)"), ("accelerated", "XXA (acceleration)")]
)
async def test_an_instruction_that_is_not_followed_is_named(club, name, unused):
    (await club.upload((SHEETS / f"{name}.trf").read_bytes())).shows(f"Not used: {unused}", "[Apply]")


@pytest.mark.parametrize(
    ("line", "unused"),
    [
        ("260 001 003    1    2", "260 (pairs to keep apart)"),
        ("212 PTS SB", "212 (tie-breaks)"),
        ("192 FIDE_DUBOV", "192 (pairing system)"),
        ("XXC rank", "XXC rank"),
        ("162  A 0.5", "A 0.5 in 162"),
        ("162 W 3.0 D 1.0", "W 3.0 in 162"),
        ("092 Swiss Dubov", "Swiss Dubov"),
        ("QQQ 1 2", "“QQQ”"),
        ("192 FIDE_DUTCH\n022 Springfield\n162  W 1.0    A 0.0    F 1.0    H 0.5", None),
    ],
)
async def test_every_line_is_followed_or_named(club, line, unused):
    preview = await club.upload("\n".join([line, *FOUR]))
    assert ("Not used" in preview.shows(unused or "[Apply]")) == bool(unused)


async def test_carriage_returns_alone_end_lines(club):
    (await club.load((SHEETS / "cr-line-ends.trf").read_bytes())).shows("6 entrants", "gets 3 games")


async def test_a_bye_keeps_its_worth_in_later_rounds(club):
    await club.load((SHEETS / "bye-worth-half.trf").read_bytes())
    before = {name: points for _, name, points in await table(club)}
    await club.apply("/event next")
    (resting,) = (game[:-1] for game in await games(club, 2) if game.endswith("-"))
    after = {name: points for _, name, points in await table(club)}
    assert (before["Edda"], after[resting] - before[resting]) == (0.5, 0.5)
    assert resting != "Edda"
    assert lines_of(await exported(club), "162") == ["162  P 0.5"]
    await reads_back_the_same(club)


async def test_a_requested_bye_is_honoured(club):
    await club.load("\n".join([*FOUR, "240 H 002    4", "240 Z 002    3"]))
    await club.apply("/event next")
    assert sorted(await games(club, 2)) == ["P2-P1", "P3-", "P4-"]
    assert {name: points for _, name, points in await table(club)} == {"P1": 1, "P2": 0.5, "P3": 0, "P4": 1}


async def test_an_unrated_game_scores_in_the_event_and_moves_no_rating(club):
    text = "\n".join(FOUR).replace("w 1", "w W").replace("b 0", "b L")
    (await club.upload(text)).shows("Not rated", "round 1")
    await club("Apply")
    assert await club.ratings() == {"P2": 1500, "P4": 1500}
    assert (await table(club))[0] == (1, "P1", 1)
    assert "forfeit" not in await club("/event show")
    assert "   3 w W" in await exported(club)
    assert await (await reads_back_the_same(club)).ratings() == {"P2": 1500, "P4": 1500}
    await club.apply("/event result P1 P3 win")
    assert (await club.ratings())["P1"] == 1516


@pytest.mark.parametrize(
    ("options", "points", "rounds"), [("rounds:5", [], 5), ("points:3/1/0", ["162  W 3.0    D 1.0"], 4)]
)
async def test_gacrux_agrees_with_our_file_after_a_withdrawal(club, tmp_path, options, points, rounds):
    await start(club, "swiss", SEVEN, options)
    await play_round(club, 1)
    await club.apply("/event next")
    await play_round(club, 2)
    await club("/event remove Cleo")
    await club.apply("/event next")
    await play_round(club, 3)
    await club("/event remove Dov")
    text = await exported(club)
    assert (lines_of(text, "162"), lines_of(text, "XXR"), lines_of(text, "XXZ")) == (points, [f"XXR {rounds}"], [])
    assert [line[14:18] for line in lines_of(text, "001") if line[121:] == "0000 - Z"] == ["Cleo", "Dov "]
    assert gacrux(text, tmp_path, "-c")["check"]

    elsewhere, names = await reads_back_the_same(club), ["", *SEVEN.split(", ")]
    theirs = {f"{names[white]}-{names[black]}" for white, black in gacrux(text, tmp_path, "-p")["pairs"]}
    for server in (club, elsewhere):
        await server.apply("/event next")
        assert set(await games(server, 4)) == theirs


async def test_the_rating_column_holds_the_ratings_at_the_start(club):
    await club.play("Ann>Bob")
    await club.env.advance_time(8 * 86_400)
    await start(club, "swiss")
    await play_round(club, 1)
    ratings = {line[14:47].strip(): int(line[48:52]) for line in lines_of(await exported(club), "001")}
    assert ratings == {"Ann": 1516, "Cy": 1500, "Di": 1500, "Bob": 1484}


@pytest.mark.parametrize("has_ended", [False, True])
async def test_two_entrants_who_were_merged_read_back(club, has_ended):
    await start(club, "swiss", "Alba, Boris, Cleo, Dov")
    await play_round(club, 1)
    await (club.apply("/event end") if has_ended else club("/event remove Boris"))
    await club.apply("/player merge Boris Alba")
    await reads_back_the_same(club)


async def test_a_night_whose_last_round_was_not_played_reads_back(club):
    await start(club, "night", "Alba, Boris, Cleo, Dov, Edda, Finn", "tiebreaks:buchholz,sonneborn_berger")
    await play_round(club, 1)
    for name in ("Alba", "Boris"):
        await club(f"/event remove {name}")
    await club.apply("/event next")
    await club("/event end")
    await club.apply("End without them")
    await reads_back_the_same(club)


async def test_pgn_names_each_games_event_and_round(club):
    await start(club, "swiss")
    await play_round(club, 1)
    await club.apply("/event next")
    await play_round(club, 2)
    await club.play("Ann>Olga")
    text = (await club.download("/export matches pgn")).decode()
    assert lines_of(text, "[Event") == ['[Event "Cup"]'] * 4 + ['[Event "main"]']
    assert lines_of(text, "[Round") == [f'[Round "{stage}"]' for stage in "1122-"]


async def test_an_ended_event_has_only_the_rounds_that_it_played(club):
    await start(club, "swiss", SEVEN, "rounds:5")
    await play_round(club, 1)
    await club.apply("/event end")
    assert lines_of(await exported(club), "XXR") == ["XXR 1"]


async def test_what_a_later_file_cannot_change_is_named(club):
    await club.load("\n".join(FOUR))
    await club.apply("/event next")
    paired = await games(club, 2)
    said = await club.upload("\n".join([*FOUR, "XXZ 4", "162  W 3.0    D 1.0", "XXR 3", "240 H 002    1"]))
    said.shows("Nothing to add", "its points", "its number of rounds", "the leaving of P4", "the bye of P1")
    (await club.upload("\n".join(FOUR).replace("w 1", "w W").replace("b 0", "b L"))).shows("Other results")
    assert await games(club, 2) == paired


async def test_undoing_a_later_file_takes_its_unrated_games_forfeits_and_byes(club):
    await club.load("\n".join(FOUR))
    before = await table(club)
    second = ["   2 b W", "   1 w L", "   4 w +", "   3 b -"]
    later = [f"{line}  {cell}" for line, cell in zip(FOUR, second, strict=True)]
    late = trf_line(5, "P5", " " * 8, "0000 - H")
    (await club.load("\n".join([*later, late, "240 H 003    1"]))).shows("2 byes", "1 unrated game", "1 forfeit")
    await club.apply("/fix import 2")
    assert (await table(club), await games(club, 3)) == ([*before, (5, "P5", 0)], [])


@pytest.mark.parametrize(("line", "cause"), [("240 H 999    1", "round 999"), ("162  P nan", "its points")])
async def test_an_impossible_instruction_is_refused(club, line, cause):
    (await club.upload("\n".join([*FOUR, line]))).refuses(cause)


async def test_a_double_round_robin_gets_both_cycles_and_99_rounds_are_no_limit(club):
    await club.load("\n".join(["012 Twice", "192 FIDE_DOUBLEROUNDROBIN", *FOUR]))
    assert len(await rows(club, "pairings")) == 12
    elsewhere = await Club.found(club.env)
    await elsewhere.load("\n".join(["XXR 99", *FOUR]))
    assert lines_of(await exported(elsewhere), "XXR") == ["XXR 2"]


async def test_another_programs_file_may_have_a_player_whose_team_has_left(club):
    cells = {"Al + Bo": ["   2 w 1"], "Ce + Do": ["   1 b 0"], "Al + Ed": []}
    lines = [trf_line(n, team, *own) for n, (team, own) in enumerate(cells.items(), 1)]
    (await club.upload("\n".join(["XXZ 1", *lines]))).shows("3 entrants", "[Apply]")
    (await club.upload("\n".join(lines))).refuses("both Al")


@pytest.mark.parametrize("system", ["Swiss", "Round-Robin"])
async def test_another_programs_file_of_a_box_league_adds_no_games_between_its_boxes(club, system):
    await start(club, "boxes", options="box_size:2")
    await results(club, "@Ann @Bob win")
    ours = [line for line in (await exported(club)).splitlines() if not line.startswith(("###", "092"))]
    played = [line.replace("4 w  ", "4 w =").replace("3 b  ", "3 b =") for line in ours]
    await club.load("\n".join([f"092 Individual: {system}", *played]))
    assert [row["result"] for row in await rows(club, "pairings")] == ["win", "draw"]
