"""Keeping the web pages in the host's folder in step with the ladders that are published."""

import asyncio
import re
import secrets
from collections.abc import Collection, Iterable
from functools import partial
from pathlib import Path

from bot.render import pages
from bot.services.core.context import Context
from bot.services.core.runner import Runner
from bot.services.viewing import documents
from bot.storage import files, ladders
from bot.storage.ladders import Page

_OURS = re.compile(r"(ladder-[0-9a-f]{16}\.html)(\.partial)?")


def new_name() -> str:
    """Returns a random file name for a page, so that it reveals nothing, cannot be guessed, and holds no typed text."""
    return f"ladder-{secrets.token_hex(8)}.html"


def sweep(folder: Path, known: Collection[str]) -> set[str]:
    """Deletes our pages that are not `known`, such as a purged server's. Returns the names of the files that remain."""
    folder.mkdir(parents=True, exist_ok=True)
    left = set()
    for file in folder.iterdir():
        ours = _OURS.fullmatch(file.name)
        if ours and ours[1] not in known:
            file.unlink(missing_ok=True)
        else:
            left.add(file.name)
    return left


def take_down(folder: Path, own: Iterable[Page]) -> list[Page]:
    """Deletes the pages of one server that must not be seen, and returns the pages that need drawing.

    A page that may show an erased name is deleted at once, because drawing it again can fail or be kept waiting.
    """
    to_draw = []
    for page in own:
        if not _OURS.fullmatch(page.name):  # A backup from another host could hold any file name.
            continue
        if not page.is_public:
            (folder / f"{page.name}.partial").unlink(missing_ok=True)
        if not page.is_public or page.may_show_erased:
            (folder / page.name).unlink(missing_ok=True)
        if page.is_public and (page.is_behind or not (folder / page.name).exists()):
            to_draw.append(page)
    return to_draw


def _as_html(ctx: Context, ladder_id: int) -> tuple[int, bytes] | None:
    """Returns the ladder's revision and its page, or None if the ladder is not published."""
    ladder = next((ladder for ladder in ctx.ladders if ladder.id == ladder_id and ladder.publish), None)
    if ladder is None:
        return None
    return ladders.revision(ctx.db, ladder_id), pages.html(documents.ladder_page(ctx, ladder))


def _write(path: Path, html: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with files.whole_or_nothing(path) as partial_file:
        partial_file.write_bytes(html)


async def draw(runner: Runner, folder: Path, page: Page) -> None:
    """Draws a page and writes its file, if the page may still be shown.

    That is checked before and after writing, since a name may be erased or the page turned off at any moment.
    """
    if drawn := await runner.read_slowly(_as_html, page.ladder_id):
        (revision, html), path = drawn, folder / page.name
        may_be_shown = partial(ladders.may_show_page, ladder_id=page.ladder_id, revision=revision)
        if not await runner.file.read(may_be_shown):
            return
        await asyncio.to_thread(_write, path, html)
        if await runner.file.read(may_be_shown):
            await runner.file.write(partial(ladders.mark_page_written, ladder_id=page.ladder_id, revision=revision))
        else:
            path.unlink(missing_ok=True)
