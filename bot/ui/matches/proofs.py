"""The form that takes a picture for a match, the message that shows one, and the links to them."""

from collections.abc import Sequence

import discord

from bot.services.core.context import Person
from bot.services.matches.views import MatchRef, MatchView
from bot.storage.proofs import Proof
from bot.ui import actions
from bot.ui.cards import AMBER, Button, File, Reply, card, message_link, notice
from bot.ui.forms import file_field, form
from bot.ui.matches.wording import sentence, short_name
from bot.ui.text import bold, escape


def add_button(view: MatchView) -> Button:
    return Button("Add proof", actions.AskForProof(view.match.number, view.match.tag))


def upload_form(which: MatchRef) -> discord.ui.Modal:
    picture = file_field("proof", "A screenshot or a photo", "Everyone in this channel will see it.")
    return form(f"Proof for #{which.number}", actions.AddProof(*which), picture)


def message(view: MatchView, author: Person, picture: File) -> Reply:
    lines = [f"From {bold(author.name)}. The report says: {escape(sentence(view, 200))}."]
    return Reply(card(f"Proof for #{view.match.number}", lines, colour=AMBER), file=picture)


def not_shown(number: int, cause: str) -> Reply:
    return notice(f"#{number} is saved, but its picture is not shown. {escape(cause)}", AMBER)


def link_lines(view: MatchView, proofs: Sequence[Proof], most: int = 4) -> list[str]:
    """Returns a line of links to the newest `most` pictures, or none. A name stays outside its link, as plain text."""
    links = [
        f"[Proof]({message_link(view.ladder.server_id, proof.channel_id, proof.message_id)}) "
        f"from {escape(short_name(view.name(proof.player_id)))}"
        for proof in proofs[-most:]
    ]
    rest = [f"and {len(proofs) - most} earlier"] if len(proofs) > most else []
    return [f"📎 {' · '.join([*links, *rest])}"] if links else []
