"""Answering an interaction: in time, with the right visibility, and the one place where errors become replies."""

import asyncio
import logging
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

import aiohttp
import discord
from discord import app_commands

from bot.errors import Refusal, Unavailable
from bot.language import tr
from bot.storage.connections import for_the_host
from bot.ui.cards import RED, Reply, notice
from bot.ui.text import escape

log = logging.getLogger(__name__)

PATIENCE_SECONDS = 1.5  # Discord allows three for the first answer.
PROGRESS_SECONDS = 2.0
ANSWER_SECONDS = 14 * 60  # Discord allows fifteen minutes for the last.
QUICK_UPLOAD_BYTES = 500_000  # A larger file may not get to Discord within those three seconds.
BAD_BODY_CODES = (50006, 50035)
BLOCKED_CODES = (200000, 240000)
UPLOAD_REFUSED_CODES = (400001, 40005, 50045, 50013)  # Limited for the server; too large, twice; not permitted.
NETWORK_ERRORS = (discord.HTTPException, aiohttp.ClientError, OSError)


def is_passing(error: BaseException) -> bool:
    """An outage or a rate limit, as against a refusal that will be repeated."""
    return not isinstance(error, discord.HTTPException) or error.status >= 429


@contextmanager
def best_effort(what: str) -> Iterator[None]:
    """For a message about something that is already saved. Only a malformed one is our own fault."""
    try:
        yield
    except NETWORK_ERRORS as error:
        if getattr(error, "code", None) in BAD_BODY_CODES:
            raise
        log.warning("Could not deliver %s: %s", what, error)


class Responder:
    """Acknowledges slow work by itself, always privately, so that a late refusal is never public."""

    def __init__(self, interaction: discord.Interaction) -> None:
        self._interaction = interaction
        # A button, a menu, or a form that one of those opened. A placeholder would be updated in its message's stead.
        self._has_message = interaction.message is not None
        self._turn = asyncio.Lock()
        self._timer = asyncio.get_running_loop().call_later(PATIENCE_SECONDS, self._begin_waiting)
        self.answer_by = self._timer.when() - PATIENCE_SECONDS + ANSWER_SECONDS  # On the event loop's clock.
        self._waiting: asyncio.Task[None] | None = None
        self._note: discord.WebhookMessage | None = None  # Shows progress to whoever pressed a public button.
        self._has_placeholder = False
        self._progress = self._progress_shown = ""
        self.has_lost_file = False  # The newest message went out without its file, which Discord had refused.

    @classmethod
    def of(cls, interaction: discord.Interaction) -> "Responder":
        if "responder" not in interaction.extras:
            interaction.extras["responder"] = cls(interaction)
        responder: Responder = interaction.extras["responder"]
        return responder

    def progress(self, text: str) -> None:
        """Safe to call from any thread. Empty text withdraws what has not been shown yet."""
        self._progress = text

    def _begin_waiting(self) -> None:
        self._waiting = asyncio.create_task(self._wait())

    async def acknowledge(self) -> None:
        """Tells Discord that an answer will follow, unless it has had one."""
        async with self._turn:
            if not self._interaction.response.is_done():
                await self._interaction.response.defer(ephemeral=True, thinking=not self._has_message)
                self._has_placeholder = not self._has_message

    async def _wait(self) -> None:
        with best_effort("an acknowledgement"):
            await self.acknowledge()
            while True:
                async with self._turn:
                    if self._progress not in ("", self._progress_shown):
                        await self._show_progress(self._progress)
                await asyncio.sleep(PROGRESS_SECONDS)

    async def _show_progress(self, progress: str) -> None:
        interaction, text, self._progress_shown = self._interaction, f"⏳ {progress}…", progress
        if interaction.message is None or interaction.message.flags.ephemeral:
            await interaction.edit_original_response(content=text)
        elif self._note:
            await self._note.edit(content=text)
        else:
            self._note = await interaction.followup.send(text, ephemeral=True, wait=True)

    async def _stop_waiting(self) -> None:
        self._timer.cancel()
        if self._waiting:
            async with self._turn:
                self._waiting.cancel()
        if note := self._note:
            self._note, self._progress_shown = None, ""
            with best_effort("the removal of a note"):
                await note.delete()

    async def send(self, reply: Reply) -> int | None:
        """Sends a new message. Returns its id, or None if Discord did not take it."""
        reply = await reply.drawn()
        await self._stop_waiting()
        self.has_lost_file = False
        with best_effort("a reply"):
            if reply.file and len(reply.file.data) > QUICK_UPLOAD_BYTES:
                await self.acknowledge()
            try:
                return await self._send(reply)
            except discord.HTTPException as error:
                self.has_lost_file = reply.file is not None
                if reply.file and error.code not in (*BLOCKED_CODES, *BAD_BODY_CODES):
                    why = (
                        tr("Discord would not take the file just now.")
                        if is_passing(error)
                        else tr("Discord would not take the file on this server.")
                    )
                    why += f" {tr('The host can export with club-ladder export.')}" if reply.private else ""
                    return await self._send(reply.without_file(why))
                if error.code not in BLOCKED_CODES:
                    raise
                blocked = notice(
                    tr("This server's filter blocked my reply. Look in `/pending` or `/history` before you try again.")
                )
                return await self._send(replace(reply, embed=blocked.embed, file=None))
        return None

    async def _send(self, reply: Reply) -> int | None:
        interaction = self._interaction
        if not interaction.response.is_done():
            return (await interaction.response.send_message(ephemeral=reply.private, **reply.for_sending())).message_id
        had_placeholder = self._has_placeholder
        if had_placeholder and reply.private:
            filled = await interaction.edit_original_response(**reply.for_editing())
            self._has_placeholder = False
            return filled.id
        if had_placeholder or self._progress_shown:
            # Until the placeholder is filled, a follow-up would take its place and stay private.
            await interaction.edit_original_response(content=tr("Done.") if had_placeholder else None)
            self._progress_shown = ""
        message = await interaction.followup.send(ephemeral=reply.private, wait=True, **reply.for_sending())
        self._has_placeholder = False
        if had_placeholder:
            with best_effort("the removal of a placeholder"):
                await interaction.delete_original_response()
        return int(message.id)

    async def update(self, reply: Reply) -> bool:
        """Replaces the message whose button was pressed. Returns whether Discord took it."""
        await self._stop_waiting()
        self._progress_shown = ""
        with best_effort("an update"):
            if self._interaction.response.is_done():
                await self._interaction.edit_original_response(**reply.for_editing())
            else:
                await self._interaction.response.edit_message(**reply.for_editing())
            return True
        return False

    async def open(self, form: discord.ui.Modal) -> None:
        await self._stop_waiting()
        if self._interaction.response.is_done():
            raise Refusal(tr("I was too busy to open the form in time. Try again."))
        form.stop()  # As with buttons, its answer is routed by its id.
        await self._interaction.response.send_modal(form)

    async def fail(self, error: BaseException) -> None:
        await self.send(explained(error))


def explained(error: BaseException) -> Reply:
    while isinstance(error, app_commands.AppCommandError) and error.__cause__:
        error = error.__cause__
    if isinstance(error, Unavailable):
        log.warning("A command was refused: %s", for_the_host(error))
    if isinstance(error, Refusal):
        return notice(escape(str(error)), RED)
    if isinstance(error, app_commands.CommandNotFound | app_commands.CommandSignatureMismatch):
        return notice(tr("That command has just been updated. Wait a moment, and type it again."), RED)
    reference = secrets.token_hex(4)
    log.error("Unexpected error, reference %s", reference, exc_info=error)
    return notice(
        tr(
            "Something went wrong on my side. Give whoever hosts the bot this reference: `{reference}`. "
            "If you were entering a match, look in `/pending` and `/history` before you try again.",
            reference=reference,
        ),
        RED,
    )
