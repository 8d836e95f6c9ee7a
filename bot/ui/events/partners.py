"""Joining an event that is played in teams: the form that asks for partners, and the message that tells them."""

import discord

from bot.language import tr
from bot.services.events.joining import Joined, PartnersWanted
from bot.ui import actions
from bot.ui.cards import GREEN, Reply, card
from bot.ui.forms import form, member_field, text_field
from bot.ui.text import bold


def partner_form(wanted: PartnersWanted, action: actions.Action) -> discord.ui.Modal:
    is_pair = wanted.partners == 1
    fields = [
        member_field(
            "members",
            tr("Who is your partner?") if is_pair else tr("Who are your {number} partners?", number=wanted.partners),
            fewest=0 if wanted.has_guests else wanted.partners,
            most=wanted.partners,
        )
    ]
    if wanted.has_guests:
        fields.append(
            text_field(
                "guests",
                tr("Or the name of a guest") if is_pair else tr("The names of any guests, with commas"),
                longest=600,
                required=False,
            )
        )
    return form(tr("Join as a team"), action, *fields)


def team_joined(joined: Joined, told: list[int]) -> Reply:
    state = joined.state
    line = tr("{players} have joined {event}.", players=bold(state.name(joined.entrant)), event=bold(state.event.name))
    lines = [line, tr("If you cannot play, press **Leave** on its card, which withdraws the whole team.")]
    return Reply(card("", lines, colour=GREEN), ping=told)
