"""Joining an event that is played in teams: the form that asks for partners, and the message that tells them."""

import discord

from bot.services.events.joining import Joined, PartnersWanted
from bot.ui import actions
from bot.ui.cards import GREEN, Reply, card
from bot.ui.forms import form, member_field, text_field
from bot.ui.text import bold


def partner_form(wanted: PartnersWanted, action: actions.Action) -> discord.ui.Modal:
    is_pair = wanted.partners == 1
    question = "Who is your partner?" if is_pair else f"Who are your {wanted.partners} partners?"
    fields = [
        member_field("members", question, fewest=0 if wanted.has_guests else wanted.partners, most=wanted.partners)
    ]
    if wanted.has_guests:
        label = "Or the name of a guest" if is_pair else "The names of any guests, with commas"
        fields.append(text_field("guests", label, longest=600, required=False))
    return form("Join as a team", action, *fields)


def team_joined(joined: Joined, told: list[int]) -> Reply:
    state = joined.state
    line = f"{bold(state.name(joined.entrant))} have joined {bold(state.event.name)}."
    lines = [line, "If you cannot play, press **Leave** on its card, which withdraws the whole team."]
    return Reply(card("", lines, colour=GREEN), ping=told)
