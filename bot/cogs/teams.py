"""/teams, and its buttons."""

from discord import Interaction
from discord.app_commands import command
from discord.ext import commands

from bot.cogs.call import Call, on_click
from bot.cogs.options import LadderName, LongText, described, read_teams
from bot.cogs.reports import announce
from bot.errors import Refusal
from bot.language import tr
from bot.services import teams as splitting
from bot.ui import actions
from bot.ui import teams as cards
from bot.ui.cards import notice
from bot.upkeep.messages import TEAMS


class Teams(commands.Cog):
    @command(description="Split players into the fairest teams")
    @described(players="Up to 20 names or @mentions, like: @Ann, @Bob, Cy, Di", teams="How many (default 2)")
    async def teams(
        self, interaction: Interaction, players: LongText, teams: int = 2, ladder: LadderName | None = None
    ) -> None:
        call, named = Call(interaction), await read_teams(interaction, players)
        if any(len(team) > 1 for team in named):
            raise Refusal(tr("Name each player alone, with commas between them. I make the teams."))
        with call.one_at_a_time():
            view = await call.write(splitting.split, [who for (who,) in named], teams, ladder)
            await call.post(TEAMS, view.offer_id, view)

    @on_click(actions.OtherTeams)
    async def other_teams(self, call: Call, action: actions.OtherTeams) -> None:
        await call.show(TEAMS, action.offer_id, await call.write(splitting.show, action.offer_id, action.choice))

    @on_click(actions.TeamsRematch)
    async def rematch(self, call: Call, action: actions.TeamsRematch) -> None:
        await call.send(cards.rematch_question(await call.read(splitting.rematch_of, action.offer_id, action.choice)))

    @on_click(actions.TeamWon)
    async def team_won(self, call: Call, action: actions.TeamWon) -> None:
        result = await call.write(splitting.report, action.offer_id, action.choice, action.winner, action.after)
        if isinstance(result, splitting.TeamsView):
            await call.show(TEAMS, action.offer_id, result)
            await call.send(
                notice(tr("That game is entered already, as the card now shows. For another, press **Rematch**."))
            )
        else:
            await announce(call, result, in_place=bool(action.after))
