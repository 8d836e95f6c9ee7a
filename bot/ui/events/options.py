"""The form behind Options, on an event's card."""

import discord

from bot.ladder.names import MAX_LENGTH
from bot.services.events.state import State
from bot.ui import actions
from bot.ui.cards import Option
from bot.ui.forms import Field, form, menu_field, text_field


def _optional(key: str, label: str, hint: str, value: object) -> Field:
    return text_field(key, label, longest=MAX_LENGTH, default=str(value) if value else None, hint=hint, required=False)


def options_form(state: State) -> discord.ui.Modal:
    """Returns the Options form. It has each option that the format takes, and that can still change anything."""
    event, rules, fields = state.event, state.format, []
    if rules.takes("check_in") and not (rules.checks_in_each_round or (rules.is_drawn_whole and event.posted)):
        labels = {"off": "Every entrant", "on": "Only those who are here"}
        choices = [Option(label, key, None, bool(event.check_in) == (key == "on")) for key, label in labels.items()]
        fields.append(menu_field("check_in", "Who is paired?", choices))
    if rules.takes("top_value"):
        hint = "Leave it empty for 1.5 times the number of other entrants"
        fields.append(_optional("top_value", "First place's value", hint, event.top_value))
    if rules.takes("reach"):
        hint = "How many places up one may challenge. Leave it empty for 3"
        fields.append(_optional("reach", "Reach", hint, event.reach))
    hint = "Events that name the same series add up to one table"
    fields.append(_optional("series", "Series (optional)", hint, state.series and state.series.name))
    return form("Options", actions.SubmitOptions(event.id), *fields)
