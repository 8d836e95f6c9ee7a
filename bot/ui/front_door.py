"""The live board's buttons, and the cards behind Organise."""

import discord
from discord import ButtonStyle

from bot.ladder.styles import Style
from bot.language import tr, tr_count
from bot.pairing.registry import FORMATS
from bot.services.organising.overview import MOST_EVENTS, Overview
from bot.ui import actions
from bot.ui.cards import Button, Menu, Option, Reply, Row, card
from bot.ui.forms import form, menu_field, text_field
from bot.ui.text import escape
from bot.words import listed


def front_door(ladder_id: int, *, is_open: bool = True, may_organise: bool = True) -> list[list[Button]]:
    """Returns the buttons of the board and of /help. The board is public, so only /help can leave out Organise."""
    playing = [
        Button(tr("Report"), actions.OpenReport(ladder_id), ButtonStyle.success),
        Button(tr("Challenge"), actions.OpenChallenge(ladder_id)),
    ]
    organising = [Button(tr("Organise"), actions.Organise(ladder_id))] if may_organise else []
    me, pending = Button(tr("Me"), actions.Me(ladder_id)), Button(tr("Pending"), actions.OpenPending())
    return [[*(playing if is_open else []), me], [pending, *organising]]


def organise_card(view: Overview) -> Reply:
    ladder_id = view.ladder.id
    names = [event.name for event in view.running]
    lines = [tr("Running: {events}", events=escape(listed(names, MOST_EVENTS)))] if names else []
    if view.open_reports:
        lines.append(tr_count("{count} report is open.", "{count} reports are open.", view.open_reports))
    running: Row = [
        Button(tr("Run {event}", event=e.name), actions.RunEvent(e.id), ButtonStyle.primary) for e in view.running
    ]
    if len(running) > MOST_EVENTS:
        running = [Menu(tr("Run an event"), actions.RunEvent(0), [(event.name, event.id) for event in view.running])]
    starting = [Button(tr("New event"), actions.AskForEvent(ladder_id), ButtonStyle.success)]
    starting += [Button(tr("Repeat {event}", event=e.name), actions.RepeatEvent(e.id)) for e in view.repeatable]
    results = [
        Button(tr("Results sheet"), actions.NewSheet(ladder_id)),
        Button(tr("What waits"), actions.OpenPending()),
    ]
    others = [
        Button(tr("Print"), actions.OpenPrinting(ladder_id)),
        Button(tr("Settings"), actions.OpenSettings(ladder_id)),
    ]
    embed = card(tr("Organise"), lines or [tr("No event is running, and no report waits.")], footer=view.ladder.name)
    return Reply(embed, [running, starting, results, others], private=True)


def event_form(ladder_id: int, style: Style) -> discord.ui.Modal:
    """Lists the formats that suit the club, with the first chosen. A club of no particular kind gets all."""
    keys = style.formats or list(FORMATS)
    hint = tr("/event create has more formats") if style.formats else None
    options = [Option(str(FORMATS[key].title), key, str(FORMATS[key].summary), key == keys[0]) for key in keys]
    return form(
        tr("New event"),
        actions.SubmitEvent(ladder_id),
        menu_field("format", tr("What kind of event?"), options, hint=hint),
        text_field("name", tr("Its name (optional)"), longest=64, required=False),
        text_field(
            "rounds",
            tr("Rounds (optional)"),
            longest=3,
            hint=tr("Leave it empty to play until you end it"),
            required=False,
        ),
    )


def printing_card(view: Overview) -> Reply:
    ladder_id = view.ladder.id
    series = (Button(tr("Series: {series}", series=each.name), actions.PrintSeries(each.id)) for each in view.series)
    rows = [[Button(tr("The ladder"), actions.Print(ladder_id)), *series]]
    for event in view.printable:
        pairings = Button(tr("Pairings: {event}", event=event.name), actions.Print(ladder_id, event.id, False))
        table = Button(tr("Table: {event}", context="standings", event=event.name), actions.Print(ladder_id, event.id))
        rows.append([pairings, table])
    embed = card(
        tr("Print"),
        [tr("Which do you want as a PDF?")],
        footer=tr("/export has pictures, spreadsheets and older events."),
    )
    return Reply(embed, rows, private=True)
