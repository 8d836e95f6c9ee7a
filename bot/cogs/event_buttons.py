"""The buttons on an event's messages."""

from contextlib import suppress
from dataclasses import replace

from discord.ext import commands

from bot.cogs.call import Call, on_click
from bot.cogs.events import create_event, pair_next, with_ways_out
from bot.cogs.options import read_members
from bot.cogs.previews import propose
from bot.errors import Refusal
from bot.language import tr
from bot.services.core import changes, proposals
from bot.services.events import entering, joining, look_alikes, rounds, views
from bot.services.events.attendance_commands import MarkHere
from bot.services.events.creating import PlayOn
from bot.services.events.ending import EndEvent
from bot.services.events.entering import AddEntrants
from bot.services.events.state import State
from bot.ui import actions
from bot.ui.cards import notice
from bot.ui.events import explanations, partners, private, tables
from bot.ui.text import bold
from bot.upkeep.messages import EVENT


async def _show_entrants(call: Call, state: State, on_card: bool, news: str) -> None:
    if on_card:
        await call.show(EVENT, state.event.id, state)
    else:
        await call.send(notice(news))


async def chosen_partners(call: Call) -> joining.Partners:
    """Returns what was filled in on the form that asks for partners."""
    members = await read_members(call.interaction, call.answers.chosen("members"))
    return joining.Partners(members, call.answers.text("guests"))


async def tell_partners(call: Call, joined: joining.Joined) -> None:
    if others := [account for account in joined.state.accounts([joined.entrant]) if account != call.person.discord_id]:
        await call.send(partners.team_joined(joined, others))


async def _join(call: Call, event_id: int, on_card: bool, chosen: joining.Partners | None = None) -> None:
    joined = await call.write(joining.join, event_id, chosen)
    if isinstance(joined, joining.PartnersWanted):
        await call.responder.open(partners.partner_form(joined, actions.JoinWith(event_id, on_card)))
        return
    state = joined.state
    if state.event.posted and not state.format.is_drawn_whole:
        news = tr("You are in {event}, from its next round.", event=bold(state.event.name))
    else:
        news = tr("You are in {event}.", event=bold(state.event.name))
    await _show_entrants(call, state, on_card, news)
    await tell_partners(call, joined)
    if state.format.is_all_play_all and any(p.is_forfeit and joined.entrant in p.entrants for p in state.posted):
        await call.send(notice(tr("Your forfeits stay. An organiser can reopen a game with `/event pair`.")))


class EventButtons(commands.Cog):
    @on_click(actions.Join)
    async def join(self, call: Call, action: actions.Join) -> None:
        await _join(call, action.event_id, action.on_card)

    @on_click(actions.JoinWith)
    async def join_with(self, call: Call, action: actions.JoinWith) -> None:
        await _join(call, action.event_id, action.on_card, await chosen_partners(call))

    @on_click(actions.Leave)
    async def leave(self, call: Call, action: actions.Leave) -> None:
        state = await call.write(joining.leave, action.event_id)
        news = tr("You have left {event}. Your results stay.", event=bold(state.event.name))
        await _show_entrants(call, state, action.on_card, news)
        if state.format.has_challenges and state.event.posted:
            await call.send(
                notice(tr("If you Join again, you start last. An organiser's `/event add` gives your place back."))
            )
        if any(call.person.discord_id in state.accounts(pairing.entrants) for pairing in state.unplayed):
            if state.format.has_tables:
                advice = tr("You have a game open. Report it if you played; otherwise the others play without you.")
            else:
                advice = tr("You have a game open. Report it if you played; otherwise it becomes a forfeit.")
            await call.send(notice(advice))

    @on_click(actions.ShowTable)
    async def show_table(self, call: Call, action: actions.ShowTable) -> None:
        with call.heavy():
            reply = tables.table(await call.read_slowly(views.table, action.event_id, action.page, action.tag_id))
        await (call.update(reply) if action.page else call.send(replace(reply, private=True)))

    @on_click(actions.ShowRound)
    async def show_round(self, call: Call, action: actions.ShowRound) -> None:
        view = await call.read(views.one_round, action.event_id, action.round or None, action.page)
        await call.update(tables.one_round(view))

    @on_click(actions.ExplainRank)
    async def explain_rank(self, call: Call, action: actions.ExplainRank) -> None:
        with call.heavy():
            await call.send(
                explanations.explanation(*await call.read_slowly(views.line_of, action.event_id, *call.chosen))
            )

    @on_click(actions.TurnEvents)
    async def turn_events(self, call: Call, action: actions.TurnEvents) -> None:
        await call.update(tables.listing(*await call.read(views.listing, action.page)))

    @on_click(actions.PickGuests)
    async def pick_guests(self, call: Call, action: actions.PickGuests) -> None:
        picker = private.guest_picker(*await call.read(entering.guests_to_pick, action.event_id, action.page))
        await (call.update if action.page else call.send)(picker)

    @on_click(actions.AddGuests)
    async def add_guests(self, call: Call, action: actions.AddGuests) -> None:
        teams = await call.read(entering.teams_of, action.event_id, call.chosen)
        outcome = await changes.submit(call, AddEntrants(event=action.event_id, teams=teams), approved=True)
        state, page, guests = await call.read(entering.guests_to_pick, action.event_id, action.page)
        await call.update(private.guest_picker(state, page, guests, outcome.summary))

    @on_click(actions.AskForEntrants)
    async def ask_for_entrants(self, call: Call, action: actions.AskForEntrants) -> None:
        state, _, _ = await call.read(entering.guests_to_pick, action.event_id, 1)
        await call.responder.open(private.entrants_form(state, action.here_for))

    @on_click(actions.AddTyped)
    async def add_typed(self, call: Call, action: actions.AddTyped) -> None:
        members = await read_members(call.interaction, call.answers.chosen("members"))
        teams = await call.read(entering.teams_of, action.event_id, members, call.answers.text("guests"))
        if action.here_for:  # The picker stays, since it has the way on to the round.
            change = MarkHere(event=action.event_id, teams=teams, adds_guests=True, round=action.here_for)
            await propose(call, change)
        else:
            await propose(call, AddEntrants(event=action.event_id, teams=teams, adds_guests=True), in_place=True)

    @on_click(actions.MeanKnownPlayer)
    async def mean_known_player(self, call: Call, action: actions.MeanKnownPlayer) -> None:
        """Spends the old preview last, so that a refusal loses none of the typed names."""
        change = await call.read(look_alikes.with_known_players, action.proposal_id, action.position, action.player_id)
        await propose(call, change, in_place=True)
        with suppress(Refusal):  # A second press may have spent it.
            await call.write(proposals.claim, action.proposal_id)

    @on_click(actions.Postpone)
    async def postpone(self, call: Call, action: actions.Postpone) -> None:
        await propose(call, rounds.PostponeOpenGames(event=action.event_id))

    @on_click(actions.NextRound)
    async def next_round(self, call: Call, action: actions.NextRound) -> None:
        await pair_next(call, action.event_id, rematches=action.rematches)

    @on_click(actions.PlayOn)
    async def play_on(self, call: Call, action: actions.PlayOn) -> None:
        await create_event(call, PlayOn(event_id=action.event_id))

    @on_click(actions.EndEvent)
    async def end(self, call: Call, action: actions.EndEvent) -> None:
        async with with_ways_out(call):
            await propose(call, EndEvent(event=action.event_id, skip_unplayed=action.skip_unplayed))
