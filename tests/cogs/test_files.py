import csv
import io
import random
import re
import zipfile

import pytest
from python_calamine import CalamineWorkbook

from tests.club import DAY

HEADER = "date,player1,player2,result\n"
NIGHT = HEADER + "2025-03-01,A,B,1-0\n2025-03-01,A,B,1-0\n"


async def games_of(club, name):
    return int((await club.table())[name]["games"])


async def test_the_preview_says_how_the_file_was_read_and_saves_nothing(club):
    preview = await club.upload(
        "Datum;Weiß;Schwarz;Ergebnis\n13.01.2025;Jon Smith;Bea;1-0\n14.01.2025;John Smith;Cal;0,5\n15.01.2025;Bea;Cal;+/-\n"
    )
    preview.shows(
        "2 matches",
        "semicolons",
        "Weiß: first player",
        "13 Jan 2025: Jon Smith beat Bea",
        "day-first",
        "13 Jan 2025 to 14 Jan 2025 (UTC)",
        "Forfeit: row 4",
    )
    assert preview.shows("4 new guests", "Jon Smith / John Smith", "1  1516  Jon Smith").private
    assert club.sql("SELECT (SELECT count(*) FROM players) + (SELECT count(*) FROM matches)") == [(0,)]


async def test_a_shuffled_sheet_equals_one_in_order(club):
    rows = ["2025-01-01,A,B,1-0", "2025-01-02,B,C,1-0", "2025-01-03,C,A,1-0"]
    random.Random(4).shuffle(rows)
    await club.load(HEADER + "\n".join(rows))
    assert await club.ratings() == {"A": 1498.5, "B": 1500.74, "C": 1500.77}


async def test_a_bad_row_saves_nothing(club):
    for row, cause in (
        ("2025-03-02,A,B,3-Jan", "turned a score"),
        ("2025-03-02,A,a,1-0", "twice"),
        ("2027-01-01,A,B,1-0", "future"),
    ):
        asked = (await club.upload(NIGHT + row)).shows("Row 4", cause, "Nothing has been saved")
        assert asked.buttons == ["Leave out 1 row", "Cancel"]
    assert await club.ratings() == {}


async def test_rematches_count_and_repeats_do_not(club):
    await club.load(NIGHT)
    assert await games_of(club, "A") == 2
    assert (await club.upload(NIGHT)).shows("Nothing to add", "Already on the ladder: rows 2–3").buttons == ["Cancel"]
    (await club.load(NIGHT + "2025-03-01,B,A,0-1\n2025-03-02,A,B,1-0\n2025-03-02,A,C,1-0")).shows("3 matches")
    assert await games_of(club, "A") == 5


async def test_a_dated_row_is_matched_against_chat(club):
    await club("Ann: /report @Bob win when:2025-12-30 19:00")
    (await club.upload(HEADER + "2025-12-30,Bob,Ann,0-1")).shows("Nothing to add")


async def test_importing_again_brings_no_corrected_mistake_back(club):
    for ladder, text in (("dated", NIGHT + "2025-03-02,A,C,1-0"), ("undated", "winner,loser\nD,E\nD,E\nD,F")):
        await club(f"/ladder create {ladder}")
        await club.load(text, ladder=ladder)
    for line in (
        "/fix void 1",
        "/fix edit 3 result:loss when:2025-04-04",
        "/fix void 4",
        "/fix edit 6 result:draw",
        "/player link A @Ann",
        "/player merge D B",
    ):
        await club.apply(line)
    await club("/player rename C Carl")
    (await club.upload(NIGHT + "2025-03-02,A,C,1-0", ladder="dated")).shows("Nothing to add")
    (await club.upload("winner,loser\nD,E\nD,E\nD,F", ladder="undated")).shows("Nothing to add")


async def test_undated_rows_are_skipped_only_as_a_whole_earlier_batch(club):
    first = "winner,loser\nA,B\nA,B\n"
    (await club.load(first)).shows("count now, in file order")
    (await club.load(first + "A,C\n")).shows("1 match")
    (await club.load(first + "A,C\nA,B\nA,B\n")).shows("2 matches")
    (await club.load("winner,loser\nA,B\nA,D\n")).shows("2 matches")
    assert await games_of(club, "A") == 7


async def test_an_import_is_undone_as_a_batch_and_can_be_made_again(club):
    await club.play("Ann>Bob")
    await club.load(NIGHT.replace("A,", "Ann,"))
    await club.load("name,rating\nBob,1900")
    for batch in (1, 2):
        await club.apply(f"/fix import {batch}")
    assert await club.ratings() == {"Ann": 1516, "Bob": 1484}
    (await club("/fix import 1")).refuses("no batch 1")
    (await club.load(NIGHT)).shows("2 matches")


async def test_a_sheet(club):
    await club("/sheet when:yesterday")
    (await club("Form: Ann - Bob 1-0\nBob beat Cy\nCy\tAnn\t1-0")).shows("3 matches", "31 Dec 2025")
    await club.env.advance_time(60)
    await club("Apply")
    assert await club.ratings() == {"Ann": 1498.5, "Bob": 1500.74, "Cy": 1500.77}


async def test_a_sheet_with_a_bad_line_comes_back_to_be_mended(club):
    await club("/sheet")
    (await club("Form: A beat B\nA trounced C")).refuses("Line 2", "A trounced C")
    assert (await club("Mend the sheet")).result.modal["components"][0]["component"][
        "value"
    ] == "A beat B\nA trounced C"
    await club.apply("Form: A beat B\nA beat C")
    assert await games_of(club, "A") == 2


async def test_a_sheet_recognises_a_game_from_chat_unless_told_otherwise(club):
    await club.play("Ann>Bob")
    await club("/sheet")
    assert (await club("Form: Ann beat Bob")).buttons == ["Count the repeats too", "Mend the sheet", "Cancel"]
    await club.apply("Count the repeats too")
    assert await games_of(club, "Ann") == 2


async def test_exports_keep_names_as_text(club):
    await club.load("winner,loser,score\n=SUM(A1),Zoë,3-1")
    assert (
        await club.download("/export standings")
        == (
            "\ufeffrank,player,rating,games,wins,draws,losses,status\r\n"
            "1,'=SUM(A1),1516.0000,1,1,0,0,ranked\r\n2,Zoë,1484.0000,1,0,0,1,ranked\r\n"
        ).encode()
    )
    # On a busy machine, the pool's timer for a slow opening fires, and moves the simulated clock by a fraction.
    row = r"2026-01-01 00:00:00(\.\d+)?\+00:00,'=SUM\(A1\),Zoë,win,3–1"
    assert re.search(row, (await club.download("/export matches")).decode())
    book = io.BytesIO(await club.download("/export standings format:xlsx"))
    assert b"<f>" not in zipfile.ZipFile(book).read("xl/worksheets/sheet1.xml")
    book.seek(0)
    assert CalamineWorkbook.from_filelike(book).get_sheet_by_index(0, load_merged_cells=False).to_python()[1][:3] == [
        1,
        "=SUM(A1)",
        1516,
    ]
    (await club("/export standings format:pgn")).refuses("not standings")


@pytest.mark.parametrize("name", ['Al "Ace" O\\', 'x\\"]y', "%" + "n" * 63])
async def test_an_exported_pgn_gives_the_same_ratings(club, name):
    await club("/server settings timezone:America/Chicago")
    await club.slash("Olga", "player add", name=name)
    ann, bob, cy = (club.members[member].mention for member in ("Ann", "Bob", "Cy"))
    await club.slash("Olga", "record", player=name, opponent=bob, result="draw")
    await club.slash("Olga", "record", player=name, opponent=bob, result="win", partner=ann, opponent_partner=cy)
    await club.env.advance_time(DAY)
    await club.play("Ann>Bob", "Bob>Ann")
    await club("/ladder create copy")
    await club.load(await club.download("/export matches format:pgn"), ladder="copy")
    assert await club.ratings("copy") == await club.ratings()


async def test_importing_again_does_not_bring_back_a_forgotten_player(club):
    for text in (NIGHT.replace("A,", "Zed,"), "winner,loser\nZed,C\n"):
        await club.load(text)
        await club.apply("/player forget Zed")
        (await club.upload(text)).shows("Nothing to add")
    await club.load(NIGHT.replace("A,", "Zed,") + "2025-03-09,B,C,1-0")
    assert await games_of(club, "B") == 3
    assert club.sql("SELECT * FROM players WHERE name = 'Zed'") == []


async def test_a_sheet_and_a_report_of_one_game_meet_in_either_order(club):
    await club("Ann: /report @Bob win")
    await club("Bob: Dispute")
    await club("/sheet")
    (await club("Form: Ann beat Bob\nAnn drew with Bob")).shows("Line 1, Ann beat Bob, may be #1")
    await club("Apply")
    (await club("Bob: /report @Ann draw")).shows("same game?", "An organiser entered")
    await club("Bob: Same as #2")
    assert await games_of(club, "Ann") == 1


async def test_the_preview_cautions_against_likely_mistakes(club):
    await club.play("Ann>Bob")
    (await club.upload(await club.download("/export standings"))).shows("Nothing to add")
    (await club.upload("name,rating\nAnn,1700\nBob,1300")).shows("2 players here already played")
    (await club.upload("winner,loser\nCy,Eve (1650)\nEve (1660),Ann")).shows("Eve (1650) / Eve (1660)")


async def test_a_forgotten_players_starting_rating_is_not_taken_for_a_newcomers(club):
    await club.load("name,rating\nZed,1200")
    await club.load(NIGHT.replace("A,", "Zed,"))
    old_export = await club.download("/export matches")
    await club.apply("/player forget Zed")
    (await club.upload(old_export)).shows("Nothing to add")
    await club.load("name,rating\nNew,1200")
    assert (await club.ratings())["New"] == 1200


@pytest.mark.parametrize(("rules", "winner"), [("system:glicko2", 1741.48), ("k:20", 1510), ("", 1516)])
async def test_an_export_carries_its_rules_through_any_number_of_copies(club, rules, winner):
    await club(f"/ladder create first {rules}")
    await club("/record @Ann @Bob win ladder:first")
    await club("Cy: /report @Di win")
    await club("/ladder create second" if rules else "/ladder create second k:50")
    await club("/ladder create third")
    for source, copy in (("first", "second"), ("second", "third")):
        exported = await club.download(f"/export matches ladder:{source}")
        assert exported.count(b",rules,") == 1
        await club.load(exported, ladder=copy)
        assert (await club.ratings(copy))["Ann"] == pytest.approx(winner, abs=0.1)
    assert "Rules" not in (await club.upload(exported, ladder="first")).shows("Nothing to add")


async def test_our_own_export_is_read_without_guessing(club):
    await club("/player add Ann rating:3.125")
    for ladder in ("matches", "standings"):
        await club(f"/ladder create {ladder}")
        await club.load(await club.download(f"/export {ladder} format:xlsx"), ladder=ladder)
        assert (await club.table(ladder))["Ann"]["rating"] == "3.1250"


async def test_sides_and_points_are_kept_and_written_back(club):
    await club.load("player,opponent,colour,result,score\nAnn,Bob,black,win,11-7 9-11 11-5\nAnn,Cy,,loss,2-3")
    assert club.sql("SELECT points FROM participants ORDER BY match_id, seat") == [(2,), (1,), (2,), (3,)]
    pgn = await club.download("/export matches format:pgn")
    assert b'[White "Bob"]\n[Black "Ann"]\n[Result "0-1"]' in pgn
    for ladder, file, sides in (("csv", await club.download("/export matches"), "second"), ("pgn", pgn, "first")):
        await club(f"/ladder create {ladder}")
        await club.load(file, ladder=ladder)
        rows = csv.DictReader(io.StringIO((await club.download(f"/export matches ladder:{ladder}")).decode()))
        assert [row["side"] for row in rows if row["result"]] == [sides, ""]


async def test_a_forfeit_beside_a_result_is_left_out(club):
    rows = [
        "1-0 (default),",
        "1-0 (w/o),",
        "1-0,won by forfeit",
        "1-0,not rated",
        "1-0 (resigned),",
        "1-0,default line",
    ]
    sheet = "white,black,result,notes\n" + "\n".join(f"A{n},B{n},{row}" for n, row in enumerate(rows))
    (await club.load(sheet)).shows("2 matches", "Forfeit: rows 2–4", "Not rated: row 5")


async def test_a_totals_row_does_not_stop_dates_from_holding_for_the_rows_below(club):
    rows = "2025-11-04,A,B,1-0\n,C,D,0-1\n2025-11-11,A,C,1-0\n,B,D,1-0\nTotal games,4,,"
    said = await club.upload(HEADER + rows, unreadable="skip")
    said.shows("4 matches", "11 Nov 2025: B beat D")


async def test_a_tennis_score_is_kept_from_a_command_through_an_export(club):
    (await club('Bob: /report @Ann loss "6-4 6-7(5) [10-8]"')).shows("4-6 7-6(5)")
    await club("Ann: Confirm")
    await club("/ladder create copy")
    await club.load(await club.download("/export matches"), ladder="copy")
    assert club.sql("SELECT score FROM matches") == [("4-6 7-6(5) [8-10]",)] * 2
    assert club.sql("SELECT points FROM participants ORDER BY match_id, seat") == [(1,), (2,)] * 2
