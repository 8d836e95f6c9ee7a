"""Running the bot for real, until it is told to stop."""

import asyncio
import gc
import logging
import os
import signal
import sys
import threading

import aiohttp
import discord

from bot.client import LadderBot
from bot.config import Settings
from bot.errors import Refusal
from bot.services import requests
from bot.storage import files, proposals
from bot.storage.connections import check_sqlite
from bot.upkeep import clock

log = logging.getLogger(__name__)

ROUND_SECONDS = 30  # For what no command announces: an import from the command line, or upkeep to try again.
_TOKEN_ADVICE = (
    "Copy one from the Bot page of Discord's developer portal into DISCORD_TOKEN, in .env or the environment."
)


class _ExitWithoutMemory(logging.Handler):
    """After a MemoryError any thread may be gone, and the bot would stay up and answer nobody."""

    def emit(self, record: logging.LogRecord) -> None:
        error = record.exc_info[1] if record.exc_info else None
        while error and not isinstance(error, MemoryError):
            error = error.__cause__ or error.__context__
        if error:
            _exit_to_be_restarted("Out of memory")


def _exit_to_be_restarted(cause: str) -> None:
    try:
        os.write(2, f"{cause}. Exiting, to be restarted.\n".encode())
    finally:
        os._exit(1)


def _thread_died(death: threading.ExceptHookArgs) -> None:
    try:
        threading.__excepthook__(death)
    finally:
        _exit_to_be_restarted("A thread has died")


def run(settings: Settings) -> None:
    if settings.discord_token is None:
        raise Refusal(f"There is no bot token. {_TOKEN_ADVICE}")
    check_sqlite()
    with files.sole_use(settings.database_path):
        logging.basicConfig(level=settings.log_level, format="%(asctime)s %(levelname)s %(name)s: %(message)s")
        logging.getLogger("discord.ext.commands.bot").setLevel(logging.ERROR)  # It misses an intent that we do not use.
        logging.getLogger().handlers.insert(0, _ExitWithoutMemory())  # First, since formatting takes memory.
        threading.excepthook = _thread_died
        log.info("Database: %s", settings.database_path.resolve())
        # A replay's thread must hand the interpreter back to the event loop sooner than the usual 5 ms.
        sys.setswitchinterval(0.001)
        gc.freeze()
        try:
            asyncio.run(_serve(settings, settings.discord_token.get_secret_value()))
        except discord.LoginFailure:
            raise Refusal(f"Discord rejected the bot token. {_TOKEN_ADVICE}") from None
        except (discord.DiscordException, aiohttp.ClientError) as error:
            raise Refusal(f"Could not stay connected to Discord: {error}. Check the network and SHARD_COUNT.") from None


async def _serve(settings: Settings, token: str) -> None:
    stop, loop = asyncio.Event(), asyncio.get_running_loop()
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))
    async with LadderBot(settings) as bot:
        connection = asyncio.create_task(bot.start(token))
        others = [asyncio.create_task(stop.wait()), asyncio.create_task(_rounds(bot))]
        await asyncio.wait([connection, *others], return_when=asyncio.FIRST_COMPLETED)
        for task in (connection, *others):
            task.cancel()
        if connection.done():
            connection.result()
    log.info("Stopped; the database is closed")


async def _rounds(bot: LadderBot) -> None:
    await bot.wait_until_ready()
    while True:
        await asyncio.sleep(ROUND_SECONDS)
        bot.upkeep.soon()
        try:
            await bot.note_servers()
            await bot.database.write(lambda db: proposals.remove_before(db, clock.now() - requests.LIFETIME))
        except Refusal as trouble:
            log.warning("%s", trouble)
