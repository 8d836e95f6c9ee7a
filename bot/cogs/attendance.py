"""The buttons with which members say that they are here, and the organiser's picker."""

from discord.ext import commands

from bot.cogs.call import Call, on_click
from bot.cogs.event_buttons import chosen_partners, tell_partners
from bot.cogs.previews import propose
from bot.errors import Refusal, Unavailable
from bot.services.core import changes
from bot.services.events import attendance_picker, checking_in
from bot.services.events.attendance_picker import Tick
from bot.services.events.joining import Joined, Partners, PartnersWanted
from bot.services.events.late_games import PairLatecomers
from bot.ui import actions
from bot.ui.events import attendance, partners
from bot.ui.text import escape


async def _arrive(call: Call, event_id: int, chosen: Partners | None = None) -> None:
    answer = await call.write(checking_in.arrive, event_id, chosen)
    if isinstance(answer, PartnersWanted):
        await call.responder.open(partners.partner_form(answer, actions.ArriveWith(event_id)))
        return
    await call.send(attendance.arrived(answer))
    if answer.has_joined:
        await tell_partners(call, Joined(answer.state, answer.entrant))


async def _tick(call: Call, event_id: int, change: Tick, page: int = 1) -> None:
    """Saves the ticks. A refusal mostly means that the list is stale, so it is shown on a fresh one."""
    news = ""
    try:
        await changes.submit(call, change)
    except Unavailable:
        raise
    except Refusal as refusal:
        news = f"⚠️ {escape(str(refusal))}"
    view = await call.read(attendance_picker.picker, event_id, change.round, page)
    await call.update(attendance.picker(view, change.status, news))


class Attendance(commands.Cog):
    @on_click(actions.Arrive)
    async def arrive(self, call: Call, action: actions.Arrive) -> None:
        await _arrive(call, action.event_id)

    @on_click(actions.ArriveWith)
    async def arrive_with(self, call: Call, action: actions.ArriveWith) -> None:
        await _arrive(call, action.event_id, await chosen_partners(call))

    @on_click(actions.StayAway)
    async def stay_away(self, call: Call, action: actions.StayAway) -> None:
        await call.send(attendance.stays_away(await call.write(checking_in.stay_away, action.event_id)))

    @on_click(actions.OpenPicker)
    async def open_picker(self, call: Call, action: actions.OpenPicker) -> None:
        view = await call.read(attendance_picker.picker, action.event_id, action.round, action.page)
        await (call.update if action.round else call.send)(attendance.picker(view, action.status))

    @on_click(actions.Tick)
    async def tick(self, call: Call, action: actions.Tick) -> None:
        """Saves only what the organiser has changed, since members may have pressed I'm here after it was drawn."""
        before, after = call.chosen_before, call.chosen
        ticked, unticked = tuple(p for p in after if p not in before), tuple(p for p in before if p not in after)
        change = Tick(event=action.event_id, round=action.round, status=action.status, ticked=ticked, unticked=unticked)
        await _tick(call, action.event_id, change, action.page)

    @on_click(actions.TickTheRest)
    async def tick_the_rest(self, call: Call, action: actions.TickTheRest) -> None:
        await _tick(
            call, action.event_id, await call.read(attendance_picker.everyone_else, action.event_id, action.round)
        )

    @on_click(actions.PairLatecomers)
    async def pair_latecomers(self, call: Call, action: actions.PairLatecomers) -> None:
        await propose(call, PairLatecomers(event=action.event_id))
