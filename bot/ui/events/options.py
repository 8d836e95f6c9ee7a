"""The form behind Options, on an event's card."""

import discord

from bot.services.events.state import State
from bot.ui import actions
from bot.ui.cards import Option
from bot.ui.forms import form, menu_field, text_field


def options_form(state: State) -> discord.ui.Modal:
    """Has a field for each option that the format takes, and that can still change anything."""
    event, rules, fields = state.event, state.format, []
    if rules.takes("check_in") and not (rules.checks_in_each_round or (rules.is_drawn_whole and event.posted)):
        labels = {"off": "Every entrant", "on": "Only those who are here"}
        choices = [Option(label, key, None, bool(event.check_in) == (key == "on")) for key, label in labels.items()]
        fields.append(menu_field("check_in", "Who is paired?", choices))
    if rules.takes("top_value"):
        hint, now = (
            "Leave it empty for 1.5 times the number of other entrants",
            event.top_value and str(event.top_value),
        )
        fields.append(
            text_field("top_value", "First place's value", longest=5, default=now or None, hint=hint, required=False)
        )
    if rules.takes("reach"):
        hint, now = "How many places up one may challenge. Leave it empty for 3", event.reach and str(event.reach)
        fields.append(text_field("reach", "Reach", longest=3, default=now or None, hint=hint, required=False))
    hint, name = "Events that name the same series add up to one table", state.series.name if state.series else None
    fields.append(text_field("series", "Series (optional)", longest=64, default=name, hint=hint, required=False))
    return form("Options", actions.SubmitOptions(event.id), *fields)
