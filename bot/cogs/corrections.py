"""/fix."""

from discord import Interaction
from discord.app_commands import command
from discord.ext import commands

from bot.cogs.call import Call, on_click
from bot.cogs.options import (
    BatchNumber,
    EditedSide,
    LadderName,
    MatchNumber,
    Name,
    Places,
    Text,
    TitleName,
    described,
    read_finish,
)
from bot.cogs.previews import propose
from bot.errors import Refusal
from bot.formats.lineups import UNCLEAR_NUMBERS
from bot.ratings.games import Result
from bot.services.core import log
from bot.services.imports.importing import UndoImport
from bot.services.matches.corrections import Edit, Restore, SetRating, Void
from bot.services.organising.fair_play import VoidMany
from bot.ui import actions, outcomes


class Fix(commands.GroupCog, group_name="fix", group_description="Organisers: correct anything, however old"):
    @command(description="Organisers: take a match out of the ratings")
    @described()
    async def void(self, interaction: Interaction, match: MatchNumber, reason: Text | None = None) -> None:
        await propose(Call(interaction), Void(number=match, reason=reason))

    @command(name="void-many", description="Organisers: take many of a player's matches out at once")
    @described(
        player="A name or an @mention",
        opponent="Only those against this player",
        since="Only from then on, like 2026-03-14 or 3 days ago",
        undo="Count those that this command voided again",
        result="Only the player's wins, draws or losses",
    )
    async def void_many(
        self,
        interaction: Interaction,
        player: Name,
        opponent: Name | None = None,
        since: Text | None = None,
        ladder: LadderName | None = None,
        reason: Text | None = None,
        undo: bool = False,
        result: Result | None = None,
    ) -> None:
        change = VoidMany(
            player=player, opponent=opponent, since=since, ladder=ladder, reason=reason, undo=undo, result=result
        )
        await propose(Call(interaction), change)

    @command(description="Organisers: count a voided or cancelled match again")
    @described()
    async def restore(self, interaction: Interaction, match: MatchNumber, reason: Text | None = None) -> None:
        await propose(Call(interaction), Restore(number=match, reason=reason))

    @command(description="Organisers: change a match's result, players, score, time or game")
    @described(
        result="The first-named player's result",
        player="Replaces the first-named player",
        opponent="Replaces the second",
        score="Like 3-1, first-named side first; none removes it",
        when="When it was played, like 2026-03-14 19:30",
        game="What was played, like Azul; none removes it",
    )
    async def edit(
        self,
        interaction: Interaction,
        match: MatchNumber,
        result: Result | None = None,
        player: Name | None = None,
        opponent: Name | None = None,
        places: Places | None = None,
        score: Text | None = None,
        when: Text | None = None,
        reason: Text | None = None,
        side: EditedSide | None = None,
        game: TitleName | None = None,
    ) -> None:
        finish = await read_finish(interaction, places) if places else None
        if finish and finish.may_be_places:
            raise Refusal(str(UNCLEAR_NUMBERS))
        change = Edit(
            number=match,
            result=result,
            player=player,
            opponent=opponent,
            finish=(finish.sides, finish.places) if finish else None,
            points=finish.points if finish else None,
            side=side,
            score=score,
            title=game,
            when=when,
            reason=reason,
        )
        await propose(Call(interaction), change)

    @command(description="Organisers: set a player's rating from a date on")
    @described(
        player="A name or an @mention", rating="The rating to set", undo="Take back an earlier setting of this rating"
    )
    async def rating(
        self,
        interaction: Interaction,
        player: Name,
        rating: float,
        when: Text | None = None,
        ladder: LadderName | None = None,
        reason: Text | None = None,
        undo: bool = False,
    ) -> None:
        await propose(
            Call(interaction),
            SetRating(player=player, rating=rating, when=when, ladder=ladder, reason=reason, undo=undo),
        )

    @command(name="import", description="Organisers: undo a whole import or sheet")
    @described(batch="The import's number")
    async def undo_import(self, interaction: Interaction, batch: BatchNumber, reason: Text | None = None) -> None:
        await propose(Call(interaction), UndoImport(number=batch, reason=reason))

    @command(name="log", description="Organisers: who changed what")
    async def show_log(self, interaction: Interaction) -> None:
        call = Call(interaction)
        await call.send(outcomes.log_page(*await call.read(log.log_page, 1)))

    @on_click(actions.TurnLog)
    async def turn_log(self, call: Call, action: actions.TurnLog) -> None:
        await call.update(outcomes.log_page(*await call.read(log.log_page, action.page)))
