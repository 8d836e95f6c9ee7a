"""A printed table says what /leaderboard says, and its movement is that of the last seven days' games."""

import html
import re
import sys

import pytest

from bot.render import typesetting
from bot.render.document import Document
from tests.club import DAY


async def printed(club):
    """The page, and each player's arrow, rating and week."""
    page = html.unescape((await club.download("/export standings format:html")).decode())
    table = page.partition("</table>")[0]
    rows = [re.findall("<td[^>]*>(?:<bdi>)?(.*?)(?:</bdi>)?</td>", row) for row in table.split("<tr>")]
    return page, {row[2]: (row[1], row[3], row[4]) for row in rows if row}


@pytest.fixture
async def settled(club):
    """A table that is over a week old: Anna 1816, Bert 1784, Carl 1616, Dora 1584."""
    await club.load("name,rating\nAnna,1800\nBert,1800\nCarl,1600\nDora,1600")
    await club.play("Anna>Bert", "Carl>Dora")
    await club.env.advance_time(8 * DAY)
    return club


async def test_a_guest_who_was_added_this_week_is_new_whatever_their_rating(settled):
    await settled("/player add Eve rating:1700")
    assert (await printed(settled))[1] == {
        "Anna": ("", "1816", ""),
        "Bert": ("", "1784", ""),
        "Eve": ("", "1700", "new"),
        "Carl": ("▼1", "1616", ""),
        "Dora": ("▼1", "1584", ""),
    }
    await settled.env.advance_time(8 * DAY)
    assert {(arrow, week) for arrow, _, week in (await printed(settled))[1].values()} == {("", "")}


async def test_a_set_rating_moves_places_but_wins_no_points_and_the_note_says_so(settled):
    await settled.apply("/fix rating Dora 1700")
    page, rows = await printed(settled)
    assert (rows["Dora"], rows["Carl"]) == (("▲1", "1700", ""), ("▼1", "1616", ""))
    assert "Arrows show places moved in seven days, and Week the points from games." in page


async def test_a_half_reset_is_no_movement(settled):
    await settled.apply("/season end Spring reset:half")
    # From 1542 against 1558, a win is worth 16.74.
    await settled.play("Dora>Carl")
    assert (await printed(settled))[1] == {
        "Anna": ("", "1658", ""),
        "Bert": ("", "1642", ""),
        "Dora": ("▲1", "1559", "+17"),
        "Carl": ("▼1", "1541", "−17"),
    }


async def test_a_full_reset_leaves_no_place_to_have_moved_from(settled):
    await settled.apply("/season end Spring reset:full")
    await settled.play("Dora>Carl")
    rows = (await printed(settled))[1]
    assert (rows["Dora"], rows["Anna"], rows["Carl"]) == (("", "1516", "+16"), ("", "1500", ""), ("", "1484", "−16"))


async def test_provisional_and_unranked_players_are_marked_as_on_the_leaderboard(club):
    await club("/ladder settings provisional_k:32 provisional_games:2 qualify_games:2")
    await club.play("Ann=Bob", "Ann=Cy")
    (await club("/leaderboard")).shows("1500  Ann", "1500? Bob", "Not yet ranked: under 2 games")
    page, rows = await printed(club)
    assert {name: rating for name, (_, rating, _) in rows.items()} == {"Ann": "1500", "Bob": "1500?", "Cy": "1500?"}
    assert "Not yet ranked: under 2 games" in page and "? is provisional" in page
    assert (await club.ratings())["Bob"] == 1500
    assert (await club.download("/export standings format:pdf")).startswith(b"%PDF")


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot delete a working directory")
def test_a_picture_is_drawn_after_the_working_directory_is_deleted(tmp_path, monkeypatch):
    (folder := tmp_path / "release").mkdir()
    monkeypatch.chdir(folder)
    folder.rmdir()
    assert typesetting.png(Document("Ladder", "", [])).startswith(b"\x89PNG")
