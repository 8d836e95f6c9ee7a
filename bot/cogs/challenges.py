"""/challenge, and its buttons."""

from discord import Interaction
from discord.app_commands import command
from discord.ext import commands

from bot.cogs.call import Call, on_click
from bot.cogs.options import LadderName, Member, described
from bot.cogs.reports import announce
from bot.ratings.games import SCORES
from bot.ratings.shape import places_for
from bot.services import challenges, people
from bot.services.context import LadderChoice, Who
from bot.services.matches import reporting
from bot.services.matches.reporting import Entry
from bot.ui.challenges import challenge_message, suggestions


async def _issue(call: Call, opponent: Who, ladder: LadderChoice) -> None:
    view = await call.write(challenges.issue, opponent, ladder)
    if message_id := await call.send(challenge_message(view)):
        await call.write(challenges.note_message, view.challenge.id, call.caller.channel_id or 0, message_id)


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
            await call.send(suggestions(*await call.read(challenges.suggest, ladder)))

    @on_click("challenge")
    async def take_suggestion(self, call: Call, player_id: int, ladder_id: int) -> None:
        await _issue(call, (await call.read(people.by_id, player_id)).name, ladder_id)

    @on_click("accept")
    async def accept(self, call: Call, challenge_id: int) -> None:
        await call.update(challenge_message(await call.write(challenges.accept, challenge_id)))

    @on_click("decline")
    async def decline(self, call: Call, challenge_id: int) -> None:
        await call.update(challenge_message(await call.write(challenges.decline, challenge_id)))

    @on_click("played")
    async def played(self, call: Call, challenge_id: int, result: int) -> None:
        rival, ladder_id = await call.read(challenges.rival, challenge_id)
        entry = Entry(sides=((call.person,), (rival,)), places=places_for([*SCORES.values()][result]), ladder=ladder_id)
        await announce(call, await call.write(reporting.enter, entry))
