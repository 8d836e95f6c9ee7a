"""Keeping a live board's message current."""

import hashlib
import json

import discord

from bot.services.context import Runner
from bot.services.viewing.leaderboards import Leaderboard
from bot.storage import displays
from bot.storage.displays import Board
from bot.ui.tables import live_board

_PROBLEMS = {10003: "its channel was deleted", 10008: "its message was deleted", 50083: "its thread is archived"}


async def publish(client: discord.Client, runner: Runner, board: Board, table: Leaderboard) -> None:
    reply = live_board(table)
    shown = hashlib.sha256(json.dumps(reply.embed.to_dict()).encode()).hexdigest()
    if shown == board.shown:
        return
    channel = client.get_partial_messageable(board.channel_id)
    try:
        if board.message_id:
            message = await channel.get_partial_message(board.message_id).edit(**reply.for_editing())
        else:
            message = await channel.send(**reply.for_sending())
        new = board._replace(message_id=message.id, shown=shown)
    except discord.HTTPException as error:
        if error.status >= 429:
            raise  # It may pass, so the next round tries again.
        cause = _PROBLEMS.get(error.code, "I may no longer post in its channel")
        new = board._replace(problem=f"The live board has stopped: {cause}. /ladder board starts a new one.")
    await runner.write(lambda ctx: displays.update_board(ctx.db, board, new))
