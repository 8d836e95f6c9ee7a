"""/queue, and the buttons of a queue's card and of its ready check."""

from contextlib import suppress

import discord
from discord import Interaction
from discord.app_commands import command
from discord.ext import commands

from bot.cogs.call import Call, on_click
from bot.cogs.options import LadderName, described, read_members
from bot.cogs.previews import propose
from bot.errors import Busy, Refusal
from bot.language import tr
from bot.services.core.context import Who
from bot.services.queues import advancing, joining, managing
from bot.services.queues.joining import Joined
from bot.services.queues.line import Line
from bot.services.queues.managing import ClearQueue, CloseQueue, OpenQueue, ReplaceInQueue, ReplaceInTeams
from bot.ui import actions
from bot.ui import queues as cards
from bot.ui.responding import NETWORK_ERRORS
from bot.upkeep.messages import QUEUE, READY_CHECK

_UNKNOWN_MEMBER = 10007


async def _has_left(call: Call, discord_id: int) -> bool:
    """Asks Discord, which does not tell the bot when a member leaves. Any doubt counts as their being here."""
    try:
        await call.member.guild.fetch_member(discord_id)
    except NETWORK_ERRORS as error:
        return isinstance(error, discord.NotFound) and error.code == _UNKNOWN_MEMBER
    return False


async def _join(call: Call, queue_id: int) -> Joined:
    opponents = await call.read(joining.possible_opponents, queue_id)
    return await call.write(joining.join, queue_id, [one for one in opponents if await _has_left(call, one)])


async def _show(call: Call, line: Line, call_id: int) -> None:
    """Starts the match if everyone is ready, and redraws the message that was pressed."""
    if line.is_all_ready:
        with suppress(Busy):  # The press is saved, and upkeep starts the match.
            await call.write(advancing.start_if_ready, line.queue.id)
    if call_id:
        await call.show(READY_CHECK, call_id, await call.read(READY_CHECK.load, call_id))
    else:
        await call.show(QUEUE, line.queue.id, await call.read(QUEUE.load, line.queue.id) if line.is_all_ready else line)


async def _replacement(call: Call) -> tuple[int, Who | None]:
    """Returns the player who leaves and the member who comes in, from the form."""
    (leaving,), picked = call.answers.chosen("leaving"), call.answers.chosen("substitute")
    return int(leaving), next(iter(await read_members(call.interaction, picked)), None)


class Queues(commands.GroupCog, group_name="queue", group_description="A standing card that finds members a game now"):
    @command(description="Organisers: post a card that members join, to find a game or a full team now")
    @described(size="Everyone in one match, from 2 to 20: 10 for five-a-side", teams="How many (default 2)")
    async def open(self, interaction: Interaction, size: int, teams: int = 2, ladder: LadderName | None = None) -> None:
        await propose(Call(interaction), OpenQueue(size=size, teams=teams, ladder=ladder))

    @command(description="Organisers: close this channel's queue")
    async def close(self, interaction: Interaction) -> None:
        await propose(Call(interaction), CloseQueue())

    @on_click(actions.JoinQueue)
    async def join(self, call: Call, action: actions.JoinQueue) -> None:
        result = await _join(call, action.queue_id)
        await _show(call, result.line, action.call_id)
        if result.was_waiting:
            await call.send(cards.joined(result))

    @on_click(actions.QueueAgain)
    async def join_again(self, call: Call, action: actions.QueueAgain) -> None:
        await call.send(cards.joined(await _join(call, 0)))

    @on_click(actions.SayReady)
    async def say_ready(self, call: Call, action: actions.SayReady) -> None:
        await _show(call, await call.write(joining.say_ready, action.queue_id), action.call_id)

    @on_click(actions.LeaveQueue)
    async def leave(self, call: Call, action: actions.LeaveQueue) -> None:
        await _show(call, await call.write(joining.leave, action.queue_id), action.call_id)

    @on_click(actions.ManageQueue)
    async def manage(self, call: Call, action: actions.ManageQueue) -> None:
        await call.send(cards.management(await call.read(managing.to_manage, action.queue_id)))

    @on_click(actions.ClearQueue)
    async def clear(self, call: Call, action: actions.ClearQueue) -> None:
        await propose(call, ClearQueue(queue_id=action.queue_id), in_place=True)

    @on_click(actions.AskWhoLeavesQueue)
    async def ask_who_leaves(self, call: Call, action: actions.AskWhoLeavesQueue) -> None:
        waiting = [one.player for one in (await call.read(managing.to_manage, action.queue_id)).waiting]
        if not waiting:
            raise Refusal(tr("Nobody is in the queue now. If the teams are made, replace a player there."))
        sending = actions.ReplaceInQueue(action.queue_id)
        await call.responder.open(cards.replacement_form(sending, waiting, needs_substitute=False))

    @on_click(actions.ReplaceInQueue)
    async def replace(self, call: Call, action: actions.ReplaceInQueue) -> None:
        player_id, substitute = await _replacement(call)
        change = ReplaceInQueue(queue_id=action.queue_id, player_id=player_id, substitute=substitute)
        await propose(call, change, in_place=True)

    @on_click(actions.AskWhoLeavesTeams)
    async def ask_who_leaves_teams(self, call: Call, action: actions.AskWhoLeavesTeams) -> None:
        view = await call.read(managing.unplayed_teams, action.offer_id)
        playing, sending = [player for team in view.teams for player in team], actions.ReplaceInTeams(action.offer_id)
        await call.responder.open(cards.replacement_form(sending, playing, needs_substitute=True))

    @on_click(actions.ReplaceInTeams)
    async def replace_in_teams(self, call: Call, action: actions.ReplaceInTeams) -> None:
        player_id, substitute = await _replacement(call)
        await propose(call, ReplaceInTeams(offer_id=action.offer_id, player_id=player_id, substitute=substitute or ""))
