"""Keeping the host's folder equal to the ladders that are published."""

import asyncio
import re
import secrets
from collections.abc import Callable, Collection
from contextlib import suppress
from functools import partial
from pathlib import Path

from bot.errors import Busy
from bot.render import pages
from bot.render.document import Document
from bot.services.context import Context
from bot.services.running import Runner
from bot.services.viewing import documents
from bot.storage import files, ladders
from bot.storage.database import Database

_OURS = re.compile(r"(ladder-[0-9a-f]{16}\.html)(\.partial)?")


def new_name() -> str:
    """Random, so that it tells nothing, cannot be guessed, and owes nothing to what anyone typed."""
    return f"ladder-{secrets.token_hex(8)}.html"


def _sweep(folder: Path, wanted: Collection[str]) -> set[str]:
    """Deletes our pages that are not wanted. Returns the names that are left."""
    folder.mkdir(parents=True, exist_ok=True)
    left = set()
    for file in folder.iterdir():
        ours = _OURS.fullmatch(file.name)
        if ours and ours[1] not in wanted:
            file.unlink(missing_ok=True)
        else:
            left.add(file.name)
    return left


def _load(ctx: Context, ladder_id: int) -> tuple[int, Document] | None:
    ladder = next((ladder for ladder in ctx.ladders if ladder.id == ladder_id and ladder.publish), None)
    return (ctx.server.revision, documents.ladder_page(ctx, ladder)) if ladder else None


def _write(document: Document, path: Path) -> None:
    with files.whole_or_nothing(path) as partial_file:
        partial_file.write_bytes(pages.html(document))


async def _renew(runner: Runner, ladder_id: int, path: Path) -> None:
    if loaded := await runner.read_slowly(_load, ladder_id):
        revision, document = loaded
        await asyncio.to_thread(_write, document, path)
        await runner.database.write(partial(ladders.mark_page_written, ladder_id=ladder_id, revision=revision))


async def publish(database: Database, folder: Path, runner_for: Callable[[int], Runner]) -> bool:
    """Returns whether any page was written."""
    published = await database.read(ladders.published)
    present = await asyncio.to_thread(_sweep, folder, {page.name for page in published})
    behind = [page for page in published if page.is_behind or page.name not in present]
    for page in behind:
        with suppress(Busy):  # Its page stays behind, and the others go on.
            await _renew(runner_for(page.server_id), page.ladder_id, folder / page.name)
    return bool(behind)
