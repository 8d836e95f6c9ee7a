"""/challenge, and its buttons."""

import discord
from discord import Interaction
from discord.app_commands import command
from discord.ext import commands

from bot.cogs.call import Call, on_click
from bot.cogs.options import LadderName, Member, described, read_members
from bot.cogs.pending import from_page, show_list
from bot.cogs.previews import propose
from bot.cogs.reports import announce
from bot.services import challenges, open_queues, opponents
from bot.services.challenges import ChallengeView, SettleChallenge
from bot.services.core import people
from bot.services.core.context import LadderChoice, Who
from bot.services.matches import reporting
from bot.ui import actions
from bot.ui.challenges import challenge_lines, in_reach, suggestions
from bot.ui.queues import with_ways_in
from bot.upkeep.messages import CHALLENGE

MOST_QUEUES = 3


async def _issue(call: Call, opponent: Who, ladder: LadderChoice, event_id: int = 0) -> None:
    view = await call.write(challenges.issue, opponent, ladder, event_id)
    await call.post(CHALLENGE, view.challenge.id, view)


def _can_see(member: discord.Member, channel_id: int) -> bool:
    """Who is in a private thread is not known, so nobody is pointed to one."""
    channel = member.guild.get_channel_or_thread(channel_id)
    if channel is None or (isinstance(channel, discord.Thread) and channel.is_private()):
        return False
    return channel.permissions_for(member).view_channel


async def _suggest(call: Call, ladder: LadderChoice) -> None:
    found = await call.read(opponents.suggest, ladder)
    if isinstance(found, opponents.Reach):
        reply, ladder_id = in_reach(found), found.state.ladder.id
    else:
        reply, ladder_id = suggestions(found), found.ladder.id
    cards = await call.read(open_queues.of_ladder, ladder_id)
    in_sight = [card for card in cards if card.is_here or _can_see(call.member, card.queue.channel_id)]
    await call.send(with_ways_in(reply, in_sight[:MOST_QUEUES]))


async def _answered(call: Call, view: ChallengeView, page: int) -> None:
    if page == actions.ON_ITS_MESSAGE:
        await call.show(CHALLENGE, view.challenge.id, view)
    else:
        await show_list(call, page, [] if view.challenge.is_live else challenge_lines(view))


class Challenges(commands.Cog):
    @command(description="Challenge a member, or ask whom to play")
    @described(opponent="Whom to challenge (leave it out for suggestions)")
    async def challenge(
        self, interaction: Interaction, opponent: Member | None = None, ladder: LadderName | None = None
    ) -> None:
        call = Call(interaction)
        if opponent:
            await _issue(call, opponent, ladder)
        else:
            await _suggest(call, ladder)

    @on_click(actions.OpenChallenge)
    async def open(self, call: Call, action: actions.OpenChallenge) -> None:
        await _suggest(call, action.ladder_id)

    @on_click(actions.ChallengeMember)
    async def challenge_member(self, call: Call, action: actions.ChallengeMember) -> None:
        (member,) = await read_members(call.interaction, call.chosen)
        await _issue(call, member, action.ladder_id)

    @on_click(actions.IssueChallenge)
    async def take_suggestion(self, call: Call, action: actions.IssueChallenge) -> None:
        await _issue(call, (await call.read(people.by_id, action.player_id)).name, action.ladder_id)

    @on_click(actions.ShowReach)
    async def show_reach(self, call: Call, action: actions.ShowReach) -> None:
        await call.send(in_reach(await call.read(opponents.reach, action.event_id)))

    @on_click(actions.ChallengeEntrant)
    async def challenge_entrant(self, call: Call, action: actions.ChallengeEntrant) -> None:
        opponent = await call.read(people.by_id, action.player_id or call.chosen[0])
        await _issue(call, opponent.name, action.ladder_id, action.event_id)

    @on_click(actions.SettleChallenge)
    async def settle(self, call: Call, action: actions.SettleChallenge) -> None:
        async with from_page(call, action.page):
            change = SettleChallenge(challenge_id=action.challenge_id, is_forfeit=action.is_forfeit)
            await propose(call, change, page=action.page)

    @on_click(actions.Accept)
    async def accept(self, call: Call, action: actions.Accept) -> None:
        async with from_page(call, action.page):
            await _answered(call, await call.write(challenges.accept, action.challenge_id), action.page)

    @on_click(actions.Decline)
    async def decline(self, call: Call, action: actions.Decline) -> None:
        async with from_page(call, action.page):
            await _answered(call, await call.write(challenges.decline, action.challenge_id), action.page)

    @on_click(actions.Played)
    async def played(self, call: Call, action: actions.Played) -> None:
        async with from_page(call, action.page):
            result = await call.write(reporting.enter_challenge, action.challenge_id, action.result)
            if action.page != actions.ON_ITS_MESSAGE:
                await show_list(call, action.page)
            await announce(call, result)
