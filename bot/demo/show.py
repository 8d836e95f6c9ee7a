"""The demo's two faces: typed lines in the terminal, and a Discord-like page."""

import logging
import os
from collections.abc import Sequence
from contextlib import AsyncExitStack

import simcord

from bot.demo.club import sample_club
from bot.demo.lines import Typist, fields_of
from bot.demo.transcript import text_of
from bot.errors import Refusal
from bot.language import Language

OPENING = ("/elo 1500 1600 win k:32", "/report @Bob win", "Bob: Confirm", "/leaderboard")


async def _exchange(typist: Typist, lines: Sequence[str]) -> None:
    for line in lines:
        result = await typist.send(line)
        member, text = typist.speaker(line)
        print(f"{member.name}> {text}")
        for reply in filter(None, (result.response, *result.followups)):
            print(*(f"  │ {part}".rstrip() for part in text_of(reply.message).splitlines()), sep="\n")
        if result.modal:
            fields = fields_of(result)
            example = " ".join(f"{key}:…" for key in fields) if len(fields) > 1 else "Ann beat Bob"
            print(f'  │ (a form opens; fill it in with a line like "Form: {example}")')
        print()


async def try_lines(lines: Sequence[str], language: Language, is_empty: bool) -> None:
    logging.basicConfig(level=logging.ERROR)
    async with sample_club(language, is_empty=is_empty) as typist:
        await _exchange(typist, lines)


async def serve(port: int | None, language: Language, is_empty: bool) -> None:
    logging.basicConfig(level=logging.ERROR)
    async with sample_club(language, is_empty=is_empty) as typist, AsyncExitStack() as stack:
        viewers, locale = list(typist.members.values()), language.discord_locales[0]
        preview = typist.env.preview(typist.channel, viewers=viewers, layout="channel", locale=locale, port=port)
        try:
            page = await stack.enter_async_context(preview)
        except simcord.SetupError as error:
            if not isinstance(error.__cause__, OSError):
                raise
            cause = os.strerror(error.__cause__.errno or 0)
            raise Refusal(f"Port {port} cannot be used ({cause}). Choose another, or leave --port out.") from None
        await _exchange(typist, () if is_empty else OPENING)
        await page.refresh()
        print("The club is made up, and its database is thrown away. Ann is the organiser.")
        print("Press a button or type /, and switch member under “Viewing as”. Ctrl+C stops.")
        print(f"Open {page.url}", flush=True)
        await page.wait_closed()
