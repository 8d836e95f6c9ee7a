"""The Options, Teams and Seeding buttons on an event's card, and their forms."""

from discord.ext import commands

from bot.cogs.call import Call, on_click
from bot.cogs.previews import propose
from bot.services.events import seeding, settings
from bot.ui import actions
from bot.ui.events.options import NUMBERS, options_form, seeding_form, teams_form


class EventOptions(commands.Cog):
    @on_click(actions.AskForOptions)
    async def ask_for_options(self, call: Call, action: actions.AskForOptions) -> None:
        await call.responder.open(options_form(await call.read(settings.for_the_form, action.event_id)))

    @on_click(actions.SubmitOptions)
    async def submit_options(self, call: Call, action: actions.SubmitOptions) -> None:
        answers = call.answers
        given = {
            "event": action.event_id,
            "check_in": answers.switch("check_in"),
            "third_place": answers.switch("third_place"),
            "bye_points": answers.decimal("bye_points"),
            "series": answers.text("series").strip() or None,
            "game": answers.text("game"),
            **{str(option): answers.number(option) for option in NUMBERS},
        }
        await propose(call, settings.ChangeEvent.model_validate(given))

    @on_click(actions.AskForTeams)
    async def ask_for_teams(self, call: Call, action: actions.AskForTeams) -> None:
        await call.responder.open(teams_form(await call.read(settings.for_the_teams_form, action.event_id)))

    @on_click(actions.SubmitTeams)
    async def submit_teams(self, call: Call, action: actions.SubmitTeams) -> None:
        await propose(call, settings.SetTeamSize(event=action.event_id, size=int(call.answers.chosen("size")[0])))

    @on_click(actions.AskForSeeding)
    async def ask_for_seeding(self, call: Call, action: actions.AskForSeeding) -> None:
        await call.responder.open(seeding_form(await call.read(seeding.for_the_form, action.event_id)))

    @on_click(actions.SubmitSeeding)
    async def submit_seeding(self, call: Call, action: actions.SubmitSeeding) -> None:
        answers = call.answers
        given = {
            "event": action.event_id,
            "order": answers.chosen("order")[0],
            "first": answers.text("first"),
            **{option: answers.number(option) for option in ("top", "box_size")},
        }
        await propose(call, seeding.ChangeSeeding.model_validate(given))
