"""The board's Organise button, and those on its card. Each calls what its command calls."""

from discord.ext import commands

from bot.cogs.call import Call, on_click
from bot.cogs.events import create_event
from bot.cogs.files import open_sheet, send_export
from bot.pairing import registry
from bot.services.events.creating import CreateEvent, RepeatEvent
from bot.services.events.loading import load_running
from bot.services.imports import typed
from bot.services.organising.overview import for_a_new_event, overview
from bot.services.viewing.exporting import Wanted
from bot.ui import actions, front_door
from bot.ui.events.messages import controls


class Organise(commands.Cog):
    @on_click(actions.Organise)
    async def open(self, call: Call, action: actions.Organise) -> None:
        await call.send(front_door.organise_card(await call.read(overview, action.ladder_id)))

    @on_click(actions.AskForEvent)
    async def ask_for_event(self, call: Call, action: actions.AskForEvent) -> None:
        await call.responder.open(front_door.event_form(*await call.read(for_a_new_event, action.ladder_id)))

    @on_click(actions.SubmitEvent)
    async def submit_event(self, call: Call, action: actions.SubmitEvent) -> None:
        answers = call.answers
        rules, count = registry.named(*answers.chosen("format")), answers.number("rounds")
        name = answers.text("name").strip() or str(rules.usual_name or rules.title)
        await create_event(call, CreateEvent(name=name, format=rules.key, rounds=count, ladder=action.ladder_id))

    @on_click(actions.RepeatEvent)
    async def repeat_event(self, call: Call, action: actions.RepeatEvent) -> None:
        await create_event(call, RepeatEvent(event_id=action.event_id))

    @on_click(actions.RunEvent)
    async def run_event(self, call: Call, action: actions.RunEvent) -> None:
        """Shows an event's buttons to anyone, as its public card does. Each button checks who presses it."""
        await call.send(controls(await call.read(load_running, action.event_id or call.chosen[0])))

    @on_click(actions.NewSheet)
    async def new_sheet(self, call: Call, action: actions.NewSheet) -> None:
        await open_sheet(call, await call.read(typed.blank_sheet, action.ladder_id, None, None))

    @on_click(actions.OpenPrinting)
    async def open_printing(self, call: Call, action: actions.OpenPrinting) -> None:
        view = await call.read(overview, action.ladder_id)
        if view.printable or view.series:
            await call.send(front_door.printing_card(view))
        else:
            await self.print(call, actions.Print(view.ladder.id))

    @on_click(actions.PrintSeries)
    async def print_series(self, call: Call, action: actions.PrintSeries) -> None:
        await send_export(call, Wanted("series-table", "pdf", series=action.series_id))

    @on_click(actions.Print)
    async def print(self, call: Call, action: actions.Print) -> None:
        wanted = Wanted("standings", "pdf", action.ladder_id)
        if action.event_id:
            wanted = Wanted("event-table" if action.is_table else "event-pairings", "pdf", event=action.event_id)
        await send_export(call, wanted)
