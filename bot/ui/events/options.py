"""The forms behind Options and Seeding, on an event's card."""

import discord

from bot.figures import plain
from bot.ladder.names import MAX_LENGTH
from bot.pairing.format import Option as EventOption
from bot.services.events.seeding import SeedingForm
from bot.services.events.state import State
from bot.services.events.wording import CARRIED_OVER, SEEDINGS
from bot.ui import actions
from bot.ui.cards import Option
from bot.ui.forms import Field, form, menu_field, text_field, title_field

# The options that are whole numbers, each with its label and its hint.
NUMBERS: dict[EventOption, tuple[str, str]] = {
    "top": ("How many of each group go through", "Leave it empty for 2"),
    "top_value": ("First place's value", "Leave it empty for 1.5 times the number of other entrants"),
    "reach": ("Reach", "How many places up one may challenge. Leave it empty for 3"),
    "courts": ("Courts", "The most games in a round. Leave it empty for no limit"),
    "table_size": ("Players a table", "From 3 to 6. Leave it empty for 4"),
    "best_of": ("Best of (optional)", "A score is then refused unless it is a finished best of so many"),
}


def _optional(key: str, label: str, hint: str, value: object) -> Field:
    return text_field(key, label, longest=MAX_LENGTH, default=str(value) if value else None, hint=hint, required=False)


def _switch(key: str, question: str, off: str, on: str, is_on: bool) -> Field:
    return menu_field(key, question, [Option(off, "off", None, not is_on), Option(on, "on", None, bool(is_on))])


def options_form(state: State) -> discord.ui.Modal:
    """Returns the Options form. It has each option that the format takes, and that can still change anything."""
    event, rules, fields = state.event, state.format, []
    if rules.takes("check_in") and not (rules.checks_in_each_round or (rules.is_drawn_whole and event.posted)):
        fields.append(_switch("check_in", "Who is paired?", "Every entrant", "Only those who are here", event.check_in))
    if rules.takes("third_place"):
        fields.append(_switch("third_place", "Third place", "Is shared", "Is played for", event.third_place))
    fields += [_optional(key, *words, getattr(event, key)) for key, words in NUMBERS.items() if rules.takes(key)]
    if rules.takes("bye_points"):
        worth = None if event.points.bye is None else plain(event.points.bye)
        fields.append(_optional("bye_points", "Points for the odd one out", "Leave it empty for a win's", worth))
    hint = "Events that name the same series add up to one table"
    fields.append(_optional("series", "Series (optional)", hint, state.series and state.series.name))
    return form("Options", actions.SubmitOptions(event.id), *fields, title_field("What is played", default=state.title))


def seeding_form(view: SeedingForm) -> discord.ui.Modal:
    state, event = view.state, view.state.event
    orders = dict[str | int, str]([*SEEDINGS.items(), *((e.id, f"By the table of {e.name}") for e in view.tables)])
    chosen: str | int = event.seeded_from if event.seeded_from in orders else event.seeding
    if state.is_carried_over:
        orders, chosen = {"carried": CARRIED_OVER, **orders}, "carried"
    fields = [
        menu_field("order", "Seed them", [Option(label, key, None, key == chosen) for key, label in orders.items()])
    ]
    if view.tables:
        hint = "The entrants become that table's best so many, of each group if it has groups"
        fields.append(_optional("top", "With a table: only its best (optional)", hint, None))
    by_hand = sorted((entrant.hand_seed, entrant.id) for entrant in state.entrants.values() if entrant.hand_seed)
    first = ", ".join(state.names(entrant)[0] for _, entrant in by_hand)[:4000]
    hint = "Names with commas, the top seed first"
    fields.append(text_field("first", "Put these first (optional)", default=first or None, hint=hint, required=False))
    if state.format.takes("box_size"):
        fields.append(_optional("box_size", f"Entrants a {state.format.box_word}", "About how many", event.box_size))
    return form("Seeding", actions.SubmitSeeding(event.id), *fields)
