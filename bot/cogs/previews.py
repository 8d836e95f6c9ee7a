"""Running an organiser's change from chat: the preview, Apply and Cancel, and the notice."""

from discord.ext import commands

from bot.cogs.call import Call, on_click
from bot.services import changes, requests
from bot.services.changes import Attempt, Change
from bot.services.matches import views
from bot.ui import outcomes
from bot.ui.cards import notice
from bot.ui.matches import redraw_match
from bot.ui.responding import NETWORK_ERRORS
from bot.upkeep import roles


async def propose(call: Call, change: Change) -> None:
    with call.heavy():
        outcome = await changes.submit(call, change)
    await conclude(call, outcome)


async def conclude(call: Call, outcome: Attempt, *, in_place: bool = False) -> None:
    """`in_place` replaces the preview whose button was pressed."""
    done, client = outcome.result, call.interaction.client
    show = call.update if in_place else call.send
    if not outcome.applied:
        await show(outcomes.preview(outcome))
        return
    if done.erased:
        await show(outcomes.erased(await call.database.finish_erasing()))
    elif in_place or not done.is_public:
        await show(outcomes.receipt(outcome))
    if done.is_public:
        await call.send(outcomes.announcement(outcome, call.interaction.user.display_name))
    if done.match_number:
        view = await call.read(views.show, done.match_number)
        await redraw_match(client, view)
    try:
        await roles.take_back(client, call.caller.server_id, done.revoked)
    except NETWORK_ERRORS:
        # The account is forgotten, so there can be no second try.
        await call.send(notice("Discord did not let me take back the ladder's roles. Ask a moderator to remove them."))


class Previews(commands.Cog):
    @on_click("apply")
    async def apply(self, call: Call, request_id: int) -> None:
        with call.heavy():
            outcome = await changes.apply(call, request_id)
        await conclude(call, outcome, in_place=True)

    @on_click("discard")
    async def discard(self, call: Call, request_id: int) -> None:
        await call.write(requests.claim, request_id)
        await call.update(notice("Cancelled. Nothing was changed."))
