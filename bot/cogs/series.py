"""/series, and the buttons under its table."""

from dataclasses import replace

from discord import Interaction
from discord.app_commands import command
from discord.ext import commands

from bot.cogs.call import Call, on_click
from bot.cogs.options import EventName, LongText, SeriesName, TagName, described
from bot.cogs.previews import propose
from bot.services.events.series import line_of, table_page
from bot.services.events.series_settings import ChangeSeries, as_it_stands
from bot.ui import actions
from bot.ui.events import series as cards


class Series(commands.GroupCog, group_name="series", group_description="One table over several events"):
    @command(description="A series' table")
    @described()
    async def show(
        self, interaction: Interaction, series: SeriesName | None = None, tag: TagName | None = None
    ) -> None:
        call = Call(interaction)
        with call.heavy():
            await call.send(cards.overview(await call.read_slowly(table_page, series, tag)))

    @command(description="Organisers: a series' points, how many events count, and which")
    @described(
        series="Which series; a new name starts one",
        points="For each place, from the first (default 10/8/6/5/4/3/2/1)",
        best="How many of a player's events count; 0 for all",
        add="An event that is to count",
        remove="An event that is no longer to count",
    )
    async def settings(
        self,
        interaction: Interaction,
        series: SeriesName | None = None,
        points: LongText | None = None,
        best: int | None = None,
        add: EventName | None = None,
        remove: EventName | None = None,
    ) -> None:
        call = Call(interaction)
        if (points, best, add, remove) == (None,) * 4:
            await call.send(cards.settings(await call.read(as_it_stands, series)))
        else:
            await propose(call, ChangeSeries(series=series, points=points, best=best, add=add, remove=remove))

    @on_click(actions.ShowSeries)
    async def turn(self, call: Call, action: actions.ShowSeries) -> None:
        with call.heavy():
            reply = cards.table(await call.read_slowly(table_page, action.series_id, action.tag_id, action.page))
        await (call.update(reply) if action.page else call.send(replace(reply, private=True)))

    @on_click(actions.ExplainSeries)
    async def explain(self, call: Call, action: actions.ExplainSeries) -> None:
        with call.heavy():
            await call.send(cards.explanation(*await call.read_slowly(line_of, action.series_id, *call.chosen)))
