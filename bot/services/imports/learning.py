"""What an import stores besides its facts: answers, other names and links. Undoing the import takes these back."""

from dataclasses import replace

from bot.language import tr
from bot.services.core import people
from bot.services.core.changes import Section
from bot.services.core.context import Context
from bot.services.imports.plan import Plan
from bot.services.matches import lifecycle
from bot.services.organising import merging
from bot.storage import answers, batches, players
from bot.storage.batches import Batch
from bot.words import listed


def remember(ctx: Context, plan: Plan, batch: Batch) -> None:
    """Saves the answers about how to read the file, so that next week's file needs none.

    It also saves the other names that the file has for players, and notes which links the batch made.
    """
    reading = plan.reading
    if reading.headings:
        hints = replace(reading.hints, dates=reading.hints.dates or reading.date_order)
        answers.remember(ctx.db, ctx.server.id, reading.headings, hints.lasting(), batch.id)
    players.note_use_of_names(ctx.db, plan.cast.former_names(), batch.id)
    for player, name in plan.cast.other_names:
        players.add_former_name(ctx.db, player, name, batch.id)
    batches.note_links(ctx.db, batch.id, plan.cast.links)


def take_back(ctx: Context, batch: Batch) -> list[Section]:
    """Undoes the other names, answers and links of a batch, and returns notes about that for the organiser."""
    taught, still_used = players.release_names(ctx.db, ctx.server.id, batch.id)
    known = people.by_ids(ctx, [*taught, *still_used, *(links := batches.links(ctx.db, ctx.server.id, batch.id))])
    lines, notes = [], []
    if taught:
        named = listed([known[player].name for player in taught], 10)
        lines.append(tr("The other names that it gave to {names} are forgotten.", names=named))
    if answers.take_back(ctx.db, ctx.server.id, batch.id):
        lines.append(tr("Its answers about how to read the file are forgotten."))
    if linked := [known[guest] for guest in links if not known[guest].forgotten]:
        for guest in linked:
            notes += merging.separate(ctx, guest)
        lifecycle.players_changed(ctx)
        lines.append(tr("Its links are undone for {names}.", names=listed([guest.name for guest in linked], 10)))
    keeping = listed([known[player].name for player in still_used], 10)
    kept = tr("The other names that it gave to {names} stay while a later batch uses them.", names=keeping)
    return [
        (tr("Also undone"), lines),
        (tr("Not undone"), [kept] if still_used else []),
        *merging.grouped_by_heading(notes),
    ]
