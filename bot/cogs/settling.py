"""/pending, and the buttons that settle a waiting report."""

from operator import attrgetter

from discord import Interaction
from discord.app_commands import command
from discord.ext import commands

from bot.cogs.call import Call, on_click
from bot.cogs.pending import from_page, show_list, what_waits
from bot.cogs.previews import propose
from bot.formats.scores import parse_score
from bot.language import tr
from bot.ratings.games import RESULTS
from bot.services import posts
from bot.services.core.changes import Change
from bot.services.core.context import Context
from bot.services.matches import confirming, corrections, disputes, views
from bot.services.matches.views import MatchRef, MatchView
from bot.ui import actions
from bot.ui.actions import ON_ITS_MESSAGE
from bot.ui.cards import AMBER, Reply, card
from bot.ui.matches import questions
from bot.ui.matches.message import private_result
from bot.ui.notices import event_moved, out_of_reach_line
from bot.ui.pending import pending_list, receipt
from bot.ui.responding import best_effort
from bot.upkeep.messages import MATCH
from bot.upkeep.notices import calling_organisers


async def make_public(call: Call, view: MatchView) -> None:
    """After a private button. If the report's own message was lost or cannot be edited, a new one is posted."""
    if view.match.batch_id or view.needs_no_message:
        return
    with best_effort("an update to an earlier message"):
        await call.upkeep.redraw()
    own = await call.read(views.own_messages, view.match)
    if any(message.problem is None for message in own):
        return
    await call.post(MATCH, view.match.id, view)
    guild = call.interaction.client.get_guild(call.caller.server_id)
    stuck = next((message for message in own if message.is_blocked), None)
    if guild and stuck and stuck.problem and stuck.channel_id not in call.shared.channels_reported:
        call.shared.channels_reported.add(stuck.channel_id)
        note = Reply(
            card(
                "", [out_of_reach_line(stuck.channel_id, call.obstacle(stuck.channel_id, stuck.problem))], colour=AMBER
            )
        )
        await call.send(await calling_organisers(guild, call, note))


async def answered_privately(call: Call, view: MatchView, *, in_place: bool = True) -> None:
    """Gives the member a receipt, `in_place` of the message that they pressed or below it, and tells the channel."""
    reply = Reply(card("", receipt(view)), private=True)
    await (call.update(reply) if in_place else call.send(reply))
    await make_public(call, view)


async def _settled(call: Call, result: MatchView | Change, page: int) -> None:
    if isinstance(result, Change):
        await propose(call, result, page=page)
    elif page == ON_ITS_MESSAGE:
        await call.show(MATCH, result.match.id, result)
        if result.is_one_line:
            await call.send(private_result(result))
    else:
        await show_list(call, page, receipt(result))
        await make_public(call, result)


async def _send_list(call: Call) -> None:
    waiting = await what_waits(call)
    await call.send(pending_list(waiting))
    if waiting.is_organiser:
        await call.ask_for_channels()


class Settling(commands.Cog):
    @command(name="pending", description="Reports and challenges that wait for you; organisers see all reports")
    async def list_pending(self, interaction: Interaction) -> None:
        await _send_list(Call(interaction))

    @on_click(actions.OpenPending)
    async def open_pending(self, call: Call, action: actions.OpenPending) -> None:
        await _send_list(call)

    @on_click(actions.TurnPending)
    async def turn_page(self, call: Call, action: actions.TurnPending) -> None:
        await show_list(call, action.page)

    @on_click(actions.MoveEvent)
    async def move_event(self, call: Call, action: actions.MoveEvent) -> None:
        await call.read(Context.require_organiser)
        (channel_id,) = call.chosen
        await call.update(event_moved(await call.write(posts.move_event, action.event_id, channel_id), channel_id))

    @on_click(actions.Confirm)
    async def confirm(self, call: Call, action: actions.Confirm) -> None:
        async with from_page(call, action.page):
            await _settled(call, await call.write(confirming.confirm, action.match, action.version), action.page)

    @on_click(actions.Cancel)
    async def cancel(self, call: Call, action: actions.Cancel) -> None:
        async with from_page(call, action.page):
            await _settled(call, await call.write(confirming.cancel, action.match), action.page)

    @on_click(actions.Dispute)
    async def dispute(self, call: Call, action: actions.Dispute) -> None:
        async with from_page(call, action.page):
            view, own_side = await call.write(disputes.dispute, action.match)
            await _settled(call, view, action.page)
            await call.send(questions.dispute_question(view, own_side))

    @on_click(actions.SayResult)
    async def say_result(self, call: Call, action: actions.SayResult) -> None:
        await answered_privately(call, await call.write(disputes.say_result, action.match, action.result))

    @on_click(actions.AskScore)
    async def ask_score(self, call: Call, action: actions.AskScore) -> None:
        await call.read(disputes.disputable, action.match)
        style = await call.read(attrgetter("server.style"))
        await call.responder.open(questions.score_form(action.number, action.tag, style))

    @on_click(actions.SayScore)
    async def say_score(self, call: Call, action: actions.SayScore) -> None:
        score = call.answers.text("score")
        result = RESULTS[parse_score(score).outcome]
        await answered_privately(call, await call.write(disputes.say_result, action.match, result, score))

    @on_click(actions.SayUnplayed)
    async def say_unplayed(self, call: Call, action: actions.SayUnplayed) -> None:
        await answered_privately(call, await call.write(disputes.say_unplayed, action.match))

    @on_click(actions.AskOrganisers)
    async def ask_organisers(self, call: Call, action: actions.AskOrganisers) -> None:
        view = await call.write(disputes.ask_organisers, action.match)
        line = tr("An organiser will settle #{number}.", number=action.number)
        await call.update(Reply(card("", [line]), private=True))
        await make_public(call, view)

    @on_click(actions.WithdrawDispute)
    async def withdraw_dispute(self, call: Call, action: actions.WithdrawDispute) -> None:
        await answered_privately(call, await call.write(confirming.confirm, action.match, action.version))

    @on_click(actions.AcceptCorrection)
    async def accept_correction(self, call: Call, action: actions.AcceptCorrection) -> None:
        async with from_page(call, action.page):
            await _settled(call, await call.write(disputes.accept, action.match, action.version), action.page)

    @on_click(actions.RejectCorrection)
    async def reject_correction(self, call: Call, action: actions.RejectCorrection) -> None:
        async with from_page(call, action.page):
            await _settled(call, await call.write(disputes.reject, action.match, action.version), action.page)

    @on_click(actions.OfferResults)
    async def offer_results(self, call: Call, action: actions.OfferResults) -> None:
        await call.read(Context.require_organiser)
        async with from_page(call, action.page):
            view = await call.read(views.of_open, action.match)
            await call.update(questions.other_results(view, action.page))

    @on_click(actions.ChangeTo)
    async def change_result(self, call: Call, action: actions.ChangeTo) -> None:
        async with from_page(call, action.page):
            change = await call.read(corrections.settlement, MatchRef(action.number, action.tag), action.result)
            await propose(call, change, page=action.page)

    @on_click(actions.Uphold)
    async def uphold(self, call: Call, action: actions.Uphold) -> None:
        async with from_page(call, action.page):
            await propose(call, await call.read(confirming.uphold, action.match, action.version), page=action.page)

    @on_click(actions.TakeCorrection)
    async def take_correction(self, call: Call, action: actions.TakeCorrection) -> None:
        async with from_page(call, action.page):
            change = await call.read(corrections.settlement, action.match, None, action.version)
            await propose(call, change, page=action.page)
