"""The ladder outside Discord: printed, pictured and published. The players are made up."""

import asyncio
import io
import os
import shutil

import pytest
import typst
from playwright.async_api import async_playwright
from pypdf import PdfReader

from bot.cogs.call import Call
from bot.demo.club import simulated
from bot.render import typesetting
from bot.services.core.runner import Runner
from tests.club import DAY, Club
from tests.cogs.test_events import page, results, start
from tests.demo.browser import QUIET

MARKUP = ["#panic() *x*", "<script>alert(1)</script>", "田中さくら"]


def pages_of(data):
    return [" ".join(page.extract_text().replace("\u200b", "").split()) for page in PdfReader(io.BytesIO(data)).pages]


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "www"


@pytest.fixture
async def hosted(tmp_path, folder, monkeypatch):
    monkeypatch.setenv("PUBLISH_FOLDER", str(folder))
    async with simulated(tmp_path / "ladder.db", publish_folder=folder) as env:
        yield await Club.found(env)


async def test_a_printed_table_shows_the_weeks_movement_and_recent_results(club):
    await club.play("Ann>Bob")
    await club.env.advance_time(8 * DAY)
    await club.play("Bob>Ann", "Cy=Di")
    data = await club.download("/export standings pdf")
    assert [round(float(side)) for side in PdfReader(io.BytesIO(data)).pages[0].mediabox[2:]] == [595, 842]
    (text,) = pages_of(data)
    # Bob, at 1484, gains 32 × (1 - 0.4541) against 1516.
    for part in ("Bob 1501 +17 2 1 0 1", "▼", "Ann 1499 −17", "Cy 1500 new", "Cy drew with Di"):
        assert part in text
    await club.apply("/season end Spring reset:full")
    await club.again("/record @Di @Ann win")
    assert "Bob 1501" in pages_of(await club.download("/export standings pdf season:Spring"))[0]
    assert (await club.download("/export matches season:Spring")).count(b",match,") == 4


async def test_a_long_table_repeats_its_heading_and_names_stay_text(club):
    await club.load(
        "\n".join(["name,rating", *(f"{name},2000" for name in MARKUP), *(f"P{n},{1000 + n}" for n in range(90))])
    )
    printed = pages_of(await club.download("/export standings pdf"))
    assert len(printed) == 3
    assert all("Player Rating" in text for text in printed)
    assert all(name in printed[0] for name in MARKUP[:2])
    assert (await club.download("/export standings png")).startswith(b"\x89PNG")


async def test_a_name_that_no_font_can_draw_is_owned_up_to(club, monkeypatch):
    monkeypatch.setattr(Call, "run", Runner.run)  # In this process, where the fonts can be hidden.
    monkeypatch.setattr(typesetting, "_fonts", lambda: typst.Fonts(include_system_fonts=False))
    monkeypatch.setattr(typesetting, "_has_fonts_for", typesetting._has_fonts_for.__wrapped__)
    await club.play("Ann>Bob")
    assert "no font" not in await club("/export standings pdf")
    await club.load(f"name,rating\n{MARKUP[2]},1500")
    said = (await club("/export standings pdf")).shows("no font")
    assert "no font" in pages_of(await club.attached(said))[0]


async def test_pairings_a_crosstable_and_a_bracket(club):
    await start(club, "swiss")
    assert "1 Ann Cy 2 Di Bob" in pages_of(await club.download("/export event-pairings pdf"))[0]
    await results(club, "Ann Cy win", "Di Bob draw")
    assert "1 Ann 4w1 1" in pages_of(await club.download("/export event-table pdf"))[0]
    assert (await club("/event show")).message.attachments
    await club.apply("/event end")
    assert page(club, "Podium").attachments
    await club("/event create Plate knockout like:Cup")
    await club("Apply")
    await results(club, "Ann Cy win score:7-4")
    (text,) = pages_of(await club.download("/export event-table pdf"))
    assert "Semi-final" in text and text.count("Ann") == 2 and "7" in text


async def test_the_page_works_alone_in_a_browser_on_a_phone(club, tmp_path):
    chromium = shutil.which("chromium")
    if not chromium and not os.environ.get("CI"):
        pytest.skip("there is no chromium on PATH")
    await club.load(f"winner,loser\n{MARKUP[1]},{'W' * 64}", partners="none")
    await start(club, "knockout")
    await results(club, "Ann Di win")
    (tmp_path / "page.html").write_bytes(await club.download("/export standings html"))
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=chromium, args=QUIET)
        tab, fetched = await browser.new_page(viewport={"width": 360, "height": 700}, color_scheme="dark"), []
        tab.on("request", lambda request: fetched.append(request.url))
        await tab.goto((tmp_path / "page.html").as_uri())
        text = await tab.inner_text("body")
        assert all(part in text for part in (MARKUP[1], "1516", "Recent results", "Cup", "Semi-final"))
        assert [await tab.locator(tag).count() for tag in ("script", "td.trend svg")] == [0, 4]
        assert len(fetched) == 1
        assert await tab.evaluate("document.documentElement.scrollWidth") <= 360
        assert await tab.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(22, 25, 30)"


async def test_publishing_needs_the_hosts_folder(club):
    (await club("/ladder settings publish:true")).refuses("PUBLISH_FOLDER")


async def test_a_published_page_follows_the_ladder_at_one_address(hosted, folder, cli):
    club = hosted
    await club("/ladder settings name:../../escape")
    await club.play("Ann>Bob")
    assert list(folder.iterdir()) == []
    (folder / "index.html").write_text("The host's own")
    said = (await club("/ladder settings publish:true")).shows("Now public")
    (file,) = folder.glob("ladder-*")
    assert file.name in said
    await club.play("Cy>Di")
    assert "Cy" in file.read_text()
    assert not any(str(number) in file.name + file.read_text() for number in (club.guild.id, club.members["Ann"].id))
    await club.apply("Cy: /privacy forget")
    assert ">Cy<" not in file.read_text()
    await club("/ladder settings publish:false")
    assert not file.exists()
    await club("/ladder settings publish:true")
    await club.env.bot.upkeep.stop()
    await asyncio.to_thread(cli, "forget", "--user", club.members["Ann"].id, "--yes")
    assert ">Ann<" not in file.read_text() and ">Bob<" in file.read_text()
    await asyncio.to_thread(cli, "purge", "--server", club.guild.id, "--yes")
    assert [left.name for left in folder.iterdir()] == ["index.html"]
