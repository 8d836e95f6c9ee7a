"""Running the bot for real, until it is told to stop."""

import asyncio
import gc
import logging
import math
import os
import signal
import sys
import threading
import time
from contextlib import suppress

import aiohttp
import discord

from bot.client import LadderBot
from bot.config import Settings
from bot.errors import Refusal
from bot.storage import files, opening, restoring
from bot.storage.connections import check_sqlite

log = logging.getLogger(__name__)

ROUND_SECONDS = 30
STUCK_SECONDS = 20
SPARE_LOGINS = 50  # Kept for reconnecting.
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


def _watch(loop: asyncio.AbstractEventLoop) -> None:
    """Ends the process if the event loop is stuck, as it is when a thread is started with no memory left.

    It counts its own waits and not the clock, so that a host that sleeps is not taken for stuck.
    """
    while not loop.is_closed():
        answered = threading.Event()
        with suppress(RuntimeError):  # The loop has just been closed.
            loop.call_soon_threadsafe(answered.set)
        if not any(answered.wait(1) or not loop.is_running() for _ in range(STUCK_SECONDS)):
            _exit_to_be_restarted("The bot is stuck, most likely for lack of memory")
        time.sleep(1)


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
        # Before the event loop, where a signal would have to wait for an upgrade to end.
        restoring.clear_scratch(settings.database_path.resolve())
        opening.make_ready(settings.database_path.resolve(), log.info)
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
    threading.Thread(target=_watch, args=(loop,), daemon=True).start()
    async with LadderBot(settings) as bot:
        work = [asyncio.create_task(_connect(bot, token)), asyncio.create_task(_rounds(bot))]
        stopping = asyncio.create_task(stop.wait())
        ended, _ = await asyncio.wait([*work, stopping], return_when=asyncio.FIRST_COMPLETED)
        for task in (*work, stopping):
            task.cancel()
        for task in ended:
            task.result()
    if not stop.is_set():  # Only a signal may end the bot with status 0, which tells a supervisor not to restart it.
        raise Refusal("Discord closed the connection. Exiting, to be restarted.")
    log.info("Stopped; the database is closed")


async def _connect(bot: LadderBot, token: str) -> None:
    """Discord resets a token that uses up its day's logins, as a bot that is restarted over and over would."""
    await bot.login(token)
    logins = await bot.fetch_session_start_limits()
    if logins.remaining < SPARE_LOGINS + len(bot.settings.shard_ids or range(bot.settings.shard_count or 1)):
        minutes = math.ceil(logins.reset_after / 60_000)
        log.warning("Only %d of today's logins are left. Waiting %d minutes for more.", logins.remaining, minutes)
        await asyncio.sleep(logins.reset_after / 1000)
    await bot.connect()


async def _rounds(bot: LadderBot) -> None:
    await bot.wait_until_ready()
    while True:
        await asyncio.sleep(ROUND_SECONDS)
        await bot.upkeep.make_round()
