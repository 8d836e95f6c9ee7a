"""Running an organiser's change from chat: the preview, Apply and Cancel, and the notice."""

from contextlib import suppress

from discord.ext import commands

from bot.cogs import proofs
from bot.cogs.call import Call, on_click
from bot.cogs.pending import from_page, show_list
from bot.errors import Busy, Unavailable
from bot.language import tr
from bot.services.core import changes, proposals
from bot.services.core.changes import Change, ChangeOutcome
from bot.services.events import look_alikes
from bot.services.imports.importing import ImportResult
from bot.services.organising import matching
from bot.services.organising.privacy import Erasure
from bot.ui import actions, outcomes
from bot.ui.actions import ON_ITS_MESSAGE
from bot.ui.cards import notice
from bot.ui.imports import ImportReplies
from bot.ui.look_alikes import LookAlikeReplies
from bot.ui.outcomes import ChangeReplies
from bot.ui.responding import NETWORK_ERRORS
from bot.ui.text import escape
from bot.upkeep import roles
from bot.upkeep.failures import logged


async def propose(call: Call, change: Change, *, in_place: bool = False, page: int = ON_ITS_MESSAGE) -> None:
    """`page` is that of /pending, if the change began there."""
    with call.one_at_a_time():
        outcome = await changes.submit(call, change)
    await conclude(call, outcome, in_place=in_place or page != ON_ITS_MESSAGE, page=page, change=change)


async def _replies(call: Call, outcome: ChangeOutcome, change: Change | None) -> ChangeReplies:
    if isinstance(change, look_alikes.Entering) and change.adds_guests and not outcome.applied:
        return LookAlikeReplies(outcome, await call.read(look_alikes.find, change))
    if not isinstance(outcome.result, ImportResult):
        return ChangeReplies(outcome)
    alike = []
    if outcome.applied and outcome.result.has_guests:
        with suppress(Busy, Unavailable):  # The import is saved, and its receipt must say so.
            alike = await call.read_slowly(matching.look_alikes)
    return ImportReplies(outcome, has_look_alikes=bool(alike))


async def conclude(
    call: Call,
    outcome: ChangeOutcome,
    *,
    in_place: bool = False,
    page: int = ON_ITS_MESSAGE,
    change: Change | None = None,
) -> None:
    """`in_place` replaces the private message whose button was pressed. A preview may offer to amend the `change`."""
    done = outcome.result
    replies = await _replies(call, outcome, change)
    show = call.update if in_place else call.send
    if not outcome.applied:
        await show(replies.preview(page))
        return
    if page != ON_ITS_MESSAGE:
        await show_list(call, page, [f"✅ {escape(outcome.summary)}"])
    elif isinstance(done, Erasure):
        is_wiped = False
        with logged():  # The erasure itself is saved, so a full disk must not make the reply say otherwise.
            is_wiped = await call.finish_erasing()
        await show(outcomes.erased(is_wiped))
        await _take_back_roles(call, done)
    elif in_place or not done.is_public:
        await show(replies.receipt())
    if done.is_public:
        await call.send(replies.announcement(call.interaction.user.display_name))
    if done.new_proof:
        await proofs.post_apart(call, done.new_proof)


async def _take_back_roles(call: Call, done: Erasure) -> None:
    try:
        await roles.take_back(call.interaction.client, call.caller.server_id, done.revoked)
    except NETWORK_ERRORS:
        # The account is forgotten, so there can be no second try.
        await call.send(
            notice(tr("Discord did not let me take back the ladder's roles. Ask a moderator to remove them."))
        )


class Previews(commands.Cog):
    @on_click(actions.Apply)
    async def apply(self, call: Call, action: actions.Apply) -> None:
        async with from_page(call, action.page):
            with call.one_at_a_time():
                outcome = await changes.apply(call, action.proposal_id)
            await conclude(call, outcome, in_place=True, page=action.page)

    @on_click(actions.Discard)
    async def discard(self, call: Call, action: actions.Discard) -> None:
        await call.write(proposals.claim, action.proposal_id)
        if action.page == ON_ITS_MESSAGE:
            await call.update(notice(tr("Cancelled. Nothing was changed.")))
        else:
            await show_list(call, action.page, [tr("Nothing was changed.")])
