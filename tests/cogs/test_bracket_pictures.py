"""Brackets and tables stay readable, whatever their size and however wide the names. The players are made up."""

import html
import io
import os
import re
import shutil
from contextlib import asynccontextmanager
from itertools import combinations
from types import SimpleNamespace

import pytest
from playwright.async_api import async_playwright
from pypdf import PdfReader

from bot.pairing.brackets import Bracket
from bot.render import typesetting, widths
from bot.render.document import Column, Document, Table
from bot.services.events import bracket_drawings
from tests.cogs.test_events import results, rows
from tests.cogs.test_publishing import pages_of
from tests.demo.browser import QUIET

WIDE = ["W" * 22, "田中さくら山田太郎鈴木一郎佐藤花子", "🎉🏓🎲🎯🏆🥇🎳🎱🎮🧩🐉🦊", "ஔ" * 14]
FOUR_DRAWINGS = ["Winners' side", "Losers' side, rounds 2–4", "Losers' side, rounds 5–7", "Final"]


def numbered(count):
    return [f"P{number:02}" for number in range(1, count + 1)]


async def begin(club, kind, entrants):
    await club.load("\n".join(["name,rating", *(f"{name},1500" for team in entrants for name in team.split(" + "))]))
    await club(f"/event create Cup {kind}")
    await club(f'/event add "{", ".join(entrants)}"')
    await club.apply("/event next")


async def play_until(club, last_round):
    """The better seed, whose name sorts first, wins every game up to that round."""
    for number in range(1, last_round + 1):
        for game in await rows(club, "pairings"):
            if game["round"] == str(number) and game["player2"] and not game["result"]:
                await results(club, "{} {} win round:{}".format(*sorted((game["player1"], game["player2"])), number))


async def drawn(club):
    """Returns the texts of each drawing on the event's page, by its title."""
    page = (await club.download("/export event-table html")).decode()
    parts = [part.partition("</h2>") for part in page.split("<h2>")[1:]] or [("", "", page)]
    return {html.unescape(title): re.findall("<text[^>]*>(.*?)</text>", rest) for title, _, rest in parts}


@pytest.fixture
def pictured(club, monkeypatch):
    """Returns the titles and the footer of the picture under /event show."""
    seen, draw = [], typesetting.for_a_message
    monkeypatch.setattr(typesetting, "for_a_message", lambda picture: (seen.append(picture), draw(picture))[1])

    async def show():
        assert (await club.attached(await club("/event show"))).startswith(b"\x89PNG")
        return [block.title for block in seen[-1].blocks], seen[-1].footer

    return show


def unplayed(count, *, double):
    """Returns the drawings of a fresh bracket, without the cost of entering hundreds of players."""
    state = SimpleNamespace(posted=[], names=lambda entrant: (f"P{entrant}",))
    return bracket_drawings.drawings(state, Bracket(range(1, count + 1), [], double=double))


@asynccontextmanager
async def opened(page, tmp_path, width=390):
    chromium = shutil.which("chromium")
    if not chromium and not os.environ.get("CI"):
        pytest.skip("there is no chromium on PATH")
    (tmp_path / "page.html").write_bytes(page)
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=chromium, args=QUIET)
        tab = await browser.new_page(viewport={"width": width, "height": 700})
        await tab.goto((tmp_path / "page.html").as_uri())
        yield tab


@pytest.mark.real_languages
async def test_a_double_knockout_of_14_is_four_drawings_and_the_final_keeps_its_replay(club, pictured):
    await begin(club, "double-knockout", numbered(14))
    assert await pictured() == (FOUR_DRAWINGS, "")
    await play_until(club, 7)
    found = await drawn(club)
    assert list(found) == FOUR_DRAWINGS
    assert found["Final"] == ["Round 8", "P01", "P02"]
    await results(club, "P02 P01 win score:3-2 round:8")
    assert (await drawn(club))["Final"] == ["Round 8", "Round 9, the replay", "P01", "2", "P02", "3", "P02", "P01"]
    assert await pictured() == (FOUR_DRAWINGS, "")


@pytest.mark.real_languages
async def test_a_message_shows_the_part_being_played_and_then_each_sides_close(club, pictured):
    await begin(club, "double-knockout", numbered(18))
    assert await pictured() == (["Winners' side, rounds 1–2"], "/export has the whole bracket.")
    await play_until(club, 2)
    assert (await pictured())[0] == ["Winners' side, rounds 3–5", "Losers' side, rounds 3–5"]
    await play_until(club, 5)
    assert (await pictured())[0] == ["Winners' side, rounds 3–5", "Losers' side, rounds 6–9", "Final"]


async def test_a_bracket_that_a_double_forfeit_leaves_without_a_final_is_still_drawn(club, pictured):
    await begin(club, "knockout", numbered(4))
    await results(club, "P01 P04 double-forfeit")
    assert await drawn(club) == {"": ["Semi-final", "P01", "F", "P04", "F", "P02", "P03"]}
    assert await pictured() == ([""], "")


@pytest.mark.parametrize("count", range(3, 17))
def test_a_double_knockout_is_three_drawings_up_to_8_and_four_up_to_16(count):
    titles = [drawing.title for drawing in unplayed(count, double=True)]
    losers = ["Losers' side"] * (1 if count <= 8 else 2)
    assert [title.partition(",")[0] for title in titles] == ["Winners' side", *losers, "Final"]


@pytest.mark.parametrize(("count", "single", "double"), [(2, 1, 2), (16, 1, 4), (32, 3, 6), (512, 37, 60)])
def test_the_number_of_drawings(count, single, double):
    # With 512, a knock-out's rounds 1, 4 and 7 have 256, 32 and 4 games, which at eight a drawing is 32 + 4 + 1.
    # The losers' rounds 2, 6, 10 and 14 have 128, 32, 8 and 2, which is 16 + 4 + 1 + 1, and the final is one more.
    assert [len(unplayed(count, double=kind)) for kind in (False, True)] == [single, double]


@pytest.mark.parametrize("double", [False, True])
@pytest.mark.parametrize("count", [*range(2, 35), 65, 100, 257, 512])
def test_every_game_has_one_box_of_its_own_in_a_drawing_that_fits_a4(count, double):
    drawings, games = unplayed(count, double=double), 0
    assert len({drawing.title for drawing in drawings}) == len(drawings)
    for drawing in drawings:
        assert drawing.width <= 504 and drawing.height <= 360
        boxes = [(*stroke.points[0], *stroke.points[2]) for stroke in drawing.strokes if len(stroke.points) == 5]
        assert all(right <= drawing.width and bottom <= drawing.height for _, _, right, bottom in boxes)
        assert all(a[2] < b[0] or b[2] < a[0] or a[3] < b[1] or b[3] < a[1] for a, b in combinations(boxes, 2))
        games += len(boxes)
    assert games == (count - 1) * (2 if double else 1)  # Each game is one loss, and all but one entrant go out.
    assert drawings[-1].title == ("Final" if double else "Closing rounds" if count > 16 else "")


def test_the_largest_bracket_is_whole_on_paper_and_keeps_its_close_in_a_picture():
    document = Document("Cup", "", unplayed(512, double=True))
    assert set(re.findall(r"P(\d+)", " ".join(pages_of(typesetting.pdf(document))))) == set(map(str, range(1, 513)))
    cut = document.cut(typesetting.MOST_PICTURED_ROWS)
    assert [d.title for d in cut.blocks[16:]] == ["Winners' side, rounds 7–9", "Losers' side, rounds 14–17", "Final"]
    assert "more than fits" in cut.footer


async def test_every_player_of_a_team_shows_in_a_bracket(club):
    await begin(club, "knockout", ["Alexandra Petrovskaya + Bartholomew Smith", "Jo + Maximiliana Featherstonehaugh"])
    await results(club, '"Alexandra Petrovskaya" Jo win score:21-19')
    _, first, _, second, _ = (await drawn(club))[""]
    assert re.fullmatch(r"Alexan\w*… \+ Bartho\w*…", first)
    assert re.fullmatch(r"Jo \+ Maximiliana F\w*…", second)


@pytest.mark.parametrize(
    ("names", "room", "expected"),
    [
        # A Chinese character is one em wide, an emoji 1.25, a plus 0.6 and an ellipsis 0.8.
        (["田中山川"], 4, "田中山川"),
        (["田中山川林"], 4, "田中山…"),
        (["田中山川", "林森木本", "大小高原"], 7.5, "田中+林森+大小"),
        (["🇳🇴🇸🇪🇫🇮🇩🇰"], 4, "🇳🇴🇸🇪…"),
        (["👩‍👩‍👧👍🏽👍🏽👍🏽"], 4, "👩‍👩‍👧👍🏽…"),
        ([f"{letter}aaaaa" for letter in "ABCDEFGH"], 4, "A+B+C+D+E+F+G+H"),
    ],
)
def test_shortening_keeps_every_player_and_whole_signs(names, room, expected):
    assert widths.shortened(names, room) == expected


@pytest.mark.parametrize("name", ["W" * 22, "M" * 64, "Ш" * 30])
def test_a_wide_word_wraps_inside_its_printed_column(name):
    # Each of these letters is over 0.9 em, so 10 points wide. A4 has 504 points, and ten columns of results take 300.
    columns = [Column(None, "Player", "name"), *[Column(None, "R1", "mark")] * 10]
    data = typesetting.pdf(Document("", "", [Table("", columns, [(name, *["3b1"] * 10)])]))
    lines = re.findall(f"{name[0]}+", PdfReader(io.BytesIO(data)).pages[0].extract_text().replace("\u200b", ""))
    assert "".join(lines) == name
    assert max(map(len, lines)) <= 20


async def test_wide_names_stay_clear_of_the_scores_on_a_page(club, tmp_path):
    await begin(club, "knockout", WIDE)
    await results(club, f"{WIDE[0]} {WIDE[3]} win score:121-19", f"{WIDE[1]} {WIDE[2]} win score:121-19")
    async with opened(await club.download("/export event-table html"), tmp_path) as tab:
        labels = await tab.locator(".drawing svg").evaluate_all(
            """rooms => rooms.map(room => ({
                text: room.textContent, left: room.x.baseVal.value, room: room.width.baseVal.value,
                length: room.firstChild.getComputedTextLength(), overflow: getComputedStyle(room).overflow,
            }))"""
        )
    assert [label["text"] for label in labels[1:8:2]] == ["121", "19", "121", "19"]
    for name, score in zip(labels[:8:2], labels[1:8:2], strict=True):
        assert name["left"] + name["room"] < score["left"] and name["overflow"] == "hidden"
    # The Tamil letter is far wider than its estimate, so only clipping holds it.
    assert all(label["length"] <= label["room"] for label in labels if "ஔ" not in label["text"])


async def test_a_phone_shows_dates_and_records_under_the_names(club, tmp_path):
    await club.load(f"name,rating\n{WIDE[0]},1000")
    await club.play("Ann>Bob", "Ann=Cy", "Ann>Di", f"Bob>{WIDE[0]}")
    page = await club.download("/export standings html")
    async with opened(page, tmp_path) as tab:
        text = await tab.inner_text("body")
        assert re.search(r"Ann\t.*\s+Games 3 · Won 2 · Drawn 1 · Lost 0\n", text)
        assert re.search(r"Ann\tdrew with\tCy\s+1 Jan 2026\n", text)
        assert await tab.locator(".scrolls").evaluate_all("all => all.every(e => e.scrollWidth <= e.clientWidth)")
    async with opened(page, tmp_path, width=900) as tab:
        text = await tab.inner_text("body")
        assert "Games 3" not in text and "1 Jan 2026\tAnn\tdrew with\tCy" in text
