"""Buttons that stand on /pending, which then shows what they did above the list as it is now."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import replace

from bot.cogs.call import Call
from bot.errors import Refusal, Unavailable
from bot.services.matches.pending import Pending, pending
from bot.ui.actions import ON_ITS_MESSAGE
from bot.ui.pending import pending_list
from bot.ui.text import escape


async def what_waits(call: Call, page: int = 1) -> Pending:
    """With what stands in the way, today, in each channel that the bot cannot reach."""
    waiting = await call.read(pending, page)
    obstacles = {channel: call.obstacle(channel, stored.problem) for channel, stored in waiting.out_of_reach.items()}
    return replace(waiting, out_of_reach=obstacles)


async def show_list(call: Call, page: int, news: Sequence[str] = ()) -> None:
    await call.update(pending_list(await what_waits(call, page), news))


@asynccontextmanager
async def from_page(call: Call, page: int) -> AsyncIterator[None]:
    """A refusal mostly means that the list is out of date, so it is redrawn with it."""
    try:
        yield
    except Refusal as refusal:
        if page == ON_ITS_MESSAGE or isinstance(refusal, Unavailable):
            raise
        await show_list(call, page, [f"⚠️ {escape(str(refusal))}"])
