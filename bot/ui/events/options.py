"""The forms behind Options, Teams and Seeding, on an event's card."""

import discord

from bot.figures import plain
from bot.ladder.names import MAX_LENGTH
from bot.language import tr
from bot.pairing.format import Option as EventOption
from bot.services.events.entering import largest_team
from bot.services.events.seeding import SeedingForm
from bot.services.events.state import State
from bot.services.events.wording import CARRIED_OVER, SEEDINGS
from bot.storage.events import Event
from bot.ui import actions
from bot.ui.cards import Option
from bot.ui.forms import Field, form, menu_field, text_field, title_field

# The options that are whole numbers.
NUMBERS: tuple[EventOption, ...] = ("top", "top_value", "reach", "courts", "table_size", "best_of")


def _optional_field(key: str, label: str, value: object, *, hint: str) -> Field:
    return text_field(key, label, longest=MAX_LENGTH, default=str(value) if value else None, hint=hint, required=False)


def _switch_field(key: str, label: str, is_on: bool, *, off: str, on: str) -> Field:
    return menu_field(key, label, [Option(off, "off", None, not is_on), Option(on, "on", None, bool(is_on))])


def _number_field(event: Event, key: EventOption) -> Field:
    """Returns the field for one of `NUMBERS`."""
    value = getattr(event, key)
    match key:
        case "top":
            return _optional_field(key, tr("How many of each group go through"), value, hint=tr("Leave it empty for 2"))
        case "top_value":
            return _optional_field(
                key,
                tr("First place's value"),
                value,
                hint=tr("Leave it empty for 1.5 times the number of other entrants"),
            )
        case "reach":
            return _optional_field(
                key, tr("Reach"), value, hint=tr("How many places up one may challenge. Leave it empty for 3")
            )
        case "courts":
            return _optional_field(
                key, tr("Courts"), value, hint=tr("The most games in a round. Leave it empty for no limit")
            )
        case "table_size":
            return _optional_field(key, tr("Players a table"), value, hint=tr("From 3 to 6. Leave it empty for 4"))
    return _optional_field(
        key, tr("Best of (optional)"), value, hint=tr("A score is then refused unless it is a finished best of so many")
    )


def options_form(state: State) -> discord.ui.Modal:
    """Returns the Options form. It has each option that the format takes, and that can still change anything."""
    event, rules, fields = state.event, state.format, []
    if rules.takes("check_in") and not (rules.checks_in_each_round or (rules.is_drawn_whole and event.posted)):
        fields.append(
            _switch_field(
                "check_in",
                tr("Who is paired?"),
                event.check_in,
                off=tr("Every entrant"),
                on=tr("Only those who are here"),
            )
        )
    if rules.takes("third_place"):
        fields.append(
            _switch_field(
                "third_place",
                tr("Third place"),
                event.third_place,
                off=tr("Is shared", context="third place"),
                on=tr("Is played for", context="third place"),
            )
        )
    fields += [_number_field(event, key) for key in NUMBERS if rules.takes(key)]
    if rules.takes("bye_points"):
        worth = None if event.points.bye is None else plain(event.points.bye)
        fields.append(
            _optional_field(
                "bye_points", tr("Points for the odd one out"), worth, hint=tr("Leave it empty for a win's")
            )
        )
    series = state.series and state.series.name
    return form(
        tr("Options"),
        actions.SubmitOptions(event.id),
        *fields,
        _optional_field(
            "series", tr("Series (optional)"), series, hint=tr("Events that name the same series add up to one table")
        ),
        title_field(tr("What is played (optional)"), default=state.title),
    )


def teams_form(state: State) -> discord.ui.Modal:
    sizes = range(1, largest_team(state) + 1)
    labels = {size: tr("Teams of {size}", size=size) for size in sizes} | {1: tr("Everyone plays alone")}
    options = [Option(label, size, None, size == state.event.team_size) for size, label in labels.items()]
    return form(tr("Teams"), actions.SubmitTeams(state.event.id), menu_field("size", tr("The size of a team"), options))


def _order_field(view: SeedingForm) -> Field:
    event = view.state.event
    orders: dict[str | int, str] = {key: str(label) for key, label in SEEDINGS.items()}
    orders |= {earlier.id: tr("By the table of {event}", event=earlier.name) for earlier in view.tables}
    chosen: str | int = event.seeded_from if event.seeded_from in orders else event.seeding
    if view.state.is_carried_over:
        orders, chosen = {"carried": str(CARRIED_OVER), **orders}, "carried"
    return menu_field(
        "order", tr("Seed them"), [Option(label, key, None, key == chosen) for key, label in orders.items()]
    )


def seeding_form(view: SeedingForm) -> discord.ui.Modal:
    state, event, fields = view.state, view.state.event, [_order_field(view)]
    if view.tables:
        fields.append(
            _optional_field(
                "top",
                tr("With a table: only its best (optional)"),
                None,
                hint=tr("The entrants become that table's best so many, of each group if it has groups"),
            )
        )
    by_hand = sorted((entrant.hand_seed, entrant.id) for entrant in state.entrants.values() if entrant.hand_seed)
    first = ", ".join(state.names(entrant)[0] for _, entrant in by_hand)[:4000]
    fields.append(
        text_field(
            "first",
            tr("Put these first (optional)"),
            default=first or None,
            hint=tr("Names with commas, the top seed first"),
            required=False,
        )
    )
    if state.format.takes("box_size"):
        fields.append(
            _optional_field(
                "box_size",
                tr("Entrants a group") if state.format.has_groups else tr("Entrants a box"),
                event.box_size,
                hint=tr("About how many"),
            )
        )
    return form(tr("Seeding"), actions.SubmitSeeding(event.id), *fields)
