"""The live board's buttons, and the cards behind Organise."""

import discord
from discord import ButtonStyle

from bot.ladder.styles import Style
from bot.pairing.registry import FORMATS
from bot.services.organising.overview import MOST_EVENTS, Overview
from bot.ui import actions
from bot.ui.cards import Button, Menu, Option, Reply, Row, card
from bot.ui.forms import form, menu_field, text_field
from bot.ui.text import escape
from bot.words import counted, listed


def front_door(ladder_id: int, *, is_open: bool = True, may_organise: bool = True) -> list[list[Button]]:
    """Returns the buttons of the board and of /help. The board is public, so only /help can leave out Organise."""
    playing = [
        Button("Report", actions.OpenReport(ladder_id), ButtonStyle.success),
        Button("Challenge", actions.OpenChallenge(ladder_id)),
    ]
    organising = [Button("Organise", actions.Organise(ladder_id))] if may_organise else []
    me, pending = Button("Me", actions.Me(ladder_id)), Button("Pending", actions.OpenPending())
    return [[*(playing if is_open else []), me], [pending, *organising]]


def organise_card(view: Overview) -> Reply:
    ladder_id = view.ladder.id
    lines = [f"Running: {escape(listed([event.name for event in view.running], MOST_EVENTS))}"] if view.running else []
    if view.open_reports:
        lines.append(f"{counted(view.open_reports, 'report')} {'is' if view.open_reports == 1 else 'are'} open.")
    running: Row = [Button(f"Run {e.name}", actions.RunEvent(e.id), ButtonStyle.primary) for e in view.running]
    if len(running) > MOST_EVENTS:
        running = [Menu("Run an event", actions.RunEvent(0), [(event.name, event.id) for event in view.running])]
    starting = [Button("New event", actions.AskForEvent(ladder_id), ButtonStyle.success)]
    starting += [Button(f"Repeat {e.name}", actions.RepeatEvent(e.id)) for e in view.repeatable]
    results = [Button("Results sheet", actions.NewSheet(ladder_id)), Button("What waits", actions.OpenPending())]
    others = [Button("Print", actions.OpenPrinting(ladder_id)), Button("Settings", actions.OpenSettings(ladder_id))]
    embed = card("Organise", lines or ["No event is running, and no report waits."], footer=view.ladder.name)
    return Reply(embed, [running, starting, results, others], private=True)


def event_form(ladder_id: int, style: Style) -> discord.ui.Modal:
    """Lists the formats that suit the club first, with the very first chosen."""
    keys = list(dict.fromkeys([*style.formats, *FORMATS]))
    options = [Option(FORMATS[key].title, key, FORMATS[key].summary, key == keys[0]) for key in keys]
    return form(
        "New event",
        actions.SubmitEvent(ladder_id),
        menu_field("format", "What kind of event?", options),
        text_field("name", "Its name (optional)", longest=64, required=False),
        text_field(
            "rounds", "Rounds (optional)", longest=3, hint="Leave it empty to play until you end it", required=False
        ),
    )


def printing_card(view: Overview) -> Reply:
    ladder_id = view.ladder.id
    series = (Button(f"Series: {each.name}", actions.PrintSeries(each.id)) for each in view.series)
    rows = [[Button("The ladder", actions.Print(ladder_id)), *series]]
    for event in view.printable:
        pairings = Button(f"Pairings: {event.name}", actions.Print(ladder_id, event.id, False))
        rows.append([pairings, Button(f"Table: {event.name}", actions.Print(ladder_id, event.id))])
    embed = card(
        "Print", ["Which do you want as a PDF?"], footer="/export has pictures, spreadsheets and older events."
    )
    return Reply(embed, rows, private=True)
