"""Joining an event that is played in teams: the form that asks for partners, and the message that tells them."""

from typing import Any

import discord

from bot.services.events.joining import Joined, PartnersWanted
from bot.ui import actions
from bot.ui.cards import GREEN, Reply, card
from bot.ui.text import bold


def partner_form(wanted: PartnersWanted) -> discord.ui.Modal:
    is_pair = wanted.partners == 1
    modal = discord.ui.Modal(title="Join as a team", custom_id=actions.JoinWith(wanted.event_id).custom_id)
    least = 0 if wanted.has_guests else wanted.partners
    members: discord.ui.UserSelect[Any] = discord.ui.UserSelect(
        custom_id="members", min_values=least, max_values=wanted.partners, required=bool(least)
    )
    question = "Who is your partner?" if is_pair else f"Who are your {wanted.partners} partners?"
    modal.add_item(discord.ui.Label(text=question, component=members))
    if wanted.has_guests:
        guests: discord.ui.TextInput[Any] = discord.ui.TextInput(custom_id="guests", required=False, max_length=600)
        hint = "Or the name of a guest" if is_pair else "The names of any guests, with commas"
        modal.add_item(discord.ui.Label(text=hint, component=guests))
    return modal


def partners_in(interaction: discord.Interaction) -> tuple[str, str]:
    """From the form that was sent: the members as mentions, and what was typed for guests."""
    data: Any = interaction.data
    fields = {label["component"]["custom_id"]: label["component"] for label in data["components"]}
    mentions = [f"<@{account}>" for account in fields.get("members", {}).get("values") or ()]
    return ", ".join(mentions), fields.get("guests", {}).get("value") or ""


def team_joined(joined: Joined, told: list[int]) -> Reply:
    state = joined.state
    line = f"{bold(state.name(joined.entrant))} have joined {bold(state.event.name)}."
    lines = [line, "If you cannot play, press **Leave** on its card, which withdraws the whole team."]
    return Reply(card("", lines, colour=GREEN), ping=told)
