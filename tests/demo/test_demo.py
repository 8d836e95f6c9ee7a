import asyncio
import os
import shutil
import socket
import sys

import pytest
from playwright.async_api import async_playwright, expect

QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


def test_try_answers_typed_lines_and_leaves_the_real_database_alone(cli, tmp_path):
    newcomer = ("Hana: /report @Bob win", "Hana: Another game")  # As a guest, she played Bob three days ago.
    said = cli("try", "/elo 1500 1600 win k:32", "/season list", "/leaderboard", "/ladder settings", *newcomer)
    for part in (
        "+20.5 · 1500 → 1520",
        "First half",
        "Inactive",
        "the top 1",
        "Live board: <#",
        "Is this the same game?",
        "the guest Hana Novak",
    ):
        assert part in said
    assert list(tmp_path.iterdir()) == []


def test_the_demos_organiser_may_set_a_tier(cli):
    assert "Give the role Champion to the top 2" in cli("try", "/ladder tier Champion top:2")


def test_a_busy_port_is_refused_in_one_line(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with pytest.raises(SystemExit, match=rf"^Port {port} cannot be used \(.*\)\. Choose another.*\.$"):
            cli("demo", "--port", port)


async def test_the_demo_page_answers_elo_in_a_browser():
    chromium = shutil.which("chromium")
    if not chromium and not os.environ.get("CI"):
        pytest.skip("there is no chromium on PATH")
    assert chromium
    demo = await asyncio.create_subprocess_exec(sys.executable, "-m", "bot", "demo", stdout=asyncio.subprocess.PIPE)
    try:
        assert b"The ladder now" in await asyncio.wait_for(demo.stdout.readuntil(b"Open "), 600)
        url = (await demo.stdout.readline()).decode().strip()
        assert url.startswith("http://127.0.0.1:")
        async with async_playwright() as playwright:
            page = await (await playwright.chromium.launch(executable_path=chromium, args=QUIET)).new_page()
            page.set_default_timeout(180_000)
            await page.goto(url)
            answers = page.locator("#channel-message-list").get_by_text("+20.5 · 1500 → 1520")
            await expect(answers).to_have_count(1, timeout=180_000)
            await page.locator("#channel-composer-input").press_sequentially("/elo")
            await page.get_by_role("option").filter(has_text="What one game does").click()
            for value in ("1500", "1600", "win"):
                await page.keyboard.type(value, delay=30)
                await page.keyboard.press("Tab")
            await page.locator("#send-message").click()
            await expect(answers).to_have_count(2, timeout=180_000)
    finally:
        demo.terminate()
        await demo.wait()
