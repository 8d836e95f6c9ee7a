"""The form that takes a picture for a match, the message that shows one, and the links to them."""

from collections.abc import Sequence

import discord

from bot.language import tr, tr_count
from bot.services.core.context import Person
from bot.services.matches.views import MatchRef, MatchView
from bot.storage.proofs import Proof
from bot.ui import actions
from bot.ui.cards import AMBER, Button, File, Reply, card, message_link, notice
from bot.ui.forms import file_field, form
from bot.ui.matches.wording import sentence, short_name
from bot.ui.text import bold, escape


def add_button(view: MatchView) -> Button:
    return Button(tr("Add proof"), actions.AskForProof(view.match.number, view.match.tag))


def upload_form(which: MatchRef) -> discord.ui.Modal:
    picture = file_field("proof", tr("A screenshot or a photo"), tr("Everyone in this channel will see it."))
    return form(tr("Proof for #{number}", number=which.number), actions.AddProof(*which), picture)


def message(view: MatchView, author: Person, picture: File) -> Reply:
    lines = [tr("From {name}. The report says: {result}.", name=bold(author.name), result=escape(sentence(view, 200)))]
    return Reply(card(tr("Proof for #{number}", number=view.match.number), lines, colour=AMBER), file=picture)


def not_shown(number: int, cause: str) -> Reply:
    saved = tr("#{number} is saved, but its picture is not shown.", number=number)
    return notice(f"{saved} {escape(cause)}", AMBER)


def link_lines(view: MatchView, proofs: Sequence[Proof], most: int = 4) -> list[str]:
    """Returns a line of links to the newest `most` pictures, or none. A name stays outside its link, as plain text."""
    links = [
        tr(
            "[Proof]({address}) from {name}",
            address=message_link(view.ladder.server_id, proof.channel_id, proof.message_id),
            name=escape(short_name(view.name(proof.player_id))),
        )
        for proof in proofs[-most:]
    ]
    unshown = len(proofs) - most
    rest = [tr_count("and {count} earlier", "and {count} earlier", unshown, context="proofs")] if unshown > 0 else []
    return [f"📎 {' · '.join([*links, *rest])}"] if links else []
