"""The demo's own process, in Chromium."""

import asyncio
import os
import shutil
import sys
from contextlib import asynccontextmanager

import pytest
from playwright.async_api import async_playwright, expect

PATIENCE = 180_000  # In milliseconds. Other tests may be using every processor.
QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@asynccontextmanager
async def demo_in_a_browser(*options, viewport=None):
    """Yields the page, and what the demo printed before its address."""
    chromium = shutil.which("chromium")
    if not chromium and not os.environ.get("CI"):
        pytest.skip("there is no chromium on PATH")
    assert chromium
    command = sys.executable, "-m", "bot", "demo", *options
    demo = await asyncio.create_subprocess_exec(*command, stdout=asyncio.subprocess.PIPE)
    try:
        printed = await asyncio.wait_for(demo.stdout.readuntil(b"Open "), 600)
        url = (await demo.stdout.readline()).decode().strip()
        assert url.startswith("http://127.0.0.1:")
        async with async_playwright() as playwright:
            browser = await playwright.chromium.launch(executable_path=chromium, args=QUIET)
            page = await browser.new_page(viewport=viewport)
            page.set_default_timeout(PATIENCE)
            await page.goto(url)
            yield page, printed.decode()
    finally:
        demo.terminate()
        await demo.wait()


class Phone:
    """One member's view of the demo at a time. It counts their taps, and cannot type a command."""

    def __init__(self, page):
        self.page, self.taps = page, 0
        self.channel, self.form = page.locator("#channel-message-list"), page.get_by_role("dialog")

    async def _when_idle(self, act):
        """The page ignores a tap while it waits for the bot, or for a menu's members."""
        is_idle = "() => window.simcordPreview?.ready && !window.simcordPreview.pendingQuery"
        await self.page.wait_for_function(is_idle)
        await act()
        await self.page.wait_for_function(is_idle)

    async def hand_to(self, name):
        await self._when_idle(lambda: self.page.get_by_label("Viewing as").select_option(label=name))

    async def sees(self, *texts):
        for text in texts:
            await expect(self.channel).to_contain_text(text, timeout=PATIENCE)

    async def tap(self, label, *, then):
        """Presses the newest such button, and waits until `then` stands in the channel or in a form."""
        self.taps += 1
        within = self.form if label == "Submit" else self.channel
        await self._when_idle(within.get_by_role("button", name=label, exact=True).last.click)
        await expect(self.page.get_by_role("main")).to_contain_text(then, timeout=PATIENCE)

    async def choose(self, menu, option, *, then):
        await self._when_idle(self.channel.get_by_role("combobox", name=menu).last.click)
        await self._when_idle(self.page.get_by_role("option", name=option).click)
        await self.sees(then)

    async def pick_member(self, field, name):
        menu = self.form.get_by_role("combobox", name=field)
        # The open list asks for its members a moment later, and drops a choice that is applied meanwhile.
        async with self.page.expect_response(
            lambda response: "browse_candidates" in (response.request.post_data or "")
        ):
            await self._when_idle(menu.click)
        await self._when_idle(self.form.get_by_role("option", name=name).click)
        await self._when_idle(self.form.get_by_role("button", name="Apply").click)
        await expect(menu).to_have_attribute("aria-expanded", "false", timeout=PATIENCE)
        await expect(menu).to_contain_text(name, timeout=PATIENCE)

    async def tick(self, label):
        self.taps += 1
        await self.form.get_by_role("radio", name=label).check()

    async def write(self, field, text):
        await self.form.get_by_role("textbox", name=field).fill(text)
